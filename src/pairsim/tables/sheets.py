"""Annotators' sheets, a file or a worksheet each, joined by id into one table."""

import json
import re
import warnings
from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from pairsim.errors import DataError
from pairsim.tables.grid import Grid, left_out, lines_in_words, read_grids
from pairsim.tables.names import key_of
from pairsim.tables.options import Options
from pairsim.tables.roles import TEXTS, named_roles
from pairsim.tables.scores import scores_in, slips
from pairsim.tables.table import Table, table_of
from pairsim.tables.values import MISSING, Words, leniently, number, words_of

Scale = tuple[float, float]
_LITTER = re.compile(r"~\$.*|\.~lock\..*#|\._.*|\.[^.]*|\.pairsim-.*|Thumbs\.db|desktop\.ini")
_COPY = re.compile(r"(?i)^cop(y of|ie de) |( ?\(\d+\)|( -)? cop(y|ie)( \d+)?)+$")
_ID = re.compile(r"(\D*?)0*(\d+)(?:[.,]0+)?")


@dataclass(frozen=True)
class Joined:
    """`table` has the id, both sentences if the sheets have them, and then the `annotators`."""

    table: Table
    annotators: int
    paths: tuple[Path, ...]
    facts: tuple[tuple[str, str], ...]
    scale: Scale | None


@dataclass(frozen=True)
class Sheet:
    """`table` has four columns: id, text_a, text_b and score."""

    annotator: str
    label: str
    path: Path
    table: Table


def sheets_of(path: Path, grids: list[Grid], options: Options) -> tuple[list[Sheet], list[str]]:
    """The filled sheets in one file, and why each other table is none."""
    tables, unread = {}, []
    for grid in grids:
        try:
            tables[grid.sheet] = _sheet_table(grid, options)
        except DataError as error:
            if grid.sheet != "Instructions":
                unread.append(str(error))
    if len(tables) == 1:
        return [Sheet(path.stem, path.name, path, *tables.values())], unread
    return [Sheet(name, f"{path.name}, {name}", path, t) for name, t in tables.items()], unread


def _sheet_table(grid: Grid, options: Options) -> Table:
    width = max((len(cells) for _, cells in grid.rows), default=0)  # a typed note is a short row
    padded = [(line, cells + [""] * (width - len(cells))) for line, cells in grid.rows]
    table = table_of(replace(grid, rows=padded), options, strict=False)
    roles = named_roles(table, options).of
    if "label" not in roles and "score" in (keys := [*map(key_of, table.header)]):
        roles = {"score": keys.index("score")} | roles  # an empty column gets no role
    if "id" not in roles or not roles.keys() & {"score", "label"}:
        raise table.refusal("a sheet needs the columns id and score.")
    wanted = [roles.get(role) for role in ("id", *TEXTS)] + [roles.get("score", roles.get("label"))]
    columns = [[""] * len(table.lines) if n is None else table.columns[n] for n in wanted]
    has_texts, items, notes = any(columns[1]), [], []
    for row, (item, a, b, score) in enumerate(zip(*columns, strict=True)):
        is_scored = bool(item) and score.casefold() not in MISSING
        is_item = (a and b) or (
            is_scored and (a or b or " " not in item or number(score) is not None)
        )
        if is_item or (item and not has_texts and " " not in item):
            items.append(row)
        else:
            notes.append(table.lines[row])
    if all(columns[3][row].casefold() in MISSING for row in items):
        raise DataError(f"{table.place}: the sheet has no scores. Fill it in, or take it out.")
    told = (*table.warnings, *left_out(notes, "a note, not an item"))
    header = ["id", *TEXTS, "score" if "score" in roles else "label"]
    return replace(table, header=header, columns=columns, warnings=told).only(items)


def share_items(sheets: list[Sheet]) -> bool:
    """Whether worksheets are people's scores for one batch, not training and test sets."""
    items = [{*zip(*sheet.table.columns[:3], strict=True)} for sheet in sheets]
    return len(set().union(*items)) < sum(map(len, items))


