"""The inputs that every estimator accepts: sentence pairs, their labels or scores, switches."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, TypeAlias, TypeVar
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from pairsim.errors import DataError

Item = TypeVar("Item")
Pairs: TypeAlias = pd.DataFrame | Sequence[Sequence[str]] | np.ndarray
_SPACES = re.compile(r"[\s\u200b\u2060\ufeff]")  # those of no width too


def sentences_of(X: Pairs) -> list[str]:
    """The sentences of n pairs as one list: the n first sentences, then the n second ones."""
    rows: Any = X
    if isinstance(X, pd.DataFrame):
        if not {"text_a", "text_b"} <= set(X.columns):
            raise DataError(f"X needs the columns text_a and text_b; it has {list(X.columns)}.")
        rows = zip(X["text_a"].tolist(), X["text_b"].tolist(), strict=True)
    elif not np.iterable(X):
        raise DataError(f"X must be a DataFrame or a sequence of pairs, not {type(X).__name__}.")
    first, second = [], []
    for position, pair in enumerate(rows):
        is_pair = isinstance(pair, tuple | list | np.ndarray) and len(pair) == 2
        if not (is_pair and isinstance(pair[0], str) and isinstance(pair[1], str)):
            raise DataError(f"Row {position} of X is not a pair of strings: {pair!r:.80}")
        first.append(str(pair[0]))
        second.append(str(pair[1]))
    if not first:
        raise DataError("X holds no pairs.")
    return first + second


def one_pair(pair: Any) -> list[tuple[str, str]]:
    """Two strings, or one row of a table of pairs, as a list of one pair."""
    if isinstance(pair, tuple) and hasattr(pair, "_asdict") and hasattr(pair, "text_a"):
        pair = pair._asdict()  # a row from `itertuples`
    if isinstance(pair, pd.Series) and "text_a" not in pair:
        pair = pair.tolist()
    if isinstance(pair, pd.Series | Mapping):
        pair = pd.DataFrame([pair])
    try:
        first, second = sentences_of(pair if isinstance(pair, pd.DataFrame) else [pair])
    except ValueError:
        raise DataError(
            f"Give one pair: two strings, or one row with text_a and text_b; not {pair!r:.80}"
        ) from None
    return [(first, second)]


def check_same_order(rows: object, values: object, names: str = "X and y") -> None:
    """Refuse two pandas objects, to be matched by position, whose indexes are in other orders."""
    tables = pd.Series | pd.DataFrame
    if not (isinstance(rows, tables) and isinstance(values, tables)):
        return
    if rows.index.equals(values.index) or Counter(rows.index) != Counter(values.index):
        return
    if isinstance(rows, pd.DataFrame) and isinstance(values, pd.Series):
        own_column = rows.get(values.name)
        if np.array_equal(own_column, values):
            return  # the table itself shows that the values are in step
    raise DataError(
        f"The indexes of {names} hold the same labels in another order, but rows are matched by "
        "position. To match by label, reorder the second with .loc[] and the index of the first. "
        "If the rows are already in step, pass the second with .to_numpy()."
    )


def check_switches(**switches: object) -> None:
    """Refuse what is not True, False, 1 or 0: Python would take the string "False" for true."""
    for name, value in switches.items():
        if not (isinstance(value, Real | np.bool_) and value in (0, 1)):
            raise DataError(f"{name} must be True or False, not {value!r}.")


def check_count(name: str, value: object, least: int) -> None:
    """Check that the value is a whole number, `least` or more."""
    if not isinstance(value, Integral) or int(value) < least:
        raise DataError(f"{name} must be a whole number from {least} up, not {value!r}.")


def check_cost(C: object) -> None:
    """Check that C is a valid cost for the SVM."""
    if C != "svmlight" and not (isinstance(C, Real) and 0 < float(C) < np.inf):
        raise DataError(f"C must be 'svmlight' or a positive number, not {C!r}.")


def check_seed(seed: object) -> None:
    """Check that the seed is in the range that all our libraries accept."""
    if not (isinstance(seed, Integral) and 0 <= int(seed) < 2**31):
        raise DataError(f"seed must be a whole number from 0 to 2,147,483,647, not {seed!r}.")


def as_list(X: Pairs) -> Pairs:
    """An iterator of pairs as a list, for code that reads its pairs more than once."""
    return list(X) if isinstance(X, Iterator) else X


def sentence_key(sentence: str) -> str:
    """A key that is equal for sentences that differ only in case, spaces or Unicode form.

    This is the project's one definition of "the same sentence".

    >>> sentence_key("It isn 't here . ") == sentence_key("it isn't HERE.")
    True
    """
    folded = normalize("NFKD", normalize("NFKD", sentence).casefold())
    return _SPACES.sub("", folded)


def pair_key(first: str, second: str) -> frozenset[str]:
    """A key that is equal for all copies of a pair: the same two sentences, in either order."""
    return frozenset([sentence_key(first), sentence_key(second)])


def pair_numbers(pairs: Pairs) -> np.ndarray:
    """One number for all copies of a pair, counted from 0 in the order of the rows."""
    keys = map(pair_key, *halves(sentences_of(pairs)))
    return pd.factorize(pd.Series(keys))[0]


def sentence_groups(X: Pairs) -> np.ndarray:
    """One number for all the pairs that a chain of shared sentences links."""
    numbers, _ = pd.factorize(pd.Series(map(sentence_key, sentences_of(X))))
    return chains(*np.split(numbers, 2))


def chains(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Row i links the numbers `first[i]` and `second[i]`. Give each row the number of its chain."""
    size = max(first.max(), second.max()) + 1
    links = coo_matrix((np.ones(len(first)), (first, second)), shape=(size, size))
    _, chain_of_number = connected_components(links, directed=False)
    return chain_of_number[first]


