"""Lab 4: five features of a pair of French sentences."""

from functools import partial
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, Indel, Levenshtein
from scipy import sparse

from pairsim.course.exercise import Arguments, Exercise, Failure, Hint, SecondCall
from pairsim.course.exercises.sentences import LENGTHS, draw_pair, has_repeats, split_pairs
from pairsim.course.hints import ROUNDED, if_it_acts_like, if_only_when
from pairsim.course.judges import as_number
from pairsim.similarity import word_vectors
from pairsim.text import PairCounts, Tokens, negations

# None is a number, a negation or the opposite of another, but some hold one: "passe", "semaine".
_WORDS = ["le", "la", "les", "a", "à", "de", "chat", "chats", "train", "trait", "traite", "été"]
_WORDS += ["passe", "semaine", "nid", "musée", "ville", "ici", "dort", "vol", "dure", "lundi"]

_draw_words = partial(draw_pair, words=_WORDS)
_EMPTY = if_only_when(lambda a, b: not a or not b, "A sentence may be empty.")


# Exercise 4.1


def _jaccard(words_a: list[str], words_b: list[str]) -> float:
    counts = Tokens.of([" ".join(words_a), " ".join(words_b)], "fr").pair_counts()
    shared, different = counts.shared.nnz, counts.different.nnz
    return shared / max(shared + different, 1)


def _over_both_sizes(words_a: list[str], words_b: list[str]) -> float:
    """The shared words over |A| + |B|, which counts each of them twice."""
    jaccard = _jaccard(words_a, words_b)
    return jaccard / (1 + jaccard)


_JACCARD = Exercise(
    reference=_jaccard,
    examples=split_pairs(
        ("le chat dort", "le chien dort ici"),
        ("très très bon film", "bon livre"),
        ("non non non merci", "non non jamais"),
        ("il pleut", "il pleut"),
        ("", ""),
    ),
    draw=_draw_words,
    sizes=LENGTHS,
    hints=[
        ROUNDED,
        _EMPTY,
        if_it_acts_like(_over_both_sizes, "The union holds a shared word once, not twice."),
        if_only_when(has_repeats, "A set holds a repeated word once."),
    ],
)


# Exercise 4.2


def _trigrams_of_texts(text_a: str, text_b: str) -> int:
    return Tokens.of_characters([text_a, text_b]).pair_counts(3).shared.nnz


def _shared_trigrams(words_a: list[str], words_b: list[str]) -> int:
    return _trigrams_of_texts(" ".join(words_a), " ".join(words_b))


def _shared_within_words(words_a: list[str], words_b: list[str]) -> int:
    """With different separators, no trigram that spans two words can be shared."""
    return _trigrams_of_texts("<".join(words_a), ">".join(words_b))


def _repeats_a_trigram(words_a: list[str], words_b: list[str]) -> bool:
    texts = " ".join(words_a), " ".join(words_b)
    return any(_trigrams_of_texts(text, text) < len(text) - 2 for text in texts)


_SHARED_TRIGRAMS = Exercise(
    reference=_shared_trigrams,
    examples=split_pairs(
        ("traitement", "lentement"),
        ("le chat dort", "ce chat mord"),
        ("bonbon", "bonbonne"),
        ("ou", "oui"),
    ),
    draw=_draw_words,
    sizes=LENGTHS,
    hints=[
        _EMPTY,
        if_it_acts_like(
            lambda a, b: _trigrams_of_texts(" ".join(a)[:-1], " ".join(b)[:-1]),
            "Mind the last trigram.",
        ),
        if_only_when(_repeats_a_trigram, "A trigram that comes twice is still one type."),
        if_it_acts_like(
            lambda a, b: _trigrams_of_texts("".join(a), "".join(b)), "A space is a character too."
        ),
        if_it_acts_like(_shared_within_words, "A trigram may span two words."),
    ],
)


# Exercise 4.3

