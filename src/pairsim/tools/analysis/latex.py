"""A table as LaTeX that needs no package, and compiles whatever text its cells hold."""

import unicodedata
from collections.abc import Iterable

import pandas as pd
import regex

_ESCAPES = {
    **{mark: f"\\{mark}" for mark in "#$%&_{}"},
    **{mark: f"{{{mark}}}" for mark in "[]*!?:;"},  # read by \\, by ligatures or by babel
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "-": "-{}",
}
# The accents and letters that pdfLaTeX has in its default font encoding.
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_COMMANDS = dict(zip(_ACCENTS, "`'^~=u.\"rHvc", strict=True))
_PLAIN = "ßæÆøØœŒłŁı–—‘’“”…"
_PIECES = regex.compile(
    rf"(?P<letter>[A-Za-z])(?P<accent>[{_ACCENTS}])(?!\p{{M}})"  # a letter with one known accent
    rf"|(?P<plain>[ -~{_PLAIN}])(?!\p{{M}})"  # a known character with none
    rf"|(?P<other>[A-Za-z]?[^ -~{_PLAIN}]+)"  # a run that pdfLaTeX cannot set
    r"|(?P<plain>.)"  # punctuation under an accent, which then follows alone
)
_RULES = "".join(rf"\providecommand{{\{rule}rule}}{{\hline}}" for rule in ("top", "mid", "bottom"))


def latex_table(table: pd.DataFrame, digits: int = 2) -> str:
    """Return a `tabular`, with booktabs' rules if the document loads them."""
    columns = "".join("r" if pd.api.types.is_numeric_dtype(kind) else "l" for kind in table.dtypes)
    head = _row(table.columns, digits)
    body = [_row(cells, digits) for cells in table.itertuples(index=False)]
    lines = [_RULES, rf"\begin{{tabular}}{{{columns}}}", r"\toprule", head, r"\midrule", *body]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])


def _row(cells: Iterable[object], digits: int) -> str:
    return " & ".join(_cell(cell, digits) for cell in cells) + r" \\"


def _cell(cell: object, digits: int) -> str:
    if pd.isna(cell):
        return "--"
    if isinstance(cell, float):  # -0.0004 keeps its sign, but -0.0 does not
        return f"{round(cell, 12) + 0.0:.{digits}f}".replace("-", "$-$")
    text = " ".join(str(cell).split())
    accents_apart = unicodedata.normalize("NFD", text)
    return _PIECES.sub(_piece, accents_apart)


def _piece(match: regex.Match[str]) -> str:
    if match["letter"]:
        return f"\\{_COMMANDS[match['accent']]}{{{match['letter']}}}"
    if match["plain"]:
        return _ESCAPES.get(match["plain"], match["plain"])
    text = unicodedata.normalize("NFC", match["other"])
    codes = "".join(f"{{[}}U+{ord(character):04X}{{]}}" for character in text)
    if not text.isprintable() or "\ufffd" in text:
        return codes
    # LuaLaTeX and XeLaTeX take any script; pdfLaTeX would stop, so it gets the characters' codes.
    return rf"\ifdefined\Umathchar {text}\else {codes}\fi{{}}"
