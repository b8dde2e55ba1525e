"""Align the words of two sentences, and measure what is left over and where."""

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

MAX_WORDS = 300  # the table of likenesses grows with the square of the length
GAP_MEASURES = (
    "aligned_share",
    "count",
    "longest",
    "heaviest",
    "at_start",
    "at_end",
    "at_edges",
    "inside",
    "words_in_long",
    "words_in_short",
)
SPELLING_MEASURES = ("matched_share", "unmatched_weight", "heaviest_unmatched")
_NEIGHBOUR_BONUS = 0.3


def likeness(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Word by word: 1 for the same stem, falling to 0 where half the letters differ.

    `a` and `b` are record arrays with a `word` and a `stem` for each word of a sentence.
    """
    spelling = cdist(a["word"], b["word"], scorer=Indel.normalized_similarity)
    return np.maximum(2 * spelling - 1, a["stem"][:, None] == b["stem"], dtype=float)


def align(alike: np.ndarray, stop_a: np.ndarray, stop_b: np.ndarray) -> tuple[np.ndarray, ...]:
    """The positions of the best one-to-one links; two stop words need neighbours that match."""
    matches = np.where(alike > 0.5, alike, 0)
    support = np.zeros_like(matches)
    support[1:, 1:] += matches[:-1, :-1]
    support[:-1, :-1] += matches[1:, 1:]
    allowed = (matches > 0) & ((support > 0) | ~np.outer(stop_a, stop_b))
    gain = (matches + _NEIGHBOUR_BONUS * support) * allowed
    rows, columns = linear_sum_assignment(gain, maximize=True)
    linked = allowed[rows, columns]
    return rows[linked], columns[linked]


def leftovers(a: np.ndarray, b: np.ndarray) -> list[list[float]]:
    """`GAP_MEASURES` then `SPELLING_MEASURES` of each sentence; records also need `stop`, `idf`."""
    a, b = a[:MAX_WORDS], b[:MAX_WORDS]
    alike = likeness(a, b)
    linked_a, linked_b = align(alike, a["stop"], b["stop"])
    return [
        _gaps(linked_a, a["idf"]) + _spelling(alike.max(axis=1, initial=0), a["idf"]),
        _gaps(linked_b, b["idf"]) + _spelling(alike.max(axis=0, initial=0), b["idf"]),
    ]


def _gaps(linked: np.ndarray, idf: np.ndarray) -> list[float]:
    """A gap is a run of words without a link. Roots keep one long gap from swamping the rest."""
    posts, weights = [-1, *sorted(linked.tolist()), len(idf)], idf.tolist()
    gaps = [weights[left + 1 : right] for left, right in zip(posts, posts[1:], strict=False)]
    sizes = [len(gap) for gap in gaps]
    inside, long = sum(sizes[1:-1]), sum(size for size in sizes if size >= 3)
    amounts = [max(sizes), max(map(sum, gaps)), sizes[0], sizes[-1], sum(sizes) - inside, inside]
    roots = [amount**0.5 for amount in [*amounts, long, sum(sizes) - long]]
    return [len(linked) / max(len(idf), 1), len(sizes) - sizes.count(0), *roots]


def _spelling(best: np.ndarray, idf: np.ndarray) -> list[float]:
    missed = (1 - best) * idf
    return [best @ idf / (idf.sum() or 1), missed.sum() ** 0.5, missed.max(initial=0)]
