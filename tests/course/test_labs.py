"""The labs on the sample, solved and blank. test_in_jupyterlab.py runs them on the real corpora."""

import os
import re
import shutil

import nbformat
import numpy as np
import pandas as pd
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbformat.v4 import output_from_msg
from sklearn.pipeline import make_pipeline, make_union
from sklearn.preprocessing import FunctionTransformer

from pairsim import DissimilarityVectorizer, LinearSVM
from pairsim.course.exercises import EXERCISES
from pairsim.course.explaining import explain
from pairsim.files import NOTEBOOKS
from pairsim.tools.running.execute import closing_event_loop
from pairsim.tools.running.parameters import parameters_of

LABS = {path.name[3]: path for path in sorted(NOTEBOOKS.glob("course/lab*.ipynb"))}
PATIENCE = 300  # seconds; this guards against a hang, and is no target for speed
FRESH_START = """
%reset -f
import os, pairsim.course.checking
pairsim.course.checking._blank.clear()
os.environ.update(PAIRSIM_DATA={data!r}, PAIRSIM_MIRROR="no-address")
os.chdir({folder!r})
del os, pairsim
"""


@pytest.fixture(scope="module")
def kernel():
    """One kernel for all the tests, since importing the libraries takes longer than a lab."""
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    env = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    with closing_event_loop():
        manager.start_kernel(
            env=env | {"TQDM_DISABLE": "1"}, extra_arguments=["--HistoryManager.enabled=False"]
        )
        client = manager.client()
        client.start_channels()
        try:
            client.wait_for_ready(PATIENCE)
            yield client
        finally:
            client.stop_channels()
            manager.shutdown_kernel(now=True)


@pytest.fixture
def run(kernel, tmp_path):
    """Run cells in an empty folder with no corpora, going on after errors; give their outputs."""

    def run_cells(cells):
        outputs = []

        def keep(message):
            if message["msg_type"] in ("stream", "display_data", "execute_result", "error"):
                outputs.append(output_from_msg(message))

        for cell in cells:
            kernel.execute_interactive(
                cell, output_hook=keep, stop_on_error=False, timeout=PATIENCE
            )
        return outputs

    assert run_cells([FRESH_START.format(data=str(tmp_path / "data"), folder=str(tmp_path))]) == []
    return run_cells


def shown_by(lab, outputs):
    """All that a solved lab shows, as text, once its checks are known to have passed."""
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []
    printed = "".join(output.get("text", "") for output in outputs)
    passed = "".join(f"Exercise {e} passed.\n" for e in EXERCISES if e[0] == lab)
    assert re.sub("^(Read|no scores) .*\n", "", printed, flags=re.M) == passed
    text = printed
    for output in outputs:
        data = output.get("data", {})
        assert "<IPython" not in data.get("text/plain", "")
        if "image/png" in data:
            assert len(output.metadata["image/png"]["alt"].split()) > 10
        if "<table" in data.get("text/html", ""):
            assert "<caption" in data["text/html"]
        text += "\n" + data.get("text/markdown", "") + data.get("text/html", "")
    assert not re.search(r"\bnan\b", text, re.I)
    return text


def errors_in(outputs):
    return [output for output in outputs if output.output_type == "error"]


def write_sheets(folder, *names):
    """Raters who each skip one item, and agree on all the rest but one."""
    sheet = pd.read_csv(NOTEBOOKS / "course" / "rating_sheet.csv")
    folder.mkdir()
    for number, name in enumerate(names):
        filled = sheet.assign(score=sheet["id"] % 5.0)
        filled.loc[number, "score"] += 0.5
        filled.loc[10 + number, "score"] = None
        filled.to_csv(folder / f"{name}.csv", index=False)


@pytest.mark.parametrize("lab", LABS)
def test_without_corpora_a_lab_runs_on_the_sample_and_says_so(run, code_cells, lab, tmp_path):
    text = shown_by(lab, run(code_cells(lab)))
    assert "sample, model-labelled" in text
    assert ("Simulated ratings" in text) == (lab == "3")
    assert not (tmp_path / "data").exists()  # as it would be after any attempt to download


@pytest.mark.parametrize("lab", LABS)
def test_every_cell_of_a_blank_lab_that_cannot_run_names_the_first_exercise(run, code_cells, lab):
    exercises = [exercise for exercise in EXERCISES if exercise[0] == lab]
    errors = errors_in(run(code_cells(lab, student=True)))
    assert len(errors) > len(exercises)
    for error in errors:
        assert len(error.traceback) <= 2
        assert f"Do exercise {exercises[0]} first" in error.traceback[-1]


def test_once_no_exercise_is_blank_errors_are_shown_as_usual(run):
    blank = "from pairsim.course import check\ndef kernel(u, v): raise NotImplementedError"
    *_, before = run([blank, "check('1.3', kernel)", "typo"])
    *_, after = run(["check('1.3', lambda u, v: sum(u[g] * v.get(g, 0) for g in u))", "typo"])
    assert "'typo' is not defined" in before.evalue and "Do exercise 1.3 first" in before.evalue
    assert after.ename == "NameError" and "exercise" not in "".join(after.traceback)


def test_lab_3_uses_the_sheets_of_a_class(run, code_cells, tmp_path):
    write_sheets(tmp_path / "ratings", "owl", "fox", "$a $b & c")
    text = shown_by("3", run(code_cells("3")))
    assert "30 items and 3 raters" in text and "Simulated ratings" not in text
    assert "Read $a $b & c: 29 of 30 items scored." in text
    assert "Class ratings gave an interval alpha of 1.00" in text


