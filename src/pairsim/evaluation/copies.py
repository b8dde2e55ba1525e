"""Copies of a pair in both the training and the test set, which a model could simply memorise."""

import warnings
import zlib

import numpy as np
import pandas as pd

from pairsim.errors import DataError
from pairsim.evaluation.splits import Split, train_and_test
from pairsim.pairs import pair_key, pair_numbers

# Checksums of the pairs that stsb-fr has in two parts of its official split. They stay, so that
# scores compare with published ones. No other open corpus has any.
PUBLISHED_COPIES = """
    00739332 0e3844c7 12b3111a 1644bbe9 224a1f91 28d05b4c 2b968dfe 3c5d1ce8 40c503ef 47b1afa4
    4aaba846 4bb847d1 4da6c20a 686733b0 6b127895 6b8f5465 7d0d2003 80bdf0fd 8b77e835 8fed23d6
    92069ed2 aa8f800d acb5bc0e ae4c3288 b0741841 c7598f58 d40793ff d4ac726d d579d142 d6538694
    e73b1ebb e829e232 ef760a7c f1500ee9 fb9d46a7"""


def checksum(first: str, second: str) -> str:
    """A short name for a pair and all its copies, which quotes neither sentence."""
    text = " ".join(sorted(pair_key(first, second)))
    return f"{zlib.crc32(text.encode()):08x}"


def is_copy(pairs: pd.DataFrame, of: pd.DataFrame) -> np.ndarray:
    """For each of the `pairs`, whether it is a copy of any pair in `of`."""
    numbers, others = np.split(pair_numbers(pd.concat([pairs, of])), [len(pairs)])
    return np.isin(numbers, others)


def without_copies(pairs: pd.DataFrame, of: pd.DataFrame) -> pd.DataFrame:
    """The `pairs` that are not a copy of any pair in `of`."""
    return pairs[~is_copy(pairs, of)]


def drop_test_copies(pairs: pd.DataFrame) -> pd.DataFrame:
    """The pairs without those of the test set that are copies of training pairs.

    >>> pairs = pd.DataFrame({"text_a": ["a", "B", "c"], "text_b": ["b", "a", "d"]})
    >>> drop_test_copies(pairs.assign(split=["train", "test", "test"])).text_a.tolist()
    ['a', 'c']
    """
    train, test = train_and_test("pairs", pairs)
    return pairs[~(test & is_copy(pairs, of=pairs[train]))]


def check_no_copies(place: str, pairs: pd.DataFrame, splits: list[Split], advice: str) -> None:
    """Refuse test pairs that are copies of training pairs; only warn of the published ones."""
    for train, test in splits:
        rows = test[is_copy(pairs.iloc[test], of=pairs.iloc[train])]
        copies = pairs.iloc[rows]
        if copies.empty:
            continue
        count = f"{len(copies):,} of the {len(test):,} test pairs are copies of training pairs"
        checksums = set(map(checksum, copies["text_a"], copies["text_b"]))
        if not checksums.issubset(PUBLISHED_COPIES.split()):
            first = f"line {copies['line'].iloc[0]}" if "line" in pairs else f"row {rows[0]}"
            raise DataError(
                f"{place}: {count}, which inflates any model's score. The first is {first}. "
                f"{advice}"
            )
        warnings.warn(f"{count}. They are kept, as in the published corpus.", stacklevel=3)
