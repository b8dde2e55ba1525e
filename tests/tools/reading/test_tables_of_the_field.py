"""Model-written tables in cases/, after layouts that people use, each with others of its kind."""

import json
import re
from pathlib import Path

import krippendorff
import numpy as np
import openpyxl
import pandas as pd
import pytest

from pairsim import DataError, agreement, alpha, read_pairs, read_ratings
from pairsim.files import ROOT
from pairsim.tools.commands.cli import main
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.readers import read

pytestmark = pytest.mark.filterwarnings("error")
CASES = Path(__file__).parent / "cases"
TURK = {"id": "HITId", "annotator": "WorkerId", "score": "Answer.similarity"}
CLARITY = "annotations.clarity.individual_human_scores"
NLI = ["contradiction", "neutral", "entailment"]
RATINGS = pd.read_csv(CASES / "numbered_raters.csv")
SCORES = RATINGS[["1", "2", "3"]].set_axis(["Ana", "Bo", "Cy"], axis=1).astype(float)


@pytest.fixture
def save(tmp_path):
    def save(content, name="file.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False)
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return tmp_path / name

    return save


def alpha_of(scores, level="interval"):
    return round(krippendorff.alpha(scores.T.to_numpy(), level_of_measurement=level), 4)


@pytest.mark.parametrize(
    ("case", "options", "items", "expected"),
    [
        ("numbered_raters.csv", {}, 30, 0.8447),
        ("mturk_batch.csv", TURK, 30, 0.8447),
        ("rater_column_called_name.csv", {"annotator": "name"}, 12, 0.9053),
        ("annotator_who_disagrees.csv", {"as_is": True}, 24, 0.1699),
        ("item_named_by_two_columns.csv", {"id": ["sent_id", "sys_name"]}, 24, 0.7669),
        ("rating_in_a_json_cell.csv", {}, 24, 0.7669),
        ("row_numbers_and_mean.csv", {}, 24, 0.7669),
        ("strict_open_xml.xlsx", {}, 24, 0.7669),
        ("word_for_no_answer.jsonl", {"order": NLI, "missing": ["unknown"]}, 30, 0.6171),
    ],
)
def test_ratings_give_the_right_alpha(case, options, items, expected):
    scores = read_ratings(CASES / case, **options).scores
    assert len(scores) == items
    assert alpha_of(scores, "nominal" if "order" in options else "interval") == expected


@pytest.mark.parametrize(
    ("case", "options", "expected"),
    [
        ("two_of_three_raters.csv", {}, 0.338),
        ("numbered_10x10_0-100.csv", {}, 0.924),
        ("skewed_slider.csv", {}, 0.912),
        ("sentiment_rare_negative.csv", {}, 0.790),
        ("strict_annotator.csv", {}, -0.189),
        ("two_honest_sheets", {}, 0.983),
        ("none_category.csv", {"nominal": True}, 0.667),
        ("formula_and_empty_fill.xlsx", {}, 0.802),
        ("instances_beside_metadata.json", {"annotators": CLARITY}, 0.802),
        ("initials_SD.csv", {}, 0.817),
        ("long_initials_SD.csv", {}, 0.778),
        ("last_item_mean.csv", {}, 0.430),
        ("header_No_1_2_3_4.csv", {}, 0.756),
        ("shrout_fleiss_Subject.csv", {}, 0.147),
        ("A1_A2_A3_gold.csv", {}, 0.817),
        ("merged_scores.xlsx", {}, 0.802),
        ("merged_scores.xls", {}, 0.802),
        ("merged_scores.ods", {}, 0.802),
    ],
)
def test_an_ordinary_file_is_read_and_alpha_accepts_it(case, options, expected):
    scores = read_ratings(CASES / case, **options).scores
    level = "nominal" if "nominal" in options else "interval"
    assert alpha(scores, level) == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("case", "steps", "expected"),
    [
        ("typing_error_44.csv", [("line 8: 44 is far", {"missing": [44]})], None),
        ("A1_A2_Session.csv", [("'Session' may ", {"annotators": ["A1", "A2"]})], 0.849),
        ("A1_A2_Resolved.csv", [("'Resolved' may ", {"annotators": ["A1", "A2"]})], 0.849),
        ("names_Session.csv", [("'Session' is unrelated", {"annotators": [2, 3, 4]})], 0.817),
        ("annotator_who_disagrees.csv", [("'Carl' may ", {"as_is": True})], 0.170),
        ("judge_then_item.json", [("transposed", {"row_per_annotator": True})], 0.365),
        (
            "item_named_by_two_columns.csv",
            [("column and sys_name to --id", {"id": ["sent_id", "sys_name"]})],
            0.767,
        ),
        ("unordered_categories.csv", [("'lexical' is not a number", {"nominal": True})], 0.596),
        (
            "qualtrics_three_headers.csv",
            [
                ("rows may be people", {"row_per_annotator": True}),
                ("'Status' is unlike", {"annotators": range(5, 29)}),
            ],
            0.802,
        ),
        (
            "form_with_another_question.csv",
            [
                ("rows may be people", {"row_per_annotator": True}),
                ("'Years of study' is unlike", {"annotators": range(3, 27)}),
            ],
            0.833,
        ),
    ],
)
def test_a_refusal_names_the_true_cause_and_its_advice_works(case, steps, expected):
    options = {}
    for cause, advised in steps:
        with pytest.raises(DataError, match=cause) as refusal:
            read_ratings(CASES / case, **options)
        assert all("--" + name.replace("_", "-") in refusal.value.advice for name in advised)
        options |= advised
    scores = read_ratings(CASES / case, **options).scores
    expected = expected or alpha_of(pd.read_csv(CASES / case, na_values=[44]).filter(list(scores)))
    level = "nominal" if "nominal" in options else "interval"
    assert alpha(scores, level) == pytest.approx(expected, abs=6e-4)


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("column_for_each_point.csv", "each point of the scale has a column.*reshape"),
        ("cross_table.csv", "a cross table.*reshape"),
    ],
)
def test_another_shape_is_refused(case, cause):
    with pytest.raises(DataError, match=cause):
        read_ratings(CASES / case)


