"""The user's own scripts are never imported, and a broken kernel gets one line."""

import subprocess
import sys

import nbformat
import pytest

from pairsim.errors import RunError
from pairsim.tools.running.execute import execute

IN_WORKERS = """
import joblib, krippendorff
assert all(joblib.Parallel(2)([joblib.delayed(lambda: __import__("krippendorff").alpha)()] * 2))
"""
IN_A_REPORT = f"""
from pairsim.tools.running.in_process import run_here
run_here([{{"cell_type": "code", "source": {IN_WORKERS!r}}}], {{}})
"""


@pytest.fixture(autouse=True)
def folder_with_scripts(tmp_path, monkeypatch):
    for name in ("krippendorff", "joblib", "numpy", "ipykernel_launcher"):
        (tmp_path / f"{name}.py").write_text("open('imported', 'w'); raise SystemExit(9)", "utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    yield
    assert not (tmp_path / "imported").exists()


@pytest.fixture
def notebook(tmp_path):
    cells = [nbformat.v4.new_code_cell(IN_WORKERS)]
    content = nbformat.v4.new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    nbformat.write(content, tmp_path / "workers.ipynb")
    return tmp_path / "workers.ipynb"


def test_a_kernel_and_its_workers_import_the_libraries(notebook):
    execute(notebook, notebook.with_stem("executed"), {})
    assert nbformat.read(notebook.with_stem("executed"), 4).cells[0].execution_count == 1


def test_the_workers_of_a_report_import_the_libraries():
    assert subprocess.run([sys.executable, "-P", "-c", IN_A_REPORT]).returncode == 0


def test_analyse_imports_the_libraries_once_and_without_jupyter(tmp_path):
    (tmp_path / "ratings.csv").write_text("id,Ana,Bo\nx,1,2\ny,4,3\nz,5,5\n", "utf-8")
    command = [sys.executable, "-X", "importtime", "-m", "pairsim", "analyse", "ratings.csv"]
    run = subprocess.run([*command, "--out", "report"], capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in run.stderr.splitlines()}
    assert "pandas" in imported and not imported & {"jupyter_client", "nbconvert", "nbformat"}
    assert (tmp_path / "report" / "alpha.csv").exists()


def test_a_kernel_that_dies_at_once_gets_one_line(notebook, tmp_path, monkeypatch, capfd):
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken" / "ipykernel_launcher.py").write_text("1 / 0", "utf-8")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "broken"))
    with pytest.raises(RunError, match=r"^Jupyter's kernel did not start.* -m ipykernel_launcher$"):
        execute(notebook, notebook.with_stem("executed"), {})
    assert capfd.readouterr().err == ""
