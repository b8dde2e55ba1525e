"""Explain any classifier's prediction for a pair, by removing one word at a time."""

import re
from typing import Any

import numpy as np
import pandas as pd

_WORD = re.compile(r"(\w+(?:[-'’.,]\w+)*) ?")  # such as "isn't" or "1,200", with its space


def decision_values(model: Any, pairs: pd.DataFrame) -> np.ndarray:
    """A number for each pair, which is above 0 if the model predicts "paraphrase".

    For a model without a decision function, it is the probability minus 0.5, or else the
    predicted label minus 0.5.
    """
    if hasattr(model, "decision_function"):
        return np.ravel(model.decision_function(pairs))
    if hasattr(model, "predict_proba"):
        return np.asarray(model.predict_proba(pairs))[:, 1] - 0.5
    return np.asarray(model.predict(pairs)) - 0.5


def explain(system: Any, pair: pd.DataFrame) -> pd.DataFrame:
    """A row for each word of a table of one pair, with the most influential word first.

    A word's `contribution` is the pair's decision value, minus the decision value when the word
    is removed from both sentences. So a positive one is evidence for "paraphrase".
    """
    a, b = pair["text_a"].item(), pair["text_b"].item()
    words_a, words_b = _WORD.findall(a), _WORD.findall(b)
    words = pd.Index(words_a + words_b, name="word").unique()
    shortened = [(_without(word, a), _without(word, b)) for word in words]
    pairs = pd.DataFrame([(a, b), *shortened], columns=["text_a", "text_b"])
    values = decision_values(system, pairs)

    table = pd.DataFrame({"in A": words.isin(words_a), "in B": words.isin(words_b)}, words)
    table["contribution"] = values[0] - values[1:]
    return table.sort_values("contribution", key=abs, ascending=False, kind="stable")


def _without(word: str, sentence: str) -> str:
    return _WORD.sub(lambda match: "" if match[1] == word else match[0], sentence)
