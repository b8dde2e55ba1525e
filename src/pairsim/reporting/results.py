"""Result files: finding them, and comparing a run's with the committed ones."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pairsim.files import RESULTS

DEFAULT_TOLERANCE = 0.01
RELATIVE_TOLERANCE = 0.004  # 0.3 points of a 75% accuracy: five of MSRP's 1,725 test pairs
_LABELS = {"fold", "ngram", "published", "run"}  # numeric, but not results of ours
GET_REAL_DATA = "For the real corpora, run `pairsim fetch` online, or set `PAIRSIM_DATA`."


def read_provenance(folder: Path, prefix: str) -> dict[str, Any] | None:
    """What a notebook recorded in a results folder, or None if it left nothing there."""
    path = folder / f"{prefix}_provenance.json"
    return json.loads(path.read_text(encoding="utf-8")) if path.is_file() else None


def prefixes_among(files: list[Path]) -> list[str]:
    """The notebooks whose provenance is among these files."""
    ending = "_provenance.json"
    return [file.name.removesuffix(ending) for file in files if file.name.endswith(ending)]


def corpora_used(folder: Path, prefixes: list[str]) -> set[str]:
    records = (read_provenance(folder, prefix) for prefix in prefixes)
    return {corpus for record in records if record for corpus in record["corpora"]}


def read_result(path: Path) -> pd.DataFrame:
    """A CSV file of our own making."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], encoding="utf-8")


def results_folder(out_dir: Path, prefix: str) -> Path:
    """Where a notebook's results are: in `out_dir` if it ran there, or else the committed ones.

    A run with changed settings is not the papers' experiment, so its results are passed over.
    """
    record = read_provenance(out_dir / "results", prefix)
    return out_dir / "results" if record and not record.get("changed") else RESULTS


def matches(new: pd.Series, old: pd.Series, tolerance: float) -> np.ndarray:
    """Within `tolerance` or, unless they are counts, within `RELATIVE_TOLERANCE` of the old."""
    relative = 0 if pd.api.types.is_integer_dtype(old) else RELATIVE_TOLERANCE
    a, b = (pd.to_numeric(side, errors="coerce").to_numpy(float) for side in (new, old))
    close = np.abs(a - b) <= np.maximum(tolerance, relative * np.abs(b)) + 1e-9
    return close | (new.isna().to_numpy() & old.isna().to_numpy())


@dataclass
class Comparison:
    matched: int = 0
    compared: int = 0
    differences: list[str] = field(default_factory=list)
    passed_over: dict[str, list[str]] = field(default_factory=dict)  # tables, by their corpus


def compare(folder: Path, prefixes: list[str], committed: Path) -> Comparison:
    """Compare the results of some notebooks with those committed for the same corpus."""
    outcome = Comparison()
    for prefix in prefixes:
        ours, theirs = read_provenance(folder, prefix), read_provenance(committed, prefix)
        if ours is None or theirs is None:
            outcome.differences.append(f"{prefix}: no {'committed' if ours else 'new'} results")
            continue
        new = {file: read_result(folder / file) for file in ours["tolerances"]}
        old = {file: read_result(committed / file) for file in theirs["tolerances"]}
        for file in sorted(new.keys() & old.keys()):
            _compare_tables(outcome, file, new[file], old[file], theirs["tolerances"][file])
        for file, table in new.items():
            for corpus in set(table["corpus"]) - set(old[file]["corpus"] if file in old else ()):
                outcome.passed_over.setdefault(corpus, []).append(file)
        if _corpora_in(new) == _corpora_in(old):  # another corpus may well give other tables
            outcome.differences += [
                f"{file}: only among the {'committed' if file in old else 'new'} results"
                for file in sorted(new.keys() ^ old.keys())
            ]
    return outcome


def _corpora_in(tables: dict[str, pd.DataFrame]) -> set[str]:
    return {corpus for table in tables.values() for corpus in table["corpus"]}


def _compare_tables(
    outcome: Comparison, file: str, new: pd.DataFrame, old: pd.DataFrame, tolerance: float
) -> None:
    shared = set(new["corpus"]) & set(old["corpus"])
    numbers = set(old.select_dtypes("number").columns) - _LABELS
    if shared and list(new.columns) != list(old.columns):
        outcome.differences.append(f"{file}: the columns differ")
        return
    if shared == set(new["corpus"]):  # no other corpus took the place of those that are gone
        shared = set(old["corpus"])
    for corpus in sorted(shared):
        ours, theirs = (rows[rows["corpus"] == corpus] for rows in (new, old))
        if len(ours) != len(theirs):
            outcome.differences.append(f"{file}: {len(ours)} {corpus} rows, not {len(theirs)}")
            continue
        for column in old:
            if column in numbers:
                same = matches(ours[column], theirs[column], tolerance)
                outcome.matched += int(np.sum(same & theirs[column].notna()))
                outcome.compared += int(np.sum(~same | theirs[column].notna()))
            else:
                same = ours[column].fillna("").to_numpy() == theirs[column].fillna("").to_numpy()
            outcome.differences += [
                f"{file}, line {ours.index[row] + 2}: {column} is {ours[column].iloc[row]}, "
                f"committed {theirs[column].iloc[row]}"
                for row in np.flatnonzero(~same)
            ]
