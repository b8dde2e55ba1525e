"""The formulas of the agreement coefficients.

All but the ICC start from a `tally`: how often each item (row) got each value (column). They return
a function of `times`, the number of times that each item counts. That is 1 for the data as they
are, so a bootstrap sample repeats only the last step.

Krippendorff's (2011) alpha is 1 - observed disagreement / expected disagreement. Its levels of
measurement differ in what the disagreement between two values costs.
"""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from scipy import sparse, special

Coefficient: TypeAlias = Callable[[np.ndarray], float]


def interval_alpha(tally: sparse.csr_array, values: np.ndarray) -> Coefficient:
    """Krippendorff's alpha, where a disagreement costs the squared difference of the `values`."""
    n_scores = tally.sum(axis=1)
    disagreement_in_items = _squared_differences(tally, n_scores, values)
    by_value = tally.T.tocsr()

    def coefficient(times: np.ndarray) -> float:
        return _alpha(times @ disagreement_in_items, by_value @ times, values)

    return coefficient


def ordinal_alpha(tally: sparse.csr_array) -> Coefficient:
    """Krippendorff's alpha for ranks: interval alpha, with each value replaced by its midrank."""
    n_scores = tally.sum(axis=1)
    by_value = tally.T.tocsr()

    def coefficient(times: np.ndarray) -> float:
        frequencies = by_value @ times
        midranks = frequencies.cumsum() - frequencies / 2
        disagreement_in_items = _squared_differences(tally, n_scores, midranks)
        return _alpha(times @ disagreement_in_items, frequencies, midranks)

    return coefficient


def _squared_differences(
    tally: sparse.csr_array, n_scores: np.ndarray, values: np.ndarray
) -> np.ndarray:
    """For each item with m scores: the sum of (x - y)² over its ordered pairs, divided by m - 1."""
    values = values - values.mean()  # changes no difference, and keeps large squares precise
    sums, sums_of_squares = tally @ values, tally @ values**2
    return 2 * (n_scores * sums_of_squares - sums**2) / (n_scores - 1)


def _alpha(disagreement_in_items: float, frequencies: np.ndarray, values: np.ndarray) -> float:
    """Compare the disagreement within items with that between any two scores."""
    if np.count_nonzero(frequencies) < 2:
        return np.nan
    n = frequencies.sum()
    mean = frequencies @ values / n
    observed = max(disagreement_in_items / n, 0)  # rounding can leave it just below zero
    expected = 2 * frequencies @ (values - mean) ** 2 / (n - 1)
    return float(1 - observed / expected)


def nominal_alpha(tally: sparse.csr_array) -> Coefficient:
    """Krippendorff's alpha for categories, where every disagreement costs 1."""
    disagreement_in_items = tally.sum(axis=1) * (1 - _share_agreeing(tally))
    by_value = tally.T.tocsr()

    def coefficient(times: np.ndarray) -> float:
        frequencies = by_value @ times
        n = frequencies.sum()
        observed = times @ disagreement_in_items / n
        expected = 1 - frequencies @ (frequencies - 1) / (n * (n - 1))
        return _beyond_chance(observed, expected)

    return coefficient


def fleiss_kappa(tally: sparse.csr_array) -> Coefficient:
    """Fleiss (1971), for items that all have the same number of scores."""
    return _corrected_for_chance(tally, lambda shares: shares @ shares)


def gwet_ac1(tally: sparse.csr_array) -> Coefficient:
    """Gwet (2014). An item with one score counts towards chance agreement alone."""
    return _corrected_for_chance(tally, lambda shares: shares @ (1 - shares) / (len(shares) - 1))


def _corrected_for_chance(
    tally: sparse.csr_array, chance_agreement: Callable[[np.ndarray], float]
) -> Coefficient:
    """`chance_agreement` takes each category's share of the scores."""
    n_scores = tally.sum(axis=1)
    is_compared = (n_scores > 1).astype(float)
    agreeing = _share_agreeing(tally)
    by_value = tally.T.tocsr()

    def coefficient(times: np.ndarray) -> float:
        n_compared = times @ is_compared
        if not n_compared:
            return np.nan
        shares = by_value @ (times / n_scores) / times.sum()
        observed = 1 - times @ agreeing / n_compared
        expected = 1 - chance_agreement(shares)
        return _beyond_chance(observed, expected)

    return coefficient


def _share_agreeing(tally: sparse.csr_array) -> np.ndarray:
    """For each item, the share of its pairs of scores that are equal."""
    n_scores = tally.sum(axis=1)
    equal_pairs = tally.power(2).sum(axis=1) - n_scores
    all_pairs = n_scores * (n_scores - 1)
    return equal_pairs / np.maximum(all_pairs, 1)


def _beyond_chance(observed: float, expected: float) -> float:
    """Return 1 - observed / expected disagreement, or NaN if none is expected."""
    return float(1 - observed / expected) if expected > 1e-12 else np.nan


def icc(table: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Shrout and Fleiss's (1979) ICC(2,1) and ICC(2,k) of a full table, with their 95% bounds.

    Each is an array of the value, the lower bound and the upper. The bounds are theirs too, and
    treat both the annotators and the items as random samples.
    """
    if np.ptp(table, axis=1).max() == 0:  # perfect agreement
        return np.ones(3), np.ones(3)
    n, k = table.shape  # items and annotators
    item_means = table.mean(axis=1, keepdims=True)
    annotator_means = table.mean(axis=0)
    residuals = table - item_means - annotator_means + table.mean()

    # The three mean squares of a two-way analysis of variance.
    between_items = k * item_means.var(ddof=1)
    between_annotators = n * annotator_means.var(ddof=1)
    error = np.sum(residuals**2) / ((n - 1) * (k - 1))

    def of_one_annotator(between_items: np.ndarray) -> np.ndarray:
        noise = k * between_annotators + (k * n - k - n) * error
        return n * (between_items - error) / (n * between_items + noise)

    with np.errstate(all="ignore"):  # a table in which the items do not differ has no bounds
        estimate = of_one_annotator(between_items)

        # Satterthwaite's degrees of freedom, for a weighted sum of two mean squares.
        annotator_part = k * estimate * between_annotators
        error_part = (n * (1 + (k - 1) * estimate) - k * estimate) * error
        variance = annotator_part**2 / (k - 1) + error_part**2 / ((n - 1) * (k - 1))
        freedom = (annotator_part + error_part) ** 2 / variance

        f_bounds = special.fdtri(n - 1, freedom, [0.975, 0.025])  # quantiles of the F distribution
        single = np.array([estimate, *of_one_annotator(between_items / f_bounds)])

        # The Spearman-Brown formula, from one annotator to the mean of k.
        denominator = 1 + (k - 1) * single
        return single, np.where(denominator > 0, k * single / denominator, -np.inf)
