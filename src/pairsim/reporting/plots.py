"""One colour-blind-safe style, and the plots that more than one notebook draws."""

import io
import math
import textwrap
from base64 import b64encode

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

# Okabe and Ito's palette
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
GREY, BLACK = "#999999", "#222222"


def use_style() -> None:
    plt.style.use(
        {
            "axes.axisbelow": True,
            "axes.grid": True,
            "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PINK, SKY, GREY, BLACK]),
            "axes.spines.right": False,
            "axes.spines.top": False,
            "axes.titlesize": 10.5,
            "figure.constrained_layout.use": True,
            "figure.dpi": 100,
            "figure.figsize": (8, 4.2),
            "figure.titlesize": 12,
            "figure.titleweight": "bold",
            "grid.color": "#EBEBEB",
            "legend.frameon": False,
            "pdf.fonttype": 42,  # TrueType, which publishers ask for
            "text.parse_math": False,  # n-grams and column names may hold dollar signs
        }
    )


def show_figure(
    figure: Figure, title: str, note: str = "", sample: bool = False, alt: str = ""
) -> bytes:
    """Add the title, and under it all a note on the data; show the figure, and return it as PNG.

    Its alternative text is the title, followed by `alt`: what is drawn.
    """
    title, width = " ".join(title.split()), figure.get_figwidth()
    lines = math.ceil(len(title) / (width * 9.5))
    figure.suptitle(textwrap.fill(title, len(title) // lines + 8))  # lines of even length
    note = textwrap.fill(f"SAMPLE data, not a result. {note}" if sample else note, int(width * 16))
    figure.text(0.01, -0.01, note, va="top", size=8, color=RED if sample else BLACK)
    figure.savefig(image := io.BytesIO(), bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    words = " ".join(f"{title.rstrip('.')}. {alt}".split())
    shown = {"image/png": b64encode(image.getvalue()).decode(), "text/plain": f"Figure: {words}"}
    display(shown, metadata={"image/png": {"alt": words}}, raw=True)
    return image.getvalue()


def score_bars(scores: pd.DataFrame) -> Figure:
    """The second paper's Figure 1: how many pairs got each score, a bar for each column."""
    values = scores.stack().dropna()
    if values.nunique() > 21:
        edges = np.linspace(values.min(), values.max(), 11)
        counts = scores.apply(lambda column: np.histogram(column.dropna(), edges)[0])
        counts.index = [f"{a:.3g} to\n{b:.3g}" for a, b in zip(edges, edges[1:], strict=False)]
    else:
        counts = pd.DataFrame({name: scores[name].value_counts() for name in scores})
        counts = counts.fillna(0).sort_index().rename(index="{:g}".format)
    people = [name for name in scores if name not in ("Avg", "Vote")]
    palette = [BLUE, ORANGE, GREEN, RED, PINK, SKY]
    many = plt.colormaps["viridis"](np.linspace(0, 1, len(people)))
    colours = dict(zip(people, palette if len(people) <= 6 else many, strict=False))
    colours |= {"Avg": BLACK, "Vote": GREY}
    figure, axes = plt.subplots(figsize=(9, 4.2))
    counts.plot.bar(ax=axes, width=0.85, rot=0, color=[colours[n] for n in scores], legend=False)
    axes.set(xlabel="Score", ylabel="Pairs")
    axes.grid(False, axis="x")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), ncols=1 + len(colours) // 14)
    return figure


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
    """A dot with its interval for each label, from the top down."""
    rows = np.arange(len(np.asarray(middle)))
    axes.hlines(rows, low, high, color=BLUE)
    axes.plot(middle, rows, "o", color=BLUE)
    axes.set_yticks(rows, np.asarray(labels).tolist())
    axes.set_ylim(len(rows) - 0.5, -0.5)
