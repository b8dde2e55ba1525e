"""The one way in for files of sentence pairs and of annotators' scores."""

import csv
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from defusedxml import ElementTree

_NAMES = {
    "Quality": "label",
    "#1 ID": "id_a",
    "#2 ID": "id_b",
    "#1 String": "text_a",
    "#2 String": "text_b",
    "sentence1": "text_a",
    "sentence2": "text_b",
}


@dataclass(frozen=True)
class Ratings:
    """Scores as items by annotators, and the items' sentences if the file has them."""

    scores: pd.DataFrame
    pairs: pd.DataFrame | None


def read_pairs(path: str | Path) -> pd.DataFrame:
    """Sentence pairs with their label or score."""
    if Path(path).suffix == ".csv":
        names = ["text_a", "text_b", "score"]
        return pd.read_csv(path, names=names, keep_default_na=False)
    pairs = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, na_filter=False, dtype=str)
    pairs = pairs.rename(columns=_NAMES).astype({"label": int})
    return pairs


def read_ratings(path: str | Path) -> Ratings:
    """Several annotators' scores."""
    if Path(path).suffix != ".xml":
        table = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, na_filter=False, header=None)
        pairs = table[[6, 7, 0]].set_axis(["text_a", "text_b", "mean"], axis=1)
        return Ratings(table[[1, 2, 3, 4, 5]].astype(float), pairs)
    items = [p for p in ElementTree.parse(path).iter("paire") if int(p.get("id")) >= 0]
    scores = [[float(s) for s in p.get("scores", "").split(",") if s] for p in items]
    pairs = pd.DataFrame(
        {
            "text_a": p.findtext("source"),
            "text_b": p.findtext("cible"),
            "id": p.get("id"),
            "vote": float(p.get("vote", "nan")),
            "mean": float(p.get("moy", "nan")),
        }
        for p in items
    )
    return Ratings(pd.DataFrame(scores).rename(columns=lambda n: f"A{n + 1}"), pairs)
