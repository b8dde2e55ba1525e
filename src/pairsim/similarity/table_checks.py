"""Signs that a table of ratings is faulty, although an alpha can be computed from it.

Three checks look at the scores: for a score that is off the scale, for a column that is unrelated
to the others, and for a column that is derived from them. `doubts` runs them, with the tests of
structure, on files, sheets and DataFrames alike. A check only asks; it never changes the data.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr

from pairsim.errors import DataError
from pairsim.similarity.column_names import unlike_annotators
from pairsim.similarity.score_list import ScoreList, cell_name, is_number
from pairsim.similarity.table_structure import FEWEST_ROWS, other_layout, transposed

MOST_ROWS = 1000  # that are looked at to judge a column
_MOST_COLUMNS = 300  # a wider table is a crowd's, where one column matters little
_FALSE_COPIES = 0.02  # how many pairs of annotators may be expected to match by chance
_MEANS_MISSING = r"\s*(|#?[nN]/[aA]|NA|<NA>|nan|NaN|None|NULL|null|[-–.?])\s*"


class Doubt(NamedTuple):
    """Why a table may be faulty.

    It is `about` the table's "orientation" or "layout", a column's "name", a "derived" or
    otherwise odd "column", or a "score", which then has this `position` in the `ScoreList`.
    """

    about: str
    cause: str
    position: int = 0


def doubts(given: ScoreList, items: pd.Index, names: list[str]) -> Iterator[Doubt]:
    """Every doubt about a table. Those that would explain the later ones come first."""
    table = _sample(given)
    if cause := transposed(given, items, names):
        yield Doubt("orientation", cause)
    if table.size and not given.words and (cause := other_layout(table, items, names)):
        yield Doubt("layout", cause)
    for name in unlike_annotators(names):
        yield Doubt("name", f"{name!r} may not be an annotator, to judge by its name.")
    for column in range(table.shape[1]):
        if cause := _holds_no_ratings(table, column, given.words):
            yield Doubt("column", f"{names[column]!r} {cause}, so it may not be an annotator.")
    if not given.words and (is_off := off_the_scale(given)).any():
        first = int(is_off.argmax())
        yield Doubt("score", f"{given.value[first]:.10g} is far from the other scores.", first)
    for one, other in _copies(table):
        pair = f"{names[one]!r} and {names[other]!r}"
        yield Doubt("column", f"{pair} have the same scores, or nearly, so one may be a copy.")
    if given.words or min(table.shape) < 3:
        return
    if found := find_mean(table):
        yield Doubt("column", f"{names[found[0]]!r} is the mean of other columns.")
    if (unrelated := _unrelated_column(table)) is not None:
        yield Doubt(
            "column",
            f"{names[unrelated]!r} is unrelated to the others, who agree. It may not be an "
            "annotator, or its scores may have been sorted without their items.",
        )
    for column in _derived_columns(table):
        yield Doubt(
            "derived",
            f"{names[column]!r} never lies outside the range of the others, so it may be derived "
            "from them, like a median or an adjudicated score.",
        )


def _sample(given: ScoreList) -> np.ndarray:
    """Evenly spaced rows that have a score, with NaN for gaps; an empty table for a crowd."""
    n_rows, n_columns = given.shape
    if not 1 < n_columns <= _MOST_COLUMNS:
        return np.empty((0, 0))
    step = n_rows // MOST_ROWS + 1
    some = given.only(given.item % step == 0)
    table = np.full((MOST_ROWS, n_columns), np.nan)
    table[some.item // step, some.person] = some.value
    return table[~np.isnan(table).all(axis=1)]


def off_the_scale(given: ScoreList) -> np.ndarray:
    """Which scores are typing errors or codes: 44 on a scale to 5, 99, or a lone -1."""
    values = given.value
    is_off = _beyond_a_gap(given, values) | (_beyond_a_gap(given, -values) & (values < 0))
    negative = np.unique(values[values < 0])
    if len(negative) == 1 and negative[0] <= -1:
        highest = values.max()
        if highest > 2 and highest != -negative[0]:  # from -3 to 3 is a scale
            is_off |= values < 0
    return is_off


def _beyond_a_gap(given: ScoreList, values: np.ndarray) -> np.ndarray:
    """Which values lie above a wide gap, and are not confirmed by their items' other annotators."""
    distinct, counts = np.unique(values, return_counts=True)
    # Each of these has an entry for each gap between two neighbouring values.
    gap, range_below = np.diff(distinct), distinct[:-1] - distinct[:1]
    n_below, steps_below = counts.cumsum()[:-1], np.arange(len(gap))
    share_above = 1 - n_below / max(len(values), 1)

    # Where many scores fill a few steps, a narrower gap is no chance either: 9 on a scale to 5.
    is_crowded = (n_below >= 30) & (share_above < 0.1) & (gap * steps_below > 2 * range_below)
    is_wide = gap > np.where(is_crowded, 0.75, 2) * range_below
    is_vast = gap > 10 * range_below
    # A code such as 99 may be frequent, and so may 4875 for 4.875.
    is_a_code = is_vast & (n_below > 3) & ((share_above < 0.5) | (distinct[1:] > 100))
    for place in np.flatnonzero(((is_wide & (share_above < 0.2)) | is_a_code) & (range_below > 0)):
        is_above = values > distinct[place]
        is_confirmed = np.mean(given.by_item(is_above)[given.item[is_above]] > 1) > 0.5
        # Annotators may all give one item the same code, but no scale has so wide a gap.
        if not is_confirmed or is_vast[place]:
            return is_above
    return np.zeros(len(values), dtype=bool)


