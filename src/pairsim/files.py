"""Where the project's files are, and how to write one file whole or not at all.

It replaces whatever is in its way. For a folder that may hold a user's files, see
`tools/folders.py`.
"""

import os
import re
import shlex
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pairsim.errors import RunError

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "bundled").is_dir()
ROOT = _PACKAGE.parent.parent if IN_CHECKOUT else _PACKAGE / "bundled"
NOTEBOOKS = ROOT / "notebooks"
PUBLISHED = ROOT / "data" / "published"
SAMPLE = ROOT / "data" / "sample"
RESULTS = ROOT / "results"


def output_folder(folder: str | Path | None, default: str = "build") -> Path:
    """Return the folder given or, failing that, `default` in the checkout or the current folder."""
    if folder is None:
        return (ROOT if IN_CHECKOUT else Path.cwd()) / default
    path = Path(folder).expanduser().resolve()
    committed = (NOTEBOOKS, RESULTS, ROOT / "figures", PUBLISHED, SAMPLE)
    if path == ROOT or any(path.is_relative_to(kept) for kept in committed):
        raise RunError(f"{folder} holds pairsim's own files; choose another output folder.")
    if path.exists() and not path.is_dir():
        raise RunError(f"{folder} is a file; the output needs a folder.")
    return path


def notebook_folder() -> Path:
    """Return where a notebook writes by default: build/, or beside itself if it is a copy."""
    here = Path.cwd()
    is_opened = "JPY_SESSION_NAME" in os.environ  # Jupyter starts a kernel in the notebook's folder
    if IN_CHECKOUT and (here.is_relative_to(NOTEBOOKS) or (here == ROOT and not is_opened)):
        return output_folder(None)
    return here / "pairsim-output"


def ignore_in_git(folder: Path, names: Iterable[str]) -> None:
    """Keep an output folder out of git, as it may quote a corpus. Call it before writing there.

    A new folder ignores itself whole. In one that holds other things, just our `names` are added
    to the `.gitignore`, which loses none of its lines.
    """
    path = folder / ".gitignore"
    if not (folder.exists() and any(folder.iterdir())):
        write_text(path, "*\n")
    lines = path.read_text("utf-8", "replace").splitlines() if path.exists() else []
    wanted = [f"/{name}" for name in (names if lines else [path.name, *names])]
    missing = [pattern for pattern in wanted if pattern not in lines]
    if missing and "*" not in lines:
        with path.open("a", encoding="utf-8") as file:
            print("", *missing, sep="\n", file=file)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Add `path` to an error that the system reports without one, as it does a full disk."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename is None:
            error.filename = str(path)
        raise


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}-{path.name}")
    try:
        with naming(path):
            yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Write UTF-8 with LF line ends: the whole text, or nothing."""
    with replacing(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="\n")


def shell_command(words: Iterable[str | Path]) -> str:
    """Return these words as one line that the user can paste into their shell."""
    quote = _quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(quote(str(word)) for word in words)


def _quote_for_windows(word: str) -> str:
    """Return the word in double quotes if it needs any: cmd.exe knows no single quotes."""
    if shlex.quote(word) == word:
        return word
    escaped = re.sub(r'(\\+)("|$)', r"\1\1\2", word)  # a backslash would escape the next quote
    return '"' + escaped.replace('"', '""') + '"'
