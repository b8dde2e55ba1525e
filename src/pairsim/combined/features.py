"""What the combined models see of a pair: measures of likeness, and the n-grams that differ."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
import regex
from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq, Levenshtein, Postfix, Prefix
from rapidfuzz.process import cpdist
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.pipeline import make_union
from sklearn.utils.validation import check_is_fitted

from pairsim.arrays import ratio
from pairsim.combined.gaps import GAP_MEASURES, SPELLING_MEASURES, leftovers
from pairsim.embeddings import VectorSource, vector_table, word_vectors
from pairsim.pairs import Pairs, halves, in_chunks, sentences_of
from pairsim.paraphrase.vectors import DissimilarityVectorizer
from pairsim.progress import progress
from pairsim.similarity.alignment import cwasa, wavg
from pairsim.text import PairCounts, Tokens, negations, stemmer, stop_words_of

_CHUNK = 5_000  # pairs at a time, which bounds the memory of the character n-grams
_ORDERS = {"stem": (1, 2, 3, 4), "content": (1, 2), "prefix": (1,), "character": (1, 2, 3, 4, 5)}
_WEIGHTED = (
    ("stem", 1),
    ("stem", 2),
    ("content", 1),
    ("prefix", 1),
    ("character", 3),
    ("character", 4),
)
_NUMBER = regex.compile(r"\d+(?:[.,]\d+)*")

# A measure has one value a pair, or two: a row for the first sentences and one for the second.
Measures = Iterator[tuple[str, np.ndarray]]


@dataclass(frozen=True)
class Features:
    """A row a pair, in each of: the measures, the differing n-grams and any further tables."""

    measures: np.ndarray
    differences: sparse.csr_matrix
    extras: tuple[np.ndarray, ...] = ()

    @property
    def tables(self) -> tuple[np.ndarray, ...]:
        return self.measures, *self.extras

    def __len__(self) -> int:
        return len(self.measures)

    def __getitem__(self, rows: np.ndarray | slice) -> "Features":
        extras = tuple(table[rows] for table in self.extras)
        return Features(self.measures[rows], self.differences[rows], extras)


class PairFeatures(TransformerMixin, BaseEstimator):
    """Pairs to `Features`. Fitting sees no labels: it counts words and settles the vocabulary."""

    def __init__(
        self, language: str = "en", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def fit(self, X: Pairs, y: object = None) -> Self:
        pairs = _ordered(X)
        sentences = sentences_of(pairs)
        self.stop_words_ = stop_words_of(sentences, self.language)
        self.vectors_ = None
        if self.vectors is not None:
            self.vectors_ = word_vectors(self.vectors, sentences, self.language, self.random_state)
        self.n_sentences_ = len(sentences)
        self.frequencies_: dict[tuple[str, int], Counter[str]] = {v: Counter() for v in _WEIGHTED}
        for chunk in progress(in_chunks(sentences, _CHUNK), "Counting words"):
            units = self._units(chunk)
            for (unit, n), seen in self.frequencies_.items():
                counts = units[unit].pair_counts(n)
                found = counts.a.getnnz(axis=0) + counts.b.getnnz(axis=0)
                seen.update(dict(zip(counts.names(), found.tolist(), strict=True)))
        self.differences_ = make_union(
            DissimilarityVectorizer(1, lex=False, lowercase=True, language=self.language),
            DissimilarityVectorizer(
                2, lex=False, keep_punctuation=True, stem=False, language=self.language
            ),
        ).fit(pairs)
        self.measure_names_ = list(self._measures(sentences_of(pairs[:1])))
        return self

    def transform(self, X: Pairs) -> Features:
        check_is_fitted(self)
        pairs = _ordered(X)
        chunks = progress(in_chunks(sentences_of(pairs), _CHUNK), "Features")
        parts = [self._measures(chunk).values() for chunk in chunks]
        measures = np.vstack([np.column_stack(list(part)) for part in parts])
        differences = self.differences_.transform(pairs)
        if self.vectors_ is None:
            return Features(measures, differences)
        # WAVG and CWASA get a kernel of their own: among a hundred measures they would be lost.
        return Features(measures[:, :-2], differences, (measures[:, -2:],))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The measures, each as `group:name`, then the differing stems and bigrams."""
        check_is_fitted(self)
        ngrams = [name for _, v in self.differences_.transformer_list for name in v.vocabulary_]
        return np.array([*self.measure_names_, *ngrams], dtype=object)

    def _units(self, sentences: list[str]) -> dict[str, Tokens]:
        tokens = Tokens.of(sentences, self.language)
        words = tokens.preprocessed(lowercase=True)
        content = words.preprocessed(stop_words=self.stop_words_, stem=True)
        return {
            "token": tokens,
            "word": words,
            "stem": words.preprocessed(stem=True),
            "content": content,
            "prefix": content.map(lambda stem: stem[:4]),
            "character": Tokens.of_characters(words.texts()),
        }

    def _idf(self, unit: str, n: int, names: list[str]) -> np.ndarray:
        seen = self.frequencies_[unit, n]
        frequency = np.array([seen.get(name, 0) for name in names])
        return np.log((self.n_sentences_ + 1) / (frequency + 1))

    def _measures(self, sentences: list[str]) -> dict[str, np.ndarray]:
        units, columns = self._units(sentences), {}
        for group in (self._overlaps, _edits, self._details, self._alignment, self._word_vectors):
            for name, values in group(units):
                if values.ndim == 1:
                    columns[name] = values
                else:
                    columns |= {f"{name}_min": values.min(0), f"{name}_max": values.max(0)}
        return columns

    def _overlaps(self, units: dict[str, Tokens]) -> Measures:
        for unit, orders in _ORDERS.items():
            for n in orders:
                counts = units[unit].pair_counts(n)
                sizes, shared = _sizes(counts)
                yield f"overlap:{unit}_{n}_shared", ratio(shared, sizes)
                if unit in ("stem", "content") and n == 1:
                    yield f"overlap:{unit}_length", np.log1p(sizes)
                    yield f"overlap:{unit}_unshared", np.sqrt(sizes - shared)
                if (unit, n) in _WEIGHTED:
                    idf = self._idf(unit, n, counts.names())
                    sides = counts.a.sign(), counts.b.sign()
                    common = counts.shared @ idf
                    own = np.array([(side - counts.shared) @ idf for side in sides])
                    norms = np.sqrt((sides[0] @ idf**2) * (sides[1] @ idf**2))
                    yield f"idf:{unit}_{n}_shared", ratio(common, common + own)
                    yield f"idf:{unit}_{n}_unshared", np.sqrt(own)
                    yield f"idf:{unit}_{n}_cosine", ratio(counts.shared @ idf**2, norms)

    def _details(self, units: dict[str, Tokens]) -> Measures:
        """Small words on which the meaning turns."""
        tokens, negating = units["token"], negations(self.language)
        kinds = {
            "numbers": tokens.map(_digits),
            "names": tokens.map(lambda token: token if token[0].isupper() else None).preprocessed(
                stop_words=self.stop_words_, lowercase=True
            ),
            "negations": units["word"].map(lambda word: "not" if word in negating else None),
        }
        for kind, found in kinds.items():
            sizes, shared = _sizes(found.pair_counts())
            yield f"details:{kind}_shared", np.sqrt(shared)
            yield f"details:{kind}_unshared", np.sqrt(sizes - shared)
            yield f"details:{kind}_dice", (2 * shared + 0.5) / (sizes.sum(axis=0) + 0.5)

    def _alignment(self, units: dict[str, Tokens]) -> Measures:
        words = units["word"]
        stems = list(map(stemmer(self.language), words.vocabulary))
        fields = [("word", object), ("stem", object), ("stop", bool), ("idf", float)]
        stop = [word in self.stop_words_ for word in words.vocabulary]
        records = zip(words.vocabulary, stems, stop, self._idf("stem", 1, stems), strict=True)
        table = np.array(list(records), dtype=fields)
        sentences = np.split(table[words.ids], words.lengths.cumsum()[:-1])
        values = np.array(list(map(leftovers, *halves(sentences))))
        names = [f"gaps:{n}" for n in GAP_MEASURES] + [f"spelling:{n}" for n in SPELLING_MEASURES]
        yield from zip(names, values.T, strict=True)

    def _word_vectors(self, units: dict[str, Tokens]) -> Measures:
        if self.vectors_ is not None:
            words = units["word"].pair_counts()
            table = vector_table(self.vectors_, units["word"].vocabulary)
            yield "vectors:wavg", wavg(words, table)
            yield "vectors:cwasa", cwasa(words, table)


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


def _ordered(X: Pairs) -> list[list[str]]:
    """Each pair in alphabetical order, so that not even a tie or a rounding can break symmetry."""
    return [sorted(pair) for pair in zip(*halves(sentences_of(X)), strict=True)]


def _sizes(counts: PairCounts) -> tuple[np.ndarray, np.ndarray]:
    """How many n-grams each sentence has, and how many they share, repeats included."""
    totals = [m.sum(axis=1).A1 for m in (counts.a, counts.b, counts.a.minimum(counts.b))]
    return np.array(totals[:2]), totals[2]


def _digits(token: str) -> str | None:
    number = _NUMBER.search(token)
    return number[0].replace(",", "").replace(".", "") if number else None
