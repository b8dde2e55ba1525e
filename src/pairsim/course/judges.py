"""A judge compares a student's result with the expected one, and returns what is wrong with it.

An empty string means that the result is correct. For a result of the wrong type, a judge may
raise one of `WRONG_TYPE_ERRORS` instead.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd

Judge = Callable[[Any, Any], str]  # takes the result, then what was expected

WRONG_TYPE_ERRORS = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)


def as_number(result: Any) -> float:
    if isinstance(result, str) or np.ndim(result) > 0:
        raise TypeError("not one number")
    return float(result)


def judge_number(result: Any, expected: float, tolerance: float = 1e-5, name: str = "that") -> str:
    value = as_number(result)
    if np.isnan(expected):
        return "" if np.isnan(value) else f"{name} is undefined here."
    if np.isnan(value):
        return f"{name} is not a number."
    if abs(value - expected) <= tolerance:
        return ""
    return f"{name} is too {'high' if value > expected else 'low'}."


def judge_dictionary(result: Any, expected: Mapping[str, float], tolerance: float = 1e-5) -> str:
    """For a dictionary of numbers. A Series is accepted too."""
    if not isinstance(result, Mapping | pd.Series):
        raise TypeError("not a dictionary")
    found = dict(result)
    for key in found:
        if key not in expected:
            return f"the key {key!r} should not be there."
    for key, value in expected.items():
        if key not in found:
            return "a key is missing."
        if problem := judge_number(found[key], value, tolerance, f"the value of {key!r}"):
            return problem
    return ""
