"""A filled-in list of disputes, or an adjudicated gold file, as rows of what was typed."""

from dataclasses import dataclass
from pathlib import Path

from pairsim.errors import DataError
from pairsim.tools.analysis.dispute_list import NEW_SCORE, OUR_COLUMNS, Scale, Verdict
from pairsim.tools.reading.cells import Table, table_of
from pairsim.tools.reading.formats import read_grids
from pairsim.tools.reading.names import key_of
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.values import MISSING, parse_number, value

_OUR_NAMES = {key_of(name): name for name in OUR_COLUMNS}
_MOST_TITLE_ROWS = 30
_MISREAD_BOM = "ï»¿"  # begins our CSV files after a spreadsheet has opened them as Windows-1252


@dataclass(frozen=True)
class Row:
    """The filled cells of a row: `ours` by our names for their columns, `others` by heading."""

    place: str
    ours: dict[str, str]
    others: dict[str, str]
    is_of_gold_file: bool = False

    def __getitem__(self, name: str) -> str:
        return self.ours.get(name, "")

    def verdict(self, scale: Scale) -> Verdict | None:
        """Return the decision, or None if the cell is empty or marked as missing."""
        typed = self[NEW_SCORE]
        verdict = scale.score(typed) if self.is_of_gold_file else scale.verdict(typed)
        is_off_scale = isinstance(verdict, float) and not scale.low <= verdict <= scale.high
        if is_off_scale or (verdict is None and typed.casefold() not in MISSING):
            advice = "Give a score, or 'drop' to leave the pair out."
            if (number := parse_number(typed)) is not None and not scale.words:
                wider = f"{min(scale.low, number):g} {max(scale.high, number):g}"
                advice = f"Correct it or, if the scale is wider, give its ends: --scale {wider}"
            cause = f"{self.place}: the new score {typed!r:.40} is not on the scale ({scale})."
            raise DataError(cause, advice=advice)
        return verdict


def read_lists(path: Path, encoding: str | None = None) -> dict[str, list[Row]]:
    """Return each tab's rows, by the tab's name. A tab with no column for decisions has none."""
    lists: dict[str, list[Row]] = {}
    for grid in read_grids(path, Options(encoding=encoding)):
        if grid.aside:
            continue
        lists[grid.place] = []
        for line, cells in grid.rows[:_MOST_TITLE_ROWS]:
            keys = set(map(key_of, cells))
            if key_of(NEW_SCORE) in keys or {"gold", "adjudicated"} <= keys:
                rows = _rows(table_of(grid, Options(header=line)))
                lists[grid.place] = rows if key_of(NEW_SCORE) in keys else list(map(_of_gold, rows))
                break
    return lists


def _rows(table: Table) -> list[Row]:
    keys = [key_of(heading.removeprefix(_MISREAD_BOM)) for heading in table.header]
    if keys.count(key_of(NEW_SCORE)) > 1:
        raise DataError(f"{table.place}: two columns are named {NEW_SCORE!r}. Keep one.")
    ours, others = {}, {}
    for column in table.used():
        heading, cells = table.header[column], table.columns[column]
        name = _OUR_NAMES.get(keys[column], "")
        if not heading and keys[column - 1] == key_of(NEW_SCORE):
            raise DataError(
                f"{table.place}: the column after {NEW_SCORE!r} has no name. If a score such as "
                "2,5 was cut in two at its comma, write 2.5; or else name that column."
            )
        # An annotator may be called Mean, beside our `mean`.
        if name and (heading == name or name not in table.header):
            ours[name] = cells
        else:
            others[table.name(column)] = cells
    return [
        Row(f"{table.place}, line {line}", _filled(ours, row), _filled(others, row))
        for row, line in enumerate(table.lines)
    ]


def _filled(columns: dict[str, list[str]], row: int) -> dict[str, str]:
    return {name: cells[row] for name, cells in columns.items() if cells[row]}


def _of_gold(row: Row) -> Row:
    """Return the row as a decision if it is marked as one, or if its gold is not its mean."""
    cells = {key_of(heading): cell for heading, cell in row.others.items()}
    gold, mark = cells.get("gold", ""), cells.get("adjudicated", "")
    is_marked = value(mark) == 1 or mark.casefold() == "wahr"
    is_decided = is_marked or (row["mean"] and parse_number(gold) != parse_number(row["mean"]))
    return Row(row.place, row.ours | {"mean": "", NEW_SCORE: gold if is_decided else ""}, {}, True)
