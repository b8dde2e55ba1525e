"""What both papers' methods see in one English pair, as a page and as a form around it."""

import re
from functools import cache
from html import escape, unescape
from typing import Any

import ipywidgets as widgets
import pandas as pd
from IPython.display import display

from pairsim.corpora.named import TITLES, load_corpus
from pairsim.paraphrase.svm import DissimilaritySVC
from pairsim.paraphrase.vectors import LEX
from pairsim.similarity.features import COLUMNS, GROUPS, SimilarityFeatures
from pairsim.text import ngrams, preprocess

_SWITCHES = {
    "keep_punctuation": "Keep punctuation",
    "keep_stopwords": "Keep stop words",
    "stem": "Stem",
    "lowercase": "Lower-case",
}


class Playground:
    """Models fitted to the training split of a named corpus, one for each setting asked for."""

    def __init__(self, corpus: str) -> None:
        train = pd.DataFrame(load_corpus(corpus)).query("split == 'train'")
        self.corpus, self.features = corpus, SimilarityFeatures("en").fit(train)
        self.model = cache(lambda **options: DissimilaritySVC(**options).fit(train, train["label"]))

    def explain(self, a: str, b: str, **options: Any) -> str:
        """HTML: the prediction and its parts. The options are those of `DissimilaritySVC`."""
        model = self.model(**options)
        names, vector = model.get_feature_names_out(), model.vectorizer_.transform([(a, b)])
        parts = {names[i]: vector[0, i] * model.coef_[0, i] for i in vector.indices}
        terms = {
            "Differing n-grams": sum(part for name, part in parts.items() if name != LEX),
            f"Lex = {vector[0, -1]:.2f}, times its weight": parts.get(LEX, 0),
            "Intercept": model.intercept_[0],
            "Decision value": (decision := model.decision_function([(a, b)])[0]),
        }
        switches = {name: getattr(model, name) for name in _SWITCHES}
        first, second = (ngrams(preprocess(text, **switches), model.ngram) for text in (a, b))
        values = dict(zip(COLUMNS, self.features.transform([(a, b)])[0], strict=True))
        groups = {g: ", ".join(f"{round(values[c], 2):zg}" for c in GROUPS[g]) for g in GROUPS}
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>Prediction: {'a' if decision > 0 else 'not a'} paraphrase.</b> "
            f"Trained on {self.corpus} ({TITLES[self.corpus]}).</p>"
            f"<p><b>A</b> {_marked(first, second, parts)}</p>"
            f"<p><b>B</b> {_marked(second, first, parts)}</p>"
            + _table("Part of the decision", {name: f"{v:+z.2f}" for name, v in terms.items()})
            + _table("Feature group", groups)
            + "</div>"
        )

    def show(self, a: str, b: str) -> None:
        """Display `explain`'s page, and the same as plain text."""
        page = self.explain(a, b)
        lines = re.sub("</(p|tr)>", "\n", re.sub("</t[dh]><t[dh]", "\t<", page))
        text = unescape(re.sub("<.*?>", "", lines))
        display({"text/html": page, "text/plain": text}, raw=True)

    def form(self, a: str, b: str) -> widgets.VBox:
        """Two text boxes and the switches, above a page that follows them."""
        wide, defaults = {"width": "95%"}, DissimilaritySVC().get_params()
        controls = {
            "a": widgets.Textarea(a, description="Sentence A", layout=wide),
            "b": widgets.Textarea(b, description="Sentence B", layout=wide),
            "ngram": widgets.Dropdown(options={"unigrams": 1, "bigrams": 2}, description="N-grams"),
            "weighting": widgets.Dropdown(options=["binary", "count"], description="Weighting"),
        } | {
            name: widgets.Checkbox(defaults[name], description=_SWITCHES[name])
            for name in _SWITCHES
        }
        page = widgets.HTML()

        def refresh(change: object = None) -> None:
            page.value = self.explain(**{name: control.value for name, control in controls.items()})

        for control in controls.values():
            control.observe(refresh, "value")
        refresh()
        inputs = list(controls.values())
        return widgets.VBox(
            [*inputs[:2], widgets.Box(inputs[2:], layout={"flex_flow": "row wrap"}), page]
        )


def _marked(own: list[str], other: list[str], parts: dict[str, float]) -> str:
    """A sentence's n-grams; one that differs carries its part of the decision, the first time."""
    pieces, shared, seen = [], set(other), set()
    for ngram in own:
        text = escape(ngram)
        if ngram not in shared:
            part = parts.get(ngram)
            colour = "#DDDDDD" if not part else "#B5DDF5" if part > 0 else "#F8CF9C"
            note = "again" if ngram in seen else "unseen" if part is None else f"{part:+z.2f}"
            style = f"background-color: {colour}; color: #222222; padding: 2px; white-space: nowrap"
            text = f'<span style="{style}">{text} <small><b>{note}</b></small></span>'
        seen.add(ngram)
        pieces.append(f"<span>{text}</span>")  # or two dollar signs would make a formula
    return " · ".join(pieces) or "(no n-grams)"


def _table(heading: str, rows: dict[str, str]) -> str:
    cell = (
        '<{0} style="text-align: left; padding: 1px 12px 1px 0; line-height: 1.6">{1}</{0}>'.format
    )
    body = "".join(f"<tr>{cell('td', name)}{cell('td', rows[name])}</tr>" for name in rows)
    head = f"<tr>{cell('th', heading)}{cell('th', 'Value')}</tr>"
    style = "display: inline-table; vertical-align: top; margin: 8px 32px 0 0; width: auto"
    return f'<table style="{style}">{head}{body}</table>'
