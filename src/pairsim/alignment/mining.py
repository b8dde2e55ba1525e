"""Find candidate pairs in two comparable texts (the second paper, section 2.1)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import chain

import numpy as np
import pandas as pd
import regex
from sklearn.ensemble import RandomForestClassifier

from pairsim.alignment.input_checks import checked_text
from pairsim.alignment.neighbours import neighbours
from pairsim.errors import DataError
from pairsim.pairs import Pairs, check_count, halves, sentences_of
from pairsim.progress import progress
from pairsim.similarity.features import SimilarityFeatures
from pairsim.text import check_language, is_word

_SHORTLIST = 20
_PER_SENTENCE = 5
_COMPETITORS = 5  # how many of a sentence's best links are compared with each other
_FEW_EXAMPLES, _ENOUGH_EXAMPLES = 30, 2000
_COLUMNS = ["document", "text_a", "text_b", "similarity"]
# Numbers that say where a pair comes from, not how similar its sentences are.
_BOOKKEEPING = regex.compile(
    r"(?i)(?<![a-z])(id|idx|index|line|row|document|start|end|year|unnamed)(?![a-z])"
)


def mine(
    a: Iterable[str],
    b: Iterable[str],
    language: str = "en",
    per_sentence: int = _PER_SENTENCE,
    examples: Pairs | None = None,
) -> pd.DataFrame:
    """Find, for each sentence of one text, the sentences of another that are most similar to it.

    Parameters
    ----------
    a, b : iterable of str
        The sentences of the two texts, in any order. A repeated sentence counts once, and empty
        strings are ignored. A text may have up to 100,000 sentences and 20 million characters.
    language : str, default "en"
        ISO code of the language of both.
    per_sentence : int, default 5
        How many candidates to keep for each sentence of `a`.
    examples : DataFrame or sequence of pairs, optional
        Pairs known to be parallel, from which a random forest learns. They need not come from the
        two texts. With a `label` column, only the rows labelled 1 count. A table with scores
        is refused: keep the parallel rows yourself, and pass `text_a` and `text_b` alone.

    Returns
    -------
    DataFrame
        The candidates, best first. `similarity` is the TF-IDF cosine of the character 3-grams
        and 4-grams of `text_a` and `text_b`, and is above 0. With `examples`, `probability`
        is the forest's estimate that the pair is parallel, and sets the order.

    See Also
    --------
    align : Decides which pairs to accept, where the texts come as pairs of documents.

    Examples
    --------
    >>> from pairsim import mine
    >>> technical = ["The volcano expels molten lava."]
    >>> simple = ["Bees carry pollen.", "Lava comes out of the volcano."]
    >>> mine(technical, simple, per_sentence=1)["text_b"].tolist()
    ['Lava comes out of the volcano.']
    """
    first, second = _distinct(a, "first"), _distinct(b, "second")
    if set(first) == set(second):
        raise DataError("The two texts have the same sentences; give two different texts.")
    check_count("per_sentence", per_sentence, least=1)
    found = mine_documents({"": (first, second)}, language, per_sentence, examples)
    return found.drop(columns="document")


def mine_documents(
    documents: Mapping[str, tuple[Sequence[str], Sequence[str]]],
    language: str = "en",
    per_sentence: int = _PER_SENTENCE,
    examples: Pairs | None = None,
) -> pd.DataFrame:
    """`mine` within each pair of documents, with a column `document`. One forest serves all."""
    check_language(language)
    texts = {
        name: (_distinct(a, "first"), _distinct(b, "second")) for name, (a, b) in documents.items()
    }
    all_a = list(chain.from_iterable(a for a, _ in texts.values()))
    all_b = list(chain.from_iterable(b for _, b in texts.values()))
    known = None if examples is None else _parallel(examples, set(all_a), set(all_b))
    parts = []
    for name, (a, b) in progress(texts.items(), "Mining"):
        links = neighbours(a, b, language, max(per_sentence, _SHORTLIST))
        if known is not None:
            links = with_gaps(links)
        nearest = links.groupby("a").head(per_sentence)
        parts.append(nearest[nearest["similarity"] > 0].assign(document=name))
    found = pd.concat(parts).sort_values("similarity", ascending=False, kind="stable")
    if known is None:
        return found[_COLUMNS].reset_index(drop=True)
    probability = _probability(found, all_a, all_b, known, language) if len(found) else 0.0
    found = found[_COLUMNS].assign(probability=probability)
    return found.sort_values("probability", ascending=False, kind="stable", ignore_index=True)


def with_gaps(links: pd.DataFrame) -> pd.DataFrame:
    """The links, which come best first, each compared with the other links of its sentences.

    `gap_a` is its cosine minus the best other one of sentence a, `margin_a` its cosine minus the
    mean of the next four, and `rank` counts the better links of sentence a. The idea is the
    margin of Artetxe and Schwenk (2019).
    """
    cosine = links["similarity"]
    added = {}
    for side in "ab":
        rank = links.groupby(side).cumcount()
        is_on_top = rank < _COMPETITORS
        # For each link, a row with the highest cosines of its sentence.
        top = links.assign(rank=rank)[is_on_top]
        best = top.pivot(index=side, columns="rank", values="similarity")
        best = best.reindex(index=links[side], columns=range(_COMPETITORS)).fillna(0).to_numpy()

        best_other = np.where(rank == 0, best[:, 1], best[:, 0])
        left_out = np.where(is_on_top, cosine, best[:, -1])  # the link itself, or else the last
        mean_other = (best.sum(axis=1) - left_out) / (_COMPETITORS - 1)
        added[f"gap_{side}"] = cosine - best_other
        added[f"margin_{side}"] = cosine - mean_other
    return links.assign(**added, rank=links.groupby("a").cumcount())


def _distinct(sentences: Iterable[str], which: str) -> list[str]:
    if isinstance(sentences, Set):  # their order does not matter here
        sentences = sorted(sentences, key=str)
    given = checked_text(sentences, f"The {which} text")
    distinct = list(dict.fromkeys(filter(is_word, given)))
    if not distinct:
        raise DataError(f"The {which} text is empty: it has no sentence with a word in it.")
    return distinct


def _parallel(examples: Pairs, first: set[str], second: set[str]) -> pd.DataFrame:
    """The distinct examples, without any labelled 0, and with their sides in the texts' order."""
    if isinstance(examples, pd.DataFrame):
        examples = _positive_rows(examples)
    try:
        pairs = zip(*halves(sentences_of(examples)), strict=True)
    except DataError as error:
        raise DataError(f"examples must be pairs known to be parallel. {error}") from error
    turned = [(y, x) if x in second and y in first else (x, y) for x, y in pairs]
    known = pd.DataFrame(turned, columns=["text_a", "text_b"]).drop_duplicates()
    return known.sample(min(len(known), _ENOUGH_EXAMPLES), random_state=0)


