"""Turn a notebook of slides into one HTML file that needs no network."""

from pathlib import Path

from pairsim.errors import RunError

_TEMPLATE = Path(__file__).parent / "slides_template"


def deck(path: Path) -> str:
    """Run the notebook, which reads the committed results, and lay it out without its code."""
    import nbformat  # these are slow to import
    from nbconvert import SlidesExporter

    from pairsim.tools.running.in_process import run_here

    notebook = nbformat.read(path, as_version=4)
    try:
        run_here(notebook.cells, {})
    except Exception as error:
        cell = getattr(error, "__notes__", [])[-1:]  # `run_here` adds it if a cell's code failed
        place = ", ".join([str(path), *cell])
        raise RunError(f"{place}: {type(error).__name__}: {error}") from error
    exporter = SlidesExporter(
        template_file=str(_TEMPLATE / "deck.html.j2"),
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    resources = {"title": notebook.metadata.get("title", path.stem), "embedded": _embedded()}
    html, _ = exporter.from_notebook_node(nbformat.from_dict(notebook), resources)
    return html


def _embedded() -> dict[str, str]:
    """The text of each file that a deck carries within it, by name."""
    from sphinx_revealjs.utils import get_revealjs_path  # slow to import

    reveal = get_revealjs_path()
    paths = [
        _TEMPLATE / "deck.css",
        reveal / "dist" / "reveal.css",
        reveal / "dist" / "reveal.js",
        reveal / "LICENSE",
    ]
    return {path.name: path.read_text("utf-8") for path in paths}
