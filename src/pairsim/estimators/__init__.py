"""What our estimators share."""

from __future__ import annotations

from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from pairsim.errors import DataError
from pairsim.estimators.old_pickles import upgrade
from pairsim.pairs import check_same_order
from pairsim.text.fitted import Tokeniser
from pairsim.text.languages import CURRENT_RULES


class PairEstimator(BaseEstimator):
    """An estimator of sentence pairs, which records the version of its tokenisation rules."""

    tokeniser_: Tokeniser  # a model shares this very object with its first step

    @property
    def rules_(self) -> int:
        """The version of the tokenisation rules that the fitted model uses."""
        check_is_fitted(self)
        return self.tokeniser_.rules

    def use_rules(self, rules: int) -> Self:
        """Say which rules a stored model was trained with, where its pickle does not show it.

        Rules 1 did not split Thai and similar scripts into letters, nor Han or kana inside English
        and French text. They also took a three-letter code, such as ``"fra"``, for no language.
        Pickle the model again to keep the choice. A new `fit` always takes the current rules.

        Parameters
        ----------
        rules : {1, 2}
            1 for a model that was fitted by release 0.1.0, and 2 for any later one.

        Returns
        -------
        self

        Examples
        --------
        >>> from pairsim import LexicalOverlap
        >>> pairs = [("北京 大学", "北海 大学")]
        >>> model = LexicalOverlap().fit(pairs)  # here you would load your pickle
        >>> model.transform(pairs).tolist()  # three of four characters are shared
        [[0.75]]
        >>> model.use_rules(1).transform(pairs).tolist()  # one of two words
        [[0.5]]
        """
        check_is_fitted(self)
        if rules not in range(1, CURRENT_RULES + 1):
            raise DataError(f"rules must be 1 (release 0.1.0) or 2 (later ones), not {rules!r}.")
        self.tokeniser_.rules = int(rules)
        self.tokeniser_.in_doubt = False
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string = True
        if tags.transformer_tags:
            tags.transformer_tags.preserves_dtype = []
        return tags

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        upgrade(self)


class ScoresInOrder:
    """Mixin for our predictors. Its `score` matches rows by position, just as `fit` does."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        if tags.classifier_tags:
            tags.classifier_tags.multi_class = False
        return tags

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """scikit-learn's score: accuracy for a classifier, or R² for a regressor."""
        check_same_order(X, y)
        check_same_order(X, sample_weight, "X and sample_weight")
        return super().score(X, y, sample_weight)  # type: ignore[misc]
