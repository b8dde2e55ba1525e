"""How a fitted model tokenises. `fit` stores these, so `set_params` cannot change its answers."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

from pairsim.text.analyzers import Analyzer, analysed
from pairsim.text.languages import CURRENT_RULES, code_is_read_differently, has_unspaced_script
from pairsim.text.tokens import PairCounts, Tokens


@dataclass
class Tokeniser:
    """A language and the version of its rules; `in_doubt` if an old pickle did not record it."""

    language: str
    rules: int = CURRENT_RULES
    in_doubt: bool = False

    def __call__(self, sentences: Sequence[str], stem: bool = False) -> Tokens:
        """The tokens, as yet unstemmed. `stem` says whether the model goes on to stem them."""
        if self.in_doubt and rules_differ(sentences, self.language, stem):
            warnings.warn(
                "This stored model does not show which release of pairsim fitted it, and the "
                f"releases tokenise this text differently (language={self.language!r}). The "
                "rules of 0.2.0 are used. If 0.1.0 fitted it, call model.use_rules(1); if not, "
                "model.use_rules(2) ends this warning.",
                stacklevel=4,
            )
        return Tokens.of(sentences, self.language, self.rules)


def rules_differ(sentences: Sequence[str], language: str, stem: bool) -> bool:
    """Whether some sentence gets other tokens under rules 1 than under rules 2."""
    if not code_is_read_differently(language):
        sentences = list(filter(has_unspaced_script, sentences))
    old, new = (
        Tokens.of(sentences, language, rules).preprocessed(keep_punctuation=True, stem=stem)
        for rules in (1, 2)
    )
    return old.lists() != new.lists()


@dataclass(frozen=True)
class TermCounter:
    """From sentences to counts of their terms: n-grams of tokens, or what an analyzer gives."""

    tokeniser: Tokeniser
    analyzer: Analyzer | None
    ngram: int
    keep_punctuation: bool
    stop_words: frozenset[str]
    stem: bool
    lowercase: bool

    def __call__(self, sentences: Sequence[str]) -> PairCounts:
        if self.analyzer is not None:
            return analysed(sentences, self.analyzer).pair_counts()
        tokens = self.tokeniser(sentences, self.stem)
        kept = tokens.preprocessed(
            self.keep_punctuation, self.stop_words, self.stem, self.lowercase
        )
        return kept.pair_counts(int(self.ngram))
