"""Notebook 07's verdicts on the authors' claims, as sentences of Markdown."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from pairsim.reporting.display import p_text, with_interval
from pairsim.reporting.published import NO_VERDICT

VERDICTS = ("supported", "not supported", "inconclusive", "not testable")


def verdict_in_words(row: Mapping[str, Any]) -> str:
    """One claim's verdict and note, with its effect, confidence interval and p if it has them."""
    evidence = ""
    if "low" in row:
        digits = 1 if row["unit"] == "points" else 3
        effect = with_interval(row["effect"], row["low"], row["high"], digits)
        p = f", {p_text(row['p'])}" if "p" in row else ""
        evidence = f"Effect ({row['unit']}): {effect}{p}. "
    return f"> **Claim {row['number']}: {row['verdict']}.** {evidence}{row['note']}"


def tally_in_words(claims: pd.DataFrame) -> str:
    """How many claims got each verdict, such as "Of 3 claims: 2 supported, 1 inconclusive."."""
    counts = claims["verdict"].value_counts()
    parts = [f"{counts[name]} {name}" for name in VERDICTS if name in counts]
    if NO_VERDICT in counts:
        parts.append(f"{counts[NO_VERDICT]} with {NO_VERDICT}")
    return f"Of {len(claims)} claims: {', '.join(parts)}."
