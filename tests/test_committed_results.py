"""Floors under the committed results, which `pairsim run --check` ties to the code."""

import numpy as np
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
        ("10_alignment", "documents == 'all' and pairs == 'all'", "f1", 0.66, 1),
        ("10_alignment", "documents == 'all' and pairs == 'not identical'", "f1", 0.45, 1),
        ("rivals_scores", "system == 'roles'", "score", 74.4, 100),
        ("12_paws", "system == 'Combined + made pairs'", "score", 72, 100),
        ("12_behaviour", "system == 'Combined + made pairs'", "negation", 8, 8),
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
    assert result("07_main_leads").gain.iloc[-1] == pytest.approx(result("03_main").gain[1])


def test_every_measured_claim_is_judged_by_the_same_rule():
    claims = result("07_claims").dropna(subset="bar")
    expected = np.select(
        [claims.low > claims.bar, claims.high < claims.bar],
        ["holds", "does not hold"],
        "inconclusive",
    )
    assert len(claims) >= 20 and claims.alone.tolist() == expected.tolist()
    assert claims.detectable.notna().all()
    assert claims.groupby("paper").primary.sum().tolist() == [1, 1]
    for _, family in claims[~claims.primary].sort_values("p").groupby("paper"):
        survives = (family.p <= 0.05 / np.arange(len(family), 0, -1)).cummin()  # as Holm put it
        assert family.verdict.equals(family.alone.where(survives, "inconclusive"))


def test_a_claim_that_is_not_testable_says_why():
    claims = result("07_claims").query("verdict == 'not testable'")
    assert len(claims) and claims.note.notna().all()


def test_the_first_claim_is_judged_on_the_mean_of_the_six_unigram_rows():
    rows = result("07_unigram_rows")
    (gain,) = result("07_claims").query("claim.str.startswith('In cross-validation')").gain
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
