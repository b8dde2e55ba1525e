"""What all our estimators share: a fitted model goes on working as it was trained to."""

import copy
import warnings
from collections.abc import Collection, Mapping, Sequence
from typing import Any, Self

from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from pairsim.errors import DataError
from pairsim.pairs import check_same_order
from pairsim.text.languages import CURRENT_RULES
from pairsim.text.rules import rules_differ


class Estimator(BaseEstimator):
    """Remembers the options of its fit, so that `set_params` cannot spoil what was learnt."""

    _fitted_options: Mapping[str, Any] = {}

    def _record_fit(self) -> None:
        """Call this last in `fit`."""
        self._fitted_options = self.get_params(deep=False)

    def _free_options(self) -> Collection[str]:
        """The options on which nothing learnt depends, and which may therefore change at will."""
        return ()

    def _as_fitted(self) -> Self:
        """This model or, with a warning, a copy of it with the options that it was fitted with."""
        check_is_fitted(self)
        changed = {
            name: value
            for name, value in self._fitted_options.items()
            if name not in self._free_options() and getattr(self, name) != value
        }
        if not changed:
            return self
        warnings.warn(
            f"{', '.join(changed)} changed after this {type(self).__name__} was fitted. It answers "
            "as it was fitted until you call fit again.",
            stacklevel=3,
        )
        fitted = copy.copy(self)
        for name, value in changed.items():
            setattr(fitted, name, value)
        return fitted

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        is_fitted = any(name.endswith("_") for name in state)
        if is_fitted and "_fitted_options" not in state:
            self._complete_old_pickle()

    def _complete_old_pickle(self) -> None:
        """Supply what releases 0.1.0 and 0.2.0 did not record."""
        self._fitted_options = self.get_params(deep=False)


class PairEstimator(Estimator):
    """An estimator of sentence pairs, which also remembers the rules by which it cut their text."""

    language: str
    _rules = CURRENT_RULES
    _rules_are_known = True

    @property
    def rules_(self) -> int:
        """The version of the rules by which the fitted model cuts text."""
        check_is_fitted(self)
        return self._tokeniser()._rules

    def use_rules(self, rules: int) -> Self:
        """Say which rules a stored model was trained with, where its pickle does not show it.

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
        tokeniser = self._tokeniser()
        tokeniser._rules = int(rules)
        tokeniser._rules_are_known = True
        return self

    def _tokeniser(self) -> "PairEstimator":
        """The part that cuts the text: the model itself, unless it leaves that to another."""
        return self

    def _record_fit(self) -> None:
        super()._record_fit()
        self._rules = CURRENT_RULES
        self._rules_are_known = True

    def _proven_rules(self) -> int | None:
        """The rules that the vocabulary of an old pickle shows, if it does."""
        return None

    def _complete_old_pickle(self) -> None:
        super()._complete_old_pickle()
        proven = self._proven_rules()
        self._rules = proven or 2
        self._rules_are_known = proven is not None

    def _check_rules(self, sentences: Sequence[str], stem: bool) -> None:
        if not self._rules_are_known and rules_differ(sentences, self.language, stem):
            warnings.warn(
                "This stored model does not show which release of pairsim fitted it, and the "
                f"releases cut this text differently (language={self.language!r}). The rules of "
                "0.2.0 are used. If 0.1.0 fitted it, call model.use_rules(1); if not, "
                "model.use_rules(2) ends this warning.",
                stacklevel=4,
            )


class ScoresInOrder:
    """Mixin for `score`, which matches rows by position just as `fit` does."""

    def score(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """scikit-learn's score: the share of right labels, or R² for a regressor."""
        check_same_order(X, y)
        check_same_order(X, sample_weight, "X and sample_weight")
        return super().score(X, y, sample_weight)  # type: ignore[misc]
