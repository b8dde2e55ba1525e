import numpy as np
import pandas as pd
import pytest
from sklearn import model_selection

from pairsim import DataError, DissimilaritySVC, protocol_splits
from pairsim.pairs import pair_key, sentence_key


def linked_pairs(seed):
    """Pairs with copies, swapped copies and chains of shared sentences, under a shuffled index."""
    random = np.random.default_rng(seed)
    sides = random.integers(400, size=(90, 2))
    sides = np.vstack([sides, sides[:10], sides[10:20, ::-1]])
    pairs = pd.DataFrame(sides, random.permutation(len(sides)), ["text_a", "text_b"]).astype(str)
    return pairs.assign(label=sides.sum(axis=1) % 2)


def as_lists(splits):
    return [(list(train), list(test)) for train, test in splits]


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("protocol", ["folds", "grouped", "splits"])
def test_every_split_parts_all_rows_and_keeps_together_what_it_promises(protocol, seed):
    pairs = linked_pairs(seed)
    texts = pairs[["text_a", "text_b"]].to_numpy()
    splits = protocol_splits(pairs, protocol, 4, repeats=2, random_state=seed)
    assert len(splits) == 8 and as_lists(splits[:4]) != as_lists(splits[4:])
    for train, test in splits:
        assert sorted([*train, *test]) == list(range(len(pairs)))
        assert not set(map(frozenset, texts[train])) & set(map(frozenset, texts[test]))
        if protocol == "grouped":
            assert not set(texts[train].flat) & set(texts[test].flat)
    if protocol != "splits":
        assert sorted(np.concatenate([test for _, test in splits[:4]])) == list(range(len(pairs)))


def test_without_copies_the_protocols_are_scikit_learns(english_sample):
    pairs = english_sample
    stratified = model_selection.StratifiedKFold(10, shuffle=True, random_state=3)
    plain = model_selection.KFold(10, shuffle=True, random_state=3)
    at_random = model_selection.ShuffleSplit(20, test_size=0.1, random_state=3)
    for given, protocol, expected in [
        (pairs, "folds", stratified.split(pairs, pairs.label)),
        (list(zip(pairs.text_a, pairs.text_b, strict=True)), "folds", plain.split(pairs)),
        (pairs, "splits", at_random.split(pairs)),
    ]:
        assert as_lists(protocol_splits(given, protocol, random_state=3)) == as_lists(expected)


def test_scikit_learn_takes_the_splits_as_cv(english_sample):
    pairs, model = english_sample, DissimilaritySVC()
    (found,) = model_selection.cross_val_score(model, pairs, pairs.label, cv=protocol_splits(pairs))
    train, test = pairs.query("split == 'train'"), pairs.query("split == 'test'")
    assert found == model.fit(train, train.label).score(test, test.label)


def test_dev_rows_serve_only_where_train_or_test_is_absent():
    pairs = pd.DataFrame(
        {"text_a": list("abc"), "text_b": "d", "split": ["Test", "dev", "TRAIN"]}, index=[7, 8, 9]
    )
    assert as_lists(protocol_splits(pairs)) == [([2], [0])]
    assert as_lists(protocol_splits(pairs[:2])) == [([1], [0])]


def test_the_callers_groups_are_kept_whole_and_can_be_stratified():
    pairs, groups = linked_pairs(0)[:90], np.arange(90) // 5
    dealer = model_selection.StratifiedGroupKFold(3, shuffle=True, random_state=0)
    found = protocol_splits(pairs, "grouped", 3, groups=groups, stratify=True)
    assert as_lists(found) == as_lists(dealer.split(pairs, pairs.label, groups))


@pytest.mark.parametrize("ids", [np.arange(110), "", None])
def test_sentences_are_known_by_their_text_whatever_their_ids(ids):
    pairs = linked_pairs(0)
    with_ids = protocol_splits(pairs.assign(id_a=ids, id_b=ids), "grouped")
    assert as_lists(with_ids) == as_lists(protocol_splits(pairs, "grouped"))


@pytest.mark.parametrize(
    "respelt", ["L'ÉTÉ EST FINI.", " L' été  est\xa0fini . ", "\ufeffL'e\u0301te\u0301 est ﬁni."]
)
def test_case_spaces_unicode_form_and_order_make_no_new_pair(respelt):
    assert pair_key("L'été est fini.", "Il pleut.") == pair_key("Il pleut.", respelt)
    assert sentence_key(respelt) != sentence_key("L'ete est fini.")


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        ({}, {"protocol": "kfold"}, "must be one of"),
        ({}, {}, "needs a column split"),
        ({"split": "train"}, {}, 'choose the protocol "grouped"'),
        ({"split": None}, {}, "is not train, dev or test"),
        ({"split": "train"}, {"folds": 5}, "takes no folds"),
        ({}, {"protocol": "folds", "folds": 1}, "from 2 up"),
        ({}, {"protocol": "folds", "folds": 80}, "80 distinct pairs"),
        ({}, {"protocol": "splits", "repeats": 0.5}, "repeats"),
        ({"text_a": "one"}, {"protocol": "grouped"}, "occurs 110 times: 'one'"),
        ({}, {"protocol": "grouped", "groups": [1] * 110}, "these pairs make 1"),
        ({"label": np.nan}, {"protocol": "folds"}, "Row 0"),
        ({}, {"protocol": "grouped", "groups": [1, 2]}, "one value for each"),
    ],
)
def test_a_protocol_that_cannot_be_followed_is_refused(change, options, message):
    with pytest.raises(DataError, match=message):
        protocol_splits(linked_pairs(0).assign(**change), **options)
