"""Step 3, for a sheet for each annotator: the sheets are joined by id."""

import re
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path

import numpy as np

from pairsim.errors import DataError
from pairsim.tools.reading import own_files
from pairsim.tools.reading.cells import Table
from pairsim.tools.reading.formats import encoding_warnings
from pairsim.tools.reading.layouts import Layout, Part
from pairsim.tools.reading.names import TEXTS
from pairsim.tools.reading.options import Options, Scale
from pairsim.tools.reading.roles import Roles
from pairsim.tools.reading.sheets import TAKE_IT_OUT, Sheet, one_for_each_annotator
from pairsim.tools.reading.values import likeness, looks_like_a_score, parse_number, unwrapped

_ITEM_ROLES = ("id", *TEXTS, "document", "split", "group")  # the same in every annotator's sheet
Item = dict[Sheet, int]  # its row in each sheet that has it


def from_sheets(
    place: Path, found: list[Sheet], unused: list[str], options: Options, fewest: int = 2
) -> Layout:
    """Items come in the order in which they first appear."""
    comments = {sheet: _comments(sheet) for sheet in found}
    sheets = one_for_each_annotator(found, unused)
    if len(sheets) < fewest:
        cause = f"{place} holds too few filled sheets: {len(sheets)}."
        advice = "To read one sheet alone, choose it with --sheet." if place.is_file() else ""
        raise DataError(cause, advice=advice, details=" ".join(f"Not used: {u}." for u in unused))
    keys = _keys_of_ids({cell for sheet in sheets for cell in sheet.roles.cells("id")})
    numbers: dict[str, int] = {}
    items: dict[int, Item] = defaultdict(dict)
    layout = Layout(sheets[0].roles, [sheet.annotator for sheet in sheets], [])
    for person, sheet in enumerate(sheets):
        table, ids = sheet.roles.table, sheet.roles.cells("id")
        own_items = [numbers.setdefault(keys[cell], len(numbers)) for cell in ids]
        for row, item in enumerate(own_items):
            if not ids[row] or sheet in items[item]:
                raise table.error(row, "each row needs an id of its own.")
            items[item][sheet] = row
            if comment := comments[sheet][row]:
                layout.comments.append((item, sheet.annotator, comment))
        layout.parts.append(Part(table, sheet.roles.of["score"], np.array(own_items), person))
        layout.sheets[sheet.annotator] = sheet
        unused += [f"{sheet.title}: {part}" for part in sheet.roles.not_used()]
        for warning in encoding_warnings(sheet.grid.encoding, options.encoding):
            layout.warnings.append(f"{sheet.title}: {warning}")

    columns = _settled(list(items.values()), layout.warnings)
    of = {role: column for column, role in enumerate(_ITEM_ROLES) if any(columns[column])}
    header = [role if role in of else "" for role in _ITEM_ROLES]
    firsts = (next(iter(item.items())) for item in items.values())
    lines = [sheet.roles.table.lines[row] for sheet, row in firsts]
    about = str(place), "sheets", f"{len(sheets)} sheets, joined by id"
    joined = Table(*about, header, columns, lines, unused, row_noun="id", row_names=columns[0])
    layout.items = Roles(joined, options, of)
    if not (options.scale or options.order or options.positive or options.nominal):
        of_mine = (0, 5) if any(map(own_files.is_pair_id, keys)) else None
        layout.allowed = next(filter(None, map(_allowed_scale, found)), of_mine)
    return layout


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
            if stands_in and looks_like_a_score(cell) and (is_cut or not score):
                raise table.error(
                    row,
                    f"{table.name(column)!r} holds {cell!r}, which looks like a score or its "
                    "decimals. Write 2.5 for 2,5, move a score to its column, or reword a comment.",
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
    """1, 01 and 1.0 are one id, and so is p1, unless the sheets use several prefixes."""
    found = {cell: re.fullmatch(r"(\D*?)0*(\d+)(?:[.,]0+)?", cell.casefold()) for cell in ids}
    prefixes = {match[1] for match in found.values() if match} - {""}
    keeps_prefix = len(prefixes) > 1 or any(map(own_files.is_pair_id, ids))
    return {
        cell: match[1] * keeps_prefix + match[2] if match else cell.casefold()
        for cell, match in found.items()
    }


def _settled(items: list[Item], warnings: list[str]) -> list[list[str]]:
    """A column for each of `_ITEM_ROLES`. Edited sentences are added to `warnings`.

    Sheets whose ids and sentences have come apart are refused.
    """
    settled = list(map(_cells_of, items))
    both = list(zip(items, settled, strict=True))
    shared = {(a, b): item for item, (_, a, b, *_) in both if len(item) > 1 and a and b}
    strangers = Counter[Sheet]()
    for item, (_, a, b, *_) in both:
        for sheet, row in item.items():
            table, cell = sheet.roles.table, sheet.roles.cell
            texts = cell("text_a", row) or a, cell("text_b", row) or b  # a sheet may lack them
            elsewhere = shared.get(texts, item)
            if texts != (a, b):
                strangers[sheet] += elsewhere is not item or likeness("".join(texts), a + b) <= 0.8
                place = f"{sheet.title}, {table.where([row])}"
                warnings.append(f"{place}: the sentences differ from those that are used.")
            if strangers[sheet] > 1 or (sheet not in elsewhere and len(item) == 1):
                raise table.error(
                    row,
                    "the other sheets have other sentences for this id, or another id for them. "
                    f"Was one column sorted alone, or is this another batch? {TAKE_IT_OUT}",
                )
    return list(map(list, zip(*settled, strict=True)))


def _cells_of(item: Item) -> list[str]:
    """The sentences that match its id, and otherwise what most sheets have."""
    spellings = [
        Counter(filter(None, [sheet.roles.cell(role, row) for sheet, row in item.items()]))
        for role in _ITEM_ROLES
    ]
    cells = [max(counts, key=counts.__getitem__, default="") for counts in spellings]
    cells[0] = re.sub(r"^(\d+)[.,]0+$", r"\1", cells[0])
    for pair in product(spellings[1], spellings[2]):
        if own_files.matches_id(cells[0], *pair):
            cells[1:3] = pair
    return cells