def test_a_cross_table_of_numbered_points_is_refused(save):
    table = pd.read_csv(CASES / "cross_table.csv", index_col=0)
    with pytest.raises(DataError, match="a cross table"):
        alpha(table.set_axis(list("12345")).set_axis(list("12345"), axis=1))


@pytest.mark.parametrize("form", ["xlsx", "xls", "ods"])
def test_an_error_cell_is_refused_in_each_workbook(form):
    path = CASES / f"error_cells.{form}"
    with pytest.raises(DataError, match="line 4: in 'A2', '#DIV/0!' is an error.*--missing"):
        read_ratings(path)
    scores = read_ratings(path, missing=["#DIV/0!"]).scores
    assert np.isnan(scores.loc["p3", "A2"]) and scores.loc["p3", "A3"] == 5


def test_a_merged_sentence_belongs_to_each_of_its_rows():
    pairs = read_pairs(CASES / "merged_first_sentence.xlsx")
    assert pairs["text_a"].tolist() == [
        f"The source number {n // 3} stands here." for n in range(24)
    ]


def test_a_merged_title_and_heading_are_no_header(tmp_path):
    book = openpyxl.Workbook()
    rows = [
        ["Our ratings"],
        ["", "Scores"],
        ["", "Ana", "Bo", "Cy"],
        ["p1", 1, 2, 1],
        ["p2", 5, 4, 5],
    ]
    for row in rows:
        book.active.append(row)
    book.active.merge_cells("A1:D1")
    book.active.merge_cells("B2:D2")
    book.save(tmp_path / "ratings.xlsx")
    scores = read_ratings(tmp_path / "ratings.xlsx").scores
    assert scores.to_dict("list") == {"Ana": [1, 5], "Bo": [2, 4], "Cy": [1, 5]}


@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_a_plus_sign_is_no_utf_7(encoding):
    pairs = read_pairs(CASES / "plus_sign_ascii.csv", encoding=encoding)
    assert pairs["text_a"][0] == "The EU+USA talks ended on Friday."


def test_a_guessed_encoding_shows_a_word_as_it_was_decoded():
    with pytest.warns(UserWarning, match="--encoding") as caught:
        name = read_ratings(CASES / "names_cp1252.csv").scores.columns[0]
    assert repr(name) in str(caught[0].message)
    assert "Hélène" in read_ratings(CASES / "names_cp1252.csv", encoding="cp1252").scores


