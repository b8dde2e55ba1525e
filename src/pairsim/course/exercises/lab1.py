"""Lab 1: n-grams, dissimilarity vectors, the kernel, Lex and the default C."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pairsim.course.exercise import Arguments, Exercise
from pairsim.course.exercises.sentences import LENGTHS, random_pair, split_pairs
from pairsim.course.hints import ROUNDED, hint_for_inputs
from pairsim.course.judges import judge_dictionary
from pairsim.paraphrase.svm import svmlight_c
from pairsim.paraphrase.vectors import LEX, DissimilarityVectorizer, LexicalOverlap

# Some differ only in a capital, and some are a part of another.
_WORDS = ["a", "an", "and", "he", "the", "The", "then", "US", "us", "not", "no", "8", "18", "1,200"]
_WORDS += ["rain", "train", "rose", "fell", "said", "share", "price", "on", "Monday", "bank"]

_PAIRS = split_pairs(
    ("prices rose fast", "prices fell fast today"),
    ("very very good news", "bad news"),
    ("good news", "bad bad news"),
    ("no no no thanks", "no no way"),
    ("The rain fell", "the rain fell"),
    ("rain fell", "rain fell"),
    ("", ""),
)
_COUNTED_PAIRS = [(Counter(first), Counter(second)) for first, second in _PAIRS]


def _vector(first: Iterable[str], second: Iterable[str], n: int, weighting: str) -> dict[str, int]:
    """The package's dissimilarity vector of two lists of tokens."""
    vectorizer = DissimilarityVectorizer(n, weighting, lex=False, stem=False)
    row = vectorizer.fit_transform([(" ".join(first), " ".join(second))]).toarray()[0]
    return dict(zip(vectorizer.get_feature_names_out(), row.astype(int).tolist(), strict=True))


def _has_capitals(*sentences: Iterable[str]) -> bool:
    return any(word != word.lower() for words in sentences for word in words)


_CAPITALS = 'Keep capital letters: "The" and "the" are different types.'


# Exercise 1.1


def _ngram_counts(tokens: list[str], n: int) -> dict[str, int]:
    return _vector(tokens, [], n, "count")  # against an empty sentence, every n-gram differs


def _random_tokens(rng: np.random.Generator, length: int) -> Arguments:
    tokens = max(random_pair(rng, length, _WORDS), key=len)
    return tokens, int(rng.integers(1, 5))


def _judge_counts(result: Any, expected: dict[str, int]) -> str:
    if not isinstance(result, Mapping):  # the lab makes a Counter of it
        raise TypeError("not a dictionary")
    return judge_dictionary(result, expected)


_COUNT_NGRAMS = Exercise(
    function="count_ngrams",
    worked_example="""
        count_ngrams(["go", "on", "go", "on"], 2)
        Four tokens have three bigrams, which start at the positions 0, 1 and 2.
        Join the two tokens of each: "go on", "on go", "go on". Then count each string.
        Result: {"go on": 2, "on go": 1}
    """,
    reference=_ngram_counts,
    examples=[
        (["to", "be", "or", "not", "to", "be"], 1),
        (["to", "be", "or", "not", "to", "be"], 2),
        (["one", "two", "three", "four"], 3),
        (["alone"], 2),
        ([], 1),
    ],
    random_input=_random_tokens,
    sizes=LENGTHS,
    judge=_judge_counts,
    hints=[
        hint_for_inputs(lambda tokens, n: len(tokens) < n, "The sentence is shorter than n."),
        hint_for_inputs(lambda tokens, n: _has_capitals(tokens), _CAPITALS),
        hint_for_inputs(lambda tokens, n: n > 2, "n can be larger than 2."),
    ],
    may_change_input=True,
)


# Exercise 1.2


def _dissimilarity(counts_a: Counter[str], counts_b: Counter[str], weighting: str) -> Any:
    return _vector(counts_a.elements(), counts_b.elements(), 1, weighting)


def _random_counts(rng: np.random.Generator, length: int) -> Arguments:
    first, second = random_pair(rng, length, _WORDS)
    return Counter(first), Counter(second)


def _random_weighted_counts(rng: np.random.Generator, length: int) -> Arguments:
    return *_random_counts(rng, length), str(rng.choice(["binary", "count"]))


def _judge_vector(result: Any, expected: dict[str, int]) -> str:
    """An n-gram that both sentences have may be left out, or be given the value 0."""
    nonzero = {ngram: value for ngram, value in result.items() if value != 0}
    return judge_dictionary(nonzero, expected)


