"""Tables that hold something other than ratings of items, as their structure shows.

Each function returns the cause of the doubt, or None.
"""

import numpy as np
import pandas as pd

from pairsim.similarity.column_names import has_word
from pairsim.similarity.score_list import ScoreList

FEWEST_ROWS = 8  # in a shorter column, any pattern could be chance
_ITEMS = "items?|pairs?|paire|sentence|phrase|stimulus|word|mot"
_ANNOTATORS = "a|r|ann|annotators?|annotateur|raters?|judge|juge|coder|worker"


def transposed(given: ScoreList, items: pd.Index, names: list[str]) -> str | None:
    """Rows that may be annotators, and columns that may be items."""
    n_rows, n_columns = given.shape
    is_wide = n_columns > max(2 * n_rows, 10) and len(given.value) > n_rows * n_columns / 2
    names_settle_it = has_word(items.name, _ITEMS) or has_word(names[0], _ANNOTATORS)
    if is_wide and not names_settle_it:
        return f"there are {n_columns:,} columns but {n_rows:,} rows, so it may be transposed."
    if n_columns >= 15 and len(given.value) >= 3 * n_columns:
        scores = pd.Series(given.value)
        if scores.groupby(given.item).var().mean() > 2 * scores.groupby(given.person).var().mean():
            return "scores agree far more within columns than within rows, so it may be transposed."
    return None


def other_layout(table: np.ndarray, items: pd.Index, names: list[str]) -> str | None:
    """Counts in place of ratings: a cross table, or how many annotators chose each category."""
    counts = np.nan_to_num(table)
    shared = set(map(str, items[: len(table)])) & set(names)
    # Items and annotators may both be numbered. Counts then show themselves by their diagonal.
    are_counts = not "".join(shared).isdecimal() or counts.diagonal().mean() > 2 * counts.mean()
    if len(shared) > 0.7 * max(table.shape) and are_counts and not isinstance(items, pd.RangeIndex):
        return "rows and columns have the same names, as in a cross table."
    # For independent columns the variances are equal. Agreement makes that of the sums larger.
    of_sums, of_columns = counts.sum(axis=1).var(), counts.var(axis=0).sum()
    is_long_and_full = len(table) >= 20 and table.shape[1] > 2 and not np.isnan(table).any()
    tolerance = 0.3 if is_long_and_full else 0.001
    if len(table) >= FEWEST_ROWS and np.nanstd(table) and of_sums < tolerance * of_columns:
        return "the rows have equal sums, like counts of how many annotators chose each category."
    return None
