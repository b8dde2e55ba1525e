"""The scored items of a campaign, and how a row of a filled-in list fits them."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

import pandas as pd

from pairsim.errors import DataError
from pairsim.pairs import sentence_key
from pairsim.tools.analysis.dispute_list import Scale
from pairsim.tools.analysis.filled_list import Row
from pairsim.tools.reading.names import TEXTS
from pairsim.tools.reading.values import number

SHOWN_ROUNDED = 0.0051  # a spreadsheet can save a number as it shows it, with two decimals
_LEAST_LIKENESS = 0.8  # of a corrected sentence to what it was


@dataclass(frozen=True)
class Campaign:
    """`long` has a row for each `score`, with its `annotator` and its `item`, a row of `items`.

    Unless `has_ids`, the items' `id` only counts the rows. The `commented` items have a comment.
    """

    items: pd.DataFrame
    long: pd.DataFrame
    scale: Scale
    has_ids: bool
    commented: set[int]

    @cached_property
    def scores_of(self) -> dict[int, dict[str, float]]:
        """For each item, who gave which score."""
        found: dict[int, dict[str, float]] = defaultdict(dict)
        for item, annotator, score in self.long[["item", "annotator", "score"]].to_numpy():
            found[item][annotator] = score
        return found

    @cached_property
    def _items_by_cell(self) -> dict[tuple[str, str], set[int]]:
        found = defaultdict(set)
        for name, column in self.items.items():
            for item, cell in column.items():
                found[name, _as_typed(cell)].add(item)
        return found

    def find(self, row: Row) -> list[int]:
        """The items with the row's id or, failing that, its sentence. The rest narrows them."""
        order = ("id", *TEXTS, "line") if self.has_ids else (*TEXTS, "id", "line")
        names = [name for name in order if row[name] and name in self.items]
        matches = [self._items_by_cell[name, _as_typed(row[name])] for name in names]
        found = matches[0] if matches else set()
        for others in matches:
            found = found & others or found
        return list(found)

    def item_of(self, row: Row) -> int:
        found = self.find(row)
        if len(found) != 1:
            raise DataError(
                f"{row.place}: {len(found) or 'no'} scored items have this row's id or sentences. "
                "Each needs an id of its own. If the item was taken out on purpose, delete this "
                "row and choose another --out."
            )
        return found[0]

    def scores_in(self, row: Row) -> dict[str, float]:
        """The row's scores by heading, whether or not an annotator has that name now."""
        cells = dict(row.others)
        for part in row["scores"].split("; "):  # a crowd's, in one cell
            name, _, score = part.rpartition(": ")
            cells[name] = score
        scores = {name: self.scale.score(cell) for name, cell in cells.items()}
        return {name: score for name, score in scores.items() if isinstance(score, float)}

    def differences(self, row: Row, item: int) -> int:
        """How many of the row's cells the item does not have. Another sentence counts as two."""
        listed, actual = self.scores_in(row), dict(self.scores_of[item])
        count = 0
        for name in listed.keys() & actual.keys():
            count += abs(listed.pop(name) - actual.pop(name)) > SHOWN_ROUNDED
        count += (_tally(listed) - _tally(actual)).total()  # a renamed sheet has the same scores
        for name in TEXTS:
            if row[name] and name in self.items:
                then, now = _as_typed(row[name]), _as_typed(self.items.at[item, name])
                if then != now:
                    is_alike = SequenceMatcher(None, then, now, False).ratio() >= _LEAST_LIKENESS
                    is_corrected = self.has_ids and is_alike and not self._items_by_cell[name, then]
                    count += 1 if is_corrected else 2
        return count


def _tally(scores: dict[str, float]) -> Counter[float]:
    return Counter(round(score, 2) for score in scores.values())


def _as_typed(cell: object) -> str:
    """Without what a spreadsheet changes: 007 becomes 7, and our guard against formulas may go."""
    text = str(cell).lstrip("'")
    return sentence_key(text) if number(text) is None else repr(number(text))
