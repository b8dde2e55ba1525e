"""Rounds of adjudication, and the mistakes that people make in a list. Annotators are simulated."""

import shlex
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from pairsim import DataError
from pairsim.tools.analysis import run
from pairsim.tools.analysis.dispute_list import dispute_files
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.analysis.pooling import disputes, gold
from pairsim.tools.commands.cli import main
from pairsim.tools.folders import SharedFolder

CSV, XLSX = "report/disputes.csv", "report/disputes.xlsx"
AS_IS = ["--no-models", "--as-is"]


@pytest.fixture
def campaign(new_campaign, gold_alone):
    """After its first report. `ids` are those of the disputes, in their order."""
    campaign = new_campaign()
    code, printed = campaign.run()
    assert code == 0 and "Warning" not in printed
    campaign.ids = campaign.listed()["id"].tolist()
    return campaign


@pytest.mark.parametrize("path", [CSV, XLSX, "mine.csv", "mine.xlsx"])
def test_a_second_round_keeps_the_first(campaign, path):
    first, second = campaign.fair(campaign.ids[:10]), campaign.fair(campaign.ids[10:15])
    assert campaign.run(campaign.decide(first, path))[0] == 0
    code, printed = campaign.run(campaign.decide(second, path))
    assert code == 0 and "Decisions: 15 " in printed and "Warning" not in printed
    campaign.assert_gold(first | second)


def test_two_files_both_apply_and_a_conflict_names_both(campaign):
    one, two, three = campaign.ids[:3]
    campaign.decide({one: 1, two: 2}, "ida.csv")
    assert campaign.run("ida.csv", campaign.decide({two: 2, three: 3}, "max.xlsx"))[0] == 0
    campaign.assert_gold({one: 1, two: 2, three: 3})
    code, printed = campaign.run("ida.csv", campaign.decide({two: 5}, "max.xlsx"))
    assert code == 1
    assert all(part in printed for part in (two, "2 in ida.csv, line 3", "5 in max.xlsx"))


def test_a_run_stops_before_it_drops_a_decision(campaign):
    one, two = campaign.ids[:2]
    campaign.decide({two: 2}, "max.csv")
    campaign.run(campaign.decide({one: "drop"}, "ida.csv"))
    for files in ([], ["max.csv"], [campaign.decide({one: "", two: 2}, "emptied.csv")]):
        code, printed = campaign.run(*files)
        assert code == 1 and "would drop" in printed and XLSX in printed
    assert campaign.run("max.csv", XLSX)[0] == 0
    campaign.assert_gold({one: "drop", two: 2})


def test_a_report_of_another_kind_does_not_remove_decisions(campaign, english_sample, capsys):
    campaign.run(campaign.decide({campaign.ids[0]: 1}))
    english_sample.to_csv("pairs.csv", index=False)
    assert main(["analyse", "pairs.csv", "--out", "report"]) == 1
    assert "another item" in capsys.readouterr().err


@pytest.mark.parametrize("given", [[], [CSV], [XLSX]])
def test_two_edited_lists_get_one_message_with_the_whole_command(campaign, given):
    first, second, third = ({item: 2} for item in campaign.ids[:3])
    campaign.run(campaign.decide(first))
    campaign.decide(second, CSV)
    campaign.decide(third, XLSX)
    flags = ["--no-models", "--missing", "no idea", "skip", "--seed", "0"]
    code, printed = campaign.run(*given, flags=flags)
    _, *command = shlex.split(printed.splitlines()[-1])
    assert code == 1 and {*flags} < {*command} and main(command) == 0
    campaign.assert_gold(first | second | third)


def test_a_withdrawn_decision_does_not_come_back_with_its_old_list(campaign):
    one, two = campaign.ids[:2]
    campaign.run(campaign.decide({one: 1, two: 2}, "round1.csv"))
    campaign.run(campaign.decide({two: "undo"}, "round2.csv"))
    for later in ("round2.csv", CSV, XLSX):
        code, printed = campaign.run("round1.csv", later)
        assert code == 1 and "2 in round1.csv" in printed and f"undo in {later}" in printed
    campaign.assert_gold({one: 1})


