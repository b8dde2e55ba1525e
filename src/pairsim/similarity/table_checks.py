"""Signs that a table does not hold what an alpha needs, although one can be computed from it.

The reader of files asks the same questions as `alpha` and `agreement` do of a DataFrame.
"""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import chdtr

from pairsim.errors import DataError
from pairsim.similarity.coefficients import interval_alpha, nominal_alpha
from pairsim.similarity.score_list import ScoreList, cell_name, column_name, is_number

FEWEST_ROWS = 8  # in a shorter column, any pattern could be chance
MOST_ROWS = 1000  # that are looked at to judge a column
_MOST_COLUMNS = 200  # a wider table is a crowd's
_MEANS_MISSING = re.compile(r"\s*(|#?[nN]/[aA]|NA|<NA>|nan|NaN|None|NULL|null|[-–.?])\s*")
_AS_IT_IS = "If the table is right as it is, pass it with .to_numpy()."


def check_table(scores: ArrayLike, given: ScoreList, nominal: bool = False) -> None:
    """Refuse a DataFrame that is in doubt. An array is taken as it is."""
    if given.words and not nominal:
        is_numeric = np.array([is_number(word) for word in given.vocabulary])
        if is_numeric[given.value.astype(int)].mean() > 0.5:
            raise DataError(
                f"Most scores are numbers, but {_first_cell(scores, given, ~is_numeric)}. Make "
                "scores numbers, and a missing one NaN or None; for categories, give nominal=True."
            )
    if not isinstance(scores, pd.DataFrame) or _was_checked(scores, given):
        return
    doubt = _stray_word(scores, given) if given.words else None
    doubt = doubt or other_shape(given, scores.index, scores.columns) or transposed(given)
    if not doubt and (odd := odd_column(given)):
        column, cause = odd
        doubt = f"the {column_name(scores, column)} {cause}, so it may be no annotator."
    if not (doubt or given.words or nominal) and (is_slip := slips(given.value)).any():
        score = is_slip.argmax()
        place = cell_name(scores, given.item[score], given.person[score])
        doubt = f"{place} holds {given.value[score]:g}, which is far from the other scores."
    if doubt:
        raise DataError(f"In this table, {doubt} {_AS_IT_IS}")


def mark_as_checked(scores: pd.DataFrame, values: np.ndarray) -> None:
    """So that what the reader's flags have settled is not asked again."""
    ends = (float(values.min(initial=np.inf)), float(values.max(initial=-np.inf)))
    scores.attrs["checked"] = (scores.shape[1], *ends)


def _was_checked(scores: pd.DataFrame, given: ScoreList) -> bool:
    """The mark no longer holds once a column is added, or a score is put beyond the others."""
    n_columns, low, high = scores.attrs.get("checked", (0, 0, 0))
    return given.shape[1] <= n_columns and low <= given.value.min() and given.value.max() <= high


def _first_cell(scores: ArrayLike, given: ScoreList, is_wanted_word: np.ndarray) -> str:
    score = is_wanted_word[given.value.astype(int)].argmax()
    place = cell_name(scores, given.item[score], given.person[score])
    return f"{place} holds {given.vocabulary[int(given.value[score])]!r:.40}"


def _stray_word(scores: pd.DataFrame, given: ScoreList) -> str | None:
    words = pd.Series(given.vocabulary).astype(str)
    is_gap = words.str.fullmatch(_MEANS_MISSING).to_numpy()
    if is_gap.any():
        return f"{_first_cell(scores, given, is_gap)}, which looks like a gap. Make it NaN or None."
    is_respelt = words.str.strip().str.casefold().duplicated().to_numpy()
    if is_respelt.any():
        return f"{_first_cell(scores, given, is_respelt)}, a second spelling of one category."
    return None


def slips(values: np.ndarray) -> np.ndarray:
    """Which scores are far from the rest: 44 on a scale to 5, a lone -1, or 4875 for 4.875."""
    distinct = np.unique(values)
    odd = [*_beyond_a_gap(values), *-_beyond_a_gap(-values)]
    is_a_scale_of_three = len(distinct) == 3 and (values < 0).mean() >= 0.1  # -1, 0, 1
    if len(distinct) > 2 and distinct[0] <= -1 and distinct[1] >= 0 and not is_a_scale_of_three:
        odd.append(distinct[0])
    large, small = distinct[distinct > 100], distinct[distinct <= 100]
    if len(large) > 1 and not (large % 1).any():
        had_six_decimals = large[0] >= 100_000 and large[-1] > 2 * large[0]
        have_lost_their_point = small.max() <= 10 if len(small) else had_six_decimals
        odd += list(large) if have_lost_their_point else []
    return np.isin(values, odd)


