"""Hints on the mistakes that an exercise's worked example does not show."""

from collections.abc import Callable
from typing import Any

import numpy as np

from pairsim.course.exercise import Failure, Hint


def hint_for_inputs(condition: Callable[..., Any], text: str) -> Hint:
    """A hint for an answer that fails only on arguments that meet the `condition`."""
    return Hint(text, lambda failure: bool(condition(*failure.case.arguments)))


def _result_and_expected(failure: Failure) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of a result and the expected numbers, as two arrays."""
    result, expected = failure.result, failure.case.expected
    if isinstance(expected, dict):
        result = [result[key] for key in expected]
        expected = list(expected.values())
    return np.array(result, dtype=float), np.array(expected, dtype=float)


def _is_a_fraction(failure: Failure) -> bool:
    result, expected = _result_and_expected(failure)
    defined = ~np.isnan(expected)
    if not result[defined].any():  # 0 is the same in percent
        return False
    return np.allclose(100 * result[defined], expected[defined])


def _is_rounded(failure: Failure) -> bool:
    result, expected = _result_and_expected(failure)
    return any(
        np.allclose(result, expected.round(digits), rtol=0, atol=1e-9, equal_nan=True)
        for digits in (1, 2, 3, 4)
    )


PERCENT = Hint("Return a percentage, from 0 to 100, and not a fraction.", _is_a_fraction)
ROUNDED = Hint("Do not round the result: later cells compute with it.", _is_rounded)