@pytest.mark.parametrize("others", [[], ["ida.csv"]])
def test_a_list_that_was_never_saved_is_refused(campaign, others):
    campaign.decide({campaign.ids[0]: 1}, "ida.csv")
    code, printed = campaign.run(*others, XLSX)
    assert code == 1 and f"{XLSX} holds no decision" in printed


@pytest.mark.parametrize("ascending", [True, False])
@pytest.mark.parametrize("path", ["ida.csv", "ida.xlsx"])
def test_the_decisions_sorted_alone_are_refused(campaign, path, ascending):
    decided = campaign.fair(campaign.ids[::2])
    column = pd.Series(decided).sort_values(ascending=ascending)
    code, printed = campaign.run(
        campaign.decide(dict(zip(campaign.ids, column, strict=False)), path)
    )
    assert code == 1 and "sorted alone" in printed and "--as-is" in printed
    assert campaign.run(path, flags=AS_IS, out="meant")[0] == 0
    listed = pd.read_csv(campaign.decide(decided, "whole.csv"))
    listed.sort_values("new score", ascending=ascending).to_csv("whole.csv", index=False)
    assert campaign.run("whole.csv")[0] == 0
    campaign.assert_gold(decided)


def test_many_decisions_outside_their_pairs_scores_need_reasons(campaign):
    scores = campaign.fair(campaign.ids).values()
    moved = dict(zip(campaign.ids[1:], scores, strict=False))
    code, printed = campaign.run(campaign.decide(moved))
    assert code == 1 and "outside its pair's own scores" in printed
    assert campaign.run(campaign.decide(dict.fromkeys(moved, "meant"), column="reason"))[0] == 0
    campaign.assert_gold(moved)


def test_a_folder_whose_gold_file_alone_has_the_decisions(campaign):
    """As the second release left it: its list of disputes was always written empty."""
    empty, decided = Path(CSV).read_bytes(), {campaign.ids[0]: 1}
    campaign.run(campaign.decide(decided, "lost.csv"))
    Path(XLSX).unlink()
    Path(CSV).unlink()
    SharedFolder(Path("report"), "analyse").write({"disputes.csv": empty})
    campaign.decide(more := {campaign.ids[1]: 2})
    code, printed = campaign.run(CSV)
    assert code == 1 and "--adjudicated" in printed and "gold.csv" in printed
    assert campaign.run(CSV, "report/gold.csv")[0] == 0
    campaign.assert_gold(decided | more)


def test_a_late_annotator_gives_a_fresh_list_with_the_decisions_kept(campaign):
    decided = dict.fromkeys(campaign.ids[:3], 2.5)
    typed = Path(campaign.decide(decided)).read_bytes()
    campaign.add_annotator("dora")
    code, printed = campaign.run(CSV)
    assert code == 0 and "Warning" not in printed
    campaign.assert_gold(decided)
    listed = campaign.listed().set_index("id")
    assert set(listed.index) == set(campaign.scores.query("~(anna == bo == carl == dora)").index)
    assert "dora" in listed and set(listed["new score"][list(decided)]) == {"2.500000"}
    assert Path("report/adjudicated/disputes-1.csv").read_bytes() == typed


def test_a_decision_can_be_changed_or_withdrawn_and_the_old_one_stays_on_file(campaign):
    one, two = campaign.ids[:2]
    campaign.run(campaign.decide({one: 1, two: 2}, "ida.csv"))
    before = Path(XLSX).read_bytes()
    code, printed = campaign.run(campaign.decide({one: 4, two: "undo"}, "ida.csv"))
    assert code == 0 and f"{one} changes from 1 to 4" in printed and "1 withdrawn" in printed
    campaign.assert_gold({one: 4})
    assert Path("report/adjudicated/disputes-1.xlsx").read_bytes() == before


