"""A way to run `analyse` without its notebook, and a campaign whose annotators are simulated."""

import io
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook

from pairsim.tools.analysis import run
from pairsim.tools.analysis.dispute_list import dispute_files
from pairsim.tools.analysis.export import csv_bytes
from pairsim.tools.analysis.pooling import disputes, gold
from pairsim.tools.analysis.workbooks import draw_batch, sheet_files
from pairsim.tools.commands.cli import main


@pytest.fixture
def gold_alone(monkeypatch):
    """In place of the whole report, make just the gold file and the lists, as its notebook does."""

    def report(inputs, folder, parameters):
        lists = dispute_files(disputes(inputs.campaign, inputs.adjudication), inputs.campaign.scale)
        return {"gold.csv": csv_bytes(gold(inputs.campaign, inputs.decisions)), **lists}

    monkeypatch.setattr(run, "report_files", report)


class SimulatedCampaign:
    """Sheets in `sheets/`, and a report in `report/`. `scores` are what the annotators meant."""

    def __init__(self, capsys, seed=0, size=30, sign=""):
        self.capsys, self.random = capsys, np.random.default_rng(seed)
        candidates = pd.DataFrame(
            {
                "text_a": [
                    f"{'- ' * (n % 3 == 0)}The ferry {n} leaves{sign}, too." for n in range(size)
                ],
                "text_b": [
                    f"{'=' * (n % 7 == 0)}Café number {n} is shut{sign}." for n in range(size)
                ],
                "similarity": 0.5,
                "document": [f"text {n % 4}" for n in range(size)],
            }
        )
        self.pairs = draw_batch(candidates, size).set_index("id", drop=False).rename_axis(None)
        self.truth = pd.Series(self.random.permutation(np.linspace(0, 5, size)), self.pairs.index)
        self.scores = pd.DataFrame(index=self.pairs.index)
        Path("sheets").mkdir()
        for name in ("anna", "bo", "carl"):
            self.add_annotator(name)

    def add_annotator(self, name):
        noisy = self.truth + self.random.normal(0, 0.6, len(self.truth))
        self.scores[name] = (2 * noisy.clip(0, 5)).round() / 2
        self.fill_sheet(name, self.scores[name])

    def fill_sheet(self, name, scores, comments=None):
        (blank,) = sheet_files(self.pairs, 1).values()
        book = load_workbook(io.BytesIO(blank))
        for item, _, _, score, comment, _ in book["Pairs"].iter_rows(min_row=2):
            score.value = scores[item.value]
            if text := (comments or {}).get(item.value):
                comment.value, comment.data_type = text, "s"
        book.save(f"sheets/{name}.xlsx")

    def run(self, *decisions, flags=("--no-models",), out="report"):
        """The exit code, and all that was printed. A run that fails must change nothing."""
        before = self.files()
        given = [word for path in decisions for word in ("--adjudicated", str(path))]
        code = main(["analyse", "sheets", "--out", out, *given, *flags])
        assert code == 0 or self.files() == before
        return code, "".join(self.capsys.readouterr())

    def follow(self, printed):
        """Run the command with which a refusal ends, and return its exit code."""
        _, *words = shlex.split(printed.splitlines()[-1])
        return main(words)

    def files(self):
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    def fair(self, items):
        """A decision for each item, as an adjudicator might make it: one annotator's score."""
        return {item: float(self.random.choice(self.scores.loc[item])) for item in items}

    def listed(self):
        """The current list of disputes, with each cell as text."""
        return pd.read_csv("report/disputes.csv", dtype=str, keep_default_na=False)

    def decide(self, verdicts, path="report/disputes.csv", column="new score"):
        """Save the current list as `path`, with decisions by id."""
        if str(path).endswith(".xlsx"):
            book = load_workbook("report/disputes.xlsx")
            header, *rows = book["Disputes"].iter_rows()
            names = [cell.value for cell in header]
            for row in rows:
                if (item := row[names.index("id")].value) in verdicts:
                    row[names.index(column)].value = verdicts[item]
            book.save(path)
        else:
            listed = self.listed()
            typed = listed["id"].map({item: str(value) for item, value in verdicts.items()})
            listed[column] = typed.astype(object).fillna(listed.get(column, ""))
            listed.to_csv(path, index=False)
        return path

    def assert_gold(self, verdicts):
        """That the gold file is the true one, worked out here with pandas alone."""
        gold = pd.read_csv("report/gold.csv", index_col="id").sort_index()
        kept = sorted(item for item in self.pairs.index if verdicts.get(item) != "drop")
        assert gold.index.tolist() == kept
        means = self.scores.mean(axis=1)[kept]
        assert np.allclose(gold["mean"], means, atol=1e-6)
        assert gold["Avg"].tolist() == np.floor(means + 0.5 + 1e-9).tolist()
        for column in ("text_a", "text_b", "document"):
            assert gold[column].str.removeprefix("'").tolist() == self.pairs[column][kept].tolist()
        assert ("gold" in gold) == bool(verdicts)
        if verdicts:
            assert np.allclose(gold["gold"], [verdicts.get(i, means[i]) for i in kept], atol=1e-6)
            assert gold["adjudicated"].tolist() == [item in verdicts for item in kept]


@pytest.fixture
def new_campaign(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    return lambda **options: SimulatedCampaign(capsys, **options)
