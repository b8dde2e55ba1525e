"""No default lets a test pair into training."""

import random
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyRegressor
from sklearn.model_selection import KFold

from pairsim import DataError, DissimilaritySVC, evaluate, protocol_splits
from pairsim.evaluation import drop_test_copies, pair_numbers
from pairsim.evaluation.copies import PUBLISHED_COPIES, checksum

KERNEL = {"kernel": DissimilaritySVC(C=10)}
RESPELLINGS = [
    str.lower,
    str.upper,
    lambda text: f" {text} ",
    lambda text: text.replace(" ", "\xa0 "),
    lambda text: text.replace(".", " ."),
    lambda text: unicodedata.normalize("NFD", text),
]


class Memory(ClassifierMixin, BaseEstimator):
    """Knows a training pair by the numbers in it, however it is spelt, and says 0 to any other."""

    def fit(self, X, y):
        self.labels_ = dict(zip(self.names(X), y, strict=True))
        return self

    def predict(self, X):
        return [self.labels_.get(name, 0) for name in self.names(X)]

    def names(self, X):
        return (X.text_a + X.text_b).str.findall(r"\d+").map(frozenset)


def respelt(pairs, change):
    return pairs.assign(text_a=pairs.text_a.map(change), text_b=pairs.text_b.map(change))


def with_copies(seed):
    """Sixty distinct pairs, then sixty copies, respelt and perhaps swapped; all shuffled."""
    chance = random.Random(seed)
    rows = [(f"Un été {n}.", f"Le café {n + 100}.", n % 2) for n in range(60)]
    for *sides, label in chance.choices(rows, k=60):
        chance.shuffle(sides)
        rows.append((*[chance.choice(RESPELLINGS)(side) for side in sides], label))
    chance.shuffle(rows)
    return pd.DataFrame(rows, columns=["text_a", "text_b", "label"])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("protocol", ["test", "folds", "grouped", "splits", "own groups", "ready"])
def test_no_respelling_or_reordering_of_copies_raises_a_score(protocol, seed):
    pairs = with_copies(seed).assign(split=["train", "test"] * 60)
    if protocol == "own groups":
        protocol = protocol_splits(pairs, "grouped", groups=np.arange(120))
    if protocol in ("test", "ready"):
        leaky = "test" if protocol == "test" else KFold(3).split(pairs)
        with pytest.raises(DataError, match="copies of training pairs"):
            evaluate({"memory": Memory()}, pairs, leaky)
        pairs, protocol = drop_test_copies(pairs), "test"
    all_true = pairs.assign(label=1)  # so any right answer is a remembered one
    assert evaluate({"memory": Memory()}, all_true, protocol).score.item() == 0


def test_the_memory_would_show_a_leak():
    pairs = with_copies(0)
    assert Memory().fit(pairs[:60], pairs.label[:60]).predict(pairs[60:]).count(1) > 10


@pytest.mark.parametrize("change", [lambda text: text + " ", str.lower])
def test_a_respelt_copy_of_each_pair_leaves_the_score_near_69(real_corpus, change):
    """A leak would give over 90. Lower case costs two points, since the kernel heeds capitals."""
    pairs = real_corpus("msrp").head(1200)
    twice = pd.concat([pairs, respelt(pairs, change)])
    assert evaluate(KERNEL, twice, "grouped").score.item() == pytest.approx(69, abs=3)


def test_a_test_set_of_copies_is_refused_with_their_count_and_the_remedy(english_sample):
    copies = respelt(english_sample.query("split == 'train'").head(30), str.upper)
    pairs = pd.concat([english_sample, copies.assign(split="test")])
    with pytest.raises(DataError, match=r"30 of the 102 test pairs .* row 240.*drop_test_copies"):
        evaluate(KERNEL, pairs)
    pd.testing.assert_frame_equal(drop_test_copies(pairs), english_sample)


def test_the_copies_in_an_official_split_stay_and_are_reported(real_corpus):
    pairs = real_corpus("stsb-fr")
    in_two_parts = pairs[pairs.split.groupby(pair_numbers(pairs)).transform("nunique") > 1]
    checksums = set(map(checksum, in_two_parts.text_a, in_two_parts.text_b))
    assert checksums == set(PUBLISHED_COPIES.split())
    with pytest.warns(UserWarning, match="22 of the 1,379 test pairs"):
        ((train, test),) = protocol_splits(pairs)
    assert (len(train), len(test)) == (5749, 1379)

    one_more = pd.concat([pairs, pairs.query("split == 'train'").tail(1).assign(split="test")])
    with pytest.raises(DataError, match="23 of the 1,380"):
        evaluate({"mean": DummyRegressor()}, one_more)


def test_a_sentence_in_most_pairs_is_named(english_sample):
    pairs = english_sample.copy()
    pairs.loc[:219, "text_a"] = ["The same old story.", "the same old story ."] * 110
    with pytest.raises(DataError, match="220 times: 'The same old story.'"):
        evaluate(KERNEL, pairs, "grouped")
