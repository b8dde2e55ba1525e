"""The texts that `pairsim mine` is given: two files, or two folders whose files pair by name."""

import os
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import regex

from pairsim.alignment.input_checks import check_size
from pairsim.alignment.sentences import split_sentences
from pairsim.errors import DataError
from pairsim.tools.reading.formats import encoding_warnings, read_text

_LONG_SENTENCE = 1000  # characters
# What file managers and editors leave behind.
_NO_DOCUMENT = regex.compile(r"(?i)\..*|~\$.*|.*~|thumbs\.db|desktop\.ini|__macosx")


class Text(NamedTuple):
    sentences: list[str]
    how_read: str
    warnings: list[str]


def paired_files(a: Path, b: Path) -> dict[str, tuple[Path, Path]]:
    """Each document's name and its two files. Says which files have no partner."""
    if not a.is_dir() and not b.is_dir():
        return {_document_name(a.name): (a, b)}
    for path in (a, b):
        if not path.is_dir():
            what = "is a file" if path.exists() else "does not exist"
            raise DataError(f"{path} {what}; give two files or two folders.")
    if a.samefile(b):
        raise DataError(f"{a} and {b} are the same folder; give two different ones.")

    files_a, files_b = _files_by_name(a), _files_by_name(b)
    for files, other_files, other_folder in ((files_a, files_b, b), (files_b, files_a, a)):
        for name in sorted(files.keys() - other_files.keys()):
            where = _printable(files[name])
            print(f"Warning: {where} is left out: {other_folder} has no file of that name.")
    names = sorted(files_a.keys() & files_b.keys())
    if not names:
        raise DataError(f"No file of {a} has the same name as one of {b}, so nothing is paired.")
    return {name: (files_a[name], files_b[name]) for name in names}


def read_texts(
    paths: list[Path], language: str, encoding: str | None, read_as: str | None
) -> dict[Path, Text]:
    """Every file's sentences, or one error that names every file that cannot serve."""
    texts, failures = {}, []
    for path in paths:
        try:
            texts[path] = _read(path, language, encoding, read_as)
        except DataError as error:
            failures.append(_printable(error))
    if failures:
        raise DataError("\n".join(failures))
    return texts


def describe(given: Path, texts: dict[Path, Text]) -> None:
    """Say how the file or the folder `given` was read."""
    sentences = sum(len(text.sentences) for text in texts.values())
    if given in texts:
        how = texts[given].how_read
    else:
        ways = Counter(text.how_read for text in texts.values()).most_common()
        how = ", ".join(f"{way} ({files:,} of {len(texts):,} files)" for way, files in ways)
    print(f"{_printable(given)}: {sentences:,} sentences, read as {how}.")
    for path, text in texts.items():
        for warning in text.warnings:
            print(f"Warning: {_printable(path)}: {warning}")


def _read(path: Path, language: str, encoding: str | None, read_as: str | None) -> Text:
    text, used_encoding = read_text(path, encoding)
    check_size(path, len(text), "characters")
    sentences, layout = split_sentences(text, language, read_as)
    check_size(path, len(sentences), "sentences")
    if not sentences:
        raise DataError(f"{path}: the text is empty; it has no sentence with a word in it.")
    warnings = encoding_warnings(text, used_encoding, encoding)
    if long := sum(len(sentence) > _LONG_SENTENCE for sentence in sentences):
        warnings.append(
            f"{long:,} of the sentences have over {_LONG_SENTENCE:,} characters. If their ends "
            "were missed, give one sentence a line."
        )
    return Text(sentences, f"{layout} in {used_encoding}", warnings)


def _files_by_name(folder: Path) -> dict[str, Path]:
    files: dict[str, Path] = {}
    for path in _files_under(folder):
        name = _document_name(path.relative_to(folder).as_posix())
        if name in files:
            raise DataError(f"{folder} has two files whose names read as {name}; rename one.")
        files[name] = path
    return files


def _files_under(folder: Path) -> list[Path]:
    try:
        entries = [path for path in folder.iterdir() if not _NO_DOCUMENT.fullmatch(path.name)]
    except OSError as error:
        raise DataError(f"{folder}: {error.strerror}.") from error
    files = []
    for path in entries:
        is_subfolder = path.is_dir() and not path.is_symlink()  # a link could lead in a circle
        files += _files_under(path) if is_subfolder else [path]
    return files


def _document_name(name: str) -> str:
    """macOS stores é as two characters, and other systems as one."""
    return unicodedata.normalize("NFC", _printable(name))


def _printable(name: object) -> str:
    """A file's name may hold bytes that are no text."""
    return os.fsencode(str(name)).decode("utf-8", errors="backslashreplace")