def test_a_byte_order_mark_outweighs_the_given_encoding(save):
    assert "Hélène" in read_ratings(save("\ufeffHélène,Bo\n1,2\n"), encoding="cp1252").scores


def test_a_labelled_pair_needs_no_score():
    pairs = read_pairs(CASES / "label_and_some_scores.csv")
    assert pairs["label"].tolist() == [1, 0, 1, 0]
    assert pairs["score"].fillna(-1).tolist() == [4, -1, -1, 1]


def test_a_dataframe_with_a_gold_column():
    table = pd.read_csv(CASES / "A1_A2_A3_gold.csv", index_col="id")
    with pytest.raises(DataError, match="'gold' may not be an annotator.*as_is=True"):
        alpha(table)
    assert alpha(table.drop(columns="gold")) == pytest.approx(0.817, abs=6e-4)
    assert alpha(table, as_is=True) == pytest.approx(alpha_of(table), abs=1e-4)


@pytest.mark.parametrize("index", [None, "row"])
def test_a_dataframe_is_checked_as_a_file_is(index):
    for function in (alpha, agreement):
        with pytest.raises(DataError, match="'(row|average)' may not be an annotator"):
            function(pd.read_csv(CASES / "row_numbers_and_mean.csv", index_col=index))
        with pytest.raises(DataError, match="row 6, column .*: 44 is far"):
            function(pd.read_csv(CASES / "typing_error_44.csv").select_dtypes("number"))


def test_the_manuals_recipe_reshapes_a_column_for_each_point(monkeypatch):
    manual = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    monkeypatch.chdir(CASES)
    exec(re.findall("```python\n(.*?)```", manual, re.DOTALL)[1], names := {})
    assert alpha_of(names["ratings"].scores) == 0.7669


def test_categories_get_a_report_and_a_campaign_of_their_own(tmp_path, quickly):
    command = [
        "analyse",
        str(CASES / "unordered_categories.csv"),
        "--nominal",
        "--out",
        str(tmp_path),
    ]
    assert main(command) == 0
    coefficients = pd.read_csv(tmp_path / "agreement.csv", index_col=0)["value"]
    assert list(coefficients.index) == ["alpha (nominal)", "Fleiss' kappa", "Gwet's AC1"]
    assert coefficients.iloc[0] == pytest.approx(0.5955, abs=5e-5)
    disputes = pd.read_csv(tmp_path / "disputes.csv").head(2)
    disputes.assign(**{"new score": ["Lexical", "drop"]}).to_csv(tmp_path / "mine.csv", index=False)
    assert main([*command, "--adjudicated", str(tmp_path / "mine.csv")]) == 0
    gold = pd.read_csv(tmp_path / "gold.csv", index_col="id")
    assert len(gold) == 23 and "mean" not in gold
    assert gold["gold"][gold["adjudicated"]].to_dict() == {disputes["id"][0]: "lexical"}


def test_records_on_one_line_keep_their_own_scores(save):
    records = json.loads((CASES / "one_line.json").read_text("utf-8"))
    xml = "".join(
        f"<paire moy='{record['score'] if record['score'] is not None else ''}'>"
        f"<source>{record['sentence1']}</source><cible>{record['sentence2']}</cible></paire>"
        for record in records
    )
    paths = [CASES / "one_line.json", save(f"<doc>{xml}</doc>", "a.xml")]
    for path in paths:
        with pytest.warns(UserWarning, match="Left out record 2: no score"):
            pairs = read_pairs(path)
        assert pairs["score"].tolist() == [1, 2, 5, 0, 4]
        assert " ".join(pairs["text_a"].str.split().str[1]) == "kettle lamp bakery tram printer"


def test_messages_count_the_records_of_one_line(save):
    pair = {"text_a": "a", "text_b": "b", "score": 1}
    with pytest.raises(DataError, match="record 3: in 'score', 'x'"):
        read(save(json.dumps([pair, {}, pair | {"score": "x"}])))


