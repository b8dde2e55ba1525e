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
from sklearn.base import clone, is_regressor

from pairsim.errors import DataError
from pairsim.evaluation import comparison
from pairsim.evaluation.copies import check_no_copies
from pairsim.evaluation.protocols import column_of, protocol_splits
from pairsim.evaluation.splits import Split
from pairsim.evaluation.uncertainty import corrected_t_test
from pairsim.progress import parallel_map, progress

_TARGETS = ["label", "score"]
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
        and never shown the columns `label` and `score`.
    pairs : DataFrame
        With `text_a`, `text_b`, and `label` or `score`. If it has both, regressors learn the
        score and classifiers the label.
    protocol : {"test", "folds", "grouped", "splits"} or list of (train, test), default "test"
        A protocol of `protocol_splits`, or ready splits as row positions.
    baseline : str, optional
        The model against which the others are tested.
    folds, repeats, random_state
        As in `protocol_splits`.
    scoring : {"accuracy", "precision", "recall", "f1", "pearson", "spearman"}, optional
        As in `compare`. By default labels are scored by accuracy, in percent, and graded scores
        by Pearson's r.

    Returns
    -------
    DataFrame
        The table of `compare`: a row for each model, with `score`, `low` and `high` and, against
        a baseline, `gain`, `gain_low`, `gain_high` and `p`.

    Examples
    --------
    >>> from pairsim import DissimilaritySVC, evaluate, load_corpus
    >>> pairs = load_corpus("sample-en")
    >>> models = {"unigrams": DissimilaritySVC(), "bigrams": DissimilaritySVC(ngram=2)}
    >>> table = evaluate(models, pairs, "grouped", baseline="unigrams")
    >>> list(table.columns)
    ['score', 'low', 'high', 'gain', 'gain_low', 'gain_high', 'p']
    """
    if not isinstance(models, Mapping):
        raise DataError('models must map names to estimators, as in {"mine": DissimilaritySVC()}.')
    comparison.check_names(list(models), baseline)
    target = _target(models, pairs)
    truth = column_of(pairs, target)
    graded = target == "score"
    scoring = comparison.checked_scoring(scoring, graded)
    if isinstance(protocol, str):
        splits = protocol_splits(pairs, protocol, folds, repeats, random_state)
    elif folds is not None or repeats != 1:
        raise DataError("Ready splits take no folds or repeats.")
    else:
        splits = _checked_splits(protocol, pairs)

    answers = _answers(models, pairs.drop(columns=_TARGETS, errors="ignore"), truth, splits)
    if len(splits) == 1:
        _, test = splits[0]
        return comparison.compare(truth[test], answers[0], baseline, scoring=scoring)
    actual = comparison.checked_values("truth", truth)
    by_split = []
    for (_, test), said in zip(splits, answers, strict=True):
        # A small fold may lack a label, so any label of the whole truth is a possible answer.
        table = comparison.checked_answers(said, truth[test], actual, graded)
        score = comparison.scorer(scoring, actual[test], table)
        by_split.append(score(np.ones_like(test)))
    tested = sum(len(test) for _, test in splits)
    trained = sum(len(train) for train, _ in splits)
    return _over_splits(pd.DataFrame(by_split, columns=list(models)), baseline, tested / trained)


def _target(models: Mapping[str, Any], pairs: pd.DataFrame) -> str:
    """The column to learn."""
    if not isinstance(pairs, pd.DataFrame) or not any(name in pairs for name in _TARGETS):
        raise DataError(
            "pairs must be a DataFrame with a column label or score. From annotators' scores, "
            "make one: ratings.pairs.assign(score=ratings.scores.mean(axis=1))."
        )
    for name, model in models.items():
        if isinstance(model, type) or not hasattr(model, "predict"):
            raise DataError(f"{name!r} must be an estimator that can predict, not {model!r:.80}.")
    targets = {name for name in _TARGETS if name in pairs}
    if len(targets) > 1:  # the pairs have both, so the models decide
        targets = {"score" if is_regressor(model) else "label" for model in models.values()}
    if len(targets) > 1:
        raise DataError("Classifiers and regressors cannot be scored in one table.")
    return targets.pop()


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
    check_no_copies(pairs, splits, "Name a protocol, or make the splits with protocol_splits.")
    return splits


def _answers(
    models: Mapping[str, Any], pairs: pd.DataFrame, truth: np.ndarray, splits: list[Split]
) -> list[dict[str, np.ndarray]]:
    """For each split, every model's answers on its test rows."""
    jobs = list(product(splits, models.values()))
    work = partial(_train_and_answer, pairs=pairs, truth=truth)
    if len(jobs) > 1 and len(jobs) * len(pairs) > _WORTH_WORKERS:
        results = parallel_map(work, jobs, "Evaluating")
    else:
        results = [work(job) for job in progress(jobs, "Evaluating")]

    # A worker's warnings would be lost, or come once for each fold.
    all_warnings = [warning for _, caught in results for warning in caught]
    for message, category in dict.fromkeys(all_warnings):
        warnings.warn(message, category, stacklevel=3)
    in_order = (answers for answers, _ in results)
    return [{name: next(in_order) for name in models} for _ in splits]


def _train_and_answer(
    job: tuple[Split, Any], pairs: pd.DataFrame, truth: np.ndarray
) -> tuple[np.ndarray, list[tuple[str, type[Warning]]]]:
    (train, test), model = job
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        trained = clone(model)
        trained.fit(pairs.iloc[train], truth[train])
        answers = np.asarray(trained.predict(pairs.iloc[test]))
    return answers, [(str(warning.message), warning.category) for warning in caught]


def _over_splits(scores: pd.DataFrame, baseline: str | None, test_to_train: float) -> pd.DataFrame:
    """From a score for each split (row) and model (column) to the table of `compare`."""
    rows = {}
    for name, own in scores.items():
        _, low, high = corrected_t_test(own, test_to_train)
        rows[name] = {"score": own.mean(skipna=False), "low": low, "high": high}
        if own.isna().any():
            warnings.warn(
                f"{name!r} has no score: it is undefined on {own.isna().sum()} of the {len(own)} "
                "splits, where the answers or the truth do not vary.",
                stacklevel=3,
            )
        if baseline is not None:
            gains = own - scores[baseline]
            p, low, high = corrected_t_test(gains, test_to_train)
            gain = gains.mean(skipna=False)
            rows[name] |= {"gain": gain, "gain_low": low, "gain_high": high, "p": p}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("system")
