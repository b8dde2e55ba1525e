"""What the words in a file's split column mean."""

from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd

from pairsim.errors import DataError

Split: TypeAlias = tuple[np.ndarray, np.ndarray]  # the positions of training rows and test rows
_PARTS = {
    "train": ["train", "training", "apprentissage", "entrainement", "entraînement"],
    "dev": ["dev", "development", "val", "valid", "validation", "trial"],
    "test": ["test", "testing"],
}
_MEANINGS = {word: part for part, words in _PARTS.items() for word in words}


def train_and_test(path: str | Path, pairs: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Masks of the rows to train and to test on, by `split`; `line` serves for messages.

    If the file lacks training or test rows, its dev rows take their place. Otherwise they are in
    neither mask.
    """
    parts = pairs["split"].astype(str).str.casefold().map(_MEANINGS)
    if parts.isna().any():
        row = pairs[parts.isna()].iloc[0]
        place = f"{path}, line {row['line']}" if "line" in row else path
        raise DataError(f"{place}: the split {row['split']!r:.40} is not train, dev or test.")
    present = [part for part in _PARTS if (parts == part).any()]
    if len(present) < 2:
        found = f"every row's split is {present[0]}" if present else "there are no rows to split"
        raise DataError(f"{path}: {found}; train and test rows are needed.")
    return parts == present[0], parts == present[-1]
