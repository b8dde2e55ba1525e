"""Layouts that people in this field use, each holding the same model-written ratings or pairs."""

import json
import re

import krippendorff
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pairsim import DataError, read_pairs, read_ratings
from pairsim.files import ROOT
from pairsim.tools.reading import readers
from pairsim.tools.reading.options import LIMITS, Options

pytestmark = pytest.mark.filterwarnings("error")
SCORES = np.array(
    [[int(score) for score in given] for given in ("142425242424", "152524241524", "152414242525")]
).T
IDS = pd.Index([f"p{n}" for n in range(1, 13)], name="id")
NAMED = pd.DataFrame(SCORES, IDS, ["Ana", "Ben", "Chloé"])
NUMBERED = NAMED.set_axis(["A1", "A2", "A3"], axis=1)
LONG = NAMED.stack().rename_axis(["item", "annotator"]).rename("score").reset_index()
PAIRS = pd.DataFrame(
    {
        "text_a": [f"Clock {n} stopped at noon." for n in range(12)],
        "text_b": [f"At noon clock {n} came to a halt." for n in range(12)],
    }
)
UNRELATED = [5, 2, 4, 3, 5, 1, 4, 2, 3, 3, 5, 2]


@pytest.fixture
def save(tmp_path):
    def save(content, name="file.csv"):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=bool(content.index.name))
        (tmp_path / name).write_text(content, encoding="utf-8", newline="")
        return tmp_path / name

    return save


@pytest.fixture
def read(save):
    return lambda content, kind=None, **flags: readers.read(save(content), Options(**flags), kind)


def assert_right(reading):
    assert_array_equal(reading.data.scores, SCORES)
    assert not reading.warnings


def test_the_facts_say_what_was_read(read):
    reading = read(NUMBERED.assign(batch=np.repeat([1, 2, 3], 4)))
    assert krippendorff.alpha(reading.data.scores.T.to_numpy()) == pytest.approx(0.9053, abs=5e-5)
    assert dict(reading.facts) == {
        "Read as": "comma-separated text, UTF-8, header on line 1",
        "Items": "12",
        "Annotators": "A1, A2, A3",
        "Id": "id",
        "Not used": "column batch (named as an id, a summary or bookkeeping)",
    }


@pytest.mark.parametrize(
    ("table", "name", "cells"),
    [
        (NUMBERED, "Other", UNRELATED),
        (NAMED, "Other", np.arange(12) * 7.5),
        (NAMED, "Other", [0, 1] * 6),
        (NAMED, "Other", SCORES[:, 0] / 5),
        (NAMED, "Weight", 1),
        (NAMED, "topic", UNRELATED),
        (NAMED, "Min", SCORES[:, 1].clip(1, 4)),
        (NAMED, "Sim", SCORES[:, 1].clip(1, 4)),
        (NAMED, "Gold", SCORES[:, 0].clip(2, 5)),
    ],
)
def test_a_column_that_may_be_no_annotator_is_refused_until_they_are_named(
    read, table, name, cells
):
    with pytest.raises(DataError, match=f"'{name}'.*--annotators.*--as-is"):
        read(table.assign(**{name: cells}), "ratings")
    assert_right(read(table.assign(**{name: cells}), annotators=list(table)))


@pytest.mark.parametrize("name", ["Ida", "Max"])
@pytest.mark.parametrize("place", list(NAMED))
def test_a_forename_is_no_role(read, name, place):
    table = NAMED.rename(columns={place: name})
    for content in (table, table.reset_index(drop=True)):
        assert_right(read(content))


@pytest.mark.parametrize("typed", [44, 99, 9, -1, -99])
def test_a_score_far_from_the_rest_is_refused_unless_the_scale_has_it(read, typed):
    wide, long, pairs = NUMBERED.copy(), LONG.copy(), pd.concat([PAIRS] * 3, ignore_index=True)
    wide.iloc[5, 1] = long.loc[5, "score"] = typed
    for table in (wide, long, pairs.assign(score=long["score"])):
        with pytest.raises(DataError, match=f"line 7: {typed} is far.*--missing {typed}.*--scale"):
            read(table)
        read(table, as_is=True)
    assert read(wide, missing=[typed]).data.scores.count().sum() == 35
    assert read(wide, scale=(-99, 99)).data.scores.iloc[5, 1] == typed
    with pytest.raises(DataError, match="line 7: .* not a score from 1 to 5"):
        read(wide, scale=(1, 5))


