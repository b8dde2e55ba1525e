"""Run a folder of students' notebooks, and write their marks."""

import logging
import shutil
from collections import Counter
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory

import nbformat
import pandas as pd
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from pairsim.course.marking import HandIn
from pairsim.errors import DataError
from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.folders import SharedFolder
from pairsim.tools.publishing.handouts import linked_pages
from pairsim.tools.running.execute import ThisInterpreter, closing_event_loop


def mark_folder(folder: Path, out: Path, ratings: Path, time_limit: int) -> None:
    """Write `marks.csv` into `out`, and each notebook as it ran into `out/executed`."""
    names = _notebooks_in(folder, ignored=[out / "executed", ratings])
    output = SharedFolder(out, "mark", [folder / name for name in names])
    files = {  # a lab links to the glossary and the references in its own folder
        Path("executed", name).with_name(page).as_posix(): text.encode()
        for page, text in linked_pages().items()
        for name in names
    }
    output.check_free(["marks.csv", *files, *(f"executed/{name}" for name in names)])
    for library in ("nbclient", "asyncio"):  # they log a traceback when a cell is stopped
        logging.getLogger(library).setLevel(logging.CRITICAL)
    marks: dict[str, dict[str, str]] = {}
    for number, name in enumerate(names, 1):
        print(f"[{number}/{len(names)}] {name}", flush=True)
        try:
            hand_in = HandIn(folder / name)
        except Exception:  # nbformat raises many types for a damaged file
            print("  This file cannot be read as a notebook, so every exercise counts as failed.")
            continue
        if "3.1" in hand_in.marks and not ratings.is_dir():
            print(f"  There is no folder {ratings}, so the lab uses simulated raters.")
        finished = not hand_in.marks
        while not finished:
            finished = _run(hand_in, ratings, time_limit)
        marks[name] = hand_in.marks
        files[f"executed/{name}"] = nbformat.writes(hand_in.notebook).encode(errors="replace")
        counts = [f"{count} {mark}" for mark, count in Counter(hand_in.marks.values()).items()]
        print(" ", ", ".join(counts) or "This notebook is not one of the labs, and was not run.")

    table = pd.DataFrame(list(marks.values()), list(marks)).sort_index(axis=1).fillna("blank")
    table = table.reindex(names, fill_value="failed")
    files["marks.csv"] = csv_bytes(table.reset_index(names="file"))
    output.write(files, replace_all=True)
    passed = [f"{exercise} by {count}" for exercise, count in table.eq("passed").sum().items()]
    print(f"Hand-ins: {len(names)}. Exercises passed: {', '.join(passed) or 'none'}.")
    print(f"The marks are in {out / 'marks.csv'}, and the checks' messages in {out / 'executed'}")


def _notebooks_in(folder: Path, ignored: list[Path]) -> list[str]:
    """Their paths from `folder`, subfolders included. Any other file is named as not marked."""
    names = []
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder)
        is_hidden = any(part.startswith(".") for part in name.parts)  # as Jupyter's checkpoints
        if path.is_dir() or is_hidden or any(map(path.is_relative_to, ignored)):
            continue
        if path.suffix.lower() == ".ipynb":
            names.append(name.as_posix())
        else:
            print(f"Not marked, since it is not a notebook: {name}")
    if not names:
        raise DataError(f"{folder} is not a folder with notebooks (.ipynb files) in it.")
    return names


def _run(hand_in: HandIn, ratings: Path, time_limit: int) -> bool:
    """Run the cells in a new kernel and a new folder, and return whether the last was reached.

    A cell that hangs or kills the kernel is marked as skipped, so the next run gets further.
    """
    client = NotebookClient(
        hand_in.notebook,
        kernel_manager_class=ThisInterpreter,
        timeout=time_limit,
        allow_errors=True,
        record_timing=False,
        shutdown_kernel="immediate",
        on_cell_executed=hand_in.record,
        log=logging.getLogger("nbclient"),
    )
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, closing_event_loop():
        if "3.1" in hand_in.marks and ratings.is_dir():
            shutil.copytree(ratings, Path(scratch, "ratings"))
        with client.setup_kernel(cwd=scratch, stdout=DEVNULL):
            for index, cell in enumerate(hand_in.notebook.cells):
                try:
                    client.execute_cell(cell, index)
                except (CellTimeoutError, DeadKernelError) as error:
                    died = isinstance(error, DeadKernelError)
                    reason = "killed the kernel" if died else f"ran for more than {time_limit} s"
                    print(f"  A cell {reason}. Starting again without it.")
                    hand_in.skip(cell, f"it {reason}")
                    return False
    return True
