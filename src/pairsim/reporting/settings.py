"""The notebook parameters that change the experiment: their defaults, and what they may be."""

from collections.abc import Mapping
from typing import Any

from pairsim.pairs import check_cost, check_count, check_seed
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


def changed_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those settings that depart from the defaults, which are behind the committed results."""
    given = DEFAULT_SETTINGS | dict(settings)
    check_cost(given["C"])
    check_seed(given["seed"])
    check_count("folds", given["folds"], least=2)
    if not given["language"]:
        given["language"] = None
    elif language_code(given["language"]) == "en" and given["corpus"] == "msrp":
        given["language"] = None  # naming MSRP's own language changes nothing
    if given["corpus"] in _PAPERS_CORPORA:
        del given["corpus"]
    return {name: value for name, value in given.items() if value != DEFAULT_SETTINGS[name]}
