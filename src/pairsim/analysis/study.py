"""The files of one analysis, read and checked: for the command, then again for its notebook."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.corpora.headers import names_an_annotator
from pairsim.corpora.readers import (
    Ratings,
    is_long,
    item_numbers,
    pairs_of,
    ratings_of,
    sentences_in,
    unscored_lines,
)
from pairsim.corpora.roles import assign_roles
from pairsim.corpora.table import DEFT, FLAGGED_ROLES, Options, Table, lines_in_words, read_table
from pairsim.errors import DataError
from pairsim.files import output_folder
from pairsim.folders import SharedFolder
from pairsim.pairs import pair_numbers
from pairsim.text import language_code

FOLDS = 5
_TABLES = {
    "labels": ["models", "held_out", "confusion", "ngrams", "errors"],
    "scores": ["models", "held_out", "errors"],
    "ratings": ["alpha", "correlations", "annotators", "consensus", "disputes", "models"],
}
_NO_LAYOUT: dict[str, Any] = dict.fromkeys([*FLAGGED_ROLES, "annotators", "header"])


class Study:
    """`kind` is "labels", "scores" or "ratings"; None lets the file decide.

    `data` and `test` are `Ratings` for ratings, and otherwise pairs with their `line` in the file.
    """

    def __init__(
        self,
        kind: str | None,
        file: str | Path,
        test: str | None = None,
        predict: str | None = None,
        vectors: str | None = None,
        language: str | None = None,
        options: Mapping[str, Any] | None = None,
    ) -> None:
        given = [path for path in (file, test, predict, vectors) if path is not None]
        self.inputs = [Path(path).expanduser() for path in given]
        for path in self.inputs:
            if not path.is_file():
                raise DataError(f"{path}: {'not a regular' if path.exists() else 'no such'} file.")
        self.vectors = vectors
        self.options = Options(**(options or {}))
        table = assign_roles(read_table(file, self.options))
        self.tables = {"file": table}
        self.kind = kind or kind_of(table)
        self.language = language_code(language or ("fr" if table.form.startswith(DEFT) else "en"))
        self.data = self._content(table)
        if self.kind != "ratings":
            _check_learnable(table, self.data, self.kind[:-1])
        elif len(given) > 1:  # every further file serves a model
            if self.data.pairs is None:
                raise DataError(
                    f"{file}: --test, --predict and --vectors need its sentences. Name them with "
                    f"--text-a and --text-b. {table.listing()}"
                )
            pairs = self.data.pairs.assign(score=self.data.scores.mean(axis=1))
            _check_learnable(table, pairs.dropna(subset="score"), "score")
        self.test = self._second("test", test, self._test_content) if test else None
        self.unlabelled = self._second("predict", predict, _unlabelled) if predict else None
        tables = _TABLES[self.kind] + ["predictions"] * bool(predict)
        self.outputs = ["report.html", "report.ipynb", *(f"{name}.csv" for name in tables)]

    def _content(self, table: Table) -> Any:
        if self.kind == "ratings":
            ratings = ratings_of(table)
            if not ratings.scores.count().any():
                raise DataError(f"{table.path}: no item has a score.")
            if unscored := unscored_lines(ratings):
                table.left_out.append(f"{lines_in_words(unscored)}: no scores")
            return ratings
        target, other = ("label", "score") if self.kind == "labels" else ("score", "label")
        if target in table.roles:
            table.roles.pop(other, None)
        pairs, table.annotators = pairs_of(table), []
        if target == "score" and "label" in pairs:
            pairs["score"] = pairs.pop("label").astype(float)
        if target not in pairs:
            raise DataError(
                f"{table.path}: found no column of {self.kind}. Name it with --{target}. "
                + table.listing()
            )
        return pairs.assign(line=table.lines)

    def _test_content(self, table: Table) -> Any:
        if self.kind != "ratings":
            return self._content(table)
        if kind_of(table) == "ratings":
            sentences_in(table)
            return self._content(table)
        pairs, table.annotators = pairs_of(table), []
        scores = pairs.filter(["label", "score"]).astype(float)
        return Ratings(scores, pairs, tuple(table.lines))

    def _second(self, purpose: str, path: str, content: Callable[[Table], Any]) -> Any:
        """Read a further file with the first one's options or, failing that, by its own headers."""
        errors = []
        for chosen in (self.options, replace(self.options, **_NO_LAYOUT)):
            try:
                self.tables[purpose] = assign_roles(read_table(path, chosen, strict=False))
                return content(self.tables[purpose])
            except DataError as error:
                errors.append(error)
        raise errors[0]

    def folder(self, out_dir: str | Path | None) -> SharedFolder:
        """Where the report goes: `out_dir`, by default `build/analysis/<name of the file>`."""
        default = f"build/analysis/{self.tables['file'].path.stem}"
        return SharedFolder(output_folder(out_dir, default), "analyse", self.inputs)

    def summary(self) -> list[str]:
        """For the terminal: how each file was read."""
        return [
            f"{table.path.name}: {line}"
            for table in self.tables.values()
            for line in [f"{len(table.lines):,} rows of {table.form}", *remarks_on(table)]
        ]


