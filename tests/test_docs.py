"""The docs' examples run, their links lead somewhere, and their numbers are the results'."""

import re
import subprocess

import pandas as pd
import pytest

from pairsim.corpora.sources import SOURCES
from pairsim.files import RESULTS, ROOT
from pairsim.reporting import with_interval
from pairsim.reporting.published import KERNELS, RIVALS, published, within_margin
from pairsim.tools.commands.cli import main

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "data" / "README.md"]
README = " ".join((ROOT / "README.md").read_text(encoding="utf-8").split())


def result(name):
    return pd.read_csv(RESULTS / f"{name}.csv")


@pytest.mark.parametrize("page", ["api", "architecture", "combined-models", "your-own-kernel"])
def test_python_examples_run_on_the_sample(page, tmp_path, monkeypatch, quickly):
    def run_here(command, check):
        assert command[1:3] == ["-m", "pairsim"] and main(command[3:]) == 0

    monkeypatch.setattr(subprocess, "run", run_here)
    monkeypatch.chdir(tmp_path)
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    text = text.replace('load_corpus("msrp")', 'load_corpus("sample-en")')
    text = text.replace('"stsb-fr"', '"sample-fr-pairs"').replace("--data auto", "--data sample")
    names = {"data": "sample", "out_dir": tmp_path}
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
    assert within_margin(cells).all() and result("07_consistency").consistent.all()
    grid = cells[cells.table.isin(["Table 1", "Table 2", "Table 3"])]
    gap = (grid.reproduced - grid.published).abs().mean()
    assert f"The {len(grid)} scores of its Tables 1 to 3" in README
    assert f"a mean gap of {gap:.2f} points" in README
    rows = ["DissLex, unigrams, no punctuation, stemmed", "Lex, unigrams, punctuation, stemmed"]
    shown = grid[grid.row.isin(rows) & grid.metric.isin(["accuracy", "test_accuracy"])]
    assert len(shown) == 4
    for row in shown.itertuples():
        assert f"| {row.published:.2f} | {row.reproduced:.2f} |" in README


@pytest.mark.parametrize(
    ("table", "rows", "words"),
    [
        ("07_main_leads", "protocol == 'Ordinary folds'", "it leads by {lead}"),
        ("07_main_leads", "protocol == 'Grouped folds'", "new sentences that is {lead}"),
        ("11_nested", "corpus == 'msrp'", "both sides tuned {lead}"),
        ("06_against_cosine", "system == 'forest'", "r is {score:.3f} against"),
        ("06_against_cosine", "system == 'cosine'", "against {score:.3f}."),
        ("rivals_scores", "system == 'roles'", "on roles scores {score:.1f}"),
        ("rivals_leads", "baseline == 'tuned_kernel'", "{lead} over the tuned kernel"),
        ("rivals_scores", "system == 'no_parser'", "without a parser scores {score:.1f}"),
        ("11_leads", "system == 'Combined' and corpus == 'msrp'", "model scores {score:.1f}"),
        ("finetuning_scores", "corpus == 'msrp'", "further, scores {score:.1f}"),
        ("encoders_scores", "model == 'Combined' and metric == 'r'", "from {value:.3f} to"),
        ("encoders_scores", "metric == 'r' and value > 0.86", "to {value:.3f}."),
        ("12_paws", "system == 'Combined'", "gets {score:.1f} on pairs"),
        ("12_paws", "system == 'Combined + made pairs'", "it gets {score:.1f}"),
        ("12_cost", "split == 'grouped folds' and gain < 0", "loses {loss:.1f} points"),
        ("10_alignment", "documents == 'all' and pairs == 'all'", "an F1 of {f1:.3f}"),
        ("10_domains", "f1 == f1.min()", "on fiction it has {f1:.2f}"),
    ],
)
def test_a_figure_in_the_readme_is_the_committed_one(table, rows, words):
    (row,) = result(table).query(rows).to_dict("records")
    if "gain" in row:
        ends = [row.get(f"gain_{end}", row.get(end)) for end in ("low", "high")]
        row |= {"lead": with_interval(row["gain"], *ends, sign=True), "loss": -row["gain"]}
    assert words.format(**row) in README


def test_what_the_readme_says_in_words_is_true():
    rivals = result("rivals_rebuilt").set_index("system").loc[list(RIVALS)]
    theirs = published("kernels_table4").set_index("row").accuracy[list(RIVALS.values())]
    assert rivals.matches.sum() == 1 and abs(rivals.accuracy - theirs.to_numpy()).max() <= 1
    assert (result("11_leads").query("system == 'Combined'").gain_low > 0).all()
    over_stems = result("rivals_folds").query("baseline == 'stems'").set_index("candidate")
    proposed = ["dependencies", "stems + dependencies", "synonyms", "hypernyms", "idf", "entropy"]
    assert (over_stems.gain_low[proposed] < 0).all()
    assert f"has {published('deplain_aligners').f1.max():.3f}" in README
