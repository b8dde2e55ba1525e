"""The first paper's experiment: every method on every preprocessing variant."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain, product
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
    sides = np.array(halves(sentences), dtype=object)
    folds_without = defaultdict(list)  # the folds that drop each list of stop words
    for fold, (train, _) in enumerate(splits):
        folds_without[stop_words_of(sides[:, train].ravel().tolist(), language)].append(fold)
    every_fold: dict = {frozenset(): range(len(splits))}
    jobs = []
    for variant in variants:
        check_switches(keep_stopwords=variant.keep_stopwords)
        shares = every_fold if variant.keep_stopwords else folds_without
        jobs += [(variant, stop_words, folds) for stop_words, folds in shares.items()]

    def rows_of(job: tuple) -> list[dict]:
        variant, stop_words, folds = job
        kept = tokens.preprocessed(variant.keep_punctuation, stop_words, variant.stem, lowercase)
        counts, rows = kept.pair_counts(variant.ngram), []
        for method in methods:
            vectors = method_vectors(counts, method)
            for fold in folds:
                train, test = splits[fold]
                said = LinearSVM(C, random_state).fit(vectors[train], y[train]).predict(vectors)
                for part, used in (("train", train), ("test", test)):
                    setting = {"method": method, **variant._asdict(), "fold": fold, "part": part}
                    rows.append(setting | classification_scores(y[used], said[used]))
        return rows

    return pd.DataFrame(chain.from_iterable(parallel_map(rows_of, jobs, "Grid")))
