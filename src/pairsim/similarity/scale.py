"""The scale that scores lie on."""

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
    points = points_of(_common(given.value))
    if points is None or len(points) < 2:
        return points_of(given.value)
    # A rare score on one of the steps extends the scale. One between them is a typing error.
    steps = (given.value - points[0]) / (points[1] - points[0])
    return points_of(given.value[np.abs(steps - steps.round()) <= 1e-4])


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
