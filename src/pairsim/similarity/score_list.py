"""A table of items by annotators as the list of its scores, so that empty cells cost nothing."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pairsim.errors import DataError

_MOST_SCALE_POINTS = 101


@dataclass(frozen=True)
class ScoreList:
    """Score i is `value[i]`, given to row `item[i]` by column `person[i]`; columns come in order.

    If the table held `words`, each value is the position of one of them in `vocabulary`.
    """

    item: np.ndarray
    person: np.ndarray
    value: np.ndarray
    shape: tuple[int, int]
    words: bool = False
    vocabulary: list = field(default_factory=list)

    @classmethod
    def of(cls, scores: "ArrayLike | ScoreList", allow_words: bool = False) -> "ScoreList":
        """From any table, with NaN, None or a mask where missing; sparse columns stay sparse."""
        if isinstance(scores, ScoreList):
            return scores
        filled = [_filled(column) for column in _columns(scores)]
        item = np.concatenate([rows for rows, _ in filled])
        cells = np.concatenate([cells for _, cells in filled])
        person = np.repeat(np.arange(len(filled)), [len(rows) for rows, _ in filled])
        shape = (len(scores), len(filled))  # type: ignore[arg-type]
        try:
            value = cells.astype(float)
        except (TypeError, ValueError) as error:
            if allow_words:
                codes, vocabulary = pd.factorize(cells)
                return cls(item, person, codes.astype(float), shape, True, vocabulary.tolist())
            first = next(n for n, cell in enumerate(cells) if not is_number(cell))
            raise DataError(
                "Scores must be numbers, except for nominal alpha, but "
                f"{cell_name(scores, item[first], person[first])} holds {cells[first]!r:.40}."
            ) from error
        if np.isinf(value).any():
            raise DataError("Scores must be a table of finite numbers, items by annotators.")
        kept = ~np.isnan(value)
        return cls(item[kept], person[kept], value[kept], shape)

    @cached_property
    def n(self) -> np.ndarray:
        """How many scores each item has."""
        return np.bincount(self.item, minlength=self.shape[0])

    @cached_property
    def mean(self) -> np.ndarray:
        """Each item's mean score; NaN if it has none."""
        return self.by_item(self.value) / np.where(self.n > 0, self.n, np.nan)

    @cached_property
    def sd(self) -> np.ndarray:
        """The standard deviation of each item's scores; NaN if it has fewer than two."""
        squares = self.by_item((self.value - self.mean[self.item]) ** 2)
        degrees_of_freedom = np.where(self.n > 1, self.n - 1, np.nan)
        return np.sqrt(squares / degrees_of_freedom).round(9)

    def by_item(self, amounts: np.ndarray) -> np.ndarray:
        """For each item, the sum of `amounts`, which has a number for each score."""
        return np.bincount(self.item, amounts, minlength=self.shape[0])

    def only(self, is_kept: np.ndarray) -> "ScoreList":
        """The same table with the other scores emptied."""
        return replace(
            self, item=self.item[is_kept], person=self.person[is_kept], value=self.value[is_kept]
        )

    def tally(self) -> tuple[sparse.csr_array, np.ndarray]:
        """How often each item (row) got each distinct value (column), and those values."""
        values, columns = np.unique(self.value, return_inverse=True)
        ones = np.ones(len(columns))
        shape = (self.shape[0], len(values))
        return sparse.csr_array((ones, (self.item, columns)), shape), values


def dense(scores: pd.DataFrame) -> pd.DataFrame:
    """The same table with ordinary columns, where a crowd's are sparse."""
    return pd.DataFrame(scores.to_numpy(float), scores.index, scores.columns)


def is_number(cell: object) -> bool:
    """Whether a cell is a number, or text that spells one."""
    try:
        float(cell)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return False
    return True


def cell_name(scores: ArrayLike, row: int, column: int) -> str:
    """For a message: the row and the column by their labels, or else by their positions from 0."""
    if isinstance(scores, pd.DataFrame):
        return f"row {scores.index.tolist()[row]!r}, column {scores.columns.tolist()[column]!r}"
    return f"row {row}, column {column}"


def _columns(scores: ArrayLike) -> list[np.ndarray | pd.Series]:
    if isinstance(scores, pd.DataFrame) and scores.shape[1]:
        # A new frame has no attrs, which pandas would copy for each column.
        return [column for _, column in pd.DataFrame(scores).items()]
    if isinstance(scores, list | tuple):
        rows = [_unmasked(row) for row in scores]
        table = np.asarray(rows, dtype=object)
    else:
        table = np.asarray(_unmasked(scores))
    if table.ndim != 2 or not table.shape[1]:
        raise DataError("Scores must be a rectangular table, items by annotators.")
    return list(table.T)


def _unmasked(cells: object) -> object:
    """With None in each gap that NumPy marks in a way of its own."""
    if isinstance(cells, list | tuple):
        return [None if cell is np.ma.masked else cell for cell in cells]
    if not isinstance(cells, np.ndarray):
        return cells
    is_gap = np.ma.getmaskarray(cells)
    if cells.dtype.kind in "US":  # among words, NumPy turns NaN into the word "nan"
        is_gap = is_gap | (np.asarray(cells).astype(str) == "nan")
    elif not is_gap.any():
        return np.asarray(cells)
    return np.where(is_gap, None, np.asarray(cells).astype(object))  # type: ignore[call-overload]


def _filled(column: np.ndarray | pd.Series) -> tuple[np.ndarray, np.ndarray]:
    """The rows of a column that hold something, and what they hold."""
    if isinstance(column.dtype, pd.SparseDtype) and pd.isna(column.dtype.fill_value):
        stored = column.array  # type: ignore[union-attr]
        rows, cells = stored.sp_index.indices.astype(int), stored.sp_values
    else:
        rows, cells = np.arange(len(column)), np.asarray(column)
    is_filled = ~pd.isna(cells)
    if cells.dtype.kind == "O":
        is_filled[is_filled] = cells[is_filled] != ""
    return rows[is_filled], cells[is_filled]


def points_of(values: np.ndarray) -> np.ndarray | None:
    """The evenly spaced points on which the scores lie; None if there are none."""
    distinct = np.unique(values.round(9))
    if len(distinct) < 2:
        return distinct if len(distinct) else None
    steps_from_lowest = (distinct - distinct[0]) / np.diff(distinct).min()
    n_points = round(steps_from_lowest[-1]) + 1
    is_even = np.allclose(steps_from_lowest, steps_from_lowest.round(), atol=1e-6)
    if n_points > _MOST_SCALE_POINTS or not is_even:
        return None
    return np.linspace(distinct[0], distinct[-1], n_points).round(9)
