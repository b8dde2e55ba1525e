"""The measures against cases worked by hand, and the solvers against scikit-learn's."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.kernel_ridge import KernelRidge
from sklearn.pipeline import make_union
from sklearn.preprocessing import StandardScaler

from pairsim import DissimilarityVectorizer
from pairsim.combined import learner
from pairsim.combined.features import Features, PairFeatures


def measures(a, b, language="en"):
    fitted = PairFeatures(language).fit([(a, b)])
    features = fitted.transform([(a, b)])
    row = np.r_[features.measures[0], features.differences.toarray()[0]]
    return dict(zip(fitted.get_feature_names_out(), row, strict=True))


def test_gaps_tell_an_added_clause_from_a_replaced_word():
    found = measures("Quickly Ana sold the red kite", "Ana sold the blue kite before we arrived")
    sizes = {name: value**2 for name, value in found.items()}
    assert (sizes["gaps:at_start_min"], sizes["gaps:at_start_max"]) == (0, 1)
    assert (sizes["gaps:inside_min"], sizes["gaps:inside_max"]) == (1, 1)
    assert sizes["gaps:at_end_max"] == sizes["gaps:words_in_long_max"] == pytest.approx(3)
    assert found["gaps:aligned_share_min"] == 4 / 8
    assert found["gaps:aligned_share_max"] == 4 / 6


@pytest.mark.parametrize(
    ("a", "b", "share"),
    [
        ("colour", "color", 1),
        ("running", "runs", 1),
        ("feed the cat", "mow the lawn", 0),
        ("feed the cat", "wash the cat", 2 / 3),
        ("go go go go", "go", 1 / 4),
    ],
)
def test_which_words_are_aligned(a, b, share):
    assert measures(a, b)["gaps:aligned_share_min"] == share


def test_numbers_names_and_negations():
    found = measures("The firm didn't pay Ana 1,500 in 2019", "It never paid Omar 1500 in 2020")
    assert (found["details:numbers_shared"], found["details:numbers_unshared_max"]) == (1, 1)
    assert (found["details:names_shared"], found["details:names_unshared_max"]) == (0, 1)
    assert (found["details:negations_shared"], found["details:negations_unshared_max"]) == (1, 0)
    assert found["omar"] == found["Omar 1500"] == 1
    assert "in" not in found


def test_the_idf_cosine_is_scikit_learns(generated):
    pairs, _ = generated(40)
    fitted = PairFeatures("und").fit(pairs)
    ours = fitted.transform(pairs).measures[:, fitted.measure_names_.index("idf:stem_1_cosine")]
    tfidf = TfidfVectorizer(binary=True).fit([s for pair in pairs for s in pair])
    tfidf.idf_ = tfidf.idf_ - 1
    a, b = (tfidf.transform(side) for side in zip(*pairs, strict=True))
    assert ours == pytest.approx(a.multiply(b).sum(axis=1).A1)


@pytest.fixture(params=["equal", "unequal"])
def problem(request):
    """Features, those features as the learner scales them, labels, and the pairs' weights."""
    random = np.random.default_rng(0)
    weights = np.ones(150) if request.param == "equal" else np.linspace(0.1, 3, 150)
    ngrams = sparse.csr_matrix(random.random((150, 40)) < 0.1, dtype=float)
    measures, extra = random.normal(size=(2, 150, 4))
    a, b = (StandardScaler().fit(t, None, weights).transform(t) / 2 for t in (measures, extra))
    scaled = Features(a, ngrams / np.sqrt(ngrams.nnz / 150), (b,))
    return Features(measures, ngrams, (extra,)), scaled, random.integers(2, size=150), weights


def kernel_ridge(matrix, y, weights, rows):
    """scikit-learn's predictions for all rows, from a fit to these."""
    mean = np.average(y, weights=weights)
    model = KernelRidge(alpha=learner.RIDGE, kernel="precomputed")
    model.fit(matrix[rows][:, rows], y[rows] - mean, weights[rows])
    return model.predict(matrix[:, rows]) + mean


def test_the_exact_solution_and_its_leave_one_out_scores(problem):
    features, scaled, y, weights = problem
    matrix = learner.kernel(scaled, scaled)
    ours = learner.KernelRegression().fit(features, y, weights).predict(features)
    assert ours == pytest.approx(kernel_ridge(matrix, y, weights, y >= 0).clip(0, 1), abs=1e-4)
    held_out = learner.KernelClassification().fit(features, y, weights).held_out_
    for row in (0, 77, 149):
        left_out = kernel_ridge(matrix, y, weights, np.arange(150) != row)
        assert held_out[row] == pytest.approx(left_out[row], abs=1e-4)


def test_the_approximate_solution_is_exact_if_every_pair_is_a_landmark(problem, monkeypatch):
    features, scaled, y, weights = problem
    monkeypatch.setattr(learner, "EXACT_UP_TO", 1)
    shared = (scaled.differences @ scaled.differences.T).toarray()
    matrix = learner.kernel(scaled, scaled, with_differences=False) + 0.2 * shared
    ours = learner.KernelRegression().fit(features, y, weights).predict(features)
    assert ours == pytest.approx(kernel_ridge(matrix, y, weights, y >= 0).clip(0, 1), abs=1e-3)


@pytest.mark.parametrize("language", ["en", "und"])
def test_features_by_fold_are_those_of_a_fit_to_the_fold_alone(generated, language):
    pairs, _ = generated(60)
    folds = [np.arange(0, 60, 2), np.arange(20, 60)]
    together = list(PairFeatures(language).by_fold(pairs, folds))
    for rows, found in zip(folds, together, strict=True):
        alone = PairFeatures(language).fit([pairs[row] for row in rows]).transform(pairs)
        assert found.measures == pytest.approx(alone.measures)
        assert np.array_equal(found.differences.toarray(), alone.differences.toarray())


def test_many_pairs_which_are_read_in_parts_get_the_same_features():
    pairs = [(f"w{n % 89} x{n // 1000}", f"w{n % 97} y{n % 7}") for n in range(6100)]
    in_parts = PairFeatures().fit_transform(pairs)
    (at_once,) = PairFeatures().by_fold(pairs, [np.arange(6100)])
    assert np.allclose(in_parts.measures, at_once.measures)
    assert (in_parts.differences != at_once.differences).nnz == 0


def test_the_differences_are_the_first_papers_vectors(generated):
    pairs, _ = generated(60)
    ours = PairFeatures().fit_transform(pairs).differences
    theirs = make_union(
        DissimilarityVectorizer(1, lex=False, lowercase=True),
        DissimilarityVectorizer(2, lex=False, keep_punctuation=True, stem=False),
    ).fit_transform(pairs)
    assert np.array_equal(ours.toarray(), theirs.toarray())
