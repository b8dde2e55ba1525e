"""Intervals and significance tests: how much of a score, or of a lead, could be luck."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from pairsim.progress import progress


def bootstrap_interval(
    statistic: Callable[..., float], *columns: ArrayLike, resamples: int = 2000
) -> tuple[float, float]:
    """The 95% percentile interval of `statistic(*columns)`, drawing rows with replacement.

    All columns get the same rows, and may be tables. Draws on which the statistic is NaN are
    left out.
    """
    arrays = [np.asarray(column) for column in columns]
    values = []
    for rows in bootstrap_draws(len(arrays[0]), resamples):
        drawn = [array[rows] for array in arrays]
        values.append(statistic(*drawn))
    return middle_95(values)


def bootstrap_draws(n_rows: int, resamples: int = 2000) -> Iterator[np.ndarray]:
    """Row numbers drawn with replacement; the same ones every time."""
    random = np.random.default_rng(0)
    for _ in progress(range(resamples), "Bootstrap"):
        yield random.integers(n_rows, size=n_rows)


def middle_95(values: ArrayLike) -> tuple[float, float]:
    """The bounds of the middle 95% of the values that are not NaN."""
    values = np.asarray(values)
    if np.isnan(values).all():
        return np.nan, np.nan
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return float(low), float(high)


def mcnemar(first_right: ArrayLike, second_right: ArrayLike) -> float:
    """Two-sided p of McNemar's exact test, from which items each of two classifiers got right."""
    first = np.asarray(first_right, dtype=bool)
    second = np.asarray(second_right, dtype=bool)
    disputed = int(np.sum(first != second))
    if not disputed:
        return 1.0
    wins = int(np.sum(first & ~second))
    return float(stats.binomtest(wins, disputed).pvalue)


def corrected_t_test(differences: ArrayLike, test_to_train: float) -> tuple[float, float, float]:
    """Nadeau and Bengio's (2003) test of per-fold differences: two-sided p and the 95% interval.

    `test_to_train` is the ratio of the two sizes: 1/9 for ten folds, 0 for the plain t-test.
    """
    values = np.asarray(differences, dtype=float)
    mean = float(values.mean())
    variance = (1 / len(values) + test_to_train) * values.var(ddof=1)
    standard_error = float(np.sqrt(variance))
    if standard_error == 0:
        return (1.0 if mean == 0 else 0.0), mean, mean
    degrees_of_freedom = len(values) - 1
    p = 2 * stats.t.sf(abs(mean) / standard_error, degrees_of_freedom)
    margin = float(stats.t.ppf(0.975, degrees_of_freedom) * standard_error)
    return float(p), mean - margin, mean + margin


def detectable_gap(low: Any, high: Any) -> Any:
    """The smallest true gap that a test finds four times in five, from its 95% interval.

    The bounds may be numbers or columns. The interval reaches 1.96 standard errors each way, and
    a gap must be 0.84 of one larger still to be found that often. This is the normal
    approximation; it says nothing where two systems give the same answers and the width is 0.
    """
    significant = stats.norm.ppf(0.975)
    standard_error = (high - low) / 2 / significant
    return (significant + stats.norm.ppf(0.8)) * standard_error
