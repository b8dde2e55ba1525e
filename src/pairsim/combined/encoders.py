"""Cache a pretrained encoder's vectors for sentence pairs, and turn them into features."""

import hashlib
import json
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pooch
from sklearn.preprocessing import normalize

from pairsim.combined.features import Features
from pairsim.combined.pretrained import Pretrained, load
from pairsim.errors import DataError
from pairsim.pairs import Pairs, halves, sentences_of
from pairsim.progress import progress

_CHUNK = 256  # texts between saves, so that an interrupted run loses little


class Encoding(NamedTuple):
    """Two vectors for each pair (pairs by 2 by size), and the CPU seconds that they first took."""

    vectors: np.ndarray
    seconds: float


def encoder_tables(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Two tables from each pair's vectors: their cosine and distance; their sum and difference."""
    a, b = vectors.astype(float).transpose(1, 0, 2)
    cosines = np.vecdot(normalize(a), normalize(b))
    closeness = np.column_stack([cosines, np.linalg.norm(a - b, axis=1)])
    places = np.hstack([a + b, abs(a - b)])
    return closeness, places


def with_encoding(features: Features, vectors: np.ndarray) -> Features:
    """Add an encoder's tables, each of which gets a kernel of its own."""
    return replace(features, extras=(*features.extras, *encoder_tables(vectors)))


def encoding(encoder: Pretrained, X: Pairs) -> Encoding:
    """Encode pairs, or read them from the cache; the network is loaded only if some are missing."""
    sentences = sentences_of(X)
    first, second = halves(sentences)
    # A cross-encoder reads each pair in both orders; a sentence encoder reads each sentence alone.
    partners = [*second, *first] if encoder.reads_pairs else [""] * len(sentences)
    texts = list(zip(sentences, partners, strict=True))
    folder = pooch.os_cache("pairsim") / "encodings"
    path = folder / f"{_key(encoder.name, encoder.revision).hex()[:16]}.sqlite"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=60)) as store:
            store.execute("CREATE TABLE IF NOT EXISTS vectors (key PRIMARY KEY, vector, seconds)")
            missing = [text for text in dict.fromkeys(texts) if not _read(store, text)]
            _encode(missing, encoder, store)
            found = {text: _read(store, text) for text in texts}
    except (sqlite3.Error, PermissionError) as error:
        raise DataError(f"Cannot use the cache {path} ({error}). It is safe to delete.") from error
    in_order = [found[text] for text in texts]
    vectors = np.array([np.frombuffer(vector, np.float32) for vector, _ in in_order])
    by_pair = np.stack(np.split(vectors, 2), axis=1)
    return Encoding(by_pair, sum(seconds for _, seconds in found.values()))


def _key(*texts: str) -> bytes:
    return hashlib.sha256(json.dumps(texts).encode()).digest()


def _read(store: sqlite3.Connection, text: tuple[str, str]) -> tuple[bytes, float]:
    query = "SELECT vector, seconds FROM vectors WHERE key = ?"
    return store.execute(query, [_key(*text)]).fetchone()


def _encode(texts: list[tuple[str, str]], encoder: Pretrained, store: sqlite3.Connection) -> None:
    texts.sort(key=lambda text: len("".join(text)))  # texts of similar length need little padding
    for start in progress(range(0, len(texts), _CHUNK), "Encoding"):
        chunk = texts[start : start + _CHUNK]
        encode = load(encoder)  # loaded before the clock starts
        began = time.process_time()
        vectors = encode([a for a, _ in chunk], [b for _, b in chunk]).astype(np.float32)
        seconds = (time.process_time() - began) / len(chunk)
        rows = [
            (_key(*text), vector.tobytes(), seconds)
            for text, vector in zip(chunk, vectors, strict=True)
        ]
        with store:  # another process may have saved the same texts meanwhile
            store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
