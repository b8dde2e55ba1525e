"""The concepts above a word's senses in WordNet, with their depth and information content.

NLTK compares two senses at a time, and needs hours for all senses of a corpus's words. With these
lists, two words can be compared at once, through the concepts that both lists contain.
"""

import math
from functools import cache
from typing import Any, NamedTuple

from nltk.corpus import wordnet, wordnet_ic

_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v"}  # only these have a hierarchy
_ANY_VERB = "any verb"  # verbs have many top concepts; as is usual, we put one above them all


class Concept(NamedTuple):
    """A concept at or above one of a word's senses."""

    information: float  # -log of its share of the British National Corpus
    depth: int  # 1 at the top
    steps: int  # down to the word's nearest sense
    sense_information: float  # of the word's most frequent sense below it


@cache
def concepts(lemma: str, pos: str, senses: int | None = None) -> dict[str, Concept]:
    """The senses of a noun or verb and their hypernyms, by name. Other words have none.

    `pos` is a part of speech as `parse` gives it. `senses=3` keeps the three most frequent.
    """
    if pos not in _WORDNET_POS:
        return {}
    found: dict[str, Concept] = {}
    for sense in wordnet.synsets(lemma, _WORDNET_POS[pos])[:senses]:
        for name, concept in _above(sense):
            known = found.get(name, concept)
            found[name] = concept._replace(
                steps=min(known.steps, concept.steps),
                sense_information=min(known.sense_information, concept.sense_information),
            )
    return found


def highest_information(pos: str) -> float:
    """The information content of a noun or verb that occurs only once in the corpus."""
    return math.log(_counts()[_WORDNET_POS[pos]][0])


@cache
def _above(sense: Any) -> list[tuple[str, Concept]]:
    """A sense and its hypernyms, once for each path that leads to them."""
    own = _information(sense)
    is_verb = sense.pos() == "v"
    found = []
    for path in sense.hypernym_paths():  # from the top down
        for steps, above in enumerate(reversed(path)):
            depth = above.max_depth() + (2 if is_verb else 1)
            found.append((above.name(), Concept(_information(above), depth, steps, own)))
        if is_verb:
            found.append((_ANY_VERB, Concept(0.0, 1, len(path), own)))
    return found


def _information(sense: Any) -> float:
    """The information content of a sense. One that the corpus lacks counts as seen once."""
    counts = _counts()[sense.pos()]
    return math.log(counts[0] / max(counts[sense.offset()], 1))


@cache
def _counts() -> dict[str, dict[int, float]]:
    """Corpus counts, by part of speech and sense. The key 0 holds the total."""
    return wordnet_ic.ic("ic-bnc.dat")
