"""How far annotators agree, and their consensus. Tables are items by annotators, NaN if missing."""

import krippendorff
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.stats import rankdata

from pairsim.errors import DataError
from pairsim.evaluation import bootstrap_interval, pearson

LEVELS = ("interval", "ordinal", "nominal", "ratio")
_MOST_COINCIDENCES = 20_000_000  # krippendorff holds items × distinct values² numbers at once
_MOST_SCALE_POINTS = 101


def alpha(scores: ArrayLike, level: str = "interval") -> float:
    """Krippendorff's alpha of an items-by-annotators table, with NaN or None where missing.

    `level` is "interval", "ordinal", "nominal" or "ratio". Raises `DataError` where alpha is
    undefined: no item has two scores, or all scores are equal.
    """
    if level not in LEVELS:
        raise DataError(f"level must be one of {', '.join(LEVELS)}, not {level!r}.")
    table = _pairable(scores)
    if level == "interval":
        return _interval_alpha(_item_sums(table))
    if level == "ordinal":  # the ordinal distance between two scores is that of their mid-ranks
        return _interval_alpha(_item_sums(rankdata(table, nan_policy="omit").reshape(table.shape)))
    values = np.unique(table[~np.isnan(table)])
    if len(table) * len(values) ** 2 > _MOST_COINCIDENCES:
        raise DataError(
            f"{len(table):,} items with {len(values):,} distinct scores are too many for {level} "
            "alpha; use the interval or ordinal level, or round the scores."
        )
    if level == "ratio" and values[0] < 0:
        raise DataError("Ratio alpha is undefined for negative scores.")
    return float(krippendorff.alpha(table.T, level_of_measurement=level))  # type: ignore[arg-type]


def alpha_interval(scores: ArrayLike) -> tuple[float, float]:
    """The 95% bootstrap interval of interval alpha, drawing items."""
    return bootstrap_interval(_interval_alpha, _item_sums(_pairable(scores)))


def _table(scores: ArrayLike) -> np.ndarray:
    try:
        cells = np.asarray(scores)
        table = np.where(pd.isna(cells), np.nan, cells).astype(float)
    except (TypeError, ValueError) as error:
        raise DataError(f"Scores must be a rectangular table of numbers: {error}") from error
    if table.ndim != 2 or np.isinf(table).any():
        raise DataError("Scores must be a table of finite numbers, items by annotators.")
    return table


def _pairable(scores: ArrayLike) -> np.ndarray:
    table = _table(scores)
    table = table[np.sum(~np.isnan(table), axis=1) >= 2]
    if not len(table):
        raise DataError("Alpha is undefined: no item has two scores to compare.")
    if np.nanmin(table) == np.nanmax(table):
        raise DataError("Alpha is undefined: all scores are equal, so chance would agree too.")
    return table


def _item_sums(table: np.ndarray) -> np.ndarray:
    """Each item's count, mean and sum of squares about its mean: all that interval alpha needs."""
    counts, means = np.sum(~np.isnan(table), axis=1), np.nanmean(table, axis=1)
    return np.column_stack([counts, means, np.nansum((table - means[:, None]) ** 2, axis=1)])


def _interval_alpha(item_sums: np.ndarray) -> float:
    counts, means, squares = item_sums.T
    if not (squares.any() or np.ptp(means)):
        return np.nan
    n = counts.sum()
    total_squares = squares.sum() + counts @ (means - counts @ means / n) ** 2
    observed = np.sum(counts * squares / (counts - 1)) / n
    return float(1 - observed / (total_squares / (n - 1)))


def scale_of(scores: ArrayLike) -> np.ndarray | None:
    """The evenly spaced points that the scores lie on, or None if they are continuous."""
    table = _table(scores)
    values = np.unique(table[~np.isnan(table)].round(9))
    if len(values) < 2:
        return values if len(values) else None
    steps = (values - values[0]) / np.diff(values).min()
    if steps[-1] > _MOST_SCALE_POINTS - 0.5 or not np.allclose(steps, steps.round(), atol=1e-6):
        return None
    return np.linspace(values[0], values[-1], round(steps[-1]) + 1).round(9)


def consensus(scores: pd.DataFrame, scale: ArrayLike | None) -> pd.DataFrame:
    """Each item's `Avg` and `Vote`, and whether the vote was `tied`.

    Avg is the mean, moved to the nearest point of `scale` (halves up) unless that is None. Vote
    is the commonest score; a tie goes to the score nearest the mean, then to the lower.
    """
    table = np.sort(_table(scores), axis=1)
    average = mean = pd.DataFrame(table).mean(axis=1).to_numpy()
    if scale is not None:
        points = np.asarray(scale, dtype=float)
        nearest = np.searchsorted((points[:-1] + points[1:]) / 2, mean + 1e-9, side="right")
        average = np.where(np.isnan(mean), np.nan, points[nearest])
    highest, lowest = (rankdata(table, end, axis=1, nan_policy="omit") for end in ("max", "min"))
    votes = np.nan_to_num(highest - lowest + 1)
    most = votes.max(axis=1)
    leading = votes == most[:, None]
    distance = np.where(leading, np.abs(table - mean[:, None]).round(9), np.inf)
    vote = table[np.arange(len(table)), distance.argmin(axis=1)]
    tied = (leading.sum(axis=1) > most) & (most > 0)
    return pd.DataFrame({"Avg": average, "Vote": vote, "tied": tied}, index=scores.index)


def against_the_rest(scores: pd.DataFrame) -> pd.DataFrame:
    """Each annotator against the mean of the others, on the `items` they share: `bias` and `r`."""
    total, count = scores.sum(axis=1), scores.count(axis=1)
    rows = {}
    for name in scores:
        shared = scores[name].notna() & (count > 1)
        own = scores[name][shared]
        rest = ((total[shared] - own) / (count[shared] - 1)).round(9)
        rows[name] = {"items": len(own), "bias": (own - rest).mean(), "r": pearson(own, rest)}
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("annotator")
