"""No default lets a test pair into training, or the target into the features."""

import random
import unicodedata

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.dummy import DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pairsim import DataError, DissimilaritySVC, evaluate, protocol_splits, read_pairs
from pairsim.evaluation import drop_test_copies, pair_numbers
from pairsim.evaluation.copies import PUBLISHED_COPIES, checksum, without_copies
from pairsim.similarity.gold import gold_table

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


def test_training_pairs_can_be_dropped_in_place_of_test_pairs(english_sample):
    test = respelt(english_sample.head(30), str.upper)
    assert without_copies(english_sample, of=test).equals(english_sample.iloc[30:])


@pytest.fixture
def topics():
    """Forty topics, each with one label that only its own words predict."""
    rows = [(f"t{n % 40} a{n}", f"u{n % 40} b{n}", n % 2, f"topic {n % 40}") for n in range(400)]
    return pd.DataFrame(rows, columns=["text_a", "text_b", "label", "topic"])


def test_a_files_groups_stay_together(topics, tmp_path):
    topics.to_csv(tmp_path / "topics.csv", index=False)
    pairs = read_pairs(tmp_path / "topics.csv", group="topic")
    assert evaluate(KERNEL, pairs, "grouped").score.item() < 55
    assert evaluate(KERNEL, pairs.drop(columns="group"), "grouped").score.item() == 100


def test_groups_that_share_a_sentence_are_joined(topics):
    pairs = topics.rename(columns={"topic": "group"})
    pairs.loc[:5, "text_a"] = "One sentence in six topics."
    for train, test in protocol_splits(pairs, "grouped", repeats=3):
        for column in ("group", "text_a"):
            assert set(pairs[column][train]).isdisjoint(pairs[column][test])
    pairs.loc[:30, "text_a"] = "One sentence in most topics."
    with pytest.raises(DataError, match="link 310 of the 400 pairs"):
        protocol_splits(pairs, "grouped")


def test_groups_may_be_few_and_unequal_if_the_folds_are_few_too(topics):
    pairs = topics.assign(group=["large"] * 300 + ["small", "other"] * 50)
    with pytest.raises(DataError, match="make 3.*fewer folds"):
        protocol_splits(pairs, "grouped")
    assert sorted(len(test) for _, test in protocol_splits(pairs, "grouped", 3)) == [50, 50, 300]


def columns_seen(pairs):
    """The numeric columns that a model gets, beside a feature of the user's own."""
    seen = set()

    def numbers(table):
        seen.update(table.select_dtypes("number"))
        return table.select_dtypes("number")

    model = make_pipeline(FunctionTransformer(numbers), LinearRegression())
    pairs = pairs.assign(mine=pairs.score + np.random.default_rng(0).normal(0, 0.2, len(pairs)))
    evaluate({"numbers": model}, pairs, "folds", folds=2)
    return seen


@pytest.mark.filterwarnings("error")
def test_no_summary_of_the_annotators_scores_reaches_a_model(french_sample):
    scores, pairs = french_sample.scores, french_sample.pairs
    assert columns_seen(pairs.assign(score=scores.mean(axis=1))) == {"mine"}
    gold = gold_table(scores, pairs)
    assert columns_seen(gold.assign(score=gold["Avg"])) == {"mine", "n"}


def test_columns_that_add_up_to_the_target_reach_no_model_under_any_name(french_sample):
    pairs = french_sample.pairs.assign(score=french_sample.scores.mean(axis=1))
    for leaky in (pairs.join(french_sample.scores), pairs.assign(percent=20 * pairs.score)):
        with pytest.warns(UserWarning, match="can be computed from .'(A1|percent)'"):
            assert columns_seen(leaky) == {"mine"}


def test_a_sentence_in_most_pairs_is_named(english_sample):
    pairs = english_sample.copy()
    pairs.loc[:219, "text_a"] = ["The same old story.", "the same old story ."] * 110
    with pytest.raises(DataError, match="220 times: 'The same old story.'"):
        evaluate(KERNEL, pairs, "grouped")
