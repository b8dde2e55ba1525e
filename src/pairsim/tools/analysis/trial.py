"""Which of the user's pairs a model learns from, and which it is scored on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.utils.validation import check_is_fitted

from pairsim.combined.models import CombinedRegressor
from pairsim.embeddings import VectorSource
from pairsim.errors import DataError
from pairsim.evaluation.protocols import Split, protocol_splits
from pairsim.pairs import pair_numbers, sentence_groups, sentences_of
from pairsim.paraphrase.vectors import LexicalOverlap
from pairsim.similarity.regression import SimilarityForest

FOLDS = 5
_LARGEST_GROUP = 0.3  # of the pairs; a larger one would leave the other folds too little


@dataclass(frozen=True)
class Trial:
    """With `folds`, `train` and `scored` are the same pairs. `target` is "label" or "score".

    `method` says how the models are scored, and `warnings` what may flatter them. `systems` has
    the user's own answers for the scored pairs.
    """

    train: pd.DataFrame
    scored: pd.DataFrame
    target: str
    folds: list[Split] | None
    method: str
    warnings: list[str]
    systems: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def truth(self) -> pd.Series:
        return self.scored[self.target]

    def answers(self, model: Any, method: str = "predict") -> np.ndarray:
        """For each scored pair, the answer of `model` trained without it."""
        if self.folds is None:
            return getattr(self.fitted(model), method)(self.scored)
        # An encoder uses every core by itself, and each worker would load it again.
        cores = 1 if getattr(model, "encoder", None) else cores_for(self.train)
        return cross_val_predict(
            model, self.train, self.truth, cv=self.folds, method=method, n_jobs=cores
        )

    def beside_systems(self, predicted: pd.DataFrame) -> pd.DataFrame:
        """Our models' answers, then the user's own, under names that no other column has."""
        taken = [*predicted, *self.scored, "probability"]
        return predicted.join(self.systems.rename(columns={n: f"{n} (yours)" for n in taken}))

    def fitted(self, model: Any) -> Any:
        """`model`, trained on all the training pairs if it has not been yet."""
        try:
            check_is_fitted(model)
        except NotFittedError:
            model.fit(self.train, self.train[self.target])
        return model


def regressors(language: str, vectors: VectorSource, encoder: str | None) -> dict[str, Any]:
    """The models of a graded score, from the plainest to the fullest."""
    models = {
        "Lex": make_pipeline(LexicalOverlap(language=language), LinearRegression()),
        "Forest": SimilarityForest(language, vectors),
        "Combined": CombinedRegressor(language, vectors),
    }
    if encoder:
        models["Combined + encoder"] = CombinedRegressor(language, vectors, encoder=encoder)
    return models


def cores_for(pairs: pd.DataFrame) -> int:
    """`n_jobs` for cross-validation: starting workers takes longer than a small file's folds."""
    return -1 if len(pairs) > 500 else 1


def on_test_pairs(path: Path, train: pd.DataFrame, test: pd.DataFrame, target: str) -> Trial:
    """A fixed split, with a count of what the two sides have in common."""
    check_learnable(path, train, target)
    numbers = pair_numbers(pd.concat([train, test]))
    copies = np.isin(numbers[len(train) :], numbers[: len(train)])
    has_seen_sentence = test[["text_a", "text_b"]].isin(set(sentences_of(train))).any(axis=1)
    method = f"The models learn from {len(train):,} pairs, and are scored on {len(test):,}."
    if sharing := (has_seen_sentence & ~copies).sum():
        method += f" Test pairs that share a sentence with a training pair: {sharing:,}."
    warnings = []
    if copies.any():
        warnings.append(
            f"{copies.sum():,} of the {len(test):,} test pairs are training pairs too, which "
            "flatters the models."
        )
    if copies.all():
        warnings.append(
            "These scores measure memory, not skill. --where applies to the test file too; to "
            "train and test by a column of one file, give --split COLUMN alone."
        )
    return Trial(train, test, target, None, method, warnings)


