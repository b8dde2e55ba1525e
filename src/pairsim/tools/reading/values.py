"""What a cell means: a number, a yes or a no, one of the user's words, or nothing."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import chain, islice
from unicodedata import normalize

import numpy as np

from pairsim.errors import DataError
from pairsim.tools.reading.options import Options

Words = dict[float | str, float]  # the number that each rating stands for, by its `word_key`
YES_NO = {
    **dict.fromkeys(["yes", "y", "true", "oui", "vrai"], 1.0),
    **dict.fromkeys(["no", "n", "false", "non", "faux"], 0.0),
}
MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-", "–", ".", "?"}
ERROR_CELL = re.compile(r"#N/A|#[A-Z/0]+[!?]|Err:\d+")
_PLAIN_SIGNS = str.maketrans(",．−", "..-")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", re.IGNORECASE)
_NUMBERED_ID = re.compile(r"(\D*?)0*(\d+)(?:[.,]0+)?")
_LONGEST_NUMBER = 40  # characters
_LARGEST_NUMBER = 1e30  # larger ones overflow when squared
_ONE_VALUE = re.compile(
    r"""(?:[\[{]\s*+(?:["'][^"']*["']\s*:\s*+)?)++"""  # brackets that open, each with its key
    r"""(?:"([^"]*)"|'([^']*)'|([^,;\s\[\]{}]*))[\s\]}]+"""
)
_SCORE_WITH_A_REMARK = re.compile(r"\d\d?([.,]\d+)?\s*([?!*(]|/\s*\d+$|(or|ou|maybe)\b)")
_CELLS_LOOKED_AT = 200


def parse_number(cell: str) -> float | None:
    """The number in a cell, with a decimal point or comma; None if it holds anything else."""
    if len(cell) > _LONGEST_NUMBER:
        return None
    plain = cell.translate(_PLAIN_SIGNS)
    if not _NUMBER.fullmatch(plain) or abs(float(plain)) >= _LARGEST_NUMBER:
        return None
    return float(plain)


def value(cell: str) -> float | None:
    """A number, 1 for yes, 0 for no, or NaN for a mark of absence; None for any other text."""
    word = cell.casefold()
    if word in MISSING:
        return math.nan
    return YES_NO.get(word, parse_number(cell))


def looks_like_a_score(cell: str) -> bool:
    """Whether a cell is a number, alone or with a remark, as in "3?" and "4 (unsure)"."""
    return parse_number(cell) is not None or bool(_SCORE_WITH_A_REMARK.match(cell))


def unwrapped(cell: str) -> str:
    """The one value inside a cell of JSON: ["yes"] is yes, and [{"rating": 4}] is 4."""
    match = _ONE_VALUE.fullmatch(cell)
    return "".join(match.groups("")).strip() if match else cell


def word_key(cell: str) -> float | str:
    """A key that is the same for all spellings of one rating, such as 4 and 4.0."""
    meant = value(cell)
    return cell.casefold() if meant is None or math.isnan(meant) else meant


def prefix_and_number(cell: str) -> tuple[str, str]:
    """The parts of an id: "p" and "1" for P01. An id without a number is all prefix."""
    match = _NUMBERED_ID.fullmatch(normalize("NFKC", cell))
    return (match[1].casefold(), match[2]) if match else (cell, "")


def id_key(cell: str) -> str:
    """A key that is the same for all spellings of a numbered id: 1, 01 and 1.0, or p1 and P01."""
    return "".join(prefix_and_number(cell))


def means_no_answer(cell: str, options: Options) -> bool:
    """Whether --missing names this rating."""
    named = [word_key(str(word).strip()) for word in options.all_of("missing")]
    return bool(named) and word_key(unwrapped(cell)) in named


def answers_in(cells: list[str], options: Options) -> list[str]:
    """A column of ratings, each unwrapped, and empty where --missing names it."""
    answers = {
        cell: "" if means_no_answer(cell, options) else unwrapped(cell) for cell in set(cells)
    }
    return [answers[cell] for cell in cells]


def words_of(options: Options, columns: Iterable[list[str]]) -> Words:
    """The ratings that --order, --positive or --nominal allow; none without those flags."""
    order = [str(word) for word in options.all_of("order")]
    for word in order + options.all_of("positive"):
        if means_no_answer(str(word), options):
            raise DataError(f"{word!r} is given both as a rating and as --missing.")
    if order:
        words: Words = {word_key(word): rank for rank, word in enumerate(order, 1)}
        if len(words) < max(2, len(order)):
            raise DataError("--order takes each word once, lowest first, as in: low middle high.")
        return words
    if options.positive is None and not options.nominal:
        return {}
    answers = chain.from_iterable(answers_in(cells, options) for cells in columns)
    # As a kind of paraphrase or of error, "none" is an answer.
    gaps = MISSING - {"none"} if options.nominal else MISSING
    used = [word_key(cell) for cell, _ in Counter(answers).most_common()]
    used = [key for key in used if key not in gaps]
    if options.nominal:
        return {key: code for code, key in enumerate(sorted(set(used), key=str), 1)}
    yes = word_key(str(options.positive))
    return {next((key for key in used if key != yes), yes): 0, yes: 1}


def rating(cell: str, words: Words) -> float | None:
    """The number that a cell stands for, as by `value`. If there are `words`, only they count."""
    if not words:
        return value(cell)
    return words.get(word_key(cell), math.nan if cell.casefold() in MISSING else None)


def ratings_or_nan(cells: Sequence[str], words: Words | None = None) -> np.ndarray:
    """Each cell's rating, and NaN for whatever is none."""
    meanings = {cell: rating(cell, words or {}) for cell in set(cells)}
    return np.array([meanings[cell] for cell in cells], dtype=float)


def holds_values(cells: Iterable[str], words: Words | None = None) -> bool:
    """Whether most of a column is values: a typing error must not turn it into a text column."""
    given = list(islice(filter(_is_given, cells), _CELLS_LOOKED_AT))
    return bool(given) and np.isfinite(ratings_or_nan(given, words)).mean() >= 0.5


def holds_sentences(cells: Iterable[str]) -> bool:
    """Whether most cells have several words, or are long, as in a script without spaces."""
    given = list(islice(filter(None, cells), _CELLS_LOOKED_AT))
    return sum(" " in cell or len(cell) > 40 for cell in given) > len(given) / 2


def are_typed_scores(cells: list[str]) -> bool:
    """Whether a column holds only whole and half points, as people give them."""
    numbers = (parse_number(cell) for cell in cells if cell)
    return all(given is not None and given <= 100 and given % 0.5 == 0 for given in numbers)


def text_similarity(text: str, other: str) -> float:
    """The share of matching characters, from 0 to 1. It stays near 1 after a correction."""
    return SequenceMatcher(None, text, other, autojunk=False).ratio()


def _is_given(cell: str) -> bool:
    return cell.casefold() not in MISSING
