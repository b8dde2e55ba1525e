"""Benchmarks of whole commands, and of this version against the last release."""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import pandas as pd
import psutil
from generated import generated_crowd

import pairsim
from pairsim.corpora.sources import data_folder
from pairsim.files import ROOT

LAST_RELEASE = "1dfa42c"
COMBINED = """
import time
import nltk.stem
from pairsim import CombinedClassifier, load_corpus
pairs = load_corpus("msrp")
train, test = pairs[pairs.split == "train"], pairs[pairs.split == "test"]
start = time.perf_counter()
predictions = CombinedClassifier().fit(train, train.label).predict(test)
print(time.perf_counter() - start, "".join(map(str, predictions)))
"""
GRID = """
import time
import nltk.stem
from pairsim import load_corpus, protocol_splits
from pairsim.paraphrase.grid import run_grid
pairs = load_corpus("msrp")
splits = protocol_splits(pairs, "test") + protocol_splits(pairs, "folds")
start = time.perf_counter()
scores = run_grid(pairs, pairs.label, splits)
print(time.perf_counter() - start, f"{scores.accuracy.mean():.1f}")
"""


@contextmanager
def release(commit: str) -> Iterator[dict[str, str]]:
    """An environment in which `pairsim` is an earlier release, taken from git."""
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield os.environ | {"PYTHONPATH": f"{folder}/src", "PAIRSIM_DATA": str(data_folder())}


def command(*arguments: str, env: dict[str, str] | None = None) -> tuple[float, float]:
    """The seconds that a command takes, and the most gigabytes that its processes hold at once."""
    with tempfile.TemporaryDirectory() as out:
        line = [sys.executable, "-m", "pairsim", *arguments, "--out", out]
        peak = 0
        start = time.perf_counter()
        process = psutil.Popen(line, env=env, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, line)
        return time.perf_counter() - start, peak / 1e9


def report_on(rows: pd.DataFrame, env: dict[str, str] | None = None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rows.csv")
        rows.to_csv(path, index=False)
        seconds, memory = command("analyse", str(path), env=env)
    return f"{seconds:.1f} s and {memory:.2f} GB"


def analyse() -> str:
    """The report on 1,000 labelled pairs of MSRP."""
    return report_on(pairsim.load_corpus("msrp")[["text_a", "text_b", "label"]].head(1000))


def small_report() -> str:
    """The report on 30 items with three simulated ratings each, beside the last release's."""
    rows = generated_crowd(30, 3, 3)
    with release(LAST_RELEASE) as old:
        return f"{report_on(rows)}, against {report_on(rows, old)}"


def crowd() -> str:
    """The report on 100,000 simulated ratings of 20,000 items by 1,500 raters."""
    rows = generated_crowd(20_000, 1_500, 5)
    with release(LAST_RELEASE) as old:
        before = report_on(rows, old)
    tenfold = report_on(generated_crowd(200_000, 1_500, 5))
    return f"{report_on(rows)}, against {before}; ten times the ratings in {tenfold}"


def beside_release(script: str, turns: int) -> str:
    """Run a script that prints its seconds and its result, in turns with the last release."""
    times, results = [], set()
    with release(LAST_RELEASE) as old:
        for env in [None, old] * turns:
            output = subprocess.check_output([sys.executable, "-c", script], env=env)
            seconds, result = output.split()
            times.append(float(seconds))
            results.add(result)
    ours, theirs = median(times[::2]), median(times[1::2])
    same = "the same" if len(results) == 1 else "OTHER"
    return f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.2f} times faster; {same} results"


def notebooks(*names: str) -> str:
    """A run on the real corpora, beside the last release's. By default, all numbered notebooks."""
    ours, memory = command("run", *names, "--data", "real")
    with release(LAST_RELEASE) as old:
        theirs, old_memory = command("run", *names, "--data", "real", env=old)
    return (
        f"{ours:.0f} s and {memory:.2f} GB against {theirs:.0f} s and {old_memory:.2f} GB: "
        f"{ours / theirs:.2f} times as long"
    )
