"""The papers' numbers, ours beside them, and the verdict on each table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pairsim.corpora.named import TITLES, is_sample
from pairsim.files import PUBLISHED
from pairsim.reporting.results import read_result

KERNELS, FRENCH = "Lintean and Rus 2011", "Cardon and Grabar 2020"
OWN_CORPORA = {KERNELS: {"msrp", "msrp-tokenised"}, FRENCH: {"deft2020"}}
COLUMNS = ["paper", "table", "row", "metric", "published", "reproduced", "corpus"]
NO_VERDICT = "no verdict on the sample"
CHANGED_SETTINGS = "no verdict with changed settings"
PARTIAL = "partial"

# The competing systems that an optional notebook rebuilds, and their rows of Table 4.
RIVALS = {
    "zhang": "Zhang and Patrick 2005 (baseline)",
    "mihalcea": "Mihalcea et al. 2006",
    "corley": "Corley and Mihalcea 2005",
    "fernando": "Fernando and Stevenson 2008",
    "wan": "Wan et al. 2006 (rerun by Das and Smith)",
}


class Margin(NamedTuple):
    """How far a result may lie from the published one and still count as reproduced, and why."""

    size: float
    reason: str
    unit: str = "points"


MARGINS = {
    "accuracy": Margin(0.6, "another tokeniser, and other folds"),
    "precision": Margin(2, "the same; a small shift of the threshold moves it more"),
    "recall": Margin(2, "the same"),
    "alpha": Margin(0.01, "printed with two decimals", "fraction"),
    "r between annotators": Margin(0.01, "printed with two decimals", "fraction"),
    "r": Margin(0.03, "other random splits, and other word vectors", "fraction"),
    "pairs": Margin(0, "a count", "count"),
    "paraphrases": Margin(0, "a count", "count"),
}


def published(name: str) -> pd.DataFrame:
    """A table of `data/published`."""
    return read_result(PUBLISHED / f"{name}.csv")


def implied_accuracy(rows: pd.DataFrame, part: str = "test") -> pd.Series:
    """The accuracy that follows from each row's precision and recall, on a `part` of MSRP."""
    pairs, paraphrases = published("kernels_corpus").set_index("row").loc[part]
    true_positives = rows["recall"] / 100 * paraphrases
    false_positives = true_positives * (100 / rows["precision"] - 1)
    true_negatives = pairs - paraphrases - false_positives
    return 100 * (true_positives + true_negatives) / pairs


def by_setting(rows: pd.DataFrame) -> pd.DataFrame:
    """Index rows of the first paper's tables, or of the grid, by the name of their setting."""
    names = (
        rows["method"]
        + rows["ngram"].map({1: ", unigrams", 2: ", bigrams"})
        + rows["keep_punctuation"].map({True: ", punctuation", False: ", no punctuation"})
        + rows["stem"].map({True: ", stemmed", False: ", unstemmed"})
    )
    if "keep_stopwords" in rows:
        names += rows["keep_stopwords"].map({True: "", False: ", no stop words"})
    switches = ["method", "ngram", "keep_punctuation", "keep_stopwords", "stem"]
    return rows.drop(columns=switches, errors="ignore").set_axis(pd.Index(names, name="row"))


def side_by_side(theirs: pd.DataFrame, ours: pd.DataFrame, corpus: str) -> pd.DataFrame:
    """The published rows, with a column of ours for each metric.

    On the first paper's own corpus, the paper's column stands beside it.
    """
    us = "sample" if is_sample(corpus) else "ours"
    columns = {}
    for metric in ours:
        heading = metric.replace("_", " ").replace("f1", "F1")
        if metric in theirs and corpus in OWN_CORPORA[KERNELS]:
            columns[heading, "paper"] = theirs[metric]
        columns[heading, us] = ours.loc[theirs.index, metric]
    return pd.DataFrame(columns).rename_axis(None)


def replication(
    paper: str,
    table: str,
    theirs: pd.DataFrame,
    ours: pd.DataFrame,
    corpus: str,
    complete: bool = True,
) -> pd.DataFrame:
    """A row for each published cell, in `COLUMNS`, with the table's `verdict`.

    Ours counts as `reproduced` only on the paper's own corpus, and the verdict is "partial" if
    that corpus is not `complete`.
    """
    rows = theirs.rename_axis(index="row", columns="metric").stack().reset_index(name="published")
    own = corpus in OWN_CORPORA[paper]
    found = ours.loc[theirs.index, theirs.columns].to_numpy(float).ravel() if own else np.nan
    rows = rows.assign(paper=paper, table=table, reproduced=found, corpus=corpus)[COLUMNS]
    if is_sample(corpus):
        verdict = NO_VERDICT
    elif not own:
        verdict = "method run on a stand-in corpus"
    elif not complete:
        verdict = PARTIAL
    else:
        verdict = "reproduced" if within_margin(rows).all() else "not reproduced in every cell"
    return rows.astype({"published": float}).assign(verdict=verdict)


