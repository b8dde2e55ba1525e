"""Compare the words of two sentences through their vectors."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from pairsim.similarity.arrays import ratio, row_cosines
from pairsim.text import PairCounts

_BATCH_CELLS = 1_000_000  # numbers in one array, which bounds the memory


def wavg(words: PairCounts, table: np.ndarray) -> np.ndarray:
    """The cosine of the two sentences' mean word vectors."""
    # Sums point the same way as means.
    return row_cosines(words.a.astype(np.float32) @ table, words.b.astype(np.float32) @ table)


def cwasa(words: PairCounts, table: np.ndarray) -> np.ndarray:
    """The mean cosine of the links from each word type to its nearest in the other sentence.

    A link found from both sides counts once.
    """
    scores = np.zeros(words.a.shape[0])
    for rows, cosines in _cosine_batches(words, table):
        best_of_a = cosines.max(axis=2)
        best_of_b = cosines.max(axis=1)
        nearest_in_b = cosines.argmax(axis=2)
        nearest_in_a = cosines.argmax(axis=1)
        # A word of b is its nearest word's nearest if following both links leads back to it.
        leads_to = np.take_along_axis(nearest_in_b, nearest_in_a, axis=1)
        is_mutual = leads_to == np.arange(cosines.shape[2])
        from_a = np.isfinite(best_of_a)
        from_b = np.isfinite(best_of_b) & ~is_mutual
        total = best_of_a.sum(axis=1, where=from_a) + best_of_b.sum(axis=1, where=from_b)
        n_links = from_a.sum(axis=1) + from_b.sum(axis=1)
        scores[rows] = ratio(total, n_links)
    return scores


def _cosine_batches(
    words: PairCounts, table: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Pairs of like length, with their cosines by pair, word of a and word of b.

    Words without a vector are left out. The shorter sentence is padded with minus infinity.
    """
    norms = np.linalg.norm(table, axis=1)
    known = np.flatnonzero(norms)
    directions = table[known] / norms[known, None]
    a = words.a[:, known]
    b = words.b[:, known]
    longest = np.maximum(a.getnnz(axis=1), b.getnnz(axis=1))
    for width in np.unique(longest[longest > 0]):
        of_this_width = np.flatnonzero(longest == width)
        cells_a_pair = width * max(width, table.shape[1])
        batch_size = max(_BATCH_CELLS // cells_a_pair, 1)
        for start in range(0, len(of_this_width), batch_size):
            rows = of_this_width[start : start + batch_size]
            ids_a, is_word_a = _padded(a, rows, width)
            ids_b, is_word_b = _padded(b, rows, width)
            cosines = directions[ids_a] @ directions[ids_b].transpose(0, 2, 1)
            both_words = is_word_a[:, :, None] & is_word_b[:, None, :]
            yield rows, np.where(both_words, cosines, -np.inf)


def _padded(side: sparse.csr_matrix, rows: np.ndarray, width: int) -> tuple[np.ndarray, np.ndarray]:
    """The numbers of each sentence's words, filled up to `width`; and which are not filling."""
    positions = side.indptr[rows, None] + np.arange(width)
    is_word = positions < side.indptr[rows + 1, None]
    ids = np.zeros(positions.shape, dtype=np.int64)
    ids[is_word] = side.indices[positions[is_word]]
    return ids, is_word
