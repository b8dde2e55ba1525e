"""Word vectors: trained with gensim's word2vec, or loaded from a file."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from pairsim.errors import DataError
from pairsim.pairs import seed_of
from pairsim.progress import progress
from pairsim.text import Tokens, normalise

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

VectorSource: TypeAlias = "KeyedVectors | str | Path | None"


def word_vectors(
    source: VectorSource, sentences: Sequence[str], language: str, random_state: int | None = 0
) -> "KeyedVectors":
    """Ready vectors as they are, those of a file, or else vectors trained on `sentences`."""
    if source is None:
        return train_vectors(sentences, language, random_state)
    if isinstance(source, str | Path):
        return load_vectors(source, language, random_state)
    if not hasattr(source, "key_to_index"):
        raise DataError(f"vectors must be a path or gensim KeyedVectors, not {type(source)}.")
    return _checked(source, "KeyedVectors")


def train_vectors(
    sentences: Sequence[str], language: str, random_state: int | None = 0
) -> "KeyedVectors":
    """Train word2vec on the lower-cased words of the distinct sentences.

    On a small text, gensim's defaults leave all the vectors pointing one way, hence skip-gram
    and 20 passes. Training repeats only with one worker.
    """
    from gensim.models import Word2Vec  # slow to import
    from gensim.models.callbacks import CallbackAny2Vec

    text = Tokens.of(list(dict.fromkeys(sentences)), language).preprocessed(lowercase=True).lists()
    model = Word2Vec(sg=1, min_count=2, epochs=20, workers=1, seed=seed_of(random_state))
    model.build_vocab(text)
    if len(model.wv):
        with progress(None, "Training word2vec", total=model.epochs) as bar:
            tick = CallbackAny2Vec()
            tick.on_epoch_end = lambda _: bar.update()
            model.train(text, total_examples=len(text), epochs=model.epochs, callbacks=[tick])
    return model.wv


def load_vectors(path: str | Path, language: str, random_state: int | None = 0) -> "KeyedVectors":
    """Read word2vec (text, or binary if `.bin`) or GloVe vectors; train on any other text."""
    path = Path(path).expanduser()
    try:
        if path.suffix == ".bin":
            return _binary_vectors(path)
        lines = _lines(path)
    except OSError as error:
        raise DataError(f"{path}: {error.strerror or error}.") from error
    rows = [(number, line) for number, line in enumerate(lines, 1) if line.strip()]
    if not rows:
        raise DataError(f"{path}: the file is empty.")
    first = rows[0][1].split()
    if len(first) == 2 and all(cell.isdecimal() for cell in first):
        if int(first[0]) != len(rows) - 1:
            raise DataError(f"{path}: the header promises {first[0]} vectors, not {len(rows) - 1}.")
        return _parse_vectors(path, rows[1:], size=int(first[1]))
    # Decimal commas are not read, but such a file must not be taken for a text to train on.
    if len(first) > 2 and _numbers([cell.replace(",", ".") for cell in first[1:]]) is not None:
        return _parse_vectors(path, rows, size=len(first) - 1)
    if not len(trained := train_vectors(lines, language, random_state)):
        raise DataError(f"{path}: neither word vectors nor a text in which a word occurs twice.")
    return trained


def _binary_vectors(path: Path) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    try:
        vectors = KeyedVectors.load_word2vec_format(str(path.resolve()), binary=True)
    except (ValueError, EOFError, MemoryError) as error:
        raise DataError(f"{path}: not a binary word2vec file ({error}).") from error
    return _checked(vectors, str(path))


def _checked(vectors: "KeyedVectors", origin: str) -> "KeyedVectors":
    sums = vectors.vectors.sum(axis=1)  # needs far less memory than a mask of every value
    if bad := np.flatnonzero(~np.isfinite(sums)).tolist():
        word = vectors.index_to_key[bad[0]]
        raise DataError(f"{origin}: vector {bad[0] + 1}, of {word!r}, holds NaN or infinity.")
    return vectors


def _lines(path: Path) -> list[str]:
    content = path.read_bytes()
    try:
        text = content.decode(
            "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        )
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DataError(f"{path}, line {line}: not UTF-8 text; save the file as UTF-8.") from error
    return text.replace("\r\n", "\n").replace("\r", "\n").split("\n")


def _numbers(cells: list[str]) -> np.ndarray | None:
    try:
        values = np.array(cells, dtype=np.float32)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _parse_vectors(path: Path, rows: list[tuple[int, str]], size: int) -> "KeyedVectors":
    """gensim's own text reader names no line when it fails, and accepts NaN."""
    from gensim.models import KeyedVectors

    found: dict[str, np.ndarray] = {}
    for number, line in progress(rows, "Reading word vectors"):
        word, *cells = line.rsplit(maxsplit=size)  # a few published words hold a space
        too_long = " " in word and _numbers(word.split()[1:]) is not None
        if len(cells) != size or too_long or (values := _numbers(cells)) is None:
            raise DataError(f"{path}, line {number}: expected a word and {size} numbers.")
        found.setdefault(word, values)
    if not found:
        raise DataError(f"{path}: a header, but no vectors.")
    vectors = KeyedVectors(size)
    vectors.add_vectors(list(found), np.array(list(found.values())))
    return vectors


def vector_table(vectors: "KeyedVectors", words: Sequence[str]) -> np.ndarray:
    """One row a word: its vector, under any spelling of its accents, or zeros if it has none."""
    respelt = {
        normalise(key): row for key, row in vectors.key_to_index.items() if not key.isascii()
    }
    rows = np.array([vectors.key_to_index.get(w, respelt.get(w, -1)) for w in words], np.int64)
    table = np.zeros((len(words), vectors.vector_size), dtype=np.float32)
    table[rows >= 0] = vectors.vectors[rows[rows >= 0]]
    return table
