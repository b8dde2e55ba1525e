"""What the last two releases showed their users still runs: labs, manual and docstrings."""

import doctest
import runpy

import pytest

from pairsim.files import ROOT


@pytest.fixture(params=[3, 4])
def programs(unpack, request):
    return unpack(f"v{request.param}/programs.zip")


@pytest.mark.parametrize(("lab", "checks"), [(1, 5), (2, 5), (3, 4), (4, 5), (5, 2)])
def test_a_solved_lab_passes_its_checks(programs, replay, lab, checks):
    (path,) = programs.glob(f"lab{lab}_*.ipynb")
    assert replay(path).count(" passed.\n") == checks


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
