"""Floors under the committed results, which `pairsim run --check` ties to the code."""

import numpy as np
import pandas as pd
import pytest

from pairsim.files import RESULTS


@pytest.mark.parametrize(
    ("table", "rows", "column", "low", "high"),
    [
        ("09_gaps", "score == 'all' and cells == 168", "mean_gap", 0, 0.25),
        ("03_dual_solver", "corpus == 'msrp'", "percent_equal", 99.8, 100),
        ("05_alpha", "panel == 'five annotators'", "interval", 0.86745, 0.86755),
        ("06_table3", "target == 'Avg' and corpus == 'sts-news-sr'", "r", 0.66, 1),
        ("05_alpha", "panel == 'five runs'", "interval", 0.9815, 0.9825),
        ("06_table3", "target == 'Avg' and corpus == 'wivico-sts'", "r", 0.795, 0.835),
        ("08_scores", "corpus == 'stsb-fr' and metric == 'r'", "value", 0.68, 1),
        ("10_alignment", "documents == 'all' and pairs == 'all'", "f1", 0.66, 1),
        ("10_alignment", "documents == 'all' and pairs == 'not identical'", "f1", 0.45, 1),
        ("rivals_scores", "system == 'roles'", "score", 74.4, 100),
        ("12_paws", "system == 'Combined + synthetic pairs'", "score", 72, 100),
        ("12_behaviour", "system == 'Combined + synthetic pairs'", "negation", 8, 8),
    ],
)
def test_the_replication_meets_its_targets(table, rows, column, low, high):
    values = pd.read_csv(RESULTS / f"{table}.csv").query(rows)[column]
    assert len(values) and values.between(low, high).all()


def result(table):
    return pd.read_csv(RESULTS / f"{table}.csv")


# Test accuracies with the default settings, measured before notebook 11 was written.
REFERENCE = pd.DataFrame(
    [
        [53.5, 73.0, 67.1, 70.5, 66.6, 76.3],
        [69.7, 81.3, 68.8, 80.6, 78.8, 88.0],
        [55.8, 55.8, 55.3, 55.3, 63.6, 84.4],
    ],
    ["paraphrase-sr", "turku", "paws"],
    [
        "Majority",
        *(f"{model}, untuned" for model in ("Lex", "Diss", "DissLex", "DissLex on bigrams")),
        "Combined",
    ],
)


def test_other_corpora_give_the_reference_accuracies():
    scores = pd.concat([result("11_leads"), result("11_untuned")])
    ours = scores.pivot(index="corpus", columns="system", values="score")
    found = ours.loc[REFERENCE.index, REFERENCE.columns].to_numpy()
    assert found == pytest.approx(REFERENCE.to_numpy(), abs=0.3)


def test_notebooks_agree_where_they_measure_the_same_thing():
    leads = result("11_leads").set_index(["corpus", "system"]).score
    scores = result("08_scores").set_index(["model", "split", "metric"]).value
    assert leads["msrp", "Combined"] == pytest.approx(scores["Combined", "test", "accuracy"])
    table3 = result("06_table3").set_index(["corpus", "target"]).r
    assert result("08_unseen_corpus").r[0] == pytest.approx(table3["wivico-sts", "Avg"], abs=1e-3)


def test_every_claim_with_a_threshold_is_judged_by_the_same_rule():
    claims = result("07_claims")
    assert claims.number.tolist() == list(range(1, 11)) and claims.note.notna().all()
    assert claims.groupby("paper").primary.sum().tolist() == [1, 1]
    measured = claims.dropna(subset="threshold")
    expected = np.select(
        [measured.low > measured.threshold, measured.high < measured.threshold],
        ["supported", "not supported"],
        "inconclusive",
    )
    assert len(measured) >= 6 and measured.verdict.tolist() == expected.tolist()


def test_the_secondary_claims_pass_holms_correction():
    family = result("07_claims").query("not primary").dropna(subset="p").sort_values("p")
    assert len(family) and (family.p <= 0.05 / np.arange(len(family), 0, -1)).all()


def test_a_simulation_is_not_filed_under_a_corpus():
    simulated = result("07_claims").query("number in (7, 8, 10)")
    assert simulated.corpus.str.startswith("simulation").all()


def test_the_first_claim_is_judged_on_the_mean_of_the_six_unigram_rows():
    rows = result("07_unigram_rows")
    (gain,) = result("07_claims").query("number == 1").effect
    assert len(rows) == 6 and gain == pytest.approx(rows.gain.mean(), abs=1e-5)


def test_the_saved_answers_of_the_rivals_are_whole():
    answers = result("rivals_predictions")
    systems = ["zhang", "mihalcea", "corley", "fernando", "wan", "roles"]
    assert len(answers) == answers.id.nunique() == 1725
    assert answers[systems].isin([0, 1]).all(axis=None)


def test_the_french_papers_numbers_imply_the_reference_figures():
    checks = result("07_consistency")
    assert checks.implied.tolist() == pytest.approx([0.156, 0.752, 0.77, 0.876, 0.784], abs=0.002)
    assert checks.consistent.all()


def test_the_lessons_that_notebooks_10_and_11_draw_are_true():
    by_rarity = result("10_imbalance").f1
    assert by_rarity.iloc[0] > 0.95 and by_rarity.iloc[-1] < 0.6
    assert result("10_forest_lead").gain_high.item() < 0.03
    assert result("11_nested").low.item() > 0
