"""One colour-blind-safe style, and the plots that more than one notebook draws."""

import io
import math
import textwrap
from base64 import b64encode
from itertools import pairwise

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure
from matplotlib.text import Text
from numpy.typing import ArrayLike

# Okabe and Ito's palette
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PINK = "#CC79A7"
SKY = "#56B4E9"
GREY = "#999999"
BLACK = "#222222"
_PALETTE = [BLUE, ORANGE, GREEN, RED, PINK, SKY]
_TITLE_LETTERS_AN_INCH = 9.5
_NOTE_LETTERS_AN_INCH = 16
_LARGE = 14  # points
_MOST_SCORES = 21  # distinct ones, each with its own group of bars


def use_style() -> None:
    """Set matplotlib's defaults for every later figure."""
    plt.style.use(
        {
            "axes.axisbelow": True,
            "axes.grid": True,
            "axes.prop_cycle": cycler(color=[*_PALETTE, GREY, BLACK]),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 10.5,
            "figure.constrained_layout.use": True,
            "figure.dpi": 100,
            "figure.figsize": (7, 4.2),
            "figure.titlesize": 12,
            "figure.titleweight": "bold",
            "grid.color": "#EBEBEB",
            "legend.frameon": False,
            "pdf.fonttype": 42,  # TrueType, which publishers ask for
            "text.parse_math": False,  # n-grams and column names may hold dollar signs
        }
    )


def large_text(figure: Figure) -> None:
    """For a figure that must also be read on a phone, or from the back of a room."""
    for text in figure.findobj(Text):
        text.set_fontsize(_LARGE)
    for axes in figure.axes:
        axes.tick_params(labelsize=_LARGE)


def show_figure(
    figure: Figure, title: str, note: str = "", sample: bool = False, alt: str = ""
) -> bytes:
    """Add the title, and under it all a note on the data; show the figure, and return it as PNG.

    Its alternative text is the title, followed by `alt`: what is drawn.
    """
    title = " ".join(title.split())
    inches = figure.get_figwidth()
    if title:
        lines = math.ceil(len(title) / (inches * _TITLE_LETTERS_AN_INCH))
        figure.suptitle(textwrap.fill(title, len(title) // lines + 8))  # lines of even length
    if sample:
        note = f"SAMPLE data, not a result. {note}"
    note = textwrap.fill(note, int(inches * _NOTE_LETTERS_AN_INCH))
    figure.text(
        0.01, -0.01, note, va="top", size=8, parse_math=False, color=RED if sample else BLACK
    )
    _pin_legends(figure)

    image = io.BytesIO()
    figure.savefig(image, bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    words = " ".join(f"{title.rstrip('.')}. {alt}".split()).lstrip(". ")
    shown = {"image/png": b64encode(image.getvalue()).decode(), "text/plain": f"Figure: {words}"}
    display(shown, metadata={"image/png": {"alt": words}}, raw=True)
    return image.getvalue()


def _pin_legends(figure: Figure) -> None:
    """Fix the legends in place, so that one under the axes does not move down onto the note."""
    layout = figure.get_layout_engine()
    if layout is None or not figure.legends:
        return
    layout.execute(figure)
    figure.set_layout_engine("none")
    for legend in figure.legends:
        box = legend.get_bbox_to_anchor().transformed(figure.transFigure.inverted())
        legend.set_bbox_to_anchor(box.frozen(), figure.transFigure)


def score_bars(scores: pd.DataFrame, panel: SubFigure | None = None) -> Figure | SubFigure:
    """The second paper's Figure 1: how many pairs got each score, a bar for each column.

    It is drawn in `panel`, or else in a new figure, which is returned.
    """
    people = [name for name in scores if name not in ("Avg", "Vote")]
    shades = plt.colormaps["viridis"](np.linspace(0, 1, len(people)))
    palette = _PALETTE if len(people) <= len(_PALETTE) else shades
    colours = dict(zip(people, palette, strict=False)) | {"Avg": BLACK, "Vote": GREY}

    figure = panel or plt.figure(figsize=(7, 4.4), layout="constrained")
    axes = figure.subplots()
    own_colours = [colours[name] for name in scores]
    _score_counts(scores).plot.bar(ax=axes, width=0.85, rot=0, color=own_colours, legend=False)
    axes.set(xlabel="Score", ylabel="Pairs")
    axes.grid(False, axis="x")
    longest_name = max(len(str(name)) for name in scores)
    figure.legend(loc="outside lower center", ncols=max(80 // (longest_name + 7), 1))
    return figure


def _score_counts(scores: pd.DataFrame) -> pd.DataFrame:
    """How often each column has each score or, on a fine scale, a score in each of ten bands."""
    values = scores.stack().dropna()
    if values.nunique() <= _MOST_SCORES:
        counts = pd.DataFrame({name: scores[name].value_counts() for name in scores})
        return counts.fillna(0).sort_index().rename(index="{:g}".format)
    edges = np.linspace(values.min(), values.max(), 11)
    counts = scores.apply(lambda column: np.histogram(column.dropna(), edges)[0])
    return counts.set_axis([f"{low:.3g} to\n{high:.3g}" for low, high in pairwise(edges)])


def correlation_map(correlations: pd.DataFrame, axes: Axes, low: float = 0) -> None:
    """The second paper's Table 2 as a heat map, coloured from `low` to 1."""
    import seaborn as sns  # slow to import

    sns.heatmap(
        correlations,
        ax=axes,
        annot=len(correlations) <= 12,
        fmt=".2f",
        vmin=low,
        vmax=1,
        cmap="Blues",
        square=True,
        cbar_kws={"label": "Pearson's r", "shrink": 0.8},
    )
    axes.set(xlabel="Annotator", ylabel="Annotator")
    axes.tick_params(axis="y", rotation=0)
    axes.grid(False)


def interval_plot(
    axes: Axes, labels: ArrayLike, middle: ArrayLike, low: ArrayLike, high: ArrayLike
) -> None:
    """A dot with its confidence interval for each label, from the top down."""
    rows = np.arange(len(np.asarray(middle)))
    axes.hlines(rows, low, high, color=BLUE)
    axes.plot(middle, rows, "o", color=BLUE)
    axes.set_yticks(rows, np.asarray(labels).tolist())
    axes.set_ylim(len(rows) - 0.5, -0.5)
