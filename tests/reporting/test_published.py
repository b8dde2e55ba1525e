import pandas as pd
import pytest

from pairsim.files import SAMPLE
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


def implied_accuracy(rows, part="test"):
    pairs, paraphrases = paper.published("kernels_corpus").set_index("row").loc[part]
    found = rows.recall / 100 * paraphrases
    errors = (paraphrases - found) + (found * 100 / rows.precision - found)
    return 100 * (1 - errors / pairs)


@pytest.mark.parametrize("part", ["train", "test"])
def test_table_1s_accuracies_follow_from_its_precisions_and_recalls(part):
    table = paper.published("kernels_table1").rename(columns=lambda c: c.removeprefix(f"{part}_"))
    implied = implied_accuracy(table, part)
    assert implied.tolist() == pytest.approx(table.accuracy.tolist(), abs=0.03)


def test_only_das_and_smiths_row_of_table_4_contradicts_itself():
    table = paper.published("kernels_table4").set_index("row")
    implied = implied_accuracy(table.iloc[:-1])
    odd = implied[(implied - table.accuracy.iloc[:-1]).abs() > 0.3]
    assert odd.to_dict() == pytest.approx({"Das and Smith 2009": 76.03}, abs=0.005)


def test_the_stand_in_is_not_said_to_be_scored_like_the_french_corpus():
    note = paper.french_corpus_note("sts-news-sr", pd.DataFrame({"S1": [1, 2]}))
    assert "followed shared guidelines" in note and "as in the paper" not in note


def test_the_behaviour_pairs_change_the_same_sentences_in_six_ways():
    pairs = pd.read_csv(SAMPLE / "behaviour.csv")
    assert (pd.crosstab(pairs.text_a, pairs.kind) == 1).all(axis=None) and len(pairs) == 48
    assert (pairs.label == (pairs.kind == "true paraphrase")).all()
    for a, b in pairs.loc[pairs.kind == "swapped roles", ["text_a", "text_b"]].to_numpy():
        assert a != b and sorted(a.split()) == sorted(b.split())


@pytest.mark.parametrize(("corpus", "columns"), [("msrp", ["paper", "ours"]), ("paws", ["ours"])])
def test_the_papers_column_is_left_out_on_another_corpus(corpus, columns):
    assert list(paper.side_by_side(THEIRS, THEIRS, corpus)["accuracy"]) == columns
