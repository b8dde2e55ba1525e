"""What the three notebooks of an analysis share: how they open, and what they show and save."""

import io
import json
import warnings
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pandas as pd
import pooch
from matplotlib.figure import Figure

from pairsim.embeddings import ENOUGH_COVERAGE, VectorSource, coverage, load_vectors
from pairsim.errors import DataError
from pairsim.files import SAMPLE
from pairsim.pairs import sentences_of
from pairsim.reporting import as_text, say, show, use_style
from pairsim.reporting.plots import show_figure
from pairsim.text import can_stem
from pairsim.tools.analysis.dispute_list import dispute_files
from pairsim.tools.analysis.earlier_decisions import ARCHIVE, EarlierDecisions
from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.analysis.latex import latex_table
from pairsim.tools.analysis.study import Study

_PURPOSES = {"file": "", "test": "the test file ", "predict": "the unlabelled file "}
_CONTENTS = {
    "gold.csv": "the gold file, with one score for each item",
    "disputes.xlsx": "the disputed items, for an adjudicator to fill in",
    "disputes.csv": "the same list",
    "comments.csv": "what the annotators wrote beside their scores",
    "criteria.csv": "what each annotator says that their scores stand for",
    "consensus.csv": "each item's Avg and Vote, and whether the vote was tied",
    "agreement.csv": "the coefficients of agreement",
    "alpha.csv": "Krippendorff's alpha at three levels",
    "correlations.csv": "Pearson's r between each two annotators",
    "annotators.csv": "each annotator against the others",
    "predictions.csv": "your file to predict, with the predictions added",
    "baselines.csv": "how well each model predicts the gold scores",
    "models.csv": "how well each model does",
    "comparisons.csv": "the tests behind the findings",
    "held_out.csv": "each pair's prediction by models that had not seen it",
    "errors.csv": "the errors, worst first",
    "confusion.csv": "each model's right and wrong answers, counted",
    "ngrams.csv": "the kernel's weights",
    "provenance.json": "which files and which version made this report",
}


