"""The column that models learn, and the columns that would give it away to them."""

import warnings
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import is_regressor
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from pairsim.errors import DataError

_TARGETS = ("label", "score")
# The columns that our readers and gold files compute from annotators' scores.
_FROM_TARGET = (*_TARGETS, "mean", "sd", "avg", "vote", "gold", "adjudicated")


def target_of(pairs: pd.DataFrame, models: Iterable[Any]) -> str:
    """The name of the column to learn: "label" or "score"."""
    if not isinstance(pairs, pd.DataFrame) or not any(name in pairs for name in _TARGETS):
        raise DataError(
            "pairs must be a DataFrame with a column label or score. From annotators' scores, "
            "make one: ratings.pairs.assign(score=ratings.scores.mean(axis=1))."
        )
    targets = {name for name in _TARGETS if name in pairs}
    if len(targets) > 1:  # the pairs have both, so the models decide
        targets = {"score" if is_regressor(model) else "label" for model in models}
    if len(targets) > 1:
        raise DataError("Classifiers and regressors cannot be scored in one table.")
    return targets.pop()


def without_targets(pairs: pd.DataFrame, truth: np.ndarray) -> pd.DataFrame:
    """The pairs without the columns that give the `truth` away, by their name or their content."""
    pairs = pairs.drop(columns=[name for name in pairs if str(name).casefold() in _FROM_TARGET])
    numbers = pairs.select_dtypes(["number", "bool"]).astype(float)
    numbers = numbers.loc[:, np.isfinite(numbers).all()]
    # With few rows for each column, a weighted sum could fit any target.
    if truth.dtype != float or not 0 < 5 * numbers.shape[1] < len(truth):
        return pairs
    X = StandardScaler().fit_transform(numbers.to_numpy())
    line = LinearRegression().fit(X, truth)
    negligible = 0.01 * truth.std()  # which allows for rounded means
    if np.std(truth - line.predict(X)) >= negligible:
        return pairs
    leaks = list(numbers.columns[abs(line.coef_) > negligible])
    warnings.warn(f"The target can be computed from {leaks}, so no model gets them.", stacklevel=3)
    return pairs.drop(columns=leaks)
