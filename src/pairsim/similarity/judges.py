"""Can a system stand in for an annotator? Score both against the other annotators."""

from __future__ import annotations

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pairsim.errors import DataError
from pairsim.evaluation import bootstrap_draws, middle_95
from pairsim.evaluation.comparison import checked_values, system_names
from pairsim.pairs import check_same_order
from pairsim.similarity.score_list import ScoreList
from pairsim.similarity.table_checks import check_table


def compare_to_annotators(
    scores: ArrayLike, predictions: Mapping[str, ArrayLike] | pd.DataFrame, as_is: bool = False
) -> pd.DataFrame:
    """Compare systems with human annotators, on equal terms.

    Each annotator is left out in turn. That annotator and the systems are then scored against the
    mean of the remaining annotators, on the same items. The results are averaged over the
    annotators, each weighted by their number of items.

    Parameters
    ----------
    scores : DataFrame, array or list of lists
        A row for each item and a column for each annotator. A missing score is NaN or None.
    predictions : mapping or DataFrame
        Each system's score for every item, by its name. They are matched to `scores` by position.
    as_is : bool, default False
        Accept a DataFrame that the checks doubt, as in `alpha`.

    Returns
    -------
    DataFrame
        A row for each system, and a last row named `annotators`. `r` is Pearson's correlation.
        `bias` is the mean signed error and `rmse` the root mean squared error, both in the unit of
        the scores. `gain` is the difference in r from the annotators, and its 95% confidence
        interval, from 2,000 bootstrap samples of the items, is `gain_low` to `gain_high`.

    Examples
    --------
    >>> from pairsim import compare_to_annotators
    >>> scores = [[0, 1, 0], [2, 2, 1], [3, 2, 3], [4, 4, 4]]
    >>> table = compare_to_annotators(scores, {"generous": [1, 3, 4, 5]})
    >>> table.loc["generous", ["r", "bias"]].round(2).tolist()
    [0.98, 1.08]
    """
    names = system_names(predictions)
    if "annotators" in names:
        raise DataError("The name 'annotators' is that of the last row; rename this system.")
    ratings = ScoreList.of(scores)
    check_table(scores, ratings, nominal=False, as_is=as_is)
    ratings = ratings.only(ratings.n[ratings.item] > 1)
    if not len(ratings.value):
        raise DataError("No item has scores from two annotators, so none can be left out.")

    # From here on there is a row for each score, and a column for each judge.
    others_total = ratings.by_item(ratings.value)[ratings.item] - ratings.value
    others_mean = others_total / (ratings.n[ratings.item] - 1)
    systems = [_checked(name, given, scores) for name, given in predictions.items()]
    judged = np.column_stack([*(system[ratings.item] for system in systems), ratings.value])
    errors = judged - others_mean[:, None]

    mean_r = _mean_correlations(judged, others_mean, ratings)
    n_items = ratings.shape[0]
    table = pd.DataFrame(index=pd.Index([*names, "annotators"], name="system"))
    table["r"] = mean_r(np.ones(n_items))
    table["bias"] = errors.mean(axis=0)
    table["rmse"] = np.sqrt(np.mean(errors**2, axis=0))
    table["gain"] = table["r"] - table.at["annotators", "r"]
    samples = (np.bincount(rows, minlength=n_items) for rows in bootstrap_draws(n_items))
    resampled = np.array([mean_r(times) for times in samples])
    gains = resampled - resampled[:, -1:]
    table[["gain_low", "gain_high"]] = [middle_95(column) for column in gains.T]
    return table


def _checked(name: str, given: ArrayLike, scores: ArrayLike) -> np.ndarray:
    values = checked_values(repr(name), given, len(scores))  # type: ignore[arg-type]
    check_same_order(scores, given, f"scores and {name!r}")
    if values.dtype == object:
        raise DataError(f"The predictions of {name!r} must be numbers.")
    return values


def _mean_correlations(
    judged: np.ndarray, reference: np.ndarray, ratings: ScoreList
) -> Callable[[np.ndarray], np.ndarray]:
    """Return a function from the times that each item counts to each judge's mean Pearson's r.

    It works from sums, so that a bootstrap sample costs one product even for a crowd of annotators.
    """
    x = judged - judged.mean(axis=0)
    y = np.broadcast_to(reference[:, None] - reference.mean(), x.shape)
    terms = np.hstack([np.ones(x.shape), x, y, x * x, y * y, x * y])
    rows = np.arange(len(reference))
    of_annotator = sparse.csr_array((np.ones(len(rows)), (ratings.person, rows)))

    @np.errstate(invalid="ignore", divide="ignore")
    def mean_r(times: np.ndarray) -> np.ndarray:
        of_annotator.data = times[ratings.item].astype(float)  # the scores come by annotator
        n, sum_x, sum_y, sum_xx, sum_yy, sum_xy = np.hsplit(of_annotator @ terms, 6)
        squares_x, squares_y = sum_xx - sum_x**2 / n, sum_yy - sum_y**2 / n
        r = (sum_xy - sum_x * sum_y / n) / np.sqrt(squares_x * squares_y)
        # Constant scores have no r. If an annotator has none, those items count for no system.
        is_defined = (squares_x > 1e-9 * sum_xx) & (squares_y > 1e-9 * sum_yy)
        weights = n * (is_defined & is_defined[:, -1:])
        return np.sum(r * weights, axis=0, where=weights > 0) / weights.sum(axis=0)

    return mean_r
