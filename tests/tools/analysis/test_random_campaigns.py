"""Campaigns with random mistakes, over several rounds. The annotators are simulated.

Each run ends with the true gold file, or with a message that names the file at fault. The mistake
is then corrected, and the next run must give the true gold file without a warning.
"""

import shutil
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

CSV, XLSX = "report/disputes.csv", "report/disputes.xlsx"
ROUNDS = 2


def edit_list(campaign, verdicts, change, **form):
    listed = pd.read_csv(campaign.decide(verdicts, "mine.csv"), dtype=str, keep_default_na=False)
    change(listed).to_csv("mine.csv", index=False, **form)
    return ["mine.csv"]


def edit_sheet(campaign, change):
    """Change the rows of one annotator's sheet, and return the file's name."""
    path = Path("sheets", f"{campaign.random.choice(campaign.scores.columns)}.xlsx")
    book = load_workbook(path)
    change(list(book["Pairs"].iter_rows(min_row=2)))
    book.save(path)
    return path.name


# Ways of working that are no mistakes. Each saves the decisions, and returns the files to give.
def in_place(campaign, verdicts):
    return [campaign.decide(verdicts, campaign.random.choice([CSV, XLSX]))]


def two_adjudicators(campaign, verdicts):
    items = list(verdicts.items())
    return [campaign.decide(dict(items[:2]), "ida.xlsx"), campaign.decide(dict(items[1:]))]


def whole_rows_sorted(campaign, verdicts):
    return edit_list(campaign, verdicts, lambda listed: listed.sort_values("text_b"))


def decided_rows_alone(campaign, verdicts):
    return edit_list(campaign, verdicts, lambda listed: listed[listed["new score"] != ""])


def saved_in_a_german_spreadsheet(campaign, verdicts):
    def with_commas(listed):
        return listed.replace(r"^(\d)\.(\d+)$", r"\1,\2", regex=True)

    return edit_list(campaign, verdicts, with_commas, sep=";", encoding="utf-8-sig")


def late_annotator(campaign, verdicts):
    files = in_place(campaign, verdicts)
    campaign.add_annotator(f"aaron {len(campaign.scores.columns)}")  # whose lines then come first
    return files


# Mistakes. Each also returns the name that a message must hold.
def some_columns_sorted(campaign, verdicts):
    def sort(listed):
        columns = ["id"] if campaign.random.random() < 0.25 else ["id", "text_a", "text_b"]
        listed[columns] = listed[columns].sort_values("id").to_numpy()
        return listed

    return edit_list(campaign, verdicts, sort), "mine.csv"


def decisions_sorted_alone(campaign, verdicts):
    def sort(listed):
        return listed.assign(**{"new score": sorted(listed["new score"], reverse=True)})

    more = campaign.fair(campaign.listed()["id"][::3])
    return edit_list(campaign, more | verdicts, sort), "mine.csv"


def typed_in_another_column(campaign, verdicts):
    column = campaign.random.choice(["final", "mean", "reason"])
    off_the_mean = dict.fromkeys(verdicts, 0.01)
    return [campaign.decide(off_the_mean, column=column)], "disputes.csv"


def no_score(campaign, verdicts):
    typed = dict.fromkeys(verdicts, str(campaign.random.choice(["yes", "45", "2.5.", "x", "?"])))
    return [campaign.decide(typed, "mine.xlsx")], "mine.xlsx"


def unquoted_comma(campaign, verdicts):
    path = Path(campaign.decide(dict.fromkeys(verdicts, "COMMA"), "mine.csv"))
    path.write_text(path.read_text("utf-8").replace("COMMA", "2,5"), "utf-8")
    return [path], "mine.csv"


def flag_forgotten(campaign, verdicts):
    return [], Path(*in_place(campaign, verdicts)).name


def earlier_rounds_left_out(campaign, verdicts):
    return edit_list(campaign, verdicts, lambda rows: rows[rows["id"].isin(verdicts)]), XLSX


def adjudicators_differ(campaign, verdicts):
    other = dict.fromkeys(verdicts, 0.25)
    return [campaign.decide(other, "ida.csv"), campaign.decide(verdicts, "max.csv")], "ida.csv"


def sheet_sorted_without_its_scores(campaign, verdicts):
    def shuffle(rows):
        scores = campaign.random.permutation([row[3].value for row in rows])
        for row, score in zip(rows, scores, strict=True):
            row[3].value = score

    # A list of ids alone has no scores to check, so only the sheet can show the mistake.
    files = edit_list(campaign, verdicts, lambda listed: listed[["id", "new score"]])
    return files, edit_sheet(campaign, shuffle)


def mistyped(campaign, score):
    def mistype(rows):
        rows[campaign.random.integers(len(rows))][3].value = score

    return edit_sheet(campaign, mistype)


def score_off_the_scale(campaign, verdicts):
    return in_place(campaign, verdicts), mistyped(campaign, 44)


def sentence_edited(campaign, verdicts):
    def reword(rows):
        rows[campaign.random.integers(len(rows))][1].value += " Indeed."

    return in_place(campaign, verdicts), edit_sheet(campaign, reword)


def sheet_sent_twice(campaign, verdicts):
    shutil.copy("sheets/bo.xlsx", "sheets/bo_final.xlsx")
    return in_place(campaign, verdicts), "bo_final.xlsx"


WAYS = [
    in_place,
    two_adjudicators,
    whole_rows_sorted,
    decided_rows_alone,
    saved_in_a_german_spreadsheet,
    late_annotator,
]
MISTAKES = [
    some_columns_sorted,
    decisions_sorted_alone,
    typed_in_another_column,
    no_score,
    unquoted_comma,
    flag_forgotten,
    earlier_rounds_left_out,
    adjudicators_differ,
    sheet_sorted_without_its_scores,
    score_off_the_scale,
    sentence_edited,
    sheet_sent_twice,
]


def new_verdicts(campaign):
    still_open = campaign.listed().query("`new score` == ''")["id"].tolist()
    items = campaign.random.choice(still_open, campaign.random.integers(3, 6), replace=False)
    return campaign.fair(map(str, items[1:])) | {str(items[0]): "drop"}


def restore(files):
    for path in Path().rglob("*"):
        if path.is_file():
            path.unlink()
    for path, content in files.items():
        path.write_bytes(content)


@pytest.mark.parametrize("seed", range(len(MISTAKES)))
def test_a_campaign_ends_in_the_true_gold_file_or_a_message(new_campaign, gold_alone, seed):
    campaign, settled = new_campaign(seed=seed, size=40), {}
    assert campaign.run()[0] == 0
    campaign.assert_gold(settled)
    for round_number in range(ROUNDS):
        verdicts, before = new_verdicts(campaign), campaign.files()
        # Every mistake has its turn once there are decisions to lose; the others are drawn.
        mistake = (
            MISTAKES[seed % len(MISTAKES)]
            if round_number == 1
            else campaign.random.choice(MISTAKES)
        )
        files, at_fault = mistake(campaign, verdicts)
        code, printed = campaign.run(*files)
        messages = [line for line in printed.splitlines() if code or line.startswith("Warning")]
        if not any(at_fault in line for line in messages):
            assert code == 0, (mistake.__name__, printed)
            campaign.assert_gold(settled | verdicts)

        restore(before)
        way = campaign.random.choice(WAYS)
        code, printed = campaign.run(*way(campaign, verdicts))
        assert code == 0 and "Warning" not in printed, (way.__name__, printed)
        settled |= verdicts
        campaign.assert_gold(settled)
        assert f"Decisions: {len(settled)} " in printed
