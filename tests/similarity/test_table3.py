import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestRegressor

from pairsim import protocol_splits
from pairsim.pairs import pair_numbers
from pairsim.similarity.regression import repeated_splits


def test_table_3_has_the_splits_on_which_other_models_are_scored():
    random = np.random.default_rng(0)
    pairs = [(f"a {number}", f"b {number}") for number in random.integers(80, size=90)]
    pairs = pd.DataFrame(pairs, columns=["text_a", "text_b"])  # many have copies
    X, y = random.random((90, 2)), random.random(90)
    found = repeated_splits(X, pd.DataFrame({"Avg": y}), 2, pair_numbers(pairs), seed=3)
    splits = protocol_splits(pairs, "splits", 2, random_state=3)
    for r, (train, test) in zip(found.Avg, splits, strict=True):
        predicted = RandomForestRegressor(random_state=3).fit(X[train], y[train]).predict(X[test])
        assert r == pytest.approx(np.corrcoef(predicted, y[test])[0, 1])
