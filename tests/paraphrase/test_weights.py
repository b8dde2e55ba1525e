"""The learnt weightings of terms, and the weights of classes."""

import math
import pickle
from collections import Counter

import numpy as np
import pytest
from scipy import stats
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import SVC

from pairsim import DataError, DissimilaritySVC, DissimilarityVectorizer, LinearSVM


def idf_by_scikit_learn(sentences):
    model = TfidfVectorizer(analyzer=str.split).fit(sentences)
    return dict(zip(model.get_feature_names_out(), model.idf_ - 1, strict=True))


def entropy_by_scipy(sentences):
    counts = [Counter(sentence.split()) for sentence in sentences]
    return {
        term: 1 - stats.entropy([count[term] for count in counts]) / math.log(len(sentences))
        for term in set().union(*counts)
    }


@pytest.mark.parametrize(
    ("weighting", "reference"), [("idf", idf_by_scikit_learn), ("entropy", entropy_by_scipy)]
)
def test_weights_come_from_the_training_sentences_and_have_a_mean_of_one(
    weighting, reference, english_sample
):
    train, test = english_sample[:30], english_sample[30:60]
    model = DissimilarityVectorizer(weighting=weighting, analyzer=str.split, lex=False).fit(train)
    binary = DissimilarityVectorizer(analyzer=str.split, lex=False).fit(train)
    by_term = reference([*train.text_a, *train.text_b])
    weights = np.array([by_term[term] for term in model.get_feature_names_out()])
    weights /= weights[binary.transform(train).indices].mean()

    assert model.transform(train).data.mean() == pytest.approx(1)
    stored = pickle.loads(pickle.dumps(model))
    assert np.allclose(stored.transform(test).toarray(), binary.transform(test).toarray() * weights)


@pytest.mark.parametrize("weighting", ["idf", "entropy"])
def test_learnt_weights_need_a_fit_and_take_empty_sentences(weighting):
    pairs = [("a b", "a c"), ("", "")]
    model = DissimilarityVectorizer().fit(pairs).set_params(weighting=weighting)
    with pytest.raises(DataError, match="fit again"):
        model.transform(pairs)
    assert model.fit(pairs).transform(pairs).toarray().tolist() == [[1, 1, 0.5], [0, 0, 0]]
    assert model.fit_transform([("", "")]).toarray().tolist() == [[0]]


@pytest.fixture
def rare_class():
    rng = np.random.default_rng(0)
    y = np.where(rng.random(600) < 0.15, "yes", "no")
    return rng.normal(size=(600, 3)) + 0.6 * (y == "yes")[:, None], y


@pytest.mark.parametrize("class_weight", ["balanced", {"yes": 4}, {"yes": 0.05, "no": 0.01}])
def test_class_weights_act_as_in_scikit_learns_exact_solver(class_weight, rare_class):
    X, y = rare_class
    ours = LinearSVM(class_weight=class_weight).fit(X, y)
    exact = SVC(kernel="linear", C=ours.C_, class_weight=class_weight).fit(X, y)
    assert np.allclose(ours.decision_function(X), exact.decision_function(X), atol=0.05)
    assert set(ours.predict(X)) == {"yes", "no"}
    assert set(LinearSVM().fit(X, y).predict(X)) == {"no"}


def test_balanced_classes_equal_the_same_sample_weights(english_sample):
    y = english_sample.label
    weights = len(y) / (2 * y.map(y.value_counts()))
    balanced = DissimilaritySVC(C=0.1, class_weight="balanced").fit(english_sample, y)
    weighted = DissimilaritySVC(C=0.1).fit(english_sample, y, sample_weight=weights)
    assert np.allclose(balanced.coef_, weighted.coef_)


def test_balanced_classes_count_the_weights_of_their_pairs(rare_class):
    X, y = rare_class
    weights = np.where(y == "yes", 3.0, 1.0)
    even = np.where(y == "yes", 1 / np.sum(y == "yes"), 1 / np.sum(y == "no")) * weights.sum() / 2
    balanced = LinearSVM(C=1, class_weight="balanced").fit(X, y, weights)
    assert np.allclose(balanced.coef_, LinearSVM(C=1).fit(X, y, even).coef_)


@pytest.mark.parametrize("wrong", ["auto", 3, {"maybe": 2}, {"yes": -1}, {"yes": np.nan}])
def test_a_faulty_class_weight_is_refused(wrong, rare_class):
    with pytest.raises(DataError, match="class_weight"):
        LinearSVM(class_weight=wrong).fit(*rare_class)
