"""Find pairs that say the same in two texts or folders, and write sheets for people to score.

A and B are two plain text files on the same subjects, or two folders of them, whose files are
paired by name. The accepted pairs go to DIR/aligned.csv, each sentence's nearest candidates to
DIR/candidates.csv, and the sheets to DIR/sheets/. A sheet is never overwritten.
"""

import argparse
import shlex
from pathlib import Path
from typing import TYPE_CHECKING

from pairsim.errors import DataError, RunError
from pairsim.files import output_folder
from pairsim.tools.folders import SharedFolder

if TYPE_CHECKING:
    import pandas as pd

# Functions import what they need themselves, so that `pairsim --help` need not wait for pandas.

_DEFAULT_SIZE = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("a", metavar="A", help="the first text, or a folder of texts")
    add("b", metavar="B", help="the text or folder in which to look for its sentences' partners")
    add("--out", metavar="DIR", required=True, help="where to write")
    add("--sheets", metavar="N", type=_positive, help="write a sheet for each of N annotators")
    add("--size", metavar="K", type=_positive, help=f"pairs a sheet (default: {_DEFAULT_SIZE})")
    add(
        "--draw-from",
        choices=["aligned", "candidates"],
        help="the table that fills the sheets (default: aligned for folders, candidates for files)",
    )
    add(
        "--threshold",
        metavar="T",
        type=_share,
        help="least similarity of an aligned pair, from 0 to 1; raise it for fewer and surer pairs",
    )
    add("--examples", metavar="FILE", help="pairs known to be parallel, for a forest to learn from")
    add(
        "--read-as",
        choices=["lines", "running"],
        help="one sentence a line, or running text (default: guessed for each file)",
    )
    add("--language", metavar="CODE", default="en", help="ISO code (default: en)")
    add("--encoding", metavar="NAME", help="of the texts (default: detected)")


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"give a whole number, 1 or more, not {text!r}")
    return int(text)


def _share(text: str) -> float:
    is_number = text.replace(".", "", 1).isdecimal()
    if not is_number or float(text) > 1:
        raise argparse.ArgumentTypeError(f"give a number from 0 to 1, not {text!r}")
    return float(text)


def main(args: argparse.Namespace) -> int:
    from pairsim.text import language_code
    from pairsim.tools.analysis.export import csv_bytes
    from pairsim.tools.analysis.workbooks import with_ids
    from pairsim.tools.reading.documents import paired_files

    if (args.size or args.draw_from) and not args.sheets:
        raise DataError("--size and --draw-from are about the sheets; give --sheets N too.")
    language_code(args.language)  # a bad one is refused once, not for every file
    a, b = Path(args.a).expanduser(), Path(args.b).expanduser()
    files = paired_files(a, b)
    documents = _documents(a, b, files, args)
    inputs = [path for pair in files.values() for path in pair]
    examples = None
    if args.examples:
        inputs.append(Path(args.examples).expanduser())
        examples = _examples(inputs[-1], args.encoding)

    folder = SharedFolder(output_folder(args.out), "mine", inputs)
    if args.sheets and (sheet := min(folder.path.glob("sheets/*.xlsx"), default=None)):
        raise RunError(f"{sheet} exists, and a sheet is never overwritten; choose another --out.")
    folder.check_free(["candidates.csv", "aligned.csv"])

    tables = _tables(documents, examples, a.is_dir(), args)
    contents = {f"{name}.csv": csv_bytes(with_ids(table)) for name, table in tables.items()}
    if args.sheets:
        source = args.draw_from or ("aligned" if a.is_dir() else "candidates")
        contents |= _sheets(tables[source], source, args.sheets, args.size or _DEFAULT_SIZE)
    folder.write(contents)
    print(f"Wrote {', '.join(contents)} in {folder.path}")
    if args.sheets:
        command = ["pairsim", "analyse", str(folder.path / "sheets"), "--language", args.language]
        print(f"When the sheets are filled in: {shlex.join(command)}")
    return 0


