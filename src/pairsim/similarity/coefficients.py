"""The formulas of the agreement coefficients.

All but the ICC start from a tally of items by values. They return a function of how many times
each item counts, so that a bootstrap repeats only the last step.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse, stats

Coefficient: TypeAlias = Callable[[np.ndarray], float]


def metric_alpha(tally: sparse.csr_array, values: np.ndarray | None) -> Coefficient:
    """Krippendorff's (2011) interval alpha; ordinal without `values`, for mid-ranks serve then."""
    sizes = tally.sum(axis=1)

    def within(points: np.ndarray) -> np.ndarray:
        return (sizes * (tally @ points**2) - (tally @ points) ** 2) / (sizes - 1)

    fixed = None if values is None else within(values - values.mean())

    def coefficient(times: np.ndarray) -> float:
        totals = times @ tally
        if np.count_nonzero(totals) < 2:
            return np.nan
        points, n = totals.cumsum() - totals / 2 if values is None else values, totals.sum()
        points = points - totals @ points / n
        observed = times @ (within(points) if fixed is None else fixed)
        return min(float(1 - observed * (n - 1) / (n * (totals @ points**2))), 1.0)

    return coefficient


def nominal_alpha(tally: sparse.csr_array) -> Coefficient:
    unlike = tally.sum(axis=1) * (1 - _agreeing(tally))

    def coefficient(times: np.ndarray) -> float:
        totals = times @ tally
        n = totals.sum()
        by_chance = 1 - totals @ (totals - 1) / (n * (n - 1))
        return _beyond_chance(times @ unlike / n, by_chance)

    return coefficient


def fleiss_kappa(tally: sparse.csr_array) -> Coefficient:
    """Fleiss (1971), for items that all have the same number of scores."""
    return _corrected(tally, lambda shares: shares @ shares)


def gwet_ac1(tally: sparse.csr_array) -> Coefficient:
    """Gwet (2014). An item with one score counts towards chance agreement alone."""
    return _corrected(tally, lambda shares: shares @ (1 - shares) / (len(shares) - 1))


def _corrected(tally: sparse.csr_array, chance: Callable[[np.ndarray], float]) -> Coefficient:
    sizes, agreeing = tally.sum(axis=1), _agreeing(tally)

    def coefficient(times: np.ndarray) -> float:
        shares, compared = (times / sizes) @ tally / times.sum(), times @ (sizes > 1)
        if not compared:
            return np.nan
        return _beyond_chance(1 - times @ agreeing / compared, 1 - chance(shares))

    return coefficient


def _agreeing(tally: sparse.csr_array) -> np.ndarray:
    """For each item, the share of its pairs of scores that are equal."""
    sizes = tally.sum(axis=1)
    return (tally.power(2).sum(axis=1) - sizes) / np.maximum(sizes * (sizes - 1), 1)


def _beyond_chance(disagreement: float, by_chance: float) -> float:
    return float(1 - disagreement / by_chance) if by_chance > 1e-12 else np.nan


def icc(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shrout and Fleiss's (1979) ICC(2,1) and ICC(2,k) of a full table, with their 95% bounds.

    The bounds are theirs too, and allow for the luck of the annotators as well as of the items.
    """
    n, k = table.shape
    rows, columns = table.mean(axis=1, keepdims=True), table.mean(axis=0)
    items, people = k * rows.var(ddof=1), n * columns.var(ddof=1)
    error = np.sum((table - rows - columns + table.mean()) ** 2) / ((n - 1) * (k - 1))
    if np.ptp(table, axis=1).max() == 0:
        return np.ones(3), np.ones(3)
    rest = k * people + (k * n - k - n) * error
    with np.errstate(all="ignore"):  # a table in which the items do not differ has no bounds
        one = n * (items - error) / (n * items + rest)
        a, b = k * one * people, (n * (1 + (k - 1) * one) - k * one) * error
        freedom = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / ((n - 1) * (k - 1)))
        scaled = items / np.r_[1, stats.f.ppf([0.975, 0.025], n - 1, freedom)]
        single = n * (scaled - error) / (n * scaled + rest)
        spread = 1 + (k - 1) * single
        return single, np.where(spread > 0, k * single / spread, -np.inf)
