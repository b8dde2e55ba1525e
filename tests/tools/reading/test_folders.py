"""Whatever lies in a folder of sheets is used, or named. All sheets here are model-written.

In cases/, three simulated people scored 12 items, with an interval alpha of 0.9053.
"""

import json
import re
import shutil
from pathlib import Path

import krippendorff
import numpy as np
import openpyxl
import pandas as pd
import pytest
from openpyxl.comments import Comment

from pairsim import DataError, read_ratings
from pairsim.course.class_ratings import read_sheets
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.own_files import pair_id
from pairsim.tools.reading.readers import read

pytestmark = pytest.mark.filterwarnings("error")
CASES = Path(__file__).parent / "cases"
PEOPLE = ["anna", "ben", "carl"]
SHEETS = {name: pd.read_csv(CASES / "sheets_with_candidates" / f"{name}.csv") for name in PEOPLE}
ANNA, BEN, CARL = SHEETS.values()
OUR_IDS = list(map(pair_id, ANNA["text_a"], ANNA["text_b"]))


@pytest.fixture
def folder(tmp_path):
    for name, sheet in SHEETS.items():
        sheet.to_csv(tmp_path / f"{name}.csv", index=False)
    return tmp_path


def save_tabs(path, **tabs):
    with pd.ExcelWriter(path) as writer:
        for name, table in tabs.items():
            table.to_excel(writer, sheet_name=name, index=False)
    return path


def assert_whole(reading):
    scores = reading.data.scores
    assert list(scores) == PEOPLE
    assert krippendorff.alpha(scores.T.to_numpy()) == pytest.approx(0.9053, abs=5e-5)


@pytest.mark.parametrize("case", ["sheets_one_sent_twice", "sheets_backup_tab"])
def test_a_backup_with_the_very_same_scores_is_passed_over(case):
    assert_whole(reading := read(CASES / case))
    assert not reading.warnings and "a copy of anna" in " ".join(reading.unused)


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("sheets_in_a_subfolder", r"carl\.csv: this filled sheet lies outside"),
        ("sheets_beside_sheets", r"carl\.csv: this filled sheet lies outside"),
        ("sheets_scores_as_comments", r"carl\.csv, line 8: 'comment' holds"),
        ("sheets_header_renamed", r"dora\.csv: a sheet needs the columns id and score"),
        ("sheets_dated_copy", r"ben 2026-03-04\.csv: a second sheet .* ben\.csv"),
    ],
)
def test_the_report_python_and_the_lab_all_refuse_a_sheet_in_doubt(tmp_path, case, cause):
    folder = shutil.copytree(CASES / case, tmp_path / case)
    for reader in (read, read_ratings, read_sheets):
        with pytest.raises(DataError, match=cause):
            reader(folder)
    (faulty,) = [
        path for path in folder.rglob("*.csv") if re.match(cause.split("csv")[0], path.name)
    ]
    faulty.unlink()
    scores = read_ratings(folder).scores
    for sheet in folder.rglob("*.csv"):
        assert scores[sheet.stem].sum() == pd.read_csv(sheet)["score"].sum()


def test_candidates_among_the_sheets_are_nobody():
    reading = read(CASES / "sheets_with_candidates")
    assert_whole(reading)
    assert not reading.warnings
    assert ("Not used", "candidates.csv (it holds nobody's scores)") in reading.facts
    assert read_ratings(reading.path).scores.attrs["not_used"] == list(reading.unused)


def test_renamed_candidates_are_refused_but_a_persons_similarity_counts(folder):
    shutil.copy(CASES / "sheets_with_candidates" / "candidates.csv", folder / "pairs.csv")
    carl = CARL.drop(columns="comment").rename(columns={"score": "similarity"})
    carl.to_csv(folder / "carl.csv", index=False)
    with pytest.raises(DataError, match="pairs.csv: a sheet needs"):
        read(folder)
    (folder / "pairs.csv").unlink()
    assert_whole(read(folder))


