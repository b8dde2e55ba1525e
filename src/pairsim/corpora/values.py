"""What a cell means: a number, a yes or a no, or nothing."""

import math
import re
from collections.abc import Iterable
from itertools import islice

YES_NO = {
    **dict.fromkeys(["yes", "y", "true", "oui", "vrai"], 1.0),
    **dict.fromkeys(["no", "n", "false", "non", "faux"], 0.0),
}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", ".", "?"}
_SIGNS = str.maketrans(",．−", "..-")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)


def number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if it holds anything else."""
    if len(cell) > 40 or not _NUMBER.fullmatch(cell := cell.translate(_SIGNS)):
        return None
    return float(cell) if abs(float(cell)) < 1e30 else None  # larger ones overflow when squared


def value(cell: str) -> float | None:
    """A number, 1 for yes, 0 for no, or NaN for a mark of absence; None for any other text."""
    word = cell.casefold()
    return math.nan if word in MISSING else YES_NO.get(word, number(cell))


def holds_values(cells: Iterable[str]) -> bool:
    """Whether most of a column is values: a typing error must not turn it into a text column."""
    given = list(islice((cell for cell in cells if cell.casefold() not in MISSING), 200))
    return bool(given) and 2 * sum(value(cell) is not None for cell in given) >= len(given)


def holds_sentences(cells: Iterable[str]) -> bool:
    given = list(islice(filter(None, cells), 200))
    return 2 * sum(" " in cell or len(cell) > 40 for cell in given) > len(given)
