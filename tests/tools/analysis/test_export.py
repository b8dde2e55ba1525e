import io

import numpy as np
import pandas as pd
from openpyxl import load_workbook

from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.analysis.workbooks import draw_batch, sheet_files


def test_csv_has_six_decimals_and_no_formula():
    table = pd.DataFrame({"@a": ["-x", "'=1", "-2"], "b": [4.875, -1e-15, np.nan], "n": [1, 2, 3]})
    assert csv_bytes(table).decode("utf-8-sig").splitlines() == [
        '"\'@a","b","n"',
        '"\'-x",4.875000,1',
        "\"''=1\",0.000000,2",
        '"-2","",3',
    ]


def test_a_pair_that_occurs_twice_comes_once_on_a_sheet_with_its_first_document():
    aligned = pd.DataFrame(
        {"document": ["=z", "007", "007"], "text_a": list("aac"), "text_b": list("bbd")}
    )
    (sheet,) = sheet_files(draw_batch(aligned.assign(similarity=0.5), 10), 1).values()
    header, *rows = load_workbook(io.BytesIO(sheet), data_only=True)["Pairs"].values
    assert header == ("id", "text_a", "text_b", "score", "comment", "document")
    assert sorted((row[1], row[5]) for row in rows) == [("a", "=z"), ("c", "007")]
