"""The slips that would put a decision on the wrong pair, or lose it. Each is refused."""

from collections import Counter
from math import factorial, prod
from statistics import fmean

from pairsim.errors import DataError
from pairsim.tools.analysis.campaign import SHOWN_ROUNDED, Campaign
from pairsim.tools.analysis.dispute_list import COMMENTS, DISSENT, NEW_SCORE, REASON
from pairsim.tools.analysis.filled_list import Row
from pairsim.tools.reading.values import parse_number

Matched = list[tuple[Row, int]]  # rows, each with its item
_MANY, _FEWEST_OUTSIDE = 0.25, 5  # as a share of the rows, and as a number of decisions
_LEAST_ORDERS = 2000  # so that honest decisions seem sorted, up or down, once in a thousand lists


def check_rows_are_whole(matched: Matched, campaign: Campaign) -> None:
    """An annotator corrects one cell of a row; sorting some of the columns changes several."""
    broken = [row for row, item in matched if campaign.differences(row, item) > 1]
    decided = [row for row in broken if row[NEW_SCORE]]
    if decided or len(broken) > _MANY * len(matched):
        raise DataError(
            f"{(decided or broken)[0].place}: this item has other sentences or scores than its row "
            f"(rows like that: {len(broken):,}). If some columns were sorted without the rest, "
            "decisions now stand beside the wrong pairs: undo the sorting. If the sheets have "
            "changed since, and the decisions still hold, empty the outdated cells here."
        )


def check_open_row(row: Row, item: int, campaign: Campaign) -> None:
    """Refuse a row without a decision if one seems to be typed elsewhere in it."""
    scores, mean = campaign.scores_in(row), parse_number(row["mean"])
    notes = [row[REASON], *(cell for name, cell in row.others.items() if name not in scores)]
    if item not in campaign.comments.index:
        notes.append(row[COMMENTS])
    is_misplaced = any(campaign.scale.verdict(note) is not None for note in notes)
    if mean is not None:
        is_up_to_date = not campaign.differences(row, item)
        sources = [scores, campaign.scores_of[item] if is_up_to_date else {}]
        means = [fmean(source.values()) for source in sources if source]
        is_misplaced |= all(abs(mean - expected) > SHOWN_ROUNDED for expected in means)
    if is_misplaced:
        raise DataError(
            f"{row.place}: a decision seems to be typed in another column, such as {REASON!r}, "
            f"'mean' or one of your own. It counts only under {NEW_SCORE!r}: move it there. If it "
            "is no decision, delete it; if you emptied a score in this row, empty 'mean' too."
        )


def check_decisions_stayed(matched: Matched, campaign: Campaign) -> None:
    """Refuse a column of decisions that seems to have been sorted alone."""
    decided = [(row, item) for row, item in matched if row[NEW_SCORE]]
    spreads = [parse_number(row["sd"] or row[DISSENT]) for row, _ in matched]
    is_in_our_order = None not in spreads and spreads == sorted(spreads, reverse=True)  # type: ignore[type-var]
    if is_in_our_order and _is_sorted([row[NEW_SCORE] for row, _ in decided]):
        raise DataError(
            f"{decided[0][0].place}: the decisions are sorted from here on, and their rows are "
            f"not. If {NEW_SCORE!r} was sorted alone, they stand beside the wrong pairs: undo the "
            "sorting. If each is where it belongs, sort the whole rows by another column."
        )
    unexplained = [(row, item) for row, item in decided if not (row[REASON] or row.is_of_gold_file)]
    outside = [row for row, item in unexplained if _is_outside(row, item, campaign)]
    if len(outside) >= max(_FEWEST_OUTSIDE, _MANY * len(decided)):
        raise DataError(
            f"{outside[0].place}: this decision lies outside its pair's own scores, as do "
            f"{len(outside):,} of the {len(decided):,}. If {NEW_SCORE!r} was sorted alone, they "
            f"stand beside the wrong pairs: undo that. If you mean them, give each a {REASON!r}."
        )


def _is_sorted(cells: list[str]) -> bool:
    """As a spreadsheet sorts, with numbers before words; and too well for chance."""
    keys = [
        (parse_number(cell) is None, parse_number(cell) or 0, cell.casefold()) for cell in cells
    ]
    if sorted(keys) not in (keys, keys[::-1]):
        return False
    return factorial(len(keys)) >= _LEAST_ORDERS * prod(map(factorial, Counter(keys).values()))


def _is_outside(row: Row, item: int, campaign: Campaign) -> bool:
    verdict, scores = row.verdict(campaign.scale), campaign.scores_of[item].values()
    if not isinstance(verdict, float):
        return False
    if campaign.scale.nominal:
        return verdict not in scores
    return not min(scores) <= verdict <= max(scores)
