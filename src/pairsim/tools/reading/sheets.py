"""Step 3, for a sheet for each annotator: which files and tabs are sheets, and their items."""

import json
import re
from collections import Counter, defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from pairsim.errors import DataError
from pairsim.tools.reading import own_files
from pairsim.tools.reading.cells import Table, table_of
from pairsim.tools.reading.formats import Grid, encoding_warnings, open_xlsx, read_grids
from pairsim.tools.reading.layouts import Layout, Part
from pairsim.tools.reading.names import TEXTS, is_named, key_of
from pairsim.tools.reading.options import Options, Scale
from pairsim.tools.reading.roles import Roles, columns_of_ratings, named_roles
from pairsim.tools.reading.values import (
    MISSING,
    answers_in,
    are_typed_scores,
    looks_like_a_score,
    number,
    unwrapped,
    word_key,
)

_ITEM_ROLES = ("id", *TEXTS, "document", "split", "group")  # the same in every annotator's sheet
_LITTER = r"~\$.*|\.~lock\..*#|\._.*|\.[^.]*|\.pairsim-.*|Thumbs\.db|desktop\.ini|__MACOSX"
_OUR_FILES = "(gold|disputes|candidates|aligned|predictions|heldout|errors).*"
_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers", ".jsonl"}
_NOBODYS_TAB = r"(pairs|sheet|feuille?|tabelle|hoja|batch|part|round)\d*|"
_VERSION = re.compile(
    r"^(cop(y of|ie de)|backup of) |(\s?\(\d+\)|(^|[\s._(-]+)(cop(y|ie)|kopie|backup|bak|finale?"
    r"|sauvegarde|old|new|latest|draft|done|fixed|updated|edited|revised|corrected|corrig[ée]e?"
    r"|v(ersion)? ?\d+)([ _]?\d+)?\)?)+$",
    re.IGNORECASE,
)
_TAKE_IT_OUT = "Mend it, or take it out."


@dataclass
class Sheet:
    """One annotator's file or tab. `aside` says why it is out of the way, as in a subfolder."""

    annotator: str
    title: str
    path: Path
    grid: Grid
    roles: Roles
    aside: str = ""

    @cached_property
    def answers(self) -> dict[Any, Any]:
        """By id, however the ids and scores are spelt: 4.0 is 4."""
        scores = answers_in(self.roles.cells("score"), self.roles.options)
        rows = zip(map(word_key, self.roles.cells("id")), map(word_key, scores), strict=True)
        return {item: score for item, score in rows if score not in MISSING - {"none"}}

    @cached_property
    def markup(self) -> Any:
        """The tab as openpyxl sees it, with its data validation and the notes stuck on cells."""
        with suppress(Exception):  # it opens no other format than xlsx
            return open_xlsx(self.path.read_bytes())[self.grid.sheet] if self.grid.sheet else None


def sheets_in_folder(folder: Path, options: Options) -> tuple[list[Sheet], list[str]]:
    """The sheets, and what else there is. If there is a folder `sheets`, they belong in it."""
    home = folder / "sheets" if (folder / "sheets").is_dir() else folder
    sheets: list[Sheet] = []
    unused: list[str] = []
    waiting = sorted(folder.iterdir())
    for path in waiting:
        name, is_table = str(path.relative_to(folder)), path.suffix.lower() in _TABLES
        if re.fullmatch(_LITTER, path.name) or _is_of_a_report(path):
            unused.append(f"{name} (hidden, or a program's own)")
        elif path.is_dir() and not path.is_symlink() or path == home:
            waiting += sorted(path.iterdir())
        elif not path.is_file() or not (is_table or path.parent == home):
            unused.append(f"{name} (no sheet)")
        else:
            try:
                found = sheets_in_file(path, read_grids(path, options, False), options, unused)
            except DataError:
                if is_table and path.parent == home:
                    raise
                found = []
                unused.append(f"{name} (no sheet)")
            if len(found) == 1 or any(_is_nobodys_tab(sheet) for sheet in found):
                found = [replace(sheet, annotator=path.stem) for sheet in found]
            if path.parent != home:
                found = [replace(sheet, aside=f"lies outside {home}") for sheet in found]
            sheets += found
    return sheets, unused


