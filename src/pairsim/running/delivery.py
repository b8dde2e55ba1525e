"""The files of an analysis: its page, its tables, and a folder in which nothing else is harmed."""

import csv
import hashlib
import html
import json
import os
from collections.abc import Collection, Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.corpora.values import number
from pairsim.errors import RunError
from pairsim.files import replacing, write_text

_RECORD = ".pairsim-analyse.json"  # the checksum of each file that we wrote in a folder
_PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 16px/1.55 system-ui, sans-serif; color: #222; background: #fff; max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem }}
h2 {{ margin-top: 2.2rem; border-bottom: 1px solid #ddd }}
img {{ max-width: 100%; height: auto }}
blockquote {{ margin: 1rem 0; padding: 1px 1rem; border-left: 4px solid #E69F00;
  background: #FDF5E4 }}
.output_html {{ overflow-x: auto }}
table {{ border-collapse: collapse; margin: 0.8rem 0; font-size: 14px }}
th, td {{ padding: 0.25rem 0.7rem; text-align: left; vertical-align: top;
  border-bottom: 1px solid #eee }}
thead {{ border-bottom: 2px solid #999 }}
</style></head>
<body><main>{body}</main></body></html>
"""


def finish_report(notebook: Path, parameters: Mapping[str, Any], title: str) -> None:
    """Make the notebook rerun on the user's files, and write its page, without code, beside it."""
    import nbformat  # the notebooks import this module, and have no use for these three
    from nbconvert import HTMLExporter

    from pairsim.running.execute import drop_injected_parameters, parameters_of, save

    values = parameters_of(notebook) | dict(parameters)
    drop_injected_parameters(notebook)
    content = nbformat.read(notebook, as_version=4)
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
    write_text(notebook.with_suffix(".html"), _PAGE.format(title=html.escape(title), body=body))


def csv_bytes(table: pd.DataFrame) -> bytes:
    """CSV that a spreadsheet opens as UTF-8, and in which it finds no formula."""
    safe = table.map(_as_text).rename(columns=_as_text)
    text = safe.to_csv(index=False, lineterminator="\n", quoting=csv.QUOTE_NONNUMERIC)
    return text.encode("utf-8-sig")


def _as_text(cell: object) -> object:
    if isinstance(cell, str) and cell.startswith(tuple("=+-@")) and number(cell) is None:
        return "'" + cell
    return round(cell, 6) if isinstance(cell, float) else cell


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _ours(folder: Path) -> dict[str, str]:
    """The files in `folder` that are still just as we wrote them."""
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError) as error:
        raise RunError(f"{folder / _RECORD} is damaged; choose another --out.") from error
    listed = [path for path in folder.iterdir() if path.name in record and path.is_file()]
    return {p.name: record[p.name] for p in listed if _checksum(p.read_bytes()) == record[p.name]}


def check_free(folder: Path, names: Iterable[str], inputs: Collection[Path]) -> None:
    """Refuse to write over an input, or over anything that we did not write."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not (existing.is_dir() and os.access(existing, os.W_OK)):
        raise RunError(f"Cannot write in {existing}; choose another --out.")
    ours = _ours(folder)
    for path in [folder / name for name in names if os.path.lexists(folder / name)]:
        if path.exists() and any(map(path.samefile, inputs)):
            raise RunError(f"{path} is an input and would be overwritten; choose another --out.")
        if path.name not in ours:
            raise RunError(
                f"{path} was not written by pairsim, or has been changed since. Move it away, or "
                "choose another --out."
            )


def deliver(
    folder: Path, contents: Mapping[str, bytes], inputs: Collection[Path], replace_all: bool = False
) -> None:
    """Write all the files or none. `replace_all` also removes what an earlier analysis left."""
    check_free(folder, contents, inputs)
    ours = _ours(folder)
    stale = [name for name in ours if replace_all and name not in contents]
    record = ours | {name: _checksum(content) for name, content in contents.items()}
    with ExitStack() as stack:
        for name, content in {**contents, _RECORD: json.dumps(record, indent=1).encode()}.items():
            stack.enter_context(replacing(folder / name)).write_bytes(content)
    for path in [folder / name for name in stale]:
        if not any(map(path.samefile, inputs)):
            path.unlink()
