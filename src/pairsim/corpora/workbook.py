"""From an xlsx workbook to rows of cells."""

import io
import warnings
import zipfile
from pathlib import Path
from typing import Any

from pairsim.corpora.cells import Rows
from pairsim.corpora.decoding import check_limit
from pairsim.errors import DataError


def workbook_rows(path: Path, content: bytes, sheet: str | None, strict: bool) -> tuple[Rows, str]:
    """The rows of one sheet, and its name. Unless `strict`, a lone sheet may have any name."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            check_limit(path, sum(f.file_size for f in archive.infolist()), "bytes when unpacked")
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # openpyxl warns of styles that it does not know
            name = _sheet_name(path, book := _open(content, results=False), sheet, strict)
            rows, formulas = _rows(path, book[name])
            if formulas:
                _put_results(rows, formulas, _open(content, results=True)[name])
    except DataError:
        raise
    except Exception as error:  # a damaged workbook raises errors of a dozen kinds
        raise DataError(
            f"{path}: not a readable xlsx workbook ({error!s:.100}). Save it as xlsx or CSV."
        ) from error
    width = max((len(cells) for cells in rows.values()), default=0)
    check_limit(path, width * len(rows), "cells")
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows.items()], name


def _open(content: bytes, results: bool) -> Any:
    from openpyxl import load_workbook  # slow to import

    book = load_workbook(io.BytesIO(content), read_only=True, data_only=results)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # some programs write a wrong size, which would hide rows
    return book


def _sheet_name(path: Path, book: Any, wanted: str | None, strict: bool) -> str:
    for sheet in book.worksheets:
        if wanted is not None and sheet.title.casefold() == str(wanted).casefold():
            return sheet.title
    filled = [
        sheet.title
        for sheet in book.worksheets
        if sheet.sheet_state == "visible" and any(map(_has_two_cells, sheet.values))
    ] or book.sheetnames[:1]
    if len(filled) > 1 or (wanted is not None and strict):
        cause = "several sheets hold a table" if wanted is None else f"there is no sheet {wanted!r}"
        raise DataError(f"{path}: {cause}. Choose with --sheet: {', '.join(map(repr, filled))}.")
    return filled[0]


def _has_two_cells(row: tuple) -> bool:
    """What tells a table from a sheet of instructions."""
    return len(row) - row.count(None) > 1


def _rows(path: Path, sheet: Any) -> tuple[dict[int, list[str]], dict[int, list[int]]]:
    """By line: the cells, and the positions of those that are formulas."""
    rows, formulas, size = {}, {}, 0
    for line, row in enumerate(sheet.iter_rows(), 1):
        check_limit(path, line, "rows")
        check_limit(path, size := size + len(row), "cells")
        if any(cells := [_text(cell.value) for cell in row]):
            rows[line] = cells
        if found := [n for n, cell in enumerate(row) if cell.data_type == "f"]:
            formulas[line] = found
    return rows, formulas


def _put_results(rows: dict[int, list[str]], formulas: dict[int, list[int]], sheet: Any) -> None:
    """A formula that was never worked out keeps its text, so that it cannot pass for a blank."""
    for line, row in enumerate(sheet.iter_rows(), 1):
        for n in formulas.get(line, ()):
            if row[n].value is not None or row[n].data_type != "n":
                rows[line][n] = _text(row[n].value)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"
    # Excel spells a carriage return inside a cell as _x000D_.
    return "" if value is None else str(value).replace("_x000D_", "")