def test_a_clean_campaign_gives_no_warning(tmp_path):
    items = ANNA[["id", "text_a", "text_b"]].assign(id=OUR_IDS)
    summaries = items.assign(mean=2.5, sd=0.5)
    places = dict.fromkeys(["start_a", "end_a", "start_b", "end_b"], 1)
    ours = {
        "candidates.csv": items.assign(similarity=0.41, probability=0.9),
        "sheets/aligned.csv": items.assign(document="d", similarity=0.41, **places),
        "sheets/gold.csv": summaries.assign(n=3, Avg=3, Vote=2, score=1.2),
        "sheets/round 1.csv": summaries.assign(**{"new score": 2}),
        "report/alpha.csv": items,
        "report/adjudicated/disputes.csv": items,
    }
    for name, table in ours.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        table.to_csv(tmp_path / name, index=False)
    (tmp_path / "report/.pairsim-analyse.json").write_text(json.dumps(["alpha.csv"]), "utf-8")
    (tmp_path / "first.txt").write_text("A text to mine.", "utf-8")
    legend = pd.DataFrame({"points": [0, 5], "meaning": ["unrelated", "the same"]})
    for name, sheet in SHEETS.items():
        pairs = sheet.assign(id=OUR_IDS, document="d", similarity=0.41)
        save_tabs(tmp_path / "sheets" / f"{name}.xlsx", Pairs=pairs, Instructions=legend)

    assert_whole(reading := read(tmp_path))
    assert not reading.warnings
    named = " ".join(reading.unused)
    for part in ["candidates", "aligned", "gold", "round 1", "report/", "first.txt", "similarity"]:
        assert part in named
    assert reading.sheets["ben"].criteria[1:] == ["0 unrelated", "5 the same"]
    assert set(reading.data.pairs["document"]) == {"d"}
    assert set(read(tmp_path, Options(group="document")).data.pairs["group"]) == {"d"}


@pytest.mark.parametrize(
    "name", ["anna_final", "Anna v2", "anna-corrected (1)", "anna.old", "anna2", "anna 03-01"]
)
def test_another_version_with_other_scores_is_refused(folder, name):
    ANNA.assign(score=ANNA["score"].replace(4, 3)).to_csv(folder / f"{name}.csv", index=False)
    with pytest.raises(DataError, match=rf"{re.escape(name)}\.csv: a second sheet.*anna\.csv"):
        read(folder)


def test_the_same_scores_under_another_name_are_refused_unless_they_are_few(folder):
    ANNA[::-1].astype({"score": float}).to_csv(folder / "annabel.csv", index=False)
    with pytest.raises(DataError, match="'anna.csv' and 'annabel.csv' have the same.*--as-is"):
        read(folder)
    assert read(folder, Options(as_is=True)).data.scores.shape == (12, 4)
    for name in ("anna", "annabel"):
        ANNA.assign(score=ANNA["score"][:9]).to_csv(folder / f"{name}.csv", index=False)
    assert read(folder).data.scores.shape == (12, 4)


def test_in_a_larger_batch_a_corrected_copy_and_a_shuffled_sheet_are_refused(tmp_path):
    random = np.random.default_rng(0)
    truth = random.uniform(0, 5, 60)
    scores = {name: (2 * random.normal(truth, 0.6)).round().clip(0, 10) / 2 for name in PEOPLE}
    scores["dora"] = np.concatenate([5 - scores["anna"][:3], scores["anna"][3:]])
    scores["emil"] = random.permutation(scores["ben"])
    for name, own in scores.items():
        pd.DataFrame({"score": own}).to_csv(tmp_path / f"{name}.csv", index_label="id")
    with pytest.raises(
        DataError, match="'anna.csv' and 'dora.csv' have the same scores, or nearly"
    ):
        read_ratings(tmp_path)
    (tmp_path / "dora.csv").unlink()
    with pytest.raises(DataError, match="'emil.csv' is unrelated.*sorted.*--as-is"):
        read_ratings(tmp_path)
    assert read_ratings(tmp_path, as_is=True).scores.shape == (60, 4)
    with pytest.raises(DataError, match="'emil.csv' is unrelated.*as_is=True"):
        read_sheets(tmp_path)
    assert read_sheets(tmp_path, as_is=True).shape == (60, 4)
    (tmp_path / "emil.csv").unlink()
    assert read_ratings(tmp_path).scores.to_dict("list") == {n: list(scores[n]) for n in PEOPLE}


