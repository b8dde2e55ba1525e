"""The decisions that a report's folder already holds, none of which a new report may lose."""

import glob
from dataclasses import replace
from itertools import count
from pathlib import Path

from pairsim.errors import DataError, RunError
from pairsim.files import replacing
from pairsim.tools.analysis.dispute_list import NEW_SCORE, REASON, UNDO, Verdict
from pairsim.tools.analysis.filled_list import Row, read_lists
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.folders import SharedFolder

ARCHIVE = "adjudicated"  # the subfolder that keeps a copy of each list that was used or replaced
_LISTS = ("disputes.xlsx", "disputes.csv", "gold.csv")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls", ".ods")
Decisions = dict[int, tuple[Verdict, Row]]  # by item


class DecisionsLeftOutError(RunError):
    """The run would drop decisions, unless it gets the `missing` lists, not the `outdated`."""

    def __init__(self, missing: list[Path], outdated: list[Path]) -> None:
        self.missing, self.outdated = missing, outdated
        super().__init__(
            f"This run would drop decisions that are in {' and '.join(map(str, missing))}. To "
            f"start afresh, choose another --out. To withdraw a decision, write {UNDO!r} as its "
            "new score."
        )


class EarlierDecisions:
    """Refuses `inputs` that lack a decision in `folder`. `changes` lists those that they replace.

    A list is either unchanged since pairsim wrote it, or saved by the user. Only a decision that
    differs from the unchanged lists is the user's new work.
    """

    def __init__(self, folder: SharedFolder, inputs: Inputs) -> None:
        self.changes: list[str] = []
        self._to_copy: dict[Path, bytes] = {}
        ours = folder.ours()
        unchanged = [folder.path / name for name in _LISTS if name in ours]
        saved = _saved_lists(folder, inputs)
        found = {path: _decisions_in(path, inputs) for path in unchanged + saved}
        given = {path.resolve(): path for path in inputs.adjudicated_files}

        left_out = []
        written: dict[int, Verdict] = {}
        for path, decisions in found.items():
            new = {item: each for item, each in decisions.items() if each[0] != written.get(item)}
            if path in unchanged:
                written |= {item: verdict for item, (verdict, _) in new.items()}
            is_given = path.resolve() in given
            if not is_given and _would_lose(new, inputs, is_users_work=path in saved):
                left_out.append(path)
            elif (decisions or is_given) if path in saved else self._are_replaced(new, inputs):
                self._to_copy[path] = path.read_bytes()
        if left_out:
            # A saved list may change a decision, so it takes the place of the list it came from.
            redone = {item for path in left_out if path in saved for item in found[path]}
            outdated = [path for path in unchanged if found[path].keys() <= redone]
            raise DecisionsLeftOutError(
                [path for path in left_out if path not in outdated],
                [given[path] for path in outdated if path in given],
            )

        lists = [folder.path / name for name in _LISTS]
        backed_up = {path.name: self._to_copy[path] for path in lists if path in self._to_copy}
        self.folder = replace(folder, backed_up=backed_up)
        self._at_start = self._lists_now()

    def _are_replaced(self, decisions: Decisions, inputs: Inputs) -> bool:
        """Return whether the run changes a decision or its reason, and add that to `changes`."""
        now, n_before, loses_a_reason = inputs.adjudication, len(self.changes), False
        for item, (verdict, row) in decisions.items():
            if now is None or item not in now.verdicts:
                continue
            loses_a_reason |= row[REASON] not in now.reasons.get(item, "")
            if now.verdicts[item] != verdict:
                name, later = now.campaign.items.at[item, "id"], now.rows[item]
                self.changes.append(f"{name} changes from {row[NEW_SCORE]} to {later[NEW_SCORE]}.")
        return loses_a_reason or len(self.changes) > n_before

    def _lists_now(self) -> dict[str, str | None]:
        ours = self.folder.ours()
        return {name: ours.get(name) for name in _LISTS}

    def write(self, contents: dict[str, bytes], replace_all: bool = False) -> dict[Path, Path]:
        """Copy the earlier lists into the archive, then write. Return each list's copy."""
        if self._lists_now() != self._at_start:
            raise RunError(
                f"A list in {self.folder.path} was saved again during this run, by you or by "
                "another run of pairsim. Run the command again."
            )
        self.folder.check_free(contents)
        self.folder.ignore_in_git([*contents, ARCHIVE])
        archive, copies = self.folder.path / ARCHIVE, {}
        for path, content in self._to_copy.items():
            stem = glob.escape(path.stem)
            number = next(n for n in count(1) if not any(archive.glob(f"{stem}-{n}.*")))
            copies[path] = archive / f"{path.stem}-{number}{path.suffix}"
            with replacing(copies[path]) as scratch:
                scratch.write_bytes(content)
        self.folder.write(contents, replace_all)
        self.folder, self._to_copy = replace(self.folder, backed_up={}), {}
        self._at_start = self._lists_now()
        return copies


def _saved_lists(shared: SharedFolder, inputs: Inputs) -> list[Path]:
    """Return the files that may hold the user's decisions, under whatever name they were saved.

    They are the tables in the report's folder, and newer files named like a given list.
    """
    folder, ours = shared.path, shared.ours()
    edited = [folder / name for name in _LISTS if name not in ours and (folder / name).is_file()]
    if inputs.campaign is None:
        return edited
    others = {path for path in folder.glob("*") if path.name not in [*ours, *_LISTS]}
    for given in inputs.adjudicated_files:
        if given.parent.resolve() != folder:
            namesakes = given.parent.glob(f"{glob.escape(given.stem)}.*")
            others |= {path for path in namesakes if path.stat().st_mtime > given.stat().st_mtime}
    others -= {path.resolve() for path in shared.inputs}
    already_used = {path.read_bytes() for path in folder.glob(f"{ARCHIVE}/*") if path.is_file()}
    tables = [path for path in sorted(others) if path.suffix.lower() in _TABLES and path.is_file()]
    return edited + [path for path in tables if path.read_bytes() not in already_used]


def _decisions_in(path: Path, inputs: Inputs) -> Decisions:
    """Return a file's decisions. One that the report will not replace may be any other table."""
    campaign, will_be_replaced = inputs.campaign, path.name in _LISTS
    try:
        lists = read_lists(path, inputs.options.encoding)
    except DataError:
        if will_be_replaced:
            raise
        return {}
    decisions = {}
    for row in [row for rows in lists.values() for row in rows if row[NEW_SCORE]]:
        if campaign is None or len(items := campaign.find(row)) != 1:
            if will_be_replaced:
                raise RunError(
                    f"{row.place} has a decision on another item than those of this run. Move "
                    "that file away, or choose another --out."
                )
        elif (verdict := row.verdict(campaign.scale)) is not None:
            decisions[items[0]] = verdict, row
    return decisions


def _would_lose(decisions: Decisions, inputs: Inputs, is_users_work: bool) -> bool:
    """Return whether the run lacks one of the decisions. It may change those of an earlier run."""
    now = inputs.adjudication.verdicts if inputs.adjudication else {}
    if is_users_work:
        return any(now.get(item) != verdict for item, (verdict, _) in decisions.items())
    return any(item not in now and verdict != UNDO for item, (verdict, _) in decisions.items())
