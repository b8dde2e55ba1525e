"""A random forest as plain arrays, since scikit-learn's trees load only in their own version."""

import numpy as np
from numpy.typing import ArrayLike
from sklearn.ensemble import RandomForestRegressor


class StoredForest:
    """Makes exactly the predictions of the forest from which it was built."""

    def __init__(self, forest: RandomForestRegressor) -> None:
        self.feature_importances_ = forest.feature_importances_
        self.trees = [
            (tree.feature, tree.threshold, tree.children_left, tree.children_right, tree.value)
            for tree in (estimator.tree_ for estimator in forest.estimators_)
        ]

    def predict(self, X: ArrayLike) -> np.ndarray:
        """For each row, the mean value of the leaves that it reaches."""
        table = np.asarray(X, np.float32)  # the precision in which the trees were grown
        total = np.zeros(len(table))
        for feature, threshold, left, right, value in self.trees:
            reached = np.zeros(len(table), int)
            while len(rows := np.flatnonzero(left[reached] > 0)):  # a leaf has no children
                nodes = reached[rows]
                goes_left = table[rows, feature[nodes]] <= threshold[nodes]
                reached[rows] = np.where(goes_left, left[nodes], right[nodes])
            total += value.ravel()[reached]
        return total / len(self.trees)
