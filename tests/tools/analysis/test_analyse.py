"""The command from end to end."""

import json
import re
import shlex
import sys
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import krippendorff
import nbformat
import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from scipy import stats
from sklearn.metrics import accuracy_score, balanced_accuracy_score, f1_score, roc_auc_score
from sklearn.model_selection import cross_val_predict

from pairsim import (
    CombinedClassifier,
    DissimilaritySVC,
    SimilarityForest,
    files,
    read_pairs,
    read_ratings,
)
from pairsim.files import NOTEBOOKS, ROOT, SAMPLE
from pairsim.tools.analysis import report
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.commands.cli import main
from pairsim.tools.running import execute

pytestmark = pytest.mark.usefixtures("quickly")
MANUAL = (ROOT / "docs" / "your-data.md").read_text(encoding="utf-8")
ENGLISH = SAMPLE / "sample-en" / "pairs.tsv"
TRAIN, TEST = (SAMPLE / "sample-fr" / f"t1-{split}.xml" for split in ("train", "test"))
MARKUP = "<script>alert(1)</script> **bold** $x$"
STAND_IN = """
import numpy
class SentenceTransformer:
    def __init__(self, *arguments, **options): ...
    def encode(self, texts, **options):
        return numpy.array([[text.count(letter) for letter in "aeiou"] for text in texts])
"""


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


class Page(HTMLParser):
    def __init__(self, folder):
        super().__init__()
        self.tags, self.addresses, self.text = set(), [], ""
        self.counts = Counter()
        self.feed((folder / "report.html").read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}
        self.counts[tag] += 1
        self.addresses += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def analyse(file, folder, *flags):
    """Run the command, and check what holds for every report."""
    assert main(["analyse", str(file), *map(str, flags), "--out", str(folder)]) == 0
    page = Page(folder)
    assert not page.tags & {"script", "link", "iframe", "onload"}
    links = {address for address in page.addresses if not address.startswith("data:image/png")}
    written = json.loads((folder / ".pairsim-analyse.json").read_bytes())
    assert links == written.keys() - {"report.html", "report.ipynb"}
    assert page.counts["table"] == page.counts["caption"] and page.counts["img"]
    assert ("encoder" in page.text) == ("--encoder" in flags)
    assert bool(re.search("Your (own predictions|systems)", page.text)) == ("--compare" in flags)
    if "Lex" in page.text:  # a model is explained before it is ranked
        assert re.match(r"Lex is a (linear|support)", page.text[page.text.index("Lex") :])
    assert not re.search(r"\bnan\b", page.text, re.IGNORECASE)
    notebook = nbformat.read(folder / "report.ipynb", as_version=4)
    nbformat.validate(notebook)
    cells = notebook.cells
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
    assert {"models.pdf", "confusion.pdf", "models.tex"} < {p.name for p in tmp_path.iterdir()}
    assert list(models.index) == ["Majority class", "Lex", "Kernel", "Combined"]
    auc = 100 * roc_auc_score(held_out.label, held_out.probability)
    assert models["auc"][["Majority class", "Combined"]].tolist() == pytest.approx([50, auc], 1e-4)
    assert "class weights" not in Page(tmp_path).text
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
    for name in ("Lex", "Forest", "Combined"):
        expected = [f(held_out.score, held_out[name])[0] for f in (stats.pearsonr, stats.spearmanr)]
        assert models.loc[name, ["pearson", "spearman"]].tolist() == pytest.approx(expected, 1e-4)
    train, new, predictions = read_pairs(TRAIN), read_pairs(TEST), table(tmp_path, "predictions")
    assert predictions["source"].tolist() == new["text_a"].tolist()
    expected = SimilarityForest("fr").fit(train, train["score"]).predict(new)
    assert np.allclose(predictions["predicted_by_forest"], expected)


