import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, load_corpus
from pairsim.corpora.named import corpus_files
from pairsim.similarity.gold import adjudicate, consensus, gold_table
from pairsim.similarity.scale import PAPER_SCALE, avg_scale

SCORES = pd.DataFrame(
    {"Ana": [4, 2, 0], "Bo": [5, 2, 5], "Cy": [5, np.nan, 2]}, pd.Index(list("xyz"), name="id")
)


def test_the_gold_table_equals_pandas_summaries():
    ratings = load_corpus("sample-fr")
    gold = gold_table(ratings.scores, ratings.pairs)
    assert list(gold) == ["id", "text_a", "text_b", "mean", "sd", "n", "Avg", "Vote"]
    assert np.allclose(gold[["mean", "sd", "n"]], ratings.scores.T.agg(["mean", "std", "count"]).T)


def test_the_mean_is_the_published_gold_of_a_real_corpus(real_corpus):
    gold = gold_table(real_corpus("sts-news-sr").scores)
    lines = corpus_files("sts-news-sr")[0].read_text(encoding="utf-8-sig").splitlines()
    assert np.allclose(gold["mean"], [float(line.split("\t")[0]) for line in lines])


def test_a_decision_replaces_the_mean_and_is_marked():
    gold = adjudicate(gold_table(SCORES), pd.Series({"z": 0}))
    assert gold["gold"].tolist() == pytest.approx([14 / 3, 2, 0])
    assert gold["adjudicated"].tolist() == [False, False, True]
    with pytest.raises(DataError, match="'w'"):
        adjudicate(gold, pd.Series({"w": 1}))


def test_a_dropped_pair_is_left_out():
    gold = adjudicate(gold_table(SCORES), pd.Series({"x": "drop", "z": 1}))
    assert gold.set_index("id")["gold"].to_dict() == {"y": 2, "z": 1}


def test_on_the_papers_scale_avg_is_in_whole_points(french_sample):
    scores = french_sample.scores
    assert gold_table(scores)["Avg"].equals(consensus(scores, PAPER_SCALE)["Avg"])
    assert gold_table(pd.DataFrame([[2, 3], [0.5, 0.5], [4, 4.5]]))["Avg"].tolist() == [3, 1, 4]


@pytest.mark.parametrize(
    ("points", "stray"),
    [
        (np.arange(11) / 2, 3.7),
        (np.arange(1, 8), 3.5),
        (np.arange(0, 101, 25), 52),
        (np.arange(5) / 4, 0.3),
        (np.arange(2), 0.1),
    ],
)
def test_a_stray_score_changes_no_other_items_avg(points, stray):
    scores = np.random.default_rng(0).choice(points.astype(float), (60, 3))
    clean = gold_table(pd.DataFrame(scores))["Avg"]
    scores[0, 0] = stray
    assert gold_table(pd.DataFrame(scores))["Avg"][1:].equals(clean[1:])


def test_a_sliders_scores_are_not_rounded():
    assert avg_scale(np.random.default_rng(0).uniform(0, 100, (100, 3)).round(2)) is None
