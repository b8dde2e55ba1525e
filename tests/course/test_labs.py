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

from pairsim import DissimilaritySVC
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
pairsim.course.checking._unassigned.clear()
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
            reply = kernel.execute_interactive(
                cell, output_hook=keep, stop_on_error=False, timeout=PATIENCE
            )
            run_cells.payloads = reply["content"].get("payload")  # requests to edit the cell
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


def test_only_an_error_that_a_blank_exercise_caused_is_blamed_on_it(run):
    blank = "from pairsim.course import check\ndef kernel(u, v): raise NotImplementedError"
    run([blank, "check('1.3', kernel)"])
    caused = run(["value = kernel({}, {})", "double = 2 * value", "double"])
    assert ["Do exercise 1.3 first" in error.evalue for error in caused] == [True] * 3
    others = run(["typo", "raise NotImplementedError('by a library')"])
    others += run(["check('1.3', lambda u, v: sum(u[g] * v.get(g, 0) for g in u))", "value"])[1:]
    assert [error.ename for error in others] == ["NameError", "NotImplementedError", "NameError"]
    assert "exercise" not in str(others)


def test_lab_3_uses_the_sheets_of_a_class(run, code_cells, tmp_path):
    write_sheets(tmp_path / "ratings", "owl", "fox", "$a $b & c")
    text = shown_by("3", run(code_cells("3")))
    assert "30 items and 3 raters" in text and "Simulated ratings" not in text
    assert "Read $a $b & c: 29 of 30 items scored." in text
    assert "Class ratings gave an interval alpha of 1.00" in text


def test_a_mistake_in_one_sheet_gives_lab_3_one_line(run, code_cells, tmp_path):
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


def test_lab_5_scores_no_test_pair_before_the_system_is_final(run, code_cells):
    pipeline = "def my_system(): return with_length"
    cells = code_cells("5", student=True)
    cells = [pipeline if cell.startswith("def my_system") else cell for cell in cells]
    outputs = run(cells)
    assert "In cross-validation, your gain is" in str(outputs) and "Test set;" not in str(outputs)
    assert all("Do exercise 5.4 first" in error.traceback[-1] for error in errors_in(outputs))
    (error,) = run(["trian.head()"])
    assert error.ename == "NameError" and "5.4" not in str(error)


def test_every_kind_of_system_reaches_the_verdict_of_lab_5(run, code_cells, systems):
    cells = code_cells("5", student=True)
    first_exercise = next(n for n, cell in enumerate(cells) if cell.startswith("def my_system"))
    # Three folds and one baseline keep this test quick.
    run([*cells[:first_exercise], "folds = folds[:3]; baselines = {'Paper': baselines['Paper']}"])
    rest = [cell for cell in cells[first_exercise:] if not re.match(r"def \w+_system", cell)]
    for name, code in systems.items():
        outputs = run([code, "final_system = my_system", *rest])
        assert errors_in(outputs) == [], name
        assert sum("most influential words" in str(output) for output in outputs) == 3, name
        assert "On the test set, the gain was" in outputs[-1].data["text/markdown"], name


def test_the_trials_of_lab_5_are_stored_in_its_cell_and_survive_a_rerun(run, code_cells, tmp_path):
    cells = code_cells("5")
    at = next(n for n, cell in enumerate(cells) if "trials.run(" in cell)
    run(cells[:at])
    cell, names = cells[at], ["my first system", "it's C = 0.01", "Lex × 5"]
    for name, setting in zip(names, ["", "C=0.01", "lex_weight=5"], strict=True):
        system = f"def my_system(): return DissimilaritySVC({setting})"
        *_, before = run([system, re.sub(r'run\(".*?"', f'run("{name}"', cell)])
        (edit,) = run.payloads
        assert edit["source"] == "set_next_input" and edit["replace"]
        cell = edit["text"]
    *_, after = run(["%reset -f", *cells[:at], system, cell])
    assert after == before and run.payloads[0]["text"] == cell
    rows = after.data["text/plain"].splitlines()[2:]
    assert [row.split("sample-en")[0].strip() for row in rows] == names
    assert rows[0].split()[-3:] == ["0.00"] * 3 != rows[1].split()[-3:]
    assert list(tmp_path.iterdir()) == []


def test_lab_5_sums_up_the_final_system_and_not_the_last_trial(run, code_cells):
    final = "def final_system(): return DissimilaritySVC()"
    cells = [final if cell.startswith("def final_system") else cell for cell in code_cells("5")]
    assert "the paper's system was +0.00" in run(cells)[-1].data["text/markdown"]


def test_lab_5_shows_the_leak_of_a_word_list_before_the_first_exercise(run, code_cells):
    cells = code_cells("5", student=True)
    first_exercise = next(n for n, cell in enumerate(cells) if cell.startswith("def my_system"))
    gap = "print(with_leak - without_leak)"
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
    differences = re.search("Difference</th>.*?</table>", text, re.S)[0]  # for question 3.6
    assert differences.count("<tr>") == 5


@pytest.mark.parametrize("files", [[], [".DS_Store"], ["rating_sheet.csv"]])
def test_a_folder_without_a_filled_sheet_gives_lab_3_simulated_raters(
    run, code_cells, tmp_path, files
):
    (tmp_path / "ratings").mkdir()
    for name in files:
        shutil.copy(NOTEBOOKS / "course" / "rating_sheet.csv", tmp_path / "ratings" / name)
    outputs = run(code_cells("3")[:4])
    assert errors_in(outputs) == [] and "**Simulated ratings**: 30 items and 8" in str(outputs)


def test_without_lex_a_words_contribution_is_its_weight_in_the_kernel(english_sample):
    model = DissimilaritySVC(lex=False, stem=False).fit(english_sample, english_sample["label"])
    for row in range(20):
        pair = english_sample.iloc[[row]]
        words = explain(model, pair)
        assert words["contribution"].abs().is_monotonic_decreasing
        if words.index.str.isalnum().all():  # the kernel splits words such as "isn't"
            weights = model.explain(pair)["weight"].reindex(words.index, fill_value=0)
            np.testing.assert_allclose(words["contribution"], weights, atol=1e-9)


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
