"""Notebook 09, on output folders that hold something other than a default run."""

import json

import pandas as pd
import pytest

from pairsim.files import NOTEBOOKS
from pairsim.tools.running import execute

pytestmark = pytest.mark.usefixtures("no_kernel")


def report_on(out):
    target = out / "09.ipynb"
    execute.execute(NOTEBOOKS / "09_replication_report.ipynb", target, {"out_dir": str(out)})
    cells = json.loads(target.read_text(encoding="utf-8"))["cells"]
    outputs = [output["data"] for cell in cells for output in cell.get("outputs", [])]
    return "\n".join("".join(data["text/plain"]) for data in outputs)


def test_nothing_is_reproduced_beside_a_run_with_changed_settings(tmp_path):
    (tmp_path / "results").mkdir()
    record = {"corpora": {"msrp": {}}, "changed": {"C": 1}}
    (tmp_path / "results" / "04_provenance.json").write_text(json.dumps(record), encoding="utf-8")
    text = report_on(tmp_path)
    assert pd.read_csv(tmp_path / "results" / "replication.csv").reproduced.isna().all()
    assert "No published number was checked" in text and "within their margin" not in text


def test_each_figure_is_counted_once(tmp_path):
    assert "of its 174 figures are within their margin" in report_on(tmp_path)  # 168 and 6 counts
