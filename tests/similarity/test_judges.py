import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, compare_to_annotators


def simulated(seed, missing=0.0):
    random = np.random.default_rng(seed)
    truth = random.uniform(0, 5, 60)
    scores = pd.DataFrame((truth[:, None] + random.normal(0, 0.7, (60, 4))).round().clip(0, 5))
    return scores.mask(random.random(scores.shape) < missing), truth


def naive(scores, predictions=None):
    correlations, errors = [], []
    for name in scores:
        others = scores.drop(columns=name).mean(axis=1)
        rated = scores[name].notna() & others.notna()
        judged = (scores[name] if predictions is None else pd.Series(predictions))[rated]
        correlations.append(judged.corr(others[rated]))
        errors.append(judged - others[rated])
    pooled = pd.concat(errors)
    r = np.average(correlations, weights=list(map(len, errors)))
    return [r, pooled.mean(), np.sqrt((pooled**2).mean())]


@pytest.mark.parametrize(("seed", "missing"), [(0, 0), (1, 0.2), (2, 0.5)])
def test_it_equals_a_loop_over_the_annotators(seed, missing):
    scores, truth = simulated(seed, missing)
    table = compare_to_annotators(scores, {"truth": truth})
    assert table.index.tolist() == ["truth", "annotators"]
    assert table.iloc[0, :3].tolist() == pytest.approx(naive(scores, truth))
    assert table.iloc[1, :3].tolist() == pytest.approx(naive(scores))


def test_the_interval_is_that_of_a_plain_bootstrap():
    scores, truth = simulated(0)
    random, gains = np.random.default_rng(1), []
    for _ in range(400):
        rows = random.integers(60, size=60)
        drawn = scores.to_numpy()[rows]
        others = (drawn.sum(axis=1, keepdims=True) - drawn) / 3
        r = [np.corrcoef([others[:, k], truth[rows], drawn[:, k]])[0] for k in range(4)]
        gains.append(np.mean(r, axis=0) @ [0, 1, -1])
    row = compare_to_annotators(scores, {"truth": truth}).loc["truth"]
    expected = np.percentile(gains, [2.5, 97.5])
    assert [row.gain_low, row.gain_high] == pytest.approx(expected, abs=0.006)


@pytest.mark.filterwarnings("error")
def test_a_generous_judge_keeps_its_r_and_shows_its_bias():
    scores, truth = simulated(0)
    systems = {"fair": truth, "generous": truth + 1, "constant": np.full(60, 2.1)}
    table = compare_to_annotators(scores, systems)
    assert table.r["generous"] == pytest.approx(table.r["fair"])
    assert table.bias["generous"] == pytest.approx(table.bias["fair"] + 1)
    assert table.rmse["generous"] > table.rmse["annotators"] > table.rmse["fair"]
    assert np.isnan(table.r["constant"]) and np.isfinite(table.rmse["constant"])


def test_an_annotator_with_constant_scores_or_none_does_not_void_the_others():
    scores, truth = simulated(0)
    scores = scores.assign(constant=3.0, absent=np.nan)
    assert compare_to_annotators(scores, {"truth": truth}).r.between(0.8, 1).all()


def test_a_column_that_is_no_annotator_is_refused_as_by_alpha():
    scores, truth = simulated(0)
    with_ids = scores.add_prefix("A").assign(id=range(60))
    with pytest.raises(DataError, match=r"'id' may not be an annotator.*as_is=True"):
        compare_to_annotators(with_ids, {"truth": truth})
    table = compare_to_annotators(with_ids, {"truth": truth}, as_is=True)
    assert table.iloc[0, :3].tolist() == pytest.approx(naive(with_ids, truth))


@pytest.mark.parametrize(
    ("scores", "predictions", "cause"),
    [
        ([[1, 2], [3, 4]], [1, 2], "map names"),
        ([[1, 2], [3, 4]], {}, "at least one system"),
        ([[1, 2], [3, 4]], {"annotators": [1, 2]}, "rename"),
        ([[1, 2], [3, 4]], {"mine": [1]}, "one value for each item"),
        ([[1, 2], [3, 4]], {"mine": ["low", "high"]}, "must be numbers"),
        ([[1, None], [None, 4]], {"mine": [1, 2]}, "two annotators"),
        (pd.DataFrame([[1, 2], [3, 4]]), {"mine": pd.Series([2, 1], [1, 0])}, "another order"),
    ],
)
def test_bad_input_is_refused_with_its_cause(scores, predictions, cause):
    with pytest.raises(DataError, match=cause):
        compare_to_annotators(scores, predictions)
