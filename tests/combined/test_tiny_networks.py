"""Real networks of both kinds, tiny and untrained. Skipped without pairsim[neural]."""

import string

import numpy as np
import pytest

from pairsim import CombinedRegressor, DataError
from pairsim.combined.encoders import encoding
from pairsim.combined.pretrained import find

library = pytest.importorskip("sentence_transformers")
transformers = pytest.importorskip("transformers")

PAIRS = [("a long way home", "the way"), ("", "b"), ("far too long " * 40, "c")]


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / "cache")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)


def saved(kind, folder):
    letters = [*string.ascii_lowercase, *(f"##{letter}" for letter in string.ascii_lowercase)]
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters]
    sizes = {"hidden_size": 8, "intermediate_size": 8, "max_position_embeddings": 64}
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        num_hidden_layers=1,
        num_attention_heads=2,
        initializer_range=0.5,
        **sizes,
    )
    transformers.set_seed(0)
    kind(config).save_pretrained(folder)
    (folder / "vocab.txt").write_text("\n".join(vocabulary))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    return str(folder)


def test_a_sentence_encoder_gives_the_librarys_vectors(tmp_path):
    folder = saved(transformers.BertModel, tmp_path / "model")
    expected = [library.SentenceTransformer(folder).encode(list(pair)) for pair in PAIRS]
    assert encoding(find(folder), PAIRS).vectors == pytest.approx(np.array(expected), abs=1e-4)


def test_a_cross_encoder_gives_the_librarys_scores_in_both_orders(tmp_path, generated):
    folder = saved(transformers.BertForSequenceClassification, tmp_path / "model")
    expected = [library.CrossEncoder(folder).predict([(a, b), (b, a)]) for a, b in PAIRS]
    scores = encoding(find(folder), PAIRS).vectors[:, :, :2]
    assert scores == pytest.approx(np.array(expected), abs=1e-4)
    model = CombinedRegressor(encoder=folder).fit(*generated(30))
    assert np.array_equal(model.predict(PAIRS), model.predict([(b, a) for a, b in PAIRS]))


@pytest.mark.parametrize("name", ["pairsim/not-cached", "./no/such/folder", ""])
def test_a_name_that_cannot_be_had_gets_advice(name):
    with pytest.raises(DataError, match="first use of a name needs the network"):
        find(name)


def test_missing_weights_get_the_same_advice(tmp_path):
    folder = saved(transformers.BertModel, tmp_path / "model")
    (tmp_path / "model" / "model.safetensors").unlink()
    with pytest.raises(DataError, match="folder that holds a saved model"):
        encoding(find(folder), PAIRS)
