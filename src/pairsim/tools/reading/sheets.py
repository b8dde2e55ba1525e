"""Find the annotators' sheets among the files of a folder or the tabs of a workbook."""

import json
import re
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any

from pairsim.errors import DataError
from pairsim.tools.reading import own_files
from pairsim.tools.reading.cells import table_of
from pairsim.tools.reading.formats import Grid, read_grids
from pairsim.tools.reading.names import TEXTS, is_named, key_of
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.roles import Roles, columns_of_ratings, named_roles
from pairsim.tools.reading.values import (
    MISSING,
    answers_in,
    are_typed_scores,
    parse_number,
    word_key,
)

_LITTER = r"~\$.*|\.~lock\..*#|\._.*|\.[^.]*|\.pairsim-.*|Thumbs\.db|desktop\.ini|__MACOSX"
_OUR_FILES = "(gold|disputes|candidates|aligned|predictions|heldout|errors).*"
_TABLES = {".csv", ".tsv", ".xlsx", ".xls", ".ods", ".numbers", ".jsonl"}
_NOBODYS_TAB = r"(pairs|sheet|feuille?|tabelle|hoja|batch|part|round)\d*|"
_VERSION = re.compile(
    r"^(cop(y of|ie de)|backup of) |(\s?\(\d+\)|(^|[\s._(-]+)(cop(y|ie)|kopie|backup|bak|finale?"
    r"|sauvegarde|old|new|latest|draft|done|fixed|updated|edited|revised|corrected|corrig[ée]e?"
    r"|(?<!^)v ?\d+|version ?\d+)([ _]?\d+)?\)?)+$",
    re.IGNORECASE,
)
TAKE_IT_OUT = "Correct it, or remove it."
_NO_SHEET = f"a sheet needs the columns id and score. {TAKE_IT_OUT}"


@dataclass(eq=False)
class Sheet:
    """One annotator's file or tab. `aside` says why it is out of the way, as in a subfolder."""

    annotator: str
    title: str
    path: Path
    grid: Grid
    roles: Roles
    aside: str
    criteria: list[str]

    @cached_property
    def answers(self) -> dict[Any, Any]:
        """The scores by id, without regard to how either is spelt: 4.0 is 4."""
        scores = answers_in(self.roles.cells("score"), self.roles.options)
        rows = zip(map(word_key, self.roles.cells("id")), map(word_key, scores), strict=True)
        return {item: score for item, score in rows if score not in MISSING - {"none"}}

    @cached_property
    def markup(self) -> Any:
        """The tab as openpyxl sees it, with its data validation and the notes stuck on cells."""
        if not self.grid.sheet:
            return None
        from openpyxl import load_workbook  # slow to import

        # It opens no other format than xlsx, and warns of styles that it does not know.
        with suppress(Exception), warnings.catch_warnings(action="ignore"):
            return load_workbook(self.path)[self.grid.sheet]


def sheets_in_folder(folder: Path, options: Options, unused: list[str]) -> list[Sheet]:
    """The sheets in a folder, or in its folder `sheets`. All else is added to `unused`."""
    home = folder / "sheets" if (folder / "sheets").is_dir() else folder
    sheets: list[Sheet] = []
    waiting = sorted(folder.iterdir())
    for path in waiting:
        name, is_table = str(path.relative_to(folder)), path.suffix.lower() in _TABLES
        if re.fullmatch(_LITTER, path.name) or _is_of_a_report(path):
            unused.append(f"{name} (hidden, or a program's own)")
        elif path.is_dir() and not path.is_symlink() or path == home:
            waiting += sorted(path.iterdir())
        elif not path.is_file() or not (is_table or path.parent == home):
            unused.append(f"{name} (not a sheet)")
        else:
            try:
                found = sheets_in_file(path, read_grids(path, options, False), options, unused)
            except DataError:
                if is_table and path.parent == home:
                    raise
                unused.append(f"{name} (not a sheet)")
                continue
            for sheet in found:
                if len(found) == 1 or any(map(_is_nobodys_tab, found)):
                    sheet.annotator = path.stem
                if path.parent != home:
                    sheet.aside = f"lies outside {home}"
            sheets += found
    return sheets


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
    """The sheets in a file, each named after its tab. Other tables are added to `unused`."""
    sheets, tables = [], [grid for grid in grids if not grid.aside]
    for grid in grids:
        title = path.name if tables == [grid] else f"{path.name}, {grid.sheet}"
        try:
            roles = _roles_of_a_sheet(path, grid, options)
        except DataError:
            if grid.aside or grid.sheet == "Instructions":
                continue
            raise
        if roles:
            aside = "is hidden" if grid.aside else ""
            sheets.append(Sheet(grid.sheet, title, path, grid, roles, aside, _criteria(grids)))
        elif not grid.aside:
            unused.append(f"{title} (it holds nobody's scores)")
    return sheets


def _criteria(grids: list[Grid]) -> list[str]:
    """What the annotator typed on the tab of instructions."""
    rows = [cells for tab in grids if tab.sheet == "Instructions" for _, cells in tab.rows]
    typed = ([cell for cell in cells if cell not in own_files.INSTRUCTIONS] for cells in rows)
    return [line for cells in typed if (line := " ".join(" ".join(cells).split()))]


def _roles_of_a_sheet(path: Path, grid: Grid, options: Options) -> Roles | None:
    """The roles of a sheet's columns; None for a table that holds nobody's scores."""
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
            raise table.refusal(_NO_SHEET)
        return None
    notes = []
    for row, cells in enumerate(zip(*map(roles.cells, ["id", "score", *TEXTS]), strict=True)):
        item, given, *texts = cells
        is_bare_id = " " not in item and (given or not roles.has(*TEXTS))
        if not (all(texts) or (item and (is_bare_id or parse_number(given) is not None))):
            notes.append(row)
    roles.table = roles.table.without(notes, "a note, not an item")
    return roles


def are_on_the_same_items(tabs: list[Grid], options: Options) -> bool:
    """Whether two tabs share an item. Sentences decide, as training and test ids may be equal."""
    tables = [named_roles(table_of(tab, options, False, ragged=True), options) for tab in tabs]
    for one, other in combinations(tables, 2):
        role = "text_a" if one.has("text_a") and other.has("text_a") else "id"
        if any(set(one.cells(role)) & set(other.cells(role))):
            return True
    return False


def one_for_each_annotator(found: list[Sheet], unused: list[str]) -> list[Sheet]:
    """The sheets to use: neither unfilled ones, nor backups with the scores of another sheet."""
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
            raise DataError(f"{table.place}: this filled sheet {sheet.aside}. {TAKE_IT_OUT}")
        elif first or not person:
            first = first or found[0]
            raise DataError(
                f"{table.place}: a second sheet named {first.annotator!r}, beside {first.title}. "
                "Keep one for each rater; if they are two people's, give each that person's name."
            )
        elif has_scores and not _holds_scores(sheet.roles):
            raise table.refusal(_NO_SHEET)
        else:
            kept[person] = sheet
    return [sheet for sheet in found if sheet in kept.values()]


def _holds_scores(roles: Roles) -> bool:
    """Whether a person typed the scores. A `label` or a computed `similarity` is not that."""
    name = roles.table.header[roles.of["score"]]
    is_typed = are_typed_scores(roles.cells("score")) and not is_named(name, "label")
    return is_typed or is_named(name, "score")
