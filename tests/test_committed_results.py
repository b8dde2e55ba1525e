"""Floors under the committed results, which `pairsim run --check` ties to the code."""

import pandas as pd
import pytest

from pairsim.files import RESULTS


@pytest.mark.parametrize(
    ("table", "rows", "column", "low", "high"),
    [
        ("09_gaps", "score == 'all' and cells == 168", "mean_gap", 0, 0.35),
        ("03_dual_solver", "corpus == 'msrp'", "percent_equal", 99.8, 100),
        ("05_alpha", "panel == 'five annotators'", "interval", 0.86745, 0.86755),
        ("06_table3", "target == 'Avg' and corpus == 'sts-news-sr'", "r", 0.66, 1),
        ("06_official_split", "corpus == 'stsb-fr'", "r", 0.68, 1),
    ],
)
def test_the_replication_meets_its_targets(table, rows, column, low, high):
    values = pd.read_csv(RESULTS / f"{table}.csv").query(rows)[column]
    assert len(values) and values.between(low, high).all()
