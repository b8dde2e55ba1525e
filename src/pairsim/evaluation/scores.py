"""The measures of how well predictions match the truth.

Each returns one number, or NaN where it is undefined. Given a table with a row of predictions for
each system, it returns a list with one number for each system.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import stats

from pairsim.pairs import check_same_order


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> Any:
    """The percentage of predictions that are correct."""
    truth, predicted = _arrays(truth, predicted)
    return (100 * np.mean(truth == predicted, axis=-1)).tolist()


def balanced_accuracy(truth: ArrayLike, predicted: ArrayLike) -> Any:
    """The mean of the classes' recalls, in percent, so that a rare class counts as much as any."""
    truth, predicted = _arrays(truth, predicted)
    correct = truth == predicted
    recalls = [_percent(correct, among=truth == label) for label in pd.unique(truth)]
    return np.mean(recalls, axis=0).tolist()


def precision(truth: ArrayLike, predicted: ArrayLike) -> Any:
    """Of the items predicted as class 1, the percentage that belong to it."""
    truth, predicted = _arrays(truth, predicted)
    return _percent(truth == 1, among=predicted == 1)


def recall(truth: ArrayLike, predicted: ArrayLike) -> Any:
    """Of the items of class 1, the percentage that are predicted as such."""
    truth, predicted = _arrays(truth, predicted)
    return _percent(predicted == 1, among=truth == 1)


@np.errstate(invalid="ignore")
def f1(truth: ArrayLike, predicted: ArrayLike) -> Any:
    """The harmonic mean of precision and recall, in percent: 2 TP / (2 TP + FP + FN)."""
    truth, predicted = _arrays(truth, predicted)
    true_positives = np.sum((truth == 1) & (predicted == 1), axis=-1)
    errors = np.sum((truth == 1) != (predicted == 1), axis=-1)
    return (100 * 2 * true_positives / (2 * true_positives + errors)).tolist()


def classification_scores(truth: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Accuracy, precision, recall and F1, by name.

    They equal scikit-learn's, whose input checks would cost the grid more than its fits do.
    """
    measures = (accuracy, precision, recall, f1)
    return {measure.__name__: measure(truth, predicted) for measure in measures}


@np.errstate(invalid="ignore")
def pearson(x: ArrayLike, y: ArrayLike) -> Any:
    """Pearson's r; NaN, without a warning, if either side is constant."""
    check_same_order(x, y, "x and y")
    x, y = _centred(x), _centred(y)
    r = np.vecdot(x, y) / np.sqrt(np.vecdot(x, x) * np.vecdot(y, y))
    return r.clip(-1, 1).tolist()


def spearman(x: ArrayLike, y: ArrayLike) -> Any:
    """Pearson's r of the ranks."""
    check_same_order(x, y, "x and y")
    return pearson(stats.rankdata(x, axis=-1), stats.rankdata(y, axis=-1))


def _arrays(truth: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    check_same_order(truth, predicted, "truth and predicted")
    return np.asarray(truth), np.asarray(predicted)


@np.errstate(invalid="ignore")
def _percent(counted: np.ndarray, among: np.ndarray) -> Any:
    return (100 * np.sum(counted & among, axis=-1) / np.sum(among, axis=-1)).tolist()


def _centred(values: ArrayLike) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    shifted = values - values[..., :1]  # a constant becomes exactly 0, with no rounding error
    return shifted - shifted.sum(axis=-1, keepdims=True) / shifted.shape[-1]
