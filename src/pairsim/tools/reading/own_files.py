"""The files that pairsim itself writes: known by their columns, and never guessed at."""

import hashlib
import re
from itertools import product
from unicodedata import normalize

from pairsim.tools.reading.names import TEXTS, key_of
from pairsim.tools.reading.values import are_typed_scores

MINED = ("candidates", "aligned")
_CANDIDATE_KEYS = {"id", "texta", "textb", "similarity"}
_POSITION_KEYS = {"starta", "enda", "startb", "endb"}
COMPUTED_KEYS = {"similarity", "probability", *_POSITION_KEYS}  # what `mine` works out
_GOLD_KEYS = [  # what is left of a gold file when people have deleted some of its columns
    {"mean", "sd", "n", "avg"},
    {"mean", "sd", "n", "vote"},
    {"mean", "avg", "vote"},
    {"mean", "gold", "adjudicated"},
]
INSTRUCTIONS = [  # on each annotator's sheet
    "On the sheet Pairs, score how close the two sentences of each row are in meaning.",
    "Give 0 if they have nothing to do with each other, and 5 if their meaning is the same.",
    "What the scores in between stand for is yours to decide. You may use half points.",
    "Work alone. You may sort the rows and add comments, but leave the ids and sentences alone.",
    "When you have finished, say briefly in the cells below what each of your scores stands for.",
]

_PAIR_ID = re.compile(r"pair-[0-9a-f]{12}")
LIKE_A_FORMULA = re.compile(r"'*\s*[=+@-]")
_SIGNED_NUMBER = re.compile(r"[-+](\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def pair_id(text_a: str, text_b: str) -> str:
    """An id made from the two sentences: the same in any run, and no clue to their rank."""
    digest = hashlib.sha256(f"{text_a}\n{text_b}".encode()).hexdigest()
    return f"pair-{digest[:12]}"


def is_pair_id(cell: str) -> bool:
    return bool(_PAIR_ID.fullmatch(cell))


def matches_id(item: str, text_a: str, text_b: str) -> bool:
    """Whether the id was made from these sentences, however their accents were stored then."""
    return is_pair_id(item) and any(
        pair_id(normalize(form, text_a), normalize(form, text_b)) == item for form in ("NFC", "NFD")
    )


def guarded(text: str) -> str:
    """The text, with an apostrophe before what a spreadsheet would take for a formula.

    Text that already looks guarded gets one more, so that `unguarded` gives it back.
    """
    if LIKE_A_FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text):
        return "'" + text
    return text


def unguarded(cell: str) -> str:
    if cell.startswith("'") and guarded(cell[1:]) == cell:
        return cell[1:]
    return cell


def kind_of(header: list[str], columns: list[list[str]]) -> str:
    """Which of our files a table is, even with added columns; "" for any other table."""
    cells = dict(zip(map(key_of, header), columns, strict=True))
    keys = set(cells)
    if keys >= {"mean", "sd", "newscore"} or keys >= {"dissent", "newscore"}:
        return "disputes"
    if any(keys >= columns for columns in _GOLD_KEYS):
        return "gold"
    if keys >= _CANDIDATE_KEYS | _POSITION_KEYS:
        return "aligned"
    # People's own files have these four columns too, but neither our ids nor a computed cosine.
    has_our_ids = keys >= _CANDIDATE_KEYS and any(map(is_pair_id, cells["id"]))
    if has_our_ids and not are_typed_scores(cells["similarity"]):
        return "candidates"
    if keys & {"predictedlabel", "predictedscore"} or {"line", *TEXTS} <= set(header):
        return "predictions"
    return ""


def without_guards(header: list[str], columns: list[list[str]], is_ours: bool) -> list[list[str]]:
    """The cells as they were before `guarded`. Where an id was made from the text, it decides."""
    restored = [list(map(unguarded, cells)) for cells in columns] if is_ours else columns
    keys = [key_of(name) for name in header]
    if not {"id", "texta", "textb"} <= set(keys):
        return restored
    ids, first, second = (keys.index(key) for key in ("id", "texta", "textb"))
    for row, item in enumerate(columns[ids]):
        text_a, text_b = columns[first][row], columns[second][row]
        if text_a.startswith("'") or text_b.startswith("'"):
            for pair in product([text_a, unguarded(text_a)], [text_b, unguarded(text_b)]):
                if matches_id(item, *pair):
                    restored[first][row], restored[second][row] = pair
    return restored
