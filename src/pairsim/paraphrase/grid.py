"""The first paper's experiment: every method on every preprocessing variant."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from pairsim.evaluation import classification_scores
from pairsim.pairs import Pairs, labels_of, sentences_of
from pairsim.paraphrase.svm import LinearSVM
from pairsim.paraphrase.vectors import differences, lexical_overlap, with_column
from pairsim.progress import parallel_map
from pairsim.text import PairCounts, Tokens
from pairsim.text.tokens import stop_words_of

METHODS = ("Diss", "DissW", "DissLex", "DissWLex", "Lex")
Split = tuple[np.ndarray, np.ndarray]


class Variant(NamedTuple):
    """The order of the n-grams, and the paper's three preprocessing switches."""

    ngram: int
    keep_punctuation: bool
    keep_stopwords: bool
    stem: bool


VARIANTS = tuple(Variant(n, *on) for n in (1, 2) for on in product((True, False), repeat=3))
SETTING = ["method", *Variant._fields]  # the columns that name a row of the grid


def method_vectors(counts: PairCounts, method: str) -> sparse.csr_matrix:
    """What the SVM sees under one of `METHODS`."""
    if method == "Lex":
        return sparse.csr_matrix(lexical_overlap(counts)[:, None])
    weighting = {"Diss": "binary", "DissW": "count"}[method.removesuffix("Lex")]
    vectors = differences(counts, weighting)
    return with_column(vectors, lexical_overlap(counts)) if method.endswith("Lex") else vectors


def variant_counts(tokens: Tokens, variant: Variant, lowercase: bool = False) -> PairCounts:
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
    sentences, splits = sentences_of(pairs), list(splits)
    tokens, sides = Tokens.of(sentences, language), np.array(sentences, object).reshape(2, -1)
    y = labels_of(labels, len(sentences) // 2)
    stop_lists = cache(
        lambda: [stop_words_of(sides[:, train].ravel().tolist(), language) for train, _ in splits]
    )
    preprocessed = cache(tokens.preprocessed)  # unigrams and bigrams start from the same tokens
    jobs = []
    for variant in variants:
        lists = [frozenset()] * len(splits) if variant.keep_stopwords else stop_lists()
        kept = [preprocessed(variant.keep_punctuation, s, variant.stem, lowercase) for s in lists]
        jobs.append((variant, kept))
    score = partial(
        _score_variant, y=y, splits=splits, methods=methods, svm=LinearSVM(C, random_state)
    )
    return pd.DataFrame([row for rows in parallel_map(score, jobs, "Grid") for row in rows])


def _score_variant(
    job: tuple[Variant, list[Tokens]],
    y: np.ndarray,
    splits: list[Split],
    methods: Sequence[str],
    svm: LinearSVM,
) -> list[dict[str, object]]:
    variant, tokens = job
    rows: dict[str, list[dict[str, object]]] = {method: [] for method in methods}
    for fold, (train, test) in enumerate(splits):
        if fold == 0 or tokens[fold] is not tokens[fold - 1]:  # which takes other stop words
            counts = tokens[fold].pair_counts(variant.ngram)
            matrices = {method: method_vectors(counts, method) for method in methods}
        for method, vectors in matrices.items():
            predicted = svm.fit(vectors[train], y[train]).predict(vectors)
            for part, held in (("train", train), ("test", test)):
                where = {"method": method, **variant._asdict(), "fold": fold, "part": part}
                rows[method].append(where | classification_scores(y[held], predicted[held]))
    return [row for method in methods for row in rows[method]]
