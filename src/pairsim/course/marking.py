"""A student's hand-in, with the course's own checks added to it, and the marks that they give."""

import re
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from pairsim.course.checking import NOT_ANSWERED
from pairsim.course.exercises import EXERCISES

_FIRST_CELL = "from sys import exit, exit as quit  # pairsim mark: exit() ends only its cell"
_CHECK = """# Added by pairsim mark.
from pairsim.course.checking import check as course_check

course_check("{exercise}", {function})"""


class HandIn:
    """A copy of the notebook without its outputs, tags or kernel name, which are not trusted.

    `marks` has "passed", "failed" or "blank" for each exercise of the notebook's lab, once the
    copy has run.
    """

    def __init__(self, path: Path) -> None:
        original = nbformat.reads(path.read_bytes(), as_version=4)
        cells = [new_code_cell(_FIRST_CELL)]
        for cell in original.cells:
            new_cell = new_code_cell if cell.cell_type == "code" else new_markdown_cell
            cells.append(new_cell(cell.source))
        self.notebook = new_notebook(cells=cells)
        lab = _lab_of("\n".join(cell.source for cell in cells))
        self.marks = {exercise: "blank" for exercise in EXERCISES if exercise[0] == lab}
        for exercise in self.marks:
            self._add_check(exercise)

    def _add_check(self, exercise: str) -> None:
        """Put it after the last definition of the function, or before the student's last check.

        At the end of the notebook, an experiment may have reused the function's name.
        """
        cells, position = self.notebook.cells, None
        for number, cell in enumerate(cells):
            if cell.cell_type == "code" and re.search(_definition(exercise), cell.source):
                position = number + 1
            elif re.search(rf"(?m)^check\(.{exercise}", cell.source):
                position = number
        if position:
            source = _CHECK.format(exercise=exercise, function=EXERCISES[exercise].function)
            cells.insert(position, new_code_cell(source, metadata={"exercise": exercise}))

    def record(self, cell: Any, cell_index: int, execute_reply: Any) -> None:
        """Take the mark from the kernel's reply to a cell, if the cell is one of our checks."""
        reply = execute_reply["content"]
        if exercise := cell.metadata.get("exercise"):
            if reply["status"] == "ok":
                self.marks[exercise] = "passed"
            else:
                self.marks[exercise] = "blank" if NOT_ANSWERED in reply["evalue"] else "failed"

    def skip(self, cell: Any, reason: str) -> None:
        """Turn a cell that cannot finish into a comment. If it is a check, its exercise fails."""
        cell.source = re.sub("(?m)^", "# ", f"Skipped by pairsim mark: {reason}.\n{cell.source}")
        cell.outputs = []
        if exercise := cell.metadata.pop("exercise", None):
            self.marks[exercise] = "failed"
            cell.source += f"\ndel {EXERCISES[exercise].function}  # or later cells would hang too"


def _definition(exercise: str) -> str:
    function = EXERCISES[exercise].function
    return rf"(?m:^def {function}\b|^{function} *= *lambda\b)"


def _lab_of(text: str) -> str:
    """The lab whose exercises the text mentions or defines most often; empty if there is none."""
    mentions = []
    for exercise in EXERCISES:
        pattern = rf"(?:Exercise |check\(.){exercise}|{_definition(exercise)}"
        mentions += [exercise[0]] * len(re.findall(pattern, text))
    return max(mentions, key=mentions.count, default="")
