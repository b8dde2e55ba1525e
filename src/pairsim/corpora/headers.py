"""The usual names of columns, in English and French, and which row of a file holds them."""

import re
import unicodedata
from collections.abc import Collection
from pathlib import Path

from pairsim.corpora.cells import Rows
from pairsim.corpora.values import holds_sentences, holds_values, number, value
from pairsim.errors import DataError

_TEXT = "(texte?|sentence|sent|phrase|question|string)"
_PERSON = "(annotator|annotateur|annotatrice|rater|judge|juge|coder|worker|evaluat(or|eur))"
# For each role, patterns on `key_of` a name. A later pattern counts only if no earlier one fits.
NAMES = {
    "text_a": [f"{_TEXT}[1a]|1string|first{_TEXT}", "[sq]1|source|original|premise"],
    "text_b": [
        f"{_TEXT}[2b]|2string|second{_TEXT}",
        "[sq]2|cible|target|simplification|hypothesis|paraphrase",
    ],
    "label": ["label|etiquette|goldlabel|quality|(is)?(duplicate|paraphrase)", "classe?|target"],
    "score": ["score|rating|(similarit[ye]|relatedness)(score)?|goldscore", "note|sim|value"],
    "annotator": [f"(id)?{_PERSON}(id|name)?"],
    "id": [
        "id|identifiant",
        "(pair|item|unit|(original)?sentence)(id)?|(id)?paire|idx|index",
    ],
    "id_a": ["1id|q?id[1a]"],
    "id_b": ["2id|q?id[2b]"],
    "split": ["split"],
    "mean": [
        "mean|avg|average|moy|moyenne|(mean|avg|average)(score|rating)|(score|note)moyen(ne)?"
    ],
    "vote": ["vote|majority(vote)?|(vote)?majoritaire|majorite"],
}
_ANNOTATOR = re.compile(rf"(a|r|ann|{_PERSON}|score|rating|note|label)\d+|{_PERSON}[a-r]")
_SUMMARY = re.compile(
    "means?|avg|average|moy|moyen(ne)?s?|mediane?|mode|votes?|majorit(y|e|aire)|consensus|gold"
    "|final|adjudicated|sum|somme|totals?|totaux|sd|std|stdev|variance|ecart|count|agreement"
    "|min|minimum|maximum|range|spread|diff|difference"
)
_KNOWN = re.compile("|".join([_ANNOTATOR.pattern, *(p for ps in NAMES.values() for p in ps)]))
_MOST_TITLE_ROWS = 30


def _words(name: str) -> list[str]:
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", name)
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return re.findall(r"[^\W\d_]+|\d+", bare.casefold())


def key_of(name: str) -> str:
    """A name without case, accents, spaces and punctuation."""
    return "".join(_words(name))


def names_an_annotator(name: str) -> bool:
    return bool(_ANNOTATOR.fullmatch(key_of(name)))


def names_a_summary(name: str) -> bool:
    return name == "n" or any(_SUMMARY.fullmatch(word) for word in _words(name))


def names_an_id(name: str) -> bool:
    words = {"id", "ids", "idx", "index", "identifiant", "unnamed", "row", "line", "ligne"}
    return bool(re.fullmatch("(?i)#|n[°ºo]\\.?|num[ée]?(ro)?", name)) or not words.isdisjoint(
        _words(name)
    )


def is_summary_row(cells: list[str]) -> bool:
    """Whether a row is a word such as Total, followed by nothing but numbers."""
    first, *rest = filter(None, cells)
    return bool(_SUMMARY.fullmatch(key_of(first))) and None not in map(value, rest)


def is_title(cells: list[str]) -> bool:
    return sum(map(bool, cells)) == 1 and not _has_value(cells)


def _has_value(cells: list[str]) -> bool:
    return any(cell and value(cell) is not None for cell in cells)


def find_header(path: Path, rows: Rows, flagged: Collection[str]) -> int | None:
    """The position of the row of column names, if there is one. `flagged` are names to expect."""
    head = [cells for _, cells in rows[:_MOST_TITLE_ROWS]]
    expected = {key_of(name) for name in flagged if not name.isdecimal()} - {""}
    known = [sum(k in expected or bool(_KNOWN.fullmatch(k)) for k in map(key_of, c)) for c in head]
    filled = [sum(map(bool, cells)) for cells in head]
    full = min(3, max(filled))
    data = next((n for n, c in enumerate(head) if filled[n] >= full and _has_value(c)), None)
    best = max(range(len(head) if data is None else data + 1), key=known.__getitem__)
    if known[best] > 1:
        return best
    first = next((n for n, cells in enumerate(head) if not is_title(cells)), 0)
    top = max(range(first, max(data or 0, first + 1)), key=filled.__getitem__)
    body = [cells for _, cells in rows[top + 1 : top + 200]]
    below = [[row[n] for row in body if n < len(row)] for n in range(len(head[top]))]
    over_values = [name for name, c in zip(head[top], below, strict=True) if holds_values(c)]
    if sum(cell.count(" ") > 3 for cell in head[top]) > 1:
        return None  # two sentences: a row of data, perhaps with a mistyped score
    if _has_value(head[top]):
        if known[top] and value(head[top][0]) is None and not holds_sentences(head[top][:1]):
            return top  # such as "item, 1, 2, 3"
        if 2 * sum(value(name) is None for name in over_values) > len(over_values):
            return top  # such as initials, of which Y and N could be labels
        numbers = [number(name) for name in over_values if name]
        if len(numbers) > 2 and numbers in ([*range(len(numbers))], [*range(1, len(numbers) + 1)]):
            raise DataError(
                f"{path}, line {rows[top][0]}: these numbers could be scores or column names. "
                f"Give --header {rows[top][0]} if they are names, or --header 0 if not."
            )
        return None
    words_over_sentences = any(map(holds_sentences, below)) and not any(" " in c for c in head[top])
    return top if any(over_values) or (words_over_sentences and not over_values) else None