def test_a_decision_and_its_reason_outlast_the_dispute(campaign):
    item = campaign.ids[-1]
    campaign.decide({item: 0})
    campaign.run(campaign.decide({item: "- other dates"}, column="reason"))
    campaign.scores.loc[item] = campaign.scores.loc[item].median()
    for name, scores in campaign.scores.items():
        campaign.fill_sheet(name, scores)
    assert campaign.run(CSV, flags=AS_IS)[0] == 0  # several of its scores have changed
    assert campaign.run(CSV)[0] == 0
    campaign.assert_gold({item: 0})
    assert campaign.listed().iloc[-1][["id", "reason"]].tolist() == [item, "'- other dates"]


def test_one_corrected_score_is_told_and_the_decision_stands(campaign):
    item = campaign.ids[0]
    campaign.decide({item: 1})
    campaign.scores.loc[item, "bo"] = abs(campaign.scores.loc[item, "bo"] - 0.5)
    campaign.fill_sheet("bo", campaign.scores["bo"])
    code, printed = campaign.run(CSV)
    assert code == 0 and "1 of them beside a score or sentence that has changed" in printed
    campaign.assert_gold({item: 1})


def test_renamed_sheets_are_no_mistake_and_sorting_is_still_found(campaign):
    campaign.decide(decided := campaign.fair(campaign.ids[:5]), "ida.csv")
    for name in campaign.scores:
        Path(f"sheets/{name}.xlsx").rename(f"sheets/dr {name}.xlsx")
    code, printed = campaign.run("ida.csv")
    assert code == 0 and "Warning" not in printed and "not used: anna, bo, carl" in printed
    campaign.assert_gold(decided)
    listed = pd.read_csv("ida.csv")
    listed[["id", "text_a", "text_b"]] = listed[["id", "text_a", "text_b"]].to_numpy()[::-1]
    listed.to_csv("ida.csv", index=False)
    assert "wrong pairs" in campaign.run("ida.csv")[1]


@pytest.mark.parametrize("rows_kept", [10, 99])
@pytest.mark.parametrize(
    "columns", [["id"], ["id", "text_a", "text_b"], ["line", "id", "text_a", "text_b", "document"]]
)
def test_columns_sorted_alone_are_refused(campaign, columns, rows_kept):
    listed = pd.read_csv(campaign.decide(campaign.fair(campaign.ids[:10]), "ida.csv"))
    listed[columns] = listed[columns].sort_values("id").to_numpy()
    listed.head(rows_kept).to_csv("ida.csv", index=False)
    code, printed = campaign.run("ida.csv")
    assert code == 1 and "ida.csv, line" in printed and "sorted" in printed


@pytest.mark.parametrize("column", ["final", "mean", "reason", "anna", "comments"])
@pytest.mark.parametrize("others", [0, 1])
def test_a_decision_in_another_column_is_refused(campaign, column, others):
    campaign.decide(dict.fromkeys(campaign.ids[5 : 5 + others], 1))
    code, printed = campaign.run(campaign.decide({campaign.ids[0]: 4.25}, column=column))
    assert code == 1 and "line 2: a decision seems to be typed in another column" in printed
    if others:
        assert "--as-is" in printed and campaign.run(CSV, flags=AS_IS)[0] == 0
        campaign.assert_gold({campaign.ids[5]: 1})


@pytest.mark.parametrize("first", [0, 10])
def test_dropping_five_disputes_and_giving_ten_the_same_score_is_no_mistake(campaign, first):
    ids = campaign.ids[first:]
    decided = dict.fromkeys(ids[:5], "drop") | dict.fromkeys(ids[5:15], 2.5)
    assert campaign.run(campaign.decide(decided, XLSX))[0] == 0
    campaign.assert_gold(decided)


def test_columns_of_the_adjudicators_own_are_passed_over(campaign):
    decided = campaign.fair(campaign.ids[:6])
    listed = pd.read_csv(campaign.decide(decided))
    listed.insert(5, "priority", listed.index % 3 + 1)
    listed = listed.assign(round=1, checked="yes", minutes=listed["new score"].notna() * 7)
    listed.to_csv(CSV, index=False)
    code, printed = campaign.run(CSV)
    assert code == 0 and "not used: checked, minutes, priority, round" in printed
    assert "has changed since" not in printed
    campaign.assert_gold(decided)


