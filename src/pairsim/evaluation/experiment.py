"""Train and score any models under one of the papers' protocols."""

from __future__ import annotations

import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import clone

from pairsim.errors import DataError
from pairsim.evaluation import comparison
from pairsim.evaluation.copies import check_no_copies
from pairsim.evaluation.protocols import protocol_splits
from pairsim.evaluation.splits import Split
from pairsim.evaluation.targets import target_of, without_targets
from pairsim.evaluation.uncertainty import corrected_t_test
from pairsim.progress import parallel_map, progress

_WORTH_WORKERS = 20_000  # pairs, summed over all fits: below this, starting workers takes longer


def evaluate(
    models: Mapping[str, Any],
    pairs: pd.DataFrame,
    protocol: str | Iterable[tuple[ArrayLike, ArrayLike]] = "test",
    baseline: str | None = None,
    folds: int | None = None,
    repeats: int = 1,
    random_state: int | np.random.RandomState | None = 0,
    scoring: str | None = None,
) -> pd.DataFrame:
    """Train several models on the same splits, score them, and test each against a baseline.

    On one split the intervals and tests are those of `compare`. Over several, `score` is the mean,
    and they come from the corrected t-test of Nadeau and Bengio (2003). No model is tested on a
    copy of a training pair; see `protocol_splits`. Long work runs on every core.

    Parameters
    ----------
    models : mapping
        scikit-learn estimators or pipelines that take pairs, by name. Copies of them are trained,
        and the models themselves are left as they are.
    pairs : DataFrame
        With `text_a`, `text_b`, and `label` or `score`. If it has both, regressors learn the
        score and classifiers the label. The models get your other columns too, except those made
        from the target: `label`, `score`, `mean`, `sd`, `avg`, `vote`, `gold`, `adjudicated`, and
        any of which the target is a weighted sum, such as a full set of annotators' scores.
    protocol : {"test", "folds", "grouped", "splits"} or list of (train, test), default "test"
        A protocol of `protocol_splits`, or ready splits as row positions.
    baseline : str, optional
        The model against which the others are tested.
    folds, repeats, random_state
        As in `protocol_splits`.
    scoring : str, optional
        As in `compare`. By default labels are scored by accuracy, in percent, and graded scores
        by Pearson's r.

    Returns
    -------
    DataFrame
        The table of `compare`: a row for each model, with `score`, `low` and `high` and, against
        a baseline, `gain`, `gain_low`, `gain_high` and `p`. ``columns.name`` is the measure.

    Examples
    --------
    >>> from pairsim import DissimilaritySVC, evaluate, load_corpus
    >>> pairs = load_corpus("sample-en")
    >>> models = {"unigrams": DissimilaritySVC(), "bigrams": DissimilaritySVC(ngram=2)}
    >>> table = evaluate(models, pairs, "grouped", baseline="unigrams")
    >>> list(table.columns)
    ['score', 'low', 'high', 'gain', 'gain_low', 'gain_high', 'p']
    """
    names = comparison.system_names(models, baseline)
    for name, model in models.items():
        if isinstance(model, type) or not hasattr(model, "predict"):
            raise DataError(f"{name!r} must be an estimator that can predict, not {model!r:.80}.")
    target = target_of(pairs, models.values())
    truth = pairs[target].to_numpy()
    actual = comparison.checked_values(f"the {target}s", truth)
    graded = target == "score"
    scoring = comparison.checked_scoring(scoring, graded)
    if isinstance(protocol, str):
        splits = protocol_splits(pairs, protocol, folds, repeats, random_state)
    elif folds is not None or repeats != 1:
        raise DataError("Ready splits take no folds or repeats.")
    else:
        splits = _checked_splits(protocol, pairs)

    predictions = _predictions(models, without_targets(pairs, actual), truth, splits)
    if len(splits) == 1:
        _, test = splits[0]
        return comparison.compare(truth[test], predictions[0], baseline, scoring=scoring)
    by_split = []
    for (_, test), by_model in zip(splits, predictions, strict=True):
        # A small fold may lack a label, so a model may predict any label of the whole truth.
        predicted = comparison.checked_answers(by_model, truth[test], actual, graded).T
        measure = comparison.measure_named(scoring, actual[test], predicted)
        by_split.append(measure(actual[test], predicted))
    n_test = sum(len(test) for _, test in splits)
    n_train = sum(len(train) for train, _ in splits)
    table = _over_splits(pd.DataFrame(by_split, columns=names), baseline, n_test / n_train)
    return table.rename_axis(index="system", columns=scoring)


def _checked_splits(given: Any, pairs: pd.DataFrame) -> list[Split]:
    """Ready splits as arrays of positions."""
    rows = np.arange(len(pairs))
    try:
        splits = [(rows[np.asarray(train)], rows[np.asarray(test)]) for train, test in given]
    except (TypeError, ValueError, IndexError) as error:
        raise DataError(
            "protocol must be a name, or a list of (train, test) positions among the "
            f"{len(pairs)} rows: {error}"
        ) from error
    if not splits or any(part.ndim != 1 or not part.size for split in splits for part in split):
        raise DataError("Give one split or more, each of two lists of rows that are not empty.")
    advice = "Name a protocol, or make the splits with protocol_splits."
    check_no_copies("pairs", pairs, splits, advice)
    return splits


def _predictions(
    models: Mapping[str, Any], pairs: pd.DataFrame, truth: np.ndarray, splits: list[Split]
) -> list[dict[str, np.ndarray]]:
    """For each split, every model's predictions for its test rows."""
    jobs = list(product(splits, models.values()))
    work = partial(_fit_and_predict, pairs=pairs, truth=truth)
    if len(jobs) > 1 and len(jobs) * len(pairs) > _WORTH_WORKERS:
        results = parallel_map(work, jobs, "Evaluating")
    else:
        results = [work(job) for job in progress(jobs, "Evaluating")]

    # A worker's warnings would be lost, or come once for each fold.
    all_warnings = [warning for _, caught in results for warning in caught]
    for message, category in dict.fromkeys(all_warnings):
        warnings.warn(message, category, stacklevel=3)
    in_order = (predicted for predicted, _ in results)
    return [{name: next(in_order) for name in models} for _ in splits]


def _fit_and_predict(
    job: tuple[Split, Any], pairs: pd.DataFrame, truth: np.ndarray
) -> tuple[np.ndarray, list[tuple[str, type[Warning]]]]:
    (train, test), model = job
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        trained = clone(model)
        trained.fit(pairs.iloc[train], truth[train])
        predicted = np.asarray(trained.predict(pairs.iloc[test]))
    return predicted, [(str(warning.message), warning.category) for warning in caught]


def _over_splits(scores: pd.DataFrame, baseline: str | None, test_to_train: float) -> pd.DataFrame:
    """From a score for each split (row) and model (column) to the table of `compare`."""
    rows = {}
    for name, own in scores.items():
        _, low, high = corrected_t_test(own, test_to_train)
        rows[name] = {"score": own.mean(skipna=False), "low": low, "high": high}
        if own.isna().any():
            warnings.warn(
                f"{name!r} has no score: it is undefined on {own.isna().sum()} of the {len(own)} "
                "splits, where the predictions or the truth do not vary.",
                stacklevel=3,
            )
        if baseline is not None:
            gains = own - scores[baseline]
            p, low, high = corrected_t_test(gains, test_to_train)
            gain = gains.mean(skipna=False)
            rows[name] |= {"gain": gain, "gain_low": low, "gain_high": high, "p": p}
    return pd.DataFrame.from_dict(rows, orient="index")