def _holds_no_ratings(table: np.ndarray, column: int, are_words: bool) -> str | None:
    """The cause, if a full column numbers the rows or is off the scale as a whole."""
    own, others = table[:, column], np.delete(table, column, axis=1)
    own, others = own[np.isfinite(own)], others[np.isfinite(others)]
    if min(len(own), len(others)) < max(FEWEST_ROWS, 0.9 * len(table)):
        return None
    if are_words:
        is_apart = len(set(own)) > len(own) / 2 and not np.isin(own, others).any()
        return "holds ids or text" if is_apart else None
    # Rankings that are sorted by one judge count up too, but the other judges use the same ranks.
    if np.ptp(np.diff(own)) == 0 and own[1] - own[0] >= 1 and set(own) != set(others):
        return "counts the rows"
    beyond = np.maximum(others.min() - own, own - others.max())
    is_outside = np.mean(beyond > 0) > 0.5 and beyond.max() > 2 * np.ptp(others) > 0
    is_a_share = own.min() >= 0 and own.max() <= 1 and np.mean(others > 1) > 0.4
    return "is on another scale than the other columns" if is_outside or is_a_share else None


def _unrelated_column(table: np.ndarray) -> int | None:
    """The column that is uncorrelated with the others while they agree, if there is one."""
    n_columns, share_filled = table.shape[1], np.isfinite(table).mean()
    if n_columns > 10 and share_filled < 0.9:  # in a crowd, some always guess
        return None
    ranks = pd.DataFrame(table).rank()  # so that one extreme score does not decide
    r = ranks.corr(min_periods=FEWEST_ROWS).mask(np.eye(n_columns, dtype=bool))
    column = r.median().fillna(1).idxmin()
    own = r[column].dropna().median()
    usual = r.drop(index=column, columns=column).median().dropna().median()
    # A correlation rests on the items that two columns share, and whose scores vary.
    n = len(table) * share_filled**2 * min(1, 2 * _share_unlike_the_mode(table))
    fisher_z = np.arctanh(np.clip([usual, own], -0.95, 0.95))
    is_clearly_lower = (fisher_z[0] - fisher_z[1]) * np.sqrt(max(n - 3, 0)) > 3.5
    is_unrelated = usual > 0.5 and is_clearly_lower and own < min(0.3, 2.5 / np.sqrt(n))
    return column if is_unrelated else None


def _share_unlike_the_mode(table: np.ndarray) -> float:
    return 1 - pd.Series(table.ravel()).value_counts(normalize=True).max()


def _derived_columns(table: np.ndarray) -> np.ndarray:
    """The columns that are never alone at the top or bottom of a row, as others often are."""
    table = table[np.isfinite(table).sum(axis=1) > 2]
    times_outside = np.zeros(table.shape[1])
    for extreme in (np.nanmin, np.nanmax):
        is_extreme = table == extreme(table, axis=1, keepdims=True)
        times_outside += is_extreme[is_extreme.sum(axis=1) == 1].sum(axis=0)
    n_scores = np.isfinite(table).sum(axis=0)
    expected = n_scores * np.median(times_outside / np.maximum(n_scores, 1))
    # In a short table, an annotator between a strict and a lenient one would look derived.
    return np.flatnonzero((times_outside == 0) & (expected >= 6) & (n_scores >= 20))


def find_mean(table: np.ndarray) -> tuple[int, int] | None:
    """A column near either end that is the exact mean of others, and one that is no part of it.

    The second may be a vote, for example. If all the others are averaged, it is the mean again.
    """
    columns = range(table.shape[1])
    ends = sorted({*columns[:2], *columns[-2:]})
    for mean in ends:
        for outsider in [mean, *ends]:
            own, others = table[:, mean], np.delete(table, [mean, outsider], axis=1)
            # An annotator can match a few means by chance, but not between the steps of the scale.
            is_between_steps = np.isfinite(own) & ~np.isin(own, others)
            if (
                others.shape[1] > 1
                and is_between_steps.sum() > 2
                and equal_as_shown(own, pd.DataFrame(others).mean(axis=1))
            ):
                return mean, outsider
    return None


