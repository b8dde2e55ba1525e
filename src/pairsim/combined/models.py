"""The second paper's kind of features together with the first paper's kernel."""

from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.features import PairFeatures
from pairsim.combined.learner import KernelClassification, KernelRegression
from pairsim.embeddings import VectorSource
from pairsim.pairs import Pairs, labels_of, listed, scores_of, sentences_of


class _Combined(BaseEstimator):
    def __init__(
        self, language: str = "en", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return self.features_.get_feature_names_out()

    def _fit(self, X: Pairs, y: np.ndarray, learner: KernelRegression) -> None:
        features = PairFeatures(self.language, self.vectors, self.random_state)
        self.learner_ = learner.fit(features.fit_transform(X), y)
        self.features_ = features

    def _predict(self, X: Pairs) -> np.ndarray:
        check_is_fitted(self)
        return self.learner_.predict(self.features_.transform(X))


class CombinedClassifier(ClassifierMixin, _Combined):
    """Paraphrase classifier with calibrated probabilities, symmetric in the two sentences.

    `vectors` (gensim `KeyedVectors`, a vector file or a text to train on) adds WAVG and CWASA.
    With None no word vectors are used: those learnt from the training pairs did not help.
    """

    def fit(self, X: Pairs, y: ArrayLike) -> Self:
        X = listed(X)
        classes, labels = np.unique(labels_of(y, len(sentences_of(X)) // 2), return_inverse=True)
        self._fit(X, labels, KernelClassification(self.random_state))
        self.classes_ = classes
        return self

    def predict_proba(self, X: Pairs) -> np.ndarray:
        probability = self._predict(X)
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Pairs) -> np.ndarray:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


class CombinedRegressor(RegressorMixin, _Combined):
    """Similarity regressor, symmetric in the two sentences, with `CombinedClassifier`'s options."""

    def fit(self, X: Pairs, y: ArrayLike) -> Self:
        X = listed(X)
        self._fit(X, scores_of(y, len(sentences_of(X)) // 2), KernelRegression(self.random_state))
        return self

    def predict(self, X: Pairs) -> np.ndarray:
        return self._predict(X)
