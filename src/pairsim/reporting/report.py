"""A notebook's link to the outside: the corpora it reads, and the tables and figures it saves."""

import json
import platform
import warnings
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

import pandas as pd
from matplotlib.figure import Figure

from pairsim.corpora.named import (
    DEFT,
    TITLES,
    choose_corpus,
    corpus_files,
    has_deft,
    is_sample,
    language_of,
    load_corpus,
)
from pairsim.corpora.preparation import prepared, read_file
from pairsim.corpora.readers import Ratings
from pairsim.corpora.sources import checksum_of
from pairsim.errors import DataError
from pairsim.files import RESULTS, notebook_folder, output_folder, replacing, write_text
from pairsim.reporting import published
from pairsim.reporting.display import say, show
from pairsim.reporting.plots import show_figure
from pairsim.reporting.results import GET_REAL_DATA, read_provenance, read_result
from pairsim.reporting.settings import DEFAULT_SETTINGS, changed_among
from pairsim.reporting.tolerances import UNITS

_PACKAGES = (
    "gensim",
    "krippendorff",
    "nltk",
    "numpy",
    "pairsim",
    "pandas",
    "rapidfuzz",
    "regex",
    "scikit-learn",
    "scipy",
)


class Report:
    """Saves into `out_dir`, under names that start with `prefix` (the notebook's number).

    Beside the tables goes `<prefix>_provenance.json`: checksums, versions and units.

    `settings` are the parameters on which the notebook's results depend, such as `seed=seed`.
    Those that differ from their defaults are kept in `changed`. If there are any, the notebook and
    its figures say so, its tables have them as columns, none of its published numbers is checked,
    and later notebooks do not use its tables. Other notebooks' tables are not affected.
    """

    def __init__(
        self, prefix: str, out_dir: str | Path | None = None, data: str = "auto", **settings: Any
    ) -> None:
        self.prefix = prefix
        self.folder = output_folder(out_dir or notebook_folder())
        self._results = self.folder / "results"
        self.data = data
        self._settings = DEFAULT_SETTINGS | settings
        self._uses_language = "language" in settings
        self.changed = changed_among(settings)
        if "vectors" in self.changed:
            self.changed["vectors"] = _name_of_vectors(self.changed["vectors"])
        # Tables and figures name these settings. They always name their corpus anyway.
        self._labels = {key: value for key, value in self.changed.items() if key != "corpus"}
        if self._has_deft():
            self.changed.pop("vectors", None)  # the paper too trained them on a larger text
        self._provenance: dict[str, Any] = {
            "corpora": {},
            "tolerances": {},
            "units": {},
            "python": platform.python_version(),
            "packages": {package: version(package) for package in _PACKAGES},
        }
        if self.changed:
            self.record(changed=self.changed)
            say(
                f"> **Changed settings:** {', '.join(self.changed)}. This is not the paper's "
                "experiment, so no published number counts as reproduced in this notebook."
            )

    @property
    def shows_paper(self) -> bool:
        """Whether the paper's numbers belong beside ours: not on another corpus, or on a sample."""
        return "corpus" not in self.changed and not any(map(is_sample, self._provenance["corpora"]))

    def _has_deft(self) -> bool:
        """Whether this run is on the French paper's own corpus."""
        return self._settings["corpus"] == DEFT and self.data != "sample" and has_deft()

    def record(self, **facts: Any) -> None:
        """Add to the provenance, such as a model's revision. It is saved with every table."""
        self._provenance |= facts
        if self._provenance["tolerances"]:
            self._save_provenance()

    def load(self, name: str) -> tuple[str, Any]:
        """The name and the content of corpus `name`, or of its stand-in. A sample is announced."""
        corpus = choose_corpus(name, self.data)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", UserWarning)
            content = load_corpus(corpus)
        for warning in caught:
            say(f"> **Warning.** {warning.message}")
        if is_sample(corpus):
            self._say_sample(corpus, name)
        self._record_files(corpus, corpus_files(corpus))
        return corpus, content

    def _say_sample(self, sample: str, asked_for: str) -> None:
        if sample == asked_for:
            role = "was asked for"
        elif self.data == "sample":
            role = f"replaces `{asked_for}` here, because `data` is set to `sample`"
        else:
            role = f"replaces `{asked_for}` here, because it could not be downloaded"
        say(
            f"> **Sample data.** `{sample}` ({TITLES[sample]}) {role}. Its results show the "
            f"method and say nothing about the papers. {GET_REAL_DATA}"
        )

    def load_labelled(self, folds: int = 0) -> tuple[str, pd.DataFrame, str]:
        """The name, the pairs and the language of the `corpus` setting: a name, or a file's path.

        The name of a file is the user's text, so it must not go into `say`.
        """
        name, content, notes = self._load_setting("labels")
        pairs, note = prepared(content, name, self._settings["seed"], folds)
        return name, pairs, self._introduce(name, len(pairs), [*notes, note])

    def load_rated_corpora(self, sentences: bool = False) -> dict[str, Ratings]:
        """The ratings of the `corpus` setting by name or, without the DEFT files, their stand-ins.

        The stand-ins are a French and a Serbian corpus. `vectors` and `language` can suit only
        one language, so with either of them the Serbian corpus is left out.
        """
        if self._settings["corpus"] == DEFT and not self._has_deft():
            names = ["wivico-sts"]
            if not (self._settings["vectors"] or self._settings["language"]):
                names.append("sts-news-sr")
            return dict(map(self.load, names))
        name, ratings, notes = self._load_setting("ratings")
        if not isinstance(ratings, Ratings) or ratings.scores.shape[1] < 2:
            raise DataError(f"{name} lacks what this experiment needs: two annotators' scores.")
        if sentences and ratings.pairs is None:
            raise DataError(f"{name} lacks what this experiment needs: the pairs' sentences.")
        self._introduce(name, len(ratings.scores), notes)
        return {name: ratings}

    def language_of(self, name: str) -> str:
        """The `language` setting, or else the corpus's own language, which is en for a file."""
        return self._settings["language"] or (language_of(name) if name in TITLES else "en")

    def _load_setting(self, kind: Literal["labels", "ratings"]) -> tuple[str, Any, list[str]]:
        corpus = str(self._settings["corpus"])
        if corpus in TITLES:
            return *self.load(corpus), []
        path = Path(corpus).expanduser()
        content, notes = read_file(path, kind)
        name = f"file:{path.name}"
        self._record_files(name, [path, *sorted(path.rglob("*"))])  # it may be a folder of sheets
        return name, content, notes

    def _record_files(self, corpus: str, files: list[Path]) -> None:
        checksums = {file.name: checksum_of(file) for file in files if file.is_file()}
        self._provenance["corpora"][corpus] = checksums

    def _introduce(self, name: str, pairs: int, notes: list[str]) -> str:
        """Describe a corpus that is not the paper's, and return its language."""
        language = self.language_of(name)
        if "corpus" in self.changed:
            facts = f"{name}: {pairs:,} pairs."
            if self._uses_language:
                facts += f" They are read with language = {language}."
            show(pd.DataFrame({"The corpus of this run": [facts, *notes]}), index=False)
        return language

    def earlier(self, name: str) -> pd.DataFrame:
        """Another notebook's table, such as "03_grid": from `out_dir`, or else as committed.

        A run with changed settings is not the papers' experiment, so its tables are not used.
        """
        record = read_provenance(self._results, name.split("_")[0])
        path = self._results / f"{name}.csv"
        if record and "changed" not in record:
            if path.exists():
                return read_result(path)
            say(f"> The run in the output folder has no `{name}`, so the committed table is used.")
        return read_result(RESULTS / path.name)

    def earlier_replication(self, prefix: str) -> pd.DataFrame:
        """Another notebook's replication rows, with no verdict if its settings were changed."""
        name = f"{prefix}_replication"
        path = self._results / f"{name}.csv"
        rows = read_result(path) if path.exists() else self.earlier(name)
        record = read_provenance(self._results, prefix) or {}
        if "changed" not in record:
            return rows
        self.record(changed=self._provenance.get("changed", {}) | record["changed"])
        return published.without_verdict(rows)

    def replication(self, *arguments: Any, **options: Any) -> pd.DataFrame:
        """`published.replication`, in which nothing is reproduced if a setting was changed."""
        rows = published.replication(*arguments, **options)
        if self.changed and not rows["corpus"].map(is_sample).all():
            return published.without_verdict(rows)
        return rows

    def table(
        self,
        table: pd.DataFrame,
        name: str,
        corpus: str | None,
        tolerance: float | None = None,
        unit: str | Iterable[str] | dict[str, Any] | None = None,
    ) -> None:
        """Save a tidy table, with a named index as columns, and its `corpus` in every row.

        `corpus` is None for a table that has that column already.

        `unit` says how far the decimals may move on another machine: "points", "fraction" (such
        as a correlation), "setting", "count", "p", or by default "other". It is one unit, one for
        each row, or a dict by column, in which "*" is the rest and a number is a tolerance. Whole
        numbers are counts, and the columns `p`, `C` and `published` need no unit. `tolerance`
        replaces that of the table's largest unit.
        """
        has_named_index = any(table.index.names)
        rows = table.reset_index(drop=not has_named_index)
        if corpus is not None:
            rows = rows.assign(corpus=corpus)
        decimals = rows.select_dtypes("float").columns
        rows[decimals] = rows[decimals].round(6) + 0.0  # adding zero turns -0.0 into 0.0
        for key, value in self._labels.items():
            rows[f"parameter_{key}" if key in rows else key] = value
        file = name if name.endswith(".csv") else f"{self.prefix}_{name}.csv"
        if unit is not None:
            self._provenance["units"][file] = _declared(unit, rows)
        write_text(self._results / file, rows.to_csv(index=False, lineterminator="\n"))
        self._provenance["tolerances"][file] = tolerance
        self._save_provenance()

    def figure(
        self, figure: Figure, name: str, title: str | None = None, *corpora: str, alt: str = ""
    ) -> None:
        """Save and show a figure, with its `title` (the finding) and the names of its corpora.

        Without `corpora`, it names all that this report has loaded.
        """
        corpora = corpora or tuple(self._provenance["corpora"])
        on_sample = any(map(is_sample, corpora))
        note = f"Data: {'; '.join(map(_with_title, dict.fromkeys(corpora))) or 'not named'}"
        changes = [f"{key} = {value}" for key, value in self._labels.items()]
        if changes:
            note += f". Changed: {', '.join(changes)}"
        if on_sample:
            note += ". For the real corpora: pairsim fetch"
        with replacing(self.folder / "figures" / f"{self.prefix}_{name}.png") as scratch:
            scratch.write_bytes(show_figure(figure, title or "", note, on_sample, alt))

    def _save_provenance(self) -> None:
        text = json.dumps(self._provenance, indent=1, default=str) + "\n"
        write_text(self._results / f"{self.prefix}_provenance.json", text)


def _declared(unit: Any, rows: pd.DataFrame) -> dict[str, Any]:
    """A table's `unit` as the provenance keeps it: by column."""
    if not isinstance(unit, dict):
        unit = {"*": unit if isinstance(unit, str) else list(unit)}
    if unknown := unit.keys() - {"*", *rows}:
        raise DataError(f"unit names columns that the table lacks: {sorted(unknown)}.")
    for given in unit.values():
        names = given if isinstance(given, list) else [given] * len(rows)
        if len(names) != len(rows) or not all(
            name in UNITS or isinstance(given, int | float) for name in names
        ):
            raise DataError(f"unit must be one of {', '.join(UNITS)}, or one of them for each row.")
    return unit


def _with_title(corpus: str) -> str:
    return f"{corpus} ({TITLES[corpus]})" if corpus in TITLES else corpus


def _name_of_vectors(vectors: object) -> str:
    """For figures and the provenance, which are no place for a whole path."""
    return Path(vectors).name if isinstance(vectors, str | Path) else type(vectors).__name__
