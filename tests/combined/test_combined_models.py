import os
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from scipy import special, stats
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.utils.class_weight import compute_sample_weight

from pairsim import CombinedClassifier, CombinedRegressor, DataError, load_corpus, protocol_splits
from pairsim.combined import learner
from pairsim.evaluation import pearson

both = pytest.mark.parametrize("model", [CombinedClassifier, CombinedRegressor])
real = pytest.mark.skipif("PAIRSIM_DATA" not in os.environ, reason="needs the real corpora")


@pytest.fixture(params=["exact", "approximate"])
def solver(request, monkeypatch):
    if request.param == "approximate":
        monkeypatch.setattr(learner, "EXACT_UP_TO", 1)


@pytest.fixture(scope="module")
def sample():
    pairs = load_corpus("sample-en").sample(80, random_state=0)
    return pairs[["text_a", "text_b"]].to_numpy(), pairs["label"].to_numpy()


def output(model, X):
    return model.predict_proba(X)[:, 1] if hasattr(model, "classes_") else model.predict(X)


@both
def test_the_order_of_the_sentences_changes_nothing(model, sample, solver):
    X, y = sample
    straight, swapped = model().fit(X[:60], y[:60]), model().fit(X[:60, ::-1], y[:60])
    assert np.ptp(output(straight, X)) > 0.1
    assert np.array_equal(output(straight, X), output(straight, X[:, ::-1]))
    assert np.array_equal(output(straight, X), output(swapped, X))


@both
def test_a_prediction_does_not_depend_on_the_other_pairs(model, sample):
    X, y = sample
    fitted = model().fit(X[:60], y[:60])
    one_by_one = [output(fitted, [pair])[0] for pair in X[60:65]]
    assert one_by_one == pytest.approx(output(fitted, X[60:])[:5])


@both
def test_clone_and_pickle_repeat_the_model(model, sample, solver):
    fitted = model(language="de", random_state=3).fit(*sample)
    expected = output(fitted, sample[0])
    assert np.array_equal(output(pickle.loads(pickle.dumps(fitted)), sample[0]), expected)
    assert np.array_equal(output(clone(fitted).fit(*sample), sample[0]), expected)


def test_grid_search_and_named_classes(sample):
    X, y = sample
    names = np.array(["other", "same"])[y]
    search = GridSearchCV(CombinedClassifier(), {"language": ["en", "sr"]}, cv=2).fit(X, names)
    probabilities = search.predict_proba(X)
    assert probabilities.sum(axis=1) == pytest.approx(1)
    assert list(search.predict(X)) == ["same" if p > 0.5 else "other" for p in probabilities[:, 1]]


def test_probabilities_are_near_the_true_ones(generated, solver):
    def truth(replaced):
        return 1 / (1 + np.exp(5 * (replaced - 0.5)))

    (X, replaced), (new, new_replaced) = generated(800), generated(300, seed=1)
    y = np.random.default_rng(5).random(800) < truth(replaced)
    probabilities = output(CombinedClassifier().fit(X, y), new)
    assert np.abs(probabilities - truth(new_replaced)).mean() < 0.08


@pytest.mark.parametrize("seed", range(3))
def test_on_100_pairs_the_curve_rises_stays_near_platts_and_keeps_its_labels(generated, seed):
    (X, replaced), (new, _) = generated(100, seed=seed), generated(200, seed=9)
    y = np.random.default_rng(seed).random(100) < special.expit(3 - 5 * replaced)
    model = CombinedClassifier().fit(X, y)
    platt = model.learner_.platt_log_odds(model.features_.transform(new))
    probabilities = output(model, new)
    assert (np.diff(probabilities[platt.argsort()]) >= 0).all()
    assert np.array_equal(model.predict(new), platt > 0)
    assert probabilities == pytest.approx(special.expit(platt), abs=0.1)


def test_balanced_weights_find_a_rare_class_as_often_as_the_other(generated, solver):
    (X, replaced), (new, new_replaced) = generated(600), generated(600, seed=1)
    chances = np.random.default_rng(5).random((2, 600))
    y, new_y = chances < special.expit(-4 * np.array([replaced, new_replaced]))
    assert CombinedClassifier().fit(X, y).predict(new)[new_y].mean() < 0.5
    balanced = CombinedClassifier().fit(X, y, compute_sample_weight("balanced", y))
    correct = balanced.predict(new) == new_y
    assert min(correct[new_y].mean(), correct[~new_y].mean()) > 0.6


