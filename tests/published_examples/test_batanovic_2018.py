"""Batanović, Cvetanović and Nikolić (2018) publish two numbers on their Serbian corpus."""

from pairsim.reporting.published import published
from pairsim.similarity.agreement import against_the_rest


def test_mean_score_and_agreement_with_the_others(real_corpus):
    scores = real_corpus("sts-news-sr").scores
    theirs = published("serbian_corpus").set_index("row").value
    assert round(scores.mean(axis=None), 2) == theirs["mean score"]
    assert round(against_the_rest(scores).r.mean(), 2) == theirs["mean r with the others"]
