from collections import Counter
from functools import partial
from itertools import permutations

import krippendorff
import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, agreement, alpha
from pairsim.evaluation import bootstrap_draws, bootstrap_interval
from pairsim.similarity.agreement import against_the_rest, alpha_interval
from pairsim.similarity.gold import consensus
from pairsim.similarity.score_list import points_of


@pytest.fixture(params=range(6))
def scores(request):
    """Whole or continuous scores, with a quarter of the cells missing."""
    rng = np.random.default_rng(request.param)
    table = rng.uniform(0, 4, (30, 1)) + rng.uniform(0, 2, (30, 2 + request.param))
    table = np.floor(table) if request.param % 2 else table
    return pd.DataFrame(np.where(rng.random(table.shape) < 0.25, np.nan, table))


@pytest.mark.parametrize("level", ["interval", "ordinal"])
def test_alpha_equals_the_krippendorff_package(scores, level):
    reference = krippendorff.alpha(scores.to_numpy().T, level_of_measurement=level)
    assert alpha(scores, level) == pytest.approx(reference)


def test_nominal_alpha_equals_a_naive_coincidence_matrix(scores):
    scores = scores.round()  # categories that recur
    coincidences = Counter()
    for _, row in scores.iterrows():
        given = row.dropna().tolist()
        for pair in permutations(given, 2):
            coincidences[pair] += 1 / (len(given) - 1)
    totals = Counter()
    for (first, _), weight in coincidences.items():
        totals[first] += weight
    observed = sum(weight for (first, second), weight in coincidences.items() if first != second)
    expected = sum(a * b for a, b in permutations(totals.values(), 2)) / (totals.total() - 1)
    assert alpha(scores, "nominal") == pytest.approx(1 - observed / expected)


def test_alpha_ignores_the_unit_and_lies_in_its_interval(scores):
    assert alpha(scores * 20 + 1e8) == pytest.approx(alpha(scores))
    low, high = alpha_interval(scores)
    assert low < alpha(scores) < high <= 1


def test_many_continuous_scores_are_handled_or_refused():
    rng = np.random.default_rng(0)
    table = rng.normal(size=(10_000, 1)) + rng.normal(size=(10_000, 20))
    assert alpha(table) == pytest.approx(0.5, abs=0.02)  # half the variance is the item's
    assert alpha(table, "ordinal") == pytest.approx(0.48, abs=0.02)
    with pytest.raises(DataError, match="too many for nominal"):
        alpha(table, "nominal")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[3, 3], [3, 3], [1, None]], "all scores are equal"),
        ([[1, None], [None, 2]], "no item has two scores"),
        ([["good", 1], [1, 2]], "numbers"),
        ([[1, 2], [1]], "rectangular"),
        ([1, 2, 3], "items by annotators"),
    ],
)
def test_undefined_alpha_is_said_in_words(table, message):
    with pytest.raises(DataError, match=message):
        alpha(table)


@pytest.mark.parametrize(
    ("row", "average", "vote", "tied"),
    [
        ([2, 2, 2.5, 3, 3], 3, 2, True),
        ([0, 0, 0.5, 1, 1], 1, 0, True),
        ([1, 1, 4, 4, 5], 3, 4, True),
        ([0, 4, 4, np.nan, np.nan], 3, 4, False),
    ],
)
def test_halves_go_up_and_ties_to_the_nearest_then_the_lower(row, average, vote, tied):
    assert consensus(pd.DataFrame([row]), range(6)).iloc[0].tolist() == [average, vote, tied]


@pytest.mark.filterwarnings("error")
def test_votes_equal_a_naive_count(scores):
    found = consensus(scores, None)
    for item, row in scores.iterrows():
        counts = Counter(row.dropna())
        if not counts:
            assert np.isnan(found.Vote[item]) and not found.tied[item]
            continue
        leaders = [score for score in counts if counts[score] == max(counts.values())]
        assert found.Vote[item] == min(leaders, key=lambda s: (round(abs(s - row.mean()), 9), s))
        assert found.tied[item] == (len(leaders) > 1)
        assert found.Avg[item] == pytest.approx(row.mean())


def test_the_scale_is_found_only_where_there_is_one():
    assert points_of(np.array([0, 25, 100, 50])).tolist() == [0, 25, 50, 75, 100]
    assert points_of(np.array([0.1, 0.2, 0.4])).tolist() == [0.1, 0.2, 0.3, 0.4]
    assert points_of(np.array([0.123, 0.5, 0.77, 3.1])) is None


def test_each_annotator_is_set_against_the_mean_of_the_others(scores):
    rest = scores.drop(columns=0).mean(axis=1)
    found = against_the_rest(scores).loc[0]
    assert (found.bias, found.r) == pytest.approx(((scores[0] - rest).mean(), scores[0].corr(rest)))


def test_sparse_columns_give_what_dense_ones_do(scores):
    thin = scores.astype(pd.SparseDtype(float))
    pd.testing.assert_frame_equal(against_the_rest(thin), against_the_rest(scores))
    pd.testing.assert_frame_equal(consensus(thin, None), consensus(scores, None))
    assert alpha(thin) == alpha(scores)


def test_nominal_alpha_takes_words():
    numbers = pd.DataFrame(np.random.default_rng(0).integers(3, size=(20, 3))).replace(2, np.nan)
    words = numbers.map({0: "same", 1: "other"}.get)
    for table in (words, words.fillna(""), words.to_numpy().tolist(), words.astype("category")):
        assert alpha(table, "nominal") == pytest.approx(alpha(numbers, "nominal"))


@pytest.mark.parametrize("level", ["interval", "ordinal", "nominal"])
def test_intervals_equal_a_naive_bootstrap_of_the_krippendorff_package(level, monkeypatch):
    table = np.random.default_rng(0).integers(3, size=(25, 3)) + np.arange(25)[:, None] % 3.0
    table[::4, 0] = np.nan

    # The same few draws on both sides: the package is slow.
    monkeypatch.setattr(
        "pairsim.similarity.agreement.bootstrap_draws", partial(bootstrap_draws, resamples=200)
    )

    def naive(rows):
        return krippendorff.alpha(rows.T, level_of_measurement=level)

    expected = (naive(table), *bootstrap_interval(naive, table, resamples=200))
    assert tuple(agreement(table).loc[f"alpha ({level})"]) == pytest.approx(expected)


GRADED, ICC = ["alpha (interval)", "alpha (ordinal)"], ["ICC(2,1)", "ICC(2,k)"]
CATEGORIES = ["alpha (nominal)", "Fleiss' kappa", "Gwet's AC1"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("table", "suited"),
    [
        ([[1, 2], [3, 3], [5, 4]], GRADED + ICC + CATEGORIES),
        ([[1, 1], [3, 3], [5, 5], [None, None]], GRADED + ICC + CATEGORIES),
        ([[1, 2, None], [None, 3, 3], [5, None, 4]], GRADED + CATEGORIES),
        ([[1, 2, 2], [3, 3, None], [5, 4, 4]], GRADED + CATEGORIES[::2]),
        ([[0.13, 0.2], [0.71, 0.9], [0.457, 0.4]], GRADED + ICC),
        ([[0, 1], [1, 1], [0, 0]], CATEGORIES),
        ([["a", "b"], ["c", "c"], ["a", "a"]], CATEGORIES),
    ],
)
def test_each_coefficient_is_given_only_where_it_suits(table, suited):
    found = agreement(table)
    assert list(found.index) == suited
    assert ((found.low <= found.value) & (found.value <= found.high) & (found.high <= 1)).all()
