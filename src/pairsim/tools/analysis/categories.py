"""The gold file and the disputes of ratings that have no order, and so no mean."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from pairsim.similarity.gold import DROP
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.dispute_list import DISSENT


def votes(campaign: Campaign) -> pd.DataFrame:
    """Each item's `scores`, its `Vote` (empty if tied), and the share of answers against it."""
    rows = {}
    for item, scores in campaign.scores_of.items():
        answers = {name: campaign.scale.spelling(score) for name, score in scores.items()}
        (vote, backers), *others = Counter(answers.values()).most_common()
        rows[item] = {
            "scores": "; ".join(f"{name}: {answer}" for name, answer in answers.items()),
            "Vote": "" if others and others[0][1] == backers else vote,
            DISSENT: 1 - backers / len(answers),
        }
    return campaign.items.drop(columns="line").join(pd.DataFrame.from_dict(rows, orient="index"))


def gold(campaign: Campaign, decisions: pd.Series | None) -> pd.DataFrame:
    """With `decisions`, the column `gold` has them, and the vote where there is none."""
    table = votes(campaign).drop(columns="scores")
    if decisions is None:
        return table
    decided = decisions.map(campaign.scale.spelling).reindex(table.index)
    table = table.assign(gold=decided.fillna(table["Vote"]), adjudicated=decided.notna())
    return table.drop(index=decisions.index[decisions == DROP])


def disputes(campaign: Campaign, also: Iterable[int]) -> pd.DataFrame:
    """The items on which answers differ, and those in `also`, with the most dissent first."""
    table = votes(campaign).drop(columns="Vote")
    is_listed = (table[DISSENT] > 0) | table.index.isin(also)
    return table[is_listed].sort_values(DISSENT, ascending=False, kind="stable")
