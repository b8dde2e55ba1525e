"""Try a student's function on an exercise's cases, and say what is wrong but not what is right."""

import traceback
from collections.abc import Callable
from copy import deepcopy
from typing import Any

import numpy as np
from IPython import get_ipython

from pairsim.course.exercises import EXERCISES
from pairsim.errors import DataError

_blank: set[str] = set()  # the exercises that had no answer when they were last checked


class NotYet(AssertionError):
    """An answer is missing or wrong."""

    def _render_traceback_(self) -> list[str]:
        return str(self).splitlines()  # Jupyter shows this, and not the check's own code


def check(exercise: str, answer: Callable[..., Any]) -> None:
    """Say that `answer` passes an exercise such as "1.2", or raise `NotYet` at its first fault."""
    if exercise not in EXERCISES:
        raise DataError(f"{exercise!r} has no check; these have: {', '.join(EXERCISES)}.")
    _blank.discard(exercise)
    for number, (hint, arguments, judge) in enumerate(EXERCISES[exercise]()):
        advice = f"\nHint: {hint}"
        try:
            result = answer(*deepcopy(arguments))
        except NotImplementedError:
            _blank.add(exercise)
            if shell := get_ipython():
                shell.set_custom_exc((NotImplementedError, NameError), _point_to_first_blank)
            raise NotYet(f"Exercise {exercise} is not answered yet. {_next_step()}") from None
        except Exception as error:
            line = traceback.extract_tb(error.__traceback__)[-1].line
            fault = f"raised {type(error).__name__}: {error}\nin the line: {line}"
            if number == 0:  # the code fails on a plain case, so that case's hint would mislead
                advice = ""
        else:
            try:
                complaint = "is `return` missing?" if result is None else judge(result)
            except (TypeError, ValueError, AttributeError, IndexError, OverflowError):
                complaint = "that is not the kind of value that the docstring asks for."
            if not complaint:
                continue
            fault = f"returned {_brief(result)}: {complaint}"
        call = f"{getattr(answer, '__name__', 'answer')}({', '.join(map(_brief, arguments))})"
        raise NotYet(f"Exercise {exercise}, not yet.\n{call}\n{fault}{advice}")
    print(f"Exercise {exercise} passed.")


def _next_step() -> str:
    return f"Do exercise {min(_blank)} first, then run its check and the cells below it."


def _point_to_first_blank(
    shell: Any, kind: type[Exception], error: Exception, trace: Any, tb_offset: int | None = None
) -> None:
    """Show, in place of a traceback, why a cell below a blank exercise cannot run."""
    if _blank:
        cause = f"NameError: {error}" if kind is NameError else "This cell needs an earlier answer."
        kind, error = NotYet, NotYet(f"{cause}\n{_next_step()}")
    shell.showtraceback((kind, error, trace), tb_offset=tb_offset)


def _brief(value: Any) -> str:
    with np.printoptions(precision=3, threshold=40, legacy="1.25"):
        text = getattr(value, "__name__", None) or repr(value)
    return text if len(text) <= 300 else text[:300] + " ..."
