"""`pairsim mine`: from two texts or folders to tables of pairs, and sheets for annotators."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

from pairsim.alignment.align import THRESHOLD, align
from pairsim.alignment.mining import mine, mine_documents
from pairsim.alignment.sentences import one_line
from pairsim.errors import DataError, RunError
from pairsim.files import shell_command
from pairsim.text import language_code
from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.analysis.workbooks import draw_batch, sheet_files, with_ids
from pairsim.tools.folders import SharedFolder
from pairsim.tools.reading.documents import describe, paired_files, read_texts
from pairsim.tools.reading.options import LIMITS
from pairsim.tools.reading.readers import read_pairs

Documents = dict[str, tuple[list[str], list[str]]]  # by name, the sentences of both texts


def write_pairs(options: Namespace, out: Path) -> None:
    """Write candidates.csv, aligned.csv and any sheets into `out`: all of them, or none.

    `options` has the arguments of `pairsim mine`, whose help explains each.
    """
    language_code(options.language)  # a bad one is refused once, not for every file
    files = paired_files(options.a, options.b)
    documents = _documents(files, options)
    inputs = [path for pair in files.values() for path in pair]
    examples = None
    if options.examples:
        inputs.append(options.examples)
        examples = _examples(options.examples, options.encoding)

    folder = SharedFolder(out, "mine", inputs)
    if options.sheets and (sheet := min(out.glob("sheets/*.xlsx"), default=None)):
        raise RunError(f"{sheet} exists, and a sheet is never overwritten; choose another --out.")
    folder.check_free(["candidates.csv", "aligned.csv"])

    tables = _tables(documents, examples, options)
    contents = {f"{name}.csv": csv_bytes(with_ids(table)) for name, table in tables.items()}
    if options.sheets:
        source = options.draw_from or ("aligned" if options.a.is_dir() else "candidates")
        contents |= _sheets(tables[source], source, options.sheets, options.size)
    folder.write(contents)
    print(f"Wrote {', '.join(contents)} in {out}")
    if options.sheets:
        command = ["pairsim", "analyse", str(out / "sheets"), "--language", options.language]
        print(f"When the sheets are filled in, run: {shell_command(command)}")


def _documents(files: dict[str, tuple[Path, Path]], options: Namespace) -> Documents:
    paths_a, paths_b = zip(*files.values(), strict=True)
    texts = read_texts([*paths_a, *paths_b], options.language, options.encoding, options.read_as)
    describe(options.a, {path: texts[path] for path in paths_a})
    describe(options.b, {path: texts[path] for path in paths_b})
    return {
        name: (texts[path_a].sentences, texts[path_b].sentences)
        for name, (path_a, path_b) in files.items()
    }


def _tables(
    documents: Documents, examples: pd.DataFrame | None, options: Namespace
) -> dict[str, pd.DataFrame]:
    threshold = THRESHOLD if options.threshold is None else options.threshold
    aligned = align(documents, options.language, threshold)  # first: it refuses a bad threshold
    if options.a.is_dir():
        candidates = mine_documents(documents, options.language, examples=examples)
    else:
        ((a, b),) = documents.values()
        candidates = mine(a, b, options.language, examples=examples)
    if (candidates["text_a"] == candidates["text_b"]).all():
        raise DataError(f"No two different sentences of {options.a} and {options.b} are similar.")
    print(f"Found {len(candidates):,} candidate pairs.")

    identical = (aligned["text_a"] == aligned["text_b"]).sum()
    print(f"Aligned {len(aligned):,} pairs, {identical:,} of them identical.")
    if options.a.is_dir():
        for name in sorted(documents.keys() - set(aligned["document"])):
            print(f"Warning: nothing was aligned in {name}.")
    return {"candidates": _readable(candidates), "aligned": _readable(aligned)}


def _readable(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs whose texts fit in a cell, so that we can read whatever we write."""
    limit = LIMITS["characters in a cell"]
    fits = (pairs["text_a"].str.len() < limit) & (pairs["text_b"].str.len() < limit)
    if not fits.all():
        print(f"Left out {(~fits).sum():,} pairs with a text of {limit:,} characters or more.")
    return pairs[fits]


def _sheets(pairs: pd.DataFrame, source: str, annotators: int, size: int) -> dict[str, bytes]:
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


def _examples(path: Path, encoding: str | None) -> pd.DataFrame:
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
