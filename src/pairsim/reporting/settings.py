"""The notebook parameters that change the experiment: their defaults, and what they may be."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from pairsim.errors import DataError
from pairsim.text.languages import language_code

DEFAULT_SETTINGS: dict[str, Any] = {
    "corpus": "msrp",
    "language": None,
    "C": "svmlight",
    "seed": 0,
    "folds": 10,
    "vectors": None,
}
_PAPERS_CORPORA = ("msrp", "deft2020")  # each is the default of its paper's notebooks
_LARGEST_SEED = 2**31 - 1


def changed_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those settings that depart from the defaults, which are behind the committed results."""
    given = DEFAULT_SETTINGS | dict(settings)
    _check_numbers(given["C"], given["seed"], given["folds"])
    if not given["language"]:
        given["language"] = None
    elif language_code(given["language"]) == "en" and given["corpus"] == "msrp":
        given["language"] = None  # naming MSRP's own language changes nothing
    if given["corpus"] in _PAPERS_CORPORA:
        del given["corpus"]
    return {name: value for name, value in given.items() if value != DEFAULT_SETTINGS[name]}


def _check_numbers(C: object, seed: object, folds: object) -> None:
    is_positive = isinstance(C, Real) and 0 < float(C) < math.inf
    if C != "svmlight" and not is_positive:
        raise DataError(f"C must be svmlight or a positive number, not {C!r}.")
    if not (isinstance(seed, Integral) and 0 <= int(seed) <= _LARGEST_SEED):
        raise DataError(f"seed must be a whole number from 0 to {_LARGEST_SEED:,}, not {seed!r}.")
    if not (isinstance(folds, Integral) and int(folds) >= 2):
        raise DataError(f"folds must be a whole number from 2 up, not {folds!r}.")
