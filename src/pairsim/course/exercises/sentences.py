"""Random sentences over a few words, so that repeats and overlaps are common."""

from collections.abc import Sequence

import numpy as np

# Mostly short, so that the smallest failure is easy to read; then as long as a corpus's sentences.
LENGTHS = [*[1, 2, 3, 4, 5, 6] * 10, *range(7, 41, 2)]


def random_pair(
    rng: np.random.Generator, length: int, words: Sequence[str]
) -> tuple[list[str], list[str]]:
    """A sentence of `length` words and one of up to that many, in either order."""
    in_use = rng.choice(words, min(length + 2, len(words)), replace=False)
    # Some sentences have no repeats, so that a failure need not involve one.
    may_repeat = length > len(in_use) or rng.random() < 0.6
    shorter = rng.integers(length // 2, length + 1)
    first = rng.choice(in_use, length, replace=may_repeat).tolist()
    second = rng.choice(in_use, shorter, replace=may_repeat).tolist()
    return (first, second) if rng.random() < 0.5 else (second, first)


def split_pairs(*pairs: tuple[str, str]) -> list[tuple[list[str], list[str]]]:
    return [(first.split(), second.split()) for first, second in pairs]
