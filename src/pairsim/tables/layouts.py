"""Tables of ratings in other layouts, turned into a row an item and a column an annotator."""

from dataclasses import replace

from pairsim.errors import DataError
from pairsim.tables import names
from pairsim.tables.limits import check_limit
from pairsim.tables.names import is_named
from pairsim.tables.options import Options
from pairsim.tables.roles import Roles
from pairsim.tables.scores import scores_in
from pairsim.tables.table import Table
from pairsim.tables.values import holds_values, listed_scores, words_of

_SIDEWAYS = "If each row is one annotator and each column an item, give --row-per-annotator."


def has_a_row_per_annotator(table: Table, options: Options) -> bool:
    """Whether the names say so: columns such as item1 and item2, or a row for each `rater`."""
    first, *others = table.used()
    usual = "|".join([names.ANNOTATOR, *names.NAMES["score"], *names.NAMES["label"]])
    is_flagged = options.annotators or options.id or options.label or options.score
    if is_flagged or any(is_named(table.header[n], usual) for n in others):
        return False
    is_unique = len(set(table.columns[first])) == len(table.lines)
    are_items = sum(is_named(name, names.ITEM) for name in table.header) > 2
    are_numbers = sum(map(holds_values, table.columns)) > 2
    return is_unique and are_numbers and (are_items or is_named(table.header[first], names.WHO))


def turned(table: Table, options: Options) -> Table:
    """A table with a row for each annotator, on its side. Its first column holds the items' ids."""
    header, used = table.header, table.used()
    words = words_of(options, table.columns)
    if options.annotator:
        who = [table.find(options.annotator, "--annotator")]
    else:
        who = [
            n for n in used if is_named(header[n], f"{names.WHO}|(your)?name|nom|email(address)?")
        ]
        who += [
            n
            for n in used[:1]
            if not (holds_values(table.columns[n]) or is_named(header[n], names.TIME))
        ]
    items = [table.find(name, "--annotators") for name in options.annotators or ()] or [
        n
        for n in used
        if n not in who
        and holds_values(table.columns[n], words)
        and (header[n].count(" ") > 1 or not names.names_no_rating(header[n]))
    ]
    kept = [n for n in items if n is not None]
    if not kept:
        raise table.refusal("no column holds scores. For ratings in words, give --order.")
    scores_in(table, kept, words, options)  # while a bad cell still has its own line
    people = next((table.columns[n] for n in who if n is not None and all(table.columns[n])), None)
    unused = ", ".join(
        table.name(n) for n in used if n not in kept and table.columns[n] is not people
    )
    return replace(
        table,
        description=f"{table.description}, a row for each annotator",
        header=["id", *(people or (f"line {line}" for line in table.lines))],
        columns=[
            [*map(table.name, kept)],
            *map(list, zip(*(table.columns[n] for n in kept), strict=True)),
        ],
        lines=table.lines[:1] * len(kept),
        notes=(*table.notes, f"Columns not used: {unused or 'none'}."),
    )


def unlisted(table: Table, column: int) -> tuple[Table, list[int]]:
    """With a column for each place in the lists of scores that one column holds."""
    lists = [listed_scores(cell) for cell in table.columns[column]]
    width, start = max(map(len, lists)), len(table.columns)
    check_limit(table.place, width * len(lists), "cells")
    places = [[given[n] if n < len(given) else "" for given in lists] for n in range(width)]
    header = table.header + [f"A{n}" for n in range(1, width + 1)]
    return replace(table, header=header, columns=table.columns + places), [
        *range(start, start + width)
    ]


def check_wide(table: Table, roles: Roles, options: Options) -> list[str]:
    """Refuse, or tell of, a table whose rows do not look like items."""
    people, rows = [table.header[n] for n in roles.annotators], len(table.lines)
    if all(is_named(name, names.ANNOTATOR) for name in people):
        return []
    told, ids = [], table.columns[roles.of["id"]] if roles.has("id") else range(rows)
    keys = (set(zip(ids, table.columns[n], strict=True)) for n in roles.annotators)
    if 2 * len(set(ids)) <= rows and any(len(key) == rows for key in keys):
        told.append(
            "The ids repeat, yet each row was taken for an item. If each row is one rating, give "
            "--id, --annotator and --score."
        )
    for name, cells in zip(table.header, table.columns, strict=True):
        if is_named(name, names.WHO) and any(cells) and len(set(cells)) < rows:
            raise table.refusal(
                f"{name!r} says who rated, so each row looks like one rating. Name the columns "
                "with --id, --annotator and --score; or, if each has their own, with --annotators."
            )
    is_form = sum(name.count(" ") > 3 for name in people) > 1
    if is_form and (options.header is None or len(people) > rows):
        raise DataError(
            f"{table.place}: the columns are named by sentences, as on a form. {_SIDEWAYS}"
        )
    has_people = any(is_named(name, f"{names.WHO}|{names.TIME}") for name in table.header)
    if is_form or has_people or len(people) >= max(6, 2 * rows):
        told.append(f"Read as {rows:,} items and {len(people):,} annotators. {_SIDEWAYS}")
    return told
