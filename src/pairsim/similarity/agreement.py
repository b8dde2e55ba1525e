"""How far annotators agree. Tables are items by annotators, with NaN or None where missing."""

from __future__ import annotations

import krippendorff
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pairsim.errors import DataError
from pairsim.evaluation import bootstrap_draws, middle_95, pearson
from pairsim.similarity import coefficients
from pairsim.similarity.score_list import ScoreList, points_of
from pairsim.similarity.table_checks import check_table

LEVELS = ("interval", "ordinal", "nominal", "ratio")
_ORDER = (
    *("alpha (interval)", "alpha (ordinal)", "ICC(2,1)", "ICC(2,k)"),
    *("alpha (nominal)", "Fleiss' kappa", "Gwet's AC1"),
)
_MOST_COINCIDENCES = 20_000_000  # krippendorff holds items × distinct values² numbers at once
_MOST_CATEGORIES = 21  # on a finer scale, exact agreement says little


def alpha(scores: ArrayLike, level: str = "interval", as_is: bool = False) -> float:
    """Krippendorff's alpha: how far annotators agree, beyond what chance would give.

    Parameters
    ----------
    scores : DataFrame, array or list of lists
        A row for each item and a column for each annotator. A missing score is NaN, None or
        masked.
    level : {"interval", "ordinal", "nominal", "ratio"}, default "interval"
        The cost of a disagreement: its squared size; the squared number of scores that lie between
        the two; the same for any two that differ; or its squared size relative to their sum. Only
        "nominal" takes words.
    as_is : bool, default False
        Accept a DataFrame that a check doubts.

    Returns
    -------
    float
        1 for perfect agreement, 0 for that of chance, and below 0 for less.

    Raises
    ------
    DataError
        If no item has two scores, if all scores are equal, or if a cell is not a number. The
        nominal and ratio levels also refuse large tables of continuous scores. A DataFrame is
        checked as a file is: for a score that is off the scale, a column that is unrelated to the
        others or derived from them, and a table that is transposed or holds counts. An array is
        not checked.

    See Also
    --------
    agreement : Every coefficient that suits a table, with intervals.

    Examples
    --------
    >>> from pairsim import alpha
    >>> alpha([[1, 1, None], [4, 4, 4]])
    1.0
    >>> round(alpha([[0, 1], [2, 2], [5, 4]]), 3)
    0.904
    >>> round(alpha([["same", "same"], ["other", "same"], ["other", "other"]], "nominal"), 3)
    0.444
    """
    if level not in LEVELS:
        raise DataError(f"level must be one of {', '.join(LEVELS)}, not {level!r}.")
    nominal = level == "nominal"
    _, tally, values = _checked(scores, allow_words=nominal, nominal=nominal, as_is=as_is)
    n_items = tally.shape[0]
    is_large = n_items * len(values) ** 2 > _MOST_COINCIDENCES
    if level == "interval":
        return coefficients.interval_alpha(tally, values)(np.ones(n_items))
    if level == "ordinal":
        return coefficients.ordinal_alpha(tally)(np.ones(n_items))
    if is_large and nominal and len(values) <= n_items:
        return coefficients.nominal_alpha(tally)(np.ones(n_items))
    if is_large:
        raise DataError(
            f"{n_items:,} items with {len(values):,} distinct scores are too many for {level} "
            "alpha; use the interval or ordinal level, or round the scores."
        )
    if level == "ratio" and values[0] < 0:
        raise DataError("Ratio alpha is undefined for negative scores.")
    counts = tally.toarray().astype(int)
    return float(krippendorff.alpha(None, counts, values, level))  # type: ignore[arg-type]


def alpha_interval(scores: ArrayLike, as_is: bool = False) -> tuple[float, float]:
    """The 95% confidence interval of interval alpha, from a bootstrap over the items."""
    _, tally, values = _checked(scores, as_is=as_is)
    formula = coefficients.interval_alpha(tally, values)
    _, low, high = _with_intervals({"alpha": formula}, tally.shape[0])["alpha"]
    return low, high


