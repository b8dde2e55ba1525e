"""One run of `pairsim analyse`: check the files, make the report, and put it in its folder."""

import json
import tempfile
from pathlib import Path
from typing import Any

from pairsim.errors import DataError
from pairsim.files import NOTEBOOKS
from pairsim.tools.analysis.earlier_decisions import EarlierDecisions
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.analysis.notebook import run_here, with_parameters
from pairsim.tools.analysis.page import html_page

_FILES = ("file", "test", "predict", "vectors")


def analyse(settings: dict[str, Any], out_dir: str | None) -> None:
    """Write the report, and print what was done. `settings` are the keywords of `Inputs`."""
    inputs = Inputs(None, **settings)
    earlier = EarlierDecisions(inputs.folder(out_dir), inputs)
    earlier.folder.check_free(inputs.outputs)
    print(*inputs.summary(), sep="\n")
    for change in earlier.changes:
        print(f"An earlier decision is replaced: {change}")

    parameters = _with_full_paths(settings) | {"language": inputs.language}
    kind = "categories" if inputs.options.nominal else inputs.kind
    outputs = inputs.outputs
    del inputs  # the notebook reads the files again, and needs the memory
    contents = report_files(kind, parameters, outputs)
    for path, copy in earlier.write(contents, replace_all=True).items():
        print(f"A copy of {path.name}, as it was before this run, is kept as {copy}")
    print(f"Wrote {', '.join(contents)}.\nOpen {earlier.folder.path / 'report.html'}")


def report_files(kind: str, parameters: dict[str, Any], outputs: list[str]) -> dict[str, bytes]:
    """Run the notebook of this kind in a scratch folder, and return the report's files by name."""
    notebook = with_parameters(NOTEBOOKS / "your_data" / f"{kind}.ipynb", parameters)
    name = Path(parameters["file"]).name
    with tempfile.TemporaryDirectory(prefix="pairsim-") as scratch:
        try:
            run_here(notebook, {"out_dir": scratch})
        except DataError as error:
            raise DataError(f"{name} could not be analysed: {error}") from error
        paths = [Path(scratch, output) for output in outputs]
        files = {path.name: path.read_bytes() for path in paths if path.exists()}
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
