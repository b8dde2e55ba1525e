"""The second paper's experiment: a random forest on the ten feature groups."""

from __future__ import annotations

from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import RegressorMixin
from sklearn.ensemble import RandomForestRegressor
from sklearn.utils.validation import check_is_fitted

from pairsim.embeddings import VectorSource
from pairsim.errors import DataError
from pairsim.estimators import PairEstimator, ScoresInOrder
from pairsim.evaluation import pearson
from pairsim.evaluation.protocols import random_splits
from pairsim.pairs import Pairs, check_same_order, scores_of, weights_of
from pairsim.progress import parallel_map
from pairsim.similarity.features import SimilarityFeatures
from pairsim.similarity.trees import StoredForest


def forest(random_state: int | None = 0) -> RandomForestRegressor:
    """An untrained forest with scikit-learn's defaults, as the paper gives no settings."""
    # With several threads, the order of a sum varies, and so do the last digits of a prediction.
    return RandomForestRegressor(n_jobs=1, random_state=random_state)


class SimilarityForest(ScoresInOrder, RegressorMixin, PairEstimator):
    """Cardon and Grabar's similarity regressor: `SimilarityFeatures`, then a random forest.

    `X` is a DataFrame with `text_a` and `text_b`, or any iterable of string pairs. `y` holds a
    score for each pair. The paper gives no settings, so the forest has scikit-learn's defaults.

    Parameters
    ----------
    language : str, default="fr"
        An ISO 639 code, as in `DissimilarityVectorizer`.
    vectors : KeyedVectors, str or Path, optional
        Word vectors, in any form that `SimilarityFeatures` takes. With None, word2vec is trained
        on the sentences given to `fit`.
    random_state : int, RandomState or None, default=0
        Seeds word2vec and the forest.

    Attributes
    ----------
    features_ : SimilarityFeatures
        The fitted first step.
    forest_ : RandomForestRegressor
        The fitted forest, whose columns are `get_feature_names_out()`. A pickle keeps its trees
        as arrays, so once loaded it has only `predict` and `feature_importances_`.
    rules_ : int
        The version of the tokenisation rules; see `use_rules`.

    Examples
    --------
    >>> from pairsim import SimilarityForest, load_corpus
    >>> ratings = load_corpus("sample-fr")
    >>> model = SimilarityForest().fit(ratings.pairs, ratings.scores.mean(axis=1))
    >>> rain, train = "La pluie tombe sur la ville.", "Le train part demain."
    >>> same, unrelated = model.predict([(rain, rain), (rain, train)])
    >>> bool(same > unrelated)
    True
    """

    def __init__(
        self, language: str = "fr", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def fit(self, X: Pairs, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn from the pairs X and their scores y."""
        features = SimilarityFeatures(self.language, self.vectors, self.random_state)
        table = np.asarray(features.fit_transform(X, y))
        weights = weights_of(X, sample_weight, len(table))
        self.forest_ = forest(self.random_state).fit(table, scores_of(y, len(table)), weights)
        self.features_ = features
        self.tokeniser_ = features.tokeniser_
        return self

    def predict(self, X: Pairs) -> np.ndarray:
        """The score of each pair."""
        check_is_fitted(self)
        return self.forest_.predict(np.asarray(self.features_.transform(X)))

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The names of the forest's 14 columns."""
        check_is_fitted(self)
        return self.features_.get_feature_names_out()

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        if isinstance(state.get("forest_"), RandomForestRegressor):
            return state | {"forest_": StoredForest(self.forest_)}
        return state


def repeated_splits(
    features: ArrayLike,
    targets: pd.DataFrame,
    runs: int = 20,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Table 3: Pearson's r for each target (column) on each of `runs` random 90/10 splits (row).

    A target is learnt and scored on the items that have it. r is NaN where it is undefined.
    Items of one group, by default those with the same features, stay on one side of each split.
    With `groups=pair_numbers(pairs)`, a target without missing scores gets the same splits as
    `protocol_splits(pairs, "splits", random_state=seed)`, on which other models can be scored.
    """
    check_same_order(features, targets, "features and targets")
    check_same_order(targets, groups, "targets and groups")
    table = np.asarray(features)
    if groups is None:
        _, groups = np.unique(table, axis=0, return_inverse=True)
    jobs = []
    for name, count in targets.count().items():
        if count < 2:
            raise DataError(f"{name} has {count} scores, too few to train and test on.")
        target = targets[name].to_numpy(float)
        rated = np.flatnonzero(~np.isnan(target))
        units, _ = pd.factorize(np.ravel(groups)[rated], use_na_sentinel=False)
        # One group alone leaves nothing to test on.
        splits = random_splits(units, runs, seed) if units.any() else [(units, units[:0])] * runs
        jobs += [(target, rated[train], rated[test]) for train, test in splits]

    def test_r(job: tuple) -> float:
        target, train, test = job
        if len(test) < 2:
            return np.nan
        model = forest(seed).fit(table[train], target[train])
        return pearson(target[test], model.predict(table[test]))

    by_target = np.reshape(parallel_map(test_r, jobs, "Forests"), (-1, runs))
    return pd.DataFrame(by_target.T, columns=targets.columns).rename_axis("run")
