"""Many sentences as arrays of numbers, so that each distinct word is processed only once.

A corpus repeats its words, and so `Tokens` does not keep a list of strings for each sentence. It
keeps the `vocabulary`, the `ids` of all sentences end to end, and each sentence's length:

>>> tokens = Tokens.of(["cats chase cats", "cats sleep"])
>>> tokens.vocabulary
['cats', 'chase', 'sleep']
>>> tokens.ids.tolist()  # positions in the vocabulary
[0, 1, 0, 0, 2]
>>> tokens.lengths.tolist()
[3, 2]

Stemming then rewrites three words in place of five tokens, and NumPy does the rest:

>>> tokens.preprocessed(stem=True).lists()
[['cat', 'chase', 'cat'], ['cat', 'sleep']]

`pair_counts` takes the first half of the sentences as `a` and the second half as `b`. It gives two
sparse matrices, with a row for each pair and a column for each n-gram:

>>> counts = tokens.pair_counts()
>>> counts.a.toarray().tolist(), counts.b.toarray().tolist()
([[2.0, 1.0, 0.0]], [[1.0, 0.0, 1.0]])
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from pairsim.pairs import check_switches
from pairsim.progress import progress
from pairsim.text.languages import (
    CURRENT_RULES,
    UNDETERMINED,
    check_language,
    is_word,
    language_code,
    listed_stop_words,
    stemmer,
    tokenise,
)

_DROPPED = -1  # in place of the number of a token that is left out
_LEARNT_STOP_WORDS = 30  # for a language without a list

_tokenise_once = lru_cache(maxsize=2**18)(tokenise)  # every fold and model has the same words


@dataclass(frozen=True)
class PairCounts:
    """How often each n-gram (column) occurs in the first and second sentence of each pair (row)."""

    a: sparse.csr_matrix
    b: sparse.csr_matrix
    names: Callable[[], list[str]]  # the columns' n-grams; built on demand, as that is slow

    @cached_property
    def shared(self) -> sparse.csr_matrix:
        """1 for each n-gram that both sentences have."""
        return self.a.multiply(self.b).sign()


@dataclass(frozen=True)
class Tokens:
    """Sentences end to end: token i is `vocabulary[ids[i]]`, and sentence s has `lengths[s]`."""

    vocabulary: list[str]
    ids: np.ndarray
    lengths: np.ndarray
    language: str

    @classmethod
    def of(
        cls, sentences: Sequence[str], language: str = "en", rules: int = CURRENT_RULES
    ) -> "Tokens":
        """Tokenise. No token contains a space, so split at spaces and tokenise each piece once."""
        code = language_code(language, rules)
        numbers: defaultdict[str, int] = defaultdict(count().__next__)  # a new key gets the next
        ids: list[int] = []
        ends = [0]
        for sentence in progress(sentences, "Reading sentences"):
            ids += map(numbers.__getitem__, sentence.split())
            ends.append(len(ids))
        pieces = cls(list(numbers), np.array(ids, np.int32), np.diff(ends), code)
        return pieces.replace(lambda piece: _tokenise_once(piece, code, rules))

    @classmethod
    def of_lists(cls, sentences: Sequence[Sequence[str]]) -> "Tokens":
        """Sentences that are already cut into tokens."""
        tokens = list(chain.from_iterable(sentences))
        numbers = numbered(set(tokens))
        ids = np.array([numbers[token] for token in tokens], np.int32)
        lengths = np.array([len(sentence) for sentence in sentences], np.int64)
        return cls(list(numbers), ids, lengths, UNDETERMINED)

    @classmethod
    def of_characters(cls, texts: Sequence[str]) -> "Tokens":
        """Texts with their characters as tokens, spaces included."""
        code_points = np.frombuffer("".join(texts).encode("utf-32-le"), np.uint32)
        ids, alphabet = _renumber(code_points)
        lengths = np.array([len(text) for text in texts], dtype=np.int64)
        return cls([chr(code) for code in alphabet], ids, lengths, UNDETERMINED)

    @property
    def rows(self) -> np.ndarray:
        """The sentence that each token belongs to."""
        return np.repeat(np.arange(len(self.lengths), dtype=np.int32), self.lengths)

    def replace(self, change: Callable[[str], Sequence[str]]) -> "Tokens":
        """Replace each token by the tokens `change(token)`, with one call for each type."""
        changed = [change(token) for token in progress(self.vocabulary, "Preprocessing")]
        new = Tokens.of_lists(changed)
        # A row for each old token, holding its new ones: picking rows then rewrites the text.
        table = sparse.csr_matrix(
            (np.ones(len(new.ids), bool), new.ids, boundaries(new.lengths)),
            shape=(len(changed), len(new.vocabulary)),
        )
        rewritten = table[self.ids]
        sentence_boundaries = rewritten.indptr[boundaries(self.lengths)]
        lengths = np.diff(sentence_boundaries).astype(np.int64)
        return Tokens(new.vocabulary, rewritten.indices, lengths, self.language)

    def map(self, change: Callable[[str], str | None]) -> "Tokens":
        """Change each distinct token once; those changed to None are dropped."""
        changed = [change(token) for token in progress(self.vocabulary, "Preprocessing")]
        # A dict keeps the old order, from which sorting is quicker than from a set's.
        numbers = numbered([token for token in dict.fromkeys(changed) if token is not None])
        new_numbers = [_DROPPED if token is None else numbers[token] for token in changed]
        ids = np.array(new_numbers, np.int32)[self.ids]
        kept = ids != _DROPPED
        lengths = np.bincount(self.rows[kept], minlength=len(self.lengths))
        return Tokens(list(numbers), ids[kept], lengths, self.language)

    def preprocessed(
        self,
        keep_punctuation: bool = False,
        stop_words: Collection[str] = (),
        stem: bool = False,
        lowercase: bool = False,
    ) -> "Tokens":
        """Drop punctuation and the given lower-case stop words, then lower-case, then stem."""
        return self.map(_preprocessor(self.language, keep_punctuation, stop_words, stem, lowercase))

    def stop_words(self) -> frozenset[str]:
        """The language's list of stop words or, without one, the 30 most frequent words here."""
        if listed_stop_words(self.language):
            return listed_stop_words(self.language)
        words = self.preprocessed(lowercase=True)
        counts = Counter(dict(zip(words.vocabulary, np.bincount(words.ids), strict=True)))
        return frozenset(word for word, _ in counts.most_common(_LEARNT_STOP_WORDS))

    def lists(self) -> list[list[str]]:
        """A list of tokens for each sentence."""
        return list(self._sentences())

    def texts(self) -> list[str]:
        """A string for each sentence, with a space between tokens."""
        return [" ".join(tokens) for tokens in self._sentences()]

    def spelt(self, positions: np.ndarray | slice = slice(None)) -> list[str]:
        """The tokens at these positions of the whole text."""
        return np.array(self.vocabulary, dtype=object)[self.ids[positions]].tolist()

    def _sentences(self) -> Iterator[list[str]]:
        tokens = self.spelt()
        for start, end in pairwise(boundaries(self.lengths).tolist()):
            yield tokens[start:end]

    def pair_counts(self, n: int = 1) -> PairCounts:
        """Count n-grams, for sentences in the order that `pairsim.pairs.sentences_of` gives."""
        starts = self._ngram_starts(n)
        columns, n_columns = self._ngram_numbers(starts, n)
        ngrams_in_sentence = np.maximum(self.lengths - n + 1, 0)
        counts = sparse.csr_matrix(
            (np.ones(len(starts)), columns, boundaries(ngrams_in_sentence)),
            shape=(len(self.lengths), n_columns),
        )
        counts = counts.tocsc().tocsr()  # sorts each row in linear time, which the next line needs
        counts.sum_duplicates()

        def names() -> list[str]:
            if n == 1:
                return self.vocabulary
            one_start = np.empty(n_columns, dtype=np.int64)  # for each n-gram, a place that has it
            one_start[columns] = starts
            parts = [self.spelt(one_start + offset) for offset in range(n)]
            return list(map(" ".join, zip(*parts, strict=True)))

        n_pairs = len(self.lengths) // 2
        return PairCounts(counts[:n_pairs], counts[n_pairs:], names)

    def _ngram_starts(self, n: int) -> np.ndarray:
        """The positions from which n tokens lie within one sentence."""
        rows = self.rows
        row_of_last = rows[n - 1 :]
        row_of_first = rows[: len(row_of_last)]
        return np.flatnonzero(row_of_first == row_of_last)

    def _ngram_numbers(self, starts: np.ndarray, n: int) -> tuple[np.ndarray, int]:
        """The number of the n-gram at each start, and how many distinct ones there are."""
        numbers = self.ids[starts]
        n_distinct = len(self.vocabulary)
        for offset in range(1, n):
            # One token longer: its number is appended like a further digit.
            longer = numbers.astype(np.int64) * len(self.vocabulary) + self.ids[starts + offset]
            numbers, distinct = _renumber(longer)
            n_distinct = len(distinct)
        return numbers, n_distinct


