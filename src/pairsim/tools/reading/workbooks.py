"""The cells of an xlsx, xls or ods workbook as text, as a spreadsheet shows them.

Calamine reads all three. It leaves three kinds of cell empty, which would pass for skipped scores:
an error such as #DIV/0!, a formula with no stored result, and the rest of a merged cell.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from pairsim.tools.reading.options import check_limit

ZIP, OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SHEET_XML = re.compile(r"xl/worksheets/.*xml|content\.xml")
# Each pattern, with what makes calamine read such a cell as text.
_AS_TEXT = {
    rb'(<c [^>]*)t="e"': rb'\1t="str"',
    rb'<c (r="\w+")(?![^>]*t="str")[^>]*><f[^>]*>([^<]*)</f>(?:<v ?/>|<v></v>)?</c>': (
        rb'<c \1 t="str"><v>=\2</v></c>'
    ),
    rb'office:value-type="\w+" [^<>]*calcext:value-type="error"': b'office:value-type="string"',
}
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
Span = tuple[tuple[int, int], tuple[int, int]]  # the row and column of a first and a last cell


def read_tabs(path: Path, content: bytes) -> Iterator[tuple[str, bool, list[list[str]]]]:
    """Each tab's name, whether it is hidden, and its rows."""
    if content.startswith(ZIP):
        content = _with_failures_as_text(path, content)
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for about in book.sheets_metadata:
        tab = book.get_sheet_by_name(about.name)
        last_row, last_column = tab.end or (0, 0)
        check_limit(path, (last_row + 1) * (last_column + 1), "cells")
        rows = [list(map(_text, row)) for row in tab.to_python(skip_empty_area=False)]
        if content.startswith(OLD_OFFICE):
            _put_back_xls_errors(content, about.name, rows)
        spans = tab.merged_cell_ranges
        for span in _merged_in_ods(content, about.name) if spans is None else spans:
            _fill_merged(rows, span)
        yield about.name, about.visible != SheetVisibleEnum.Visible, rows


def _text(cell: object) -> str:
    """A spreadsheet shows fifteen digits, and the rest is the noise of its arithmetic."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell).replace("\r\n", "\n")


def _with_failures_as_text(path: Path, content: bytes) -> bytes:
    """An unpacked copy of an xlsx or ods file, in which errors and bare formulas are text."""
    archive, copy = zipfile.ZipFile(io.BytesIO(content)), io.BytesIO()
    check_limit(path, sum(part.file_size for part in archive.filelist), "bytes when unpacked")
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            part = archive.read(name)
            if _SHEET_XML.fullmatch(name) and re.search(rb't="e"|<f[ >]|"error"', part):
                for pattern, replacement in _AS_TEXT.items():
                    part = re.sub(pattern, replacement, part)
            target.writestr(name, part)
    return copy.getvalue()


def _put_back_xls_errors(content: bytes, name: str, rows: list[list[str]]) -> None:
    import xlrd  # only this old format needs it

    book = xlrd.open_workbook(file_contents=content, on_demand=True, logfile=io.StringIO())
    for row, cells in zip(rows, book.sheet_by_name(name).get_rows(), strict=False):
        for column, cell in enumerate(cells[: len(row)]):
            if cell.ctype == xlrd.XL_CELL_ERROR:
                row[column] = xlrd.error_text_from_code[cell.value]


def _merged_in_ods(content: bytes, name: str) -> Iterator[Span]:
    """Calamine lists the merged cells of the other two formats only."""
    from defusedxml import ElementTree

    archive = zipfile.ZipFile(io.BytesIO(content))
    xml = archive.read("content.xml") if "content.xml" in archive.namelist() else b""
    if b"covered-table-cell" not in xml:
        return
    tabs = {tab.get(_ODS + "name"): tab for tab in ElementTree.fromstring(xml).iter(_ODS + "table")}
    top = 0
    for row in tabs[name].iter(_ODS + "table-row"):
        left = 0
        for cell in row:
            height = int(cell.get(_ODS + "number-rows-spanned", 1))
            width = int(cell.get(_ODS + "number-columns-spanned", 1))
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += int(cell.get(_ODS + "number-columns-repeated", 1))
        top += int(row.get(_ODS + "number-rows-repeated", 1))


def _fill_merged(rows: list[list[str]], span: Span) -> None:
    """Give a merged cell's value to all that it covers, unless it is a title or a note."""
    (top, left), (bottom, right) = span
    covered = [row for row in rows[top : bottom + 1] if left < len(row)]
    if covered and sum(map(bool, covered[0])) > 1:
        for row, column in product(covered, range(left, min(right + 1, len(covered[0])))):
            row[column] = covered[0][left]