def test_a_frequent_code_for_missing_is_refused(read):
    with pytest.raises(DataError, match="line 2: 99 is far"):
        read(NUMBERED.assign(A3=[99, 4] * 6))
    assert read(NUMBERED.assign(A3=[99, 4] * 6), missing=[99]).data.scores["A3"].count() == 6


@pytest.mark.parametrize(
    "scale", [[-1, 0, 1], [-2, -1, 0, 1, 2], [0, 50, 100], [1, 2, 4, 5], [0, 1]]
)
def test_an_ordinary_scale_raises_no_doubt(read, scale):
    chances = np.arange(len(scale), 0, -1) ** 3
    scores = np.random.default_rng(0).choice(scale, (60, 3), p=chances / chances.sum())
    assert not read(pd.DataFrame(scores, columns=list(NUMBERED))).warnings


@pytest.mark.parametrize("item", ["item", "pair_id", "stimulus_id"])
def test_a_long_file_that_numbers_its_rows(read, item):
    assert_right(read(LONG.rename(columns={"item": item}).rename_axis("id")))


def test_a_long_file_with_other_names_is_refused(read):
    table = LONG.set_axis(["ref_id", "worker_id_anon", "human"], axis=1).assign(loss=range(36))
    criteria = LONG.rename(columns={"score": "score1"}).assign(score2=LONG["score"])
    for content in (table, criteria, LONG.rename(columns={"item": "what"}).rename_axis("id")):
        with pytest.raises(DataError, match="--id"):
            read(content)
    assert_right(read(table, id="ref_id", annotator="worker_id_anon", score="human"))
    unnamed = LONG.set_axis(["item", "who", "x"], axis=1).assign(y=LONG["score"])
    with pytest.raises(DataError, match="--id, --annotator and --score"):
        read(unnamed)


@pytest.mark.parametrize(
    ("corner", "item"), [("rater", "q{}"), ("name", "item {}"), ("", "Pair{}")]
)
def test_a_row_for_each_rater_is_known_by_the_names(read, corner, item):
    reading = read(NAMED.set_axis(map(item.format, range(12))).T.to_csv(index_label=corner))
    assert_right(reading)
    assert list(reading.data.scores) == list(NAMED)
    assert reading.data.scores.index[1] == item.format(1)


def test_a_table_that_may_lie_on_its_side_names_the_flag(read):
    table = NAMED.T.rename_axis("who")
    with pytest.raises(DataError, match="--row-per-annotator"):
        read(table)
    assert_right(read(table, row_per_annotator=True))


@pytest.mark.parametrize("header", [None, 1])
def test_a_form(read, header):
    form = NAMED.set_axis(PAIRS["text_a"] + " / Its final line.").T
    form = form.set_axis(pd.Index(["2031/03/01 10:10:00"] * 3, name="Timestamp"))
    with pytest.raises(DataError, match="--row-per-annotator"):
        read(form, header=header)
    assert_right(read(form, header=header, row_per_annotator=True))


def test_two_kinds_of_label_are_no_annotators(read):
    table = PAIRS.set_axis(["One wording", "Another"], axis=1)
    with pytest.raises(DataError, match="--text-a, --text-b and --label"):
        read(table.assign(Degree=[1, 3, 0, 2] * 3, Binary=[0, 1] * 6))
    with pytest.raises(DataError, match="'model' may "):
        read(table.assign(human=SCORES[:, 0], model=SCORES[:, 1]))


@pytest.mark.parametrize("spell", [list, lambda s: " ".join(map(str, s)), lambda s: str(s)[1:-1]])
def test_scores_in_a_list(read, spell):
    text = PAIRS.assign(all=[*map(spell, SCORES.tolist())]).to_json(orient="records", lines=True)
    reading = read(text, annotators=["all"])
    assert_right(reading)
    assert reading.unnamed


