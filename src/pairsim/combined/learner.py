"""Kernel ridge regression on `Features`, and probabilities from its scores on held-out pairs."""

from typing import Self

import numpy as np
from scipy import linalg, optimize, sparse, special
from scipy.sparse.linalg import LinearOperator, cg
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.extmath import row_norms, safe_sparse_dot

from pairsim.combined.features import Features
from pairsim.progress import progress

EXACT_UP_TO = 6_000  # pairs; the exact solution needs memory in their square
RIDGE = 0.7
_WIDE = 0.3  # gamma of the RBF kernel on the measures, and on each further table
_NARROW = 1.0  # gamma of the RBF kernel that multiplies the dissimilarity kernel
_LINEAR = 0.3  # without it, pairs unlike any in training would get the mean score
_LOCAL_DIFFERENCES = 1.2  # the weight of the dissimilarity kernel in the exact model
_GLOBAL_DIFFERENCES = 0.2  # and in the approximate one
_LANDMARKS = 500
_FOLDS = 3
_NEGLIGIBLE = 1e-12  # in place of an importance of 0, by which we could not divide
_CURVE_PENALTY = 10  # keeps the calibration curve near Platt's when there are few pairs
_ROWS = 128  # of a kernel matrix at a time, to stay in the processor's cache


def kernel(left: Features, right: Features, with_differences: bool = True) -> np.ndarray:
    """The kernel matrix: high where two pairs' measures are close, and the same n-grams differ."""
    # Each step is done in place: fresh arrays of this size cost as much as the arithmetic.
    products = left.measures @ right.measures.T
    distances = _squared_distances(left.measures, right.measures, products)
    total = _rbf(distances, _WIDE)
    products *= _LINEAR
    total += products
    if with_differences and right.differences.nnz:
        local = _rbf(distances, _NARROW)
        local *= _LOCAL_DIFFERENCES
        # In this order, only the few rows on the left are transposed.
        local *= safe_sparse_dot(right.differences, left.differences.T, dense_output=True).T
        total += local
    for on_left, on_right in zip(left.extras, right.extras, strict=True):
        total += _rbf(_squared_distances(on_left, on_right, on_left @ on_right.T), _WIDE)
    return total


def _squared_distances(left: np.ndarray, right: np.ndarray, products: np.ndarray) -> np.ndarray:
    """The squared distance of each left row to each right row, from their dot products."""
    distances = -2 * products
    distances += row_norms(left, squared=True)[:, None]
    distances += row_norms(right, squared=True)
    return distances


def _rbf(squared_distances: np.ndarray, gamma: float) -> np.ndarray:
    exponents = -gamma * squared_distances
    return np.exp(exponents, out=exponents)


class KernelRegression:
    """Kernel ridge regression from `Features` to scores: the learner of `CombinedRegressor`."""

    def __init__(self, random_state: int | None = 0) -> None:
        self.random_state = random_state

    def fit(self, features: Features, y: np.ndarray, importance: np.ndarray | None = None) -> Self:
        """`importance` says how much each pair counts, as scikit-learn's `sample_weight` does."""
        self._solve(features, y, importance, hold_out=False)
        return self

    def predict(self, features: Features) -> np.ndarray:
        """Scores within the range of those seen in training."""
        return np.clip(self._scores(features), *self.range_)

    def _solve(
        self, features: Features, y: np.ndarray, importance: np.ndarray | None, hold_out: bool
    ) -> None:
        """With `hold_out`, which costs as much again, each pair is also scored as if unseen."""
        scalers = [StandardScaler().fit(table, None, importance) for table in features.tables]
        self.scales_ = [(scaler.mean_, scaler.scale_) for scaler in scalers]
        differences_a_pair = features.differences.nnz / len(features)
        self.difference_scale_ = max(differences_a_pair, 1) ** -0.5
        self.range_ = (y.min(), y.max())
        self.mean_ = np.average(y, weights=importance)
        known = self._scaled(features)
        centred = y - self.mean_
        importance = np.ones(len(y)) if importance is None else np.maximum(importance, _NEGLIGIBLE)
        self.solution_: _Exact | _Approximate
        if len(y) <= EXACT_UP_TO:
            self.solution_ = _Exact(known, centred, importance, hold_out)
        else:
            self.solution_ = _Approximate(known, centred, importance, self.random_state, hold_out)

    def _scores(self, features: Features) -> np.ndarray:
        scaled = self._scaled(features)
        batches = progress(list(gen_batches(len(scaled), _ROWS)), "Predicting")
        return np.concatenate([self.solution_(scaled[rows]) for rows in batches]) + self.mean_

    def _scaled(self, features: Features) -> Features:
        """The features, standardised so that each table's rows have a mean squared length of 1."""
        measures, *extras = (
            (table - mean) / scale / np.sqrt(table.shape[1])
            for (mean, scale), table in zip(self.scales_, features.tables, strict=True)
        )
        return Features(measures, features.differences * self.difference_scale_, tuple(extras))


