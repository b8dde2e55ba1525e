import ast
from types import SimpleNamespace

import nbformat
import pytest

from pairsim.files import NOTEBOOKS

DEFINITIONS = ast.Import | ast.ImportFrom | ast.FunctionDef


@pytest.fixture(scope="session")
def notebook():
    """The functions of the notebook on competing systems, without running its experiments."""
    content = nbformat.read(NOTEBOOKS / "optional/rivals_and_syntax.ipynb", as_version=4)
    cells = [cell.source for cell in content.cells if cell.cell_type == "code"]

    names = {}
    for source in cells:
        for statement in ast.parse(source).body:
            has_constants = "def similarities" in source
            if has_constants or isinstance(statement, DEFINITIONS):
                exec(ast.unparse(statement), names)
        if "def tree_distance" in source:  # a later cell imports spaCy
            break
    return SimpleNamespace(**names)
