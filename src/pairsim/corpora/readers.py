"""The one way in for files of sentence pairs and of annotators' scores."""

import warnings
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pairsim.errors import DataError
from pairsim.tables import layouts, long, sheets
from pairsim.tables.annotators import check_annotators
from pairsim.tables.grid import left_out, lines_in_words, read_grids
from pairsim.tables.limits import LIMITS
from pairsim.tables.names import ANNOTATOR, is_named
from pairsim.tables.options import NO_OPTIONS, Options
from pairsim.tables.roles import TEXTS, Roles, assign_roles
from pairsim.tables.scores import BINARY, scores_in, slips, spellings
from pairsim.tables.table import Table, only_grid, table_of
from pairsim.tables.values import Words, holds_sentences, leniently, words_of

_MEANINGS = {
    "text_a": "First sentence",
    "text_b": "Second sentence",
    "label": "Label",
    "score": "Score",
    "id": "Id",
    "annotator": "Who rated",
    "split": "Split",
    "group": "Group",
}


@dataclass(frozen=True)
class Ratings:
    """`scores` is items by annotators, NaN where missing; `pairs` has the same index.

    Without sentences, `pairs` is None and the index holds the items' ids, if the file has any.
    `lines` gives the line on which each item first stands.
    """

    scores: pd.DataFrame
    pairs: pd.DataFrame | None
    lines: tuple[int, ...] = ()


@dataclass(frozen=True)
class Reading:
    """What a file holds, and how it was read.

    `data` is `Ratings`, or pairs with their `line`; `compared` has the --compare columns, row for
    row. `table` holds the cells as written. `labels` are the user's words for the ratings, lowest
    first. If `unnamed`, the columns of scores are places in a list, and not people.
    """

    path: Path
    kind: str
    data: Any
    table: Table
    facts: tuple[tuple[str, str], ...]
    warnings: tuple[str, ...]
    paths: tuple[Path, ...]
    compared: pd.DataFrame = field(default_factory=pd.DataFrame)
    labels: tuple[str, ...] = ()
    scale: tuple[float, float] | None = None
    unnamed: bool = False

    @property
    def is_deft(self) -> bool:
        return self.table.format == "DEFT"


def read_pairs(path: str | Path, **options: Any) -> pd.DataFrame:
    """Pairs from CSV, TSV, xlsx, JSON or DEFT XML; `options` are the fields of `Options`.

    The columns are `text_a`, `text_b` and, where the file has them, `label` (0 or 1) or `score`,
    `id`, `split`, `id_a` and `id_b`. Raises `DataError`, and warns of whatever is in doubt.
    """
    return _warned(read(path, Options(**options), "any pairs")).drop(columns="line")


def read_ratings(path: str | Path, **options: Any) -> Ratings:
    """Annotators' scores, from one table or from a sheet for each; as `read_pairs`."""
    reading = _read(Path(path).expanduser(), Options(**options), "ratings", True, LIMITS["cells"])
    if (unscored := _unscored(reading.data)) and not reading.is_deft:  # whose test pairs have none
        warnings.warn(
            f"{reading.path.name}: no scores on {lines_in_words(unscored)}.", stacklevel=2
        )
    return _warned(reading)


def _warned(reading: Reading) -> Any:
    for warning in reading.warnings:
        warnings.warn(f"{reading.path.name}: {warning}", stacklevel=3)
    return reading.data


def read(
    path: str | Path, options: Options = NO_OPTIONS, kind: str | None = None, strict: bool = True
) -> Reading:
    """`kind` is "labels", "scores", "ratings" or "pairs" (sentences alone).

    With None, the file decides.
    Unless `strict`, options that name a sheet or a column which the file lacks are passed over.
    """
    reading = _read(Path(path).expanduser(), options, kind, strict, most_dense=1_000_000)
    if reading.kind != "ratings":
        return reading
    told = left_out(_unscored(reading.data), "no scores")
    return replace(reading, warnings=(*reading.warnings, *told))


def read_sheets(
    path: str | Path, options: Options = NO_OPTIONS, scale: sheets.Scale | None = None
) -> Reading:
    """A folder with a file for each annotator. A score outside `scale` is an error."""
    path = Path(path).expanduser()
    if not path.is_dir():
        raise DataError(f"{path} must be a folder with at least two raters' sheets.")
    try:
        return _joined(path, *sheets.sheets_in(path, options), options, scale)
    except DataError as error:
        if scale is None:
            raise
        raise DataError(sheets.without_flags(str(error))) from error


