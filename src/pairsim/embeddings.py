"""Word vectors: trained with gensim's word2vec, or loaded from a file."""

import bz2
import gzip
import io
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np

from pairsim.decoding import BYTE_ORDER_MARK, decode, encoding_of
from pairsim.errors import DataError
from pairsim.pairs import seed_of
from pairsim.progress import progress
from pairsim.text import Tokens, normalise

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

VectorSource: TypeAlias = "KeyedVectors | str | Path | None"
_Row: TypeAlias = tuple[int, list[str]]  # a line's number and its cells
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open}
_FASTTEXT_SIGNATURE = b"\xba\x16\x4f\x2f"
_PICKLE_SIGNATURE = re.compile(rb"\x80[\2-\5]")  # as gensim's own save() writes
_HEADER_THEN_CONTROL_BYTE = re.compile(rb"\d+ \d+\n.*[\0-\x08]", re.DOTALL)
_HEAD = 100_000  # bytes that show a file's format
_NO_VECTOR = -1
ENOUGH_COVERAGE = 0.5
_ENOUGH_SENTENCES = 500  # to estimate the coverage


def word_vectors(
    source: VectorSource, sentences: Sequence[str], language: str, random_state: int | None = 0
) -> "KeyedVectors":
    """The given vectors, those in the given file, or else vectors trained on `sentences`."""
    if source is None:
        return train_vectors(sentences, language, random_state)
    if isinstance(source, str | Path):
        vectors = load_vectors(source, language, random_state)
    elif hasattr(source, "key_to_index"):
        vectors = _checked(source, "KeyedVectors")
    else:
        raise DataError(f"vectors must be a path or gensim KeyedVectors, not {type(source)}.")
    if len(vectors):  # an empty table is how a caller asks for no vectors at all
        _check_coverage(vectors, sentences, language)
    return vectors


def coverage(vectors: "KeyedVectors", sentences: Sequence[str], language: str) -> float:
    """The share, from 0 to 1, of the sentences' words that have a vector; NaN if there are none.

    A word counts each time that it occurs, and is looked up in lower case, as the features do.
    """
    words = Tokens.of(sentences, language).preprocessed(lowercase=True)
    if not words.vocabulary:
        return np.nan
    has_vector = np.count_nonzero(vector_table(vectors, words.vocabulary), axis=1) > 0
    return float(has_vector[words.ids].mean())