def test_manual_ratings(tmp_path):
    run_example(2, tmp_path)
    assert (
        "40 items of t1-test.xml are used only for testing: they are left out"
        in Page(tmp_path).text
    )
    scores = read_ratings(TRAIN).scores
    for level, value in table(tmp_path, "alpha", index_col=0)["alpha"].items():
        expected = krippendorff.alpha(scores.T.to_numpy(), level_of_measurement=level)
        assert value == pytest.approx(expected, abs=1e-6)
    assert table(tmp_path, "annotators", index_col=0)["bias"].idxmin() == "A3"  # as simulated
    models = table(tmp_path, "models", index_col=0)
    assert models["pairs"].to_dict() == dict.fromkeys([*scores, "Avg", "Vote"], 40)
    baselines = table(tmp_path, "baselines", index_col=0)
    train, test = read_ratings(TRAIN), read_ratings(TEST)
    printed = SimilarityForest("fr").fit(train.pairs, train.scores.mean(axis=1)).predict(test.pairs)
    expected = stats.spearmanr(printed, test.scores.mean(axis=1)).statistic
    assert baselines.loc["Forest", "spearman"] == pytest.approx(expected, abs=1e-5)
    assert list(baselines.index) == ["Lex", "Forest", "Combined"]
    disputes = table(tmp_path, "disputes")[list(scores)]
    assert len(disputes) == (scores.nunique(axis=1) > 1).sum()
    assert disputes.std(axis=1).round(6).is_monotonic_decreasing


def test_the_majority_of_twelve_balanced_pairs_is_half_and_the_seed_chooses_the_folds(tmp_path):
    pairs = read_pairs(ENGLISH).groupby("label").head(6)
    pairs.to_csv(file := tmp_path / "twelve.csv", index=False)
    analyse(file, tmp_path, "--seed", 3)
    assert table(tmp_path, "models", index_col=0).at["Majority class", "accuracy"] == 50
    folds = {seed: Inputs(None, file, seed=seed).plan.folds for seed in (0, 3)}
    model = CombinedClassifier(random_state=3)
    for seed, cv in folds.items():
        printed = cross_val_predict(model, pairs, pairs["label"], cv=cv, method="predict_proba")
        is_same = np.allclose(table(tmp_path, "held_out")["probability"], printed[:, 1], atol=1e-6)
        assert is_same == (seed == 3)


def test_a_rare_class_is_weighted_and_ranked_by_balanced_accuracy(tmp_path, capsys):
    random = np.random.default_rng(0)
    labels = (np.arange(300) % 5 == 0).astype(int)
    rows = []
    for label in labels:  # a yes pair shares a few more words, on average
        words = [f"w{number}" for number in random.choice(3000, 24, replace=False)]
        shared = random.binomial(12, 0.4 + 0.12 * label)
        rows.append((" ".join(words[:12]), " ".join(words[12 - shared :][:12]), label))
    pd.DataFrame(rows, columns=["text_a", "text_b", "label"]).to_csv(tmp_path / "rare.csv")
    text = " ".join(analyse(tmp_path / "rare.csv", out := tmp_path / "out").text.split())
    models, held_out = table(out, "models", index_col=0), table(out, "held_out")
    for name in ("Lex", "Kernel", "Combined"):
        expected = 100 * balanced_accuracy_score(labels, held_out[name])
        assert models.at[name, "balanced_accuracy"] == pytest.approx(expected)
    assert (models["recall"][["Lex", "Combined"]] > 45).all() and models.at["Lex", "auc"] > 65
    assert "only 20% of the training pairs" in text and "balanced class weights" in text
    assert "balanced accuracy of Lex is significantly higher than that of Majority class" in text
    assert "share a sentence with a training pair: 0 of 300" in text
    assert "Language: en" in capsys.readouterr().out


@pytest.mark.parametrize("way", ["with models", "--no-models", "no sentences"])
def test_a_generous_judge_is_compared_with_the_annotators(tmp_path, way):
    ratings = read_ratings(TRAIN)
    scores = ratings.scores.head(25)
    rows = scores.assign(judge=scores.mean(axis=1) + 1)
    if way != "no sentences":
        rows = rows.join(ratings.pairs[["text_a", "text_b"]])
    if way != "with models":
        rows.loc[0, "judge"], scores = None, scores[1:]
    rows.to_csv(tmp_path / "judged.csv", index=False)
    flags = ["--compare", "judge", *[way] * (way == "--no-models")]
    text = " ".join(analyse(tmp_path / "judged.csv", out := tmp_path / "out", *flags).text.split())
    judges = table(out, "judges", index_col=0)
    assert judges["bias"].to_dict() == pytest.approx({"judge": 1, "annotators": 0}, abs=1e-6)
    r = np.mean([scores[name].corr(scores.drop(columns=name).mean(axis=1)) for name in scores])
    assert judges.at["annotators", "r"] == pytest.approx(r, abs=1e-6)
    assert text.index("judge has a bias of +1.00") < text.index("How your data was read")
    assert "better" not in text


