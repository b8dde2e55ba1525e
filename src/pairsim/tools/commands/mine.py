"""Find parallel sentences in two texts or folders, and write sheets for annotators.

A and B are two plain text files on the same subjects, or two folders of them, whose files are
paired by name. The accepted pairs go to DIR/aligned.csv, each sentence's nearest candidates to
DIR/candidates.csv, and the sheets to DIR/sheets/. A sheet is never overwritten.
"""

import argparse
from pathlib import Path

from pairsim.errors import DataError
from pairsim.files import output_folder

_DEFAULT_SIZE = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", type=_path, help="the first text, or a folder of texts")
    add("b", metavar="B", type=_path, help="the second text or folder, which is searched")
    add("--out", metavar="DIR", required=True, help="where to write")
    add("--sheets", metavar="N", type=_positive, help="write a sheet for each of N annotators")
    add("--size", metavar="K", type=_positive, help=f"pairs per sheet (default: {_DEFAULT_SIZE})")
    add(
        "--draw-from",
        choices=["aligned", "candidates"],
        help="the table that fills the sheets (default: aligned for folders, candidates for files)",
    )
    add(
        "--threshold",
        metavar="T",
        type=float,
        help="minimum similarity of an aligned pair, from 0 to 1; raise it for higher precision",
    )
    add("--examples", metavar="FILE", type=_path, help="parallel pairs, to train a classifier on")
    add(
        "--read-as",
        choices=["lines", "running"],
        help="one sentence a line, or running text (default: guessed for each file)",
    )
    add("--language", metavar="CODE", default="en", help="ISO code (default: en)")
    add("--encoding", metavar="NAME", help="of the texts (default: detected)")


def _path(text: str) -> Path:
    return Path(text).expanduser()


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number, 1 or more, not {text!r}")
    return int(text)


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.mining import write_pairs  # slow to import

    if (args.size or args.draw_from) and not args.sheets:
        raise DataError("--size and --draw-from apply to the sheets; give --sheets N too.")
    args.size = args.size or _DEFAULT_SIZE
    write_pairs(args, output_folder(args.out))
    return 0
