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
from pairsim.evaluation.protocols import Split, check_longest_chain, protocol_splits
from pairsim.pairs import pair_numbers, sentence_groups, sentence_key, sentences_of
from pairsim.paraphrase.vectors import LexicalOverlap
from pairsim.similarity.regression import SimilarityForest

FOLDS = 5
_LARGEST_GROUP = 0.5  # of the pairs; a larger one would leave too little to learn from


@dataclass(frozen=True)
class Trial:
    """With `folds`, `train` and `scored` are the same pairs. `target` is "label" or "score".

    `method` says how the models are scored. `systems` has the user's own answers for the scored
    pairs.
    """

    train: pd.DataFrame
    scored: pd.DataFrame
    target: str
    folds: list[Split] | None
    method: str
    systems: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def truth(self) -> pd.Series:
        return self.scored[self.target]

    def answers(self, model: Any, method: str = "predict") -> np.ndarray:
        """For each scored pair, the answer of `model` trained without it."""
        if self.folds is None:
            return getattr(self.fitted(model), method)(self.scored)
        # Workers take longer to start than a small file's folds, and each would load an encoder.
        cores = 1 if getattr(model, "encoder", None) or len(self.train) <= 500 else -1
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


def regressors(
    language: str, vectors: VectorSource, encoder: str | None, seed: int = 0
) -> dict[str, Any]:
    """The models of a graded score, from the plainest to the fullest."""
    models = {
        "Lex": make_pipeline(LexicalOverlap(language=language), LinearRegression()),
        "Forest": SimilarityForest(language, vectors, random_state=seed),
        "Combined": CombinedRegressor(language, vectors, random_state=seed),
    }
    if encoder:
        models["Combined + encoder"] = CombinedRegressor(
            language, vectors, encoder=encoder, random_state=seed
        )
    return models


def on_test_pairs(path: Path, train: pd.DataFrame, test: pd.DataFrame, target: str) -> Trial:
    """A fixed split, without the training pairs that are test pairs too."""
    in_train, in_test = np.split(pair_numbers(pd.concat([train, test])), [len(train)])
    is_copy = np.isin(in_train, in_test)
    if is_copy.all():
        raise DataError(
            f"{path}: all {len(train):,} training pairs are test pairs too. --where applies to the "
            "test file as well; to train and test by a column of one file, give --split COLUMN."
        )
    train = train[~is_copy]
    check_learnable(path, train, target)
    method = f"The models learn from {len(train):,} pairs, and are scored on {len(test):,}."
    if is_copy.any():
        method += f" Copies of test pairs, left out of training: {is_copy.sum():,}."
    seen = set(map(sentence_key, sentences_of(train)))
    if sharing := test[["text_a", "text_b"]].map(sentence_key).isin(seen).any(axis=1).sum():
        method += f" Test pairs that share a sentence with a training pair: {sharing:,}."
    return Trial(train, test, target, None, method)


def by_cross_validation(path: Path, pairs: pd.DataFrame, target: str, seed: int) -> Trial:
    """Folds keep together the pairs of one `group` or, without that column, of one sentence."""
    check_learnable(path, pairs, target)
    if "group" in pairs:
        # Each pair links its group to its number, so a copy in another group joins the two.
        links = zip("group " + pairs["group"], map(str, pair_numbers(pairs)), strict=True)
        kept, groups = "the pairs of a group", sentence_groups(list(links))
    else:
        kept, groups = "pairs that share a sentence", sentence_groups(pairs)
        advice = "Name the groups with --group COLUMN, or test pairs with --split or --test."
        check_longest_chain(path, pairs, groups, _LARGEST_GROUP, advice)
    count = min(FOLDS, len(set(groups)))
    folds = []
    if count > 1:
        folds = protocol_splits(
            pairs, "grouped", count, 1, seed, groups=groups, stratify=target == "label"
        )
    if not folds or any(pairs[target].iloc[train].nunique() < 2 for train, _ in folds):
        raise DataError(
            f"{path}: the groups are too few to cross-validate, since without one of them the "
            f"other pairs do not differ in their {target}. Name others with --group COLUMN."
        )
    method = f"All {len(pairs):,} pairs are cross-validated, in {len(folds)} folds."
    method += f" No fold separates {kept}."
    if "split" in pairs:
        method += " The file has a split column: to train and test by it, give --split COLUMN."
    return Trial(pairs, pairs, target, folds, method)


def check_learnable(path: Path, pairs: pd.DataFrame, target: str) -> None:
    """Refuse pairs that are too few, or too alike, for a model to learn from."""
    if pairs[target].nunique() == 1:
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
