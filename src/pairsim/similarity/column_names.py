"""What the name of a column suggests about it. Each pattern is for one word of a name."""

import re
import unicodedata
from collections import Counter

ID = "ids?|idx|index|identifiant|unnamed|row|line|ligne"
MEAN = "means?|avg|average|moy|moyen(ne)?s?"
CONSENSUS = f"{MEAN}|mediane?|mode|votes?|majorit(y|e|aire)|consensus|gold|final|adjudicated"
# Each is the name of a method of pandas that computes it.
STATISTICS = {
    "mean": MEAN,
    "median": "mediane?",
    "std": "sd|std|stdev|ecart",
    "var": "variance",
    "sum": "sum|somme|totals?|totaux",
    "count": "n|count|totals?",
    "min": "min|minimum",
    "max": "maximum",
}
_OTHER_SUMMARIES = (
    "sd|std|stdev|ecart|variance|sum|somme|totals?|totaux|count|min|minimum|maximum"
    "|agreement|range|spread|diff|difference|len|length|longueur|seconds|duration"
)
SUMMARY = f"{CONSENSUS}|{_OTHER_SUMMARIES}"
# This one is for a whole name, since Anna_batch1 is an annotator.
BOOKKEEPING = (
    "(batch|lot|round|fold|group|year|order|version)(no|num|number)?|time(stamp)?|date|newscore|n"
)
_MEASURE = "confidence|confiance|certainty|difficult[ye]|weight|poids|age|model|prediction|cosine"


def words_in(name: object) -> list[str]:
    """The words and numbers of a name, in lower case and without accents."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", str(name))
    without_accents = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return re.findall(r"[^\W\d_]+|\d+", without_accents.casefold())


def has_word(name: object, pattern: str) -> bool:
    return any(re.fullmatch(pattern, word) for word in words_in(name))


def is_a_sentence(text: str) -> bool:
    return text.count(" ") > 3


def may_be_a_person(name: str) -> bool:
    """Whether a usual name of a column is also somebody's initials or first name."""
    return (len(name) < 3 and name.isalpha() and name.isupper()) or name in ("Len", "Line")


def names_an_id(name: str) -> bool:
    return has_word(name, ID) or bool(re.fullmatch(r"(?i)#|n[°ºo]\.?|num[ée]?(ro)?", name))


def names_no_rating(name: str) -> bool:
    """Whether this is the name of an id, a summary or some bookkeeping."""
    if is_a_sentence(name):  # in a form's question, a word such as "final" means nothing
        return False
    is_bookkeeping = re.fullmatch(BOOKKEEPING, "".join(words_in(name))) is not None
    return names_an_id(name) or has_word(name, SUMMARY) or is_bookkeeping


def outside_the_series(names: list[str]) -> list[str]:
    """The names that break a numbered series which most of them follow: A1, A2, Resolved."""
    forms = [re.sub(r"\d+", "0", name.casefold()) for name in names]
    [(usual, count)] = Counter(forms).most_common(1)
    if "0" not in usual or count <= len(names) / 2:
        return []
    odd = [name for name, form in zip(names, forms, strict=True) if "0" not in form]
    return [name for name in odd if not has_word(name, "you|me")]  # these can only be people


def unlike_annotators(names: list[str]) -> list[str]:
    """The names that do not fit among the others, such as `gold` or `weight` among people."""
    odd = [
        name
        for name in names
        if not may_be_a_person(name) and (names_no_rating(name) or has_word(name, _MEASURE))
    ]
    # If all have such a word, as model_a and model_b do, it sets none apart.
    return outside_the_series(names) + (odd if len(odd) < len(names) else [])
