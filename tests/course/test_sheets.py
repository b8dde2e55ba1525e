import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from pairsim import DataError
from pairsim.course.class_ratings import read_sheets
from pairsim.files import NOTEBOOKS

SHEET = pd.read_csv(NOTEBOOKS / "course" / "rating_sheet.csv")
SAVED = Path(__file__).parent / "libreoffice"
GOOD = "id,text_a,text_b,score\n1,a b,c d,3\n2,e f,g h,4\n"


def test_sheets_are_joined_by_id_however_they_were_saved(tmp_path):
    scores = np.random.default_rng(0).choice([0, 1, 2.5, 4, 5, np.nan], (len(SHEET), 3))
    a, b, c = (SHEET.assign(score=column) for column in scores.T)
    a.to_csv(tmp_path / "a.csv", index=False)
    b[::-1].to_csv(tmp_path / "b.csv", index=False, sep=";", decimal=",", encoding="utf-8-sig")
    c.assign(notes="hard").rename(columns=str.title).to_excel(tmp_path / "c.xlsx", index=False)
    for litter in (".DS_Store", "~$c.xlsx", ".~lock.a.csv#", "Thumbs.db", "desktop.ini"):
        (tmp_path / litter).write_bytes(b"\0")
    expected = pd.DataFrame(scores, SHEET["id"].astype(str).tolist(), list("abc"))
    pd.testing.assert_frame_equal(read_sheets(tmp_path), expected)


@pytest.mark.parametrize("name", sorted(path.name for path in SAVED.iterdir()))
def test_a_sheet_saved_by_libreoffice_is_read(tmp_path, name):
    """LibreOffice 7.4 saved these. Each has the same made-up scores, and skips item 7.

    elk's ids are 1.0 and fox's p1; owl sorted the rows; owl and zoe typed a note under the table.
    """
    shutil.copy(SAVED / name, tmp_path)
    SHEET.assign(score=SHEET["id"] % 3).to_csv(tmp_path / "ant.csv", index=False)
    scores = (SHEET["id"] % 11 / 2).where(SHEET["id"] != 7)
    np.testing.assert_array_equal(read_sheets(tmp_path)[Path(name).stem], scores)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("b.csv", GOOD.replace(",4", ",45"), r"b.csv, line 3: .* '45' is not a score"),
        ("b.csv", GOOD.replace(",4", ",four"), r"b.csv, line 3: .* 'four' is not a score"),
        ("b.csv", GOOD.replace("2,e", "1,e"), r"b.csv, line 3: each row needs an id of its own"),
        ("b.csv", GOOD.replace(",3", ",").replace(",4", ","), "b.csv .the sheet has no scores"),
        ("b.csv", GOOD.replace("score", "label"), "b.csv: a sheet needs the columns id and score"),
        ("a.tsv", GOOD.replace(",", "\t"), "a second sheet named 'a'"),
        (".hidden", GOOD, "too few filled sheets"),
    ],
)
def test_a_bad_sheet_is_named(tmp_path, name, text, message):
    (tmp_path / "a.csv").write_text(GOOD, encoding="utf-8")
    (tmp_path / name).write_text(text, encoding="utf-8")
    with pytest.raises(DataError, match=message) as caught:
        read_sheets(tmp_path)
    assert " --" not in str(caught.value)  # the lab has no flags
