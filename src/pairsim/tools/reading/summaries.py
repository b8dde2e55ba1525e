"""Whether a column or a row holds what its name says, such as a mean or a total.

A name alone never removes a score: SD may be an annotator's initials, and "mean" a rated word.
"""

import numpy as np
import pandas as pd

from pairsim.similarity.column_names import (
    CONSENSUS,
    MEAN,
    STATISTICS,
    has_word,
    may_be_a_person,
    names_an_id,
)
from pairsim.similarity.table_checks import equal_as_shown


def is_as_named(name: str, values: np.ndarray, scores: pd.DataFrame) -> bool:
    """Whether a column agrees with its name. `scores` has the annotators' columns."""
    if _equals_its_statistic(name, values, scores):
        return True
    if may_be_a_person(name):
        return names_an_id(name) and are_ids(values)
    if has_word(name, MEAN) and (np.isfinite(values) & ~np.isin(values, scores)).any():
        return True  # between the steps of the scale
    if has_word(name, CONSENSUS):
        return not ((values < scores.min(axis=1)) | (values > scores.max(axis=1))).any()
    if any(has_word(name, STATISTICS[method]) for method in ("std", "var", "sum", "min", "max")):
        return False
    # What is left, such as `batch` or `length`, must not behave like an annotator.
    own = pd.Series(values)
    is_on_the_scale = own.between(scores.min(axis=None), scores.max(axis=None)).mean() > 0.5
    r = pd.concat([own, scores.mean(axis=1)], axis=1).corr().iloc[0, 1]
    return own.is_monotonic_increasing or not (is_on_the_scale and r > 0.5)


def are_ids(values: np.ndarray) -> bool:
    """Whether numbers are all different, and unlike a few scores that happen to be so."""
    own = pd.Series(values).dropna()
    is_unlike_scores = own.is_monotonic_increasing or len(own) > 40 or own.max() > 100
    return len(own) == len(values) and own.is_unique and is_unlike_scores


def is_a_total(name: str, values: np.ndarray, above: pd.DataFrame) -> bool:
    """Whether a row agrees with its name. `above` has a row for each of its `values`.

    Each value must be the statistic that is named, or else unlike the values above it.
    """
    is_far_above = values > 2 * above.max(axis=1).clip(lower=1)
    is_between_steps = (values % 0.5 > 0) & ~(above % 0.5 > 0).any(axis=1)
    could_be_scores = np.where(is_far_above | is_between_steps, np.nan, values)
    return bool(np.isnan(could_be_scores).all()) or _equals_its_statistic(
        name, could_be_scores, above
    )


def _equals_its_statistic(name: str, values: np.ndarray, scores: pd.DataFrame) -> bool:
    """Whether each value is, for its row of `scores`, the statistic that is named."""
    named = [method for method, pattern in STATISTICS.items() if has_word(name, pattern)]
    computed = [getattr(scores, method)(axis=1) for method in named]
    if "std" in named:
        computed.append(scores.std(axis=1, ddof=0))
    has_values = np.nan_to_num(values).any()
    return has_values and any(equal_as_shown(values, exact) for exact in computed)
