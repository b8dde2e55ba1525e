"""Who gave which cell to which item, for each layout that a table of ratings can have."""

from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pairsim.corpora.deft import listed_scores
from pairsim.similarity.column_names import is_a_sentence, names_an_id, outside_the_series
from pairsim.tools.reading import names
from pairsim.tools.reading.cells import Table
from pairsim.tools.reading.names import ANNOTATOR, TEXTS, WHO, is_named
from pairsim.tools.reading.options import AS_IS, Options, Scale, check_limit
from pairsim.tools.reading.roles import (
    TARGETS,
    Roles,
    columns_of_ratings,
    named_roles,
    without_summaries,
)
from pairsim.tools.reading.sheets import Sheet
from pairsim.tools.reading.values import ERROR_CELL, id_key, unwrapped

NAME_THEM = "Name the annotators' columns with --annotators."
IF_LONG = "If each row is one rating, give --id, --annotator and --score."
IF_SIDEWAYS = "If each row is one annotator and each column an item, give --row-per-annotator."
RESHAPE = "The manual shows how to reshape a DataFrame and read that."
MOSTLY_DISTINCT = 0.9  # with a larger share of distinct items, the rows are no study of agreement
# Where each score comes with its annotator's name, the table's shape and names raise no doubt.
NAMED_PEOPLE = ("orientation", "layout", "name")
_CHOSEN_PEOPLE = (*NAMED_PEOPLE, "column", "derived")


class ScoreColumn(NamedTuple):
    """A column of ratings. `item` and `person` are one number for all its rows, or one for each."""

    table: Table
    column: int
    item: Any
    person: Any


@dataclass
class RatingCells:
    """The cells that hold ratings. `items` has a row for each item; `people` are the annotators.

    `comments` are each an item's number, an annotator's name and a text. `settled` are the kinds
    of `table_checks.Doubt` that the layout or the flags already answer.
    """

    items: Roles
    people: list[str]
    score_columns: list[ScoreColumn]
    comments: list[tuple[int, str, str]] = field(default_factory=list)
    unnamed: bool = False
    warnings: list[str] = field(default_factory=list)
    settled: tuple[str, ...] = NAMED_PEOPLE
    # Only if there is a sheet for each annotator:
    sheets: dict[str, Sheet] = field(default_factory=dict)
    allowed: Scale | None = None

    @property
    def scale(self) -> Scale | None:
        """The scale that --scale gives, or else the one that the sheets allow."""
        return self.items.options.scale or self.allowed


def rating_cells(roles: Roles) -> RatingCells:
    """The ratings of a table with a row for each rating, or a column for each annotator."""
    if is_long(roles):
        return _from_long(roles)
    table, options = roles.table, roles.options
    if not options.annotators:
        _check_is_wide(roles)
    roles.drop("label", "score", "annotator")
    columns, unnamed = roles.annotators, len(roles.annotators) == 1
    if unnamed:  # the one column holds a list of scores, by nobody in particular
        lists = list(map(listed_scores, table.columns[columns[0]]))
        check_limit(table.place, max(map(len, lists)) * len(lists), "cells")
        places = list(map(list, zip_longest(*lists, fillvalue="")))
        if len(places) < 2:
            raise table.refusal("--annotators needs two columns, or one that holds lists.")
        table = replace(table, header=[table.name(columns[0])] * len(places), columns=places)
        columns = list(range(len(places)))
    people = [table.name(column) for column in columns]
    if unnamed or not any(table.header):
        people = [f"A{place + 1}" for place in range(len(columns))]
    rows = np.arange(len(table.lines))
    score_columns = [ScoreColumn(table, column, rows, n) for n, column in enumerate(columns)]
    settled: tuple[str, ...] = ()
    if options.annotators or table.format == "DEFT":
        settled = _CHOSEN_PEOPLE
    elif options.id or roles.has(*TEXTS):
        settled = ("orientation",)
    comments = _comments(roles, rows)
    return RatingCells(roles, people, score_columns, comments, unnamed, settled=settled)


def _comments(roles: Roles, item: np.ndarray) -> list[tuple[int, str, str]]:
    rows = zip(item.tolist(), roles.cells("annotator"), roles.cells("comment"), strict=True)
    return [(number, who, text) for number, who, cell in rows if cell and (text := unwrapped(cell))]


