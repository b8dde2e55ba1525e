"""Many sentences as arrays of numbers, so that each distinct sentence and word is handled once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from pairsim.progress import progress
from pairsim.text.languages import STOP_WORDS, is_word, language_code, stemmer, tokenise


@dataclass(frozen=True)
class PairCounts:
    """How often each n-gram (column) occurs in the first and second sentence of each pair (row)."""

    a: sparse.csr_matrix
    b: sparse.csr_matrix
    names: Callable[[], list[str]]  # spelt out on demand: most callers never need them

    @cached_property
    def shared(self) -> sparse.csr_matrix:
        """1 for each n-gram that both sentences have."""
        return self.a.multiply(self.b).sign()

    @cached_property
    def different(self) -> sparse.csr_matrix:
        """The count of each n-gram that exactly one sentence has."""
        either = self.a + self.b
        return either - either.multiply(self.shared)


@dataclass(frozen=True)
class Tokens:
    """Sentences end to end: token i is `vocabulary[ids[i]]`, and sentence s has `lengths[s]`."""

    vocabulary: list[str]
    ids: np.ndarray
    lengths: np.ndarray
    language: str

    @classmethod
    def of(cls, sentences: Sequence[str], language: str = "en") -> Self:
        numbers: defaultdict[str, int] = defaultdict(count().__next__)
        distinct = {
            sentence: [numbers[token] for token in tokenise(sentence, language)]
            for sentence in progress(dict.fromkeys(sentences), "Tokenising")
        }
        ids = np.fromiter((i for sentence in sentences for i in distinct[sentence]), np.int32)
        lengths = np.array([len(distinct[sentence]) for sentence in sentences], dtype=np.int64)
        return cls(list(numbers), ids, lengths, language_code(language))

    @property
    def rows(self) -> np.ndarray:
        """The sentence that each token belongs to."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def map(self, change: Callable[[str], str | None]) -> "Tokens":
        """Change each distinct token once; those changed to None are dropped."""
        changed = [change(token) for token in progress(self.vocabulary, "Preprocessing")]
        vocabulary = sorted({token for token in changed if token is not None})
        numbers = {None: -1} | {token: i for i, token in enumerate(vocabulary)}
        ids = np.array([numbers[token] for token in changed], dtype=np.int32)[self.ids]
        lengths = np.bincount(self.rows[ids >= 0], minlength=len(self.lengths))
        return Tokens(vocabulary, ids[ids >= 0], lengths, self.language)

    def preprocessed(
        self,
        keep_punctuation: bool = False,
        stop_words: Collection[str] = (),
        stem: bool = False,
        lowercase: bool = False,
    ) -> "Tokens":
        """Drop punctuation and the given lower-case stop words, then lower-case, then stem."""
        stem_of = stemmer(self.language) if stem else str

        def change(token: str) -> str | None:
            if not is_word(token):
                return token if keep_punctuation else None
            if token.lower() in stop_words:
                return None
            return stem_of(token.lower() if lowercase else token)

        return self.map(change)

    def stop_words(self) -> frozenset[str]:
        """The language's function words or, if there is no list, this text's 30 commonest words."""
        if self.language in STOP_WORDS:
            return frozenset(STOP_WORDS[self.language].split())
        words = self.preprocessed(lowercase=True)
        counts = Counter(dict(zip(words.vocabulary, np.bincount(words.ids), strict=True)))
        return frozenset(word for word, _ in counts.most_common(30))

    def lists(self) -> list[list[str]]:
        """One list of tokens a sentence."""
        tokens = np.array(self.vocabulary, dtype=object)[self.ids].tolist()
        return [tokens[start:end] for start, end in pairwise([0, *self.lengths.cumsum().tolist()])]

    def texts(self) -> list[str]:
        """One string a sentence, with a space between tokens."""
        return [" ".join(tokens) for tokens in self.lists()]

    def characters(self) -> "Tokens":
        """The same sentences with characters as tokens, spaces included."""
        texts = self.texts()
        code_points = np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32)
        ids, alphabet = pd.factorize(code_points, sort=True)
        lengths = np.array([len(text) for text in texts], dtype=np.int64)
        return Tokens([chr(code) for code in alphabet], ids, lengths, self.language)

    def pair_counts(self, n: int = 1) -> PairCounts:
        """Count n-grams, for sentences in the order that `pairsim.pairs.sentences_of` gives."""
        rows, last = self.rows, max(len(self.ids) - n + 1, 0)
        starts = np.flatnonzero(rows[:last] == rows[n - 1 :])
        columns, width = self.ids[starts].astype(np.int64), len(self.vocabulary)
        for offset in range(1, n):
            extended = columns * len(self.vocabulary) + self.ids[starts + offset]
            columns, distinct = pd.factorize(extended, sort=True)
            width = len(distinct)
        counts = sparse.csr_matrix(
            (np.ones(len(starts)), (rows[starts], columns)), shape=(len(self.lengths), width)
        )

        def names() -> list[str]:
            if n == 1:
                return self.vocabulary
            example = np.empty(width, dtype=np.int64)
            example[columns] = starts
            words = np.array(self.vocabulary, dtype=object)
            parts = [words[self.ids[example + offset]] for offset in range(n)]
            return [" ".join(ngram) for ngram in zip(*parts, strict=True)]

        half = len(self.lengths) // 2
        return PairCounts(counts[:half], counts[half:], names)


def preprocess(
    sentence: str,
    keep_punctuation: bool = False,
    keep_stopwords: bool = True,
    stem: bool = True,
    lowercase: bool = False,
    language: str = "en",
) -> list[str]:
    """The tokens of one sentence, with the switches and defaults of `DissimilarityVectorizer`."""
    tokens = Tokens.of([sentence], language)
    stop_words = "" if keep_stopwords else STOP_WORDS.get(tokens.language, "")
    return tokens.preprocessed(keep_punctuation, stop_words.split(), stem, lowercase).lists()[0]


def ngrams(tokens: Sequence[str], n: int) -> list[str]:
    """Each run of n tokens, spelt as in `get_feature_names_out`."""
    return [" ".join(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]
