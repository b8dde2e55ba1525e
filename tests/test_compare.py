import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics

from pairsim import DataError, compare
from pairsim.evaluation import (
    accuracy,
    bootstrap_interval,
    classification_scores,
    pearson,
    spearman,
)
from pairsim.pairs import pair_numbers, sentence_groups


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("words", [[0, 1], [False, True], [1, 2], ["no", "yes"]])
def test_labels_get_accuracy_and_mcnemars_exact_test(seed, words):
    truth, old, new = np.array(words)[np.random.default_rng(seed).integers(2, size=(3, 80))]
    table = compare(truth, {"old": list(old), "new": pd.Series(new)}, "old", resamples=200)
    wins, losses = sum((new == truth) & (old != truth)), sum((new != truth) & (old == truth))
    row = table.loc["new"]
    assert row.score == pytest.approx(100 * metrics.accuracy_score(truth, new))
    assert row.p == pytest.approx(
        min(1, 2 * stats.binom.cdf(min(wins, losses), wins + losses, 0.5))
    )
    assert (row.low, row.high) == pytest.approx(
        bootstrap_interval(accuracy, truth, new, resamples=200)
    )
    assert table.loc["old", ["gain", "gain_low", "gain_high", "p"]].tolist() == [0, 0, 0, 1]


def test_graded_scores_get_pearsons_r_and_a_paired_bootstrap():
    random = np.random.default_rng(1)
    truth = random.integers(6, size=90)
    predicted = pd.DataFrame(
        {noise: 1e6 + truth + random.normal(0, noise, 90) for noise in (1, 3, 3.1)}
    )
    table = compare(truth, predicted.assign(flat=2.5), baseline=3)
    assert table.score[1] == pytest.approx(stats.pearsonr(truth, predicted[1]).statistic)
    bounds = bootstrap_interval(
        lambda y, a, b: pearson(y, a) - pearson(y, b), truth, predicted[1], predicted[3]
    )
    assert tuple(table.loc[1, ["gain_low", "gain_high"]]) == pytest.approx(bounds)
    assert table.p[1] < 0.01 and table.p[3.1] > 0.05
    assert table.loc["flat"].isna().all()
    assert list(compare(truth, predicted)) == ["score", "low", "high"]


@pytest.mark.parametrize(
    ("truth", "predicted", "baseline", "message"),
    [
        ([0, 1], [0], None, "one value for each"),
        ([], [], None, "one value for each"),
        ([0, 1], [0, None], None, "Row 1 of 'ours'"),
        ([0, 1, 2], [0, 1, np.inf], None, "Row 2"),
        ([0, 1], [0.2, 0.9], None, "0.2, which is no label"),
        ([0, 1], ["0", "1"], None, "no label"),
        ([1, 2], [0, 1], None, "no label"),
        ([0, 1, 2], ["a", "b", "c"], None, "graded"),
        ([0, 1, 2], [0, 1, 1], None, "classes or graded scores.*graded=False.*scoring="),
        ([0, 1], [0, 1], "theirs", "'theirs'"),
    ],
)
def test_answers_that_cannot_be_scored_are_refused(truth, predicted, baseline, message):
    with pytest.raises(DataError, match=message):
        compare(truth, {"ours": predicted}, baseline)


def test_copies_share_a_number_and_chains_of_sentences_a_group():
    pairs = [("a", "b"), ("x", "y"), ("b", "a"), ("c", "d"), ("d", "b")]
    assert pair_numbers(pairs).tolist() == [0, 1, 0, 2, 3]
    assert sentence_groups(pairs).tolist() == [0, 1, 0, 0, 0]


@pytest.mark.parametrize(
    ("truth", "predicted"), [(1, "1"), ("1", 1), (True, "True"), ("yes", "Yes "), (1, 0.9)]
)
def test_a_truth_of_one_label_still_refuses_answers_of_another_kind(truth, predicted):
    with pytest.raises(DataError, match="no label"):
        compare([truth] * 4, {"ours": [predicted] * 4})


@pytest.mark.parametrize(("truth", "other"), [(1, 0), ("yes", "no")])
def test_a_truth_of_one_label_may_be_answered_with_the_other(truth, other):
    assert compare([truth] * 4, {"ours": [truth, other] * 2}).score.item() == 50


@pytest.mark.parametrize("kind", [list, np.array, pd.Series])
def test_predictions_without_a_name_are_refused(kind):
    with pytest.raises(DataError, match="map names"):
        compare([0, 1], kind([0, 1]))


def test_two_systems_of_one_name_and_masked_answers_are_refused():
    with pytest.raises(DataError, match="Two systems are called 'm'"):
        compare([0, 1], pd.DataFrame([[0, 1], [1, 1]], columns=["m", "m"]))
    with pytest.raises(DataError, match="Row 1 of 'm' is missing"):
        compare([0, 1], {"m": np.ma.array([0, 1], mask=[False, True])})


