import numpy as np
import pytest


@pytest.fixture(scope="session")
def generated():
    """Pairs of invented words, and for each the share of its words that were replaced."""

    def make(n, seed=0):
        letters, random = np.random.default_rng(0), np.random.default_rng(seed + 1)
        words = ["".join(letters.choice(list("aeioubdfgklmprt"), 6)) for _ in range(300)]
        first = random.choice(words, (n, 8))
        replaced = random.random((n, 8)) < random.random((n, 1))
        second = np.where(replaced, random.choice(words, (n, 8)), first)
        pairs = [(" ".join(a), " ".join(b)) for a, b in zip(first, second, strict=True)]
        return pairs, replaced.mean(axis=1)

    return make
