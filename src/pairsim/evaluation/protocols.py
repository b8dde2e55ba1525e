"""The ways to split pairs into training and test sets. Every fold in the project is made here."""

from __future__ import annotations

from collections import Counter

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import model_selection

from pairsim.errors import DataError
from pairsim.evaluation.comparison import checked_values
from pairsim.evaluation.copies import check_no_copies
from pairsim.evaluation.splits import Split, train_and_test
from pairsim.pairs import (
    Pairs,
    chains,
    check_count,
    check_same_order,
    check_switches,
    halves,
    pair_numbers,
    seed_of,
    sentence_groups,
    sentence_key,
    sentences_of,
)

_USUAL_FOLDS = {"folds": 10, "grouped": 10, "splits": 20}
PROTOCOLS = ("test", *_USUAL_FOLDS)


def protocol_splits(
    pairs: Pairs,
    protocol: str = "test",
    folds: int | None = None,
    repeats: int = 1,
    random_state: int | np.random.RandomState | None = 0,
    *,
    groups: ArrayLike | None = None,
    stratify: bool = False,
) -> list[Split]:
    """The training and test rows under one of the papers' protocols.

    Parameters
    ----------
    pairs : DataFrame or sequence of pairs
        With `text_a` and `text_b` and, if it has them, `label`, `split` and `group`.
    protocol : {"test", "folds", "grouped", "splits"}, default "test"
        ``"test"``
            The corpus's own `split` column: the first paper's Table 1. Dev rows stand in for
            whichever of train and test it lacks, and are otherwise in neither. Test pairs that
            are copies of training pairs are refused, but for the few that a named corpus was
            published with.
        ``"folds"``
            Ten shuffled folds, each with the same share of each label: its Tables 2 and 3.
        ``"grouped"``
            Ten folds that keep together the pairs that share a sentence or have the same `group`,
            so that no test sentence or group occurs in training. Choose settings with this one.
            A chain of shared sentences that would fill two folds is refused.
        ``"splits"``
            Twenty random splits into 90% and 10%: the second paper's Table 3.

        All but the first use every row, and keep the copies of a pair on one side. A copy has
        the same two sentences in either order, whatever their case, spaces and Unicode form.
    folds : int, optional
        Another number of folds, or of random splits.
    repeats : int, default 1
        How many times to repeat the protocol, each time with a new shuffle.
    random_state : int, RandomState or None, default 0
        The seed of the shuffles.
    groups : array-like, optional
        A value for each pair. Pairs with the same value stay on one side, in place of those
        that share a sentence. Groups that hold copies of one pair are joined.
    stratify : bool, default False
        Whether ``"grouped"`` also evens out the labels between its folds.

    Returns
    -------
    list of (ndarray, ndarray)
        The positions of the training rows and of the test rows. scikit-learn takes the list
        as `cv`.

    See Also
    --------
    evaluate : Train and score models under a protocol.

    Examples
    --------
    >>> from pairsim import load_corpus, protocol_splits
    >>> pairs = load_corpus("sample-en")
    >>> folds = protocol_splits(pairs, "folds")
    >>> train, test = folds[0]
    >>> len(folds), len(train), len(test)
    (10, 216, 24)
    """
    if not isinstance(protocol, str) or protocol not in PROTOCOLS:
        raise DataError(f"protocol must be one of {', '.join(PROTOCOLS)}, not {protocol!r:.60}.")
    check_switches(stratify=stratify)
    check_same_order(pairs, groups, "pairs and groups")
    if not isinstance(pairs, pd.DataFrame):
        first, second = halves(sentences_of(pairs))
        pairs = pd.DataFrame({"text_a": first, "text_b": second})
    if protocol == "test":
        if folds is not None or repeats != 1 or groups is not None:
            raise DataError('The protocol "test" is one fixed split: it takes no folds or repeats.')
        return _own_split(pairs)

    folds = _USUAL_FOLDS[protocol] if folds is None else folds
    check_count("folds", folds, least=1 if protocol == "splits" else 2)
    check_count("repeats", repeats, least=1)
    # Pairs that must stay together share a number: they are one unit.
    if groups is not None:
        units = _joined(np.asarray(groups), pair_numbers(pairs), sort=protocol == "grouped")
    elif protocol == "grouped":
        units = _linked(pairs, largest_share=np.clip(2 / folds, 0.2, 0.5))
    else:
        units = pair_numbers(pairs)
    needed = 2 if protocol == "splits" else folds
    if units.max() + 1 < needed:
        raise DataError(
            f"The protocol {protocol!r} needs {needed} separate groups of pairs, and "
            f"these pairs make {units.max() + 1}. Give more pairs, or fewer folds."
        )
    seed = seed_of(random_state)
    labels = checked_values("the labels", pairs["label"]) if "label" in pairs else None
    if protocol == "folds":
        return _shuffled_folds(units, labels, folds, repeats, seed)
    if protocol == "grouped":
        return _grouped_folds(units, labels if stratify else None, folds, repeats, seed)
    return random_splits(units, folds * repeats, seed)