def _preprocessor(
    language: str, keep_punctuation: bool, stop_words: Collection[str], stem: bool, lowercase: bool
) -> Callable[[str], str | None]:
    """A function from a token to what the switches leave of it, or to None if it is dropped."""
    check_switches(keep_punctuation=keep_punctuation, stem=stem, lowercase=lowercase)
    stem_of = stemmer(language) if stem else str

    def change(token: str) -> str | None:
        if not is_word(token):
            return token if keep_punctuation else None
        if token.lower() in stop_words:
            return None
        return stem_of(token.lower() if lowercase else token)

    return change


def numbered(distinct: Collection[str]) -> dict[str, int]:
    """Each string's place in alphabetical order."""
    return {name: number for number, name in enumerate(sorted(distinct))}


def boundaries(lengths: np.ndarray) -> np.ndarray:
    """The start of each sequence of these lengths, placed end to end, and the end of the last."""
    return np.concatenate([[0], lengths.cumsum()])


def _renumber(codes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each code's rank among the distinct codes, and those codes."""
    if codes.max(initial=0) > 4 * len(codes):
        return pd.factorize(codes, sort=True)
    used = np.bincount(codes) > 0  # few possible codes, as with characters: no hashing needed
    ranks = used.cumsum(dtype=np.int32) - 1
    return ranks[codes], np.flatnonzero(used)


def stop_words_of(sentences: Sequence[str], language: str) -> frozenset[str]:
    """`Tokens.stop_words`, without reading the sentences if the language has a list."""
    return listed_stop_words(language) or Tokens.of(sentences, language).stop_words()


def preprocess(
    sentence: str,
    keep_punctuation: bool = False,
    keep_stopwords: bool = True,
    stem: bool = True,
    lowercase: bool = False,
    language: str = "en",
) -> list[str]:
    """The tokens of one sentence, with the switches and defaults of `DissimilarityVectorizer`."""
    check_switches(keep_stopwords=keep_stopwords)
    check_language(language)
    code = language_code(language)
    stop_words = () if keep_stopwords else listed_stop_words(code)
    change = _preprocessor(code, keep_punctuation, stop_words, stem, lowercase)
    changed = map(change, tokenise(sentence, code))
    return [token for token in changed if token is not None]


def ngrams(tokens: Sequence[str], n: int) -> list[str]:
    """Each sequence of n adjacent tokens, joined by spaces as in `get_feature_names_out`."""
    return [" ".join(tokens[start : start + n]) for start in range(len(tokens) - n + 1)]
