"""Run a notebook in a scratch folder, so that the output folder gains its files whole or never."""

import itertools
import shutil
import time
from pathlib import Path
from typing import Any

from tqdm import tqdm

from pairsim.corpora.sources import checksum_of
from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, ignore_in_git, replacing, write_text
from pairsim.tools.folders import SCRATCH_FOLDERS, scratch_for
from pairsim.tools.running.execute import NotebookError, execute

_CHECKSUMS = ".pairsim-run"  # a folder with the checksum of each notebook as we saved it


def prepare(out: Path) -> None:
    """Make the output folder, with the glossary and the references, to which notebooks link."""
    ignore_in_git(out, [SCRATCH_FOLDERS, _CHECKSUMS, "failed_*.ipynb", "**/*.edited-*"])
    for page in NOTEBOOKS.glob("*.md"):
        ignore_in_git(out, [f"notebooks/{page.name}"])
        copy = out / "notebooks" / page.name
        if not (copy.exists() and checksum_of(copy) == checksum_of(page)):
            _put(page, copy, out)


def run_notebook(
    source: Path, place: Path, out: Path, parameters: dict[str, Any], shared: bool
) -> list[Path]:
    """Save the executed `source` at `place` in `out`; return the places of all that it wrote."""
    start = time.monotonic()
    failed = out / f"failed_{source.name}"
    with scratch_for(source.name, out) as stage:
        if (out / "results").is_dir():  # the notebook may read what others wrote
            shutil.copytree(out / "results", stage / "results")
        before = _times_of_change(stage)
        try:
            execute(source, stage / place, parameters | {"out_dir": str(stage)}, shared)
        except NotebookError as error:
            if not (stage / place).exists():
                raise
            _put(stage / place, failed, out)
            raise RunError(f"{error}\nThe traceback is in {failed}") from error

        written = [file for file, _ in _times_of_change(stage) - before]
        ignore_in_git(out, [file.as_posix() for file in written])
        for file in written:
            if file == place:
                _put(stage / file, out / file, out)
            else:
                (out / file).parent.mkdir(parents=True, exist_ok=True)
                (stage / file).replace(out / file)
    _make_way(failed, out)
    tqdm.write(f"{source.stem}: {time.monotonic() - start:.0f} s")
    return written


def _times_of_change(folder: Path) -> set[tuple[Path, int]]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {(file.relative_to(folder), file.stat().st_mtime_ns) for file in files}


def _put(new: Path, target: Path, out: Path) -> None:
    """Copy a notebook or a page into place, without losing the user's edits to the old one."""
    with replacing(target) as scratch:
        shutil.copyfile(new, scratch)
        _make_way(target, out)
        write_text(out / _CHECKSUMS / target.name, checksum_of(new))


def _make_way(path: Path, out: Path) -> None:
    """Remove a file that is just as we saved it. Any other is kept, under a new name."""
    if not path.exists():
        return
    record = out / _CHECKSUMS / path.name
    if record.exists() and record.read_text("utf-8") == checksum_of(path):
        path.unlink()
        return
    names = (path.with_suffix(f".edited-{number}{path.suffix}") for number in itertools.count(1))
    kept = path.rename(next(name for name in names if not name.exists()))
    tqdm.write(f"{path.name} may contain your edits, so it is kept as {kept}")