_EDIT_DISTANCE = Exercise(
    reference=Levenshtein.distance,
    examples=split_pairs(
        ("le chat dort", "le chien dort"),
        ("il pleut fort", "ici il pleut fort"),
        ("il ne pleut pas ici", "il pleut ici"),
        ("Paris bat Lyon", "Lyon bat Paris"),
        ("", "il pleut"),
        ("il pleut", ""),
    ),
    draw=_draw_words,
    # Lengths grow by one, so that a recursion without a table is stopped before it hangs.
    sizes=[*[1, 2, 3, 4, 5, 6] * 20, *[7, 8, 9, 10, 11, 12] * 6, *range(13, 41, 3)],
    hints=[
        _EMPTY,
        if_it_acts_like(Indel.distance, "One substitution is one step, not two."),
        if_it_acts_like(OSA.distance, "To swap two words is no step of its own."),
        if_it_acts_like(
            lambda a, b: abs(len(a) - len(b)), "Sentences of one length may still differ."
        ),
        if_it_acts_like(
            lambda a, b: Levenshtein.distance(" ".join(a), " ".join(b)),
            "Count steps in words, not in characters.",
        ),
    ],
    # Ample for any way to fill a table, even cell by cell in a DataFrame.
    seconds_allowed=lambda a, b: 0.1 + 0.001 * len(a) * len(b),
)


# Exercise 4.4


def _cosines(rows: Any, shape: tuple[int, int] | None = None) -> Arguments:
    table = np.array(rows, dtype=np.float32)
    return (table.reshape(shape or table.shape),)


def _cwasa(cosines: np.ndarray) -> float:
    """The package takes word vectors, so make some whose cosines are these, scaled down."""
    n_a, n_b = cosines.shape
    scale = 1 / (n_a + 1)
    vectors_a = np.eye(n_a, n_a + 1)
    towards_a = scale * cosines.T.astype(float)
    rest_of_length = np.sqrt(1 - np.sum(towards_a**2, axis=1))
    vectors_b = np.column_stack([towards_a, rest_of_length])
    in_a = np.arange(n_a + n_b) < n_a
    words = PairCounts(sparse.csr_matrix(in_a), sparse.csr_matrix(~in_a), list)
    return word_vectors.cwasa(words, np.vstack([vectors_a, vectors_b]))[0] / scale


def _draw_cosines(random: np.random.Generator, length: int) -> Arguments:
    n_a, n_b = random.permutation([length, int(random.integers(1, length + 1))])
    values = random.choice(np.arange(-600, 1000), n_a * n_b, replace=False)  # so no ties
    return _cosines(values / 1000, (n_a, n_b))


def _best_cosines(cosines: np.ndarray) -> list[float]:
    """One for each word of either sentence."""
    return [*cosines.max(axis=0), *cosines.max(axis=1)]


def _links_from_one_side(failure: Failure) -> bool:
    (cosines,) = failure.case.arguments
    return any(np.isclose(failure.result, cosines.max(axis).mean()) for axis in (0, 1))


_CWASA = Exercise(
    reference=_cwasa,
    examples=[
        _cosines([[0.8, 0]]),
        _cosines([[1, 0.6], [0, 0.8], [-0.6, 0.28]]),
        _cosines([[1, -1, 0.6], [-1, 1, -0.6]]),
        _cosines([], shape=(1, 0)),
        _cosines([], shape=(0, 1)),
    ],
    draw=_draw_cosines,
    sizes=LENGTHS,
    hints=[
        ROUNDED,
        if_only_when(lambda cosines: cosines.size == 0, "Either sentence may have no known word."),
        Hint("Links start from both sentences.", _links_from_one_side),
        if_it_acts_like(
            lambda cosines: np.mean(_best_cosines(cosines)),
            "A link that is found twice counts once.",
        ),
        if_only_when(
            lambda cosines: has_repeats(cosines.ravel()), "Two links may have the same cosine."
        ),
        if_only_when(
            lambda cosines: min(_best_cosines(cosines)) < 0, "A word's best cosine may be negative."
        ),
    ],
    may_change_input=True,
)


# Exercise 4.5

_NUMBERS = ["1", "3", "8", "12", "13", "21", "30", "2020"]
_NEGATING = ["ne pas", "n' pas", "ne jamais", "n' rien", "aucun ne", "sans", "non"]


def _numbers_in(words: list[str]) -> list[str]:
    return [word for word in words if word.isdigit()]


def _is_negated(words: list[str]) -> bool:
    return any(word in negations("fr") for word in words)


def _negations_differ(words_a: list[str], words_b: list[str]) -> bool:
    return _is_negated(words_a) != _is_negated(words_b)


def _numbers_differ(words_a: list[str], words_b: list[str]) -> bool:
    return _numbers_in(words_a) != _numbers_in(words_b)


def _conflicts(words_a: list[str], words_b: list[str]) -> bool | None:
    """None where the exercise leaves it open: one sentence gives more numbers than the other."""
    if _negations_differ(words_a, words_b):
        return True
    if len(_numbers_in(words_a)) != len(_numbers_in(words_b)):
        return None
    return _numbers_differ(words_a, words_b)


