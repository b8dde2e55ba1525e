"""How often the checks on a list of disputes refuse simulated adjudicators, honest or not."""

import numpy as np
import pandas as pd

from pairsim import DataError
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.filled_list import Row
from pairsim.tools.analysis.list_checks import check_list
from pairsim.tools.analysis.pooling import disputes
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.readers import read

ADJUDICATORS = {
    "median": np.median,
    "highest": np.max,
    "strict": lambda scores: max(scores.min() - 1, 0),
    "always the middle": lambda scores: 2.5,
}


def is_refused(campaign, listed, decisions):
    matched = []
    for (item, cells), decision in zip(listed.astype(str).iterrows(), decisions, strict=True):
        ours = cells[["id", "mean", "sd"]].to_dict() | {"new score": decision}
        matched.append((Row("list", ours, cells.filter(like="A").to_dict()), item))
    try:
        check_list(matched, campaign)
    except DataError:
        return True
    return False


def simulate(n_campaigns):
    """A row for each list: whether it is refused as typed, and with its decisions sorted alone."""
    random, rows = np.random.default_rng(0), []
    for _ in range(n_campaigns):
        truth = random.uniform(0, 5, (random.integers(40, 80), 1))
        scores = (truth + random.normal(0, 0.7, (len(truth), 3))).clip(0, 5).round()
        table = pd.DataFrame(scores, columns=["A1", "A2", "A3"])
        campaign = Campaign(read(table, Options(scale=(0, 5), as_is=True), "ratings"))
        listed = disputes(campaign, None)
        for name, decide in ADJUDICATORS.items():
            n_dropped, n_decided = random.integers(6), random.integers(10, 16)
            typed = [f"{decide(scores[item]):g}" for item in listed.index[n_dropped:][:n_decided]]
            drops, blanks = ["drop"] * n_dropped, [""] * (len(listed) - n_dropped - len(typed))
            honest = is_refused(campaign, listed, drops + typed + blanks)
            moved = is_refused(campaign, listed, sorted(typed) + drops + blanks)
            rows.append((name, honest, moved))
    return pd.DataFrame(rows, columns=["adjudicator", "honest", "sorted"])


def test_honest_lists_pass_and_sorted_ones_do_not():
    refused = simulate(10)
    assert not refused["honest"].any()
    assert refused.query("adjudicator != 'always the middle'")["sorted"].mean() >= 0.8
