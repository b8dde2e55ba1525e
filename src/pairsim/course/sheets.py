"""Join the rating sheets that a class has filled in."""

from pathlib import Path

import numpy as np
import pandas as pd

from pairsim.corpora.table import Options, read_table
from pairsim.corpora.values import number
from pairsim.errors import DataError


def read_sheets(folder: str | Path) -> pd.DataFrame:
    """Items by raters, NaN where skipped. Each file is one rater's sheet, and gives their name."""
    columns = {}
    for path in sorted(Path(folder).glob("[!.~]*")):  # not a spreadsheet program's lock files
        if path.name in ("Thumbs.db", "desktop.ini"):
            continue
        if path.stem in columns:
            raise DataError(f"{path}: a second sheet named {path.stem!r}. Keep one for each rater.")
        columns[path.stem] = _scores(path)
    if len(columns) < 2:
        raise DataError(f"{folder} must be a folder with at least two raters' sheets.")
    return pd.DataFrame(columns)


def _scores(path: Path) -> dict[str, float]:
    table = read_table(path, Options(id="id", score="score"))
    header = [name.lower() for name in table.header]
    if not {"id", "score"} <= set(header):
        raise DataError(f"{path}: a sheet needs the columns id and score. {table.listing()}")
    ids, cells = (table.columns[header.index(name)] for name in ("id", "score"))
    scores: dict[str, float] = {}
    for row, (item, cell) in enumerate(zip(ids, cells, strict=True)):
        score = number(cell) if cell else np.nan
        if not item or item in scores:
            raise table.error(row, "each row needs an id of its own.")
        if score is None or score < 0 or score > 5:
            raise table.error(row, f"{cell!r:.60} is not a score from 0 to 5, or an empty cell.")
        scores[item] = score
    if not any(cells):
        raise DataError(f"{path}: the sheet has no scores. Fill it in, or take it out.")
    return scores
