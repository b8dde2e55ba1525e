"""The first paper's classifier: a linear SVM with SVM-Light's default C.

For training vectors x with labels y of +1 or -1, it finds the weights w and the intercept b that
minimise

    |w|² / 2 + C * sum of max(0, 1 - y * (w · x + b))
"""

from __future__ import annotations

from typing import Self, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.svm import LinearSVC
from sklearn.utils import Tags
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.extmath import row_norms
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from pairsim.errors import DataError
from pairsim.estimators import PairEstimator, ScoresInOrder
from pairsim.pairs import Pairs, as_list, check_cost, check_same_order, labels_of, weights_of
from pairsim.paraphrase.vectors import INTERCEPT, LEX, DissimilarityVectorizer
from pairsim.text.analyzers import Analyzer

Vectors: TypeAlias = sparse.csr_matrix | np.ndarray
ClassWeight: TypeAlias = dict | str | None


def svmlight_c(vectors: Vectors, weights: np.ndarray | None = None) -> float:
    """SVM-Light's default C: one over the squared mean length of the training vectors."""
    mean_length = float(np.average(row_norms(vectors), weights=weights))
    return 1 / mean_length**2 if mean_length else 1.0


def _intercept_scaling(C: float, n_pairs: int) -> float:
    """The scaling s that makes liblinear's penalty on the intercept b too small to matter.

    SVM-Light leaves b free, but liblinear adds (b / s)² / 2 to the objective. This competes with
    C times the training errors, so s must grow as 1 / sqrt(C). A larger s than needed only slows
    the solver. The constants were chosen on MSRP's training set, by agreement with the exact
    solver. Many more pairs than that outweigh the penalty with a smaller s.
    """
    scaling = max(4, 2 / np.sqrt(C))
    return scaling * float(np.clip(np.sqrt(10_000 / n_pairs), 0.25, 1))


def _two_classes(y: ArrayLike, n_pairs: int) -> np.ndarray:
    """A label for each pair. As in scikit-learn, y may also be a table with one column."""
    try:
        labels = column_or_1d(as_list(y), warn=True)
        n_classes = len(pd.unique(labels))
        if n_classes != 2:
            found = f"{n_classes} class(es), and its type is {type_of_target(labels)}"
            raise ValueError(f"Only binary classification is supported. y has {found}.")
    except ValueError as error:
        raise DataError(f"y must hold exactly two classes. {error}") from error
    return labels_of(labels, n_pairs)


def _with_class_weights(
    weights: np.ndarray | None, labels: np.ndarray, class_weight: ClassWeight
) -> np.ndarray:
    """The weight of each pair, multiplied by the weight of its class."""
    if weights is None:
        weights = np.ones(len(labels))
    if class_weight is None:
        return weights
    classes, class_of_pair = np.unique(labels, return_inverse=True)
    if class_weight == "balanced":  # scikit-learn 1.6 would leave the pairs' weights out
        totals = np.bincount(class_of_pair, weights)
        of_class = totals.mean() / totals
    else:
        try:
            of_class = compute_class_weight(class_weight, classes=classes, y=labels)
        except ValueError as error:
            raise DataError(f"class_weight={class_weight!r} cannot be used: {error}") from error
    if not np.all(np.isfinite(of_class) & (of_class > 0)):
        raise DataError(f"class_weight must give each class a positive weight, not {of_class}.")
    return weights * of_class[class_of_pair]


