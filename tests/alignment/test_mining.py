import io

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.feature_extraction.text import TfidfVectorizer

from pairsim import DataError, load_corpus
from pairsim.alignment.mining import mine, mine_documents, with_gaps
from pairsim.text import preprocess
from pairsim.tools.analysis.workbooks import draw_batch, sheet_files, with_ids

EXAMPLES = pd.DataFrame({"text_a": ["We ran.", "I sang."], "text_b": ["We ran off.", "I sing."]})


@pytest.fixture(scope="module")
def parallel():
    pairs = load_corpus("sample-en").query("label == 1")[["text_a", "text_b"]]
    return pairs.drop_duplicates("text_a").drop_duplicates("text_b").reset_index(drop=True)


def pairs_in(table):
    return set(zip(table.text_a, table.text_b, strict=True))


def random_sentences(count, seed):
    """Each has five words, from a vocabulary of 400 strings of letters."""
    letters = np.random.default_rng(0).choice(list("abcdefghijklmnopqrstuvwxyz"), (400, 5))
    vocabulary = ["".join(word) for word in letters]
    return [" ".join(row) for row in np.random.default_rng(seed).choice(vocabulary, (count, 5))]


@pytest.mark.parametrize("texts", ["short", "long"])  # long ones are searched a block at a time
def test_candidates_are_the_nearest_by_scikit_learns_tfidf(parallel, texts):
    a, b = list(parallel.text_a[:51]), list(parallel.text_b)
    if texts == "long":
        a, b = random_sentences(1500, seed=1), random_sentences(1500, seed=2)

    def ngrams(sentence):
        text = f" {' '.join(preprocess(sentence, stem=False, lowercase=True))} "
        return [text[i : i + n] for n in (3, 4) for i in range(len(text) - n + 1)]

    table = TfidfVectorizer(analyzer=ngrams, sublinear_tf=True).fit_transform(a + b)
    cosines = pd.DataFrame((table[: len(a)] @ table[len(a) :].T).toarray(), a, b)
    found = mine(a, b, per_sentence=3)
    assert list(found) == ["text_a", "text_b", "similarity"]
    assert len(pairs_in(found)) == 3 * len(a)
    true_cosines = [cosines.at[pair] for pair in zip(found.text_a, found.text_b, strict=True)]
    assert np.allclose(found.similarity, true_cosines, atol=1e-5)
    highest = np.sort(cosines, axis=1)[:, -3:]
    assert np.allclose(found.similarity, np.sort(highest, axis=None)[::-1], atol=1e-5)


def test_long_texts_with_a_phrase_in_every_sentence_still_give_the_partners():
    topics = random_sentences(1500, seed=1)
    a = [f"according to the committee {topic}" for topic in topics]
    b = [f"{topic} according to the committee" for topic in topics]
    assert pairs_in(mine(a, b[::-1], per_sentence=1)) == set(zip(a, b, strict=True))


def test_gaps_compare_a_link_with_its_competitors():
    links = pd.DataFrame({"a": [0, 1, 0], "b": [0, 0, 1], "similarity": [0.9, 0.5, 0.2]})
    found = with_gaps(links)
    assert np.allclose(found.gap_a, [0.7, 0.5, -0.7])
    assert np.allclose(found.gap_b, [0.4, -0.4, 0.2])
    assert np.allclose(found.margin_a, [0.9 - 0.2 / 4, 0.5, 0.2 - 0.9 / 4])


@pytest.mark.parametrize("chosen", [slice(90, None), slice(90, 95), slice(0, 5)])
@pytest.mark.filterwarnings("error::UserWarning")
def test_examples_teach_a_forest_to_pick_the_partners(parallel, chosen):
    a, b = parallel.text_a[:60], parallel.text_b.drop(range(30, 60))[:60]
    found = mine(a, b, examples=iter(parallel[chosen].to_numpy()))
    assert found.probability.is_monotonic_decreasing
    assert pairs_in(found) == pairs_in(mine(a, b))
    picked = pairs_in(found[found.probability >= 0.5])
    assert 2 * len(picked & pairs_in(parallel)) / (len(picked) + 30) > 0.75


def test_examples_labelled_0_are_ignored_and_reversed_ones_turned_round(parallel):
    a, b, examples = parallel.text_a[:20], parallel.text_b[:20], parallel[:5]
    wrong = examples.assign(text_b=list(b[5:10]), label=0)
    reversed_ = examples.set_axis(["text_b", "text_a"], axis=1).assign(label=1)
    given = pd.concat([reversed_, wrong])
    assert mine(a, b, examples=given).equals(mine(a, b, examples=examples))


