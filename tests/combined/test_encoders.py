"""The join between pretrained encoders and the models, with a stand-in for the encoder."""

import numpy as np
import pytest

from pairsim import DataError
from pairsim.combined import encoders
from pairsim.combined.encoders import encoder_tables, encoding, with_encoding
from pairsim.combined.features import PairFeatures
from pairsim.combined.learner import KernelClassification
from pairsim.combined.pretrained import Pretrained

PAIRS = [("a", "bb"), ("ccc", "dddd"), ("", "e")]


@pytest.fixture
def cached_encoding(tmp_path, monkeypatch):
    """`encoding` for a cross-encoder that `load` stands in for, with a cache of its own."""
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path)

    def encode(name, load, pairs):
        monkeypatch.setattr(encoders, "load", load)
        return encoding(Pretrained(name, "", reads_pairs=True), pairs)

    return encode


def load_lengths(name):
    return lambda first, second: np.array([list(map(len, first)), list(map(len, second))]).T


def unavailable(name):
    raise ConnectionError(name)


def test_pairs_are_encoded_in_both_orders_and_only_once(cached_encoding):
    first = cached_encoding("lengths", load_lengths, PAIRS)
    assert first.vectors.tolist() == [[[1, 2], [2, 1]], [[3, 4], [4, 3]], [[0, 1], [1, 0]]]
    again = cached_encoding("lengths", unavailable, PAIRS)
    assert np.array_equal(again.vectors, first.vectors)
    assert again.seconds == first.seconds


def test_many_pairs_keep_their_order(cached_encoding):
    lengths = [(n % 31, n // 31) for n in range(400)]
    found = cached_encoding("lengths", load_lengths, [("a" * m, "b" * n) for m, n in lengths])
    assert np.array_equal(found.vectors[:, 0], lengths)


@pytest.mark.parametrize(("name", "pairs"), [("other", PAIRS), ("lengths", [("a", "dddd")])])
def test_another_model_or_text_is_not_served_from_the_cache(cached_encoding, name, pairs):
    cached_encoding("lengths", load_lengths, PAIRS)
    with pytest.raises(ConnectionError):
        cached_encoding(name, unavailable, pairs)


def test_a_damaged_cache_is_named(cached_encoding, tmp_path):
    cached_encoding("lengths", load_lengths, PAIRS)
    (file,) = tmp_path.glob("encodings/*")
    file.write_bytes(file.read_bytes()[:200])
    with pytest.raises(DataError, match=f"{file.name}.*safe to delete"):
        cached_encoding("lengths", load_lengths, PAIRS)


def test_the_tables_are_symmetric():
    vectors = np.array([[[3, 0], [3, 4]], [[0, 0], [0, 1]]])
    for order in (vectors, vectors[:, ::-1]):
        closeness, places = encoder_tables(order)
        assert closeness == pytest.approx(np.array([[0.6, 4], [0, 1]]))
        assert places.tolist() == [[6, 4, 0, 4], [0, 1, 0, 1]]


def test_the_model_learns_what_only_the_encoder_knows(generated, cached_encoding):
    def topic(sentence):
        return sum(map(ord, sentence)) % 2

    def load_topics(name):
        return lambda first, second: np.eye(2)[list(map(topic, first))]

    pairs = [(a, b) for (a, _), (b, _) in zip(generated(200)[0], generated(200, 1)[0], strict=True)]
    y = np.array([topic(a) == topic(b) for a, b in pairs])
    plain = PairFeatures().fit(pairs[:120]).transform(pairs)
    vectors = cached_encoding("topics", load_topics, pairs).vectors
    before, after = (
        np.mean((KernelClassification().fit(f[:120], y[:120]).predict(f[120:]) > 0.5) == y[120:])
        for f in (plain, with_encoding(plain, vectors))
    )
    assert before < 0.7
    assert after == 1
