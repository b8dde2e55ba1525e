"""Run a student's function on an exercise's test cases, and find a hint for its failures."""

import io
import time
import traceback
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pairsim.course.exercise import Case, Exercise, Failure, Hint
from pairsim.course.judges import WRONG_TYPE_ERRORS

_SLOW_CALLS_ALLOWED = 2  # one may have imported a library, or met the garbage collector
_ENOUGH_FAILURES = 40  # to tell whether a hint fits


def failures_of(answer: Callable[..., Any], exercise: Exercise) -> list[Failure]:
    """The cases that `answer` gets wrong, in the order in which they are tried."""
    failures: list[Failure] = []
    slow_calls = 0
    for case in exercise.cases:
        started = time.process_time()
        # A student's prints and warnings would otherwise come once for each of the many cases.
        with redirect_stdout(io.StringIO()) as printed, warnings.catch_warnings(action="ignore"):
            failure = _try_case(answer, exercise, case)
        if failure:
            failures.append(replace(failure, printed=printed.getvalue()))
        if time.process_time() - started > exercise.seconds_allowed(*case.arguments):
            slow_calls += 1
        if slow_calls > _SLOW_CALLS_ALLOWED:
            problem = "is too slow: the lab calls it on thousands of inputs, many of them longer."
            return [*failures, Failure(case, "speed", problem)]
        if len(failures) == _ENOUGH_FAILURES:
            break
    return failures


def hint_for(failures: list[Failure], exercise: Exercise) -> str:
    """The first hint that fits every failure of the first one's kind; empty if none does."""
    kind = failures[0].kind
    if kind in ("behaviour", "speed"):  # these problems name their own cause
        return ""
    alike = [failure for failure in failures if failure.kind == kind]
    for hint in exercise.hints:
        if all(_fits(hint, failure) for failure in alike):
            return hint.text
    return ""


def _fits(hint: Hint, failure: Failure) -> bool:
    try:
        with warnings.catch_warnings(action="ignore"):
            return hint.fits(failure)
    except WRONG_TYPE_ERRORS:
        return False


def _try_case(answer: Callable[..., Any], exercise: Exercise, case: Case) -> Failure | None:
    given = deepcopy(case.arguments)
    second_call = exercise.second_call
    try:
        result = answer(*given)
        if second_call:
            related = second_call.arguments(*deepcopy(case.arguments))
            again = answer(*related)
    except NotImplementedError:
        raise
    except Exception as error:
        kind = type(error).__name__
        return Failure(case, kind, f"raised {kind}: {error}\nin the line: {_own_line(error)}")
    if problem := _judge(result, exercise, case):
        return Failure(case, "value", problem, result)
    if second_call and not _nearly_equal(result, again):
        return Failure(case, "behaviour", second_call.problem, result)
    if not exercise.may_change_input and not all(map(_equal, given, case.arguments)):
        problem = "it changed its argument, which the lab uses again. Work on a copy."
        return Failure(case, "behaviour", problem, result)
    return None


def _judge(result: Any, exercise: Exercise, case: Case) -> str:
    if result is None:
        return "is `return` missing?"
    try:
        return exercise.judge(result, case.expected)
    except WRONG_TYPE_ERRORS:
        return "that is not the type of value that the docstring asks for."


def _own_line(error: Exception) -> str | None:
    """The student's line that failed, and not one deep inside a library that it called."""
    _, *frames = traceback.extract_tb(error.__traceback__)
    if not frames:
        return "def ... (do not change the parameters of the function)"
    own = [frame for frame in frames if frame.filename == frames[0].filename]
    return own[-1].line


def _nearly_equal(first: Any, second: Any) -> bool:
    try:
        return np.allclose(np.array(first, dtype=float), np.array(second, dtype=float))
    except WRONG_TYPE_ERRORS:
        return False


def _equal(first: Any, second: Any) -> bool:
    if isinstance(first, pd.DataFrame):
        return first.equals(second)
    if isinstance(first, np.ndarray):
        return np.array_equal(first, second)
    return bool(first == second)
