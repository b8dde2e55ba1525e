"""What the notebooks of an analysis share: how they begin and end, and how they save results."""

import io
import json
import warnings
from importlib.metadata import version
from pathlib import Path

import pandas as pd
import pooch
from matplotlib.figure import Figure

from pairsim.embeddings import ENOUGH_COVERAGE, VectorSource, coverage, load_vectors
from pairsim.errors import DataError
from pairsim.files import SAMPLE
from pairsim.pairs import sentences_of
from pairsim.reporting import as_text, say, say_later, show, use_style
from pairsim.reporting.plots import show_figure
from pairsim.text import can_stem
from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.analysis.latex import latex_table

_PURPOSES = {"file": "", "test": "the test file ", "predict": "the unlabelled file "}
_DECIDING_COLUMNS = ("id", "new score", "gold", "adjudicated", "mean", "sd", "dissent", "scores")
_CONTENTS = {
    "gold.csv": "the gold file, with one score for each item",
    "disputes.xlsx": "the disputed items, for an adjudicator to fill in",
    "disputes.csv": "the same list",
    "comments.csv": "what the annotators wrote beside their scores",
    "criteria.csv": "how each annotator describes the scores",
    "consensus.csv": "each item's Avg and Vote, and whether the vote was tied",
    "agreement.csv": "the coefficients of agreement",
    "alpha.csv": "Krippendorff's alpha at three levels of measurement",
    "correlations.csv": "Pearson's r for each pair of annotators",
    "annotators.csv": "each annotator, compared with the others",
    "predictions.csv": "your file to predict, with the predictions added",
    "baselines.csv": "how well each model predicts the gold scores",
    "judges.csv": "your own systems, compared with the annotators",
    "models.csv": "each model's results",
    "comparisons.csv": "the significance tests",
    "held_out.csv": "the predictions for each test pair",
    "errors.csv": "the errors, worst first",
    "confusion.csv": "each model's confusion matrix",
    "ngrams.csv": "the kernel's weights",
    "provenance.json": "which files and which version made this report",
}