def test_findings_come_first_and_the_decisions_are_in_view(new_campaign):
    campaign = new_campaign(size=24)
    campaign.run()
    decided = campaign.decide({campaign.listed()["id"][0]: 2.5})
    for path in Path("sheets").iterdir():
        pd.read_excel(path, engine="openpyxl").to_csv(
            path.with_suffix(".csv"), index=False, encoding="cp1252"
        )
        path.unlink()
    page = analyse("sheets", Path("report"), "--no-models", "--adjudicated", decided)
    text = " ".join(page.text.split())
    assert text.count("Warning.") == 1 and text.index("Krippendorff") < text.index("Warning.")
    assert "id new score sd scores" in text and "id gold adjudicated mean" in text


def test_ratings_in_ordered_words_are_quoted_by_ordinal_alpha(tmp_path):
    ranks = (read_ratings(TRAIN).scores // 2).astype(int)
    words = ["low", "middle", "high"]
    ranks.map(words.__getitem__).to_csv(tmp_path / "words.csv", index=False)
    text = " ".join(analyse(tmp_path / "words.csv", tmp_path, "--order", *words).text.split())
    expected = krippendorff.alpha(ranks.T.to_numpy(), level_of_measurement="ordinal")
    assert re.search(rf"Krippendorff's alpha \(ordinal\), [^.]* is {expected:.3f}", text)
    assert "ICC" not in text and "alpha (interval)" not in text


def test_another_input_never_replaces_a_report(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "IN_CHECKOUT", False)
    monkeypatch.chdir(tmp_path)
    for name in "abab":
        (tmp_path / name).mkdir(exist_ok=True)
        (tmp_path / name / "scores.csv").write_text(f"id,Ana,Bo\n{name},1,2\nz,4,3\n", "utf-8")
        assert main(["analyse", f"{name}/scores.csv"]) == 0
    firsts = {path.name: table(path, "gold")["id"][0] for path in Path("build/analysis").iterdir()}
    assert firsts == {"scores": "a", "scores-2": "b"}


def test_coverage_counts_the_words_that_the_models_find(tmp_path, monkeypatch):
    pairs = pd.DataFrame([(f"Été a{n}", f"été {n}") for n in range(40)], columns=["s1", "s2"])
    pairs.assign(label=[0, 1] * 20).to_csv(tmp_path / "pairs.csv", index=False)
    (tmp_path / "v.txt").write_text("e\u0301te\u0301 1 2\nchaud 3 4\n", encoding="utf-8")
    printed = []
    monkeypatch.setattr(report, "say", printed.append)
    inputs = Inputs(None, tmp_path / "pairs.csv", vectors=str(tmp_path / "v.txt"), language="fr")
    report.AnalysisReport(inputs).word_vectors()
    assert printed[-1] == "Your word vectors cover 50% of the words in the sentences."


def test_users_text_stays_text(tmp_path):
    pairs = read_pairs(ENGLISH).head(40)
    pairs.loc[0, "text_a"] = ""
    read_pairs(ENGLISH).tail(30).to_csv(test := tmp_path / "test.csv", index=False)
    pairs.rename(columns={"split": MARKUP}).to_csv(tmp_path / "train.csv", index=False)
    new = pd.DataFrame({"=x": ["007", "-2"], "Q1": ["=1+1", "None"], "Q2": [MARKUP, "@b c"]})
    new.to_csv(tmp_path / "new.csv", index=False, sep=";")
    (tmp_path / "vectors.txt").write_text("2 2\nthe 1 0\na 0 1\n", encoding="utf-8")
    flags = ["--test", test, "--predict", tmp_path / "new.csv", "--language", "sw"]
    flags += ["--vectors", tmp_path / "vectors.txt"]
    page = analyse(tmp_path / "train.csv", out := tmp_path / "out {1}", *flags)
    assert page.text.count(MARKUP) == 2
    for words in (
        "not stemmed",
        "empty on line 2",
        "vectors cover",
    ):
        assert words in page.text
    assert "Sample data." not in page.text
    predictions = table(out, "predictions", dtype=str, keep_default_na=False)
    assert list(predictions) == ["'=x", "Q1", "Q2", "predicted_label", "probability"]
    assert predictions.to_numpy()[:, :3].tolist() == [
        ["007", "'=1+1", MARKUP],
        ["-2", "None", "'@b c"],
    ]
    kernel = DissimilaritySVC(language="sw").fit(pairs, pairs["label"])
    assert table(out, "held_out")["Kernel"].tolist() == kernel.predict(read_pairs(test)).tolist()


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


def test_a_split_the_users_system_and_labels_and_an_encoder(tmp_path, monkeypatch):
    (tmp_path / "sentence_transformers.py").write_text(STAND_IN, encoding="utf-8")
    (tmp_path / "encoder").mkdir()
    (tmp_path / "encoder" / "config.json").write_text("{}", encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)  # so that it is put back
    del sys.modules["sentence_transformers"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    pairs, system = read_pairs(ENGLISH), f'" onload="{MARKUP}'
    pairs["label"] += 1
    pairs.assign(**{system: pairs["label"]}).to_csv(file := tmp_path / "mine.csv", index=False)
    flags = ["--positive", 2, "--split", "split", "--compare", system, "--predict", file]
    page = analyse(file, tmp_path / "out", *flags, "--encoder", tmp_path / "encoder")
    assert f"{system} is significantly higher than that of Lex" in page.text
    assert "labelled '2', which means yes" in " ".join(page.text.split())
    models = table(tmp_path / "out", "models", index_col=0)
    assert list(models.index[-2:]) == ["Combined + encoder", system]
    held_out = table(tmp_path / "out", "held_out")
    assert held_out["label"].tolist() == pairs["label"][pairs["split"] == "test"].tolist()
    predictions = table(tmp_path / "out", "predictions")
    assert predictions["predicted_label"].equals(1 + (predictions["probability"] > 0.5))


def test_copies_of_pairs_with_random_scores_teach_no_model(tmp_path):
    pairs = read_pairs(ENGLISH).head(40)[["text_a", "text_b"]]
    pairs["A1"] = np.random.default_rng(0).integers(6, size=40)
    pd.concat([pairs.assign(A2=pairs["A1"])] * 3).to_csv(tmp_path / "thrice.csv", index=False)
    analyse(tmp_path / "thrice.csv", tmp_path, "--as-is")
    assert table(tmp_path, "models")["r"].max() < 0.5
    assert table(tmp_path, "baselines")["pearson"].max() < 0.5


def test_a_crowd_gets_small_tables_and_those_left_out_are_named(tmp_path):
    item, turn = np.divmod(np.arange(12_000), 3)
    rows = pd.DataFrame(
        {"item": item, "rater": (7 * item + turn) % 300, "score": item % 4 + (turn == item % 7 % 3)}
    )
    rows.assign(rater="w" + rows["rater"].astype(str)).to_csv(tmp_path / "crowd.csv", index=False)
    page = analyse(tmp_path / "crowd.csv", tmp_path)
    assert re.search(r"Left out:\s+w\d+, w\d+", page.text) and "w0: 1; w1: 0; w2: 0" in page.text
    assert len(table(tmp_path, "annotators")) == 300
    assert table(tmp_path, "gold")["mean"].tolist() == pytest.approx(
        np.arange(4000) % 4 + 1 / 3, abs=1e-6
    )
    assert sum(path.stat().st_size for path in tmp_path.glob("*.csv")) < 1e6


def test_unnamed_raters_get_no_table_that_needs_to_know_who_rated(tmp_path):
    lists = pd.DataFrame({"id": list("abcd"), "scores": [[1, 2], [4, 5], [3, 3], [2, 1]]})
    lists.to_json(tmp_path / "lists.jsonl", orient="records", lines=True)
    page = analyse(tmp_path / "lists.jsonl", tmp_path, "--annotators", "scores")
    assert not [*tmp_path.glob("annotators.*"), *tmp_path.glob("correlations.*")]
    assert not table(tmp_path, "agreement")["coefficient"].str.contains("ICC").any()
    assert "There is no verdict" in page.text and "A1" not in page.text


def test_the_findings_name_who_agrees_little_once_the_sheet_is_accepted(new_campaign):
    campaign = new_campaign(size=60)
    campaign.add_annotator("dora")
    campaign.fill_sheet("dora", campaign.scores["dora"].set_axis(campaign.scores.index[::-1]))
    item = campaign.scores.index[0]
    campaign.scores.loc[item, "bo"] = 3.7
    campaign.fill_sheet("bo", campaign.scores["bo"], {item: MARKUP})
    book = load_workbook("sheets/bo.xlsx")
    book["Instructions"].append(["3 is the same event"])
    book.save("sheets/bo.xlsx")
    code, printed = campaign.run()
    assert code == 1 and "dora" in printed and "--as-is" in printed
    text = " ".join(analyse("sheets", out := Path("report"), "--no-models", "--as-is").text.split())
    assert "bo 3 is the same event" in text
    without = krippendorff.alpha(campaign.scores.drop(columns="dora").T.to_numpy())
    assert (
        f"with the others: 1 (dora). Without their scores, interval alpha would be {without:.3f}"
        in text
    )
    assert "Report this value" not in text
    for name in ("gold", "consensus"):
        assert set(table(out, name)["Avg"]) <= set(range(6))
    assert table(out, "comments")[["id", "comment"]].to_numpy().tolist() == [[item, MARKUP]]


def test_the_report_counts_decisions_and_its_notebook_reruns_in_place(new_campaign):
    campaign = new_campaign(size=24)
    campaign.run()
    ids = campaign.listed()["id"]
    decided = {ids[0]: "drop", ids[1]: 2.5}
    flags = ["--adjudicated", campaign.decide(decided), "--group", "document"]
    text = " ".join(analyse("sheets", out := Path("report"), *flags).text.split())
    assert "2 (new scores: 1; pairs dropped: 1)" in text and "All 23 pairs" in text
    assert "Report this value" in text and "Warning" not in text
    campaign.decide(more := {ids[2]: 0})
    parameters = {"out_dir": str(out), "models": False, "options": {}}
    execute.execute(out / "report.ipynb", Path("again.ipynb"), parameters)
    campaign.assert_gold(decided | more)


def test_categories_get_their_vote_and_an_adjudicators_decisions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = ["id,Ana,Bo,Cy", "w,cat,cat,cat", "x,cat,dog,dog", "y,cat,dog,hen", "z,hen,hen,dog"]
    Path("pets.csv").write_text("\n".join(rows), encoding="utf-8")
    command, out = ["analyse", "pets.csv", "--nominal", "--out", "out"], Path("out")
    assert main(command) == 0
    assert table(out, "gold")["Vote"].fillna("").tolist() == ["cat", "dog", "", "hen"]
    listed = table(out, "disputes")
    assert listed["id"].tolist() == ["y", "x", "z"]
    assert listed["dissent"].tolist() == pytest.approx([2 / 3, 1 / 3, 1 / 3], abs=1e-6)
    listed.assign(**{"new score": ["Hen", "drop", ""]}).to_csv(out / "disputes.csv", index=False)
    assert main([*command, "--adjudicated", "out/disputes.csv"]) == 0
    gold = table(out, "gold", index_col="id")["gold"]
    assert gold.to_dict() == {"w": "cat", "y": "hen", "z": "hen"}
    assert main(command) == 1  # which would lose the decisions


def test_a_report_names_no_folder_of_the_users(tmp_path):
    (sheets := tmp_path / "private" / "sheets").mkdir(parents=True)
    for name, scores in {"ana": "135", "ana_final": "135", "bo": "245"}.items():
        rows = [f"p{n},{score}" for n, score in enumerate(scores)]
        (sheets / f"{name}.csv").write_text("\n".join(["id,score", *rows]), encoding="utf-8")
    inputs = Inputs(None, sheets)
    assert "ana_final.csv (a copy of ana.csv)" in " ".join(inputs.summary())
    assert "private" not in " ".join(inputs.summary())


def test_the_current_folder_as_input_is_named_in_the_report(new_campaign, monkeypatch):
    new_campaign(size=24)
    monkeypatch.chdir("sheets")
    assert "How 'sheets' was read" in analyse(".", Path("../report"), "--no-models").text


def test_undefined_alpha_is_put_in_words(tmp_path):
    (tmp_path / "same.csv").write_text("id,Ana,Bo\nx,3,3\ny,3,\nz,,\n", encoding="utf-8")
    page = analyse(tmp_path / "same.csv", tmp_path)
    assert "Alpha is undefined: all scores are equal" in page.text
    assert "no scores on line 4" in page.text


@pytest.mark.parametrize("kind", ["labels", "scores", "ratings", "categories"])
def test_notebooks_are_committed_without_outputs(kind):
    cells = json.loads((NOTEBOOKS / "your_data" / f"{kind}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)


def test_a_notebook_alone_takes_the_sample(tmp_path):
    notebook = tmp_path / "run.ipynb"
    execute.execute(NOTEBOOKS / "your_data" / "scores.ipynb", notebook, {"out_dir": str(tmp_path)})
    assert "**Sample data.**" in notebook.read_text(encoding="utf-8")
    assert len(table(tmp_path, "held_out")) == 90
