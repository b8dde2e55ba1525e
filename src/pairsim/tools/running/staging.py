"""Run a notebook in a scratch folder, so that the output folder gains its files whole or never."""

import itertools
import os
import shutil
import tempfile
import time
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from pairsim.corpora.sources import checksum_of
from pairsim.errors import RunError
from pairsim.files import ignore_in_git, write_text
from pairsim.tools.running.execute import NotebookError, execute

_CHECKSUMS = ".pairsim-run"  # a folder with the checksum of each notebook as we saved it


def prepare(out: Path) -> None:
    """Make the output folder, and clear the scratch folders of runs that were killed."""
    ignore_in_git(out, [".running-*", _CHECKSUMS, "failed_*.ipynb", "**/*.edited-*.ipynb"])
    for stage in out.glob(".running-*"):
        process = stage.name.split("-")[1]
        if not (process.isdigit() and psutil.pid_exists(int(process))):
            shutil.rmtree(stage, ignore_errors=True)


def run_notebook(
    source: Path, place: Path, out: Path, parameters: dict[str, Any], shared: bool
) -> list[Path]:
    """Save the executed `source` at `place` in `out`; return the places of all that it wrote."""
    start = time.monotonic()
    failed = out / f"failed_{source.name}"
    with tempfile.TemporaryDirectory(prefix=f".running-{os.getpid()}-", dir=out) as scratch:
        stage = Path(scratch)
        if (out / "results").is_dir():  # the notebook may read what others wrote
            shutil.copytree(out / "results", stage / "results")
        before = _times_of_change(stage)
        try:
            execute(source, stage / place, parameters | {"out_dir": scratch}, shared=shared)
        except NotebookError as error:
            if not (stage / place).exists():
                raise
            _put_notebook(stage / place, failed, out)
            raise RunError(f"{error}\nThe traceback is in {failed}") from error

        written = [file for file, _ in _times_of_change(stage) - before]
        ignore_in_git(out, [file.as_posix() for file in written])
        for file in written:
            (out / file).parent.mkdir(parents=True, exist_ok=True)
            if file == place:
                _put_notebook(stage / file, out / file, out)
            else:
                (stage / file).replace(out / file)
    _make_way(failed, out)
    tqdm.write(f"{source.stem}: {time.monotonic() - start:.0f} s")
    return written


def _times_of_change(folder: Path) -> set[tuple[Path, int]]:
    files = filter(Path.is_file, folder.rglob("*"))
    return {(file.relative_to(folder), file.stat().st_mtime_ns) for file in files}


def _put_notebook(executed: Path, target: Path, out: Path) -> None:
    _make_way(target, out)
    write_text(out / _CHECKSUMS / target.name, checksum_of(executed))
    executed.replace(target)


def _make_way(notebook: Path, out: Path) -> None:
    """Remove a notebook that is just as we saved it. Any other is kept, under a new name."""
    if not notebook.exists():
        return
    record = out / _CHECKSUMS / notebook.name
    if record.exists() and record.read_text("utf-8") == checksum_of(notebook):
        notebook.unlink()
        return
    names = (notebook.with_suffix(f".edited-{number}.ipynb") for number in itertools.count(1))
    kept = notebook.rename(next(name for name in names if not name.exists()))
    tqdm.write(f"{notebook.name} may hold your edits, so it is kept as {kept}")
