"""Find candidate pairs in two comparable texts (the second paper, section 2.1)."""

from collections.abc import Iterable
from numbers import Integral

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestClassifier

from pairsim.errors import DataError
from pairsim.pairs import Pairs, halves, sentences_of
from pairsim.similarity.features import SimilarityFeatures
from pairsim.similarity.neighbours import neighbours
from pairsim.text import is_word

_SHORTLIST = 20
_RIVALS = 5
_FEW_EXAMPLES, _ENOUGH_EXAMPLES = 30, 2000


def mine(
    a: Iterable[str],
    b: Iterable[str],
    language: str = "en",
    per_sentence: int = 5,
    examples: Pairs | None = None,
) -> pd.DataFrame:
    """Candidate pairs, best first: each sentence of `a` with its `per_sentence` nearest in `b`.

    `similarity` is the TF-IDF cosine of their runs of three and four characters, and above 0.
    With `examples`, pairs known to be parallel, a forest adds `probability`, which sets the order.
    """
    first, second = _distinct(a, "first"), _distinct(b, "second")
    if set(first) == set(second):
        raise DataError("The two texts have the same sentences; give two different texts.")
    if not isinstance(per_sentence, Integral) or per_sentence < 1:
        raise DataError(f"per_sentence must be a whole number, 1 or more, not {per_sentence!r}.")
    known = None if examples is None else _parallel(examples, set(first), set(second))
    links = neighbours(first, second, language, max(per_sentence, _SHORTLIST))
    found = with_leads(links).query("place < @per_sentence and similarity > 0")
    columns = ["text_a", "text_b", "similarity"]
    if known is None:
        return found[columns].reset_index(drop=True)
    probability = _probability(found, first, second, known, language) if len(found) else 0.0
    found = found[columns].assign(probability=probability)
    return found.sort_values("probability", ascending=False, kind="stable", ignore_index=True)


def with_leads(links: pd.DataFrame) -> pd.DataFrame:
    """Set each link, best first, against the other links of its two sentences.

    `lead_a` is its cosine less the best other one of sentence a, `margin_a` its cosine less the
    mean of the next four, and `place` counts the better links of sentence a.
    """
    cosine, added = links["similarity"], {}
    for side in "ab":
        place = links.groupby(side).cumcount()
        top = links.assign(place=place)[place < _RIVALS]
        best = top.pivot(index=side, columns="place", values="similarity")
        best = best.reindex(index=links[side], columns=range(_RIVALS)).fillna(0).to_numpy()
        others = best.sum(axis=1) - np.where(place < _RIVALS, cosine, best[:, -1])
        added[f"lead_{side}"] = cosine - np.where(place == 0, best[:, 1], best[:, 0])
        added[f"margin_{side}"] = cosine - others / (_RIVALS - 1)
    return links.assign(**added, place=links.groupby("a").cumcount())


def _distinct(sentences: Iterable[str], which: str) -> list[str]:
    if isinstance(sentences, str | pd.DataFrame) or not np.iterable(sentences):
        raise DataError(f"The {which} text must be a list of sentences, one string each.")
    given = list(sentences)
    for position, sentence in enumerate(given):
        if not isinstance(sentence, str):
            raise DataError(f"Sentence {position} of the {which} text is {sentence!r:.80}.")
    if not (kept := list(dict.fromkeys(filter(is_word, given)))):
        raise DataError(f"The {which} text is empty: it has no sentence with a word in it.")
    return kept


def _parallel(examples: Pairs, first: set[str], second: set[str]) -> pd.DataFrame:
    """The distinct examples, less any labelled 0, and turned round if the texts have them so."""
    if isinstance(examples, pd.DataFrame) and "label" in examples:
        examples = examples[examples["label"] == 1]
    try:
        pairs = zip(*halves(sentences_of(examples)), strict=True)
    except DataError as error:
        raise DataError(f"examples must be pairs known to be parallel. {error}") from error
    turned = [(y, x) if x in second and y in first else (x, y) for x, y in pairs]
    known = pd.DataFrame(turned, columns=["text_a", "text_b"]).drop_duplicates()
    return known.sample(min(len(known), _ENOUGH_EXAMPLES), random_state=0)


def _probability(
    found: pd.DataFrame, first: list[str], second: list[str], known: pd.DataFrame, language: str
) -> np.ndarray:
    """Hide the examples among the texts, and learn to tell their partners from their neighbours.

    Each example serves twice, the second time without its partner, as many sentences have none.
    """
    a, b = (
        list(dict.fromkeys([*text, *known[side]]))
        for text, side in ((first, "text_a"), (second, "text_b"))
    )
    links = neighbours(a, b, language, _SHORTLIST)
    links["parallel"] = pd.MultiIndex.from_frame(links[["text_a", "text_b"]]).isin(
        pd.MultiIndex.from_frame(known)
    )
    train = pd.concat([with_leads(links), with_leads(links[~links["parallel"]])])
    train = train[train["text_a"].isin(known["text_a"]) & (train["place"] < _RIVALS)]
    if train["parallel"].nunique() < 2:
        raise DataError("The examples are too few or too unlike each other to learn from.")
    many = len(known) >= _FEW_EXAMPLES
    table = _evidence(pd.concat([train, found]), language, with_words=many)
    forest = RandomForestClassifier(min_samples_leaf=3 if many else 1, random_state=0)
    forest.fit(table[: len(train)], train["parallel"])
    return forest.predict_proba(table[len(train) :])[:, 1]


def _evidence(links: pd.DataFrame, language: str, with_words: bool) -> np.ndarray:
    """What the search knows of each link and, unless that would overfit, the paper's features."""
    leads, margins = links[["lead_a", "lead_b"]], links[["margin_a", "margin_b"]]
    columns = [links["similarity"], leads, margins, leads.min(axis=1), margins.sum(axis=1)]
    if with_words:
        from gensim.models import KeyedVectors  # slow to import

        # Training word vectors would take minutes, so their two columns are left out.
        features = SimilarityFeatures(language, KeyedVectors(1))
        columns.append(features.fit_transform(links)[:, :-2])
    return np.column_stack(columns)
