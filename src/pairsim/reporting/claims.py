"""The verdicts on the authors' claims, which notebook 07 saves as `07_claims`, put into words."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pairsim.reporting.display import p_text, with_interval
from pairsim.reporting.published import NO_VERDICT

MAIN_CLAIM, SIDE_REMARK = "main claim", "side remark"
# `alone` is the verdict before Holm's correction, from which a `primary` test is exempt.
COLUMNS = [
    *("paper", "claim", "kind", "verdict", "note", "primary", "alone"),
    *("gain", "low", "high", "detectable", "bar", "unit", "p", "holm_p", "corpus"),
]
# Each verdict, as it is said of one claim and of several.
_PHRASES = {
    "holds": ("holds", "hold"),
    "does not hold": ("does not hold", "do not hold"),
    "inconclusive": ("is inconclusive", "are inconclusive"),
    "not testable": ("is not testable", "are not testable"),
    NO_VERDICT: ("gets no verdict on the sample", "get no verdict on the sample"),
}


def finding_in_words(row: Mapping[str, Any]) -> str:
    """Markdown: one claim, and what its test measured."""
    if "gain" not in row:
        return f"> **{row['claim']}:** {row['verdict']}."
    digits = 1 if row["unit"] == "points" else 3
    figure = with_interval(row["gain"], row["low"], row["high"], digits)
    figure = f"{figure} points" if row["unit"] == "points" else f"{row['unit']} {figure}"
    return (
        f"> **{row['claim']}:** {figure}; bar {row['bar']:.3g}, {p_text(row['p'])}, "
        f"detectable gap {row['detectable']:.{digits}f}."
    )


def tally_in_words(claims: pd.DataFrame) -> str:
    """How many main claims, and how many side remarks, got each verdict."""
    sentences = []
    for kind, rows in claims.groupby("kind", sort=False):
        counts = rows["verdict"].value_counts()
        parts = []
        for verdict, (of_one, of_several) in _PHRASES.items():
            if verdict in counts:
                parts.append(f"{counts[verdict]} {of_one if counts[verdict] == 1 else of_several}")
        plural = "" if len(rows) == 1 else "s"
        sentences.append(f"Of {len(rows)} {kind}{plural}, {_joined(parts)}.")
    return " ".join(sentences)


def claims_in_words(claims: pd.DataFrame) -> str:
    """Markdown: for each paper its tally, and a table of its claims with their verdicts."""
    lines = []
    for paper, rows in claims.groupby("paper", sort=False):
        lines += ["", f"**{paper}.** {tally_in_words(rows)}"]
        for kind, of_kind in rows.fillna({"note": ""}).groupby("kind", sort=False):
            lines += ["", f"| {str(kind).capitalize()} | Verdict |", "|:--|:--|"]
            for row in of_kind.to_dict("records"):
                note = f" *{row['note']}*" if row["note"] else ""
                lines.append(f"| {row['claim']}.{note} | {_verdict(row)} |")
    return "\n".join(lines)


def _verdict(row: Mapping[Any, Any]) -> str:
    verdict = f"**{row['verdict'].capitalize()}**"
    if row["primary"]:
        return f"{verdict} (primary test)"
    return verdict if row["alone"] == row["verdict"] else f"{verdict} (alone, it {row['alone']})"


def _joined(parts: list[str]) -> str:
    *others, last = parts
    return f"{', '.join(others)} and {last}" if others else last
