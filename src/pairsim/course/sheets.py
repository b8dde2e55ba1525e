"""Join the rating sheets that a class has filled in."""

from pathlib import Path

import pandas as pd

from pairsim.corpora import readers


def read_sheets(folder: str | Path) -> pd.DataFrame:
    """Items by raters, NaN where skipped. Each file is one rater's sheet, and gives their name."""
    ratings = readers.read_sheets(folder, scale=(0, 5)).data
    if ratings.pairs is None:
        return ratings.scores.rename_axis(None)
    return ratings.scores.set_axis(ratings.pairs["id"].tolist())
