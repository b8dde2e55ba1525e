"""Three checks for mistakes that would put a decision on the wrong pair, or lose it.

Each of them is a guess from the list's contents, so `--as-is` turns them off.
"""

from collections import Counter
from math import factorial, prod
from statistics import fmean, median

from pairsim.errors import DataError
from pairsim.tools.analysis.campaign import SHOWN_ROUNDED, Campaign
from pairsim.tools.analysis.dispute_list import COMMENTS, DISSENT, NEW_SCORE, REASON
from pairsim.tools.analysis.filled_list import Row
from pairsim.tools.reading.values import parse_number

Matched = list[tuple[Row, int]]  # rows, each with its item
_MANY, _FEWEST_MOVED = 0.25, 5  # as a share of the rows, and as a number of decisions
_LEAST_ORDERS = 2000  # so that honest decisions seem sorted, up or down, once in a thousand lists


def check_list(matched: Matched, campaign: Campaign) -> None:
    """Refuse a list that seems to have one of the three mistakes."""
    for check in (_broken_rows, _moved_decisions, _decision_in_another_column):
        if doubt := check(matched, campaign):
            raise DataError(doubt, advice="If the list is right as it is, give --as-is.")


def _broken_rows(matched: Matched, campaign: Campaign) -> str | None:
    """An annotator's correction changes one cell of a row. Sorting some columns changes several."""
    broken = [row for row, item in matched if campaign.differences(row, item) > 1]
    decided = [row for row in broken if row[NEW_SCORE]]
    if not decided and len(broken) <= _MANY * len(matched):
        return None
    return (
        f"{(decided or broken)[0].place}: this row's sentences or scores are not those of its item "
        f"(such rows: {len(broken):,}). If some columns were sorted without the others, decisions "
        "are now beside the wrong pairs: undo the sorting."
    )


def _moved_decisions(matched: Matched, campaign: Campaign) -> str | None:
    """New scores that were sorted without their rows are in order, or fit other rows better."""
    verdicts = [(row, item, row.verdict(campaign.scale)) for row, item in matched]
    # Only scores count, since it is natural to drop the first rows: the widest disputes.
    decided = [(row, item, score) for row, item, score in verdicts if isinstance(score, float)]
    spreads = [parse_number(row["sd"] or row[DISSENT]) for row, _ in matched]
    rows_are_unsorted = None not in spreads and spreads == sorted(spreads, reverse=True)  # type: ignore[type-var]
    if rows_are_unsorted and _is_sorted([row[NEW_SCORE] for row, _, _ in decided]):
        return (
            f"{decided[0][0].place}: from here on the decisions are in sorted order. If "
            f"{NEW_SCORE!r} was sorted alone, they are beside the wrong pairs: undo the sorting."
        )

    def is_outside(item: int, score: float) -> bool:
        given = campaign.scores_of[item].values()
        if campaign.scale.nominal:
            return score not in given
        return not min(given) <= score <= max(given)

    unexplained = [each for each in decided if not (each[0][REASON] or each[0].is_of_gold_file)]
    outside = [row for row, item, score in unexplained if is_outside(item, score)]
    # A strict adjudicator's scores would be outside in any order, even in the one that fits best.
    items = [item for _, item, _ in unexplained]
    items.sort(key=lambda item: median(campaign.scores_of[item].values()))
    still_outside = sum(map(is_outside, items, sorted(score for _, _, score in unexplained)))
    if len(outside) - still_outside < max(_FEWEST_MOVED, _MANY * len(decided)):
        return None
    return (
        f"{outside[0].place}: this decision lies outside its pair's own scores, as do "
        f"{len(outside):,} of the {len(decided):,}, and they fit other rows better. If "
        f"{NEW_SCORE!r} was sorted alone, they are beside the wrong pairs: undo the sorting."
    )


def _is_sorted(cells: list[str]) -> bool:
    """Return whether the cells are in a spreadsheet's order, which chance would not explain."""
    keys = [
        (parse_number(cell) is None, parse_number(cell) or 0, cell.casefold()) for cell in cells
    ]
    if sorted(keys) not in (keys, keys[::-1]):
        return False
    return factorial(len(keys)) >= _LEAST_ORDERS * prod(map(factorial, Counter(keys).values()))


def _decision_in_another_column(matched: Matched, campaign: Campaign) -> str | None:
    """A row without a new score may have one in a column for notes, or in place of a number."""
    own_columns = _columns_of_decisions(matched, campaign)
    for row, item in matched:
        if row.verdict(campaign.scale) is not None:
            continue
        notes = {REASON: row[REASON]} | {name: row.others.get(name, "") for name in own_columns}
        if item not in campaign.comments.index:
            notes[COMMENTS] = row[COMMENTS]
        columns = [repr(name) for name in notes if campaign.scale.verdict(notes[name]) is not None]
        if _has_wrong_mean(row, item, campaign):
            columns.append("'mean', or an annotator's")
        if columns:
            return (
                f"{row.place}: a decision seems to be typed in another column: {columns[0]}. It "
                f"counts only under {NEW_SCORE!r}, so move it there."
            )
    return None


def _columns_of_decisions(matched: Matched, campaign: Campaign) -> list[str]:
    """Return the adjudicator's own columns that hold only decisions, and contradict none."""
    candidates, ruled_out = set(), set(campaign.scores)
    for row, _ in matched:
        for name, cell in row.others.items():
            typed = campaign.scale.verdict(cell)
            if typed is None or row.verdict(campaign.scale) not in (None, typed):
                ruled_out.add(name)
            # A score that counts in the row's mean is that of a renamed or former annotator.
            elif isinstance(typed, str) or not _is_mean_of(row, campaign.scores_in(row)):
                candidates.add(name)
    return sorted(candidates - ruled_out)


def _has_wrong_mean(row: Row, item: int, campaign: Campaign) -> bool:
    """Return whether `mean` fits neither the row's scores nor, if they are current, the item's."""
    listed, actual = campaign.scores_in(row), campaign.scores_of[item]
    of_annotators = {name: listed[name] for name in listed.keys() & actual.keys()}
    if not row["mean"] or _is_mean_of(row, listed) or _is_mean_of(row, of_annotators):
        return False
    return not _is_mean_of(row, actual) or campaign.differences(row, item) > 0


def _is_mean_of(row: Row, scores: dict[str, float]) -> bool:
    mean = parse_number(row["mean"])
    return mean is not None and bool(scores) and abs(mean - fmean(scores.values())) <= SHOWN_ROUNDED