def agreement(scores: ArrayLike, nominal: bool = False, as_is: bool = False) -> pd.DataFrame:
    """The coefficients of agreement that suit a table, with their 95% intervals.

    Parameters
    ----------
    scores : DataFrame, array or list of lists
        A row for each item and a column for each annotator, in numbers or in words. A missing
        score is NaN, None or masked.
    nominal : bool, default False
        The ratings are categories without an order, even if they are written as numbers.
    as_is : bool, default False
        Accept a DataFrame that a check doubts.

    Returns
    -------
    DataFrame
        A row for each coefficient, with its `value` and its interval, `low` to `high`. The first
        row is the one to quote.

        - `alpha (interval)` and `alpha (ordinal)`: for numbers with three values or more.
        - `ICC(2,1)` and `ICC(2,k)`: the same, if no score is missing.
        - `alpha (nominal)` and `Gwet's AC1`: for categories, for two values, or for a stepped scale
          of which at most 21 points are used.
        - `Fleiss' kappa`: the same, if all items have equally many scores.

    Raises
    ------
    DataError
        If no item has two scores, if all scores are equal, or if a cell such as "n/a" or "3,5"
        stands among numbers. A DataFrame that is in doubt is refused as by `alpha`.

    Notes
    -----
    The ICCs have Shrout and Fleiss's intervals. The others come from 2,000 bootstrap draws of the
    items, which are the same in every run.

    Examples
    --------
    >>> from pairsim import agreement
    >>> labels = [["same", "same"], ["other", "same"], ["other", "other"]]
    >>> agreement(labels)["value"].round(2).to_dict()
    {'alpha (nominal)': 0.44, "Fleiss' kappa": 0.33, "Gwet's AC1": 0.33}
    """
    given, tally, values = _checked(scores, allow_words=True, nominal=nominal, as_is=as_is)
    is_graded = not (nominal or given.words) and len(np.unique(given.value)) > 2
    formulas, rows = {}, {}
    if is_graded:
        formulas["alpha (interval)"] = coefficients.interval_alpha(tally, values)
        formulas["alpha (ordinal)"] = coefficients.ordinal_alpha(tally)
        rows = _iccs(given)
    if not is_graded or _has_few_steps(values):
        formulas["alpha (nominal)"] = coefficients.nominal_alpha(tally)
        if np.ptp(given.n[given.n > 0]) == 0:
            formulas["Fleiss' kappa"] = coefficients.fleiss_kappa(tally)
        with_lone_scores = given.tally()[0][given.n > 0]
        ac1 = {"Gwet's AC1": coefficients.gwet_ac1(with_lone_scores)}
        if (given.n == 1).any():  # it alone counts such items, so it needs draws of its own
            rows |= _with_intervals(ac1, with_lone_scores.shape[0])
        else:
            formulas |= ac1
    rows |= _with_intervals(formulas, tally.shape[0])
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["value", "low", "high"])
    in_order = [name for name in _ORDER if name in rows]
    return table.loc[in_order].rename_axis("coefficient")


def _iccs(given: ScoreList) -> dict[str, tuple]:
    """The two ICCs with their intervals; none unless every annotator scored every item."""
    n_people, n_items = len(np.unique(given.person)), np.count_nonzero(given.n)
    if n_items < 2 or len(given.value) != n_people * n_items:
        return {}
    single, pooled = coefficients.icc(given.value.reshape(n_people, n_items).T)
    return {"ICC(2,1)": tuple(single), "ICC(2,k)": tuple(pooled)}


def _has_few_steps(values: np.ndarray) -> bool:
    is_whole = not (values % 1).any()
    return len(values) <= _MOST_CATEGORIES and (is_whole or points_of(values) is not None)


def _checked(
    scores: ArrayLike, allow_words: bool = False, nominal: bool = False, as_is: bool = False
) -> tuple[ScoreList, sparse.csr_array, np.ndarray]:
    """The list of scores, the tally of the items that have two to compare, and its values."""
    given = ScoreList.of(scores, allow_words)
    tally, values = given.tally()
    tally = tally[given.n > 1]
    if not tally.shape[0]:
        raise DataError("Alpha is undefined: no item has two scores to compare.")
    used = np.flatnonzero(tally.sum(axis=0))
    if len(used) < 2:
        raise DataError("Alpha is undefined: all scores are equal, so chance would agree too.")
    check_table(scores, given, nominal, as_is)
    return given, tally[:, used], values[used]


def _with_intervals(
    formulas: dict[str, coefficients.Coefficient], n_items: int
) -> dict[str, tuple]:
    """Each coefficient's value and bounds. All share one set of bootstrap draws, for speed."""
    drawn: dict[str, list[float]] = {name: [] for name in formulas}
    for rows in bootstrap_draws(n_items):
        times_drawn = np.bincount(rows, minlength=n_items).astype(float)
        for name, formula in formulas.items():
            drawn[name].append(formula(times_drawn))
    once_each = np.ones(n_items)
    return {name: (formulas[name](once_each), *middle_95(drawn[name])) for name in formulas}


def against_the_rest(scores: pd.DataFrame) -> pd.DataFrame:
    """Each annotator against the mean of the others, on the `items` they share: `bias` and `r`."""
    given = ScoreList.of(scores)
    shared = given.only(given.n[given.item] > 1)
    item_totals = shared.by_item(shared.value)[shared.item]
    others_means = ((item_totals - shared.value) / (shared.n[shared.item] - 1)).round(9)
    ends = np.bincount(shared.person, minlength=given.shape[1]).cumsum()[:-1]
    rows = [
        (len(own), np.mean(own - rest) if len(own) else np.nan, pearson(own, rest))
        for own, rest in np.split(np.array([shared.value, others_means]), ends, axis=1)
    ]
    return pd.DataFrame(rows, pd.Index(scores.columns, name="annotator"), ["items", "bias", "r"])
