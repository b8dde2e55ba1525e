import ast
import json
import zipfile
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

HERE = Path(__file__).parent


def run_cell(source, label, names):
    """As Jupyter does: run the statements, and show the value of a last expression."""
    statements = ast.parse(source).body
    exec(compile(ast.Module(statements[:-1], []), label, "exec"), names)
    exec(compile(ast.Interactive(statements[-1:]), label, "single"), names)


@pytest.fixture
def unpack(tmp_path):
    """Extract a stored archive, such as "v2/run.zip", and give its folder."""

    def extract(archive):
        folder = tmp_path / Path(archive).stem
        with zipfile.ZipFile(HERE / archive) as opened:
            opened.extractall(folder)
        return folder

    return extract


@pytest.fixture
def replay(tmp_path, monkeypatch, capsys):
    """Run a notebook's cells in this process, with no corpus at hand; give all that it shows.

    A kernel would spend most of its time importing the libraries again.
    """
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path / "no-data"))
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: plt.close("all"))

    def run(path):
        names = {"__name__": "__main__"}
        cells = json.loads(path.read_bytes())["cells"]
        with plt.rc_context():
            for number, cell in enumerate(cells, 1):
                if cell["cell_type"] == "code":
                    run_cell("".join(cell["source"]), f"<{path.name}, cell {number}>", names)
        return capsys.readouterr().out

    yield run
    plt.close("all")