def _check_coverage(vectors: "KeyedVectors", sentences: Sequence[str], language: str) -> None:
    spread_out = sentences[:: len(sentences) // _ENOUGH_SENTENCES + 1]
    share = coverage(vectors, spread_out, language)
    if share < ENOUGH_COVERAGE:
        warnings.warn(
            f"The word vectors cover only {share:.1%} of the words in the sentences, so WAVG and "
            "CWASA say little or nothing. Are they for this language? Words are looked up in "
            "lower case.",
            stacklevel=4,
        )


def train_vectors(
    sentences: Sequence[str], language: str, random_state: int | None = 0
) -> "KeyedVectors":
    """Train word2vec on the lower-cased words of the distinct sentences.

    On a small text, gensim's defaults leave all the vectors pointing one way, hence skip-gram
    and 20 passes. Training repeats only with one worker.
    """
    from gensim.models import Word2Vec  # slow to import
    from gensim.models.callbacks import CallbackAny2Vec

    distinct = list(dict.fromkeys(sentences))
    text = Tokens.of(distinct, language).preprocessed(lowercase=True).lists()
    model = Word2Vec(sg=1, min_count=2, epochs=20, workers=1, seed=seed_of(random_state))
    model.build_vocab(text)
    if len(model.wv):
        with progress(None, "Training word2vec", total=model.epochs) as bar:
            tick = CallbackAny2Vec()
            tick.on_epoch_end = lambda _: bar.update()
            model.train(text, total_examples=len(text), epochs=model.epochs, callbacks=[tick])
    return model.wv


def load_vectors(path: str | Path, language: str, random_state: int | None = 0) -> "KeyedVectors":
    """Read word2vec (text or binary) or GloVe vectors, perhaps packed; train on any other text."""
    path = Path(path).expanduser()
    try:
        with _OPENERS.get(path.suffix, open)(path, "rb") as file:
            head = file.read(_HEAD)
            if _is_binary(path, head):
                return _binary_vectors(path)
            file.seek(0)
            # word2vec cuts long words in the middle of a character, so no byte stops the reading.
            text = io.TextIOWrapper(file, encoding_of(path, head, "UTF-8"), errors="replace")
            return _text_vectors(path, _rows(text), language, random_state)
    except (OSError, EOFError, zlib.error) as error:
        raise DataError(f"{path}: {getattr(error, 'strerror', None) or error}.") from error


def _is_binary(path: Path, head: bytes) -> bool:
    if head.startswith(_FASTTEXT_SIGNATURE):
        raise DataError(
            f"{path}: a fastText model, not a file of word vectors. Use the .vec file that comes "
            "with it, or write one: gensim.models.fasttext.load_facebook_vectors(...)"
            ".save_word2vec_format(...)."
        )
    if _PICKLE_SIGNATURE.match(head):  # loading a pickle could run any code
        raise DataError(
            f"{path}: a model saved by gensim, not a file of word vectors. Export them: "
            'gensim.models.KeyedVectors.load(...).save_word2vec_format("vectors.txt"). For a '
            "whole model, use gensim.models.Word2Vec.load(...).wv in place of the first call."
        )
    _, _, after_first_line = head.partition(b"\n")
    second_line, _, _ = after_first_line.partition(b"\n")
    cells = second_line.decode("latin-1").split()
    ends_in_numbers = len(cells) > 2 and _numbers(cells[-2:]) is not None
    if ends_in_numbers:
        return False
    return ".bin" in path.suffixes or bool(_HEADER_THEN_CONTROL_BYTE.match(head))


def _rows(lines: Iterable[str]) -> Iterator[_Row]:
    """Each line's number and cells. In fastText, the no-break space is a word."""
    for number, line in enumerate(lines, start=1):
        spaced = line.lstrip(BYTE_ORDER_MARK).rstrip("\n").replace("\t", " ")
        cells = [cell for cell in spaced.split(" ") if cell]
        if cells:
            yield number, cells


def _text_vectors(
    path: Path, rows: Iterator[_Row], language: str, random_state: int | None
) -> "KeyedVectors":
    """Vectors in word2vec's or GloVe's format, or else trained on the text; line 1 decides."""
    first_row = next(rows, None)
    if first_row is None:
        raise DataError(f"{path}: the file is empty.")
    _, cells = first_row

    is_header = len(cells) == 2 and all(cell.isdecimal() for cell in cells)
    if is_header:
        return _parse_vectors(path, rows, size=int(cells[1]), promised=int(cells[0]))

    # Decimal commas are not read, but such a file must not be taken for a text to train on.
    after_word = [cell.replace(",", ".") for cell in cells[1:]]
    is_vector = len(after_word) > 1 and _numbers(after_word) is not None
    if is_vector:
        return _parse_vectors(path, chain([first_row], rows), size=len(after_word))

    text = _plain_text(path)
    if len(re.findall(r"\d", text[:_HEAD])) > len(re.findall(r"[^\W\d]", text[:_HEAD])):
        raise DataError(
            f"{path}: a table of numbers, not a text to train on. A file of word vectors has on "
            "each line a word and its numbers, with spaces between them and no row of names."
        )
    trained = train_vectors(text.split("\n"), language, random_state)
    if not len(trained):
        raise DataError(f"{path}: neither word vectors nor a text in which a word occurs twice.")
    return trained


def _binary_vectors(path: Path) -> "KeyedVectors":
    from gensim.models import KeyedVectors

    try:
        vectors = KeyedVectors.load_word2vec_format(
            str(path.resolve()), binary=True, unicode_errors="replace"
        )
    except (ValueError, EOFError, MemoryError) as error:
        raise DataError(f"{path}: not a binary word2vec file ({error}).") from error
    return _checked(vectors, str(path))


def _checked(vectors: "KeyedVectors", origin: str) -> "KeyedVectors":
    sums = vectors.vectors.sum(axis=1)  # needs far less memory than a mask of every value
    bad = np.flatnonzero(~np.isfinite(sums))
    if len(bad):
        word = vectors.index_to_key[bad[0]]
        raise DataError(f"{origin}: vector {bad[0] + 1}, of {word!r}, holds NaN or infinity.")
    return vectors


def _plain_text(path: Path) -> str:
    with _OPENERS.get(path.suffix, open)(path, "rb") as file:
        text, _ = decode(path, file.read(), "UTF-8")
    return text


def _numbers(cells: list[str]) -> np.ndarray | None:
    """The cells as finite numbers, or None if one of them is anything else."""
    try:
        values = np.array(cells, dtype=np.float32)
    except ValueError:
        return None
    return values if np.isfinite(values).all() else None


def _parse_vectors(
    path: Path, rows: Iterable[_Row], size: int, promised: int | None = None
) -> "KeyedVectors":
    """The vectors in these rows. gensim's own reader accepts NaN, and names no line on failure."""
    from gensim.models import KeyedVectors

    found: dict[str, np.ndarray] = {}
    count = 0
    for number, cells in progress(rows, "Reading word vectors", total=promised):
        count += 1
        word = cells[:-size]  # a few published words hold a space
        values = _numbers(cells[-size:])
        too_many_numbers = len(word) > 1 and _numbers(word[1:]) is not None
        if not word or too_many_numbers or values is None:
            raise DataError(f"{path}, line {number}: expected a word and {size} numbers.")
        found.setdefault(" ".join(word), values)
    if promised not in (None, count):
        raise DataError(f"{path}: the header promises {promised} vectors, not {count}.")
    if not found:
        raise DataError(f"{path}: a header, but no vectors.")
    vectors = KeyedVectors(size)
    vectors.add_vectors(list(found), np.array(list(found.values())))
    broken = sum("\N{REPLACEMENT CHARACTER}" in word for word in found)
    if broken:
        message = f"{path.name}: words that are not UTF-8, and will match nothing: {broken:,}."
        warnings.warn(message, stacklevel=2)
    return vectors


def vector_table(vectors: "KeyedVectors", words: Sequence[str]) -> np.ndarray:
    """One row a word: its vector, under any spelling of its accents, or zeros if it has none."""
    row_of = vectors.key_to_index
    respelt = {normalise(word): row for word, row in row_of.items() if not word.isascii()}
    rows = np.array([row_of.get(word, respelt.get(word, _NO_VECTOR)) for word in words], np.int64)
    known = rows != _NO_VECTOR
    table = np.zeros((len(words), vectors.vector_size), dtype=np.float32)
    table[known] = vectors.vectors[rows[known]]
    return table
