"""The similarity of two words in WordNet, by five classic measures.

NLTK computes them for two senses, and needs hours to compare all senses of a corpus's words.
Here, the concepts above a word's senses are listed once, and two words are compared through the
concepts that both lists contain.
"""

import math
from functools import cache
from typing import Any, NamedTuple

from nltk.corpus import wordnet, wordnet_ic

_WORDNET_POS = {"NOUN": "n", "PROPN": "n", "VERB": "v"}  # only these have a hierarchy
_DEEPEST = {"n": 19, "v": 13}  # steps from the top to the lowest sense, in WordNet 3.0
_ANY_VERB = "any verb"  # verbs have many top concepts; as is usual, we put one above them all


class Concept(NamedTuple):
    """A concept at or above one of a word's senses."""

    information: float  # -log of its share of the British National Corpus
    depth: int  # 1 at the top
    steps: int  # down to the word's nearest sense
    sense_information: float  # of the word's most frequent sense below it


class Similarities(NamedTuple):
    """Five measures, each scaled to run from 0 to 1."""

    resnik: float
    lin: float
    jiang_conrath: float
    leacock_chodorow: float
    wu_palmer: float


SAME = Similarities(1, 1, 1, 1, 1)
UNRELATED = Similarities(0, 0, 0, 0, 0)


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


@cache
def similarities(first: str, second: str, pos: str, senses: int | None = None) -> Similarities:
    """Each measure's highest value over the senses of two lemmas with one part of speech."""
    if first == second:
        return SAME
    ours, theirs = concepts(first, pos, senses), concepts(second, pos, senses)
    shared = ours.keys() & theirs.keys()
    if not shared:
        return UNRELATED
    measures = [_through(ours[name], theirs[name], _WORDNET_POS[pos]) for name in shared]
    return Similarities(*map(max, zip(*measures, strict=True)))


def _through(ours: Concept, theirs: Concept, pos: str) -> tuple[float, ...]:
    """The five measures for two words, through one concept that is above both."""
    shared = ours.information
    both = ours.sense_information + theirs.sense_information
    steps = ours.steps + theirs.steps
    resnik = shared / math.log(_counts()[pos][0])
    lin = 2 * shared / both if both else 1.0
    jiang_conrath = 1 / max(both - 2 * shared, 1)
    leacock_chodorow = 1 - math.log(steps + 1) / math.log(2 * _DEEPEST[pos])
    wu_palmer = 2 * ours.depth / (2 * ours.depth + steps)
    return resnik, lin, jiang_conrath, leacock_chodorow, wu_palmer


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
