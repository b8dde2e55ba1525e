"""The executed notebook of an analysis as one HTML page that needs no network."""

import html
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import mistune

from pairsim.tools.running.in_process import Notebook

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
_LONG_CELL = 19  # characters, from which a cell holds a sentence or a list, and needs some width


def html_page(notebook: Notebook, title: str, file_names: Iterable[str]) -> str:
    """Return the notebook's text and outputs, without its code, with links to these files."""
    body = "\n".join(_html_parts(notebook))
    body = _with_scrolling_tables(_with_links(body, file_names))
    return _PAGE.format(title=html.escape(title), style=_STYLE.read_text("utf-8"), body=body)


def _html_parts(notebook: Notebook) -> Iterator[str]:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            yield str(mistune.html("".join(cell["source"])))
        for output in cell.get("outputs", []):
            data = output["data"]
            if "image/png" in data:
                alt = html.escape(output["metadata"]["image/png"]["alt"])
                yield f'<img src="data:image/png;base64,{data["image/png"]}" alt="{alt}">'
            else:
                yield data.get("text/html") or str(mistune.html(data["text/markdown"]))


# Users' text reaches the page escaped, so every tag that these patterns find is our own.
def _with_links(body: str, file_names: Iterable[str]) -> str:
    """Wherever the report names one of the files beside it, link that file."""
    names = "|".join(map(re.escape, file_names))
    return re.sub(f"<code>({names})</code>", r'<a href="\1">\g<0></a>', body)


def _with_scrolling_tables(body: str) -> str:
    """Put each table in a box that scrolls, also by keyboard. Its caption stays in view."""
    body = re.sub("(<caption[^>]*>)(.*?)(</caption>)", r"\1<div>\2</div>\3", body)
    body = re.sub(f"<td>(?=[^<]{{{_LONG_CELL}}})", '<td class="sentence">', body)
    return re.sub("(?s)<table.*?</table>", r'<div class="scrolls" tabindex="0">\g<0></div>', body)
