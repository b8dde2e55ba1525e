"""Analyse your own file of sentence pairs or of annotators' scores.

FILE is CSV, TSV, xlsx, JSON Lines or DEFT XML. It may hold pairs with yes/no labels, pairs with a
graded score, or several annotators' scores. The report is an HTML page, an executed notebook and
CSV tables.
"""

import argparse
import tempfile
from pathlib import Path

from pairsim.errors import DataError
from pairsim.files import NOTEBOOKS
from pairsim.running.reading import add_reading_arguments, options_of


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="your pairs or ratings")
    add("--out", metavar="DIR", help="where to write (default: build/analysis/<name of FILE>)")
    add("--test", metavar="FILE", help="score the models on this file, not by cross-validation")
    add("--predict", metavar="FILE", help="write predictions for the pairs in this file")
    add("--language", metavar="CODE", help="ISO code (default: en, or fr for DEFT XML)")
    add("--vectors", metavar="FILE", help="word vectors, or a text to train them on")
    add_reading_arguments(parser)


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas and Jupyter.
    from pairsim.analysis.study import Study
    from pairsim.running.execute import NotebookError, execute
    from pairsim.running.page import finish_report

    options = options_of(args)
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
