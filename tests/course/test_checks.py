"""A wrong answer fails its check. It gets a worked example, and no hint on another mistake."""

import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pairsim import DataError, DissimilaritySVC, DissimilarityVectorizer, LinearSVM, load_corpus
from pairsim.course import check, failed_arguments
from pairsim.course.checking import NotYet
from pairsim.course.exercise import size_of
from pairsim.course.exercises import EXERCISES
from pairsim.course.exercises.lab3 import squared

WHOLE = "the whole solution"
NO_HINT = None  # but for the worked example, which every wrong answer gets

# For each exercise: a part of its solution, what a student writes instead, and a part of the hint.
MISTAKES = {
    "1.1": [
        ("- n + 1", "- n", NO_HINT),
        ("len(tokens) - n + 1", "len(tokens)", NO_HINT),
        ('" ".join(', "tuple(", NO_HINT),
        ('" ".join(', '"".join(', NO_HINT),
        (" for start", ".lower() for start", "capital letters"),
        ("- n + 1)", "- n + 1)[::n]", NO_HINT),
        ("start + n]", "start + min(n, 2)]", "larger than 2"),
        ("len(tokens) - n + 1", "max(len(tokens) - n, 0) + 1", "shorter than n"),
        ("in starts)", "in starts).most_common()", NO_HINT),
        (WHOLE, "return dict.fromkeys(ngrams(tokens, n), 1)", NO_HINT),
        (WHOLE, "return {g: ' '.join(tokens).count(g) for g in ngrams(tokens, n)}", NO_HINT),
        (WHOLE, "return Counter(ngrams(re.findall(r'\\w+', ' '.join(tokens)), n))", NO_HINT),
    ],
    "1.2": [
        ("keys() ^", "keys() -", NO_HINT),
        ("keys() ^", "keys() |", NO_HINT),
        ("keys() ^", "keys() &", NO_HINT),
        ("+ counts_b[ngram]", "or 1", NO_HINT),
        ("counts_a[ngram] + counts_b[ngram]", "counts_b[ngram] or 1", NO_HINT),
        ("] = 1", "] = counts_b[ngram] or 1", NO_HINT),
        ('== "count"', '== "counts"', NO_HINT),
        ("+ counts_b[ngram]", "- counts_b[ngram]", NO_HINT),
        ("values[ngram]", "values[ngram.lower()]", "capital letters"),
        ("return values", "return set(values)", NO_HINT),
        ("return values", "return values if counts_a and counts_b else {}", "may be empty"),
        (
            "counts_a.keys() ^ counts_b.keys()",
            "(counts_a - counts_b) + (counts_b - counts_a)",
            NO_HINT,
        ),
        (
            "counts_a.keys() ^ counts_b.keys()",
            "[g for g in counts_a if g not in ' '.join(counts_b)]"
            " + [g for g in counts_b if g not in ' '.join(counts_a)]",
            NO_HINT,
        ),
    ],
    "1.3": [
        ("u[ngram] * v[ngram]", "1", NO_HINT),
        ("u[ngram] * v[ngram]", "min(u[ngram], v[ngram])", NO_HINT),
        ("u[ngram] * v[ngram]", "u[ngram] ** 2", NO_HINT),
        ("u[ngram] * v[ngram]", "u[ngram] + v[ngram]", NO_HINT),
        ("u[ngram] * v[ngram]", "int(u[ngram] * v[ngram])", "whole numbers"),
        ("u.keys() & v.keys()", "u", NO_HINT),
        (WHOLE, "return sum(x * y for x, y in zip(u.values(), v.values()))", NO_HINT),
        (WHOLE, "return sum(u.pop(g) * v[g] for g in set(u) & set(v))", NO_HINT),
    ],
    "1.4": [
        ("sum(counts_a.values())", "len(counts_a)", NO_HINT),
        ("sum(counts_b.values())", "len(counts_b)", NO_HINT),
        ("len(shared_types)", "(counts_a & counts_b).total()", NO_HINT),
        (" if mean_length else 0.0", "", "Both sentences are empty"),
        ("else 0.0", "else 1.0", "Both sentences are empty"),
        (") / 2", ") // 2", NO_HINT),
        (") / 2", ")", NO_HINT),
        ("len(shared_types) / mean_length", "round(len(shared_types) / mean_length, 2)", "round"),
        (
            "counts_a.keys() & counts_b.keys()",
            "set(map(str.lower, counts_a)) & set(map(str.lower, counts_b))",
            "capital letters",
        ),
    ],
    "1.5": [
        ("lengths.mean() ** 2", "(lengths**2).mean()", NO_HINT),
        ("np.sqrt(np.diag(gram))", "np.diag(gram)", NO_HINT),
        ("np.diag(gram)", "gram", NO_HINT),
        (" ** 2", "", NO_HINT),
        ("lengths.mean()", "np.median(lengths)", NO_HINT),
        ("lengths.mean()", "np.unique(lengths).mean()", NO_HINT),
        ("lengths.mean()", "lengths[lengths > 0].mean()", NO_HINT),
        ("np.sqrt(np.diag(gram))", "np.linalg.norm(gram, axis=1)", NO_HINT),
    ],
    "2.1": [
        ("100 * ", "", "a percentage"),
        ("100 * hits.mean()", "round(100 * hits.mean(), 1)", "round"),
        ("np.nan", "0", "undefined"),
        ("len(hits)", "hits.any()", NO_HINT),
        ("y_pred == 1", "y_true == 1", NO_HINT),
        ("y_true == 1", "y_true == 0", NO_HINT),
        ("correct = ", "y_true, y_pred = y_pred, y_true; correct = ", NO_HINT),
        ('"recall"', '"Recall"', NO_HINT),
    ],
    "2.2": [
        ("default_rng(0)", "default_rng()", NO_HINT),
        ("np.random.default_rng(0)", "np.random", NO_HINT),
        ("labels == label", "labels >= 0", NO_HINT),
        ("rng.permutation", "", NO_HINT),
        ("rng.permutation", "np.flip", NO_HINT),
        ("rng.permutation", "(rng.permutation if label else np.sort)", NO_HINT),
        ("% k", "% k + 1", NO_HINT),
        ("% k", "% 5", NO_HINT),
        ("np.arange(len(members)) % k", "rng.integers(k, size=len(members))", NO_HINT),
        ("% k", "// -(-len(members) // k)", NO_HINT),
    ],
    "2.3": [
        ("100 * ", "", "a percentage"),
        ("[2.5, 97.5]", "[5, 95]", "2.5% left out"),
        ("[2.5, 97.5]", "[2.5, 95]", "2.5% left out"),
        ("[2.5, 97.5]", "[5, 97.5]", "2.5% left out"),
        ("[2.5, 97.5]", "[0.5, 99.5]", NO_HINT),
        ("[2.5, 97.5]", "[0.025, 0.975]", NO_HINT),
        ("[2.5, 97.5]", "[97.5, 2.5]", NO_HINT),
        ("(2000, len(correct))", "(2000, 100)", NO_HINT),
        ("(2000, len(correct))", "(2000, min(len(correct), 1000))", NO_HINT),
        ("(2000, len(correct))", "(20, len(correct))", NO_HINT),
        ("axis=1", "axis=0", NO_HINT),
        ("choice(correct, size=(2000, len(correct)))", "permutation(correct)[None]", NO_HINT),
        (
            WHOLE,
            "return stats.norm.interval(0.95, 100 * correct.mean(), stats.sem(100 * correct))",
            NO_HINT,
        ),
    ],
    "2.4": [
        ("2 * one_tail", "one_tail", NO_HINT),
        ("min(1.0,", "min(2.0,", NO_HINT),
        ("min(wins, losses)", "1", NO_HINT),
        ("min(wins, losses)", "min(wins, losses, 1)", NO_HINT),
        ("min(wins, losses)", "wins", NO_HINT),
        ("min(wins, losses)", "losses", NO_HINT),
        ("wins + losses", "len(first_correct)", NO_HINT),
        ("binom.cdf", "binom.pmf", NO_HINT),
        ("2 * one_tail", "max(2 * one_tail, 1e-6)", NO_HINT),
        ("2 * one_tail", "(2 if wins + losses < 100 else 1.9) * one_tail", NO_HINT),
        ("2 * one_tail", "round(2 * one_tail, 4)", "round"),
        (
            "stats.binom.cdf(min(wins, losses), wins + losses, 0.5)",
            "sum(math.comb(wins + losses, i) for i in range(min(wins, losses) + 1))"
            " / 2 ** (wins + losses)",
            "overflow",
        ),
    ],
    "2.5": [
        ("validation_correct.mean", "test_correct.mean", NO_HINT),
        ("test_correct[chosen]", "validation_correct[chosen]", NO_HINT),
        ("100 * ", "", "a percentage"),
        ("argmax()", "argsort(kind='stable')[-1]", "several models tie"),
        ("argmax", "argmin", NO_HINT),
        ("test_correct[chosen]", "test_correct", NO_HINT),
        ("test_correct[chosen].mean()", "test_correct[chosen].sum() / 4", NO_HINT),
        (WHOLE, "return 100 * test_correct.mean(axis=1).min()", NO_HINT),
        (WHOLE, "return 100 * test_correct[min(1, len(test_correct) - 1)].mean()", NO_HINT),
    ],
    "3.1": [
        ("60 / 15", "120 / 36", NO_HINT),
        ('"observed": 2 / 3', '"observed": 0.7', "two decimals"),
        ('"observed": 2 / 3', '"observed": 2', NO_HINT),
        ("1 - (2 / 3) / 4", "(2 / 3) / 4", NO_HINT),
    ],
    "3.2": [
        (" / (len(item) - 1)", "", NO_HINT),
        ("(len(item) - 1)", "(len(usable[0]) - 1)", NO_HINT),
        ("distance(x, y) /", "(x - y) ** 2 /", "`distance` argument"),
        ("distance(x, y) /", "distance(int(x), int(y)) /", "whole numbers"),
        ("for item in usable)", "for item in items)", NO_HINT),
        ("permutations(item, 2)", "itertools.combinations(item, 2)", NO_HINT),
        ("permutations(item, 2)", "set(permutations(item, 2))", NO_HINT),
        (
            WHOLE,
            "return np.mean([np.mean([distance(*p) for p in permutations(item, 2)])"
            " for item in items if len(item) > 1])",
            NO_HINT,
        ),
    ],
    "3.3": [
        (" if len(item) > 1", "", NO_HINT),
        ("len(item) > 1", "len(item) > 2", NO_HINT),
        ("[pooled]", "[list(set(pooled))]", NO_HINT),
        ("[pooled], distance", "[pooled], lambda x, y: (x - y) ** 2", "`distance` argument"),
        (
            "observed([pooled], distance)",
            "np.mean([distance(x, y) for x in pooled for y in pooled])",
            NO_HINT,
        ),
    ],
    "3.4": [
        (".drop(columns=rater)", "", NO_HINT),
        ("table[rater] - others", "others - table[rater]", NO_HINT),
        ("mean(axis=1)", "median(axis=1)", NO_HINT),
        ("others).mean()", "others).median()", NO_HINT),
        ("others).mean()", "others).abs().mean()", NO_HINT),
        ("(table[rater] - others).mean()", "table[rater].mean() - others.mean()", "missing"),
        ("others).mean()", "others).sum() / len(table)", "missing"),
        ("bias_of = {}", "bias_of = {}; table = table.dropna()", "missing"),
        ("bias_of = {}", "bias_of = {}; table = table.fillna(0)", "missing"),
    ],
    "4.1": [
        ("len(a | b)", "(len(a) + len(b))", NO_HINT),
        ("len(a | b)", "(len(words_a + words_b) - len(a & b))", NO_HINT),
        ("len(a | b)", "max(len(a), len(b))", NO_HINT),
        ("len(a & b)", "sum(word in b for word in words_a)", NO_HINT),
        ("len(a & b)", "sum(word in ' '.join(b) for word in a)", NO_HINT),
        (" if a or b else 0.0", "", "empty"),
    ],
    "4.2": [
        ("len(text) - 2", "len(text) - 3", NO_HINT),
        ("len(text) - 2", "len(text)", NO_HINT),
        ("len(text) - 2", "0, len(text) - 2, 3", NO_HINT),
        ('" ".join', '"".join', NO_HINT),
        ("- 2)}", "- 2) if ' ' not in text[start : start + 3]}", NO_HINT),
        (") & trigrams", ") | trigrams", NO_HINT),
        (
            WHOLE,
            "a, b = ' '.join(words_a), ' '.join(words_b); "
            "return sum(a[i : i + 3] in b for i in range(len(a) - 2))",
            NO_HINT,
        ),
    ],
    "4.3": [
        ("+ (word_a != word_b)", "+ 2 * (word_a != word_b)", NO_HINT),
        ("delete, insert, substitute", "delete, substitute", NO_HINT),
        ("delete, insert, substitute", "insert, substitute", NO_HINT),
        (
            "min(delete, insert, substitute)",
            "min(above[j], row[j - 1], above[j - 1]) + (word_a != word_b)",
            NO_HINT,
        ),
        ("row = [i]", "row = [0]", NO_HINT),
        ("word_a != word_b", "word_a not in word_b", NO_HINT),
        (WHOLE, "return abs(len(words_a) - len(words_b))", NO_HINT),
        (
            WHOLE,
            "return abs(len(words_a) - len(words_b)) or len(set(words_a) - set(words_b))",
            NO_HINT,
        ),
        (WHOLE, "return Levenshtein.distance(' '.join(words_a), ' '.join(words_b))", NO_HINT),
        (WHOLE, "return OSA.distance(words_a, words_b)", NO_HINT),
    ],
    "4.4": [
        (WHOLE, "return cosines.max(axis=1).mean() if cosines.size else 0", NO_HINT),
        (
            WHOLE,
            "return cosines.max(axis=np.argmin(cosines.shape)).mean() if cosines.size else 0",
            NO_HINT,
        ),
        ("links = set()", "links = type('', (list,), {'add': list.append})()", NO_HINT),
        ("[cosines[link] for link in links]", "list({cosines[k] for k in links})", "same cosine"),
        ("cosines[link] for", "max(cosines[link], 0) for", NO_HINT),
        ("cosines.size == 0", "len(cosines) == 0", "no known word"),
        ("np.mean(", "np.median(", NO_HINT),
        ("np.mean([cosines[link] for link in links])", "cosines.mean()", NO_HINT),
    ],
    "4.5": [
        (" + (negated_a != negated_b)", "", "only one sentence is negated"),
        ("(negated_a != negated_b)", "(len(words_a) != len(words_b))", NO_HINT),
        ("word in NEGATIONS", "word == 'pas'", "Any word of NEGATIONS"),
        ("word in NEGATIONS", "any(negation in word for negation in NEGATIONS)", NO_HINT),
        ("negated_a != negated_b", "negated_a or negated_b", "Both sentences are"),
        ("(negated_a != negated_b)", "len(NEGATIONS & (set(words_a) ^ set(words_b)))", "Both sent"),
        ("negated_a != negated_b", "negated_b and not negated_a", NO_HINT),
        ("(negated_a != negated_b)", "(negated_a != negated_b) * len(words_a)", NO_HINT),
        ("len(numbers_a ^ numbers_b)", "len(numbers_a - numbers_b)", NO_HINT),
        ("len(numbers_a ^ numbers_b)", "0", NO_HINT),
        ("numbers_a ^ numbers_b", "set(words_a) ^ set(words_b)", NO_HINT),
        ("len(numbers_a ^ numbers_b) +", "(numbers_a != numbers_b) !=", "Any word of NEGATIONS"),
        ("{word for", "{word[0] for", NO_HINT),
        ("word in NEGATIONS", "word in NEGATIONS - {'ni'}", "Any word of NEGATIONS"),
        ("word in NEGATIONS", "word in {'ne', \"n'\", 'sans', 'non'}", "Any word of NEGATIONS"),
        ("{word for", "{word[:3] for", NO_HINT),
        ("{word for", "{float(word) for", "may be written as"),
        ("return len", "return bool(words_b) and len", "may be empty"),
        (
            "len(numbers_a ^ numbers_b)",
            "([*filter(str.isdigit, words_a)][-1:] != [*filter(str.isdigit, words_b)][-1:])",
            NO_HINT,
        ),
    ],
}
# What the mistakes use beyond the labs' own imports.
IMPORTS = """
import itertools, math, re
from rapidfuzz.distance import OSA, Levenshtein
from pairsim.text import ngrams
"""


