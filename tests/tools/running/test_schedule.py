"""The order of a run, with a function in place of the kernels."""

import json
import re
import threading
from unittest.mock import Mock

import pytest

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS
from pairsim.tools.running import schedule
from pairsim.tools.running.parameters import parameter_cell

PATIENCE = 60  # seconds; it guards against a hang
REAL = [*sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), *sorted(NOTEBOOKS.glob("optional/*.ipynb"))]
# The notebook that writes the tables with these prefixes; for all others, it is the prefix.
WRITERS = {"encoders": "pretrained", "finetuning": "pretrained"}


@pytest.fixture
def notebook(tmp_path):
    def write(name, *reads):
        tags = ["parameters", *(f"reads-{other}" for other in reads)]
        path = tmp_path / f"{name}_notebook.ipynb"
        path.write_text(
            json.dumps({"cells": [{"metadata": {"tags": tags}, "source": ""}]}), encoding="utf-8"
        )
        return path

    return write


def order_of(notebooks, monkeypatch):
    monkeypatch.setattr(schedule, "AT_ONCE", 1)
    started = []
    schedule.run_in_order(notebooks, lambda path: started.append(path) or [], Mock())
    return [schedule.short_name(path) for path in started]


def test_a_reader_waits_for_what_it_declares_and_for_nothing_else(notebook):
    slow, writer, reader = notebook("a"), notebook("b"), notebook("c", "b", "absent")
    reader_ran, ended = threading.Event(), []

    def run(path):
        if path == slow:
            assert reader_ran.wait(PATIENCE)
        ended.append(path)
        if path == reader:
            reader_ran.set()
        return [path]

    assert schedule.run_in_order([slow, reader, writer], run, Mock()) == [slow, writer, reader]
    assert ended == [writer, reader, slow]


def test_a_waiting_notebook_holds_no_core(notebook):
    writer, reader, free = notebook("a"), notebook("b", "a"), notebook("c")
    free_ran = threading.Event()

    def run(path):
        if path == free:
            free_ran.set()
        assert free_ran.wait(PATIENCE)
        return [path]

    assert len(schedule.run_in_order([writer, reader, free], run, Mock())) == 3


def test_notebooks_that_wait_for_each_other_are_refused(notebook, monkeypatch):
    with pytest.raises(RunError, match="wait for each other"):
        order_of([notebook("a", "b"), notebook("b", "a")], monkeypatch)


def test_the_claims_and_the_report_come_after_the_rivals(monkeypatch):
    order = order_of(REAL, monkeypatch)
    assert order.index("rivals") < order.index("07") < order.index("09")


def test_slow_notebooks_start_first_and_then_those_that_others_wait_for(monkeypatch):
    order = order_of(REAL, monkeypatch)
    assert set(order[:3]) == {"06", "pretrained", "rivals"}
    assert order.index("11") < order.index("10")  # 12 reads 11, and none reads 10


@pytest.mark.parametrize("path", REAL, ids=lambda path: path.stem)
def test_a_notebook_declares_whose_results_it_reads(path):
    cells = json.loads(path.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    read = {WRITERS.get(prefix, prefix) for prefix in re.findall(r'earlier\(\s*"(\w+?)_', code)}
    declared = set(re.findall(r"reads-(\w+)", " ".join(parameter_cell(path)["metadata"]["tags"])))
    assert read <= declared <= set(map(schedule.short_name, REAL))
    assert bool(declared) == ("earlier(" in code or "results_folder(" in code)
