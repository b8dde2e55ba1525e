from collections import Counter

import numpy as np
import pytest
from sklearn.svm import SVC, LinearSVC

from pairsim import DissimilaritySVC, DissimilarityVectorizer, LexicalOverlap
from pairsim.evaluation import accuracy
from pairsim.paraphrase.grid import VARIANTS, run_grid
from pairsim.paraphrase.svm import LinearSVM
from pairsim.text import ngrams, preprocess


def naive(pair, weighting, ngram, **switches):
    a, b = (Counter(ngrams(preprocess(sentence, **switches), ngram)) for sentence in pair)
    vector = {g: 1 if weighting == "binary" else a[g] + b[g] for g in a.keys() ^ b.keys()}
    length = (a.total() + b.total()) / 2
    return vector | {"<Lex>": len(a.keys() & b.keys()) / length if length else 0}


@pytest.mark.parametrize("weighting", ["binary", "count"])
def test_vectors_equal_a_naive_version_on_seen_and_unseen_pairs(random_pairs, weighting):
    for variant in VARIANTS:
        options = variant._asdict()
        vectorizer = DissimilarityVectorizer(weighting=weighting, **options).fit(random_pairs[:10])
        names = vectorizer.get_feature_names_out()
        expected = [naive(pair, weighting, **options) for pair in random_pairs]
        assert set(names) == set().union(*expected[:10])
        table = [[vector.get(name, 0) for name in names] for vector in expected]
        assert np.array_equal(vectorizer.transform(random_pairs).toarray(), table)
        lex = LexicalOverlap(**options).fit_transform(random_pairs)
        assert lex.ravel().tolist() == [vector["<Lex>"] for vector in expected]


def test_the_order_of_the_two_sentences_does_not_matter(random_pairs):
    vectorizer = DissimilarityVectorizer().fit(random_pairs)
    swapped = [(b, a) for a, b in random_pairs]
    assert (vectorizer.transform(random_pairs) != vectorizer.transform(swapped)).nnz == 0


def test_letter_case_counts_unless_lower_cased():
    pair = [("Cats", "cats")]
    assert LexicalOverlap().fit_transform(pair) == 0
    assert LexicalOverlap(lowercase=True).fit_transform(pair) == 1


def test_empty_sentences_give_zeros():
    assert DissimilarityVectorizer(ngram=2).fit_transform([("", "")]).toarray().tolist() == [[0]]


def test_the_primal_solver_scores_as_libsvm_does_on_the_gram_matrix(english_sample):
    model = DissimilaritySVC().fit(english_sample[:160], english_sample.label[:160])
    X = model.vectorizer_.transform(english_sample).toarray()
    assert pytest.approx(np.linalg.norm(X[:160], axis=1).mean() ** -2) == model.C_
    gram = X @ X[:160].T
    dual = SVC(kernel="precomputed", C=model.C_).fit(gram[:160], english_sample.label[:160])
    assert np.allclose(
        model.decision_function(english_sample), dual.decision_function(gram), atol=0.02
    )


def test_less_intercept_scaling_on_many_pairs_changes_no_score():
    rng = np.random.default_rng(0)
    X = (rng.random((40_000, 20)) < 0.3).astype(float)
    y = X @ rng.normal(size=20) + rng.normal(size=len(X)) > 1
    model = LinearSVM().fit(X, y)
    full = LinearSVC(C=model.C_, loss="hinge", intercept_scaling=10, tol=1e-2, max_iter=10**6)
    full.set_params(random_state=0)
    assert np.allclose(model.decision_function(X), full.fit(X, y).decision_function(X), atol=0.02)


def test_labels_may_be_words(english_sample):
    words = english_sample.label.map({0: "no", 1: "yes"})
    predictions = DissimilaritySVC().fit(english_sample, words).predict(english_sample)
    numbers = DissimilaritySVC().fit(english_sample, english_sample.label).predict(english_sample)
    assert np.array_equal(predictions == "yes", numbers == 1)


def test_sharing_one_matrix_between_folds_leaks_nothing(english_sample):
    train, test = english_sample[:160], english_sample[160:]
    split = (np.arange(160), np.arange(160, len(english_sample)))
    grid = run_grid(english_sample, english_sample.label, [split]).query("part == 'test'")
    assert len(grid) == 80
    for row in grid.query("method != 'Lex'").itertuples():
        model = DissimilaritySVC(
            row.ngram,
            "count" if "W" in row.method else "binary",
            row.method.endswith("Lex"),
            row.keep_punctuation,
            row.keep_stopwords,
            row.stem,
        ).fit(train, train.label)
        assert row.accuracy == pytest.approx(accuracy(test.label, model.predict(test)))