def equal_as_shown(shown: np.ndarray, exact: ArrayLike) -> bool:
    """Whether numbers are the `exact` ones, rounded to one decimal or more. Gaps are ignored."""
    is_given = np.isfinite(shown)
    shown, exact = shown[is_given], np.nan_to_num(exact)[is_given]
    decimals = next((n for n in range(1, 6) if np.allclose(shown, shown.round(n), rtol=0)), 6)
    return bool(np.all(np.abs(shown - exact) < 0.5001 * 10.0**-decimals))


def _copies(table: np.ndarray) -> np.ndarray:
    """Pairs of columns that agree exactly far more often than the usual pair does."""
    is_filled = np.isfinite(table).astype(int)
    shared = is_filled.T @ is_filled
    is_pair = np.triu(shared >= 10, 1)
    if not is_pair.any():
        return np.argwhere(is_pair)
    differing = shared - [(own == table.T).sum(axis=1) for own in table.T]
    # Even with no other pair to compare, two people are expected to differ now and then.
    usual = max(np.median(differing[is_pair] / shared[is_pair]), _share_unlike_the_mode(table) / 10)
    allowed = 0.1 * shared if usual >= 0.5 else 0  # corrections, where nobody comes close by skill
    is_unlikely = bdtr(differing, shared, usual) < _FALSE_COPIES / is_pair.sum()
    return np.argwhere(is_pair & (differing <= allowed) & is_unlikely)


def check_table(scores: ArrayLike, given: ScoreList, nominal: bool, as_is: bool) -> None:
    """Refuse a DataFrame that is in doubt, unless it is to be taken `as_is`, as an array is."""
    if given.words and not nominal:
        is_numeric = np.array([is_number(word) for word in given.vocabulary])
        if is_numeric[given.value.astype(int)].mean() > 0.5:
            raise DataError(
                f"Most scores are numbers, but {_first_cell(scores, given, ~is_numeric)}. Make "
                "scores numbers, and a missing one NaN or None; for categories, give nominal=True."
            )
    if as_is or not isinstance(scores, pd.DataFrame) or _was_checked(scores, given):
        return
    if cause := next(_causes(scores, given, nominal), None):
        advice = "Correct the table or, if it is right as it is, give as_is=True."
        raise DataError(f"In this table, {cause}", advice=advice)


def _causes(scores: pd.DataFrame, given: ScoreList, nominal: bool) -> Iterator[str]:
    """Each reason to doubt a DataFrame, in words."""
    words = pd.Series(given.vocabulary, dtype=str)
    if (is_gap := words.str.fullmatch(_MEANS_MISSING)).any():
        yield f"{_first_cell(scores, given, is_gap)}, which looks like a gap. Make it NaN or None."
    if (is_respelt := words.str.strip().str.casefold().duplicated()).any():
        yield f"{_first_cell(scores, given, is_respelt)}, a second spelling of one category."
    settled = ["score", "derived"] if nominal else []  # categories have no scale and no range
    if scores.columns.inferred_type == "mixed-integer" and scores.columns[0] == 0:
        settled += ["name", "derived"]  # named columns were added to an array's 0, 1, 2 on purpose
    for about, cause, score in doubts(given, scores.index, list(map(str, scores.columns))):
        if about not in settled:
            place = cell_name(scores, given.item[score], given.person[score])
            yield f"{place}: {cause}" if about == "score" else cause


def mark_as_checked(scores: pd.DataFrame, lowest: float, highest: float) -> None:
    """Record that the reader has checked this table, so that `alpha` does not ask again."""
    scores.attrs["checked"] = (scores.shape[1], float(lowest), float(highest))


def _was_checked(scores: pd.DataFrame, given: ScoreList) -> bool:
    """The mark no longer holds once a column is added, or a score is put beyond the others."""
    n_columns, low, high = scores.attrs.get("checked", (0, 0, 0))
    return given.shape[1] <= n_columns and low <= given.value.min() and given.value.max() <= high


def _first_cell(scores: ArrayLike, given: ScoreList, is_wanted_word: ArrayLike) -> str:
    score = np.asarray(is_wanted_word)[given.value.astype(int)].argmax()
    place = cell_name(scores, given.item[score], given.person[score])
    return f"{place} holds {given.vocabulary[int(given.value[score])]!r:.40}"
