"""Tables that would give a wrong alpha are refused, and right ones are not."""

import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, agreement, alpha

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def simulated(n_items, n_people, per_item=None, seed=0):
    random = np.random.default_rng(seed)
    shape = (n_items, n_people)
    strictness, noise = random.normal(0, 0.3, n_people), random.normal(0, 0.8, shape)
    table = (random.uniform(0, 5, (n_items, 1)) + strictness + noise).round().clip(0, 5)
    table[random.random(shape).argsort() >= (per_item or n_people)] = np.nan
    return pd.DataFrame(table).add_prefix("A")


@pytest.mark.parametrize("cell", [" ", "n/a", "3,5", "-"])
def test_a_mistyped_cell_is_named(cell):
    scores = simulated(20, 3).astype(object)
    scores.loc[7, "A1"] = cell
    for function in (agreement, alpha):
        with pytest.raises(DataError, match=f"row 7, column 'A1' holds '{cell}'"):
            function(scores)


def test_a_word_among_numbers_may_be_a_category():
    table = [[0, 0], [1, "unsure"], [1, 1]]
    with pytest.raises(DataError, match="row 1, column 1 holds 'unsure'.*nominal=True"):
        agreement(table)
    assert agreement(table, nominal=True).iloc[0, 0] == pytest.approx(alpha(table, "nominal"))


@pytest.mark.parametrize("cell", [" ", "nan", "Yes "])
def test_a_typing_error_among_words_is_named(cell):
    with pytest.raises(DataError, match=f"row 2, column 1 holds '{cell}'"):
        alpha(pd.DataFrame([["yes", "yes"], ["no", "no"], ["yes", cell]]), "nominal")


def test_numpys_own_gaps_are_missing():
    scores = simulated(30, 4, per_item=3).to_numpy()
    masked = np.ma.masked_equal(np.nan_to_num(scores, nan=-99).astype(int), -99)
    for table in (masked, list(masked), [list(row) for row in masked]):
        assert alpha(table) == pytest.approx(alpha(scores))
    words = np.array([[x if np.isnan(x) else "abcdef"[int(x)] for x in row] for row in scores])
    assert alpha(words, "nominal") == pytest.approx(alpha(scores, "nominal"))


@pytest.mark.parametrize("shape", [(90, 5), (15, 3), (200, 60, 3)])
def test_a_transposed_table_is_refused(shape):
    with pytest.raises(DataError, match="transpose"):
        alpha(simulated(*shape).T)
    assert alpha(simulated(*shape).T, as_is=True) == alpha(simulated(*shape).T.to_numpy())


def test_transposed_words_are_refused():
    with pytest.raises(DataError, match="transpose"):
        agreement((simulated(90, 5) > 2).map({True: "same", False: "other"}.get).T)


@pytest.mark.parametrize(
    ("top", "extra"),
    [
        (5, range(30)),
        (100, range(1, 31)),
        (5, np.arange(30) * 7 % 30 + 1000),
        (5, [2019, 2020] * 15),
    ],
)
def test_a_column_of_no_scores_is_named(top, extra):
    with pytest.raises(DataError, match="'A3' (counts the rows|is on another scale)"):
        alpha((simulated(30, 3) * top / 5).assign(A3=extra))


@pytest.mark.parametrize("shape", [(12, 3), (60, 5), (10, 30), (40, 100, 4), (200, 60, 3)])
def test_right_tables_raise_no_alarm(shape):
    for seed in range(10):
        scores = simulated(*shape, seed=seed)
        assert alpha(scores) > 0.3


def test_rankings_and_a_lenient_annotator_raise_no_alarm():
    ranks = np.arange(1, 13)
    assert alpha(np.column_stack([ranks, ranks.reshape(-1, 2)[:, ::-1].ravel()])) > 0.9
    scores = simulated(30, 3)
    assert alpha(scores.assign(A0=scores["A0"] + 3)) < alpha(scores)


@pytest.mark.parametrize("shape", [(60, 3), (60, 5), (300, 5, 2), (60, 30)])
def test_an_unrelated_column_is_named(shape):
    scores = simulated(*shape)
    shuffled = scores["A1"].dropna().sample(frac=1, random_state=0).to_numpy()
    for faulty in (5 - scores["A1"], pd.Series(shuffled, scores["A1"].dropna().index)):
        with pytest.raises(DataError, match="'A1' is unrelated"):
            alpha(scores.assign(A1=faulty))
        assert alpha(scores.assign(A1=faulty), as_is=True) < alpha(scores)


def test_of_two_who_disagree_neither_is_singled_out():
    scores = simulated(60, 2)
    assert alpha(scores.assign(A1=5 - scores["A1"])) < 0


def test_columns_that_were_added_to_an_array_by_name_are_meant():
    table = simulated(100, 4).set_axis(range(4), axis=1)
    extended = table.assign(vote=table.mode(axis=1)[0])
    assert alpha(extended) == alpha(extended.to_numpy()) > alpha(table)