def _is_of_a_report(path: Path) -> bool:
    """Whether `pairsim analyse` wrote this, by the record that it keeps beside its files."""
    record = path.parent / ".pairsim-analyse.json"
    ours = record.read_text("utf-8") + '"adjudicated"' if record.is_file() else ""
    return json.dumps(path.name) in ours


def _is_nobodys_tab(sheet: Sheet) -> bool:
    """Whether the name of a tab, such as Pairs or backup, shows that its file names the person."""
    return is_named(_VERSION.sub("", sheet.grid.sheet), f"{_NOBODYS_TAB}|{key_of(sheet.path.stem)}")


def sheets_in_file(
    path: Path, grids: list[Grid], options: Options, unused: list[str]
) -> list[Sheet]:
    """Each named after its tab. What holds no scores is added to `unused`."""
    sheets = []
    for grid in grids + grids[0].other_tabs:
        title = f"{path.name}, {grid.sheet}" if len(grids) > 1 or grid not in grids else path.name
        try:
            roles = _roles_of_a_sheet(path, grid, options)
        except DataError:
            if grid in grids and grid.sheet != "Instructions":
                raise
            continue
        if roles:
            tabs = replace(grid, other_tabs=grids + grids[0].other_tabs)
            aside = "" if grid in grids else "is hidden"
            sheets.append(Sheet(grid.sheet, title, path, tabs, roles, aside))
        elif grid in grids:
            unused.append(f"{title} (it holds nobody's scores)")
    return sheets


def _roles_of_a_sheet(path: Path, grid: Grid, options: Options) -> Roles | None:
    """None for a table that holds nobody's scores. One that may, but cannot be used, is refused."""
    table = table_of(grid, options, strict=False, ragged=True)
    score = next(iter(table.with_key("score")), None)
    has_our_name = is_named(path.stem, _OUR_FILES)
    is_a_result = table.own and table.own not in own_files.MINED
    if (has_our_name and (is_a_result or score is None)) or (is_a_result and score is None):
        return None
    roles = named_roles(replace(table, own="" if is_a_result else table.own), options, score)
    if not roles.has("score") and roles.has("label"):
        roles.of["score"] = roles.of.pop("label")
    roles.drop("label", "annotator", "mean", "vote", "id_a", "id_b")
    roles.compared = []
    if not roles.has("id", "score"):
        has_answers = roles.has("id") and any(map(table.is_filled, roles.free()))
        if has_answers or any(roles.cells("score")) or columns_of_ratings(roles):
            raise table.refusal(f"a sheet needs the columns id and score. {_TAKE_IT_OUT}")
        return None
    notes = []
    for row, cells in enumerate(zip(*map(roles.cells, ["id", "score", *TEXTS]), strict=True)):
        item, given, *texts = cells
        is_bare_id = " " not in item and (given or not roles.has(*TEXTS))
        if not (all(texts) or (item and (is_bare_id or number(given) is not None))):
            notes.append(row)
    roles.table = roles.table.without(notes, "a note, not an item")
    return roles


def from_tabs(path: Path, grids: list[Grid], options: Options) -> Layout | None:
    """A workbook with a tab for each annotator. None if its tabs are not on the same items."""
    unused: list[str] = []
    tabs = [named_roles(table_of(grid, options, False, ragged=True), options) for grid in grids]
    if not any(_share_items(*couple) for couple in combinations(tabs, 2)):
        return None
    return from_sheets(path, sheets_in_file(path, grids, options, unused), unused, options)


def _share_items(one: Roles, other: Roles) -> bool:
    """By the sentences if both have them, since training and test pairs may have the same ids."""
    role = "text_a" if one.has("text_a") and other.has("text_a") else "id"
    return any(set(one.cells(role)) & set(other.cells(role)))


