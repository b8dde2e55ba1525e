"""Pairs tokenised once, and all that can be measured of them without a training set."""

from collections.abc import Iterator
from functools import cache, cached_property

import numpy as np
import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist

from pairsim.arrays import ratio
from pairsim.combined.gaps import Alignment, aligned
from pairsim.pairs import halves
from pairsim.text import PairCounts, Tokens, negations

_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")

# A measure has one value a pair, or two: a row for the first sentences and one for the second.
Measures = Iterator[tuple[str, np.ndarray]]


class Reading:
    """Each part is worked out when first asked for, and kept."""

    def __init__(self, sentences: list[str], language: str, stop_words: frozenset[str]) -> None:
        tokens = Tokens.of(sentences, language)
        words = tokens.preprocessed(lowercase=True)
        content = words.preprocessed(stop_words=stop_words, stem=True)
        self.stop_words = stop_words
        self.units = units = {
            "token": tokens,
            "word": words,
            "stem": words.preprocessed(stem=True),
            "content": content,
            "prefix": content.map(lambda stem: stem[:4]),
            "character": Tokens.of_characters(words.texts()),
        }
        self.counts = counts = cache(lambda unit, n: units[unit].pair_counts(n))
        self.names = cache(lambda unit, n: counts(unit, n).names())
        self.sizes = cache(lambda unit, n: _sizes(counts(unit, n)))

    @cached_property
    def measures(self) -> list[tuple[str, np.ndarray]]:
        return [*_edits(self.units), *_details(self.units, self.stop_words)]

    @cached_property
    def alignment(self) -> Alignment:
        return aligned(self.units["word"], self.units["stem"], self.stop_words)


def _edits(units: dict[str, Tokens]) -> Measures:
    sequences: dict[str, list] = {
        "characters": units["word"].texts(),
        "stems": units["stem"].lists(),
        "content": units["content"].lists(),
        "sorted_content": [" ".join(sorted(stems)) for stems in units["content"].lists()],
    }
    for name, items in sequences.items():
        sides, lengths = halves(items), np.reshape([len(item) for item in items], (2, -1))
        yield f"edits:{name}_levenshtein", cpdist(*sides, scorer=Levenshtein.normalized_similarity)
        yield f"edits:{name}_subsequence", ratio(cpdist(*sides, scorer=LCSseq.similarity), lengths)
    for name, end in (("same_start", Prefix), ("same_end", Postfix)):
        yield f"edits:{name}", np.log1p(cpdist(*halves(sequences["stems"]), scorer=end.similarity))
    yield "edits:token_set", cpdist(*halves(units["content"].texts()), scorer=fuzz.token_set_ratio)


def _details(units: dict[str, Tokens], stop_words: frozenset[str]) -> Measures:
    """Small words on which the meaning turns."""
    tokens, negating = units["token"], negations(units["token"].language)
    kinds = {
        "numbers": tokens.map(_digits),
        "names": tokens.map(lambda token: token if token[0].isupper() else None).preprocessed(
            stop_words=stop_words, lowercase=True
        ),
        "negations": units["word"].map(lambda word: "not" if word in negating else None),
    }
    for kind, found in kinds.items():
        sizes, shared = _sizes(found.pair_counts())
        yield f"details:{kind}_shared", np.sqrt(shared)
        yield f"details:{kind}_unshared", np.sqrt(sizes - shared)
        yield f"details:{kind}_dice", (2 * shared + 0.5) / (sizes.sum(axis=0) + 0.5)


def _sizes(counts: PairCounts) -> tuple[np.ndarray, np.ndarray]:
    """How many n-grams each sentence has, and how many they share, repeats included."""
    totals = [m.sum(axis=1).A1 for m in (counts.a, counts.b, counts.a.minimum(counts.b))]
    return np.array(totals[:2]), totals[2]


def _digits(token: str) -> str | None:
    number = _NUMBER.search(token)
    return number[0].replace(",", "").replace(".", "") if number else None
