"""Step 4: the one long table of item, annotator and score, and its checks."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pandas as pd

from pairsim.errors import DataError
from pairsim.similarity import table_checks
from pairsim.similarity.score_list import ScoreList
from pairsim.tools.reading.cells import Table
from pairsim.tools.reading.layouts import IF_SIDEWAYS, NAME_THEM, RESHAPE, Layout
from pairsim.tools.reading.names import ANNOTATOR, BOOKKEEPING, TEXTS, is_named
from pairsim.tools.reading.options import Options, Scale
from pairsim.tools.reading.values import YES_NO, Words, answers_in, rating, ratings_or_nan

BINARY: Words = {0: 0, 1: 1}
_MOST_SHEETS_COMPARED = 300
_LOST_POINT = "A spreadsheet that expects decimal commas turns 4.875 into 4875 or 4.875.000."


def long_table(layout: Layout, words: Words) -> pd.DataFrame:
    """A row for each score: its `item` and `person`, and the `part` and `row` it is on."""
    options = layout.items.options
    pieces = []
    for part, (table, column, item, person) in enumerate(layout.parts):
        score = scores_in(table, column, words, options, layout.scale)
        piece = {"item": item, "person": person, "score": score, "part": part}
        pieces.append(pd.DataFrame(piece).dropna())
    long = pd.concat(pieces).rename_axis("row").reset_index()
    if not words and not long["score"].isin([0, 1]).all():
        _check_graded(layout, long)
    return _without_repeats(layout, long)


def scores_in(
    table: Table, column: int, words: Words, options: Options, scale: Scale | None = None
) -> np.ndarray:
    """NaN where a score is missing. If there are `words`, nothing else passes."""
    cells = answers_in(table.columns[column], options)
    low, high = scale or (-np.inf, np.inf)
    for cell in dict.fromkeys(cells):
        score = rating(cell, words)
        if score is None or score < low or score > high:
            cause, advice = _no_rating(cell, words, options, scale)
            advice += " If it means no answer, give --missing."
            cause = f"in {table.name(column)!r}, {cell!r:.60} {cause}"
            raise table.error(cells.index(cell), cause, advice)
    return ratings_or_nan(cells, words)


def _no_rating(cell: str, words: Words, options: Options, scale: Scale | None) -> tuple[str, str]:
    """What is wrong with a cell, and which flags would help."""
    noun_with_list = (
        "For ratings in words, give --order (lowest first), or --nominal if they have none."
    )
    if re.match(r"\[\s*[\[{]|\{", cell):
        return "holds objects, and not one rating.", RESHAPE
    if cell.startswith("["):
        return "is a list where one rating is expected.", "Give its column to --annotators."
    if words is BINARY:
        return (
            "is an unknown label. Labels are 1/0, yes/no, true/false or oui/non.",
            "For two other labels, name the one that means yes with --positive; for graded "
            f"scores, use --score. {noun_with_list}",
        )
    if options.order:
        return "is not among the words of --order.", ""
    if words:
        return "is a third label, and --positive allows two.", noun_with_list
    if scale:
        return f"is not a score from {scale[0]:g} to {scale[1]:g}. Correct it.", ""
    if re.fullmatch(r"\d+(\.\d{3})+", cell):
        return f"is not a number. {_LOST_POINT}", ""
    return "is not a number. Correct it.", noun_with_list


def _check_graded(layout: Layout, long: pd.DataFrame) -> None:
    has_hundreds = long["score"].max() >= 100
    for table, column, _, _ in layout.parts:
        cells = table.columns[column]
        for cell in dict.fromkeys(cells):
            if cell.casefold() in YES_NO:
                cause = f"{table.name(column)!r} holds {cell!r} among graded scores. Correct it."
                raise table.error(cells.index(cell), cause, f"Or: {NAME_THEM}")
            if has_hundreds and re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell) and not layout.scale:
                cause = f"the comma in {cell!r} could mark decimals or thousands. Remove it."
                raise table.error(cells.index(cell), cause, "If it is decimal, give --scale.")
    far_off = long[table_checks.slips(long["score"].to_numpy())]
    if len(far_off) and not layout.scale:
        part, row, score = far_off[["part", "row", "score"]].iloc[0]
        cause = f"{score:.10g} is far from the other scores. Correct it."
        raise layout.parts[int(part)].table.error(
            int(row),
            f"{cause} {_LOST_POINT}" if score > 100 else cause,
            f"Or give --missing {score:.10g} if it means no answer, or --scale LOW HIGH if the "
            "scale is that wide.",
        )


def _without_repeats(layout: Layout, long: pd.DataFrame) -> pd.DataFrame:
    keys = ["item", "person"]
    is_repeat = long.duplicated(keys)
    if not is_repeat.any():
        return long
    roles, table = layout.items, layout.parts[0].table
    if roles.options.average_repeats and not roles.options.nominal:
        return long.assign(score=long.groupby(keys)["score"].transform("mean"))[~is_repeat]
    advice = "If it is the same question again, give --average-repeats."
    for column in roles.unused():
        cells, name = np.array(table.columns[column]), table.header[column] or column + 1
        tells_apart = not long.assign(kind=cells[long["row"]]).duplicated([*keys, "kind"]).any()
        has_few_values = len(set(cells)) <= len(cells) / 2
        if tells_apart and has_few_values and not is_named(str(name), BOOKKEEPING):
            ids = [roles.of[role] for role in (["id"] if roles.has("id") else TEXTS)]
            flag = " ".join(str(table.header[part] or part + 1) for part in [*ids, column])
            choice = " or ".join(f"{name}={cell:.40}" for cell in sorted(set(cells))[:8])
            advice = (
                f"If each {name!r} is another item, give --id {flag}; if it is another question, "
                f"keep one with --where {choice}."
            )
            break
    repeat = long[is_repeat].iloc[0]
    earlier = long["row"][(long[keys] == repeat[keys]).all(axis=1)].iloc[0]
    cause = f"this annotator already rated this item on {table.where([earlier])}."
    raise table.error(int(repeat["row"]), cause, advice)


def check_annotators(layout: Layout, long: pd.DataFrame) -> None:
    """Refuse one person under two names, and columns that do not behave like people."""
    roles, table, options = layout.items, layout.items.table, layout.items.options
    spellings: dict[str, str] = {}
    for name in layout.people:
        if (key := normalize("NFKC", name).casefold().rstrip(".")) in spellings:
            raise DataError(
                f"{table.place}: {name!r} and {spellings[key]!r} look like one annotator. Give "
                "each person one name of their own."
            )
        spellings[key] = name
    item, person, score = (long[column].to_numpy() for column in ("item", "person", "score"))
    given = ScoreList(item, person, score, (len(table.lines), len(layout.people)), options.nominal)
    if layout.sheets:
        _check_for_copies(layout, long)
    if not roles.annotators or table.format == "DEFT":
        return  # each score came with its annotator's name
    if cause := table_checks.other_shape(given, roles.cells("id"), layout.people):
        raise table.refusal(cause, RESHAPE)
    if options.annotators:
        return
    if not (options.id or roles.has(*TEXTS)) and (cause := table_checks.transposed(given)):
        raise table.refusal(cause, f"{IF_SIDEWAYS} If not, name the items' column with --id.")
    are_numbered = all(is_named(table.header[column], ANNOTATOR) for column in roles.annotators)
    if not are_numbered and (odd := table_checks.odd_column(given, not any(table.header))):
        person, cause = odd
        raise table.refusal(
            f"{table.name(roles.annotators[person])!r} {cause}, so it may be no annotator.",
            f"{NAME_THEM} For labelled pairs, give --text-a, --text-b and --label or --score.",
        )


def _check_for_copies(layout: Layout, long: pd.DataFrame) -> None:
    """Refuse a sheet that was sent twice, perhaps with a few corrections."""
    panel = long[long["person"] < _MOST_SHEETS_COMPARED]
    table = panel.pivot(index="person", columns="item", values="score").to_numpy()
    # Two people can agree wholly on a few items, and on many if there are only two answers.
    enough = 10 if long["score"].nunique() > 2 else 50
    for first, own in enumerate(table):
        shared = np.isfinite(table + own).sum(axis=1)
        differing = (shared - (table == own).sum(axis=1)) / np.maximum(shared, 1)
        is_copy = (shared >= enough) & (differing == 0)
        others = differing[(shared >= 20) & (differing > 0.1)]
        if len(others) and others.min() >= 0.5:  # then nobody comes that close by skill
            is_copy |= (shared >= 20) & (differing <= 0.1)
        is_copy[first] = False
        if is_copy.any():
            one, other = (layout.sheets[layout.people[n]].title for n in (first, is_copy.argmax()))
            raise DataError(
                f"{layout.items.table.place}: {one} and {other} have the same scores, or nearly. "
                "If one is a copy, take it out.",
                advice="If they are two people's, put all scores in one table, a column for each.",
            )


def spellings_of(layout: Layout, words: Words) -> tuple[str, ...]:
    """The user's own words for the ratings, lowest first; none for a scale of numbers."""
    options = layout.items.options
    if options.order:
        return tuple(map(str, options.all_of("order")))
    counts = Counter[str]()
    for table, column, _, _ in layout.parts:
        counts.update(answers_in(table.columns[column], options))
    cells = [cell for cell, _ in reversed(counts.most_common())]
    commonest = pd.Series(cells, ratings_or_nan(cells, words)).groupby(level=0).last()
    if options.nominal:
        return tuple(commonest)
    if not commonest.index.isin([0, 1]).all() or options.scale:
        return ()
    return commonest.get(0, "0"), commonest.get(1, str(options.positive or 1))
