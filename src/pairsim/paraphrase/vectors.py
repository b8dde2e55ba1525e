"""A pair as the n-grams that only one of its sentences has; the kernel is their dot product."""

import re
from collections.abc import Collection
from numbers import Real
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import TransformerMixin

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
    differences,
    in_vocabulary,
    lexical_overlap,
    terms_used,
    with_column,
)
from pairsim.text import PairCounts, Tokens, check_language
from pairsim.text.analyzers import Analyzer, analysed
from pairsim.text.rules import proven_rules
from pairsim.text.tokens import numbered

LEX = "<Lex>"  # the name of the Lex column
INTERCEPT = "<intercept>"  # the name of the last row in `DissimilaritySVC.explain`
_RESERVED = re.compile(rf"\\*(?:{LEX}|{INTERCEPT})")
_SWITCHES = ("keep_punctuation", "keep_stopwords", "stem", "lowercase", "lex")


def _column_name(term: str) -> str:
    """The term itself, behind a backslash if an analyzer spelt it like one of our own names."""
    return f"\\{term}" if _RESERVED.fullmatch(term) else term


class _TermCounter(TransformerMixin, PairEstimator):
    """From pairs to counts of their terms: n-grams of tokens, or what an analyzer gives."""

    ngram: int
    keep_punctuation: bool
    keep_stopwords: bool
    stem: bool
    lowercase: bool
    stop_words_: frozenset[str]
    analyzer: Analyzer | None = None  # for models that were pickled without this option

    def fit(self, X: Pairs, y: object = None) -> Self:
        """Learn from the pairs X: a DataFrame with `text_a` and `text_b`, or pairs of strings."""
        self.fit_transform(X, y)
        return self

    def _training_counts(self, X: Pairs) -> tuple[PairCounts, frozenset[str]]:
        """The counts, and the stop words that were left out of them."""
        check_switches(**{name: getattr(self, name) for name in _SWITCHES if hasattr(self, name)})
        sentences = sentences_of(X)
        if self.analyzer is not None:
            return analysed(sentences, self.analyzer).pair_counts(), frozenset()
        check_language(self.language)
        tokens = Tokens.of(sentences, self.language)
        stop_words = frozenset() if self.keep_stopwords else tokens.stop_words()
        return self._ngram_counts(tokens, stop_words), stop_words

    def _counts(self, X: Pairs) -> PairCounts:
        # A switch is checked only if it is new: an old pickle may have been fitted with stem="no".
        for name in _SWITCHES:
            if name in self._fitted_options and getattr(self, name) != self._fitted_options[name]:
                check_switches(**{name: getattr(self, name)})
        sentences = sentences_of(X)
        if self.analyzer is not None:
            return analysed(sentences, self.analyzer).pair_counts()
        self._check_rules(sentences, bool(self.stem))
        tokens = Tokens.of(sentences, self.language, self._rules)
        return self._ngram_counts(tokens, self.stop_words_)

    def _ngram_counts(self, tokens: Tokens, stop_words: frozenset[str]) -> PairCounts:
        check_count("ngram", self.ngram, least=1)
        kept = tokens.preprocessed(
            bool(self.keep_punctuation), stop_words, bool(self.stem), bool(self.lowercase)
        )
        return kept.pair_counts(int(self.ngram))

    def _proven_rules(self) -> int | None:
        terms = getattr(self, "vocabulary_", ())
        return proven_rules(self.language, terms, self.stop_words_, bool(self.stem))


