"""The decisions of all the files given to `--adjudicated`, merged on the items that they settle."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from pairsim.errors import DataError
from pairsim.similarity.gold import DROP
from pairsim.tools.analysis.campaign import Campaign
from pairsim.tools.analysis.dispute_list import NEW_SCORE, REASON, UNDO, Verdict
from pairsim.tools.analysis.filled_list import Row, read_lists
from pairsim.tools.analysis.list_checks import check_list
from pairsim.tools.reading.options import Options


class Adjudication:
    """What was decided for each item, in which row and why, with how the files were read.

    The files apply in any order, since two decisions that differ are refused.
    """

    def __init__(self, campaign: Campaign, paths: Iterable[Path], options: Options) -> None:
        self.campaign, self.options = campaign, options
        self.verdicts: dict[int, Verdict] = {}
        self.rows: dict[int, Row] = {}
        self.reasons: dict[int, str] = {}
        self.facts: list[tuple[str, str]] = []
        for path in paths:
            self._add_file(path)

    @property
    def decisions(self) -> pd.Series:
        """The new scores and drops that were not withdrawn, by item."""
        standing = {item: verdict for item, verdict in self.verdicts.items() if verdict != UNDO}
        return pd.Series(standing, dtype=object)

    def count(self) -> str:
        """Return a text such as "15 (new scores: 13; pairs dropped: 2)"."""
        verdicts = list(self.verdicts.values())
        dropped, withdrawn = verdicts.count(DROP), verdicts.count(UNDO)
        standing = len(verdicts) - withdrawn
        text = f"{standing:,} (new scores: {standing - dropped:,}; pairs dropped: {dropped:,})"
        return f"{text}, and {withdrawn:,} withdrawn" if withdrawn else text

    def _add_file(self, path: Path) -> None:
        n_decided = 0
        for place, rows in read_lists(path, self.options.encoding).items():
            name = place.replace(str(path), path.name)
            if rows:
                n_decided += self._add_list(name, rows)
            elif not place.endswith("'Instructions'"):
                self.facts.append((name, f"not used, as it has no column {NEW_SCORE!r}"))
        if not n_decided:
            raise DataError(
                f"{path} holds no decision. Fill in a column named {NEW_SCORE!r}, as disputes.xlsx "
                "has, and save the file."
            )

    def _add_list(self, name: str, rows: list[Row]) -> int:
        campaign = self.campaign
        # A row in which nothing was typed need not have an item any more.
        kept = [
            row for row in rows if row[NEW_SCORE] or row[REASON] or len(campaign.find(row)) == 1
        ]
        matched = [(row, campaign.item_of(row)) for row in kept]
        if not self.options.as_is:
            check_list(matched, campaign)
        n_decided = n_outdated = 0
        for row, item in matched:
            self._add_reason(item, row[REASON])
            if (verdict := row.verdict(campaign.scale)) is None:
                continue
            first = self.rows.setdefault(item, row)
            if self.verdicts.setdefault(item, verdict) != verdict:
                raise DataError(
                    f"The item {campaign.items.at[item, 'id']} has two decisions: "
                    f"{first[NEW_SCORE]} in {first.place}, and {row[NEW_SCORE]} in {row.place}. "
                    "Make them agree, or give only the later list."
                )
            n_decided += 1
            n_outdated += campaign.differences(row, item)
        fact = f"{n_decided:,} of its {len(rows):,} rows are decided"
        if n_outdated:
            fact += f", {n_outdated:,} of them beside a score or sentence that has changed since"
        headings = {heading for row in rows for heading in row.others}
        if unused := sorted(headings - set(campaign.scores)):
            fact += f". Columns not used: {', '.join(unused)}"
        self.facts.append((name, fact))
        return n_decided

    def _add_reason(self, item: int, reason: str) -> None:
        earlier = self.reasons.get(item, "")
        if reason not in earlier:
            self.reasons[item] = reason if earlier in reason else f"{earlier} | {reason}"