def sheets_in(folder: Path, options: Options) -> tuple[list[Sheet], list[str]]:
    """Never the tables of an earlier report; in a folder that `mine` wrote, its sheets."""
    folder = folder / "sheets" if (folder / "sheets").is_dir() else folder
    ours = "".join(record.read_text("utf-8") for record in folder.glob(".pairsim-analyse.json"))
    sheets, unread = list[Sheet](), list[str]()
    for path in sorted(folder.iterdir()):
        if _LITTER.fullmatch(path.name) or json.dumps(path.name) in ours or not path.is_file():
            continue
        try:
            found, others = sheets_of(path, read_grids(path, options, strict=False), options)
        except DataError as error:
            found, others = [], [str(error)]
        sheets, unread = sheets + found, unread + others
    return sheets, unread


def join(
    path: Path, sheets: list[Sheet], unread: list[str], options: Options, scale: Scale | None
) -> Joined:
    if any(sheet.table.header[3] == "score" for sheet in sheets):
        unread = unread + [
            f"{s.table.place}: a sheet needs the columns id and score."
            for s in sheets
            if s.table.header[3] != "score"
        ]
        sheets = [sheet for sheet in sheets if sheet.table.header[3] == "score"]
    sheets, copies = _without_copies(sheets)
    unread = [without_flags(reason) for reason in unread + copies]
    if len(sheets) < 2:
        raise DataError(
            " ".join([f"{path} must hold at least two raters' filled sheets.", *unread])
        )
    paths = tuple(dict.fromkeys(sheet.path for sheet in sheets))
    words = words_of(options, [sheet.table.columns[3] for sheet in sheets])
    scale = None if words else scale or next(filter(None, map(_validated_scale, paths)), None)
    scores = [_scores(sheet.table, words, options, scale) for sheet in sheets]
    rows = _rows_by_id(sheets)
    ids = list(dict.fromkeys(item for own in rows for item in own))
    given = {
        i: [
            [c[own[i]] for c in s.table.columns[:3]]
            for s, own in zip(sheets, rows, strict=True)
            if i in own
        ]
        for i in ids
    }
    agreed = {i: [_commonest(cells) for cells in zip(*given[i], strict=True)] for i in ids}
    told = [f"Not read: {reason}" for reason in unread]
    for sheet, own, values in zip(sheets, rows, scores, strict=True):
        own_told = [*sheet.table.warnings, *_disagreements(sheet.table, own, agreed, given)]
        own_told += [] if scale else slips(values, sheet.table.lines, np.concatenate(scores))
        told += [f"{sheet.label}: {without_flags(warning)}" for warning in own_told]
    columns = [[agreed[item][n] for item in ids] for n in range(3)]
    columns[0] = [re.sub(r"^(\d+)[.,]0+$", r"\1", item) for item in columns[0]]
    columns += [
        [s.table.columns[3][own[i]] if i in own else "" for i in ids]
        for s, own in zip(sheets, rows, strict=True)
    ]
    lines = [
        next(s.table.lines[own[i]] for s, own in zip(sheets, rows, strict=True) if i in own)
        for i in ids
    ]
    header = ["id", *TEXTS, *(sheet.annotator for sheet in sheets)]
    table = Table(
        str(path),
        "sheets",
        f"{len(sheets)} sheets, joined by id",
        header,
        columns,
        lines,
        tuple(told),
    )
    facts = [
        (
            f"Sheet {sheet.label}",
            f"{np.isfinite(values).sum():,} scores ({sheet.table.description})",
        )
        for sheet, values in zip(sheets, scores, strict=True)
    ]
    return Joined(
        table, len(sheets), paths, (*facts, *(("Not read", why) for why in unread)), scale
    )


def without_flags(message: str) -> str:
    """Sheets are also read in a lab, which has no command line."""
    return (
        " ".join(part for part in re.split(r"(?<=\.) ", message) if not re.search(" --[a-z]", part))
        or message
    )


def _commonest(cells: tuple[str, ...]) -> str:
    return next((cell for cell, _ in Counter(cells).most_common() if cell), "")


