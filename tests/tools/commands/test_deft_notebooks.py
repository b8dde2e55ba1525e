"""The notebooks' path for the French paper's own corpus, with the sample in its place."""

import shutil
import xml.etree.ElementTree as ET

import pandas as pd
import pytest

from pairsim.files import SAMPLE
from pairsim.tools.commands.cli import main

pytestmark = pytest.mark.usefixtures("quickly")


@pytest.fixture
def deft(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    return shutil.copytree(SAMPLE / "sample-fr", tmp_path / "deft2020")


def test_fewer_pairs_than_the_papers_make_the_verdict_partial(deft, tmp_path, capsys):
    out = tmp_path / "out"
    assert main(["run", "05", "06", "09", "--out", str(out)]) == 0
    cells = pd.read_csv(out / "results" / "replication.csv").query("paper.str.contains('Cardon')")
    assert (set(cells.corpus), cells.reproduced.count()) == ({"deft2020"}, 2 + 10 + 7)
    french, regression, report = (
        p.read_text(encoding="utf-8") for p in sorted(out.glob("notebooks/*"))
    )
    assert "Our Vote equals the file's on 130 of 130 pairs" in french
    assert "Cardon and Grabar 2020**: **partial" in report
    # stsb-fr could not be downloaded, so the sample stood in for it, and says so.
    assert "`sample-fr-pairs`" in regression and "it could not be had" in regression
    assert "SAMPLE DATA" in capsys.readouterr().out.splitlines()[-2]


def test_as_many_pairs_as_the_papers_are_judged_cell_by_cell(deft, tmp_path):
    scores = [pair.get("scores") for pair in ET.parse(deft / "t1-train.xml").getroot()]
    row = '<paire id="{}" scores="{}"><source>a</source><cible>b</cible></paire>'
    rows = "".join(row.format(i, scores[i % len(scores)]) for i in range(1010 - 40))
    (deft / "t1-train.xml").write_text(f"<doc>{rows}</doc>", encoding="utf-8")
    assert main(["run", "05", "--data", "real", "--out", str(tmp_path / "out")]) == 0
    cells = pd.read_csv(tmp_path / "out" / "results" / "05_replication.csv")
    assert set(cells.verdict) == {"not reproduced in every cell"}  # these are not the real scores


@pytest.mark.parametrize(
    ("rows", "holds"),
    [
        (["5,0,0,0,0"] * 9 + ["5,4,4,4,4"] * 6 + ["3,2.5,3,3,3"] * 5, [True, True, True]),
        (["0,0,0,0,0"] * 12 + ["5,4,4,5,4"] * 6 + ["3,2.5,3,3,3"] * 2, [False, False, False]),
    ],
)
def test_the_remarks_on_figure_1_are_checked(deft, tmp_path, rows, holds):
    row = '<paire id="{}" scores="{}"><source>a</source><cible>b</cible></paire>'
    for name, start in (("t1-train.xml", 0), ("t1-test.xml", 100)):
        pairs = "".join(row.format(i, scores) for i, scores in enumerate(rows, start))
        (deft / name).write_text(f"<doc>{pairs}</doc>", encoding="utf-8")
    assert main(["run", "05", "--data", "real", "--out", str(tmp_path / "out")]) == 0
    assert list(pd.read_csv(tmp_path / "out/results/05_figure1_remarks.csv").holds) == holds
