"""From a path to text, and the limits beyond which a file is refused."""

import codecs
import re
from pathlib import Path

from pairsim.errors import DataError

LIMITS = {
    "bytes": 250_000_000,
    "bytes when unpacked": 500_000_000,
    "rows": 2_000_000,
    "columns": 16_384,
    "cells": 20_000_000,
    "characters in a cell": 20_000,
    "levels of nesting": 50,
}
_MARKS = {  # UTF-32's little-endian mark starts with UTF-16's, so it comes first
    codecs.BOM_UTF32_LE: "UTF-32",
    codecs.BOM_UTF32_BE: "UTF-32",
    codecs.BOM_UTF16_LE: "UTF-16",
    codecs.BOM_UTF16_BE: "UTF-16",
    codecs.BOM_UTF8: "UTF-8",
}
# Bits of UTF-8, a word of another alphabet, or the é of DOS and of old Macs.
_NOT_WESTERN = re.compile(
    rb"\xc3[\x80-\xbf]|\xe2\x80|[\xc0-\xff]{4}|[\xa1-\xff]{6}|[a-z][\x82\x8e]"
)


def check_limit(place: object, amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise DataError(f"{place}: over the limit of {LIMITS[unit]:,} {unit}.")


def read_bytes(path: Path) -> bytes:
    try:
        check_limit(path, path.stat().st_size, "bytes")
        with path.open("rb") as file:
            content = file.read(LIMITS["bytes"] + 1)  # a pipe has no size to check beforehand
    except OSError as error:
        cause = "this is a folder, not a file" if path.is_dir() else error.strerror
        raise DataError(f"{path}: {cause}.") from error
    check_limit(path, len(content), "bytes")
    return content


def decode(path: Path, content: bytes, fallback: str | None) -> tuple[str, str]:
    """The text, with LF line ends, and its encoding. `fallback` is for what is not Unicode."""
    encoding = _unicode_encoding(content) or fallback
    if encoding is None and _NOT_WESTERN.search(content):
        encoding = "UTF-8"  # fails below, at the first line that is not
    encoding = encoding or "Windows-1252"
    try:
        text = content.decode(encoding)
    except LookupError as error:
        raise DataError(f"{path}: there is no text encoding {encoding!r}.") from error
    except UnicodeDecodeError as error:
        line = len((content[: error.start] + b".").splitlines())
        raise DataError(
            f"{path}, line {line}: this is not {encoding} text. Save the whole file as UTF-8, or "
            "name its encoding with --encoding."
        ) from error
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise DataError(f"{path}, line {line}: a NUL character; this is not a plain text file.")
    return text, encoding


def _unicode_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if content.startswith(mark):
            return encoding
    start = content[:400]
    for encoding, high_bytes in (("UTF-16-LE", start[1::2]), ("UTF-16-BE", start[::2])):
        if high_bytes.count(0) > len(start) / 10 and start.count(0) < 1.1 * high_bytes.count(0):
            return encoding
    try:
        content.decode("utf-8")
    except UnicodeDecodeError:
        return None
    return "UTF-8"
