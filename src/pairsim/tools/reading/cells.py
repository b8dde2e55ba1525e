"""Find the table in a grid of cells: its header and rows, without titles, gaps and totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from unicodedata import normalize

import pandas as pd

from pairsim.errors import DataError
from pairsim.similarity.column_names import SUMMARY
from pairsim.tools.reading import own_files
from pairsim.tools.reading.formats import Grid, Rows
from pairsim.tools.reading.header import cells_under, find_header, first_after_titles, values_in
from pairsim.tools.reading.names import LEFT_BLANK, SHEET_COLUMNS, is_named, key_of
from pairsim.tools.reading.options import LIMITS, Options, check_limit
from pairsim.tools.reading.summaries import is_a_total
from pairsim.tools.reading.values import holds_values, ratings_or_nan

_ROWS_LOOKED_AT = 200


def comma_list(things: Sequence[object], most: int = 8) -> str:
    """The first few, and how many more there are."""
    more = f" and {len(things) - most:,} more" if len(things) > most else ""
    return ", ".join(map(str, things[:most])) + more


def noun_with_list(noun: str, things: Sequence[object], most: int = 8) -> str:
    """Such as "line 4", or "lines 4, 7"."""
    return f"{noun}{'s' if len(things) > 1 else ''} {comma_list(things, most)}"


@dataclass
class Table:
    """Columns of text. A row is known by its position; its line is only for messages.

    `notes` say what was passed over, and why. Unless `strict`, a flag that names a column which
    the table lacks is passed over too. Messages call a row by `row_noun`, with its line or else
    its entry in `row_names`, as in "id p3".
    """

    place: str
    format: str
    description: str
    header: list[str]  # a name a column, empty where it has none
    columns: list[list[str]]
    lines: list[int]
    notes: list[str]
    strict: bool = True
    row_noun: str = "line"
    row_names: Sequence[object] = ()
    own: str = ""  # which of pairsim's own files this is, if any

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def used(self) -> list[int]:
        """The columns that have a name or a filled cell."""
        return [column for column, name in enumerate(self.header) if name or self.is_filled(column)]

    def is_filled(self, column: int) -> bool:
        return any(self.columns[column])

    def repeats(self, column: int) -> bool:
        return len(set(self.columns[column])) < len(self.lines)

    def where(self, rows: Sequence[int]) -> str:
        """These rows in words, such as "lines 4, 7"."""
        return noun_with_list(self.row_noun, [(self.row_names or self.lines)[row] for row in rows])

    def error(self, row: int, cause: str, advice: str = "") -> DataError:
        """The error to raise for a fault in one row."""
        if row == 0 and not any(self.header):
            advice += f" If this line holds the column names, give --header {self.lines[0]}."
        return DataError(f"{self.place}, {self.where([row])}: {cause}", advice=advice.strip())

    def refusal(self, cause: str, advice: str = "") -> DataError:
        """The error to raise for a fault of the whole table. It lists the columns."""
        shown = [
            f"{column + 1} {self.header[column] or self.columns[column][0]!r:.40}"
            for column in self.used()
        ]
        details = (
            f"The columns {'are' if any(self.header) else 'start with'}: {comma_list(shown, 20)}."
        )
        return DataError(f"{self.place}: {cause}", advice=advice, details=details)

    def find(self, wanted: str | int, flag: str) -> int | None:
        """The column that a flag names: exactly, or else loosely, or else by its number."""
        name = normalize("NFC", str(wanted))
        found = [column for column, given in enumerate(self.header) if given == name]
        if not found and key_of(name):
            found = self.with_key(key_of(name))
        if name.isdecimal() and (isinstance(wanted, int) or len(found) != 1):
            found = [int(name) - 1] if 1 <= int(name) <= len(self.header) else []
        if len(found) > 1:
            raise self.refusal(f"{flag} {name!r} names several columns; give its number.")
        if not found and self.strict:
            raise self.refusal(f"{flag} {name!r} names no column.")
        return found[0] if found else None

    def with_key(self, key: str) -> list[int]:
        """The columns of this name, without regard to case, accents and punctuation."""
        return [column for column, name in enumerate(self.header) if key_of(name) == key]

    def only(self, rows: Sequence[int], *notes: str) -> "Table":
        return replace(
            self,
            columns=[[cells[row] for row in rows] for cells in self.columns],
            lines=[self.lines[row] for row in rows],
            notes=[*self.notes, *notes],
        )

    def without(self, rows: Sequence[int], why: str) -> "Table":
        if not rows:
            return self
        kept = sorted(set(range(len(self.lines))) - set(rows))
        return self.only(kept, f"{self.where(rows)} ({why})")


def table_of(grid: Grid, options: Options, strict: bool = True, ragged: bool = False) -> Table:
    """The table in a grid. If `ragged`, rows may have any length, as on an annotator's sheet."""
    rows = _tidy(grid)
    header = [normalize("NFC", name.strip()) for name in grid.header or ()]
    notes = list(grid.notes)
    table = Table(
        grid.place, grid.format, grid.description, header, [], [], notes, strict, grid.row_noun
    )
    if grid.header is None and rows:
        rows = _under_the_header(table, rows, options)
    for _ in range(_count_totals(rows)):
        table.notes.append(f"line {rows.pop()[0]} (a summary)")
    if not rows:
        raise DataError(f"{grid.place}: the file has no rows of data.")
    _fill_columns(table, rows, options, ragged)
    _take_off_guards(table)
    for name, wanted in (options.where or {}).items():
        column = table.find(name, "--where")
        if column is not None:
            table = _rows_where(table, column, str(wanted))
    return table