def test_answers_in_another_order_than_the_truth_are_refused(english_sample):
    labels = english_sample.label
    for shuffled in ({"m": labels.sort_values()}, labels.sort_values().to_frame("m")):
        with pytest.raises(DataError, match="same labels in another order"):
            compare(labels, shuffled, resamples=1)


@pytest.mark.parametrize("resamples", [0, -1, 2.5, "100"])
def test_resamples_must_be_a_count(resamples):
    with pytest.raises(DataError, match="resamples must be a whole number"):
        compare([0, 1], {"m": [0, 1]}, resamples=resamples)


@pytest.mark.parametrize("scoring", ["precision", "recall", "f1"])
def test_other_scorings_of_labels_equal_scikit_learns(scoring):
    truth, old, new = np.random.default_rng(0).integers(2, size=(3, 80))
    table = compare(truth, {"old": old, "new": new > 0}, "old", scoring=scoring, resamples=200)
    assert table.score["new"] == pytest.approx(
        100 * getattr(metrics, f"{scoring}_score")(truth, new)
    )

    def gain(truth, old, new):
        return (
            classification_scores(truth, new)[scoring] - classification_scores(truth, old)[scoring]
        )

    bounds = bootstrap_interval(gain, truth, old, new, resamples=200)
    assert tuple(table.loc["new", ["gain_low", "gain_high"]]) == pytest.approx(bounds)


@pytest.mark.parametrize("classes", [[0, 1], [0, 1, 2], ["no", "yes"]])
def test_balanced_accuracy_equals_scikit_learns(classes):
    random = np.random.default_rng(0)
    truth = random.choice(classes + classes[:1] * 3, 120)
    predicted = np.where(random.random(120) < 0.5, truth, random.choice(classes, 120))
    row = compare(truth, {"ours": predicted}, scoring="balanced_accuracy", resamples=30).iloc[0]
    reference = metrics.balanced_accuracy_score
    expected = (
        reference(truth, predicted),
        *bootstrap_interval(reference, truth, predicted, resamples=30),
    )
    assert row.to_numpy() / 100 == pytest.approx(expected)


def test_a_few_whole_numbers_are_scored_as_the_user_says_and_the_table_names_the_measure():
    truth = np.arange(60) % 3
    near = np.where(np.arange(60) < 30, truth, 1)  # often wrong, but never by more than 1
    far = np.where(np.arange(60) < 18, 2 - truth, truth)
    for options, measure, winner in [
        ({"graded": False}, "accuracy", "far"),
        ({"scoring": "accuracy"}, "accuracy", "far"),
        ({"graded": True}, "pearson", "near"),
    ]:
        table = compare(truth, {"near": near, "far": far}, resamples=10, **options)
        assert table.score.idxmax() == winner
        assert table.columns.name == measure and measure in str(table)


@pytest.mark.parametrize(
    ("truth", "predicted"),
    [([0, 1, 2], [0, 0.5, 2]), ([0, 1.5, 2], [0, 1, 2]), (range(100), range(100))],
)
def test_fractions_and_long_scales_are_graded_without_asking(truth, predicted):
    assert compare(truth, {"ours": predicted}, resamples=1).columns.name == "pearson"


def test_spearman_ranks_each_draw_anew():
    truth, noise = np.random.default_rng(0).integers(6, size=(2, 60))
    predicted = np.exp(truth + noise)
    row = compare(truth, {"ours": predicted}, scoring="spearman", resamples=100).loc["ours"]
    assert row.score == pytest.approx(stats.spearmanr(truth, predicted).statistic)
    bounds = bootstrap_interval(spearman, truth, predicted, resamples=100)
    assert (row.low, row.high) == pytest.approx(bounds)


@pytest.mark.filterwarnings("error")
def test_the_precision_of_no_alarm_is_nan_not_zero():
    assert (
        compare([0, 1], {"never": [0, 0]}, scoring="precision", resamples=9).isna().all(axis=None)
    )


@pytest.mark.parametrize(
    ("truth", "options", "message"),
    [
        ([0, 1], {"scoring": "auc"}, "Labels take one of"),
        ([0, 1], {"scoring": "f1", "graded": True}, "does not suit"),
        (["no", "yes"], {"scoring": "f1"}, "needs the labels 1 and 0"),
        ([0.5, 1, 4], {"scoring": "recall"}, "needs the labels 1 and 0"),
        (["no", "yes"], {"scoring": "spearman"}, "must be numbers"),
    ],
)
def test_a_scoring_that_does_not_suit_the_truth_is_refused(truth, options, message):
    with pytest.raises(DataError, match=message):
        compare(truth, {"ours": truth}, **options)
