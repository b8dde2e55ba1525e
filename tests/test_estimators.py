"""What every estimator promises: scikit-learn's conventions, and clear errors."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn import config_context
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline

import pairsim
from pairsim import DataError

TRANSFORMERS = ["DissimilarityVectorizer", "LexicalOverlap", "SimilarityFeatures"]
PREDICTORS = ["DissimilaritySVC", "SimilarityForest"]
COMBINED = ["CombinedClassifier", "CombinedRegressor"]


def output(model, X):
    result = model.predict(X) if hasattr(model, "predict") else model.transform(X)
    return result.toarray() if sparse.issparse(result) else result


@pytest.fixture
def few(english_sample):
    return english_sample.head(40)


@pytest.mark.parametrize("name", TRANSFORMERS + PREDICTORS)
def test_clones_pickles_and_lists_of_pairs_give_the_same_output(name, few):
    model = getattr(pairsim, name)(language="en")
    with pytest.raises(NotFittedError):
        output(model, few)
    expected = output(model.fit(few, few.label), few)
    as_list = list(zip(few.text_a, few.text_b, strict=True))
    assert np.array_equal(output(clone(model).fit(as_list, list(few.label)), as_list), expected)
    assert np.array_equal(output(pickle.loads(pickle.dumps(model)), np.array(as_list)), expected)
    assert np.allclose(output(model, as_list[3:4]), expected[3:4], atol=1e-6)


@pytest.mark.parametrize("name", TRANSFORMERS)
def test_transformers_name_their_columns_and_work_in_a_pipeline(name, few):
    pipeline = make_pipeline(getattr(pairsim, name)(), LogisticRegression(max_iter=2000))
    pipeline.fit(few, few.label)
    assert len(set(pipeline[:-1].get_feature_names_out())) == pipeline[-1].coef_.shape[1]


@pytest.mark.parametrize("name", TRANSFORMERS + PREDICTORS + COMBINED)
def test_iterators_random_states_and_labels_of_object_dtype_are_taken(name, few):
    def result(X, y):
        model = getattr(pairsim, name)()
        if "random_state" in model.get_params():
            model.set_params(random_state=np.random.RandomState(3))
        if name in TRANSFORMERS:
            return sparse.csr_matrix(model.fit_transform(X(), y)).toarray()
        return model.fit(X(), y).predict(X())

    loose = result(lambda: zip(few.text_a, few.text_b, strict=True), few.label.astype(object))
    plain = result(lambda: few, few.label)
    assert loose.dtype == plain.dtype and np.array_equal(loose, plain)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", TRANSFORMERS + PREDICTORS + COMBINED)
def test_pandas_output_changes_no_answer_and_a_pickle_holds_nothing_of_scikit_learn(name, few):
    expected = output(getattr(pairsim, name)().fit(few, few.label), few)
    with config_context(transform_output="pandas"):
        model = getattr(pairsim, name)().fit(few, few.label)
        assert np.array_equal(output(model, few), expected)
    stored = pickle.dumps(model)
    assert b"sklearn" not in stored
    assert np.array_equal(output(pickle.loads(stored), few), expected)


def test_a_stored_forest_gives_the_very_answers_and_importances(few, english_sample):
    model = pairsim.SimilarityForest("en").fit(few, np.random.default_rng(0).random(40))
    stored = pickle.loads(pickle.dumps(model))
    assert np.array_equal(stored.predict(english_sample), model.predict(english_sample))
    assert np.array_equal(stored.forest_.feature_importances_, model.forest_.feature_importances_)


@pytest.mark.parametrize("name", PREDICTORS + COMBINED)
def test_the_heavier_of_two_contrary_labels_wins(name, few):
    twice, y = pd.concat([few, few]), np.r_[few.label, 1 - few.label]
    for weights, winner in (([20, 1], few.label), ([0, 20], 1 - few.label)):
        model = getattr(pairsim, name)().fit(twice, y, sample_weight=np.repeat(weights, 40))
        if name == "CombinedClassifier" and all(weights):
            continue  # each held-out pair is contradicted by its copy: nothing to calibrate on
        assert np.mean(model.predict(few).round() == winner) > 0.9
    for wrong in ([1] * 79, [-1] + [1] * 79, [0] * 80, [np.nan] * 80):
        with pytest.raises(DataError, match="sample_weight"):
            model.fit(twice, y, sample_weight=wrong)


def test_grid_search_scores_as_cross_val_score_does(few):
    search = GridSearchCV(pairsim.DissimilaritySVC(), {"ngram": [1, 2]}, cv=3).fit(few, few.label)
    alone = cross_val_score(pairsim.DissimilaritySVC(ngram=2), few, few.label, cv=3)
    assert search.cv_results_["mean_test_score"][1] == pytest.approx(alone.mean())


@pytest.mark.parametrize("name", TRANSFORMERS + PREDICTORS)
@pytest.mark.parametrize(
    ("X", "message"),
    [
        ([], "no pairs"),
        (None, "sequence of pairs"),
        (["ab", "cd"], "Row 0"),
        ([("a", "b"), ("c", None)], "Row 1"),
        ([("a", "b"), ("a", "b", "c")], "Row 1"),
        (pd.DataFrame({"text_a": ["a", "b"], "text_b": ["c", np.nan]}), "Row 1"),
        (pd.DataFrame({"first": ["a"], "second": ["b"]}), "text_a and text_b"),
    ],
)
def test_bad_pairs_are_refused(name, X, message):
    with pytest.raises(DataError, match=message):
        getattr(pairsim, name)().fit(X, [0, 1])


@pytest.mark.parametrize(
    ("name", "options", "y", "message"),
    [
        ("DissimilaritySVC", {}, [1, 1], "two classes"),
        ("DissimilaritySVC", {}, [1, 0, 1], "each of 2 pairs"),
        ("DissimilaritySVC", {}, [1, None], "Row 1"),
        ("DissimilaritySVC", {"C": 0}, [1, 0], "positive"),
        ("DissimilaritySVC", {"ngram": 0}, [1, 0], "ngram"),
        ("DissimilaritySVC", {"weighting": "tf"}, [1, 0], "weighting"),
        ("SimilarityForest", {}, [1, "high"], "Row 1"),
        ("SimilarityForest", {}, [np.inf, 1], "Row 0"),
        ("SimilarityForest", {"vectors": 3}, [1, 0], "vectors"),
    ],
)
def test_bad_targets_and_options_are_refused(name, options, y, message):
    with pytest.raises(DataError, match=message):
        getattr(pairsim, name)(**options).fit([("a b", "a c"), ("d", "e")], y)


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, pairsim; print(*{'numpy', 'pandas', 'sklearn'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
    assert all(getattr(pairsim, name).__name__ == name for name in pairsim.__all__)
