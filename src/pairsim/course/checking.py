"""Check a student's function. The message says what is wrong, and does not give the solution."""

from collections.abc import Callable
from copy import deepcopy
from symtable import symtable
from textwrap import dedent, indent
from typing import Any

import numpy as np
from IPython import get_ipython

from pairsim.course.attempts import failures_of, hint_for
from pairsim.course.exercise import Arguments, Failure
from pairsim.errors import DataError

NOT_ANSWERED = "is not answered yet"
_LONGEST_VALUE = 400  # characters

_blank: set[str] = set()  # the exercises without an answer, up to the one last checked
_unassigned: set[str] = set()  # the names that cells could not assign because of those exercises
_failed_on: list[Any] = []  # the arguments that the last failed check named


class NotYet(AssertionError):
    """An answer is missing or wrong."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # Jupyter shows this, and not the check's own code


def check(exercise: str, answer: Callable[..., Any]) -> None:
    """Print that the function `answer` passes an exercise such as "1.2", or raise `NotYet`.

    It is tried on a few small examples, then on seeded random inputs up to the size that the lab
    uses. The message names the first example that fails, or else the smallest random input. It
    ends with a hint, which always includes a worked example.
    """
    from pairsim.course.exercises import EXERCISES  # slow to import, and the slides need none of it

    if exercise not in EXERCISES:
        raise DataError(f"{exercise!r} has no check; these have: {', '.join(EXERCISES)}.")
    _blank.difference_update([other for other in _blank if other >= exercise])
    try:
        failures = failures_of(answer, EXERCISES[exercise])
    except NotImplementedError:
        _blank.add(exercise)
        if shell := get_ipython():
            shell.set_custom_exc((NotImplementedError, NameError), _point_to_first_blank)
        raise NotYet(f"Exercise {exercise} {NOT_ANSWERED}. {_next_step()}") from None
    if not failures:
        print(f"Exercise {exercise} passed.")
        return
    _failed_on[:] = failures[0].case.arguments
    print(failures[0].printed, end="")
    specific_hint = hint_for(failures, EXERCISES[exercise])
    lines = [
        f"Exercise {exercise} is not correct yet.",
        *_describe(answer, failures[0]),
        "Hint: " + f"{specific_hint} Compare your steps with this example.".lstrip(),
        indent(dedent(EXERCISES[exercise].worked_example).strip(), "    "),
    ]
    raise NotYet("\n".join(lines))


def failed_arguments() -> Arguments:
    """The whole input on which a check last failed, to try as `answer(*failed_arguments())`."""
    return tuple(deepcopy(_failed_on))


def _describe(answer: Callable[..., Any], failure: Failure) -> list[str]:
    """Lines that show the call that failed, and what was wrong."""
    name = getattr(answer, "__name__", "answer")
    arguments = ", ".join(_brief(argument) for argument in failure.case.arguments)
    lines = [f"{name}({arguments})"]
    if failure.kind in ("value", "behaviour"):
        lines.append(f"returned {_brief(failure.result)}: {failure.problem}")
    else:
        lines.append(failure.problem)
    if "..." in arguments:
        lines.append(
            "For the whole input, import failed_arguments from pairsim.course, and call it."
        )
    return lines


def _brief(value: Any) -> str:
    with np.printoptions(precision=3, threshold=40, legacy="1.25"):
        text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + " ..."


def _next_step() -> str:
    return f"Do exercise {min(_blank)} first, then run its check and the cells below it."


def _point_to_first_blank(
    shell: Any, kind: type[Exception], error: Exception, trace: Any, tb_offset: int | None = None
) -> None:
    """If a cell failed because of a blank exercise, name that exercise in place of a traceback.

    Such a cell called the blank function, or needs a name from a cell that did. Any other error,
    such as a mistyped name, is shown as usual.
    """
    if _blank and (not error.args or getattr(error, "name", None) in _unassigned):
        cell = symtable(shell.history_manager.input_hist_parsed[-1], "cell", "exec")
        _unassigned.update(name.get_name() for name in cell.get_symbols() if name.is_local())
        kind, error = NotYet, NotYet(f"This cell needs an earlier answer.\n{_next_step()}")
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)
