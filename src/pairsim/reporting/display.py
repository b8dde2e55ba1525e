"""Computed prose and formatted tables in a notebook."""

import re
from collections.abc import Callable
from html import escape

import pandas as pd
from IPython.display import DisplayHandle, display

_CAPTION_STYLE = 'style="caption-side: top; text-align: left"'


def say(text: str) -> None:
    """Show Markdown. Only for the project's own words: users' text goes through `show`."""
    display(_prose(text), raw=True)


def say_later() -> Callable[[str], None]:
    """Keep a place for the answer, and return the function with which a later cell fills it."""
    place = DisplayHandle()
    place.display(_prose("*The answer appears here once every cell has run.*"), raw=True)
    return lambda text: place.update(_prose(text), raw=True)


def as_text(text: object) -> str:
    """A user's words, made safe to put into `say`: no mark in them is read as markup."""
    words = " ".join(str(text).split())
    marks = re.sub(r"[][\\`*_<>&~|:@$]", lambda mark: f"&#{ord(mark[0])};", words)
    return marks.replace("&#36;", "<span>&#36;</span>")


def _prose(text: str) -> dict[str, str]:
    lines = "\n".join(line.strip() for line in text.strip().splitlines())
    return {"text/markdown": lines, "text/plain": lines}


def show(
    table: pd.DataFrame | pd.Series, digits: int = 2, index: bool = True, caption: str = ""
) -> None:
    """Show a whole table, rounded, with a dash for what is missing and every cell as plain text.

    The `caption` goes above it, and says what the rows are and in which unit the numbers are.
    """
    rows = pd.DataFrame(table)
    caption = " ".join(caption.split())
    if index and rows.index.name and rows.columns.names == [None]:
        # The name then stands in the corner, and takes no header row of its own.
        rows = rows.rename_axis(index=None, columns=rows.index.name)
    form = {
        "float_format": lambda value: _rounded(value, f",.{digits}f"),
        "na_rep": "–",
        "index": index,
    }
    with pd.option_context("display.max_colwidth", None):
        html = rows.to_html(**form, border=0, classes="tex2jax_ignore mathjax_ignore")
        text = rows.to_string(**form)
    if caption:
        opening, rest = html.split("\n", 1)
        html = f"{opening}\n  <caption {_CAPTION_STYLE}>{escape(caption)}</caption>\n{rest}"
        text = f"{caption}\n{text}"
    # JupyterLab reads a pair of dollar signs as a formula unless markup lies between them.
    display({"text/html": html.replace("$", "<span>$</span>"), "text/plain": text}, raw=True)


def with_interval(
    value: float, low: float, high: float, digits: int = 1, sign: bool = False
) -> str:
    """Such as "80.8 (79.0 to 82.6)"; with `sign`, "+1.4 (-0.2 to +3.0)"."""
    form = f"{'+' if sign else ''}.{digits}f"
    return f"{_rounded(value, form)} ({_rounded(low, form)} to {_rounded(high, form)})"


def _rounded(value: float, form: str) -> str:
    """The number as text. -0.0004 stays "-0.00": a bound's sign says if its interval includes 0."""
    return format(round(value, 12) + 0.0, form)  # but -0.0 and floating-point noise are zero


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
