"""No wrong number without a word: suspect input to an estimator is refused, or warned of."""

import pickle

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from scipy import sparse
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import make_pipeline

import pairsim
from pairsim import DataError, DissimilarityVectorizer, LexicalOverlap, LinearSVM
from pairsim.embeddings import coverage
from pairsim.evaluation import accuracy, f1, pearson, spearman
from pairsim.pairs import check_same_order
from pairsim.paraphrase.grid import Variant, run_grid
from pairsim.similarity.regression import repeated_splits
from pairsim.text import Tokens, check_language, preprocess

KERNEL = ["DissimilarityVectorizer", "LexicalOverlap", "DissimilaritySVC"]
WITH_VECTORS = ["SimilarityFeatures", "SimilarityForest", "CombinedClassifier", "CombinedRegressor"]
PREDICTORS = ["DissimilaritySVC", *WITH_VECTORS[1:]]
ANOTHER_ORDER = "same labels in another order"

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def output(model, X):
    for method in ("predict_proba", "decision_function", "predict", "transform"):
        if hasattr(model, method):
            found = getattr(model, method)(X)
            return found.toarray() if sparse.issparse(found) else found
    raise TypeError(model)


def vectors_of(words):
    vectors = KeyedVectors(2)
    vectors.add_vectors(words, np.ones((len(words), 2)))
    return vectors


@pytest.fixture
def few(english_sample):
    return english_sample.head(12).assign(label=[0, 1] * 6)


@pytest.mark.parametrize("name", KERNEL + WITH_VECTORS)
def test_shuffled_pairs_with_unshuffled_labels_are_refused(name, few):
    with pytest.raises(DataError, match=ANOTHER_ORDER):
        getattr(pairsim, name)().fit(few[::-1], few.label)


@pytest.mark.parametrize("name", PREDICTORS)
def test_so_is_scoring_them(name, few):
    model = getattr(pairsim, name)().fit(few, few.label)
    with pytest.raises(DataError, match=ANOTHER_ORDER):
        model.score(few[::-1], few.label)


def test_so_are_pipelines_ready_vectors_and_the_experiments(few):
    table = pd.DataFrame({"length": few.text_a.str.len()})
    split = [(np.arange(8), np.arange(8, 12))]
    calls = [
        lambda: make_pipeline(LexicalOverlap(), LinearSVM()).fit(few[::-1], few.label),
        lambda: LinearSVM().fit(table[::-1], few.label),
        lambda: run_grid(few[::-1], few.label, split, variants=[]),
        lambda: repeated_splits(table[::-1], few[[]]),
        lambda: pairsim.protocol_splits(few[::-1], "splits", groups=few.id.rename("document")),
    ]
    for call in calls:
        with pytest.raises(DataError, match=ANOTHER_ORDER):
            call()


@pytest.mark.parametrize("measure", [accuracy, f1, pearson, spearman])
def test_so_are_the_plain_measures(measure, few):
    with pytest.raises(DataError, match=ANOTHER_ORDER):
        measure(few.label, few.label.sort_values())


def test_rows_that_are_in_step_are_taken(few):
    shuffled = few[::-1]
    renumbered = shuffled.label.reset_index(drop=True)
    for labels in (shuffled.label, list(shuffled.label), renumbered, few.label.add_prefix("row")):
        check_same_order(shuffled, labels)
    with pytest.raises(DataError, match="indexes of X and y"):
        check_same_order(shuffled.drop(columns="label"), renumbered)


@pytest.mark.parametrize("name", KERNEL)
@pytest.mark.parametrize("value", ["False", "no", "", None, 2, np.nan, [False]])
def test_a_switch_that_is_not_true_or_false_is_refused(name, value, few):
    model = getattr(pairsim, name)()
    switches = [option for option, default in model.get_params().items() if type(default) is bool]
    assert len(switches) >= 4
    for switch in switches:
        with pytest.raises(DataError, match=f"{switch} must be True or False"):
            clone(model).set_params(**{switch: value}).fit(few, few.label)


def test_switches_are_checked_outside_fit_too(few):
    split = [(np.arange(8), np.arange(8, 12))]
    calls = [
        lambda: preprocess("a", stem="False"),
        lambda: pairsim.protocol_splits(few, "grouped", stratify="no"),
        lambda: pairsim.compare([0, 1], {"mine": [0, 1]}, graded="False"),
        lambda: preprocess("a", keep_stopwords="no"),
        lambda: Tokens.of(["a"]).preprocessed(lowercase="no"),
        lambda: run_grid(few, few.label, split, [Variant(1, False, "no", True)]),
        lambda: DissimilarityVectorizer().fit(few).set_params(lex="no").transform(few),
    ]
    for call in calls:
        with pytest.raises(DataError, match="must be True or False"):
            call()


@pytest.mark.parametrize("off", [0, np.False_, np.int64(0)])
def test_zero_and_numpys_booleans_are_switches(off, few):
    expected = output(DissimilarityVectorizer(stem=False, lex=False).fit(few), few)
    found = output(DissimilarityVectorizer(stem=off, lex=off).fit(few), few)
    assert np.array_equal(found, expected)


