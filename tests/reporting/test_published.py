import pandas as pd
import pytest

from pairsim.reporting import published as paper

THEIRS = pd.DataFrame({"accuracy": [70.0], "recall": [90.0]}, ["row"])


@pytest.mark.parametrize(
    ("corpus", "shift", "complete", "verdict", "filled"),
    [
        ("msrp", 0.6, True, "reproduced", True),
        ("msrp", 0.7, True, "not reproduced in every cell", True),
        ("msrp", float("nan"), True, "not reproduced in every cell", False),
        ("msrp", 0, False, "partial", True),
        ("paws", 0, True, "method run on a stand-in corpus", False),
        ("sample-en", 0, True, paper.NO_VERDICT, False),
    ],
)
def test_verdicts(corpus, shift, complete, verdict, filled):
    rows = paper.replication(paper.KERNELS, "Table", THEIRS, THEIRS + shift, corpus, complete)
    assert set(rows.verdict) == {verdict}
    assert rows.reproduced.notna().all() == filled


def test_the_transcribed_tables_agree_with_each_other():
    tables = [paper.by_setting(paper.published(f"kernels_table{n}")) for n in (1, 2, 3)]
    assert sum(table.size for table in tables) == 168
    best_in_cv = tables[1].loc[tables[1].accuracy.idxmax()]
    assert paper.published("kernels_table4").iloc[-1, 1:].tolist() == best_in_cv.tolist()
    correlations = paper.published("french_table2").set_index("row").to_numpy()
    assert (correlations == correlations.T).all()


def test_table_1s_accuracies_follow_from_its_precisions_and_recalls():
    table, sizes = paper.published("kernels_table1"), paper.published("kernels_corpus")
    for part, pairs, positives in sizes.head(2).itertuples(index=False):
        found = table[f"{part}_recall"] / 100 * positives
        false_alarms = found * (100 / table[f"{part}_precision"] - 1)
        accuracy = 100 * (found + pairs - positives - false_alarms) / pairs
        assert accuracy.tolist() == pytest.approx(table[f"{part}_accuracy"].tolist(), abs=0.03)
