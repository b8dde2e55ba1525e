"""Read sentence pairs or annotators' scores from a user's file, folder or DataFrame."""

import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from scipy.sparse import csc_matrix

from pairsim.corpora.readers import Ratings
from pairsim.errors import DataError
from pairsim.similarity.table_checks import mark_as_checked
from pairsim.tools.reading import checks, layouts, own_files, sheets
from pairsim.tools.reading.cells import Table, comma_list, table_of
from pairsim.tools.reading.formats import grid_of_frame, read_grids
from pairsim.tools.reading.joining import from_sheets
from pairsim.tools.reading.layouts import RatingCells, ScoreColumn
from pairsim.tools.reading.names import ANNOTATOR, TEXTS, is_named
from pairsim.tools.reading.options import LIMITS, NO_OPTIONS, Options, Scale
from pairsim.tools.reading.roles import TARGETS, Roles, roles_of
from pairsim.tools.reading.values import Words, means_no_answer, ratings_or_nan, words_of

Source: TypeAlias = str | Path | pd.DataFrame
# "pairs" are sentences alone, and "all" are pairs with their labels, scores, both or neither.
Kind = Literal["labels", "scores", "ratings", "pairs", "all"]
_MOST_DENSE_FOR_A_REPORT = 1_000_000  # cells
_ABOUT_A_PAIR = ("id", "split", "group", "id_a", "id_b", "document")  # columns that stay text
_MEANINGS = {
    "text_a": "First sentence",
    "text_b": "Second sentence",
    "annotator": "Who rated",
    "comment": "Comments",
}


@dataclass(frozen=True)
class Reading:
    """What a file holds, and how it was read.

    Attributes
    ----------
    data : Ratings or DataFrame
        The ratings, or the pairs with their `line`.
    table : Table
        The cells as written, with a row for each item or pair.
    facts : list of (str, str)
        How the file was read, with all that was `unused`.
    warnings : list of str
        What the user should know, though it changes no score.
    compared : DataFrame
        The columns of --compare, row for row.
    labels : tuple of str
        The user's words for the ratings, lowest first.
    unnamed : bool
        Whether the columns of scores are places in a list, and not people.
    comments : DataFrame
        A row for each `comment`, with its `annotator` ("" if unknown) and its `item`'s position.
    sheets : dict
        Each annotator's sheet, with its `title`, such as "ana.xlsx", and the `criteria` in it.
    """

    path: Path
    kind: Kind
    data: Any
    table: Table
    facts: list[tuple[str, str]]
    unused: list[str]
    warnings: list[str]
    compared: pd.DataFrame
    labels: tuple[str, ...]
    scale: Scale | None
    unnamed: bool
    comments: pd.DataFrame
    sheets: dict[str, sheets.Sheet]


