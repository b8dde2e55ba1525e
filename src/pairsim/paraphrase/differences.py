"""The method of Lintean and Rus (2011): the symmetric difference, its weightings, and `Lex`.

Let A1 and A2 be the sets of n-grams of the two sentences of a pair A. Their symmetric difference,
A1 Δ A2, holds the n-grams that occur in exactly one of them. The paper's Equation 1 is the kernel

    K(A, B) = sum of weight(g, A) * weight(g, B), over each n-gram g in both A1 Δ A2 and B1 Δ B2

Give each pair a vector with a column for every n-gram: its weight if it is in the symmetric
difference, and 0 if not. K is then the dot product of two vectors, so a linear SVM can use them.

>>> from pairsim.text import Tokens
>>> counts = Tokens.of(["the very very old shop", "the new shop"]).pair_counts()
>>> counts.names()
['new', 'old', 'shop', 'the', 'very']
>>> differences(counts, "binary").toarray().tolist()
[[1.0, 1.0, 0.0, 0.0, 1.0]]
>>> differences(counts, "count").toarray().tolist()
[[1.0, 1.0, 0.0, 0.0, 2.0]]
>>> lexical_overlap(counts).tolist()  # 2 shared words, and a mean length of 4
[0.5]
"""

import numpy as np
from scipy import sparse, special

from pairsim.errors import DataError
from pairsim.text import PairCounts


def symmetric_difference(counts: PairCounts) -> sparse.csr_matrix:
    """For each pair (row), the count of each n-gram (column) that exactly one sentence has."""
    in_either = counts.a + counts.b
    in_both = in_either.multiply(counts.shared)
    return in_either - in_both


def differences(counts: PairCounts, weighting: str) -> sparse.csr_matrix:
    """The symmetric difference with 1 for each n-gram (`Diss`), or with its count (`DissW`).

    The weightings "idf" and "entropy" start from 1 as well. `DissimilarityVectorizer` then
    multiplies each column by the weight that `term_weights` learnt from the training pairs.
    """
    if weighting not in ("binary", "count", *LEARNT_WEIGHTINGS):
        raise DataError(
            f"weighting must be 'binary', 'count', 'idf' or 'entropy', not {weighting!r}."
        )
    different = symmetric_difference(counts)
    return different if weighting == "count" else different.sign()


def idf(sentences: sparse.csr_matrix) -> np.ndarray:
    """The inverse document frequency of each n-gram (column) in these sentences (rows).

    idf = log((N + 1) / (d + 1)), for an n-gram that occurs in d of the N sentences.
    """
    return np.log((sentences.shape[0] + 1) / (sentences.getnnz(axis=0) + 1))


def entropy_weight(sentences: sparse.csr_matrix) -> np.ndarray:
    """The entropy weight of each n-gram (column) in these N sentences (rows).

    weight = 1 - H / log N, with the entropy H = -sum of p * log p over the sentences, where p is
    the share of the n-gram's occurrences that fall in one sentence. The weight is 1 if one
    sentence has them all, and 0 if they are spread evenly over all sentences.
    """
    n_sentences, n_columns = sentences.shape
    cells = sentences.tocoo()
    occurrences = np.bincount(cells.col, cells.data, n_columns)
    p = cells.data / occurrences[cells.col]
    entropy = np.bincount(cells.col, special.entr(p), n_columns)
    return 1 - entropy / np.log(n_sentences)


LEARNT_WEIGHTINGS = {"idf": idf, "entropy": entropy_weight}


def term_weights(counts: PairCounts, weighting: str) -> np.ndarray:
    """The "idf" or "entropy" weight of each n-gram, learnt from the sentences of these pairs.

    The weights are divided by their mean over all the pairs' differing n-grams. The mean is then
    1, as with binary weights, so the balance between the n-grams and `Lex` stays the same.
    """
    weights = LEARNT_WEIGHTINGS[weighting](sparse.vstack([counts.a, counts.b]))
    differing = weights[symmetric_difference(counts).indices]
    return weights / differing.mean() if len(differing) else weights


def lexical_overlap(counts: PairCounts) -> np.ndarray:
    """`Lex` of each pair: the number of distinct shared n-grams, over the mean sentence length.

    Lex = |A1 ∩ A2| / ((n1 + n2) / 2), where the sentences have n1 and n2 n-grams, repeats
    included. It is 0 for a pair with no n-grams.
    """
    total_length = np.asarray(counts.a.sum(axis=1) + counts.b.sum(axis=1)).ravel()
    mean_length = np.maximum(total_length, 1) / 2
    return counts.shared.getnnz(axis=1) / mean_length


def with_column(vectors: sparse.csr_matrix, column: np.ndarray) -> sparse.csr_matrix:
    """The vectors with one more column at the end, as `DissLex` is `Diss` followed by `Lex`."""
    return sparse.hstack([vectors, sparse.csr_matrix(column[:, None])], format="csr")
