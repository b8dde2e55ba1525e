"""Align the words of two sentences, and measure what is left over and where."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel
from rapidfuzz.process import cdist
from scipy.optimize import linear_sum_assignment

from pairsim.combined.arrays import ratio
from pairsim.pairs import halves
from pairsim.text import Tokens
from pairsim.text.tokens import boundaries

MAX_WORDS = 300  # the similarity matrix grows with the square of the length
_NEIGHBOUR_BONUS = 0.3
_LONG_GAP = 3  # words


class Alignment(NamedTuple):
    """Sentences end to end, and for each word whether it has a link, and its best similarity."""

    stems: Tokens
    linked: np.ndarray
    best: np.ndarray


def aligned(words: Tokens, stems: Tokens, stop_words: Collection[str]) -> Alignment:
    """Link the words of each pair. Similarity is 1 for one stem, 0 if half the letters differ."""
    place_in_sentence = np.arange(len(words.ids)) - boundaries(words.lengths)[words.rows]
    kept = place_in_sentence < MAX_WORDS
    stems = replace(stems, ids=stems.ids[kept], lengths=np.minimum(stems.lengths, MAX_WORDS))
    spelt = words.spelt(kept)
    is_stop_word = np.array([word in stop_words for word in words.vocabulary], bool)
    stop = is_stop_word[words.ids[kept]]

    linked = np.zeros(len(spelt), bool)
    best = np.zeros(len(spelt))
    sentences = [slice(start, end) for start, end in pairwise(boundaries(stems.lengths).tolist())]
    for a, b in zip(*halves(sentences), strict=True):
        spelling = cdist(spelt[a], spelt[b], scorer=Indel.normalized_similarity)
        same_stem = stems.ids[a, None] == stems.ids[b]
        similarity = np.maximum(2 * spelling - 1, same_stem, dtype=float)
        best[a] = similarity.max(axis=1, initial=0)
        best[b] = similarity.max(axis=0, initial=0)
        linked_in_a, linked_in_b = _links(similarity, both_stop=stop[a, None] & stop[b])
        linked[a][linked_in_a] = True
        linked[b][linked_in_b] = True
    return Alignment(stems, linked, best)


def _links(similarity: np.ndarray, both_stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The positions of the best one-to-one links; two stop words need neighbours that match."""
    matches = np.where(similarity > 0.5, similarity, 0)
    neighbours = np.zeros(matches.shape)
    neighbours[1:, 1:] += matches[:-1, :-1]  # the two words before
    neighbours[:-1, :-1] += matches[1:, 1:]  # the two words after
    allowed = (matches > 0) & ((neighbours > 0) | ~both_stop)
    gain = (matches + _NEIGHBOUR_BONUS * neighbours) * allowed
    rows, columns = linear_sum_assignment(gain, maximize=True)
    linked = allowed[rows, columns]
    return rows[linked], columns[linked]


def leftovers(alignment: Alignment, stem_idf: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Measures of what found no link, with a row for the first sentences and one for the second.

    Square roots keep one long gap from swamping the rest.
    """
    idf = stem_idf[alignment.stems.ids]
    measures = _gaps(alignment, idf) | _spelling(alignment, idf)
    for name, values in measures.items():
        yield name, values.reshape(2, -1)


def _gaps(alignment: Alignment, idf: np.ndarray) -> dict[str, np.ndarray]:
    """A gap is a run of words without a link."""
    stems, linked, _ = alignment
    sentence_of_word = stems.rows
    n_links = np.bincount(sentence_of_word[linked], minlength=len(stems.lengths))
    n_unlinked = stems.lengths - n_links

    # If empty gaps count, a sentence has one gap more than it has links. So, numbering the gaps
    # of the whole text, a new one starts after each link and with each sentence.
    gap_of_word = (linked.cumsum() + sentence_of_word)[~linked]
    last_gap = (n_links + 1).cumsum() - 1
    first_gap = last_gap - n_links
    n_gaps = last_gap[-1] + 1
    sizes = np.bincount(gap_of_word, minlength=n_gaps)
    weights = np.bincount(gap_of_word, weights=idf[~linked], minlength=n_gaps)

    # `reduceat` sums, or takes the greatest, over the gaps of each sentence.
    in_long_gaps = np.add.reduceat(sizes * (sizes >= _LONG_GAP), first_gap)
    at_edges = sizes[first_gap] + sizes[last_gap] * (n_links > 0)  # no link: first is last
    return {
        "gaps:aligned_share": ratio(n_links, stems.lengths),
        "gaps:count": np.add.reduceat(np.sign(sizes), first_gap),
        "gaps:longest": np.sqrt(np.maximum.reduceat(sizes, first_gap)),
        "gaps:heaviest": np.sqrt(np.maximum.reduceat(weights, first_gap)),
        "gaps:at_start": np.sqrt(sizes[first_gap]),
        "gaps:at_end": np.sqrt(sizes[last_gap]),
        "gaps:at_edges": np.sqrt(at_edges),
        "gaps:inside": np.sqrt(n_unlinked - at_edges),
        "gaps:words_in_long": np.sqrt(in_long_gaps),
        "gaps:words_in_short": np.sqrt(n_unlinked - in_long_gaps),
    }


def _spelling(alignment: Alignment, idf: np.ndarray) -> dict[str, np.ndarray]:
    """Each word's idf is split into what its best match in the other sentence covers, and not."""
    stems, _, best = alignment
    sentence_of_word = stems.rows
    n_sentences = len(stems.lengths)

    def by_sentence(values: np.ndarray) -> np.ndarray:
        return np.bincount(sentence_of_word, weights=values, minlength=n_sentences)

    unmatched = (1 - best) * idf
    heaviest = np.zeros(n_sentences)
    np.maximum.at(heaviest, sentence_of_word, unmatched)
    return {
        "spelling:matched_share": ratio(by_sentence(best * idf), by_sentence(idf)),
        "spelling:unmatched_weight": np.sqrt(by_sentence(unmatched)),
        "spelling:heaviest_unmatched": heaviest,
    }
