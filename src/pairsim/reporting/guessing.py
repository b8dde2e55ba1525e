"""How far each quantity in a result table may move, in its own unit, and still be the same result.

Another processor or library version makes word2vec and the solvers end slightly elsewhere. These
tolerances allow for that, and no more. A column's name says what it holds. To give one another
tolerance, add a word to one of the sets of words, or a line to `SPECIAL`.
"""

import re
from dataclasses import dataclass, replace
from statistics import NormalDist
from typing import Protocol

import pandas as pd

from pairsim.reporting.results import DEFAULT_TOLERANCE

ROUNDING = 1e-9
SIGNIFICANCE = 0.05


class Tolerance(Protocol):
    def objection(self, new: float, old: float) -> str | None:
        """Why `new` is not the same result as `old`, or None if it is."""


@dataclass(frozen=True)
class Within:
    """A number may move by `absolute`, or by the share `relative` of itself if that is more.

    The end of an interval has an `edge`: from any further out, it may not cross zero.
    """

    absolute: float
    relative: float = 0
    edge: float | None = None

    def objection(self, new: float, old: float) -> str | None:
        allowed = max(self.absolute, self.relative * abs(old))
        if new != old and not abs(new - old) <= allowed + ROUNDING:
            return f"it may move by {allowed:.2g}" if allowed else "it must be equal"
        if self.edge is not None and abs(old) > self.edge and new * old <= 0:
            return "the interval crosses zero"
        return None


@dataclass(frozen=True)
class PValue:
    """A p may move by `standard_errors` of its test, which is far in 0.8 and little in 0.01."""

    standard_errors: float = 0.3
    absolute: float = 0.002  # the steps of a bootstrap's p are half as large
    edge: float = 0.005  # from any further out, it may not cross SIGNIFICANCE

    def objection(self, new: float, old: float) -> str | None:
        if not 0 <= new <= 1:
            return "a p lies between 0 and 1"
        crosses = (new < SIGNIFICANCE) != (old < SIGNIFICANCE)
        if crosses and abs(old - SIGNIFICANCE) > self.edge:
            return f"it crosses {SIGNIFICANCE}"
        if abs(new - old) > self.absolute and abs(_z(new) - _z(old)) > self.standard_errors:
            return f"it may move by {self.standard_errors} standard errors"
        return None


def _z(p: float) -> float:
    """How many standard errors from zero a two-sided p stands for."""
    smallest = 1e-6  # results have six decimals
    return -NormalDist().inv_cdf(max(p, smallest) / 2)


FIVE_PAIRS = 0.004  # as a share of a 75% accuracy on MSRP's 1,725 test pairs
EXACT = Within(0)
SETTING = Within(1e-6, relative=1e-4)
POINTS = Within(0.3, relative=FIVE_PAIRS)
FRACTION = Within(0.01)  # a correlation, a coefficient, or a share of 1
OTHER = Within(0.001, relative=FIVE_PAIRS)  # for a column whose name says nothing
EDGES = {POINTS: 0.06, FRACTION: 0.002}  # 0.06 points is one of MSRP's test pairs

# The words of a column's name, such as "gain" and "low" in `gain_low`, give its quantity.
FRACTION_WORDS = {"r", "rho", "alpha", "kappa"}
SCORE_WORDS = {"accuracy", "precision", "recall", "f1", "auc", "score", "value", "reproduced"}
BOUND_WORDS = {"low", "high"}
GAP_WORDS = {"gain", "gap", "lead", "detectable", "sd", "min", "mean", "max"}
SETTING_NAMES = {"C", "lex_weight", "published", "printed"}

