"""Analyse your own file of sentence pairs or of annotators' scores.

FILE is CSV, TSV, xlsx, JSON Lines or DEFT XML. It may hold pairs with yes/no labels, pairs with a
graded score, or several annotators' scores. The report is an HTML page, an executed notebook and
CSV tables.
"""

import argparse
import tempfile
from dataclasses import fields
from pathlib import Path

from pairsim.corpora.table import Options
from pairsim.errors import DataError
from pairsim.files import NOTEBOOKS

_COLUMNS = {
    "--text-a": "the first sentence",
    "--text-b": "the second sentence",
    "--label": "the yes/no label",
    "--score": "the graded score",
    "--id": "the item's id",
    "--annotator": "who gave the score, if each row is one rating",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="your pairs or ratings")
    add("--out", metavar="DIR", help="where to write (default: build/analysis/<name of FILE>)")
    add("--test", metavar="FILE", help="score the models on this file, not by cross-validation")
    add("--predict", metavar="FILE", help="write predictions for the pairs in this file")
    add("--language", metavar="CODE", help="ISO code (default: en, or fr for DEFT XML)")
    add("--vectors", metavar="FILE", help="word vectors, or a text to train them on")
    add = parser.add_argument_group(
        "reading", "Needed only if a message asks. COLUMN is a name, or a number counted from 1."
    ).add_argument
    for flag, meaning in _COLUMNS.items():
        add(flag, metavar="COLUMN", help=meaning)
    add("--annotators", metavar="COLUMN", nargs="+", help="the scores, a column for each person")
    add("--positive", metavar="LABEL", help="the label that means yes")
    add("--where", metavar="COLUMN=VALUE", type=_condition, action="append", help="keep these rows")
    add("--average-repeats", action="store_true", help="average a person's ratings of one item")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--header", metavar="LINE", type=int, help="the line of the column names; 0 for none")
    add("--encoding", metavar="NAME", help="for text that is neither Unicode nor Windows-1252")


def _condition(text: str) -> tuple[str, str]:
    column, equals, value = text.partition("=")
    if not (column and equals):
        raise argparse.ArgumentTypeError(f"write COLUMN=VALUE, not {text!r}")
    return column, value


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas and Jupyter.
    from pairsim.analysis.study import Study
    from pairsim.running.execute import NotebookError, execute
    from pairsim.running.page import finish_report

    given = {field.name: getattr(args, field.name) for field in fields(Options)}
    given["where"] = dict(args.where or ()) or None
    if len(given["where"] or ()) < len(args.where or ()):
        raise DataError("--where names one column twice; it keeps one value of each column.")
    options = {
        name: value for name, value in given.items() if value is not None and value is not False
    }
    files = {name: getattr(args, name) for name in ("file", "test", "predict", "vectors")}
    study = Study(None, **files, language=args.language, options=options)
    folder = study.folder(args.out)
    folder.check_free(study.outputs)
    for line in study.summary():
        print(line)

    parameters = {
        name: path and str(Path(path).expanduser().resolve()) for name, path in files.items()
    }
    parameters |= {"language": study.language, "options": options}
    with tempfile.TemporaryDirectory(prefix="pairsim-") as stage:
        notebook = Path(stage) / "report.ipynb"
        source = NOTEBOOKS / "your_data" / f"{study.kind}.ipynb"
        try:
            execute(source, notebook, parameters | {"out_dir": stage}, "Analysing")
        except NotebookError as error:
            if error.kind == "DataError":
                raise DataError(f"{args.file} could not be analysed: {error.reason}") from error
            raise
        finish_report(notebook, parameters, title=f"pairsim: {Path(args.file).name}")
        made = [Path(stage) / name for name in study.outputs]
        contents = {path.name: path.read_bytes() for path in made if path.exists()}
    folder.write(contents, replace_all=True)
    print(f"Wrote {', '.join(contents)}.\nOpen {folder.path / 'report.html'}")
    return 0