def read_pairs(path: Source, **options: Any) -> pd.DataFrame:
    """Read sentence pairs, with their labels or scores, from a file as people save it.

    Columns are found by their usual names, or without a header by what they hold. An option that
    takes a column takes its name, or its number counted from 1. Each option is also a flag of
    ``pairsim analyse``, and messages spell it so: ``--text-a`` is ``text_a``.

    Parameters
    ----------
    path : str, Path or DataFrame
        A CSV, TSV, xlsx, xls, ods, JSON, JSON Lines or DEFT XML file, or a table in memory.
    text_a, text_b : str or int, optional
        The columns of the two sentences.
    label : str or int, optional
        The column of yes-or-no labels: 1/0, yes/no, true/false or oui/non.
    score : str or int, optional
        The column of graded scores. In a ``gold.csv`` it is ``gold``, or else ``mean``; in a
        ``candidates.csv`` or ``aligned.csv`` it is the computed ``similarity``.
    id, split, group : str or int, optional
        Columns to keep as text, under these names. `id` may be a list of columns.
    positive : str, optional
        Which of two other labels means yes.
    order : list of str, optional
        Ratings in words, lowest first. They become the scores 1, 2, 3 and so on.
    missing : list of str, optional
        Labels or scores that mean "no answer", such as ``["unknown", "-1"]``. Their rows are
        left out.
    scale : (float, float), optional
        The lowest score and the highest. A score outside is refused, and none inside is doubted.
    where : dict, optional
        Keep only the rows that have these values, such as ``{"split": "test"}``.
    sheet : str, optional
        The sheet of a workbook in which several hold a table.
    header : int, optional
        The line of the column names, or 0 if there is none.
    encoding : str, optional
        The encoding of a text file, such as ``"cp1250"``. By default it is guessed.
    as_is : bool, default False
        Accept a table that a check doubts.
    annotator, annotators, compare, average_repeats, row_per_annotator, nominal : optional
        As in `read_ratings`, so that one set of options serves both. They add nothing to pairs.

    Returns
    -------
    DataFrame
        The columns `text_a`, `text_b` and, where the file has them, `label` (0 or 1), `score`,
        `id`, `split`, `group`, `id_a`, `id_b` and an aligned file's `document`. A labelled pair
        without a score has NaN there. If any row, column or sheet was not used,
        ``attrs["not_used"]`` names it, with the reason.

    Raises
    ------
    DataError
        If the file cannot be read for certain. The message has the file, the line and the cause.

    Warns
    -----
    UserWarning
        Of rows without a label or score, and of an encoding that was guessed.

    Examples
    --------
    >>> from pairsim import read_pairs
    >>> from pairsim.files import SAMPLE
    >>> pairs = read_pairs(SAMPLE / "sample-en" / "pairs.tsv", where={"split": "test"})
    >>> len(pairs), sorted(pairs["label"].unique().tolist())
    (72, [0, 1])
    """
    reading = read(path, Options(**options), "all")
    pairs = reading.data.drop(columns="line")
    _tell(reading, pairs)
    return pairs


def read_ratings(path: Source, **options: Any) -> Ratings:
    """Read several annotators' scores, from one table or from a sheet for each of them.

    A table may have a column for each annotator, a row for each rating, a row for each annotator,
    or a list of scores for each item. An option that takes a column takes its name, or its number
    counted from 1. Each option is also a flag of ``pairsim analyse``, and messages spell it so.

    Parameters
    ----------
    path : str, Path or DataFrame
        A table, as for `read_pairs`; or a folder with a file for each annotator, or a workbook
        with a sheet for each. Each of those needs the columns ``id`` and ``score``.
    annotators : list of str or int, optional
        The annotators' columns, or one column that holds lists such as ``[4, 5, 5]``.
    annotator : str or int, optional
        The column that says who rated, if each row is one rating.
    score, label : str or int, optional
        The column of the ratings, if each row is one rating.
    id : str, int or list of them, optional
        The column that says which item was rated, or several that do so together.
    text_a, text_b : str or int, optional
        The columns of the two sentences.
    row_per_annotator : bool, default False
        Rows are annotators and columns are items, as in the answers to a form. `annotators` then
        names the items' columns.
    order : list of str, optional
        Ratings in words, lowest first. They become 1, 2, 3 and so on.
    nominal : bool, default False
        Ratings are categories without an order. The scores are then the categories' names.
    positive : str, optional
        Which of two ratings in words means yes.
    missing : list of str, optional
        Ratings that mean "no answer", such as ``["unknown", "99"]``. An empty cell, NA, n/a,
        ``-`` and ``?`` always do.
    average_repeats : bool, default False
        Average one annotator's repeated ratings of an item, which are otherwise an error.
    split, group : str or int, optional
        Columns to keep with the pairs, under these names.
    compare : list of str or int, optional
        Columns of systems' predictions, which are then not taken for annotators.
    scale, where, sheet, header, encoding, as_is : optional
        As in `read_pairs`.

    Returns
    -------
    Ratings
        Its `scores` are items by annotators, with NaN where missing; beyond 20 million cells, a
        thinly filled table has sparse columns. If any file, sheet or column was not used,
        ``scores.attrs["not_used"]`` names it, with the reason.

    Raises
    ------
    DataError
        If the scores cannot be read for certain, or if a check doubts them: a score is off the
        scale, or a column is unrelated to the others or derived from them. The message has the
        file, the cause and the option that settles it.

    Warns
    -----
    UserWarning
        Of what changes no score: items that have none, an edited sentence, or a guessed encoding.

    Examples
    --------
    >>> from pairsim import read_ratings
    >>> from pairsim.files import SAMPLE
    >>> path = SAMPLE / "sample-fr" / "t1-train.xml"
    >>> ratings = read_ratings(path, annotators=["A1", "A2", "A4"])
    >>> list(ratings.scores.columns)
    ['A1', 'A2', 'A4']
    >>> ratings.scores.attrs["not_used"][-1]
    'columns A3, A5 (other columns hold the scores)'
    """
    reading = read(path, Options(**options), "ratings", most_dense=LIMITS["cells"])
    ratings = reading.data
    if options.get("nominal"):
        words = ratings.scores.astype(object).replace(dict(enumerate(reading.labels, 1)))
        mark_as_checked(words, -np.inf, np.inf)
        ratings = replace(ratings, scores=words)
    _tell(reading, ratings.scores)
    return ratings


