"""An interactive page that shows what both papers' methods compute for one English pair."""

import re
from functools import cache
from html import escape, unescape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from pairsim.corpora.named import TITLES, load_corpus
from pairsim.paraphrase.svm import INTERCEPT, DissimilaritySVC
from pairsim.paraphrase.vectors import LEX
from pairsim.similarity.features import COLUMNS, GROUPS, SimilarityFeatures
from pairsim.text import ngrams, preprocess

# All model-written.
EXAMPLES = {
    "Reworded": (
        "The council said on Monday that the new bridge will open in March.",
        "The new bridge is to open in March, the council said on Monday.",
    ),
    "Negated": (
        "The council said that the new bridge will open in March.",
        "The council said that the new bridge will not open in March.",
    ),
    "Roles swapped": ("The bank sued the city last year.", "The city sued the bank last year."),
    "Another number": ("The firm will cut 300 jobs.", "The firm will cut 3,000 jobs."),
    "No word in common": ("The firm will not hire anyone.", "Recruitment is frozen."),
}

_SWITCHES = {
    "keep_punctuation": "Keep punctuation",
    "keep_stopwords": "Keep stop words",
    "stem": "Stem",
    "lowercase": "Lower-case",
}
_BLUE, _ORANGE, _GREY = "#B5DDF5", "#F8CF9C", "#DDDDDD"
_MARK_STYLE = "color: #222222; padding: 2px; white-space: nowrap"
_CELL_STYLE = "text-align: left; padding: 1px 12px 1px 0; line-height: 1.6"
_TABLE_STYLE = "display: inline-table; vertical-align: top; margin: 8px 32px 0 0; width: auto"


class Playground:
    """Classifiers trained on a named corpus, one for each combination of settings in use."""

    def __init__(self, corpus: str) -> None:
        train = pd.DataFrame(load_corpus(corpus)).query("split == 'train'")

        @cache
        def model(**options: Any) -> DissimilaritySVC:
            return DissimilaritySVC(**options).fit(train, train["label"])

        self.corpus = corpus
        self.features = SimilarityFeatures("en").fit(train)
        self.model = model

    def explain(self, a: str, b: str, **options: Any) -> str:
        """Return the prediction and its terms as HTML. The options are `DissimilaritySVC`'s."""
        empty = [name for name, text in (("A", a), ("B", b)) if not text.strip()]
        if empty:
            return f"<p>Type a sentence for {' and for '.join(empty)} to see a prediction.</p>"

        model = self.model(**options)
        parts = model.explain((a, b))
        verdict = "a paraphrase" if parts["contribution"].sum() > 0 else "not a paraphrase"
        seen_in_training = parts.index.isin(model.get_feature_names_out())
        learnt = parts.loc[seen_in_training, "contribution"].to_dict()
        switches = {name: getattr(model, name) for name in _SWITCHES}
        first, second = (ngrams(preprocess(text, **switches), model.ngram) for text in (a, b))
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>Prediction: {verdict}.</b> "
            f"Trained on {self.corpus} ({TITLES[self.corpus]}).</p>"
            f"<p><b>A</b> {_sentence(first, second, learnt)}</p>"
            f"<p><b>B</b> {_sentence(second, first, learnt)}</p>"
            f"{_table('Contribution to the decision', _decision_rows(parts))}"
            f"{_table('Feature group', self._feature_rows(a, b))}"
            "</div>"
        )

    def show(self, a: str, b: str) -> None:
        """Display `explain`'s page, and the same as plain text."""
        page = self.explain(a, b)
        with_tabs = re.sub("</t[dh]><t[dh]", "\t<", page)
        with_lines = re.sub("</(p|tr)>", "\n", with_tabs)
        text = unescape(re.sub("<.*?>", "", with_lines))
        display({"text/html": page, "text/plain": text}, raw=True)

    def form(self, a: str, b: str) -> widgets.VBox:
        """Return a menu, two text boxes and the settings, above a page that updates with them."""
        menu = widgets.Dropdown(options=list(EXAMPLES), value=None, description="Example")
        boxes = {
            "a": widgets.Textarea(a, description="Sentence A", layout={"width": "95%"}),
            "b": widgets.Textarea(b, description="Sentence B", layout={"width": "95%"}),
        }
        settings = _settings()
        controls = boxes | settings
        page = widgets.HTML()

        def refresh(change: object = None) -> None:
            values = {name: control.value for name, control in controls.items()}
            page.value = self.explain(**values)
            if EXAMPLES.get(menu.value) != (boxes["a"].value, boxes["b"].value):
                menu.value = None  # so that the same example can be chosen again

        def fill_boxes(change: Any) -> None:
            if change.new is not None:
                boxes["a"].value, boxes["b"].value = EXAMPLES[change.new]
                menu.value = change.new

        menu.observe(fill_boxes, "value")
        for control in controls.values():
            control.observe(refresh, "value")
        refresh()
        row_of_settings = widgets.Box(list(settings.values()), layout={"flex_flow": "row wrap"})
        return widgets.VBox([menu, *boxes.values(), row_of_settings, page])

    def _feature_rows(self, a: str, b: str) -> dict[str, str]:
        (row,) = self.features.transform([(a, b)])
        values = dict(zip(COLUMNS, row, strict=True))
        return {
            group: ", ".join(f"{round(values[column], 2):zg}" for column in columns)
            for group, columns in GROUPS.items()
        }


