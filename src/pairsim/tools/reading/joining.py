"""Join the annotators' sheets by id."""

import re
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from pairsim.errors import DataError
from pairsim.tools.reading import own_files
from pairsim.tools.reading.cells import Table
from pairsim.tools.reading.layouts import RatingCells, ScoreColumn
from pairsim.tools.reading.names import TEXTS
from pairsim.tools.reading.options import AS_IS, Options, Scale
from pairsim.tools.reading.roles import Roles
from pairsim.tools.reading.sheets import TAKE_IT_OUT, Sheet, one_for_each_annotator
from pairsim.tools.reading.values import (
    looks_like_a_score,
    parse_number,
    prefix_and_number,
    text_similarity,
    unwrapped,
)

_ITEM_ROLES = ("id", *TEXTS, "document", "split", "group")  # the same in every annotator's sheet
Item = dict[Sheet, int]  # its row in each sheet that has it


class TooFewSheets(DataError):
    """Fewer sheets are filled in than the caller needs."""


def from_sheets(
    place: Path, found: list[Sheet], unused: list[str], options: Options, fewest: int = 2
) -> RatingCells:
    """The ratings of all sheets, with the items in the order in which they first appear."""
    comments = {sheet: _comments(sheet) for sheet in found}
    sheets = one_for_each_annotator(found, unused)
    if len(sheets) < fewest:
        cause = f"{place} holds too few filled sheets: {len(sheets)}."
        advice = "To read one sheet alone, choose it with --sheet." if place.is_file() else ""
        details = " ".join(f"Not used: {part}." for part in unused)
        raise TooFewSheets(cause, advice=advice, details=details)
    keys = _keys_of_ids({cell for sheet in sheets for cell in sheet.roles.cells("id")})
    numbers: dict[str, int] = {}
    items: dict[int, Item] = defaultdict(dict)
    rated = RatingCells(sheets[0].roles, [sheet.annotator for sheet in sheets], [])
    for person, sheet in enumerate(sheets):
        table, ids = sheet.roles.table, sheet.roles.cells("id")
        own_items = [numbers.setdefault(keys[cell], len(numbers)) for cell in ids]
        for row, item in enumerate(own_items):
            if not ids[row] or sheet in items[item]:
                raise table.error(row, "each row needs an id of its own.")
            items[item][sheet] = row
            if comment := comments[sheet][row]:
                rated.comments.append((item, sheet.annotator, comment))
        rated.score_columns.append(
            ScoreColumn(table, sheet.roles.of["score"], np.array(own_items), person)
        )
        rated.sheets[sheet.annotator] = sheet
        unused += [f"{sheet.title}: {part}" for part in sheet.roles.not_used()]
        rated.warnings += [f"{sheet.title}: {warning}" for warning in sheet.grid.warnings]

    originals = _original_sentences(found)
    rows = [_cells_of(item, originals) for item in items.values()]
    _compare_sentences(list(zip(items.values(), rows, strict=True)), rated.warnings, options.as_is)
    columns = list(map(list, zip(*rows, strict=True)))
    of = {role: column for column, role in enumerate(_ITEM_ROLES) if any(columns[column])}
    header = [role if role in of else "" for role in _ITEM_ROLES]
    firsts = (next(iter(item.items())) for item in items.values())
    lines = [sheet.roles.table.lines[row] for sheet, row in firsts]
    description = f"{len(sheets)} sheets, joined by id"
    joined = Table(
        str(place),
        "sheets",
        description,
        header,
        columns,
        lines,
        unused,
        row_noun="id",
        row_names=columns[0],
    )
    rated.items = Roles(joined, options, of)
    if not (options.scale or options.order or options.positive or options.nominal):
        of_mine = (0, 5) if any(map(own_files.is_pair_id, keys)) else None
        rated.allowed = next(filter(None, map(_allowed_scale, found)), of_mine)
    return rated


def _comments(sheet: Sheet) -> list[str]:
    """What each row has beside its score. A score that stands there by mistake is refused."""
    roles, table = sheet.roles, sheet.roles.table
    scores = roles.cells("score")
    columns = [c for c in roles.free("") if c > roles.of["score"]]
    columns = [roles.of["comment"], *columns] if roles.has("comment") else columns
    for column in columns + roles.free():
        beside = list(zip(table.columns[column], scores, strict=True))
        stands_in = column in columns or not any(map(all, beside))
        for row, (cell, score) in enumerate(beside):
            is_cut = column in columns and table.format == "comma" and cell in ("5", "25", "75")
            is_misplaced = stands_in and looks_like_a_score(cell) and (is_cut or not score)
            if is_misplaced and not roles.options.as_is:
                raise table.error(
                    row,
                    f"{table.name(column)!r} holds {cell!r}, which looks like a score or its "
                    "decimals. Write 2.5 for 2,5, move a score to its column, or reword a comment.",
                    AS_IS,
                )
    roles.set_aside |= dict.fromkeys(columns, "read as comments")
    stuck = defaultdict(list)
    for cells in sheet.markup or ():
        for cell in filter(lambda cell: cell.comment, cells):
            stuck[cell.row].append(" ".join(cell.comment.text.split()))
    typed = [[unwrapped(table.columns[c][row]) for c in columns] for row in range(len(scores))]
    rows = zip(typed, table.lines, strict=True)
    return [", ".join(filter(None, texts + stuck[line])) for texts, line in rows]


