"""The second paper's kind of features together with the first paper's kernel."""

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.encoders import encoding, with_encoding
from pairsim.combined.features import PairFeatures
from pairsim.combined.learner import KernelClassification, KernelRegression
from pairsim.combined.pretrained import Pretrained, find
from pairsim.embeddings import VectorSource
from pairsim.pairs import Pairs, labels_of, listed, scores_of, sentences_of


class _Combined(BaseEstimator):
    # Defaults for models that were pickled without these attributes.
    encoder: str | Path | None = None
    encoder_: Pretrained | None = None

    def __init__(
        self,
        language: str = "en",
        vectors: VectorSource = None,
        random_state: int | None = 0,
        encoder: str | Path | None = None,
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state
        self.encoder = encoder

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        check_is_fitted(self)
        return self.features_.get_feature_names_out()

    def _fit(self, X: Pairs, y: np.ndarray, learner: KernelRegression) -> None:
        encoder = None if self.encoder is None else find(self.encoder)
        extractor = PairFeatures(self.language, self.vectors, self.random_state)
        features = extractor.fit_transform(X)
        if encoder:
            features = with_encoding(features, encoding(encoder, X).vectors)
        self.learner_ = learner.fit(features, y)
        self.features_, self.encoder_ = extractor, encoder

    def _predict(self, X: Pairs) -> np.ndarray:
        check_is_fitted(self)
        X = listed(X)
        features = self.features_.transform(X)
        if self.encoder_:
            features = with_encoding(features, encoding(self.encoder_, X).vectors)
        return self.learner_.predict(features)


class CombinedClassifier(ClassifierMixin, _Combined):
    """Paraphrase classifier that is symmetric in the two sentences.

    Its probabilities are fitted to held-out training pairs, and hold only for pairs like those.

    `vectors` (gensim `KeyedVectors`, a vector file or a text to train on) adds WAVG and CWASA.
    With None no word vectors are used: those learnt from the training pairs did not help.
    `encoder`, a name on Hugging Face or a folder, adds a sentence encoder or a cross-encoder.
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