def _documents(
    a: Path, b: Path, files: dict[str, tuple[Path, Path]], args: argparse.Namespace
) -> dict[str, tuple[list[str], list[str]]]:
    from pairsim.tools.reading.documents import describe, read_texts

    paths_a, paths_b = zip(*files.values(), strict=True)
    texts = read_texts([*paths_a, *paths_b], args.language, args.encoding, args.read_as)
    describe(a, {path: texts[path] for path in paths_a})
    describe(b, {path: texts[path] for path in paths_b})
    return {
        name: (texts[path_a].sentences, texts[path_b].sentences)
        for name, (path_a, path_b) in files.items()
    }


def _tables(
    documents: dict[str, tuple[list[str], list[str]]],
    examples: "pd.DataFrame | None",
    from_folders: bool,
    args: argparse.Namespace,
) -> "dict[str, pd.DataFrame]":
    from pairsim.alignment.align import THRESHOLD, align
    from pairsim.alignment.mining import mine, mine_documents

    if from_folders:
        candidates = mine_documents(documents, args.language, examples=examples)
    else:
        ((a, b),) = documents.values()
        candidates = mine(a, b, args.language, examples=examples)
    if (candidates["text_a"] == candidates["text_b"]).all():
        raise DataError(f"No two different sentences of {args.a} and {args.b} are at all alike.")
    print(f"Found {len(candidates):,} candidate pairs.")

    threshold = THRESHOLD if args.threshold is None else args.threshold
    aligned = align(documents, args.language, threshold)
    identical = (aligned["text_a"] == aligned["text_b"]).sum()
    print(f"Aligned {len(aligned):,} pairs, {identical:,} of them identical.")
    if from_folders:
        for name in sorted(documents.keys() - set(aligned["document"])):
            print(f"Warning: nothing was aligned in {name}.")
    return {"candidates": _readable(candidates), "aligned": _readable(aligned)}


def _readable(pairs: "pd.DataFrame") -> "pd.DataFrame":
    """The pairs whose texts fit in a cell, so that we can read whatever we write."""
    from pairsim.tools.reading.options import LIMITS

    limit = LIMITS["characters in a cell"]
    fits = (pairs["text_a"].str.len() < limit) & (pairs["text_b"].str.len() < limit)
    if not fits.all():
        print(f"Left out {(~fits).sum():,} pairs with a text of {limit:,} characters or more.")
    return pairs[fits]


def _sheets(pairs: "pd.DataFrame", source: str, annotators: int, size: int) -> dict[str, bytes]:
    from pairsim.tools.analysis.workbooks import draw_batch, sheet_files

    if (pairs["text_a"] == pairs["text_b"]).all():
        raise DataError(
            "No two different passages were aligned, so the sheets would be empty. "
            "To score near misses, give --draw-from candidates."
        )
    batch = draw_batch(pairs, size)
    if len(batch) < size:
        print(f"Warning: only {len(batch):,} pairs to score, not {size:,}.")
    low, high = batch["similarity"].min(), batch["similarity"].max()
    print(
        f"Each sheet has the same {len(batch):,} pairs, of similarity {low:.2f} to {high:.2f}, "
        f"from {source}.csv."
    )
    return {f"sheets/{name}": file for name, file in sheet_files(batch, annotators).items()}


def _examples(path: Path, encoding: str | None) -> "pd.DataFrame":
    from pairsim.alignment.sentences import one_line
    from pairsim.tools.reading.readers import read_pairs

    pairs = read_pairs(path, encoding=encoding)
    n_read = len(pairs)
    if "label" in pairs:
        pairs = pairs[pairs["label"] == 1]
    elif "score" in pairs:
        raise DataError(
            f"{path}: its pairs have scores, so some may not be parallel. Keep the parallel "
            "pairs, and delete the column of scores."
        )
    if pairs.empty:
        raise DataError(f"{path}: no pair is labelled as parallel.")
    print(f"{path}: {len(pairs):,} of its {n_read:,} pairs are examples.")
    return pairs[["text_a", "text_b"]].map(one_line)
