"""The aligner, on documents whose alignment is plain to see, and on those that people aligned."""

import random

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from pairsim import DataError, align, load_corpus
from pairsim.alignment.align import compared, proposals

POSITIONS = ["start_a", "end_a", "start_b", "end_b"]
PLAIN = [
    "The harbour was rebuilt after the great flood.",
    "Fishing boats leave before dawn, and tourists arrive by ferry at noon.",
    "Parking is scarce.",
    "The museum opens on Sundays.",
]
SIMPLE = [
    "They rebuilt the harbour after the flood.",
    "Fishing boats leave before dawn.",
    "Tourists arrive by ferry at noon.",
    "The museum opens on Sundays.",
    "Enjoy your visit!",
]


def spans(a, b, **options):
    return align({"one": (a, b)}, **options)[POSITIONS].to_numpy().tolist()


@pytest.fixture(scope="module")
def documents():
    return load_corpus("sample-documents").documents


def test_a_split_sentence_is_joined_and_what_has_no_partner_is_left():
    aligned = align({"harbour": (PLAIN, SIMPLE)})
    assert list(aligned) == ["document", "text_a", "text_b", "similarity", *POSITIONS]
    assert aligned[POSITIONS].to_numpy().tolist() == [[0, 1, 0, 1], [1, 2, 1, 3], [3, 4, 3, 4]]
    assert aligned.text_b[1] == f"{SIMPLE[1]} {SIMPLE[2]}"
    assert aligned.similarity[2] == 1
    assert set(aligned.document) == {"harbour"}


def test_merged_sentences_are_joined_too():
    assert spans(SIMPLE, PLAIN) == [[0, 1, 0, 1], [1, 3, 1, 2], [3, 4, 3, 4]]


def test_moved_sentences_are_found_and_come_in_the_first_documents_order():
    moved = [SIMPLE[3], SIMPLE[1], SIMPLE[2], SIMPLE[0]]
    assert spans(PLAIN, moved) == [[0, 1, 3, 4], [1, 2, 1, 3], [3, 4, 0, 1]]


def test_order_decides_between_copies_of_a_sentence():
    a = ["Boil the rice.", "Stir well.", "Fry the onions.", "Stir well.", "Add the saffron."]
    b = [*a[2:], "Wash up.", "Lay a table.", "Call your guests.", "Sit down."]
    assert spans(a, b) == [[2, 3, 0, 1], [3, 4, 1, 2], [4, 5, 2, 3]]


@pytest.mark.parametrize("copies", [1, 3, 70])
def test_a_text_that_repeats_itself_is_aligned_with_itself_line_by_line(copies):
    for text in (["Row the boat."] * copies, ["Row the boat.", "Down the stream."] * copies):
        assert spans(text, text) == [[n, n + 1, n, n + 1] for n in range(len(text))]


@pytest.mark.parametrize(
    ("language", "whole", "halves", "other"),
    [
        ("zh", "图书馆关门，学生在网上借书。", ["图书馆关门。", "学生在网上借书。"], "下雨了。"),
        ("ru", "Музей закрыт, а парк работает.", ["Музей закрыт.", "Парк работает."], "Идёт снег."),
        ("ar", "المتحف مغلق لكن الحديقة مفتوحة.", ["المتحف مغلق.", "الحديقة مفتوحة."], "نزل ثلج."),
        ("th", "ห้องสมุดปิดแต่สวนเปิดทุกวัน", ["ห้องสมุดปิด", "สวนเปิดทุกวัน"], "ฝนตก"),
        ("hi", "दुकान बंद है और बाज़ार खुला है।", ["दुकान बंद है।", "बाज़ार खुला है।"], "वर्षा होगी।"),
    ],
)  # fmt: skip
def test_other_scripts(language, whole, halves, other):
    assert spans([whole], [*halves, other], language=language) == [[0, 1, 0, 2]]


def test_unrelated_documents_give_nothing(documents):
    mixed = {n: (documents[n][0], documents[n % 6 + 1][1]) for n in documents}
    assert align(mixed).empty


@pytest.mark.parametrize("empty", [[], [""], ["* * *", " "]])
def test_a_document_without_words_gives_no_rows_but_the_same_columns(empty):
    full = align({"full": (PLAIN, SIMPLE)})
    for documents in ({}, {"x": (empty, SIMPLE)}, {"x": (PLAIN, empty)}, {"x": (empty, empty)}):
        nothing = align(documents)
        assert nothing.empty
        assert nothing.dtypes.drop("document").equals(full.dtypes.drop("document"))
        pd.testing.assert_frame_equal(align({**documents, "full": (PLAIN, SIMPLE)}), full)