def test_lists_of_unequal_length(read):
    scores = read('id,s\na,"[1, 2, null]"\nb,[3]\n', annotators=["s"]).data.scores
    assert scores.fillna(0).to_numpy().tolist() == [[1, 2, 0], [3, 0, 0]]


@pytest.mark.parametrize("layout", [NAMED, NAMED.reset_index(drop=True), NUMBERED, LONG])
def test_ratings_in_words(read, layout):
    order = ["none", "a little", "some", "much", "all"]
    in_words = layout.replace(dict(enumerate(order, 1)))
    with pytest.raises(DataError, match="--order"):
        read(in_words)
    reading = read(in_words, order=order)
    assert_right(reading)
    assert (reading.labels, reading.scale) == (tuple(order), (1, 5))
    reading = read(layout.replace({1: "other", 2: "other", 4: "Same", 5: "Same"}), positive="same")
    assert_array_equal(reading.data.scores, SCORES > 3)
    assert reading.labels == ("other", "Same")


def test_a_word_that_the_order_lacks(read):
    with pytest.raises(DataError, match="line 3: in 'B', 'godo'"):
        read("id,A,B\nx,bad,bad\ny,good,godo\nz,good,good\n", order=["bad", "good"])


def test_an_order_needs_each_word_once(read):
    for order in (["bad,good"], ["bad", "good", "Bad"]):
        with pytest.raises(DataError, match="each word once"):
            read("id,A1,A2\nx,bad,good\n", order=order)


def test_an_annotator_who_always_says_yes(read):
    table = "id,A,B\nx,same,other\ny,same,other\n"
    scores = read(table, positive="same", annotators=["A", "B"]).data.scores
    assert scores.to_dict("list") == {"A": [1, 1], "B": [0, 0]}


def test_the_users_own_labels_and_predictions(read):
    table = PAIRS.assign(label=[1, 2] * 6, mine=["2", "2.0", "1", ""] * 3, topic="a", part="test")
    reading = read(table, positive="2", compare=["mine"], group="topic", split="part")
    assert list(reading.data) == ["text_a", "text_b", "split", "group", "label", "line"]
    assert reading.data["label"].tolist() == [0, 1] * 6
    assert reading.compared["mine"].fillna(-1).tolist() == [1, 1, 0, -1] * 3
    assert ("Scale", "1 = 0, 2 = 1") in reading.facts


def test_a_gold_file_is_graded_pairs(read):
    table = PAIRS.assign(mean=SCORES.mean(axis=1), sd=0.5, n=3, Avg=3, Vote=SCORES[:, 0])
    assert np.allclose(read(table).data["score"], SCORES.mean(axis=1))
    assert read(table.assign(gold=UNRELATED, adjudicated=True)).data["score"].tolist() == UNRELATED


@pytest.mark.parametrize("ragged", [2, 10])
def test_spare_cells_are_passed_over_once_the_columns_are_named(read, ragged):
    lines = [f"news\t{n / 4}\t{a}\t{b}" for n, (a, b) in enumerate(PAIRS.to_numpy())]
    text = "\n".join(lines[:-ragged] + [f"{line}\tsite\tsite" for line in lines[-ragged:]])
    with pytest.raises(DataError, match="--header.*--text-a"):
        read(text)
    reading = read(text, header=0, score=2, text_a=3, text_b=4)
    assert reading.data[["text_a", "text_b"]].equals(PAIRS)
    assert "column 5, column 6" in reading.unused[-1]


def test_unscored_pairs_are_left_out_with_a_warning(save):
    table = PAIRS.assign(score=[None, 1.5, 4] * 4)[["score", "text_a", "text_b"]]
    with pytest.warns(UserWarning, match="lines 1, 4, 7, 10: no score"):
        pairs = read_pairs(save(table.to_csv(sep="\t", header=False, index=False)))
    assert pairs.to_numpy().tolist() == table.dropna().iloc[:, [1, 2, 0]].to_numpy().tolist()


