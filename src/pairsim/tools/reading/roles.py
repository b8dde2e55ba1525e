"""Which column is what. Flags decide first, then names that the cells agree with.

No annotator is dropped for disagreeing with the others, since that would raise the agreement.
"""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from pairsim.similarity.column_names import (
    may_be_a_person,
    names_an_id,
    names_no_rating,
    outside_the_series,
)
from pairsim.similarity.table_checks import MOST_ROWS, equal_as_shown, find_mean
from pairsim.similarity.table_structure import FEWEST_ROWS
from pairsim.tools.reading import names, own_files
from pairsim.tools.reading.cells import Table, noun_with_list
from pairsim.tools.reading.names import ANNOTATOR, NAMES, TEXTS, is_named, key_of
from pairsim.tools.reading.options import FLAGGED_ROLES, Options
from pairsim.tools.reading.records import NESTED
from pairsim.tools.reading.summaries import are_ids, is_as_named
from pairsim.tools.reading.values import (
    answers_in,
    holds_sentences,
    holds_values,
    looks_like_a_score,
    ratings_or_nan,
    words_of,
)

TARGETS = ("label", "score", "mean", "vote")


@dataclass
class Roles:
    """`of` gives each role's column. `annotators` could each hold one person's scores.

    `set_aside` has the columns that no guess may use, each with the reason.
    """

    table: Table
    options: Options
    of: dict[str, int] = field(default_factory=dict)
    annotators: list[int] = field(default_factory=list)
    compared: list[int] = field(default_factory=list)
    set_aside: dict[int, str] = field(default_factory=dict)

    def has(self, *roles: str) -> bool:
        return all(role in self.of for role in roles)

    def first_of(self, *roles: str) -> str | None:
        return next(filter(self.has, roles), None)

    def cells(self, role: str) -> list[str]:
        """The cells of the column with this role; empty ones if there is none."""
        return self.table.columns[self.of[role]] if self.has(role) else [""] * len(self.table.lines)

    def cell(self, role: str, row: int) -> str:
        return self.table.columns[self.of[role]][row] if role in self.of else ""

    def answers(self, column: int) -> list[str]:
        return answers_in(self.table.columns[column][:MOST_ROWS], self.options)

    def unused(self) -> list[int]:
        taken = {*self.of.values(), *self.annotators, *self.compared}
        return [column for column in self.table.used() if column not in taken]

    def free(self, name: str = ".*") -> list[int]:
        """The unused columns with such a name that may still be given a role."""
        columns = [column for column in self.unused() if column not in self.set_aside]
        return [column for column in columns if is_named(self.table.header[column], name)]

    def drop(self, *roles: str) -> None:
        for role in roles:
            self.of.pop(role, None)

    def not_used(self) -> list[str]:
        """The columns and all else that was passed over, each with the reason."""
        by_reason = defaultdict(list)
        for column in self.unused():
            why = "text with no known role" if self.table.is_filled(column) else "empty"
            if names_no_rating(self.table.header[column]):
                why = "named as an id, a summary or bookkeeping"
            elif holds_values(self.table.columns[column]):
                why = "other columns hold the scores"
            by_reason[self.set_aside.get(column, why)].append(self.table.name(column))
        columns = [
            f"{noun_with_list('column', group, 40)} ({why})" for why, group in by_reason.items()
        ]
        return [*self.table.notes, *columns]


def roles_of(table: Table, options: Options) -> Roles:
    roles = named_roles(table, options)
    if not any(table.header) and not roles.first_of(*TEXTS):
        _find_sentences(roles)
    if roles.annotators or options.label or options.score:
        return roles
    if table.own == "gold":
        _find_scores_put_back(roles)
        return roles
    _find_id(roles)
    _find_annotators(roles)
    if len(roles.annotators) == 1 and not any(table.header):
        column = roles.annotators.pop()
        given = ratings_or_nan(roles.answers(column))
        # A rare other whole number among 0s and 1s is a wrong label, and no sign of a scale.
        are_labels = np.mean((given < 0) | (given > 1)) <= 0.1 and not (given % 1 > 0).any()
        roles.of["label" if are_labels else "score"] = column
    return roles


