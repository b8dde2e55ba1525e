"""The files of one analysis, read and checked."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.combined.pretrained import find
from pairsim.corpora.readers import Ratings
from pairsim.errors import DataError
from pairsim.evaluation.splits import train_and_test
from pairsim.pairs import check_seed
from pairsim.similarity.score_list import ScoreList
from pairsim.text import language_code
from pairsim.tools.analysis import pooling
from pairsim.tools.analysis.adjudication import Adjudication
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.scoring_plan import ScoringPlan, by_cross_validation, on_test_pairs
from pairsim.tools.reading.cells import comma_list
from pairsim.tools.reading.options import FLAGGED_ROLES, Options
from pairsim.tools.reading.readers import Kind, Reading, read

_NO_LAYOUT: dict[str, Any] = dict.fromkeys([*FLAGGED_ROLES, "annotators", "header"])
_PREDICT = "If its labels or scores are hidden or missing, give the file to --predict, not --test."


class Inputs:
    """The user's files and settings. `kind` is "labels", "scores" or "ratings"; None finds out.

    `plan` says how the models are trained and tested. It is None if ratings allow no model, and
    `no_models` then says why. Ratings make a `campaign`. `adjudicated` is one filled-in list of
    disputes, or several; their `decisions` are new scores, or "drop", by item.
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
        self.never_replaced = [*(sheets or [first.path]), *further_files]
        self.files = [*self.never_replaced, *self.adjudicated_files]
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
                self.adjudication = Adjudication(self.campaign, paths, self.options)
        self.decisions = self.adjudication.decisions if self.adjudication else None

        self.no_models = ""
        model_flags = (test, predict, vectors, encoder, self.options.split, self.options.group)
        # On scores, --compare needs the annotators alone.
        are_needed = any(model_flags) or (self.options.nominal and bool(self.options.compare))
        self.systems_file = self.readings.get("test", first)  # it has the columns of --compare
        for wanted in self.options.compare or ():
            self.systems_file.table.find(wanted, "--compare")
        plan = self._plan(models, are_needed)
        self.plan = replace(plan, systems=self._systems(plan.test)) if plan else None
        self.revision = find(encoder).revision if encoder else None
        self.unlabelled = None
        if predict:
            self.readings["predict"] = self._read_second(predict, "pairs", compare=None)
            self.unlabelled = self.readings["predict"].data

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

    def _plan(self, models: bool, are_needed: bool) -> ScoringPlan | None:
        if not models or self.options.nominal:
            flag = "--nominal" if models else "--no-models"
            if are_needed:
                raise DataError(f"With {flag} no model is trained. Leave out the flags for models.")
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
                return by_cross_validation(first.path, pairs, target, self.seed)
        except DataError as error:
            if are_needed or self.kind != "ratings":
                raise
            self.no_models = str(error).removeprefix(f"{first.path}: ")
            return None
        if target == "score" and len(test) > 1 and test["score"].nunique() == 1:
            raise DataError(
                f"{path}: every test pair has the score {test['score'].iloc[0]:g}. {_PREDICT}"
            )
        return on_test_pairs(first.path, pairs, test, target)

    def _systems(self, items: pd.DataFrame) -> pd.DataFrame:
        """Return the predictions of the user's own systems, of which none may be missing."""
        systems = self.systems_file.compared.reindex(items.index)
        for name, predictions in systems.items():
            if predictions.isna().any():
                line = items["line"][predictions.isna()].iloc[0]
                raise DataError(
                    f"{self.systems_file.path}, line {line}: {name!r} has no prediction to "
                    "compare. Fill it in or, for annotators' scores, give --no-models."
                )
        return systems

    @property
    def source(self) -> str:
        """A hash of the input's path, which identifies it without showing where it is."""
        return hashlib.sha256(bytes(self.first.path.resolve())).hexdigest()

    def warnings(self) -> list[str]:
        """Return what the user should check. A report gets shared, so these name no folder."""
        found = []
        for reading in self.readings.values():
            found += [
                f"{reading.path.resolve().name}: {text}" for text in _merged(reading.warnings)
            ]
        return found

    def left_out_of_gold(self) -> str:
        """Return a sentence on the test file's items, if ratings come with a test file."""
        if self.kind != "ratings" or "test" not in self.readings or self.plan is None:
            return ""
        return (
            f"The {len(self.plan.test):,} items of {self.readings['test'].path.name} are used only "
            "for testing: they are left out of alpha, the disputes and gold.csv. To include them, "
            "put all items in one file with a column for --split."
        )

    def summary(self) -> list[str]:
        """Return lines for the terminal: how each file was read, and how models will be tested."""
        lines = []
        for reading in self.readings.values():
            lines.append(reading.path.name)
            lines += [f"  {name}: {fact}" for name, fact in reading.facts]
        if self.adjudication:
            lines.append(f"Decisions: {self.adjudication.count()}")
            lines += [f"  {name}: {fact}" for name, fact in self.adjudication.facts]
        if self.plan:
            lines.append(f"Language: {self.language} (change it with --language)")
            lines += [self.plan.method, self.plan.shared_sentences()]
        if left_out := self.left_out_of_gold():
            lines.append(left_out)
        return lines + [f"Warning: {warning}" for warning in self.warnings()]


def _merged(warnings: list[str]) -> list[str]:
    """Return one line for all warnings "PLACE: text" whose texts differ only in a quoted word."""
    alike = defaultdict(list)
    for warning in warnings:
        alike[re.sub("'[^']*'", "", warning.split(": ", 1)[-1])].append(warning)
    lines = []
    for first, *others in alike.values():
        places = comma_list([other.partition(": ")[0] for other in others])
        lines.append(f"{first} The same holds for {places}." if others else first)
    return lines


def _existing_files(names: Sequence[str | Path | None]) -> list[Path]:
    paths = [Path(name).expanduser() for name in names if name]
    for path in paths:
        if not path.exists():
            raise DataError(f"{path}: no such file.")
        if not path.is_file():
            raise DataError(f"{path}: not a regular file.")
    return list(dict.fromkeys(paths))


def _scored_pairs(reading: Reading, target: str) -> pd.DataFrame:
    """Return the pairs that have a label or a score. For ratings, the score is their mean.

    A test file may have one label or score for each pair, even if the first file has several.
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
