"""Every other test has one core, on which joblib starts no process."""

import functools
import os
import sys

import joblib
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


def test_evaluate_takes_a_notebooks_cached_helper(english_sample, two_cores, monkeypatch):
    notebook = {"__name__": "__main__", "cache": functools.cache}
    exec("@cache\ndef words(sentence): return sentence.split()", notebook)
    monkeypatch.setattr(sys.modules["__main__"], "words", notebook["words"], raising=False)
    monkeypatch.setattr("pairsim.evaluation.experiment._WORTH_WORKERS", 0)
    models = {"cached": DissimilaritySVC(analyzer=notebook["words"])}
    models["plain"] = DissimilaritySVC(analyzer=str.split)
    cached, plain = evaluate(models, english_sample, "folds", folds=2).score
    assert cached == plain