@pytest.mark.parametrize("name", KERNEL + WITH_VECTORS)
def test_a_countrys_code_is_refused(name, few):
    with pytest.raises(DataError, match="'us' is not the code of a known language"):
        getattr(pairsim, name)(language="us").fit(few, few.label)


def test_which_language_codes_are_refused():
    for real in ["sr", "srp", "sr-Latn", "uk", "th", "zh_CN", "yue", "la", "iw", "en-US", "und"]:
        check_language(real)
    for unknown in ["US", "usa", "gb", "jp", "cn", "cz", "dk", "sp", "xx"]:
        with pytest.raises(DataError, match="known language"):
            preprocess("a", language=unknown)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("DissimilarityVectorizer", {"ngram": 2}),
        ("DissimilarityVectorizer", {"stem": False}),
        ("DissimilarityVectorizer", {"analyzer": list}),
        ("DissimilarityVectorizer", {"language": "fr"}),
        ("LexicalOverlap", {"keep_stopwords": False, "ngram": 2}),
        ("DissimilaritySVC", {"lex_weight": 10}),
        *[(name, {"language": "de"}) for name in WITH_VECTORS],
    ],
)
def test_an_option_changed_after_fitting_waits_for_the_next_fit(name, change, few):
    model = getattr(pairsim, name)().fit(few, few.label)
    before = output(model, few)
    model = pickle.loads(pickle.dumps(model.set_params(**change)))
    assert np.array_equal(output(model, few), before)
    assert change.items() <= model.get_params().items()

    fresh = getattr(pairsim, name)(**change).fit(few, few.label)
    assert np.array_equal(output(model.fit(few, few.label), few), output(fresh, few))


@pytest.mark.parametrize(
    ("estimator", "change"),
    [
        (DissimilarityVectorizer, {"weighting": "count", "lex_weight": 2}),
        (DissimilarityVectorizer, {"lex": False}),
    ],
)
def test_an_option_on_which_nothing_learnt_depends_applies_at_once(estimator, change, few):
    changed = estimator().fit(few).set_params(**change)
    assert np.array_equal(output(changed, few), output(estimator(**change).fit(few), few))


def test_a_failed_fit_leaves_a_model_unfitted(few):
    vectorizer, svm = DissimilarityVectorizer(weighting="tf"), LinearSVM()
    for model, X in ((vectorizer, few), (svm, np.ones((12, 1)))):
        with pytest.raises(DataError):
            model.fit(X, [1] * 12)
        with pytest.raises(NotFittedError):
            output(model, X)


def test_the_svm_takes_any_table_of_numbers_and_refuses_the_rest(few):
    table = np.array([[1, 1, 0], [0, 1, 1], [1, 1, 1], [0, 0, 1]])
    y = [1, 0, 1, 0]
    expected = output(LinearSVM().fit(table.astype(float), y), table)
    for X in (table.tolist(), table.astype(bool), pd.DataFrame(table), sparse.coo_array(table)):
        assert np.allclose(output(LinearSVM().fit(X, y), X), expected)

    named = pd.DataFrame(table, columns=["a", "b", "c"])
    model = LinearSVM().fit(named, y)
    for wrong in (named[["c", "b", "a"]], named.assign(a=np.nan), few):
        with pytest.raises(DataError, match="cannot take this X"):
            model.predict(wrong)


def test_coverage_counts_running_words_in_lower_case():
    vectors = vectors_of(["the", "Cat"])
    assert coverage(vectors, ["The cat, the dog.", "The end"], "en") == 3 / 6
    assert np.isnan(coverage(vectors, ["..."], "en"))


@pytest.mark.parametrize("name", WITH_VECTORS)
@pytest.mark.parametrize(("words", "share"), [(["zzz"], "0.0%"), (["a"], "25.0%")])
def test_vectors_that_cover_few_words_warn_with_their_coverage(name, words, share):
    pairs = [("a b", "c d"), ("a c", "b d")]
    with pytest.warns(UserWarning, match=f"cover only {share}") as caught:
        getattr(pairsim, name)(vectors=vectors_of(words)).fit(pairs, [0, 1])
    assert len(caught) == 1
    getattr(pairsim, name)(vectors=vectors_of(["a", "b", "c"])).fit(pairs, [0, 1])


def test_a_file_of_vectors_warns_likewise(tmp_path):
    path = tmp_path / "other.vec"
    path.write_text("haus 0.1 0.2\n", encoding="utf-8")
    with pytest.warns(UserWarning, match="cover only 0.0%"):
        pairsim.SimilarityFeatures(vectors=path).fit([("le chat", "le chien")])


def test_no_vectors_at_all_are_a_choice_and_need_no_warning():
    table = pairsim.SimilarityFeatures(vectors=KeyedVectors(1)).fit_transform([("a b", "a b")])
    assert table[0, -2:].tolist() == [0, 0]