def kind_of(table: Table) -> str:
    roles, options = table.roles, table.options
    targets: list[str] = [role for role in ("label", "score") if role in roles]
    people = [column for column in table.annotators if any(table.columns[column])]
    has_sentences = {"text_a", "text_b"} <= set(roles)
    if options.annotators or options.annotator:
        return "ratings"
    # A column that only says who labelled each pair does not make a study of agreement.
    if is_long(table) and not (
        has_sentences and item_numbers(table).max() >= 0.9 * len(table.lines)
    ):
        return "ratings"
    if len(people) > 1 and not (options.label or options.score):
        if not targets or all(names_an_annotator(table.header[column]) for column in people):
            return "ratings"
        targets.append("annotators")
    if len(targets) > 1:
        raise DataError(
            f"{table.path}: several columns could be analysed. Choose with "
            f"{' or '.join('--' + target for target in targets)}. {table.listing()}"
        )
    if not targets and "mean" not in roles:
        raise DataError(
            f"{table.path}: found no labels or scores. Name their column with --label or --score, "
            "or several with --annotators. Unlabelled pairs go after --predict. " + table.listing()
        )
    return "labels" if targets == ["label"] else "scores"


def _unlabelled(table: Table) -> pd.DataFrame:
    table.roles = {role: n for role, n in table.roles.items() if role.startswith("text")}
    table.annotators = []
    return sentences_in(table)


def _check_learnable(table: Table, pairs: pd.DataFrame, target: str) -> None:
    if pairs[target].nunique() < 2:
        what = "a single class" if target == "label" else "no variation"
        raise DataError(
            f"{table.path}: every pair has the {target} {pairs[target].iloc[0]:g}, and a model "
            f"cannot learn from {what}. If this is the wrong column, name another with --{target}."
        )
    distinct = pairs[~pd.Index(pair_numbers(pairs)).duplicated()]
    counts = {"distinct pairs": (len(distinct), 2 * FOLDS)}
    if target == "label":
        counts |= {f"pairs labelled {n}": (sum(distinct[target] == n), FOLDS) for n in (0, 1)}
    for what, (count, needed) in counts.items():
        if count < needed:
            raise DataError(
                f"{table.path}: too few rows to cross-validate: it takes {needed} {what}, "
                f"and the file has {count}."
            )


def cores_for(pairs: pd.DataFrame) -> int:
    """`n_jobs` for cross-validation: starting workers takes longer than a small file's folds."""
    return -1 if len(pairs) > 500 else 1


def remarks_on(table: Table) -> list[str]:
    remarks = [f"Left out {what}." for what in table.left_out] + table.notes
    texts = [table.columns[table.roles[r]] for r in ("text_a", "text_b") if r in table.roles]
    if empty := [line for line, *pair in zip(table.lines, *texts, strict=True) if not all(pair)]:
        remarks.append(f"A sentence is empty on {lines_in_words(empty)}; the row is kept.")
    return remarks
