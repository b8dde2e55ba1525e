"""Which of the user's pairs a model is trained on, and which it is tested on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import cross_val_predict
from sklearn.utils.validation import check_is_fitted

from pairsim.errors import DataError
from pairsim.evaluation.copies import without_copies
from pairsim.evaluation.protocols import Split, check_longest_chain, protocol_splits
from pairsim.pairs import pair_numbers, sentence_groups, sentence_key

FOLDS = 5
RARE_CLASS = 0.3  # a class is rare below this share of the training pairs
_LARGEST_GROUP = 0.5  # of the pairs; a larger one would leave too little to learn from
_TEXTS = ["text_a", "text_b"]  # all that a model is given: other columns may hold the target


@dataclass(frozen=True)
class ScoringPlan:
    """The training pairs and the test pairs. With `folds`, they are the same pairs.

    `target` is "label" or "score". `method` describes the plan in words. `systems` has the
    predictions of the user's own systems for the test pairs.
    """

    train: pd.DataFrame
    test: pd.DataFrame
    target: str
    folds: list[Split] | None
    method: str
    systems: pd.DataFrame = field(default_factory=pd.DataFrame)

    @property
    def truth(self) -> pd.Series:
        """The label or score of each test pair."""
        return self.test[self.target]

    @property
    def scoring(self) -> str:
        """The measure that ranks the models. Accuracy would reward ignoring a rare class."""
        if self.target == "score":
            return "pearson"
        smaller_share = self.train["label"].value_counts(normalize=True).min()
        return "balanced_accuracy" if smaller_share < RARE_CLASS else "accuracy"

    def predictions(self, model: Any, method: str = "predict", **fit_params: Any) -> np.ndarray:
        """Return, for each test pair, the output of `model` trained without that pair."""
        pairs = self.test[_TEXTS]
        if self.folds is None:
            return getattr(self.fitted(model, **fit_params), method)(pairs)
        # Workers take longer to start than a small file's folds, and each would load an encoder.
        cores = 1 if getattr(model, "encoder", None) or len(pairs) <= 500 else -1
        return cross_val_predict(
            model, pairs, self.truth, cv=self.folds, method=method, n_jobs=cores, params=fit_params
        )

    def fitted(self, model: Any, **fit_params: Any) -> Any:
        """Return `model`, trained on all the training pairs if it has not been trained yet."""
        try:
            check_is_fitted(model)
        except NotFittedError:
            model.fit(self.train[_TEXTS], self.train[self.target], **fit_params)
        return model

    def with_systems(self, predictions: pd.DataFrame) -> pd.DataFrame:
        """Return our models' predictions and the user's, under names that no other column has."""
        taken = [*predictions, *self.test, "probability"]
        return predictions.join(self.systems.rename(columns={n: f"{n} (yours)" for n in taken}))

    def shared_sentences(self) -> str:
        """Return a sentence that counts the test pairs which share a sentence with training."""
        train = self.train[_TEXTS].map(sentence_key).to_numpy()
        test = train if self.folds else self.test[_TEXTS].map(sentence_key).to_numpy()
        count = 0
        for train_rows, test_rows in self.folds or [(np.arange(len(train)), np.arange(len(test)))]:
            seen = set(train[train_rows].flat)
            count += sum(not seen.isdisjoint(pair) for pair in test[test_rows])
        text = f"Test pairs that share a sentence with a training pair: {count:,} of {len(test):,}."
        return f"{text} The models may do worse on new sentences." if count else text


def on_test_pairs(path: Path, pairs: pd.DataFrame, test: pd.DataFrame, target: str) -> ScoringPlan:
    """Return a plan that trains on the `pairs` which are not copies of a `test` pair."""
    train = without_copies(pairs, of=test)
    if train.empty:
        raise DataError(
            f"{path}: all {len(pairs):,} training pairs are test pairs too. --where applies to the "
            "test file as well; to train and test by a column of one file, give --split COLUMN."
        )
    check_learnable(path, train, target)
    method = f"The models are trained on {len(train):,} pairs, and tested on {len(test):,}."
    if n_copies := len(pairs) - len(train):
        method += f" Copies of test pairs, left out of training: {n_copies:,}."
    return ScoringPlan(train, test, target, None, method)


def by_cross_validation(path: Path, pairs: pd.DataFrame, target: str, seed: int) -> ScoringPlan:
    """Return a plan whose folds keep each `group` together, or else each shared sentence."""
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
            f"{path}: the groups are too few to cross-validate: when one is left out, all other "
            f"pairs have the same {target}. Name other groups with --group COLUMN."
        )
    method = f"All {len(pairs):,} pairs are cross-validated, in {len(folds)} folds."
    method += f" No fold separates {kept}."
    if "split" in pairs:
        method += " The file has a split column: to train and test by it, give --split COLUMN."
    return ScoringPlan(pairs, pairs, target, folds, method)


def check_learnable(path: Path, pairs: pd.DataFrame, target: str) -> None:
    """Refuse pairs that are too few, or too similar, for a model to learn from."""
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
