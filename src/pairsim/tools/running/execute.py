"""Run one notebook through papermill, on this interpreter, and save it without timestamps."""

import asyncio
import logging
import os
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, ClassVar
from weakref import WeakSet

import joblib
import nbformat
import papermill
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from jupyter_core.utils import ensure_event_loop
from nbclient.exceptions import DeadKernelError

from pairsim.errors import RunError
from pairsim.files import naming, shell_command, write_text
from pairsim.tools.running.parameters import has_tag
from pairsim.tools.running.schedule import AT_ONCE

_KERNEL = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
_LAUNCH = [sys.executable, "-P", "-m", "ipykernel_launcher"]
_KEPT_METADATA = ("jupyter", "tags")  # of a cell: whether it is folded, and its tags
_LIMITS_ON_CORES = ("LOKY_MAX_CPU_COUNT", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS")


class ThisInterpreter(AsyncKernelManager):
    """Starts the running Python, whichever kernels Jupyter has registered, or none."""

    started: ClassVar[WeakSet["ThisInterpreter"]] = WeakSet()
    cores: ClassVar[int | None] = None  # for its processes and threads; None is all

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.started.add(self)

    @property
    def kernel_spec(self) -> KernelSpec:
        command = [*_LAUNCH, "-f", "{connection_file}", "--InteractiveShellApp.ignore_cwd=True"]
        quietly = ["--IPKernelApp.log_level=CRITICAL", "--HistoryManager.enabled=False"]
        env = {"TQDM_DISABLE": "1", "MPLBACKEND": "module://matplotlib_inline.backend_inline"}
        # A user's krippendorff.py must not replace the library, in joblib's workers either.
        env["PYTHONSAFEPATH"] = "1"
        if self.cores:
            env |= {name: os.environ.get(name, str(self.cores)) for name in _LIMITS_ON_CORES}
        return KernelSpec(argv=command + quietly, language="python", env=env)

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        """Start it without the terminal. What its cells print is kept in the notebook."""
        await super().start_kernel(stderr=subprocess.DEVNULL, **options)


class SharingInterpreter(ThisInterpreter):
    """For a notebook that runs beside another: more workers would only wait for each other."""

    cores = max(joblib.cpu_count() // AT_ONCE, 1)


def kill_kernels() -> None:
    """End the notebooks that other threads are running, since Ctrl-C reaches only the main one."""
    for manager in list(ThisInterpreter.started):
        process = manager.provisioner
        if process and asyncio.run(process.poll()) is None:  # it has no exit code yet
            asyncio.run(process.kill())


@contextmanager
def closing_event_loop() -> Iterator[None]:
    """Close the event loop that Jupyter's clients open for a thread, and would leave open."""
    if _is_inside_an_event_loop():  # as in a notebook; they then open none for this thread
        yield
        return
    loop = ensure_event_loop(prefer_selector_loop=True)  # on Windows, the kind that ZeroMQ needs
    try:
        with asyncio.Runner(loop_factory=lambda: loop):  # it ends the loop's tasks, then closes it
            yield
    finally:
        asyncio.set_event_loop(None)


def _is_inside_an_event_loop() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True


class NotebookError(RunError):
    """A cell raised an error, or the kernel died while it ran one."""


def execute(
    source: Path, target: Path, parameters: Mapping[str, Any], shared: bool = False
) -> None:
    """Run `source` and save it as `target`, without timestamps; if a cell fails, up to there.

    The kernel starts in the current folder, so relative paths mean what the caller meant. If the
    machine is `shared` with another notebook, it takes only its part of the cores.
    """
    target.parent.mkdir(parents=True, exist_ok=True)
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    bar = {"desc": source.stem, "leave": False, "disable": None}
    started: list[nbformat.NotebookNode] = []

    def on_start(cell: nbformat.NotebookNode, cell_index: int) -> None:
        if _is_injected(cell):  # whoever runs the saved copy must not write to a scratch folder
            cell.source = re.sub(r"(?m)^out_dir = .*\n", "", cell.source)
        else:
            started.append(cell)

    try:
        with naming(target), closing_event_loop():
            notebook = papermill.execute_notebook(
                _literal(source),
                _literal(target),
                parameters=dict(parameters),
                kernel_name=_KERNEL["name"],
                kernel_manager_class=SharingInterpreter if shared else ThisInterpreter,
                progress_bar=bar,
                request_save_on_cell_execute=False,
                on_cell_complete=on_start,  # called once the kernel has been sent the cell
            )
    except papermill.PapermillExecutionError as error:
        place = f"{source.name} failed in code cell {len(started)}"
        raise NotebookError(f"{place}: {error.ename}: {error.evalue}") from error
    except RuntimeError as error:
        if not started:
            advice = f"To see why, run: {shell_command(_LAUNCH)}"
            raise RunError(f"Jupyter's kernel did not start ({error}). {advice}") from error
        if not isinstance(error, DeadKernelError):
            raise
        raise NotebookError(
            f"{source.name} failed in code cell {len(started)}: the kernel died. It may have run "
            "out of memory."
        ) from error
    # papermill swallows Ctrl-C and returns the half-run notebook as if it were whole.
    if any(cell.metadata.papermill.status != "completed" for cell in notebook.cells):
        raise KeyboardInterrupt
    notebook.metadata = {"kernelspec": _KERNEL, "language_info": {"name": "python"}}
    for cell in notebook.cells:
        kept = [key for key in _KEPT_METADATA if cell.metadata.get(key)]
        cell.metadata = {key: cell.metadata[key] for key in kept}
    save(notebook, target)


def _literal(path: Path) -> str:
    """Return the path with its braces doubled, as papermill reads it as a format string."""
    return str(path.absolute()).replace("{", "{{").replace("}", "}}")


def save(notebook: nbformat.NotebookNode, path: Path) -> None:
    write_text(path, nbformat.writes(nbformat.from_dict(notebook)) + "\n")


def _is_injected(cell: nbformat.NotebookNode) -> bool:
    return has_tag(cell, "injected-parameters")


def without_injected_parameters(path: Path) -> nbformat.NotebookNode:
    """Return the notebook, renumbered, without the cell of local paths that papermill adds."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = [cell for cell in notebook.cells if not _is_injected(cell)]
    code_cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for number, cell in enumerate(code_cells, 1):
        cell.execution_count = number
        for output in cell.outputs:
            if "execution_count" in output:
                output.execution_count = number
    return notebook
