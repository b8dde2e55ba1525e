"""A table with a row for each rating, gathered into items by annotators."""

from dataclasses import replace
from unicodedata import normalize

import numpy as np
import pandas as pd

from pairsim.tables.grid import lines_in_words
from pairsim.tables.names import NAMES, is_named, names_an_id
from pairsim.tables.options import Options
from pairsim.tables.roles import TEXTS, Roles
from pairsim.tables.table import Table


def with_item_ids(table: Table, roles: Roles, options: Options) -> Roles:
    """An `id` that only numbers the rows gives way to the sentences, or to an id that repeats."""
    if options.id or roles.has(*TEXTS) or (roles.has("id") and _repeats(table, roles.of["id"])):
        return roles
    free = [n for n in roles.free(table) + roles.annotators if _repeats(table, n)]
    ids = [n for n in free if is_named(table.header[n], "|".join(NAMES["id"]))]
    ids = ids or [n for n in free if names_an_id(table.header[n])]
    if len(ids) != 1:
        raise table.refusal("found no item that was rated twice. Name the items' column with --id.")
    return replace(roles, of=roles.of | {"id": ids[0]})


def _repeats(table: Table, column: int) -> bool:
    return len(set(table.columns[column])) < len(table.lines)


def item_numbers(table: Table, roles: Roles) -> np.ndarray:
    """Which item each row rates."""
    by_id = roles.has("id") and (_repeats(table, roles.of["id"]) or not roles.has(*TEXTS))
    keys = zip(*(table.columns[roles.of[r]] for r in (["id"] if by_id else TEXTS)), strict=True)
    return pd.factorize(pd.Series(list(keys)))[0]


def gathered(
    table: Table, roles: Roles, given: np.ndarray, options: Options, most_dense: int
) -> tuple[pd.DataFrame, Table]:
    """The scores, sparse if they thinly fill over `most_dense` cells, and a row for each item."""
    for role in ("id", "annotator"):
        if roles.has(role) and "" in (cells := table.columns[roles.of[role]]):
            raise table.error(
                cells.index(""), f"{table.name(roles.of[role])!r} is empty. Fill it in."
            )
    item, columns, notes = item_numbers(table, roles), list(table.columns), table.notes
    for n in (roles.of[role] for role in TEXTS if roles.has(*TEXTS)):
        texts = pd.Series(columns[n])
        first = texts.where(texts != "").groupby(item).transform("first").fillna("")
        if (differs := (texts != first) & (texts != "")).any():
            cause = "an earlier row has this id with another sentence. Correct it, or name the"
            raise table.error(differs.argmax(), f"{cause} column of the items with --id.")
        columns[n] = first.tolist()
    person, names = _people(table, table.columns[roles.of["annotator"]])
    rated = pd.DataFrame({"item": item, "person": person, "score": given}).dropna()
    if (again := rated.index[rated.duplicated(["item", "person"])]).size:
        if not options.average_repeats:
            same = (item == item[again[0]]) & (person == person[again[0]])
            raise table.error(again[0], _repeated(table, roles, same.argmax(), again[0]))
        lines = lines_in_words([table.lines[row] for row in again])
        notes += (f"Repeated ratings were averaged with the earlier ones: {lines}.",)
    rated = rated.groupby(["item", "person"], as_index=False).mean()
    items = replace(table, columns=columns, notes=notes).only(
        np.unique(item, return_index=True)[1].tolist()
    )
    return _spread(rated, len(items.lines), names, most_dense), items


def _people(table: Table, cells: list[str]) -> tuple[np.ndarray, list[str]]:
    person, names = pd.factorize(pd.Series(cells))
    spellings: dict[str, str] = {}
    for name in names:
        known = spellings.setdefault(normalize("NFKC", name).casefold().rstrip("."), name)
        if known != name:
            cause = f"{name!r} looks like {known!r}. Spell each annotator's name in one way."
            raise table.error(cells.index(name), cause)
    return person, list(names)


def _repeated(table: Table, roles: Roles, first: int, second: int) -> str:
    choice = "COLUMN=VALUE"
    for n, cells in enumerate(table.columns):
        if n not in roles.of.values() and cells[first] != cells[second] and len(set(cells)) < 10:
            choice = " or ".join(f"{table.header[n] or n + 1}={c:.40}" for c in sorted(set(cells)))
            break
    return (
        f"this annotator already rated this item on line {table.lines[first]}. Keep one kind of "
        f"row with --where {choice}; or give --average-repeats."
    )


def _spread(rated: pd.DataFrame, items: int, names: list[str], most_dense: int) -> pd.DataFrame:
    shape, places = (items, len(names)), (rated["item"], rated["person"])
    if items * len(names) <= max(most_dense, 4 * len(rated)):
        scores = np.full(shape, np.nan)
        scores[places] = rated["score"]
        return pd.DataFrame(scores, columns=names)
    from scipy.sparse import csc_matrix  # slow to import

    # Which value stands for an empty cell depends on pandas' version, so it is set here.
    table = pd.DataFrame.sparse.from_spmatrix(
        csc_matrix((rated["score"], places), shape), columns=names
    )
    return pd.DataFrame(
        {
            name: pd.arrays.SparseArray(column.array.sp_values, column.array.sp_index, np.nan)
            for name, column in table.items()
        }
    )