def _draw_numbers(random: np.random.Generator) -> tuple[list[str], list[str]]:
    """Each sentence's numbers: the same, or with one changed, or with one more."""
    other, *numbers_a = random.choice(_NUMBERS, random.integers(1, 5), replace=False).tolist()
    numbers_b = list(numbers_a)
    edit = random.choice(["none", "change", "add"], p=[0.5, 0.35, 0.15])
    if edit == "change" and numbers_b:
        numbers_b[random.integers(len(numbers_b))] = other
    elif edit == "add":
        numbers_b.append(other)
    return numbers_a, numbers_b


def _draw_near_copies(random: np.random.Generator, length: int) -> Arguments:
    """Two copies of a sentence. Each may get other words, numbers and a negation of its own."""
    shared = random.choice(_WORDS, length).tolist()
    sentences = []
    for own_numbers in _draw_numbers(random):
        negation = str(random.choice(_NEGATING)).split() if random.random() < 0.35 else []
        own_words = random.choice(_WORDS, random.integers(3)).tolist()
        sentences.append([*shared[:1], *negation, *shared[1:], *own_numbers, *own_words])
    return tuple(sentences)


def _judge_conflict(result: Any, conflicts: bool | None) -> str:
    value = as_number(result)
    if not 0 <= value < np.inf:
        return "that is not a finite number from 0 up."
    if conflicts is None or conflicts == (value > 0):
        return ""
    return "the feature misses this conflict." if conflicts else "these two do not conflict."


def _has_a_number_that_is_not_all_digits(words_a: list[str], words_b: list[str]) -> bool:
    return any(word[0].isdigit() and not word.isdigit() for word in words_a + words_b)


def _misses_a_number(failure: Failure) -> bool:
    words_a, words_b = failure.case.arguments
    return failure.result == 0 and not _negations_differ(words_a, words_b)


_CONFLICT = Exercise(
    reference=_conflicts,
    examples=split_pairs(
        ("le vol dure 3 heures", "le vol dure 8 heures"),
        ("le vol dure 3 heures", "le trajet dure 3 heures"),
        ("le musée ouvre lundi", "le musée n' ouvre pas lundi"),
        ("il ne pleut pas ici", "ici il ne pleut pas"),
        ("3 chats et 8 chiens", "5 chats et 6 chiens"),
        ("le vol dure 12 heures", "le vol dure 13 heures"),
        ("le 2e vol dure 2,5 heures", "le 2e trajet dure 2,5 heures"),
        ("3 chats et 8 chiens", "5 chats et 8 chiens"),
        ("3 chats , 8 chiens et 12 nids", "3 chats , 5 chiens et 12 nids"),
        ("1 chat et 23 chiens", "12 chats et 3 chiens"),
        ("en 2020", "en 2021"),
        ("il a 0 chat", "il a 1 chat"),
        ("il ne dort jamais sans chat", "il ne dort pas"),
        ("il ne dort pas 8 heures", "il ne dort pas 3 heures"),
        *((f"il dort {word}", "il dort") for word in sorted(negations("fr"))),
        ("non", ""),
        ("", ""),
    ),
    draw=_draw_near_copies,
    sizes=[*LENGTHS, *LENGTHS, *LENGTHS],
    judge=_judge_conflict,
    hints=[
        _EMPTY,
        if_only_when(
            lambda a, b: _negations_differ(a, b) and _numbers_differ(a, b),
            "Two conflicts must not cancel each other out.",
        ),
        if_only_when(
            lambda a, b: _is_negated(a) and _is_negated(b),
            "Both are negated, whichever words they use for it.",
        ),
        if_only_when(
            lambda a, b: _is_negated(a) or _is_negated(b),
            "Any word of NEGATIONS negates. It is a conflict if only one sentence is negated.",
        ),
        if_only_when(
            _has_a_number_that_is_not_all_digits, 'A number may be written as "2,5" or "2e".'
        ),
        Hint("Compare all the numbers, each as a whole word.", _misses_a_number),
    ],
    second_call=SecondCall(
        lambda words_a, words_b: (words_b, words_a),
        "it gives another value when the two sentences change places.",
    ),
)

EXERCISES = {
    "4.1": _JACCARD,
    "4.2": _SHARED_TRIGRAMS,
    "4.3": _EDIT_DISTANCE,
    "4.4": _CWASA,
    "4.5": _CONFLICT,
}