def _beyond_a_gap(given: np.ndarray) -> np.ndarray:
    """The few highest values, if a gap nearly as wide as the range of the rest sets them apart."""
    values, counts = np.unique(given, return_counts=True)
    # Each array has an entry for each gap between two neighbouring values.
    gap = np.diff(values)
    range_below = values[:-1] - values[:1]
    values_below = np.arange(1, len(values))
    values_above = len(values) - values_below
    share_above = 1 - counts.cumsum()[:-1] / max(len(given), 1)

    is_a_frequent_code = (
        (share_above < 0.5) & (values_above < 3) & (values_below > 2) & (gap > 2 * range_below)
    )
    is_rare = (share_above < 0.1) | is_a_frequent_code
    has_many_scores = len(given) > min(2 * len(values), 50)  # few leave gaps by chance
    is_wide = gap >= (0.75 if has_many_scores else 4) * range_below
    is_over_two_steps = gap * (values_below - 1) > 2 * range_below
    found = np.flatnonzero(is_rare & is_wide & is_over_two_steps & (values_below > 1))
    return values[found[0] + 1 :] if found.size else values[:0]


def other_shape(given: ScoreList, items: ArrayLike, annotators: ArrayLike) -> str | None:
    """What the table is, if it holds counts and not ratings. The two lists are of names."""
    give_ratings = "Give the ratings themselves, in a column for each annotator or a row each."
    rows, columns = pd.Index(items).astype(str), pd.Index(annotators).astype(str)
    have_same_names = len(set(rows) & set(columns)) > max(len(rows), len(columns)) * 0.7
    # Items and annotators may both be numbered. In a cross table, some count is then no rating.
    has_counts = not columns.str.isdecimal().all() or given.value.max(initial=0) > 2 * max(
        len(rows), 5
    )
    if have_same_names and has_counts and not isinstance(annotators, pd.RangeIndex):
        return f"rows and columns have the same names, as in a cross table. {give_ratings}"
    table = _first_rows(given)
    counts = np.nan_to_num(table)
    spread = counts.var(axis=0).sum() if counts.size else 0
    if given.words or len(table) < FEWEST_ROWS or not spread or counts.min() < 0:
        return None
    # Counts add up to the number of annotators. For unrelated columns, this ratio is 1.
    ratio, freedom = counts.sum(axis=1).var() / spread, len(table) - 1
    is_steady = ratio < 0.3 and chdtr(freedom, ratio * freedom) < 1e-4
    has_rare_categories = counts.shape[1] > 2 and not counts.all() and np.isnan(table).mean() <= 0.7
    if np.nanstd(table) and (ratio < 1e-3 or (is_steady and has_rare_categories)):
        return (
            "the rows have equal sums, like counts of how many annotators chose each category. "
            f"{give_ratings}"
        )
    return None


def odd_column(given: ScoreList, unnamed: bool = False) -> tuple[int, str] | None:
    """A column that holds no ratings, such as row numbers or a mean, with what shows it."""
    table = _first_rows(given)
    if not given.words and (found := mean_among(table)):
        return found[0], "is the mean of other columns"
    if unnamed and table.shape[1] > 3 and is_vote(table[:, -1], table[:, :-1]):
        return table.shape[1] - 1, "is like the others' vote or rounded mean"
    for column, cells in enumerate(table.T):
        own, others = cells[~np.isnan(cells)], np.delete(table, column, axis=1)
        others = others[~np.isnan(others)]
        if len(own) < max(FEWEST_ROWS, 0.9 * len(table)) or len(others) < FEWEST_ROWS:
            continue
        if given.words:
            if len(np.unique(own)) > len(own) / 2 and not np.isin(own, others).any():
                return column, "holds ids or text"
        # Rankings that are sorted by one judge count the rows too, but all use the same ranks.
        elif (np.diff(own) == 1).all() and set(own) != set(others):
            return column, "counts the rows"
        elif _is_on_another_scale(own, others):
            return column, "is on another scale than the other columns"
    return None