def _read(path: Path, options: Options, kind: str | None, strict: bool, most_dense: int) -> Reading:
    may_be_ratings = kind in (None, "ratings")
    if may_be_ratings and path.is_dir():
        return read_sheets(path, options)
    grids = read_grids(path, options, strict)
    if may_be_ratings and len(grids) > 1:
        found, unread = sheets.sheets_of(path, grids, options)
        if sheets.share_items(found):
            return _joined(path, found, unread, options, None)
    grid = only_grid(path, grids)
    table = table_of(grid, options, strict)
    if may_be_ratings and (
        options.row_per_annotator or layouts.has_a_row_per_annotator(table, options)
    ):
        turned = layouts.turned(table, options)
        roles = Roles({"id": 0}, [*range(1, len(turned.header))], [])
        scores, words = _wide(turned, roles, options)
        return _ratings(
            path, turned, roles, scores, words, options, slips(scores.to_numpy().T, table.lines)
        )
    roles = assign_roles(table, options)
    kind = kind or _kind_of(table, roles, options)
    if kind != "ratings":
        return _pairs(path, table, roles, options, kind)
    if _is_long(roles, options):
        return _long(path, table, long.with_item_ids(table, roles, options), options, most_dense)
    if options.annotators and len(roles.annotators) == 1:
        places, columns = layouts.unlisted(table, roles.annotators[0])
        scores, words = _wide(places, replace(roles, annotators=columns), options)
        told = slips(scores.to_numpy(), table.lines)
        return replace(
            _ratings(
                path,
                table,
                roles,
                scores,
                words,
                options,
                told,
                [places.columns[n] for n in columns],
            ),
            unnamed=True,
        )
    told = [] if options.annotators else layouts.check_wide(table, roles, options)
    scores, words = _wide(table, roles, options)
    if not options.annotators:
        told += [
            *roles.doubts,
            *check_annotators(table, roles.annotators, roles.free(table), scores.to_numpy()),
        ]
    return _ratings(
        path, table, roles, scores, words, options, told + slips(scores.to_numpy(), table.lines)
    )


def _is_long(roles: Roles, options: Options) -> bool:
    has_rating = roles.has("label") or roles.has("score")
    return roles.has("annotator") and has_rating and not options.annotators


def _kind_of(table: Table, roles: Roles, options: Options) -> str:
    if options.annotators or options.annotator:
        return "ratings"
    # A column that only says who labelled each pair does not make a study of agreement.
    if _is_long(roles, options) and not (
        roles.has(*TEXTS) and long.item_numbers(table, roles).max() >= 0.9 * len(table.lines)
    ):
        return "ratings"
    targets = [role for role in ("label", "score") if roles.has(role)]
    people = [n for n in roles.annotators if any(table.columns[n])]
    if len(people) > 1 and not (options.label or options.score):
        if not targets or all(is_named(table.header[n], ANNOTATOR) for n in people):
            return "ratings"
        targets.append("annotators")
    if len(targets) > 1:
        flags = " or ".join(f"--{target}" for target in targets)
        raise table.refusal(f"several columns could be analysed. Choose with {flags}.")
    if not targets and not roles.has("mean"):
        raise table.refusal(
            "found no labels or scores. Name their column with --label or --score; or name "
            "several, or one that holds lists, with --annotators. Ratings in words need "
            "--order or --positive. Unlabelled pairs go after --predict."
        )
    return "labels" if targets == ["label"] and not options.order else "scores"


def _items(table: Table, roles: Roles) -> pd.DataFrame:
    """The sentences, with the other columns that stay text."""
    if not roles.has(*TEXTS):
        texts = [n for n in table.used() if holds_sentences(table.columns[n])]
        if len(texts) == 1 and any(
            mark in table.columns[texts[0]][0] for mark in ("\n", "\t", "\\n")
        ):
            raise table.refusal(
                f"{table.name(texts[0])!r} seems to hold both sentences in one cell. Split it into "
                "two columns, text_a and text_b."
            )
        raise table.refusal(
            "cannot tell which two columns hold the sentences. Give --text-a and --text-b."
        )
    for role in TEXTS:
        if not any(table.columns[roles.of[role]]):
            raise DataError(f"{table.place}: {table.name(roles.of[role])!r} has no sentences.")
    kept = [*TEXTS, "id", "split", "group", "id_a", "id_b"]
    return pd.DataFrame({role: table.columns[roles.of[role]] for role in kept if roles.has(role)})


