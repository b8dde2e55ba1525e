"""The command from end to end. Each report starts a kernel, so tests share them."""

import json
import re
import shlex
from html.parser import HTMLParser

import krippendorff
import nbformat
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import accuracy_score, f1_score

from pairsim import DissimilaritySVC, SimilarityForest, read_pairs, read_ratings
from pairsim.analysis import report
from pairsim.analysis.study import Study
from pairsim.corpora.readers import read
from pairsim.files import NOTEBOOKS, ROOT, SAMPLE
from pairsim.running import execute
from pairsim.running.cli import main

MANUAL = (ROOT / "docs" / "your-data.md").read_text(encoding="utf-8")
ENGLISH = SAMPLE / "sample-en" / "pairs.tsv"
TRAIN, TEST = (SAMPLE / "sample-fr" / f"t1-{split}.xml" for split in ("train", "test"))
MARKUP = "<script>alert(1)</script> **bold** $x$"


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def analyse(file, folder, *flags):
    """Run the command, and check what holds for every report."""
    assert main(["analyse", str(file), *map(str, flags), "--out", str(folder)]) == 0
    page = Page(folder)
    assert not page.tags & {"script", "link", "iframe"}
    assert page.addresses and all(a.startswith("data:image/png") for a in page.addresses)
    assert not re.search(r"\bnan\b", page.text, re.IGNORECASE)
    cells = nbformat.read(folder / "report.ipynb", as_version=4).cells
    assert {o.output_type for c in cells for o in c.get("outputs", [])} == {"display_data"}
    return page


def run_example(number, folder):
    _, _, *words = shlex.split(examples("sh")[0].splitlines()[number])
    file, *flags = (ROOT / word if word.startswith("data/") else word for word in words[:-2])
    page = analyse(file, folder, *flags)
    assert "Sample data." in page.text


def table(folder, name, **options):
    return pd.read_csv(folder / f"{name}.csv", **options)


def test_manual_labels(tmp_path):
    run_example(0, tmp_path)
    models, held_out = table(tmp_path, "models", index_col=0), table(tmp_path, "held_out")
    assert list(models.index) == ["Majority class", "Lex", "Kernel", "Combined"]
    assert held_out["label"].equals(read_pairs(ENGLISH)["label"])
    for name, row in models.iterrows():
        assert row.accuracy == pytest.approx(100 * accuracy_score(held_out.label, held_out[name]))
        assert row.f1 == pytest.approx(100 * f1_score(held_out.label, held_out[name]))
        assert row.accuracy_low < row.accuracy < row.accuracy_high
    wrong = table(tmp_path, "confusion", index_col=0).loc["Combined", ["no_as_yes", "yes_as_no"]]
    assert len(table(tmp_path, "errors")) == wrong.sum()


def test_manual_scores(tmp_path):
    run_example(1, tmp_path)
    models, held_out = table(tmp_path, "models", index_col=0), table(tmp_path, "held_out")
    for name in ("Forest", "Combined"):
        expected = [f(held_out.score, held_out[name])[0] for f in (stats.pearsonr, stats.spearmanr)]
        assert models.loc[name, ["pearson", "spearman"]].tolist() == pytest.approx(expected, 1e-4)
    train, new, predictions = read_pairs(TRAIN), read_pairs(TEST), table(tmp_path, "predictions")
    assert predictions["source"].tolist() == new["text_a"].tolist()
    expected = SimilarityForest("fr").fit(train, train["score"]).predict(new)
    assert np.allclose(predictions["predicted_by_forest"], expected)


def test_manual_ratings(tmp_path):
    run_example(2, tmp_path)
    scores = read_ratings(TRAIN).scores
    for level, value in table(tmp_path, "alpha", index_col=0)["alpha"].items():
        expected = krippendorff.alpha(scores.T.to_numpy(), level_of_measurement=level)
        assert value == pytest.approx(expected, abs=1e-6)
    assert table(tmp_path, "annotators", index_col=0)["bias"].idxmin() == "A3"  # as simulated
    models = table(tmp_path, "models", index_col=0)
    assert models["pairs"].to_dict() == dict.fromkeys([*scores, "Avg", "Vote"], 40)
    disputes = read_ratings(tmp_path / "disputes.csv").scores
    assert list(disputes) == list(scores)
    assert len(disputes) == (scores.nunique(axis=1) > 1).sum()
    assert disputes.std(axis=1).round(6).is_monotonic_decreasing


