"""scikit-learn transformers from pairs to the vectors and the `Lex` of `differences.py`."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from itertools import compress
from numbers import Real
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.errors import DataError
from pairsim.estimators import PairEstimator
from pairsim.pairs import (
    Pairs,
    check_count,
    check_same_order,
    check_switches,
    one_pair,
    sentences_of,
)
from pairsim.paraphrase.differences import (
    LEARNT_WEIGHTINGS,
    differences,
    lexical_overlap,
    term_weights,
    with_column,
)
from pairsim.text import PairCounts, check_language, stop_words_of
from pairsim.text.analyzers import Analyzer
from pairsim.text.fitted import TermCounter, Tokeniser
from pairsim.text.tokens import numbered

LEX = "<Lex>"  # the name of the Lex column
INTERCEPT = "<intercept>"  # the name of the last row in `DissimilaritySVC.explain`
_RESERVED = re.compile(rf"\\*(?:{LEX}|{INTERCEPT})")
_NO_COLUMN = -1
_SWITCHES = ("keep_punctuation", "keep_stopwords", "stem", "lowercase", "lex")


def _column_name(term: str) -> str:
    """The term, with a backslash before it if it looks like <Lex> or <intercept>."""
    return f"\\{term}" if _RESERVED.fullmatch(term) else term


def terms_used(vectors: sparse.csr_matrix, terms: Sequence[str]) -> list[str]:
    """The terms, one for each column, that are not zero in every row."""
    return list(compress(terms, vectors.getnnz(axis=0).tolist()))


def in_vocabulary(
    vectors: sparse.csr_matrix, terms: Sequence[str], vocabulary: Mapping[str, int]
) -> sparse.csr_matrix:
    """Move each term's column to its place in a fitted vocabulary; drop those that have none."""
    places = np.array([vocabulary.get(term, _NO_COLUMN) for term in terms], np.int32)
    cells = vectors.tocoo()
    columns = places[cells.col]
    known = columns != _NO_COLUMN
    return sparse.csr_matrix(
        (cells.data[known], (cells.row[known], columns[known])),
        shape=(vectors.shape[0], len(vocabulary)),
    )


class _TermTransformer(TransformerMixin, PairEstimator):
    """Base class of the transformers that count the terms of each sentence."""

    def fit(self, X: Pairs, y: object = None) -> Self:
        """Learn from the pairs X: a DataFrame with `text_a` and `text_b`, or pairs of strings."""
        self.fit_transform(X, y)
        return self

    def _new_counter(self, X: Pairs, y: object) -> tuple[TermCounter, PairCounts]:
        """Check the options. Return a counter of terms fitted to X, and its counts for X."""
        check_same_order(X, y)  # in a pipeline, no later step sees the index of X
        sentences = sentences_of(X)
        check_switches(**{name: getattr(self, name) for name in _SWITCHES if hasattr(self, name)})
        stop_words: frozenset[str] = frozenset()
        check_count("ngram", self.ngram, least=1)
        if self.analyzer is None:
            check_language(self.language)
            if not self.keep_stopwords:
                stop_words = stop_words_of(sentences, self.language)
        elif self.ngram != 1:
            raise DataError(
                f"ngram={self.ngram} cannot be used with an analyzer, whose terms are taken as "
                "they are. Leave ngram out, and let the analyzer return the n-grams."
            )
        counter = TermCounter(
            Tokeniser(self.language),
            self.analyzer,
            self.ngram,
            self.keep_punctuation,
            stop_words,
            self.stem,
            self.lowercase,
        )
        return counter, counter(sentences)

    def _keep(self, counter: TermCounter) -> None:
        self.counter_ = counter
        self.tokeniser_ = counter.tokeniser
        self.stop_words_ = counter.stop_words

    def _counts(self, X: Pairs) -> PairCounts:
        check_is_fitted(self)
        return self.counter_(sentences_of(X))


