"""The docs' examples run, their links lead somewhere, and their numbers are the results'."""

import re

import pandas as pd
import pytest

from pairsim.corpora.sources import SOURCES
from pairsim.files import RESULTS, ROOT
from pairsim.reporting.published import KERNELS, within_margin
from pairsim.tools.commands.cli import main

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"]
README = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())


def result(name):
    return pd.read_csv(RESULTS / f"{name}.csv")


@pytest.mark.parametrize("page", ["api", "architecture", "combined-models", "your-own-kernel"])
def test_python_examples_run_on_the_sample(page, tmp_path, monkeypatch, quickly):
    def run_here(command, check):
        assert command[1:3] == ["-m", "pairsim"] and main(command[3:]) == 0

    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    text = text.replace('load_corpus("msrp")', 'load_corpus("sample-en")')
    text = text.replace('"stsb-fr"', '"sample-fr-pairs"').replace("--data auto", "--data sample")
    text = text.replace("subprocess.run(", "run_here(")  # libraries still need the real one
    names = {"data": "sample", "out_dir": tmp_path, "run_here": run_here}
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    for example in examples:
        exec(example, names)
    assert examples
    if page == "your-own-kernel":
        assert names["sweep"].index.tolist() == [0.01, 1]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^):#]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_data_page_has_every_address_and_checksum():
    page = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    for source in SOURCES.values():
        for file, checksum in source.checksums.items():
            assert f"({source.address_of(file)}) | `{checksum}`" in page


def test_the_readmes_table_and_headline_are_true_of_the_committed_results():
    cells = result("replication").set_index("paper").loc[KERNELS]
    assert within_margin(cells).all()
    grid = cells[cells.table.isin(["Table 1", "Table 2", "Table 3"])]
    gap = (grid.reproduced - grid.published).abs().mean()
    assert f"The {len(grid)} scores of its Tables 1 to 3" in README
    assert f"by {gap:.2f} percentage points on average" in README
    shown = cells.query("table == 'Table 4' and metric == 'accuracy'")
    assert len(shown) == 3
    for row in shown.itertuples():
        assert f"| {row.published:.2f} | {row.reproduced:.2f} |" in README


@pytest.mark.parametrize(
    ("table", "rows", "words"),
    [
        ("07_claims", "number == 1", "it gains {effect:.1f} points"),
        ("07_claims", "number == 1", "confidence interval of {low:.1f} to {high:.1f}."),
        ("07_papers_gain", "corpus == 'msrp'", "own tables the gain is {gain:.1f} points"),
        (
            "07_main_leads",
            "protocol.str.startswith('Grouped') and low < 0 < high",
            "it is {gain:.1f} points, which is not significant",
        ),
        ("06_table3", "corpus == 'wivico-sts' and target == 'Avg'", "with r = {r:.3f}."),
        ("05_alpha", "panel == 'five runs'", "an alpha of {interval:.2f},"),
    ],
)
def test_a_number_in_the_readme_is_the_committed_one(table, rows, words):
    (row,) = result(table).query(rows).to_dict("records")
    assert words.format(**row) in README


def test_what_the_readme_says_of_the_language_model_is_true():
    runs = result("05_model_as_annotator").query("system != 'annotators'")
    assert abs(runs.gain.mean()) < 0.01
    assert f"its scores are {runs.bias.mean():.2f} points higher" in README
