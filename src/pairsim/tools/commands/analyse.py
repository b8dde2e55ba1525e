"""Analyse your own sentence pairs or annotators' scores.

FILE is CSV, TSV, a workbook, JSON or DEFT XML, or a folder with a sheet for each annotator.
It may hold pairs with yes/no labels, pairs with a graded score, or several annotators' scores. The
report is an HTML page and an executed notebook, with CSV and LaTeX tables and PDF figures.
"""

import argparse
import shlex
import tempfile
from pathlib import Path
from typing import Any

from pairsim.errors import DataError, RunError
from pairsim.files import NOTEBOOKS
from pairsim.tools.commands.reading_flags import add_reading_arguments, options_of

_FILES = ("file", "test", "predict", "vectors")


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
    add("--no-models", action="store_true", help="for annotators' scores: the agreement alone")
    add("--seed", metavar="N", type=int, default=0, help="of the folds and the models (default: 0)")
    add_reading_arguments(parser)


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas and Jupyter.
    from pairsim.tools.analysis.earlier_decisions import DecisionsLeftOutError, EarlierDecisions
    from pairsim.tools.analysis.study import Study

    settings = {name: getattr(args, name) for name in (*_FILES, "adjudicated", "encoder")}
    settings |= {"options": options_of(args), "models": not args.no_models, "seed": args.seed}
    study = Study(None, language=args.language, **settings)
    folder = study.folder(args.out)
    try:
        earlier = EarlierDecisions(folder, study)
    except DecisionsLeftOutError as error:
        more = [word for path in error.files for word in ("--adjudicated", str(path))]
        command = ["pairsim", *args.words, *more]
        raise RunError(f"{error} To keep them, run:\n{shlex.join(command)}") from error
    earlier.folder.check_free(study.outputs)
    print(*study.summary(), sep="\n")
    for change in earlier.changes:
        print(f"An earlier decision gives way: {change}")

    parameters = _with_full_paths(settings) | {"language": study.language}
    kind, outputs = "categories" if args.nominal else study.kind, study.outputs
    del study  # the notebook reads the files again, and needs the memory
    contents = _report(kind, parameters, outputs)
    for kept in earlier.write(contents, replace_all=True):
        print(f"The file that this run replaces is kept as {kept}")
    print(f"Wrote {', '.join(contents)}.\nOpen {folder.path / 'report.html'}")
    return 0


def _with_full_paths(settings: dict[str, Any]) -> dict[str, Any]:
    """So that the saved notebook runs from any folder."""

    def full(path: str) -> str:
        return str(Path(path).expanduser().resolve())

    paths: dict[str, Any] = {name: full(settings[name]) for name in _FILES if settings[name]}
    if settings["adjudicated"]:
        paths["adjudicated"] = [full(path) for path in settings["adjudicated"]]
    if settings["encoder"] and Path(settings["encoder"]).expanduser().is_dir():
        paths["encoder"] = full(settings["encoder"])
    return settings | paths


def _report(kind: str, settings: dict[str, Any], outputs: list[str]) -> dict[str, bytes]:
    """Run the notebook in a scratch folder, and return the files that it made."""
    from pairsim.tools.analysis.page import finish_report
    from pairsim.tools.running.execute import NotebookError, execute, parameters_of

    source = NOTEBOOKS / "your_data" / f"{kind}.ipynb"
    parameters = {name: settings[name] for name in parameters_of(source) if name in settings}
    with tempfile.TemporaryDirectory(prefix="pairsim-") as stage:
        notebook = Path(stage) / "report.ipynb"
        try:
            execute(source, notebook, parameters | {"out_dir": stage}, "Analysing")
        except NotebookError as error:
            if error.kind == "DataError":
                name = Path(settings["file"]).name
                raise DataError(f"{name} could not be analysed: {error.reason}") from error
            raise
        finish_report(notebook, parameters, title=f"pairsim: {Path(settings['file']).name}")
        made = [Path(stage) / name for name in outputs]
        return {path.name: path.read_bytes() for path in made if path.exists()}
