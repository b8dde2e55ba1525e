"""The second paper's kind of features together with the first paper's kernel."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.features import PairFeatures
from pairsim.embeddings import VectorSource
from pairsim.pairs import Pairs, labels_of, scores_of, sentences_of
from pairsim.paraphrase.vectors import DissimilarityVectorizer


class _Combined(BaseEstimator):
    def __init__(
        self, language: str = "en", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return self.dense_[0].get_feature_names_out()

    def _fit_vectors(self, X: Pairs, n_pairs: int) -> sparse.csr_matrix:
        self.dense_ = make_pipeline(
            PairFeatures(self.language, self.vectors, self.random_state),
            StandardScaler(),
            Nystroem(gamma=0.01, n_components=min(n_pairs, 300), random_state=self.random_state),
        ).fit(X)
        self.words_ = DissimilarityVectorizer(lowercase=True, language=self.language).fit(X)
        return self._vectors(X)

    def _vectors(self, X: Pairs) -> sparse.csr_matrix:
        check_is_fitted(self)
        return sparse.hstack([self.dense_.transform(X), 0.1 * self.words_.transform(X)], "csr")


class CombinedClassifier(ClassifierMixin, _Combined):
    """Paraphrase classifier, symmetric in the two sentences."""

    def fit(self, X: Pairs, y: ArrayLike) -> Self:
        labels = labels_of(y, len(sentences_of(X)) // 2)
        vectors = self._fit_vectors(X, len(labels))
        self.learner_ = LogisticRegression(C=5, max_iter=1000).fit(vectors, labels)
        self.classes_ = self.learner_.classes_
        return self

    def predict_proba(self, X: Pairs) -> np.ndarray:
        vectors = self._vectors(X)
        return self.learner_.predict_proba(vectors)

    def predict(self, X: Pairs) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class CombinedRegressor(RegressorMixin, _Combined):
    """Similarity regressor, symmetric in the two sentences."""

    def fit(self, X: Pairs, y: ArrayLike) -> Self:
        scores = scores_of(y, len(sentences_of(X)) // 2)
        self.learner_ = Ridge().fit(self._fit_vectors(X, len(scores)), scores)
        return self

    def predict(self, X: Pairs) -> np.ndarray:
        vectors = self._vectors(X)
        return self.learner_.predict(vectors)