@pytest.mark.parametrize("header", [True, False])
def test_joined_files(read, header):
    table = PAIRS.assign(label=[0, 1] * 6)
    reading = read(("\ufeff" + table.to_csv(index=False, header=header, quoting=1)) * 2)
    assert reading.data["text_a"].tolist() == PAIRS["text_a"].tolist() * 2
    assert reading.unused == (["line 14 (the header again)"] if header else [])


@pytest.mark.parametrize(
    "wrap", [list, lambda rows: {"data": rows}, lambda rows: dict(enumerate(rows))]
)
def test_json_documents(read, wrap):
    rows = [
        {"txt1": a, "txt2": b, "labels": {"real": 0.5, "binary": 1}} for a, b in PAIRS.to_numpy()
    ]
    text = json.dumps(wrap(rows), indent=1)
    pairs = read(text, score="labels.real").data
    assert pairs[["text_a", "text_b", "score"]].equals(PAIRS.assign(score=0.5))
    assert all('"txt1"' in text.split("\n")[line] for line in pairs["line"])
    with pytest.raises(DataError, match="JSON"):
        read(json.dumps(rows)[:-1])


def test_refusals_that_name_the_real_cause(read):
    with pytest.raises(DataError, match="If both stand in one cell, split"):
        read(pd.DataFrame({"Text": PAIRS["text_a"] + "\n" + PAIRS["text_b"], "Score": 0.5}))
    with pytest.raises(DataError, match="a Parquet file.*to_csv"):
        read("PAR1\x15\x04\0")


@pytest.mark.parametrize(
    "text",
    [
        '{"a": 1}\n' * 3,
        "<doc>" + "<paire><source>a</source><cible>b</cible></paire>" * 3 + "</doc>",
    ],
)
def test_json_and_xml_obey_the_row_limit(read, monkeypatch, text):
    monkeypatch.setitem(LIMITS, "rows", 2)
    with pytest.raises(DataError, match="limit of 2 rows"):
        read(text)


def test_json_lines_past_the_row_limit_are_refused_before_they_are_parsed(read, monkeypatch):
    monkeypatch.setitem(LIMITS, "rows", 2)
    with pytest.raises(DataError, match="limit of 2 rows"):
        read('{"a": broken}\n' * 5)


def test_json_arrays_with_the_same_keys_are_joined(read):
    rows = PAIRS.assign(label=[0, 1] * 6).to_dict("records")
    content = {"version": 2, "train": rows[:8], "authors": [{"name": "x"}], "test": rows[8:]}
    reading = read(json.dumps(content))
    assert reading.data[list(PAIRS)].equals(PAIRS)
    assert [part.split()[1] for part in reading.unused] == ["'version'", "'authors'"]


def test_a_thin_crowd_is_sparse_and_keeps_its_zeros(save, monkeypatch):
    draw = np.random.default_rng(0)
    rows = pd.DataFrame(draw.integers(0, [4000, 400, 3], (6000, 3)), columns=list(LONG))
    path = save(rows.drop_duplicates(["item", "annotator"]))
    dense, sparse = read_ratings(path).scores, readers.read(path).data.scores
    assert set(dense.dtypes) == {np.dtype(float)}
    pd.testing.assert_frame_equal(sparse.sparse.to_dense(), dense)
    monkeypatch.setitem(LIMITS, "cells", 100_000)
    pd.testing.assert_frame_equal(read_ratings(path).scores, sparse)


def test_the_examples_of_the_manual(save, monkeypatch, capsys):
    manual = (ROOT / "docs" / "files.md").read_text(encoding="utf-8")
    texts = re.findall("```text\n(.*?)```", manual, re.DOTALL)
    paths = [save(text, f"{n}.csv") for n, text in enumerate(texts)]
    assert [readers.read(path).kind for path in paths] == ["labels", "scores", *["ratings"] * 3]
    assert read_pairs(paths[0])["label"].tolist() == [1, 0]
    assert read_pairs(paths[1])["score"].tolist() == [4.5, 0]
    for path in paths[3:]:
        assert read_ratings(path).scores.equals(read_ratings(paths[2]).scores)
    monkeypatch.chdir(ROOT)
    exec(re.findall("```python\n(.*?)```", manual, re.DOTALL)[0], {})
    assert capsys.readouterr().out.startswith("72 0.")
