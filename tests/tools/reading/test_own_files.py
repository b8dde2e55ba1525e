"""Our own files are known by their columns, in the forms that either release wrote."""

import csv
import random

import numpy as np
import pandas as pd
import pytest

from pairsim import DataError, read_pairs, read_ratings
from pairsim.tools.reading.options import Options
from pairsim.tools.reading.own_files import guarded, pair_id, unguarded
from pairsim.tools.reading.readers import read

pytestmark = pytest.mark.filterwarnings("error")
SCORES = pd.DataFrame(np.random.default_rng(0).integers(0, 11, (16, 4)) / 2, columns=list("WXYZ"))
TEXTS = pd.DataFrame(
    {
        "text_a": [f"Bus {number} left early." for number in range(16)],
        "text_b": [f"Bus {number} did not wait." for number in range(16)],
    }
)
ITEMS = TEXTS.assign(id=list(map(pair_id, *TEXTS.T.to_numpy())))[["id", "text_a", "text_b"]]
MEAN = SCORES.mean(axis=1)
GOLD = ITEMS.assign(mean=MEAN, sd=SCORES.std(axis=1), n=4, Avg=MEAN.round(), Vote=SCORES["W"])
DECIDED = MEAN.mask(MEAN > 3, 5.0)
CANDIDATES = ITEMS.assign(similarity=np.linspace(0.2, 0.9, 16))
ALIGNED = CANDIDATES.assign(document="d1", start_a=range(16), end_a=1, start_b=2, end_b=3)


@pytest.fixture
def save(tmp_path):
    def save(table, name="file.csv"):
        safe = table.map(lambda cell: guarded(cell) if isinstance(cell, str) else cell)
        safe.to_csv(tmp_path / name, index=False, quoting=csv.QUOTE_NONNUMERIC)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "added",
    [[], ["similarity"], ["score", "rating"], ["bert", "tfidf", "ours"], ["score1", "score2"]],
)
@pytest.mark.parametrize("gold", [None, "gold", "Gold", "GOLD "])
def test_the_truth_is_the_files_gold_or_else_its_mean(save, added, gold):
    table = GOLD.assign(**dict(zip(added, SCORES.T.to_numpy(), strict=False)))
    if gold:
        table = table.assign(**{gold: DECIDED}, adjudicated=MEAN > 3)
    path, truth = save(table), DECIDED if gold else MEAN
    reading = read(path)
    assert reading.kind == "scores" and not reading.warnings
    assert reading.data["score"].tolist() == read_pairs(path)["score"].tolist() == truth.tolist()
    assert all(name in " ".join(reading.unused) for name in added)
    compared = read(path, Options(compare=added))
    assert compared.data["score"].tolist() == truth.tolist() and list(compared.compared) == added


def test_a_flag_still_chooses_in_a_gold_file(save):
    path = save(GOLD.assign(label=[0, 1] * 8))
    assert read(path, Options(score="Avg")).data["score"].tolist() == MEAN.round().tolist()
    assert read(path, kind="labels").data["label"].tolist() == [0, 1] * 8
    assert {"label", "score"} <= set(read_pairs(path))
    reading = read(path)
    assert reading.kind == "scores" and "label" in " ".join(reading.unused)


def test_a_gold_file_has_ratings_only_if_they_were_put_back(save):
    with pytest.raises(DataError, match="a gold file, without its annotators' scores"):
        read_ratings(save(GOLD.assign(bert=SCORES["W"], ours=SCORES["X"])))
    assert read(save(GOLD.join(SCORES))).data.scores.equals(SCORES)


@pytest.mark.parametrize("decimals", ["{:g}", "{:.6f}"])
@pytest.mark.parametrize("table", [GOLD, TEXTS.assign(score=MEAN)], ids=["gold", "other"])
def test_a_spreadsheet_that_drops_the_decimal_point(save, table, decimals):
    spoilt = [int(decimals.format(mean).replace(".", "")) for mean in MEAN]
    if decimals == "{:g}":  # only three decimals look like thousands
        spoilt = np.where(MEAN % 0.25 > 0, spoilt, MEAN)
    path = save(table.assign(**{"mean" if "mean" in table else "score": spoilt}))
    with pytest.raises(DataError, match="turns 4.875 into 4875"):
        read_pairs(path)


