"""A named corpus or a user's file, made ready for one of the papers' experiments."""

from pathlib import Path
from typing import Any, Literal

import numpy as np
import pandas as pd

from pairsim.corpora.catalogue import CORPORA
from pairsim.errors import DataError
from pairsim.evaluation.copies import check_no_copies
from pairsim.evaluation.splits import train_and_test
from pairsim.pairs import pair_numbers

_FEWEST = 5  # distinct pairs with each label
_FORMS = {
    "labels": "columns named text_a, text_b, label (1 or 0) and, if you have one, split. For "
    "graded scores, see `pairsim analyse`.",
    "ratings": "columns named text_a and text_b, and a column of numbers for each annotator, such "
    "as rater_1 and rater_2.",
}


def read_file(path: Path, kind: Literal["labels", "ratings"]) -> tuple[Any, list[str]]:
    """A user's pairs or ratings, and what a reader should be told of how they were read."""
    from pairsim.tools.reading.readers import read  # only a user's file needs them

    if not path.exists():
        raise DataError(f"{path} is neither a file nor one of the corpora: {', '.join(CORPORA)}.")
    try:
        reading = read(path, kind=kind)
    except DataError as error:
        if not error.advice:
            raise
        advice = f"`pairsim run` takes no reading flags: give it {_FORMS[kind]}"
        raise DataError(f"{error.without_advice} {advice}") from error
    if kind == "labels" and "id" not in reading.data:  # so that its owner can find each pair
        reading.data["id"] = f"{reading.table.row_noun} " + reading.data["line"].astype(str)
    facts = [f"{label}: {value}" for label, value in reading.facts]
    return reading.data, [*facts, *reading.warnings]


def prepared(pairs: object, name: str, seed: int, folds: int) -> tuple[pd.DataFrame, str]:
    """The pairs with their own `split` or else a seeded one, and a note on which."""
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

    advice = "Delete them from one side, or delete the split column, and a split will be drawn."
    check_no_copies(name, pairs, [(np.flatnonzero(train), np.flatnonzero(test))], advice)
    split = np.select([train, test], ["train", "test"], "dev")
    return pairs.assign(split=split), note