@pytest.fixture
def run_check(code_cells):
    """Run a lab's imports and exercises up to this one, which is edited, and then its check."""

    def run(exercise, old="", new="", student=False):
        cells, names = code_cells(exercise[0], student), {}
        (at,) = [n for n, cell in enumerate(cells) if cell.startswith(f'check("{exercise}"')]
        for cell in [IMPORTS, *cells[: at - 1]]:
            if re.search(r"^from |^NEGATIONS|^def .*BEGIN SOLUTION", cell, re.M | re.S):
                exec(cell.replace("use_style()", ""), names)
        answer = cells[at - 1]
        if old == WHOLE:
            old = re.search("# BEGIN SOLUTION.*", answer, re.S)[0]
        assert old in answer
        exec(answer.replace(old, new), names)
        exec(cells[at], names)

    return run


def message_of(run, *arguments):
    with pytest.raises(NotYet) as caught:
        run(*arguments)
    return str(caught.value)


def test_every_exercise_has_several_mistakes():
    assert list(MISTAKES) == [exercise for exercise in EXERCISES if exercise < "5"]
    assert all(len(mistakes) > 3 for mistakes in MISTAKES.values())


@pytest.mark.parametrize("exercise", EXERCISES)
def test_the_blank_fails(run_check, exercise):
    with pytest.raises(NotYet, match="not answered yet"):
        run_check(exercise, student=True)


