"""What a student's system makes of one pair, be it a kernel or a pipeline."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import FeatureUnion, Pipeline


def explain(system: Any, pair: pd.DataFrame) -> pd.DataFrame:
    """For a table of one pair, each column's `value`, its `weight`, and their `contribution`.

    Columns that are 0 are left out. Without weights, as in a forest, there are only the values.
    """
    if hasattr(system, "explain"):
        return system.explain(pair)
    if not isinstance(system, Pipeline):
        return pd.DataFrame({"value": system.predict(pair)}, ["<prediction>"])
    *steps, (_, learner) = system.steps
    given, names = pair, list(pair)
    for name, step in steps:
        names = _names(name, step, given, names)
        given = step.transform(given)
    table = pd.DataFrame({"value": sparse.csr_array(given).toarray()[0]}, names)
    if hasattr(learner, "coef_"):
        table["weight"] = learner.coef_[0]
        table.loc["<intercept>"] = 1, learner.intercept_[0]
        table["contribution"] = table["value"] * table["weight"]
    return table[table["value"] != 0].rename_axis("term")


def _names(name: str, step: Any, given: Any, given_names: list[str]) -> list[str]:
    """Those of the columns that a step makes. If it has none for them, they are numbered."""
    if isinstance(step, FeatureUnion):
        parts = [_names(key, part, given, given_names) for key, part in step.transformer_list]
        return [column for part in parts for column in part]
    if hasattr(step, "get_feature_names_out"):
        return list(step.get_feature_names_out(given_names))
    name = getattr(getattr(step, "func", None), "__name__", name)
    return [f"<{name} {column + 1}>" for column in range(np.shape(step.transform(given))[1])]
