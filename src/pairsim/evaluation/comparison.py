"""Compare several systems' predictions for the same items."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pairsim.errors import DataError
from pairsim.evaluation import scores
from pairsim.evaluation.uncertainty import bootstrap_draws, mcnemar, middle_95
from pairsim.pairs import check_count, check_same_order, check_switches, sentence_key

LABEL_SCORINGS = ("accuracy", "balanced_accuracy", "precision", "recall", "f1")
GRADED_SCORINGS = ("pearson", "spearman")
_MOST_CLASSES = 20  # more distinct numbers than this are taken for graded scores


def compare(
    truth: ArrayLike,
    predictions: Mapping[str, ArrayLike] | pd.DataFrame,
    baseline: str | None = None,
    *,
    graded: bool | None = None,
    resamples: int = 2000,
    scoring: str | None = None,
) -> pd.DataFrame:
    """Score several systems on the same items, and test each against a baseline.

    By default labels are scored by accuracy, and graded scores by Pearson's r. A gain in accuracy
    is tested with McNemar's exact test, and any other with the paired bootstrap. Both tests are
    two-sided.

    Parameters
    ----------
    truth : array-like
        The true label or score of each item.
    predictions : mapping or DataFrame
        Each system's predictions, by its name. They are matched to `truth` by position.
    baseline : str, optional
        The system against which the others are tested.
    graded : bool, optional
        True for graded scores, False for labels. By default, words or at most two distinct numbers
        are labels, and other numbers are graded scores. If the truth and the predictions are all
        a few whole numbers, such as 0, 1 and 2, they could be either: give `graded` or `scoring`.
    resamples : int, default 2000
        The number of bootstrap samples for the confidence intervals.
    scoring : str, optional
        For labels, in percent: "accuracy", "balanced_accuracy", or the "precision", "recall" or
        "f1" of the label 1. For graded scores: "pearson" or "spearman". An undefined score is NaN.

    Returns
    -------
    DataFrame
        A row for each system: its `score`, and the 95% confidence interval from `low` to `high`.
        With a baseline, also its `gain`, that gain's interval from `gain_low` to `gain_high`, and
        `p`. The name of the measure is ``columns.name``, which is printed in the table's corner.

    Examples
    --------
    >>> from pairsim import compare
    >>> predictions = {"always yes": [1, 1, 1, 1], "mine": [1, 0, 1, 1]}
    >>> table = compare([1, 0, 1, 1], predictions, baseline="always yes")
    >>> table.columns.name, table[["score", "gain", "p"]].loc["mine"].tolist()
    ('accuracy', [100.0, 25.0, 1.0])
    >>> compare([1, 0, 1, 1], predictions, scoring="balanced_accuracy").score.tolist()
    [50.0, 100.0]
    """
    names = system_names(predictions, baseline)
    check_count("resamples", resamples, least=1)
    actual = checked_values("truth", truth)
    if graded is None:
        graded = scoring in GRADED_SCORINGS if scoring else _is_graded(actual, predictions)
    scoring = checked_scoring(scoring, graded)
    predicted = checked_answers(predictions, truth, actual, graded).T  # a row for each system
    measure = measure_named(scoring, actual, predicted)

    samples = bootstrap_draws(len(actual), resamples)
    resampled = np.column_stack(
        [measure(actual[items], predicted.take(items, axis=1)) for items in samples]
    )
    table = pd.DataFrame(index=names).rename_axis(index="system", columns=scoring)
    table["score"] = measure(actual, predicted)
    table[["low", "high"]] = [middle_95(values) for values in resampled]
    if baseline is None:
        return table

    base = names.index(baseline)
    resampled_gains = resampled - resampled[base]
    table["gain"] = table["score"] - table["score"].iloc[base]
    table[["gain_low", "gain_high"]] = [middle_95(gains) for gains in resampled_gains]
    if scoring == "accuracy":
        correct = actual == predicted
        table["p"] = [mcnemar(own, correct[base]) for own in correct]
    else:
        table["p"] = [_bootstrap_p(gains) for gains in resampled_gains]
    return table


def _is_graded(actual: np.ndarray, predictions: Mapping[str, ArrayLike] | pd.DataFrame) -> bool:
    """Whether the truth holds graded scores. Numbers that could also be classes are refused."""
    if actual.dtype != float or len(set(actual)) <= 2:
        return False
    values = set(actual).union(*(checked_values(repr(n), p) for n, p in predictions.items()))
    if len(values) <= _MOST_CLASSES and all(isinstance(v, float) and v % 1 == 0 for v in values):
        raise DataError(
            "The truth and the predictions are a few whole numbers, which could be classes or "
            "graded scores. Give graded=False for accuracy, graded=True for Pearson's r, or name a "
            "measure with scoring=."
        )
    return True


def system_names(systems: object, baseline: str | None = None) -> list[str]:
    """The systems' names. They must differ, and the baseline must be one of them."""
    if not isinstance(systems, Mapping | pd.DataFrame):
        raise DataError(
            'The systems must map names to models or predictions, as in {"mine": ...}; '
            f"got a {type(systems).__name__}."
        )
    names = list(systems)
    if not names:
        raise DataError("Give at least one system to score.")
    for name in names:
        if names.count(name) > 1:
            raise DataError(f"Two systems are called {name!r}; give each a name of its own.")
    if baseline is not None and baseline not in names:
        raise DataError(f"The baseline {baseline!r} is not among the systems: {names}.")
    return names