def by_cross_validation(path: Path, pairs: pd.DataFrame, target: str) -> Trial:
    """Folds keep together the pairs of one `group` or, without that column, of one sentence."""
    check_learnable(path, pairs, target)
    warnings = []
    if "group" in pairs:
        kept = "the pairs of a group"
        folds = _folds_by_group(path, pairs, target)
    else:
        kept = "pairs that share a sentence"
        folds, n_parted = _folds_by_sentence(path, pairs, target)
        if n_parted:
            kept = "the copies of a pair"
            warnings.append(
                f"Shared sentences link {n_parted:,} of the {len(pairs):,} pairs, too many to "
                "keep in one fold. A model may be scored on sentences that it has met, which can "
                "flatter it. --group COLUMN names other groups."
            )
    method = f"All {len(pairs):,} pairs are cross-validated, in {len(folds)} folds."
    method += f" No fold separates {kept}."
    if "split" in pairs:
        method += " The file has a split column: to train and test by it, give --split COLUMN."
    return Trial(pairs, pairs, target, folds, method, warnings)


def _folds_by_group(path: Path, pairs: pd.DataFrame, target: str) -> list[Split]:
    # Each pair links its group to its number, so a pair with a copy in another group joins the two.
    links = zip("group " + pairs["group"], map(str, pair_numbers(pairs)), strict=True)
    folds = _folds(pairs, target, sentence_groups(list(links)))
    if folds is None:
        raise DataError(
            f"{path}: the groups are too few to cross-validate, since without one of them the "
            f"other pairs do not differ in their {target}. Give --group another column."
        )
    return folds


def _folds_by_sentence(path: Path, pairs: pd.DataFrame, target: str) -> tuple[list[Split], int]:
    """The folds, and how many pairs stay only with their copies, as their chain is too long."""
    chains, copies = sentence_groups(pairs), pair_numbers(pairs)
    in_long_chain = np.bincount(chains)[chains] > _LARGEST_GROUP * len(pairs)
    groups = np.where(in_long_chain, -1 - copies, chains)  # below zero, to differ from any chain
    if folds := _folds(pairs, target, groups):
        return folds, int(in_long_chain.sum())
    if folds := _folds(pairs, target, copies):
        return folds, len(pairs)
    raise DataError(f"{path}: too few pairs differ in their {target} to cross-validate.")


def _folds(pairs: pd.DataFrame, target: str, groups: np.ndarray) -> list[Split] | None:
    """None if these groups leave a fold with nothing to learn."""
    count = min(FOLDS, len(np.unique(groups)))
    if count < 2:
        return None
    folds = protocol_splits(pairs, "grouped", count, groups=groups, stratify=target == "label")
    can_all_learn = all(pairs[target].iloc[train].nunique() > 1 for train, _ in folds)
    return folds if can_all_learn else None


def check_learnable(path: Path, pairs: pd.DataFrame, target: str) -> None:
    """Refuse pairs that are too few, or too alike, for a model to learn from."""
    if pairs[target].nunique() < 2:
        what = "a single class" if target == "label" else "no variation"
        raise DataError(
            f"{path}: every pair has the {target} {pairs[target].iloc[0]:g}, and a model "
            f"cannot learn from {what}. If this is the wrong column, name another with --{target}."
        )
    distinct = pairs[~pd.Index(pair_numbers(pairs)).duplicated()]
    counts = {"distinct pairs": (len(distinct), 2 * FOLDS)}
    if target == "label":
        for label in (0, 1):
            counts[f"pairs labelled {label}"] = (sum(distinct[target] == label), FOLDS)
    for what, (count, needed) in counts.items():
        if count < needed:
            raise DataError(
                f"{path}: too few rows to cross-validate: it takes {needed} {what}, "
                f"and the file has {count}."
            )