def from_sheets(
    place: Path, found: list[Sheet], unused: list[str], options: Options, fewest: int = 2
) -> Layout:
    """Join the sheets by id. Items come in the order in which they first appear."""
    comments = {id(sheet): _comments(sheet) for sheet in found}
    sheets = _one_for_each_annotator(found, unused)
    if len(sheets) < fewest:
        cause = f"{place} holds too few filled sheets: {len(sheets)}."
        advice = "To read one sheet alone, choose it with --sheet." if place.is_file() else ""
        raise DataError(cause, advice=advice, details=" ".join(f"Not used: {u}." for u in unused))
    keys = _keys_of_ids({cell for sheet in sheets for cell in sheet.roles.cells("id")})
    numbers: dict[str, int] = {}
    versions: list[list[tuple[Sheet, int, tuple]]] = []  # of each item, in each sheet that has it
    layout = Layout(sheets[0].roles, [sheet.annotator for sheet in sheets], [])
    for person, sheet in enumerate(sheets):
        table, items = sheet.roles.table, []
        for row, cells in enumerate(zip(*map(sheet.roles.cells, _ITEM_ROLES), strict=True)):
            item = numbers.setdefault(keys[cells[0]], len(numbers))
            if item == len(versions):
                versions.append([])
            if not cells[0] or (versions[item] and versions[item][-1][0] is sheet):
                raise table.error(row, "each row needs an id of its own.")
            versions[item].append((sheet, row, cells))
            items.append(item)
        layout.parts.append(Part(table, sheet.roles.of["score"], np.array(items), person))
        written = zip(items, comments[id(sheet)], strict=True)
        layout.comments += [(item, sheet.annotator, text) for item, text in written if text]
        layout.sources[sheet.annotator] = sheet.title
        layout.criteria[sheet.annotator] = _criteria(sheet)
        unused += [f"{sheet.title}: {part}" for part in sheet.roles.not_used()]
        guessed = encoding_warnings(sheet.grid.encoding, options.encoding)
        layout.warnings += [f"{sheet.title}: {warning}" for warning in guessed]

    settled = [_settled([cells for _, _, cells in item]) for item in versions]
    layout.warnings += _check_items(versions, settled)
    columns = list(map(list, zip(*settled, strict=True)))
    of = {role: column for column, role in enumerate(_ITEM_ROLES) if any(columns[column])}
    header = [role if role in of else "" for role in _ITEM_ROLES]
    lines = [sheet.roles.table.lines[row] for (sheet, row, _), *_ in versions]
    description = f"{len(sheets)} sheets, joined by id"
    joined = Table(str(place), "sheets", description, header, columns, lines, tuple(unused))
    layout.items = Roles(replace(joined, row_noun="id", row_names=columns[0]), options, of)
    layout.paths = tuple(dict.fromkeys(sheet.path for sheet in sheets))
    if not (options.scale or options.order or options.positive or options.nominal):
        of_mine = (0, 5) if any(map(own_files.is_pair_id, keys)) else None
        layout.allowed = next(filter(None, map(_allowed_scale, found)), of_mine)
    return layout


