"""How far a result may move, in the unit that its notebook declares, and still be the same.

Another processor or library version makes word2vec and the solvers end slightly elsewhere. These
tolerances allow for that, and no more.
"""

from statistics import NormalDist
from typing import Any, NamedTuple

import pandas as pd

_ROUNDING = 1e-9
_FIVE_PAIRS = 0.004  # as a share of a 75% accuracy on MSRP's 1,725 test pairs
_SIGNIFICANCE = 0.05


class Within(NamedTuple):
    """A number may move by `absolute`, or by the share `relative` of itself if that is more.

    The end of an interval may not cross zero from further out than `edge`.
    """

    absolute: float
    relative: float = 0
    edge: float | None = None

    def why_different(self, new: float, old: float) -> str | None:
        """Why `new` is not the same result as `old`, or None if it is."""
        allowed = max(self.absolute, self.relative * abs(old))
        if new != old and not abs(new - old) <= allowed + _ROUNDING:
            return f"it may move by {allowed:.2g}" if allowed else "it must be equal"
        if self.edge is not None and abs(old) > self.edge and new * old <= 0:
            return "the interval crosses zero"
        return None


class PValue(NamedTuple):
    """A p may move by `standard_errors` of its test, so a large p moves more than a small one."""

    standard_errors: float = 0.3
    absolute: float = 0.002  # the steps of a bootstrap's p are half as large
    edge: float = 0.005  # from any further out, it may not cross the level of significance

    def why_different(self, new: float, old: float) -> str | None:
        """Why `new` is not the same result as `old`, or None if it is."""
        if not 0 <= new <= 1:
            return "a p lies between 0 and 1"
        crosses = (new < _SIGNIFICANCE) != (old < _SIGNIFICANCE)
        if crosses and abs(old - _SIGNIFICANCE) > self.edge:
            return f"it crosses {_SIGNIFICANCE}"
        if abs(new - old) > self.absolute and abs(_z(new) - _z(old)) > self.standard_errors:
            return f"it may move by {self.standard_errors} standard errors"
        return None


def _z(p: float) -> float:
    """How many standard errors from zero a two-sided p stands for."""
    smallest = 1e-6  # results have six decimals
    return -NormalDist().inv_cdf(max(p, smallest) / 2)


Tolerance = Within | PValue
UNITS: dict[str, Tolerance] = {
    "points": Within(0.3, _FIVE_PAIRS, edge=0.06),  # the edge is one of MSRP's test pairs
    "fraction": Within(0.01, edge=0.002),  # a correlation, a coefficient, or a share of 1
    "other": Within(0.001, _FIVE_PAIRS),
    "setting": Within(1e-6, 1e-4),
    "count": Within(0),
    "answers": Within(0),  # 0 or 1 for each pair; see CHANGED_ANSWERS
    "p": PValue(),
}
CHANGED_ANSWERS = 0.01  # the share of a column of answers that may change
_RESERVED_COLUMNS = {"p": "p", "C": "setting", "published": "setting"}


def tolerances_of(
    table: pd.DataFrame, declared: dict[str, Any], stated: float | None
) -> dict[str, list[Tolerance]]:
    """For each numeric column, each cell's tolerance, from the `unit` and `tolerance` of a table.

    The `stated` tolerance holds for the table's largest unit alone, so that one meant for points
    never reaches a correlation, a p, a setting or a count.
    """
    units = {}
    for column, cells in table.select_dtypes("number").items():
        usual = "count" if cells.dtype.kind == "i" else declared.get("*", "other")
        unit = declared.get(column, _RESERVED_COLUMNS.get(column, usual))
        units[column] = unit if isinstance(unit, list) else [unit] * len(table)
    used = {unit for cells in units.values() for unit in cells}
    largest = next((unit for unit in ("points", "fraction", "other") if unit in used), None)

    def tolerance(column: str, unit: str | float) -> Tolerance:
        allowed = UNITS[unit] if isinstance(unit, str) else Within(unit)
        if unit == largest and stated is not None:
            allowed = allowed._replace(absolute=stated)
        if isinstance(allowed, Within) and not column.endswith(("low", "high")):
            allowed = allowed._replace(edge=None)
        return allowed

    return {column: [tolerance(column, unit) for unit in units[column]] for column in units}