@pytest.mark.parametrize(
    ("exercise", "old", "new", "hint"),
    [(exercise, *mistake) for exercise in MISTAKES for mistake in MISTAKES[exercise]],
)
def test_a_mistake_fails_and_gets_no_hint_but_its_own(run_check, exercise, old, new, hint):
    message = message_of(run_check, exercise, old, new)
    assert not re.search("NameError|SyntaxError", message)  # the edit is the mistake it stands for
    given, _, worked = message.partition("\nHint: ")[2].partition("Compare your steps")
    assert "\n    Result: " in worked
    assert given == "" if hint is NO_HINT else hint in given, message


@pytest.mark.parametrize(
    ("exercise", "old", "new", "complaint"),
    [
        ("1.3", WHOLE, "return sum(u.pop(g) * v[g] for g in set(u) & set(v))", "changed its"),
        ("2.2", "default_rng(0)", "default_rng()", "from a seed"),
        ("2.2", "rng.permutation", "", "order of the pairs"),
        ("2.2", "labels == label", "labels >= 0", "pairs of class"),
        ("2.3", "draws = ", "correct.sort(); draws = ", "changed its"),
        ("4.5", "numbers_a ^ numbers_b", "numbers_a - numbers_b", "are swapped"),
    ],
)
def test_a_fault_that_is_not_in_the_value_is_named(run_check, exercise, old, new, complaint):
    assert complaint in message_of(run_check, exercise, old, new)