@pytest.mark.parametrize("tabs", [("Pairs", "Pairs (2)"), ("Sheet1", "mine"), ("first", "old")])
def test_a_second_tab_is_no_second_person(folder, tabs):
    (folder / "anna.csv").unlink()
    path = folder / "anna.xlsx"
    save_tabs(path, **dict(zip(tabs, [ANNA.assign(score=None), ANNA], strict=True)))
    assert_whole(read(folder))
    save_tabs(path, **dict(zip(tabs, [ANNA, ANNA.assign(score=1)], strict=True)))
    with pytest.raises(DataError, match=f"anna.xlsx, sheet '{re.escape(tabs[1])}': a second"):
        read(folder)


def test_tabs_named_after_people_are_people(folder):
    for name in ("anna.csv", "ben.csv"):
        (folder / name).unlink()
    save_tabs(folder / "both.xlsx", anna=ANNA, ben=BEN)
    assert_whole(read(folder))


def test_a_workbook_alone_with_a_backup_or_a_hidden_tab(tmp_path):
    path = save_tabs(tmp_path / "all.xlsx", **SHEETS, backup=ANNA)
    assert_whole(reading := read(path))
    assert "all.xlsx, backup (a copy of all.xlsx, anna)" in reading.unused
    book = openpyxl.load_workbook(save_tabs(path, **SHEETS))
    book["carl"].sheet_state = "hidden"
    book.save(path)
    with pytest.raises(DataError, match="'carl': this filled sheet is hidden"):
        read(path)
    with pytest.raises(DataError, match="--sheet.*a copy of"):
        read(save_tabs(path, Pairs=ANNA, backup=ANNA))


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,score", "p3,2,5"),
        ("id,score", "p3,2,7"),
        ("id,score,comment", "p3,2,5"),
        ("id,score,comment", "p3,2,7,"),
        ("id,score,minutes", "p3,2,5,1"),
    ],
)
def test_an_unquoted_decimal_comma_is_refused_with_its_line(folder, header, row):
    rest = "," * (header.count(",") - 1)
    (folder / "carl.csv").write_text(f"{header}\np1,1{rest}\np2,5{rest}\n{row}\n", "utf-8")
    with pytest.raises(DataError, match=r"carl\.csv, line 4: .* Write 2\.[57] "):
        read(folder)


def test_the_lab_says_in_one_line_how_to_go_on():
    with pytest.raises(DataError) as refusal:
        read_sheets(CASES / "sheets_comma_in_a_score")
    assert re.fullmatch(r".*carl\.csv, line 4: .*2\.5.* run this cell again\.", str(refusal.value))


@pytest.mark.parametrize("column", ["comment", "my score", ""])
@pytest.mark.parametrize("typed", ["4", "3,5", "4?", "4 (unsure)"])
def test_a_score_in_another_column(folder, column, typed):
    carl = CARL.assign(**{column: [None] * 11 + [typed]})
    carl.loc[11, "score"] = None
    carl.to_csv(folder / "carl.csv", index=False)
    with pytest.raises(DataError, match="carl.csv, line 13: .* looks like a score"):
        read(folder)


def test_a_sheet_whose_scores_are_all_comments(folder):
    CARL.assign(comment=CARL["score"], score=None).to_csv(folder / "carl.csv", index=False)
    with pytest.raises(DataError, match="carl.csv, line 2: 'comment' holds"):
        read(folder)


