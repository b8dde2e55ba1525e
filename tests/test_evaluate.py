import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from pairsim import (
    DataError,
    DissimilaritySVC,
    LexicalOverlap,
    LinearSVM,
    compare,
    evaluate,
    load_corpus,
    protocol_splits,
)
from pairsim.files import RESULTS

MODELS = {"kernel": DissimilaritySVC(), "Lex": make_pipeline(LexicalOverlap(), LinearSVM())}


def test_one_split_gives_compares_table_and_leaves_the_models_untrained(english_sample):
    train, test = english_sample.query("split == 'train'"), english_sample.query("split == 'test'")
    found = evaluate(MODELS, english_sample, baseline="Lex")
    assert not hasattr(MODELS["kernel"], "coef_")
    answers = {
        "kernel": DissimilaritySVC().fit(train, train.label).predict(test),
        "Lex": make_pipeline(LexicalOverlap(), LinearSVM()).fit(train, train.label).predict(test),
    }
    pd.testing.assert_frame_equal(found, compare(test.label, answers, "Lex"))


def test_folds_give_the_mean_and_the_corrected_t_test(english_sample):
    pairs = english_sample
    folds = protocol_splits(pairs, "grouped", 4)
    kernel, lex = (100 * cross_val_score(m, pairs, pairs.label, cv=folds) for m in MODELS.values())
    table = evaluate(MODELS, pairs, "grouped", "Lex", folds=4)
    gains = kernel - lex
    error = np.sqrt((1 / 4 + 1 / 3) * gains.var(ddof=1))
    low, high = stats.t.interval(0.95, 3, gains.mean(), error)
    p = 2 * stats.t.sf(abs(gains.mean()) / error, 3)
    found = table.loc["kernel", ["score", "gain", "gain_low", "gain_high", "p"]]
    assert list(found) == pytest.approx([kernel.mean(), gains.mean(), low, high, p])
    assert table.loc["Lex", ["gain", "p"]].tolist() == [0, 1]
    pd.testing.assert_frame_equal(evaluate(MODELS, pairs, iter(folds), "Lex"), table)


@pytest.mark.parametrize("scoring", ["f1", "balanced_accuracy"])
def test_another_scoring_is_averaged_over_the_folds_and_named(english_sample, scoring):
    pairs = english_sample
    folds = protocol_splits(pairs, "folds", 3)
    expected = 100 * cross_val_score(MODELS["Lex"], pairs, pairs.label, cv=folds, scoring=scoring)
    table = evaluate(MODELS, pairs, folds, scoring=scoring)
    assert table.score["Lex"] == pytest.approx(expected.mean())
    assert table.columns.name == scoring


def test_a_warning_of_every_fold_is_passed_on_once(english_sample):
    def words(text):
        warnings.warn("a doubt", stacklevel=1)
        return text.split()

    with pytest.warns(UserWarning, match="a doubt") as caught:
        evaluate({"own": DissimilaritySVC(analyzer=words)}, english_sample, "folds", folds=3)
    assert len(caught) == 1


def test_graded_scores_get_pearsons_r_and_an_undefined_one_is_no_zero():
    pairs = load_corpus("sample-fr-pairs")
    lex = make_pipeline(LexicalOverlap(language="fr"), LinearRegression())
    with pytest.warns(UserWarning, match="'mean' has no score"):
        table = evaluate({"Lex": lex, "mean": DummyRegressor()}, pairs, "splits", folds=3)
    overlap, score = lex[0].fit_transform(pairs)[:, 0], pairs.score.to_numpy()
    splits = protocol_splits(pairs, "splits", 3)
    r = [stats.pearsonr(overlap[test], score[test]).statistic for _, test in splits]
    assert table.score["Lex"] == pytest.approx(np.mean(r))
    assert table.loc["mean"].isna().all()


def test_no_model_sees_the_answers_and_its_kind_picks_the_column(english_sample):
    seen = set()
    spy = FunctionTransformer(lambda pairs: seen.update(pairs.columns) or pairs)
    pairs = english_sample.assign(score=np.arange(240.0))
    table = evaluate({"spy": make_pipeline(spy, DummyClassifier())}, pairs)
    assert "text_a" in seen and not seen & {"label", "score"}
    assert table.score["spy"] == pytest.approx(100 * pairs.query("split == 'test'").label.mean())


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (DissimilaritySVC(), {}, "map names"),
        ({}, {}, "at least one"),
        ({"mine": DissimilaritySVC}, {}, "must be an estimator"),
        ({"mine": LexicalOverlap()}, {}, "must be an estimator"),
        (MODELS, {"scoring": "spearman"}, "does not suit"),
        (MODELS, {"baseline": "lex"}, "not among"),
        (MODELS, {"protocol": [([0, 1], [1, 2])]}, "copies of training pairs.* row 1"),
        (MODELS, {"protocol": [([0, 1], [999])]}, "positions"),
        (MODELS, {"protocol": 5}, "positions"),
        (MODELS, {"protocol": []}, "empty"),
        (MODELS, {"protocol": [([0], [1])], "folds": 3}, "no folds"),
        ({"mine": DummyRegressor()}, {"protocol": "folds"}, "no label"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(english_sample, models, options, message):
    with pytest.raises(DataError, match=message):
        evaluate(models, english_sample, **options)


def test_pairs_need_a_label_or_a_score(english_sample, french_sample):
    for pairs in (french_sample, english_sample.drop(columns="label")):
        with pytest.raises(DataError, match="label or score"):
            evaluate(MODELS, pairs)


@pytest.mark.parametrize(
    ("protocol", "table", "rows"),
    [("test", "03_grid", "part == 'test'"), ("folds", "04_grid", "ngram == 1")],
)
def test_the_papers_protocols_give_the_committed_scores(real_corpus, protocol, table, rows):
    main = "method == 'DissLex' and ngram == 1 and keep_stopwords and stem and not keep_punctuation"
    committed = pd.read_csv(RESULTS / f"{table}.csv").query(main).query(rows).accuracy.item()
    found = evaluate({"kernel": DissimilaritySVC()}, real_corpus("msrp"), protocol)
    assert found.score.item() == pytest.approx(committed, abs=0.06)  # one test pair