def test_a_slip_in_one_sheet_gives_lab_3_one_line(run, code_cells, tmp_path):
    write_sheets(tmp_path / "ratings", "owl", "fox", "bee")
    sheet = pd.read_csv(tmp_path / "ratings" / "fox.csv")
    sheet.loc[6, "score"] = 44
    sheet.to_csv(tmp_path / "ratings" / "fox.csv", index=False)
    (line,) = errors_in(run(code_cells("3")[:4]))[0].traceback
    assert "fox.csv" in line and "line 8" in line and "\n" not in line
    assert line.endswith("run this cell again.")


def test_lab_3_passes_over_a_sheet_that_was_sent_twice(run, code_cells, tmp_path):
    write_sheets(tmp_path / "ratings", "owl", "fox")
    shutil.copy(tmp_path / "ratings" / "owl.csv", tmp_path / "ratings" / "owl_final.csv")
    shown = str(run(code_cells("3")[:4]))
    assert "owl_final.csv (a copy of owl.csv)" in shown and "30 items and 2 raters" in shown


def test_lab_5_takes_a_pipeline_and_scores_no_test_pair_before_it_is_final(run, code_cells):
    pipeline = "def my_system(): return with_length"
    cells = code_cells("5", student=True)
    cells = [pipeline if cell.startswith("def my_system") else cell for cell in cells]
    outputs = run(cells)
    assert "In the folds, your gain is" in str(outputs) and "Test set;" not in str(outputs)
    assert all("Do exercise 5.4 first" in error.traceback[-1] for error in errors_in(outputs))
    rest = cells[cells.index('check("5.4", final_system)') :]
    outputs = run(["def final_system(): return my_system()", *rest])
    assert errors_in(outputs) == []
    assert sum("length_gap 1" in str(output) for output in outputs) == 3


def test_lab_5_lists_every_trial_and_sums_up_the_final_system(run, code_cells, tmp_path):
    cells = code_cells("5")
    run(cells)
    other = "def my_system(): return DissimilaritySVC(lex_weight=0.1)"
    final = "def final_system(): return DissimilaritySVC()"
    cells = [other if cell.startswith("def my_system") else cell for cell in cells]
    *_, recap = run([final if cell.startswith("def final_system") else cell for cell in cells])
    assert len(pd.read_csv(tmp_path / "lab5_trials.csv")) == 2
    assert re.search(r"gained\s+\+?0.00 .* in the grouped folds", recap.data["text/markdown"], re.S)


def test_lab_5_shows_the_leak_of_a_word_list_before_the_first_exercise(run, code_cells):
    cells = code_cells("5", student=True)
    first_exercise = next(n for n, cell in enumerate(cells) if cell.startswith("def my_system"))
    gap = "print(-evaluate(two_ways, train, folds)['score'].diff().iloc[1])"
    assert float(run([*cells[:first_exercise], gap])[-1].text) > 15


def test_a_typing_error_in_lab_5_is_not_blamed_on_a_later_exercise(run, code_cells):
    run(["from pairsim.course import check", "def blank(): raise NotImplementedError"])
    typed = ["def my_system(): return Kernl()", "check('5.2', my_system)", "my_system()"]
    _, *errors = errors_in(run(["check('5.4', blank)", *typed]))
    assert ["Kernl" in error.evalue for error in errors] == [True, True]
    assert "5.4" not in str(errors)


def test_a_student_who_does_lab_3_alone_joins_the_simulated_class(run, code_cells, tmp_path):
    write_sheets(tmp_path / "ratings", "owl")
    text = shown_by("3", run(code_cells("3")))
    assert "**Simulated ratings and yours**: 30 items and 9 raters" in text


def test_a_pipelines_contributions_sum_to_its_decision_value(english_sample):
    length = FunctionTransformer(lambda table: np.c_[table["text_a"].str.len() / 100])
    model = make_pipeline(make_union(DissimilarityVectorizer(), length), LinearSVM())
    pair = english_sample.head(1)
    parts = explain(model.fit(english_sample, english_sample["label"]), pair)
    assert parts["contribution"].sum() == pytest.approx(model.decision_function(pair)[0])


@pytest.mark.parametrize("lab", LABS)
def test_a_lab_is_ready_to_hand_out(lab):
    cells = nbformat.read(LABS[lab], 4).cells
    assert not any(cell.get("outputs") for cell in cells)
    assert parameters_of(LABS[lab])["data"] == "auto"
    assert "**Goals.**" in cells[0].source and "**Prerequisites.**" in cells[0].source
    exercises = re.findall(r"^### Exercise (.*)", "\n".join(c.source for c in cells), re.M)
    assert 4 <= len(exercises) <= 6 and "(open)" in exercises[-1]
    assert all(("(open)" in title) != (title[:3] in EXERCISES) for title in exercises)


def test_the_marking_guide_gives_the_marks_that_lab_5_promises():
    marks = r"^\| (5\.\d \w+) \|.*\| (\d+) \|$"
    promised = re.findall(marks, nbformat.read(LABS["5"], 4).cells[0].source, re.M)
    guide = (NOTEBOOKS / "course" / "marking_guide.md").read_text("utf-8")
    assert re.findall(marks, guide, re.M) == promised
    assert sum(int(mark) for _, mark in promised) == 20