class AnalysisReport:
    """Shows results, and collects the contents of the report's `files`, by name."""

    def __init__(self, inputs: Inputs) -> None:
        self.inputs = inputs
        self.is_sample = inputs.first.path.resolve().is_relative_to(SAMPLE.resolve())
        self.files: dict[str, bytes] = {}
        use_style()
        # A name in a script that the font lacks shows as boxes in a plot, and whole in the tables.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        if self.is_sample:
            say(
                "> **Sample data.** This is pairsim's bundled sample. It is model-written and "
                "model-labelled, and its annotators are simulated. It only illustrates the method."
            )

    def reserve_findings(self) -> None:
        """Keep a place near the top, which `finish` fills when the results are known."""
        say("## Findings")
        self._show_findings = say_later()

    def finish(self, findings: list[str], on_models: str = "") -> None:
        """List the saved files, and fill in the findings. `on_models` is Markdown after them."""
        self._list_files()
        if count := len(self.inputs.warnings()):
            findings = [*findings, f"Warnings about your files: {count}. See the next section."]
        self._show_findings(f"{bullets(findings)}\n\n{on_models}")

    def describe(self) -> None:
        """Say how each file was read, and record which files and which version made the report."""
        say("## How your data was read\n\nCheck this section: every result depends on it.")
        for warning in self.inputs.warnings():
            say(f"> **Warning.** {as_text(warning)}")
        for purpose, reading in self.inputs.readings.items():
            caption = f"How {_PURPOSES[purpose]}{reading.path.resolve().name!r} was read"
            show(pd.DataFrame(reading.facts, columns=["What", "How"]), index=False, caption=caption)
        if self.inputs.adjudication:
            facts = pd.DataFrame(self.inputs.adjudication.facts, columns=["File", "Contents"])
            show(facts, index=False, caption="The adjudicator's decisions")
        if self.inputs.plan:
            stems = "are stemmed, which means that their endings are removed"
            if not can_stem(self.inputs.language):
                stems = "are **not stemmed**, as NLTK has no stemmer for it"
            say(f"The language is assumed to be `{self.inputs.language}`, and its words {stems}.")
        self._record_provenance()

    def _record_provenance(self) -> None:
        files = [{"file": p.name, "sha256": pooch.file_hash(str(p))} for p in self.inputs.files]
        record: dict[str, object] = {"pairsim": version("pairsim"), "inputs": files}
        record |= {"source": self.inputs.source, "seed": self.inputs.seed}
        if self.inputs.encoder:
            record["encoder"] = {"name": self.inputs.encoder, "revision": self.inputs.revision}
        self.files["provenance.json"] = json.dumps(record, indent=1).encode() + b"\n"
        say(f"""Made by pairsim {record["pairsim"]}. The SHA-256 checksum of
            {as_text(files[0]["file"])} is `{files[0]["sha256"]}`; `provenance.json` has that of
            every input.""")

    def word_vectors(self) -> VectorSource:
        """Return the user's vectors, loaded once for all models, and say what they cover."""
        if self.inputs.vectors is None or self.inputs.plan is None:
            return None
        vectors = load_vectors(self.inputs.vectors, self.inputs.language)
        share = coverage(vectors, sentences_of(self.inputs.plan.train), self.inputs.language)
        if not share > 0:
            raise DataError(f"{self.inputs.vectors} gives no vector for any word of the sentences.")
        text = f"Your word vectors cover {share:.0%} of the words in the sentences."
        is_low = share < ENOUGH_COVERAGE
        say(f"> **Warning.** {text} Are they for this language?" if is_low else text)
        warnings.filterwarnings("ignore", "The word vectors cover only")  # the report has shown it
        return vectors

    def further_models(self) -> str:
        """Return sentences on the models that this analysis adds to the usual ones."""
        text = "Our models are not tuned on your data."
        if self.inputs.encoder:
            name = as_text(Path(self.inputs.encoder).name)
            text = f"**Combined + encoder** also uses a pretrained network, {name}. {text}"
        if self.inputs.plan and (names := ", ".join(self.inputs.plan.systems)):
            text += f" Your own predictions are scored as they are: **{as_text(names)}**."
        return text

    def save(self, table: pd.DataFrame, name: str) -> None:
        """Save `name`.csv, with a named index as its first column."""
        self.files[f"{name}.csv"] = csv_bytes(_with_index(table))

    def show_items(self, items: pd.DataFrame, caption: str) -> None:
        """Show rows of the gold file or the disputes, with the decisions before the long texts."""
        filled = (items.notna() & items.ne("")).any()
        columns = items.columns[filled].drop(["line", "reason"], errors="ignore")
        first = [name for name in _DECIDING_COLUMNS if name in columns]
        show(items[[*first, *columns.drop(first)]], index=False, caption=caption)

    def remarks(self) -> None:
        """Show and save the annotators' own criteria, and save their comments."""
        sheets = self.inputs.first.sheets
        if rows := [(name, line) for name in sheets for line in sheets[name].criteria]:
            table = pd.DataFrame(rows, columns=["annotator", "criterion"])
            self.save(table, "criteria")
            show(table, index=False, caption="How each annotator describes the scores")
        if self.inputs.campaign and len(comments := self.inputs.campaign.comments):
            self.save(comments, "comments")
            say("""The lists of disputes include the annotators' comments. `comments.csv` has all
                comments, also those on items that are not disputed.""")

    def table(self, table: pd.DataFrame, name: str, digits: int = 2, caption: str = "") -> None:
        """Show a main table, and save it as `name`.tex."""
        show(_with_index(table), digits, index=False, caption=caption)
        self.save_latex(table, name, digits)

    def correlation_table(self, results: pd.DataFrame, name: str) -> None:
        """Save what `findings.correlations` returns, and show it with an explanation."""
        self.save(results, name)
        titled = results.rename(columns=lambda column: column.replace("_", " ").capitalize())
        self.table(
            titled, name, caption="Each model's correlations with the scores, and its errors"
        )
        say("""*Pearson's r* is 1 when predictions and scores lie on a rising straight line, and 0
            when they are unrelated. *Spearman's correlation* is the same measure on ranks. *Low*
            and *high* are the ends of the 95% confidence intervals. A correlation does not show
            predictions that are all too high. The *mean (absolute) error* and the *bias*, which is
            the mean of prediction minus score, do show that. Both are in points of your scale.""")
        if results["pearson"].isna().any():
            say("A dash marks a correlation that is undefined, because the values never vary.")

    def save_latex(self, table: pd.DataFrame, name: str, digits: int = 2) -> None:
        note = "% Sample data: model-written and model-labelled.\n" if self.is_sample else ""
        self.files[f"{name}.tex"] = (note + latex_table(_with_index(table), digits)).encode()

    def save_predictions(self, **predictions: object) -> None:
        """Save the file to predict, its rows and columns as they were, with these columns added."""
        table = self.inputs.readings["predict"].table
        rows = pd.DataFrame({n: table.columns[n] for n in table.used()}).rename(columns=table.name)
        for name, values in predictions.items():
            while name in rows:
                name += "_new"
            rows[name] = values
        self.save(rows, "predictions")
        say(f"`predictions.csv` has all {len(rows):,} rows, in their order.")
        show(rows.head(), index=False, caption="The first rows, with their predictions")

    def figure(self, figure: Figure, title: str, name: str, alt: str) -> None:
        """Show a figure under its title, and save it as `name`.pdf."""
        show_figure(figure, title, sample=self.is_sample, alt=alt)
        pdf = io.BytesIO()
        figure.savefig(pdf, format="pdf", bbox_inches="tight", metadata={"CreationDate": None})
        self.files[f"{name}.pdf"] = pdf.getvalue()

    def _list_files(self) -> None:
        """Say what each saved file holds. The report's page makes links of their names."""
        lines = [f"`{name}`: {what}." for name, what in _CONTENTS.items() if name in self.files]
        for suffix, what in {".pdf": "The figures", ".tex": "The main tables, for LaTeX"}.items():
            names = [f"`{name}`" for name in self.files if name.endswith(suffix)]
            if names:
                lines.append(f"{what}: {', '.join(names)}.")
        say(f"## The files\n\n{bullets(lines)}")


def bullets(lines: list[str]) -> str:
    """Return the lines as a Markdown list."""
    return "\n".join(f"- {line}" for line in lines)


def _with_index(table: pd.DataFrame) -> pd.DataFrame:
    has_named_index = any(table.index.names)
    return table.reset_index(drop=not has_named_index, allow_duplicates=True)
