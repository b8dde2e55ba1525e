"""Each check passes the solution and another right answer, and fails the blank and a mistake."""

import re
from collections import Counter
from functools import cache, partial
from itertools import combinations

import nbformat
import numpy as np
import pandas as pd
import pytest
from nltk import edit_distance, everygrams, ngrams
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold

from pairsim import DataError
from pairsim.course import check
from pairsim.course.checking import NotYet
from pairsim.course.exercises import EXERCISES
from pairsim.files import NOTEBOOKS
from pairsim.running.course import student_copy

# A typical mistake, as an edit to the solution, and a part of what the check must say about it.
MISTAKES = [
    ("1.1", "- n + 1", "- n", "too low"),
    ("1.2", "keys() ^", "keys() -", "missing"),
    ("1.2", "keys() ^", "keys() |", "does not belong"),
    ("1.3", "u[ngram] * v[ngram]", "1", "not always 1"),
    ("1.4", "sum(counts_a.values())", "len(counts_a)", "repeated word"),
    ("1.4", " if mean_length else 0.0", "", "ZeroDivisionError"),
    ("1.5", "np.sqrt(np.diag(gram)).mean() ** 2", "np.diag(gram).mean()", "too low"),
    ("2.1", "right[predicted == 1]", "right[truth == 1]", "'precision' is too high"),
    ("2.1", "np.nan", "0", "undefined"),
    ("2.2", "labels == label", "labels >= 0", "pairs of class"),
    ("2.2", "random.permutation", "", "order of the pairs"),
    ("2.3", "[2.5, 97.5]", "[5, 95]", "end is too"),
    ("2.3", "(2000, len(right))", "(2000, 100)", "lower end is too low"),
    ("2.4", "2 * stats", "stats", "two-sided"),
    ("2.4", "min(1.0,", "min(2.0,", "exceed 1"),
    ("2.5", "validation_right.mean", "test_right.mean", "too high"),
    ("3.1", "60 / 15", "120 / 36", "'expected' is too low"),
    ("3.2", " / (len(i) - 1)", "", "different numbers of ratings"),
    ("3.2", "distance(x, y) /", "(x - y) ** 2 /", "distance given"),
    ("3.3", " if len(item) > 1", "", "lone rating"),
    ("3.4", ".drop(columns=name)", "", "Leave a rater out"),
    ("4.1", "len(a | b)", "(len(a) + len(b))", "too low"),
    ("4.2", "len(text) - 2", "len(text) - 3", "last trigram"),
    ("4.3", "(a != b)", "2 * (a != b)", "substitution"),
    ("4.4", "for link in links", "for link in [*links, *enumerate(cosines.argmax(1))]", "too high"),
    (
        "4.4",
        "[cosines[link] for link in links]",
        "list({cosines[k] for k in links})",
        "same cosine",
    ),
    ("4.5", "figures_a ^ figures_b", "set(words_a) ^ set(words_b)", "do not conflict"),
    ("4.5", "negated_a != negated_b", "negated_b and not negated_a", "order of the sentences"),
]


def sklearn_scores(truth, predicted):
    precision, recall, *_ = metrics.precision_recall_fscore_support(
        truth, predicted, average="binary", zero_division=np.nan
    )
    accuracy = metrics.accuracy_score(truth, predicted)
    return 100 * pd.Series({"recall": recall, "precision": precision, "accuracy": accuracy})


def sklearn_folds(labels, k):
    splits = StratifiedKFold(k, shuffle=True, random_state=1).split(labels, labels)
    fold = {row: number for number, (_, rows) in enumerate(splits) for row in rows}
    return [fold[row] for row in range(len(labels))]


def binomial_interval(right, seed=0):
    draws = np.random.default_rng(seed).binomial(len(right), right.mean(), 2000)
    return np.quantile(100 * draws / len(right), [0.025, 0.975])


def scipy_mcnemar(a, b):
    return stats.binomtest(sum(a > b), sum(a != b)).pvalue if any(a != b) else 1


def weighted_observed(items, distance):
    items[:] = [item for item in items if len(item) > 1]  # changing the input must do no harm
    means = [np.mean([distance(*pair) for pair in combinations(item, 2)]) for item in items]
    return np.average(means, weights=[len(item) for item in items])


def masked_cwasa(cosines):
    if not cosines.size:
        return 0
    linked = (cosines == cosines.max(axis=0)) | (cosines == cosines.max(axis=1, keepdims=True))
    return cosines[linked].astype(np.float32).mean()


def any_conflict(a, b):
    a, b = (re.findall(r"\d+|\bpas\b", " ".join(side)) for side in (a, b))
    return a != b


def trigrams(words):
    return set(everygrams(" ".join(words), 3, 3))


