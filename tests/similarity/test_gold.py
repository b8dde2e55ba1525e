import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, load_corpus
from pairsim.corpora.named import corpus_files
from pairsim.similarity.gold import adjudicate, disputes, gold_table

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


def test_disputes_say_who_gave_which_score():
    found = disputes(SCORES)
    assert found[["id", "Ana", "Bo", "new score"]].to_numpy().tolist() == [
        ["z", 0, 5, ""],
        ["x", 4, 5, ""],
    ]
    crowd = SCORES.reindex(columns=[*SCORES, *range(60)])
    assert disputes(crowd)["scores"].iloc[0] == "Ana: 0; Bo: 5; Cy: 2"


def test_a_decision_replaces_the_mean_and_is_marked():
    gold = adjudicate(gold_table(SCORES), pd.Series({"z": 0}))
    assert gold["gold"].tolist() == pytest.approx([14 / 3, 2, 0])
    assert gold["adjudicated"].tolist() == [False, False, True]
    with pytest.raises(DataError, match="'w'"):
        adjudicate(gold, pd.Series({"w": 1}))