def checked_scoring(scoring: str | None, graded: bool) -> str:
    """The scoring to use, which must suit the truth."""
    check_switches(graded=graded)
    suitable = GRADED_SCORINGS if graded else LABEL_SCORINGS
    if scoring is None:
        return suitable[0]
    if scoring not in suitable:
        raise DataError(
            f"scoring={scoring!r} does not suit this truth. Labels take one of {LABEL_SCORINGS}, "
            f"and graded scores one of {GRADED_SCORINGS}."
        )
    return scoring


def checked_values(name: str, given: ArrayLike, length: int | None = None) -> np.ndarray:
    """An array with one value for each item and none missing: floats, or objects if any is text."""
    values = np.asarray(given, dtype=object)
    if values.ndim != 1 or not len(values) or length not in (None, len(values)):
        raise DataError(f"{name} needs one value for each item, not shape {values.shape}.")
    absent = pd.isna(values) | pd.Series(values).isin([np.inf, -np.inf]).to_numpy()
    absent |= np.ma.getmask(given)
    if absent.any():
        raise DataError(f"Row {absent.argmax()} of {name} is missing or infinite.")
    is_text = any(isinstance(value, str) for value in values)
    return values if is_text else values.astype(float)


def checked_answers(
    predictions: Mapping[str, ArrayLike] | pd.DataFrame,
    truth: ArrayLike,
    possible: np.ndarray,
    graded: bool,
) -> np.ndarray:
    """The predictions, with a column for each system. They must be like the `possible` values."""
    columns = []
    for name, given in predictions.items():
        answers = checked_values(repr(name), given, np.size(truth))
        check_same_order(truth, given, f"truth and {name!r}")
        if not graded:
            _check_labels(name, answers, set(possible))
        elif object in (answers.dtype, possible.dtype):
            raise DataError(f"For graded scores, the truth and {name!r} must be numbers.")
        columns.append(answers)
    return np.column_stack(columns)


def _check_labels(name: str, predicted: np.ndarray, labels: set) -> None:
    unknown = [label for label in pd.unique(predicted) if label not in labels]
    # A small test set may happen to lack one of two labels.
    if len(labels) == len(unknown) == 1 and _could_be_other_label(*unknown, *labels):
        return
    if unknown:
        first = f"the text {unknown[0]!r}" if predicted.dtype == object else unknown[0]
        raise DataError(f"{name!r} predicts {first!s:.50}, which is no label of the truth.")


def _could_be_other_label(answer: object, label: object) -> bool:
    """False for text beside a number, another spelling of the label, or a probability."""
    if isinstance(answer, str) and isinstance(label, str):
        return sentence_key(answer) != sentence_key(label)
    return isinstance(answer, float) and isinstance(label, float) and answer.is_integer()


def measure_named(scoring: str, actual: np.ndarray, predicted: np.ndarray) -> Callable:
    """The function of `scores` with this name, if it suits these labels."""
    if scoring in ("precision", "recall", "f1") and not {*actual, *predicted.flat} <= {0, 1}:
        raise DataError(f"{scoring} needs the labels 1 and 0, where 1 is the class to find.")
    return getattr(scores, scoring)


def _bootstrap_p(gains: np.ndarray) -> float:
    """The two-sided p-value: twice the share of bootstrap gains on the rarer side of zero."""
    gains = gains[~np.isnan(gains)].round(12)
    if not len(gains):
        return np.nan
    rarer = min(np.sum(gains <= 0), np.sum(gains >= 0))
    return min(2 * (rarer + 1) / (len(gains) + 1), 1)
