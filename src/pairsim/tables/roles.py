"""Which column is what: by the user's flags, by known names, and last by what the cells hold."""

from dataclasses import dataclass, replace

import numpy as np

from pairsim.tables.annotators import ENOUGH_ROWS, choose_annotators
from pairsim.tables.names import ANNOTATOR, FORENAME, NAMES, is_named, names_an_id
from pairsim.tables.options import FLAGGED_ROLES, Options
from pairsim.tables.table import Table
from pairsim.tables.values import YES_NO, holds_sentences, holds_values, leniently

TEXTS = ["text_a", "text_b"]
TARGETS = ("label", "score", "mean", "vote")
Columns = dict[str, int]  # the position of the column that has each role


@dataclass(frozen=True)
class Roles:
    """`annotators` are the columns that could each be one person's scores, with these `doubts`."""

    of: Columns
    annotators: list[int]
    compared: list[int]
    doubts: tuple[str, ...] = ()

    def has(self, *roles: str) -> bool:
        return all(role in self.of for role in roles)

    def free(self, table: Table) -> list[int]:
        taken = {*self.of.values(), *self.annotators, *self.compared}
        return [n for n in table.used() if n not in taken]

    def plus(self, **roles: int) -> "Roles":
        return replace(self, of=roles | self.of)


def flag_of(role: str) -> str:
    return "--" + role.replace("_", "-")


def assign_roles(table: Table, options: Options) -> Roles:
    roles = named_roles(table, options)
    if not any(table.header):
        roles = _sentences_by_content(table, roles)
    if table.format == "DEFT" and not roles.annotators:
        return replace(
            roles, annotators=[n for n in roles.free(table) if is_named(table.header[n], ANNOTATOR)]
        )
    if roles.annotators or options.label or options.score:
        return roles
    return _ratings_by_content(table, _id_by_content(table, roles), options)


def _by_flag(table: Table, options: Options) -> Roles:
    def found(role: str, *wanted: str | int | None) -> list[int]:
        columns = [table.find(name, flag_of(role)) for name in wanted if name is not None]
        return [n for n in columns if n is not None]

    columns = {role: n for role in FLAGGED_ROLES for n in found(role, getattr(options, role))}
    people = found("annotators", *options.annotators or ())
    # Predictions may stand in the test file alone.
    compared = [replace(table, strict=False).find(n, "--compare") for n in options.compare or ()]
    given = [*columns.values(), *people, *(n for n in compared if n is not None)]
    if twice := [n for n in given if given.count(n) > 1]:
        raise table.refusal(f"{table.name(twice[0])!r} is given for two purposes.")
    columns |= {role: n for role in ("split", "group") for n in found(role, getattr(options, role))}
    return Roles(columns, people, [n for n in compared if n is not None])


def named_roles(table: Table, options: Options) -> Roles:
    flagged = _by_flag(table, options)
    columns, has_target = dict(flagged.of), flagged.has("label") or flagged.has("score")
    free = replace(flagged, of={r: n for r, n in columns.items() if r != "group"}).free(table)
    for role, patterns in NAMES.items():
        if role in columns or (role in ("label", "score") and has_target):
            continue
        for rank, pattern in enumerate(patterns):
            found = [n for n in free if is_named(table.header[n], pattern)]
            if role in TEXTS:
                found = [n for n in found if not (rank and holds_values(table.columns[n]))]
            elif role in TARGETS:
                found = [n for n in found if (holds_values if rank else any)(table.columns[n])]
            if len(found) > 1 and role in FLAGGED_ROLES and role != "id":
                raise table.refusal(
                    f"several columns could be the {role}. Choose one with {flag_of(role)}."
                )
            if found:
                columns[role] = free.pop(free.index(found[0]))
                break
    if "id_b" not in columns:
        columns.pop("id_a", None)  # alone, it is Ida
    if "mean" in columns and {"gold", "adjudicated"} <= set(table.header):
        columns["mean"] = table.header.index("gold")
    return replace(flagged, of=columns)


def _sentences_by_content(table: Table, roles: Roles) -> Roles:
    columns, free = table.columns, roles.free(table)
    if len(free) == 3 and not roles.of:
        items, people = columns[free[0]], columns[free[1]]
        repeat = max(len(set(items)), len(set(people))) <= len(items) / 2
        if repeat and len(set(zip(items, people, strict=True))) == len(items):
            raise table.refusal(
                "there is no header, and the rows look like one rating each. Say which column is "
                "what, with --id, --annotator and --score."
            )
    texts = [n for n in free if not holds_values(columns[n])]
    sentences = texts if len(texts) == 2 else [n for n in texts if holds_sentences(columns[n])]
    if len(sentences) == 2 and not set(TEXTS) & set(roles.of):
        return roles.plus(text_a=sentences[0], text_b=sentences[1])
    return roles


def _id_by_content(table: Table, roles: Roles) -> Roles:
    first = next((n for n, cells in enumerate(table.columns) if any(cells)), 0)
    if first in roles.free(table) and _holds_ids(table, first, roles.has("text_a")):
        return roles.plus(id=first)
    ids = [n for n in roles.free(table) if names_an_id(table.header[n])]
    if len(ids) != 1 or roles.has("text_a"):
        return roles
    repeats = len(set(table.columns[ids[0]])) < len(table.lines)
    is_a_person = (
        is_named(table.header[ids[0]], FORENAME) and repeats and not roles.has("annotator")
    )
    return roles if is_a_person else roles.plus(id=ids[0])


def _holds_ids(table: Table, column: int, has_sentences: bool) -> bool:
    cells, name = table.columns[column], table.header[column]
    if len(set(cells)) < len(cells) or is_named(name, ANNOTATOR):
        return False
    if not holds_values(cells):
        return not (holds_sentences(cells) or (name and has_sentences))
    if not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    if len(cells) >= ENOUGH_ROWS:
        return bool((steps > 0).all() or (not name and len(cells) > 101))  # more than a scale has
    return not name and len(cells) > 2 and bool((steps == 1).all())


def _ratings_by_content(table: Table, roles: Roles, options: Options) -> Roles:
    targets = [roles.of[role] for role in TARGETS if role in roles.of]
    people, mean, doubts = choose_annotators(table, roles.free(table), targets, options)
    if len(people) == 1 and not any(table.header):
        is_label = options.positive is not None or _holds_labels(table.columns[people[0]])
        return roles.plus(**{"label" if is_label else "score": people[0]})
    roles = replace(roles, annotators=people, doubts=tuple(doubts))
    return roles if mean is None else roles.plus(mean=mean)


def _holds_labels(cells: list[str]) -> bool:
    """A rare other whole number among 0s and 1s is a wrong label, not a sign of a scale."""
    values = leniently(cells, {})
    binary = np.isin(values, (0, 1)).sum() >= 0.9 * np.isfinite(values).sum()
    return cells[0].casefold() in YES_NO or bool(binary and not np.nansum(values % 1))
