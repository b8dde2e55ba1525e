"""Confidence intervals and significance tests, for scores and for differences between them."""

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

    All columns get the same rows, and may be tables. Samples on which the statistic is NaN are
    left out.
    """
    arrays = [np.asarray(column) for column in columns]
    values = []
    for rows in bootstrap_draws(len(arrays[0]), resamples):
        drawn = [array[rows] for array in arrays]
        values.append(statistic(*drawn))
    return middle_95(values)


def bootstrap_draws(n_rows: int, resamples: int = 2000) -> Iterator[np.ndarray]:
    """The row numbers of each bootstrap sample, drawn with replacement and a fixed seed."""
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


def mcnemar(first_correct: ArrayLike, second_correct: ArrayLike) -> float:
    """The two-sided p-value of McNemar's exact test, from where two classifiers are correct."""
    first = np.asarray(first_correct, dtype=bool)
    second = np.asarray(second_correct, dtype=bool)
    discordant = int(np.sum(first != second))
    if not discordant:
        return 1.0
    wins = int(np.sum(first & ~second))
    return float(stats.binomtest(wins, discordant).pvalue)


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
    """The minimum detectable effect, from a difference's 95% confidence interval.

    It is the smallest true difference that the test finds with a power of 80%: 1.96 + 0.84
    standard errors, by the normal approximation. The bounds may be numbers or columns. The result
    means nothing where two systems make the same predictions, so that the width is 0.
    """
    significant = stats.norm.ppf(0.975)
    standard_error = (high - low) / 2 / significant
    return (significant + stats.norm.ppf(0.8)) * standard_error
