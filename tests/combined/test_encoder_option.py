"""`encoder=` on the combined models, with a stand-in for sentence-transformers."""

import pickle
import sys
from importlib.machinery import ModuleSpec
from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_score

from pairsim import CombinedClassifier, CombinedRegressor, DataError
from pairsim.combined import pretrained
from pairsim.combined.pretrained import find


def topic(sentence):
    return sum(map(ord, sentence)) % 2


@pytest.fixture
def encoded(monkeypatch, tmp_path):
    """Installs an encoder that knows each sentence's topic, and lists what it is given."""
    sentences = []

    def encode(texts, **options):
        sentences.extend(texts)
        return np.eye(2)[list(map(topic, texts))]

    stand_in = SimpleNamespace(
        __spec__=ModuleSpec("sentence_transformers", None),
        SentenceTransformer=lambda *source, **options: SimpleNamespace(encode=encode),
    )
    monkeypatch.setitem(sys.modules, "sentence_transformers", stand_in)
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    return sentences


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "config.json").write_text("{}")
    (tmp_path / "model" / "weights").write_text("the first weights")
    return tmp_path / "model"


@pytest.fixture
def task(generated):
    pairs = [(a, b) for (a, _), (b, _) in zip(generated(150)[0], generated(150, 1)[0], strict=True)]
    return pairs, np.array([int(topic(a) == topic(b)) for a, b in pairs])


@pytest.mark.parametrize("kind", [CombinedClassifier, CombinedRegressor])
def test_folds_learn_from_the_encoder_and_encode_each_sentence_once(kind, encoded, folder, task):
    folds = KFold(3, shuffle=True, random_state=0)
    assert cross_val_score(kind(encoder=folder), *task, cv=folds).min() > 0.9
    assert sorted(encoded) == sorted({sentence for pair in task[0] for sentence in pair})
    assert cross_val_score(kind(), *task, cv=folds).mean() < 0.7


def test_a_pickle_names_the_encoder_and_stays_symmetric(encoded, folder, task):
    pairs, y = task
    model = CombinedClassifier(encoder=str(folder)).fit(iter(pairs[:100]), y[:100])
    restored = pickle.loads(pickle.dumps(model))  # the stand-in itself cannot be pickled
    assert clone(restored).encoder == str(folder)
    swapped = ((b, a) for a, b in pairs[100:])
    assert np.array_equal(restored.predict_proba(swapped), model.predict_proba(pairs[100:]))


def test_new_weights_are_neither_served_from_the_cache_nor_mixed_with_old(encoded, folder, task):
    pairs, y = task
    model, revision = CombinedRegressor(encoder=folder).fit(pairs, y), find(folder).revision
    (folder / ".DS_Store").write_text("left by a file manager")
    assert find(folder).revision == revision
    (folder / "weights").write_text("the other weights")
    pretrained.load.cache_clear()
    with pytest.raises(DataError, match="has changed since the fit"):
        model.predict([("something", "new")])
    once = len(encoded)
    model.fit(pairs, y)
    assert len(encoded) == 2 * once


def test_a_folder_without_a_model_is_named(encoded, tmp_path, task):
    with pytest.raises(DataError, match="Cannot load the encoder.*folder that holds a saved model"):
        CombinedClassifier(encoder=tmp_path).fit(*task)


def test_without_the_extra_the_message_says_what_to_install(monkeypatch, folder, task):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(DataError, match=r"pip install .*\[neural\]"):
        CombinedClassifier(encoder=folder).fit(*task)
