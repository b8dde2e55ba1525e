"""From two texts to a gold file, through the commands alone. The annotators are simulated."""

import json
from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from pairsim import alpha, read_pairs
from pairsim.tools.commands.cli import main


def fill_in(path, score_of):
    book = load_workbook(path)
    header, *rows = book["Pairs"].iter_rows()
    column = [cell.value for cell in header].index("score")
    for row in rows:
        row[column].value = score_of(row[0].value)
    book.save(path)
    return [row[0].value for row in rows]


def test_two_texts_become_an_adjudicated_gold_file(tmp_path, monkeypatch, capsys, french_sample):
    def refused(*arguments):
        before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
        assert main(arguments) == 1
        assert {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()} == before
        return capsys.readouterr().err

    monkeypatch.chdir(tmp_path)
    for side in ("text_a", "text_b"):
        (tmp_path / f"{side}.txt").write_text(" ".join(french_sample.pairs[side]), encoding="utf-8")
    mine = "mine text_a.txt text_b.txt --language fr --sheets 3 --size 24 --out batch".split()  # noqa: SIM905
    analyse = ["analyse", "batch/sheets", "--no-models", "--out", "report"]
    assert main(mine) == 0
    sheets = sorted(tmp_path.glob("batch/sheets/*.xlsx"))
    assert sheets[0].name in refused(*analyse)  # nobody has scored anything yet

    candidates = pd.read_csv("batch/candidates.csv", index_col="id")
    noise = np.random.default_rng(0).normal(0, 0.6, (len(candidates), 3))
    scores = pd.DataFrame(5 * candidates[["similarity"]].to_numpy() + noise, candidates.index)
    scores = scores.round().clip(0, 5)
    fill_in(sheets[0], lambda _: 7)
    orders = [fill_in(sheets[n], scores[n].get) for n in (1, 2)]
    assert sheets[0].name in (message := refused(*analyse)) and "7" in message
    ids = fill_in(sheets[0], scores[0].get)
    assert orders[0] != orders[1]
    assert "never overwritten" in refused(*mine)

    assert main(analyse) == 0
    scores, gold = scores.loc[ids], pd.read_csv("report/gold.csv", index_col="id").loc[ids]
    assert list(gold) == ["text_a", "text_b", "mean", "sd", "n", "Avg", "Vote"]
    assert gold["text_b"].equals(candidates["text_b"][ids])
    assert np.allclose(gold["mean"], scores.mean(axis=1), atol=1e-6)
    agreement = pd.read_csv("report/agreement.csv")
    assert agreement["value"][0] == pytest.approx(alpha(scores), abs=1e-6)
    inputs = json.loads((tmp_path / "report/provenance.json").read_bytes())["inputs"]
    assert {i["sha256"] for i in inputs} == {sha256(s.read_bytes()).hexdigest() for s in sheets}

    analyse += ["--adjudicated", "report/disputes.csv"]
    assert "holds no decision" in refused(*analyse)
    disputes = pd.read_csv("report/disputes.csv")
    disputes.loc[:1, "new score"] = 2.5, 9
    disputes.to_csv("report/disputes.csv", index=False)
    assert "line 3: the new score '9.0' is not on the scale" in refused(*analyse)
    disputes.loc[1, "new score"] = 0
    disputes[::-1].to_csv(
        "report/disputes.csv", index=False, sep=";", decimal=",", encoding="utf-16"
    )
    filled = (tmp_path / "report/disputes.csv").read_bytes()
    assert main(analyse) == 0
    assert (tmp_path / "report/adjudicated/disputes-1.csv").read_bytes() == filled
    assert pd.read_csv("report/agreement.csv").equals(agreement)
    final = pd.read_csv("report/gold.csv", index_col="id")
    assert final["gold"][final["adjudicated"]].to_dict() == {disputes.id[0]: 2.5, disputes.id[1]: 0}
    assert final["gold"].equals(final["mean"].mask(final["adjudicated"], final["gold"]))
    assert read_pairs("report/gold.csv", score="gold")["score"].tolist() == final["gold"].tolist()