def _settings() -> dict[str, widgets.ValueWidget]:
    """A control for each of the classifier's options, by the option's name."""
    settings = {
        "ngram": widgets.Dropdown(options={"unigrams": 1, "bigrams": 2}, description="N-grams"),
        "weighting": widgets.Dropdown(options=["binary", "count"], description="Weighting"),
    }
    defaults = DissimilaritySVC().get_params()
    for name, description in _SWITCHES.items():
        settings[name] = widgets.Checkbox(defaults[name], description=description)
    return settings


def _decision_rows(parts: pd.DataFrame) -> dict[str, str]:
    contributions = parts["contribution"]
    amounts = {"Differing n-grams": contributions.drop([LEX, INTERCEPT], errors="ignore").sum()}
    if LEX in parts.index:
        amounts[f"Lex = {parts.loc[LEX, 'value']:.2f}, times its weight"] = contributions[LEX]
    amounts["Intercept"] = contributions[INTERCEPT]
    amounts["Decision value"] = contributions.sum()
    return {name: f"{amount:+z.2f}" for name, amount in amounts.items()}


def _sentence(own: list[str], other: list[str], learnt: dict[str, float]) -> str:
    """A sentence's n-grams as HTML. Each differing one is highlighted, with its contribution."""
    pieces = []
    shared, seen = set(other), set()
    for ngram in own:
        if ngram in shared:
            piece = escape(ngram)
        else:
            piece = _marked(ngram, learnt.get(ngram), is_repeat=ngram in seen)
        seen.add(ngram)
        pieces.append(f"<span>{piece}</span>")  # or two dollar signs would make a formula
    return " · ".join(pieces) or "(no n-grams)"


def _marked(ngram: str, contribution: float | None, is_repeat: bool) -> str:
    if contribution is None:
        colour, note = _GREY, "unseen"
    elif contribution == 0:
        colour, note = _GREY, "+0.00"
    else:
        colour = _BLUE if contribution > 0 else _ORANGE
        note = f"{contribution:+z.2f}"
    if is_repeat:
        note = "again"
    style = f"background-color: {colour}; {_MARK_STYLE}"
    return f'<span style="{style}">{escape(ngram)} <small><b>{note}</b></small></span>'


def _table(heading: str, values: dict[str, str]) -> str:
    rows = [_row("th", heading, "Value")]
    rows += [_row("td", name, value) for name, value in values.items()]
    return f'<table style="{_TABLE_STYLE}">{"".join(rows)}</table>'


def _row(tag: str, *texts: str) -> str:
    cells = [f'<{tag} style="{_CELL_STYLE}">{text}</{tag}>' for text in texts]
    return f"<tr>{''.join(cells)}</tr>"
