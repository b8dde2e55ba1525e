"""The notebook parameters that change the experiment: their defaults, and what they may be."""

import math
from collections.abc import Mapping
from numbers import Integral, Real
from typing import Any

from pairsim.errors import DataError
from pairsim.text.languages import language_code

DEFAULT_SETTINGS = {"corpus": "msrp", "language": None, "C": "svmlight", "seed": 0, "folds": 10}


def changed_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those settings that depart from the defaults, which are behind the committed results."""
    given = DEFAULT_SETTINGS | dict(settings)
    C, seed, folds = given["C"], given["seed"], given["folds"]
    if C != "svmlight" and not (isinstance(C, Real) and 0 < float(C) < math.inf):
        raise DataError(f"C must be svmlight or a positive number, not {C!r}.")
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**31):
        raise DataError(f"seed must be a whole number from 0 to {2**31 - 1:,}, not {seed!r}.")
    if not (isinstance(folds, Integral) and int(folds) >= 2):
        raise DataError(f"folds must be a whole number from 2 up, not {folds!r}.")
    language = given["language"] and language_code(given["language"])
    if not language or (language, given["corpus"]) == ("en", "msrp"):
        given["language"] = None
    return {name: value for name, value in given.items() if value != DEFAULT_SETTINGS[name]}