def test_lines_without_words_keep_their_place():
    assert spans(["", "---", *PLAIN[3:]], ["", SIMPLE[3]]) == [[2, 3, 1, 2]]


def test_the_similarity_is_scikit_learns_cosine():
    a, b = ([text.lower().strip(".!").replace(",", "") for text in t] for t in (PLAIN, SIMPLE))
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(3, 4), binary=True)
    vectors = vectorizer.fit_transform([f" {text} " for text in a + b])
    expected = (vectors[0] @ vectors[len(a)].T).toarray().item()
    assert align({"one": (a, b)}).similarity[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(10))
def test_on_any_documents_the_rows_are_true_to_the_lists(documents, seed):
    draw = random.Random(seed)
    pool = [sentence for pair in documents.values() for text in pair for sentence in text] + [""]
    a, b = (draw.choices(pool, k=draw.randint(30, 60)) for _ in "ab")
    aligned = align({"one": (a, b)})
    assert len(aligned)
    assert aligned.start_a.is_monotonic_increasing
    for text, side in ((a, "a"), (b, "b")):
        limits = aligned[[f"start_{side}", f"end_{side}"]].to_numpy()
        assert [" ".join(text[start:end]) for start, end in limits] == [*aligned[f"text_{side}"]]
        used = np.concatenate([np.arange(start, end) for start, end in limits])
        assert len(used) == len(set(used))


def test_a_higher_threshold_only_removes_pairs(documents):
    kept = [align(documents, threshold=threshold) for threshold in (0, 0.5, 1)]
    assert len(kept[0]) > len(kept[1]) > len(kept[2]) > 0
    assert len(kept[1].merge(kept[0])) == len(kept[1])
    assert kept[1].similarity.min() >= 0.5
    assert (kept[2].text_a == kept[2].text_b).all()


def test_no_pair_of_documents_affects_another(documents):
    alone = pd.concat([align({name: pair}) for name, pair in documents.items()], ignore_index=True)
    pd.testing.assert_frame_equal(align(documents), alone)


def test_joins_can_be_switched_off_side_by_side(documents):
    for join in ("", "a", "b", "ab"):
        found = proposals(compared(documents), join=join)
        joined = [s for s in "ab" if (found[f"end_{s}"] - found[f"start_{s}"]).max() > 1]
        assert joined == list(join)


def test_series_arrays_and_generators_count_as_lists():
    expected = spans(PLAIN, SIMPLE)
    assert spans(pd.Series(PLAIN, index=[9, 3, 7, 1]), np.array(SIMPLE)) == expected
    assert spans(iter(PLAIN), tuple(SIMPLE)) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([[(PLAIN, SIMPLE)]], "must map a name"),
        ([{"x": ("One text.", "Another.")}], "of document 'x' must be a list"),
        ([{"x": (PLAIN,)}], "'x' must be two lists"),
        ([{"x": None}], "'x' must be two lists"),
        ([{"x": (set(PLAIN), SIMPLE)}], "of document 'x' must be a list"),
        ([{"x": (PLAIN, ["Fine.", float("nan")])}], "second text of .*sentence 1 is nan"),
        ([{}, "en", 50], "from 0 to 1"),
        ([{}, "en", "0.5"], "from 0 to 1"),
        ([{}, "en", float("nan")], "from 0 to 1"),
        ([{}, 0.5], "language"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(DataError, match=message):
        align(*arguments)


def test_it_beats_the_published_aligners_on_deplain(real_corpus):
    deplain = real_corpus("deplain")
    assert (len(deplain.documents), len(deplain.pairs)) == (147, 2741)
    found, gold = align(deplain.documents, "de"), deplain.pairs

    def f1(found, gold):
        right = set(zip(gold.text_a, gold.text_b, strict=True))
        hits = sum(pair in right for pair in zip(found.text_a, found.text_b, strict=True))
        return 2 * hits / (len(found) + len(gold))

    assert f1(found, gold) >= 0.66
    assert f1(found.query("text_a != text_b"), gold.query("text_a != text_b")) >= 0.45
