"""Sphinx's sources for the site: which pages it has, and what must change in each."""

import inspect
import json
import os
import re
import shutil
from base64 import b64decode
from importlib.metadata import metadata, version
from pathlib import Path
from typing import Any
from zlib import crc32

import nbformat

import pairsim
from pairsim.files import IN_CHECKOUT, NOTEBOOKS, ROOT, write_text
from pairsim.tools.publishing.handouts import handouts
from pairsim.tools.running.parameters import has_tag

_TEMPLATE = Path(__file__).parent / "site_template"
_STUDY = ("[0-9]*.ipynb", "optional/*.ipynb", "glossary.md", "references.md")
_MANUAL = ("docs/*.md", "data/README.md", "data/sample/README.md", "CHANGELOG.md")
_PARTS = {
    "The project": ("get.md",),
    "The study": _STUDY,
    "The course": ("course/*.ipynb",),
    "The manual": _MANUAL,
}
_LINK = re.compile(r"(?<![!\w\]])\[([^][]+)\]\(([^():#\s]*)(#[^()\s]*)?\)")
_ANCHOR = re.compile(r'<a id="[\w-]+"></a>')  # for JupyterLab; Sphinx gives a heading the same id
_FRONT_LINKS = "**[Get the project](get.md#get-it) · [Cite it](get.md#cite-it)**"
_PAGES_FOR = {"README.md": "index.md", "CITATION.cff": "get.md#cite-it"}
_DOWNLOADS = {".csv": "CSV", ".json": "JSON"}


def gather(source: Path) -> None:
    """Lay out Sphinx's sources in the new folder `source`. The solved labs never get here."""
    shutil.copytree(_TEMPLATE, source, copy_function=shutil.copyfile)
    pages = _copy(NOTEBOOKS, _STUDY, source)
    pages |= _copy(ROOT, (*_MANUAL, "results/*.*", "figures/*.*"), source)
    for name, text in handouts(NOTEBOOKS / "course").items():
        write_text(source / "course" / name, text)
        pages[source / "course" / name] = NOTEBOOKS / "course"
    for page, home in pages.items():
        if page.suffix == ".ipynb":
            _adapt_notebook(page, home, source)
        elif page.suffix == ".md":
            text = _ANCHOR.sub("", page.read_text("utf-8"))
            write_text(page, _relink(text, home, source))
    _write_reference(source)
    _write_front(source)


def _copy(folder: Path, patterns: tuple[str, ...], source: Path) -> dict[Path, Path]:
    """Return each copy with the folder that it came from, to which its links are relative."""
    homes = {}
    for pattern in patterns:
        for path in folder.glob(pattern):
            copy = source / path.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)
            homes[copy] = path.parent
    return homes


def _write_reference(source: Path) -> None:
    """A page for each public name, which Sphinx fills from its docstring."""
    overview = source / "docs" / "api.md"
    text = overview.read_text("utf-8")
    names = sorted(pairsim.__all__, key=str.casefold)
    for name in names:
        kind = "autoclass" if inspect.isclass(getattr(pairsim, name)) else "autofunction"
        page = f"# {name}\n\n```{{eval-rst}}\n.. {kind}:: pairsim.{name}\n```\n"
        write_text(source / "reference" / f"{name}.md", page)
        text = text.replace(f"`{name}`", f"[`{name}`](/reference/{name}.md)")
    write_text(overview, text + _contents([f"/reference/{name}.md" for name in names]))


def _write_front(source: Path) -> None:
    """The front page is the README, which a wheel has in its metadata."""
    if IN_CHECKOUT:
        readme = (ROOT / "README.md").read_text("utf-8")
    else:
        readme = str(metadata("pairsim").json["description"])
    title, rest = _relink(readme, ROOT, source).split("\n", 1)
    front = f"{title}\n\n{_FRONT_LINKS}\n{rest}"
    for caption, patterns in _PARTS.items():
        pages = [page for pattern in patterns for page in sorted(source.glob(pattern))]
        front += _contents([page.relative_to(source).as_posix() for page in pages], caption)
    write_text(source / "index.md", front)

    text = (source / "get.md").read_text("utf-8").replace("VERSION", version("pairsim"))
    # GitHub's workflow says where the project is; a site that is built elsewhere cannot know.
    if repository := os.environ.get("GITHUB_REPOSITORY"):
        address = f"{os.environ.get('GITHUB_SERVER_URL', 'https://github.com')}/{repository}"
        text = text.replace("repository", f"[repository]({address})")
    write_text(source / "get.md", text)


def _contents(pages: list[str], caption: str = "") -> str:
    """Entries for the sidebar."""
    options = [":hidden:", f":caption: {caption}" if caption else ""]
    return "\n".join(["", "```{toctree}", *options, "", *pages, "```", ""])


def _relink(markdown: str, home: Path, source: Path) -> str:
    """Point links from the folder `home` at the site's copies; where it has none, keep the text."""

    def link(match: re.Match[str]) -> str:
        text, target, anchor = match.groups("")
        if not target:
            return f"[{text}]({anchor.lower()})"
        path = Path(os.path.normpath(home / target))
        place = os.path.relpath(path, NOTEBOOKS if path.is_relative_to(NOTEBOOKS) else ROOT)
        if place in _PAGES_FOR:
            return f"[{text}](/{_PAGES_FOR[place]}{anchor.lower()})"
        broken = path.suffix == ".ipynb" and not path.exists()  # Sphinx will warn
        if not (broken or (source / place).is_file()):
            return text
        kind = _DOWNLOADS.get(path.suffix, "")
        if kind.casefold() not in text.casefold():
            text += f" ({kind})"
        return f"[{text}](/{Path(place).as_posix()}{anchor.lower()})"

    return _LINK.sub(link, markdown)


def _adapt_notebook(page: Path, home: Path, source: Path) -> None:
    notebook = nbformat.read(page, as_version=4)
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = _relink(cell.source, home, source)
        elif has_tag(cell, "corpus-text"):
            cell.outputs = []  # JupyterLab may have saved a corpus's sentences here
        for output in cell.get("outputs", []):
            _adapt_output(output, page, home, source)
    write_text(page, nbformat.writes(notebook))


def _adapt_output(output: Any, page: Path, home: Path, source: Path) -> None:
    """Drop a widget, adapt the links in computed prose, and give a figure its alternative text."""
    data = output.get("data", {})
    alt = output.get("metadata", {}).get("image/png", {}).get("alt")
    if "application/vnd.jupyter.widget-view+json" in data:
        output.data = {"text/markdown": "*This part runs only in JupyterLab.*"}
    elif "text/markdown" in data:
        data["text/markdown"] = _relink(data["text/markdown"], home, source)
    elif alt:
        # myst-nb would give all of a cell's figures the same text.
        image = b64decode(data["image/png"])
        name = f"{page.stem}-{crc32(image):08x}.png"
        page.with_name(name).write_bytes(image)
        quoted = json.dumps(alt, ensure_ascii=False)
        output.data = {"text/markdown": f"```{{image}} {name}\n:alt: {quoted}\n```"}
