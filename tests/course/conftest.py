import os
import re
import shutil
from functools import cache
from importlib.util import find_spec

import nbformat
import pytest

from pairsim.course import checking
from pairsim.files import NOTEBOOKS
from pairsim.tools.commands.cli import main
from pairsim.tools.publishing.handouts import student_copy

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
_QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
]
_SYSTEM_IMPORTS = """
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.preprocessing import MaxAbsScaler, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

lower_case = FunctionTransformer(lambda table: table.map(str.lower))
joined = FunctionTransformer(lambda table: table.apply(" ".join, axis=1))
lengths = FunctionTransformer(lambda table: table.map(len))
"""
_SYSTEMS = {
    "scaler": "make_pipeline(make_union(LexicalOverlap(), lengths), StandardScaler(), LinearSVM())",
    "SVC": "make_pipeline(DissimilarityVectorizer(), MaxAbsScaler(), SVC(kernel='linear'))",
    "cleaning": "make_pipeline(lower_case, DissimilaritySVC())",
    "TF-IDF": "make_pipeline(joined, TfidfVectorizer(), LogisticRegression())",
    "tree": "make_pipeline(lengths, DecisionTreeClassifier(max_depth=4, random_state=0))",
    "search": "GridSearchCV(DissimilaritySVC(), {'C': [0.01, 0.1]}, cv=2)",
}


@pytest.fixture(autouse=True)
def nothing_checked_yet(monkeypatch):
    monkeypatch.setattr(checking, "_blank", set())


@pytest.fixture(scope="session")
def systems():
    """Answers to exercise 5.2, as the code of a cell, by the kind of system."""
    return {
        kind: f"{_SYSTEM_IMPORTS}\ndef my_system():\n    return {system}"
        for kind, system in _SYSTEMS.items()
    }


@pytest.fixture(scope="session")
def code_cells():
    """The code of a lab, by its number: solved, or as a student gets it."""

    @cache
    def read(lab, student=False):
        (path,) = NOTEBOOKS.glob(f"course/lab{lab}_*.ipynb")
        notebook = nbformat.reads(student_copy(path) if student else path.read_text("utf-8"), 4)
        return [cell.source for cell in notebook.cells if cell.cell_type == "code"]

    return read


@pytest.fixture(scope="session")
def handed_out(tmp_path_factory):
    """The folder that `pairsim course` writes. Tests only read it."""
    folder = tmp_path_factory.mktemp("course")
    assert main(["course", "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def solution_lines():
    """For each lab, the lines of its solutions that the rest of it does not share."""
    guide = (NOTEBOOKS / "course" / "marking_guide.md").read_text("utf-8").splitlines()
    found = {"marking guide": [_letters(line) for line in guide if len(line) > 60]}
    for path in sorted(NOTEBOOKS.glob("course/lab*.ipynb")):
        hidden, shown = [], []
        for cell in nbformat.read(path, 4).cells:
            inside = "solution" in cell.metadata.get("tags", [])
            for line in cell.source.splitlines():
                if "SOLUTION" in line:
                    inside = "BEGIN" in line
                else:
                    (hidden if inside else shown).append(line)
        public = _letters("".join(shown))
        lines = [_letters(line) for line in hidden]
        found[path.stem] = [line for line in lines if len(line) > 15 and line not in public]
        assert len(found[path.stem]) > 10
    assert len(found) == 1 + 5
    return found


@pytest.fixture(scope="session")
def leaks(solution_lines):
    """The solutions' lines that a text holds, however it is spaced, quoted or marked up."""
    lines = [line for lab in solution_lines.values() for line in lab]
    return lambda text: [*filter(_letters(text).__contains__, lines)]


@pytest.fixture(scope="session")
def need():
    """Skip a test for want of something, except under .ci/run, which must have it all."""

    def require(found, what):
        if not found:
            (pytest.fail if os.environ.get("PAIRSIM_NO_SKIPS") else pytest.skip)(f"needs {what}")

    return require


@pytest.fixture(scope="module")
def browser(need):
    program = next(filter(None, map(shutil.which, _BROWSERS)), None)
    need(program and find_spec("playwright"), "Chromium on the PATH, and the dev extra")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=_QUIET)
        yield chromium
        chromium.close()


def _letters(text):
    return re.sub(r"[\W_]", "", text)
