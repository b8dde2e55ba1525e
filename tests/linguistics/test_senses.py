"""Our measures of two words, against NLTK's best over all their senses."""

import math
from itertools import product

import pytest
from nltk.corpus import wordnet, wordnet_ic

from pairsim.linguistics import extras


@pytest.fixture(scope="module")
def counts():
    if not extras.is_installed(extras.INFORMATION_CONTENT):
        pytest.skip("needs WordNet, from `pairsim extras`")
    return wordnet_ic.ic("ic-bnc.dat")


@pytest.mark.parametrize("words", ["dog cat", "car bicycle", "rain snow", "doctor bridge"])
def test_two_nouns_are_as_alike_as_their_closest_senses(notebook, counts, words):
    first, second = words.split()
    senses = list(product(wordnet.synsets(first, "n"), wordnet.synsets(second, "n")))
    ours = notebook.similarities(first, second, "NOUN")
    theirs = {
        "resnik": max(a.res_similarity(b, counts) for a, b in senses) / math.log(counts["n"][0]),
        "lin": max(a.lin_similarity(b, counts) for a, b in senses),
        "leacock_chodorow": max(a.lch_similarity(b) for a, b in senses) / math.log(2 * 19),
        "wu_palmer": max(a.wup_similarity(b) for a, b in senses),
    }
    if second == "bicycle":
        # A wheeled vehicle has two ways up. NLTK judges its depth by the shorter, and so lets the
        # two words meet further up. By the longer it is 9 deep, and one step above both.
        theirs["wu_palmer"] = 2 * 9 / (2 * 9 + 2)
    assert {name: getattr(ours, name) for name in theirs} == pytest.approx(theirs)
