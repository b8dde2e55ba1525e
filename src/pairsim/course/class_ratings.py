"""Join the rating sheets that a class has filled in."""

from pathlib import Path

import pandas as pd

from pairsim.errors import DataError
from pairsim.tools.reading import readers

_SCALE = (0, 5)


class SheetError(DataError):
    """A slip in the class's sheets, which is no fault of the student's code."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # Jupyter shows this, and not the reader's own code


def read_sheets(folder: str | Path, fewest: int = 2) -> pd.DataFrame:
    """Items by raters, NaN where skipped. Each file is one rater's sheet, and gives their name.

    Prints who was read, with how many scores, and what was not. A slip, or fewer sheets than
    `fewest`, raises a `DataError` of one line, which says where it is and how to go on.
    """
    try:
        reading = readers.read_sheets(folder, _SCALE, fewest)
    except DataError as error:
        how_to_go_on = "Put this right in the folder of sheets, then run this cell again."
        raise SheetError(f"{error} {how_to_go_on}") from None
    ratings = reading.data
    for rater, count in ratings.scores.count().items():
        print(f"Read {rater}: {count} of {len(ratings.scores)} items scored.")
    for warning in reading.warnings:
        print(warning)
    for part in reading.unused:
        print(f"Not used: {part}.")
    if ratings.pairs is None:
        return ratings.scores.rename_axis(None)
    return ratings.scores.set_axis(ratings.pairs["id"].tolist())
