"""A kernel of one's own: `analyzer`, `lex_weight` and `explain`."""

import pickle
from collections import Counter
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer

from pairsim import DataError, DissimilaritySVC, DissimilarityVectorizer, LexicalOverlap
from pairsim.text import preprocess

KERNEL = [DissimilarityVectorizer, LexicalOverlap, DissimilaritySVC]
TWO = [("a b b", "a c"), ("d", "e")]


def trigrams(sentence):
    return [sentence[start : start + 3] for start in range(len(sentence) - 2)]


@pytest.fixture
def few(english_sample):
    return english_sample.head(40)


def test_an_analyzers_terms_are_counted_as_scikit_learn_counts_them(few):
    ours = DissimilarityVectorizer(weighting="count", analyzer=trigrams)
    vectors = ours.fit_transform(few).toarray()

    theirs = CountVectorizer(analyzer=trigrams).fit([*few.text_a, *few.text_b])
    a, b = theirs.transform(few.text_a).toarray(), theirs.transform(few.text_b).toarray()
    shared = (a > 0) & (b > 0)
    different = np.where(shared, 0, a + b)
    seen = different.any(axis=0)
    lex = shared.sum(axis=1) / ((a + b).sum(axis=1) / 2)

    assert list(ours.get_feature_names_out()) == [*theirs.get_feature_names_out()[seen], "<Lex>"]
    assert np.array_equal(vectors[:, :-1], different[:, seen])
    assert np.allclose(vectors[:, -1], lex)
    assert np.allclose(LexicalOverlap(analyzer=trigrams).fit_transform(few).ravel(), lex)


def test_an_analyzer_replaces_the_switches(few):
    default = DissimilaritySVC().fit(few, few.label)
    own = DissimilaritySVC(keep_stopwords=False, analyzer=lambda text: preprocess(text))
    own = clone(own).fit(few, few.label)
    assert np.array_equal(own.decision_function(few), default.decision_function(few))


@pytest.mark.parametrize("estimator", KERNEL)
def test_an_analyzer_with_bigrams_is_refused(estimator):
    with pytest.raises(DataError, match="let the analyzer return the n-grams"):
        estimator(ngram=2, analyzer=str.split).fit(TWO, [0, 1])


def test_a_model_stored_with_an_analyzer_and_bigrams_still_ignores_ngram():
    model = DissimilarityVectorizer(analyzer=str.split).fit(TWO)
    expected = model.transform(TWO).toarray()
    model.counter_ = replace(model.counter_, ngram=2)  # as release 0.4.0 stored it
    assert np.array_equal(model.set_params(ngram=2).transform(TWO).toarray(), expected)


def test_a_model_with_a_named_analyzer_can_be_pickled(few):
    model = DissimilaritySVC(analyzer=str.split).fit(few, few.label)
    stored = pickle.loads(pickle.dumps(model))
    assert np.array_equal(stored.decision_function(few), model.decision_function(few))


@pytest.mark.parametrize(
    ("analyzer", "names"),
    [
        (lambda text: pairwise(text.split()), ["('a', 'b')", "('a', 'c')", "('b', 'b')"]),
        (lambda text: np.array([len(text)]), ["3", "5"]),
        (lambda text: set(text.split()), ["b", "c", "d", "e"]),
        (lambda text: [], []),
    ],
)
def test_terms_may_be_tuples_or_numbers_in_any_collection(analyzer, names):
    vectorizer = DissimilarityVectorizer(analyzer=analyzer).fit(TWO)
    assert list(vectorizer.get_feature_names_out()) == [*names, "<Lex>"]


@pytest.mark.parametrize("estimator", KERNEL)
@pytest.mark.parametrize(
    ("analyzer", "message"),
    [
        ("char", "must be a function"),
        (str.lower, "list of terms, but for 'a b b'"),
        (lambda text: None, "list of terms"),
        (Counter, "list of terms"),
        (lambda text: [text.split()], r"\(list\)"),
        (lambda text: [None], "NoneType"),
    ],
)
def test_a_faulty_analyzer_is_refused(estimator, analyzer, message):
    with pytest.raises(DataError, match=message):
        estimator(analyzer=analyzer).fit(TWO, [0, 1])


def test_a_term_spelt_like_the_lex_column_stays_apart_from_it():
    pairs = [(r"a <Lex> \<Lex>", "a <intercept>"), ("d", "e")]
    model = DissimilaritySVC(analyzer=str.split).fit(pairs, [1, 0])
    table = model.explain(pairs[0])
    assert sorted(table.index[:-2]) == [r"\<Lex>", r"\<intercept>", r"\\<Lex>"]
    assert table.value["<Lex>"] == 1 / 2.5
    assert table.contribution.sum() == pytest.approx(model.decision_function(pairs)[0])


def test_lex_weight_multiplies_the_lex_column_alone(few):
    plain = DissimilarityVectorizer().fit_transform(few).toarray()
    heavy = DissimilarityVectorizer(lex_weight=5).fit_transform(few).toarray()
    assert np.array_equal(heavy[:, :-1], plain[:, :-1])
    assert np.allclose(heavy[:, -1], 5 * plain[:, -1])


@pytest.mark.parametrize("weight", ["2", None, -1, np.nan, np.inf])
def test_lex_weight_must_be_a_number(weight):
    with pytest.raises(DataError, match="lex_weight"):
        DissimilaritySVC(lex_weight=weight).fit(TWO, [0, 1])


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"lex": False},
        {"ngram": 2, "weighting": "count"},
        {"analyzer": trigrams, "lex_weight": 3},
    ],
)
def test_contributions_sum_to_the_decision_value(options, few, english_sample):
    model = DissimilaritySVC(**options).fit(few, few.label)
    rows = english_sample[35:45]
    pairs = [*zip(rows.text_a, rows.text_b, strict=True), ("", ""), ("same", "same")]
    sums = [model.explain(pair).contribution.sum() for pair in pairs]
    assert sums == pytest.approx(model.decision_function(pairs))


def test_explain_lists_unseen_terms_and_ends_with_lex_and_the_intercept():
    model = DissimilaritySVC(weighting="count").fit(TWO, [1, 0])
    table = model.explain(("x b b Zebra", "x"))
    assert list(table.columns) == ["value", "weight", "contribution"]
    assert list(table.index) == ["b", "Zebra", "<Lex>", "<intercept>"]
    assert list(table.value) == [2, 1, 0.4, 1]
    assert list(table.weight) == [model.coef_[0, 0], 0, model.coef_[0, -1], model.intercept_[0]]


def test_explain_takes_one_pair_in_any_form(few):
    model = DissimilaritySVC().fit(few, few.label)
    row = few.iloc[0]
    expected = model.explain((row.text_a, row.text_b))
    for pair in (row, dict(row), few.head(1), next(few.itertuples()), [row.text_a, row.text_b]):
        assert model.explain(pair).equals(expected)
    for wrong in (few, "ab", ("a", None), TWO):
        with pytest.raises(DataError, match="one pair"):
            model.explain(wrong)
