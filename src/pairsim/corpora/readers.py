"""The one way in for files of sentence pairs and of annotators' scores."""

import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from pairsim.corpora.decoding import check_limit
from pairsim.corpora.roles import assign_roles, check_annotators
from pairsim.corpora.table import DEFT, Options, Table, lines_in_words, read_table
from pairsim.corpora.values import MISSING, YES_NO, number, value
from pairsim.errors import DataError

_TEXTS = ["text_a", "text_b"]


@dataclass(frozen=True)
class Ratings:
    """`scores` is items by annotators, NaN where missing; `pairs` has the same index.

    Without sentences, `pairs` is None and the index holds the items' ids, if the file has any.
    `lines` gives the line on which each item first stands.
    """

    scores: pd.DataFrame
    pairs: pd.DataFrame | None
    lines: tuple[int, ...] = ()


def read_pairs(path: str | Path, **options: Any) -> pd.DataFrame:
    """Pairs from CSV, TSV, xlsx, JSON Lines or DEFT XML; `options` are the fields of `Options`.

    The columns are `text_a`, `text_b` and, where the file has them, `label` (0 or 1) or `score`,
    `id`, `split`, `id_a` and `id_b`. Raises `DataError`, and warns of any row that it leaves out.
    """
    table = assign_roles(read_table(path, Options(**options)))
    pairs = pairs_of(table)
    _warn(table)
    return pairs


def read_ratings(path: str | Path, **options: Any) -> Ratings:
    """Annotators' scores, a column for each annotator or a row for each score; as `read_pairs`."""
    table = assign_roles(read_table(path, Options(**options)))
    ratings = ratings_of(table)
    _warn(table)
    unscored = unscored_lines(ratings)
    if unscored and not table.form.startswith(DEFT):  # whose test pairs may have no scores
        warnings.warn(f"{table.path.name}: no scores on {lines_in_words(unscored)}.", stacklevel=2)
    return ratings


def unscored_lines(ratings: Ratings) -> list[int]:
    """The lines of the items that nobody scored."""
    return np.compress(ratings.scores.isna().all(axis=1), ratings.lines).tolist()


def _warn(table: Table) -> None:
    for what in table.left_out:
        warnings.warn(f"{table.path.name}: left out {what}.", stacklevel=3)


def sentences_in(table: Table) -> pd.DataFrame:
    """The sentences, with the other columns that stay text."""
    if not set(_TEXTS) <= set(table.roles):
        raise DataError(
            f"{table.path}: cannot tell which two columns hold the sentences. Name them with "
            f"--text-a and --text-b. {table.listing()}"
        )
    for role in _TEXTS:
        if not any(table.columns[table.roles[role]]):
            raise DataError(f"{table.path}: {table.name(table.roles[role])!r} has no sentences.")
    return _text_columns(table, [*_TEXTS, "id", "split", "id_a", "id_b"])


def _text_columns(table: Table, roles: list[str]) -> pd.DataFrame:
    return pd.DataFrame({r: table.columns[table.roles[r]] for r in roles if r in table.roles})


def pairs_of(table: Table) -> pd.DataFrame:
    pairs, roles = sentences_in(table), table.roles
    if "label" in roles:
        pairs["label"] = _labels(table, roles["label"]).astype(int)
    elif "mean" in roles and "score" not in roles:
        roles["score"] = roles.pop("mean")
    if "score" in roles:
        pairs["score"] = _scores(table, [roles["score"]], number)[:, 0]
    return pairs


def _convert(
    table: Table, column: int, meaning: Callable[[str], float | None], complaint: str
) -> np.ndarray:
    cells = table.columns[column]
    meanings = {cell: meaning(cell) for cell in dict.fromkeys(cells)}
    for cell, meant in meanings.items():
        if meant is None:
            what = (
                f"holds {cell!r:.60}, {complaint}" if cell else "is empty. Fill or delete the row."
            )
            raise table.error(cells.index(cell), f"{table.name(column)!r} {what}")
    return np.array([meanings[cell] for cell in cells], dtype=float)


def _labels(table: Table, column: int) -> np.ndarray:
    if table.options.positive is None:
        return _convert(
            table,
            column,
            lambda cell: meant if (meant := value(cell)) in (0, 1) else None,
            "an unknown label. Labels are 1/0, yes/no, true/false or oui/non. For two other "
            "labels, name the one that means yes with --positive; for graded scores, use --score.",
        )
    yes = str(table.options.positive).casefold()
    counts = pd.Series(table.columns[column]).str.casefold().value_counts()
    no = next((word for word in counts.index if word != yes and word not in MISSING), yes)
    return _convert(
        table,
        column,
        lambda cell: {no: 0.0, yes: 1.0}.get(cell.casefold()),
        f"which is neither {yes!r} (from --positive) nor {no!r:.60}. Two labels are allowed.",
    )


def _scores(table: Table, columns: list[int], meaning: Callable[[str], float | None]) -> np.ndarray:
    complaint = "which is not a number. Correct it, or choose columns with --score or --annotators."
    scores = np.column_stack([_convert(table, n, meaning, complaint) for n in columns])
    graded = not np.isin(scores[np.isfinite(scores)], (0, 1)).all()
    for n, column in enumerate(columns):
        cells, large = table.columns[column], (scores[:, n] >= 100).any()
        commas = [cell for cell in dict.fromkeys(cells) if "," in cell] if large else []
        if commas and all(re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) for cell in commas):
            cause = f"the comma in {commas[0]!r} could mark decimals or thousands. Remove it, or"
            raise table.error(cells.index(commas[0]), f"{cause} use a decimal point.")
        if graded and (words := [c for c in dict.fromkeys(cells) if c.casefold() in YES_NO]):
            cause = f"{table.name(column)!r} holds {words[0]!r} among graded scores. Correct it,"
            raise table.error(
                cells.index(words[0]), f"{cause} or choose columns with --annotators."
            )
    return scores


