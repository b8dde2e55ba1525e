"""The usual names of columns, in English and French. Each pattern is for the `key_of` a name."""

import re
from functools import lru_cache

from pairsim.similarity.column_names import words_in

SHEET_COLUMNS = ("id", "text_a", "text_b", "score", "comment")
TEXTS = ("text_a", "text_b")

_TEXT_WORDS = ("text", "texte", "sentence", "sent", "phrase", "question", "string", "txt")
_TEXT = f"({'|'.join(_TEXT_WORDS)})"
_PERSON = "(annotator|annotateur|annotatrice|rater|judge|juge|coder|worker|evaluat(or|eur))"
COMMENT = "comments?|commentaires?|remarks?|remarques?"

# For each role, a later pattern counts only if no earlier one fits.
NAMES = {
    "text_a": [
        f"(input)?{_TEXT}[1a]|1string|first{_TEXT}",
        "[sq]1|source|original|premise",
    ],
    "text_b": [
        f"(input)?{_TEXT}[2b]|2string|second{_TEXT}",
        "[sq]2|cible|target|simplification|hypothesis|paraphrase",
    ],
    "label": ["label|etiquette|goldlabel|quality|(is)?(duplicate|paraphrase)", "classe?|target"],
    "score": ["score|rating|(similarit[ye]|relatedness)(score)?|goldscore", "note|sim|value"],
    "annotator": [f"(id)?{_PERSON}(id|name)?"],
    "id": ["id|identifiant", "(pair|item|unit|(original)?sentence)(id)?|(id)?paire|idx|index"],
    "id_a": ["1id|q?id[1a]"],
    "id_b": ["2id|q?id[2b]"],
    "split": ["split"],
    "mean": [
        "mean|avg|average|moy|moyenne|(mean|avg|average)(score|rating)|(score|note)moyen(ne)?"
    ],
    "vote": ["vote|majority(vote)?|(vote)?majoritaire|majorite"],
    "document": ["document"],
    "comment": [COMMENT, "notes"],
}

# Names that go together, the surest first. They win over a third that could be a sentence.
TEXT_COUPLES = [
    ("texta", "textb"),
    *((word + "1", word + "2") for word in _TEXT_WORDS),
    *((word + "a", word + "b") for word in _TEXT_WORDS),
    ("s1", "s2"),
    ("q1", "q2"),
    ("premise", "hypothesis"),
    ("source", "cible"),
    ("source", "target"),
    ("original", "simplification"),
    ("original", "paraphrase"),
]

ANNOTATOR = rf"(a|r|ann|person|{_PERSON}|score|rating|note|label)\d+|{_PERSON}[a-r]"
_WORD = "(word|mot|term)[12ab]"  # of a file that rates pairs of words
KNOWN = "|".join([ANNOTATOR, _WORD, *map("|".join, NAMES.values())])
LEFT_BLANK = f"{COMMENT}|notes|approve|reject"  # the last two end a batch of Mechanical Turk
WHO = rf"\w*{_PERSON}(id|name|code|num)\w*|(id)?({_PERSON}|labell?er|turker)(id)?"
RATER = rf"(r|{_PERSON})\d+"
RESPONDENT = "(participant|respondent|person|student)(id)?|(your)?name|nom|email(address)?"
ITEM = r"(item|paire?|stimulus)\d+"
QUESTION = rf"([qi]|{_TEXT})\d+|{ITEM}"
TIME = "timestamp|horodateur|(start|completion)(time|date)"


@lru_cache(4096)
def key_of(name: str) -> str:
    """A name without case, accents, spaces and punctuation."""
    return "".join(words_in(name))


def is_named(name: str, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, key_of(name)))