def named_roles(table: Table, options: Options, score: int | None = None) -> Roles:
    """The roles that flags and usual names give. `score` is a column to take if no flag does."""
    roles = Roles(table, options, annotators=_flagged(table, options, "annotators"))
    # Predictions may stand in the test file alone.
    roles.compared = _flagged(replace(table, strict=False), options, "compare")
    for role in (*FLAGGED_ROLES, "split"):
        for column in _flagged(table, options, role):
            if column not in roles.unused() and role != "id":
                raise table.refusal(f"{table.name(column)!r} is given for two purposes.")
            roles.of[role] = column
    id_parts = _flagged(table, options, "id")
    if len(id_parts) > 1:
        joined = [
            " / ".join(row) for row in zip(*(table.columns[c] for c in id_parts), strict=True)
        ]
        name = " / ".join(map(table.name, id_parts)) if any(table.header) else ""
        roles.table = replace(table, header=[*table.header, name], columns=[*table.columns, joined])
        roles.of["id"] = len(table.header)

    if table.own in own_files.MINED:
        computed = roles.free("|".join(own_files.COMPUTED_KEYS))
        roles.set_aside = dict.fromkeys(computed, "computed by `pairsim mine`")
    if table.own == "gold":
        golds = [column for column in table.with_key("gold") if table.is_filled(column)]
        score = (golds or table.with_key("mean"))[0]
    if score is not None and not (roles.first_of("label", "score") or roles.annotators):
        roles.of["score"] = score
    _by_name(roles)
    roles.set_aside |= dict.fromkeys(id_parts, "part of the id")
    for column in _flagged(table, options, "group"):  # it may have another role too
        roles.of["group"] = column
    return roles


def flag_of(role: str) -> str:
    return "--" + role.replace("_", "-")


def _flagged(table: Table, options: Options, option: str) -> list[int]:
    found = [table.find(wanted, flag_of(option)) for wanted in options.all_of(option)]
    return [column for column in found if column is not None]


def _by_name(roles: Roles) -> None:
    table, options = roles.table, roles.options
    keys = set(map(key_of, table.header))
    for couple in names.TEXT_COUPLES:
        if keys.issuperset(couple) and not roles.first_of(*TEXTS):
            found = [column for key in couple for column in roles.free(key)]
            if len(found) == 2 and not any(holds_values(table.columns[c]) for c in found):
                roles.of.update(zip(TEXTS, found, strict=True))
    for role, patterns in NAMES.items():
        if role in ("label", "score") and (options.label or options.score):
            continue
        for rank, pattern in enumerate(patterns):
            found = [column for column in roles.free(pattern) if _fits(roles, column, role, rank)]
            if found and not roles.has(role):
                if len(found) > 1 and role in FLAGGED_ROLES and role != "id":
                    advice = f"Choose one with {flag_of(role)}."
                    raise table.refusal(f"several columns could be the {role}.", advice)
                roles.of[role] = found[0]
    if not roles.has("id_b"):
        roles.drop("id_a")  # with no id_b beside it, a column "Ida" is somebody's name


def _fits(roles: Roles, column: int, role: str, rank: int) -> bool:
    """Whether the cells fit the role. A name of the second `rank`, such as `target`, needs that."""
    cells = roles.table.columns[column]
    if role in TARGETS:
        return holds_values(roles.answers(column)) if rank else any(cells)
    if role == "id" and not roles.first_of("label", "score", "annotator"):
        return _may_be_the_id(roles.table, column)
    if role == "document":  # without sentences, it may be the item itself
        return roles.has(*TEXTS)
    return not (rank and role in (*TEXTS, "comment") and holds_values(cells))


def _find_sentences(roles: Roles) -> None:
    """Without a header, the two columns of text are the sentences."""
    texts = [column for column in roles.free() if not holds_values(roles.answers(column))]
    if len(texts) != 2:
        texts = [column for column in texts if holds_sentences(roles.answers(column))]
    if len(texts) == 2:
        roles.of.update(zip(TEXTS, texts, strict=True))


def _may_be_the_id(table: Table, column: int) -> bool:
    """Whether a column that is named like an id is one. ID and NO may be annotators' initials."""
    cells = table.columns[column]
    if not may_be_a_person(table.header[column]):
        return True
    if column == table.used()[0] or not holds_values(cells):
        return not table.repeats(column)
    return are_ids(ratings_or_nan(cells))


