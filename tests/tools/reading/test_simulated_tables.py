"""Simulated tables of ratings: correct ones are read, and faulty ones are refused."""

from collections import Counter

import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pairsim import DataError, alpha, read_ratings

# Each turns a uniform number into a score.
SCALES = [
    lambda u: np.ceil(5 * u),
    lambda u: np.round(10 * u) / 2,
    lambda u: np.ceil(7 * u**0.4),
    lambda u: np.round(100 * np.where(u < 0.05, u, 0.7 + 0.3 * u)),
    lambda u: np.digitize(u, [0.07, 0.6]) - 1,
    lambda u: np.digitize(u, [0.9]),
]
NAMES = [
    ["Anna", "Ben", "Carla", "David", "Elena"],
    ["SD", "AB", "ID", "NO", "MK"],
    ["rater1", "rater2", "rater3", "rater4", "rater5"],
]


def simulated(random, scale, n_items, names, agreement):
    bias, noise = random.normal(0, 0.3, len(names)), random.normal(size=(n_items, len(names)))
    z = agreement**0.5 * random.normal(size=(n_items, 1)) + (1 - agreement) ** 0.5 * (bias + noise)
    items = pd.Index([f"p{n}" for n in range(n_items)], name="item")
    return pd.DataFrame(scale(stats.norm.cdf(z)), items, names, dtype=float)


def test_correct_tables_are_never_misread_and_hardly_ever_refused(tmp_path):
    outcomes = Counter()
    for seed in range(100):
        random = np.random.default_rng(seed)
        names = random.permutation(NAMES[seed % 3])[: random.integers(2, 6)]
        size, agreement = random.choice([8, 20, 50, 150]), random.choice([0.4, 0.7, 0.95])
        table = simulated(random, random.choice(SCALES), size, names, agreement)
        if seed % 4 == 0:  # two annotators for each item
            table = table.mask(random.random(table.shape).argsort() > 1)
        table.to_csv(path := tmp_path / "ratings.csv")
        try:
            scores = read_ratings(path).scores
            outcomes["read"] += 1
        except DataError as refusal:
            assert "--as-is" in refusal.advice
            scores = read_ratings(path, as_is=True).scores
        np.testing.assert_array_equal(scores, table)
    assert outcomes["read"] >= 98


@pytest.mark.parametrize(
    "fault", ["44", "99", "-1", "sorted", "session", "weight", "median", "resolved", "copy"]
)
def test_faulty_tables_are_refused_and_the_advice_gives_the_right_alpha(tmp_path, fault):
    for seed in range(4):
        random = np.random.default_rng(seed)
        table = simulated(random, SCALES[seed % 3], 120, NAMES[0][: 3 + seed % 2], 0.75)
        faulty, advised = table.copy(), {"annotators": list(table)}
        if fault in ("44", "99", "-1"):
            faulty.iloc[[7, 60], 1], advised = float(fault), {"missing": [fault]}
            table.iloc[[7, 60], 1] = np.nan
        else:
            faulty["Other"] = {
                "sorted": np.sort(table["Ben"]),
                "session": 1 + np.arange(120) // 40,
                "weight": random.random(120).round(2),
                "median": table.median(axis=1),
                "resolved": [random.choice(row) for row in table.to_numpy()],
                "copy": table["Anna"],
            }[fault]
        faulty.to_csv(path := tmp_path / "ratings.csv")
        with pytest.raises(DataError, match=f"--{next(iter(advised))}.*--as-is"):
            read_ratings(path)
        with pytest.raises(DataError, match="as_is=True"):
            alpha(faulty)
        expected = krippendorff.alpha(table.T.to_numpy())
        assert alpha(read_ratings(path, **advised).scores) == pytest.approx(expected)
        assert alpha(read_ratings(path, as_is=True).scores) == alpha(faulty, as_is=True)