def _tell(reading: Reading, table: pd.DataFrame) -> None:
    for warning in reading.warnings:
        warnings.warn(f"{reading.path.name}: {warning}", stacklevel=3)
    if reading.unused:
        table.attrs["not_used"] = reading.unused


def read(
    source: Source,
    options: Options = NO_OPTIONS,
    kind: Kind | None = None,
    strict: bool = True,
    most_dense: int = _MOST_DENSE_FOR_A_REPORT,
    fewest_sheets: int = 2,
) -> Reading:
    """Read a file, with an account of how. With no `kind`, the file decides.

    Unless `strict`, options that name a sheet or a column which the file lacks are passed over.
    """
    is_frame = isinstance(source, pd.DataFrame)
    path = Path("DataFrame" if is_frame else source).expanduser()
    may_be_ratings = kind in (None, "ratings")
    unused: list[str] = []
    if may_be_ratings and not is_frame and path.is_dir():
        found = sheets.sheets_in_folder(path, options, unused)
        return _ratings(path, from_sheets(path, found, unused, options, fewest_sheets), most_dense)
    grids = [grid_of_frame(source)] if is_frame else read_grids(path, options, strict)
    tables = [grid for grid in grids if not grid.aside]
    if len(tables) > 1:
        if not (may_be_ratings and sheets.are_on_the_same_items(tables, options)):
            advice = f"Choose with --sheet: {comma_list([repr(tab.sheet) for tab in tables])}."
            raise DataError(f"{path}: several sheets hold a table.", advice=advice)
        found = sheets.sheets_in_file(path, grids, options, unused)
        return _ratings(path, from_sheets(path, found, unused, options), most_dense)

    table = table_of(tables[0], options, strict)
    if may_be_ratings and layouts.has_a_row_per_annotator(table, options):
        reading = _ratings(path, layouts.from_rows(table, options), most_dense)
    else:
        roles = roles_of(table, options)
        kind = kind or _kind_of(roles)
        if kind == "ratings":
            reading = _ratings(path, layouts.rating_cells(roles), most_dense)
        else:
            reading = _pairs(path, roles, kind)
    reading.warnings.extend(tables[0].warnings)
    return reading


