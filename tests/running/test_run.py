"""`pairsim run`, on a small project of its own."""

import json
import os
import signal
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pairsim.errors import RunError
from pairsim.running import run, update
from pairsim.running.cli import main

SAVE = """import sys, pathlib, json
folder = pathlib.Path(out_dir, "results")
folder.mkdir(exist_ok=True)
(folder / "01_t.csv").write_text(f"r,corpus\\n{value},msrp\\n")
record = {"corpora": {"msrp": {}}, "tolerances": {"01_t.csv": 0.01}}
(folder / "01_provenance.json").write_text(json.dumps(record))
print(sys.executable, repr(flag))"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    (root / "notebooks" / "optional").mkdir(parents=True)
    defaults = 'data = "auto"\nout_dir = None\nvalue = 0.5\nflag = True\nthen = "pass"'
    cells = [new_code_cell(source) for source in (defaults, SAVE, "exec(then)")]
    cells[0].metadata.tags = ["parameters"]
    metadata = {"language_info": {"name": "python"}}
    for name in ("01_first", "optional/pretrained_encoders"):
        notebook = new_notebook(cells=cells, metadata=metadata)
        nbformat.write(notebook, root / "notebooks" / f"{name}.ipynb")
    monkeypatch.setattr(run, "ROOT", root)
    monkeypatch.setattr(run, "NOTEBOOKS", root / "notebooks")
    monkeypatch.setattr(update, "ROOT", root)
    monkeypatch.setattr(update, "choose_corpus", lambda name, data: "msrp")
    return root


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_update_then_check(project, tmp_path, capsys):
    out = ["--out", str(tmp_path / "out")]
    (project / "results").mkdir()
    (project / "results" / "01_stale.csv").touch()
    assert main(["run", "--update", *out]) == 0
    assert {p.name for p in (project / "results").iterdir()} == {"01_t.csv", "01_provenance.json"}
    committed = nbformat.read(project / "notebooks" / "01_first.ipynb", 4)
    assert [cell.execution_count for cell in committed.cells] == [1, 2, 3]
    assert "papermill" not in json.dumps(
        [committed.metadata, [c.metadata for c in committed.cells]]
    )

    before = contents(project)
    assert main(["run", "1", "--check", *out]) == 0
    assert "1 of 1 numbers match" in capsys.readouterr().out
    assert main(["run", "--check", "-p", "value", "0.6", *out]) == 1
    assert "r is 0.6, committed 0.5" in capsys.readouterr().out
    assert contents(project) == before


def test_parameters_are_typed_and_a_registered_kernel_is_ignored(project, tmp_path, monkeypatch):
    kernel = tmp_path / "kernels" / "python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["no-such-python"], "display_name": "Other"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    assert main(["run", "-p", "flag", "false", "--out", str(tmp_path / "out")]) == 0
    executed = nbformat.read(tmp_path / "out" / "notebooks" / "01_first.ipynb", 4)
    assert executed.cells[2].outputs[0].text == f"{sys.executable} False\n"


@pytest.mark.parametrize(
    ("then", "message"),
    [("1 / 0", "code cell 3: ZeroDivisionError"), ("import os; os._exit(1)", "code cell 3: the")],
)
def test_a_failure_is_located_and_changes_no_result(project, tmp_path, capsys, then, message):
    out = tmp_path / "out"
    (out / "results").mkdir(parents=True)
    (out / "results" / "01_t.csv").write_text("earlier")
    assert main(["run", "-p", "then", then, "--out", str(out)]) == 1
    assert f"01_first.ipynb failed in {message}" in capsys.readouterr().err
    assert contents(out / "results") == {out / "results" / "01_t.csv": b"earlier"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "valu", "1"], "unknown parameter 'valu'"),
        (["-p", "flag", "maybe"], "takes a value like True"),
        (["42"], "no notebook '42'"),
        (["--update", "01"], "full run"),
        (["--update", "--data", "sample"], "real corpora"),
        (["pretrained_encoders"], "pairsim[neural]"),
    ],
)
def test_refusals_come_before_any_work(project, tmp_path, capsys, monkeypatch, arguments, message):
    monkeypatch.setattr(run, "NEURAL", "a_package_that_is_not_installed")
    assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_update_refuses_the_restricted_corpus(project, monkeypatch, capsys):
    monkeypatch.setattr(update, "choose_corpus", lambda name, data: name)
    assert main(["run", "--update"]) == 1
    assert "would use deft2020" in capsys.readouterr().err


def test_update_keeps_a_notebook_edited_during_the_run(project, tmp_path):
    with pytest.raises(RunError, match="edited during the run"):
        update.replace_committed(tmp_path, [], {project / "notebooks" / "01_first.ipynb": b"old"})


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_leaves_nothing(project, tmp_path, name):
    started, out = tmp_path / "started", tmp_path / "out"
    then = f"open({str(started)!r}, 'w').close(); import time; time.sleep(60)"
    code = f"""import sys, pathlib
from pairsim.running import cli, run
run.ROOT = pathlib.Path({str(project)!r}); run.NOTEBOOKS = run.ROOT / "notebooks"
sys.exit(cli.main(["run", "--out", {str(out)!r}, "-p", "then", {then!r}]))"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as child:
        while not started.exists() and child.poll() is None:
            time.sleep(0.05)
        child.send_signal(getattr(signal, name))
        errors = child.communicate()[1]
    assert (child.returncode, errors.count("\n")) == (130, 1), errors
    assert list(out.iterdir()) == []