def _targets(table: Table, roles: Roles, options: Options, kind: str) -> dict[str, int]:
    """The columns that become `label` and `score`."""
    found = {role: roles.of[role] for role in ("label", "score") if roles.has(role)}
    if not found and roles.has("mean"):
        found = {"score": roles.of["mean"]}
    if (kind == "scores" or options.order) and found:
        found = {"score": found.get("score", found.get("label", 0))}
    if kind in ("labels", "scores") and kind[:-1] not in found:
        raise table.refusal(f"found no column of {kind}. Name it with --{kind[:-1]}.")
    return {role: n for role, n in found.items() if kind in (f"{role}s", "any pairs")}


def _pairs(path: Path, table: Table, roles: Roles, options: Options, kind: str) -> Reading:
    pairs, targets = _items(table, roles), _targets(table, roles, options, kind)
    told, labels, words = [], tuple[str, ...](), Words()
    for role, n in targets.items():
        is_label = role == "label" or (n == roles.of.get("label") and options.positive is not None)
        words = words_of(options, [table.columns[n]]) if is_label or options.order else {}
        words = words or (BINARY if is_label else {})
        values = scores_in(table, [n], words, options)
        labels = spellings([table.columns[n]], words, options) if words else ()
        if role == "label" and (absent := np.isnan(values)).any():
            raise table.error(
                int(absent.argmax()), f"{table.name(n)!r} is empty. Fill or delete the row."
            )
        pairs[role] = values[:, 0].astype(int if role == "label" else float)
        told += slips(values, table.lines)
    pairs["line"] = table.lines
    compared = _compared(table, roles, words, options) if targets else pd.DataFrame()
    if "score" in pairs and (absent := pairs["score"].isna()).any():
        if absent.all():
            raise DataError(
                f"{table.place}: no pair has a score. Unlabelled pairs go after --predict."
            )
        told += left_out(pairs["line"][absent].tolist(), "no score")
        pairs, compared = (part[~absent].reset_index(drop=True) for part in (pairs, compared))
    if kind == "pairs":
        pairs, roles = pairs[[*TEXTS, "line"]], Roles({r: roles.of[r] for r in TEXTS}, [], [])
    used = {r: n for r, n in roles.of.items() if r not in ("label", "score", "annotator")} | targets
    facts = _facts(
        table, Roles(used, [], roles.compared), [("Pairs", f"{len(pairs):,}")], labels, options
    )
    return Reading(
        path,
        kind,
        pairs,
        table,
        facts,
        (*table.warnings, *told),
        (path,),
        compared,
        labels,
        _scale(labels, options),
    )


def _compared(table: Table, roles: Roles, words: Words, options: Options) -> pd.DataFrame:
    columns = {table.name(n): scores_in(table, [n], words, options)[:, 0] for n in roles.compared}
    return pd.DataFrame(columns, index=range(len(table.lines)))


def _wide(table: Table, roles: Roles, options: Options) -> tuple[pd.DataFrame, Words]:
    if len(roles.annotators) < 2:
        raise table.refusal(
            "found no two annotators. Name their columns with --annotators or, if each row is one "
            "rating, give --id, --annotator and --score. Words need --order or --positive."
        )
    words = words_of(options, [table.columns[n] for n in roles.annotators])
    names = pd.Index([table.name(n) for n in roles.annotators])
    if not any(table.header):
        names = pd.Index([f"A{n}" for n in range(1, len(names) + 1)])
    if names.has_duplicates:
        twice = names[names.duplicated()][0]
        raise DataError(f"{table.place}: two columns are named {twice!r}. Rename one of them.")
    return pd.DataFrame(scores_in(table, roles.annotators, words, options), columns=names), words


def _long(path: Path, table: Table, roles: Roles, options: Options, most_dense: int) -> Reading:
    role = "score" if roles.has("score") else "label"
    cells = [table.columns[roles.of[role]]]
    given = scores_in(table, [roles.of[role]], words := words_of(options, cells), options)
    scores, items = long.gathered(table, roles, given[:, 0], options, most_dense)
    unused = {"label", "score", "mean", "vote"} - {role}
    roles = Roles({r: n for r, n in roles.of.items() if r not in unused}, [], roles.compared)
    return _ratings(path, items, roles, scores, words, options, slips(given, table.lines), cells)


