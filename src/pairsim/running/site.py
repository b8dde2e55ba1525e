"""Turn the executed notebooks and the students' labs into a static site that needs no network."""

import argparse
import re
import shutil
import subprocess
import sys
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, output_folder, write_text
from pairsim.folders import SharedFolder
from pairsim.running.course import handouts

_SETTINGS = Path(__file__).parent.parent / "course" / "site"
_EXTRA = ("sphinx", "myst_nb", "furo", "sphinx-mathjax-offline")
_PARTS = {
    "The study": "[0-9]*.ipynb",
    "Optional": "optional/*.ipynb",
    "The course": "course/*.ipynb",
}
_LINK = re.compile(r"(?<![!\w\]])\[([^][]+)\]\(([^():#\s]*)(#[^()\s]*)?\)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/site)")


def main(args: argparse.Namespace) -> int:
    folder = output_folder(args.out, "build/site")
    if not all(map(find_spec, _EXTRA)):
        raise RunError('The site needs Sphinx. In a clone of pairsim, run: pip install ".[site]"')
    shared = SharedFolder(folder, "site")
    shared.check_free(["index.html"])
    with TemporaryDirectory(prefix="pairsim-") as scratch:
        _gather(Path(scratch, "source"))
        built = _build(Path(scratch))
        files = [path for path in sorted(built.rglob("*")) if path.is_file()]
        contents = {path.relative_to(built).as_posix(): path.read_bytes() for path in files}
    shared.write(contents, replace_all=True)
    print(f"Open {folder / 'index.html'}")
    return 0


def _gather(source: Path) -> None:
    """Lay out Sphinx's sources. The solved labs never get here."""
    shutil.copytree(_SETTINGS, source, copy_function=shutil.copyfile)
    for path in [*NOTEBOOKS.glob("[0-9]*.ipynb"), *NOTEBOOKS.glob("optional/*.ipynb")]:
        write_text(source / path.relative_to(NOTEBOOKS), path.read_text("utf-8"))
    for name, text in handouts(NOTEBOOKS / "course").items():
        write_text(source / "course" / name, text)
    front = (source / "index.md").read_text("utf-8")
    for caption, pattern in _PARTS.items():
        if pages := sorted(source.glob(pattern)):
            names = "\n".join(page.relative_to(source).as_posix() for page in pages)
            front += f"\n```{{toctree}}\n:caption: {caption}\n:maxdepth: 1\n\n{names}\n```\n"
        for page in pages:
            _adapt(page, NOTEBOOKS / page.relative_to(source).parent)
    write_text(source / "index.md", front)


def _adapt(page: Path, home: Path) -> None:
    """Drop widgets, describe figures, and turn links to what the site lacks into plain text."""
    import nbformat  # slow to import

    def link(match: re.Match[str]) -> str:
        text, target, anchor = match.groups("")
        broken = target.endswith(".ipynb") and not (home / target).exists()  # Sphinx will warn
        if not target or broken or (page.parent / target).is_file():
            return f"[{text}]({target}{anchor.lower()})"
        return text

    notebook, relink = nbformat.read(page, as_version=4), partial(_LINK.sub, link)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source)
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "application/vnd.jupyter.widget-view+json" in data:
                output.data = {"text/markdown": "*This part runs only in JupyterLab.*"}
            if "text/markdown" in data:
                data["text/markdown"] = relink(data["text/markdown"])
            if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
                cell.metadata["mystnb"] = {"image": {"alt": alt}}
    write_text(page, nbformat.writes(notebook))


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
