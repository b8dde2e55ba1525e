from collections import Counter

import pandas as pd
import pytest

from pairsim import DataError, DissimilarityVectorizer, contrast_pairs

SENTENCE = "Later Anna told Peter that the bank will buy salt and pepper in March."


@pytest.fixture
def edits():
    return contrast_pairs([SENTENCE], noise=0).set_index("kind")


@pytest.mark.parametrize(
    ("kind", "label", "words"),
    [
        ("negation", 0, "the bank will not buy"),
        ("conjuncts", 1, "pepper and salt"),
        ("moved", 1, "In March, Later Anna"),
        ("swapped names", 0, "Later Peter told Anna"),
    ],
)
def test_each_rule_makes_its_edit(edits, kind, label, words):
    assert edits.label[kind] == label and words in edits.text_b[kind]


def test_a_swap_keeps_the_words_so_the_papers_kernel_sees_nothing(edits):
    swapped = edits.loc[["swapped names"]]
    assert Counter(swapped.text_b.item().split()) == Counter(SENTENCE.split())
    assert DissimilarityVectorizer(lex=False).fit(edits).transform(swapped).nnz == 0


@pytest.mark.parametrize("seed", range(3))
def test_pairs_come_from_the_given_sentences_and_repeat_in_any_order(english_sample, seed):
    sentences = english_sample.text_a
    made = contrast_pairs(sentences, 10, seed)
    assert set(made.text_a) <= set(sentences) and made.kind.value_counts().max() == 10
    assert (made.text_a != made.text_b)[made.label == 0].all()
    pd.testing.assert_frame_equal(made, contrast_pairs(sentences[::-1], 10, seed))
    assert not made.equals(contrast_pairs(sentences, 10, seed + 1))


@pytest.mark.parametrize("sentences", ["One string.", [], [None], [("a", "b")]])
def test_what_is_no_list_of_sentences_is_refused(sentences):
    with pytest.raises(DataError, match="sentences must be"):
        contrast_pairs(sentences)
