"""What the three notebooks of an analysis share: how they open, and what they show and save."""

import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from pairsim.analysis.study import FOLDS, Study, pair_numbers
from pairsim.embeddings import VectorSource, load_vectors, vector_table
from pairsim.errors import DataError
from pairsim.files import SAMPLE
from pairsim.pairs import sentences_of
from pairsim.reporting.display import say, show
from pairsim.reporting.export import csv_bytes
from pairsim.reporting.plots import show_figure, use_style
from pairsim.text import Tokens, can_stem

_PURPOSES = {"file": "File", "test": "Test file", "predict": "File to predict"}


class StudyReport:
    """Saves into `out_dir`, by default `build/analysis/<name of the file>`."""

    def __init__(self, study: Study, out_dir: str | Path | None) -> None:
        path = study.readings["file"].path
        self.study, self.is_sample = study, path.resolve().is_relative_to(SAMPLE.resolve())
        self.folder = study.folder(out_dir)
        use_style()
        # A name in a script that the font lacks shows as boxes in a plot, and whole in the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")

    def describe(self) -> None:
        """Say how each file was read."""
        if self.is_sample:
            say(
                "> **Sample data.** This is pairsim's bundled sample: model-written, "
                "model-labelled, and any annotators simulated. It shows the method and no more."
            )
        for purpose, reading in self.study.readings.items():
            rows = [*reading.facts, *(("Warning", warning) for warning in reading.warnings)]
            show(pd.DataFrame(rows, columns=[_PURPOSES[purpose], reading.path.name]), index=False)
        if self.study.kind != "ratings" or self.study.data.pairs is not None:
            code = self.study.language
            stems = (
                "are stemmed"
                if can_stem(code)
                else "are **not stemmed**, as NLTK has no stemmer for it"
            )
            say(f"The language is `{code}` (`--language` sets another), and its words {stems}.")

    def word_vectors(self) -> VectorSource:
        """The user's vectors, loaded once for all models, and how well they cover the sentences."""
        if self.study.vectors is None:
            return None
        data, language = self.study.data, self.study.language
        vectors = load_vectors(self.study.vectors, language)
        sentences = Tokens.of(
            sentences_of(data.pairs if self.study.kind == "ratings" else data), language
        )
        words = sentences.preprocessed(lowercase=True)
        known = np.any(vector_table(vectors, words.vocabulary), axis=1)[words.ids]
        if not known.any():
            raise DataError(f"{self.study.vectors} gives no vector for any word of the sentences.")
        say(f"Your word vectors cover {known.mean():.0%} of the words in the sentences.")
        return vectors

    def describe_scoring(self, pairs: pd.DataFrame, test: pd.DataFrame | None) -> None:
        if test is None:
            copies = pd.Index(pair_numbers(pairs)).duplicated().sum()
            say(
                f"Here all {len(pairs):,} pairs are cross-validated, in {FOLDS} folds."
                + f" Pairs that repeat an earlier one: {copies:,}." * bool(copies)
            )
            return
        numbers = pd.Index(pair_numbers(pd.concat([pairs, test])))
        seen = numbers[len(pairs) :].isin(numbers[: len(pairs)]).sum()
        say(
            f"Here the models learn from your file, and are scored on the test file's {len(test):,}"
            " pairs."
            + f" **Both files hold {seen:,} of them**, which flatters the models."
            * bool(seen)
        )

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Save `name`.csv, with a named index as its first column."""
        rows = table.reset_index(drop=not any(table.index.names), allow_duplicates=True)
        self.folder.write({f"{name}.csv": csv_bytes(rows)})

    def save_predictions(self, **predictions: object) -> None:
        """Save the file to predict, its rows and columns as they were, with these columns added."""
        table = self.study.readings["predict"].table
        rows = pd.DataFrame({n: table.columns[n] for n in table.used()}).rename(columns=table.name)
        for name, values in predictions.items():
            while name in rows:
                name += "_new"
            rows[name] = values
        self.save(rows, "predictions")
        say(f"`predictions.csv` has all {len(rows):,} rows, in their order. It starts:")
        show(rows.head(), index=False)

    def figure(self, figure: Figure, title: str) -> None:
        show_figure(figure, title, sample=self.is_sample)
