"""Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": 4 observers, 12 units."""

import pytest

from pairsim import alpha

OBSERVERS = [
    [1, 2, 3, 3, 2, 1, 4, 1, 2, None, None, None],
    [1, 2, 3, 3, 2, 2, 4, 1, 2, 5, None, 3],
    [None, 3, 3, 3, 2, 3, 4, 2, 2, 5, 1, None],
    [1, 2, 3, 3, 2, 4, 4, 1, 2, 5, 1, None],
]


@pytest.mark.parametrize(
    ("level", "published"),
    [("nominal", 0.743), ("ordinal", 0.815), ("interval", 0.849), ("ratio", 0.797)],
)
def test_alpha_with_missing_values(level, published):
    assert round(alpha(list(zip(*OBSERVERS, strict=True)), level), 3) == published
