"""Every other test has one core, on which joblib starts no process."""

import functools
import os
import sys
import warnings

import joblib
import pandas as pd
import pytest

from pairsim import DissimilaritySVC, evaluate
from pairsim.progress import parallel_map


def test_workers_give_the_answers_of_one_process_in_order(english_sample, two_cores):
    if joblib.cpu_count() < 2:
        pytest.skip("this machine has one core")

    def decisions(seed):
        model = DissimilaritySVC(random_state=seed).fit(english_sample, english_sample["label"])
        return os.getpid(), model.decision_function(english_sample).tolist()

    seeds = [0, 1, 2, 3]
    processes, answers = zip(*parallel_map(decisions, seeds, "Fitting"), strict=True)
    assert os.getpid() not in processes
    assert list(answers) == [decisions(seed)[1] for seed in seeds]


def test_evaluate_in_workers_takes_a_notebooks_helper_and_warns_once(two_cores, monkeypatch):
    notebook = {"__name__": "__main__", "cache": functools.cache, "warn": warnings.warn}
    exec("@cache\ndef words(sentence): return warn('a doubt') or sentence.split()", notebook)
    monkeypatch.setattr(sys.modules["__main__"], "words", notebook["words"], raising=False)
    rows = [(f"a {n}", f"{'ab'[n % 3 > 0]} {n}", n % 3 > 0) for n in range(6000)]
    pairs = pd.DataFrame(rows, columns=["text_a", "text_b", "label"])  # enough to start workers
    models = {"cached": DissimilaritySVC(analyzer=notebook["words"])}
    models["plain"] = DissimilaritySVC(analyzer=str.split)
    with pytest.warns(UserWarning, match="a doubt") as caught:
        assert evaluate(models, pairs, "folds", folds=2).score.tolist() == [100, 100]
    assert len(caught) == 1