class DissimilarityVectorizer(_TermTransformer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    r"""Pairs to a sparse matrix, with a column for each term that only one sentence of a pair has.

    The dot product of two rows is Lintean and Rus's dissimilarity kernel. `X` is a DataFrame with
    `text_a` and `text_b`, or any iterable of string pairs.

    Parameters
    ----------
    ngram : int, default=1
        1 for unigrams, 2 for bigrams, and so on. Shorter n-grams are not included.
    weighting : {"binary", "count", "idf", "entropy"}, default="binary"
        The value of a differing term: 1 (the paper's `Diss`), its count (`DissW`), its inverse
        document frequency, or its entropy weight. The last two are larger for rarer terms. They
        are learnt from the training sentences, and scaled to a mean of 1 in the training vectors.
        `pairsim.paraphrase.differences` has the formulas.
    lex : bool, default=True
        Append the column ``<Lex>``: the distinct terms that the sentences share, over their mean
        number of terms.
    keep_punctuation : bool, default=False
        Count punctuation marks as tokens.
    keep_stopwords : bool, default=True
        Keep function words, such as *the* and *of*.
    stem : bool, default=True
        Reduce words to their stems: Porter's for English, and Snowball's for the other languages
        that NLTK has. The rest stay unstemmed.
    lowercase : bool, default=False
        Ignore capitals.
    language : str, default="en"
        An ISO 639 code, such as ``"fr"``, ``"fra"`` or ``"fr-CA"``; ``"und"`` is no language in
        particular. English and French have their own token rules and stop words. Other languages
        take the 30 most frequent words of the training text as stop words. In any language, a
        script without spaces, such as Chinese or Thai, is split into characters; to keep words
        that you have separated yourself, give ``analyzer=str.split``.
    analyzer : callable, optional
        A function from a sentence to its list of terms, as in scikit-learn's `CountVectorizer`.
        It replaces `language` and the four switches, for ``<Lex>`` too, and `ngram` must be 1.
        Terms are strings, or whole numbers and tuples, which are named as they print. A model with
        a lambda can be cloned and cross-validated, but pickling needs a named function.
    lex_weight : float, default=1.0
        The ``<Lex>`` column is multiplied by it.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each term that differs in some training pair. Other terms get none. In
        `get_feature_names_out`, a term that is spelt ``<Lex>`` is named ``\<Lex>``.
    term_weights_ : dict
        The learnt weight of each term of `vocabulary_`; only with "idf" and "entropy".
    stop_words_ : frozenset
        The words that are dropped.
    rules_ : int
        The version of the tokenisation rules; see `use_rules`.

    Notes
    -----
    After fitting, you may change `lex` and `lex_weight`, or set `weighting` to "binary" or
    "count". Any other change needs a new `fit`. Like that of `CountVectorizer`, the output stays
    sparse whatever scikit-learn's `transform_output` is.

    Examples
    --------
    >>> from pairsim import DissimilarityVectorizer
    >>> pairs = [("The old shop shuts.", "The old shop closes.")]
    >>> vectorizer = DissimilarityVectorizer(stem=False).fit(pairs)
    >>> list(vectorizer.get_feature_names_out())
    ['closes', 'shuts', '<Lex>']
    >>> vectorizer.transform(pairs).toarray().tolist()
    [[1.0, 1.0, 0.75]]

    With letters as terms:

    >>> letters = DissimilarityVectorizer(analyzer=list).fit([("grey", "gray")])
    >>> list(letters.get_feature_names_out())
    ['a', 'e', '<Lex>']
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
        analyzer: Analyzer | None = None,
        lex_weight: float = 1.0,
    ) -> None:
        self.ngram = ngram
        self.weighting = weighting
        self.lex = lex
        self.keep_punctuation = keep_punctuation
        self.keep_stopwords = keep_stopwords
        self.stem = stem
        self.lowercase = lowercase
        self.language = language
        self.analyzer = analyzer
        self.lex_weight = lex_weight

    def fit_transform(self, X: Pairs, y: object = None) -> sparse.csr_matrix:
        """`fit` and then `transform`, with the pairs tokenised only once."""
        counter, counts = self._new_counter(X, y)
        self._check_lex()
        terms = counts.names()
        self.vocabulary_ = numbered(terms_used(differences(counts, self.weighting), terms))
        self._fitted_weighting = self.weighting
        if self.weighting in LEARNT_WEIGHTINGS:
            weights = dict(zip(terms, term_weights(counts, self.weighting).tolist(), strict=True))
            self.term_weights_ = {term: weights[term] for term in self.vocabulary_}
        self._keep(counter)
        return self._vectors(counts, terms)

    def transform(self, X: Pairs) -> sparse.csr_matrix:
        """A row for each pair, and a column for each of `get_feature_names_out()`."""
        counts = self._counts(X)
        return self._vectors(counts, counts.names())

    def describe(self, pair: object) -> dict[str, float]:
        """One pair's vector as a dict from term to value, including terms unseen in training."""
        counts = self._counts(one_pair(pair))
        terms = counts.names()
        row = self._weighted(counts, terms).toarray()[0].tolist()
        values = {
            _column_name(term): value for term, value in zip(terms, row, strict=True) if value
        }
        if self.lex:
            values[LEX] = self._lex_column(counts).item()
        return values

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The terms in alphabetical order, then ``<Lex>``."""
        check_is_fitted(self)
        names = [_column_name(term) for term in self.vocabulary_]
        if self.lex:
            names.append(LEX)
        return np.array(names, dtype=object)

    def _vectors(self, counts: PairCounts, terms: list[str]) -> sparse.csr_matrix:
        vectors = in_vocabulary(self._weighted(counts, terms), terms, self.vocabulary_)
        return with_column(vectors, self._lex_column(counts)) if self.lex else vectors

    def _weighted(self, counts: PairCounts, terms: list[str]) -> sparse.csr_matrix:
        vectors = differences(counts, self.weighting)
        if self.weighting not in LEARNT_WEIGHTINGS:
            return vectors
        if self.weighting != getattr(self, "_fitted_weighting", None):
            raise DataError(f"weighting={self.weighting!r} is learnt from data. Call fit again.")
        # A term outside the vocabulary shows only in `describe`, with the mean weight.
        return vectors @ sparse.diags([self.term_weights_.get(term, 1.0) for term in terms])

    def _lex_column(self, counts: PairCounts) -> np.ndarray:
        self._check_lex()  # the options may have been set since the fit
        return self.lex_weight * lexical_overlap(counts)

    def _check_lex(self) -> None:
        check_switches(lex=self.lex)
        if not (isinstance(self.lex_weight, Real) and 0 <= self.lex_weight < np.inf):
            raise DataError(f"lex_weight must be a number from 0 up, not {self.lex_weight!r}.")


class LexicalOverlap(_TermTransformer):
    """Pairs to the `Lex` column alone: the first paper's baseline.

    `Lex` is the number of distinct terms that two sentences share, over their mean number of
    terms. It runs from 0 to 1.

    Parameters
    ----------
    ngram : int, default=1
        1 for unigrams, 2 for bigrams, and so on.
    keep_punctuation : bool, default=False
        Count punctuation marks as tokens.
    keep_stopwords : bool, default=True
        Keep function words, such as *the* and *of*.
    stem : bool, default=True
        Reduce words to their stems.
    lowercase : bool, default=False
        Ignore capitals.
    language : str, default="en"
        An ISO 639 code, as in `DissimilarityVectorizer`.
    analyzer : callable, optional
        A function from a sentence to its list of terms, as in `DissimilarityVectorizer`. It
        replaces `language` and the four switches, and `ngram` must be 1.

    Attributes
    ----------
    stop_words_ : frozenset
        The words that are dropped: all that `fit` learns.
    rules_ : int
        The version of the tokenisation rules; see `use_rules`.

    Examples
    --------
    >>> from pairsim import LexicalOverlap
    >>> pairs = [("The old shop shuts.", "The old shop closes."), ("Yes.", "No.")]
    >>> LexicalOverlap().fit_transform(pairs).tolist()
    [[0.75], [0.0]]
    """

    def __init__(
        self,
        ngram: int = 1,
        keep_punctuation: bool = False,
        keep_stopwords: bool = True,
        stem: bool = True,
        lowercase: bool = False,
        language: str = "en",
        analyzer: Analyzer | None = None,
    ) -> None:
        self.ngram = ngram
        self.keep_punctuation = keep_punctuation
        self.keep_stopwords = keep_stopwords
        self.stem = stem
        self.lowercase = lowercase
        self.language = language
        self.analyzer = analyzer

    def fit_transform(self, X: Pairs, y: object = None) -> np.ndarray:
        """`fit` and then `transform`, with the pairs tokenised only once."""
        counter, counts = self._new_counter(X, y)
        self._keep(counter)
        return lexical_overlap(counts)[:, None]

    def transform(self, X: Pairs) -> np.ndarray:
        """A row for each pair, in one column."""
        return lexical_overlap(self._counts(X))[:, None]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The one name, ``<Lex>``."""
        return np.array([LEX], dtype=object)
