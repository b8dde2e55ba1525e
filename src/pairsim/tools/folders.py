"""Writing into a user's folder without harming anything that we did not write.

`files` writes one file safely; this module writes a set of files, whole or not at all. The folder
itself is never swapped for another, since it may hold the user's files or be their current one.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from pairsim.errors import RunError
from pairsim.files import ignore_in_git, naming

SCRATCH_FOLDERS = ".running-*"
_OUTGOING = "outgoing.json"  # beside the new files: those that they replace, with their checksums


@contextmanager
def scratch_for(job: str, folder: Path) -> Iterator[Path]:
    """Yield a scratch folder inside `folder`, unless another run is doing the same `job` there.

    Its name has this process's id, so a later run can remove what a killed run has left.
    """
    with TemporaryDirectory(f"-{job}", f".running-{os.getpid()}-", folder) as path:
        own = folder / Path(path).name  # spelt as `glob` spells it, also if `folder` is relative
        for other in set(folder.glob(SCRATCH_FOLDERS)) - {own}:
            process = re.match(r"\.running-(\d+)-", other.name)
            if process and not psutil.pid_exists(int(process[1])):
                shutil.rmtree(other, ignore_errors=True)
            elif process and other.name.endswith(f"-{job}"):
                raise RunError(
                    f"Another run of pairsim is writing to {folder} ({job}). Wait for it, or "
                    f"choose another --out. If none is running, delete {other.name} there."
                )
        yield own


@dataclass(frozen=True)
class SharedFolder:
    """A folder in which `.pairsim-<purpose>.json` lists our files, with their checksums.

    `backed_up` has the bytes of the user's files that we may replace, as a copy is kept.
    """

    path: Path
    purpose: str
    inputs: Collection[Path] = ()
    backed_up: Mapping[str, bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self._ready.is_dir():  # the machine stopped during the last write
            with scratch_for(self.purpose, self.path):
                _move_in(self._ready)

    def check_free(self, names: Iterable[str]) -> None:
        """Refuse if writing `names` would replace an input, or a file that is not as we left it."""
        ours = self.ours()
        for name in names:
            path = self.path / name
            if not os.path.lexists(path):  # a broken link exists too
                nearest = next(folder for folder in path.parents if os.path.lexists(folder))
                if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
                    raise RunError(f"Cannot write in {nearest}; choose another --out.")
            elif self._is_input(name):
                raise RunError(
                    f"{path} is an input and would be overwritten; choose another --out."
                )
            elif name not in ours:
                raise RunError(
                    f"{path} was not written by pairsim, or has been changed since. Move it away, "
                    "or choose another --out."
                )
            else:
                with _asking_to_close(path):
                    path.rename(path)  # changes nothing, but Windows refuses it for an open file

    def write(self, contents: Mapping[str, bytes], replace_all: bool = False) -> None:
        """Write all the files or none. `replace_all` also removes our other, unchanged files."""
        self.check_free(contents)
        self.ignore_in_git(contents)
        with scratch_for(self.purpose, self.path) as scratch:
            _move_in(self._ready)  # if another run was stopped since this one began
            draft = scratch / "draft"
            for name, content in self._files_of_draft(contents, replace_all).items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                with naming(self.path):
                    (draft / name).write_bytes(content)
            draft.rename(self._ready)  # from here on, a crash cannot stop the new files
            # A process of its own moves the files, and finishes even if this one is killed.
            command = [sys.executable, "-P", "-X", "utf8", "-m", __name__, str(self._ready)]
            mover = subprocess.Popen(command, stderr=subprocess.PIPE, start_new_session=True)
            _, message = mover.communicate()
            if mover.returncode:
                raise RunError(message.decode().strip() or f"Could not write to {self.path}.")

    def ours(self) -> dict[str, str]:
        """Return the checksum of each file that we may replace: it is still as we wrote it."""
        try:
            record = dict(json.loads(self._record.read_bytes())) if self._record.exists() else {}
            return _unchanged(self.path, record | _checksums(self.backed_up))
        except (ValueError, TypeError) as error:
            raise RunError(f"{self._record} is damaged; choose another --out.") from error

    def ignore_in_git(self, names: Iterable[str]) -> None:
        """Keep these files and folders out of git, with our own records."""
        top_level = sorted({Path(name).parts[0] for name in names})
        ignore_in_git(self.path, [".pairsim-*", SCRATCH_FOLDERS, *top_level])

    def _files_of_draft(self, contents: Mapping[str, bytes], replace_all: bool) -> dict[str, bytes]:
        """Return the new files, the new record, and the list of the files that they replace."""
        ours = self.ours()
        outgoing = {
            name: checksum
            for name, checksum in ours.items()
            if name in contents or (replace_all and not self._is_input(name))
        }
        if self._record.exists():
            outgoing |= _checksums({self._record.name: self._record.read_bytes()})
        files = {f"new/{name}": content for name, content in contents.items()}
        files[f"new/{self._record.name}"] = json.dumps(ours | _checksums(contents)).encode()
        files[_OUTGOING] = json.dumps(outgoing).encode()
        return files

    @property
    def _record(self) -> Path:
        return self.path / f".pairsim-{self.purpose}.json"

    @property
    def _ready(self) -> Path:
        return self.path / f".pairsim-{self.purpose}.new"

    def _is_input(self, name: str) -> bool:
        return any(map((self.path / name).samefile, self.inputs))


def _move_in(ready: Path) -> None:
    """Replace the old files. All go before a new one comes, and this may be run again."""
    if not ready.is_dir():
        return
    if (ready / _OUTGOING).exists():
        _move_out(ready)
    for source in sorted(ready.glob("new/**/*")):
        target = ready.parent / source.relative_to(ready / "new")
        if source.is_dir():
            target.mkdir(exist_ok=True)
        elif not os.path.lexists(target):  # or the user has saved it meanwhile
            shutil.move(source, target)
    shutil.rmtree(ready)


def _move_out(ready: Path) -> None:
    """Move the old files into `ready`. If one cannot be moved, put all back and give up."""
    folder = ready.parent
    outgoing = json.loads((ready / _OUTGOING).read_bytes())
    places = {name: ready / f"old-{number}" for number, name in enumerate(outgoing)}
    try:
        for name in _unchanged(folder, outgoing):
            with _asking_to_close(folder / name):
                (folder / name).rename(places[name])
    except RunError:
        for name, place in places.items():
            if place.exists():
                place.rename(folder / name)
        with scratch_for("abandoned", folder) as scratch:
            ready.rename(scratch / "draft")  # in one step, so that no later run takes it as ready
        raise
    (ready / _OUTGOING).unlink()


@contextmanager
def _asking_to_close(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RunError(
            f"Cannot replace {path} ({error.strerror or error}), so nothing was changed. If it is "
            "open in a program such as Excel, close it and run the command again."
        ) from error


def _unchanged(folder: Path, checksums: Mapping[str, str]) -> dict[str, str]:
    unchanged = {}
    for name, checksum in checksums.items():
        path = (folder / name).resolve()
        is_inside = path.is_relative_to(folder.resolve()) and path.is_file()
        with _asking_to_close(path):
            if is_inside and hashlib.sha256(path.read_bytes()).hexdigest() == checksum:
                unchanged[name] = checksum
    return unchanged


def _checksums(contents: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


if __name__ == "__main__":
    try:
        _move_in(Path(sys.argv[1]))
    except (RunError, OSError) as failure:
        sys.exit(str(failure))