def test_sheets_named_like_versions_are_annotators(campaign):
    for number, name in enumerate(campaign.scores, 1):
        Path(f"sheets/{name}.xlsx").rename(f"sheets/V{number}.xlsx")
    assert campaign.run()[0] == 0 and {"V1", "V2", "V3"} < set(campaign.listed())
    assert campaign.run(campaign.decide(decided := campaign.fair(campaign.ids[:6])))[0] == 0
    campaign.assert_gold(decided)


def test_a_decision_above_every_score_is_told_the_scale_flag(tmp_path):
    ratings, decided = "id,A1,A2\nx,0,2\ny,4,3\n", "id,new score\ny,5\n"
    with pytest.raises(DataError, match="not on the scale .* --scale 0 5$"):
        inputs_of(tmp_path, ratings, decided)
    assert inputs_of(tmp_path, ratings, decided, scale=(0, 5)).decisions.to_dict() == {1: 5}


def test_a_list_that_is_open_in_excel_leaves_the_report_whole(campaign, monkeypatch):
    rename = Path.rename

    def as_on_windows(path, target):
        if path.name == "disputes.xlsx":
            raise PermissionError(13, "The file is used by another process")
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", as_on_windows)
    code, printed = campaign.run(campaign.decide({campaign.ids[0]: 1}, XLSX))
    assert code == 1 and "disputes.xlsx (The file is used" in printed and "close it" in printed


def test_a_run_does_not_undo_another_that_ended_first(campaign, monkeypatch):
    report = run.report_files

    def slow_report(*arguments):
        monkeypatch.setattr(run, "report_files", report)
        assert campaign.run(campaign.decide(decided, "ida.csv"))[0] == 0
        return report(*arguments)

    decided = {campaign.ids[0]: 1}
    monkeypatch.setattr(run, "report_files", slow_report)
    monkeypatch.setattr(campaign, "files", dict)
    code, printed = campaign.run()
    assert code == 1 and "another run" in printed
    campaign.assert_gold(decided)


def test_a_list_saved_under_another_name_is_not_forgotten(campaign):
    one, two, three = campaign.ids[:3]
    Path("report/notes.csv").write_text("to do\nnothing\n", "utf-8")
    campaign.run(campaign.decide({one: 1}, "ida.csv"))
    for verdicts, copy in [({two: 2}, "ida.xlsx"), ({three: 3}, "report/round 2.csv")]:
        campaign.decide(verdicts, copy)
        code, printed = campaign.run("ida.csv", XLSX)
        assert code == 1 and campaign.follow(printed) == 0
    campaign.assert_gold({one: 1, two: 2, three: 3})
    # Once it has been applied, the copy does not stop a later change.
    assert campaign.run(campaign.decide({three: 4}))[0] == 0
    campaign.assert_gold({one: 1, two: 2, three: 4})


@pytest.mark.parametrize("has_ids", [True, False])
def test_sentences_that_an_encoding_damaged_still_match(tmp_path, has_ids):
    rows = ["id,text_a,text_b,A1,A2", "x,Да ≤ нет,Это так,1,2", "y,Жук ≥ 2,Или нет…,4,3"]
    if not has_ids:
        rows = [row.partition(",")[2] for row in rows]
    decided = f"{rows[0]},new score\n{rows[2]},3.5\n".encode("cp1252", "replace").decode("cp1252")
    assert inputs_of(tmp_path, "\n".join(rows), decided).decisions.to_dict() == {1: 3.5}


@pytest.mark.parametrize("typed", ["yes", "true", "7", "-1", "2,5", "02. Mai", "=D2"])
def test_what_is_no_score_is_refused_with_its_line(campaign, typed):
    header, first, *rest = Path(CSV).read_text("utf-8-sig").splitlines()
    Path("ida.csv").write_text("\n".join([header, first[:-2] + typed, *rest]), "utf-8")
    code, printed = campaign.run("ida.csv")
    assert code == 1 and "ida.csv, line 2" in printed


def test_a_score_cut_at_its_comma_is_refused_beside_an_empty_column(campaign):
    Path("ida.csv").write_text(f"id,new score,\n{campaign.ids[0]},2,5\n", "utf-8")
    assert "2,5 was cut in two" in campaign.run("ida.csv")[1]


