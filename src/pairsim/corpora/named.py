"""The corpora that the notebooks ask for by name, and what stands in when one cannot be had."""

from pathlib import Path

import pandas as pd

from pairsim.corpora.catalogue import CORPORA
from pairsim.corpora.readers import Ratings
from pairsim.corpora.sources import SOURCES, Unavailable, data_folder, fetch, is_present
from pairsim.errors import DataError
from pairsim.files import SAMPLE

MODES = ("auto", "real", "sample")
DEFT_FILES = ("t1-train.xml", "t1-test.xml")
TITLES = {name: corpus.title for name, corpus in CORPORA.items()}
# Those behind the committed results: every download but the spare copies of another.
OPEN_CORPORA = tuple(n for n in SOURCES if all(c.second_choice != n for c in SOURCES.values()))


def is_sample(name: str) -> bool:
    return name in CORPORA and CORPORA[name].stand_in is None


def in_words(name: str) -> str:
    """What to call a corpus in Markdown, where the name of a user's file must not go."""
    if name not in CORPORA:
        return "your file"
    return f"the model-labelled sample (`{name}`)" if is_sample(name) else f"`{name}`"


def language_of(name: str) -> str:
    return CORPORA[name].language


def load_corpus(name: str) -> pd.DataFrame | Ratings:
    """A corpus from the data folder, downloaded if need be; never a substitute for it.

    `deft2020`, `sts-news-sr` and `sample-fr` come as `read_ratings` gives them, and the others
    as `read_pairs` does, with an `id` column and, but for `wivico`, a `split` column.
    """
    paths = corpus_files(name)
    return CORPORA[name].read(paths)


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
    """What serves for `name`: itself, its second choice or, if `data` allows, the sample."""
    if data not in MODES:
        raise DataError(f"data must be one of {', '.join(MODES)}, not {data!r}.")
    if name not in CORPORA or (stand_in := CORPORA[name].stand_in) is None:
        corpus_files(name)
        return name
    if data == "sample":
        return stand_in
    if name == "deft2020" and any((data_folder() / name / f).exists() for f in DEFT_FILES):
        corpus_files(name)  # half of it is a mistake to report, not a reason for a stand-in
        return name
    candidates = [c for c in (name, CORPORA[name].second_choice) if c and c in SOURCES]
    failures = []
    for candidate in [c for c in candidates if is_present(c)] or (candidates if download else []):
        try:
            fetch(candidate)
        except Unavailable as error:
            failures.append(error)
        else:
            return candidate
    if data == "real":
        raise failures[0] if failures else Unavailable(f"{name} is not in {data_folder()}.")
    return stand_in