@pytest.mark.parametrize(
    "header", ["Word 1,Word 2,mean,101,102,103", "left,right,Human,1,2,3", "a,b,Human,0,1,2"]
)
def test_other_headers_with_numbered_raters(save, header):
    path = save(header + "\n" + RATINGS.to_csv(index=False, header=False))
    assert read_ratings(path).scores.to_numpy().tolist() == SCORES.to_numpy().tolist()


@pytest.mark.parametrize("names", [["101", "205", "307"], ["1", "2"], ["12", "Bo", "4"]])
def test_a_first_row_that_may_be_the_header_is_never_an_item_in_silence(save, names):
    table = RATINGS.iloc[:, [0, *range(3, 3 + len(names))]].set_axis(["thing", *names], axis=1)
    with pytest.raises((DataError, UserWarning), match="--header 1"):
        read_ratings(save(table))
    assert len(read_ratings(save(table), header=1, as_is=True).scores) == 30


COUNTS = pd.read_csv(CASES / "counts_per_category.csv", index_col="item")


@pytest.mark.parametrize(
    "table",
    [
        COUNTS.reset_index(),
        COUNTS.assign(total=7),
        COUNTS.assign(low=COUNTS["low"] + np.resize([0, 1, 0, 2], len(COUNTS))),
        COUNTS.replace(0, np.nan),
        (COUNTS / 7).round(2),
        COUNTS.set_axis([f"rating{point}" for point in range(1, 6)], axis=1),
        pd.DataFrame({"same": COUNTS["low"], "other": 7 - COUNTS["low"]}),
    ],
    ids=["plain", "total", "uneven", "blanks", "shares", "numbered", "two"],
)
def test_counts_per_category_are_refused(save, table):
    with pytest.raises(DataError, match="counts of how many annotators"):
        read(save(table))


@pytest.mark.parametrize("who", ["name", "initials", "user"])
@pytest.mark.parametrize("numbered", [True, False])
def test_a_column_that_may_say_who_rated(save, who, numbered):
    table = pd.read_csv(CASES / "rater_column_called_name.csv").rename(columns={"name": who})
    if numbered:
        table[who] = pd.factorize(table[who])[0] + 11
    with pytest.raises(DataError, match=f"'{who}'.*--annotator"):
        read(save(table))


@pytest.mark.parametrize("carl", [[2, 3] * 15, [3] * 30, 6 - SCORES["Ana"], SCORES["Bo"] + 2])
def test_no_way_of_scoring_gets_an_annotator_dropped(save, carl):
    path = save(SCORES.assign(Carl=carl))
    try:
        scores = read_ratings(path).scores
    except DataError as refusal:
        assert re.search("'Carl' is unrelated.*--as-is", str(refusal))
        scores = read_ratings(path, as_is=True).scores
    assert list(scores) == [*SCORES, "Carl"]


@pytest.mark.parametrize(
    ("added", "cause"),
    [
        ({"x": SCORES.mean(axis=1), "Di": SCORES["Ana"].clip(2, 4)}, "--annotators"),
        ({"Di": ["3?", "4 or 5", "2"] * 10}, "in 'Di', '3\\?' is not a number"),
    ],
)
def test_an_added_column_is_never_dropped_in_silence(save, added, cause):
    with pytest.raises(DataError, match=cause):
        read(save(SCORES.assign(**added)))


def test_a_third_column_named_like_a_sentence():
    pairs = read_pairs(CASES / "third_column_named_like_a_sentence.csv")
    assert len(pairs) == 12 and pairs["text_a"][0] == "The kettle stopped at noon."
    assert pairs.attrs["not_used"] == ["column source (text with no known role)"]


@pytest.mark.parametrize(
    "header",
    [
        "text_a,text_b,txt1",
        "sentence1,sentence2,txt2",
        "sentence1,sentence2,question1",
        "premise,hypothesis,source",
        "q1,q2,target",
        "original,paraphrase,source",
    ],
)
def test_names_that_go_together_are_the_sentences(save, header):
    pairs = read_pairs(save(f"{header},label\nIt rains.,Rain falls.,news,1\n"))
    assert pairs.to_numpy().tolist() == [["It rains.", "Rain falls.", 1]]


