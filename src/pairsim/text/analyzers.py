"""Terms from a function of the user's own, in place of our tokens and n-grams."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, TypeAlias

from pairsim.errors import DataError
from pairsim.progress import progress
from pairsim.text.tokens import Tokens

Analyzer: TypeAlias = Callable[[str], Iterable[Any]]


def analysed(sentences: Sequence[str], analyzer: Analyzer) -> Tokens:
    """The terms of each sentence, with one call of the analyzer for each distinct sentence."""
    if not callable(analyzer):
        raise DataError(
            f"analyzer must be a function from a sentence to its list of terms, not {analyzer!r}. "
            "scikit-learn makes such functions: "
            "CountVectorizer(analyzer='char', ngram_range=(3, 3)).build_analyzer()."
        )
    distinct = progress(dict.fromkeys(sentences), "Reading sentences")
    terms = {sentence: _terms(sentence, analyzer) for sentence in distinct}
    return Tokens.of_lists([terms[sentence] for sentence in sentences])


def _terms(sentence: str, analyzer: Analyzer) -> list[str]:
    terms = analyzer(sentence)
    # A string would be read letter by letter, and a Counter would lose its counts.
    if isinstance(terms, str | bytes | Mapping) or not isinstance(terms, Iterable):
        raise DataError(
            f"The analyzer must return a list of terms, but for {sentence!r:.80} it returned "
            f"{terms!r:.80}."
        )
    return [term if type(term) is str else _term_name(term, sentence) for term in terms]


def _term_name(term: object, sentence: str) -> str:
    """A term's name. Other objects are refused, since equal ones need not print alike."""
    if isinstance(term, str | Integral):
        return str(term)
    if isinstance(term, tuple):
        return str(tuple(_term_name(part, sentence) for part in term))
    raise DataError(
        "The analyzer's terms must be strings, whole numbers or tuples of those, but for "
        f"{sentence!r:.80} it gave {term!r:.80} ({type(term).__name__})."
    )
