"""Kernel ridge regression on `Features`, and probabilities from its scores on held-out pairs."""

from typing import Self

import numpy as np
from scipy import linalg, sparse, special
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from pairsim.combined.features import Features
from pairsim.progress import progress

EXACT_UP_TO = 6_000  # pairs; the exact solution needs memory in their square
RIDGE = 0.7
_WIDE, _NARROW = 0.3, 1.0  # gamma of the two RBF kernels
_LINEAR = 0.3  # without it, pairs unlike any in training would get the mean score
_LOCAL_DIFFERENCES, _GLOBAL_DIFFERENCES = 1.2, 0.2  # weights in the exact and the approximate model
_LANDMARKS, _FOLDS = 500, 3
_ROWS = 128  # of a kernel matrix at a time, to stay in the processor's cache


def kernel(left: Features, right: Features, with_differences: bool = True) -> np.ndarray:
    """Pairs are alike if their measures are close, and more so if the same n-grams differ too."""
    products = left.measures @ right.measures.T
    distances = _distances(left.measures, right.measures, products)
    total = np.exp(-_WIDE * distances) + _LINEAR * products
    if with_differences and right.differences.nnz:
        # In this order, only the few rows on the left are transposed.
        shared = safe_sparse_dot(right.differences, left.differences.T, dense_output=True).T
        total += _LOCAL_DIFFERENCES * np.exp(-_NARROW * distances) * shared
    for ours, theirs in zip(left.extras, right.extras, strict=True):
        total += np.exp(-_WIDE * _distances(ours, theirs, ours @ theirs.T))
    return total


def _distances(left: np.ndarray, right: np.ndarray, products: np.ndarray) -> np.ndarray:
    """Squared, from dot products that are needed anyway."""
    return -2 * products + row_norms(left, squared=True)[:, None] + row_norms(right, squared=True)


class KernelRegression:
    """After `fit`, `held_out_` has the score of each pair under a fit that did not see it."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, features: Features, y: np.ndarray) -> Self:
        self.scalers_ = [StandardScaler().fit(table) for table in features.tables]
        self.difference_scale_ = max(features.differences.nnz / len(features), 1) ** -0.5
        self.range_, self.mean_ = (y.min(), y.max()), y.mean()
        known, centred = self._scaled(features), y - self.mean_
        self.solution_ = (
            _Exact(known, centred)
            if len(y) <= EXACT_UP_TO
            else _Approximate(known, centred, self.random_state)
        )
        self.held_out_ = self.solution_.held_out + self.mean_
        return self

    def predict(self, features: Features) -> np.ndarray:
        """Scores within the range of those seen in training."""
        return np.clip(self._scores(features), *self.range_)

    def _scores(self, features: Features) -> np.ndarray:
        scaled = self._scaled(features)
        batches = progress(list(gen_batches(len(scaled), _ROWS)), "Predicting")
        return np.concatenate([self.solution_(scaled[rows]) for rows in batches]) + self.mean_

    def _scaled(self, features: Features) -> Features:
        """Every table gets rows of mean squared length 1, however many columns it has."""
        measures, *extras = (
            scaler.transform(table) / np.sqrt(table.shape[1])
            for scaler, table in zip(self.scalers_, features.tables, strict=True)
        )
        return Features(measures, features.differences * self.difference_scale_, tuple(extras))


class KernelClassification(KernelRegression):
    """Regression on labels 0 and 1, then Platt scaling: `predict` gives the probability of 1."""

    def fit(self, features: Features, y: np.ndarray) -> Self:
        super().fit(features, y)
        # The same as C=10, an option that scikit-learn renames within the versions we support.
        stretch = np.sqrt(10)
        curve = LogisticRegression(tol=1e-8).fit(stretch * self.held_out_[:, None], y)
        self.slope_, self.offset_ = stretch * curve.coef_.item(), curve.intercept_.item()
        if self.slope_ <= 0:  # nothing was learnt, and a falling curve would invert the scores
            self.slope_, self.offset_ = 0.0, special.logit(self.mean_)
        return self

    def predict(self, features: Features) -> np.ndarray:
        return special.expit(self.slope_ * self._scores(features) + self.offset_)


class _Exact:
    """A weight for each training pair; leave-one-out scores have a closed form."""

    def __init__(self, known: Features, y: np.ndarray) -> None:
        matrix = np.zeros((len(y), len(y)), dtype=np.float32)
        for rows in gen_batches(len(y), _ROWS):  # the matrix is symmetric, so half of it will do
            matrix[rows, : rows.stop] = kernel(known[rows], known[: rows.stop])
        matrix.flat[:: len(y) + 1] += RIDGE
        factor = linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False)
        self.known, self.weights = known, linalg.cho_solve((factor, False), y.astype(np.float32))
        inverse, _ = linalg.lapack.strtri(factor, overwrite_c=True)
        self.held_out = y - self.weights / np.einsum("ij,ij->i", inverse, inverse)

    def __call__(self, features: Features) -> np.ndarray:
        return kernel(features, self.known) @ self.weights


class _Approximate:
    """A weight for each landmark pair (Nyström's method) and each n-gram: linear in the pairs."""

    def __init__(self, known: Features, y: np.ndarray, random_state: int | None) -> None:
        shuffled = check_random_state(random_state).permutation(len(y))
        self.landmarks = known[shuffled[:_LANDMARKS]]
        values, vectors = np.linalg.eigh(kernel(self.landmarks, self.landmarks, False))
        basis = vectors[:, values > 1e-6] / np.sqrt(values[values > 1e-6])
        dense = np.empty((len(y), basis.shape[1]))
        for rows in gen_batches(len(y), _ROWS):
            dense[rows] = kernel(known[rows], self.landmarks, False) @ basis
        self.held_out = np.empty(len(y))
        for fold in progress(range(_FOLDS), "Fitting"):
            held = shuffled % _FOLDS == fold
            weights, ngram_weights = _ridge(dense[~held], known.differences[~held], y[~held])
            self.held_out[held] = (dense @ weights + known.differences @ ngram_weights)[held]
        weights, self.ngram_weights = _ridge(dense, known.differences, y)
        self.weights = basis @ weights

    def __call__(self, features: Features) -> np.ndarray:
        smooth = kernel(features, self.landmarks, False) @ self.weights
        return smooth + features.differences @ self.ngram_weights


def _ridge(
    dense: np.ndarray, ngrams: sparse.csr_matrix, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights of both tables, without joining the two in memory.

    The dense weights follow exactly from the sparse ones, which conjugate gradients find.
    """
    inverse = np.linalg.inv(dense.T @ dense + RIDGE * np.eye(dense.shape[1]))
    penalty, shape = RIDGE / _GLOBAL_DIFFERENCES, (ngrams.shape[1],) * 2

    def unexplained(scores: np.ndarray) -> np.ndarray:
        return ngrams.T @ (scores - dense @ (inverse @ (scores @ dense)))

    system = LinearOperator(shape, lambda w: unexplained(ngrams @ w) + penalty * w, dtype=float)
    scale = sparse.diags(1 / (ngrams.power(2).sum(axis=0).A1 + penalty))
    weights, _ = cg(system, unexplained(y), rtol=1e-4, M=scale)
    return inverse @ ((y - ngrams @ weights) @ dense), weights