def test_random_labels_give_no_confidence(generated, solver):
    y = np.random.default_rng(5).random(300) < 0.5
    model = CombinedClassifier().fit(generated(300)[0], y)
    assert np.abs(output(model, generated(100, seed=1)[0]) - 0.5).mean() < 0.08


def test_scores_are_learnt_on_their_own_scale(generated, solver):
    (X, replaced), (new, new_replaced) = generated(200), generated(100, seed=1)
    predicted = CombinedRegressor().fit(X, 100 + 50 * replaced).predict(new)
    assert np.abs(predicted - (100 + 50 * new_replaced)).mean() < 2
    assert 100 <= predicted.min() <= predicted.max() <= 150


def test_pairs_less_alike_than_any_in_training_are_not_paraphrases(generated):
    X, replaced = generated(400)
    close = replaced <= 0.5
    model = CombinedClassifier().fit(np.array(X)[close], replaced[close] < 0.4)
    assert not model.predict([("Yes", "No"), ("", X[0][0]), (X[0][0], X[1][0])]).any()


@both
@pytest.mark.parametrize(
    ("X", "y"),
    [
        ([("", "")] * 4, [0, 1, 0, 1]),
        ([("same", "same")] * 19 + [("!", "?")], [1] * 19 + [0]),
        ([("我喜欢猫", "我喜欢狗"), ("\0", "word " * 2000)], [1, 0]),
    ],
)
def test_degenerate_training_sets(model, X, y, solver):
    values = output(model(language="zh").fit(X, y), [*X, ("new words", "3 others")])
    assert ((values >= 0) & (values <= 1)).all()


@both
def test_word_vectors_reveal_synonyms_unseen_in_training(model):
    random = np.random.default_rng(0)
    words = ["".join(random.choice(list("abcdefghij"), 8)) for _ in range(120)]
    vectors = KeyedVectors(30)
    vectors.add_vectors(words, np.repeat(random.normal(size=(60, 30)), 2, axis=0))
    y = np.arange(60) % 2
    X = [(words[2 * i], words[2 * i + 1] if y[i] else words[2 * i - 1]) for i in range(60)]
    fitted = model(vectors=vectors).fit(X[:40], y[:40])
    assert np.array_equal(output(fitted, X[40:]) > 0.5, y[40:])


@both
def test_bad_input(model):
    X = [("a", "b"), ("c", "d")]
    with pytest.raises(NotFittedError):
        model().predict(X)
    with pytest.raises(DataError, match="Row 1 of X"):
        model().fit([("a", "b"), ("c", None)], [0, 1])
    with pytest.raises(DataError, match="one value for each"):
        model().fit(X, [0, 1, 1])
    with pytest.raises(DataError, match="ISO code"):
        model(language="English").fit(X, [0, 1])


@real
def test_cross_validation_on_the_msrp_training_set_is_accurate_and_calibrated():
    train = load_corpus("msrp").query("split == 'train'")
    y, folds = train["label"].to_numpy(), protocol_splits(train, "grouped", 5)
    p = cross_val_predict(CombinedClassifier(), train, y, cv=folds, method="predict_proba")[:, 1]
    assert np.mean((p > 0.5) == y) > 0.795
    hosmer_lemeshow = sum(
        (y[tenth] - p[tenth]).sum() ** 2 / (p[tenth].sum() * (1 - p[tenth].mean()))
        for tenth in np.array_split(p.argsort(), 10)
    )
    assert stats.chi2.sf(hosmer_lemeshow, 10) > 0.05  # Platt scaling alone gives 45, p < 0.001


@real
def test_the_french_dev_set():
    splits = dict(list(load_corpus("stsb-fr").groupby("split")))
    model = CombinedRegressor("fr").fit(splits["train"], splits["train"]["score"])
    assert pearson(model.predict(splits["dev"]), splits["dev"]["score"]) > 0.83
