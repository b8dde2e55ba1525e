"""Signs that a table of ratings is faulty, although an alpha can be computed from it.

Three checks look at the scores: for a score that is off the scale, for a column that is unrelated
to the others, and for a column that is derived from them. `doubts` runs them, with the tests of
structure, on files, sheets and DataFrames alike. A check only asks; it never changes the data.
"""

from collections.abc import Container, Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import bdtr, ndtri

from pairsim.errors import DataError
from pairsim.similarity import table_structure
from pairsim.similarity.column_names import unlike_annotators
from pairsim.similarity.score_list import ScoreList, cell_name, is_number
from pairsim.similarity.table_structure import FEWEST_ROWS

MOST_ROWS = 1000  # that are looked at to judge a column
_MOST_COLUMNS = 300  # a wider table is a crowd's, where one column matters little
_FALSE_ALARMS = 0.005  # the chance of naming anyone among annotators who all agree equally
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


def first_doubt(
    given: ScoreList, items: pd.Index, names: list[str], settled: Container[str] = ()
) -> Doubt | None:
    """The first doubt that is about nothing `settled`. `names` are those of the columns."""
    unsettled = (doubt for doubt in doubts(given, items, names) if doubt.about not in settled)
    return next(unsettled, None)


def doubts(given: ScoreList, items: pd.Index, names: list[str]) -> Iterator[Doubt]:
    """Every doubt about a table. Those that would explain the later ones come first."""
    if cause := table_structure.transposed(given, items, names):
        yield Doubt("orientation", cause)
    table = _sample(given)
    if table.size and not given.words:
        if cause := table_structure.cross_table(table, items, names):
            yield Doubt("layout", cause)
        if cause := table_structure.equal_sums(table):
            yield Doubt("layout", cause)
    for name in unlike_annotators(names):
        yield Doubt("name", f"{name!r} may be no annotator, to judge by its name.")
    for column, cause in _columns_without_ratings(table, given.words):
        yield Doubt("column", f"{names[column]!r} {cause}, so it may be no annotator.")
    if not given.words and (is_off := off_the_scale(given)).any():
        first = int(is_off.argmax())
        yield Doubt("score", f"{given.value[first]:.10g} is far from the other scores.", first)
    for one, other in _copies(table):
        pair = f"{names[one]!r} and {names[other]!r}"
        yield Doubt("column", f"{pair} have the same scores, or nearly, so one may be a copy.")
    if given.words or not table.size:
        return
    if found := find_mean(table):
        yield Doubt("column", f"{names[found[0]]!r} is the mean of other columns.")
    for column, r in unrelated_columns(given).items():
        n_items = np.isfinite(table[:, column]).sum()
        # A weak annotator is no fault, nor is a crowd worker who guessed on a few items.
        is_in_a_crowd = len(names) > 10 and n_items < 0.9 * len(table)
        if r < min(0.3, 2.5 / np.sqrt(max(n_items, 1))) and not is_in_a_crowd:
            yield Doubt(
                "column",
                f"{names[column]!r} is unrelated to the others (r = {r:z.2f}), who agree. It may "
                "be no annotator, or its scores may have been sorted without their items.",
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
    is_few = (share_above < 0.2) | ((share_above < 0.5) & (n_below > 3) & is_vast)
    has_lost_its_point = (distinct[:-1] <= 10) & (distinct[1:] > 100)  # 4875 for 4.875
    for place in np.flatnonzero(is_wide & (is_few | has_lost_its_point) & (range_below > 0)):
        is_above = values > distinct[place]
        is_confirmed = np.mean(given.by_item(is_above)[given.item[is_above]] > 1) > 0.5
        # Annotators may all give one item the same code, but no scale has so wide a gap.
        if not is_confirmed or is_vast[place]:
            return is_above
    return np.zeros(len(values), dtype=bool)


def _columns_without_ratings(table: np.ndarray, are_words: bool) -> Iterator[tuple[int, str]]:
    """Each full column that numbers the rows or is off the scale as a whole, with the cause."""
    is_filled = np.isfinite(table)
    is_full = is_filled.sum(axis=0) >= max(FEWEST_ROWS, 0.9 * len(table))
    for column in np.flatnonzero(is_full).tolist():
        own = table[is_filled[:, column], column]
        others = np.delete(table, column, axis=1)
        others = others[np.isfinite(others)]
        if len(others) < FEWEST_ROWS:
            continue
        if cause := table_structure.numbers_the_rows(own, others, are_words):
            yield column, cause
        beyond = np.maximum(others.min() - own, own - others.max())
        is_outside = np.mean(beyond > 0) > 0.5 and beyond.max() > 2 * np.ptp(others) > 0
        is_a_share = own.min() >= 0 and own.max() <= 1 and np.mean(others > 1) > 0.4
        if (is_outside or is_a_share) and not are_words:
            yield column, "is on another scale than the other columns"


def unrelated_columns(given: ScoreList) -> dict[int, float]:
    """The columns whose scores hardly follow those of others who agree, each with that r.

    Their r with the rest is below half of the others' usual one, by a gap that chance does not
    explain. It takes three annotators: of two who disagree, neither can be singled out.
    """
    judged = _judged(given)
    # One such column lowers everybody's r, so the others are judged again without the worst.
    worst = judged[judged["r"] < 0.5].nsmallest(max(len(judged) // 4, 1), "r")
    if worst.empty:
        return {}
    others = _judged(given.only(~np.isin(given.person, worst.index)))
    usual = min(others["r"].median(), 0.95)  # near 1, Fisher's z would grow without bound
    if len(others) < 2 or usual < 0.5:
        return {}
    # Fisher's test of two correlations, made stricter for each column that could be named.
    gap = np.arctanh(usual) - np.arctanh(worst["r"].clip(-0.95))
    error = np.sqrt(1 / (worst["items"] - 3) + 2 / others["items"].sum())
    is_significant = gap / error > -ndtri(_FALSE_ALARMS / len(judged))
    return worst["r"][is_significant & (worst["r"] < usual / 2)].to_dict()


def _judged(given: ScoreList) -> pd.DataFrame:
    """Each column's `r` with the rest, if it has enough `items` to judge it by."""
    table = given.against_the_rest().dropna()
    # Where nearly all scores are equal, a correlation rests on the few that differ.
    share_of_mode = pd.Series(given.value).value_counts(normalize=True).max()
    table["items"] *= min(1, 2 * (1 - share_of_mode))
    return table[table["items"] >= FEWEST_ROWS]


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


def _copies(table: np.ndarray) -> Iterator[tuple[int, int]]:
    """Pairs of columns that agree exactly far more often than the usual pair does."""
    one, other = np.triu_indices(table.shape[1], 1)
    is_filled = np.isfinite(table).astype(float)
    shared = (is_filled.T @ is_filled).astype(int)[one, other]
    if not shared.any():
        return
    equal = np.array([(own == table.T).sum(axis=1) for own in table.T])[one, other]
    differing = shared - equal
    # Even with no other pair to compare, people differ a tenth as often as they would by chance.
    shares = pd.Series(table.ravel()).value_counts(normalize=True)
    usual = max(np.median(differing[shared > 0] / shared[shared > 0]), (1 - shares @ shares) / 10)
    allowed = 0.1 * shared if usual >= 0.5 else 0  # corrections, where nobody comes close by skill
    is_unlikely = bdtr(differing, shared, usual) < _FALSE_COPIES / len(shared)
    is_copy = (differing <= allowed) & is_unlikely & (shared >= 10)
    yield from zip(one[is_copy], other[is_copy], strict=True)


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
    cause = _stray_word(scores, given) if given.words else None
    settled = ["score", "derived"] if nominal else []  # categories have no scale and no range
    if scores.columns.inferred_type == "mixed-integer" and scores.columns[0] == 0:
        settled += ["name", "derived"]  # named columns were added to an array's 0, 1, 2 on purpose
    doubt = first_doubt(given, scores.index, list(map(str, scores.columns)), settled)
    if doubt and not cause:
        cause = doubt.cause
        if doubt.about == "score":
            place = cell_name(scores, given.item[doubt.position], given.person[doubt.position])
            cause = f"{place}: {cause}"
    if cause:
        advice = "Correct the table or, if it is right as it is, give as_is=True."
        raise DataError(f"In this table, {cause}", advice=advice)


def mark_as_checked(scores: pd.DataFrame, lowest: float, highest: float) -> None:
    """Record that the reader has checked this table, so that `alpha` does not ask again."""
    scores.attrs["checked"] = (scores.shape[1], float(lowest), float(highest))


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
