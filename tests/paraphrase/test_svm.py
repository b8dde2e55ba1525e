"""`LinearSVM` against an exact solver, and against scikit-learn's conventions."""

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import linear_kernel
from sklearn.svm import SVC
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

import pairsim
from pairsim import DissimilarityVectorizer, LinearSVM

STOPS_EARLY = "liblinear stops at a tolerance of 0.01, and the check asks for 1e-7."
EXCEPTIONS = {
    "check_sample_weight_equivalence_on_dense_data": STOPS_EARLY,
    "check_sample_weight_equivalence_on_sparse_data": STOPS_EARLY,
}


@parametrize_with_checks([LinearSVM()], expected_failed_checks=lambda _: EXCEPTIONS)
def test_scikit_learns_estimator_checks(estimator, check):
    check(estimator)


def test_weights_equal_repeated_rows_within_the_solvers_tolerance():
    rng = np.random.default_rng(0)
    X, repeats = rng.normal(size=(200, 4)), rng.integers(0, 4, 200)
    y = X[:, 0] + rng.normal(size=200) > 0.5
    weighted = LinearSVM().fit(X, y, sample_weight=repeats)
    repeated = LinearSVM().fit(X.repeat(repeats, axis=0), y.repeat(repeats))
    assert np.allclose(weighted.decision_function(X), repeated.decision_function(X), atol=0.05)


@pytest.mark.parametrize(("lex_weight", "C"), [(40, 0.002), (10, 0.002), (30, 0.03), (1, 0.1)])
def test_predictions_on_msrp_are_those_of_the_exact_solver(lex_weight, C, real_corpus):
    train = real_corpus("msrp").query("split == 'train'")
    X = DissimilarityVectorizer(lex_weight=lex_weight).fit_transform(train)
    gram = linear_kernel(X)
    exact = SVC(kernel="precomputed", C=C).fit(gram, train.label).predict(gram)
    assert np.mean(LinearSVM(C).fit(X, train.label).predict(X) != exact) <= 0.005


@pytest.mark.parametrize("C", [1e-4, 0.002, 0.1])
def test_a_large_intercept_is_not_penalised_when_c_is_small(C):
    rng = np.random.default_rng(0)
    y = rng.random(1000) < 0.6
    X = 10 + (rng.normal(size=(1000, 2)) + y[:, None]) * 3
    ours = LinearSVM(C).fit(X, y)
    exact = SVC(kernel="linear", C=C).fit(X, y)
    assert np.mean(ours.predict(X) != exact.predict(X)) <= 0.005


def test_sparse_indices_may_have_64_bits():
    X = DictVectorizer().fit_transform([{"a": 1}, {"b": 1}, {"a": 2}, {"b": 2}])
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    assert LinearSVM().fit(X, [0, 1, 0, 1]).predict(X).tolist() == [0, 1, 0, 1]
    assert X.indices.dtype == np.int64


@pytest.mark.parametrize("name", ["LinearSVM", "DissimilaritySVC", "CombinedClassifier"])
def test_a_classifiers_tags_say_what_it_takes(name):
    tags = get_tags(getattr(pairsim, name)())
    assert not tags.classifier_tags.multi_class
    assert tags.input_tags.sparse == (name == "LinearSVM")
    assert tags.input_tags.string == (name != "LinearSVM")
