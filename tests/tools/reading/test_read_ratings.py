import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from pairsim import DataError, read_ratings

pytestmark = pytest.mark.filterwarnings("error")
SCORES = pd.DataFrame(
    np.random.default_rng(0).integers(0, 6, (30, 4)), columns=["Ana", "Bo", "Max", "Di"]
)
MEAN, VOTE = SCORES.mean(axis=1), SCORES.mode(axis=1)[0]
LONG = "item,rater,score\np1,Ana,1\np1,Bo,2\np2,Bo,3\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (path := tmp_path / "ratings.csv").write_text(text, encoding="utf-8", newline="")
        return read_ratings(path, **options)

    return read


def real(file):
    path = Path(os.environ.get("PAIRSIM_DATA", "absent")) / file
    return path if path.is_file() else pytest.skip("needs the real corpus in $PAIRSIM_DATA")


def test_wide_with_sentences_gaps_and_decimal_commas(read):
    ratings = read("id;source;cible;Ana;Bo;remarque\n7;a;b;1,5;n/a;dur\n9;c;d;;4;\n")
    assert ratings.scores.fillna(-1).to_dict("list") == {"Ana": [1.5, -1], "Bo": [-1, 4]}
    assert ratings.pairs.to_numpy().tolist() == [["a", "b", "7"], ["c", "d", "9"]]
    assert ratings.pairs.index.equals(ratings.scores.index)
    assert ratings.lines == (2, 3)


def test_without_sentences_the_ids_are_the_index(read):
    ratings = read("item,A,B\nx,yes,no\ny,oui,1\n")
    assert ratings.pairs is None
    assert ratings.scores.T.to_dict("list") == {"x": [1, 0], "y": [1, 1]}


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("ID", range(30)),
        ("pair_id", np.arange(30) * 7 % 30),
        ("SentenceID", np.arange(30) // 3),
        ("N°", range(30)),
        ("Moyenne", MEAN.round(2)),
        ("avg score", MEAN.round()),
        ("Vote", VOTE),
        ("SD", SCORES.std(axis=1).round(2)),
        ("SD", SCORES.std(axis=1, ddof=0)),
        ("N", 4),
        ("Min", SCORES.min(axis=1)),
        ("total", SCORES.sum(axis=1)),
        ("length", 20 + 3 * VOTE),
        ("batch", np.arange(30) % 3),
    ],
)
def test_a_column_that_holds_what_it_names_is_passed_over(read, name, cells):
    scores = read(SCORES.assign(**{name: cells}).to_csv(index=False)).scores
    assert_array_equal(scores, SCORES)


@pytest.mark.parametrize("name", ["SD", "NO", "ID", "N", "Len"])
@pytest.mark.parametrize("place", ["Ana", "Di"])
@pytest.mark.parametrize("ids", [True, False])
def test_an_annotator_whose_name_is_also_a_columns_is_read(read, name, place, ids):
    table = SCORES.rename(columns={place: name}).rename_axis("item")
    rows = table.reset_index().melt("item", var_name="rater", value_name="score")
    for text in (
        table.to_csv(index=ids),
        rows[["rater", "item", "score"]].to_csv(index=False),
        table.add_prefix("item", axis=0).T.to_csv(index_label="rater"),
    ):
        assert read(text).scores.to_dict("list") == table.to_dict("list")


@pytest.mark.parametrize("name", ["total", "sd", "gold", "batch"])
def test_a_column_that_contradicts_its_name_is_asked_about(read, name):
    table = SCORES.add(SCORES["Ana"] * 2, axis=0).rename(columns={"Di": name})
    if name in ("total", "sd"):  # unlike a batch, these are never passed over for disagreeing
        table[name] = SCORES["Di"]
    with pytest.raises(DataError, match=f"'{name}' may not be an annotator.*--annotators.*--as-is"):
        read(table.to_csv(index=False))
    assert_array_equal(read(table.to_csv(index=False), as_is=True).scores, table)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "table",
    [
        SCORES,
        SCORES.reset_index(names="x"),
        SCORES.assign(x=MEAN),
        pd.concat([MEAN.round(1).rename("x"), SCORES], axis=1),
    ],
)
def test_an_id_or_mean_is_known_by_its_cells(read, table, header):
    assert_array_equal(read(table.to_csv(index=False, header=header)).scores, SCORES)


