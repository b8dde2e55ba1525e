"""The order of a run: two notebooks at a time, each after those whose results it reads.

A notebook declares those by tags on its parameters cell, such as `reads-03` or `reads-rivals`.
With the tag `slow` there, it starts first and may use every core.
"""

import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from pairsim.errors import RunError
from pairsim.tools.running.parameters import parameter_cell

AT_ONCE = 2  # every notebook has stretches that use one core, starting with its imports


def short_name(notebook: Path) -> str:
    """Its number, such as "03", or the first word of an optional notebook's name."""
    return notebook.stem.split("_")[0]


def tags_of(notebook: Path) -> list[str]:
    return parameter_cell(notebook)["metadata"]["tags"]


def run_in_order(
    notebooks: list[Path], run: Callable[[Path], list[Path]], stop: Callable[[], None]
) -> list[Path]:
    """Call `run` for each notebook, and return all the files that they wrote.

    After a failure or Ctrl-C, `stop` is called until the notebooks that are running have ended.
    """
    tags = {path: tags_of(path) for path in notebooks}
    writers = {
        path: [other for other in notebooks if f"reads-{short_name(other)}" in tags[path]]
        for path in notebooks
    }
    order, awaited = _order(writers), set().union(*writers.values())
    ready: list[Path] = []
    running: dict[Future[list[Path]], Path] = {}
    written = []
    with ThreadPoolExecutor(AT_ONCE) as pool:
        try:
            while order.is_active():
                ready += order.get_ready()
                # A slow or awaited notebook that started late would leave a core idle at the end.
                ready.sort(key=lambda path: ("slow" not in tags[path], path not in awaited, path))
                while ready and len(running) < AT_ONCE:
                    notebook = ready.pop(0)
                    running[pool.submit(run, notebook)] = notebook
                # On Windows, Ctrl-C does not end a wait that has no timeout.
                ended, _ = wait(running, timeout=0.2, return_when=FIRST_COMPLETED)
                for future in ended:
                    order.done(running.pop(future))
                    written += future.result()
        finally:
            while not all(future.done() for future in running):
                stop()
                time.sleep(0.1)
    return sorted(written)


def _order(writers: dict[Path, list[Path]]) -> TopologicalSorter[Path]:
    order = TopologicalSorter(writers)
    try:
        order.prepare()
    except CycleError as error:
        circle = ", ".join(notebook.name for notebook in error.args[1][1:])
        raise RunError(f"by their `reads-` tags, these wait for each other: {circle}.") from error
    return order