def _joined(
    path: Path,
    found: list[sheets.Sheet],
    unread: list[str],
    options: Options,
    scale: sheets.Scale | None,
) -> Reading:
    joined = sheets.join(path, found, unread, options, scale)
    table = joined.table
    columns = {"id": 0, "text_a": 1, "text_b": 2} if any(table.columns[1]) else {"id": 0}
    roles = Roles(columns, [*range(3, len(table.header))], [])
    reading = _ratings(path, table, roles, *_wide(table, roles, options), options, [])
    facts = (*reading.facts, *joined.facts)
    return replace(reading, paths=joined.paths, facts=facts, scale=joined.scale or reading.scale)


def _ratings(
    path: Path,
    table: Table,
    roles: Roles,
    scores: pd.DataFrame,
    words: Words,
    options: Options,
    told: list[str],
    cells: list[list[str]] | None = None,
) -> Reading:
    """`table` has a row for each item. `cells` hold the ratings, if no annotators do."""
    pairs = _items(table, roles) if roles.has(*TEXTS) else None
    for role in ("vote", "mean"):
        if pairs is not None and roles.has(role):  # no analysis needs it, so nothing is refused
            pairs[role] = leniently(table.columns[roles.of[role]], {})
    if pairs is None and roles.has("id"):
        scores = scores.set_axis(pd.Index(table.columns[roles.of["id"]], name="id"))
    labels = spellings(cells or [table.columns[n] for n in roles.annotators], words, options)
    counts = [("Items", f"{len(scores):,}"), ("Annotators", f"{scores.shape[1]:,}")]
    if not roles.has("annotator") or roles.annotators:
        roles = replace(
            roles,
            of={r: n for r, n in roles.of.items() if r not in ("label", "score", "annotator")},
        )
    facts = _facts(table, roles, counts, labels, options)
    ratings, compared = (
        Ratings(scores, pairs, tuple(table.lines)),
        _compared(table, roles, words, options),
    )
    return Reading(
        path,
        "ratings",
        ratings,
        table,
        facts,
        (*table.warnings, *told),
        (path,),
        compared,
        labels,
        _scale(labels, options),
    )


def _unscored(ratings: Ratings) -> list[int]:
    """The lines of the items that nobody scored."""
    scored = np.zeros(len(ratings.lines), dtype=bool)
    for _, column in ratings.scores.items():
        is_sparse = isinstance(column.dtype, pd.SparseDtype)
        scored[column.array.sp_index.indices if is_sparse else column.notna()] = True
    return np.compress(~scored, ratings.lines).tolist()


def _scale(labels: tuple[str, ...], options: Options) -> tuple[float, float] | None:
    if options.order:
        return 1, len(labels)
    return (0, 1) if labels else None


def _facts(
    table: Table,
    roles: Roles,
    counts: list[tuple[str, str]],
    labels: tuple[str, ...],
    options: Options,
) -> tuple[tuple[str, str], ...]:
    roles = replace(roles, of={role: roles.of[role] for role in _MEANINGS if roles.has(role)})
    facts = [("Read as", table.description), *counts]
    facts += [(_MEANINGS[role], table.name(n)) for role, n in roles.of.items()]
    lists = {
        "Annotators' scores": roles.annotators,
        "Compared": roles.compared,
        "Columns not used": roles.free(table),
    }
    for meaning, columns in lists.items():
        if columns:
            more = f" and {len(columns) - 40:,} more" if len(columns) > 40 else ""
            facts.append((meaning, ", ".join(map(table.name, columns[:40])) + more))
    if options.order and labels:
        facts.append(("Scale", ", ".join(f"{word} = {n}" for n, word in enumerate(labels, 1))))
    elif labels:
        facts.append(("Labels", f"{labels[1]!r} means yes, {labels[0]!r} means no"))
    texts = [table.columns[roles.of[role]] for role in TEXTS if roles.has(role)]
    if empty := [line for line, *pair in zip(table.lines, *texts, strict=True) if not all(pair)]:
        facts.append(("Note", f"A sentence is empty on {lines_in_words(empty)}; the row is kept."))
    return (*facts, *(("Note", note) for note in table.notes))
