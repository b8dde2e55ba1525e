"""From the XML of DEFT 2020 to rows of cells."""

import re
from pathlib import Path
from typing import NoReturn
from xml.parsers import expat

from pairsim.corpora.cells import Rows, rows_of_records
from pairsim.corpora.decoding import check_limit
from pairsim.errors import DataError

_SENTENCES = ("source", "cible")
_ANNOTATORS = 5


def declared_encoding(content: bytes) -> str | None:
    found = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", content[:200])
    return found[1].decode() if found else None


def deft_rows(path: Path, text: str) -> tuple[Rows, list[int]]:
    """A header and a row a pair; then the lines of the pairs that a negative id rules out."""
    pairs = _Parser(path).pairs_in(text)
    if not pairs:
        raise DataError(f"{path}: no <paire> element, so this is not the XML of DEFT 2020.")
    kept = [(line, pair) for line, pair in pairs if not _is_ruled_out(pair)]
    scores = [_split_scores(pair.pop("scores", "")) for _, pair in kept]
    count = next((len(given) for given in scores if given), _ANNOTATORS)
    check_limit(path, count * len(kept), "cells")
    for (line, pair), given in zip(kept, scores, strict=True):
        if missing := [name for name in _SENTENCES if name not in pair]:
            raise DataError(f"{path}, line {line}: the pair has no <{missing[0]}>.")
        if len(given) not in (0, count):
            raise DataError(
                f"{path}, line {line}: {len(given)} scores, but the first scored pair has {count}."
            )
        pair.update({f"A{n}": score for n, score in enumerate(given or [""] * count, 1)})
    return rows_of_records(path, kept), [line for line, pair in pairs if _is_ruled_out(pair)]


def _is_ruled_out(pair: dict[str, str]) -> bool:
    return bool(re.fullmatch(r"\s*-\d+\s*", pair.get("id", "")))


def _split_scores(scores: str) -> list[str]:
    """Commas separate the scores, unless semicolons or spaces do: then they are decimal commas."""
    scores = scores.strip("[]() ")
    separator = ";" if ";" in scores else None if re.search(r"\d\s+\d", scores) else ","
    return [score.strip("'\" ") for score in scores.split(separator)] if scores else []


class _Parser:
    """Straight on expat, since ElementTree does not keep line numbers."""

    def __init__(self, path: Path) -> None:
        self.path, self.expat = path, expat.ParserCreate(namespace_separator=" ")
        self.open: list[str] = []
        self.pairs: list[tuple[int, dict[str, str]]] = []
        self.text: list[str] = []
        self.expat.StartElementHandler, self.expat.EndElementHandler = self.start, self.end
        self.expat.CharacterDataHandler = self.text.append
        self.expat.EntityDeclHandler = self.expat.SkippedEntityHandler = self.entity

    def pairs_in(self, text: str) -> list[tuple[int, dict[str, str]]]:
        try:
            self.expat.Parse(text.lstrip(), True)
        except expat.ExpatError as error:
            self.refuse(f"broken XML ({expat.ErrorString(error.code)})")
        return self.pairs

    def refuse(self, cause: str) -> NoReturn:
        raise DataError(f"{self.path}, line {self.expat.CurrentLineNumber}: {cause}.")

    def entity(self, name: str, *_: object) -> None:
        self.refuse(f"the XML entity {name!r:.40} is not allowed; write its text instead")

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name, line = tag.split()[-1].lower(), self.expat.CurrentLineNumber
        check_limit(f"{self.path}, line {line}", len(self.open), "levels of nesting")
        if name == "paire":
            if name in self.open:
                self.refuse("a <paire> inside another")
            given = {key.lower(): value for key, value in attributes.items()}
            wanted = ("id", "vote", "moy", "scores")
            self.pairs.append((line, {key: given[key] for key in wanted if key in given}))
        elif name in _SENTENCES:
            if "paire" not in self.open or name in self.pairs[-1][1]:
                self.refuse(f"a <{name}> without a <paire> of its own")
            self.text.clear()
        self.open.append(name)

    def end(self, tag: str) -> None:
        if (name := self.open.pop()) in _SENTENCES:
            lines = "".join(self.text).split("\n")  # as an XML editor wraps and indents them
            self.pairs[-1][1][name] = " ".join(filter(None, map(str.strip, lines)))
