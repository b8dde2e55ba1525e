"""Several systems' answers on the same items, side by side."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pairsim.errors import DataError
from pairsim.evaluation.scores import spearman
from pairsim.evaluation.uncertainty import bootstrap_draws, mcnemar, middle_95
from pairsim.pairs import check_count, check_same_order, check_switches, sentence_key

LABEL_SCORINGS = ("accuracy", "precision", "recall", "f1")
GRADED_SCORINGS = ("pearson", "spearman")
# From how many times each item counts to every system's score, so that a draw costs one product.
Scorer = Callable[[np.ndarray], np.ndarray]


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
        The right answer for each item.
    predictions : mapping or DataFrame
        Each system's answers, by its name. They are matched to `truth` by position.
    baseline : str, optional
        The system against which the others are tested.
    graded : bool, optional
        By default words, or at most two distinct numbers, are labels, and other numbers are
        graded scores. True or False overrides that rule.
    resamples : int, default 2000
        How many bootstrap draws give the intervals.
    scoring : {"accuracy", "precision", "recall", "f1", "pearson", "spearman"}, optional
        The first four score labels, in percent; precision, recall and F1 are those of the label 1.
        The last two score graded answers. A score that is undefined is NaN.

    Returns
    -------
    DataFrame
        A row for each system: its `score`, and the 95% interval from `low` to `high`. With a
        baseline, also its `gain`, that gain's interval from `gain_low` to `gain_high`, and `p`.

    Examples
    --------
    >>> from pairsim import compare
    >>> answers = {"always yes": [1, 1, 1, 1], "mine": [1, 0, 1, 1]}
    >>> table = compare([1, 0, 1, 1], answers, baseline="always yes")
    >>> table[["score", "gain", "p"]].loc["mine"].tolist()
    [100.0, 25.0, 1.0]
    >>> compare([1, 0, 1, 1], answers, scoring="precision").score.tolist()
    [75.0, 100.0]
    """
    names = [name for name, _ in predictions.items()]
    check_names(names, baseline)
    check_count("resamples", resamples, least=1)
    actual = checked_values("truth", truth)
    if graded is None:
        many_numbers = actual.dtype == float and len(np.unique(actual)) > 2
        graded = scoring in GRADED_SCORINGS if scoring else many_numbers
    scoring = checked_scoring(scoring, graded)
    answers = checked_answers(predictions, truth, actual, graded)

    score = scorer(scoring, actual, answers)
    n_items = len(actual)
    draws = bootstrap_draws(n_items, resamples)
    times_drawn = (np.bincount(rows, minlength=n_items) for rows in draws)
    drawn = np.column_stack([score(times) for times in times_drawn])  # systems by draws
    table = pd.DataFrame(index=pd.Index(names, name="system"))
    table["score"] = score(np.ones(n_items, int))
    table[["low", "high"]] = [middle_95(scores) for scores in drawn]
    if baseline is None:
        return table

    base = names.index(baseline)
    drawn_gains = drawn - drawn[base]
    table["gain"] = table["score"] - table["score"].iloc[base]
    table[["gain_low", "gain_high"]] = [middle_95(gains) for gains in drawn_gains]
    if scoring == "accuracy":
        right = actual == answers.T
        table["p"] = [mcnemar(own, right[base]) for own in right]
    else:
        table["p"] = [_bootstrap_p(gains) for gains in drawn_gains]
    return table


def check_names(names: list[str], baseline: str | None) -> None:
    """Refuse no system at all, two of one name, and a baseline that is none of them."""
    if not names:
        raise DataError("Give at least one system to score.")
    for name in names:
        if names.count(name) > 1:
            raise DataError(f"Two systems are called {name!r}; give each a name of its own.")
    if baseline is not None and baseline not in names:
        raise DataError(f"The baseline {baseline!r} is not among the systems: {names}.")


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
    """One value an item, none missing: numbers as floats, and anything else as objects."""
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
    """A column for each system. Answers of another kind than the `possible` ones are refused."""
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


def _check_labels(name: str, answers: np.ndarray, labels: set) -> None:
    strangers = [answer for answer in pd.unique(answers) if answer not in labels]
    # A small test set may happen to lack one of two labels.
    if len(labels) == len(strangers) == 1 and _could_be_other_label(*strangers, *labels):
        return
    if strangers:
        stranger = f"the text {strangers[0]!r}" if answers.dtype == object else strangers[0]
        raise DataError(f"{name!r} answers {stranger!s:.50}, which is no label of the truth.")


def _could_be_other_label(answer: object, label: object) -> bool:
    """Not if it is text beside a number, the same word in another spelling, or a probability."""
    if isinstance(answer, str) and isinstance(label, str):
        return sentence_key(answer) != sentence_key(label)
    return isinstance(answer, float) and isinstance(label, float) and answer.is_integer()


def scorer(scoring: str, actual: np.ndarray, answers: np.ndarray) -> Scorer:
    """The scores of the systems whose answers are the columns."""
    if scoring == "pearson":
        return _correlations(actual, answers)
    if scoring == "spearman":
        return lambda times: np.array(
            [spearman(actual.repeat(times), own.repeat(times)) for own in answers.T]
        )
    # The others are shares, and each item adds something to the part and to the whole.
    truth = actual[:, None]
    if scoring == "accuracy":
        part, whole = answers == truth, np.ones(truth.shape)
    elif not {*actual, *answers.flat} <= {0, 1}:
        raise DataError(f"{scoring} needs the labels 1 and 0, where 1 is the class to find.")
    else:
        part = answers * truth
        whole = {"precision": answers, "recall": truth, "f1": (answers + truth) / 2}[scoring]
    percent = 100.0 * part

    @np.errstate(invalid="ignore")  # a share of nothing is NaN
    def shares(times: np.ndarray) -> np.ndarray:
        return (times @ percent) / (times @ whole)

    return shares


def _correlations(actual: np.ndarray, answers: np.ndarray) -> Scorer:
    """Pearson's r from the means of each column, its square and its product with the truth."""
    table = np.column_stack([actual, answers])
    # Standard units keep the differences of large squares accurate.
    spread = np.where(np.ptp(table, axis=0) > 0, table.std(axis=0), np.inf)
    table = (table - table.mean(axis=0)) / spread
    moments = np.hstack([table, table**2, table * table[:, :1]])

    def correlations(times: np.ndarray) -> np.ndarray:
        means, squares, products = np.split(times @ moments / len(times), 3)
        variances = squares - means**2
        variances[variances <= 1e-12] = np.nan  # a constant has no correlation
        covariances = products - means * means[0]
        r = covariances / np.sqrt(variances * variances[0])
        return np.clip(r[1:], -1, 1)

    return correlations


def _bootstrap_p(gains: np.ndarray) -> float:
    """Twice the share of draws on the rarer side of zero."""
    gains = gains[~np.isnan(gains)].round(12)
    if not len(gains):
        return np.nan
    rarer = min(np.sum(gains <= 0), np.sum(gains >= 0))
    return min(2 * (rarer + 1) / (len(gains) + 1), 1)