class KernelClassification(KernelRegression):
    """Regression on the labels 0 and 1, then calibration: `predict` gives the probability of 1.

    Platt scaling turns a score into log-odds t, by a straight line. Those are too cautious at the
    extremes, so the final log-odds are a t + b t² above 0, and a t - c t² below it. With a > 0 and
    b, c >= 0 this curve always rises, and it changes no predicted label. Both steps are fitted to
    `held_out_`, the score of each training pair under a fit that did not see it.
    """

    curve_ = (1.0, 0.0, 0.0)  # a, b and c; a model stored before 0.5.0 has Platt scaling alone

    def fit(self, features: Features, y: np.ndarray, importance: np.ndarray | None = None) -> Self:
        self._solve(features, y, importance, hold_out=True)
        self.held_out_ = self.solution_.held_out + self.mean_
        # The same as C=10, an option that scikit-learn renames within the versions we support.
        stretch = np.sqrt(10)
        line = LogisticRegression(tol=1e-8).fit(stretch * self.held_out_[:, None], y, importance)
        self.slope_ = stretch * line.coef_.item()
        self.offset_ = line.intercept_.item()
        if self.slope_ <= 0:  # nothing was learnt, and a falling line would invert the scores
            self.slope_ = 0.0
            self.offset_ = special.logit(self.mean_)
        self.curve_ = _fit_curve(self.slope_ * self.held_out_ + self.offset_, y, importance)
        return self

    def platt_log_odds(self, features: Features) -> np.ndarray:
        """Each pair's log-odds after the first step of calibration."""
        return self.slope_ * self._scores(features) + self.offset_

    def predict(self, features: Features) -> np.ndarray:
        return special.expit(_curve(self.platt_log_odds(features), *self.curve_))


def _curve(t: np.ndarray, a: float, b: float, c: float) -> np.ndarray:
    return a * t + np.where(t > 0, b, -c) * t**2


def _fit_curve(t: np.ndarray, y: np.ndarray, importance: np.ndarray | None) -> tuple:
    """The a, b and c with the least log loss, plus a penalty for leaving the straight line."""
    straight = KernelClassification.curve_

    def loss(curve: np.ndarray) -> float:
        log_odds = _curve(t, *curve)
        log_losses = np.logaddexp(0, log_odds) - y * log_odds
        total = log_losses.sum() if importance is None else log_losses @ importance
        return total + _CURVE_PENALTY / 2 * np.sum((curve - straight) ** 2)

    best = optimize.minimize(loss, straight, bounds=[(0.01, None), (0, None), (0, None)], tol=1e-12)
    return tuple(best.x.tolist())


