"""Notebook 09, on the committed results and on runs with changed settings."""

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


def change_a_setting_of(number, out):
    (out / "results").mkdir(exist_ok=True)
    record = {"corpora": {"msrp": {}}, "changed": {"seed": 1}}
    (out / "results" / f"{number}_provenance.json").write_text(json.dumps(record), encoding="utf-8")


def test_a_changed_setting_voids_only_the_tables_of_its_notebook(tmp_path):
    change_a_setting_of("04", tmp_path)
    text = report_on(tmp_path)
    cells = pd.read_csv(tmp_path / "results" / "replication.csv").query("corpus == 'msrp'")
    assert set(cells.dropna(subset="reproduced").table) == {"Corpus counts", "Table 1"}
    assert "126 of its 174 numbers are within their margin, and 48 were not checked" in text


def test_nothing_is_reproduced_if_every_notebook_has_a_changed_setting(tmp_path):
    for number in ["01", "03", "04", "05", "06"]:
        change_a_setting_of(number, tmp_path)
    text = report_on(tmp_path)
    assert pd.read_csv(tmp_path / "results" / "replication.csv").reproduced.isna().all()
    assert "No published number was checked" in text and "within their margin" not in text


def test_each_number_is_counted_once_and_an_unchecked_one_is_no_failure(tmp_path):
    text = report_on(tmp_path)
    assert "174 of its 174 numbers are within their margin" in text  # 168 scores and 6 counts
    unchecked = [line for line in text.splitlines() if "run on a stand-in corpus" in line]
    assert [line.split()[-2:] for line in unchecked] == [["0", "–"]] * 3