def test_comments_are_carried_out_of_the_sheets(folder):
    BEN.assign(comment=[None, "2 readings, both odd", *[None] * 10])[::-1].to_csv(
        folder / "ben.csv", index=False
    )
    (folder / "carl.csv").unlink()
    book = openpyxl.load_workbook(save_tabs(folder / "carl.xlsx", Pairs=CARL))
    book["Pairs"]["D4"].comment = Comment("Is it\nirony?", "carl")
    book["Pairs"]["G4"] = "typed beside"
    book.save(folder / "carl.xlsx")
    reading = read(folder)
    assert not reading.warnings
    assert reading.comments.to_numpy().tolist() == [
        [1, "ben", "2 readings, both odd"],
        [2, "carl", "typed beside, Is it irony?"],
    ]


@pytest.mark.parametrize("editor", ["anna", "ben"])
def test_of_two_texts_the_one_that_matches_the_id_wins(tmp_path, editor):
    for name in PEOPLE[:2]:
        sheet = SHEETS[name].assign(id=OUR_IDS)
        if name == editor:
            sheet.loc[2, "text_b"] += "!"
        sheet.to_csv(tmp_path / f"{name}.csv", index=False)
    reading = read(tmp_path)
    assert reading.data.pairs["text_b"].tolist() == ANNA["text_b"].tolist()
    (warning,) = reading.warnings
    assert warning.startswith(f"{editor}.csv, line 4: the sentences differ")


def test_the_id_outweighs_a_majority_and_blames_the_sorted_sheet(tmp_path):
    for name, sheet in SHEETS.items():
        edited = sheet["text_a"].str.replace("lamp", "Lamp" if name != "carl" else "lamp")
        sheet.assign(id=OUR_IDS, text_a=edited).to_csv(tmp_path / f"{name}.csv", index=False)
    assert read(tmp_path).data.pairs["text_a"].tolist() == ANNA["text_a"].tolist()
    (tmp_path / "ben.csv").unlink()
    ANNA.assign(id=OUR_IDS[::-1]).to_csv(tmp_path / "anna.csv", index=False)
    with pytest.raises(DataError, match="anna.csv, line 3: the other sheets have other sentences"):
        read(tmp_path)


def test_a_word_for_no_answer_in_a_sheet(folder):
    for name, sheet in SHEETS.items():
        scores = sheet["score"].astype(str).mask(sheet["id"] == "p2", "skip" if name < "c" else "5")
        sheet.assign(id=OUR_IDS, score=scores).to_csv(folder / f"{name}.csv", index=False)
    with pytest.raises(DataError, match="anna.csv, line 3: in 'score', 'skip'.*--missing"):
        read(folder)
    assert read_ratings(folder, missing=["Skip"]).scores.count().tolist() == [11, 11, 12]


def test_sheets_may_be_named_v1_v2_and_v3(tmp_path):
    for number, sheet in enumerate(SHEETS.values(), 1):
        sheet.to_csv(tmp_path / f"V{number}.csv", index=False)
    assert list(read_ratings(tmp_path).scores) == ["V1", "V2", "V3"]


@pytest.mark.parametrize("added", [" It costs ≤ 3.", " Мост закроют в мае, а откроют в июне." * 3])
def test_sheets_that_lost_characters_when_they_were_saved(tmp_path, added):
    texts = ANNA["text_a"] + added
    original = {"id": list(map(pair_id, texts, ANNA["text_b"])), "text_a": texts}
    for name, sheet in SHEETS.items():
        path = tmp_path / f"{name}.csv"
        sheet.assign(**original).to_csv(path, index=False, encoding="cp1252", errors="replace")
    with pytest.raises(DataError, match="anna.csv, line 2: .*encoding.*unfilled sheets.*--as-is"):
        read(tmp_path)
    assert "?" in read(tmp_path, Options(as_is=True)).data.pairs["text_a"][0]
    ANNA.assign(**original, score=None).to_csv(tmp_path / "unfilled.csv", index=False)
    assert_whole(reading := read(tmp_path))
    assert reading.data.pairs["text_a"].tolist() == texts.tolist()
