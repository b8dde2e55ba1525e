"""Lab 2: scores, folds, the bootstrap, McNemar's test, and choosing a model."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from pairsim import evaluation
from pairsim.course.exercise import Arguments, Exercise, Failure, Hint, SecondCall
from pairsim.course.hints import PERCENT, ROUNDED, hint_for_inputs
from pairsim.course.judges import judge_dictionary, judge_number

_TRAINING_PAIRS, _TEST_PAIRS = 4076, 1725  # in the MSR Paraphrase Corpus
_FEW_PAIRS = [2, 3, 4, 5, 6, 8, 10, 12] * 6


def _labels(*rows: str) -> tuple[np.ndarray, ...]:
    """An array of 0 and 1 for each string such as "1101"."""
    return tuple(np.array(list(row), dtype=int) for row in rows)


def _booleans(*rows: str) -> tuple[np.ndarray, ...]:
    return tuple(labels == 1 for labels in _labels(*rows))


# Exercise 2.1


def _scores(y_true: np.ndarray, y_pred: np.ndarray) -> dict[str, float]:
    found = evaluation.classification_scores(y_true, y_pred)
    return {name: found[name] for name in ("accuracy", "precision", "recall")}


def _random_predictions(rng: np.random.Generator, n_pairs: int) -> Arguments:
    y_true, y_pred = (rng.random((2, n_pairs)) < 0.6).astype(int)
    return y_true, y_pred


_SCORES = Exercise(
    function="scores",
    worked_example="""
        scores(np.array([1, 1, 1, 1, 0]), np.array([1, 0, 0, 0, 1]))
        The first array has the true labels. Only the first of the 5 predictions is correct.
        2 pairs are predicted to be 1, and 1 of them truly is: the precision is 1 / 2.
        4 pairs truly are 1, and 1 of them is predicted to be: the recall is 1 / 4.
        Result: {"accuracy": 20, "precision": 50, "recall": 25}
    """,
    reference=_scores,
    examples=[
        _labels("11110000", "11101100"),
        _labels("11010", "11111"),
        _labels("1100", "0000"),
        _labels("0000", "0100"),
        _labels("1100", "0011"),
    ],
    random_input=_random_predictions,
    sizes=[*_FEW_PAIRS, 30, 100, 300, _TEST_PAIRS, _TEST_PAIRS],
    judge=judge_dictionary,
    hints=[
        PERCENT,
        ROUNDED,
        hint_for_inputs(
            lambda y_true, y_pred: not y_true.any() or not y_pred.any(),
            "A score whose denominator is 0 is undefined. Return np.nan for that score only.",
        ),
    ],
)


# Exercise 2.2


def _random_labels(rng: np.random.Generator, n_pairs: int) -> Arguments:
    k = int(rng.integers(2, min(n_pairs // 2, 10) + 1))
    others = (rng.random(n_pairs - 2 * k) < 0.67).astype(int)
    labels = np.concatenate([[0, 1] * k, others])  # each class can reach every fold
    return rng.permutation(labels), k


def _judge_folds(result: Any, given: tuple[np.ndarray, int]) -> str:
    labels, k = given
    folds = np.asarray(result)
    if folds.shape != labels.shape or set(folds.tolist()) != set(range(k)):
        return f"each pair needs a fold number, and each number from 0 to {k - 1} must be used."
    for label in np.unique(labels):
        own_folds = folds[labels == label].astype(int)
        sizes = np.bincount(own_folds, minlength=k)
        if np.ptp(sizes) > 1:
            return f"the folds have {sizes.tolist()} pairs of class {label}. Spread them evenly."
        if _follows_the_order(own_folds, k):
            return "the folds follow the order of the pairs, which is often by topic. Shuffle them."
    return ""


def _follows_the_order(folds: np.ndarray, k: int) -> bool:
    """Whether the folds come in blocks, or in a repeating cycle."""
    if len(folds) < 20 * k:  # a shuffle of so few could do that by chance
        return False
    in_blocks = np.count_nonzero(np.diff(folds)) < 2 * k
    in_cycles = np.array_equal(folds[2 * k :], folds[: -2 * k])
    return bool(in_blocks or in_cycles)


_ASSIGN_FOLDS = Exercise(
    function="assign_folds",
    worked_example="""
        assign_folds(np.array([1, 0, 1, 1, 0, 1]), 2)
        Class 0 is at the positions 1 and 4. Shuffle them, for example to 4, 1.
        Class 1 is at the positions 0, 2, 3 and 5. Shuffle them, for example to 3, 5, 0, 2.
        In each shuffled list, give out the folds in turn: 0, 1, 0, 1.
        So the positions 4, 3 and 0 get fold 0. Another shuffle gives another correct result.
        Result: np.array([0, 1, 1, 0, 0, 1])
    """,
    # Many results are correct, so the judge gets the input.
    reference=lambda labels, k: (labels, k),
    examples=[
        (*_labels("110" * 6), 3),
        (*_labels("1" * 13 + "0" * 7), 5),
        (*_labels("1" * 120 + "0" * 40), 4),
    ],
    random_input=_random_labels,
    sizes=[*[4, 6, 7, 9, 12, 15, 20] * 5, 50, 100, 300, 1000, _TRAINING_PAIRS],
    judge=_judge_folds,
    second_call=SecondCall(
        lambda labels, k: (labels, k),
        "a second call gave different folds. Make the generator inside the function, from a seed.",
    ),
)


# Exercise 2.3

# The share of all possible draws that may lie beyond an end: 2.5%, but for chance. With 2,000
# draws, an end leaves this range at most once in 30,000 times, while a 90% interval's mostly does.
_TAIL_RANGE = np.array([0.01, 0.042])


def _correct_predictions(n_correct: int, n_pairs: int) -> Arguments:
    return (np.arange(n_pairs) < n_correct,)


def _allowed_ends(correct: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The range of each end. The number correct in one resample has a binomial distribution."""
    n_correct = stats.binom(len(correct), correct.mean())
    lower_range = 100 * n_correct.ppf(_TAIL_RANGE) / len(correct)
    upper_range = 100 * n_correct.isf(_TAIL_RANGE) / len(correct)
    return lower_range, upper_range


