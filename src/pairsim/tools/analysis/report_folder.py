"""The folder of a report. It may hold an adjudicator's decisions, which no new report may lose."""

import glob
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from pairsim.errors import DataError, RunError
from pairsim.files import output_folder, replacing
from pairsim.tools.analysis.dispute_list import NEW_SCORE, REASON, UNDO, Verdict
from pairsim.tools.analysis.filled_list import Row, read_lists
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.folders import SharedFolder

_ARCHIVE = "adjudicated"  # the subfolder that keeps a copy of each list that was used or replaced
_LISTS = ("disputes.xlsx", "disputes.csv", "gold.csv")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")


class Decision(NamedTuple):
    item: int
    verdict: Verdict
    row: Row
    path: Path


class DecisionsLeftOutError(RunError):
    """The run would drop decisions, unless it gets the `missing` lists, not the `outdated`."""

    def __init__(self, missing: list[Path], outdated: set[Path]) -> None:
        self.missing, self.outdated = missing, outdated
        super().__init__(
            f"This run would drop decisions that are in {' and '.join(map(str, missing))}. To "
            f"start afresh, choose another --out. To withdraw a decision, write {UNDO!r} as its "
            "new score."
        )


class ReportFolder:
    """The folder `out_dir`, or else `build/analysis/<name of the file>`.

    It holds two kinds of decision. The *applied* ones are in the lists as the last run wrote them:
    this run must decide those items too, and `changes` says where it decides differently. The
    *typed* ones are in files that the user has saved since: this run must apply them as they are.
    """

    def __init__(self, inputs: Inputs, out_dir: str | Path | None) -> None:
        self.path = _choose_path(inputs, out_dir)
        self.shared = SharedFolder(self.path, "analyse", inputs.never_replaced)
        ours = {self.path / name for name in self.shared.ours()}
        self._at_start = self._lists()
        other_tables = self._other_tables(inputs, ours) if inputs.campaign else []
        applied: dict[int, Decision] = {}
        typed: list[Decision] = []
        for path in [*self._at_start, *other_tables]:
            for decision in _decisions_in(path, inputs):
                if path in ours:  # our lists repeat each other, so the first is enough
                    applied.setdefault(decision.item, decision)
                else:
                    typed.append(decision)
        now = inputs.adjudication
        _check_none_is_lost(applied, typed, now.verdicts if now else {}, ours & {*self._at_start})

        self.changes = []
        to_copy = {decision.path for decision in typed}
        for item, verdict, row, path in applied.values():
            if now and now.verdicts.get(item, UNDO) != verdict:
                name, later = now.campaign.items.at[item, "id"], now.rows[item][NEW_SCORE]
                self.changes.append(
                    f"An earlier decision is replaced: {name} changes from {row[NEW_SCORE]} to "
                    f"{later}."
                )
                to_copy.add(path)
            if now and row[REASON] not in now.reasons.get(item, ""):
                to_copy.add(path)
        self._to_copy = {path: path.read_bytes() for path in sorted(to_copy)}
        copied = {path.name: self._at_start[path] for path in to_copy.intersection(self._at_start)}
        self.shared = replace(self.shared, backed_up=copied)

    def write(self, files: dict[str, bytes], replace_all: bool = False) -> None:
        """Copy the lists that were used or changed into the archive, then write these files."""
        if self._lists() != self._at_start:
            raise RunError(
                f"A list in {self.path} was saved again during this run, by you or by another run "
                "of pairsim. Run the analysis again."
            )
        self.shared.check_free(files)
        self.shared.ignore_in_git([_ARCHIVE])
        archive = self.path / _ARCHIVE
        for path, content in self._to_copy.items():
            stem = glob.escape(path.stem)
            number = next(n for n in count(1) if not any(archive.glob(f"{stem}-{n}.*")))
            copy = archive / f"{path.stem}-{number}{path.suffix}"
            with replacing(copy) as scratch:
                scratch.write_bytes(content)
            print(f"A copy of {path.name}, as it was before this run, is kept as {copy}")
        self.shared.write(files, replace_all)

    def _lists(self) -> dict[Path, bytes]:
        """Return the contents of the lists that a report replaces."""
        paths = [self.path / name for name in _LISTS]
        return {path: path.read_bytes() for path in paths if path.is_file()}

    def _other_tables(self, inputs: Inputs, ours: set[Path]) -> list[Path]:
        """Return the files in which a list may have been saved under another name.

        They are the user's tables in this folder, and newer files named like a given list.
        """
        found = set(self.path.glob("*"))
        for given in inputs.adjudicated_files:
            namesakes = given.parent.glob(f"{glob.escape(given.stem)}.*")
            newer = {path for path in namesakes if path.stat().st_mtime > given.stat().st_mtime}
            found.update(map(Path.resolve, newer))
        found -= {*ours, *self._at_start, *map(Path.resolve, inputs.never_replaced)}
        tables = [path for path in found if path.suffix.lower() in _TABLES and path.is_file()]
        used = {path.read_bytes() for path in self.path.glob(f"{_ARCHIVE}/*") if path.is_file()}
        return sorted(path for path in tables if path.read_bytes() not in used)


def _choose_path(inputs: Inputs, out_dir: str | Path | None) -> Path:
    """Return `out_dir`, or the default folder, numbered if another input's report is there."""
    file = inputs.first.path.resolve()
    folder = usual = output_folder(out_dir, f"build/analysis/{file.stem}")
    # Older reports name their input only in their notebook.
    marks = [inputs.source, json.dumps(f"file = {str(file)!r}", ensure_ascii=False)[:-1]]
    for number in count(2):
        records = [*folder.glob("provenance.json"), *folder.glob("report.ipynb")]
        text = "".join(record.read_text("utf-8", "replace") for record in records)
        if out_dir is not None or not records or any(mark in text for mark in marks):
            break
        folder = Path(f"{usual}-{number}")
    return folder


def _decisions_in(path: Path, inputs: Inputs) -> Iterator[Decision]:
    """Yield a file's decisions. One that the report will not replace may be any other table."""
    campaign, will_be_replaced = inputs.campaign, path.name in _LISTS
    try:
        lists = read_lists(path, inputs.options.encoding)
    except DataError:
        if will_be_replaced:
            raise
        return
    for row in chain(*lists.values()):
        if not row[NEW_SCORE]:
            continue
        if campaign and len(items := campaign.find(row)) == 1:
            if (verdict := row.verdict(campaign.scale)) is not None:
                yield Decision(items[0], verdict, row, path)
        elif will_be_replaced:
            raise RunError(
                f"{row.place} has a decision on another item than those of this run. Move that "
                "file away, or choose another --out."
            )


def _check_none_is_lost(
    applied: dict[int, Decision],
    typed: list[Decision],
    verdicts: dict[int, Verdict],
    ours: set[Path],
) -> None:
    """Refuse `verdicts` that lack a typed decision, or the item of an applied one in `ours`."""
    before = {item: decision.verdict for item, decision in applied.items()}
    unused = {
        path
        for item, verdict, _, path in typed
        if verdict not in (verdicts.get(item), before.get(item))
    }
    dropped = {
        path
        for item, verdict, _, path in applied.values()
        if item not in verdicts and verdict != UNDO
    }
    # A saved list may change a decision, so it takes the place of the lists that it came from.
    if unused and applied.keys() <= {each.item for each in typed if each.path in unused}:
        raise DecisionsLeftOutError(sorted(unused), outdated=ours)
    if unused or dropped:
        raise DecisionsLeftOutError(sorted(unused | dropped), outdated=set())
