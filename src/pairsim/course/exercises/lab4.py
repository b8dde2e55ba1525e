"""Lab 4: five features of a pair of French sentences."""

from functools import partial
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein

from pairsim.course.exercise import Arguments, Exercise, SecondCall
from pairsim.course.exercises.sentences import LENGTHS, random_pair, split_pairs
from pairsim.course.hints import ROUNDED, hint_for_inputs
from pairsim.course.judges import as_number
from pairsim.similarity.features import cwasa, pair_features
from pairsim.text import negations

# None is a number, a negation or the opposite of another, but some hold one: "passe", "semaine".
_WORDS = ["le", "la", "les", "a", "à", "de", "chat", "chats", "train", "trait", "traite", "été"]
_WORDS += ["passe", "semaine", "nid", "musée", "ville", "ici", "dort", "vol", "dure", "lundi"]

_random_words = partial(random_pair, words=_WORDS)
_EMPTY = hint_for_inputs(lambda a, b: not a or not b, "A sentence may be empty.")


def _feature(name: str, words_a: list[str], words_b: list[str]) -> float:
    return pair_features(words_a, words_b, stop_words=(), vectors={})[name]


# Exercise 4.1


_JACCARD = Exercise(
    function="jaccard",
    worked_example="""
        jaccard(["le", "chat", "le", "voit"], ["le", "chien"])
        The sets are {le, chat, voit} and {le, chien}.
        Their intersection has 1 word, {le}. Their union has 4, {le, chat, voit, chien}.
        Result: 0.25
    """,
    reference=partial(_feature, "jaccard"),
    examples=split_pairs(
        ("le chat dort", "le chien dort ici"),
        ("très très bon film", "bon livre"),
        ("non non non merci", "non non jamais"),
        ("il pleut", "il pleut"),
        ("", ""),
    ),
    random_input=_random_words,
    sizes=LENGTHS,
    hints=[
        ROUNDED,
        _EMPTY,
    ],
)


# Exercise 4.2


_SHARED_TRIGRAMS = Exercise(
    function="shared_trigrams",
    worked_example="""
        shared_trigrams(["le", "lit"], ["il", "lit"])
        The first text, "le lit", has 4 trigrams: "le ", "e l", " li" and "lit".
        The second text, "il lit", has "il ", "l l", " li" and "lit".
        Both have " li" and "lit". A space counts as a character.
        Result: 2
    """,
    reference=partial(_feature, "shared_character_trigrams"),
    examples=split_pairs(
        ("traitement", "lentement"),
        ("le chat dort", "ce chat mord"),
        ("bonbon", "bonbonne"),
        ("ou", "oui"),
    ),
    random_input=_random_words,
    sizes=LENGTHS,
    hints=[_EMPTY],
)


# Exercise 4.3

