"""The scored items of a campaign, and how a row of a filled-in list matches them."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from unicodedata import normalize

import pandas as pd

from pairsim.errors import DataError
from pairsim.pairs import sentence_key
from pairsim.similarity.gold import item_names
from pairsim.similarity.score_list import ScoreList
from pairsim.tools.analysis.dispute_list import OUR_COLUMNS, Scale
from pairsim.tools.analysis.filled_list import Row
from pairsim.tools.reading.names import TEXTS
from pairsim.tools.reading.readers import Reading
from pairsim.tools.reading.values import parse_number, text_similarity

SHOWN_ROUNDED = 0.0051  # a spreadsheet can save a number as it shows it, with two decimals
_NO_NAMES_FOR_PEOPLE = {"Avg", "Vote", *OUR_COLUMNS} - {"scores"}  # our tables have such columns


class Campaign:
    """The `items` that have a score (line, id and sentences), their `scores` and `comments`.

    All three are indexed by the item's row number. Unless `has_ids`, its `id` only counts the rows.
    """

    def __init__(self, reading: Reading, nominal: bool = False) -> None:
        scores, pairs = reading.data.scores, reading.data.pairs
        given = ScoreList.of(scores)
        if not len(given.value):
            raise DataError(f"{reading.path}: no item has a score.")
        self.has_ids = bool(scores.index.name) or "id" in getattr(pairs, "columns", ())
        names = item_names(scores, pairs).reset_index(drop=True)
        comments = reading.comments.set_index("item")
        self.comments = names.join(comments, how="inner").rename_axis(None)
        names.insert(0, "line", reading.data.lines)
        scores = scores.reset_index(drop=True).iloc[:, pd.unique(given.person)]
        if not given.n.all():
            names, scores = names[given.n > 0], scores[given.n > 0]
        new_names = {name: f"{name} (annotator)" for name in _NO_NAMES_FOR_PEOPLE}
        self.items, self.scores = names, scores.rename(columns=new_names)
        low, high = reading.scale or (given.value.min(), given.value.max())
        self.scale = Scale(low, high, reading.labels, nominal)

    @cached_property
    def scores_of(self) -> dict[int, dict[str, float]]:
        """For each item, who gave which score."""
        given = ScoreList.of(self.scores)
        items, people = self.scores.index[given.item], self.scores.columns[given.person]
        found: dict[int, dict[str, float]] = defaultdict(dict)
        for item, annotator, score in zip(items, people, given.value, strict=True):
            found[item][annotator] = score
        return found

    @cached_property
    def _items_by_cell(self) -> dict[tuple[str, str], set[int]]:
        found = defaultdict(set)
        for name, column in self.items.items():
            for item, cell in column.items():
                found[name, _as_typed(cell)].add(item)
                found[name, _in_ascii(cell)].add(item)
        return found

    def _items_with(self, name: str, cell: str) -> set[int]:
        """Return the items that have this cell, or had it before an encoding damaged it."""
        exact = self._items_by_cell[name, _as_typed(cell)]
        return exact or self._items_by_cell[name, _in_ascii(cell)]

    def find(self, row: Row) -> list[int]:
        """Return the items with the row's id, or else its sentence. Other cells break a tie."""
        order = ("id", *TEXTS, "line") if self.has_ids else (*TEXTS, "id", "line")
        names = [name for name in order if row[name] and name in self.items]
        matches = [self._items_with(name, row[name]) for name in names]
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
        """Return the row's scores by heading, whether or not an annotator has that name now."""
        cells = dict(row.others)
        for part in row["scores"].split("; "):  # a crowd's, in one cell
            name, _, score = part.rpartition(": ")
            cells[name] = score
        scores = {name: self.scale.score(cell) for name, cell in cells.items()}
        return {name: score for name, score in scores.items() if isinstance(score, float)}

    def differences(self, row: Row, item: int) -> int:
        """Return how many of the row's cells differ from the item's. Another sentence counts 2."""
        listed, actual = self.scores_in(row), dict(self.scores_of[item])
        count = 0
        for name in listed.keys() & actual.keys():
            count += abs(listed.pop(name) - actual.pop(name)) > SHOWN_ROUNDED
        # Another column is a renamed annotator only if someone has no column. If not, it is a note.
        rest, missing = _tally(listed), _tally(actual)
        count += min((rest - missing).total(), (missing - rest).total())
        texts = [name for name in TEXTS if row[name] and name in self.items]
        return count + max((self._text_difference(row, item, name) for name in texts), default=0)

    def _text_difference(self, row: Row, item: int, name: str) -> int:
        """Return 0 for the item's sentence, 1 for a corrected one, and 2 for another sentence."""
        owners = self._items_with(name, row[name])
        if item in owners:
            return 0
        then, now = _as_typed(row[name]), _as_typed(self.items.at[item, name])
        return 1 if self.has_ids and not owners and text_similarity(then, now) >= 0.8 else 2


def _tally(scores: dict[str, float]) -> Counter[float]:
    return Counter(round(score, 2) for score in scores.values())


def _as_typed(cell: object) -> str:
    """Return a key that ignores what a spreadsheet changes, such as 007 to 7 or '=x to =x."""
    text = str(cell).lstrip("'")
    return sentence_key(text) if parse_number(text) is None else repr(parse_number(text))


def _in_ascii(cell: object) -> str:
    """Return a key that also ignores what a legacy encoding loses: it saves "≤" as "?"."""
    return _as_typed(re.sub(r"[^\x00-\x7f]", "?", normalize("NFC", str(cell))))
