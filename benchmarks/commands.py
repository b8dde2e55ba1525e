"""Benchmarks of whole commands, and of this version against the first release."""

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

RELEASE = "0dcaad2"
COMBINED = """
import time
import nltk.stem
from pairsim import CombinedClassifier, load_corpus
pairs = load_corpus("msrp")
train, test = pairs[pairs.split == "train"], pairs[pairs.split == "test"]
start = time.perf_counter()
said = CombinedClassifier().fit(train, train.label).predict(test)
print(time.perf_counter() - start, "".join(map(str, said)))
"""


@contextmanager
def release() -> Iterator[dict[str, str]]:
    """An environment in which `pairsim` is the first release, taken from git."""
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        tar.extractall(folder, filter="data")
        yield os.environ | {"PYTHONPATH": f"{folder}/src", "PAIRSIM_DATA": str(data_folder())}


def command(*arguments: str, env: dict[str, str] | None = None) -> tuple[float, float]:
    """The seconds that a command takes, and the most gigabytes that its processes hold at once."""
    with tempfile.TemporaryDirectory() as out:
        line, peak = [sys.executable, "-m", "pairsim", *arguments, "--out", out], 0
        start, process = time.perf_counter(), psutil.Popen(line, env=env, stdout=subprocess.DEVNULL)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, line)
        return time.perf_counter() - start, peak / 1e9


def report_on(rows: pd.DataFrame) -> str:
    with tempfile.TemporaryDirectory() as folder:
        rows.to_csv(path := Path(folder, "rows.csv"), index=False)
        return "{:.0f} s and {:.2f} GB".format(*command("analyse", str(path)))


def analyse() -> str:
    """The report on 1,000 labelled pairs of MSRP."""
    return report_on(pairsim.load_corpus("msrp")[["text_a", "text_b", "label"]].head(1000))


def crowd() -> str:
    """The report on 100,000 simulated ratings of 20,000 items by 1,500 raters."""
    return report_on(generated_crowd(20_000, 1_500, 5))


def combined() -> str:
    """`CombinedClassifier` on MSRP, from raw text to predictions: medians of five, in turns."""
    with release() as old:
        line = [sys.executable, "-c", COMBINED]
        runs = [subprocess.check_output(line, env=env).split() for env in [None, old] * 5]
    ours, theirs = (median(float(run[0]) for run in runs[side::2]) for side in (0, 1))
    same = "the same" if len({run[1] for run in runs}) == 1 else "OTHER"
    return f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.2f} times faster; {same} answers"


def notebooks() -> str:
    """The default run on the real corpora, beside the release's nine notebooks."""
    ours, _ = command("run", "--data", "real")
    with release() as old:
        theirs, _ = command("run", "--data", "real", env=old)
    return f"{ours:.0f} s against {theirs:.0f} s: {ours / theirs:.2f} times as long"
