"""Where a run's result tables differ from the committed ones."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from pairsim.reporting.results import read_provenance, read_result
from pairsim.reporting.tolerances import CHANGED_ANSWERS, Tolerance, tolerances_of

_NOT_RESULTS = {"fold", "id", "ngram", "published", "run"}  # checked, but not counted as matches
_FIRST_LINE = 2  # of a table's rows, after its header


@dataclass
class Outcome:
    matched: int = 0
    compared: int = 0
    differences: list[str] = field(default_factory=list)
    not_compared: dict[str, list[str]] = field(default_factory=dict)  # tables, by their corpus


def check_results(folder: Path, prefixes: list[str], committed: Path) -> Outcome:
    """Compare the results of some notebooks with those committed for the same corpus."""
    outcome = Outcome()
    for prefix in prefixes:
        _check_notebook(outcome, prefix, folder, committed)
    return outcome


def _check_notebook(outcome: Outcome, prefix: str, folder: Path, committed: Path) -> None:
    new_record = read_provenance(folder, prefix)
    old_record = read_provenance(committed, prefix)
    if new_record is None or old_record is None:
        outcome.differences.append(f"{prefix}: no {'committed' if new_record else 'new'} results")
        return
    new = {file: read_result(folder / file) for file in new_record["tolerances"]}
    old = {file: read_result(committed / file) for file in old_record["tolerances"]}

    for file in sorted(new.keys() & old.keys()):
        check_table(outcome, file, new[file], old[file], old_record)
    for file, table in new.items():
        old_corpora = set(old[file]["corpus"]) if file in old else set()
        for corpus in set(table["corpus"]) - old_corpora:
            outcome.not_compared.setdefault(corpus, []).append(file)
    if _corpora_in(new) == _corpora_in(old):  # another corpus may well give other tables
        for file in sorted(new.keys() ^ old.keys()):
            side = "committed" if file in old else "new"
            outcome.differences.append(f"{file}: only among the {side} results")


def _corpora_in(tables: dict[str, pd.DataFrame]) -> set[str]:
    return {corpus for table in tables.values() for corpus in table["corpus"]}


def check_table(
    outcome: Outcome, file: str, new: pd.DataFrame, old: pd.DataFrame, record: dict[str, Any]
) -> None:
    """Add one table's matches and differences to `outcome`. `record` is the old provenance."""
    new_corpora, old_corpora = set(new["corpus"]), set(old["corpus"])
    # A corpus that is gone is a difference, unless another has taken its place.
    corpora = old_corpora if new_corpora <= old_corpora else new_corpora & old_corpora
    if new_corpora & old_corpora and list(new.columns) != list(old.columns):
        outcome.differences.append(f"{file}: the columns differ")
        return

    declared = record.get("units", {}).get(file, {})
    tolerances = tolerances_of(old, declared, record["tolerances"][file])
    for corpus in sorted(corpora):
        new_rows, old_rows = new[new["corpus"] == corpus], old[old["corpus"] == corpus]
        if len(new_rows) != len(old_rows):
            outcome.differences.append(
                f"{file}: {len(new_rows)} {corpus} rows, not {len(old_rows)}"
            )
            continue
        for column in old:
            may_change = CHANGED_ANSWERS if declared.get(column) == "answers" else 0
            _check_column(
                outcome,
                file,
                new_rows[column],
                old_rows[column],
                tolerances.get(column),
                may_change,
            )


def _check_column(
    outcome: Outcome,
    file: str,
    new: pd.Series,
    old: pd.Series,
    tolerances: list[Tolerance] | None,
    may_change: float,
) -> None:
    """`tolerances` has one for each row of the whole committed table, or is None for text."""
    differences, compared = [], 0
    for (new_row, ours), (old_row, theirs) in zip(new.items(), old.items(), strict=True):
        if pd.isna(ours) and pd.isna(theirs):
            continue
        compared += 1
        if reason := _why_different(ours, theirs, tolerances[old_row] if tolerances else None):
            place = f"{file}, line {new_row + _FIRST_LINE}"
            differences.append(f"{place}: {old.name} is {ours}, committed {theirs} ({reason})")

    if tolerances and old.name not in _NOT_RESULTS:
        if len(differences) <= may_change * compared:
            differences = []
        outcome.compared += compared
        outcome.matched += compared - len(differences)
    outcome.differences += differences


def _why_different(new: Any, old: Any, tolerance: Tolerance | None) -> str | None:
    if pd.isna(new) or pd.isna(old):
        return "one is missing"
    if tolerance is None:
        return None if new == old else "it must be equal"
    try:
        return tolerance.why_different(float(new), float(old))
    except ValueError:
        return "it is not a number"
