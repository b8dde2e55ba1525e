import bz2
import gzip

import numpy as np
import pytest
from gensim.models import KeyedVectors

from pairsim import DataError
from pairsim.embeddings import load_vectors, train_vectors, vector_table, word_vectors

TEXT = ["Le chat dort.", "Le chien dort.", "Un chat mange.", "Un chien mange."]


@pytest.fixture(scope="module")
def trained():
    return train_vectors(TEXT, "fr")


@pytest.mark.parametrize(
    ("name", "options"),
    [("v.txt", {}), ("v.bin", {"binary": True}), ("glove.txt", {"write_header": False})],
)
def test_files_that_gensim_wrote_are_read(tmp_path, trained, name, options):
    trained.save_word2vec_format(str(tmp_path / name), **options)
    loaded = load_vectors(tmp_path / name, "fr")
    assert loaded.index_to_key == trained.index_to_key
    assert np.allclose(loaded.vectors, trained.vectors)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_any_other_text_is_trained_on_and_training_repeats(tmp_path, trained, encoding):
    (tmp_path / "text.txt").write_bytes("\r\n".join(TEXT).encode(encoding))
    assert np.array_equal(load_vectors(tmp_path / "text.txt", "fr").vectors, trained.vectors)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v.txt", b"2 2\na 1 2\nb 1\n", "v.txt, line 3"),
        ("v.txt", b"a 1 2\nb nan 2\n", "v.txt, line 2"),
        ("v.txt", b"a 1 2\nb 1 2 3\n", "v.txt, line 2"),
        ("v.txt", b"3 2\na 1 2\nb 1 2\n", "promises 3"),
        ("v.txt", b"a 0,1 0,2\nb 0,3 0,4\n", "v.txt, line 1"),
        ("v.txt", b"fine\ncaf\xe9\n", "v.txt, line 2"),
        ("v.txt", b"\n", "empty"),
        ("v.txt", b"each word once\n", "twice"),
        ("v.bin", b"nonsense", "not a binary word2vec file"),
        ("v.bin", b"\xba\x16\x4f\x2f\x0c\0\0\0", "a fastText model.*.vec file"),
        ("v.vec.gz", gzip.compress(b"a 1 2\n", mtime=0)[:-9], "v.vec.gz: Compressed file ended"),
        ("v.zip", b"PK\x03\x04", "an archive"),
    ],
)
def test_bad_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(DataError, match=message):
        load_vectors(tmp_path / name, "fr")


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_binary_and_ready_vectors_must_be_finite_too(tmp_path, value):
    vectors = KeyedVectors(2)
    vectors.add_vectors(["chat", "chien"], np.array([[1, 2], [value, 2]]))
    vectors.save_word2vec_format(str(tmp_path / "v.bin"), binary=True)
    for source, origin in ((tmp_path / "v.bin", "v.bin"), (vectors, "KeyedVectors")):
        with pytest.raises(DataError, match=f"{origin}: vector 2, of 'chien', holds NaN"):
            word_vectors(source, TEXT, "fr")


def test_a_word_is_found_under_any_spelling_of_its_accents_and_apostrophe(tmp_path):
    (tmp_path / "v.txt").write_text("e\u0301te\u0301 1 2\nl’ 3 4\n", encoding="utf-8")
    table = vector_table(load_vectors(tmp_path / "v.txt", "fr"), ["été", "l'", "hiver"])
    assert table.tolist() == [[1, 2], [3, 4], [0, 0]]


FLOATS = np.array([[0.1, 0.2, 0.3], [0.5, 0.1, 0.9]], "<f4")
VEC = "2 3\n\u00a0 0.1 0.2 0.3 \npluie 0.5 0.1 0.9 \n".encode()
BINARY = b"2 3\n\xc3\xa9t\xc3 " + FLOATS[0].tobytes() + b"\npluie " + FLOATS[1].tobytes() + b"\n"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("no-break-space.vec", VEC),
        ("text.bin", VEC),
        ("glove.bin", VEC[4:]),
        ("v.vec.gz", gzip.compress(VEC)),
        ("v.vec.bz2", bz2.compress(VEC)),
        ("cut-word.bin", BINARY),
        ("v.bin.gz", gzip.compress(BINARY)),
        ("binary.w2v", BINARY),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_vectors_as_they_are_published(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    loaded = load_vectors(tmp_path / name, "fr")
    assert loaded.index_to_key[1] == "pluie"
    assert np.array_equal(loaded.vectors, FLOATS)


def test_a_word_cut_in_a_text_file_is_told(tmp_path):
    (tmp_path / "v.vec").write_bytes(b"\xc3\xa9t\xc3 1 2\n\xc3\xa9t\xc3\xa9 3 4\n")
    with pytest.warns(UserWarning, match="not UTF-8.*: 1"):
        assert load_vectors(tmp_path / "v.vec", "fr")["été"].tolist() == [3, 4]


@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_table_of_vectors_is_not_taken_for_a_text_to_train_on(tmp_path, separator):
    rows = [["word", "d1", "d2"], *[[word, "0.2134", "-0.3551"] for word in ("le", "la", "un")]]
    path = tmp_path / "vectors.csv"
    path.write_text("\n".join(map(separator.join, rows)), encoding="utf-8")
    with pytest.raises(DataError, match="a table of numbers"):
        load_vectors(path, "fr")


@pytest.mark.parametrize("name", ["vectors.kv", "whole.model"])
def test_a_file_that_gensim_saved_is_told_how_to_export_its_vectors(tmp_path, name):
    from gensim.models import KeyedVectors, Word2Vec

    model = Word2Vec([["a", "cat"]], min_count=1, vector_size=4, epochs=1, workers=1)
    saved, exported = str(tmp_path / name), str(tmp_path / "vectors.txt")
    (model if name == "whole.model" else model.wv).save(saved)
    with pytest.raises(DataError, match="saved by gensim.*save_word2vec_format"):
        load_vectors(saved, "en")
    vectors = Word2Vec.load(saved).wv if name == "whole.model" else KeyedVectors.load(saved)
    vectors.save_word2vec_format(exported)
    assert np.allclose(load_vectors(exported, "en")["cat"], model.wv["cat"])