def without_verdict(rows: pd.DataFrame) -> pd.DataFrame:
    """The same replication rows for a run with changed settings, which reproduces nothing."""
    return rows.assign(reproduced=np.nan, verdict=CHANGED_SETTINGS)


def within_margin(rows: pd.DataFrame) -> pd.Series:
    """Whether each reproduced number lies within its metric's margin of the published one."""
    margins = np.array([margin.size for margin in _margins(rows)])
    return (rows["reproduced"] - rows["published"]).abs() <= margins + 1e-9


def units(rows: pd.DataFrame) -> list[str]:
    """The unit of each row of a replication table, for `Report.table`."""
    return [margin.unit for margin in _margins(rows)]


def _margins(rows: pd.DataFrame) -> list[Margin]:
    return [
        MARGINS[metric.removeprefix("train_").removeprefix("test_")] for metric in rows["metric"]
    ]


def caption(name: str, corpus: str) -> str:
    """What to call our version of one of the French paper's tables or figures."""
    return (
        name
        if corpus in OWN_CORPORA[FRENCH]
        else f"Analogue of {name}, {TITLES.get(corpus, 'your file')}"
    )


def is_complete(scores: pd.DataFrame) -> bool:
    """Whether there are as many fully scored pairs as the French paper had."""
    return len(scores.dropna()) >= published("french_corpus")["pairs"].item()


def french_corpus_note(corpus: str, scores: pd.DataFrame) -> str:
    """The opening words of a notebook on the French paper: which corpus it runs on, and why."""
    pairs = len(scores.dropna())
    expected = published("french_corpus")["pairs"].item()
    if corpus in OWN_CORPORA[FRENCH]:
        reach = "the comparison is cell by cell" if is_complete(scores) else "it is **partial**"
        return (
            f"> **The paper's own corpus:** {pairs:,} scored pairs of its {expected:,}, so {reach}."
        )
    if corpus not in TITLES:
        return (
            f"> **Your own file**, with {len(scores):,} pairs and {scores.shape[1]} annotators. "
            "The paper's tables are shown for reference only."
        )
    credit = (
        "its five annotators are simulated"
        if is_sample(corpus)
        else "five people, here called S1 to S5, scored them from 0 to 5 (Batanović, Cvetanović "
        "and Nikolić 2018). They followed shared guidelines, where the French annotators "
        "deliberately had none for the scores between 0 and 5"
    )
    return (
        "> **Stand-in corpus.** The paper's own corpus needs a "
        "[signed agreement](https://deft.lisn.upsaclay.fr/2020/), and is used as soon as "
        "`t1-train.xml` and `t1-test.xml` are in `deft2020/` under the data folder. This run uses "
        f"`{corpus}` ({TITLES[corpus]}), with {pairs:,} pairs: {credit}. The paper's tables are "
        "shown for reference only."
    )


def vote_note(votes: pd.Series, pairs: pd.DataFrame | None) -> str:
    """How often our Vote equals the one that the corpus file gives."""
    if pairs is None or "vote" not in pairs or pairs["vote"].isna().all():
        return "This corpus gives no vote of its own to compare ours with."
    equal = (votes == pairs["vote"])[pairs["vote"].notna()]
    return f"Our Vote equals the file's on {equal.sum():,} of {len(equal):,} pairs."


def describe(rows: pd.DataFrame) -> str:
    """One table's verdict with its evidence, as a sentence of Markdown."""
    table, verdict = rows["table"].iloc[0], rows["verdict"].iloc[0]
    if rows["reproduced"].isna().all():
        return f"**{table}: {verdict}.** No published number was checked."
    gaps = (rows["reproduced"] - rows["published"]).abs()
    if gaps.any():
        sizes = f"; the mean difference is {gaps.mean():.2f} and the largest {gaps.max():.2f}"
    else:
        sizes = ", and equal to the paper’s"
    return (
        f"**{table}: {verdict}.** {within_margin(rows).sum()} of {len(rows)} numbers are within "
        f"their margin{sizes}."
    )
