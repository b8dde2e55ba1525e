"""Run a notebook in this process, as a kernel would import every library a second time.

This serves the reports of `analyse` and the slide decks, whose cells are plain Python.
"""

import ast
import atexit
import json
import os
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

import matplotlib
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from traitlets.config import Config

from pairsim.progress import progress
from pairsim.tools.running.parameters import has_tag, parameters_of

Notebook = dict[str, Any]  # as in an .ipynb file
Cell = dict[str, Any]


def with_parameters(path: Path, parameters: Mapping[str, Any]) -> Notebook:
    """Return the notebook with these values in its `parameters` cell, if it has those names."""
    values = {name: parameters.get(name, default) for name, default in parameters_of(path).items()}
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        if has_tag(cell, "parameters"):
            cell["source"] = "\n".join(f"{name} = {value!r}" for name, value in values.items())
    return notebook


def run_here(cells: list[Cell], variables: dict[str, Any]) -> None:
    """Run the code cells with these global `variables`, and fill in their outputs."""
    # joblib's workers must not take a user's script, such as numpy.py, for a library.
    os.environ["PYTHONSAFEPATH"] = "1"
    updatable: dict[str, dict[str, Any]] = {}  # the outputs of `say_later`, by their id
    code_cells = [cell for cell in cells if cell["cell_type"] == "code"]
    with _shell(), warnings.catch_warnings(), matplotlib.rc_context():
        for number, cell in enumerate(progress(code_cells, "Running"), 1):
            with capture_output(stdout=False, stderr=False) as captured:
                try:
                    _run_cell("".join(cell["source"]), f"<cell {number}>", variables)
                except Exception as error:
                    error.add_note(f"cell {cells.index(cell) + 1}")
                    raise
            cell.update(execution_count=number, outputs=[])
            for shown in captured.outputs:
                display_id = shown.transient.get("display_id")
                if not shown.update:
                    updatable[display_id] = {"output_type": "display_data"}
                    cell["outputs"].append(updatable[display_id])
                updatable[display_id].update(data=shown.data, metadata=shown.metadata)


def _run_cell(source: str, name: str, variables: dict[str, Any]) -> None:
    """Run the code and, as Jupyter does, show the value of its last line."""
    code = ast.parse(source)
    last = code.body.pop() if code.body and isinstance(code.body[-1], ast.Expr) else None
    exec(compile(code, name, "exec"), variables)
    if last and (value := eval(ast.unparse(last), variables)) is not None:
        display(value)


@contextmanager
def _shell() -> Iterator[None]:
    """Provide an IPython shell, without which `display` would only print."""
    if InteractiveShell.initialized():
        yield
        return
    matplotlib.use("agg")  # which opens no window
    no_history = Config(HistoryManager={"enabled": False})
    shell = InteractiveShell.instance(user_module=ModuleType("pairsim_report"), config=no_history)
    atexit.unregister(shell.atexit_operations)
    try:
        yield
    finally:
        InteractiveShell.clear_instance()