def is_long(table: Table) -> bool:
    """Whether each row is one annotator's rating."""
    has_rating = bool({"label", "score"} & set(table.roles))
    return "annotator" in table.roles and has_rating and not table.options.annotators


def ratings_of(table: Table) -> Ratings:
    has_sentences = set(_TEXTS) <= set(table.roles)
    items = sentences_in(table) if has_sentences else _text_columns(table, ["id"])
    if is_long(table):
        scores, items = _long(table, items)
        lines = [table.lines[row] for row in items.index]
    else:
        scores, lines = _wide(table), list(table.lines)
        for role in ("vote", "mean") if has_sentences else ():
            if role in table.roles:  # not needed for any analysis, so no reason to refuse a file
                items[role] = np.array([*map(value, table.columns[table.roles[role]])], dtype=float)
    if has_sentences:
        return Ratings(scores, items.reset_index(drop=True), tuple(lines))
    return Ratings(scores.set_axis(items["id"]) if "id" in items else scores, None, tuple(lines))


def _wide(table: Table) -> pd.DataFrame:
    if len(table.annotators) < 2:
        raise DataError(
            f"{table.path}: found no two annotators. Name their columns with --annotators or, if "
            f"each row is one rating, give --id, --annotator and --score. {table.listing()}"
        )
    scores = _scores(table, table.annotators, value)
    if not table.options.annotators:
        check_annotators(table, scores)
    names = [table.name(column) for column in table.annotators]
    if not any(table.header):
        names = [f"A{n}" for n in range(1, len(names) + 1)]
    if twice := [name for name in names if names.count(name) > 1]:
        raise DataError(f"{table.path}: two columns are named {twice[0]!r}. Rename one of them.")
    return pd.DataFrame(scores, columns=names)


def item_numbers(table: Table) -> np.ndarray:
    """Which item each row rates: by its id, unless there is none or it only numbers the rows."""
    rows = _text_columns(table, ["id", *_TEXTS])
    by_text = set(_TEXTS) <= set(rows) and ("id" not in rows or rows["id"].is_unique)
    return rows.groupby(_TEXTS if by_text else ["id"], sort=False).ngroup().to_numpy()


def _long(table: Table, items: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The scores, and the row of `items` on which each item first stands."""
    table.annotators, roles = [], table.roles
    if "id" not in items and "text_a" not in items:
        raise DataError(f"{table.path}: name the column of the items with --id. {table.listing()}")
    for role in ("id", "annotator"):
        if role in roles and "" in (cells := table.columns[roles[role]]):
            raise table.error(cells.index(""), f"{table.name(roles[role])!r} is empty. Fill it in.")
    item = item_numbers(table)
    for role in items.columns.intersection(_TEXTS):
        first = items[role].where(items[role] != "").groupby(item).transform("first").fillna("")
        if (differs := (items[role] != first) & (items[role] != "")).any():
            cause = "an earlier row has this id with another sentence. Correct it, or name the"
            raise table.error(differs.argmax(), f"{cause} column of the items with --id.")
        items[role] = first
    column = roles["score"] if "score" in roles else roles["label"]
    given = _labels(table, column) if table.options.positive else _scores(table, [column], value)
    person, names = pd.factorize(pd.Series(people := table.columns[roles["annotator"]]))
    spellings: dict[str, str] = {}
    for name in names:
        known = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if known != name:
            cause = f"{name!r} looks like {known!r}. Spell each annotator's name in one way."
            raise table.error(people.index(name), cause)
    check_limit(table.path, (item.max() + 1) * len(names), "cells")
    rated = pd.DataFrame({"item": item, "person": person, "score": given.ravel()}).dropna()
    if (again := rated.index[rated.duplicated(["item", "person"])]).size:
        _settle_repeats(table, again, (item == item[again[0]]) & (person == person[again[0]]))
    scores = rated.groupby(["item", "person"])["score"].mean().unstack()
    scores = scores.reindex(index=range(item.max() + 1), columns=range(len(names)))
    firsts = np.unique(item, return_index=True)[1]
    return pd.DataFrame(scores.to_numpy(float), columns=list(names)), items.iloc[firsts]


def _settle_repeats(table: Table, again: pd.Index, same: np.ndarray) -> None:
    if table.options.average_repeats:
        lines = lines_in_words([table.lines[row] for row in again])
        table.notes.append(f"Repeated ratings were averaged with the earlier ones: {lines}.")
        return
    first, second, choice = int(same.argmax()), again[0], "COLUMN=VALUE"
    for n, cells in enumerate(table.columns):
        if n not in table.roles.values() and cells[first] != cells[second] and len(set(cells)) < 10:
            choice = " or ".join(f"{table.header[n] or n + 1}={c:.40}" for c in sorted(set(cells)))
            break
    raise table.error(
        second,
        f"this annotator already rated this item on line {table.lines[first]}. Keep one kind of "
        f"row with --where {choice}; or give --average-repeats.",
    )
