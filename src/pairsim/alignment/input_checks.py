"""The lists of sentences that `align` and `mine` take, and how long they may be."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pairsim.errors import DataError

# The search takes time in proportion to the product of the two texts' lengths.
LIMITS = {"sentences": 100_000, "characters": 20_000_000}


def checked_text(sentences: Any, name: str) -> list[str]:
    """The sentences as a list. `name` is what an error calls them."""
    if not is_ordered(sentences):
        raise DataError(f"{name} must be a list of sentences, not {sentences!r:.80}.")
    given = list(sentences)
    check_size(name, len(given), "sentences")
    for position, sentence in enumerate(given):
        if not isinstance(sentence, str):
            raise DataError(f"{name}: sentence {position} is {sentence!r:.80}, not a string.")
    check_size(name, sum(map(len, given)), "characters")
    return given


def check_size(name: object, amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise DataError(
            f"{name} has {amount:,} {unit}, and the limit is {LIMITS[unit]:,}. "
            "Divide the texts into pairs of documents."
        )


def is_ordered(items: Any) -> bool:
    """Whether looping over it gives its items in their order, and not letters or keys."""
    misleading = str | bytes | set | frozenset | Mapping | pd.DataFrame
    return np.iterable(items) and not isinstance(items, misleading)
