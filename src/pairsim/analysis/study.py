"""The files of one analysis, read and checked: for the command, then again for its notebook."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.corpora.readers import Ratings, Reading, read
from pairsim.errors import DataError
from pairsim.files import output_folder
from pairsim.folders import SharedFolder
from pairsim.pairs import pair_numbers
from pairsim.tables.options import FLAGGED_ROLES, Options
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
            if not (path.is_file() or (path.is_dir() and path is self.inputs[0])):
                raise DataError(f"{path}: {'not a regular' if path.exists() else 'no such'} file.")
        self.vectors = vectors
        self.options = Options(**(options or {}))
        reading = _scored(read(file, self.options, kind))
        self.readings = {"file": reading}
        self.inputs += reading.paths
        self.kind, self.data = reading.kind, reading.data
        self.language = language_code(language or ("fr" if reading.is_deft else "en"))
        if self.kind != "ratings":
            _check_learnable(reading.path, self.data, self.kind[:-1])
        elif len(given) > 1:  # every further file serves a model
            if self.data.pairs is None:
                raise DataError(
                    f"{file}: --test, --predict and --vectors need its sentences. Name them with "
                    f"--text-a and --text-b. {reading.table.listing()}"
                )
            pairs = self.data.pairs.assign(score=self.data.scores.mean(axis=1))
            _check_learnable(reading.path, pairs.dropna(subset="score"), "score")
        self.test = self._second("test", test, self._test) if test else None
        if self.kind == "ratings" and isinstance(self.test, pd.DataFrame):
            scores = self.test.filter(["label", "score"]).astype(float)
            self.test = Ratings(scores, self.test, tuple(self.test["line"]))
        self.unlabelled = self._second("predict", predict, _unlabelled) if predict else None
        tables = _TABLES[self.kind] + ["predictions"] * bool(predict)
        self.outputs = ["report.html", "report.ipynb", *(f"{name}.csv" for name in tables)]

    def _test(self, path: str, options: Options) -> Reading:
        reading = read(path, options, None if self.kind == "ratings" else self.kind, strict=False)
        if reading.kind == "ratings" and reading.data.pairs is None:
            raise DataError(f"{path}: a test file needs its sentences. Give --text-a and --text-b.")
        return _scored(reading)

    def _second(self, purpose: str, path: str, reader: Callable[[str, Options], Reading]) -> Any:
        """Read a further file with the first one's options or, failing that, by its own headers."""
        errors = []
        for chosen in (self.options, replace(self.options, **_NO_LAYOUT)):
            try:
                self.readings[purpose] = reader(path, chosen)
                return self.readings[purpose].data
            except DataError as error:
                errors.append(error)
        raise errors[0]

    def folder(self, out_dir: str | Path | None) -> SharedFolder:
        """Where the report goes: `out_dir`, by default `build/analysis/<name of the file>`."""
        default = f"build/analysis/{self.readings['file'].path.stem}"
        return SharedFolder(output_folder(out_dir, default), "analyse", self.inputs)

    def summary(self) -> list[str]:
        """For the terminal: how each file was read."""
        return [
            f"{reading.path.name}: {line}"
            for reading in self.readings.values()
            for line in [*(": ".join(fact) for fact in reading.facts), *reading.warnings]
        ]


def _scored(reading: Reading) -> Reading:
    if reading.kind == "ratings" and not any(c.count() for _, c in reading.data.scores.items()):
        raise DataError(f"{reading.path}: no item has a score.")
    return reading


def _unlabelled(path: str, options: Options) -> Reading:
    return read(path, options, "pairs", strict=False)


def _check_learnable(path: Path, pairs: pd.DataFrame, target: str) -> None:
    if pairs[target].nunique() < 2:
        what = "a single class" if target == "label" else "no variation"
        raise DataError(
            f"{path}: every pair has the {target} {pairs[target].iloc[0]:g}, and a model "
            f"cannot learn from {what}. If this is the wrong column, name another with --{target}."
        )
    distinct = pairs[~pd.Index(pair_numbers(pairs)).duplicated()]
    counts = {"distinct pairs": (len(distinct), 2 * FOLDS)}
    if target == "label":
        counts |= {f"pairs labelled {n}": (sum(distinct[target] == n), FOLDS) for n in (0, 1)}
    for what, (count, needed) in counts.items():
        if count < needed:
            raise DataError(
                f"{path}: too few rows to cross-validate: it takes {needed} {what}, "
                f"and the file has {count}."
            )


def cores_for(pairs: pd.DataFrame) -> int:
    """`n_jobs` for cross-validation: starting workers takes longer than a small file's folds."""
    return -1 if len(pairs) > 500 else 1
