"""Align pairs of documents: find the passages that have the same meaning in both."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

import pandas as pd

from pairsim.alignment.input_checks import checked_text, is_ordered
from pairsim.alignment.matching import scored_matches
from pairsim.alignment.passages import Passages
from pairsim.errors import DataError
from pairsim.progress import progress
from pairsim.text import check_language, is_word

THRESHOLD = 0.1
_POSITIONS = ["start_a", "end_a", "start_b", "end_b"]
_COLUMNS = ["document", "text_a", "text_b", "similarity", *_POSITIONS]

Documents = Mapping[Any, tuple[Iterable[str], Iterable[str]]]


def align(documents: Documents, language: str = "en", threshold: float = THRESHOLD) -> pd.DataFrame:
    """Find the passages that say the same in each pair of documents.

    Sentences that are each other's best match are paired, with their order as a clue. Neighbours
    are then joined to either side, where a sentence was split or several were merged. No sentence
    is used twice. Nothing is trained, and no pair of documents affects another.

    Parameters
    ----------
    documents : mapping
        Maps a name to two lists of sentences, each in the order of its document. Both must be in
        one language. Empty strings are ignored. A list may have up to 100,000 sentences and
        20 million characters.
    language : str, default "en"
        ISO code of the language. It only decides how text is tokenised.
    threshold : float, default 0.1
        The lowest `similarity` that is accepted, from 0 to 1. A pair needs more if it has a close
        competitor, or does not adjoin the pairs around it. Raise it for higher precision.

    Returns
    -------
    DataFrame
        The accepted pairs, in the reading order of each first document. `document` is the name.
        `text_a` and `text_b` are the passages, their sentences joined by a space. `similarity` is
        the cosine of their character 3-grams and 4-grams, weighted by IDF. `start_a`, `end_a`,
        `start_b` and `end_b` are positions in the lists, from zero and with the end excluded.

    See Also
    --------
    mine : Several candidates for each sentence, in texts that do not come in pairs.

    Examples
    --------
    >>> from pairsim import align
    >>> plain = ["The ferry leaves at noon and returns at dusk.", "Dogs travel free of charge."]
    >>> simple = ["The ferry leaves at noon.", "It returns at dusk.", "Dogs travel free."]
    >>> align({"ferry": (plain, simple)})[["text_b", "start_b", "end_b"]]
                                              text_b  start_b  end_b
    0  The ferry leaves at noon. It returns at dusk.        0      2
    1                              Dogs travel free.        2      3
    """
    if isinstance(threshold, bool) or not isinstance(threshold, Real) or not 0 <= threshold <= 1:
        raise DataError(f"threshold must be a number from 0 to 1, not {threshold!r}.")
    proposed = proposals(compared(documents, language))
    accepted = proposed[proposed["confidence"] >= threshold]
    return accepted[_COLUMNS].reset_index(drop=True)


def compared(documents: Documents, language: str = "en") -> Iterator[tuple[Hashable, Passages]]:
    """The first half of `align`: each pair of documents by name, with its sentences compared."""
    if not isinstance(documents, Mapping):
        raise DataError(
            "documents must map a name to two lists of sentences, as in {'name': (first, second)}; "
            f"got a {type(documents).__name__}."
        )
    check_language(language)
    checked = {name: _two_documents(name, pair) for name, pair in documents.items()}
    for name, (a, b) in progress(checked.items(), "Aligning"):
        if any(map(is_word, a)) and any(map(is_word, b)):
            yield name, Passages(a, b, language)


def proposals(
    documents: Iterable[tuple[Hashable, Passages]], join: str = "ab", use_order: bool = True
) -> pd.DataFrame:
    """The second half: every pair considered, with a `confidence` to compare with a threshold.

    `documents` come from `compared`. The switches show what each step adds. `join` names the sides
    on which sentences may be joined: "ab", "a", "b" or "". Without `use_order`, a match gains
    nothing from its neighbours.
    """
    sides = ["ab".index(side) for side in join]
    rows = []
    for name, passages in documents:
        for (in_a, in_b), cosine, confidence in scored_matches(passages, sides, use_order):
            texts = passages.text(0, in_a), passages.text(1, in_b)
            positions = in_a.start, in_a.stop, in_b.start, in_b.stop
            rows.append((name, *texts, cosine, *positions, confidence))
    table = pd.DataFrame(rows, columns=[*_COLUMNS, "confidence"])
    # Named, so that a table without rows has the same types.
    types = {"text_a": str, "text_b": str, "similarity": float, "confidence": float}
    return table.astype(types | dict.fromkeys(_POSITIONS, "int64"))


def _two_documents(name: Hashable, pair: Any) -> tuple[list[str], list[str]]:
    texts = list(pair) if is_ordered(pair) else []
    if len(texts) != 2:
        raise DataError(f"Document {name!r} must be two lists of sentences; got {pair!r:.80}.")
    first = checked_text(texts[0], f"The first text of document {name!r}")
    second = checked_text(texts[1], f"The second text of document {name!r}")
    return first, second
