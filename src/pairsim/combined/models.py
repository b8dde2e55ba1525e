"""Our own models: a hundred similarity measures, combined with the first paper's kernel."""

from __future__ import annotations

from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.encoders import encoding, with_encoding
from pairsim.combined.features import PairFeatures
from pairsim.combined.learner import KernelClassification, KernelRegression
from pairsim.combined.pretrained import find
from pairsim.embeddings import VectorSource
from pairsim.estimators import PairEstimator, ScoresInOrder
from pairsim.pairs import (
    Pairs,
    as_list,
    check_same_order,
    labels_of,
    scores_of,
    sentences_of,
    weights_of,
)


class _Combined(PairEstimator):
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
        """The measures, each as `group:name`, then the differing stems and bigrams."""
        check_is_fitted(self)
        return self.features_.get_feature_names_out()

    def _fit(
        self, X: Pairs, y: np.ndarray, sample_weight: ArrayLike | None, learner: KernelRegression
    ) -> None:
        weights = weights_of(X, sample_weight, len(y))
        encoder = None if self.encoder is None else find(self.encoder)
        extractor = PairFeatures(self.language, self.vectors, self.random_state)
        features = extractor.fit_transform(X)
        if encoder:
            features = with_encoding(features, encoding(encoder, X).vectors)
        self.learner_ = learner.fit(features, y, weights)
        self.features_ = extractor
        self.encoder_ = encoder
        self.tokeniser_ = extractor.tokeniser_

    def _predict(self, X: Pairs) -> np.ndarray:
        check_is_fitted(self)
        X = as_list(X)
        features = self.features_.transform(X)
        if self.encoder_:
            features = with_encoding(features, encoding(self.encoder_, X).vectors)
        return self.learner_.predict(features)


class CombinedClassifier(ScoresInOrder, ClassifierMixin, _Combined):
    """Our paraphrase classifier, which predicts the same whichever sentence comes first.

    Kernel ridge regression on about a hundred similarity measures and on the n-grams that differ.
    Its probabilities are calibrated on held-out training pairs, and apply only to similar pairs.

    `X` is a DataFrame with `text_a` and `text_b`, or any iterable of string pairs. `y` has two
    classes.

    Parameters
    ----------
    language : str, default="en"
        An ISO 639 code, as in `DissimilarityVectorizer`. Negations are known for English and
        French only.
    vectors : KeyedVectors, str or Path, optional
        Word vectors, in any form that `SimilarityFeatures` takes. They add WAVG and CWASA. With
        None, none are used: those learnt from the training pairs did not help.
    random_state : int, RandomState or None, default=0
        Seeds word2vec and, above 6,000 pairs, the landmarks and the calibration folds.
    encoder : str or Path, optional
        A pretrained sentence encoder or cross-encoder: its full name on Hugging Face, or its
        folder. It needs ``pairsim[neural]``.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted, in the order of the columns of `predict_proba`.
    features_ : PairFeatures
        The fitted measures; ``features_.measure_names_`` lists them.
    learner_ : KernelClassification
        The fitted regression, and its curve from scores to probabilities.
    encoder_ : Pretrained or None
        The encoder's name and revision.
    rules_ : int
        The version of the rules by which text is cut; see `use_rules`.

    Examples
    --------
    >>> from pairsim import CombinedClassifier, load_corpus
    >>> pairs = load_corpus("sample-en").head(60)
    >>> model = CombinedClassifier().fit(pairs, pairs.label)
    >>> a, b = "The shop shuts at six.", "The shop closes at 6 pm."
    >>> forwards, backwards = model.predict_proba([(a, b), (b, a)])[:, 1]
    >>> bool(abs(forwards - backwards) < 1e-9)
    True
    """

    def fit(self, X: Pairs, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the pairs X and their labels y."""
        check_same_order(X, y)
        X = as_list(X)
        labels = labels_of(y, n_pairs=len(sentences_of(X)) // 2)
        classes, zero_or_one = np.unique(labels, return_inverse=True)
        self._fit(X, zero_or_one, sample_weight, KernelClassification(self.random_state))
        self.classes_ = classes
        return self

    def predict_proba(self, X: Pairs) -> np.ndarray:
        """For each pair, the probability of each of `classes_`."""
        probability = self._predict(X)
        return np.column_stack([1 - probability, probability])

    def predict(self, X: Pairs) -> np.ndarray:
        """The more probable label of each pair."""
        most_probable = self.predict_proba(X).argmax(axis=1)
        return self.classes_[most_probable]


class CombinedRegressor(ScoresInOrder, RegressorMixin, _Combined):
    """Our similarity regressor, which gives the same score whichever sentence comes first.

    It is `CombinedClassifier` for graded scores: `y` holds a number for each pair.

    Parameters
    ----------
    language : str, default="en"
        An ISO 639 code, as in `DissimilarityVectorizer`.
    vectors : KeyedVectors, str or Path, optional
        Word vectors, in any form that `SimilarityFeatures` takes. They add WAVG and CWASA. With
        None, none are used.
    random_state : int, RandomState or None, default=0
        Seeds word2vec and, above 6,000 pairs, the landmarks.
    encoder : str or Path, optional
        A pretrained sentence encoder or cross-encoder: its full name on Hugging Face, or its
        folder. It needs ``pairsim[neural]``.

    Attributes
    ----------
    features_ : PairFeatures
        The fitted measures; ``features_.measure_names_`` lists them.
    learner_ : KernelRegression
        The fitted regression.
    encoder_ : Pretrained or None
        The encoder's name and revision.
    rules_ : int
        The version of the rules by which text is cut; see `use_rules`.

    Examples
    --------
    >>> from pairsim import CombinedRegressor, load_corpus
    >>> ratings = load_corpus("sample-fr")
    >>> model = CombinedRegressor("fr").fit(ratings.pairs, ratings.scores.mean(axis=1))
    >>> rain, train = "La pluie tombe sur la ville.", "Le train part demain."
    >>> same, unrelated = model.predict([(rain, rain), (rain, train)])
    >>> bool(same > unrelated)
    True
    """

    def fit(self, X: Pairs, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the pairs X and their scores y."""
        check_same_order(X, y)
        X = as_list(X)
        scores = scores_of(y, n_pairs=len(sentences_of(X)) // 2)
        self._fit(X, scores, sample_weight, KernelRegression(self.random_state))
        return self

    def predict(self, X: Pairs) -> np.ndarray:
        """The score of each pair, within the range of the training scores."""
        return self._predict(X)
