"""From several annotators' scores to one for each item."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pairsim.errors import DataError
from pairsim.similarity.scale import avg_scale
from pairsim.similarity.score_list import ScoreList

DROP = "drop"  # the decision that leaves a pair out of the gold file


def consensus(scores: pd.DataFrame, scale: ArrayLike | None) -> pd.DataFrame:
    """Each item's `Avg` and `Vote`, and whether the vote was `tied`.

    Avg is the mean, moved to the nearest point of `scale` (halves up) unless that is None. The
    paper's is `PAPER_SCALE`, and `avg_scale` finds one for any scores. Vote is the most
    frequent score; a tie goes to the score nearest the mean, then to the lower.
    """
    given = ScoreList.of(scores)
    average = given.mean if scale is None else _nearest(given.mean, np.asarray(scale, dtype=float))
    vote, tied = _vote(given)
    return pd.DataFrame({"Avg": average, "Vote": vote, "tied": tied}, index=scores.index)


def with_avg_and_vote(scores: pd.DataFrame, pairs: pd.DataFrame | None = None) -> pd.DataFrame:
    """The annotators' columns, then Avg and Vote: the seven targets of the paper's Table 3.

    A pair without scores takes the `mean` and `vote` that `pairs` gives it, if any.
    """
    scale = avg_scale(scores)
    pooled = consensus(scores, scale)[["Avg", "Vote"]]
    if pairs is not None:
        given = pairs.reindex(columns=["mean", "vote"]).astype(float)
        rounded = consensus(given[["mean"]], scale)["Avg"]
        pooled = pooled.fillna({"Avg": rounded, "Vote": given["vote"]})
    return scores.join(pooled)


def _nearest(means: np.ndarray, points: np.ndarray) -> np.ndarray:
    halfway = (points[:-1] + points[1:]) / 2
    # Adding 1e-9 rounds a half up even where floating-point error has made it slightly smaller.
    nearest = np.searchsorted(halfway, means + 1e-9, side="right")
    return np.where(np.isnan(means), np.nan, points[nearest])


def _vote(given: ScoreList) -> tuple[np.ndarray, np.ndarray]:
    """For each item, its most frequent score, and whether another score was as frequent."""
    n_items = given.shape[0]
    each = pd.DataFrame({"item": given.item, "score": given.value})
    each["distance"] = abs(given.value - given.mean[given.item]).round(9)
    votes = each.groupby(["item", "distance", "score"]).size()  # sorted as ties are settled
    modes = votes[votes == votes.groupby("item").transform("max")].reset_index()
    winners = modes.groupby("item")["score"].first()
    tied = np.bincount(modes["item"], minlength=n_items) > 1
    return winners.reindex(range(n_items)).to_numpy(), tied


def gold_table(scores: pd.DataFrame, pairs: pd.DataFrame | None = None) -> pd.DataFrame:
    """Each item's `id`, sentences, unrounded `mean`, `sd`, number of scores `n`, Avg and Vote."""
    given = ScoreList.of(scores)
    agreed = consensus(scores, avg_scale(given))
    spread = {"mean": given.mean, "sd": given.sd, "n": given.n}
    return item_names(scores, pairs).assign(**spread, **agreed[["Avg", "Vote"]])


def who_gave_what(scores: pd.DataFrame) -> np.ndarray:
    """For each item, a text such as "A1: 4; A2: 2.5"."""
    given = ScoreList.of(scores)
    names = scores.columns.tolist()
    texts: list[list[str]] = [[] for _ in range(len(scores))]
    for item, person, value in zip(given.item, given.person, given.value, strict=True):
        texts[item].append(f"{names[person]}: {value:g}")
    return np.array(["; ".join(parts) for parts in texts], dtype=object)


def adjudicate(gold: pd.DataFrame, decisions: pd.Series, otherwise: str = "mean") -> pd.DataFrame:
    """Add `gold`: a row's decision or else its column `otherwise`; `adjudicated` says which.

    `decisions` are matched by index. A row whose decision is "drop" is left out.
    """
    if unknown := decisions.index.difference(gold.index).tolist():
        raise DataError(f"There is no item {unknown[0]!r}.")
    decided = decisions.reindex(gold.index)
    gold = gold.assign(gold=decided.where(decided.notna(), gold[otherwise]))
    return gold.assign(adjudicated=decided.notna())[decided != DROP].infer_objects()


def item_names(scores: pd.DataFrame, pairs: pd.DataFrame | None) -> pd.DataFrame:
    """The ids and, where known, the sentences and their `document`.

    Items without ids are numbered from 1.
    """
    items = pd.DataFrame(index=scores.index)
    items["id"] = scores.index if scores.index.name else range(1, len(scores) + 1)
    for name in ("id", "text_a", "text_b", "document"):
        if pairs is not None and name in pairs:
            items[name] = pairs[name].to_numpy()
    return items
