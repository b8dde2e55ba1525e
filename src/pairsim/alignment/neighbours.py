"""Each sentence's nearest sentences in another text, in memory that is linear in the texts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import safe_sparse_dot

from pairsim.progress import progress
from pairsim.text import Tokens

_BLOCK_CELLS = 2_000_000  # cosines in memory at a time
_BLOCK_PAIRS = 10_000
# The search may spend this many multiplications, which makes it exact on small texts.
_FREE_PRODUCTS = 50_000_000
_PRODUCTS_PER_PAIR = 1  # and this many more for each pair of sentences
_TIE_BREAK = 1e-9


def neighbours(a: Sequence[str], b: Sequence[str], language: str, size: int) -> pd.DataFrame:
    """The `size` nearest sentences of `b` for each sentence of `a`, most similar first.

    A row, or link, has the positions `a` and `b`, the two texts, and their cosine as `similarity`.
    """
    vectors = count_ngrams([*a, *b], language)
    if vectors.nnz:
        vectors = TfidfTransformer(sublinear_tf=True).fit(vectors).transform(vectors, copy=False)
    vectors_a, vectors_b = vectors[: len(a)], vectors[len(a) :]
    del vectors  # the slices are copies

    found = nearest(vectors_a, vectors_b, size)
    links = pd.DataFrame({"a": found.row, "b": found.col, "similarity": found.data})
    links["text_a"] = np.array(a, dtype=object)[found.row]
    links["text_b"] = np.array(b, dtype=object)[found.col]
    order = ["similarity", "a", "b"]
    return links.sort_values(order, ascending=[False, True, True], ignore_index=True)


def count_ngrams(sentences: Sequence[str], language: str) -> sparse.csr_matrix:
    """How often each sentence (row) has each character 3-gram and 4-gram (column).

    Case and punctuation are ignored, and a space marks the start and the end of each word.
    """
    words = Tokens.of(sentences, language).preprocessed(lowercase=True)
    characters = Tokens.of_characters([f" {text} " for text in words.texts()])
    tables = []
    for length in (3, 4):
        halves = characters.pair_counts(length)
        tables.append(sparse.vstack([halves.a, halves.b], dtype=np.float32))
        del halves
    return sparse.hstack(tables, format="csr")


def nearest(a: sparse.csr_matrix, b: sparse.csr_matrix, size: int) -> sparse.coo_matrix:
    """The cosines of each row of `a` with its `size` nearest rows of `b`. Rows are unit vectors."""
    n_a, n_b = a.shape[0], b.shape[0]
    rare = _rare_ngrams(a, b)
    left, right = a[:, rare], b[:, rare].T.tocsr()
    size = min(size, n_b)
    rows_per_block = max(_BLOCK_CELLS // n_b, 1)
    # Among many copies of a sentence, those at about the same place in the text are kept.
    place_a, place_b = (np.arange(n) * _TIE_BREAK / n for n in (n_a, n_b))
    kept = np.empty((n_a, size), dtype=np.int64)
    for start in progress(range(0, n_a, rows_per_block), "Searching"):
        block = slice(start, start + rows_per_block)
        distance = np.abs(place_a[block, None] - place_b)
        distance -= safe_sparse_dot(left[block], right, dense_output=True)
        kept[block] = np.argpartition(distance, size - 1)[:, :size]
    rows, columns = np.arange(n_a).repeat(size), kept.ravel()
    return sparse.coo_matrix((_cosines_of(a, b, rows, columns), (rows, columns)), (n_a, n_b))


def _rare_ngrams(a: sparse.csr_matrix, b: sparse.csr_matrix) -> np.ndarray:
    """The columns by which to search: all of them, unless the texts are long.

    Frequent n-grams cost the most and tell the least, so they are left out until the work is small.
    """
    products = a.getnnz(axis=0).astype(np.int64) * b.getnnz(axis=0)
    cheapest_first = np.argsort(products, kind="stable")
    budget = _FREE_PRODUCTS + _PRODUCTS_PER_PAIR * a.shape[0] * b.shape[0]
    return cheapest_first[products[cheapest_first].cumsum() <= budget]


def _cosines_of(
    a: sparse.csr_matrix, b: sparse.csr_matrix, rows_a: np.ndarray, rows_b: np.ndarray
) -> np.ndarray:
    """The cosine of each pair of rows, over all the n-grams."""
    cosines = np.empty(len(rows_a))
    for start in range(0, len(cosines), _BLOCK_PAIRS):
        block = slice(start, start + _BLOCK_PAIRS)
        cosines[block] = a[rows_a[block]].multiply(b[rows_b[block]]).sum(axis=1).A1
    return cosines.round(6).clip(max=1)
