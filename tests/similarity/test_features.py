import nltk
import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from sklearn.ensemble import RandomForestRegressor
from sklearn.model_selection import ShuffleSplit

from pairsim import SimilarityFeatures, SimilarityForest
from pairsim.similarity.features import COLUMNS, pair_features
from pairsim.similarity.regression import repeated_splits
from pairsim.text import preprocess


@pytest.fixture(scope="module")
def vectors():
    words = ["the", "cat", "cats", "run", "café", "eau", "not"]
    made = KeyedVectors(5)
    made.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 5)))
    return made


def naive(pair, vectors):
    def words(sentence, keep_stopwords=True):
        return preprocess(sentence, False, keep_stopwords, False, True, "fr")

    def over(top, bottom):
        return top / bottom if bottom else 0

    a, b = map(words, pair)
    A, B, shared = set(a), set(b), len(set(a) & set(b))
    text_a, text_b = " ".join(a), " ".join(b)
    wavg = cwasa = 0
    u, v = ([word for word in side if word in vectors] for side in (a, b))
    if u and v:
        wavg = vectors.cosine_similarities(vectors[u].mean(0), [vectors[v].mean(0)])[0]
        links = {(word, vectors.most_similar_to_given(word, v)) for word in u}
        links |= {(vectors.most_similar_to_given(word, u), word) for word in v}
        cwasa = np.mean([vectors.similarity(*link) for link in links])
    return [
        len(set(words(pair[0], keep_stopwords=False)) & B),
        over(shared, len(A)),
        over(shared, len(B)),
        len(a) - len(b),
        over(len("".join(a)), len(a)) - over(len("".join(b)), len(b)),
        *(len(set(nltk.ngrams(text_a, n)) & set(nltk.ngrams(text_b, n))) for n in (2, 3)),
        over(shared, (len(A) * len(B)) ** 0.5),
        over(2 * shared, len(A) + len(B)),
        over(shared, len(A | B)),
        nltk.edit_distance(text_a, text_b),
        nltk.edit_distance(a, b),
        wavg,
        cwasa,
    ]


@pytest.mark.filterwarnings("error")
def test_features_equal_those_of_nltk_and_gensim(random_pairs, vectors):
    expected = [naive(pair, vectors) for pair in random_pairs]
    model = SimilarityFeatures(vectors=vectors).fit(random_pairs)
    assert np.allclose(model.transform(random_pairs), expected, atol=1e-5)


def test_one_pair_gives_the_named_features_with_gensims_vectors(vectors):
    features = pair_features(["le", "cat", "run"], ["le", "café", "cats"], {"le"}, vectors)
    assert list(features) == COLUMNS
    expected = naive(("le cat run", "le café cats"), vectors)
    assert list(features.values()) == pytest.approx(expected, abs=1e-5)


def test_cwasa_ignores_word_order_and_keeps_accented_words(vectors):
    pairs = [("cat run café", "not cats"), ("café cat run", "cats not"), ("café", "Café")]
    cwasa = SimilarityFeatures(vectors=vectors).fit_transform(pairs)[:, -1]
    assert cwasa[0] == cwasa[1]
    assert cwasa[2] == pytest.approx(1)


def test_a_text_too_small_for_word_vectors_scores_zero():
    assert not SimilarityFeatures().fit_transform([("", "")]).any()
    assert SimilarityFeatures().fit_transform([("un", "deux")])[0, -2:].tolist() == [0, 0]


def test_the_regressor_is_scikit_learns_default_forest(french_sample):
    pairs, y = french_sample.pairs, french_sample.scores.A1
    model = SimilarityForest().fit(pairs, y)
    X = model.features_.transform(pairs)
    assert np.array_equal(
        model.predict(pairs), RandomForestRegressor(random_state=0).fit(X, y).predict(X)
    )


def test_repeated_splits_equal_a_plain_loop_over_the_rated_items():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 3))
    targets = pd.DataFrame({"full": X[:, 0], "gaps": np.where(X[:, 2] > 1, np.nan, X[:, 1])})
    found = repeated_splits(X, targets, runs=2)
    for name, target in targets.items():
        x, y = X[target.notna()], target.dropna().to_numpy()
        for run, (fit, held) in enumerate(ShuffleSplit(2, test_size=0.1, random_state=0).split(x)):
            predicted = RandomForestRegressor(random_state=0).fit(x[fit], y[fit]).predict(x[held])
            assert found[name][run] == pytest.approx(np.corrcoef(predicted, y[held])[0, 1])


@pytest.mark.parametrize("named", [False, True])
def test_copies_of_a_pair_stay_on_one_side_of_each_split(named):
    random = np.random.default_rng(0)
    copies = np.tile(np.arange(100), 3)
    X, targets = random.random((100, 4))[copies], pd.DataFrame({"A": random.random(100)[copies]})
    if named:  # as when a copy has its sentences the other way round
        X += random.normal(0, 1e-4, X.shape)
    assert repeated_splits(X, targets, 4, groups=copies if named else None).A.mean() < 0.5
    assert repeated_splits(X, targets, 1, groups=range(300)).A.mean() > 0.9


def test_repeated_splits_follow_the_seed_and_give_nan_for_copies_of_one_pair():
    X, targets = np.random.default_rng(0).random((40, 2)), pd.DataFrame({"A": range(40)})
    assert not repeated_splits(X, targets, 1, seed=1).equals(repeated_splits(X, targets, 1))
    assert repeated_splits(np.ones((40, 2)), targets, 2).A.isna().all()