@pytest.mark.parametrize(
    ("a", "b"),
    [
        (["It rains.", "", "It rains."], ["Rain!"]),
        (["今天下雨了。"], ["今天有雨。", "猫在睡觉。"]),
        (["แมวกินปลา"], ["แมวชอบกินปลา", "วันนี้ร้อน"]),
    ],
)
def test_tiny_texts_and_scripts_without_spaces(a, b):
    assert pairs_in(mine(a, b)[:1]) == {(a[0], b[0])}
    assert pairs_in(mine(a, b, examples=[("We ran.", "We ran off.")])[:1]) == {(a[0], b[0])}


@pytest.mark.parametrize(
    "column",
    [{"score": [5, 0]}, {"score": ["5", "0"]}, {"gold": [4.2, 0.4]}, {"is_same": [True, False]}],
)
def test_examples_that_carry_scores_are_refused(column):
    with pytest.raises(DataError, match=f"{next(iter(column))}' may say that some are not"):
        mine(["It rains."], ["It rained."], examples=EXAMPLES.assign(**column))


@pytest.mark.parametrize("columns", [{"pair_id": [1, 2]}, {"label": True, "score": [5, 4]}])
def test_examples_with_ids_or_labels_are_taken(columns):
    given = mine(["It rains."], ["It rained."], examples=EXAMPLES.assign(**columns))
    assert given.equals(mine(["It rains."], ["It rained."], examples=EXAMPLES))


def test_documents_are_mined_each_on_its_own(parallel):
    documents = {str(n): (parallel.text_a[n : n + 8], parallel.text_b[n : n + 8]) for n in (0, 8)}
    found = mine_documents(documents)
    for name, (a, b) in documents.items():
        own = found[found.document == name].drop(columns="document").reset_index(drop=True)
        assert own.equals(mine(a, b))
    ranked = mine_documents(documents, examples=parallel[20:40])
    assert len(pairs_in(ranked[:16]) & pairs_in(parallel[:16])) >= 14


def test_texts_with_nothing_in_common_have_no_candidates():
    found = mine(["abc"], ["xyz"], examples=[("We ran.", "We ran off.")])
    assert found.empty and "probability" in found


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"a": []}, "first text is empty"),
        ({"b": [" ", "?"]}, "second text is empty"),
        ({"b": ["It rains."] * 2}, "same sentences"),
        ({"a": "It rains."}, "list of sentences"),
        ({"a": ["Yes.", np.nan]}, "first text: sentence 1 is nan"),
        ({"b": ["Yes."] * 100_001}, "100,001 sentences, and the limit is 100,000"),
        ({"a": ["a" * 20_000_001]}, "characters, and the limit is 20,000,000"),
        ({"per_sentence": 0}, "per_sentence"),
        ({"examples": EXAMPLES.assign(label=[1, 5])}, "label holds 5"),
        ({"examples": EXAMPLES.assign(label=["yes", "no"])}, "label holds 'yes'"),
        ({"examples": []}, "known to be parallel"),
        ({"examples": [("It rains.", "It rained.")]}, "too few"),
    ],
)
def test_bad_input_is_refused(arguments, message):
    with pytest.raises(DataError, match=message):
        mine(**{"a": ["It rains."], "b": ["It rained."], **arguments})


def test_a_batch_spans_the_range_though_most_candidates_are_weak():
    similarity = np.random.default_rng(0).random(2000) ** 4
    candidates = pd.DataFrame({"text_a": "0", "text_b": map(str, range(2000))})
    candidates["similarity"] = similarity
    batch = draw_batch(candidates, 50)
    assert set(pd.cut(batch.similarity, np.linspace(0, 1, 6)).value_counts()) <= {9, 10, 11}
    assert list(draw_batch(candidates[::-1], 50).id) == list(batch.id)
    assert len(draw_batch(candidates, 5000)) == 1999  # all but the pair of one sentence


def test_sheets_hold_the_same_pairs_as_text_in_orders_of_their_own():
    texts = ["=1+1", "#N/A", "007", "a\x12b\uffff", *"abcdef"]
    batch = with_ids(pd.DataFrame({"text_a": texts, "text_b": "x", "similarity": 0.5}))
    books = [load_workbook(io.BytesIO(file)) for file in sheet_files(batch, 2).values()]
    (header, *first), (_, *second) = (list(book["Pairs"].values) for book in books)
    assert header == ("id", "text_a", "text_b", "score", "comment")
    assert first != second and sorted(first) == sorted(second)
    assert {row[1:] for row in first} == {
        (text, "x", None, None) for text in ["=1+1", "#N/A", "007", "a b", *"abcdef"]
    }
    assert {cell.data_type for cell in books[0]["Pairs"]["B"]} == {"s"}
    (scale,) = books[0]["Pairs"].data_validations.dataValidation
    assert (str(scale.sqref), scale.formula1) == ("D2:D11", '"0,0.5,1,1.5,2,2.5,3,3.5,4,4.5,5"')
    assert scale.showErrorMessage and books[0].sheetnames == ["Pairs", "Instructions"]