def _check_is_wide(roles: Roles) -> None:
    """Refuse a table whose rows may not be items, or that has no two columns of annotators."""
    table = roles.table
    people = [table.header[column] for column in roles.annotators]
    if table.own == "disputes":
        cause = "this is a list of disputes: it lacks every item on which the annotators agree."
        raise table.refusal(cause, "Analyse their own scores, and give this file to --adjudicated.")
    if table.own == "gold" and not people:
        raise table.refusal("this is a gold file, without its annotators' scores.")
    rows = zip(*(table.columns[column] for column in roles.annotators), strict=True)
    if len(people) > 1 and max(sum(map(bool, row)) for row in rows) == 1:
        cause = "no row has two scores, as when each point of the scale has a column."
        raise table.refusal(cause, RESHAPE)
    check_for_raters(roles)
    if len(people) < 2:
        raise table.refusal(
            "found fewer than two annotators.",
            f"{NAME_THEM} Ratings in words need --order (lowest first), --positive, or --nominal "
            f"if they have no order. {IF_LONG}",
        )
    if roles.options.as_is or all(is_named(name, ANNOTATOR) for name in people):
        return
    if any(is_named(name, WHO) and table.repeats(c) for c, name in enumerate(table.header)):
        raise table.refusal("the rows look like one rating each.", f"{IF_LONG} {AS_IS}")
    first = table.used()[0]
    is_turned = (
        is_named(table.header[first], f"{WHO}|{names.RESPONDENT}|{names.TIME}")
        or all(is_named(cell, names.RATER) for cell in table.columns[first][:20])
        or all(is_named(name, names.QUESTION) or is_a_sentence(name) for name in people)
    )
    if is_turned and not (roles.options.id or roles.has(*TEXTS)):
        advice = f"{IF_SIDEWAYS} If each row is an item, name its column with --id. {AS_IS}"
        raise table.refusal("the rows may be people, as in the answers to a form.", advice)
    if roles.has("score") and table.header[roles.of["score"]] == "Sim":
        raise table.refusal("'Sim' may be an annotator, or a similarity.", f"{NAME_THEM} {AS_IS}")


def check_for_raters(roles: Roles) -> None:
    """Refuse a table whose items repeat, if a column with an unknown role may say who rated."""
    table, n_rows = roles.table, len(roles.table.lines)
    if roles.has("id") or roles.has(*TEXTS):
        items = item_numbers(roles).tolist()
    else:  # without names, three columns may be an item, an annotator and a score
        is_unnamed = not any(table.header) and len(table.header) < 4
        items = table.columns[0] if is_unnamed else table.lines
    if roles.options.as_is or len(set(items)) >= MOSTLY_DISTINCT * n_rows:
        return
    for column in table.used():
        cells = table.columns[column]
        if len(set(cells)) <= n_rows / 2 and len(set(zip(items, cells, strict=True))) == n_rows:
            raise table.refusal(
                "the rows look like one rating each: the items repeat, each time with another "
                f"{table.name(column)!r}.",
                f"{IF_LONG} If not, name the column to analyse with --label or --score. {AS_IS}",
            )


def is_long(roles: Roles) -> bool:
    has_rating = roles.first_of("label", "score") or len(roles.annotators) == 1
    return roles.has("annotator") and bool(has_rating) and not roles.options.annotators


def item_numbers(roles: Roles) -> np.ndarray:
    """Which item each row rates: by its id, unless there is none or it only numbers the rows."""
    if not roles.has("id") or (roles.has(*TEXTS) and not roles.table.repeats(roles.of["id"])):
        return pd.factorize(pd.Series(list(zip(*map(roles.cells, TEXTS), strict=True))))[0]
    as_spelt, ids = pd.factorize(pd.Series(roles.cells("id")))
    keys = ids.map(id_key)
    if keys.is_unique:
        return as_spelt
    # 1 and 1.0 are one item, unless an annotator has rated both.
    joined = pd.factorize(keys)[0][as_spelt]
    rows = pd.DataFrame({"item": joined, "spelling": as_spelt, "who": roles.cells("annotator")})
    return as_spelt if rows.drop_duplicates().duplicated(["item", "who"]).any() else joined


