import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from pairsim.evaluation import (
    bootstrap_interval,
    classification_scores,
    corrected_t_test,
    detectable_gap,
    f1,
    mcnemar,
    pearson,
)


@pytest.mark.parametrize("seed", range(5))
def test_scores_equal_scikit_learns(seed):
    truth, predicted = np.random.default_rng(seed).integers(2, size=(2, 50))
    for name, value in classification_scores(truth, predicted).items():
        assert value == pytest.approx(100 * getattr(metrics, f"{name}_score")(truth, predicted))
    assert f1(truth, predicted) == pytest.approx(100 * metrics.f1_score(truth, predicted))


@pytest.mark.filterwarnings("error")
def test_undefined_scores_are_nan_not_zero():
    assert np.isnan(classification_scores([1, 0], [0, 0])["precision"])
    assert np.isnan(pearson([1, 1, 1], [1, 2, 3]))


def test_bootstrap_agrees_with_scipys():
    x, noise = np.random.default_rng(0).normal(size=(2, 300))
    reference = stats.bootstrap(
        (x, x + noise), pearson, paired=True, method="percentile", n_resamples=2000, random_state=1
    )
    interval = bootstrap_interval(pearson, x, x + noise)
    assert interval == pytest.approx(tuple(reference.confidence_interval), abs=0.01)


def test_a_gain_is_bootstrapped_on_the_same_rows():
    truth, noise, more = np.random.default_rng(0).normal(size=(3, 300))
    columns = truth, truth + noise, truth + noise + more / 2

    def gain(truth, better, worse):
        return np.corrcoef(truth, better)[0, 1] - np.corrcoef(truth, worse)[0, 1]

    reference = stats.bootstrap(
        columns, gain, paired=True, method="percentile", n_resamples=2000, random_state=1
    )
    assert bootstrap_interval(gain, *columns) == pytest.approx(
        reference.confidence_interval, abs=0.005
    )


def test_mcnemar_counts_only_disputed_items():
    first, second = [1] * 1 + [0] * 9 + [1] * 50, [0] * 1 + [1] * 9 + [1] * 50
    assert mcnemar(first, second) == pytest.approx(2 * (1 + 10) / 2**10)
    assert mcnemar(first, first) == 1


def test_the_correction_shrinks_scipys_t_by_nadeau_and_bengios_factor():
    leads = np.random.default_rng(0).normal(0.5, size=100)
    plain = stats.ttest_1samp(leads, 0)
    assert corrected_t_test(leads, 0) == pytest.approx((plain.pvalue, *plain.confidence_interval()))
    shrunk = plain.statistic / np.sqrt(1 + 100 / 9)
    assert corrected_t_test(leads, 1 / 9)[0] == pytest.approx(2 * stats.t.sf(shrunk, 99))


def test_a_detectable_gap_is_found_four_times_in_five():
    random = np.random.default_rng(0)
    interval = stats.ttest_1samp(random.normal(0, 3, 2000), 0).confidence_interval()
    trials = random.normal(detectable_gap(*interval), 3, (1000, 2000))
    found = stats.ttest_1samp(trials, 0, axis=1).pvalue < 0.05
    assert found.mean() == pytest.approx(0.8, abs=0.04)
