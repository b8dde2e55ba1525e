"""Arithmetic on arrays that several kinds of feature share."""

import numpy as np


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Divide, with 0 where there is nothing to compare (an empty sentence, no known word)."""
    return numerator / np.where(denominator > 0, denominator, np.inf)


def row_cosines(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """The cosine of each row of a with the same row of b; 0 where either is all zeros."""
    lengths = np.linalg.norm(a, axis=1) * np.linalg.norm(b, axis=1)
    return ratio(np.sum(a * b, axis=1), lengths)
