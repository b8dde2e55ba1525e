"""Bring a model that an earlier release pickled up to date, once, as it is loaded.

Releases 0.1.0 and 0.2.0 did not record their tokenisation rules, so these are inferred
from the words that the model stored. `PairEstimator.use_rules` says how the rules differ.
"""

from collections.abc import Collection, Iterable
from inspect import signature
from typing import Any

from scipy.stats import binom

from pairsim.text.fitted import TermCounter, Tokeniser
from pairsim.text.languages import (
    code_is_read_differently,
    has_unspaced_script,
    language_code,
    listed_stop_words,
    stemmer,
    tokenise,
)

_ADDED_OPTIONS = {"analyzer": None, "lex_weight": 1.0, "encoder": None, "class_weight": None}
_ENOUGH_LETTERS = 5  # one stray letter may be a word under either rules
# A stemmer changes half or more of a language's distinct words, but few of their stems: about 4%
# in English, a quarter in Russian. These bounds on the two shares leave a margin.
_CHANGED_WORDS = 0.45
_CHANGED_STEMS = {"en": 0.10, "hu": 0.30, "ru": 0.30, "other": 0.20}
_CHANCE = 0.001  # of so extreme a count under the other rules


def upgrade(model: Any) -> None:
    """Change the model in place. Its parts are up to date already: pickle loads them first."""
    state = vars(model)
    for name in signature(type(model)).parameters.keys() & _ADDED_OPTIONS:
        state.setdefault(name, _ADDED_OPTIONS[name])
    if "tokeniser_" in state:
        return
    if "stop_words_" in state:
        _upgrade_first_step(model)
    elif first_step := state.get("vectorizer_") or state.get("features_"):
        model.tokeniser_ = first_step.tokeniser_
    if "learner_" in state:
        if "_fitted_options" not in state:  # which came with 0.3.0, and encoders with 0.2.0
            model.use_rules(2 if "encoder_" in state else 1)
        state.setdefault("encoder_", None)
        scalers = vars(model.learner_).pop("scalers_")
        model.learner_.scales_ = [(scaler.mean_, scaler.scale_) for scaler in scalers]


def _upgrade_first_step(model: Any) -> None:
    """For the estimators that read the sentences themselves."""
    state = vars(model)
    # Release 0.3.0 recorded the options of the fit, and predicted with those.
    fitted = state.pop("_fitted_options", {})
    if "ngram" in state and "vocabulary_" not in state:  # but LexicalOverlap used the latest ones
        fixed = () if fitted.get("keep_stopwords", True) else ("language", "analyzer")
        fitted = {name: fitted[name] for name in fixed}
    options = state | fitted
    language = options["language"]
    stem = bool(options.get("stem", "frequencies_" in state))

    if "_rules" in state:
        model.tokeniser_ = Tokeniser(language, state["_rules"], not state["_rules_are_known"])
    else:
        rules = proven_rules(language, _stored_terms(model), model.stop_words_, stem)
        model.tokeniser_ = Tokeniser(language, rules or 2, in_doubt=rules is None)
    if "ngram" in state:
        model.counter_ = TermCounter(
            model.tokeniser_,
            options["analyzer"],
            options["ngram"],
            bool(options["keep_punctuation"]),
            model.stop_words_,
            stem,
            bool(options["lowercase"]),
        )
    if "differences_" in state:  # each vocabulary was in a vectorizer of its own
        (_, stems), (_, bigrams) = state.pop("differences_").transformer_list
        model.vocabularies_ = {("stem", 1): stems.vocabulary_, ("token", 2): bigrams.vocabulary_}


def _stored_terms(model: Any) -> Iterable[str]:
    """Words or n-grams as the model tokenised them. Word vectors from a user do not count."""
    if hasattr(model, "frequencies_"):
        return model.frequencies_["stem", 1]
    if hasattr(model, "vectors_") and model.vectors is None:
        return model.vectors_.index_to_key
    return getattr(model, "vocabulary_", ())


def proven_rules(
    language: str, terms: Iterable[str], stop_words: Collection[str], stem: bool
) -> int | None:
    """The rules behind a model's stored n-grams and stop words; None if they could be either."""
    tokens = {token for term in terms for token in term.split(" ")}
    if code_is_read_differently(language):
        if stop_words and listed_stop_words(language):  # rules 1 learnt them from the text
            return 2 if set(stop_words) == listed_stop_words(language) else 1
        if any("'" in token and token != "'" for token in tokens):
            return 2  # only the patterns for English and French keep n't or l' whole
    by_script = _proven_by_script(tokens | set(stop_words), language)
    if by_script is None and stem and code_is_read_differently(language):
        return _proven_by_stems(tokens, language)
    return by_script


def _proven_by_script(tokens: set[str], language: str) -> int | None:
    """Rules 2 leave no word of Thai, say, whole; rules 1 would not leave only single letters."""
    unspaced = [token for token in tokens if has_unspaced_script(token)]
    if any(len(tokenise(token, language, rules=2)) > 1 for token in unspaced):
        return 1
    letters = [token for token in unspaced if _stays_whole_under_rules_1(token * 2, language)]
    return 2 if len(letters) >= _ENOUGH_LETTERS else None


def _stays_whole_under_rules_1(word: str, language: str) -> bool:
    return len(tokenise(word, language, rules=1)) == 1


def _proven_by_stems(tokens: set[str], language: str) -> int | None:
    """Under a code such as fra, rules 1 stored whole words and rules 2 stored stems."""
    stem = stemmer(language)
    words = [token for token in tokens if token.isalpha() and len(token) > 3]
    changed = sum(stem(word) != word for word in words)
    of_stems = _CHANGED_STEMS.get(language_code(language), _CHANGED_STEMS["other"])
    too_many_for_stems = binom.sf(changed - 1, len(words), of_stems) < _CHANCE
    too_few_for_words = binom.cdf(changed, len(words), _CHANGED_WORDS) < _CHANCE
    if too_many_for_stems == too_few_for_words:  # too few words to tell, or a share in between
        return None
    return 1 if too_many_for_stems else 2
