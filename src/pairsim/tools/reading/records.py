"""Step 1, for the formats whose rows name their own cells: JSON, and the XML of DEFT 2020."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import ElementTree, EntitiesForbidden

from pairsim.errors import DataError
from pairsim.tools.reading.options import check_limit
from pairsim.tools.reading.values import listed_scores

Record = tuple[int, dict[str, str]]  # the line that it starts on, and its cells by key
NESTED = " > "  # joins the keys of an object inside another
# What stands before a record: in an array or in JSON Lines, and in one object around them all.
_COMMAS = re.compile(r"[\s,\[\]]*")
_COMMAS_AND_KEY = re.compile(r'(?:^\s*\{)?[\s,\[\]}]*(?:"((?:[^"\\]|\\.)*)"\s*:[\s\[]*)?')
_SENTENCES = ["cible", "source"]
_DEFT_ANNOTATORS = 5


def json_records(path: Path, text: str) -> list[Record]:
    """From JSON Lines, an array of objects, or one object around them."""
    records = _objects(path, text, _COMMAS)
    if len(records) == 1:
        _, cells = records[0]
        if all(NESTED in key or cell.startswith("[{") for key, cell in cells.items()):
            return _objects(path, text, _COMMAS_AND_KEY)
    if text.lstrip().startswith("[") and not text.rstrip().endswith("]"):
        raise DataError(f"{path}: the JSON array never closes, so the file was cut short.")
    return records


def _objects(path: Path, text: str, gap: re.Pattern) -> list[Record]:
    """One object at a time, as `json.loads` would not say on which line each starts."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats)
    records: list[Record] = []
    line, start, end = 1, 0, 0
    while (before := gap.match(text, end)) and before.end() < len(text):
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
        has_a_key_of_its_own = before.lastindex and "[" not in before[0]
        records.append((line, {"id": before[1]} | cells if has_a_key_of_its_own else cells))
    return records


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


def deft_records(path: Path, text: str) -> tuple[list[Record], list[int]]:
    """The pairs, with their scores as A1, A2 and so on; and the lines of those with a negative id,
    by which DEFT rules a pair out.
    """
    pairs, ruled_out = [], []
    for line, pair in _deft_pairs(path, text):
        if re.fullmatch(r"\s*-\d+\s*", pair.get("id", "")):
            ruled_out.append(line)
        else:
            pairs.append((line, pair))
    scores = [listed_scores(pair.pop("scores", "")) for _, pair in pairs]
    count = next(map(len, filter(None, scores)), _DEFT_ANNOTATORS)
    check_limit(path, count * len(pairs), "cells")
    for (line, pair), given in zip(pairs, scores, strict=True):
        if len(given) not in (0, count):
            raise DataError(
                f"{path}, line {line}: {len(given)} scores, but the first scored pair has {count}."
            )
        for place, score in enumerate(given or [""] * count, 1):
            pair[f"A{place}"] = score
    return pairs, ruled_out


def _deft_pairs(path: Path, text: str) -> Iterator[Record]:
    in_pairs: set[Element] = set()
    for element, line in _elements(path, text).items():
        if element.tag == "paire":
            if sorted(part.tag for part in element if part.tag in _SENTENCES) != _SENTENCES:
                raise DataError(f"{path}, line {line}: a pair needs one <source> and one <cible>.")
            in_pairs.update(element)
            cells = {key.lower(): value for key, value in element.items()}
            for part in element:  # an XML editor wraps and indents a long sentence
                cells[part.tag] = re.sub(r"\s*\n\s*", " ", "".join(part.itertext()))
            yield line, cells
        elif element.tag in _SENTENCES and element not in in_pairs:
            raise DataError(f"{path}, line {line}: a <{element.tag}> without a <paire> of its own.")
    if not in_pairs:
        raise DataError(f"{path}: no <paire> element, so this is not the XML of DEFT 2020.")


def _elements(path: Path, text: str) -> dict[Element, int]:
    """Every element, with the line on which it starts. Its tag loses its namespace."""
    lines: dict[Element, int] = {}
    builder = TreeBuilder()
    around: list[str] = []  # the tags that are open

    def start(tag: str, attributes: dict[str, str]) -> None:
        name, line = tag.split("}")[-1].lower(), expat.CurrentLineNumber
        check_limit(f"{path}, line {line}", len(around), "levels of nesting")
        if name == "paire" and name in around:
            raise DataError(f"{path}, line {line}: a <paire> inside another.")
        around.append(name)
        lines[builder.start(name, attributes)] = line

    def end(tag: str) -> None:
        builder.end(around.pop())

    parser = ElementTree.XMLParser(target=SimpleNamespace(start=start, end=end, data=builder.data))
    expat = parser.parser
    try:
        parser.feed(text.lstrip())
        parser.close()
    except (ElementTree.ParseError, EntitiesForbidden) as error:
        raise DataError(
            f"{path}, line {expat.CurrentLineNumber}: broken XML, or an entity that is not "
            f"allowed ({error!s:.100})."
        ) from error
    return lines
