"""The docs' examples run, their links lead somewhere, and their numbers are the results'."""

import re

import pandas as pd
import pytest

from pairsim.corpora.sources import SOURCES
from pairsim.files import RESULTS, ROOT
from pairsim.reporting.published import KERNELS, within_margin

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"]
README = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())


def result(name):
    return pd.read_csv(RESULTS / f"{name}.csv")


@pytest.mark.parametrize("page", ["api", "architecture", "combined-models"])
def test_python_examples_run(page, tmp_path):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    assert examples
    for example in examples:
        exec(example, {"data": "sample", "out_dir": tmp_path})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_relative_links_lead_to_files(page):
    targets = re.findall(r"\]\(([^):#]+)[#)]", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_data_page_has_every_address_and_checksum():
    page = (ROOT / "data" / "README.md").read_text(encoding="utf-8")
    for source in SOURCES.values():
        for file, checksum in source.checksums.items():
            assert f"({source.address}/{file}) | `{checksum}`" in page


def test_the_readmes_headline_is_true_of_the_committed_results():
    cells = result("replication").set_index("paper").loc[KERNELS]
    assert within_margin(cells).all()
    grid = cells[cells.table.isin(["Table 1", "Table 2", "Table 3"])]
    gap = (grid.reproduced - grid.published).abs().mean()
    assert f"The {len(grid)} scores of its Tables 1 to 3" in README
    assert f"a mean gap of {gap:.2f} points" in README


def test_the_readmes_verdicts_are_the_committed_ones():
    for row in result("07_verdicts").itertuples():
        assert f"| {row.claim} | {row.verdict} |" in README
    plain, grouped = result("07_grouping").itertuples()
    assert f"from {plain.gain:.1f} points to {grouped.gain:.1f}" in README
    assert grouped.p > 0.05


@pytest.mark.parametrize(
    ("table", "model"),
    [("08", "Paper's method"), ("08", "Combined"), ("encoders", "Combined + encoder")],
)
def test_the_readmes_scores_are_the_committed_ones(table, model):
    rows = result(f"{table}_scores").set_index(["model", "split", "metric"])
    cells = [
        "{value:.{n}f} ({low:.{n}f} to {high:.{n}f})".format(n=n, **rows.loc[model, "test", metric])
        for metric, n in (("accuracy", 1), ("r", 3))
    ]
    assert f"| {model} | {' | '.join(cells)} |" in README
