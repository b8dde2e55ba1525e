"""Time pairsim beside its baselines: python benchmarks/run.py [NAME ...]

Each measurement runs in a new process, with the libraries imported and nothing cached. Memory is
that process's peak, data included. Linux and macOS only.
"""

import gc
import multiprocessing
import resource
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import commands
import numpy as np
import pandas as pd
import plain
from generated import generated_pairs
from joblib.externals.loky import get_reusable_executor

import pairsim
from pairsim.embeddings import train_vectors
from pairsim.pairs import sentence_groups, sentences_of
from pairsim.paraphrase.grid import METHODS, VARIANTS, Variant, run_grid

HERE = Path(__file__).parent


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    gc.collect()  # the set-up's garbage is charged to neither side
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def alone(function: Callable[..., Any], *arguments: Any) -> Any:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def peak_gigabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e9 if sys.platform == "darwin" else peak * 1024 / 1e9


def against(ours: float, baseline: float) -> str:
    return f"{ours:.2f} s against {baseline:,.2f} s: {baseline / ours:.1f} times faster"


def grid() -> str:
    """The 880 fits of notebooks 03 and 04. The baseline runs 11 of them and is scaled up."""
    pairs = pairsim.load_corpus("msrp")
    splits = pairsim.protocol_splits(pairs, "test") + pairsim.protocol_splits(pairs, "folds")
    ours, _ = timed(lambda: run_grid(pairs, pairs.label, splits))
    get_reusable_executor().shutdown()
    subset = [  # one fit a split, stepping through the methods and the variants
        (pairs.iloc[train], pairs.iloc[test], METHODS[i % 5], VARIANTS[3 * i % 16])
        for i, (train, test) in enumerate(splits)
    ]
    baseline, _ = timed(lambda: [plain.classify(*fit) for fit in subset])
    return against(ours, baseline * len(METHODS) * len(VARIANTS))


def median_of_five(trial: Callable[[], tuple[float, float, str]]) -> str:
    """For work of a second or so, which one pause of the machine would distort."""
    ours, baseline, remarks = zip(*(alone(trial) for _ in range(5)), strict=True)
    return f"{against(median(ours), median(baseline))}; {remarks[0]}"


def svc_trial() -> tuple[float, float, str]:
    """The default classifier on MSRP, from raw text to predictions."""
    pairs = pairsim.load_corpus("msrp")
    model = pairsim.DissimilaritySVC()
    train, test = pairs[pairs.split == "train"], pairs[pairs.split == "test"]
    ours, predictions = timed(lambda: model.fit(train, train.label).predict(test))
    default = Variant(1, False, True, True)
    baseline, expected = timed(lambda: plain.classify(train, test, "DissLex", default))
    return ours, baseline, f"{np.mean(predictions == expected):.1%} equal predictions"


def features_trial() -> tuple[float, float, str]:
    """The ten feature groups of all stsb-fr pairs, word vectors given."""
    pairs = pairsim.load_corpus("stsb-fr")
    vectors = train_vectors(sentences_of(pairs[pairs.split == "train"]), "fr")
    model = pairsim.SimilarityFeatures("fr", vectors)
    ours, found = timed(lambda: model.fit_transform(pairs))
    rows = list(zip(pairs.text_a, pairs.text_b, strict=True))
    baseline, expected = timed(lambda: [plain.ten_groups(*pair, vectors) for pair in rows])
    return ours, baseline, f"largest difference {np.abs(found - expected).max():.0e}"


def fit_and_predict(name: str, n_pairs: int) -> tuple[float, float]:
    pairs = generated_pairs(n_pairs)
    model = getattr(pairsim, name)()
    seconds, _ = timed(lambda: model.fit(pairs, pairs.label).predict(pairs))
    return seconds, peak_gigabytes()


