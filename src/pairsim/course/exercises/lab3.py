"""Lab 3: the two disagreements in Krippendorff's alpha, and raters' biases."""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from pairsim.course.exercise import Arguments, Exercise, Failure, Hint
from pairsim.course.hints import ROUNDED, hint_for_inputs
from pairsim.course.judges import judge_dictionary
from pairsim.similarity.agreement import against_the_rest, alpha

Items = list[list[float]]
Distance = Callable[[float, float], float]

_RATERS = ["owl", "fox", "bee", "elk", "cat", "eel", "yak", "ant"]
_N_ITEMS = [*[1, 2, 3, 4] * 8, 6, 10, 30]  # the sheet has 30


def squared(x: float, y: float) -> float:
    return (x - y) ** 2


def unequal(x: float, y: float) -> float:
    return float(x != y)


def _random_ratings(rng: np.random.Generator, n_items: int) -> np.ndarray:
    """Items by raters. Some ratings are missing, and some are fractions, as in the lab."""
    n_raters = len(_RATERS) if n_items > 4 else int(rng.integers(2, 5))
    ratings = rng.integers(6, size=(n_items, n_raters)).astype(float)
    if rng.random() < 0.3:
        ratings -= rng.choice([0, 0.25, 0.5], n_raters)
    skipped = rng.random(ratings.shape) < 0.25
    skipped[0] = False  # so that every rater can be compared with the others
    ratings[skipped] = np.nan
    if ratings[0, 0] == ratings[0, 1]:  # alpha is undefined if all are equal
        ratings[0, 0] = 5 - ratings[0, 0]
    return ratings


# Exercises 3.1 to 3.3


def _expected(items: Items, distance: Distance) -> float:
    """The mean distance between two ratings, from variances rather than from a loop."""
    pooled = np.concatenate([item for item in items if len(item) > 1])
    if distance is squared:
        return 2 * pooled.var(ddof=1)
    is_each_value = pooled[:, None] == np.unique(pooled)
    return is_each_value.var(axis=0, ddof=1).sum()


def _observed(items: Items, distance: Distance) -> float:
    """The package gives only alpha, so solve its formula for the observed disagreement."""
    level = "interval" if distance is squared else "nominal"
    table = pd.DataFrame([dict(enumerate(item)) for item in items])
    return (1 - alpha(table, level)) * _expected(items, distance)


def _by_hand() -> dict[str, float]:
    items: Items = [[0, 1], [2, 2], [4, 3]]
    observed, expected = _observed(items, squared), _expected(items, squared)
    return {"observed": observed, "expected": expected, "alpha": 1 - observed / expected}


def _is_nearly_correct(failure: Failure) -> bool:
    return not judge_dictionary(failure.result, failure.case.expected, tolerance=0.05)


_BY_HAND = Exercise(
    function="by_hand",
    worked_example="""
        A smaller table has two items, one rated 1 and 2, and the other rated 4 and 4.
        Within the items, the squared differences are 1 and 0. Their mean is 0.5.
        The four ratings 1, 2, 4, 4 make 6 pairs, with the squared differences 1, 9, 9, 4, 4, 0.
        Their mean is 27 / 6 = 4.5. So alpha is 1 - 0.5 / 4.5.
        Result: {"observed": 0.5, "expected": 4.5, "alpha": 0.89}
    """,
    reference=_by_hand,
    examples=[()],
    judge=partial(judge_dictionary, tolerance=0.01),
    hints=[
        Hint("That is close. Give two decimals, and round only at the end.", _is_nearly_correct),
    ],
)


def _random_items(rng: np.random.Generator, n_items: int) -> Arguments:
    items = [row[~np.isnan(row)].tolist() for row in _random_ratings(rng, n_items)]
    return items, squared if rng.random() < 0.7 else unequal


_ITEMS: list[Arguments] = [
    ([[1.0, 2.0], [3.0, 3.0], [5.0, 2.0]], squared),
    ([[0.0, 1.0, 1.0, 4.0], [2.0, 3.0], [5.0, 5.0, 4.0]], squared),
    ([[1.0, 2.0, 2.0], [5.0], [0.0, 3.0], []], squared),
    ([[1.0, 2.0, 2.0], [0.0, 3.0]], unequal),
]
_DISAGREEMENT_HINTS = [
    ROUNDED,
    hint_for_inputs(lambda items, distance: distance is unequal, "Use the `distance` argument."),
    hint_for_inputs(
        lambda items, distance: any(rating % 1 for item in items for rating in item),
        "Ratings are not always whole numbers.",
    ),
]

_OBSERVED = Exercise(
    function="observed",
    worked_example="""
        observed([[0, 0, 3], [1, 2], [5]], squared)
        The last item has only one rating, so it is left out. That leaves 5 ratings.
        In the first item, each 0 has the distances 0 and 9 to the others, with a mean of 4.5.
        The 3 has the distances 9 and 9, with a mean of 9. In the second item, both means are 1.
        Average over the 5 ratings: (4.5 + 4.5 + 9 + 1 + 1) / 5.
        Result: 4
    """,
    reference=_observed,
    examples=_ITEMS,
    random_input=_random_items,
    sizes=_N_ITEMS,
    hints=_DISAGREEMENT_HINTS,
    may_change_input=True,
)

_EXPECTED = Exercise(
    function="expected",
    worked_example="""
        expected([[1, 2], [4, 4], [5]], squared)
        The last item has only one rating, so it is left out. Pool the rest: 1, 2, 4, 4.
        A rating is never paired with itself, so there are 4 * 3 = 12 ordered pairs.
        Their distances are 1, 9, 9, 4, 4 and 0, each in both orders. The mean is 54 / 12.
        Result: 4.5
    """,
    reference=_expected,
    examples=_ITEMS,
    random_input=_random_items,
    sizes=_N_ITEMS,
    hints=_DISAGREEMENT_HINTS,
    may_change_input=True,
)


# Exercise 3.4


def _table(ratings: np.ndarray | list) -> Arguments:
    table = pd.DataFrame(ratings, dtype=float).rename(index=str)
    return (table.set_axis(_RATERS[: table.shape[1]], axis="columns"),)


def _biases(table: pd.DataFrame) -> dict[str, float]:
    return against_the_rest(table)["bias"].to_dict()


_BIASES = Exercise(
    function="biases",
    worked_example="""
        biases(pd.DataFrame({"owl": [1, 2], "fox": [2, 4], "bee": [4, None]}))
        On the first item, owl gave 1, and the mean of the other raters is 3: a difference of -2.
        On the second item, owl gave 2, and the only other rating is 4: again -2.
        For fox, the differences are 2 - 2.5 and 4 - 2. For bee, there is only one: 4 - 1.5.
        Each rater's bias is the mean of their differences.
        Result: {"owl": -2, "fox": 0.75, "bee": 2.5}
    """,
    reference=_biases,
    examples=[_table([[1, 2, 4], [3, 3, 5]]), _table([[1, 2, 4], [5, None, 4], [0, None, None]])],
    random_input=lambda rng, n_items: _table(_random_ratings(rng, n_items)),
    sizes=_N_ITEMS,
    judge=judge_dictionary,
    hints=[
        ROUNDED,
        hint_for_inputs(
            lambda table: table.isna().any(axis=None),
            "Some ratings are missing. Use only items that this rater and another one rated.",
        ),
    ],
)

EXERCISES = {"3.1": _BY_HAND, "3.2": _OBSERVED, "3.3": _EXPECTED, "3.4": _BIASES}
