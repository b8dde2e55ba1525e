"""A file of any format as named columns of text, with a record of how it was read."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pairsim.corpora.cells import Rows, delimited_rows, json_rows
from pairsim.corpora.decoding import LIMITS, check_limit, decode, read_bytes
from pairsim.corpora.deft import declared_encoding, deft_rows
from pairsim.corpora.headers import find_header, is_summary_row, is_title, key_of
from pairsim.corpora.workbook import workbook_rows
from pairsim.errors import DataError

FLAGGED_ROLES = ("text_a", "text_b", "label", "score", "id", "annotator")
DEFT, JSON_LINES = "DEFT XML", "JSON Lines"


@dataclass(frozen=True)
class Options:
    """What a user can say about a file. A column is given by its name, or its number from 1."""

    sheet: str | None = None
    encoding: str | None = None
    header: int | None = None
    where: Mapping[str, str] | None = None
    text_a: str | int | None = None
    text_b: str | int | None = None
    label: str | int | None = None
    score: str | int | None = None
    id: str | int | None = None
    annotator: str | int | None = None
    annotators: Sequence[str | int] | None = None
    positive: str | None = None
    average_repeats: bool = False


@dataclass
class Table:
    """Unless `strict`, options that name a sheet or column which the file lacks are passed over."""

    path: Path
    options: Options
    strict: bool = True
    form: str = ""
    header: list[str] = field(default_factory=list)  # a name a column, empty where it has none
    columns: list[Sequence[str]] = field(default_factory=list)
    lines: Sequence[int] = ()
    roles: dict[str, int] = field(default_factory=dict)
    annotators: list[int] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def name(self, column: int) -> str:
        return self.header[column] or f"column {column + 1}"

    def error(self, row: int, cause: str) -> DataError:
        if row == 0 and self.header and not any(self.header):
            cause += f" If this line holds the column names, give --header {self.lines[0]}."
        return DataError(f"{self.path}, line {self.lines[row]}: {cause}")

    def listing(self) -> str:
        shown = [n for n, cells in enumerate(self.columns) if self.header[n] or any(cells)][:20]
        names = [f"{n + 1} {self.header[n] or self.columns[n][0]!r:.40}" for n in shown]
        return f"The columns {'are' if any(self.header) else 'start with'}: {', '.join(names)}."

    def find(self, wanted: str | int, flag: str) -> int | None:
        """The column that an option names."""
        name = unicodedata.normalize("NFC", str(wanted))
        found = [n for n, given in enumerate(self.header) if given == name] or [
            n for n, given in enumerate(self.header) if key_of(given) == key_of(name) != ""
        ]
        if name.isdecimal() and (isinstance(wanted, int) or len(found) != 1):
            found = [n for n in range(len(self.header)) if n + 1 == int(name)]
        if len(found) != 1 and (found or self.strict):
            cause = "several columns; give its number" if found else "no column"
            raise DataError(f"{self.path}: {flag} {name!r} names {cause}. {self.listing()}")
        return found[0] if found else None


def lines_in_words(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - 8:,} more" if len(lines) > 8 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:8]))}{more}"


def read_table(path: str | Path, options: Options, strict: bool = True) -> Table:
    table = Table(Path(path).expanduser(), options, strict)
    rows = _tidy(table, _split(table))
    header, rows = _take_header(table, rows) if rows else ([], rows)
    while rows and is_summary_row(rows[-1][1]):
        table.left_out.append(f"line {rows.pop()[0]}: a summary below the table")
    if not rows:
        raise DataError(f"{path}: the file has no rows of data.")
    _fill(table, header, rows)
    for name, wanted in (options.where or {}).items():
        if (column := table.find(name, "--where")) is not None:
            _keep(table, column, str(wanted))
    return table


def _split(table: Table) -> Rows:
    path, options = table.path, table.options
    content, suffix = read_bytes(path), path.suffix.lower()
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise DataError(f"{path}: an old or password-protected workbook. Save it as xlsx or CSV.")
    if content.startswith(b"PK\x03\x04"):
        rows, sheet = workbook_rows(path, content, options.sheet, table.strict)
        table.form = f"xlsx, sheet {sheet!r}"
        return rows
    if options.sheet is not None and table.strict:
        raise DataError(f"{path}: --sheet is for xlsx workbooks, and this is not one.")
    text, encoding = decode(path, content, options.encoding or declared_encoding(content))
    if suffix == ".xml" or re.match(r"\s*<(\?xml|doc>)", text):
        rows, ruled_out = deft_rows(path, text)
        if ruled_out:
            table.left_out.append(f"{lines_in_words(ruled_out)}: a negative id")
        table.form = f"{DEFT}, {encoding}"
        return rows
    check_limit(path, text.count("\n"), "rows")
    if suffix in (".jsonl", ".ndjson", ".json") or re.match(r'\s*\{\s*"', text):
        table.form = f"{JSON_LINES}, {encoding}"
        return json_rows(path, text)
    rows, separator = delimited_rows(path, text)
    table.form = f"{separator}-separated text, {encoding}"
    return rows


def _tidy(table: Table, rows: Rows) -> Rows:
    """Without blank rows and outer spaces, and with one spelling for accents."""
    check_limit(table.path, max((len(cells) for _, cells in rows), default=0), "columns")
    for line, cells in rows:
        cells[:] = [unicodedata.normalize("NFC", cell.strip()) for cell in cells]
        if cells and (longest := max(map(len, cells))) > LIMITS["characters in a cell"]:
            check_limit(f"{table.path}, line {line}", longest, "characters in a cell")
    blank = [line for line, cells in rows[1:] if not any(cells)]
    if blank and table.form.startswith((DEFT, JSON_LINES)):
        table.left_out.append(f"{lines_in_words(blank)}: a record with nothing in it")
    return [row for row in rows if any(row[1])]


def _take_header(table: Table, rows: Rows) -> tuple[list[str], Rows]:
    options, lines = table.options, [line for line, _ in rows]
    if table.form.startswith((DEFT, JSON_LINES)):
        return rows[0][1], rows[1:]
    if options.header is None:
        flagged = [getattr(options, role) for role in FLAGGED_ROLES] + [*(options.annotators or ())]
        top = find_header(table.path, rows, [str(name) for name in flagged if name])
    elif options.header and options.header not in lines:
        raise DataError(f"{table.path}, line {options.header}: --header names an empty line.")
    else:
        top = lines.index(options.header) if options.header else None
    titles = next((n for n, row in enumerate(rows) if not is_title(row[1])), 0)
    if above := lines[: titles if top is None else top]:
        table.left_out.append(f"{lines_in_words(above)}: text above the table")
    table.form += ", no header" if top is None else f", header on line {lines[top]}"
    return ([], rows[titles:]) if top is None else (rows[top][1], rows[top + 1 :])


def _fill(table: Table, header: list[str], rows: Rows) -> None:
    """Turn rows into columns. Only empty cells at the end of a row may be absent or spare."""
    usual = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    width = len(header) or usual
    models = [header] if header else [cells for _, cells in rows if len(cells) == usual]
    needed = next((n for n in range(width, 0, -1) if any(cells[n - 1] for cells in models)), 0)
    check_limit(table.path, width * len(rows), "cells")
    table.lines = [line for line, _ in rows]
    for row, (_, cells) in enumerate(rows):
        if len(cells) < needed or any(cells[width:]):
            fix = "Complete the row" if len(cells) < needed else "Quote cells that hold a separator"
            raise table.error(
                row,
                f"{len(cells)} cell{'s' * (len(cells) > 1)} where {needed} are expected (read as "
                f"{table.form}). {fix}, or give the line of the column names with --header.",
            )
        cells[:] = cells[:width] + [""] * (width - len(cells))
    table.header = header or [""] * width
    table.columns = [[cells[n] for _, cells in rows] for n in range(width)]


def _keep(table: Table, column: int, wanted: str) -> None:
    cells, name = table.columns[column], table.name(column)
    word = unicodedata.normalize("NFC", wanted).strip().casefold()
    rows = [row for row, cell in enumerate(cells) if cell.casefold() == word]
    if not rows:
        seen = ", ".join(f"{cell!r:.40}" for cell in list(dict.fromkeys(cells))[:10])
        raise DataError(f"{table.path}: --where finds no {wanted!r} in {name!r}, only {seen}.")
    table.notes.append(f"{len(cells) - len(rows):,} rows left out, as {name} is not {wanted!r}.")
    table.lines = [table.lines[row] for row in rows]
    table.columns = [[cells[row] for row in rows] for cells in table.columns]
