"""How an open corpus reaches the data folder."""

import errno
import hashlib
import math
import os
import time
from contextlib import suppress
from multiprocessing import TimeoutError as Overdue
from multiprocessing.pool import ThreadPool
from pathlib import Path

import pooch

from pairsim.corpora.catalogue import CORPORA
from pairsim.errors import DataError
from pairsim.files import IN_CHECKOUT, ROOT, replacing

SOURCES = {name: corpus for name, corpus in CORPORA.items() if corpus.address}
TIMEOUT_SECONDS = (3, 10)  # to connect, and between bytes: short, so a fallback comes quickly
DEADLINE_SECONDS = 120  # for a file with all its attempts; the largest has 4 MB
_PAUSE_SECONDS = (0.5, 1, 2)  # before each new attempt, unless the server asks for longer
_TOO_MANY_REQUESTS = 429


class Unavailable(DataError):
    """A corpus is not in the data folder and cannot be downloaded."""


def data_folder() -> Path:
    """`$PAIRSIM_DATA`, or else `data/raw` in a checkout and the user's cache elsewhere."""
    if chosen := os.environ.get("PAIRSIM_DATA"):
        return Path(chosen).expanduser().resolve()
    return ROOT / "data" / "raw" if IN_CHECKOUT else Path(pooch.os_cache("pairsim"))


def checksum_of(path: Path) -> str:
    """A file's SHA-256."""
    return str(pooch.file_hash(str(path)))


def is_present(name: str) -> bool:
    """Whether the data folder has all the files of an open corpus."""
    return all((data_folder() / name / file).is_file() for file in SOURCES[name].checksums)


def fetch(name: str) -> list[Path]:
    """The verified files of an open corpus, downloading those that are missing."""
    paths = []
    for file, checksum in SOURCES[name].checksums.items():
        path = data_folder() / name / file
        if not path.exists():
            _download(name, path, checksum)
        elif checksum_of(path) != checksum:
            raise DataError(
                f"{path}: wrong checksum, so this is not the published file. "
                "Move it away, and it will be downloaded again."
            )
        paths.append(path)
    return paths


def _download(name: str, path: Path, checksum: str) -> None:
    mirror = os.environ.get("PAIRSIM_MIRROR", "").rstrip("/")
    url = f"{mirror}/{name}/{path.name}" if mirror else SOURCES[name].address_of(path.name)
    try:
        content = _get_in_time(url)
        if hashlib.sha256(content).hexdigest() != checksum:
            is_web_page = b"<html" in content[:4096].lower() or content.lstrip().startswith(b"<")
            if is_web_page:
                raise ConnectionError("a web page came instead, such as a network's sign-in page")
            raise DataError(f"{url}: wrong checksum, so the download was thrown away.")
        with replacing(path) as scratch:
            scratch.write_bytes(content)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # no reason to turn to another corpus
            raise
        raise Unavailable(
            f"{name} is not in {data_folder()}, and {url} could not be saved there "
            f"({error.strerror or error}). Put the file in {path.parent}, or set PAIRSIM_DATA or "
            "PAIRSIM_MIRROR to a place that has it."
        ) from error


def _get_in_time(url: str) -> bytes:
    """A server that sends a byte now and then meets no timeout, so another thread downloads."""
    deadline = time.monotonic() + DEADLINE_SECONDS
    with ThreadPool(1) as pool:
        try:
            return pool.apply_async(_get, [url, deadline]).get(DEADLINE_SECONDS)
        except Overdue as error:
            raise ConnectionError(f"it took more than {DEADLINE_SECONDS} seconds") from error


def _get(url: str, deadline: float) -> bytes:
    """The file's bytes. A temporary failure is retried, if the wait ends before the deadline.

    pooch's retries would also wait when offline, and those of requests stop at the headers: they
    do not cover a file that stalls or is cut short.
    """
    import requests  # slow to import
    from urllib3.exceptions import InvalidHeader, ProtocolError, ReadTimeoutError
    from urllib3.util import Retry

    for pause in (*_PAUSE_SECONDS, math.inf):  # after the last attempt, no wait is short enough
        try:
            response = requests.get(url, timeout=TIMEOUT_SECONDS)
        except requests.RequestException as error:
            if not isinstance(error.__context__, ProtocolError | ReadTimeoutError):
                raise ConnectionError(f"no answer: {type(error).__name__}") from error
            cause = "the download stalled or was cut short"
        else:
            if response.ok:
                return response.content
            cause = f"HTTP {response.status_code} {response.reason}"
            if response.status_code < 500 and response.status_code != _TOO_MANY_REQUESTS:
                break
            with suppress(InvalidHeader):
                pause = max(pause, Retry().get_retry_after(response.raw) or 0)
        if time.monotonic() + pause > deadline:
            break
        time.sleep(pause)
    raise ConnectionError(cause)
