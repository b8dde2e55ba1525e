"""The decisions that a report's folder already holds, none of which a new report may lose."""

from dataclasses import replace
from itertools import count
from pathlib import Path

from pairsim.errors import RunError
from pairsim.files import replacing
from pairsim.tools.analysis.dispute_list import NEW_SCORE, REASON, UNDO
from pairsim.tools.analysis.filled_list import read_lists
from pairsim.tools.analysis.study import Study
from pairsim.tools.folders import SharedFolder

ARCHIVE = "adjudicated"  # the subfolder that keeps each list which a new one replaces
_LISTS = ("disputes.xlsx", "disputes.csv", "gold.csv")


class DecisionsLeftOutError(RunError):
    """The run would drop decisions, unless all these `files` are given to `--adjudicated` too."""

    def __init__(self, files: list[Path]) -> None:
        self.files = files
        super().__init__(
            f"This run would drop decisions that are in {' and '.join(map(str, files))}. To start "
            f"afresh, choose another --out; to withdraw one, write {UNDO!r} as its new score."
        )


class EarlierDecisions:
    """Checks `study` against the lists in `folder`. `changes` names the decisions that give way."""

    def __init__(self, folder: SharedFolder, study: Study) -> None:
        self.changes: list[str] = []
        self._seen: set[int] = set()
        as_written = folder.ours()
        to_keep, left_out = {}, []
        for name in sorted(_LISTS, key=as_written.__contains__):  # the edited ones first
            path, is_edited = folder.path / name, name not in as_written
            if not path.is_file():
                continue
            is_given = any(map(path.samefile, study.adjudicated_files))
            lost, changed = (False, False) if is_given else self._compare(study, path, is_edited)
            if lost:
                left_out.append(path)
            elif changed or (is_given and is_edited):
                to_keep[name] = path.read_bytes()
        if left_out:
            raise DecisionsLeftOutError(left_out)
        self.folder = replace(folder, backed_up=to_keep)

    def _compare(self, study: Study, path: Path, is_edited: bool) -> tuple[bool, bool]:
        """Whether the run would lose a decision of this file, and whether it needs a copy kept."""
        campaign, now = study.campaign, study.adjudication
        lost = changed = False
        lists = read_lists(path).values()
        for row in [row for rows in lists for row in rows if row[NEW_SCORE]]:
            if campaign is None or len(found := campaign.find(row)) != 1:
                raise RunError(f"{row.place} decides on another item. Choose another --out.")
            item, earlier = found[0], row.verdict(campaign.scale)
            if earlier is None or (item in self._seen and not is_edited):
                continue  # the files that we wrote repeat each other
            self._seen.add(item)
            if now is None or item not in now.verdicts:
                lost |= is_edited or earlier != UNDO
            elif now.verdicts[item] == earlier:
                changed |= is_edited or row[REASON] not in now.reasons.get(item, "")
            elif is_edited:
                lost = True
            else:
                changed, name, later = True, campaign.items.at[item, "id"], now.rows[item]
                self.changes.append(f"{name} changes from {row[NEW_SCORE]} to {later[NEW_SCORE]}.")
        return lost, changed

    def write(self, contents: dict[str, bytes], replace_all: bool = False) -> list[Path]:
        """Copy the files to keep into the archive, then write. Returns where they went."""
        if saved_again := self.folder.backed_up.keys() - self.folder.ours().keys():
            raise RunError(f"{min(saved_again)} was saved again during the run. Run it once more.")
        self.folder.check_free(contents)
        self.folder.ignore_in_git([*contents, ARCHIVE])
        archive, kept = self.folder.path / ARCHIVE, []
        for name, content in self.folder.backed_up.items():
            stem, suffix = name.split(".")
            number = next(n for n in count(1) if not any(archive.glob(f"{stem}-{n}.*")))
            kept.append(archive / f"{stem}-{number}.{suffix}")
            with replacing(kept[-1]) as scratch:
                scratch.write_bytes(content)
        self.folder.write(contents, replace_all)
        self.folder = replace(self.folder, backed_up={})
        return kept
