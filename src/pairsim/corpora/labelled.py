"""A named corpus or a user's file, made ready for one of the papers' experiments."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pairsim.corpora.catalogue import CORPORA
from pairsim.corpora.readers import Ratings
from pairsim.errors import DataError
from pairsim.evaluation.splits import train_and_test
from pairsim.pairs import pair_numbers

_FEWEST = 5  # distinct pairs with each label
_FORM = (
    "`pairsim run` takes no reading flags: give it columns named text_a, text_b, label (1 or 0) "
    "and, if you have one, split. For graded scores, see `pairsim analyse`."
)
_RATINGS_FORM = (
    "`pairsim run` takes no reading flags: give it columns named text_a and text_b, and a column "
    "of numbers for each annotator, such as rater_1 and rater_2."
)


class Labelled(NamedTuple):
    pairs: pd.DataFrame  # with `id`, `label` and a `split` that holds "train" and "test"
    notes: list[str]  # what a reader should be told; these may quote the user's text


def read_labelled(path: Path, seed: int, folds: int) -> Labelled:
    from pairsim.tools.reading.readers import read  # only a user's file needs them

    _require(path)
    try:
        reading = read(path, kind="labels")
    except DataError as error:
        if not error.advice:
            raise
        raise DataError(f"{error.without_advice} {_FORM}") from error
    pairs, notes = prepared(reading.data, str(path), seed, folds)
    facts = [f"{label}: {value}" for label, value in reading.facts]
    return Labelled(pairs, [*facts, *reading.warnings, *notes])


def read_rated(path: Path) -> Ratings:
    from pairsim.tools.reading.readers import read_ratings

    _require(path)
    try:
        return read_ratings(path)
    except DataError as error:
        if not error.advice:
            raise
        raise DataError(f"{error.without_advice} {_RATINGS_FORM}") from error


def _require(path: Path) -> None:
    if not path.exists():
        raise DataError(f"{path} is neither a file nor one of the corpora: {', '.join(CORPORA)}.")


def prepared(pairs: object, name: str, seed: int, folds: int) -> Labelled:
    """The pairs under their own split or, without one, under a seeded one."""
    if not isinstance(pairs, pd.DataFrame) or "label" not in pairs:
        raise DataError(f"{name} has no yes-or-no labels, which this experiment needs.")
    numbers = pd.Series(pair_numbers(pairs), pairs.index)
    distinct_labels = pairs["label"].groupby(numbers).first()
    rarer = min(distinct_labels.eq(0).sum(), distinct_labels.eq(1).sum())
    if rarer < max(folds, _FEWEST):
        raise DataError(
            f"{name} has {rarer} distinct pairs with its rarer label. The experiment needs "
            f"{_FEWEST}, and cross-validation one for each of its `folds`."
        )

    has_own_split = "split" in pairs and pairs["split"].str.casefold().nunique() > 1
    if has_own_split:
        train, test = train_and_test(name, pairs)
        train_word = pairs["split"][train].iloc[0]
        test_word = pairs["split"][test].iloc[0]
        note = f"Its own split is used: training on {train_word!r}, and testing on {test_word!r}."
    else:
        drawn = distinct_labels.groupby(distinct_labels).sample(frac=0.3, random_state=seed)
        test = numbers.isin(drawn.index)
        train = ~test
        note = (
            "It has no split into training and test pairs, so 30% are drawn for the test set "
            f"(seed {seed}), with the copies of a pair kept on one side."
        )
    if pairs["label"][train].nunique() < 2:
        raise DataError(f"{name}: every training pair has the same label.")

    notes = [note]
    seen = numbers[test].isin(numbers[train]).sum()
    if seen:
        notes.append(f"Test pairs that are also training pairs, which flatters a model: {seen:,}.")
    split = np.select([train, test], ["train", "test"], "dev")
    return Labelled(pairs.assign(split=split, id=_ids(pairs)), notes)


def _ids(pairs: pd.DataFrame) -> pd.Series | list[str]:
    """What to call each pair, so that its owner can find it in the file."""
    if "id" in pairs:
        return pairs["id"]
    if pairs["line"].is_unique:
        return [f"line {line}" for line in pairs["line"]]
    return [f"pair {number}" for number in range(1, len(pairs) + 1)]  # JSON on one line
