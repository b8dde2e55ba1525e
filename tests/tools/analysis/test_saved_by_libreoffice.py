"""A campaign whose files are really saved by a spreadsheet. The annotators are simulated."""

import shutil
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
XLSX = "report/disputes.xlsx"
WINDOWS_1252 = "csv:Text - txt - csv (StarCalc):59,34,1"
UTF_8 = "csv:Text - txt - csv (StarCalc):44,34,76"


@pytest.fixture(scope="module")
def save_as(tmp_path_factory):
    profile = f"-env:UserInstallation={tmp_path_factory.mktemp('profile').as_uri()}"

    def save_as(form, folder, *paths):
        command = ["soffice", profile, "--headless", "--convert-to", form, "--outdir", folder]
        subprocess.run([*command, *paths], check=True, capture_output=True)

    return save_as


@pytest.fixture
def campaign(new_campaign, gold_alone):
    campaign = new_campaign(sign=" ≤ 5 🙂")
    assert campaign.run()[0] == 0
    campaign.ids = campaign.listed()["id"].tolist()
    return campaign


def test_a_second_round_saved_as_ods_is_not_passed_over(campaign, save_as):
    one, two, three = campaign.ids[:3]
    save_as("xlsx", "saved", campaign.decide({one: 2.5, two: "drop"}, "ida.xlsx"))
    shutil.move("saved/ida.xlsx", XLSX)
    code, printed = campaign.run(XLSX)
    assert code == 0 and "Warning" not in printed
    save_as("ods", "report", campaign.decide({one: 3, three: 1}, "disputes.xlsx"))
    code, printed = campaign.run(XLSX)
    assert code == 1 and "disputes.ods" in printed and campaign.follow(printed) == 0
    campaign.assert_gold({one: 3, two: "drop", three: 1})


def test_a_list_saved_in_windows_1252_applies(campaign, save_as):
    decided = campaign.fair(campaign.ids[:8])
    save_as(WINDOWS_1252, ".", campaign.decide(decided, "ida.xlsx"))
    assert b"leaves ? 5" in Path("ida.csv").read_bytes()
    assert campaign.run("ida.csv")[0] == 0
    campaign.assert_gold(decided)


def test_sheets_saved_in_windows_1252_never_damage_the_gold_file(campaign, save_as):
    Path("sheets").rename("originals")
    save_as(WINDOWS_1252, "sheets", *Path("originals").iterdir())
    code, printed = campaign.run()
    assert code == 1 and ".csv" in printed and "encoding" in printed
    Path("sheets/anna.csv").unlink()
    shutil.copy("originals/anna.xlsx", "sheets")
    code, printed = campaign.run()
    assert code == 0 and printed.count("Warning") <= 2
    campaign.assert_gold({})


def test_a_gold_file_saved_unchanged_does_not_stop_a_new_decision(campaign, save_as):
    one, two = campaign.ids[:2]
    campaign.run(campaign.decide({one: 2.5, two: 1}, XLSX))
    save_as(UTF_8, "saved", "report/gold.csv")
    assert Path("saved/gold.csv").read_bytes() != Path("report/gold.csv").read_bytes()
    shutil.move("saved/gold.csv", "report/gold.csv")
    assert campaign.run(campaign.decide({one: 3}, XLSX))[0] == 0
    campaign.assert_gold({one: 3, two: 1})
