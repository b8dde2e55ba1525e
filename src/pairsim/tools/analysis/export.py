"""Tables for other programs, in which users' text stays text."""

import csv
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import pandas as pd
import regex
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle
from openpyxl.utils import get_column_letter
from openpyxl.worksheet.datavalidation import DataValidation

from pairsim.alignment.sentences import one_line
from pairsim.tools.reading.own_files import LIKE_A_FORMULA, guarded

DECIMALS = 6
_USUAL_WIDTH = 12  # letters
_WIDE_LETTER = regex.compile(r"\p{East_Asian_Width=Wide}")  # as wide as two others
_LINE_HEIGHT, _MOST_HEIGHT = 15, 409  # points; Excel allows no higher row
_LONGEST_LIST = 255  # characters in the choices of a cell, which is Excel's limit too


def csv_bytes(table: pd.DataFrame) -> bytes:
    """Return CSV that a spreadsheet opens as UTF-8, and in which it finds no formula."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(_csv_cell, table.columns))
    for row in table.itertuples(index=False, name=None):
        writer.writerow(map(_csv_cell, row))
    return text.getvalue().encode("utf-8-sig")


def _csv_cell(cell: Any) -> object:
    if isinstance(cell, str):
        return guarded(cell)
    if isinstance(cell, float) and math.isfinite(cell):
        # Where the comma marks decimals, a spreadsheet takes 4.875 for 4875. A Decimal keeps its
        # trailing zeros and, unlike text, gets no quotes.
        return Decimal(f"{round(cell, 12) + 0.0:.{DECIMALS}f}")
    return "" if pd.isna(cell) is True else cell


@dataclass(frozen=True)
class Entry:
    """The column of a workbook that someone fills in.

    It offers `choices`, and answers anything else with `complaint`: by refusing it if `is_strict`,
    or else by asking whether it is meant.
    """

    column: str
    choices: Sequence[str]
    complaint: str
    is_strict: bool = True


def xlsx_bytes(
    table: pd.DataFrame,
    title: str,
    widths: Mapping[str, int],
    entry: Entry,
    instructions: Sequence[str],
) -> bytes:
    """Return a workbook to fill in: `table` on the sheet `title`, then a sheet of instructions.

    `widths` are in letters, by the name of the column. Text is wrapped, and is never a formula.
    """
    book = Workbook(write_only=True)  # which holds no rows in memory
    wrapped = Alignment(wrap_text=True, vertical="top")
    book.add_named_style(NamedStyle("Names", Font("Calibri", 11, bold=True), alignment=wrapped))
    book.add_named_style(NamedStyle("Wrapped", Font("Calibri", 11), alignment=wrapped))

    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    column_widths = [widths.get(name, _USUAL_WIDTH) for name in table.columns]
    for number, width in enumerate(column_widths, 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    letter = get_column_letter(list(table.columns).index(entry.column) + 1)
    last_line = max(len(table), 1) + 1
    sheet.auto_filter.ref = f"A1:{get_column_letter(table.shape[1])}{last_line}"  # sorts whole rows
    sheet.data_validations.append(_validation(entry, f"{letter}2:{letter}{last_line}"))

    sheet.append([_xlsx_cell(sheet, str(name), "Names") for name in table.columns])
    for number, row in enumerate(table.itertuples(index=False, name=None), 2):
        # Not every program fits a row to its wrapped text.
        lines = max(map(_lines_needed, row, column_widths))
        if lines > 1:
            sheet.row_dimensions[number].height = min(_LINE_HEIGHT * lines + 6, _MOST_HEIGHT)
        sheet.append([_xlsx_cell(sheet, value, "Wrapped") for value in row])

    advice = book.create_sheet("Instructions")
    advice.column_dimensions["A"].width = 100
    for line in instructions:
        advice.append([_xlsx_cell(advice, line, "Wrapped")])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def _validation(entry: Entry, cells: str) -> DataValidation:
    rule = DataValidation(
        allow_blank=True,
        showErrorMessage=True,
        errorStyle=None if entry.is_strict else "warning",
        error=one_line(entry.complaint)[:_LONGEST_LIST],
        sqref=cells,
    )
    listed = one_line(",".join(entry.choices))
    if len(listed) <= _LONGEST_LIST:
        rule.type = "list"
        rule.formula1 = '"' + listed.replace('"', '""') + '"'
    return rule


def _xlsx_cell(sheet: Any, value: Any, style: str) -> Any:
    if not isinstance(value, str):
        return None if pd.isna(value) else round(value, DECIMALS)
    if not value:
        return None
    cell = WriteOnlyCell(sheet, one_line(value))
    cell.style = style
    cell.data_type = "s"  # or openpyxl takes "=..." for a formula
    if LIKE_A_FORMULA.match(value):
        cell.quotePrefix = True  # so that it stays text when someone edits the cell
    return cell


def _lines_needed(value: object, width: int) -> int:
    if not isinstance(value, str):
        return 1
    letters = len(value) + len(_WIDE_LETTER.findall(value))
    return 1 if letters <= width else letters * 6 // (width * 5) + 1  # lines break between words
