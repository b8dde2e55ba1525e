"""A campaign's gold file, and its list of disputes."""

from collections import Counter

import pandas as pd

from pairsim.similarity.gold import adjudicate, gold_table, who_gave_what
from pairsim.similarity.score_list import ScoreList, dense
from pairsim.tools.analysis.adjudication import Adjudication
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.dispute_list import COMMENTS, DISSENT, NEW_SCORE, REASON

_MOST_COLUMNS = 50  # a crowd's scores go into one cell, not a column each


def gold(campaign: Campaign, decisions: pd.Series | None) -> pd.DataFrame:
    """Return the gold table with the decisions applied, and so without the dropped pairs."""
    if not campaign.scale.nominal:
        table = gold_table(campaign.scores, campaign.items)
        return table if decisions is None else adjudicate(table, decisions)
    table = _votes(campaign).drop(columns=["line", "scores"])
    if decisions is None:
        return table
    return adjudicate(table, decisions.map(campaign.scale.spelling), otherwise="Vote")


def disputes(campaign: Campaign, so_far: Adjudication | None) -> pd.DataFrame:
    """Return the items whose scores differ, largest spread first, and all decided items."""
    verdicts, reasons = (so_far.verdicts, so_far.reasons) if so_far else ({}, {})
    if campaign.scale.nominal:
        table, spread = _votes(campaign).drop(columns="Vote"), DISSENT
    else:
        table, spread = _spreads(campaign), "sd"
    is_listed = (table[spread] > 0) | table.index.isin([*verdicts, *reasons])
    table = table[is_listed].sort_values(spread, ascending=False, kind="stable")
    if len(comments := campaign.comments):
        signed = (comments["annotator"] + ": " + comments["comment"]).str.removeprefix(": ")
        table[COMMENTS] = signed.groupby(level=0).agg(" | ".join).reindex(table.index)
    table[REASON] = [reasons.get(item, "") for item in table.index]
    table[NEW_SCORE] = [campaign.scale.spelling(verdicts.get(item, "")) for item in table.index]
    return table


def _spreads(campaign: Campaign) -> pd.DataFrame:
    """Return each item with who gave which score, their `mean` and their `sd`."""
    scores, given = campaign.scores, ScoreList.of(campaign.scores)
    if scores.shape[1] <= _MOST_COLUMNS:
        table = pd.concat([campaign.items, dense(scores)], axis=1)
    else:
        table = campaign.items.assign(scores=who_gave_what(scores))
    return table.assign(mean=given.mean, sd=given.sd)


def _votes(campaign: Campaign) -> pd.DataFrame:
    """Return each item's `Vote` (empty if tied), and the share of answers against it."""
    rows = {}
    for item, scores in campaign.scores_of.items():
        answers = {name: campaign.scale.spelling(score) for name, score in scores.items()}
        (vote, backers), *others = Counter(answers.values()).most_common()
        rows[item] = {
            "scores": "; ".join(f"{name}: {answer}" for name, answer in answers.items()),
            "Vote": "" if others and others[0][1] == backers else vote,
            DISSENT: 1 - backers / len(answers),
        }
    return campaign.items.join(pd.DataFrame.from_dict(rows, orient="index"))