def _from_long(roles: Roles) -> RatingCells:
    table = roles.table
    target = roles.first_of("score", "label")
    column = roles.of[target] if target else roles.annotators[0]
    roles.drop(*TARGETS)
    roles.of["score"], roles.annotators = column, []
    has_items = roles.has("id") and (roles.options.id or table.repeats(roles.of["id"]))
    if not (has_items or roles.has(*TEXTS)):  # an id that numbers the rows gives way
        like_ids = [column for column in roles.free() if names_an_id(table.header[column])]
        ids = list(filter(table.repeats, roles.free("|".join(names.NAMES["id"])) or like_ids))
        if len(ids) != 1:
            advice = "Name the items' column, or columns, with --id."
            raise table.refusal("cannot tell which item each row rates.", advice)
        roles.of["id"] = ids[0]
    for role in filter(roles.has, ("id", "annotator")):
        for cell in dict.fromkeys(roles.cells(role)):
            if not cell or ERROR_CELL.fullmatch(cell):
                cause = f"{table.name(roles.of[role])!r} is {cell or 'empty'}. Fill it in."
                raise table.error(roles.cells(role).index(cell), cause)

    item = item_numbers(roles)
    person, people = pd.factorize(pd.Series(roles.cells("annotator")))
    # What describes an item comes from whichever of its rows has it.
    columns = list(table.columns)
    of_the_item = filter(roles.has, (*TEXTS, "split", "group", "document"))
    described = [roles.of[role] for role in of_the_item]
    for other in described + roles.compared:
        cells = pd.Series(columns[other]).replace("", None)
        first = cells.groupby(item).transform("first")
        if (differs := cells.notna() & (cells != first)).any():
            raise table.error(
                int(differs.argmax()),
                f"an earlier row has this item with another {table.name(other)!r}. Correct it.",
                "Or name all the columns that tell the items apart with --id.",
            )
        columns[other] = first.fillna("").tolist()
    items = replace(table, columns=columns).only(np.unique(item, return_index=True)[1].tolist())
    score_columns = [ScoreColumn(table, column, item, person)]
    return RatingCells(
        replace(roles, table=items), list(people), score_columns, _comments(roles, item)
    )


def has_a_row_per_annotator(table: Table, options: Options) -> bool:
    """Whether the flag or the names say so: columns item1, item2, or a row for each `rater`."""
    over_scores = "|".join([ANNOTATOR, *names.NAMES["score"], *names.NAMES["label"]])
    has_other_flags = options.annotators or options.id or options.label or options.score
    if options.row_per_annotator or has_other_flags or Roles(table, options).free(over_scores):
        return options.row_per_annotator
    first, *others = table.used()
    if is_named(table.header[first], WHO) and not table.repeats(first):
        return len(columns_of_ratings(Roles(table, options, {"annotator": first}))) > 2
    return sum(is_named(table.header[column], names.ITEM) for column in others) > 2


def from_rows(table: Table, options: Options) -> RatingCells:
    """The ratings of a table with a row for each annotator, whose columns are the items."""
    roles = named_roles(table, options)
    roles.drop(*(role for role in names.NAMES if role != "annotator"))
    rated = columns_of_ratings(roles)
    first = [column for column in table.used()[:1] if column not in rated]
    for column in roles.free(f"{WHO}|{names.RESPONDENT}") + first:
        if not (table.repeats(column) or is_named(table.header[column], names.TIME)):
            roles.of.setdefault("annotator", column)
    if not roles.annotators:
        roles.annotators = _columns_of_items(roles)
    people = [name or table.where([row]) for row, name in enumerate(roles.cells("annotator"))]
    ids = [table.name(column) for column in roles.annotators]
    items = replace(
        table,
        description=f"{table.description}, a row for each annotator",
        header=["the names of the columns"],
        columns=[ids],
        lines=table.lines[:1] * len(ids),
        notes=roles.not_used(),
        row_noun="column",
        row_names=list(map(repr, ids)),
    )
    rows = np.arange(len(people))
    score_columns = [
        ScoreColumn(table, column, item, rows) for item, column in enumerate(roles.annotators)
    ]
    return RatingCells(Roles(items, options, {"id": 0}), people, score_columns)


def _columns_of_items(roles: Roles) -> list[int]:
    """The columns of ratings in a table with a row for each annotator."""
    table = roles.table
    columns = without_summaries(roles, columns_of_ratings(roles))
    if not columns:
        raise table.refusal("no column holds scores.", "For words, give --order or --nominal.")
    items = [table.header[column] for column in columns]
    short = [name for name in items if not is_a_sentence(name)]
    # Such as Status beside q1 to q20, or Age among the questions of a form.
    odd = outside_the_series(items) + (short if len(short) < len(items) / 5 else [])
    if odd and not roles.options.as_is:
        raise table.refusal(
            f"the column {odd[0]!r:.60} is unlike the others, and may be no item.",
            f"Delete it, or give the numbers of the items' columns with --annotators. {AS_IS}",
        )
    return columns
