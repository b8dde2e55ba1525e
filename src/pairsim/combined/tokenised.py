"""Pairs tokenised once, and all that can be measured of them without a training set."""

from collections.abc import Iterator
from functools import cached_property
from typing import TypeAlias

import numpy as np
import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist
from scipy import sparse

from pairsim.combined.arrays import ratio
from pairsim.combined.gaps import Alignment, aligned
from pairsim.pairs import halves
from pairsim.text import Tokens, negations

_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")
_PREFIX_LETTERS = 4

# A measure has one value a pair, or two: a row for the first sentences and one for the second.
Measures: TypeAlias = Iterator[tuple[str, np.ndarray]]
View: TypeAlias = tuple[str, int]  # a unit of text, and the n of its n-grams


class Ngrams:
    """The n-grams of many pairs. Each table is worked out when first asked for, and kept."""

    def __init__(self, tokens: Tokens, n: int = 1) -> None:
        self.counts = tokens.pair_counts(n)

    @cached_property
    def terms(self) -> list[str]:
        """The n-gram of each column."""
        return self.counts.names()

    @cached_property
    def sizes(self) -> np.ndarray:
        """How many n-grams the first sentences (row 0) and the second have, repeats included."""
        return np.array([_row_sums(self.counts.a), _row_sums(self.counts.b)])

    @cached_property
    def n_shared(self) -> np.ndarray:
        """How many n-grams each pair shares, repeats included."""
        return _row_sums(self.counts.a.minimum(self.counts.b))

    @cached_property
    def present(self) -> list[sparse.csr_matrix]:
        """For the first sentences and the second: 1 for each n-gram that the sentence has."""
        return [self.counts.a.sign(), self.counts.b.sign()]

    @cached_property
    def unshared(self) -> list[sparse.csr_matrix]:
        """Likewise, for each n-gram that the other sentence lacks."""
        return [side - self.counts.shared for side in self.present]


class TokenisedPairs:
    """Pairs cut into six kinds of unit, from characters to stems. Folds can share one of these."""

    def __init__(self, tokens: Tokens, stop_words: frozenset[str]) -> None:
        words = tokens.preprocessed(lowercase=True)
        content = words.preprocessed(stop_words=stop_words, stem=True)
        self.stop_words = stop_words
        self.units = {
            "token": tokens,
            "word": words,
            "stem": words.preprocessed(stem=True),
            "content": content,
            "prefix": content.map(lambda stem: stem[:_PREFIX_LETTERS]),
            "character": Tokens.of_characters(words.texts()),
        }
        self._ngrams: dict[View, Ngrams] = {}

    def ngrams(self, unit: str, n: int) -> Ngrams:
        if (unit, n) not in self._ngrams:
            self._ngrams[unit, n] = Ngrams(self.units[unit], n)
        return self._ngrams[unit, n]

    @cached_property
    def measures(self) -> list[tuple[str, np.ndarray]]:
        return [*self._edits(), *self._details()]

    @cached_property
    def alignment(self) -> Alignment:
        return aligned(self.units["word"], self.units["stem"], self.stop_words)

    def _edits(self) -> Measures:
        """Edit distances and common subsequences, over characters and over words."""
        stems = self.units["stem"].lists()
        content = self.units["content"].lists()
        sequences: dict[str, list] = {
            "characters": self.units["word"].texts(),
            "stems": stems,
            "content": content,
            "sorted_content": [" ".join(sorted(sentence)) for sentence in content],
        }
        for name, sentences in sequences.items():
            first, second = halves(sentences)
            similarity = cpdist(first, second, scorer=Levenshtein.normalized_similarity)
            yield f"edits:{name}_levenshtein", similarity
            longest_common = cpdist(first, second, scorer=LCSseq.similarity)
            lengths = np.reshape([len(sentence) for sentence in sentences], (2, -1))
            yield f"edits:{name}_subsequence", ratio(longest_common, lengths)

        first, second = halves(stems)
        yield "edits:same_start", np.log1p(cpdist(first, second, scorer=Prefix.similarity))
        yield "edits:same_end", np.log1p(cpdist(first, second, scorer=Postfix.similarity))

        first, second = halves([" ".join(sentence) for sentence in content])
        yield "edits:token_set", cpdist(first, second, scorer=fuzz.token_set_ratio)

    def _details(self) -> Measures:
        """Whether the two sentences have the same numbers, names and negations."""
        tokens = self.units["token"]
        capitalised = tokens.map(lambda token: token if token[0].isupper() else None)
        negating = negations(tokens.language)
        kinds = {
            "numbers": tokens.map(_digits),
            "names": capitalised.preprocessed(stop_words=self.stop_words, lowercase=True),
            "negations": self.units["word"].map(lambda word: "not" if word in negating else None),
        }
        for kind, kept in kinds.items():
            found = Ngrams(kept)
            yield f"details:{kind}_shared", np.sqrt(found.n_shared)
            yield f"details:{kind}_unshared", np.sqrt(found.sizes - found.n_shared)
            # The halves make two sentences agree if neither has a word of this kind.
            dice = (2 * found.n_shared + 0.5) / (found.sizes.sum(axis=0) + 0.5)
            yield f"details:{kind}_dice", dice


def _row_sums(matrix: sparse.csr_matrix) -> np.ndarray:
    return np.asarray(matrix.sum(axis=1)).ravel()


def _digits(token: str) -> str | None:
    """The token's first number without its separators, so that 1,500 equals 1500."""
    number = _NUMBER.search(token)
    return number[0].replace(",", "").replace(".", "") if number else None