_DISSIMILARITY = Exercise(
    function="dissimilarity",
    worked_example="""
        dissimilarity(Counter({"it": 2, "rose": 1}), Counter({"it": 1, "fell": 3}), "count")
        Both sentences have "it", so it is left out, even though its two counts differ.
        Only the first has "rose" (once), and only the second has "fell" (3 times).
        With "count", these counts are the values. With "binary", both values would be 1.
        Result: {"rose": 1, "fell": 3}
    """,
    reference=_dissimilarity,
    examples=[(*pair, weighting) for pair in _COUNTED_PAIRS for weighting in ("binary", "count")],
    random_input=_random_weighted_counts,
    sizes=LENGTHS,
    judge=_judge_vector,
    hints=[
        hint_for_inputs(lambda a, b, _: not a or not b, "A sentence may be empty."),
        hint_for_inputs(lambda a, b, _: _has_capitals(a, b), _CAPITALS),
    ],
    may_change_input=True,
)


# Exercise 1.3


def _dot_product(u: dict[str, float], v: dict[str, float]) -> float:
    return (pd.Series(u, dtype=float) * pd.Series(v, dtype=float)).sum()


def _random_vectors(rng: np.random.Generator, length: int) -> Arguments:
    vectors = [dict(counts) for counts in _random_counts(rng, length)]
    if rng.random() < 0.5:
        for vector in vectors:
            vector[LEX] = int(rng.integers(9)) / 8
    return tuple(vectors)


def _has_fractions(u: dict[str, float], v: dict[str, float]) -> bool:
    return any(value % 1 for value in [*u.values(), *v.values()])


_KERNEL = Exercise(
    function="kernel",
    worked_example="""
        kernel({"up": 2, "not": 1, "so": 5}, {"not": 3, "up": 4})
        Only "up" and "not" are in both vectors. The second lacks "so", which adds 0.
        Multiply the two values of each shared key, and add the products: 2 * 4 + 1 * 3.
        Result: 11
    """,
    reference=_dot_product,
    examples=[
        ({"rose": 1, "fell": 1}, {"rose": 1, "up": 1}),
        ({"very": 2, "not": 3}, {"not": 2, "very": 4, "so": 1}),
        ({"up": 1, LEX: 0.5}, {LEX: 0.25}),
        ({}, {"rose": 1}),
    ],
    random_input=_random_vectors,
    sizes=LENGTHS,
    hints=[
        hint_for_inputs(lambda u, v: not u or not v, "A vector may be empty."),
        hint_for_inputs(_has_fractions, "Values are not always whole numbers."),
    ],
)


# Exercise 1.4


def _lex(counts_a: Counter[str], counts_b: Counter[str]) -> float:
    pair = " ".join(counts_a.elements()), " ".join(counts_b.elements())
    return LexicalOverlap(stem=False).fit_transform([pair]).item()


_LEX = Exercise(
    function="lex",
    worked_example="""
        lex(Counter({"no": 2, "way": 1}), Counter({"no": 2}))
        The sentences share 1 type, "no".
        Their lengths, with repeats, are 3 and 2, so the mean length is 2.5.
        Divide the number of shared types by the mean length: 1 / 2.5.
        Result: 0.4
    """,
    reference=_lex,
    examples=_COUNTED_PAIRS,
    random_input=_random_counts,
    sizes=LENGTHS,
    hints=[
        ROUNDED,
        hint_for_inputs(lambda a, b: not a and not b, "Both sentences are empty."),
        hint_for_inputs(lambda a, b: not a or not b, "One sentence is empty."),
        hint_for_inputs(_has_capitals, _CAPITALS),
    ],
    may_change_input=True,
)


# Exercise 1.5


def _gram(vectors: Any) -> Arguments:
    rows = np.array(vectors, dtype=float)
    return (rows @ rows.T,)


def _default_c(gram: np.ndarray) -> float:
    lengths = np.sqrt(gram.diagonal())
    return svmlight_c(lengths[:, None])  # vectors of one entry, with those lengths


def _random_gram(rng: np.random.Generator, n_vectors: int) -> Arguments:
    vectors = rng.integers(3, size=(n_vectors, 4)).astype(float)
    vectors[0, 0] = 1  # so that not all are empty
    if n_vectors > 3:
        vectors[:, -1] = rng.random(n_vectors)  # like Lex
        vectors[-1] = 0
    return _gram(vectors)


_DEFAULT_C = Exercise(
    function="default_c",
    worked_example="""
        default_c(np.array([[1.0, 2.0], [2.0, 9.0]]))
        The diagonal holds each vector's dot product with itself, its squared length: 1 and 9.
        So the lengths are 1 and 3, and their mean is 2. C is 1 / 2 ** 2.
        Result: 0.25
    """,
    reference=_default_c,
    examples=[
        _gram([[3, 4], [4, 3]]),
        _gram([[1, 0], [3, 4], [0, 2]]),
        _gram([[1, 0], [0, 1], [0, 4]]),
    ],
    random_input=_random_gram,
    sizes=[*[1, 2, 3, 4, 5, 6] * 5, 20, 100, 1500],
    hints=[ROUNDED],
)

EXERCISES = {
    "1.1": _COUNT_NGRAMS,
    "1.2": _DISSIMILARITY,
    "1.3": _KERNEL,
    "1.4": _LEX,
    "1.5": _DEFAULT_C,
}