def _kind_of(roles: Roles) -> Kind:
    table, options = roles.table, roles.options
    if options.annotators or options.annotator or options.nominal or table.own == "disputes":
        return "ratings"
    if table.own == "gold" and not (roles.annotators or options.label):
        return "scores"
    n_distinct = len(set(zip(*map(roles.cells, TEXTS), strict=True)))
    pairs_repeat = n_distinct < layouts.MOSTLY_DISTINCT * len(table.lines)
    # A column that only says who labelled each pair does not make a study of agreement.
    if layouts.is_long(roles) and pairs_repeat:
        return "ratings"
    choices = [f"--{role}" for role in ("label", "score") if roles.has(role)]
    people = [table.header[column] for column in roles.annotators if table.is_filled(column)]
    if len(people) > 1 and (not choices or all(is_named(name, ANNOTATOR) for name in people)):
        return "ratings"
    if len(people) > 1:
        choices.append("--annotators")
    if len(choices) > 1:
        advice = f"Choose with {' or '.join(choices)}."
        raise table.refusal("several columns could be analysed.", advice)
    if not choices and not roles.has("mean"):
        is_mined = table.own in own_files.MINED
        raise table.refusal(
            "its 'similarity' was computed, and is nobody's score."
            if is_mined
            else "found no labels or scores.",
            "Name their column with --label or --score; or name several, or one that holds lists, "
            "with --annotators. Ratings in words need --order (lowest first), --positive, or "
            "--nominal if they have no order. Unlabelled pairs go after --predict.",
        )
    if roles.has(*TEXTS) and not (options.label or options.score):
        layouts.check_for_raters(roles)
    return "labels" if choices == ["--label"] and not options.order else "scores"


def _ratings(path: Path, rated: RatingCells, most_dense: int) -> Reading:
    roles, people = rated.items, rated.people
    words = words_of(
        roles.options, [table.columns[column] for table, column, _, _ in rated.score_columns]
    )
    long = checks.long_table(rated, words)

    n_items = len(roles.table.lines)
    places = (long["item"], long["person"])
    if n_items * len(people) <= max(most_dense, 4 * len(long)):
        cells = np.full((n_items, len(people)), np.nan)
        cells[places] = long["score"]
        scores = pd.DataFrame(cells, columns=people)
    else:
        matrix = csc_matrix((long["score"], places), (n_items, len(people)))
        thin = pd.DataFrame.sparse.from_spmatrix(matrix, columns=people)
        columns = {name: column.array for name, column in thin.items()}
        for column in columns.values():
            column.fill_value = np.nan  # before pandas 3 it is 0
        scores = pd.DataFrame(columns)
    pairs = _sentences(roles) if roles.has(*TEXTS) else None
    if pairs is not None:
        for role in filter(roles.has, ("vote", "mean")):
            pairs[role] = ratings_or_nan(roles.cells(role))
    elif roles.has("id"):
        scores.index = pd.Index(roles.cells("id"), name="id")
    mark_as_checked(scores, long["score"].min(), long["score"].max())
    unscored = np.setdiff1d(range(n_items), long["item"]).tolist()
    if unscored and roles.table.format != "DEFT":  # whose test pairs have none
        rated.warnings.append(f"no scores on {roles.table.where(unscored)}.")
    ratings = Ratings(scores, pairs, tuple(roles.table.lines))
    return _reading(path, "ratings", ratings, rated, words)


