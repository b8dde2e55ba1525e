"""Which column is what: by the user's flags, by known names, and last by what the cells hold."""

import re
from collections.abc import Sequence

import numpy as np

from pairsim.corpora.headers import NAMES, key_of, names_a_summary, names_an_annotator, names_an_id
from pairsim.corpora.table import DEFT, FLAGGED_ROLES, Table
from pairsim.corpora.values import YES_NO, holds_sentences, holds_values, value
from pairsim.errors import DataError

_ENOUGH_ROWS = 10  # with fewer, a column can look like an id or a summary by chance


def flag_of(role: str) -> str:
    return "--" + role.replace("_", "-")


def assign_roles(table: Table) -> Table:
    """Fill in `roles`, and `annotators`: the columns that could each be one person's scores."""
    _by_flag(table)
    _by_name(table)
    if not any(table.header):
        _sentences_by_content(table)
    if table.form.startswith(DEFT) and not table.annotators:
        table.annotators = [n for n, name in enumerate(table.header) if names_an_annotator(name)]
    if not (table.annotators or table.options.label or table.options.score):
        table.annotators = _annotators_by_content(table)
    return table


def _free(table: Table) -> list[int]:
    taken = {*table.roles.values(), *table.annotators}
    return [n for n in range(len(table.columns)) if n not in taken]


def _by_flag(table: Table) -> None:
    wishes = [(role, getattr(table.options, role)) for role in FLAGGED_ROLES]
    for role, wanted in wishes + [("annotators", name) for name in table.options.annotators or ()]:
        if wanted is None or (column := table.find(wanted, flag_of(role))) is None:
            continue
        if column not in _free(table):
            raise DataError(f"{table.path}: {table.name(column)!r} is given for two purposes.")
        if role == "annotators":
            table.annotators.append(column)
        else:
            table.roles[role] = column


def _by_name(table: Table) -> None:
    keys, chosen = [key_of(name) for name in table.header], set(table.roles)
    for role, patterns in NAMES.items():
        if role in chosen or (role in ("label", "score") and chosen & {"label", "score"}):
            continue
        for rank, pattern in enumerate(patterns):
            found = [n for n in _free(table) if re.fullmatch(pattern, keys[n])]
            if role.startswith("text"):
                found = [n for n in found if not (rank and holds_values(table.columns[n]))]
            elif role in ("label", "score", "mean", "vote"):
                found = [n for n in found if any(table.columns[n])]
                found = [n for n in found if not rank or holds_values(table.columns[n])]
            if len(found) > 1 and role in FLAGGED_ROLES and role != "id":
                raise DataError(
                    f"{table.path}: several columns could be the {role}. Choose one with "
                    f"{flag_of(role)}. {table.listing()}"
                )
            if found:
                table.roles[role] = found[0]
                break


def _sentences_by_content(table: Table) -> None:
    columns, roles = table.columns, table.roles
    used = [n for n in _free(table) if any(columns[n])]
    if len(used) == 3 and not roles:
        items, people = columns[used[0]], columns[used[1]]
        repeat = max(len(set(items)), len(set(people))) <= len(items) / 2
        if repeat and len(set(zip(items, people, strict=True))) == len(items):
            raise DataError(
                f"{table.path}: there is no header, and the rows look like one rating each. Say "
                f"which column is what, with --id, --annotator and --score. {table.listing()}"
            )
    texts = [n for n in used if not holds_values(columns[n])]
    sentences = texts if len(texts) == 2 else [n for n in texts if holds_sentences(columns[n])]
    if len(sentences) == 2 and not {"text_a", "text_b"} & set(roles):
        roles["text_a"], roles["text_b"] = sentences


def _annotators_by_content(table: Table) -> list[int]:
    first = next((n for n, cells in enumerate(table.columns) if any(cells)), 0)
    if "id" not in table.roles and first in _free(table) and _holds_ids(table, first):
        table.roles["id"] = first
    ids = [n for n in _free(table) if names_an_id(table.header[n])]
    if len(ids) == 1 and "text_a" not in table.roles:
        table.roles.setdefault("id", ids[0])
    has_min = "min" in map(key_of, table.header)  # without it, Max is somebody's name
    found = []
    for n in _free(table):
        name, cells = table.header[n], table.columns[n]
        aside = n in ids or names_a_summary(name) or (has_min and key_of(name) == "max")
        if any(cells) and (names_an_annotator(name) or (not aside and holds_values(cells))):
            found.append(n)
    if not any(table.header) and len(found) == 1:
        table.roles["label" if _holds_labels(table.columns[found[0]]) else "score"] = found[0]
        return []
    return _without_summaries(table, found) if len(found) > 2 else found


