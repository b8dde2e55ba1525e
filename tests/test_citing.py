"""Every work that a notebook cites is in the one list, and the citation file is current."""

import re
import tomllib

import nbformat
import pytest

from pairsim.files import NOTEBOOKS, ROOT

NAME = r"[A-Z][^\W\d]+(?:-[A-Z]\w+)?"
CITATION = re.compile(rf"({NAME})(?: et al\.)?(?:'s)? \(?((?:19|20)\d\d)\b")
NOT_PEOPLE = {"DEFT", "FLAIRS", "LREC", "SemEval"}


@pytest.mark.parametrize(
    "path",
    sorted([*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("[a-z]*/*.ipynb")]),
    ids=lambda path: path.stem,
)
def test_what_a_notebook_cites_is_listed(path):
    entries = (NOTEBOOKS / "references.md").read_text("utf-8").splitlines()
    prose = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")
    unlisted = {
        (name, year)
        for name, year in CITATION.findall(prose)
        if not any(re.search(rf"\b{name}, .*\({year}\)", entry) for entry in entries)
    }
    assert {(name, year) for name, year in unlisted if name not in NOT_PEOPLE} == set()


def test_the_citation_file_has_the_packages_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"version: {version}" in (ROOT / "CITATION.cff").read_text("utf-8").splitlines()
