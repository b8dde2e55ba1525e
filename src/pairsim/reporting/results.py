"""Finding and reading the result files that notebooks have saved."""

import json
from pathlib import Path
from typing import Any

import pandas as pd

GET_REAL_DATA = "For the real corpora, run `pairsim fetch` online, or set `PAIRSIM_DATA`."


def read_provenance(folder: Path, prefix: str) -> dict[str, Any] | None:
    """What a notebook recorded in a results folder, or None if it left nothing there."""
    path = folder / f"{prefix}_provenance.json"
    if not path.is_file():
        return None
    return dict(json.loads(path.read_text(encoding="utf-8")))


def prefixes_among(files: list[Path]) -> list[str]:
    """The notebooks whose provenance is among these files."""
    ending = "_provenance.json"
    return [file.name.removesuffix(ending) for file in files if file.name.endswith(ending)]


def read_result(path: Path) -> pd.DataFrame:
    """A CSV file that a notebook saved, or a published table."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""], encoding="utf-8")