def _holds_ids(table: Table, column: int) -> bool:
    cells, name = table.columns[column], table.header[column]
    if len(set(cells)) < len(cells) or names_an_annotator(name):
        return False
    if not holds_values(cells):
        return not (holds_sentences(cells) or (name and "text_a" in table.roles))
    if not all(cell.isdecimal() and len(cell) < 19 for cell in cells):
        return False
    steps = np.diff([int(cell) for cell in cells])
    if len(cells) >= _ENOUGH_ROWS:
        return bool((steps > 0).all() or (not name and len(cells) > 101))  # more than a scale has
    return not name and len(cells) > 2 and bool((steps == 1).all())


def _holds_labels(cells: Sequence[str]) -> bool:
    """A rare other whole number among 0s and 1s is a wrong label, not a sign of a scale."""
    values = _leniently(cells)
    binary = np.isin(values, (0, 1)).sum() >= 0.9 * np.isfinite(values).sum()
    return cells[0].casefold() in YES_NO or bool(binary and not np.nansum(values % 1))


def _leniently(cells: Sequence[str]) -> np.ndarray:
    meaning = {cell: value(cell) for cell in set(cells)}
    return np.array([meaning[cell] for cell in cells], dtype=float)


def _without_summaries(table: Table, found: list[int]) -> list[int]:
    """Find a column at either end that is the mean of the others, perhaps beside their vote."""
    scores = np.column_stack([_leniently(table.columns[n][:1000]) for n in found])
    ends = sorted({0, 1, len(found) - 2, len(found) - 1})
    for mean, vote in [(m, v) for m in ends for v in [m, *ends]]:
        rest = np.delete(scores, [mean, vote], axis=1)
        if _is_mean(scores[:, mean], rest) and not names_an_annotator(table.name(found[mean])):
            table.roles.setdefault("mean", found[mean])
            table.notes.append(f"{table.name(found[mean])!r} is the mean of other columns.")
            return [n for n in found if n not in (found[mean], found[vote])]
    return found


def _is_mean(column: np.ndarray, rest: np.ndarray) -> bool:
    """Equal to the mean to as many decimals as it shows, and not by the chance of a few rows."""
    rows = np.isfinite(column) & np.isfinite(rest).any(axis=1)
    column, rest = column[rows], rest[rows]
    decimals = _decimals(column)
    if not decimals or rest.shape[1] < 2:
        return False
    disputed = np.count_nonzero(np.nanstd(rest, axis=1))
    close = np.abs(column - np.nanmean(rest, axis=1)).max() <= 0.5001 * 10.0**-decimals
    return bool(close and (decimals > _decimals(rest) or disputed >= _ENOUGH_ROWS))


def _decimals(values: np.ndarray) -> int:
    return next((d for d in range(6) if np.nansum(abs(values - values.round(d))) < 1e-9), 6)


def check_annotators(table: Table, scores: np.ndarray) -> None:
    """Refuse a column that was taken for an annotator's and does not look like one."""
    rows = scores[np.isfinite(scores).any(axis=1)][:1000]
    for n, column in enumerate(table.annotators[:200]):
        own, rest = rows[:, n], np.delete(rows, n, axis=1)
        shared = np.isfinite(own) & np.isfinite(rest).any(axis=1)
        if names_an_annotator(table.header[column]) or not shared.any():
            continue
        low, high = np.nanmin(rest), np.nanmax(rest)
        cause = ""
        if low < high and abs(np.nanmedian(own) - (low + high) / 2) > 2 * (high - low):
            cause = "is on another scale than the other columns"
        elif not table.header[column] and _is_consensus(own[shared], rest[shared]):
            cause = "may be the vote or the rounded mean of the other columns"
        if cause:
            raise DataError(
                f"{table.path}: {table.name(column)!r} {cause}. Name the annotators' columns with "
                f"--annotators, or a single one with --label or --score. {table.listing()}"
            )


def _is_consensus(own: np.ndarray, rest: np.ndarray) -> bool:
    if rest.shape[1] < 3 or np.count_nonzero(np.nanstd(rest, axis=1)) < _ENOUGH_ROWS:
        return False
    if not _decimals(own) and (abs(own - np.nanmean(rest, axis=1)) <= 0.5).all():
        return True
    backers = (rest == own[:, None]).sum(axis=1)
    return all(((rest == other[:, None]).sum(axis=1) <= backers).all() for other in rest.T)
