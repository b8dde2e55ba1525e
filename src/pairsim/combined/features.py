"""The combined models' features: similarity measures, and the n-grams that differ."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import repeat
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.utils import gen_batches
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.arrays import ratio
from pairsim.combined.gaps import leftovers
from pairsim.combined.tokenised import Measures, TokenisedPairs, View
from pairsim.embeddings import VectorSource, word_vectors
from pairsim.estimators import PairEstimator
from pairsim.pairs import Pairs, halves, sentences_of
from pairsim.paraphrase.differences import differences, symmetric_difference
from pairsim.paraphrase.vectors import in_vocabulary, terms_used
from pairsim.progress import progress
from pairsim.similarity.features import cwasa, vectors_by_word, wavg
from pairsim.text import Tokens, check_language, stop_words_of
from pairsim.text.fitted import Tokeniser
from pairsim.text.tokens import numbered

_CHUNK = 6_000  # pairs at a time, which bounds the memory of the character n-grams
# The n-grams whose overlap is measured; those that are also weighted by idf; and those that make
# the first paper's vectors.
_ORDERS = {"stem": (1, 2, 3, 4), "content": (1, 2), "prefix": (1,), "character": (1, 2, 3, 4, 5)}
_WEIGHTED = (
    ("stem", 1),
    ("stem", 2),
    ("content", 1),
    ("prefix", 1),
    ("character", 3),
    ("character", 4),
)
_DIFFERING = (("stem", 1), ("token", 2))


@dataclass(frozen=True)
class Features:
    """Tables with a row for each pair: the measures, the differing n-grams and any others."""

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


class PairFeatures(PairEstimator):
    """Pairs to `Features`. Fitting sees no labels: it counts words and settles the vocabulary.

    The options are those of `CombinedClassifier`. After fitting, `measure_names_` names the
    measures, each as `group:name`.
    """

    def __init__(
        self, language: str = "en", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def fit(self, X: Pairs, y: object = None) -> Self:
        pairs = _ordered(X)
        self._learn_words(pairs)
        self._learn_ngrams(self._chunks(pairs, "Counting words"), rows=slice(None))
        one_pair = next(self._chunks(pairs[:1], "Features"))
        self.measure_names_ = list(self._measures(one_pair))
        return self

    def transform(self, X: Pairs) -> Features:
        check_is_fitted(self)
        measures, ngrams = [], []
        for chunk in self._chunks(_ordered(X), "Features"):
            measures.append(_as_table(self._measures(chunk)))
            ngrams.append(self._differences(chunk))
        return self._features(np.vstack(measures), sparse.vstack(ngrams, format="csr"))

    def fit_transform(self, X: Pairs, y: object = None) -> Features:
        pairs = _ordered(X)
        if len(pairs) > _CHUNK:
            return self.fit(pairs).transform(pairs)
        every_row = np.arange(len(pairs))
        return next(self.by_fold(pairs, [every_row]))

    def by_fold(self, X: Pairs, folds: Iterable[np.ndarray]) -> Iterator[Features]:
        """Fit to each set of rows in turn, and give the features of all X, which is read once."""
        pairs = _ordered(X)
        tokens = Tokens.of(sentences_of(pairs), self.language)

        @cache  # stop words differ between folds only in a language without a list
        def tokenised(stop_words: frozenset[str]) -> TokenisedPairs:
            return TokenisedPairs(tokens, stop_words)

        for rows in folds:
            self._learn_words([pairs[row] for row in rows])
            text = tokenised(self.stop_words_)
            self._learn_ngrams([text], rows)
            measures = self._measures(text)
            self.measure_names_ = list(measures)
            yield self._features(_as_table(measures), self._differences(text))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The measures, each as `group:name`, then the differing stems and bigrams."""
        names = list(self.measure_names_)
        for vocabulary in self.vocabularies_.values():
            names += vocabulary
        return np.array(names, dtype=object)

    def _learn_words(self, pairs: list[list[str]]) -> None:
        """The first step of a fit, which settles how text is cut."""
        check_language(self.language)
        sentences = sentences_of(pairs)
        stop_words = stop_words_of(sentences, self.language)
        if self.vectors is None:
            self.vectors_ = None
        else:
            self.vectors_ = word_vectors(self.vectors, sentences, self.language, self.random_state)
        self.stop_words_ = stop_words
        self.n_sentences_ = len(sentences)
        self.tokeniser_ = Tokeniser(self.language)

    def _learn_ngrams(self, chunks: Iterable[TokenisedPairs], rows: np.ndarray | slice) -> None:
        """Count the sentences that have each n-gram, and list those that differ in some pair."""
        frequencies: dict[View, Counter[str]] = {view: Counter() for view in _WEIGHTED}
        differing: dict[View, list[str]] = {view: [] for view in _DIFFERING}
        for chunk in chunks:
            for view in _WEIGHTED:
                ngrams = chunk.ngrams(*view)
                in_first = ngrams.counts.a[rows].getnnz(axis=0)
                in_second = ngrams.counts.b[rows].getnnz(axis=0)
                n_sentences = (in_first + in_second).tolist()
                frequencies[view].update(dict(zip(ngrams.terms, n_sentences, strict=True)))
            for view in _DIFFERING:
                ngrams = chunk.ngrams(*view)
                different = symmetric_difference(ngrams.counts)
                differing[view] += terms_used(different[rows], ngrams.terms)
        self.frequencies_ = frequencies
        self.vocabularies_ = {
            view: numbered(dict.fromkeys(terms)) for view, terms in differing.items()
        }

    def _chunks(self, pairs: list[list[str]], label: str) -> Iterator[TokenisedPairs]:
        for rows in progress(list(gen_batches(len(pairs), _CHUNK)), label):
            tokens = self.tokeniser_(sentences_of(pairs[rows]), stem=True)
            yield TokenisedPairs(tokens, self.stop_words_)

    def _features(self, measures: np.ndarray, ngrams: sparse.csr_matrix) -> Features:
        if self.vectors_ is None:
            return Features(measures, ngrams)
        # WAVG and CWASA get a kernel of their own: among a hundred measures they would be lost.
        return Features(measures[:, :-2], ngrams, extras=(measures[:, -2:],))

    def _differences(self, text: TokenisedPairs) -> sparse.csr_matrix:
        """The first paper's binary vectors, of stems and of bigrams, side by side."""
        blocks = []
        for view, vocabulary in self.vocabularies_.items():
            ngrams = text.ngrams(*view)
            vectors = differences(ngrams.counts, "binary")
            blocks.append(in_vocabulary(vectors, ngrams.terms, vocabulary))
        return sparse.hstack(blocks, format="csr")

    def _measures(self, text: TokenisedPairs) -> dict[str, np.ndarray]:
        """The measures by name. A value for each sentence becomes a minimum and a maximum."""
        gaps = leftovers(text.alignment, self._idf(text, "stem", 1))
        measures = [*self._overlaps(text), *text.measures, *gaps, *self._word_vectors(text)]
        columns = {}
        for name, values in measures:
            if values.ndim == 1:
                columns[name] = values
            else:
                columns[f"{name}_min"] = values.min(axis=0)
                columns[f"{name}_max"] = values.max(axis=0)
        return columns

    def _idf(self, text: TokenisedPairs, unit: str, n: int) -> np.ndarray:
        """The inverse document frequency, in the training set, of each of the text's n-grams."""
        terms = text.ngrams(unit, n).terms
        frequency = np.fromiter(map(self.frequencies_[unit, n].get, terms, repeat(0)), np.int64)
        return np.log((self.n_sentences_ + 1) / (frequency + 1))

    def _overlaps(self, text: TokenisedPairs) -> Measures:
        for unit, orders in _ORDERS.items():
            for n in orders:
                ngrams = text.ngrams(unit, n)
                yield f"overlap:{unit}_{n}_shared", ratio(ngrams.n_shared, ngrams.sizes)
                if unit in ("stem", "content") and n == 1:
                    yield f"overlap:{unit}_length", np.log1p(ngrams.sizes)
                    yield f"overlap:{unit}_unshared", np.sqrt(ngrams.sizes - ngrams.n_shared)
                if (unit, n) in _WEIGHTED:
                    yield from self._weighted_overlaps(text, unit, n)

    def _weighted_overlaps(self, text: TokenisedPairs, unit: str, n: int) -> Measures:
        ngrams = text.ngrams(unit, n)
        idf = self._idf(text, unit, n)
        shared = ngrams.counts.shared @ idf
        unshared = np.array([side @ idf for side in ngrams.unshared])
        yield f"idf:{unit}_{n}_shared", ratio(shared, shared + unshared)
        yield f"idf:{unit}_{n}_unshared", np.sqrt(unshared)

        dot_product = ngrams.counts.shared @ idf**2
        squared_a, squared_b = (side @ idf**2 for side in ngrams.present)
        yield f"idf:{unit}_{n}_cosine", ratio(dot_product, np.sqrt(squared_a * squared_b))

    def _word_vectors(self, text: TokenisedPairs) -> Measures:
        if self.vectors_ is not None:
            words = text.units["word"]
            vectors = vectors_by_word(self.vectors_, words.vocabulary)
            pairs = list(zip(*halves(words.lists()), strict=True))
            yield "vectors:wavg", np.array([wavg(a, b, vectors) for a, b in pairs])
            yield "vectors:cwasa", np.array([cwasa(a, b, vectors) for a, b in pairs])


def _as_table(columns: dict[str, np.ndarray]) -> np.ndarray:
    return np.column_stack(list(columns.values()))


def _ordered(X: Pairs) -> list[list[str]]:
    """Each pair in alphabetical order, so that not even a tie or a rounding can break symmetry."""
    first, second = halves(sentences_of(X))
    return [sorted(pair) for pair in zip(first, second, strict=True)]
