"""The first paper's experiment: every method on every preprocessing variant."""

from collections.abc import Collection, Iterable, Sequence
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
    """The n of the n-grams, and the paper's three preprocessing switches."""

    ngram: int
    keep_punctuation: bool
    keep_stopwords: bool
    stem: bool


_ON_OFF = (True, False)
VARIANTS = tuple(Variant(*options) for options in product((1, 2), _ON_OFF, _ON_OFF, _ON_OFF))
SETTING = ["method", *Variant._fields]  # the columns that name a row of the grid


def method_vectors(counts: PairCounts, method: str) -> sparse.csr_matrix:
    """The feature vectors of the pairs, a row each, for one of `METHODS`."""
    if method not in METHODS:
        raise DataError(f"The method must be one of {', '.join(METHODS)}, not {method!r}.")
    if method == "Lex":
        return sparse.csr_matrix(lexical_overlap(counts)[:, None])
    weighting = "count" if method.startswith("DissW") else "binary"
    vectors = differences(counts, weighting)
    return with_column(vectors, lexical_overlap(counts)) if method.endswith("Lex") else vectors


def variant_counts(
    tokens: Tokens,
    variant: Variant,
    lowercase: bool = False,
    stop_words: Collection[str] | None = None,
) -> PairCounts:
    """The n-gram counts of tokenised pairs, after the variant's preprocessing.

    A variant without stop words drops `stop_words`, which by default are `tokens.stop_words()`.
    """
    check_switches(keep_stopwords=variant.keep_stopwords)
    if variant.keep_stopwords:
        stop_words = ()
    elif stop_words is None:
        stop_words = tokens.stop_words()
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
    """A table of scores, with a row for each variant, method, split (`fold`) and `part` of it.

    The column `one_class` is True where a classifier predicts the same class for the whole part.

    The vectors are built once for all splits. That leaks nothing: a pair's vector depends on that
    pair alone, and a column that no training pair uses keeps the weight 0. Only stop words can be
    learnt, in a language without a list, and each split takes its own from its training part.
    """
    check_language(language)
    check_same_order(pairs, labels, "pairs and labels")
    sentences = sentences_of(pairs)
    y = labels_of(labels, len(sentences) // 2)
    splits = list(splits)
    tokens = Tokens.of(sentences, language)
    svm = LinearSVM(C, random_state)

    sides = np.array(halves(sentences), dtype=object)
    stop_lists = [stop_words_of(sides[:, train].ravel().tolist(), language) for train, _ in splits]

    def score_variant(variant: Variant) -> list[dict[str, object]]:
        dropped = [frozenset[str]()] * len(splits) if variant.keep_stopwords else stop_lists
        # Splits that drop the same words share their vectors. In English, all of them do.
        counts = {
            words: variant_counts(tokens, variant, lowercase, words) for words in set(dropped)
        }
        rows = []
        for method in methods:
            vectors = {words: method_vectors(counts[words], method) for words in counts}
            for fold, split in enumerate(splits):
                X = vectors[dropped[fold]]
                setting = {"method": method, **variant._asdict(), "fold": fold}
                rows += [setting | row for row in _fit_and_score(svm, X, y, split)]
        return rows

    rows_of_variants = parallel_map(score_variant, variants, "Grid")
    return pd.DataFrame([row for rows in rows_of_variants for row in rows])


def _fit_and_score(
    svm: LinearSVM, X: sparse.csr_matrix, y: np.ndarray, split: Split
) -> list[dict[str, object]]:
    """The scores on the training part of the split, and those on its test part."""
    train, test = split
    predictions = svm.fit(X[train], y[train]).predict(X)
    rows = []
    for part, positions in (("train", train), ("test", test)):
        y_pred = predictions[positions]
        scores = classification_scores(y[positions], y_pred)
        rows.append({"part": part, **scores, "one_class": len(pd.unique(y_pred)) == 1})
    return rows