_EDIT_DISTANCE = Exercise(
    function="edit_distance",
    worked_example="""
        edit_distance(["il", "dort"], ["elle", "dort", "ici"])
                  (empty)  elle  dort  ici
        (empty)      0      1     2     3
        il           1      1     2     3
        dort         2      2     1     2
        Each inner cell is the smallest of three values: the cell above + 1 (delete),
        the cell to the left + 1 (insert), and the cell above and to the left, + 1 if
        the two words differ (substitute). The distance is the last cell.
        Result: 2
    """,
    reference=Levenshtein.distance,
    examples=split_pairs(
        ("le chat dort", "le chien dort"),
        ("il pleut fort", "ici il pleut fort"),
        ("il ne pleut pas ici", "il pleut ici"),
        ("Paris bat Lyon", "Lyon bat Paris"),
        ("", "il pleut"),
        ("il pleut", ""),
    ),
    random_input=_random_words,
    # Lengths grow by one, so that a recursion without a table is stopped before it hangs.
    sizes=[*[1, 2, 3, 4, 5, 6] * 20, *[7, 8, 9, 10, 11, 12] * 6, *range(13, 41, 3)],
    hints=[
        _EMPTY,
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
    words = [str(number) for number in range(n_a + n_b)]
    vectors = dict(zip(words, [*vectors_a, *vectors_b], strict=True))
    return cwasa(words[:n_a], words[n_a:], vectors) / scale


def _random_cosines(rng: np.random.Generator, length: int) -> Arguments:
    n_a, n_b = rng.permutation([length, int(rng.integers(1, length + 1))])
    values = rng.choice(np.arange(-600, 1000), n_a * n_b, replace=False)  # so no ties
    return _cosines(values / 1000, (n_a, n_b))


_CWASA = Exercise(
    function="cwasa",
    worked_example="""
        cwasa(np.array([[0.9, 0.4], [0.5, 0.1]]))
        Each row links to its best column: (row 0, column 0) and (row 1, column 0).
        Each column links to its best row: (row 0, column 0) and (row 0, column 1).
        One link was found twice and counts once. The mean is (0.9 + 0.5 + 0.4) / 3.
        Result: 0.6
    """,
    reference=_cwasa,
    examples=[
        _cosines([[0.8, 0]]),
        _cosines([[1, 0.6], [0, 0.8], [-0.6, 0.28]]),
        _cosines([[1, -1, 0.6], [-1, 1, -0.6]]),
        _cosines([], shape=(1, 0)),
        _cosines([], shape=(0, 1)),
    ],
    random_input=_random_cosines,
    sizes=LENGTHS,
    hints=[
        ROUNDED,
        hint_for_inputs(
            lambda cosines: cosines.size == 0, "Either sentence may have no known word."
        ),
        hint_for_inputs(
            lambda cosines: np.unique(cosines).size < cosines.size,
            "Two links may have the same cosine.",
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


def _conflicts(words_a: list[str], words_b: list[str]) -> bool | None:
    """None where the exercise leaves it open: one sentence gives more numbers than the other."""
    if _negations_differ(words_a, words_b):
        return True
    if len(_numbers_in(words_a)) != len(_numbers_in(words_b)):
        return None
    return _numbers_in(words_a) != _numbers_in(words_b)


def _random_numbers(rng: np.random.Generator) -> tuple[list[str], list[str]]:
    """Each sentence's numbers: the same, or with one changed, or with one more."""
    other, *numbers_a = rng.choice(_NUMBERS, rng.integers(1, 5), replace=False).tolist()
    numbers_b = list(numbers_a)
    edit = rng.choice(["none", "change", "add"], p=[0.5, 0.35, 0.15])
    if edit == "change" and numbers_b:
        numbers_b[rng.integers(len(numbers_b))] = other
    elif edit == "add":
        numbers_b.append(other)
    return numbers_a, numbers_b


def _random_near_copies(rng: np.random.Generator, length: int) -> Arguments:
    """Two copies of a sentence. Each may get other words, numbers and a negation of its own."""
    shared = rng.choice(_WORDS, length).tolist()
    sentences = []
    for own_numbers in _random_numbers(rng):
        negation = str(rng.choice(_NEGATING)).split() if rng.random() < 0.35 else []
        own_words = rng.choice(_WORDS, rng.integers(3)).tolist()
        sentences.append([*shared[:1], *negation, *shared[1:], *own_numbers, *own_words])
    return tuple(sentences)


def _judge_conflict(result: Any, conflicts: bool | None) -> str:
    value = as_number(result)
    if not 0 <= value < np.inf:
        return "that is not a finite number of 0 or more."
    if conflicts is None or conflicts == (value > 0):
        return ""
    return (
        "the feature misses this conflict." if conflicts else "these two sentences do not conflict."
    )


def _has_a_number_with_other_characters(words_a: list[str], words_b: list[str]) -> bool:
    return any(word[0].isdigit() and not word.isdigit() for word in words_a + words_b)


_CONFLICT = Exercise(
    function="conflict",
    worked_example="""
        conflict(["il", "a", "3", "chats"], ["il", "n'", "a", "pas", "8", "chats"])
        The sets of numbers are {3} and {8}. They differ, which is one conflict.
        Compare all the numbers in this way, each as a whole word.
        Only the second sentence has a word of NEGATIONS, which is another conflict.
        Any value above 0 is correct here. With neither conflict, the value must be 0.
        Result: 2
    """,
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
    random_input=_random_near_copies,
    sizes=[*LENGTHS, *LENGTHS, *LENGTHS],
    judge=_judge_conflict,
    hints=[
        _EMPTY,
        hint_for_inputs(
            lambda a, b: _is_negated(a) and _is_negated(b),
            "Both sentences are negated, even if by different words.",
        ),
        hint_for_inputs(
            lambda a, b: _is_negated(a) or _is_negated(b),
            "Any word of NEGATIONS counts. There is a conflict if only one sentence is negated.",
        ),
        hint_for_inputs(
            _has_a_number_with_other_characters, 'A number may be written as "2,5" or "2e".'
        ),
    ],
    second_call=SecondCall(
        lambda words_a, words_b: (words_b, words_a),
        "it returns a different value when the two sentences are swapped.",
    ),
)

EXERCISES = {
    "4.1": _JACCARD,
    "4.2": _SHARED_TRIGRAMS,
    "4.3": _EDIT_DISTANCE,
    "4.4": _CWASA,
    "4.5": _CONFLICT,
}