def _own_split(pairs: pd.DataFrame) -> list[Split]:
    advice = 'To cross-validate, choose the protocol "grouped".'
    if "split" not in pairs:
        raise DataError(f'The protocol "test" needs a column split, with train and test. {advice}')
    try:
        train, test = train_and_test("pairs", pairs)
    except DataError as error:
        raise DataError(f"{error} {advice}") from error
    splits = [(np.flatnonzero(train), np.flatnonzero(test))]
    how_to_drop = "Drop them from the test set: pairsim.evaluation.drop_test_copies(pairs)."
    check_no_copies("pairs", pairs, splits, how_to_drop)
    return splits


def _linked(pairs: pd.DataFrame, largest_share: float) -> np.ndarray:
    """One number for all the pairs that shared sentences, or the column `group`, link."""
    units = sentence_groups(pairs)
    if "group" in pairs:
        units = _joined(pairs["group"].to_numpy(), units, sort=True)
        if units.max() + 1 >= pairs["group"].nunique():
            return units  # no sentence links two groups, and their sizes are the user's choice
    advice = 'Drop its pairs or, if new pairs will have these sentences too, choose "folds".'
    check_longest_chain("pairs", pairs, units, largest_share, advice)
    return units


def _joined(groups: np.ndarray, units: np.ndarray, sort: bool) -> np.ndarray:
    """A number for each group. Groups that hold rows of the same unit get the same number."""
    if groups.shape != units.shape:
        raise DataError(f"groups needs one value for each of the {len(units)} pairs.")
    # `GroupKFold` numbers groups in sorted order, so doing the same gives its folds.
    numbers, distinct = pd.factorize(groups, sort=sort, use_na_sentinel=False)
    return chains(numbers, len(distinct) + units)


def check_longest_chain(
    place: object, pairs: pd.DataFrame, units: np.ndarray, share: float, advice: str
) -> None:
    """Refuse a unit with more than this `share` of the pairs: folds count equally in a mean."""
    chain = pairs[units == np.bincount(units).argmax()]
    if len(chain) > max(2, share * len(pairs)):
        sentences = sentences_of(chain)
        keys = list(map(sentence_key, sentences))
        ((most_frequent, count),) = Counter(keys).most_common(1)
        raise DataError(
            f"{place}: shared sentences link {len(chain):,} of the {len(pairs):,} pairs, too many "
            f"for one fold. The most frequent sentence occurs {count:,} times: "
            f"{sentences[keys.index(most_frequent)]!r:.200}. {advice}"
        )


def _shuffled_folds(
    units: np.ndarray, labels: np.ndarray | None, folds: int, repeats: int, seed: int | None
) -> list[Split]:
    _, first_rows = np.unique(units, return_index=True)
    options = {"n_splits": folds, "n_repeats": repeats, "random_state": seed}
    if labels is None:
        parts = model_selection.RepeatedKFold(**options).split(first_rows)
    else:
        kinds = pd.factorize(labels[first_rows])[0]
        if np.bincount(kinds).max() < folds:
            raise DataError(f"{folds} folds need {folds} distinct pairs with one label.")
        parts = model_selection.RepeatedStratifiedKFold(**options).split(first_rows, kinds)
    masks = (np.isin(units, test_units) for _, test_units in parts)
    return [(np.flatnonzero(~is_test), np.flatnonzero(is_test)) for is_test in masks]


def _grouped_folds(
    units: np.ndarray, labels: np.ndarray | None, folds: int, repeats: int, seed: int | None
) -> list[Split]:
    splitter = (
        model_selection.GroupKFold if labels is None else model_selection.StratifiedGroupKFold
    )
    splits = []
    for repeat in range(repeats):
        own_seed = None if seed is None else seed + repeat
        parts = splitter(folds, shuffle=True, random_state=own_seed).split(units, labels, units)
        # Evening out the labels of a few large groups can leave a fold empty.
        splits += [(train, test) for train, test in parts if len(test)]
    return splits


def random_splits(units: np.ndarray, count: int, seed: int | None) -> list[Split]:
    """Splits into 90% and 10% of the units, which are numbered from 0.

    `GroupShuffleSplit` would sort the rows, which changes a forest.
    """
    members = pd.Series(units).groupby(units).indices

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        return np.concatenate([members[unit] for unit in chosen])

    splitter = model_selection.ShuffleSplit(count, test_size=0.1, random_state=seed)
    return [(rows_of(train), rows_of(test)) for train, test in splitter.split(list(members))]
