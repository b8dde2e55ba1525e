"""How the files of each named corpus become one table.

A file with a known checksum has a known layout, so nothing is guessed here.
"""

import csv
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from pairsim.corpora import deft
from pairsim.corpora.readers import Ratings

_TEXTS = ["text_a", "text_b"]
_SERBIAN_ANNOTATORS = ["S1", "S2", "S3", "S4", "S5"]


@dataclass(frozen=True)
class AlignedDocuments:
    """Pairs of documents, with the passages in them that say the same.

    Attributes
    ----------
    documents : dict
        Maps the number of a pair of documents to its two lists of sentences, as `align` takes it.
    pairs : DataFrame
        The aligned passages: `document`, `text_a`, `text_b`, and `domain`, the kind of text.
    """

    documents: dict[int, tuple[list[str], list[str]]]
    pairs: pd.DataFrame


def msrp(paths: list[Path]) -> pd.DataFrame:
    columns = ["label", "id_a", "id_b", *_TEXTS]
    pairs = _joined(paths, _tab_separated, header=0, names=columns)
    pairs = _stripped(pairs).astype({"label": "int64"})
    return pairs[[*_TEXTS, "id_a", "id_b", "label", "split", "id"]]


def paws(paths: list[Path]) -> pd.DataFrame:
    pairs = _joined(paths, _tab_separated)
    pairs = pairs.rename(columns={"sentence1": "text_a", "sentence2": "text_b"})
    pairs = _stripped(pairs).astype({"label": "int64"})
    return pairs[[*_TEXTS, "id", "label", "split"]]


def sts_benchmark(paths: list[Path]) -> pd.DataFrame:
    return _stripped(_joined(paths, pd.read_csv, names=[*_TEXTS, "score"], encoding="utf-8"))


def serbian_paraphrases(paths: list[Path]) -> pd.DataFrame:
    pairs = _joined(paths, _tab_separated, names=["label", *_TEXTS])
    pairs["label"] = pairs["label"].str.lstrip("\ufeff").astype(int)  # one line starts with a BOM
    return pairs[[*_TEXTS, "label", "split", "id"]]


def turku(paths: list[Path]) -> pd.DataFrame:
    """Labels run from 1 to 4, some with flags after the digit; 3 and 4 are paraphrases."""
    pairs = _joined(paths, pd.read_json, dtype=False).rename(
        columns={"txt1": "text_a", "txt2": "text_b"}
    )
    pairs["label"] = pairs["label"].str.startswith(("3", "4")).astype(int)
    return pairs[[*_TEXTS, "label", "split", "id"]]


def wivico(paths: list[Path]) -> pd.DataFrame:
    """Wikipedia's side is `text_a` and Vikidia's `text_b`. Overlapping rows are all kept."""
    pairs = _tab_separated(paths[0], header=0, usecols=[0, 1], names=_TEXTS)
    return pairs.assign(id=[str(row) for row in range(1, len(pairs) + 1)])


def deplain(paths: list[Path]) -> AlignedDocuments:
    """One file has a pair of documents a row, and the other an alignment a row."""
    texts, alignments = (pd.read_csv(path, na_filter=False, encoding="utf-8") for path in paths)
    documents = {
        row.pair_id: (row.original.split("|||"), row.simplification.split("|||"))
        for row in texts.itertuples()
    }
    names = {"pair_id": "document", "original": "text_a", "simplification": "text_b"}
    pairs = _stripped(alignments.rename(columns=names))
    return AlignedDocuments(documents, pairs[["document", *_TEXTS, "domain"]])


def serbian_ratings(paths: list[Path]) -> Ratings:
    table = _tab_separated(paths[0], names=["mean", *_SERBIAN_ANNOTATORS, *_TEXTS])
    pairs = _stripped(table[[*_TEXTS, "mean"]]).astype({"mean": float})
    return Ratings(table[_SERBIAN_ANNOTATORS].astype(float), pairs)


def english_sample(paths: list[Path]) -> pd.DataFrame:
    pairs = _tab_separated(paths[0]).astype({"label": "int64"})
    return pairs[[*_TEXTS, "id", "split", "label"]]


def mean_scores(paths: list[Path]) -> pd.DataFrame:
    """The French sample in the shape of `stsb-fr`: one score, and a dev split."""
    ratings = deft.read(paths)
    pairs = pd.DataFrame(ratings.pairs)[[*_TEXTS, "id", "split"]].copy()
    training_rows = pairs.index[pairs["split"] == "train"]
    pairs.loc[training_rows[::4], "split"] = "dev"
    return pairs.assign(score=ratings.scores.mean(axis=1))


def close_pairs(paths: list[Path]) -> pd.DataFrame:
    """The French sample in the shape of `wivico`: the pairs whose mean score is 3 or more."""
    pairs = mean_scores(paths).query("score >= 3")
    return pairs[[*_TEXTS, "id"]].reset_index(drop=True)


def _tab_separated(path: Path, **layout: object) -> pd.DataFrame:
    """Every cell as text. In these files a quotation mark is part of its sentence."""
    return pd.read_csv(
        path,
        sep="\t",
        quoting=csv.QUOTE_NONE,
        dtype=str,
        na_filter=False,
        encoding="utf-8",
        **layout,
    )


def _stripped(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.assign(text_a=pairs["text_a"].str.strip(), text_b=pairs["text_b"].str.strip())


def _split_of(path: Path) -> str:
    return next(split for split in ("train", "dev", "test") if path.stem.endswith(split))


def _joined(paths: list[Path], read: Callable[..., pd.DataFrame], **layout: object) -> pd.DataFrame:
    """One table, in which each file's name gives its rows their `split` and their `id`."""
    parts = []
    for path in paths:
        part, split = read(path, **layout), _split_of(path)
        ids = [f"{split}-{row}" for row in range(1, len(part) + 1)]
        parts.append(part.assign(split=split, id=ids))
    return pd.concat(parts, ignore_index=True)