def _is_on_another_scale(own: np.ndarray, others: np.ndarray) -> bool:
    """Mostly outside the others' range, and partly far outside; or 0 to 1 beside grades."""
    low, high = others.min(), others.max()
    beyond = np.maximum(low - own, own - high)
    is_outside = high > low and np.mean(beyond > 0) > 0.5 and beyond.max() > high - low
    return bool(is_outside or (0 <= own.min() < own.max() <= 1 and np.mean(others > 1) > 0.4))


def mean_among(table: np.ndarray) -> tuple[int, int] | None:
    """A column near either end that is the mean of the others, and one that is no part of it.

    That one may be a vote or the row numbers. If there is none, it is the mean again.
    """
    columns = list(range(table.shape[1]))
    ends = list(dict.fromkeys(columns[:2] + columns[-2:]))
    for mean in ends:
        for outsider in [mean, *ends]:
            if is_mean(table[:, mean], np.delete(table, [mean, outsider], axis=1)):
                return mean, outsider
    return None


def is_mean(column: np.ndarray, rest: np.ndarray) -> bool:
    """Equal to the mean to as many decimals as it shows, and not by the chance of a few rows."""
    rows = np.isfinite(column) & np.isfinite(rest).any(axis=1)
    column, rest = column[rows], rest[rows]
    decimals = _decimals(column)
    if decimals == 0 or rest.shape[1] < 2 or len(column) < 3:
        return False
    if np.abs(column - np.nanmean(rest, axis=1)).max() > 0.5001 * 10.0**-decimals:
        return False
    n_disputed = np.count_nonzero(np.nanstd(rest, axis=1) > 1e-6)
    return int(n_disputed) >= (3 if decimals > _decimals(rest) else FEWEST_ROWS)


def is_vote(column: np.ndarray, rest: np.ndarray) -> bool:
    """Whether a column is, in every row, the rounded mean or a commonest score of the others."""
    rows = np.isfinite(column) & np.isfinite(rest).any(axis=1)
    own, rest = column[rows, None], rest[rows]
    if np.count_nonzero(np.nanstd(rest, axis=1)) < FEWEST_ROWS:
        return False
    most_backers = np.max([(rest == other[:, None]).sum(axis=1) for other in rest.T], axis=0)
    is_rounded_mean = own == np.floor(np.nanmean(rest, axis=1, keepdims=True) + 0.5)
    return bool(is_rounded_mean.all() or ((rest == own).sum(axis=1) == most_backers).all())


def _decimals(values: np.ndarray) -> int:
    """How many decimals the values show, up to six."""
    for decimals in range(6):
        if np.nansum(abs(values - values.round(decimals))) < 1e-9:
            return decimals
    return 6


def _first_rows(given: ScoreList) -> np.ndarray:
    """As a full table, without those that have no score; nothing for a crowd."""
    if given.shape[1] > _MOST_COLUMNS:
        return np.empty((0, 0))
    first = given.only(given.item < MOST_ROWS)
    table = np.full((MOST_ROWS, given.shape[1]), np.nan)
    table[first.item, first.person] = first.value
    return table[~np.isnan(table).all(axis=1)]


def transposed(given: ScoreList) -> str | None:
    """Scores vary more between items than between annotators, so turned round they agree less."""
    n_items, n_columns = given.shape
    is_wide = n_columns > max(n_items, 5)
    n_repeats = len(given.value) - len(np.unique(given.person))
    if n_repeats < 15 or not (is_wide or n_columns >= 20):
        return None
    # The shape alone proves nothing: a crowd can have more annotators than items.
    needed_lead = (0.15 if is_wide else 0.6) + 1.5 / np.sqrt(n_repeats)
    turned = replace(given, item=given.person, person=given.item, shape=(n_columns, n_items))
    as_given, if_turned = _alpha_of(given), _alpha_of(turned)
    if not if_turned - max(as_given, 0) > needed_lead:
        return None
    return (
        f"scores agree far more within the {n_columns:,} columns (alpha {if_turned:.2f}) than "
        f"within the {n_items:,} rows ({as_given:z.2f}), so it may be transposed."
    )


def _alpha_of(given: ScoreList) -> float:
    """Interval alpha, or nominal alpha for words; NaN where it is undefined."""
    tally, values = given.tally()
    tally = tally[given.n > 1]
    with np.errstate(all="ignore"):
        formula = nominal_alpha(tally) if given.words else interval_alpha(tally, values)
        return formula(np.ones(tally.shape[0]))