def _one_for_each_annotator(found: list[Sheet], unused: list[str]) -> list[Sheet]:
    """Without unfilled sheets, and without backups that have the very scores of another sheet."""
    kept: dict[str, Sheet] = {}
    has_scores = any(sheet.roles.table.with_key("score") for sheet in found)
    for sheet in sorted(found, key=lambda sheet: (sheet.aside, len(sheet.annotator))):
        table = sheet.roles.table
        person = _VERSION.sub("", sheet.annotator).casefold()
        # anna2 and "anna 03-01" are anna again, but A12 is not A1.
        first = kept.get(person) or kept.get(re.sub(r"(?<=[^\W\d])[\d\s._-]+$", "", person))
        twins = [other.title for other in kept.values() if other.answers == sheet.answers]
        is_a_backup = sheet.aside or not person or person != sheet.annotator.casefold()
        if not sheet.answers:
            unused.append(f"{sheet.title} (the sheet has no scores)")
        elif twins and (is_a_backup or (first and first.path == sheet.path)):
            unused.append(f"{sheet.title} (a copy of {twins[0]})")
        elif sheet.aside:
            raise DataError(f"{table.place}: this filled sheet {sheet.aside}. {_TAKE_IT_OUT}")
        elif first or not person:
            raise DataError(
                f"{table.place}: a second sheet named {(first or found[0]).annotator!r}, beside "
                f"{(first or found[0]).title}. Keep one for each rater; if they are two people's, "
                "give each that person's name."
            )
        elif has_scores and not _holds_scores(sheet.roles):
            raise table.refusal(f"a sheet needs the columns id and score. {_TAKE_IT_OUT}")
        else:
            kept[person] = sheet
    return [sheet for sheet in found if any(sheet is other for other in kept.values())]


def _holds_scores(roles: Roles) -> bool:
    """Beside others' scores, a `label` or a computed `similarity` is something else."""
    name = roles.table.header[roles.of["score"]]
    is_typed = are_typed_scores(roles.cells("score")) and not is_named(name, "label")
    return is_typed or is_named(name, "score")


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


def _criteria(sheet: Sheet) -> list[str]:
    """What the annotator typed on the tab of instructions."""
    rows = [row for tab in sheet.grid.other_tabs if tab.sheet == "Instructions" for row in tab.rows]
    typed = ([cell for cell in cells if cell not in own_files.INSTRUCTIONS] for _, cells in rows)
    return [line for cells in typed if (line := " ".join(" ".join(cells).split()))]


def _allowed_scale(sheet: Sheet) -> Scale | None:
    """What a workbook's data validation allows under `score`: a list, or a range."""
    for rule in sheet.markup.data_validations.dataValidation if sheet.markup else ():
        words = re.split('[",]', f"{rule.formula1},{rule.formula2}")
        allowed = [score for score in map(number, words) if score is not None]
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


def _settled(versions: list[tuple]) -> list[str]:
    """An item's cells: the sentences that match its id, and otherwise what most sheets have."""
    spellings = [Counter(filter(None, cells)) for cells in zip(*versions, strict=True)]
    cells = [max(counts, key=counts.__getitem__, default="") for counts in spellings]
    cells[0] = re.sub(r"^(\d+)[.,]0+$", r"\1", cells[0])
    for pair in product(spellings[1], spellings[2]):
        if own_files.matches_id(cells[0], *pair):
            cells[1:3] = pair
    return cells


def _check_items(
    versions: list[list[tuple[Sheet, int, tuple]]], settled: list[list[str]]
) -> list[str]:
    """Refuse sheets whose ids and sentences have come apart, and warn of an edited sentence."""
    items = list(zip(versions, settled, strict=True))
    shared = {tuple(cells[1:3]): item for item, cells in items if len(item) > 1}
    warnings, strangers = [], Counter[str]()
    for item, original in items:
        for sheet, row, cells in item:
            table = sheet.roles.table
            texts = (cells[1] or original[1], cells[2] or original[2])  # a sheet may lack them
            elsewhere = shared.get(texts, item) if all(texts) else item
            is_lost = all(other is not sheet for other, _, _ in elsewhere)
            if list(texts) != original[1:3]:
                likeness = SequenceMatcher(None, "".join(texts), "".join(original[1:3]), False)
                strangers[sheet.title] += elsewhere is not item or likeness.ratio() <= 0.8
                place = f"{sheet.title}, {table.where([row])}"
                warnings.append(f"{place}: the sentences differ from those that are used.")
            if strangers[sheet.title] > 1 or (is_lost and len(item) == 1):
                raise table.error(
                    row,
                    "the other sheets have other sentences for this id, or another id for them. "
                    f"Was one column sorted alone, or is this another batch? {_TAKE_IT_OUT}",
                )
    return warnings