def scaling(name: str, n_pairs: int) -> str:
    small, _ = alone(fit_and_predict, name, n_pairs // 10)
    large, memory = alone(fit_and_predict, name, n_pairs)
    script = f"import run; print(*run.fit_and_predict({name!r}, {n_pairs}))"
    with commands.release(commands.LAST_RELEASE) as old:
        output = subprocess.check_output([sys.executable, "-c", script], env=old, cwd=HERE)
    old_seconds, old_memory = map(float, output.split())
    return (
        f"{n_pairs:,} generated pairs in {large:.1f} s and {memory:.2f} GB, against "
        f"{old_seconds:.1f} s and {old_memory:.2f} GB; "
        f"{large / small:.1f} times the {small:.1f} s of {n_pairs // 10:,}"
    )


def alpha() -> str:
    """Interval alpha of 10,000 items by 20 annotators, with continuous simulated scores."""
    scores = np.random.default_rng(0).normal(size=(10_000, 20))
    seconds, _ = timed(partial(pairsim.alpha, scores))
    return f"{seconds:.3f} s and {peak_gigabytes() * 1000:.0f} MB"


def mine() -> str:
    """Every Wikipedia sentence of `wivico` against every Vikidia one, and against a quarter."""
    small, large = alone(mine_trial, 4), alone(mine_trial, 1)
    return f"{large}; {small}"


def distinct_wivico() -> pd.DataFrame:
    """Its rows overlap, so keep the shortest of each chain."""
    rows = pairsim.load_corpus("wivico")
    starts = zip("a" + rows.text_a.str[:40], "b" + rows.text_b.str[:40], strict=True)
    chains = sentence_groups(list(starts))
    lengths = (rows.text_a + rows.text_b).str.len()
    return rows.loc[lengths.groupby(chains).idxmin()]


def mine_trial(step: int) -> str:
    pairs = distinct_wivico()[::step]
    a, b = pairs.text_a.tolist(), pairs.text_b.tolist()
    seconds, found = timed(lambda: pairsim.mine(a, b, "fr"))
    share = len(pairs.merge(found, on=["text_a", "text_b"])) / len(pairs)
    return (
        f"{len(pairs):,} a side in {seconds:.1f} s and {peak_gigabytes():.2f} GB, {share:.1%} found"
    )


def align() -> str:
    """All of `deplain`; ten copies of it; and one pair of very long documents."""
    once, _ = alone(align_deplain, 1)
    ten_times, memory = alone(align_deplain, 10)
    return (
        f"deplain in {once:.1f} s; ten copies in {ten_times:.1f} s and {memory:.2f} GB, "
        f"{ten_times / once:.1f} times the time; {alone(align_long_documents)}"
    )


def align_deplain(copies: int) -> tuple[float, float]:
    documents = pairsim.load_corpus("deplain").documents
    copied = {(name, n): pair for n in range(copies) for name, pair in documents.items()}
    seconds, _ = timed(partial(pairsim.align, copied, "de"))
    return seconds, peak_gigabytes()


def align_long_documents() -> str:
    pairs = distinct_wivico().head(10_000)
    documents = {"wivico": (pairs.text_a.tolist(), pairs.text_b.tolist())}
    seconds, _ = timed(partial(pairsim.align, documents, "fr"))
    return f"{len(pairs):,} sentences a side in {seconds:.1f} s and {peak_gigabytes():.2f} GB"


BENCHMARKS: dict[str, Callable[[], str]] = {
    "grid": grid,
    "svc": partial(median_of_five, svc_trial),
    "features": partial(median_of_five, features_trial),
    "svc_scale": partial(scaling, "DissimilaritySVC", 400_000),
    "combined_scale": partial(scaling, "CombinedClassifier", 100_000),
    "alpha": alpha,
    "mine": mine,
    "align": align,
    "release_grid": partial(commands.beside_release, commands.GRID, 3),
    "combined": partial(commands.beside_release, commands.COMBINED, 5),
    "analyse": commands.analyse,
    "small_report": commands.small_report,
    "crowd": commands.crowd,
    "french": partial(commands.notebooks, "05", "06"),
    "notebooks": commands.notebooks,
}

if __name__ == "__main__":
    if unknown := set(sys.argv[1:]) - set(BENCHMARKS):
        sys.exit(f"No benchmark {', '.join(unknown)}; choose from {', '.join(BENCHMARKS)}.")
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"{name}: {alone(BENCHMARKS[name])}", flush=True)
