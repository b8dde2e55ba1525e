"""`wivico-sts`: French pairs scored by five runs of a language model, not by people.

The scores come with the project, and the sentences from the `wivico` download. The method and its
limits are in data/README.md.
"""

from pathlib import Path

import pandas as pd

from pairsim.corpora.formats import wivico
from pairsim.corpora.readers import Ratings
from pairsim.files import ROOT

FOLDER = ROOT / "data" / "wivico-sts"


def read(paths: list[Path]) -> Ratings:
    """The scores of the runs M1 to M5, with the two sentences that each row points to."""
    archive, scores_file = paths
    sentences = wivico([archive])
    table = pd.read_csv(scores_file, dtype={"id": str})
    pairs = pd.DataFrame({"id": table["id"]})
    for side in ("a", "b"):
        rows = table[f"row_{side}"] - 1  # the file counts from 1
        pairs[f"text_{side}"] = sentences[f"text_{side}"][rows].str.strip().to_numpy()
    return Ratings(table.filter(like="M").astype(float), pairs[["text_a", "text_b", "id"]])


def criteria() -> pd.DataFrame:
    """How each run described its own scale: a row for each score, and a column for each run."""
    table = pd.read_csv(FOLDER / "criteria.csv", encoding="utf-8")
    return table.pivot(index="score", columns="run", values="criterion")


def serbian_control() -> pd.DataFrame:
    """The same runs' scores for 200 pairs of `sts-news-sr`, indexed as that corpus is."""
    table = pd.read_csv(FOLDER / "serbian_control.csv", index_col="row").astype(float)
    return table.set_axis(table.index - 1)  # the file counts from 1
