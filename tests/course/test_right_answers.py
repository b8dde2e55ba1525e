"""A right answer passes its check in any style, and the lab then runs on it."""

import math
import random
import re
import statistics
import warnings
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations

import matplotlib
import numpy as np
import pandas as pd
import pytest
from nltk import edit_distance, everygrams, ngrams
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pairsim import DissimilaritySVC, DissimilarityVectorizer, alpha
from pairsim.course import check
from pairsim.course.exercises import EXERCISES
from pairsim.text import negations

NEGATIONS = negations("fr")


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
    numbers_a, numbers_b = (re.findall(r"\d+", " ".join(side)) for side in (a, b))
    return numbers_a != numbers_b or NEGATIONS.isdisjoint(a) != NEGATIONS.isdisjoint(b)


def trigrams(words):
    return set(everygrams(" ".join(words), 3, 3))


LIBRARY_ANSWERS = {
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


def counter_dissimilarity(a, b, weighting):
    total = a + b
    return Counter({g: total[g] if weighting == "count" else 1 for g in total if not a[g] * b[g]})


def tallied_scores(truth, predicted):
    n = Counter(zip(truth, predicted, strict=True))
    return {
        "accuracy": 100 * (n[0, 0] + n[1, 1]) / n.total(),
        "precision": 100 * n[1, 1] / sum(predicted) if any(predicted) else float("nan"),
        "recall": 100 * n[1, 1] / sum(truth) if any(truth) else float("nan"),
    }


def dealt_folds(labels, k):
    order = sorted(random.Random(0).sample(range(len(labels)), len(labels)), key=labels.__getitem__)
    return np.argsort(order) % k


def sorted_draws(right):
    rng = np.random.default_rng(1)
    draws = sorted(
        100 * right[rng.integers(len(right), size=len(right))].mean() for _ in range(2000)
    )
    return [draws[50], draws[1949]]


def counted_mcnemar(a, b):
    n, k = int((a ^ b).sum()), int((a & ~b).sum())
    return sum(math.comb(n, i) for i in range(n + 1) if abs(2 * i - n) >= abs(2 * k - n)) / 2**n


def rating_by_rating(items, distance):
    means = []
    for item in items:
        for i, x in enumerate(item):
            if others := item[:i] + item[i + 1 :]:
                means.append(sum(distance(x, y) for y in others) / len(others))
    return sum(means) / len(means)


def counted_expected(items, distance):
    n = Counter(x for item in items if len(item) > 1 for x in item)
    return sum(n[x] * n[y] * distance(x, y) for x in n for y in n) / (n.total() * (n.total() - 1))


def looped_biases(table):
    gaps = {name: [] for name in table.columns}
    for item in table.index:
        row = table.loc[item].dropna()
        for name in row.index if len(row) > 1 else []:
            gaps[name].append(row[name] - row.drop(name).mean())
    return {name: np.mean(gaps[name]) for name in gaps}


def recursive_distance(a, b):
    @cache
    def between(i, j):
        if not (i and j):
            return i + j
        replace = between(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(replace, between(i - 1, j) + 1, between(i, j - 1) + 1)

    return between(len(a), len(b))


def linked_cwasa(cosines):
    if 0 in cosines.shape:
        return 0
    links = {(i, row.index(max(row))): max(row) for i, row in enumerate(cosines.tolist())}
    links |= {(col.index(max(col)), j): max(col) for j, col in enumerate(cosines.T.tolist())}
    return sum(links.values()) / len(links)


def counted_conflict(a, b):
    figures = [Counter(filter(str.isdigit, side)) for side in (a, b)]
    negated = [len(NEGATIONS & set(side)) > 0 for side in (a, b)]
    return 0.5 * (figures[0] != figures[1]) + abs(negated[0] - negated[1])


def zipped_trigrams(words):
    text = " ".join(words)
    return Counter(zip(text, text[1:], text[2:], strict=False))


# With loops and Counters, where the answers above lean on libraries.
PLAIN_ANSWERS = {
    "1.1": lambda tokens, n: Counter(
        map(" ".join, zip(*(tokens[i:] for i in range(n)), strict=False))
    ),
    "1.2": counter_dissimilarity,
    "1.3": lambda u, v: sum(value * v[g] for g, value in u.items() if g in v),
    "1.4": lambda a, b: len(a & b) / ((a + b).total() / 2) if a or b else 0,
    "1.5": lambda gram: (sum(math.sqrt(row[i]) for i, row in enumerate(gram)) / len(gram)) ** -2,
    "2.1": tallied_scores,
    "2.2": dealt_folds,
    "2.3": sorted_draws,
    "2.4": counted_mcnemar,
    "2.5": lambda v, t: 100 * t[np.argsort(-v.sum(axis=1), kind="stable")[0]].sum() / t.shape[1],
    "3.1": lambda: {"observed": 4 / 6, "expected": 120 / 30, "alpha": 5 / 6},
    "3.2": rating_by_rating,
    "3.3": counted_expected,
    "3.4": looped_biases,
    "4.1": lambda a, b: len(Counter(a) & Counter(b)) / max(len(Counter(a + b)), 1),
    "4.2": lambda a, b: len(zipped_trigrams(a) & zipped_trigrams(b)),
    "4.3": recursive_distance,
    "4.4": linked_cwasa,
    "4.5": counted_conflict,
}


def tallied_ngrams(tokens, n):
    counts = defaultdict(int)
    while len(tokens) >= n:
        counts[" ".join(tokens[:n])] += 1
        tokens.pop(0)
    return counts


def popped_dissimilarity(a, b, weighting):
    for ngram in set(a) & set(b):
        del a[ngram], b[ngram]
    a.update(b)
    return pd.Series(a if weighting == "count" else dict.fromkeys(a, 1.0), dtype=float)


def divided_scores(truth, predicted):
    hits = (truth * predicted).sum()  # NumPy warns of 0 / 0, and gives NaN
    return {
        "accuracy": (truth == predicted).mean() * 100,
        "precision": hits / predicted.sum() * 100,
        "recall": hits / truth.sum() * 100,
    }


def split_folds(labels, k):
    rng, folds = np.random.RandomState(42), np.zeros(len(labels))
    for label in (1, 0):
        members = np.where(labels == label)[0]
        rng.shuffle(members)
        for fold, rows in enumerate(np.array_split(members, k)):
            folds[rows] = fold
    return folds


def scipy_bootstrap(right):
    options = {"n_resamples": 2000, "method": "percentile", "random_state": 0}
    return stats.bootstrap([100.0 * right], np.mean, **options).confidence_interval


def upper_tail_mcnemar(a, b):
    n, k = np.sum(a != b), max(np.sum(a & ~b), np.sum(b & ~a))
    return np.clip(2 * (1 - stats.binom.cdf(k - 1, n, 0.5)), 0, 1)


def looped_accuracy(validation, test):
    best = 0
    for model in range(len(validation)):
        if sum(validation[model]) > sum(validation[best]):
            best = model
    return list(test[best]).count(True) / len(test[best]) * 100


def summed_distances(values, distance):
    return np.vectorize(distance)(*np.meshgrid(values, values)).sum()


def matrix_observed(items, distance):
    usable = [item for item in items if len(item) >= 2]
    total = sum(summed_distances(item, distance) / (len(item) - 1) for item in usable)
    return total / len(np.concatenate(usable))


def matrix_expected(items, distance):
    pooled = sum((item for item in items if len(item) >= 2), [])
    return summed_distances(pooled, distance) / len(pooled) / (len(pooled) - 1)


def array_biases(table):
    values = table.to_numpy()
    return {
        name: np.nanmean(values[:, i] - np.nanmean(np.delete(values, i, axis=1), axis=1))
        for i, name in enumerate(table)
    }


def searched_trigrams(a, b):
    a, b = " ".join(a), " ".join(b)
    return sum(trigram in b for trigram in set(re.findall("(?=(...))", a)))


def table_distance(a, b):
    table = np.add.outer(np.arange(len(a) + 1.0), np.arange(len(b) + 1.0))
    for i, j in np.ndindex(len(a), len(b)):
        if a[i] == b[j]:
            table[i + 1, j + 1] = table[i, j]
        else:
            table[i + 1, j + 1] = 1 + min(table[i, j], table[i, j + 1], table[i + 1, j])
    return table[-1, -1]


def mutual_cwasa(cosines):
    if min(cosines.shape) == 0:
        return 0.0
    one_way = [j for j, i in enumerate(cosines.argmax(0)) if cosines[i].argmax() != j]
    return statistics.fmean([*cosines.max(1), *cosines.max(0)[one_way]])


def cautious_conflict(a, b):
    """A number that only one sentence gives is no conflict here."""
    numbers_a, numbers_b = ({w for w in side if w.isnumeric()} for side in (a, b))
    clash = bool(numbers_a - numbers_b and numbers_b - numbers_a)
    return (clash + (bool(NEGATIONS & set(a)) ^ bool(NEGATIONS & set(b)))) / (len(a + b) + 1)


# These use up their arguments, print, warn, or give floats for whole numbers.
UNTIDY_ANSWERS = {
    "1.1": tallied_ngrams,
    "1.2": popped_dissimilarity,
    "1.3": lambda u, v: print(u, v) or float(sum(u.get(g, 0) * v.get(g, 0) for g in {**u, **v})),
    "1.4": lambda a, b: np.nan_to_num(np.float64(len(a & b)) / np.mean([a.total(), b.total()])),
    "1.5": lambda gram: np.float32(np.mean(gram.diagonal() ** 0.5) ** -2),
    "2.1": divided_scores,
    "2.2": split_folds,
    "2.3": scipy_bootstrap,
    "2.4": upper_tail_mcnemar,
    "2.5": looped_accuracy,
    "3.1": lambda: pd.Series({"observed": 0.667, "expected": 4.0, "alpha": 0.8325}),
    "3.2": matrix_observed,
    "3.3": matrix_expected,
    "3.4": array_biases,
    "4.1": lambda a, b: len(np.intersect1d(a, b)) / len(np.union1d(a, b)) if a + b else 0,
    "4.2": searched_trigrams,
    "4.3": table_distance,
    "4.4": mutual_cwasa,
    "4.5": cautious_conflict,
}
STYLES = {"libraries": LIBRARY_ANSWERS, "loops": PLAIN_ANSWERS, "untidy": UNTIDY_ANSWERS}


def test_every_check_of_the_first_four_labs_has_an_answer_in_each_style(code_cells):
    code = "\n".join(cell for lab in "1234" for cell in code_cells(lab))
    in_labs = re.findall(r'check\("(.*?)"', code)
    assert in_labs == [exercise for exercise in EXERCISES if exercise < "5"]
    assert all(list(answers) == in_labs for answers in STYLES.values())


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("exercise", PLAIN_ANSWERS)
def test_a_right_answer_passes_and_nothing_else_is_said(exercise, style, capsys, recwarn):
    check(exercise, STYLES[style][exercise])
    assert capsys.readouterr().out == f"Exercise {exercise} passed.\n"
    assert [w for w in recwarn if w.category is RuntimeWarning] == []


def test_the_bootstrap_passes_with_any_seed():
    exercise = EXERCISES["2.3"]
    for case in exercise.cases:
        for seed in range(100):
            assert exercise.judge(binomial_interval(*case.arguments, seed), case.expected) == ""


def kinds(value):
    """The types in a value, such as {"list", "list of str"}."""
    if isinstance(value, pd.DataFrame):
        return {f"DataFrame of {kind} by {value.index.inferred_type}" for kind in value.dtypes}
    if isinstance(value, np.ndarray):
        return {f"{value.ndim}-dimensional array of {value.dtype}"}
    if isinstance(value, list):
        return {"list", *(f"list of {kind}" for item in value for kind in kinds(item))}
    return {type(value).__name__}


def run_lab(cells, answers):
    """Run a lab on the sample with these answers; give the types that it passed to each."""
    names, passed = {}, {}

    def watched(exercise):
        def answer(*arguments):
            found = {(n, kind) for n, value in enumerate(arguments) for kind in kinds(value)}
            passed.setdefault(exercise, set()).update(found)
            return answers[exercise](*arguments)

        return answer

    matplotlib.use("agg")
    for cell in cells:
        if call := re.match(r'check\("(.*)", (\w+)\)', cell):
            names[call[2]] = watched(call[1])
        else:
            exec(cell.replace("use_style()", ""), names)
        names["data"] = "sample"
    return passed


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("lab", "1234")
def test_a_lab_runs_on_other_answers_and_passes_them_the_types_of_the_check(code_cells, lab):
    passed = run_lab(code_cells(lab, student=True), UNTIDY_ANSWERS)
    assert set(passed) == {e for e in EXERCISES if e[0] == lab} - {"3.1"}
    for exercise, in_lab in passed.items():
        cases = [case.arguments for case in EXERCISES[exercise].cases]
        assert in_lab == {(n, k) for case in cases for n, v in enumerate(case) for k in kinds(v)}


@pytest.mark.parametrize(("raters", "holes"), [(2, 0), (3, 0), (3, 0.15), (8, 0.3)])
def test_raters_who_differ_only_by_constants_agree_without_their_biases(code_cells, raters, holes):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 4, (30, 1)) + np.arange(raters) % 3)
    table = table.mask(rng.random(table.shape) < holes)
    names = {"np": np, "pd": pd, "alpha": alpha, "biases": array_biases, "say": print}
    exec(next(cell for cell in code_cells("3") if "def without_biases" in cell), names)
    assert alpha(table, as_is=True) < 0.8  # as_is: such exact raters look like copies
    with warnings.catch_warnings(action="ignore"):  # NumPy's, of an item with one rating
        assert alpha(names["without_biases"](table), as_is=True) == pytest.approx(1, abs=1e-6)


def length_gap(pairs):
    return np.abs(pairs["text_a"].str.len() - pairs["text_b"].str.len()).to_frame()


@pytest.mark.parametrize(
    "system",
    [
        DissimilaritySVC(lex_weight=10),
        DissimilaritySVC(analyzer=str.split),
        make_pipeline(DissimilarityVectorizer(), LogisticRegression()),
        make_pipeline(FunctionTransformer(length_gap), RandomForestClassifier(5, random_state=0)),
    ],
)
def test_any_fair_system_passes_in_lab_5(system, capsys):
    check("5.2", lambda: system)
    assert capsys.readouterr().out == "Exercise 5.2 passed.\n"