def seed_of(random_state: int | np.random.RandomState | None) -> int | None:
    """A whole number in place of a `RandomState`, for libraries that take no other seed."""
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    return random_state


def halves(items: Sequence[Item]) -> tuple[Sequence[Item], Sequence[Item]]:
    """The first and the second sentences, of anything in the order of `sentences_of`."""
    n_pairs = len(items) // 2
    return items[:n_pairs], items[n_pairs:]


def labels_of(y: ArrayLike, n_pairs: int) -> np.ndarray:
    """An array with a class label for each pair. There must be exactly two classes."""
    labels = _one_per_pair(y, n_pairs)
    n_classes = len(pd.unique(labels))
    if n_classes != 2:
        raise DataError(f"y must hold exactly two classes; it holds {n_classes}.")
    if labels.dtype == object:  # which scikit-learn takes for a target of unknown type
        return pd.Series(labels).infer_objects().to_numpy()
    return labels


def scores_of(y: ArrayLike, n_pairs: int, name: str = "y") -> np.ndarray:
    """An array with a finite number for each pair."""
    values = _one_per_pair(y, n_pairs, name)
    scores = pd.to_numeric(values, errors="coerce").astype(float)
    if not np.isfinite(scores).all():
        position = np.argmin(np.isfinite(scores))
        raise DataError(f"Row {position} of {name} is not a finite number: {values[position]}")
    return scores


def weights_of(X: object, sample_weight: ArrayLike | None, n_pairs: int) -> np.ndarray | None:
    """How much each pair of X counts, or None if all count alike."""
    if sample_weight is None:
        return None
    check_same_order(X, sample_weight, "X and sample_weight")
    weights = scores_of(sample_weight, n_pairs, "sample_weight")
    if weights.min() < 0 or not weights.any():
        raise DataError("sample_weight may hold no negative number, and not only zeros.")
    return weights


def _one_per_pair(given: ArrayLike, n_pairs: int, name: str = "y") -> np.ndarray:
    values = np.asarray(list(given) if isinstance(given, Iterator) else given)
    if values.shape != (n_pairs,):
        raise DataError(
            f"{name} needs one value for each of {n_pairs} pairs, not shape {values.shape}."
        )
    if pd.isna(values).any():
        raise DataError(f"Row {np.argmax(pd.isna(values))} of {name} is missing.")
    return values