def _tidy(grid: Grid) -> Rows:
    """The filled rows, without outer spaces, and with one spelling for accents."""
    check_limit(grid.place, len(grid.rows), "rows")
    short = min(LIMITS.values())  # a short row is within all the limits
    for line, cells in grid.rows:
        if len("".join(cells)) + len(cells) > short:
            check_limit(grid.place, len(cells), "columns")
            check_limit(f"{grid.place}, line {line}", max(map(len, cells)), "characters in a cell")
        cells[:] = [normalize("NFC", cell.strip()) for cell in cells]  # in place, as rows are many
    return [row for row in grid.rows if any(row[1])]


def _under_the_header(table: Table, rows: Rows, options: Options) -> Rows:
    """Give the table its header, and return the rows of data."""
    lines = [line for line, _ in rows]
    if options.header and options.header not in lines:
        raise DataError(f"{table.place}, line {options.header}: --header names an empty line.")
    if options.header is None:
        top = find_header(table.place, rows[:_ROWS_LOOKED_AT], options)
    else:
        top = lines.index(options.header) if options.header else None

    start = first_after_titles(rows) if top is None else top
    if start:
        table.notes.append(f"{noun_with_list('line', lines[:start])} (text above the table)")
    if top is None:
        table.description += ", no header"
        return rows[start:]
    table.description += f", header on line {lines[top]}"
    (_, table.header), *rows = rows[top:]
    while _continues_the_header(rows):
        table.notes.append(f"line {rows.pop(0)[0]} (more column names)")
    again = [line for line, cells in rows if cells == table.header]
    if not again or "".join(table.header).isdecimal():
        return rows
    # Files that were joined repeat their header.
    table.notes.append(f"{noun_with_list('line', again)} (the header again)")
    return [(line, cells) for line, cells in rows if cells != table.header]


def _continues_the_header(rows: Rows) -> bool:
    """Whether the first row is a different text over each of many columns of numbers.

    Survey tools write the questions and their codes under the column names.
    """
    if len(rows) < 3 or values_in(first := rows[0][1]) or len(set(first)) < len(first):
        return False
    below = rows[1:_ROWS_LOOKED_AT]
    return sum(holds_values(cells_under(below, column)) for column in range(len(first))) > 4