def test_manual_files_and_python(tmp_path, monkeypatch, capsys):
    paths = [tmp_path / f"{n}.csv" for n in range(4)]
    for path, text in zip(paths, examples("text"), strict=True):
        path.write_text(text, encoding="utf-8")
    kinds = [read(path).kind for path in paths]
    assert kinds == ["labels", "scores", "ratings", "ratings"]
    assert read_pairs(paths[0])["label"].tolist() == [1, 0]
    assert read_pairs(paths[1])["score"].tolist() == [4.5, 0]
    assert read_ratings(paths[2]).scores.equals(read_ratings(paths[3]).scores)
    monkeypatch.chdir(ROOT)
    exec(examples("python")[0], {})
    assert capsys.readouterr().out.startswith("72 0.")


def test_coverage_counts_the_words_that_the_models_find(tmp_path, monkeypatch):
    pairs = pd.DataFrame({"text_a": "Été froid", "text_b": [f"été {n}" for n in range(40)]})
    pairs.assign(label=[0, 1] * 20).to_csv(tmp_path / "pairs.csv", index=False)
    (tmp_path / "v.txt").write_text("e\u0301te\u0301 1 2\nchaud 3 4\n", encoding="utf-8")
    said = []
    monkeypatch.setattr(report, "say", said.append)
    study = Study(None, tmp_path / "pairs.csv", vectors=str(tmp_path / "v.txt"), language="fr")
    report.StudyReport(study, tmp_path / "out").word_vectors()
    assert said == ["Your word vectors cover 50% of the words in the sentences."]


def test_users_text_stays_text(tmp_path):
    pairs = read_pairs(ENGLISH).head(40)
    pairs.loc[0, "text_a"] = ""
    pairs.rename(columns={"split": MARKUP}).to_csv(tmp_path / "train.csv", index=False)
    new = pd.DataFrame({"=x": ["007", "-2"], "Q1": ["=1+1", "None"], "Q2": [MARKUP, "@b c"]})
    new.to_csv(tmp_path / "new.csv", index=False, sep=";")
    (tmp_path / "vectors.txt").write_text("2 2\nthe 1 0\na 0 1\n", encoding="utf-8")
    flags = ["--test", ENGLISH, "--predict", tmp_path / "new.csv", "--language", "sw"]
    flags += ["--vectors", tmp_path / "vectors.txt"]
    page = analyse(tmp_path / "train.csv", out := tmp_path / "out {1}", *flags)
    assert page.text.count(MARKUP) == 2
    for words in ("not stemmed", "empty on line 2", "Both files hold 39", "vectors cover"):
        assert words in page.text
    assert "Sample data." not in page.text
    predictions = table(out, "predictions", dtype=str, keep_default_na=False)
    assert list(predictions) == ["'=x", "Q1", "Q2", "predicted_label", "probability"]
    assert predictions.to_numpy()[:, :3].tolist() == [
        ["007", "'=1+1", MARKUP],
        ["-2", "None", "'@b c"],
    ]
    kernel = DissimilaritySVC(language="sw").fit(pairs, pairs["label"])
    assert table(out, "held_out")["Kernel"].tolist() == kernel.predict(read_pairs(ENGLISH)).tolist()


def test_yes_no_ratings_with_a_constant_annotator(tmp_path):
    pairs = read_pairs(ENGLISH).head(30)
    long = pd.concat([pairs.assign(rater="Avg"), pairs.assign(rater=f"審査 {MARKUP}", label=1)])
    long.to_json(tmp_path / "long.jsonl", orient="records", lines=True)
    page = analyse(tmp_path / "long.jsonl", tmp_path, "--predict", ENGLISH)
    assert "always gives the same score" in page.text
    consensus = table(tmp_path, "consensus")
    assert consensus["tied"].tolist() == (pairs["label"] == 0).tolist()
    assert set(consensus["Avg"]) == {1}  # halves go up
    assert table(tmp_path, "models")["target"].tolist() == ["Avg (annotator)", "Vote"]
    assert table(tmp_path, "predictions")["predicted_score"].between(0.5, 1).sum() == 240


def test_undefined_alpha_is_put_in_words(tmp_path):
    (tmp_path / "same.csv").write_text("id,Ana,Bo\nx,3,3\ny,3,\nz,,\n", encoding="utf-8")
    page = analyse(tmp_path / "same.csv", tmp_path)
    assert "Alpha is undefined: all scores are equal" in page.text
    assert "Left out line 4: no scores" in page.text


@pytest.mark.parametrize("kind", ["labels", "scores", "ratings"])
def test_notebooks_are_committed_without_outputs(kind):
    cells = json.loads((NOTEBOOKS / "your_data" / f"{kind}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)


def test_a_notebook_alone_takes_the_sample(tmp_path):
    notebook = tmp_path / "run.ipynb"
    execute.execute(NOTEBOOKS / "your_data" / "scores.ipynb", notebook, {"out_dir": str(tmp_path)})
    assert "**Sample data.**" in notebook.read_text(encoding="utf-8")
    assert len(table(tmp_path, "held_out")) == 90
