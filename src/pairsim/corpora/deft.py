"""The XML of DEFT 2020, in which the French paper's corpus is released.

    <paire id="1" vote="4" moy="3.7" scores="4,3.5,3,4,4">
      <source>first sentence</source>
      <cible>second sentence</cible>
    </paire>

The French sample has the same form, and is read by the same code.
"""

import math
import re
import warnings
from pathlib import Path
from types import SimpleNamespace
from typing import NoReturn
from xml.etree.ElementTree import Element, TreeBuilder

import pandas as pd
from defusedxml import ElementTree, EntitiesForbidden

from pairsim.corpora.readers import Ratings
from pairsim.decoding import decode
from pairsim.errors import DataError

Record = tuple[int, dict[str, str]]  # the line on which a pair starts, and its values by name
ANNOTATORS = ["A1", "A2", "A3", "A4", "A5"]
_SENTENCES = ["cible", "source"]
_NO_SCORE = {"", "-", "?", "n/a", "na", "nan", "none", "null"}
_MAX_DEPTH = 50  # of elements inside each other


def read(paths: list[Path]) -> Ratings:
    """The training file and the test file as one table, without pairs that have no score at all.

    A pair with only `moy` and `vote` is kept: it counts for Avg and Vote, and its scores are NaN.
    """
    rows = []
    for path, split in zip(paths, ["train", "test"], strict=True):
        content = path.read_bytes()
        text, _ = decode(path, content, declared_encoding(content))
        records, _ = deft_records(path, text)
        rows += [_row(f"{path}, line {line}", pair) | {"split": split} for line, pair in records]
    table = pd.DataFrame(
        rows, columns=[*ANNOTATORS, "text_a", "text_b", "id", "vote", "mean", "split"]
    )
    table = table.dropna(subset=[*ANNOTATORS, "vote", "mean"], how="all", ignore_index=True)
    scores = table[ANNOTATORS]
    if scores.isna().all(axis=None):
        raise DataError(f"{paths[0]}: no pair has the annotators' scores.")
    half_points = [name for name in scores if (scores[name] % 1 > 0).any()]
    if half_points != ["A2"]:
        warnings.warn(
            f"Half points come from {', '.join(half_points) or 'no annotator'}, but from A2 alone "
            "in the paper: the order of the scores may not be the paper's A1 to A5.",
            stacklevel=3,
        )
    return Ratings(scores, table.drop(columns=ANNOTATORS))


def _row(place: str, pair: dict[str, str]) -> dict[str, object]:
    if "A5" not in pair or "A6" in pair:
        raise DataError(f"{place}: a pair of this corpus needs five scores, or none.")
    return {name: _score(place, pair[name]) for name in ANNOTATORS} | {
        "text_a": pair["source"].strip(),
        "text_b": pair["cible"].strip(),
        "id": pair.get("id", "").strip(),
        "vote": _score(place, pair.get("vote", "")),
        "mean": _score(place, pair.get("moy", "")),
    }


def _score(place: str, text: str) -> float:
    number = text.strip().lower().replace(",", ".")
    if number in _NO_SCORE:
        return math.nan
    if not re.fullmatch(r"\d*\.?\d+", number) or float(number) > 5:
        raise DataError(f"{place}: {text!r:.40} is not a score from 0 to 5.")
    return float(number)


def declared_encoding(content: bytes) -> str | None:
    """The encoding that an XML file names in its first line, if it names one."""
    declaration = re.match(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""", content)
    return declaration[1].decode() if declaration else None


def listed_scores(cell: str) -> list[str]:
    """The scores in a list. Beside semicolons or spaces, a comma is a decimal comma."""
    inside = cell.strip("[]() ")
    if not inside:
        return []
    if ";" in inside:
        scores = inside.split(";")
    elif re.search(r"\d\s+\d", inside):
        scores = inside.split()
    else:
        scores = inside.split(",")
    return [score.strip("'\" ") for score in scores]


def deft_records(path: Path, text: str) -> tuple[list[Record], list[int]]:
    """The pairs, with their scores as A1, A2 and so on, and the lines of the pairs left out.

    DEFT marks a pair to leave out by a negative id.
    """
    pairs, left_out = [], []
    for line, pair in _pairs(path, text):
        if re.fullmatch(r"\s*-\d+\s*", pair.get("id", "")):
            left_out.append(line)
        else:
            pairs.append((line, pair))
    scores = [listed_scores(pair.pop("scores", "")) for _, pair in pairs]
    count = next((len(given) for given in scores if given), len(ANNOTATORS))
    no_scores = [""] * min(count, len(ANNOTATORS))
    for (line, pair), given in zip(pairs, scores, strict=True):
        if len(given) not in (0, count):
            raise DataError(
                f"{path}, line {line}: {len(given)} scores, but the first scored pair has {count}."
            )
        for number, score in enumerate(given or no_scores, 1):
            pair[f"A{number}"] = score
    return pairs, left_out


def _pairs(path: Path, text: str) -> list[Record]:
    """Each <paire> element, with the line on which it starts. Namespaces are ignored."""
    pairs: list[tuple[int, Element]] = []
    builder = TreeBuilder()
    around: list[str] = []  # the tags that are open

    def refuse(problem: str) -> NoReturn:
        raise DataError(f"{path}, line {expat.CurrentLineNumber}: {problem}.")

    def start(tag: str, attributes: dict[str, str]) -> None:
        name = tag.split("}")[-1].lower()
        if len(around) > _MAX_DEPTH:
            refuse(f"over the limit of {_MAX_DEPTH} levels of nesting")
        if name == "paire" and name in around:
            refuse("a <paire> inside another")
        if name in _SENTENCES and around[-1:] != ["paire"]:
            refuse(f"a <{name}> without a <paire> of its own")
        around.append(name)
        element = builder.start(name, attributes)
        if name == "paire":
            pairs.append((expat.CurrentLineNumber, element))

    def end(tag: str) -> None:
        builder.end(around.pop())

    parser = ElementTree.XMLParser(target=SimpleNamespace(start=start, end=end, data=builder.data))
    expat = parser.parser
    try:
        # XML allows no blank line before its declaration. Moving them keeps the line numbers.
        parser.feed(re.sub(r"^(\s+)(<\?xml.*?\?>)", r"\2\1", text))
        parser.close()
    except (ElementTree.ParseError, EntitiesForbidden) as error:
        refuse(f"broken XML, or an entity that is not allowed ({error!s:.100})")
    if not pairs:
        raise DataError(f"{path}: no <paire> element, so this is not the XML of DEFT 2020.")
    return [(line, _cells(f"{path}, line {line}", pair)) for line, pair in pairs]


def _cells(place: str, pair: Element) -> dict[str, str]:
    """A pair's attributes, and the text of its elements, by name."""
    if sorted(part.tag for part in pair if part.tag in _SENTENCES) != _SENTENCES:
        raise DataError(f"{place}: a pair needs one <source> and one <cible>.")
    cells = {key.lower(): value for key, value in pair.items()}
    for part in pair:  # an XML editor wraps and indents a long sentence
        cells[part.tag] = re.sub(r"\s*\n\s*", " ", "".join(part.itertext()))
    return cells
