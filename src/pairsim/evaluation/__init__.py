"""Splitting pairs into training and test sets, scoring models, and confidence intervals."""

from pairsim.evaluation.comparison import compare
from pairsim.evaluation.copies import drop_test_copies
from pairsim.evaluation.experiment import evaluate
from pairsim.evaluation.protocols import protocol_splits
from pairsim.evaluation.scores import accuracy, classification_scores, f1, pearson, spearman
from pairsim.evaluation.uncertainty import (
    bootstrap_draws,
    bootstrap_interval,
    corrected_t_test,
    detectable_gap,
    mcnemar,
    middle_95,
)
from pairsim.pairs import pair_numbers, sentence_groups, sentences_of

__all__ = [
    "accuracy",
    "bootstrap_draws",
    "bootstrap_interval",
    "classification_scores",
    "compare",
    "corrected_t_test",
    "detectable_gap",
    "drop_test_copies",
    "evaluate",
    "f1",
    "mcnemar",
    "middle_95",
    "pair_numbers",
    "pearson",
    "protocol_splits",
    "sentence_groups",
    "sentences_of",
    "spearman",
]