def _pairs(path: Path, roles: Roles, kind: Kind) -> Reading:
    """The pairs with their labels or scores, without the rows that have none."""
    table, options = roles.table, roles.options
    if kind == "all" and table.own in own_files.MINED and not roles.first_of("label", "score"):
        roles.of["score"] = table.with_key("similarity")[0]
    targets = {}
    if kind in ("labels", "all") and roles.has("label") and not options.order:
        targets["label"] = roles.of["label"]
    # Labels serve as scores, and so does a mean.
    role = roles.first_of("score") if targets else roles.first_of("score", "label", "mean")
    if kind in ("scores", "all") and role:
        targets["score"] = roles.of[role]
    roles.drop(*TARGETS, "annotator", "comment")
    if not table.own:
        roles.drop("document")
    if kind == "pairs":
        roles.drop(*_ABOUT_A_PAIR)
    roles.of |= targets
    roles.annotators = []
    pairs = _sentences(roles).assign(line=table.lines)
    if kind in ("labels", "scores") and not targets:
        raise table.refusal(f"found no {kind}.", f"Name their column with --{kind[:-1]}.")

    rated, words = RatingCells(roles, [], []), Words()
    left_out: list[int] = []
    for target, column in targets.items():
        is_label = target == "label" or role == "label"
        words = words_of(options, [table.columns[column]]) if is_label or options.order else {}
        words = words or (checks.BINARY if target == "label" else {})
        rated.score_columns = [ScoreColumn(table, column, np.arange(len(pairs)), 0)]
        given = checks.long_table(rated, words).set_index("item")["score"]
        pairs.insert(pairs.shape[1] - 1, target, given)
        if given.empty:
            advice = "Unlabelled pairs go after --predict."
            raise DataError(f"{table.place}: no pair has a {target}.", advice=advice)
        gaps = pairs.index.difference(given.index).tolist()
        for row in gaps:
            if target == "label" and not means_no_answer(table.columns[column][row], options):
                cause = f"{table.name(column)!r} is empty, or marked as missing. Fill the row in."
                raise table.error(row, cause, "Or name the mark with --missing, to leave it out.")
        if gaps and (target == "label" or "label" not in targets):  # a label needs no score
            left_out = gaps
            rated.warnings.append(f"Left out {table.where(gaps)}: no {target}.")
    if empty := pairs.index[(pairs[list(TEXTS)] == "").any(axis=1)].tolist():
        rated.warnings.append(f"A sentence is empty on {table.where(empty)}.")
    pairs = pairs.drop(index=left_out).astype({"label": int} if "label" in targets else {})
    roles.table = table.only(pairs.index.tolist())
    return _reading(path, kind, pairs.reset_index(drop=True), rated, words)


def _sentences(roles: Roles) -> pd.DataFrame:
    """The sentences, with the other columns that stay text."""
    if not all(any(roles.cells(role)) for role in TEXTS):
        raise roles.table.refusal(
            "found fewer than two columns of sentences. If both stand in one cell, split it.",
            "Name them with --text-a and --text-b or, if each row is one person's rating, give "
            "--id and --annotator.",
        )
    kept = filter(roles.has, (*TEXTS, *_ABOUT_A_PAIR))
    return pd.DataFrame({role: roles.cells(role) for role in kept})


def _reading(path: Path, kind: Kind, data: Any, rated: RatingCells, words: Words) -> Reading:
    """The data, with the account of how it was read."""
    roles, table, options = rated.items, rated.items.table, rated.items.options
    roles.drop("mean", "vote")
    labels = checks.spellings_of(rated, words) if rated.score_columns else ()
    lowest = 1 if options.order or options.nominal else 0
    unused = roles.not_used()
    facts = [
        ("Read as", table.description),
        ("Items" if rated.people else "Pairs", f"{len(table.lines):,}"),
        ("Annotators", "unnamed" if rated.unnamed else comma_list(rated.people, 40)),
        *((_MEANINGS.get(role, role.title()), table.name(c)) for role, c in roles.of.items()),
        ("Compared", comma_list([table.name(column) for column in roles.compared])),
        ("Scale", ", ".join(f"{word} = {n}" for n, word in enumerate(labels, lowest))),
        ("No answer", comma_list(options.all_of("missing"))),
        ("Repeated ratings", "averaged" if options.average_repeats else ""),
        *(("Not used", part) for part in unused),
    ]
    compared = {table.name(c): checks.scores_in(table, c, words, options) for c in roles.compared}
    comments = pd.DataFrame(sorted(rated.comments), columns=["item", "annotator", "comment"])
    return Reading(
        path=path,
        kind=kind,
        data=data,
        table=table,
        facts=[(subject, found) for subject, found in facts if found],
        unused=unused,
        warnings=rated.warnings,
        compared=pd.DataFrame(compared, index=range(len(table.lines))),
        labels=labels,
        scale=(lowest, lowest + len(labels) - 1) if labels and not rated.scale else rated.scale,
        unnamed=rated.unnamed,
        comments=comments.astype({"item": int}),
        sheets=rated.sheets,
    )
