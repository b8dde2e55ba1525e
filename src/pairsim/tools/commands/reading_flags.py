"""The flags that say how to read a user's file."""

import argparse
from dataclasses import fields
from typing import Any

from pairsim.errors import DataError
from pairsim.tools.reading.options import Options

_COLUMNS = {
    "--text-a": "the first sentence",
    "--text-b": "the second sentence",
    "--label": "the yes/no label",
    "--score": "the graded score",
    "--annotator": "who gave the score, if each row is one rating",
    "--split": "train and test by this column",
    "--group": "keep pairs with the same value here in one fold",
}


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group(
        "reading", "Mostly needed only if a message asks. COLUMN is a name, or a number from 1."
    )
    add = group.add_argument
    for flag, meaning in _COLUMNS.items():
        add(flag, metavar="COLUMN", help=meaning)
    add("--id", metavar="COLUMN", nargs="+", help="the item's id, in one column or several")
    add("--compare", metavar="COLUMN", nargs="+", help="your own systems' predictions")
    add("--annotators", metavar="COLUMN", nargs="+", help="a column a person, or one of lists")
    add("--row-per-annotator", action="store_true", help="rows are people, and columns items")
    add("--positive", metavar="LABEL", help="the label that means yes")
    add("--order", metavar="WORD", nargs="+", help="ratings in words, lowest first")
    add("--nominal", action="store_true", help="ratings are categories without an order")
    add("--scale", metavar=("LOW", "HIGH"), nargs=2, type=float, help="the ends of the scale")
    add("--missing", metavar="WORD", nargs="+", help="ratings that mean no answer")
    add("--where", metavar="COLUMN=VALUE", type=_condition, action="append", help="keep these rows")
    add("--average-repeats", action="store_true", help="average a person's ratings of one item")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", metavar="LINE", type=int, help="the line of the column names; 0 for none")
    add("--encoding", metavar="NAME", help="the encoding of a text file (default: a guess)")
    add("--as-is", action="store_true", help="accept a table that a check doubts")


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (column and equals):
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not {text!r}")
    return column, value


def options_of(args: argparse.Namespace) -> dict[str, Any]:
    """The reading flags that were given, as keywords of `Options`."""
    given = {field.name: getattr(args, field.name) for field in fields(Options)}
    conditions = args.where or []
    given["where"] = dict(conditions) or None
    if len(dict(conditions)) < len(conditions):
        raise DataError("--where names one column twice; it keeps one value of each column.")
    # `--header 0` was given, though 0 == False.
    return {
        name: value for name, value in given.items() if value is not None and value is not False
    }