def _without_copies(sheets: list[Sheet]) -> tuple[list[Sheet], list[str]]:
    firsts: dict[str, Sheet] = {}
    copies = []
    for sheet in sorted(sheets, key=lambda sheet: len(sheet.annotator)):
        first = firsts.setdefault(_COPY.sub("", sheet.annotator).casefold(), sheet)
        if first is sheet:
            continue
        if first.annotator == sheet.annotator or _answers(first) != _answers(sheet):
            raise DataError(
                f"{sheet.table.place}: a second sheet named {first.annotator!r}, beside "
                f"{first.label}. Keep one for each rater; if they are two people's, rename one."
            )
        copies.append(f"{sheet.table.place}: a copy of {first.label}.")
    return [sheet for sheet in sheets if any(sheet is first for first in firsts.values())], copies


def _answers(sheet: Sheet) -> set[tuple[str, str]]:
    return set(zip(sheet.table.columns[0], sheet.table.columns[3], strict=True))


def _validated_scale(path: Path) -> Scale | None:
    """The range that a workbook's own data validation allows under `score`."""
    if path.suffix.lower() != ".xlsx":
        return None
    from openpyxl import load_workbook  # slow to import

    with warnings.catch_warnings(action="ignore"):
        book = load_workbook(path)
    for sheet in book.worksheets:
        below = [
            f"{cell.column_letter}2" for cell in sheet[1] if key_of(str(cell.value)) == "score"
        ]
        for rule in sheet.data_validations.dataValidation:
            allowed = leniently(f"{rule.formula1},{rule.formula2}".replace('"', "").split(","), {})
            if any(cell in rule.sqref for cell in below) and np.isfinite(allowed).sum() > 1:
                return float(np.nanmin(allowed)), float(np.nanmax(allowed))
    return None


def _scores(table: Table, words: Words, options: Options, scale: Scale | None) -> np.ndarray:
    for row, cell in enumerate(table.columns[3] if scale else ()):
        score = number(cell)
        if (
            scale
            and cell.casefold() not in MISSING
            and (score is None or not scale[0] <= score <= scale[1])
        ):
            allowed = f"a score from {scale[0]:g} to {scale[1]:g}"
            raise table.error(row, f"{cell!r:.60} is not {allowed}, or an empty cell.")
    return scores_in(table, [3], words, options)


def _rows_by_id(sheets: list[Sheet]) -> list[dict[str, int]]:
    """1, 01 and 1.0 are one id, and so is p1, unless the sheets use several prefixes."""
    parts = {cell: _ID.fullmatch(cell.casefold()) for s in sheets for cell in s.table.columns[0]}
    has_one_prefix = len({found[1] for found in parts.values() if found} - {""}) < 2
    keys = {cell: cell.casefold() for cell in parts}
    keys |= {cell: m[2] if has_one_prefix else m[1] + m[2] for cell, m in parts.items() if m}
    rows: list[dict[str, int]] = []
    for sheet in sheets:
        rows.append({})
        for row, cell in enumerate(sheet.table.columns[0]):
            if not cell or rows[-1].setdefault(keys[cell], row) != row:
                raise sheet.table.error(row, "each row needs an id of its own.")
    return rows


def _disagreements(
    table: Table, rows: dict[str, int], agreed: dict[str, list[str]], given: dict
) -> list[str]:
    """How a sheet's ids and sentences differ from the others'."""
    told = []
    if alone := [table.lines[row] for item, row in rows.items() if len(given[item]) == 1]:
        told.append(f"No other sheet has the id on {lines_in_words(alone)}.")
    if absent := [agreed[item][0] for item in agreed if item not in rows and len(given[item]) > 1]:
        told.append(f"It lacks {len(absent):,} of the other sheets' ids, such as {absent[0]!r}.")
    likeness = {}
    for item, row in rows.items():
        own, usual = table.columns[1][row] + table.columns[2][row], "".join(agreed[item][1:])
        if own and own != usual:
            likeness[row] = SequenceMatcher(None, own, usual, autojunk=False).ratio()
    others = [row for row, ratio in likeness.items() if ratio < 0.8]
    if len(others) > 1:
        raise table.error(
            others[0],
            f"{len(others):,} ids have other sentences than in the other sheets. Was one column "
            "sorted alone, or is this another batch? Mend the sheet, or take it out.",
        )
    if likeness:
        lines = lines_in_words([table.lines[row] for row in likeness])
        told.append(f"The sentences differ from the other sheets' on {lines}.")
    return told
