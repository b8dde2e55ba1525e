"""In libreoffice/ are sheets of `mine`, filled in by a script and saved by LibreOffice."""

import json
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from pairsim import DataError, read_ratings
from pairsim.course.class_ratings import read_sheets
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.readers import read

SAVED = Path(__file__).parent / "libreoffice"
PAIRS = [("It rains.", "Rain falls."), ("A dog barks.", "Prices rose."), ("Shut it!", "Close it.")]
HEADER = ["id", "text_a", "text_b", "score"]


def rows(scores=(5, 0, 4), ids=(1, 2, 3), pairs=PAIRS):
    return [[item, *pair, score] for item, pair, score in zip(ids, pairs, scores, strict=True)]


@pytest.fixture
def save(tmp_path):
    def save(name, table, tail=""):
        text = pd.DataFrame(table, columns=HEADER).to_csv(index=False)
        (tmp_path / name).write_text(text + tail, encoding="utf-8", newline="")
        return tmp_path

    save("ana.csv", rows((4, 1, 3)))
    return save


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for name, table in sheets.items():
            pd.DataFrame(table, columns=HEADER).to_excel(writer, sheet_name=name, index=False)
    return path


def test_sheets_saved_by_libreoffice():
    reading = read(SAVED)
    scores = reading.data.scores.set_axis(reading.data.pairs["text_a"]).fillna(-1)
    assert scores.T.to_dict("list") == {
        "Le café est prêt.": [4, 5],
        "=1+1 fait deux.": [3.5, 3],
        "Il pleut, dit-elle.": [5, 4.5],
        "Le train part.": [0, -1],
    }
    assert "annotator_2.csv: line 7 (a note, not an item)" in reading.unused


def test_the_scale_comes_from_the_validation_or_from_the_ids_of_mine(tmp_path):
    book = openpyxl.load_workbook(SAVED / "annotator_1.xlsx")
    for row in range(2, 6):
        book["Pairs"].cell(row, 1, row)
    book.save(tmp_path / "a.xlsx")
    book["Pairs"]["D3"] = 7
    book.save(tmp_path / "b.xlsx")
    with pytest.raises(DataError, match="b.xlsx.*line 3: .* '7' is not a score from 0 to 5"):
        read(tmp_path)
    (folder := tmp_path / "csv").mkdir()
    for name in ("a.csv", "b.csv"):
        shutil.copy(SAVED / "annotator_2.csv", folder / name)
    assert read(folder).scale == (0, 5)


def test_the_folder_of_mine_and_an_earlier_report(tmp_path):
    shutil.copytree(SAVED, tmp_path / "sheets")
    (tmp_path / "candidates.csv").write_text("id,similarity\n1,0.2\n", encoding="utf-8")
    (tmp_path / "sheets" / "held_out.csv").write_text("id,score\n1,2\n", encoding="utf-8")
    record = json.dumps({"held_out.csv": "checksum"})
    (tmp_path / "sheets" / ".pairsim-analyse.json").write_text(record, encoding="utf-8")
    assert list(read(tmp_path).data.scores) == ["annotator_1", "annotator_2"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["{}.0", "{},0", "p{}", "P0{}", "#{}"])
@pytest.mark.parametrize("name", ["~owl", ".owl", "owl (1)"])
def test_spellings_of_ids_and_nicknames(save, form, name):
    ratings = read_ratings(save(f"{name}.csv", rows(ids=map(form.format, (1, 2, 3)))[::-1]))
    scores = ratings.scores.set_axis(ratings.pairs["text_a"]).loc[[a for a, _ in PAIRS]]
    assert scores.to_dict("list") == {"ana": [4, 1, 3], name: [5, 0, 4]}


@pytest.mark.parametrize("copy", ["ana (1)", "ana(2)", "ana - Copy", "Copy of ana", "ana copie"])
def test_a_second_copy_is_no_rater(save, copy):
    save("bo.csv", rows())
    reading = read(save(f"{copy}.csv", rows((4, 1, 3))))
    assert list(reading.data.scores) == ["ana", "bo"]
    assert reading.unused == [f"{copy}.csv (a copy of ana.csv)"]
    with pytest.raises(DataError, match="a second sheet named 'ana'"):
        read(save(f"{copy}.csv", rows((4, 1, 2))))


@pytest.mark.parametrize("note", ["hard", "so hard, really", ",my rule,,", ",,,3.0", "my rule,,,"])
def test_a_note_under_the_table_is_no_item(save, note):
    reading = read(save("bo.csv", rows(), tail=note))
    assert reading.data.scores.shape == (3, 2)
    assert reading.unused == ["bo.csv: line 5 (a note, not an item)"]


def test_what_is_not_read_is_named(save):
    save("bo.csv", rows())
    (save("cy.csv", rows([None] * 3)) / "di.pdf").write_bytes(b"%PDF-1.4")
    reading = read(save("~$bo.csv", rows()))
    assert list(reading.data.scores) == ["ana", "bo"] and not reading.warnings
    assert sorted(part.split()[0] for part in reading.unused) == ["cy.csv", "di.pdf", "~$bo.csv"]
    with pytest.raises(DataError, match="ed.csv, line 4: .* another id"):
        read(save("ed.csv", rows(ids=(1, 2, 9))))


def test_sentences_that_disagree(save):
    save("cy.csv", rows())
    edited = read(save("bo.csv", rows(pairs=[("It rains!", "Rain falls."), *PAIRS[1:]])))
    assert edited.warnings == ["bo.csv, line 2: the sentences differ from those that are used."]
    assert edited.data.pairs["text_a"][0] == "It rains."
    with pytest.raises(DataError, match="bo.csv, line 2: the other sheets have other sentences"):
        read(save("bo.csv", rows(ids=(2, 1, 3))))


def test_a_sheet_may_lack_sentences(save):
    reading = read(save("a.csv", rows(pairs=[(a, "") for a, _ in PAIRS])))
    assert reading.data.pairs["text_b"].tolist() == [b for _, b in PAIRS]
    assert not reading.warnings


def test_a_lab_is_advised_of_no_flag(save):
    how_to_go_on = ".* in the folder of sheets, then run this cell again.$"
    with pytest.raises(
        DataError, match=f"'x' is not a score from 0 to 5. Correct it. {how_to_go_on}"
    ):
        read_sheets(save("bo.csv", rows((1, 2, "x"))))


def test_sheets_in_words(tmp_path, save):
    save("ana.csv", rows(("high", "low", "mid")))
    folder = save("bo.csv", rows(("High", "low", None)))
    scores = read(folder, Options(order=["low", "mid", "high"])).data.scores
    assert scores.fillna(0).to_dict("list") == {"ana": [3, 1, 2], "bo": [3, 1, 0]}


def test_a_workbook_with_a_sheet_for_each_annotator(tmp_path):
    path = workbook(tmp_path / "b.xlsx", Ana=rows((4, 1, 3)), Bo=rows()[::-1], Cy=rows([None] * 3))
    assert read_ratings(path).scores.to_dict("list") == {"Ana": [4, 1, 3], "Bo": [5, 0, 4]}
    assert read(path, Options(sheet="bo")).kind == "scores"


def test_training_and_test_sheets_are_no_annotators(tmp_path):
    path = workbook(tmp_path / "b.xlsx", Train=rows(), Test=rows(pairs=[p[::-1] for p in PAIRS]))
    with pytest.raises(DataError, match="--sheet: 'Train', 'Test'"):
        read(path)
