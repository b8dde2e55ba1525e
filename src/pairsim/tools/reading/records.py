"""The records of a JSON file, each with its line and its cells by key."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pairsim.errors import DataError
from pairsim.tools.reading.options import check_limit

Record = tuple[int, dict[str, str]]  # the line that it starts on, and its cells by key
NESTED = " > "  # joins the keys of an object inside another
_BETWEEN_RECORDS = re.compile(r"[\s,\[\]]*")
_KEY = re.compile(r"""\s*[{,]\s*"((?:[^"\\]|\\.)*)"\s*:\s*""")


def json_records(path: Path, text: str) -> tuple[list[Record], list[str]]:
    """The records of JSON Lines, of an array, or of one object around them; and the unused keys."""
    check_limit(path, text.count("\n{"), "rows")  # before the slow work of parsing
    records = list(_objects(path, text, line=1))
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise DataError(f"{path}: the JSON array never closes, so the file was cut short.")
    if len(records) > 1 or text.lstrip().startswith("["):
        return records, []

    members = list(_members(text))
    arrays = {
        key: list(_objects(path, source, line))
        for key, line, source in members
        if re.match(r"\[\s*\{", source)
    }
    if arrays:  # such as "train" and "test"; a shorter array with other keys describes the data
        _, usual = max(arrays.values(), key=len)[0]
        used = [key for key, array in arrays.items() if array[0][1].keys() & usual.keys()]
        unused = [key for key, _, _ in members if key not in used]
        return [record for key in used for record in arrays[key]], unused
    if all(source.startswith("{") for _, _, source in members):  # each key is its record's id
        records = [
            (line, {"id": key} | cells)
            for key, line, source in members
            for _, cells in _objects(path, source, line)
        ]
    return records, []


def _members(text: str) -> Iterator[tuple[str, int, str]]:
    """For each member of a JSON object: its key, and the line and the source of its value."""
    line, start, end = 1, 0, 0
    while key := _KEY.match(text, end):
        line += text.count("\n", start, key.end())
        start = key.end()
        _, end = json.JSONDecoder().raw_decode(text, start)
        yield json.loads(f'"{key[1]}"'), line, text[start:end]


def _objects(path: Path, text: str, line: int) -> Iterator[Record]:
    """Each object in a text that starts on `line`. `json.loads` would not give their lines."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    start, end = 0, 0
    while (before := _BETWEEN_RECORDS.match(text, end)) and before.end() < len(text):
        line += text.count("\n", start, before.end())
        start = before.end()
        try:
            record, end = decoder.raw_decode(text, start)
            if not isinstance(record, dict):
                raise ValueError("not an object")
            cells = _flat(record)
            "".join([*cells, *cells.values()]).encode()  # JSON can spell half a character
        except (ValueError, RecursionError) as error:
            raise DataError(
                f"{path}, line {line}: JSON Lines, or a JSON array, needs a whole object for "
                f"each row ({getattr(error, 'msg', error)})."
            ) from error
        yield line, cells


def _without_repeats(items: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(dict(items)) < len(items):
        raise ValueError("a key occurs twice")
    return dict(items)


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= _flat(value, prefix + key + NESTED)
        elif isinstance(value, str | None):
            cells[prefix + key] = value or ""
        else:
            cells[prefix + key] = json.dumps(value, ensure_ascii=False)
    return cells
