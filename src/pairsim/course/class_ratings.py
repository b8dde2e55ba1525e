"""Join the rating sheets that a class has filled in."""

from pathlib import Path

import pandas as pd

from pairsim.errors import DataError
from pairsim.tools.reading.joining import TooFewSheets
from pairsim.tools.reading.options import LIMITS, Options
from pairsim.tools.reading.readers import read


class SheetError(DataError):
    """A mistake in the class's sheets. The student's code is not at fault."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]  # Jupyter shows this, and not the reader's own code


def read_sheets(folder: str | Path, fewest: int = 2, as_is: bool = False) -> pd.DataFrame:
    """Items by raters, NaN where skipped. Each file is one rater's sheet, and gives their name.

    Prints which sheets were read, and which files were not. A mistake in a sheet, or fewer sheets
    than `fewest`, raises a `DataError` of one line. With `fewest=0`, the table may be empty.
    With `as_is`, sheets that a check doubts are accepted.
    """
    try:
        if not Path(folder).expanduser().is_dir():
            raise DataError(f"{folder} is not a folder. Create it, and put the sheets in it.")
        reading = read(
            folder,
            Options(scale=(0, 5), as_is=as_is),
            most_dense=LIMITS["cells"],
            fewest_sheets=max(fewest, 1),
        )
    except DataError as error:  # a lab takes no flags, so their advice is left out
        if fewest == 0 and isinstance(error, TooFewSheets):
            print(error.without_advice)
            return pd.DataFrame()
        how_to_go_on = "Correct this in the folder of sheets, then run this cell again."
        if "--as-is" in error.advice:
            how_to_go_on = f"{how_to_go_on} If the sheets are right, add as_is=True to read_sheets."
        raise SheetError(f"{error.without_advice} {how_to_go_on}") from None
    ratings = reading.data
    for rater, count in ratings.scores.count().items():
        print(f"Read {rater}: {count} of {len(ratings.scores)} items scored.")
    for warning in reading.warnings:
        print(warning.replace("give --encoding", "save it as UTF-8"))
    for part in reading.unused:
        print(f"Not used: {part}.")
    if ratings.pairs is None:
        return ratings.scores.rename_axis(None)
    return ratings.scores.set_axis(ratings.pairs["id"].tolist())
