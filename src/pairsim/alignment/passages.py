"""The similarity of two passages from a pair of documents. A passage is a range of sentences."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from pairsim.alignment.neighbours import count_ngrams, nearest

_NEAREST = 20  # cosines kept for a sentence, so that memory grows with the text, not its square


class Passages:
    """Describes a passage by its character n-grams, each weighted by its IDF.

    The IDF comes from these two documents alone: a word that they use throughout says little about
    which sentences belong together. Side 0 is the first document, and side 1 the second.
    `cosines` compares single sentences, first document by second, and has each row's highest only.
    """

    def __init__(self, a: Sequence[str], b: Sequence[str], language: str) -> None:
        present = count_ngrams([*a, *b], language).sign()
        document_frequency = present.getnnz(axis=0)
        idf = 1 + np.log((1 + present.shape[0]) / (1 + document_frequency))
        self._weights = (idf**2).tolist()  # quicker, one at a time
        self._present = present[: len(a)], present[len(a) :]
        self._sentences = a, b
        vectors_a, vectors_b = (_unit_vectors(side, idf) for side in self._present)
        self.cosines = nearest(vectors_a, vectors_b, _NEAREST).tocsr()

    def text(self, side: int, passage: range) -> str:
        sentences = self._sentences[side][passage.start : passage.stop]
        return " ".join(filter(str.strip, sentences))

    def ngrams(self, side: int, passage: range) -> set[int]:
        """The ids of the n-grams that occur in the passage."""
        table = self._present[side]
        start, stop = table.indptr[passage.start], table.indptr[passage.stop]
        return set(table.indices[start:stop].tolist())

    def weight(self, ngrams: set[int]) -> float:
        """The squared length of the vector that has these n-grams."""
        return math.fsum(map(self._weights.__getitem__, ngrams))

    def cosine(self, passage_a: range, passage_b: range) -> float:
        ngrams_a, ngrams_b = self.ngrams(0, passage_a), self.ngrams(1, passage_b)
        lengths = math.sqrt(self.weight(ngrams_a) * self.weight(ngrams_b))
        return round(self.weight(ngrams_a & ngrams_b) / lengths, 6)


def _unit_vectors(present: sparse.csr_matrix, idf: np.ndarray) -> sparse.csr_matrix:
    """Each row weighted by idf, and scaled to length 1. Sharing the indices saves memory."""
    parts = idf[present.indices], present.indices, present.indptr
    return normalize(sparse.csr_matrix(parts, present.shape), copy=False)
