"""`Ratings`, which every reader of annotators' scores returns. Pickles need it in this module."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True)
class Ratings:
    """Annotators' scores, with the pairs that they scored.

    Attributes
    ----------
    scores : DataFrame
        Items by annotators, NaN where missing.
    pairs : DataFrame or None
        The sentences, with the same index. Without sentences it is None, and the index of
        `scores` holds the items' ids, if the file has any.
    lines : tuple of int
        The line of the file on which each item first stands; in a DataFrame, or where records
        share a line, its number from 1.

    Examples
    --------
    >>> from pairsim import load_corpus
    >>> list(load_corpus("sample-fr").scores.columns)
    ['A1', 'A2', 'A3', 'A4', 'A5']
    """

    scores: pd.DataFrame
    pairs: pd.DataFrame | None
    lines: tuple[int, ...] = ()
