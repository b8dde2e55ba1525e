"""What the last two releases showed their users still runs: labs, manual and docstrings."""

import doctest
import runpy
import shutil

import pandas as pd
import pytest

from pairsim.course.marking import HandIn
from pairsim.files import ROOT
from pairsim.tools.commands.cli import main


@pytest.fixture(params=[3, 4])
def programs(unpack, request):
    return unpack(f"v{request.param}/programs.zip")


@pytest.mark.parametrize(("lab", "checks"), [(1, 5), (2, 5), (3, 4), (4, 5), (5, 2)])
def test_a_solved_lab_passes_its_checks(programs, replay, lab, checks):
    (path,) = programs.glob(f"lab{lab}_*.ipynb")
    assert replay(path).count(" passed.\n") == checks


def test_lab_3_runs_for_a_student_who_works_alone(unpack, replay, tmp_path):
    sheet = pd.read_csv(unpack("v4/handouts.zip") / "rating_sheet.csv")
    sheet["score"] = list("512345310552150342032335404315")  # near the simulated raters' scores
    (tmp_path / "ratings").mkdir()
    sheet.to_csv(tmp_path / "ratings" / "owl.csv", index=False)
    shown = replay(unpack("v4/programs.zip") / "lab3_agreement.ipynb")
    assert "Simulated ratings and yours gave" in shown


def test_every_exercise_of_the_students_copies_gets_the_courses_check(unpack):
    labs = sorted(unpack("v4/handouts.zip").glob("lab*.ipynb"))
    added = [sum("exercise" in cell.metadata for cell in HandIn(p).notebook.cells) for p in labs]
    assert added == [5, 5, 4, 5, 2]


def test_a_students_copy_and_a_solved_lab_can_be_marked(unpack, tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path / "no-data"))
    (tmp_path / "in").mkdir()
    for name, archive in {"blank": "handouts", "solved": "programs"}.items():
        lab = unpack(f"v4/{archive}.zip") / "lab5_your_own_system.ipynb"
        shutil.copy(lab, tmp_path / "in" / f"{name}.ipynb")
    assert main(["mark", str(tmp_path / "in"), "--out", str(tmp_path / "out")]) == 0
    assert pd.read_csv(tmp_path / "out" / "marks.csv").values.tolist() == [
        ["blank.ipynb", "blank", "blank"],
        ["solved.ipynb", "passed", "passed"],
    ]


@pytest.mark.parametrize("page", ["architecture", "combined-models", "files", "your-own-kernel"])
def test_the_manuals_examples_run_on_the_sample(programs, page, monkeypatch):
    monkeypatch.chdir(ROOT)
    path = programs / f"{page}.py"
    code = path.read_text("utf-8").replace('load_corpus("msrp")', 'load_corpus("sample-en")')
    code = code.replace('"stsb-fr"', '"sample-fr-pairs"')
    code = code.replace("column_for_each_point", "tests/tools/reading/cases/column_for_each_point")
    code = code.partition("import subprocess")[0]  # the rest runs a notebook, as test_docs.py does
    path.write_text(code, "utf-8")
    names = runpy.run_path(str(path), {"data": "sample", "out_dir": programs})
    assert len(names.get("pairs", names.get("test_pairs"))) > 50


def test_the_docstrings_examples_give_what_they_showed(programs):
    failed, tried = doctest.testfile(
        str(programs / "docstrings.txt"), False, optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert not failed and tried > 100
