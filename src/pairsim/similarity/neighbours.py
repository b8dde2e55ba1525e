"""Each sentence's nearest sentences in another text, in memory that is linear in the texts."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from pairsim.progress import progress
from pairsim.text import Tokens

_BLOCK_CELLS = 2_000_000  # cosines held at a time
_BLOCK_PAIRS = 10_000
_PRODUCTS_A_PAIR = 1  # what the first, rough search may spend on a pair of sentences...
_FREE_PRODUCTS = 50_000_000  # ...beyond this, which makes it exact on small texts


def neighbours(a: Sequence[str], b: Sequence[str], language: str, size: int) -> pd.DataFrame:
    """`size` links from each sentence of `a`, best first: two positions, two texts, the cosine."""
    left, right = _profiles(a, b, language)
    links = _shortlist(left, right, size)
    links["text_a"] = np.array(a, dtype=object)[links["a"]]
    links["text_b"] = np.array(b, dtype=object)[links["b"]]
    links["similarity"] = _cosines(left, right, links)
    order = ["similarity", "a", "b"]
    return links.sort_values(order, ascending=[False, True, True], ignore_index=True)


def _profiles(a: Sequence[str], b: Sequence[str], language: str) -> list[sparse.csr_matrix]:
    """For each text, a unit row a sentence: TF-IDF of its runs of three and four characters."""
    words = Tokens.of([*a, *b], language).preprocessed(lowercase=True)
    characters = Tokens.of_characters([f" {text} " for text in words.texts()])
    table = sparse.hstack([_counts(characters, n) for n in (3, 4)], format="csr")
    if table.nnz:
        table = TfidfTransformer(sublinear_tf=True).fit(table).transform(table, copy=False)
    return [table[: len(a)], table[len(a) :]]


def _counts(characters: Tokens, n: int) -> sparse.csr_matrix:
    counts = characters.pair_counts(n)
    return sparse.vstack([counts.a, counts.b], dtype=np.float32)


def _shortlist(a: sparse.csr_matrix, b: sparse.csr_matrix, size: int) -> pd.DataFrame:
    """For each row `a`, the `size` rows `b` that share most with it, judged by rare runs alone.

    Common runs cost the most and tell the least, so they are left out until the work is small.
    """
    products = a.getnnz(axis=0).astype(np.int64) * b.getnnz(axis=0)
    order = np.argsort(products, kind="stable")
    budget = _FREE_PRODUCTS + _PRODUCTS_A_PAIR * a.shape[0] * b.shape[0]
    rare = order[products[order].cumsum() <= budget]
    left, right = a[:, rare], b[:, rare].T.tocsr()
    size, step = min(size, b.shape[0]), max(_BLOCK_CELLS // b.shape[0], 1)
    nearest = np.empty((a.shape[0], size), dtype=np.int64)
    for start in progress(range(0, a.shape[0], step), "Searching"):
        shared = (left[start : start + step] @ right).toarray()
        nearest[start : start + step] = np.argpartition(-shared, size - 1)[:, :size]
    return pd.DataFrame({"a": np.arange(a.shape[0]).repeat(size), "b": nearest.ravel()})


def _cosines(a: sparse.csr_matrix, b: sparse.csr_matrix, links: pd.DataFrame) -> np.ndarray:
    """The cosine of rows `links.a` and `links.b`, over all the runs."""
    blocks = np.split(links[["a", "b"]].to_numpy(), range(_BLOCK_PAIRS, len(links), _BLOCK_PAIRS))
    sums = [a[block[:, 0]].multiply(b[block[:, 1]]).sum(axis=1).A1 for block in blocks]
    return np.concatenate(sums).astype(float).round(6).clip(max=1)
