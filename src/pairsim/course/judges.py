"""A judge takes a student's result and says what is wrong with it; an empty string passes."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

Judge = Callable[[Any], str]


def number(expected: float, tolerance: float = 1e-5, name: str = "that") -> Judge:
    def judge(result: Any) -> str:
        value = float(result)
        if np.isclose(value, expected, rtol=0, atol=tolerance, equal_nan=True):
            return ""
        if np.isnan(expected):
            return f"{name} is undefined here."
        if np.isnan(value):
            return f"{name} is not a number."
        return f"{name} is too {'high' if value > expected else 'low'}."

    return judge


def numbers(expected: Mapping[str, float], tolerance: float = 1e-5) -> Judge:
    """Any mapping will do, and a key may be left out if its value is 0."""

    def judge(result: Any) -> str:
        found = dict(result)
        for key, value in found.items():
            if key not in expected and value != 0:
                return f"{key!r} does not belong there."
        for key, value in expected.items():
            if key not in found and value != 0:
                return "an entry is missing."
            if fault := number(value, tolerance, f"the value of {key!r}")(found.get(key, 0)):
                return fault
        return ""

    return judge


def interval(low: float, high: float) -> Judge:
    """The slack at each end lets any seed pass, but not a 90% interval."""

    def judge(result: Any) -> str:
        lower, upper = result
        slack = (high - low) / 16 + 1e-9
        fault = number(low, slack, "the lower end")(lower)
        return fault or number(high, slack, "the upper end")(upper)

    return judge


def stratified(labels: np.ndarray, k: int) -> Judge:
    def judge(result: Any) -> str:
        folds = np.asarray(result)
        if folds.shape != labels.shape or set(folds.tolist()) != set(range(k)):
            return f"each pair needs a fold, and each fold from 0 to {k - 1} needs a pair."
        for label in np.unique(labels):
            sizes = np.bincount(folds[labels == label].astype(int), minlength=k)
            if np.ptp(sizes) > 1:
                return f"the folds hold {sizes.tolist()} pairs of class {label}."
        own = folds[labels == 1]
        if len(own) > 10 * k and (np.all(own[k:] == own[:-k]) or np.sum(own[1:] != own[:-1]) < k):
            return "the folds follow the order of the pairs."
        return ""

    return judge


def above_zero(wanted: bool) -> Judge:
    def judge(result: Any) -> str:
        if not 0 <= float(result) < np.inf:
            return "that is not a finite number from 0 up."
        if (result > 0) == wanted:
            return ""
        return "the feature misses this conflict." if wanted else "these two do not conflict."

    return judge
