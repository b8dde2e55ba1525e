"""Turn the executed notebooks, the labs and the manual into a static site that needs no network."""

import argparse
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsim.errors import RunError
from pairsim.files import output_folder
from pairsim.tools.folders import SharedFolder
from pairsim.tools.publishing.site_pages import gather

_EXTRA = ("sphinx", "myst_nb", "furo", "sphinx-mathjax-offline")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/site)")


def main(args: argparse.Namespace) -> int:
    folder = output_folder(args.out, "build/site")
    if not all(map(find_spec, _EXTRA)):
        raise RunError('The site needs pairsim[site]. In a clone, run: pip install ".[site]"')
    shared = SharedFolder(folder, "site")
    shared.check_free(["index.html"])
    with TemporaryDirectory(prefix="pairsim-") as scratch:
        gather(Path(scratch, "source"))
        built = _build(Path(scratch))
        files = [path for path in sorted(built.rglob("*")) if path.is_file()]
        contents = {path.relative_to(built).as_posix(): path.read_bytes() for path in files}
    shared.write(contents, replace_all=True)
    print(f"Open {folder / 'index.html'}")
    return 0


def _build(scratch: Path) -> Path:
    command = [sys.executable, "-m", "sphinx", "-q", "-d", "doctrees", "source", "html"]
    if subprocess.run(command, cwd=scratch).returncode:
        raise RunError(
            "Sphinx could not build the site, for the reason above; nothing was changed."
        )
    mathjax = scratch / "html" / "_static" / "mathjax"
    for path in [*mathjax.glob("*.js"), *mathjax.glob("sre/**/*.js*")]:
        if path.name != "tex-chtml.js":  # the pages load no other, and these are most of the size
            path.unlink()
    return scratch / "html"