def test_every_tab_with_decisions_is_read_and_the_others_are_named(campaign):
    one, two = campaign.ids[:2]
    with pd.ExcelWriter("tabs.xlsx") as book:
        pd.DataFrame({"to": ["do"], "by": ["May"]}).to_excel(book, sheet_name="Plan", index=False)
        for name, item in {"Ida": one, "Max": two}.items():
            tab = pd.DataFrame({"ID": [item], "New Score": [2]})
            tab.to_excel(book, sheet_name=name, index=False)
    code, printed = campaign.run("tabs.xlsx")
    assert code == 0 and "sheet 'Plan': not used" in printed and "--sheet" not in printed
    campaign.assert_gold({one: 2, two: 2})


def test_a_list_saved_during_the_run_is_not_replaced(campaign, monkeypatch, capsys):
    report = run.report_files

    def slow_report(*arguments):
        files = report(*arguments)
        campaign.decide({campaign.ids[1]: 2})
        return files

    monkeypatch.setattr(run, "report_files", slow_report)
    monkeypatch.setattr(campaign, "files", dict)
    code, printed = campaign.run(campaign.decide({campaign.ids[0]: 1}))
    assert code == 1 and "saved again" in printed
    assert campaign.listed()["new score"].tolist()[:2] == ["1", "2"]


def test_the_workbook_is_made_for_the_job(campaign):
    item = campaign.ids[0]
    campaign.fill_sheet("bo", campaign.scores["bo"], {item: "=unsure"})
    campaign.run()
    sheet = load_workbook(XLSX)["Disputes"]
    first = {name.value: cell for name, cell in zip(sheet[1], sheet[2], strict=True)}
    assert first["comments"].value == "bo: =unsure" == campaign.listed()["comments"][0]
    assert list(first)[:5] == ["id", "text_a", "text_b", "new score", "reason"]
    assert sum(sheet.column_dimensions[letter].width for letter in "ABCDE") < 130  # a laptop's
    assert sheet.auto_filter.ref == sheet.dimensions
    assert first["text_a"].alignment.wrap_text and first["document"].value.startswith("text")
    (rule,) = sheet.data_validations.dataValidation
    assert first["new score"].coordinate in rule.sqref and "4.5,5,drop" in rule.formula1
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]


def inputs_of(folder, ratings, decided, **options):
    (folder / "ratings.csv").write_text(ratings, encoding="utf-8")
    (folder / "decided.csv").write_text(decided, encoding="utf-8")
    return Inputs(None, folder / "ratings.csv", adjudicated=folder / "decided.csv", options=options)


@pytest.mark.parametrize(
    ("rows", "outcome"),
    [
        ("id,new score\n7,2\n=x,\n", {0: 2}),
        ("id,new score\n'=x,1.5\n", {1: 1.5}),
        ("line,new score\n4,3\n", {2: 3}),
        ("Round 2\nid;new score\nz;2,5\n7;Drop\n", {2: 2.5, 0: "drop"}),
        ("id,text_a,text_b,new score\nz,,g,2\n", {2: 2}),
        ("", "empty|no decision"),
        ("id,new score\n8,2\n", "line 2: no scored items have"),
        ("id,new score\n007,2\n7,3\n", "2 in .*line 2, and 3 in .*line 3"),
        ("id,new score\n007,high\n", "line 2: the new score 'high'"),
        ("id,text_a,text_b,new score\n007,c d,b,2\n", "line 2: .* sentences or scores are not"),
        ("id,score\n007,2\n", "no decision"),
        ("id,new score,New score\n007,2,3\n", "two columns"),
        ("id,new score\n007,?\n", "no decision"),
    ],
)
def test_new_scores_find_their_items_or_are_refused(tmp_path, rows, outcome):
    ratings = "id,text_a,text_b,A1,A2\n007,a,b,1,2\n=x,c d,e,1,3\nz,f,g,4,3\n"
    if isinstance(outcome, dict):
        assert inputs_of(tmp_path, ratings, rows).decisions.to_dict() == outcome
    else:
        with pytest.raises(DataError, match=outcome):
            inputs_of(tmp_path, ratings, rows)