def _find_id(roles: Roles) -> None:
    """The id is a first column of different words or rising numbers, or one named like an id."""
    table, first = roles.table, roles.table.used()[0]
    cells, name = table.columns[first], table.header[first]
    if holds_values(cells):
        steps = np.diff(ratings_or_nan(cells))
        could_be_a_rater = name and name not in outside_the_series(table.header)
        is_long_enough = len(cells) >= (FEWEST_ROWS if could_be_a_rater else 3)
        is_id = is_long_enough and (steps >= 1).all() and np.mean(steps == 1) > 0.5
    else:
        is_id = not holds_sentences(cells) and not (name and roles.has(*TEXTS))
    if is_id and first in roles.free() and not (table.repeats(first) or is_named(name, ANNOTATOR)):
        roles.of.setdefault("id", first)
    ids = [c for c in roles.free() if names_an_id(table.header[c]) and _may_be_the_id(table, c)]
    if len(ids) == 1 and not roles.has(*TEXTS):
        roles.of.setdefault("id", ids[0])


def columns_of_ratings(roles: Roles) -> list[int]:
    """The free columns that hold ratings, if only in part, as with "3?" among them."""
    header = roles.table.header
    cells = {
        column: [cell for cell in roles.answers(column) if cell]
        for column in roles.free()
        if NESTED not in header[column] and not roles.table.columns[column][0].startswith("[")
    }
    if roles.options.nominal:  # annotators use the same few words
        ratings = {column: set(cells[column]) for column in cells}
        return [c for c in cells if sum(bool(ratings[c] & other) for other in ratings.values()) > 1]
    yes = str(roles.options.positive).casefold()
    beside_yes = [own for own in cells.values() if yes in map(str.casefold, own)]
    words = words_of(roles.options, beside_yes)
    return [
        column
        for column, own in cells.items()
        if holds_values(own, words) or sum(map(looks_like_a_score, own)) > len(own) / 4
    ]


def _find_annotators(roles: Roles) -> None:
    """Every column of ratings is an annotator, unless it holds what its name says, or the mean."""
    table, header = roles.table, roles.table.header
    numbered = roles.free(ANNOTATOR)
    if table.format == "DEFT":
        roles.annotators = numbered
        return
    summaries = [roles.of[role] for role in ("mean", "vote") if roles.has(role)]
    rated = sorted({*columns_of_ratings(roles), *filter(table.is_filled, numbered), *summaries})
    if roles.first_of(*TARGETS) and all(names_no_rating(header[column]) for column in rated):
        return  # such as Mean, SD and N, without the single scores
    people = without_summaries(roles, rated)
    found = find_mean(_numbers(roles, people))
    if found and found[0] == found[1] and people[found[0]] not in numbered:
        mean = people.pop(found[0])
        roles.of.setdefault("mean", mean)
        roles.set_aside[mean] = "the mean of the annotators' scores"
    roles.annotators = people


def without_summaries(roles: Roles, rated: list[int]) -> list[int]:
    """These columns, without those that hold the id, summary or bookkeeping that they name."""
    header = roles.table.header
    kept = [column for column in rated if not names_no_rating(header[column])]
    # Initials come first, since a mean is taken over those annotators too.
    for column in sorted(set(rated) - set(kept), key=lambda c: not may_be_a_person(header[c])):
        if len(kept) > 1 or may_be_a_person(header[column]):
            own, scores = _numbers(roles, [column])[:, 0], pd.DataFrame(_numbers(roles, kept))
            if not is_as_named(header[column], own, scores):
                kept.append(column)
    return sorted(kept)


def _find_scores_put_back(roles: Roles) -> None:
    """Columns that were added to a gold file are annotators only if they average to its mean."""
    ours, score = roles.free("sd|n|vote"), roles.of["score"]
    added = [column for column in columns_of_ratings(roles) if column not in ours]
    if len(added) > 1 and score in roles.table.with_key("mean"):
        means = pd.DataFrame(_numbers(roles, added)).mean(axis=1)
        if equal_as_shown(_numbers(roles, [score])[:, 0], means):
            roles.of["mean"], roles.annotators = roles.of.pop("score"), added


def _numbers(roles: Roles, columns: list[int]) -> np.ndarray:
    """The first rows of these columns as numbers, with NaN for anything else."""
    cells = [ratings_or_nan(roles.answers(column)) for column in columns]
    return np.reshape(cells, (len(columns), min(len(roles.table.lines), MOST_ROWS))).T
