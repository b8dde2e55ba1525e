"""Run a notebook in a scratch folder, so that the output folder gains its files whole or never."""

import itertools
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from pairsim.corpora.sources import checksum_of
from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, ignore_in_git, write_text
from pairsim.tools.running.execute import NotebookError, execute

_CHECKSUMS = ".pairsim-run"  # a folder with the checksum of each notebook as we saved it


def prepare(out: Path) -> None:
    """Make the output folder, clear what killed runs left there, and add the glossary."""
    pages = list(NOTEBOOKS.glob("*.md"))  # the notebooks link to the glossary and the references
    hidden = [".running-*", _CHECKSUMS, "failed_*.ipynb", "**/*.edited-*.ipynb"]
    ignore_in_git(out, [*hidden, *(f"notebooks/{page.name}" for page in pages)])
    for stage in out.glob(".running-*"):
        process = stage.name.split("-")[1]
        if not (process.isdigit() and psutil.pid_exists(int(process))):
            shutil.rmtree(stage, ignore_errors=True)
    for page in pages:
        copy = out / "notebooks" / page.name
        if not (copy.exists() and checksum_of(copy) == checksum_of(page)):
            with _scratch_folder(out) as scratch:
                _put(shutil.copyfile(page, Path(scratch, page.name)), copy, out)


@contextmanager
def reserving(notebooks: list[Path], out: Path) -> Iterator[None]:
    """Refuse if another run has one of these notebooks in `out`, since the results would mix."""
    with _scratch_folder(out) as scratch:
        for notebook in notebooks:
            Path(scratch, notebook.name).touch()
            for marker in out.glob(f".running-*/{notebook.name}"):
                if marker.parent != Path(scratch):
                    raise RunError(
                        f"another run is writing {notebook.stem} to {out}. Wait for it, or choose "
                        f"another --out. If there is no such run, delete {marker.parent}."
                    )
        yield


def _scratch_folder(out: Path) -> tempfile.TemporaryDirectory[str]:
    """Its name has this process's id, so that a later run can tell whether it is still in use."""
    return tempfile.TemporaryDirectory(prefix=f".running-{os.getpid()}-", dir=out)


def run_notebook(
    source: Path, place: Path, out: Path, parameters: dict[str, Any], shared: bool
) -> list[Path]:
    """Save the executed `source` at `place` in `out`; return the places of all that it wrote."""
    start = time.monotonic()
    failed = out / f"failed_{source.name}"
    with _scratch_folder(out) as scratch:
        stage = Path(scratch)
        if (out / "results").is_dir():  # the notebook may read what others wrote
            shutil.copytree(out / "results", stage / "results")
        before = _times_of_change(stage)
        try:
            execute(source, stage / place, parameters | {"out_dir": scratch}, shared=shared)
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
    """Move a notebook or a page into place, without losing the user's edits to the old one."""
    target.parent.mkdir(parents=True, exist_ok=True)
    _make_way(target, out)
    write_text(out / _CHECKSUMS / target.name, checksum_of(new))
    new.replace(target)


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
