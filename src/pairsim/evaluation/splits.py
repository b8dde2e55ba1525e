"""What the words in a file's split column mean."""

from pathlib import Path

import pandas as pd

from pairsim.errors import DataError

_PARTS = {
    "train": ["train", "training", "apprentissage", "entrainement", "entraînement"],
    "dev": ["dev", "development", "val", "valid", "validation", "trial"],
    "test": ["test", "testing"],
}
_MEANINGS = {word: part for part, words in _PARTS.items() for word in words}


def train_and_test(path: str | Path, pairs: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Masks of the rows to train and to test on, by `split`; `line` serves for messages.

    Dev rows stand in for whichever of the two the file lacks, and are otherwise in neither.
    """
    parts = pairs["split"].astype(str).str.casefold().map(_MEANINGS)
    if parts.isna().any():
        row = pairs[parts.isna()].iloc[0]
        place = f"{path}, line {row['line']}" if "line" in row else path
        raise DataError(f"{place}: the split {row['split']!r:.40} is not train, dev or test.")
    if pairs.empty:
        raise DataError(f"{path}: there are no rows to split.")
    present = [part for part in _PARTS if (parts == part).any()]
    if len(present) < 2:
        raise DataError(f"{path}: every row's split is {present[0]}; it takes train and test rows.")
    to_train = present[0]
    to_test = present[-1]
    return parts == to_train, parts == to_test
