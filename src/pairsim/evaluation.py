"""Scores of a model, and how sure we can be of them."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from pairsim.errors import DataError
from pairsim.progress import progress


def classification_scores(truth: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Accuracy, and precision, recall and F1 of class 1, in percent; NaN where undefined.

    Equal to scikit-learn's, whose input checks would cost the grid more than its fits do.
    """
    actual, said = np.asarray(truth) == 1, np.asarray(predicted) == 1
    hits = np.count_nonzero(actual & said)
    ratios = {
        "accuracy": (np.count_nonzero(actual == said), len(actual)),
        "precision": (hits, said.sum()),
        "recall": (hits, actual.sum()),
        "f1": (2 * hits, said.sum() + actual.sum()),
    }
    return {name: float(100 * n / d) if d else np.nan for name, (n, d) in ratios.items()}


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The share of right answers, in percent."""
    return float(100 * np.mean(np.asarray(truth) == np.asarray(predicted)))


def f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """F1 of class 1, in percent; NaN where undefined."""
    return classification_scores(truth, predicted)["f1"]


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r; NaN, without a warning, if either side is constant."""
    x, y = np.asarray(x, dtype=float), np.asarray(y, dtype=float)
    return float(np.corrcoef(x, y)[0, 1]) if len(x) and np.ptp(x) and np.ptp(y) else np.nan


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    return pearson(stats.rankdata(x), stats.rankdata(y))


def bootstrap_interval(
    statistic: Callable[..., float], *columns: ArrayLike, resamples: int = 2000
) -> tuple[float, float]:
    """The 95% percentile interval of `statistic(*columns)`, drawing rows with replacement.

    All columns get the same rows, and may be tables. Draws on which the statistic is NaN are
    left out.
    """
    arrays = [np.asarray(column) for column in columns]
    draws = bootstrap_draws(len(arrays[0]), resamples)
    return middle_95([statistic(*(array[rows] for array in arrays)) for rows in draws])


def bootstrap_draws(n_rows: int, resamples: int = 2000) -> Iterator[np.ndarray]:
    """Row numbers drawn with replacement; the same ones every time."""
    random = np.random.default_rng(0)
    return (random.integers(n_rows, size=n_rows) for _ in progress(range(resamples), "Bootstrap"))


def middle_95(values: ArrayLike) -> tuple[float, float]:
    values = np.asarray(values)
    if np.isnan(values).all():
        return np.nan, np.nan
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def paired_gain(
    measure: Callable[..., float], truth: ArrayLike, predicted: ArrayLike, baseline: ArrayLike
) -> tuple[float, float, float]:
    """How much higher `predicted` scores than `baseline` on the same rows, and its 95% interval."""

    def gain(truth: ArrayLike, predicted: ArrayLike, baseline: ArrayLike) -> float:
        return measure(truth, predicted) - measure(truth, baseline)

    return gain(truth, predicted, baseline), *bootstrap_interval(gain, truth, predicted, baseline)


def compare(
    truth: ArrayLike,
    predictions: Mapping[str, ArrayLike] | pd.DataFrame,
    baseline: str | None = None,
    *,
    graded: bool | None = None,
    resamples: int = 2000,
) -> pd.DataFrame:
    """Each system's `score`, `low` and `high`; against a baseline, its `gain` and `p` as well.

    Words, or at most two distinct numbers, are labels: the score is accuracy in percent, and p is
    McNemar's exact one. Other numbers are graded: the score is Pearson's r, and p is the paired
    bootstrap's. `graded` overrides that rule. Answers are matched to `truth` by position.
    """
    actual = _answers("truth", truth)
    answers = {name: _answers(repr(name), said, len(actual)) for name, said in predictions.items()}
    if not answers or baseline not in (None, *answers):
        raise DataError(
            f"Give the answers of the systems, and of the baseline {baseline!r} among them."
        )
    if graded is None:
        graded = actual.dtype == float and len(np.unique(actual)) > 2
    for name, said in answers.items():
        _check_kind(name, said, actual, graded)
    table = np.column_stack(list(answers.values()))
    right = table == actual[:, None]
    scores = _correlations(actual, table) if graded else _accuracies(right)
    draws = bootstrap_draws(len(actual), resamples)
    drawn = np.array([scores(np.bincount(rows, minlength=len(actual))) for rows in draws])
    result = pd.DataFrame(
        {"score": scores(np.ones(len(actual)))}, pd.Index(list(answers), name="system")
    )
    result[["low", "high"]] = [middle_95(column) for column in drawn.T]
    if baseline is not None:
        base = list(answers).index(baseline)
        gains = drawn.T - drawn[:, base]
        result["gain"] = result["score"] - result["score"].iloc[base]
        result[["gain_low", "gain_high"]] = [middle_95(row) for row in gains]
        result["p"] = (
            [_bootstrap_p(row) for row in gains]
            if graded
            else [mcnemar(column, right[:, base]) for column in right.T]
        )
    return result