OTHER_ANSWERS = {
    "1.1": lambda tokens, n: dict(Counter(map(" ".join, ngrams(tokens, n)))),
    "1.2": lambda a, b, weighting: {  # with explicit zeros
        g: ((g in a) != (g in b)) * (1 if weighting == "binary" else (a | b)[g]) for g in a | b
    },
    "1.3": lambda u, v: np.dot(list(u.values()), [v.get(g, 0) for g in u]),
    "1.4": lambda a, b: 2 * sum(g in b for g in a) / (Counter(a).total() + Counter(b).total() or 1),
    "1.5": lambda gram: (len(gram) / np.trace(np.abs(gram) ** 0.5)) ** 2,
    "2.1": sklearn_scores,
    "2.2": sklearn_folds,
    "2.3": binomial_interval,
    "2.4": scipy_mcnemar,
    "2.5": lambda v, t: 100 * np.mean(max(zip(v, t, strict=True), key=lambda m: sum(m[0]))[1]),
    "3.1": lambda: {"alpha": 0.83, "observed": 0.67, "expected": 4},
    "3.2": weighted_observed,
    "3.3": lambda items, distance: pdist(
        [[x] for item in items if item[1:] for x in item], lambda x, y: distance(x[0], y[0])
    ).mean(),
    "3.4": lambda t: (t - t.rsub(t.sum(axis=1), axis=0).div(t.count(axis=1) - 1, axis=0)).mean(),
    "4.1": lambda a, b: np.mean([w in a and w in b for w in set(a + b)] or [0]),
    "4.2": lambda a, b: len(trigrams(a) & trigrams(b)),
    "4.3": edit_distance,
    "4.4": masked_cwasa,
    "4.5": any_conflict,
}


@cache
def code_cells(lab, student):
    (path,) = NOTEBOOKS.glob(f"course/lab{lab}_*.ipynb")
    notebook = nbformat.reads(student_copy(path) if student else path.read_text("utf-8"), 4)
    return [cell.source for cell in notebook.cells if cell.cell_type == "code"]


def run_check(exercise, student=False, old="", new=""):
    """Run a lab's imports and exercises up to this one, then its own call of the check."""
    cells, names = code_cells(exercise[0], student), {}
    (at,) = [n for n, cell in enumerate(cells) if cell.startswith(f'check("{exercise}"')]
    for cell in cells[: at - 1]:
        if re.search(r"^from |^NEGATIONS|BEGIN SOLUTION", cell, re.M):
            exec(cell.replace("use_style()", ""), names)
    assert old in cells[at - 1]
    exec(cells[at - 1].replace(old, new), names)
    exec(cells[at], names)


def test_every_exercise_is_covered():
    in_labs = re.findall(
        r'check\("(.*?)"', "\n".join(c for n in "1234" for c in code_cells(n, False))
    )
    assert in_labs == list(EXERCISES) == list(OTHER_ANSWERS)
    assert {mistake[0] for mistake in MISTAKES} == set(EXERCISES)


@pytest.mark.parametrize("exercise", EXERCISES)
def test_right_answers_pass(exercise, capsys):
    run_check(exercise)
    check(exercise, OTHER_ANSWERS[exercise])
    assert capsys.readouterr().out == f"Exercise {exercise} passed.\n" * 2


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_blank_fails(exercise):
    with pytest.raises(NotYet, match="not answered yet"):
        run_check(exercise, student=True)


@pytest.mark.parametrize(("exercise", "old", "new", "said"), MISTAKES)
def test_a_typical_mistake_fails(exercise, old, new, said):
    with pytest.raises(NotYet, match=said):
        run_check(exercise, old=old, new=new)


@pytest.mark.parametrize("exercise", EXERCISES)
@pytest.mark.parametrize(
    "result",
    [None, "text", [], {}, np.nan, np.ones((2, 2)), 10**400, print],
    ids=lambda r: repr(r)[:9],
)
def test_any_kind_of_wrong_value_gets_a_message(exercise, result):
    with pytest.raises(NotYet, match="returned"):
        check(exercise, lambda *arguments: result)


def test_the_bootstrap_passes_with_any_seed():
    for hint, (right,), judge in EXERCISES["2.3"]():
        for answer in (partial(binomial_interval, seed=seed) for seed in range(300)):
            assert judge(answer(right)) == "", hint


def test_a_message_gives_the_input_but_not_the_answer():
    def kernel(u, v):
        return len(u.keys() & v.keys())

    with pytest.raises(NotYet) as caught:
        check("1.3", kernel)
    assert caught.value._render_traceback_() == [
        "Exercise 1.3, not yet.",
        "kernel({'very': 2, 'not': 3}, {'not': 2, 'very': 4, 'so': 1})",
        "returned 2: that is too low.",
        "Hint: Weights are not always 1.",
    ]


def test_an_open_question_has_no_check():
    with pytest.raises(DataError, match="has no check"):
        check("1.6", print)
