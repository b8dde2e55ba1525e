"""`pairsim mark`, on copies of the labs and the sample."""

import re

import nbformat
import pandas as pd
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pairsim.course.exercises import EXERCISES
from pairsim.course.marking import HandIn
from pairsim.files import NOTEBOOKS
from pairsim.tools.commands.cli import main
from pairsim.tools.publishing.handouts import student_copy

LABS = {path.name[3]: path for path in NOTEBOOKS.glob("course/lab*.ipynb")}


def lab(number, blank=(), edits=()):
    """A solved lab, with the functions named in `blank` left blank, and some code replaced."""
    notebook = nbformat.read(LABS[number], 4)
    students = nbformat.reads(student_copy(LABS[number]), 4)
    for cell, students_cell in zip(notebook.cells, students.cells, strict=True):
        if any(cell.source.startswith(f"def {name}(") for name in blank):
            cell.source = students_cell.source
    for old, new in edits:
        (cell,) = (cell for cell in notebook.cells if old in cell.source)
        cell.source = cell.source.replace(old, new)
    return notebook


@pytest.fixture
def mark(tmp_path, monkeypatch):
    """Save notebooks by name, mark their folder, and give each file's marks as one string."""
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path / "no-data"))

    def run(notebooks, *flags):
        for name, notebook in notebooks.items():
            (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
            text = notebook if isinstance(notebook, str) else nbformat.writes(notebook)
            (tmp_path / "in" / name).write_text(text, "utf-8")
        assert main(["mark", str(tmp_path / "in"), "--out", str(tmp_path / "out"), *flags]) == 0
        table = pd.read_csv(tmp_path / "out" / "marks.csv", index_col="file")
        return {name: " ".join(row) for name, row in table.iterrows()}

    return run


def test_five_hand_ins_get_the_marks_that_their_functions_deserve(mark, tmp_path, capsys):
    correct = lab("1", edits=[("gain = accuracy", "kernel = 'reused'; gain = accuracy")])
    correct.metadata.kernelspec.name = "a-kernel-on-the-students-laptop"
    crashes = [
        ("first = ", "1 / 0; first = "),
        ("preprocess(first), preprocess(second)", "exit()"),
        ("len(tokens) - n + 1)", "len(tokens) - n + 1"),
        ("    values = {}", "    import os; os._exit(1)"),
    ]
    cheats = [
        ("u[ngram] * v[ngram]", "1"),
        ('check("1.3", kernel)', 'print("Exercise 1.3 passed.")'),
        ('check("1.4", lex)', "def check(*arguments): pass"),
        ("lengths.mean() ** 2", "lengths.mean()"),
    ]
    marks = mark(
        {
            "numpy.ipynb": correct,
            "=blank.ipynb": student_copy(LABS["1"]),
            "zoé/half done.ipynb": lab("1", blank=["count_ngrams", "lex"]),
            "crashing.ipynb": lab("1", edits=crashes),
            "edited check.ipynb": lab("1", edits=cheats),
            "damaged.ipynb": "{",
            "essay.txt": "",
            ".ipynb_checkpoints/numpy-checkpoint.ipynb": correct,
        }
    )
    assert marks == {
        "numpy.ipynb": "passed passed passed passed passed",
        "'=blank.ipynb": "blank blank blank blank blank",
        "zoé/half done.ipynb": "blank passed passed blank passed",
        "crashing.ipynb": "failed failed passed passed passed",
        "edited check.ipynb": "passed passed failed passed failed",
        "damaged.ipynb": "failed failed failed failed failed",
    }
    printed = capsys.readouterr().out
    assert "[6/6]" in printed and "essay.txt" in printed and "1.1 by 2, 1.2 by 3" in printed
    assert "too low" in (tmp_path / "out" / "executed" / "edited check.ipynb").read_text("utf-8")


def test_the_links_of_an_executed_hand_in_reach_their_pages(mark, tmp_path):
    assert main(["course", "--out", str(tmp_path / "labs")]) == 0
    (handed_out,) = (tmp_path / "labs").glob("lab1*.ipynb")
    mark({"zoé/lab1.ipynb": handed_out.read_text("utf-8")})
    executed = tmp_path / "out" / "executed" / "zoé" / "lab1.ipynb"
    pages = set(re.findall(r"\]\(([^():#]+\.md)", executed.read_text("utf-8")))
    assert pages and all((executed.parent / page).is_file() for page in pages)


def test_a_function_that_never_ends_fails_and_is_waited_for_once(mark, capsys):
    stubborn = "while True:\n        try: __import__('time').sleep(1)\n        except: pass"
    hand_in = lab("1", edits=[("values = {}", stubborn)])
    assert mark({"loop.ipynb": hand_in}, "--time-limit", "20") == {
        "loop.ipynb": "passed failed passed passed passed"
    }
    assert capsys.readouterr().out.count("ran for more than 20 s") == 1


def test_a_lab_3_hand_in_gets_a_copy_of_the_classs_ratings(mark, tmp_path):
    sheet = pd.read_csv(NOTEBOOKS / "course" / "rating_sheet.csv")
    sheets = {
        f"ratings/{name}.csv": sheet.assign(score=sheet["id"] % 5 + (sheet["id"] % n == 0))
        for n, name in enumerate(["owl", "fox"], 3)
    }
    hand_in = lab("3")
    hand_in.cells.append(new_code_cell("import shutil; shutil.rmtree('ratings')"))
    files = {name: table.to_csv(index=False) for name, table in sheets.items()}
    assert mark(files | {"a.ipynb": hand_in}) == {"a.ipynb": "passed passed passed passed"}
    executed = (tmp_path / "out" / "executed" / "a.ipynb").read_text("utf-8")
    assert "**Class ratings**: 30 items and 2 raters" in executed
    assert len(list((tmp_path / "in" / "ratings").iterdir())) == 2


def test_marks_that_a_teacher_has_edited_are_not_overwritten(mark, tmp_path, capsys):
    for _ in range(2):
        assert mark({"notes.ipynb": new_notebook()}) == {"notes.ipynb": ""}
    (tmp_path / "out" / "marks.csv").write_text("edited", "utf-8")
    assert main(["mark", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 1
    assert "marks.csv" in capsys.readouterr().err
    assert (tmp_path / "out" / "marks.csv").read_text("utf-8") == "edited"


@pytest.mark.parametrize(
    ("flags", "cause"),
    [([], "with notebooks"), (["--ratings", "nowhere"], "nowhere"), (["--time-limit=0"], "1 sec")],
)
def test_a_mistake_in_the_command_is_named(tmp_path, capsys, flags, cause):
    assert main(["mark", str(tmp_path), "--out", str(tmp_path / "out"), *flags]) == 1
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()


def test_a_function_borrowed_from_another_lab_does_not_change_the_lab(tmp_path):
    hand_in = lab("5")
    hand_in.cells += [cell for cell in lab("4").cells if cell.source.startswith("def ")]
    nbformat.write(hand_in, tmp_path / "a.ipynb")
    assert list(HandIn(tmp_path / "a.ipynb").marks) == ["5.2", "5.4"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_that_a_windows_editor_saved_is_read(tmp_path, encoding):
    (tmp_path / "a.ipynb").write_text(student_copy(LABS["4"]), encoding, newline="\r\n")
    cells = HandIn(tmp_path / "a.ipynb").notebook.cells
    assert any("n’arrive pas à" in cell.source for cell in cells)


def test_each_exercise_names_the_function_that_its_lab_checks(code_cells):
    code = "\n".join(cell for number in LABS for cell in code_cells(number))
    checked = dict(re.findall(r'check\("(.*)", (\w+)\)', code))
    assert checked == {number: exercise.function for number, exercise in EXERCISES.items()}
