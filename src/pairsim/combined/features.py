"""Dense measures of how alike two sentences are, the same whichever comes first."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin

from pairsim.embeddings import VectorSource
from pairsim.pairs import Pairs, sentences_of
from pairsim.similarity.alignment import ratio
from pairsim.text import Tokens


class PairFeatures(TransformerMixin, BaseEstimator):
    """Pairs to n-gram overlaps and lengths."""

    def __init__(
        self, language: str = "en", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def fit(self, X: Pairs, y: object = None) -> Self:
        self.names_ = list(self._columns(X))
        return self

    def transform(self, X: Pairs) -> np.ndarray:
        return np.column_stack(list(self._columns(X).values()))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        return np.array(self.names_, dtype=object)

    def _columns(self, X: Pairs) -> dict[str, np.ndarray]:
        stems = Tokens.of(sentences_of(X), self.language).preprocessed(stem=True, lowercase=True)
        columns = {}
        for unit, tokens in (("word", stems), ("character", stems.characters())):
            for n in range(1, 5):
                counts = tokens.pair_counts(n)
                shared = counts.shared.getnnz(axis=1)
                sizes = np.sort([counts.a.getnnz(axis=1), counts.b.getnnz(axis=1)], axis=0)
                for end, size in zip(("shorter", "longer"), sizes, strict=True):
                    columns[f"{unit}_{n}_{end}_size"] = np.log1p(size)
                    columns[f"{unit}_{n}_{end}_shared"] = ratio(shared, size)
        return columns