# By (table, column). The column None stands for the table's largest unit, as `tolerance=` does.
SPECIAL: dict[tuple[str, str | None], float] = {
    ("02_examples", "decision_value"): 0.02,  # the solver stops when it is this near its optimum
    ("03_switches", None): 0.3,  # a release stated 1 here, for the table's counts
    ("05_summary", "mean score"): 0.001,  # on the annotators' scale, not in points
    ("06_table3", None): 0.015,  # forests on word2vec, each scored on a tenth of the pairs
    ("06_importance", None): 0.03,
    ("07_ceiling", None): 0.015,
    ("08_calibration", None): 1.5,  # a tenth of the test set: a pair is 0.6 points
    ("08_calibration", "observed"): 1.5,
    ("08_calibration_test", "chi_squared"): 3,
    ("08_future_work", None): 0.5,
    ("08_seen", None): 0.4,  # one of 267 pairs
    ("10_imbalance", None): 0.1,  # a few false alarms, multiplied by thousands of negatives
    ("10_imbalance", "false_alarms"): 0.004,
    ("10_methods", None): 0.04,
    # On another processor, fine-tuning ends in another network.
    ("finetuning_behaviour", "right"): 3,
    ("finetuning_held_out", None): 2,
    ("finetuning_paws", None): 5,
    ("finetuning_paws", "called_paraphrase"): 5,
    ("finetuning_paws_ranking", None): 5,
    ("finetuning_scores", None): 2,
}

# Tables of a 0/1 answer a pair, and the share of each system's answers that may change.
CHANGED_ANSWERS = {"rivals_predictions": 0.01}


def tolerances_of(
    table: pd.DataFrame, name: str, stated: float = DEFAULT_TOLERANCE
) -> dict[str, list[Tolerance]]:
    """For each numeric column of a committed table, the tolerance of each cell.

    `stated` is the table's `tolerance=`. It holds for the table's largest unit alone, so that a
    tolerance meant for points never reaches a correlation, a p, a setting or a count.
    """
    numbers = table.select_dtypes("number")
    in_points = _rows_in_points(numbers, table["corpus"])
    units = {column: _units(numbers[column], in_points) for column in numbers}
    largest = _largest_unit(units)
    stated = SPECIAL.get((name, None), stated)

    def tolerance(column: str, unit: Tolerance) -> Tolerance:
        if (name, column) in SPECIAL:
            return Within(SPECIAL[name, column])
        if not isinstance(unit, Within):
            return unit
        edge = EDGES.get(unit) if _words(column) & BOUND_WORDS else None
        has_its_own = unit == largest and stated != DEFAULT_TOLERANCE
        return replace(unit, absolute=stated if has_its_own else unit.absolute, edge=edge)

    return {column: [tolerance(column, unit) for unit in units[column]] for column in units}


def _units(column: pd.Series, in_points: list[bool]) -> list[Tolerance]:
    """The unit of each cell. A column such as `score` may hold points here, and r there."""
    words = _words(column.name)
    unit: Tolerance
    if pd.api.types.is_integer_dtype(column):
        unit = EXACT
    elif column.name in SETTING_NAMES:
        unit = SETTING
    elif "p" in words:
        unit = PValue()
    elif words & FRACTION_WORDS:
        unit = FRACTION
    elif words & (SCORE_WORDS | BOUND_WORDS | GAP_WORDS):
        return list(map(_unit_of_score, column, in_points))
    elif column.hasnans and (column.dropna() % 1 == 0).all():
        unit = EXACT  # pandas reads counts as decimals if a cell is empty
    else:
        unit = OTHER
    return [unit] * len(column)


def _unit_of_score(value: float, in_points: bool) -> Tolerance:
    if value > 100 and value % 1 == 0:  # no percentage, but a count, as in the replication tables
        return EXACT
    return POINTS if in_points else FRACTION


def _rows_in_points(numbers: pd.DataFrame, corpus: pd.Series) -> list[bool]:
    """A row is in points if a score in it is above 1. Without scores, its corpus's gaps decide."""
    decimals = numbers.select_dtypes("float").abs()
    scores = [name for name in decimals if _words(name) & (SCORE_WORDS | FRACTION_WORDS)]
    gaps = [name for name in decimals if _words(name) & (BOUND_WORDS | GAP_WORDS)]
    if scores:
        return (decimals[scores] > 1).any(axis="columns").tolist()
    has_a_large_gap = (decimals[gaps] > 1).any(axis="columns")
    return has_a_large_gap.groupby(corpus).transform("any").tolist()


def _largest_unit(units: dict[str, list[Tolerance]]) -> Within | None:
    used = {unit for column in units.values() for unit in column}
    return next((unit for unit in (POINTS, FRACTION, OTHER) if unit in used), None)


def _words(column: object) -> set[str]:
    return set(re.split(r"[_ ]", str(column).lower()))
