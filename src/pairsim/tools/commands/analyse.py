"""Analyse your own sentence pairs or annotators' scores.

FILE is CSV, TSV, a workbook, JSON or DEFT XML, or a folder with a sheet for each annotator.
It may hold pairs with yes/no labels, pairs with a graded score, or several annotators' scores. The
report is an HTML page and an executed notebook, with CSV and LaTeX tables and PDF figures.
"""

import argparse
from pathlib import Path

from pairsim.errors import RunError
from pairsim.files import shell_command
from pairsim.tools.commands.reading_flags import add_reading_arguments, options_of

_SETTINGS = ("file", "test", "predict", "vectors", "language", "encoder", "adjudicated", "seed")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="your pairs or ratings, or a folder of sheets")
    add("--out", metavar="DIR", help="where to write (default: build/analysis/<name of FILE>)")
    add("--test", metavar="FILE", help="score the models on this file, not by cross-validation")
    add("--predict", metavar="FILE", help="write predictions for the pairs in this file")
    add("--language", metavar="CODE", help="ISO code (default: en, or fr for DEFT XML)")
    add("--vectors", metavar="FILE", help="word vectors, or a text to train them on")
    add("--encoder", metavar="NAME", help="add a model with this Hugging Face encoder, or folder")
    add(
        "--adjudicated",
        metavar="FILE",
        action="append",
        help="apply a filled-in disputes.xlsx or disputes.csv to gold.csv; may be repeated",
    )
    add("--no-models", action="store_true", help="for annotators' scores: train no model")
    add("--seed", metavar="N", type=int, default=0, help="random seed (default: 0)")
    add_reading_arguments(parser)


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas and scikit-learn.
    from pairsim.tools.analysis.report_folder import DecisionsLeftOutError
    from pairsim.tools.analysis.run import analyse

    settings = {name: getattr(args, name) for name in _SETTINGS}
    try:
        analyse(settings | {"options": options_of(args), "models": not args.no_models}, args.out)
    except DecisionsLeftOutError as error:
        command = shell_command(_with_lists(args.words, error.missing, error.outdated))
        raise RunError(f"{error} To keep them, run:\n{command}") from error
    return 0


def _with_lists(words: list[str], missing: list[Path], outdated: set[Path]) -> list[str]:
    """Return the user's command, with the `missing` lists in place of the `outdated` ones."""
    command = ["pairsim"]
    for word in words:
        value = word.removeprefix("--adjudicated=")
        is_outdated = Path(value).resolve() in outdated
        command.append(word.replace(value, str(missing[0])) if is_outdated else word)
    for path in map(str, missing):
        if path not in command:
            command += ["--adjudicated", path]
    return command