class LinearSVM(ScoresInOrder, ClassifierMixin, BaseEstimator):
    """The first paper's classifier for any vectors: a linear SVM with SVM-Light's objective.

    The solver is liblinear, which is fast and stops close to the exact solution. Only pairs that
    lie almost on the decision boundary can get another prediction than from an exact solver.

    `X` is a table of numbers, dense or sparse, with a row for each pair. `y` has two classes.

    Parameters
    ----------
    C : "svmlight" or float, default="svmlight"
        The cost of a training error; a smaller C keeps the weights smaller. SVM-Light's default
        is one over the squared mean length of the training vectors.
    random_state : int, RandomState or None, default=0
        Seeds the order in which the solver visits the rows.
    class_weight : "balanced" or dict, optional
        Multiplies C for the pairs of each class, as in scikit-learn. "balanced" gives both classes
        the same total weight, which helps when one is rare. The paper uses no class weights.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted. A positive decision value means the second.
    coef_ : ndarray of shape (1, n_columns)
        The weight of each column.
    intercept_ : ndarray of shape (1,)
        The decision value of a row of zeros.
    C_ : float
        The value of C that was used.

    Examples
    --------
    The paper's baseline is this SVM on `Lex` alone:

    >>> from sklearn.pipeline import make_pipeline
    >>> from pairsim import LexicalOverlap, LinearSVM
    >>> pairs = [
    ...     ("It rains today.", "Today it rains."),
    ...     ("The shop is shut.", "The shop is closed."),
    ...     ("It rains today.", "The shop is shut."),
    ...     ("The train is late.", "We like tea."),
    ... ]
    >>> baseline = make_pipeline(LexicalOverlap(), LinearSVM()).fit(pairs, [1, 1, 0, 0])
    >>> baseline.predict([("It snows today.", "It snows today."), ("Yes.", "No.")]).tolist()
    [1, 0]
    """

    class_weight: ClassWeight = None  # for models that were stored before this option existed

    def __init__(
        self,
        C: float | str = "svmlight",
        random_state: int | None = 0,
        class_weight: ClassWeight = None,
    ) -> None:
        self.C = C
        self.random_state = random_state
        self.class_weight = class_weight

    def fit(self, X: Vectors, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn a weight for each column of X from the labels y. `sample_weight` multiplies C."""
        check_cost(self.C)
        check_same_order(X, y)
        vectors = self._checked(X, fitting=True)
        n_pairs = vectors.shape[0]
        weights = weights_of(X, sample_weight, n_pairs)
        labels = _two_classes(y, n_pairs)
        C = svmlight_c(vectors, weights) if self.C == "svmlight" else float(self.C)
        weights = _with_class_weights(weights, labels, self.class_weight)
        if not isinstance(vectors, np.ndarray):  # rebuilt with the 32-bit indices of liblinear
            parts = (vectors.data, vectors.indices, vectors.indptr)
            vectors = sparse.csr_matrix(parts, vectors.shape)
        solver = LinearSVC(
            C=C,
            loss="hinge",
            intercept_scaling=_intercept_scaling(C * weights.mean(), n_pairs),
            tol=1e-2,
            max_iter=1_000_000,
            random_state=self.random_state,
        )
        solver.fit(vectors, labels, weights)
        self.C_ = solver.C
        self.classes_ = solver.classes_
        self.coef_ = solver.coef_
        self.intercept_ = solver.intercept_
        return self

    def decision_function(self, X: Vectors) -> np.ndarray:
        """Each row's weighted sum plus the intercept; positive for the second class."""
        check_is_fitted(self)
        return self._checked(X, fitting=False) @ self.coef_[0] + self.intercept_[0]

    def predict(self, X: Vectors) -> np.ndarray:
        """The label of each row."""
        positive = self.decision_function(X) > 0
        return self.classes_[positive.astype(int)]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "coef_")  # `n_features_in_` is set by a fit that fails, too

    def _checked(self, X: Vectors, fitting: bool) -> Vectors:
        try:
            return validate_data(
                self, X, reset=fitting, accept_sparse="csr", dtype=[np.float64, np.float32]
            )
        except ValueError as error:
            raise DataError(f"LinearSVM cannot take this X as its vectors: {error}") from error