@pytest.mark.parametrize(
    "extra", [{"x": VOTE}, {"x": np.floor(MEAN + 0.5)}, {"x": MEAN, "y": VOTE}]
)
def test_a_doubtful_column_is_refused_until_the_annotators_are_named(read, extra):
    text = SCORES.assign(**extra).to_csv(index=False, header=False)
    with pytest.raises(DataError, match="column 5.*--annotators"):
        read(text)
    assert_array_equal(read(text, annotators=[1, 2, 3, 4]).scores, SCORES)


def test_annotators_who_agree_perfectly_are_all_kept(read):
    assert read("1.5,1.5,1.5\n2.5,2.5,2.5\n" * 10).scores.shape == (20, 3)


def test_initials_that_look_like_labels(read):
    assert list(read("B,N,K\n4,4,5\n2,1,1\n").scores) == ["B", "N", "K"]


def test_numbered_annotators(read):
    assert list(read("item,1,2,3\nx,4,4,5\ny,2,1,1\n").scores) == ["1", "2", "3"]
    with pytest.raises(DataError, match="line 1.*--header 1"):
        read("1,2,3\n4,4,5\n")
    assert len(read("1,2,3\n4,4,5\n", header=1).scores) == 1
    assert len(read("1,2,3\n4,4,5\n", header=0).scores) == 2


def test_a_row_of_means_is_no_item(read):
    assert len(read("id,A,B\n1,2,3\n2,3,3\nMoyenne,2.5,3\n").scores) == 2


def test_rows_of_totals_are_known_by_their_numbers(read):
    table = SCORES.add_prefix("p", axis=0)
    totals = table.agg(["mean", "std", "sum", "count"]).round(2)
    assert_array_equal(read(pd.concat([table, totals]).to_csv()).scores, SCORES)
    assert len(read("word,A,B\nkind,4,5\nplain,3,3\nmean,0,1\n").scores) == 3


def test_an_item_without_scores_is_kept_with_a_warning(read):
    with pytest.warns(UserWarning, match="no scores on line 3"):
        assert len(read("id,A,B\nx,2,3\ny,,\n").scores) == 2


def test_repeated_ratings_are_averaged_only_on_request(read):
    with pytest.raises(DataError, match="line 5.*already.*line 2.*--average-repeats"):
        read(LONG + "p1,Ana,4\n")
    assert read(LONG + "p1,Ana,4\n", average_repeats=True).scores.loc["p1", "Ana"] == 2.5


@pytest.mark.parametrize(
    ("usual", "other"), [("{}", "{}.0"), ("{:03}", "{}"), ("p{}", "P{}"), ("1{}", "１{}")]
)
def test_an_id_that_one_annotators_program_spelt_differently_is_the_same_item(read, usual, other):
    rows = SCORES.reset_index(names="item").melt("item", var_name="rater", value_name="score")
    rows["item"] = [(other if who == "Di" else usual).format(n) for n, who, _ in rows.to_numpy()]
    scores = read(rows.to_csv(index=False)).scores
    assert_array_equal(scores, SCORES)
    assert list(scores.index) == [usual.format(n) for n in SCORES.index]


@pytest.mark.parametrize(
    "rows",
    [
        "1,Ana,1\n1,Bo,2\n01,Ana,3\n01,Cy,4\n",  # Ana has rated both
        "US,Ana,1\nUS,Bo,2\nus,Cy,3\nus,Di,4\n",
        "1.1,Ana,1\n1.1,Bo,2\n1.10,Cy,3\n1.10,Di,4\n",
        "1e3,Ana,1\n1e3,Bo,2\n1000,Cy,3\n1000,Di,4\n",
    ],
)
def test_ids_that_only_look_alike_are_different_items(read, rows):
    assert read("item,rater,score\n" + rows).scores.mean(axis=1).tolist() == [1.5, 3.5]


