"""How well a model's answers match the truth, as one number."""

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from pairsim.pairs import check_same_order


def classification_scores(truth: ArrayLike, predicted: ArrayLike) -> dict[str, float]:
    """Accuracy, and precision, recall and F1 of class 1, in percent; NaN where undefined.

    Equal to scikit-learn's, whose input checks would cost the grid more than its fits do.
    """
    check_same_order(truth, predicted, "truth and predicted")
    is_positive = np.asarray(truth) == 1
    said_positive = np.asarray(predicted) == 1
    hits = np.count_nonzero(is_positive & said_positive)
    positives = np.count_nonzero(is_positive)
    alarms = np.count_nonzero(said_positive)
    return {
        "accuracy": _percent(np.count_nonzero(is_positive == said_positive), len(is_positive)),
        "precision": _percent(hits, alarms),
        "recall": _percent(hits, positives),
        "f1": _percent(2 * hits, alarms + positives),
    }


def _percent(part: int | np.integer, whole: int | np.integer) -> float:
    return float(100 * part / whole) if whole else np.nan


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> float:
    """The share of right answers, in percent."""
    check_same_order(truth, predicted, "truth and predicted")
    return float(100 * np.mean(np.asarray(truth) == np.asarray(predicted)))


def f1(truth: ArrayLike, predicted: ArrayLike) -> float:
    """F1 of class 1, in percent; NaN where undefined."""
    return classification_scores(truth, predicted)["f1"]


def pearson(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r; NaN, without a warning, if either side is constant."""
    check_same_order(x, y, "x and y")
    x = np.asarray(x, dtype=float)
    y = np.asarray(y, dtype=float)
    both_vary = len(x) > 0 and np.ptp(x) > 0 and np.ptp(y) > 0
    return float(np.corrcoef(x, y)[0, 1]) if both_vary else np.nan


def spearman(x: ArrayLike, y: ArrayLike) -> float:
    """Pearson's r of the ranks."""
    check_same_order(x, y, "x and y")
    return pearson(stats.rankdata(x), stats.rankdata(y))