def test_a_spreadsheet_that_groups_the_decimals(save):
    with pytest.raises(DataError, match="line 2: in 'mean', '2.333.333'.*decimal commas"):
        read(save(GOLD.assign(mean="2.333.333")))


@pytest.mark.parametrize("table", [CANDIDATES, CANDIDATES.assign(probability=0.7), ALIGNED])
def test_what_the_miner_computed_is_nobodys_score(save, table):
    with pytest.raises(DataError, match="'similarity' was computed, and is nobody's score"):
        read(save(table))
    assert np.allclose(read_pairs(save(table))["score"], table["similarity"])
    assert read(save(table.assign(score=MEAN))).data["score"].tolist() == MEAN.tolist()
    assert read(save(table.assign(label=[0, 1] * 8))).kind == "labels"
    assert read(save(table.join(SCORES))).data.scores.equals(SCORES)


def test_peoples_own_similarity_is_a_score(save):
    for table in (CANDIDATES.assign(id=range(16)), CANDIDATES.assign(similarity=SCORES["W"])):
        assert np.allclose(read(save(table)).data["score"], table["similarity"])


def test_a_list_of_disputes_is_no_whole_campaign(save):
    spread = {"mean": MEAN, "sd": GOLD["sd"], "new score": DECIDED, "final": DECIDED}
    with pytest.raises(DataError, match="list of disputes.*--adjudicated"):
        read(save(ITEMS.assign(line=range(2, 18)).join(SCORES).assign(**spread)))


ODD = ["- Yes, he said.", "=1+1 is two.", "+ a bit", "@home now", "'Tis so.", "'-ish' it is", "-5"]


@pytest.mark.parametrize("table", [GOLD, CANDIDATES, ALIGNED])
@pytest.mark.parametrize("has_our_ids", [True, False])
def test_a_guarded_sentence_is_read(save, table, has_our_ids):
    table = table[: len(ODD)].assign(text_a=ODD, text_b=ODD[::-1])
    if has_our_ids:
        table = table.assign(id=list(map(pair_id, ODD, ODD[::-1])))
    path = save(table)
    assert "\"'=1+1" in path.read_text("utf-8")
    pairs = read_pairs(path)
    assert (pairs["text_a"].tolist(), pairs["text_b"].tolist()) == (ODD, ODD[::-1])


def test_an_apostrophe_that_is_no_guard_stays(tmp_path):
    """Earlier versions left '-ish as it was; the id shows that. Other files have no guards."""
    ours = GOLD[:1].assign(id=pair_id(ODD[5], "b"), text_a=ODD[5], text_b="b")
    for table in (ours, ours[["text_a", "text_b", "mean"]]):
        table.to_csv(tmp_path / "file.csv", index=False)
        assert read_pairs(tmp_path / "file.csv")["text_a"].tolist() == [ODD[5]]


def test_sheets_made_from_guarded_candidates(save):
    items = pd.DataFrame({"id": list(map(pair_id, ODD, ODD)), "text_a": ODD, "text_b": ODD})
    save(items.assign(score=SCORES["W"]), "w.csv")
    folder = save(items.assign(score=SCORES["X"], comment=""), "x.csv").parent
    items.assign(score=SCORES["Y"]).drop(index=1).to_excel(folder / "y.xlsx", index=False)
    reading = read(folder)
    assert reading.data.pairs["text_a"].tolist() == ODD
    assert not any("sentences" in warning for warning in reading.warnings)


def test_any_text_is_guarded_and_given_back():
    draw = random.Random(0)
    for _ in range(2000):
        text = "".join(draw.choices("'=+-@ 5a", k=draw.randint(0, 5)))
        safe = guarded(text)
        assert unguarded(safe) == text
        assert not safe.lstrip().startswith(tuple("=+-@")) or np.isfinite(float(safe))
