"""Make the long table of item, annotator and score from the cells, and check it."""

import re
from collections import Counter
from unicodedata import normalize

import numpy as np
import pandas as pd

from pairsim.errors import DataError
from pairsim.similarity.column_names import BOOKKEEPING
from pairsim.similarity.score_list import ScoreList
from pairsim.similarity.table_checks import doubts
from pairsim.tools.reading.cells import Table
from pairsim.tools.reading.layouts import IF_SIDEWAYS, NAME_THEM, RESHAPE, RatingCells
from pairsim.tools.reading.names import is_named
from pairsim.tools.reading.options import AS_IS, Options, Scale
from pairsim.tools.reading.values import YES_NO, Words, answers_in, id_key, rating, ratings_or_nan

BINARY: Words = {0: 0, 1: 1}
_LOST_POINT = "A spreadsheet that expects decimal commas turns 4.875 into 4875 or 4.875.000."


def long_table(rated: RatingCells, words: Words) -> pd.DataFrame:
    """A row for each score, with its `item`, its `person`, and its score `column` and `row`."""
    options = rated.items.options
    pieces = []
    for number, (table, column, item, person) in enumerate(rated.score_columns):
        score = scores_in(table, column, words, options, rated.scale)
        piece = {"item": item, "person": person, "score": score, "column": number}
        pieces.append(pd.DataFrame(piece).dropna())
    long = pd.concat(pieces).rename_axis("row").reset_index()
    if not words and not long["score"].isin([0, 1]).all():
        _check_graded(rated, long)
    long = _without_repeats(rated, long)
    _check_names(rated)
    if not options.as_is:
        _refuse_doubts(rated, long, words)
    return long


def scores_in(
    table: Table, column: int, words: Words, options: Options, scale: Scale | None = None
) -> np.ndarray:
    """The scores in a column, NaN where missing. If there are `words`, only they are allowed."""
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
    for_words = "For ratings in words, give --order (lowest first), or --nominal if they have none."
    if re.match(r"\[\s*[\[{]|\{", cell):
        return "holds objects, and not one rating.", RESHAPE
    if cell.startswith(("#", "=")):
        return "is an error or a formula without a result. Correct it in the spreadsheet.", ""
    if cell.startswith("["):
        return "is a list where one rating is expected.", "Give its column to --annotators."
    if words is BINARY:
        return (
            "is an unknown label. Labels are 1/0, yes/no, true/false or oui/non.",
            "For two other labels, name the one that means yes with --positive; for graded "
            f"scores, use --score. {for_words}",
        )
    if options.order:
        return "is not among the words of --order.", ""
    if words:
        return "is a third label, and --positive allows two.", for_words
    if scale:
        return f"is not a score from {scale[0]:g} to {scale[1]:g}. Correct it.", ""
    if re.fullmatch(r"\d+(\.\d{3})+", cell):
        return f"is not a number. {_LOST_POINT}", ""
    return "is not a number. Correct it.", for_words


def _check_graded(rated: RatingCells, long: pd.DataFrame) -> None:
    """Refuse cells that are numbers only if read in one of two ways."""
    may_have_thousands = long["score"].max() >= 100 and not (
        rated.scale or rated.items.options.as_is
    )
    for table, column, _, _ in rated.score_columns:
        cells = table.columns[column]
        for cell in dict.fromkeys(cells):
            if cell.casefold() in YES_NO:
                cause = f"{table.name(column)!r} holds {cell!r} among graded scores. Correct it."
                raise table.error(cells.index(cell), cause, f"Or: {NAME_THEM}")
            if may_have_thousands and re.fullmatch(r"[1-9](\d{0,2},\d{3}|\d{6})", cell):
                cause = f"{cell!r} could have decimals or thousands. {_LOST_POINT} Correct it."
                raise table.error(cells.index(cell), cause, AS_IS)