class StudyReport:
    """Saves into `out_dir`, by default `build/analysis/<name of the file>`."""

    def __init__(self, study: Study, out_dir: str | Path | None) -> None:
        self.study = study
        self.is_sample = study.first.path.resolve().is_relative_to(SAMPLE.resolve())
        self.folder = study.folder(out_dir)
        self._earlier = EarlierDecisions(self.folder, study)
        self.folder.ignore_in_git([*study.outputs, ARCHIVE])
        self._saved: list[str] = []
        use_style()
        # A name in a script that the font lacks shows as boxes in a plot, and whole in the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if self.is_sample:
            say(
                "> **Sample data.** This is pairsim's bundled sample: model-written, "
                "model-labelled, and any annotators simulated. It shows the method and no more."
            )
        for warning in study.warnings():
            say(f"> **Warning.** {as_text(warning)}")
        for change in self._earlier.changes:
            say(f"> **An earlier decision gives way.** {as_text(change)}")

    def _write(self, name: str, content: bytes) -> None:
        self.folder.write({name: content})
        self._saved.append(name)

    def describe(self) -> None:
        """Say how each file was read, and record which files and which version made the report."""
        for purpose, reading in self.study.readings.items():
            caption = f"How {_PURPOSES[purpose]}{reading.path.name!r} was read"
            show(pd.DataFrame(reading.facts, columns=["What", "How"]), index=False, caption=caption)
        if self.study.adjudication:
            facts = pd.DataFrame(self.study.adjudication.facts, columns=["File", "Holds"])
            show(facts, index=False, caption="The adjudicator's decisions")
        if self.study.trial:
            stems = "are stemmed, that is, cut to their roots"
            if not can_stem(self.study.language):
                stems = "are **not stemmed**, as NLTK has no stemmer for it"
            say(f"The language is taken to be `{self.study.language}`, and its words {stems}.")
        self._record_provenance()

    def _record_provenance(self) -> None:
        files = [{"file": p.name, "sha256": pooch.file_hash(str(p))} for p in self.study.inputs]
        record: dict[str, object] = {"pairsim": version("pairsim"), "inputs": files}
        record |= {"source": self.study.source, "seed": self.study.seed}
        if self.study.encoder:
            record["encoder"] = {"name": self.study.encoder, "revision": self.study.revision}
        self._write("provenance.json", json.dumps(record, indent=1).encode() + b"\n")
        say(f"""Made by pairsim {record["pairsim"]}. The SHA-256 checksum of
            {as_text(files[0]["file"])} is `{files[0]["sha256"]}`; `provenance.json` has that of
            every input.""")

    def word_vectors(self) -> VectorSource:
        """The user's vectors, loaded once for all models, and how well they cover the sentences."""
        if self.study.vectors is None or self.study.trial is None:
            return None
        vectors = load_vectors(self.study.vectors, self.study.language)
        share = coverage(vectors, sentences_of(self.study.trial.train), self.study.language)
        if not share > 0:
            raise DataError(f"{self.study.vectors} gives no vector for any word of the sentences.")
        text = f"Your word vectors cover {share:.0%} of the words in the sentences."
        is_low = share < ENOUGH_COVERAGE
        say(f"> **Warning.** {text} Are they for this language?" if is_low else text)
        warnings.filterwarnings("ignore", "The word vectors cover only")  # as was just said
        return vectors

    def further_models(self) -> str:
        """Prose on the models that this analysis has beside the usual ones."""
        text = "Our models run with their default settings."
        if self.study.encoder:
            name = as_text(Path(self.study.encoder).name)
            text = f"**Combined + encoder** also draws on a pretrained network, {name}. {text}"
        if self.study.trial and (names := ", ".join(self.study.trial.systems)):
            text += f" Your own answers are scored as they stand: **{as_text(names)}**."
        return text

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Save `name`.csv, with a named index as its first column."""
        self._write(f"{name}.csv", csv_bytes(_with_index(table)))

    def save_gold(self, gold: pd.DataFrame, disputes: pd.DataFrame) -> None:
        """Save the gold file and the lists of disputes together, as they share their decisions."""
        assert self.study.campaign is not None
        files = {"gold.csv": csv_bytes(gold), **dispute_files(disputes, self.study.campaign.scale)}
        self._earlier.write(files)
        self._saved += files

    def remarks(self) -> None:
        """Show what annotators say their scores stand for, and save that and their comments."""
        sheets = self.study.first.sheets
        if rows := [(name, line) for name in sheets for line in sheets[name].criteria]:
            table = pd.DataFrame(rows, columns=["annotator", "criterion"])
            self.save(table, "criteria")
            show(table, index=False, caption="What each annotator's scores stand for, as they say")
        if self.study.campaign and len(comments := self.study.campaign.comments):
            self.save(comments, "comments")
            say("""The annotators' comments stand beside their items in the lists of disputes.
                `comments.csv` has them all, also those on items that nobody disputes.""")

    def table(self, table: pd.DataFrame, name: str, digits: int = 2, caption: str = "") -> None:
        """Show a main table, and save it as `name`.tex."""
        show(_with_index(table), digits, index=False, caption=caption)
        self.save_latex(table, name, digits)

    def correlation_table(self, results: pd.DataFrame, name: str) -> None:
        """As `table`, for what `findings.correlations` returns."""
        caption = (
            "Each model's correlations with the scores, from -1 to 1, with the ends of their 95% "
            "intervals, and its mean error in points of your scale"
        )
        titled = results.rename(columns=lambda column: column.replace("_", " ").capitalize())
        self.table(titled, name, caption=caption)
        if results["pearson"].isna().any():
            say("A dash marks a correlation that is undefined, as one of its sides never varies.")

    def save_latex(self, table: pd.DataFrame, name: str, digits: int = 2) -> None:
        note = "% Sample data: model-written and model-labelled.\n" if self.is_sample else ""
        self._write(f"{name}.tex", (note + latex_table(_with_index(table), digits)).encode())

    def save_predictions(self, **predictions: object) -> None:
        """Save the file to predict, its rows and columns as they were, with these columns added."""
        table = self.study.readings["predict"].table
        rows = pd.DataFrame({n: table.columns[n] for n in table.used()}).rename(columns=table.name)
        for name, values in predictions.items():
            if name == "predicted_label":
                own_labels = np.array(self.study.first.labels)
                values = own_labels[np.asarray(values)]
            while name in rows:
                name += "_new"
            rows[name] = values
        self.save(rows, "predictions")
        say(f"`predictions.csv` has all {len(rows):,} rows, in their order.")
        show(rows.head(), index=False, caption="The first rows, with their predictions")

    def figure(self, figure: Figure, title: str, name: str = "", alt: str = "") -> None:
        """Show a figure under its title, and save it as `name`.pdf."""
        show_figure(figure, title, sample=self.is_sample, alt=alt)
        if name:
            pdf = io.BytesIO()
            figure.savefig(pdf, format="pdf", bbox_inches="tight", metadata={"CreationDate": None})
            self._write(f"{name}.pdf", pdf.getvalue())

    def list_files(self) -> None:
        """Say what each saved file holds. The report's page makes links of their names."""
        lines = [f"- `{name}`: {what}." for name, what in _CONTENTS.items() if name in self._saved]
        for suffix, what in {".pdf": "The figures", ".tex": "The main tables, for LaTeX"}.items():
            names = [f"`{name}`" for name in dict.fromkeys(self._saved) if name.endswith(suffix)]
            if names:
                lines.append(f"- {what}: {', '.join(names)}.")
        say("\n".join(["## The files", "", *lines]))


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    has_named_index = any(table.index.names)
    return table.reset_index(drop=not has_named_index, allow_duplicates=True)