def _random_correct_predictions(rng: np.random.Generator, n_pairs: int) -> Arguments:
    return (rng.random(n_pairs) < rng.uniform(0.6, 0.9),)


def _judge_interval(result: Any, allowed: tuple[np.ndarray, np.ndarray]) -> str:
    for name, end, bounds in zip(("lower", "upper"), result, allowed, strict=True):
        half_width = np.ptp(bounds) / 2 + 1e-5
        if problem := judge_number(end, bounds.mean(), half_width, f"the {name} end"):
            return problem
    return ""


def _is_correct_as_fractions(failure: Failure) -> bool:
    return not _judge_interval(100 * np.array(failure.result), failure.case.expected)


def _is_a_little_narrow(failure: Failure) -> bool:
    low, high = failure.result
    lower_range, upper_range = failure.case.expected
    inside = lower_range.min() <= low and high <= upper_range.max()
    narrowest_allowed = upper_range.min() - lower_range.max()
    return bool(inside and high - low > 0.7 * narrowest_allowed)


_ACCURACY_INTERVAL = Exercise(
    function="accuracy_interval",
    worked_example="""
        accuracy_interval(np.array([True, True, True, False]))
        Draw 4 of the 4 values with replacement, for example True, False, False, True: 50%.
        Repeat this 2,000 times, and sort the accuracies. About 8 are 0%, 94 are 25%,
        422 are 50%, 844 are 75% and 632 are 100%.
        The 2.5th percentile is about the 50th of them, and the 97.5th is about the 1,950th.
        Result: (25, 100)
    """,
    reference=_allowed_ends,
    examples=[
        _correct_predictions(21, 41),  # on these two, the 5% and 2.5% points are well apart
        _correct_predictions(31, 58),
        _correct_predictions(19, 20),
        _correct_predictions(20, 20),
    ],
    random_input=_random_correct_predictions,
    sizes=[5, 10, 20, 40, 80, 200, _TEST_PAIRS],  # few, since each costs 2,000 draws
    judge=_judge_interval,
    hints=[
        Hint(PERCENT.text, _is_correct_as_fractions),
        hint_for_inputs(lambda correct: correct.all(), "Every prediction is correct here."),
        Hint("The interval is a little narrow. Is 2.5% left out at each end?", _is_a_little_narrow),
    ],
)


# Exercise 2.4


