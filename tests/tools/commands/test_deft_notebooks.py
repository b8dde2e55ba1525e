"""The notebooks on the French paper's own corpus, with synthetic files in its place."""

import re
import shutil
from xml.sax.saxutils import escape

import nbformat
import numpy as np
import pandas as pd
import pytest

from pairsim import load_corpus
from pairsim.files import SAMPLE
from pairsim.tools.commands.cli import main

pytestmark = pytest.mark.usefixtures("quickly")


@pytest.fixture
def deft(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    return shutil.copytree(SAMPLE / "sample-fr", tmp_path / "deft2020")


def result(out, name):
    return pd.read_csv(out / "results" / f"{name}.csv")


def shown_by(out, number):
    (path,) = out.glob(f"notebooks/{number}_*.ipynb")
    cells = nbformat.read(path, as_version=4).cells
    texts = [output.data["text/plain"] for cell in cells for output in cell.get("outputs", [])]
    return " ".join(" ".join(texts).split())


def test_partial_data_give_no_firm_verdict(deft, tmp_path):
    test_file = deft / "t1-test.xml"
    without_scores = re.sub(r' scores="[^"]*"', "", test_file.read_text(encoding="utf-8"))
    test_file.write_text(without_scores, encoding="utf-8")
    out = tmp_path / "out"
    assert main(["run", "05", "06", "07", "09", "--out", str(out)]) == 0

    cells = result(out, "replication").query("paper.str.contains('Cardon')")
    assert (set(cells.corpus), cells.reproduced.count()) == ({"deft2020"}, 2 + 10 + 7)
    claims = result(out, "07_claims").set_index("number")
    assert claims.low[7] > claims.threshold[7]  # with all pairs, this would be support
    assert list(claims.verdict[[7, 9]]) == ["inconclusive", "inconclusive"]
    assert list(claims.corpus[[7, 8, 9]]) == ["deft2020", "simulation", "deft2020"]
    assert claims.corpus[10].startswith("simulation")
    assert set(claims.verdict.loc[1:6]) == {"no verdict on the sample"}  # MSRP is not there
    report = shown_by(out, "09")
    assert "Cardon and Grabar 2020**: **partial replication" in report
    assert "no firm verdict" in report and "signed agreement" not in report


def test_the_whole_corpus_with_a_larger_text_for_vectors_is_judged(deft, tmp_path):
    sample = load_corpus("sample-fr").pairs
    random = np.random.default_rng(0)
    row = '<paire id="{}" scores="{}"><source>{} {}</source><cible>{}</cible></paire>'
    for name, ids in (("t1-train.xml", range(600)), ("t1-test.xml", range(600, 1010))):
        rows = []
        for i in ids:
            a, b = sample.loc[i % len(sample), ["text_a", "text_b"]]
            scores = ",".join(map(str, random.integers(5, size=5) + np.array([0, 0.5, 0, 0, 0])))
            rows.append(row.format(i, scores, escape(a), i, escape(b)))
        (deft / name).write_text(f"<doc>{''.join(rows)}</doc>", encoding="utf-8")
    text = tmp_path / "text.txt"
    text.write_text("\n".join([*sample.text_a, *sample.text_b]), encoding="utf-8")
    out = tmp_path / "out"
    assert main(["run", "06", "--out", str(out), "-p", "vectors", str(text)]) == 0
    assert main(["run", "05", "07", "09", "--out", str(out)]) == 0

    assert result(out, "replication").reproduced.notna().all()  # the first paper's too
    claims = result(out, "07_claims").set_index("number")
    assert claims.verdict[7] == "not supported"  # the scores are random
    assert claims.note[9] == "Against the best other target."
    report = shown_by(out, "09")
    assert "Lintean and Rus 2011**: **full replication" in report
    assert "Cardon and Grabar 2020**: **failed replication**; 0 of its 19" in report
    assert "signed agreement" not in report and "conceptual" not in report


@pytest.mark.parametrize(
    ("rows", "holds"),
    [
        (["1,0,0,0,0"] * 13 + ["5,4,4,4,4"] * 6 + ["3,2.5,3,3,3"] * 5, [True, True, True]),
        (["0,0,0,0,0"] * 20 + ["5,4,4,5,4"] * 6 + ["3,2.5,3,3,3"] * 2, [False, False, False]),
    ],
)
def test_the_remarks_on_figure_1_are_checked(deft, tmp_path, rows, holds):
    rows = [*rows, "1,1,2,2,1", "1,2,1,2,2", "2,1,1,2,1", "2,2,2,1,1"]  # or they look like copies
    row = '<paire id="{}" scores="{}"><source>a</source><cible>b</cible></paire>'
    for name, start in (("t1-train.xml", 0), ("t1-test.xml", 100)):
        pairs = "".join(row.format(i, scores) for i, scores in enumerate(rows, start))
        (deft / name).write_text(f"<doc>{pairs}</doc>", encoding="utf-8")
    assert main(["run", "05", "--data", "real", "--out", str(tmp_path / "out")]) == 0
    assert list(result(tmp_path / "out", "05_figure1_remarks").holds[:3]) == holds
