"""The folders, sheets and tables that a release left with its users."""

import numpy as np
import pandas as pd
import pytest

from pairsim import read_pairs, read_ratings
from pairsim.tools.commands.cli import main
from pairsim.tools.folders import SharedFolder

pytestmark = pytest.mark.usefixtures("no_kernel")


def tables_in(folder):
    return {path.name: pd.read_csv(path) for path in folder.glob("*.csv")}


def assert_kept(old_tables, folder):
    """Every column that a release filled in is there again, with the same values."""
    for name, old in old_tables.items():
        filled = [column for column in old if old[column].notna().all()]
        pd.testing.assert_frame_equal(pd.read_csv(folder / name)[filled], old[filled], obj=name)


def test_a_new_analysis_replaces_a_report_of_the_first_release(unpack):
    folder = unpack("v1/report.zip")
    report = folder / "report"
    (report / "notes.txt").write_text("mine", encoding="utf-8")
    old_page, old_tables = (report / "report.html").read_bytes(), tables_in(report)
    assert main(["analyse", str(folder / "ratings.csv"), "--out", str(report)]) == 0
    assert (report / "report.html").read_bytes() != old_page
    assert (report / "notes.txt").read_text(encoding="utf-8") == "mine"
    assert_kept(old_tables, report)


def test_stored_sheets_and_disputes_give_the_same_gold_in_the_stored_folder(unpack, monkeypatch):
    campaign = unpack("v2/campaign.zip")
    monkeypatch.chdir(campaign)
    old_tables = tables_in(campaign / "ratings") | {"gold.csv": pd.read_csv("gold.csv")}
    assert old_tables["gold.csv"]["adjudicated"].sum() == 2
    # Avg is a corrected result. The release rounded it to halves, and the paper to whole points.
    whole_points = np.floor(old_tables["gold.csv"]["mean"] + 0.5)
    for name in ("gold.csv", "consensus.csv"):
        old_tables[name]["Avg"] = whole_points
    flags = ["--out", "ratings", "--no-models", "--adjudicated", "disputes.csv"]
    assert main(["analyse", "filled", *flags]) == 0
    assert_kept(old_tables, campaign / "ratings")


@pytest.mark.parametrize("version", [3, 4])
def test_a_stored_campaign_goes_on_from_its_list_of_disputes(unpack, monkeypatch, version):
    campaign = unpack(f"v{version}/campaign.zip")
    monkeypatch.chdir(campaign)
    old_gold = pd.read_csv("gold.csv")
    assert old_gold["adjudicated"].any()
    flags = ["--out", "ratings", "--no-models", "--adjudicated", "ratings/disputes.xlsx"]
    assert main(["analyse", "filled", *flags]) == 0
    assert_kept({"gold.csv": old_gold}, campaign / "ratings")


@pytest.mark.parametrize("version", [2, 3, 4])
def test_stored_sheets_give_back_every_score(unpack, version):
    campaign = unpack(f"v{version}/campaign.zip")
    typed = pd.read_csv(campaign / "typed.csv")
    expected = typed.pivot(index="id", columns="annotator", values="score")
    ratings = read_ratings(campaign / "filled")
    assert ratings.scores.set_axis(ratings.pairs["id"]).to_dict() == expected.to_dict()


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_stored_gold_file_is_read_with_its_adjudicated_scores(unpack, version):
    path = unpack(f"v{version}/campaign.zip") / "gold.csv"
    gold, pairs = pd.read_csv(path), read_pairs(path)
    assert pairs["score"].tolist() == gold["gold"].tolist()
    assert pairs["text_b"].tolist() == gold["text_b"].tolist()


def test_mining_again_replaces_the_candidates_and_spares_the_sheets(unpack, monkeypatch):
    campaign = unpack("v2/campaign.zip")
    monkeypatch.chdir(campaign)
    sheets = {path: path.read_bytes() for path in campaign.glob("mined/sheets/*")}
    old_tables = tables_in(campaign / "mined")
    assert main(["mine", "a.txt", "b.txt", "--out", "mined", "--sheets", "3"]) == 1
    assert main(["mine", "a.txt", "b.txt", "--out", "mined"]) == 0
    assert_kept(old_tables, campaign / "mined")
    assert [path.read_bytes() for path in sheets] == list(sheets.values())


def test_a_stored_site_is_known_as_ours_and_replaced(unpack):
    """Building a site is slow, and tested elsewhere; this is the step that meets the old one."""
    site = unpack("v2/site.zip")
    (site / "CNAME").write_text("mine", encoding="utf-8")
    SharedFolder(site, "site").write({"index.html": b"new"}, replace_all=True)
    assert {path.name for path in site.glob("[!.]*")} == {"CNAME", "index.html"}
    assert (site / "index.html").read_bytes() == b"new"


@pytest.mark.parametrize("version", [2, 3, 4])
def test_a_new_run_goes_into_a_stored_folder_and_spares_the_other_results(unpack, version):
    out = unpack(f"v{version}/run.zip")
    others = {path: path.read_bytes() for path in out.glob("results/0[2-9]*")}
    old_counts = (out / "results" / "01_counts.csv").read_bytes()
    assert main(["run", "01", "--data", "sample", "--out", str(out)]) == 0
    assert (out / "results" / "01_counts.csv").read_bytes() == old_counts
    assert [path.read_bytes() for path in others] == list(others.values())
