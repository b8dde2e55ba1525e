"""The ways of parting pairs into training and test sets. Every fold in the project is made here."""

from typing import TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn import model_selection

from pairsim.errors import DataError
from pairsim.evaluation.splits import train_and_test
from pairsim.pairs import (
    Pairs,
    check_count,
    check_same_order,
    check_switches,
    halves,
    pair_numbers,
    seed_of,
    sentence_groups,
    sentences_of,
)

Split: TypeAlias = tuple[np.ndarray, np.ndarray]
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
        With `text_a` and `text_b` and, if it has them, `label` and `split`.
    protocol : {"test", "folds", "grouped", "splits"}, default "test"
        ``"test"``
            The corpus's own `split` column: the first paper's Table 1. Dev rows stand in for
            whichever of train and test it lacks, and are otherwise in neither.
        ``"folds"``
            Ten shuffled folds, each with the same share of each label: its Tables 2 and 3.
        ``"grouped"``
            Ten folds that keep together all the pairs that shared sentences link, so that no
            model is tested on a sentence that it has met. Choose settings with this one.
        ``"splits"``
            Twenty random splits into 90% and 10%: the second paper's Table 3.

        All but the first use every row, and keep the copies of a pair on one side.
    folds : int, optional
        Another number of folds, or of random splits.
    repeats : int, default 1
        How many times to deal them, each time anew.
    random_state : int, RandomState or None, default 0
        The seed of the deal.
    groups : array-like, optional
        A value for each pair. Pairs with the same value stay on one side, in place of those
        that the protocol would keep together.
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
    check_same_order(pairs, groups, "pairs", "groups")
    if not isinstance(pairs, pd.DataFrame):
        first, second = halves(sentences_of(pairs))
        pairs = pd.DataFrame({"text_a": first, "text_b": second})
    if protocol == "test":
        if folds is not None or repeats != 1 or groups is not None:
            raise DataError('The protocol "test" is one fixed split: it takes no folds or repeats.')
        return [_own_split(pairs)]

    folds = _USUAL_FOLDS[protocol] if folds is None else folds
    check_count("folds", folds, least=1 if protocol == "splits" else 2)
    check_count("repeats", repeats, least=1)
    units = _units(pairs, protocol, groups)
    needed = 2 if protocol == "splits" else folds
    found = units.max() + 1
    if found < needed:
        raise DataError(
            f"The protocol {protocol!r} needs {needed} groups of pairs that may be parted, and "
            f"these pairs make {found}."
        )
    seed = seed_of(random_state)
    labels = pairs["label"].to_numpy() if "label" in pairs else None
    if labels is not None and pd.isna(labels).any():
        raise DataError(f"Row {pd.isna(labels).argmax()} of the pairs has no label.")
    if protocol == "folds":
        return _shuffled_folds(units, labels, folds, repeats, seed)
    if protocol == "grouped":
        return _grouped_folds(units, labels if stratify else None, folds, repeats, seed)
    return _random_splits(units, folds * repeats, seed)


def _own_split(pairs: pd.DataFrame) -> Split:
    if "split" not in pairs:
        raise DataError(
            'The protocol "test" needs a column split, with train and test. Without one, choose '
            '"grouped", "folds" or "splits".'
        )
    try:
        train, test = train_and_test("pairs", pairs)
    except DataError as error:
        raise DataError(f'{error} To cross-validate, choose the protocol "grouped".') from error
    return np.flatnonzero(train), np.flatnonzero(test)


def _units(pairs: pd.DataFrame, protocol: str, groups: ArrayLike | None) -> np.ndarray:
    """For each pair, a number from 0 that it shares with the pairs that must stay with it."""
    if groups is None:
        return sentence_groups(pairs) if protocol == "grouped" else pair_numbers(pairs)
    given = np.asarray(groups)
    if given.shape != (len(pairs),):
        raise DataError(f"groups needs one value for each of the {len(pairs)} pairs.")
    # `GroupKFold` numbers groups in sorted order, so doing the same gives its folds.
    numbers, _ = pd.factorize(given, sort=protocol == "grouped", use_na_sentinel=False)
    return numbers


def _shuffled_folds(
    units: np.ndarray, labels: np.ndarray | None, folds: int, repeats: int, seed: int | None
) -> list[Split]:
    _, first_rows = np.unique(units, return_index=True)
    options = {"n_splits": folds, "n_repeats": repeats, "random_state": seed}
    if labels is None:
        dealt = model_selection.RepeatedKFold(**options).split(first_rows)
    else:
        kinds = pd.factorize(labels[first_rows])[0]
        if np.bincount(kinds).max() < folds:
            raise DataError(f"{folds} folds need {folds} distinct pairs with one label.")
        dealt = model_selection.RepeatedStratifiedKFold(**options).split(first_rows, kinds)
    splits = []
    for _, held_units in dealt:
        is_held = np.isin(units, held_units)
        splits.append((np.flatnonzero(~is_held), np.flatnonzero(is_held)))
    return splits


def _grouped_folds(
    units: np.ndarray, labels: np.ndarray | None, folds: int, repeats: int, seed: int | None
) -> list[Split]:
    dealer = model_selection.GroupKFold if labels is None else model_selection.StratifiedGroupKFold
    splits = []
    for repeat in range(repeats):
        own_seed = None if seed is None else seed + repeat
        dealt = dealer(folds, shuffle=True, random_state=own_seed).split(units, labels, units)
        # Evening out the labels of a few large groups can leave a fold empty.
        splits += [(train, test) for train, test in dealt if len(test)]
    return splits


def _random_splits(units: np.ndarray, count: int, seed: int | None) -> list[Split]:
    """`ShuffleSplit` over units. `GroupShuffleSplit` sorts the rows, which changes a forest."""
    rows_by_unit = np.argsort(units, kind="stable")
    ends_of_units = np.bincount(units).cumsum()
    members = np.split(rows_by_unit, ends_of_units[:-1])

    def rows_of(chosen: np.ndarray) -> np.ndarray:
        return np.concatenate([members[unit] for unit in chosen])

    dealt = model_selection.ShuffleSplit(count, test_size=0.1, random_state=seed).split(members)
    return [(rows_of(train), rows_of(test)) for train, test in dealt]
