"""The corpora that the notebooks ask for by name, and what stands in when one is not available."""

from pathlib import Path

import pandas as pd

from pairsim.corpora.catalogue import CORPORA
from pairsim.corpora.formats import AlignedDocuments
from pairsim.corpora.readers import Ratings
from pairsim.corpora.sources import SOURCES, Unavailable, data_folder, fetch, is_present
from pairsim.errors import DataError

MODES = ("auto", "real", "sample")
DEFT = "deft2020"  # the French paper's own corpus
DEFT_FILES = ("t1-train.xml", "t1-test.xml")
TITLES = {name: corpus.title for name, corpus in CORPORA.items()}
_SPARE_COPIES = {corpus.second_choice for corpus in SOURCES.values()}
OPEN_CORPORA = tuple(name for name in SOURCES if name not in _SPARE_COPIES)  # behind the results


def is_sample(name: str) -> bool:
    """Whether a corpus is one of the small, model-written ones that come with the project."""
    return name in CORPORA and CORPORA[name].stand_in is None


def title_of(name: str) -> str:
    """What to call a corpus in a sentence of Markdown, where a user's file name must not go."""
    if name not in CORPORA:
        return "your file"
    if is_sample(name):
        return f"the model-labelled sample (`{name}`)"
    return f"the corpus `{name}` ({TITLES[name]})"


def language_of(name: str) -> str:
    """The ISO code of a named corpus's language."""
    return CORPORA[name].language


def load_corpus(name: str) -> pd.DataFrame | Ratings | AlignedDocuments:
    """A named corpus from the data folder, downloaded if need be; never a substitute for it.

    The environment variable `PAIRSIM_DATA` chooses the folder. Each corpus has its own licence.

    Parameters
    ----------
    name : str
        Pairs with a `label`: ``msrp``, ``msrp-tokenised``, ``paws``, ``paraphrase-sr`` and
        ``turku``. Pairs with a `score`: ``stsb-fr``. Pairs alone: ``wivico``. Five annotators'
        scores: ``sts-news-sr``, and ``deft2020`` if you have its files. The scores of five runs
        of a language model: ``wivico-sts``, which is model-labelled. Aligned documents:
        ``deplain``. The model-labelled samples need no download: ``sample-en`` has labels,
        ``sample-fr`` simulated annotators, and ``sample-documents`` aligned documents.

    Returns
    -------
    DataFrame, Ratings or AlignedDocuments
        Pairs come as `read_pairs` gives them, with an `id` and, but for ``wivico``, a `split`.
        Annotators' scores come as `read_ratings` gives them. Aligned documents have
        `documents`, which `align` takes, and `pairs`, the alignments to find.

    Examples
    --------
    >>> from pairsim import load_corpus
    >>> pairs = load_corpus("sample-en")
    >>> len(pairs), sorted(set(pairs.split))
    (240, ['test', 'train'])
    """
    paths = corpus_files(name)
    return CORPORA[name].read(paths)


def corpus_files(name: str) -> list[Path]:
    """The files of a corpus, downloaded if it is an open one and they are missing."""
    if name not in CORPORA:
        raise DataError(f"There is no corpus {name!r}; choose from {', '.join(CORPORA)}.")
    if name in SOURCES:
        return fetch(name)
    corpus = CORPORA[name]
    if corpus.sentences_from:
        return [*fetch(corpus.sentences_from), *corpus.own_files]
    if corpus.own_files:
        return list(corpus.own_files)
    folder = data_folder() / name
    missing = [file for file in DEFT_FILES if not (folder / file).is_file()]
    if missing:
        raise Unavailable(
            f"{folder} lacks {' and '.join(missing)}. This corpus is released only under a signed "
            "agreement: https://deft.lisn.upsaclay.fr/2020/"
        )
    return [folder / file for file in DEFT_FILES]


def choose_corpus(name: str, data: str = "auto", download: bool = True) -> str:
    """The corpus to use for `name`: itself, its second choice or, if `data` allows, a sample."""
    if data not in MODES:
        raise DataError(f"data must be one of {', '.join(MODES)}, not {data!r}.")
    if name not in CORPORA or is_sample(name):
        corpus_files(name)  # which refuses an unknown name
        return name
    stand_in = str(CORPORA[name].stand_in)
    if data == "sample":
        return stand_in
    if source := CORPORA[name].sentences_from:
        return name if choose_corpus(source, data, download) == source else stand_in
    if name == DEFT and has_deft():
        corpus_files(name)  # half of it is a mistake to report, not a reason for a stand-in
        return name

    failures = []
    present = list(filter(is_present, editions(name)))  # one on the disk spares a download
    for edition in editions(name) if download and not present else present:
        try:
            fetch(edition)
        except Unavailable as error:
            failures.append(error)
        else:
            return edition
    if data == "real":
        raise failures[0] if failures else Unavailable(f"{name} is not in {data_folder()}.")
    return stand_in


def has_deft() -> bool:
    """Whether the data folder has a file of the French paper's own corpus."""
    return any((data_folder() / DEFT / file).exists() for file in DEFT_FILES)


def editions(name: str) -> list[str]:
    """The corpus and then its second choice, as far as they are open."""
    return [choice for choice in (name, CORPORA[name].second_choice or "") if choice in SOURCES]