def _without_repeats(rated: RatingCells, long: pd.DataFrame) -> pd.DataFrame:
    keys = ["item", "person"]
    is_repeat = long.duplicated(keys)
    if not is_repeat.any():
        return long
    roles, table = rated.items, rated.score_columns[0].table
    if roles.options.average_repeats and not roles.options.nominal:
        return long.assign(score=long.groupby(keys)["score"].transform("mean"))[~is_repeat]
    advice = "If it is the same question again, give --average-repeats."
    for column in roles.unused():
        cells, name = np.array(table.columns[column]), table.header[column] or column + 1
        tells_apart = not long.assign(kind=cells[long["row"]]).duplicated([*keys, "kind"]).any()
        if (
            tells_apart
            and len(set(cells)) <= len(cells) / 2
            and not is_named(str(name), BOOKKEEPING)
        ):
            choice = " or ".join(f"{name}={cell:.40}" for cell in sorted(set(cells))[:8])
            advice = (
                f"If each {name!r} is another item, give the items' column and {name} to --id; if "
                f"it is another question, keep one with --where {choice}."
            )
            break
    repeat = long[is_repeat].iloc[0]
    earlier = long["row"][(long[keys] == repeat[keys]).all(axis=1)].iloc[0]
    cause = f"this annotator already rated this item on {table.where([earlier])}."
    raise table.error(int(repeat["row"]), cause, advice)


def _check_names(rated: RatingCells) -> None:
    """Refuse one person under two spellings of a name."""
    spellings: dict[str, str] = {}
    for name in rated.people:
        loosely = id_key(normalize("NFKC", name).casefold().rstrip("."))
        key = name if rated.items.options.as_is else loosely
        if key in spellings:
            raise DataError(
                f"{rated.items.table.place}: {name!r} and {spellings[key]!r} look like one "
                "annotator. Give each person one name of their own.",
                advice="" if name == spellings[key] else AS_IS,
            )
        spellings[key] = name


def _refuse_doubts(rated: RatingCells, long: pd.DataFrame, words: Words) -> None:
    """Run the checks, and refuse the first doubt with the flags that would settle it."""
    roles, table = rated.items, rated.items.table
    names = [sheet.title for sheet in rated.sheets.values()] or rated.people or ["score"]
    if not any(table.header) and len(roles.annotators) > 1:  # A1, A2 would not help to find them
        names = list(map(table.name, roles.annotators))
    item, person, score = (long[column].to_numpy() for column in ("item", "person", "score"))
    given = ScoreList(item, person, score, (len(table.lines), len(names)), roles.options.nominal)
    ids = pd.Index(roles.cells("id"), name=table.name(roles.of["id"]) if roles.has("id") else "")
    settled = (*rated.settled, "score") if rated.scale or words else rated.settled
    doubt = next((doubt for doubt in doubts(given, ids, names) if doubt.about not in settled), None)
    if doubt is None:
        return
    if doubt.about == "score":
        far_off = long.iloc[doubt.position]
        cause = f"{doubt.cause} Correct it."
        raise rated.score_columns[int(far_off["column"])].table.error(
            int(far_off["row"]),
            f"{cause} {_LOST_POINT}" if far_off["score"] > 100 else cause,
            f"Or give --missing {far_off['score']:.10g} if it means no answer, or --scale LOW HIGH "
            f"if the scale is that wide. {AS_IS}",
        )
    if "name" in rated.settled:  # the annotators are no columns that --annotators could choose
        raise DataError(f"{table.place}: {doubt.cause} Correct or remove its scores.", advice=AS_IS)
    advice = {
        "orientation": f"{IF_SIDEWAYS} If not, name the items' column with --id.",
        "layout": f"Give the ratings themselves. {RESHAPE}",
    }
    for_a_column = (
        f"{NAME_THEM} For labelled pairs, give --text-a, --text-b and --label or --score."
    )
    raise table.refusal(doubt.cause, f"{advice.get(doubt.about, for_a_column)} {AS_IS}")


def spellings_of(rated: RatingCells, words: Words) -> tuple[str, ...]:
    """The user's own words for the ratings, lowest first; none for a scale of numbers."""
    options = rated.items.options
    if options.order:
        return tuple(map(str, options.all_of("order")))
    counts = Counter[str]()
    for table, column, _, _ in rated.score_columns:
        counts.update(answers_in(table.columns[column], options))
    cells = [cell for cell, _ in reversed(counts.most_common())]
    usual = pd.Series(cells, ratings_or_nan(cells, words)).groupby(level=0).last()
    if options.nominal:
        return tuple(usual)
    if not usual.index.isin([0, 1]).all() or options.scale:
        return ()
    return usual.get(0, "0"), usual.get(1, str(options.positive or 1))