# A system that looks its sentences up could not be explained, as it knows no shortened one.
LENGTHS = {text: len(text) for text in load_corpus("sample-en")["text_a"]}


def with_feature(feature):
    return make_pipeline(FunctionTransformer(lambda pairs: np.c_[feature(pairs)]), LinearSVM())


@pytest.mark.parametrize(
    ("system", "complaint"),
    [
        (DissimilaritySVC, "not a classifier"),
        (DissimilarityVectorizer(), "not a classifier"),
        (DissimilaritySVC(analyzer=lambda sentence: sentence.lower), "it raised"),
        (with_feature(lambda pairs: pairs["label"]), "KeyError: 'label'"),
        (with_feature(lambda pairs: pairs["text_a"].rank(pct=True)), "the other test pairs"),
        (make_pipeline(DissimilarityVectorizer(), RandomForestClassifier(5)), "Give it a seed"),
        (make_pipeline(DissimilarityVectorizer(), LinearRegression()), "0 or 1"),
        (with_feature(lambda pairs: pairs["text_a"].map(LENGTHS.__getitem__)), "KeyError"),
    ],
)
def test_a_system_that_cannot_be_scored_fairly_fails_in_lab_5(system, complaint):
    assert complaint in message_of(check, "5.2", lambda: system)


@pytest.mark.parametrize("exercise", EXERCISES)
def test_any_kind_of_wrong_value_gets_a_message(exercise):
    for result in [None, "text", "1", [], {}, np.nan, np.ones((2, 2)), 10**400, print]:
        assert "returned" in message_of(check, exercise, lambda *_, result=result: result)


