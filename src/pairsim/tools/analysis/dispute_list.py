"""The list of disputes that an adjudicator fills in, and the words that it takes as decisions."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pairsim.similarity.gold import DROP
from pairsim.tools.analysis.export import DECIMALS, Entry, csv_bytes, xlsx_bytes
from pairsim.tools.reading.values import parse_number, value

NEW_SCORE, REASON, COMMENTS = "new score", "reason", "comments"
DISSENT = "dissent"  # ranks categories, as `sd` does scores: the share of answers against the vote
UNDO = "undo"  # withdraws a decision; an emptied cell could be a mistake
_IN_VIEW = ("id", "text_a", "text_b", NEW_SCORE, REASON)
OUR_COLUMNS = (*_IN_VIEW, "scores", "mean", "sd", DISSENT, COMMENTS, "document", "line")
Verdict = float | str  # a new score, DROP or UNDO

_WIDTHS = {"id": 19, "text_a": 38, "text_b": 38, "scores": 30, COMMENTS: 26, REASON: 16}
_INSTRUCTIONS = [
    "The sheet Disputes lists the pairs on which annotators differ, largest disagreement first.",
    "To settle a pair, fill in its new score. A pair left empty keeps its mean, or its vote.",
    f"Write {DROP} there to leave the pair out of the gold file, and {UNDO} to withdraw an "
    "earlier decision. You may say why under reason.",
    "Sort and filter with the arrows in the first row, which move whole rows.",
    "Save this file, and run the same analysis again with --adjudicated and this file. The new "
    "list has your decisions filled in, so you can continue in it.",
]


@dataclass(frozen=True)
class Scale:
    """What a new score may be. `words` are the user's own for the scores from `low` upwards.

    If they are `nominal`, their numbers mean nothing, and no file holds them.
    """

    low: float
    high: float
    words: tuple[str, ...] = ()
    nominal: bool = False

    def __str__(self) -> str:
        return ", ".join(self.words) or f"from {self.low:g} to {self.high:g}"

    def verdict(self, cell: str) -> Verdict | None:
        """Return the decision that a cell holds, or None if it holds none."""
        for steps, word in enumerate(self.words):
            if _spelling_key(word) == _spelling_key(cell):
                return float(self.low + steps)
        if command := {DROP: DROP, "dropped": DROP, UNDO: UNDO}.get(cell.casefold()):
            return command
        takes_yes_and_no = self.words and self.low == 0
        given = value(cell) if takes_yes_and_no else parse_number(cell)
        if self.nominal or given is None or not self.low <= given <= self.high:
            return None
        return round(given, DECIMALS)

    def score(self, cell: str) -> Verdict | None:
        """Return a score as our files hold it: a number, or the name of a category."""
        return self.verdict(cell) if self.nominal else parse_number(cell)

    def spelling(self, verdict: Verdict) -> Verdict:
        """Return what to write in a list, so that `verdict` reads the same decision."""
        if isinstance(verdict, str) or not self.words or verdict % 1:
            return verdict
        return self.words[int(verdict - self.low)]

    def choices(self) -> list[str]:
        """Return a workbook's choices: the words, half points on a short scale, or whole points."""
        if self.words or self.high - self.low > 100:
            return [*self.words, DROP, UNDO]
        step = 0.5 if self.high - self.low <= 10 else 1
        steps = np.arange(np.ceil(self.low / step), self.high // step + 1)
        return [*(f"{point:zg}" for point in steps * step), DROP, UNDO]


def _spelling_key(cell: str) -> float | str | None:
    return cell.lstrip("'").casefold() if parse_number(cell) is None else parse_number(cell)


def dispute_files(listed: pd.DataFrame, scale: Scale) -> dict[str, bytes]:
    """Return the list as CSV and as a workbook, by file name."""
    complaint = f"A decision is a score ({scale}), {DROP} or {UNDO}."
    # Not strict, as an adjudicator may settle on a score between two steps.
    entry = Entry(NEW_SCORE, scale.choices(), complaint, is_strict=False)
    instructions = list(_INSTRUCTIONS)
    if scale.words and not scale.nominal:
        coded = (f"{scale.low + n:g} stands for {word}" for n, word in enumerate(scale.words))
        instructions.append(f"In the annotators' columns, {'; '.join(coded)}.")
    # The CSV file ends with the new score, so that an unquoted 2,5 makes its row too long.
    theirs = [name for name in listed if name not in OUR_COLUMNS]
    in_workbook = listed.filter(dict.fromkeys([*_IN_VIEW, *theirs, *OUR_COLUMNS]))
    return {
        "disputes.csv": csv_bytes(listed),
        "disputes.xlsx": xlsx_bytes(in_workbook, "Disputes", _WIDTHS, entry, instructions),
    }
