"""The files of one analysis, read and checked: for the command, then again for its notebook."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.combined.pretrained import find
from pairsim.corpora.readers import Ratings
from pairsim.errors import DataError
from pairsim.evaluation.splits import train_and_test
from pairsim.files import output_folder
from pairsim.pairs import check_seed
from pairsim.similarity.agreement import agrees_with_nobody
from pairsim.similarity.score_list import ScoreList
from pairsim.text import language_code
from pairsim.tools.analysis import pooling
from pairsim.tools.analysis.adjudication import Adjudication
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.trial import Trial, by_cross_validation, on_test_pairs
from pairsim.tools.folders import SharedFolder
from pairsim.tools.reading.cells import comma_list
from pairsim.tools.reading.options import FLAGGED_ROLES, Options
from pairsim.tools.reading.readers import Kind, Reading, read

_OUTPUTS = {
    "labels": "held_out.csv errors.csv confusion.csv ngrams.csv models.pdf confusion.pdf",
    "scores": "held_out.csv errors.csv predicted.pdf",
    "ratings": """agreement.csv alpha.csv correlations.csv annotators.csv consensus.csv gold.csv
        disputes.csv disputes.xlsx comments.csv criteria.csv baselines.csv agreement.tex
        correlations.tex annotators.tex baselines.tex scores.pdf correlations.pdf""",
}
_ALWAYS = "report.html report.ipynb provenance.json models.csv models.tex comparisons.csv"
_NO_LAYOUT: dict[str, Any] = dict.fromkeys([*FLAGGED_ROLES, "annotators", "header"])
_PREDICT = "If the file's answers are hidden or missing, give it to --predict, not to --test."


class Study:
    """`kind` is "labels", "scores" or "ratings"; None lets the file decide.

    `trial` says how models are scored; it is None if ratings allow no model, and `no_models` then
    says why. Ratings make a `campaign`. `adjudicated` is one filled-in list of disputes, or
    several; their `decisions` are new scores, or "drop", by item.
    """

    def __init__(
        self,
        kind: Kind | None,
        file: str | Path,
        test: str | None = None,
        predict: str | None = None,
        vectors: str | None = None,
        language: str | None = None,
        options: Mapping[str, Any] | None = None,
        encoder: str | None = None,
        adjudicated: str | Path | Sequence[str | Path] | None = None,
        models: bool = True,
        seed: int = 0,
    ) -> None:
        if isinstance(adjudicated, str | Path):
            adjudicated = [adjudicated]
        self.adjudicated_files = _existing_files(adjudicated or [])
        further_files = _existing_files([test, predict, vectors])
        check_seed(seed)
        self.vectors, self.encoder, self.seed = vectors, encoder, seed
        self.options = Options(**(options or {}))
        if test and self.options.split:
            raise DataError("--test and --split both name the test pairs; give one of them.")

        self.first = first = read(file, self.options, kind)
        self.kind, self.data, self.readings = first.kind, first.data, {"file": first}
        sheets = dict.fromkeys(sheet.path for sheet in first.sheets.values())
        self._never_replaced = [*(sheets or [first.path]), *further_files]
        self.inputs = [*self._never_replaced, *self.adjudicated_files]
        self.language = language_code(language or ("fr" if first.table.format == "DEFT" else "en"))
        if self.kind != "ratings" and (self.adjudicated_files or not models):
            raise DataError(f"{file}: --adjudicated and --no-models are for annotators' scores.")
        if test:
            test_kind = None if self.kind == "ratings" else self.kind
            self.readings["test"] = self._read_second(test, test_kind, _PREDICT)

        self.campaign: Campaign | None = None
        self.adjudication: Adjudication | None = None
        if self.kind == "ratings":
            self.campaign = Campaign(first, self.options.nominal)
            if paths := self.adjudicated_files:
                self.adjudication = Adjudication(self.campaign, paths, self.options.encoding)
        self.decisions = self.adjudication.decisions if self.adjudication else None

        self.no_models = ""
        model_flags = (self.options.split, self.options.group, self.options.compare)
        are_models_needed = any([test, predict, vectors, encoder, *model_flags])
        self.trial = self._trial(models, are_models_needed)
        self.revision = find(encoder).revision if encoder else None
        self.outputs = f"{_ALWAYS} {_OUTPUTS[self.kind]}".split()
        self.unlabelled = None
        if predict:
            self.readings["predict"] = self._read_second(predict, "pairs", compare=None)
            self.unlabelled = self.readings["predict"].data
            self.outputs.append("predictions.csv")

    def _read_second(
        self, path: str, kind: Kind | None, advice: str = "", **changes: Any
    ) -> Reading:
        """Read a further file with the first one's options or, failing that, by its own headers."""
        options = replace(self.options, split=None, group=None, **changes)
        errors = []
        for chosen in (options, replace(options, **_NO_LAYOUT)):
            try:
                return read(path, chosen, kind, strict=False)
            except DataError as error:
                errors.append(error)
        raise DataError(errors[0], advice=advice)

    @cached_property
    def at_odds(self) -> pd.Series:
        """The annotators who agree with nobody, each with their r against the rest."""
        if self.campaign is None or self.first.unnamed or self.options.nominal:
            return pd.Series(dtype=float)
        return agrees_with_nobody(self.campaign.scores)

    def _trial(self, models: bool, needed: bool) -> Trial | None:
        if not models or self.options.nominal:
            flag = "--nominal" if models else "--no-models"
            if needed:
                raise DataError(f"{flag} leaves nothing for the flags of the models to do.")
            self.no_models = f"{flag} was given."
            return None
        first = self.first
        target = "label" if self.kind == "labels" else "score"
        try:
            pairs = _scored_pairs(first, target)
            if self.campaign and self.adjudication:  # models learn and are scored on the gold file
                gold = pooling.gold(self.campaign, self.decisions)["gold"]
                pairs = pairs.loc[gold.index].assign(score=gold)
            if "test" in self.readings:
                path = self.readings["test"].path
                test = _scored_pairs(self.readings["test"], target)
            elif self.options.split:
                path = first.path
                is_train, is_test = train_and_test(path, pairs)
                pairs, test = pairs[is_train], pairs[is_test]
            else:
                return self._with_systems(by_cross_validation(first.path, pairs, target, self.seed))
        except DataError as error:
            if needed or self.kind != "ratings":
                raise
            self.no_models = str(error).removeprefix(f"{first.path}: ")
            return None
        if target == "score" and len(test) > 1 and test["score"].nunique() == 1:
            raise DataError(
                f"{path}: every test pair has the score {test['score'].iloc[0]:g}. {_PREDICT}"
            )
        return self._with_systems(on_test_pairs(first.path, pairs, test, target))

    def _with_systems(self, trial: Trial) -> Trial:
        """Add the user's own answers for the scored pairs."""
        reading = self.readings.get("test", self.first)
        for wanted in self.options.compare or ():
            reading.table.find(wanted, "--compare")
        systems = reading.compared.reindex(trial.scored.index)
        for name, answers in systems.items():
            if answers.isna().any():
                line = trial.scored["line"][answers.isna()].iloc[0]
                raise DataError(f"{reading.path}, line {line}: {name!r} has no answer to compare.")
        return replace(trial, systems=systems)

    @property
    def source(self) -> str:
        """Tells this input from others of its name, without giving away where it is."""
        return hashlib.sha256(bytes(self.first.path.resolve())).hexdigest()

    def folder(self, out_dir: str | Path | None) -> SharedFolder:
        """`out_dir`, or `build/analysis/<name of the file>`, numbered if another input has that."""
        path = self.first.path.resolve()
        folder = usual = output_folder(out_dir, f"build/analysis/{path.stem}")
        # The notebook names the file too, and in older reports it alone does.
        marks = [self.source, json.dumps(f"file = {str(path)!r}", ensure_ascii=False)[:-1]]
        for number in count(2):
            records = [*folder.glob("provenance.json"), *folder.glob("report.ipynb")]
            text = "".join(record.read_text("utf-8", "replace") for record in records)
            if out_dir is not None or not records or any(mark in text for mark in marks):
                break
            folder = Path(f"{usual}-{number}")
        return SharedFolder(folder, "analyse", self._never_replaced)

    def warnings(self) -> list[str]:
        """What the user should look at. A report is shared, so these name no folder."""
        found = []
        for reading in self.readings.values():
            name = reading.path.resolve().name
            found += [
                f"{name}: {text}".replace(str(reading.path.resolve()), name)
                for text in reading.warnings
            ]
        if len(self.at_odds):
            sheets = self.first.sheets
            names = [sheets[name].title if name in sheets else name for name in self.at_odds.index]
            found.append(f"Agrees with nobody, though the others agree: {comma_list(names)}.")
        return found

    def left_out_of_gold(self) -> str:
        """A sentence on the test file's items, if the study is of ratings and has such a file."""
        if self.kind != "ratings" or "test" not in self.readings or self.trial is None:
            return ""
        return (
            f"The {len(self.trial.scored):,} items of {self.readings['test'].path.name} only test "
            "the models: they are left out of alpha, the disputes and gold.csv. To include them, "
            "put all items in one file with a column for --split."
        )

    def summary(self) -> list[str]:
        """For the terminal: how each file was read, and how the models will be scored."""
        lines = []
        for reading in self.readings.values():
            lines.append(reading.path.name)
            lines += [f"  {name}: {fact}" for name, fact in reading.facts]
        if self.adjudication:
            lines.append(f"Decisions: {self.adjudication.count()}")
            lines += [f"  {name}: {fact}" for name, fact in self.adjudication.facts]
        if self.trial:
            lines.append(self.trial.method)
        if left_out := self.left_out_of_gold():
            lines.append(left_out)
        return lines + [f"Warning: {warning}" for warning in self.warnings()]


def _existing_files(names: Sequence[str | Path | None]) -> list[Path]:
    paths = [Path(name).expanduser() for name in names if name]
    for path in paths:
        if not path.exists():
            raise DataError(f"{path}: no such file.")
        if not path.is_file():
            raise DataError(f"{path}: not a regular file.")
    return list(dict.fromkeys(paths))


def _scored_pairs(reading: Reading, target: str) -> pd.DataFrame:
    """The pairs that have a label or a score, which for ratings is the mean.

    A test file may give one label or score a pair, where the first file has several.
    """
    if not isinstance(ratings := reading.data, Ratings):
        return reading.data.rename(columns={"label": target})
    if ratings.pairs is None:
        raise DataError(
            f"{reading.path}: the models need its sentences. Name them with --text-a and --text-b."
        )
    pairs = ratings.pairs.assign(score=ScoreList.of(ratings.scores).mean, line=ratings.lines)
    if pairs["score"].isna().all():
        raise DataError(f"{reading.path}: no pair has a score. {_PREDICT}")
    return pairs.dropna(subset="score")
