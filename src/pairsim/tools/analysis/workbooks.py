"""From candidate pairs to the sheets that annotators fill in (the second paper, section 2.2)."""

import pandas as pd

from pairsim.tools.analysis.export import Entry, xlsx_bytes
from pairsim.tools.reading.names import SHEET_COLUMNS
from pairsim.tools.reading.own_files import INSTRUCTIONS, pair_id

_BANDS = 10
_WIDTHS = {"id": 19, "text_a": 60, "text_b": 60, "score": 8, "comment": 30, "document": 20}
_SCORE = Entry(
    column="score",
    choices=[f"{half / 2:g}" for half in range(11)],
    complaint="Pick a score from the list: 0 to 5, in half points.",
)


def with_ids(candidates: pd.DataFrame) -> pd.DataFrame:
    """Return the pairs with a first column `id`, which is a hash of the two sentences."""
    ids = list(map(pair_id, candidates["text_a"], candidates["text_b"]))
    other_columns = candidates.columns.drop("id", errors="ignore")
    return candidates.assign(id=ids)[["id", *other_columns]]


def draw_batch(candidates: pd.DataFrame, size: int) -> pd.DataFrame:
    """Return up to `size` pairs of different sentences, in turn from ten bands of similarity.

    A pair that occurs twice is taken once, with its first `document`.
    """
    different = candidates[candidates["text_a"] != candidates["text_b"]]
    pairs = with_ids(different).drop_duplicates("id")
    pairs = pairs.sort_values("id")  # ids are hashes, so this shuffles alike in every run
    if len(pairs) <= size:
        return pairs
    bands = pd.cut(pairs["similarity"], _BANDS, labels=False)
    place_in_band = pairs.groupby(bands).cumcount()
    return pairs.iloc[place_in_band.argsort(kind="stable")[:size]]


def sheet_files(batch: pd.DataFrame, annotators: int) -> dict[str, bytes]:
    """Return a workbook for each annotator, by file name. Each has the pairs in another order."""
    rows = batch[["id", "text_a", "text_b"]].reindex(columns=list(SHEET_COLUMNS))
    if "document" in batch:
        rows["document"] = batch["document"].astype(str).to_numpy()
    files = {}
    for number in range(1, annotators + 1):
        shuffled = rows.sample(frac=1, random_state=number)
        workbook = xlsx_bytes(shuffled, "Pairs", _WIDTHS, _SCORE, INSTRUCTIONS)
        files[f"annotator_{number}.xlsx"] = workbook
    return files
