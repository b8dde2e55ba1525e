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
_PAPERS_CORPORA = {"msrp": "en", "deft2020": "fr"}  # the notebooks' defaults, and their languages


def changed_among(settings: Mapping[str, Any]) -> dict[str, Any]:
    """The settings that differ from the defaults, with which the committed results were made."""
    given = DEFAULT_SETTINGS | dict(settings)
    check_cost(given["C"])
    check_seed(given["seed"])
    check_count("folds", given["folds"], least=2)
    own_language = _PAPERS_CORPORA.get(given["corpus"])
    if not given["language"] or language_code(given["language"]) == own_language:
        given["language"] = None  # naming the corpus's own language changes nothing
    if given["corpus"] in _PAPERS_CORPORA:
        del given["corpus"]
    return {name: value for name, value in given.items() if value != DEFAULT_SETTINGS[name]}
