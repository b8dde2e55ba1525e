"""Arithmetic on arrays that several kinds of feature share."""

import numpy as np


def ratio(numerator: np.ndarray, denominator: np.ndarray) -> np.ndarray:
    """Divide, with 0 where there is nothing to compare (an empty sentence, no known word)."""
    return numerator / np.where(denominator > 0, denominator, np.inf)
