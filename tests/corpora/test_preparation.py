"""A user's file, made ready for notebooks 03 and 04."""

import pandas as pd
import pytest

from pairsim import DataError
from pairsim.corpora.preparation import prepared, read_file


@pytest.fixture
def read(tmp_path):
    def save_and_read(pairs, seed=0, folds=10):
        pairs.to_csv(tmp_path / "pairs.csv", index=False)
        return prepared(read_file(tmp_path / "pairs.csv", "labels")[0], "pairs.csv", seed, folds)

    return save_and_read


@pytest.fixture
def pairs(english_sample):
    return english_sample[["text_a", "text_b", "label"]].head(60)


def test_a_drawn_split_is_seeded_stratified_and_keeps_copies_together(read, pairs):
    swapped = pairs.rename(columns={"text_a": "text_b", "text_b": "text_a"})
    found, note = read(pd.concat([pairs, swapped]))
    assert found.split[:60].tolist() == found.split[60:].tolist()
    assert found.split.eq("test").groupby(found.label).mean().between(0.27, 0.33).all()
    assert "30% are drawn" in note
    assert read(pairs)[0].split.tolist() == found.split[:60].tolist()
    assert read(pairs, seed=1)[0].split.tolist() != found.split[:60].tolist()


@pytest.mark.parametrize(
    ("given", "used"),
    [
        ("Train TEST dev", "train test dev"),
        ("dev test dev", "train test train"),
        ("train validation train", "train test train"),
    ],
)
def test_a_files_own_split_is_used(read, pairs, given, used):
    assert read(pairs.assign(split=given.split() * 20))[0].split.tolist() == used.split() * 20


def test_test_pairs_that_are_training_pairs_are_refused_with_the_first_line(read, pairs):
    both = pd.concat([pairs.assign(split="train"), pairs.head(7).assign(split="test")])
    with pytest.raises(DataError, match="pairs.csv: 7 of the 7 test pairs are copies.* line 62"):
        read(both)


def test_a_name_that_is_no_file_lists_the_corpora(tmp_path):
    with pytest.raises(DataError, match="neither a file nor one of the corpora: msrp"):
        read_file(tmp_path / "msrq", "labels")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: p.drop(columns="label"), "found no labels"),
        (lambda p: p.assign(label=1), "0 distinct pairs with its rarer label"),
        (lambda p: pd.concat([p.head(6)] * 20), "distinct pairs with its rarer label"),
        (
            lambda p: p.assign(split=["train", "later"] * 30),
            "line 3: the split 'later' is not train",
        ),
        (lambda p: p.assign(split=p.label.map({0: "train", 1: "test"})), "the same label"),
        (lambda p: p.assign(label=p.label.map({0: "x", 1: "z"})), "takes no reading flags"),
    ],
)
def test_a_file_that_cannot_serve_is_refused(read, pairs, change, message):
    with pytest.raises(DataError, match=f"pairs.csv.*{message}"):
        read(change(pairs))
