"""Read a file of any format, or a DataFrame, as a grid of text with its line numbers."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from pairsim.corpora.deft import declared_encoding, deft_records
from pairsim.decoding import decode
from pairsim.errors import DataError
from pairsim.tools.reading.options import LIMITS, Options, check_limit
from pairsim.tools.reading.records import Record, json_records
from pairsim.tools.reading.workbooks import OLD_OFFICE, ZIP, read_tabs

Rows = list[tuple[int, list[str]]]  # each row with the line that it starts on
_SEPARATORS = {"\t": "tab", ";": "semicolon", ",": "comma"}


@dataclass
class Grid:
    """A text file, or one tab of a workbook. `place` and `description` are for messages.

    `header` has the columns' names, if the format tells them. Where lines do not tell the rows
    apart, they are numbered, and `row_noun` says as what. `notes` say what was passed over, and
    `aside` why a tab is not among the workbook's tables.
    """

    place: str
    format: str  # "workbook", "DEFT", "JSON", "DataFrame", or the name of the separator
    description: str
    rows: Rows
    header: list[str] | None = None
    row_noun: str = "line"
    warnings: list[str] = field(default_factory=list)
    sheet: str = ""
    aside: str = ""
    notes: list[str] = field(default_factory=list)


def read_grids(path: Path, options: Options, strict: bool = True) -> list[Grid]:
    """A grid for each tab of a workbook, or the one grid of any other file."""
    content = _read_bytes(path)
    if content.startswith((ZIP, OLD_OFFICE)):
        return _workbook_grids(path, content, options.sheet, strict)
    if options.sheet is not None and strict:
        raise DataError(f"{path}: --sheet is for workbooks, and this is not one.")
    given = options.encoding or declared_encoding(content)
    text, encoding = decode(path, content, given)
    if path.suffix.lower() == ".xml" or re.match(r"\s*<(\?xml|doc>)", text):
        records, ruled_out = deft_records(path, text)
        grid = _grid_of_records(path, "DEFT", "DEFT XML", records)
        grid.notes = [f"line {line} (a negative id)" for line in ruled_out]
    elif path.suffix.lower() in (".jsonl", ".ndjson", ".json") or re.match(r'[\s\[]*\{\s*"', text):
        records, unused_keys = json_records(path, text)
        grid = _grid_of_records(path, "JSON", "JSON", records)
        grid.notes = [f"key {key!r} (it holds no records)" for key in unused_keys]
    else:
        grid = _delimited_grid(path, text)
    grid.description += f", {encoding}"
    grid.warnings = encoding_warnings(text, encoding, given)
    return [grid]


def read_text(path: str | Path, encoding: str | None = None) -> tuple[str, str]:
    """The text, with LF line ends, and the name of its encoding."""
    path = Path(path).expanduser()
    return decode(path, _read_bytes(path), encoding)


def encoding_warnings(text: str, used: str, given: str | None) -> list[str]:
    """A warning if the encoding was a guess, with a word that shows whether it was right."""
    if given or used.startswith("UTF"):
        return []
    word = re.search(r"\w{0,20}[^\W\0-\x7f]\w{0,20}", text) or re.search(r"[^\0-\x7f]", text)
    example = f", which gives {word[0]!r}" if word else ""
    return [f"Not Unicode, so {used} was guessed{example}. If that is wrong, give --encoding."]


def grid_of_frame(frame: pd.DataFrame) -> Grid:
    """The cells of a DataFrame. An index that has a name or holds text is the first column."""
    header = None if isinstance(frame.columns, pd.RangeIndex) else list(map(str, frame.columns))
    if any(frame.index.names) or frame.index.inferred_type != "integer":
        if header:
            header = [str(name or "") for name in frame.index.names] + header
        frame = frame.reset_index(allow_duplicates=True)
    cells = frame.astype(object).where(frame.notna(), "").to_numpy()
    rows = [(line, list(map(_text, row))) for line, row in enumerate(cells, 1)]
    return Grid("the DataFrame", "DataFrame", "a DataFrame", rows, header, "row number")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            content = file.read(LIMITS["bytes"] + 1)
    except OSError as error:
        cause = "this is a folder, not a file" if path.is_dir() else error.strerror
        raise DataError(f"{path}: {cause}.") from error
    check_limit(path, len(content), "bytes")
    return content


def _grid_of_records(path: Path, form: str, description: str, records: list[Record]) -> Grid:
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    check_limit(path, len(keys) * len(records), "cells")
    rows = [(line, [record.get(key, "") for key in keys]) for line, record in records]
    if len(dict(rows)) == len(rows):
        return Grid(str(path), form, description, rows, keys)
    numbered = [(number, cells) for number, (_, cells) in enumerate(rows, 1)]
    return Grid(str(path), form, description, numbered, keys, "record")


def _delimited_grid(path: Path, text: str) -> Grid:
    if hint := re.match(r'"?sep=([\t;,])"?(?=\n)', text):  # Excel's way to name the separator
        separator = hint[1]
        text = text[hint.end() :]  # its line stays, empty, so that the others keep their numbers
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(text[:100_000], candidate))
    check_limit(path, text.count("\n"), "rows")
    check_limit(path, text.count(separator) + text.count("\n"), "cells")
    rows = _tab_rows(path, text) if separator == "\t" else _quoted_rows(path, text, separator)
    name = _SEPARATORS[separator]
    return Grid(str(path), name, f"{name}-separated text", rows)


def _fit(text: str, separator: str) -> float:
    """The share of the first rows that `separator` cuts into equally many cells.

    `csv.Sniffer` is misled by titles and by decimal commas.
    """
    is_tab = separator == "\t"
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=not is_tab
    )
    widths = []
    for _ in range(200):
        try:
            cells = next(reader, [])
        except csv.Error:  # the separator stands inside quotes
            cells = ["one cell"]
        if "".join(cells).strip():
            widths.append(len(cells))
    counts = Counter(width for width in widths if width > 1).values() or [0]
    # Sentences hold commas and semicolons but hardly ever a tab, so any tab counts.
    return (sum(counts) if is_tab else max(counts)) / max(len(widths), 1)


def _quoted_rows(path: Path, text: str, separator: str) -> Rows:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        if "field limit" in str(error) and reader.line_num == line:
            check_limit(f"{path}, line {line}", csv.field_size_limit(), "characters in a cell")
        raise DataError(
            f"{path}, line {line}: a cell opens with a quotation mark but does not end with one. "
            'Put the whole cell in quotes and double those inside it: "a ""quoted"" word".'
        ) from error
    return rows


def _tab_rows(path: Path, text: str) -> Rows:
    """The rows of a TSV file. Quotes are plain text, unless a spreadsheet would put them there."""
    plain = [(line, row.split("\t")) for line, row in enumerate(text.split("\n"), 1)]
    with_quotes = [cell for _, cells in plain for cell in cells if '"' in cell]
    try:
        quoted = _quoted_rows(path, text, "\t") if with_quotes else plain
    except DataError:
        return plain
    plain_widths, quoted_widths = _widths(plain), _widths(quoted)
    if plain_widths != quoted_widths:  # a quoted line break or tab, or else two stray quotes
        return quoted if _odd_rows(quoted_widths) < _odd_rows(plain_widths) else plain
    all_open_a_cell = all(cell.lstrip().startswith('"') for cell in with_quotes)
    had_reason_to_quote = (
        any('""' in cell for cell in with_quotes)
        or all("," in cell for cell in with_quotes)
        or len(with_quotes) >= plain_widths.total()  # all text is quoted
    )
    return quoted if all_open_a_cell and had_reason_to_quote else plain


def _widths(rows: Rows) -> Counter[int]:
    """How many filled rows have each number of cells."""
    return Counter(len(cells) for _, cells in rows if any(map(str.strip, cells)))


def _odd_rows(widths: Counter[int]) -> int:
    return widths.total() - max(widths.values(), default=0)


def _workbook_grids(path: Path, content: bytes, wanted: str | None, strict: bool) -> list[Grid]:
    try:
        tabs = [_grid_of_tab(path, *tab) for tab in read_tabs(path, content)]
    except DataError:
        raise
    except Exception as error:  # a damaged workbook raises errors of a dozen kinds
        raise DataError(
            f"{path}: not a readable workbook ({error!s:.100}). Save it as xlsx or CSV."
        ) from error
    named = [tab for tab in tabs if tab.sheet.casefold() == str(wanted).casefold()]
    if strict and wanted is not None and not named:
        names = ", ".join(repr(tab.sheet) for tab in tabs)
        raise DataError(f"{path}: there is no sheet {wanted!r}.", advice=f"Choose from {names}.")
    tables = named or [tab for tab in tabs if not tab.aside] or tabs[:1]
    for tab in tabs:
        if tab in tables:
            tab.aside = ""
        else:
            why = "another was chosen" if named else tab.aside
            tables[0].notes.append(f"sheet {tab.sheet!r} ({why})")
    return named or tabs


def _grid_of_tab(path: Path, name: str, is_hidden: bool, rows: list[list[str]]) -> Grid:
    place = f"sheet {name!r}"
    numbered = list(enumerate(rows, 1))
    grid = Grid(f"{path}, {place}", "workbook", f"workbook, {place}", numbered, sheet=name)
    if is_hidden:
        grid.aside = "hidden"
    elif all(n_filled(row) < 2 for row in rows):  # as on a tab of instructions
        grid.aside = "it holds no table"
    return grid


def n_filled(cells: list[str]) -> int:
    return len(cells) - cells.count("")


def _text(cell: object) -> str:
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