def test_long_rows_with_an_id_each_are_grouped_by_their_sentences(read):
    ratings = read("id,text_a,text_b,rater,score\n1,a,b,Ana,1\n2,a,b,Bo,2\n3,c,d,Ana,3\n")
    assert_array_equal(ratings.scores, [[1, 2], [3, np.nan]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A,B\n1,2\n3,four\n2,2\n", "line 3: in 'B', 'four'"),
        ("A1,A2,A3\n1,2,x\n3,4,y\n", "line 2: in 'A3', 'x'"),
        ("A,B\n1,2\n3,yes\n", "line 3.*'yes' among graded scores"),
        ("A,B,C\n1,2,2\n3,4\n", "line 3: 2 cells where 3"),
        ("Ana,Ana\n1,2\n", "'Ana' and 'Ana' look like one"),
        ("id,Ana\n1,2\n", "fewer than two annotators.*--annotators"),
        (LONG + "p2,ana,3\n", "'ana' and 'Ana' look like one"),
        (LONG + "p2,Ａna,3\n", "look like one annotator"),
        ("item,rater,score\np1,7,1\np1,8,2\np2,7.0,3\n", "'7.0' and '7' look like one"),
        (LONG + ",Ana,3\n", "line 5: 'item' is empty"),
        (LONG + "#REF!,Ana,3\n", "line 5: 'item' is #REF!"),
        (LONG + "p2,#N/A,3\n", "line 5: 'rater' is #N/A"),
        ("rater,score\nAna,1\n", "--id"),
        ("id,text_a,text_b,rater,score\n1,a,b,Ana,1\n1,a,c,Bo,2\n", "line 3.*another 'text_b'"),
        ("1,1,3\n1,2,4\n2,1,5\n2,2,5\n", "one rating each.*--annotator"),
    ],
)
def test_a_wrong_file_gets_its_name_line_and_cause(read, text, message):
    with pytest.raises(DataError, match=rf"ratings\.csv.*{message}"):
        read(text)


@pytest.mark.parametrize("seed", range(120))
def test_random_ratings_are_read_from_each_layout_and_format(tmp_path, seed):
    draw = np.random.default_rng(seed)
    shape = draw.integers(12, 40), draw.integers(2, 9)
    truth = draw.uniform(0, 5, (shape[0], 1))
    values = (draw.normal(truth, 1, shape).clip(0, 5) * draw.choice([1, 20])).round(
        draw.integers(3)
    )
    values[1:, 1:][draw.random((shape[0] - 1, shape[1] - 1)) < 0.3] = np.nan
    ids = pd.Index([f"p{n}" for n in range(shape[0])], name="id")
    people = ["Ana", "Ben", "Cy", "Dora", "Emil", "Fay", "Gus", "Hana"][: shape[1]]
    scores = pd.DataFrame(values, ids, people)
    wide = scores.reset_index()
    layouts = [
        {"wide": wide},
        {"long": wide.melt("id", var_name="annotator", value_name="score").dropna()},
        {"turned": scores.T.reset_index(names="rater")},
        {name: scores[name].rename("score").reset_index() for name in people},
    ]
    form = ["csv", "xlsx", "jsonl"][seed // 4 % 3]
    for name, table in layouts[seed % 4].items():
        path = tmp_path / f"{name}.{form}"
        if form == "csv":
            style = {"sep": str(draw.choice(list(",;\t"))), "decimal": str(draw.choice(list(".,")))}
            text = draw.choice(["", "Our ratings\n\n"]) + table.to_csv(index=False, **style)
            path.write_text(text, encoding=draw.choice(["utf-8", "utf-8-sig", "utf-16"]))
        elif form == "xlsx":
            table.to_excel(path, index=False, startrow=draw.integers(3))
        else:
            table.to_json(path, orient="records", lines=True)
    for source in [tmp_path] if seed % 4 == 3 else [path, table]:
        pd.testing.assert_frame_equal(read_ratings(source).scores, scores)


def test_serbian_news_has_five_annotators_and_its_published_mean():
    ratings = read_ratings(real("sts-news-sr/STS.news.sr.txt"))
    assert ratings.scores.shape == (1192, 5)
    assert ratings.scores.mean(axis=None) == pytest.approx(2.51, abs=0.005)
    assert np.allclose(ratings.scores.mean(axis=1), ratings.pairs["mean"])


def test_asset_needs_its_aspect_picked():
    path = real("asset/human_ratings.csv")
    with pytest.raises(DataError, match="--where aspect=fluency or aspect=meaning"):
        read_ratings(path)
    ratings = read_ratings(path, where={"aspect": "meaning"})
    rows = pd.read_csv(path, dtype={"original_sentence_id": str, "worker_id": str})
    expected = rows.query("aspect == 'meaning'").pivot(
        index="original_sentence_id", columns="worker_id", values="rating"
    )
    assert ratings.scores.count(axis=1).tolist() == [15] * 100
    assert_array_equal(ratings.scores, expected.loc[ratings.pairs["id"], ratings.scores.columns])
