"""The second paper's features (its section 4.1): ten groups, in 14 columns.

`pair_features` computes them for one pair. `SimilarityFeatures` tokenises many pairs, and calls it
for each of them.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping
from math import sqrt
from typing import TYPE_CHECKING, Self, TypeAlias

import numpy as np
from rapidfuzz.distance import Levenshtein
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.embeddings import VectorSource, vector_table, word_vectors
from pairsim.estimators import PairEstimator
from pairsim.pairs import Pairs, as_list, check_same_order, halves, sentences_of
from pairsim.progress import progress
from pairsim.text import check_language, stop_words_of
from pairsim.text.fitted import Tokeniser

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

Vectors: TypeAlias = Mapping[str, np.ndarray]  # a dict, or gensim's KeyedVectors

GROUPS = {
    "1 shared content words": ["shared_content_words"],
    "2 word inclusion": ["share_of_a_in_b", "share_of_b_in_a"],
    "3 length difference": ["length_difference"],
    "4 word length difference": ["word_length_difference"],
    "5 character n-grams": ["shared_character_bigrams", "shared_character_trigrams"],
    "6 word set similarity": ["cosine", "dice", "jaccard"],
    "7 character edit distance": ["character_edit_distance"],
    "8 word edit distance": ["word_edit_distance"],
    "9 WAVG": ["wavg"],
    "10 CWASA": ["cwasa"],
}
COLUMNS = [column for columns in GROUPS.values() for column in columns]


def pair_features(
    a: list[str], b: list[str], stop_words: Collection[str], vectors: Vectors
) -> dict[str, float]:
    """Return the 14 features of two sentences, each given as its lower-cased words.

    >>> features = pair_features(["le", "chat", "dort"], ["le", "chat"], {"le"}, {})
    >>> features["shared_content_words"], features["dice"], features["word_edit_distance"]
    (1, 0.8, 1)
    """
    types_a, types_b = set(a), set(b)
    shared = types_a & types_b
    text_a, text_b = " ".join(a), " ".join(b)
    return {
        "shared_content_words": len(shared.difference(stop_words)),
        "share_of_a_in_b": _ratio(len(shared), len(types_a)),
        "share_of_b_in_a": _ratio(len(shared), len(types_b)),
        "length_difference": len(a) - len(b),
        "word_length_difference": _mean_word_length(a) - _mean_word_length(b),
        "shared_character_bigrams": _shared_character_ngrams(text_a, text_b, 2),
        "shared_character_trigrams": _shared_character_ngrams(text_a, text_b, 3),
        "cosine": _ratio(len(shared), sqrt(len(types_a) * len(types_b))),
        "dice": _ratio(2 * len(shared), len(types_a) + len(types_b)),
        "jaccard": _ratio(len(shared), len(types_a | types_b)),
        "character_edit_distance": Levenshtein.distance(text_a, text_b),
        "word_edit_distance": Levenshtein.distance(a, b),
        "wavg": wavg(a, b, vectors),
        "cwasa": cwasa(a, b, vectors),
    }


def wavg(a: list[str], b: list[str], vectors: Vectors) -> float:
    """Return WAVG: the cosine between the mean word vectors of two sentences.

    Words without a vector are left out. If a sentence has no other words, the result is 0.
    """
    vectors_a, vectors_b = _stacked(a, vectors), _stacked(b, vectors)
    if not len(vectors_a) or not len(vectors_b):
        return 0.0
    sum_a, sum_b = vectors_a.sum(axis=0), vectors_b.sum(axis=0)  # the same directions as the means
    return _ratio(float(sum_a @ sum_b), sqrt(sum_a @ sum_a) * sqrt(sum_b @ sum_b))


def cwasa(a: list[str], b: list[str], vectors: Vectors) -> float:
    """Return CWASA: the mean cosine between each word type and its nearest in the other sentence.

    A link that is found from both sides counts once. Unknown words are treated as in `wavg`.
    """
    # Sorting makes the result independent of word order, even where two cosines are equal.
    vectors_a, vectors_b = _stacked(sorted(set(a)), vectors), _stacked(sorted(set(b)), vectors)
    if not len(vectors_a) or not len(vectors_b):
        return 0.0
    cosines = _unit_length(vectors_a) @ _unit_length(vectors_b).T
    is_link = np.zeros(cosines.shape, dtype=bool)
    is_link[np.arange(len(vectors_a)), cosines.argmax(axis=1)] = True  # from a to b
    is_link[cosines.argmax(axis=0), np.arange(len(vectors_b))] = True  # from b to a
    return float(cosines[is_link].mean())


def vectors_by_word(vectors: KeyedVectors, words: list[str]) -> Vectors:
    """Return the vector of each of these words that has one, however its accents are encoded."""
    rows = zip(words, vector_table(vectors, words), strict=True)
    return {word: vector for word, vector in rows if vector.any()}


def _stacked(words: list[str], vectors: Vectors) -> np.ndarray:
    return np.array([vectors[word] for word in words if word in vectors])


def _unit_length(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def _shared_character_ngrams(text_a: str, text_b: str, n: int) -> int:
    ngrams_a = {text_a[start : start + n] for start in range(len(text_a) - n + 1)}
    return sum(ngram in text_b for ngram in ngrams_a)


def _mean_word_length(words: list[str]) -> float:
    return _ratio(sum(map(len, words)), len(words))


def _ratio(numerator: float, denominator: float) -> float:
    """Divide, but give 0 if there is nothing to compare, as with an empty sentence."""
    return numerator / denominator if denominator else 0.0


class SimilarityFeatures(TransformerMixin, PairEstimator):
    """Turn sentence pairs into Cardon and Grabar's ten groups of features, in 14 columns.

    They are measured on lower-cased words, without punctuation. `X` is a DataFrame with `text_a`
    and `text_b`, or any iterable of string pairs.

    Parameters
    ----------
    language : str, default="fr"
        An ISO 639 code, as in `DissimilarityVectorizer`. It decides the tokens and stop words.
    vectors : KeyedVectors, str or Path, optional
        The word vectors for WAVG and CWASA: gensim's `KeyedVectors`; the path of word2vec, GloVe
        or fastText ``.vec`` vectors, perhaps packed as ``.gz`` or ``.bz2``; or the path of a text
        to train word2vec on, a sentence a line. With None, word2vec is trained on the sentences
        given to `fit`. Words are looked up in lower case, and `fit` warns if your vectors cover
        less than half of them.
    random_state : int, RandomState or None, default=0
        Seeds word2vec.

    Attributes
    ----------
    vectors_ : KeyedVectors
        The word vectors in use.
    stop_words_ : frozenset
        The words that do not count as content words.
    rules_ : int
        The version of the rules by which text is tokenised; see `use_rules`.

    Examples
    --------
    >>> from pairsim import SimilarityFeatures
    >>> pairs = [("Le chat dort.", "Le chat noir dort.")]
    >>> table = SimilarityFeatures().set_output(transform="pandas").fit_transform(pairs)
    >>> table[["shared_content_words", "length_difference", "jaccard"]]
       shared_content_words  length_difference  jaccard
    0                   2.0               -1.0     0.75
    """

    def __init__(
        self, language: str = "fr", vectors: VectorSource = None, random_state: int | None = 0
    ) -> None:
        self.language = language
        self.vectors = vectors
        self.random_state = random_state

    def fit(self, X: Pairs, y: object = None) -> Self:
        """Choose the stop words, and load or train the word vectors."""
        check_same_order(X, y)  # in a pipeline, no later step sees the index of X
        check_language(self.language)
        sentences = sentences_of(X)
        self.vectors_ = word_vectors(self.vectors, sentences, self.language, self.random_state)
        self.stop_words_ = stop_words_of(sentences, self.language)
        self.tokeniser_ = Tokeniser(self.language)
        return self

    def fit_transform(self, X: Pairs, y: object = None) -> np.ndarray:
        """`fit`, then `transform`."""
        pairs = as_list(X)
        return self.fit(pairs, y).transform(pairs)

    def transform(self, X: Pairs) -> np.ndarray:
        """Return a row for each pair, and a column for each of `get_feature_names_out()`."""
        check_is_fitted(self)
        words = self.tokeniser_(sentences_of(X)).preprocessed(lowercase=True)
        vectors = vectors_by_word(self.vectors_, words.vocabulary)
        first, second = halves(words.lists())
        table = np.empty((len(first), len(COLUMNS)))
        for row in progress(range(len(first)), "Features"):
            features = pair_features(first[row], second[row], self.stop_words_, vectors)
            table[row] = [features[name] for name in COLUMNS]
        return table

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """Return the names of the 14 columns."""
        return np.array(COLUMNS, dtype=object)
