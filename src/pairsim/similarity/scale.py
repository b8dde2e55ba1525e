"""The scale that scores lie on, and the few that stray from it."""

import numpy as np
from numpy.typing import ArrayLike

from pairsim.similarity.score_list import ScoreList, points_of

PAPER_SCALE = range(6)  # the whole points to which the second paper rounds Avg
_RARE = 0.02  # the share of all scores that can be typing errors, and not the scale itself


def avg_scale(scores: ArrayLike | ScoreList) -> np.ndarray | None:
    """The points to which Avg is rounded; None for continuous scores, where it is not.

    On a scale of 0 to 5 they are the paper's whole points, even if annotators gave halves. On
    another they are its own steps. A few stray scores change neither.
    """
    given = ScoreList.of(scores)
    if _is_paper_scale(given.value):
        means = given.mean[given.n > 0]
        return np.union1d(PAPER_SCALE, np.floor(means + 0.5))  # an error such as 44 can lie beyond
    return points_of(given.value[~is_stray(given.value)])


def is_stray(values: np.ndarray) -> np.ndarray:
    """Which of the scores fall between the steps that nearly all keep to, as 3.7 among halves."""
    if _is_paper_scale(values):
        between = _is_between(values, start=0, step=0.5)
        return between if between.sum() <= _most_typing_errors(values) else np.zeros_like(between)
    points = points_of(_common(values))
    if points is None or len(points) < 2:
        return np.zeros(len(values), dtype=bool)
    return _is_between(values, start=points[0], step=points[1] - points[0])


def _most_typing_errors(values: np.ndarray) -> int:
    """How many scores may be errors: at least one, unless there are too few to show a scale."""
    return max(int(_RARE * len(values)), 1) if len(values) >= 20 else 0


def _is_paper_scale(values: np.ndarray) -> bool:
    """Whether the scores, rare ones aside, run within 0 to 5, and not just from 0 to 1."""
    if not len(values):
        return False
    ordered, spare = np.sort(values), _most_typing_errors(values)
    lowest, highest = ordered[spare], ordered[-1 - spare]
    return bool(lowest >= PAPER_SCALE[0] and 1 < highest <= PAPER_SCALE[-1])


def _common(values: np.ndarray) -> np.ndarray:
    """The distinct scores, without the rarest, if these are few even when taken together."""
    distinct, counts = np.unique(values.round(9), return_counts=True)
    rarest_first = np.argsort(counts, kind="stable")
    is_rare = counts[rarest_first].cumsum() <= _most_typing_errors(values)
    return distinct[rarest_first[~is_rare]]


def _is_between(values: np.ndarray, start: float, step: float) -> np.ndarray:
    steps = (values - start) / step
    return np.abs(steps - steps.round()) > 1e-4