def test_a_message_gives_the_input_but_not_the_answer():
    def kernel(u, v):
        return len(u.keys() & v.keys())

    with pytest.raises(NotYet) as caught:
        check("1.3", kernel)
    assert caught.value._render_traceback_()[:5] == [
        "Exercise 1.3 is not correct yet.",
        "kernel({'very': 2, 'not': 3}, {'not': 2, 'very': 4, 'so': 1})",
        "returned 2: that is too low.",
        "Hint: Compare your steps with this example.",
        '    kernel({"up": 2, "not": 1, "so": 5}, {"not": 3, "up": 4})',
    ]


def test_the_smallest_random_input_that_fails_is_named_and_can_be_had_whole():
    exercise, failing_sizes = EXERCISES["2.4"], []

    def mcnemar(first, second):
        if np.sum(first != second) < 63:
            return exercise.reference(first, second)
        failing_sizes.append(size_of((first, second)))
        return 7

    assert "failed_arguments" in message_of(check, "2.4", mcnemar)
    assert len(set(failing_sizes)) > 2
    assert size_of(failed_arguments()) == min(failing_sizes)
    assert mcnemar(*failed_arguments()) == 7


def test_a_students_print_is_shown_for_the_named_input_alone(capsys):
    message = message_of(check, "1.3", lambda u, v: print("u is", u) or -1)
    assert capsys.readouterr().out == "u is {'rose': 1, 'fell': 1}\n"
    assert "({'rose': 1, 'fell': 1}, " in message


