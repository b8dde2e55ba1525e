"""Writing into a user's folder without harming anything that we did not write.

`files` writes one file safely; this module writes a set of files, whole or not at all. The folder
itself is never swapped for another, since it may hold the user's files or be their current one.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsim.errors import RunError
from pairsim.files import ignore_in_git, naming

_OUTGOING = "outgoing.json"  # beside the new files: those that they replace, with their checksums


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

    def write(self, contents: Mapping[str, bytes], replace_all: bool = False) -> None:
        """Write all the files or none. `replace_all` also removes our other, unchanged files."""
        self.check_free(contents)
        ours = self.ours()
        outgoing = {
            name: checksum
            for name, checksum in ours.items()
            if name in contents or (replace_all and not self._is_input(name))
        }
        record = ours | _checksums(contents)
        self.ignore_in_git(contents)
        if self._record.exists():
            outgoing |= _checksums({self._record.name: self._record.read_bytes()})
        files = {f"new/{name}": content for name, content in contents.items()}
        files[f"new/{self._record.name}"] = json.dumps(record).encode()
        files[_OUTGOING] = json.dumps(outgoing).encode()
        self._prepare(files)
        if len(contents) == 1:
            _move_in(self._ready)
            return
        # A process of its own moves the files, and finishes even if this one is killed.
        command = [sys.executable, "-P", "-m", __name__, str(self._ready)]
        if subprocess.Popen(command, start_new_session=True).wait():
            raise RunError(f"Could not replace the files in {self.path}. The next run will finish.")

    def ours(self) -> dict[str, str]:
        """The checksum of each file that we may replace: those still just as we wrote them."""
        try:
            record = dict(json.loads(self._record.read_bytes())) if self._record.exists() else {}
            return _unchanged(self.path, record | _checksums(self.backed_up))
        except (ValueError, TypeError) as error:
            raise RunError(f"{self._record} is damaged; choose another --out.") from error

    def ignore_in_git(self, names: Iterable[str]) -> None:
        """Keep these files and folders out of git, with our own records."""
        ignore_in_git(self.path, sorted({".pairsim-*", *(Path(name).parts[0] for name in names)}))

    def _prepare(self, files: Mapping[str, bytes]) -> None:
        """Until the last line, a failure leaves the old files; after it, the new ones will come."""
        for abandoned in self.path.glob(f"{self._ready.name}-*"):
            shutil.rmtree(abandoned)
        with TemporaryDirectory(prefix=f"{self._ready.name}-", dir=self.path) as scratch:
            draft = Path(scratch, "draft")
            for name in files:
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
            with naming(self.path):
                for name, content in files.items():
                    (draft / name).write_bytes(content)
            draft.rename(self._ready)

    @property
    def _record(self) -> Path:
        return self.path / f".pairsim-{self.purpose}.json"

    @property
    def _ready(self) -> Path:
        return self.path / f".pairsim-{self.purpose}.new"

    def _is_input(self, name: str) -> bool:
        return any(map((self.path / name).samefile, self.inputs))


def _move_in(ready: Path) -> None:
    """Every old file goes before a new one comes, so the two never mix. It may be run again."""
    folder = ready.parent
    if (ready / _OUTGOING).exists():
        for name in _unchanged(folder, json.loads((ready / _OUTGOING).read_bytes())):
            (folder / name).unlink()
        (ready / _OUTGOING).unlink()
    for source in sorted(ready.glob("new/**/*")):
        target = folder / source.relative_to(ready / "new")
        if source.is_dir():
            target.mkdir(exist_ok=True)
        elif not os.path.lexists(target):  # or the user has saved it meanwhile
            shutil.move(source, target)
    shutil.rmtree(ready)


def _unchanged(folder: Path, checksums: Mapping[str, str]) -> dict[str, str]:
    unchanged = {}
    for name, checksum in checksums.items():
        path = (folder / name).resolve()
        is_inside = path.is_relative_to(folder.resolve()) and path.is_file()
        if is_inside and hashlib.sha256(path.read_bytes()).hexdigest() == checksum:
            unchanged[name] = checksum
    return unchanged


def _checksums(contents: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}


if __name__ == "__main__":
    _move_in(Path(sys.argv[1]))
