"""The executed notebook of an analysis as one HTML page that needs no network."""

import html
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from nbconvert import HTMLExporter

from pairsim.files import write_text
from pairsim.tools.running.execute import parameters_of, save, without_injected_parameters

_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style></head>
<body><main>{body}</main></body></html>
"""
_STYLE = Path(__file__).with_name("page.css")
_LONG_CELL = 30  # characters, from which a cell holds a sentence and needs some width


def finish_report(notebook: Path, parameters: Mapping[str, Any], title: str) -> None:
    """Make the notebook rerun on the user's files, and write its page, without code, beside it."""
    values = parameters_of(notebook) | dict(parameters)
    content = without_injected_parameters(notebook)
    for cell in content.cells:
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = "\n".join(f"{name} = {value!r}" for name, value in values.items())
    save(content, notebook)
    exporter = HTMLExporter(
        template_name="basic",
        exclude_input=True,
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    body, _ = exporter.from_notebook_node(content)
    body = _with_scrolling_tables(_with_links(body, notebook.parent))
    page = _PAGE.format(title=html.escape(title), style=_STYLE.read_text("utf-8"), body=body)
    write_text(notebook.with_suffix(".html"), page)


# Users' text reaches the page escaped, so every tag that these patterns find is our own.
def _with_links(body: str, folder: Path) -> str:
    """Wherever the report names one of the files beside it, link that file."""
    names = "|".join(re.escape(path.name) for path in folder.iterdir())
    return re.sub(f"<code>({names})</code>", r'<a href="\1">\g<0></a>', body)


def _with_scrolling_tables(body: str) -> str:
    """Put each table in a box that scrolls, also by keyboard, under a caption that stays put."""
    body = re.sub("(<caption[^>]*>)(.*?)(</caption>)", r"\1<div>\2</div>\3", body)
    body = re.sub(f"<td>(?=[^<]{{{_LONG_CELL}}})", '<td class="sentence">', body)
    return re.sub("(?s)<table.*?</table>", r'<div class="scrolls" tabindex="0">\g<0></div>', body)