def _answers(name: str, given: ArrayLike, length: int | None = None) -> np.ndarray:
    """Numbers as floats, and anything else as objects."""
    values = np.asarray(given, dtype=object)
    if values.ndim != 1 or not len(values) or length not in (None, len(values)):
        raise DataError(f"{name} needs one value for each item, not shape {values.shape}.")
    if (absent := pd.Series(values).isin([np.inf, -np.inf]) | pd.isna(values)).any():
        raise DataError(f"Row {absent.argmax()} of {name} is missing or infinite.")
    is_text = any(isinstance(value, str) for value in values)
    return values if is_text else values.astype(float)


def _check_kind(name: str, said: np.ndarray, actual: np.ndarray, graded: bool) -> None:
    if graded and object in (said.dtype, actual.dtype):
        raise DataError(
            f"For graded scores, the truth and the answers of {name!r} must be numbers."
        )
    labels = set(actual)
    others = [] if graded else [answer for answer in pd.unique(said) if answer not in labels]
    if len(others) > (1 if len(labels) == 1 else 0):  # a small test set may lack one label
        raise DataError(f"{name!r} answers {others[0]!s:.40}, which is no label of the truth.")


def _accuracies(right: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """From how often each row is drawn to every system's score."""
    points = 100.0 * right
    return lambda times: times @ points / len(times)


def _correlations(actual: np.ndarray, table: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    both = np.column_stack([actual, table])
    both = (both - both.mean(axis=0)) / np.where(np.ptp(both, axis=0) > 0, both.std(axis=0), np.inf)
    moments = np.hstack([both, both**2, both * both[:, :1]])

    def correlations(times: np.ndarray) -> np.ndarray:
        means, squares, products = np.split(times @ moments / len(times), 3)
        variances = np.where(squares - means**2 > 1e-12, squares - means**2, np.nan)
        r = (products - means * means[0]) / np.sqrt(variances * variances[0])
        return np.clip(r[1:], -1, 1)

    return correlations


def _bootstrap_p(gains: np.ndarray) -> float:
    """Twice the share of draws on the rarer side of zero."""
    gains = gains[~np.isnan(gains)].round(12)
    rarer = min(np.sum(gains <= 0), np.sum(gains >= 0))
    return min(2 * (rarer + 1) / (len(gains) + 1), 1) if len(gains) else np.nan


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """Two-sided p of McNemar's exact test, from which items each of two classifiers got right."""
    first, second = np.asarray(first_right, dtype=bool), np.asarray(second_right, dtype=bool)
    wins, disputed = int(np.sum(first & ~second)), int(np.sum(first != second))
    return float(stats.binomtest(wins, disputed).pvalue) if disputed else 1.0


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> tuple[float, float, float]:
    """Nadeau and Bengio's (2003) test of per-fold differences: two-sided p and the 95% interval.

    `test_to_train` is the ratio of the two sizes: 1/9 for ten folds, 0 for the plain t-test.
    """
    values = np.asarray(differences, dtype=float)
    mean, t = float(values.mean()), stats.t(len(values) - 1)
    error = float(np.sqrt((1 / len(values) + test_to_train) * values.var(ddof=1)))
    if error == 0:
        return float(mean == 0), mean, mean
    margin = float(t.ppf(0.975) * error)
    return float(2 * t.sf(abs(mean) / error)), mean - margin, mean + margin
