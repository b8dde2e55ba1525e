"""Align the words of two sentences, and measure what is left over and where."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from pairsim.arrays import ratio
from pairsim.pairs import halves
from pairsim.text import Tokens

MAX_WORDS = 300  # the table of likenesses grows with the square of the length
_NEIGHBOUR_BONUS = 0.3


class Alignment(NamedTuple):
    """Sentences end to end, and for each word whether it has a link, and its best likeness."""

    stems: Tokens
    linked: np.ndarray
    best: np.ndarray


def aligned(words: Tokens, stems: Tokens, stop_words: Collection[str]) -> Alignment:
    """Two words have likeness 1 if they share a stem, falling to 0 if half their letters differ."""
    starts = words.lengths.cumsum() - words.lengths
    kept = np.arange(len(words.ids)) - starts[words.rows] < MAX_WORDS
    stems = replace(stems, ids=stems.ids[kept], lengths=np.minimum(stems.lengths, MAX_WORDS))
    spelt = np.array(words.vocabulary, dtype=object)[words.ids[kept]].tolist()
    stop = np.array([word in stop_words for word in words.vocabulary], bool)[words.ids[kept]]
    linked, best = np.zeros(len(spelt), bool), np.zeros(len(spelt))
    spans = [slice(*ends) for ends in pairwise([0, *stems.lengths.cumsum().tolist()])]
    for a, b in zip(*halves(spans), strict=True):
        spelling = cdist(spelt[a], spelt[b], scorer=Indel.normalized_similarity)
        alike = np.maximum(2 * spelling - 1, stems.ids[a, None] == stems.ids[b], dtype=float)
        best[a], best[b] = alike.max(axis=1, initial=0), alike.max(axis=0, initial=0)
        rows, columns = _links(alike, stop[a], stop[b])
        linked[a][rows] = linked[b][columns] = True
    return Alignment(stems, linked, best)


def _links(alike: np.ndarray, stop_a: np.ndarray, stop_b: np.ndarray) -> tuple[np.ndarray, ...]:
    """The positions of the best one-to-one links; two stop words need neighbours that match."""
    matches = np.where(alike > 0.5, alike, 0)
    support = np.zeros(matches.shape)
    support[1:, 1:] += matches[:-1, :-1]
    support[:-1, :-1] += matches[1:, 1:]
    allowed = (matches > 0) & ((support > 0) | ~(stop_a[:, None] & stop_b))
    gain = (matches + _NEIGHBOUR_BONUS * support) * allowed
    rows, columns = linear_sum_assignment(gain, maximize=True)
    linked = allowed[rows, columns]
    return rows[linked], columns[linked]


def leftovers(alignment: Alignment, stem_idf: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """A gap is a run of words without a link. Roots keep one long gap from swamping the rest."""
    stems, linked, best = alignment
    n, rows, idf = len(stems.lengths), stems.rows, stem_idf[stems.ids]
    links = np.bincount(rows[linked], minlength=n)
    # A sentence has one gap more than it has links, if empty gaps count.
    gaps, last = (linked.cumsum() + rows)[~linked], (links + 1).cumsum() - 1
    first = last - links
    sizes, weights = (np.bincount(gaps, w, last[-1] + 1) for w in (None, idf[~linked]))
    unlinked, long = stems.lengths - links, np.add.reduceat(sizes * (sizes >= 3), first)
    edges = sizes[first] + sizes[last] * (links > 0)
    missed, heaviest = (1 - best) * idf, np.zeros(n)
    np.maximum.at(heaviest, rows, missed)
    matched, total, unmatched = (np.bincount(rows, w, n) for w in (best * idf, idf, missed))
    measures = {
        "gaps:aligned_share": ratio(links, stems.lengths),
        "gaps:count": np.add.reduceat(np.sign(sizes), first),
        "gaps:longest": np.sqrt(np.maximum.reduceat(sizes, first)),
        "gaps:heaviest": np.sqrt(np.maximum.reduceat(weights, first)),
        "gaps:at_start": np.sqrt(sizes[first]),
        "gaps:at_end": np.sqrt(sizes[last]),
        "gaps:at_edges": np.sqrt(edges),
        "gaps:inside": np.sqrt(unlinked - edges),
        "gaps:words_in_long": np.sqrt(long),
        "gaps:words_in_short": np.sqrt(unlinked - long),
        "spelling:matched_share": ratio(matched, total),
        "spelling:unmatched_weight": np.sqrt(unmatched),
        "spelling:heaviest_unmatched": heaviest,
    }
    return ((name, values.reshape(2, -1)) for name, values in measures.items())