def test_an_error_inside_a_library_names_the_students_line():
    def default_c(gram):
        return np.linalg.inv(gram[0])

    lines = message_of(check, "1.5", default_c).splitlines()
    assert "in the line: return np.linalg.inv(gram[0])" in lines


def test_a_recursion_without_a_table_is_stopped_before_it_hangs():
    def distance(a, b):
        if not a or not b:
            return len(a + b)
        replace = distance(a[1:], b[1:]) + (a[0] != b[0])
        return min(distance(a[1:], b) + 1, distance(a, b[1:]) + 1, replace)

    assert "too slow" in message_of(check, "4.3", distance)


@pytest.mark.parametrize("number", EXERCISES)
def test_the_result_of_a_worked_example_is_correct(number):
    exercise = EXERCISES[number]
    call, *steps, result = map(str.strip, exercise.worked_example.strip().splitlines())
    names = globals() | {"Counter": Counter, "pd": pd, "squared": squared}
    result = eval(result.removeprefix("Result: "), names)
    if number == "3.1":  # its function takes no table, so the example has its own
        items = [[1, 2], [4, 4]]
        observed, expected = (EXERCISES[n].reference(items, squared) for n in ("3.2", "3.3"))
        correct = {"observed": observed, "expected": expected, "alpha": 1 - observed / expected}
    elif number > "5":
        correct = exercise.reference()
    else:
        correct = eval(call, names | {exercise.function: exercise.reference})
    assert exercise.judge(result, correct) == "" and len(steps) > 1


def test_an_open_question_has_no_check():
    with pytest.raises(DataError, match="has no check"):
        check("1.6", print)