def _random_two_classifiers(rng: np.random.Generator, n_pairs: int) -> Arguments:
    """As on a real corpus, they agree on most pairs of a large test set."""
    first = rng.random(n_pairs) < 0.7
    discordant = rng.random(n_pairs) < (0.2 if n_pairs > 500 else 0.7)
    second_wins = rng.random(n_pairs) < rng.uniform(0.3, 0.7)
    return np.where(discordant, ~second_wins, first), np.where(discordant, second_wins, first)


def _judge_p(result: Any, expected: float) -> str:
    return judge_number(result, expected, tolerance=1e-12 + 1e-5 * expected)  # p can be tiny


def _overflows(failure: Failure) -> bool:
    """Dividing by an overflowed 2 ** n raises an error, or leaves no p between 0 and 1."""
    first, second = failure.case.arguments
    many_discordant = np.count_nonzero(first != second) >= 63
    raised = failure.kind in ("OverflowError", "ZeroDivisionError")
    return bool(many_discordant and (raised or not 0 < failure.result < 1))


_MCNEMAR = Exercise(
    function="mcnemar",
    worked_example="""
        mcnemar(np.array([True, True, True, False, True]), np.array([False] * 3 + [True] * 2))
        Only the first classifier is correct on 3 pairs, and only the second on 1.
        Both are correct on the last pair, so it is ignored. That leaves 4 coin tosses.
        Take the smaller count, 1. The probability of at most 1 head in 4 tosses is 5 / 16.
        Double it, because the test is two-sided. If that gives more than 1, return 1.
        Result: 0.625
    """,
    reference=evaluation.mcnemar,
    examples=[
        _booleans("1111110", "0000001"),
        _booleans("0000001", "1111110"),
        _booleans("1111101110", "0000011110"),
        _booleans("1100", "0011"),
        _booleans("110", "110"),
    ],
    random_input=_random_two_classifiers,
    sizes=[*_FEW_PAIRS, 20, 30, 50, 80, 100, 120, 200, 400, *[_TEST_PAIRS] * 4],
    judge=_judge_p,
    hints=[
        hint_for_inputs(np.array_equal, "The two classifiers never disagree here."),
        ROUNDED,
        Hint(
            "It fails only when the classifiers disagree on many pairs. NumPy's integers overflow "
            "at 2 ** 63. Python's integers do not, so use int(n).",
            _overflows,
        ),
    ],
)


# Exercise 2.5


def _tables(*tables: str) -> Arguments:
    """A boolean table for each string such as "100 111", which has two rows."""
    return tuple(np.array(_booleans(*rows.split())) for rows in tables)


def _honest_accuracy(validation_correct: np.ndarray, test_correct: np.ndarray) -> float:
    chosen = pd.DataFrame(validation_correct).sum(axis="columns").idxmax()
    return evaluation.accuracy(test_correct[chosen], True)


def _random_results(rng: np.random.Generator, n_models: int) -> Arguments:
    if n_models < 8:
        n_validation, n_test = rng.integers(2, 7, size=2)
    else:
        n_validation = n_test = _TEST_PAIRS
    validation_correct = rng.random((n_models, n_validation)) < 0.7
    return validation_correct, rng.random((n_models, n_test)) < 0.7


def _has_a_tie(validation_correct: np.ndarray, test_correct: np.ndarray) -> bool:
    n_correct = validation_correct.sum(axis=1)
    return n_correct.tolist().count(n_correct.max()) > 1


_HONEST_ACCURACY = Exercise(
    function="honest_accuracy",
    worked_example="""
        honest_accuracy(np.array([[1, 0], [1, 1]]) == 1, np.array([[1, 1], [0, 1]]) == 1)
        Each row is a model. On the validation set (the first array), they score 50% and 100%.
        So choose the second model, although the first is better on the test set.
        Report the chosen model's accuracy on the test set: 1 of 2 pairs.
        Result: 50
    """,
    reference=_honest_accuracy,
    examples=[_tables("100 111 110", "1111 1100 1110"), _tables("100 011 110", "1111 1000 1110")],
    random_input=_random_results,
    sizes=[*[1, 2, 3, 4, 5] * 12, 8, 16, 64],
    hints=[
        PERCENT,
        ROUNDED,
        hint_for_inputs(_has_a_tie, "If several models tie, choose the first."),
    ],
    may_change_input=True,
)

EXERCISES = {
    "2.1": _SCORES,
    "2.2": _ASSIGN_FOLDS,
    "2.3": _ACCURACY_INTERVAL,
    "2.4": _MCNEMAR,
    "2.5": _HONEST_ACCURACY,
}