def test_rows_that_all_lack_their_last_cells(save):
    reading = read(save("id,Ana,Bo,checked\np1,1,2\np2,4,4\n"))
    assert reading.data.scores.to_numpy().tolist() == [[1, 2], [4, 4]]
    assert reading.unused == ["column checked (empty)"]
    assert not read(save("id,Ana,Bo,comment\np1,1,2\np2,4,4,hard\n")).warnings


def test_a_decimal_comma_that_fits_into_an_empty_last_cell(save):
    with pytest.raises(DataError, match="line 3: a comma too many"):
        read(save("id,Ana,Bo,Cy\np1,1,2,1\np2,2,5,3,\np3,4,4,\n"))


def test_missing_touches_only_ratings(save):
    text = "item,rater,score\n99,unknown,99.0\n99,Bo,2\n7,unknown,3\n7,Bo,Unknown\n"
    reading = read(save(text), Options(missing=["99", "unknown"]))
    assert reading.data.scores.fillna(0).to_dict() == {
        "unknown": {"99": 0, "7": 3},
        "Bo": {"99": 2, "7": 0},
    }
    assert ("No answer", "99, unknown") in reading.facts


def test_missing_in_each_layout(save):
    gaps = SCORES.assign(Cy=SCORES["Cy"].where(SCORES.index > 19))
    words = gaps.astype(object).where(gaps.notna(), "skip").rename(index="p{}".format)
    layouts = [
        (words.to_csv(), {}),
        (words.T.to_csv(), {"row_per_annotator": True}),
        (
            pd.DataFrame({"id": words.index, "all": words.to_numpy().tolist()}),
            {"annotators": "all"},
        ),
    ]
    for content, options in layouts:
        scores = read_ratings(save(content), missing="skip", **options).scores
        np.testing.assert_array_equal(scores, gaps)


def test_missing_labels_are_left_out_only_on_request(save):
    path = save("text_a,text_b,label\na,b,same\nc,d,-\ne,f,other\ng,h,-\n")
    with pytest.raises(DataError, match="line 3.*--missing"):
        read_pairs(path, positive="same")
    with pytest.warns(UserWarning, match="lines 3, 5: no label"):
        pairs = read_pairs(path, positive="same", missing=["-"])
    assert pairs.to_numpy().tolist() == [["a", "b", 1], ["e", "f", 0]]


def test_the_flag_for_missing(tmp_path, capsys):
    command = ["analyse", str(CASES / "word_for_no_answer.jsonl"), "--out", str(tmp_path)]
    assert main([*command, "--order", *NLI]) == 1
    assert re.search("'unknown'.*--missing", capsys.readouterr().err)
    assert main([*command, "--order", *NLI, "--missing", "-1", "neutral"]) == 1
    assert "'neutral' is given both as a rating and as --missing" in capsys.readouterr().err


def test_a_label_in_a_list(save):
    case, texts = CASES / "label_in_a_list.jsonl", {"text_a": "text", "text_b": "text2"}
    for path in (case, save(pd.read_json(case, lines=True))):
        labels = read_pairs(path, **texts)["label"]
        assert (len(labels), labels.sum()) == (30, 17)
    with pytest.raises(DataError, match="a list where one rating is expected"):
        read_pairs(save('{"text": "a", "text2": "b", "label": ["yes", "no"]}'), **texts)


@pytest.mark.parametrize("option", ["annotators", "score"])
def test_a_list_of_objects_is_refused_for_what_it_is(option):
    options = Options(text_a="decoded", text_b="references", **{option: "expert_annotations"})
    with pytest.raises(DataError, match="holds objects.*reshape"):
        read(CASES / "list_of_objects.jsonl", options)


def test_comments_in_a_row_for_each_rating(save):
    reading = read(save("item,rater,score,comment\nx,Ana,1,\ny,Ana,2,\nx,Bo,3,odd\ny,Bo,2,\n"))
    assert reading.comments.to_numpy().tolist() == [[0, "Bo", "odd"]]


def test_advice_about_flags_is_apart_from_the_cause(save):
    with pytest.raises(DataError) as refusal:
        read_pairs(save("text_a,text_b,label\na,b,Wait. No --really\n"))
    assert "'Wait. No --really' is an unknown label" in refusal.value.without_advice
    assert "--positive" in refusal.value.advice and "--positive" not in refusal.value.without_advice