class DissimilaritySVC(ScoresInOrder, ClassifierMixin, PairEstimator):
    """Lintean and Rus's paraphrase classifier: `DissimilarityVectorizer`, then `LinearSVM`.

    `X` is a DataFrame with `text_a` and `text_b`, or any iterable of string pairs. `y` has two
    classes. `DissimilarityVectorizer` describes their shared options in more detail.

    Parameters
    ----------
    ngram : int, default=1
        1 for unigrams, 2 for bigrams, and so on.
    weighting : {"binary", "count", "idf", "entropy"}, default="binary"
        The value of a differing term: 1 (the paper's `Diss`), its count (`DissW`), or a weight
        that is larger for rarer terms, learnt from the training sentences.
    lex : bool, default=True
        Add the share of terms that the sentences have in common, as the column ``<Lex>``.
    keep_punctuation : bool, default=False
        Count punctuation marks as tokens.
    keep_stopwords : bool, default=True
        Keep function words, such as *the* and *of*.
    stem : bool, default=True
        Reduce words to their stems.
    lowercase : bool, default=False
        Ignore capitals.
    language : str, default="en"
        An ISO 639 code, such as ``"fr"``, ``"fra"`` or ``"fr-CA"``.
    C : "svmlight" or float, default="svmlight"
        The cost of a training error; by default SVM-Light's, as in `LinearSVM`.
    random_state : int, RandomState or None, default=0
        Seeds the solver.
    analyzer : callable, optional
        A function from a sentence to its list of terms. It replaces `language` and the four
        switches, for ``<Lex>`` too, and `ngram` must be 1. Pickling needs a named function.
    lex_weight : float, default=1.0
        The ``<Lex>`` column is multiplied by it. A larger value regularises the weight of `Lex`
        less. The default C depends on the length of the vectors, so it changes too.
    class_weight : "balanced" or dict, optional
        Multiplies C for the pairs of each class, as in scikit-learn. "balanced" gives both classes
        the same total weight, which helps when one is rare. The paper uses no class weights.

    Attributes
    ----------
    classes_ : ndarray of shape (2,)
        The labels, sorted. A positive decision value means the second.
    coef_ : ndarray of shape (1, n_columns)
        A weight for each of `get_feature_names_out()`.
    intercept_ : ndarray of shape (1,)
        The decision value of a row of zeros.
    C_ : float
        The value of C that was used.
    vectorizer_ : DissimilarityVectorizer
        The fitted first step.
    svm_ : LinearSVM
        The fitted second step.
    rules_ : int
        The version of the tokenisation rules; see `use_rules`.

    Examples
    --------
    >>> from pairsim import DissimilaritySVC, load_corpus
    >>> pairs = load_corpus("sample-en")
    >>> model = DissimilaritySVC().fit(pairs, pairs.label)
    >>> model.predict([("The shop shuts at six.", "At six the shop shuts.")]).shape
    (1,)

    A kernel of your own, on character trigrams:

    >>> def trigrams(sentence):
    ...     return [sentence[i : i + 3] for i in range(len(sentence) - 2)]
    >>> model = DissimilaritySVC(analyzer=trigrams).fit(pairs, pairs.label)
    >>> "ing" in model.get_feature_names_out()
    True
    """

    def __init__(
        self,
        ngram: int = 1,
        weighting: str = "binary",
        lex: bool = True,
        keep_punctuation: bool = False,
        keep_stopwords: bool = True,
        stem: bool = True,
        lowercase: bool = False,
        language: str = "en",
        C: float | str = "svmlight",
        random_state: int | None = 0,
        analyzer: Analyzer | None = None,
        lex_weight: float = 1.0,
        class_weight: ClassWeight = None,
    ) -> None:
        self.ngram = ngram
        self.weighting = weighting
        self.lex = lex
        self.keep_punctuation = keep_punctuation
        self.keep_stopwords = keep_stopwords
        self.stem = stem
        self.lowercase = lowercase
        self.language = language
        self.C = C
        self.random_state = random_state
        self.analyzer = analyzer
        self.lex_weight = lex_weight
        self.class_weight = class_weight

    def fit(self, X: Pairs, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Learn a weight for each term from the pairs X and their labels y."""
        options = self.get_params(deep=False)
        svm = LinearSVM(options.pop("C"), options.pop("random_state"), options.pop("class_weight"))
        vectorizer = DissimilarityVectorizer(**options)
        vectors = vectorizer.fit_transform(X, y)
        if vectors.shape[1] == 0:
            raise DataError("No pair has an n-gram that differs, so there is nothing to learn.")
        svm.fit(vectors, y, weights_of(X, sample_weight, vectors.shape[0]))
        self.vectorizer_ = vectorizer
        self.tokeniser_ = vectorizer.tokeniser_
        self.svm_ = svm
        self.C_ = svm.C_
        self.classes_ = svm.classes_
        self.coef_ = svm.coef_
        self.intercept_ = svm.intercept_
        return self

    def decision_function(self, X: Pairs) -> np.ndarray:
        """The decision value of each pair: above 0 means the second class."""
        check_is_fitted(self)
        return self.svm_.decision_function(self.vectorizer_.transform(X))

    def predict(self, X: Pairs) -> np.ndarray:
        """The label of each pair."""
        check_is_fitted(self)
        return self.svm_.predict(self.vectorizer_.transform(X))

    def explain(self, pair: object) -> pd.DataFrame:
        """What each term adds to the decision value of one pair.

        Parameters
        ----------
        pair : two strings, or one row of a table of pairs
            The pair to explain.

        Returns
        -------
        DataFrame
            Indexed by term, with its `value` in the pair's vector, its `weight`, and their
            product, the `contribution`. The differing terms come first, the largest on top; a
            term that is not in the vocabulary has weight 0. ``<Lex>``, if the model has it, and
            ``<intercept>`` come last. The contributions sum to the decision value.

        Examples
        --------
        >>> from pairsim import DissimilaritySVC, load_corpus
        >>> pairs = load_corpus("sample-en")
        >>> model = DissimilaritySVC().fit(pairs, pairs.label)
        >>> pair = ("The zebra is here.", "The zebra is not here.")
        >>> table = model.explain(pair)
        >>> list(table.index)
        ['not', '<Lex>', '<intercept>']
        >>> bool(abs(table.contribution.sum() - model.decision_function([pair])[0]) < 1e-9)
        True
        """
        check_is_fitted(self)
        values = self.vectorizer_.describe(pair)
        values[INTERCEPT] = 1.0
        weights = dict(zip(self.vectorizer_.get_feature_names_out(), self.coef_[0], strict=True))
        weights[INTERCEPT] = self.intercept_[0]

        table = pd.DataFrame(index=pd.Index(list(values), name="term"))
        table["value"] = list(values.values())
        table["weight"] = [weights.get(term, 0.0) for term in values]
        table["contribution"] = table["value"] * table["weight"]

        is_term = ~table.index.isin([LEX, INTERCEPT])
        terms = table[is_term].sort_values("contribution", key=abs, ascending=False, kind="stable")
        return pd.concat([terms, table[~is_term]])

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The name of each weight in `coef_[0]`: the terms, then ``<Lex>``."""
        check_is_fitted(self)
        return self.vectorizer_.get_feature_names_out()
