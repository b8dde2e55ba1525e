"""The second paper's ten groups of features, on lower-cased words without punctuation."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from sklearn.base import TransformerMixin
from sklearn.utils.validation import check_is_fitted

from pairsim.embeddings import VectorSource, vector_table, word_vectors
from pairsim.estimators import PairEstimator
from pairsim.pairs import Pairs, as_list, check_same_order, halves, in_chunks, sentences_of
from pairsim.progress import progress
from pairsim.similarity.arrays import ratio
from pairsim.similarity.word_vectors import cwasa, wavg
from pairsim.text import Tokens, check_language, stop_words_of
from pairsim.text.fitted import Tokeniser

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
_CHUNK = 10_000  # pairs at a time, which bounds the memory
_BLOCK = 500  # pairs whose character n-grams fit in the processor's cache


class SimilarityFeatures(TransformerMixin, PairEstimator):
    """Pairs to Cardon and Grabar's ten groups of features, in 14 columns.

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
        The version of the rules by which text is cut; see `use_rules`.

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
        """Settle the stop words and the word vectors."""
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
        """A row for each pair, and a column for each of `get_feature_names_out()`."""
        check_is_fitted(self)
        chunks = progress(in_chunks(sentences_of(X), _CHUNK), "Features")
        return np.vstack([self._features(chunk) for chunk in chunks])

    def get_feature_names_out(self, input_features: object = None) -> np.ndarray:
        """The names of the 14 columns."""
        return np.array(COLUMNS, dtype=object)

    def _features(self, sentences: list[str]) -> np.ndarray:
        tokens = self.tokeniser_(sentences).preprocessed(lowercase=True)
        words = tokens.pair_counts()
        types_a = words.a.getnnz(axis=1)
        types_b = words.b.getnnz(axis=1)
        shared = words.shared.getnnz(axis=1)
        is_content = np.array([word not in self.stop_words_ for word in tokens.vocabulary])

        texts = tokens.texts()
        spaces = np.maximum(tokens.lengths - 1, 0)
        letters = np.array([len(text) for text in texts]) - spaces
        bigrams, trigrams = np.hstack([_shared_runs(block) for block in in_chunks(texts, _BLOCK)])

        table = vector_table(self.vectors_, tokens.vocabulary)
        columns = {
            "shared_content_words": words.shared @ is_content,
            "share_of_a_in_b": ratio(shared, types_a),
            "share_of_b_in_a": ratio(shared, types_b),
            "length_difference": _first_minus_second(tokens.lengths),
            "word_length_difference": _first_minus_second(ratio(letters, tokens.lengths)),
            "shared_character_bigrams": bigrams,
            "shared_character_trigrams": trigrams,
            "cosine": ratio(shared, np.sqrt(types_a * types_b.astype(float))),
            "dice": ratio(2 * shared, types_a + types_b),
            "jaccard": ratio(shared, types_a + types_b - shared),
            "character_edit_distance": _edit_distances(texts),
            "word_edit_distance": _edit_distances(tokens.lists()),
            "wavg": wavg(words, table),
            "cwasa": cwasa(words, table),
        }
        return np.column_stack([columns[name] for name in COLUMNS])


def _first_minus_second(by_sentence: np.ndarray) -> np.ndarray:
    first, second = np.split(by_sentence, 2)
    return first - second


def _shared_runs(texts: list[str]) -> list[np.ndarray]:
    """For each pair, how many types of character bigram, and of trigram, both texts have."""
    characters = Tokens.of_characters(texts)
    return [characters.pair_counts(n).shared.getnnz(axis=1) for n in (2, 3)]


def _edit_distances(sentences: Sequence[Sequence[str]]) -> np.ndarray:
    first, second = halves(sentences)
    return cpdist(first, second, scorer=Levenshtein.distance)