def _positive_rows(examples: pd.DataFrame) -> pd.DataFrame:
    """The rows labelled 1 or, without labels, all, unless they seem to be judged otherwise."""
    if "label" in examples:
        labels = examples["label"].dropna()
        others = labels[~labels.isin([1, 0, -1, True, False])].tolist()
        if others:
            raise DataError(
                f"The examples' column label holds {others[0]!r:.40}. Give 1 for a parallel pair "
                "and 0 for any other, or pass the parallel pairs alone."
            )
        return examples[examples["label"].isin([1, True])]
    for name, values in examples.items():
        varies = pd.api.types.is_numeric_dtype(values) and values.nunique() > 1
        is_named_so = str(name).casefold() in ("score", "label")
        if is_named_so or (varies and not _BOOKKEEPING.search(str(name))):
            raise DataError(
                f"The examples' column {name!r} may say that some are not parallel. Add a column "
                "label, with 1 for the parallel pairs and 0 for the others, or give only the two "
                "sentences of the parallel pairs."
            )
    return examples


def _probability(
    found: pd.DataFrame, first: list[str], second: list[str], known: pd.DataFrame, language: str
) -> np.ndarray:
    """The probability that each found pair is parallel, from a forest trained on the examples.

    The examples are added to the texts, so that their other neighbours are hard negatives. Each is
    used twice, the second time without its partner, because many sentences have none.
    """
    a = list(dict.fromkeys([*first, *known["text_a"]]))
    b = list(dict.fromkeys([*second, *known["text_b"]]))
    links = neighbours(a, b, language, _SHORTLIST)
    linked_texts = pd.MultiIndex.from_frame(links[["text_a", "text_b"]])
    links["parallel"] = linked_texts.isin(pd.MultiIndex.from_frame(known))

    without_partners = links[~links["parallel"]]
    train = pd.concat([with_gaps(links), with_gaps(without_partners)])
    train = train[train["text_a"].isin(known["text_a"]) & (train["rank"] < _COMPETITORS)]
    if train["parallel"].nunique() < 2:
        raise DataError("The examples are too few or too different from each other to learn from.")

    are_many = len(known) >= _FEW_EXAMPLES
    table = _features(pd.concat([train, found]), language, with_words=are_many)
    forest = RandomForestClassifier(min_samples_leaf=3 if are_many else 1, random_state=0)
    forest.fit(table[: len(train)], train["parallel"])
    return forest.predict_proba(table[len(train) :])[:, 1]


def _features(links: pd.DataFrame, language: str, with_words: bool) -> np.ndarray:
    """Each link's cosine, gaps and margins, and with `with_words` the paper's features too."""
    gaps, margins = links[["gap_a", "gap_b"]], links[["margin_a", "margin_b"]]
    columns = [links["similarity"], gaps, margins, gaps.min(axis=1), margins.sum(axis=1)]
    if with_words:
        from gensim.models import KeyedVectors  # slow to import

        # Training word vectors would take minutes, so their two columns are left out.
        features = SimilarityFeatures(language, KeyedVectors(1))
        columns.append(features.fit_transform(links)[:, :-2])
    return np.column_stack(columns)
