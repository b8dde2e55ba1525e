"""A campaign's gold file, and its list of disputes."""

import pandas as pd

from pairsim.similarity.gold import adjudicate, gold_table, who_gave_what
from pairsim.similarity.score_list import ScoreList, dense
from pairsim.tools.analysis.adjudication import Adjudication
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.dispute_list import COMMENTS, NEW_SCORE, REASON

_MOST_COLUMNS = 50  # a crowd's scores go into one cell, not a column each


def gold(campaign: Campaign, decisions: pd.Series | None) -> pd.DataFrame:
    """Return the gold table with the decisions applied, and so without the dropped pairs."""
    table = gold_table(campaign.scores, campaign.items)
    return table if decisions is None else adjudicate(table, decisions)


def disputes(campaign: Campaign, so_far: Adjudication | None) -> pd.DataFrame:
    """Return the list of disputes, with who gave which score, their `mean` and their `sd`."""
    scores, given = campaign.scores, ScoreList.of(campaign.scores)
    if scores.shape[1] <= _MOST_COLUMNS:
        table = pd.concat([campaign.items, dense(scores)], axis=1)
    else:
        table = campaign.items.assign(scores=who_gave_what(scores))
    return list_of_disputes(table.assign(mean=given.mean, sd=given.sd), "sd", campaign, so_far)


def list_of_disputes(
    table: pd.DataFrame, spread: str, campaign: Campaign, so_far: Adjudication | None
) -> pd.DataFrame:
    """Return the items whose column `spread` is above 0, largest first, and all decided items."""
    verdicts, reasons = (so_far.verdicts, so_far.reasons) if so_far else ({}, {})
    is_listed = (table[spread] > 0) | table.index.isin([*verdicts, *reasons])
    table = table[is_listed].sort_values(spread, ascending=False, kind="stable")
    if len(comments := campaign.comments):
        signed = (comments["annotator"] + ": " + comments["comment"]).str.removeprefix(": ")
        table[COMMENTS] = signed.groupby(level=0).agg(" | ".join).reindex(table.index)
    table[REASON] = [reasons.get(item, "") for item in table.index]
    table[NEW_SCORE] = [campaign.scale.spelling(verdicts.get(item, "")) for item in table.index]
    return table
