"""Parts for the slide decks: committed results and figures, and Markdown tables."""

from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd
from IPython.display import HTML

from pairsim.files import RESULTS, ROOT


def result(name: str) -> pd.DataFrame:
    """A committed table of ours, such as "03_main"."""
    return pd.read_csv(RESULTS / f"{name}.csv", encoding="utf-8")


def figure(name: str, alt: str) -> HTML:
    """A committed figure, such as "03_weights". `alt` says what it shows."""
    encoded = b64encode((ROOT / "figures" / f"{name}.png").read_bytes()).decode()
    return HTML(f'<img src="data:image/png;base64,{encoded}" alt="{escape(alt)}">')


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A table in Markdown."""
    left_aligned = [":--"] * len(header)
    lines = []
    for cells in [header, left_aligned, *rows]:
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def verdict_table(claims: pd.DataFrame) -> str:
    """An HTML table of notebook 07's claims, each with its verdict and the note that limits it."""
    rows = []
    for claim in claims.to_dict("records"):
        verdict = f"<th>{escape(claim['verdict'].capitalize())}</th>"
        note = f"<small>{escape(claim['note'])}</small>"
        rows.append(f"<tr>{verdict}<td>{escape(claim['claim'])}{note}</td></tr>")
    return f'<table class="verdicts">{"".join(rows)}</table>'