class DissimilarityVectorizer(_TermCounter):
    r"""Pairs to a sparse matrix, with a column for each term that only one sentence of a pair has.

    The dot product of two rows is Lintean and Rus's dissimilarity kernel. `X` is a DataFrame with
    `text_a` and `text_b`, or any iterable of string pairs.

    Parameters
    ----------
    ngram : int, default=1
        1 for unigrams, 2 for bigrams, and so on. Shorter n-grams are not included.
    weighting : {"binary", "count"}, default="binary"
        1 for each differing term (the paper's `Diss`), or how often it occurs (`DissW`).
    lex : bool, default=True
        Append the column ``<Lex>``: the distinct terms that the sentences share, over their mean
        number of terms.
    keep_punctuation : bool, default=False
        Count punctuation marks as tokens.
    keep_stopwords : bool, default=True
        Keep function words, such as *the* and *of*.
    stem : bool, default=True
        Cut words to their stems: Porter's for English, and Snowball's for the other languages
        that NLTK has. The rest stay unstemmed.
    lowercase : bool, default=False
        Ignore capitals.
    language : str, default="en"
        An ISO 639 code, such as ``"fr"``, ``"fra"`` or ``"fr-CA"``; an unknown one warns. English
        and French have their own token rules and stop words. Other languages take the 30
        commonest words of the training text as stop words. In any language, a script written
        without spaces, such as Chinese or Thai, is cut into single letters.
    analyzer : callable, optional
        A function from a sentence to its list of terms, as in scikit-learn's `CountVectorizer`.
        It replaces `ngram`, `language` and the four switches, for ``<Lex>`` too. Terms are
        strings, or whole numbers and tuples, which are named as they print. A model with a lambda
        can be cloned and cross-validated, but only one with a named function can be pickled.
    lex_weight : float, default=1.0
        The ``<Lex>`` column is multiplied by it.

    Attributes
    ----------
    vocabulary_ : dict
        The column of each term that differs in some training pair. Other terms get none. In
        `get_feature_names_out`, a term that is spelt ``<Lex>`` is named ``\<Lex>``.
    stop_words_ : frozenset
        The words that are dropped.
    rules_ : int
        The version of the rules by which text is cut; see `use_rules`.

    Notes
    -----
    `weighting`, `lex` and `lex_weight` may be changed after fitting. A change of any other option
    warns, and takes effect at the next `fit`.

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

    lex_weight: float = 1.0  # for models that were pickled without this option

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
        """`fit` and `transform` in one reading of the pairs."""
        check_same_order(X, y)  # in a pipeline, no later step sees the index of X
        counts, stop_words = self._training_counts(X)
        terms = counts.names()
        vocabulary = numbered(terms_used(counts.different, terms))
        vectors = self._vectors(counts, terms, vocabulary)
        self.vocabulary_ = vocabulary
        self.stop_words_ = stop_words
        self._record_fit()
        return vectors

    def transform(self, X: Pairs) -> sparse.csr_matrix:
        """A row for each pair, and a column for each of `get_feature_names_out()`."""
        fitted = self._as_fitted()
        counts = fitted._counts(X)
        return fitted._vectors(counts, counts.names(), self.vocabulary_)

    def describe(self, pair: object) -> dict[str, float]:
        """One pair's vector by name, with the terms that training never saw too."""
        fitted = self._as_fitted()
        counts = fitted._counts(one_pair(pair))
        row = differences(counts, self.weighting).toarray()[0].tolist()
        values = {
            _column_name(term): value
            for term, value in zip(counts.names(), row, strict=True)
            if value
        }
        if self.lex:
            values[LEX] = self._lex_column(counts).item()
        return values

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The terms in alphabetical order, then ``<Lex>``."""
        names = [_column_name(term) for term in self._as_fitted().vocabulary_]
        if self.lex:
            names.append(LEX)
        return np.array(names, dtype=object)

    def _vectors(
        self, counts: PairCounts, terms: list[str], vocabulary: dict[str, int]
    ) -> sparse.csr_matrix:
        vectors = in_vocabulary(differences(counts, self.weighting), terms, vocabulary)
        return with_column(vectors, self._lex_column(counts)) if self.lex else vectors

    def _lex_column(self, counts: PairCounts) -> np.ndarray:
        if not (isinstance(self.lex_weight, Real) and 0 <= self.lex_weight < np.inf):
            raise DataError(f"lex_weight must be a number from 0 up, not {self.lex_weight!r}.")
        return self.lex_weight * lexical_overlap(counts)

    def _free_options(self) -> Collection[str]:
        return ("weighting", "lex", "lex_weight")


class LexicalOverlap(_TermCounter):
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
        Cut words to their stems.
    lowercase : bool, default=False
        Ignore capitals.
    language : str, default="en"
        An ISO 639 code, as in `DissimilarityVectorizer`.
    analyzer : callable, optional
        A function from a sentence to its list of terms, as in `DissimilarityVectorizer`. It
        replaces all the options above.

    Attributes
    ----------
    stop_words_ : frozenset
        The words that are dropped: all that `fit` learns.
    rules_ : int
        The version of the rules by which text is cut; see `use_rules`.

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
        """`fit` and `transform` in one reading of the pairs."""
        check_same_order(X, y)  # in a pipeline, no later step sees the index of X
        counts, self.stop_words_ = self._training_counts(X)
        self._record_fit()
        return lexical_overlap(counts)[:, None]

    def transform(self, X: Pairs) -> np.ndarray:
        """A row for each pair, in one column."""
        return lexical_overlap(self._as_fitted()._counts(X))[:, None]

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The one name, ``<Lex>``."""
        return np.array([LEX], dtype=object)

    def _free_options(self) -> Collection[str]:
        free = ["ngram", "keep_punctuation", "stem", "lowercase"]
        if self._fitted_options.get("keep_stopwords"):  # then nothing at all was learnt
            free += ["language", "analyzer"]
        return free