class _Exact:
    """A weight for each training pair; leave-one-out scores have a closed form."""

    def __init__(
        self, known: Features, y: np.ndarray, importance: np.ndarray, hold_out: bool
    ) -> None:
        matrix = np.zeros((len(y), len(y)), dtype=np.float32)
        for rows in gen_batches(len(y), _ROWS):  # the matrix is symmetric, so half of it will do
            matrix[rows, : rows.stop] = kernel(known[rows], known[: rows.stop])
        matrix[np.diag_indices(len(y))] += np.float32(RIDGE / importance)
        factor = linalg.cholesky(matrix.T, overwrite_a=True, check_finite=False)
        self.known = known
        self.weights = linalg.cho_solve((factor, False), y.astype(np.float32), check_finite=False)
        if hold_out:
            inverse_factor, _ = linalg.lapack.strtri(factor, overwrite_c=True)
            diagonal_of_inverse = np.einsum("ij,ij->i", inverse_factor, inverse_factor)
            self.held_out = y - self.weights / diagonal_of_inverse

    def __call__(self, features: Features) -> np.ndarray:
        return kernel(features, self.known) @ self.weights


class _Approximate:
    """A weight for each landmark pair (Nyström's method) and each n-gram: linear in the pairs."""

    def __init__(
        self,
        known: Features,
        y: np.ndarray,
        importance: np.ndarray,
        random_state: int | None,
        hold_out: bool,
    ) -> None:
        shuffled = check_random_state(random_state).permutation(len(y))
        self.landmarks = known[shuffled[:_LANDMARKS]]
        eigenvalues, eigenvectors = np.linalg.eigh(self._to_landmarks(self.landmarks))
        usable = eigenvalues > 1e-6
        basis = eigenvectors[:, usable] / np.sqrt(eigenvalues[usable])
        # Dot products of these rows come close to the kernel on the measures.
        dense = np.empty((len(y), basis.shape[1]))
        for rows in gen_batches(len(y), _ROWS):
            dense[rows] = self._to_landmarks(known[rows]) @ basis
        root = np.sqrt(importance)  # a row times this has its squared error times its importance
        dense *= root[:, None]
        ngrams = known.differences.multiply(root[:, None]).tocsr()
        if hold_out:
            self.held_out = _cross_validated(dense, ngrams, root * y, shuffled % _FOLDS) / root
        weights, self.ngram_weights = _ridge(dense, ngrams, root * y)
        self.weights = basis @ weights

    def __call__(self, features: Features) -> np.ndarray:
        from_measures = self._to_landmarks(features) @ self.weights
        return from_measures + features.differences @ self.ngram_weights

    def _to_landmarks(self, features: Features) -> np.ndarray:
        return kernel(features, self.landmarks, with_differences=False)


def _cross_validated(
    dense: np.ndarray, ngrams: sparse.csr_matrix, y: np.ndarray, fold_of_row: np.ndarray
) -> np.ndarray:
    scores = np.empty(len(y))
    for fold in progress(range(_FOLDS), "Fitting"):
        test = fold_of_row == fold
        weights, ngram_weights = _ridge(dense[~test], ngrams[~test], y[~test])
        scores[test] = (dense @ weights + ngrams @ ngram_weights)[test]
    return scores


def _ridge(
    dense: np.ndarray, ngrams: sparse.csr_matrix, y: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Ridge weights of both tables, without joining the two in memory.

    The dense weights follow exactly from the sparse ones, which conjugate gradients find.
    """
    inverse = np.linalg.inv(dense.T @ dense + RIDGE * np.eye(dense.shape[1]))
    penalty = RIDGE / _GLOBAL_DIFFERENCES

    def dense_weights(scores: np.ndarray) -> np.ndarray:
        return inverse @ (scores @ dense)

    def unexplained(scores: np.ndarray) -> np.ndarray:
        """What the dense table cannot fit of these scores, summed for each n-gram."""
        return ngrams.T @ (scores - dense @ dense_weights(scores))

    def normal_equations(weights: np.ndarray) -> np.ndarray:
        return unexplained(ngrams @ weights) + penalty * weights

    n_ngrams = ngrams.shape[1]
    system = LinearOperator((n_ngrams, n_ngrams), normal_equations, dtype=float)
    squared_norms = np.asarray(ngrams.power(2).sum(axis=0)).ravel()
    preconditioner = sparse.diags(1 / (squared_norms + penalty))
    ngram_weights, _ = cg(system, unexplained(y), rtol=1e-4, M=preconditioner)
    return dense_weights(y - ngrams @ ngram_weights), ngram_weights
