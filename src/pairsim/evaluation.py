"""Scores of a model, and how sure we can be of them."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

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


def bootstrap_interval(
    statistic: Callable[..., float], *columns: ArrayLike, resamples: int = 2000
) -> tuple[float, float]:
    """The 95% percentile interval of `statistic(*columns)`, drawing rows with replacement.

    All columns get the same rows, and may be tables. Draws on which the statistic is NaN are
    left out.
    """
    arrays = [np.asarray(column) for column in columns]
    n_rows, random = len(arrays[0]), np.random.default_rng(0)
    draws = (random.integers(n_rows, size=n_rows) for _ in progress(range(resamples), "Bootstrap"))
    values = np.array([statistic(*(array[rows] for array in arrays)) for rows in draws])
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
