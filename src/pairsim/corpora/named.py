"""The corpora that the notebooks ask for by name, and what stands in when one cannot be had."""

import warnings
from pathlib import Path

import pandas as pd

from pairsim.corpora.readers import Ratings, read_pairs, read_ratings
from pairsim.corpora.sources import SOURCES, Unavailable, data_folder, fetch, is_present
from pairsim.errors import DataError
from pairsim.files import SAMPLE

MODES = ("auto", "real", "sample")
OPEN_CORPORA = ("msrp", "sts-news-sr", "stsb-fr", "paws")  # those behind the committed results
DEFT_FILES = ("t1-train.xml", "t1-test.xml")
TITLES = {
    "msrp": "MSR Paraphrase Corpus",
    "msrp-tokenised": "MSR Paraphrase Corpus, tokenised edition",
    "paws": "PAWS-Wiki",
    "deft2020": "French STS corpus (DEFT 2020)",
    "sts-news-sr": "Serbian news",
    "stsb-fr": "STS Benchmark, machine-translated into French",
    "sample-en": "English sample, model-labelled",
    "sample-fr": "French sample, model-labelled, simulated annotators",
    "sample-fr-pairs": "French sample, model-labelled, mean of simulated scores",
}
STAND_INS = {
    "msrp": "sample-en",
    "msrp-tokenised": "sample-en",
    "paws": "sample-en",
    "deft2020": "sample-fr",
    "sts-news-sr": "sample-fr",
    "stsb-fr": "sample-fr-pairs",
}
_LANGUAGES = {
    **dict.fromkeys(["msrp", "msrp-tokenised", "paws", "sample-en"], "en"),
    **dict.fromkeys(["deft2020", "stsb-fr", "sample-fr", "sample-fr-pairs"], "fr"),
    "sts-news-sr": "sr",
}


def is_sample(name: str) -> bool:
    return name.startswith("sample")


def language_of(name: str) -> str:
    return _LANGUAGES[name]


def load_corpus(name: str) -> pd.DataFrame | Ratings:
    """A corpus from the data folder, downloaded if need be; never a substitute for it.

    `deft2020`, `sts-news-sr` and `sample-fr` come as `read_ratings` gives them, and the others
    as `read_pairs` does, with `id` and `split` columns.
    """
    paths = corpus_files(name)
    if name == "sts-news-sr":
        ratings = read_ratings(paths[0])
        return Ratings(
            ratings.scores.set_axis([f"S{n}" for n in range(1, 6)], axis=1), ratings.pairs
        )
    if name in ("deft2020", "sample-fr"):
        return _deft(paths)
    if name == "sample-fr-pairs":
        return _mean_scores(_deft(paths))
    return pd.concat([_pairs(path) for path in paths], ignore_index=True)


def corpus_files(name: str) -> list[Path]:
    if name not in TITLES:
        raise DataError(f"There is no corpus {name!r}; choose from {', '.join(TITLES)}.")
    if name in SOURCES:
        return fetch(name)
    if name == "sample-en":
        return [SAMPLE / name / "pairs.tsv"]
    folder = SAMPLE / "sample-fr" if is_sample(name) else data_folder() / name
    if missing := [file for file in DEFT_FILES if not (folder / file).is_file()]:
        raise Unavailable(
            f"{folder} lacks {' and '.join(missing)}. This corpus is released only under a signed "
            "agreement: https://deft.lisn.upsaclay.fr/2020/"
        )
    return [folder / file for file in DEFT_FILES]


def choose_corpus(name: str, data: str = "auto", download: bool = True) -> str:
    """What serves for `name`: itself, its second source or, if `data` allows, the sample."""
    if data not in MODES:
        raise DataError(f"data must be one of {', '.join(MODES)}, not {data!r}.")
    if name not in STAND_INS:
        corpus_files(name)
        return name
    if data == "sample":
        return STAND_INS[name]
    if name == "deft2020" and any((data_folder() / name / f).exists() for f in DEFT_FILES):
        corpus_files(name)  # half of it is a mistake to report, not a reason for a stand-in
        return name
    candidates = {"msrp": ["msrp", "msrp-tokenised"], "deft2020": ["sts-news-sr"]}.get(name, [name])
    failures = []
    for candidate in [c for c in candidates if is_present(c)] or candidates * download:
        try:
            fetch(candidate)
        except Unavailable as error:
            failures.append(error)
        else:
            return candidate
    if data == "real":
        raise failures[0] if failures else Unavailable(f"{name} is not in {data_folder()}.")
    return STAND_INS[name]


def _split_of(path: Path) -> str:
    return next(split for split in ("train", "dev", "test") if path.stem.endswith(split))


def _pairs(path: Path) -> pd.DataFrame:
    pairs = read_pairs(path)
    if "split" not in pairs:
        pairs["split"] = split = _split_of(path)
        pairs["id"] = [f"{split}-{row}" for row in range(1, len(pairs) + 1)]
    return pairs


def _deft(paths: list[Path]) -> Ratings:
    """Both files as one table, without the pairs that carry no scores."""
    parts = [(_split_of(path), read_ratings(path)) for path in paths]
    scores = pd.concat([part.scores for _, part in parts], ignore_index=True)
    pairs = pd.concat(
        [part.pairs.assign(split=split) for split, part in parts if part.pairs is not None],
        ignore_index=True,
    )
    scored = scores.notna().any(axis=1)
    if not scored.any():
        raise DataError(f"{paths[0]}: no pair has the annotators' scores.")
    if scores.shape[1] != 5:
        raise DataError(f"{paths[0].parent}: expected five scores a pair, not {scores.shape[1]}.")
    half_points = [str(name) for name in scores if (scores[name] % 1 > 0).any()]
    if half_points != ["A2"]:
        warnings.warn(
            f"Half points come from {', '.join(half_points) or 'no annotator'}, but from A2 alone "
            "in the paper: the order of the scores may not be the paper's A1 to A5.",
            stacklevel=3,
        )
    return Ratings(scores[scored].reset_index(drop=True), pairs[scored].reset_index(drop=True))


def _mean_scores(ratings: Ratings) -> pd.DataFrame:
    """The French sample in the shape of `stsb-fr`: one score, and a dev split."""
    pairs = pd.DataFrame(ratings.pairs)[["text_a", "text_b", "id", "split"]].copy()
    pairs.loc[pairs.index[pairs["split"] == "train"][::4], "split"] = "dev"
    return pairs.assign(score=ratings.scores.mean(axis=1))
