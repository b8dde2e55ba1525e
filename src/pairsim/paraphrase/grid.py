"""The first paper's experiment: every method on every preprocessing variant."""

from collections.abc import Iterable, Sequence
from functools import cache, lru_cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pairsim.errors import DataError
from pairsim.evaluation import classification_scores
from pairsim.evaluation.splits import Split
from pairsim.pairs import Pairs, check_same_order, check_switches, halves, labels_of, sentences_of
from pairsim.paraphrase.differences import differences, lexical_overlap, with_column
from pairsim.paraphrase.svm import LinearSVM
from pairsim.progress import parallel_map
from pairsim.text import PairCounts, Tokens, check_language, stop_words_of

METHODS = ("Diss", "DissW", "DissLex", "DissWLex", "Lex")


class Variant(NamedTuple):
    """The order of the n-grams, and the paper's three preprocessing switches."""

    ngram: int
    keep_punctuation: bool
    keep_stopwords: bool
    stem: bool


_ON_OFF = (True, False)
VARIANTS = tuple(Variant(*options) for options in product((1, 2), _ON_OFF, _ON_OFF, _ON_OFF))
SETTING = ["method", *Variant._fields]  # the columns that name a row of the grid


def method_vectors(counts: PairCounts, method: str) -> sparse.csr_matrix:
    """What the SVM sees under one of `METHODS`."""
    if method not in METHODS:
        raise DataError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if method == "Lex":
        return sparse.csr_matrix(lexical_overlap(counts)[:, None])
    weighting = "count" if method.startswith("DissW") else "binary"
    vectors = differences(counts, weighting)
    return with_column(vectors, lexical_overlap(counts)) if method.endswith("Lex") else vectors


def variant_counts(tokens: Tokens, variant: Variant, lowercase: bool = False) -> PairCounts:
    """The n-grams of tokenised pairs, after the variant's preprocessing."""
    check_switches(keep_stopwords=variant.keep_stopwords)
    stop_words = frozenset() if variant.keep_stopwords else tokens.stop_words()
    kept = tokens.preprocessed(variant.keep_punctuation, stop_words, variant.stem, lowercase)
    return kept.pair_counts(variant.ngram)


def run_grid(
    pairs: Pairs,
    labels: ArrayLike,
    splits: Iterable[Split],
    variants: Sequence[Variant] = VARIANTS,
    methods: Sequence[str] = METHODS,
    C: float | str = "svmlight",
    lowercase: bool = False,
    language: str = "en",
    random_state: int = 0,
) -> pd.DataFrame:
    """Score pairs: a row for each method, variant, split (`fold`) and `part` of it.

    Each matrix is built once for all splits. That leaks nothing: a pair's vector depends on that
    pair alone, and a column that no training pair uses keeps the weight 0. Only stop words can be
    learnt, in a language without a list, and each split takes its own from its training part.
    """
    check_language(language)
    check_same_order(pairs, labels, "pairs and labels")
    sentences = sentences_of(pairs)
    y = labels_of(labels, len(sentences) // 2)
    splits = list(splits)
    tokens = Tokens.of(sentences, language)
    preprocessed = cache(tokens.preprocessed)  # unigrams and bigrams start from the same tokens

    @cache
    def stop_words_of_splits() -> list[frozenset[str]]:
        sides = np.array(halves(sentences), dtype=object)
        return [stop_words_of(sides[:, train].ravel().tolist(), language) for train, _ in splits]

    jobs = []
    for variant in variants:
        check_switches(keep_stopwords=variant.keep_stopwords)
        dropped = [frozenset()] * len(splits) if variant.keep_stopwords else stop_words_of_splits()
        tokens_without = {
            stop_words: preprocessed(variant.keep_punctuation, stop_words, variant.stem, lowercase)
            for stop_words in dropped
        }
        jobs.append(_Job(variant, dropped, tokens_without))

    svm = LinearSVM(C, random_state)
    score = partial(_score_variant, y=y, splits=splits, methods=methods, svm=svm)
    rows_of_variants = parallel_map(score, jobs, "Grid")
    return pd.DataFrame([row for rows in rows_of_variants for row in rows])


class _Job(NamedTuple):
    """One variant: the stop words that each split drops, and the tokens that each list leaves."""

    variant: Variant
    stop_words: list[frozenset[str]]
    tokens_without: dict[frozenset[str], Tokens]


def _score_variant(
    job: _Job, y: np.ndarray, splits: list[Split], methods: Sequence[str], svm: LinearSVM
) -> list[dict[str, object]]:
    @lru_cache(maxsize=1)  # built again only when a split has other stop words than the last
    def matrices(stop_words: frozenset[str]) -> dict[str, sparse.csr_matrix]:
        counts = job.tokens_without[stop_words].pair_counts(job.variant.ngram)
        return {method: method_vectors(counts, method) for method in methods}

    rows: dict[str, list[dict[str, object]]] = {method: [] for method in methods}
    for fold, (train, test) in enumerate(splits):
        for method, vectors in matrices(job.stop_words[fold]).items():
            predicted = svm.fit(vectors[train], y[train]).predict(vectors)
            for part, positions in (("train", train), ("test", test)):
                setting = {"method": method, **job.variant._asdict(), "fold": fold, "part": part}
                scores = classification_scores(y[positions], predicted[positions])
                rows[method].append(setting | scores)
    return [row for method in methods for row in rows[method]]