def _allowed_scale(sheet: Sheet) -> Scale | None:
    """What a workbook's data validation allows under `score`: a list, or a range."""
    for rule in sheet.markup.data_validations.dataValidation if sheet.markup else ():
        words = re.split('[",]', f"{rule.formula1},{rule.formula2}")
        allowed = [score for score in map(parse_number, words) if score is not None]
        if sheet.markup.cell(2, sheet.roles.of["score"] + 1).coordinate in rule and allowed[1:]:
            return min(allowed), max(allowed)
    return None


def _keys_of_ids(ids: set[str]) -> dict[str, str]:
    """A key for each id. 1, 01 and 1.0 are one id; so is p1, unless there are several prefixes."""
    parts = {cell: prefix_and_number(cell.casefold()) for cell in ids}
    prefixes = {prefix for prefix, number in parts.values() if prefix and number}
    if len(prefixes) > 1 or any(map(own_files.is_pair_id, ids)):
        return {cell: prefix + number for cell, (prefix, number) in parts.items()}
    return {cell: number or prefix for cell, (prefix, number) in parts.items()}


def _original_sentences(sheets: list[Sheet]) -> dict[str, list[str]]:
    """For each id that `pairsim mine` made, the sentences that it was made from.

    They may come from any sheet, also from one that nobody filled in.
    """
    rows = {
        row for sheet in sheets for row in zip(*map(sheet.roles.cells, ("id", *TEXTS)), strict=True)
    }
    return {item: texts for item, *texts in rows if own_files.matches_id(item, *texts)}


def _cells_of(item: Item, originals: dict[str, list[str]]) -> list[str]:
    """A cell for each of `_ITEM_ROLES`: the original, or else the one that most sheets have."""
    cells = []
    for role in _ITEM_ROLES:
        counts = Counter(filter(None, [sheet.roles.cell(role, row) for sheet, row in item.items()]))
        cells.append(max(counts, key=counts.__getitem__, default=""))
    cells[0] = re.sub(r"^(\d+)[.,]0+$", r"\1", cells[0])
    cells[1:3] = originals.get(cells[0], cells[1:3])
    return cells


def _compare_sentences(
    items: list[tuple[Item, list[str]]], warnings: list[str], as_is: bool
) -> None:
    """Add edited sentences to `warnings`. Refuse damaged ones, and those that left their ids."""
    shared = {(a, b): item for item, (_, a, b, *_) in items if len(item) > 1 and a and b}
    strangers = Counter[Sheet]()
    for item, (name, a, b, *_) in items:
        is_changed = own_files.is_pair_id(name) and not own_files.matches_id(name, a, b)
        for sheet, row in item.items():
            table, cell = sheet.roles.table, sheet.roles.cell
            texts = cell("text_a", row) or a, cell("text_b", row) or b  # a sheet may lack them
            elsewhere = shared.get(texts, item)
            if texts != (a, b):
                strangers[sheet] += elsewhere is not item or not _is_an_edit("".join(texts), a + b)
                place = f"{sheet.title}, {table.where([row])}"
                warnings.append(f"{place}: the sentences differ from those that are used.")
            if as_is:
                continue
            if strangers[sheet] > 1 or (sheet not in elsewhere and len(item) == 1):
                raise table.error(
                    row,
                    "the other sheets have other sentences for this id, or another id for them. "
                    f"Was one column sorted alone, or is this another batch? {TAKE_IT_OUT}",
                    AS_IS,
                )
            if is_changed and re.search("[?\ufffd]", a + b):
                raise table.error(
                    row,
                    "these are no longer the sentences that the id was made from. The sheets were "
                    "probably saved in an encoding that writes ? for the characters that it lacks. "
                    "Put one of the original, unfilled sheets back among them.",
                    "Or give --as-is to keep the text as it is.",
                )


def _is_an_edit(text: str, original: str) -> bool:
    """Whether a text was only corrected, or had its characters replaced by ? when it was saved."""
    is_damaged = len(text) == len(original) and all(
        own in (other, "?") for own, other in zip(text, original, strict=True)
    )
    return is_damaged or text_similarity(text, original) > 0.8