def test_the_encoding_given_applies_to_the_decisions(tmp_path):
    ratings, decided = tmp_path / "ratings.csv", tmp_path / "decided.csv"
    ratings.write_text("id,A1,A2\nx,1,2\ny,4,3\n", "utf-8")
    decided.write_text("id,reason,new score\nx,příliš žluté,2\n", "cp1250")
    inputs = Inputs(None, ratings, adjudicated=decided, options={"encoding": "cp1250"})
    listed = disputes(inputs.campaign, inputs.adjudication)
    assert not inputs.warnings() and listed["reason"][0] == "příliš žluté"


def test_without_ids_a_decision_follows_its_sentences_and_not_its_line(tmp_path):
    decided = "line,id,text_a,text_b,A1,A2,new score\n2,1,a b,c d,1,2,4\n"
    reordered = "text_a,text_b,A1,A2\ne f,g h,4,3\na b,c d,1,2\n"
    assert inputs_of(tmp_path, reordered, decided).decisions.to_dict() == {1: 4}


def test_disputes_say_who_gave_which_score(tmp_path):
    ratings = "id,Ana,Bo,Cy\nx,4,5,5\ny,2,2,2\nz,0,5,2\n"
    found = disputes(inputs_of(tmp_path, ratings, "id,new score\nx,5\n").campaign, None)
    assert found[["id", "Ana", "Bo", "new score"]].to_numpy().tolist() == [
        ["z", 0, 5, ""],
        ["x", 4, 5, ""],
    ]


def test_a_crowds_scores_are_checked_in_their_one_cell(tmp_path):
    rows = [f"i{n // 2},w{n},{n % 5}" for n in range(60)]
    ratings = "\n".join(["item,rater,score", *rows])
    decided = "id,scores,new score\ni0,w0: 0; w1: 1,2\n"
    assert inputs_of(tmp_path, ratings, decided).decisions.to_dict() == {0: 2}
    with pytest.raises(DataError, match="wrong pairs"):
        inputs_of(tmp_path, ratings, decided.replace("i0", "i1"))
    widest = disputes(inputs_of(tmp_path, ratings, decided).campaign, None).iloc[0]
    assert widest[["id", "scores", "new score"]].tolist() == ["i2", "w4: 4; w5: 0", ""]


@pytest.mark.parametrize("name", ["disputes.csv", "disputes.xlsx"])
@pytest.mark.parametrize(
    ("low", "high", "options"),
    [("bad", "good", {"order": ["bad", "good"]}), (1, 2, {"positive": "2"}), ("no", "yes", {})],
)
def test_decisions_in_the_users_own_words_are_carried(tmp_path, name, low, high, options):
    ratings = f"id,A1,A2\nx,{low},{high}\ny,{high},{low}\n"
    first = inputs_of(tmp_path, ratings, f"id,new score\nx,{high}\ny,{low}\n", **options)
    listed = disputes(first.campaign, first.adjudication)
    (tmp_path / name).write_bytes(dispute_files(listed, first.campaign.scale)[name])
    second = Inputs(None, tmp_path / "ratings.csv", adjudicated=tmp_path / name, options=options)
    scores = first.campaign.scores
    assert second.decisions.to_dict() == {0: scores["A2"][0], 1: scores["A1"][0]}


def test_models_are_scored_on_the_gold_file(tmp_path):
    rows = [f"p{n},first {n},second {n},{n % 5},{n % 5 + 1},{n % 5 + 0.5}" for n in range(20)]
    ratings = "\n".join(["id,text_a,text_b,A1,A2,mine", "x,a b,c d,0,1,5", *rows])
    inputs = inputs_of(tmp_path, ratings, "id,new score\nx,5\np3,drop\n", compare=["mine"])
    kept = gold(inputs.campaign, inputs.decisions)
    assert inputs.plan.truth.tolist() == inputs.plan.systems["mine"].tolist()
    assert inputs.plan.test["id"].tolist() == kept["id"].tolist()
    assert len(kept) == 20