def _count_totals(rows: Rows) -> int:
    """How many rows at the end are a word such as Total, followed by the numbers that it names."""
    named = list(takewhile(_is_named_as_a_total, (cells for _, cells in reversed(rows))))
    above = rows[: len(rows) - len(named)]
    count = 0
    for cells in named:
        name, *filled = [column for column, cell in enumerate(cells) if cell]
        columns = pd.DataFrame([ratings_or_nan(cells_under(above, column)) for column in filled])
        if not is_a_total(cells[name], ratings_or_nan([cells[c] for c in filled]), columns):
            break
        count += 1
    return count


def _is_named_as_a_total(cells: list[str]) -> bool:
    first, *rest = filter(None, cells)
    return is_named(first, SUMMARY) and values_in(rest) == rest


def _fill_columns(table: Table, rows: Rows, options: Options, ragged: bool) -> None:
    """Give the table its columns. A row may be short or long only if no cell is lost by that."""
    table.lines = [line for line, _ in rows]
    lengths = Counter(len(cells) for _, cells in rows)
    usual = lengths.most_common(1)[0][0]
    # With the sentences' columns named, spare cells are no sign of a sentence cut at a comma.
    allows_spare = options.text_b and (table.format == "tab" or options.header == 0)
    width = needed = len(table.header) or (min(lengths) if allows_spare else usual)
    while table.header and needed and is_named(table.header[needed - 1], f"|{LEFT_BLANK}"):
        needed -= 1
    if 1 < max(lengths) < needed:  # no row reaches the last names
        needed = max(lengths)
    if not table.header and rows[0][1][needed - 1 :] == [""]:
        needed -= 1  # each line ends in a separator

    has_spare = False
    for row, (_, cells) in enumerate(rows):
        if needed <= len(cells) <= width:
            continue
        is_long = table.format == "comma" and len(cells) > max(usual, width)
        if is_long and not allows_spare and (cut := re.search(r"\b\d+,\d+\b", ",".join(cells))):
            cause = f"a comma too many. Write 2.5 for 2,5, and quote text with commas: {cut[0]}"
            raise table.error(row, cause + ".")
        if any(cells[width:]) and (ragged or allows_spare):
            has_spare = True
        elif any(cells[width:]) or (len(cells) < needed and not ragged):
            raise table.error(
                row,
                f"{len(cells)} cells where {width} are expected (read as {table.description}). "
                "Complete a short row, and quote cells that hold a separator.",
                "Or give the line of the column names with --header (0 for none), and the columns "
                "with --text-a, --text-b and --label or --score.",
            )
    if has_spare:
        width = max(lengths)
    check_limit(table.place, width * len(rows), "cells")
    table.header = table.header + [""] * (width - len(table.header))
    table.columns = [cells_under(rows, column) for column in range(width)]


def _take_off_guards(table: Table) -> None:
    """Recognise our own files, and remove the apostrophes that guard them against formulas."""
    table.own = own_files.kind_of(table.header, table.columns)
    is_sheet_as_text = set(SHEET_COLUMNS) <= set(table.header) and table.format != "workbook"
    is_guarded = bool(table.own) or is_sheet_as_text
    table.columns = own_files.without_guards(table.header, table.columns, is_guarded)
    if table.own:
        table.header = list(map(own_files.unguarded, table.header))


def _rows_where(table: Table, column: int, wanted: str) -> Table:
    cells, name = table.columns[column], table.name(column)
    word = normalize("NFC", wanted).strip().casefold()
    rows = [row for row, cell in enumerate(cells) if cell.casefold() == word]
    if not rows:
        seen = comma_list([f"{cell!r:.40}" for cell in dict.fromkeys(cells)])
        raise DataError(f"{table.place}: --where finds no {wanted!r} in {name!r}, only {seen}.")
    return table.only(rows, f"{len(cells) - len(rows):,} rows ({name} is not {wanted!r})")
