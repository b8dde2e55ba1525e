"""One run of `pairsim analyse`: check the files, make the report, and put it in its folder."""

import json
from pathlib import Path
from typing import Any

from pairsim.errors import DataError
from pairsim.files import NOTEBOOKS
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.analysis.page import html_page
from pairsim.tools.analysis.report_folder import ReportFolder
from pairsim.tools.running.in_process import run_here, with_parameters
from pairsim.tools.running.parameters import has_tag

_FILES = ("file", "test", "predict", "vectors")
# What a report may write. A file that is in the way is then found before any model is trained.
_ALWAYS = "report.html report.ipynb provenance.json models.csv models.tex comparisons.csv"
_OUTPUTS = {
    "labels": "held_out.csv errors.csv confusion.csv ngrams.csv models.pdf confusion.pdf",
    "scores": "held_out.csv errors.csv predicted.pdf",
    "ratings": """agreement.csv alpha.csv correlations.csv annotators.csv consensus.csv gold.csv
        disputes.csv disputes.xlsx comments.csv criteria.csv baselines.csv judges.csv agreement.tex
        correlations.tex annotators.tex baselines.tex judges.tex scores.pdf correlations.pdf""",
}


def analyse(settings: dict[str, Any], out_dir: str | None) -> None:
    """Write the report, and print what was done. `settings` are the keywords of `Inputs`."""
    inputs = Inputs(None, **settings)
    folder = ReportFolder(inputs, out_dir)
    predictions = "predictions.csv" if settings["predict"] else ""
    folder.shared.check_free(f"{_ALWAYS} {_OUTPUTS[inputs.kind]} {predictions}".split())
    print(*inputs.summary(), *folder.changes, sep="\n")
    files = report_files(inputs, folder, _with_full_paths(settings))
    folder.write(files, replace_all=True)
    print(f"Wrote {', '.join(files)}.\nOpen {folder.path / 'report.html'}")


def report_files(
    inputs: Inputs, folder: ReportFolder, parameters: dict[str, Any]
) -> dict[str, bytes]:
    """Run the notebook for these inputs, and return the report's files by name.

    Its cells tagged `input-output` read the files and write the folder, which `analyse` does
    itself. They and the `parameters` are for whoever runs the saved notebook again.
    """
    kind = "categories" if inputs.options.nominal else inputs.kind
    notebook = with_parameters(NOTEBOOKS / "your_data" / f"{kind}.ipynb", parameters)
    name = Path(parameters["file"]).name
    cells = [cell for cell in notebook["cells"] if not has_tag(cell, "input-output")]
    variables: dict[str, Any] = {"inputs": inputs, "folder": folder}
    try:
        run_here(cells, variables)
    except DataError as error:
        raise DataError(f"{name} could not be analysed: {error}") from error
    files = variables["report"].files
    return {
        "report.html": html_page(notebook, f"pairsim: {name}", files).encode(),
        "report.ipynb": json.dumps(notebook, indent=1, ensure_ascii=False).encode() + b"\n",
        **files,
    }


def _with_full_paths(settings: dict[str, Any]) -> dict[str, Any]:
    """Return the settings with absolute paths, so that the saved notebook runs from any folder."""

    def full(path: str) -> str:
        return str(Path(path).expanduser().resolve())

    paths: dict[str, Any] = {name: full(settings[name]) for name in _FILES if settings[name]}
    if settings["adjudicated"]:
        paths["adjudicated"] = [full(path) for path in settings["adjudicated"]]
    if settings["encoder"] and Path(settings["encoder"]).expanduser().is_dir():
        paths["encoder"] = full(settings["encoder"])
    return settings | paths
