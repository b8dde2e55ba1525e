"""Computed prose and formatted tables in a notebook."""

import pandas as pd
from IPython.display import HTML, Markdown, display


def say(text: str) -> None:
    """Show Markdown. Only for the project's own words: users' text goes through `show`."""
    display(Markdown("\n".join(line.strip() for line in text.strip().splitlines())))


def show(table: pd.DataFrame | pd.Series, digits: int = 2, index: bool = True) -> None:
    """Show a whole table, rounded, with a dash for what is missing and every cell as plain text."""
    with pd.option_context("display.max_colwidth", None):
        html = pd.DataFrame(table).to_html(
            float_format=lambda value: f"{value:z,.{digits}f}",
            na_rep="–",
            index=index,
            border=0,
            classes="tex2jax_ignore mathjax_ignore",
        )
    # JupyterLab reads a pair of dollar signs as a formula unless markup lies between them.
    display(HTML(html.replace("$", "<span>$</span>")))
