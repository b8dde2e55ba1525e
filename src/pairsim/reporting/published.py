"""The papers' numbers, ours beside them, and the verdict on each table."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from pairsim.corpora.named import DEFT, is_sample
from pairsim.files import PUBLISHED
from pairsim.reporting.results import read_result

KERNELS, FRENCH = "Lintean and Rus 2011", "Cardon and Grabar 2020"
OWN_CORPORA = {KERNELS: {"msrp", "msrp-tokenised"}, FRENCH: {DEFT}}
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
    return name if corpus == DEFT else f"Analogue of {name}"


def is_complete(scores: pd.DataFrame | pd.Series) -> bool:
    """Whether there are as many fully scored pairs as the French paper had."""
    return len(scores.dropna()) >= published("french_corpus")["pairs"].item()


def french_corpus_note(corpus: str, scores: pd.DataFrame) -> str:
    """A paragraph of Markdown that introduces a corpus in a notebook on the French paper."""
    pairs = f"{len(scores):,} pairs"
    if corpus == DEFT:
        extent = "cell by cell" if is_complete(scores) else "**partial**"
        return (
            f"> **The paper's own corpus:** {pairs}, of which {len(scores.dropna()):,} have all "
            f"five scores, so the comparison with the paper is {extent}."
        )
    if corpus == "wivico-sts":
        return (
            f"> **French, model-labelled:** `{corpus}` has {pairs} from Wikipedia and Vikidia "
            "(Ormaechea et al. 2023). Five separate *runs* of one language model, M1 to M5, scored "
            "them with the paper's instructions. **No person scored them.**"
        )
    if corpus == "sts-news-sr":
        return (
            f"> **Serbian, scored by people:** `{corpus}` has {pairs} from the news (Batanović, "
            "Cvetanović and Nikolić 2018). Its five annotators, S1 to S5, followed shared "
            "guidelines, which the paper's annotators deliberately did not have."
        )
    if is_sample(corpus):
        return f"> **The sample** has {pairs}, and its five annotators are simulated."
    return f"> **Your own file** has {pairs} and {scores.shape[1]} annotators."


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
