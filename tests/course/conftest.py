import re

import nbformat
import pytest

from pairsim.files import NOTEBOOKS


@pytest.fixture(scope="session")
def solution_lines():
    """For each lab, the lines of its solutions that the rest of it does not share."""
    found = {}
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
    assert len(found) == 4
    return found


@pytest.fixture(scope="session")
def leaks(solution_lines):
    """The solutions' lines that a text holds, however it is spaced, quoted or marked up."""
    lines = [line for lab in solution_lines.values() for line in lab]
    return lambda text: [*filter(_letters(text).__contains__, lines)]


def _letters(text):
    return re.sub(r"[\W_]", "", text)
