"""The students' copies of the labs: the solved notebooks, with the solutions removed."""

import os
import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, write_text
from pairsim.tools.publishing.slides import deck

_COURSE = NOTEBOOKS / "course"
_PAGES = ("glossary.md", "references.md")  # the labs link to these
_SOLUTION = re.compile(
    r"^( *)# BEGIN SOLUTION\n"  # the group is the indentation
    r"(?:(?!# BEGIN).)*?"  # anything but the start of another solution
    r"^ *# END SOLUTION$",
    re.MULTILINE | re.DOTALL,
)
_ANY_MARKER = re.compile(r"#\s*(BEGIN|END)\s*SOLUTION", re.I)
_RECORDED_TRIAL = re.compile(r"^trials\.record\(.*\n", re.MULTILINE)  # from running lab 5
_LINK_TO_NOTEBOOK = re.compile(r"\[([^][]+)\]\([^():]+\.ipynb[^()]*\)")
_BLANKS = {"markdown": "*Your answer here.*", "code": "# Your experiment here."}
_KEPT_METADATA = ("kernelspec", "language_info")


def write_course(folder: Path) -> None:
    """Write the labs, the pages that they link to, and the slides. Existing files are kept."""
    texts = {name: _with_pages_beside_it(text) for name, text in handouts(_COURSE).items()}
    texts |= linked_pages()
    has_extra = find_spec("sphinx_revealjs")
    slides = sorted(_COURSE.glob("slides/*.ipynb")) if has_extra else []
    decks = {f"slides/{path.stem}.html": path for path in slides}
    for name in [*texts, *decks]:
        if os.path.lexists(folder / name):
            print(f"Kept  {name}: it is already there. Move it away to get a fresh copy.")
        else:
            write_text(folder / name, texts.get(name) or deck(decks[name]))
            print(f"Wrote {name}")
    print(f'Open the labs with: jupyter lab "{folder}"')
    if has_extra:
        print(f"Open the slides, in {folder / 'slides'}, with a web browser.")
    else:
        print('To get the slides too, run pip install ".[site]" in the clone, and try again.')


def linked_pages() -> dict[str, str]:
    """The text of each page that the labs link to, without links to the study's notebooks."""
    texts = {name: (NOTEBOOKS / name).read_text("utf-8") for name in _PAGES}
    return {name: _LINK_TO_NOTEBOOK.sub(r"\1", text) for name, text in texts.items()}


def _with_pages_beside_it(text: str) -> str:
    for name in _PAGES:
        text = text.replace(f"](../{name}", f"]({name}")
    return text


def handouts(source: Path) -> dict[str, str]:
    """The text of each notebook and sheet that students get, by name."""
    notebooks = {path.name: student_copy(path) for path in sorted(source.glob("*.ipynb"))}
    sheets = {path.name: path.read_text("utf-8") for path in sorted(source.glob("*.csv"))}
    return notebooks | sheets


def student_copy(path: Path) -> str:
    """A notebook without its solutions and, if it had any, without outputs.

    A solution is a cell tagged `solution`, or the lines from `# BEGIN SOLUTION` to
    `# END SOLUTION`.
    """
    import nbformat  # slow to import

    notebook = nbformat.read(path, as_version=4)
    sources = [cell.source for cell in notebook.cells]
    for number, cell in enumerate(notebook.cells, 1):
        _blank_out(cell)
        if _ANY_MARKER.search(cell.source):
            raise RunError(
                f"{path}, cell {number}: a solution needs the line '# BEGIN SOLUTION' before it "
                "and the line '# END SOLUTION' after it."
            )
    had_solutions = sources != [cell.source for cell in notebook.cells]
    for cell in notebook.cells:
        if had_solutions and cell.cell_type == "code":
            cell.outputs = []
            cell.execution_count = None
    notebook.metadata = {
        key: value for key, value in notebook.metadata.items() if key in _KEPT_METADATA
    }
    return nbformat.writes(nbformat.from_dict(notebook)) + "\n"


def _blank_out(cell: Any) -> None:
    """Remove a cell's solution, and anything that a teacher's run may have left in it."""
    tags = [tag.lower() for tag in cell.metadata.get("tags", [])]
    if "solution" in tags:
        cell.source = _BLANKS.get(cell.cell_type, "")
        cell.pop("attachments", None)
    else:
        cell.source = _SOLUTION.sub(r"\1raise NotImplementedError  # Your code here.", cell.source)
        cell.source = _RECORDED_TRIAL.sub("", cell.source)
    cell.metadata = {"tags": ["parameters"]} if "parameters" in tags else {}
