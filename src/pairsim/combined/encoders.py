"""Keep what a pretrained encoder makes of sentence pairs, and turn it into features."""

import hashlib
import json
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

import numpy as np
import pooch

from pairsim.arrays import ratio
from pairsim.combined.features import Features
from pairsim.errors import DataError
from pairsim.files import replacing
from pairsim.pairs import Pairs, halves, in_chunks, sentences_of
from pairsim.progress import progress

Encoder = Callable[[list[str], list[str]], np.ndarray]
_CHUNK = 500  # pairs a file, so that an interrupted run loses little


class Encoding(NamedTuple):
    """Two vectors a pair (pairs by 2 by size), and the CPU seconds that they first took."""

    vectors: np.ndarray
    seconds: float


def cached_encoding(
    name: str, load: Callable[[str], Encoder], X: Pairs, folder: Path | None = None
) -> Encoding:
    """Encode pairs, or read them from the cache; `load(name)` is called only if some are missing.

    The encoder maps first and second sentences to one vector a pair, and is run in both orders.
    """
    encoder = cache(lambda: load(name))
    folder = folder or Path(pooch.os_cache("pairsim")) / "encodings"
    parts = []
    for chunk in progress(in_chunks(sentences_of(X), _CHUNK), "Encoding"):
        a, b = map(list, halves(chunk))
        path = folder / f"{hashlib.sha256(json.dumps([name, a, b]).encode()).hexdigest()}.npz"
        parts.append(_read(path) or _encode(path, encoder(), a, b))
    return Encoding(np.concatenate([p.vectors for p in parts]), sum(p.seconds for p in parts))


def encoder_tables(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How close a pair's two vectors are (cosine, distance), and where (sum, difference)."""
    a, b = vectors.astype(float).transpose(1, 0, 2)
    cosine = ratio(np.sum(a * b, axis=1), np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1))
    return np.column_stack([cosine, np.linalg.norm(a - b, axis=1)]), np.hstack([a + b, abs(a - b)])


def with_encoding(features: Features, vectors: np.ndarray) -> Features:
    """Add an encoder's tables, each of which gets a kernel of its own."""
    if len(vectors) != len(features):
        raise DataError(f"There are {len(features)} pairs, but {len(vectors)} encodings.")
    return replace(features, extras=(*features.extras, *encoder_tables(vectors)))


def _read(path: Path) -> Encoding | None:
    try:
        with path.open("rb") as file, np.load(file) as saved:
            return Encoding(saved["vectors"], float(saved["seconds"]))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):  # missing or damaged
        return None


def _encode(path: Path, encoder: Encoder, a: list[str], b: list[str]) -> Encoding:
    start = time.process_time()
    vectors = np.stack(np.split(encoder(a + b, b + a), 2), axis=1).astype(np.float32)
    seconds = time.process_time() - start
    with replacing(path) as scratch:
        np.savez(scratch, vectors=vectors, seconds=seconds)
    return Encoding(vectors, seconds)
