"""The solved labs run, on the sample and on the real corpora."""

import os
import re

import nbformat
import pandas as pd
import pytest

from pairsim.corpora.sources import is_present
from pairsim.course.exercises import EXERCISES
from pairsim.files import NOTEBOOKS
from pairsim.running.execute import execute, parameters_of

LABS = sorted(NOTEBOOKS.glob("course/lab*.ipynb"))
REAL = {
    "1": ("msrp", "MSR Paraphrase Corpus"),
    "2": ("msrp", "MSR Paraphrase Corpus"),
    "3": ("sts-news-sr", "Serbian news|DEFT 2020"),
    "4": ("stsb-fr", "STS Benchmark"),
}


def run(lab, folder, **parameters):
    """All that a lab shows, as text, once its checks are known to have passed."""
    execute(lab, folder / lab.name, parameters)
    outputs = [o for c in nbformat.read(folder / lab.name, 4).cells for o in c.get("outputs", [])]
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []
    printed = "".join(output.get("text", "") for output in outputs)
    assert printed == "".join(f"Exercise {e} passed.\n" for e in EXERCISES if e[0] == lab.name[3])
    kinds = ("text/markdown", "text/html")
    text = "\n".join(o.get("data", {}).get(kind, "") for o in outputs for kind in kinds)
    assert not re.search(r"\bnan\b", text, re.I)
    return text


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    if folder := os.environ.get("PAIRSIM_DATA"):
        monkeypatch.setenv("PAIRSIM_DATA", os.path.realpath(folder))
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("lab", LABS, ids=lambda path: path.stem)
def test_without_corpora_a_lab_runs_on_the_sample_and_says_so(lab, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("PAIRSIM_MIRROR", "no-address")
    text = run(lab, tmp_path)
    assert "sample, model-labelled" in text
    assert ("Simulated ratings" in text) == (lab.name[3] == "3")
    assert not (tmp_path / "data").exists()  # as it would be after any attempt to download


@pytest.mark.parametrize("lab", LABS, ids=lambda path: path.stem)
def test_a_lab_runs_on_the_real_corpus(lab, tmp_path):
    corpus, title = REAL[lab.name[3]]
    if not (os.environ.get("PAIRSIM_DATA") and is_present(corpus)):
        pytest.skip(f"$PAIRSIM_DATA has no {corpus}")
    text = run(lab, tmp_path)
    assert re.search(title, text) and "sample" not in text
    if lab.name[3] == "1":
        assert float(re.search(r"agree on ([\d.]+)%", text)[1]) > 99


def test_lab_3_uses_the_sheets_of_a_class(tmp_path):
    sheet = pd.read_csv(NOTEBOOKS / "course" / "rating_sheet.csv")
    (tmp_path / "ratings").mkdir()
    for name in ("owl", "fox", "$a $b & c"):
        filled = sheet.assign(score=(sheet["id"] % 6).where(sheet["id"] != len(name)))
        filled.to_csv(tmp_path / "ratings" / f"{name}.csv", index=False)
    text = run(LABS[2], tmp_path, data="sample")
    assert "30 items and 3 raters" in text and "Simulated ratings" not in text
    assert "Class ratings gave an interval alpha of 1.00" in text


@pytest.mark.parametrize("lab", LABS, ids=lambda path: path.stem)
def test_a_lab_is_ready_to_hand_out(lab):
    cells = nbformat.read(lab, 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert parameters_of(lab)["data"] == "auto"
    assert "**Goals.**" in cells[0].source and "**Prerequisites.**" in cells[0].source
    exercises = re.findall(r"^### Exercise (.*)", "\n".join(c.source for c in cells), re.M)
    assert 4 <= len(exercises) <= 6 and "(open)" in exercises[-1]
    assert all(("(open)" in title) != (title[:3] in EXERCISES) for title in exercises)
