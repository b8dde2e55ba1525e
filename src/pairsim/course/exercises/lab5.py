"""Lab 5: any system is accepted, if the lab can evaluate it fairly and explain its predictions."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from pairsim.corpora.named import load_corpus
from pairsim.course.exercise import Exercise
from pairsim.course.explaining import decision_values, explain

_TEXTS = ["text_a", "text_b"]


def _sample() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training and test pairs. As in cross-validation, their row labels have gaps."""
    pairs = pd.DataFrame(load_corpus("sample-en")).rename(index=lambda row: 2 * row)
    return pairs.query("split == 'train'"), pairs.query("split == 'test'")


def _judge_system(system: Any, sample: tuple[pd.DataFrame, pd.DataFrame]) -> str:
    if isinstance(system, type) or not hasattr(system, "predict"):
        return "that is not a classifier. Return one that is ready to fit, like DissimilaritySVC()."
    try:
        return _problem_with(system, *sample)
    except Exception as error:  # the student's own code runs here, and may raise anything
        return (
            "given the sample's columns text_a and text_b, it raised "
            f"{type(error).__name__}: {error}"
        )


def _problem_with(system: Any, train: pd.DataFrame, test: pd.DataFrame) -> str:
    first, second = clone(system), clone(system)
    for model in (first, second):
        model.fit(train[_TEXTS], train["label"].to_numpy())
    texts = test[_TEXTS]
    predictions = np.asarray(first.predict(texts))
    if predictions.shape != (len(texts),) or not np.isin(predictions, [0, 1]).all():
        return "it must predict one label, 0 or 1, for each pair."
    values = decision_values(first, texts)  # labels alone could hide a small difference
    if not np.allclose(values, decision_values(second, texts)):
        return "trained twice, it gives different results. Give it a seed, such as random_state=0."
    some = slice(None, None, -3)  # every third pair, backwards
    if not np.allclose(values[some], decision_values(first, texts[some])):
        return "its prediction for a pair depends on the other test pairs. Learn only in `fit`."
    explain(first, texts.head(1))  # a failure must show now, before the test set is used
    return ""


_SYSTEM = Exercise(
    function="my_system",
    worked_example="""
        A system is a scikit-learn classifier that is not fitted yet. The check clones it, calls
        fit(table, labels), and then predict(table). The table has the columns text_a and text_b,
        and the labels are a NumPy array. For the pair "It rains." and "It is dry.",
        the first step below makes the vector (rains: 1, is: 1, dry: 1, Lex: 0.4), and the
        second step predicts 0 or 1 from that vector.
        Result: make_pipeline(DissimilarityVectorizer(stem=False), LinearSVM())
    """,
    reference=_sample,
    examples=[()],
    judge=_judge_system,
)

EXERCISES = {"5.2": _SYSTEM, "5.4": replace(_SYSTEM, function="final_system")}
