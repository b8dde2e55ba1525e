import shlex
import textwrap
from pathlib import Path

import pandas as pd
import pytest
from openpyxl import load_workbook

from pairsim import align, load_corpus, read_pairs, read_ratings
from pairsim.tools.commands.cli import main


@pytest.fixture
def pairs(tmp_path, monkeypatch):
    """Two texts in the current folder: one hard-wrapped, one with a sentence a line."""
    monkeypatch.chdir(tmp_path)
    pairs = load_corpus("sample-fr-parallel")[["text_a", "text_b"]]
    (tmp_path / "a.txt").write_text(textwrap.fill(" ".join(pairs.text_a[:30])), "utf-8")
    (tmp_path / "b.txt").write_text("\r\n".join(pairs.text_b[:30]), "utf-16")
    return pairs


def mine(*flags, texts=("a.txt", "b.txt")):
    return main(["mine", *texts, "--out", "out", "--language", "fr", *flags])


def fill_in_sheets(folder):
    for shift, path in enumerate(sorted(folder.glob("out/sheets/*.xlsx"))):
        book = load_workbook(path)
        for number, row in enumerate(book["Pairs"].iter_rows(min_row=2)):
            row[3].value = (number + shift) % 6
        book.save(path)


def test_two_texts_give_candidates_and_sheets(pairs, tmp_path, capsys):
    assert mine("--sheets", "2", "--size", "12") == 0
    said = capsys.readouterr().out
    assert "30 sentences, read as hard-wrapped text" in said and "one sentence a line" in said
    candidates = pd.read_csv("out/candidates.csv")
    assert list(candidates) == ["id", "text_a", "text_b", "similarity"]
    assert len(candidates.merge(pairs)) >= 27
    first, second = (
        pd.read_excel(path, engine="calamine") for path in tmp_path.glob("out/sheets/*.xlsx")
    )
    assert len(first.merge(second).merge(candidates)) == 12


def test_examples_are_the_pairs_labelled_as_parallel(pairs, tmp_path, capsys):
    pairs[30:].to_csv("plain.csv", index=False)
    wrong = pairs[30:].assign(text_b=list(pairs.text_b[:18]), label="no")
    pd.concat([wrong, pairs[30:].assign(label="yes")]).to_csv("labelled.csv", index=False)
    wrong.to_csv("wrong.csv", index=False)
    assert mine("--examples", "plain.csv") == 0
    expected = pd.read_csv("out/candidates.csv")
    assert mine("--examples", "labelled.csv") == 0
    assert "probability" in expected and pd.read_csv("out/candidates.csv").equals(expected)
    assert mine("--examples", "wrong.csv") == 1
    assert "wrong.csv: no pair is labelled as parallel" in capsys.readouterr().err


def test_a_sheet_is_never_overwritten(pairs, tmp_path, capsys):
    assert mine("--sheets", "1", "--size", "1000") == 0
    assert "pairs to score, not 1,000" in capsys.readouterr().out
    before = {path: path.read_bytes() for path in tmp_path.glob("out/**/*.*")}
    assert mine("--sheets", "2", texts=("b.txt", "a.txt")) == 1
    assert "annotator_1.xlsx exists" in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.glob("out/**/*.*")} == before


@pytest.mark.parametrize(
    ("first", "flags", "message"),
    [
        (" \n", [], "a.txt: the text is empty"),
        ("Il pleut.\n", [], "same sentences"),
        ("Zzz.", [], "are similar"),
        ("Il pleuvait.", ["--size", "5"], "give --sheets"),
        ("Il pleuvait.", ["--threshold", "50"], "from 0 to 1"),
        ("Il pleuvait.", ["--threshold", "nan"], "from 0 to 1"),
        ("Il pleuvait.", ["--examples", "none.csv"], "none.csv"),
    ],
)
def test_bad_input_gets_a_message_and_writes_nothing(
    tmp_path, monkeypatch, capsys, first, flags, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.txt").write_text(first, "utf-8")
    (tmp_path / "b.txt").write_text("Il pleut.", "utf-8")
    assert mine(*flags) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_two_files_are_aligned_too(pairs):
    assert mine() == 0
    aligned = pd.read_csv("out/aligned.csv")
    assert set(aligned.document) == {"a.txt"}
    assert len(aligned.merge(pairs)) >= 25
    assert mine("--threshold", "0.5") == 0
    assert pd.read_csv("out/aligned.csv").similarity.min() >= 0.5 > aligned.similarity.min()


@pytest.fixture
def documents(tmp_path, monkeypatch):
    """Folders a, in running text, and b, with a sentence a line. One document occurs twice."""
    monkeypatch.chdir(tmp_path)
    sample = load_corpus("sample-documents").documents
    documents = {"007": sample[1], "copy.txt": sample[1], "town/tram.txt": sample[6]}
    for name, texts in documents.items():
        for folder, between, sentences in zip("ab", " \n", texts, strict=True):
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(between.join(sentences), "utf-8")
    return documents


def mine_folders(*flags, folders=("a", "b")):
    return main(["mine", *folders, "--out", "out", *flags])


def test_folders_are_paired_by_name(documents, tmp_path, capsys):
    for name in ("a/lonely.txt", "b/town/other.txt", "a/.DS_Store", "b/.DS_Store"):
        (tmp_path / name).write_bytes(b"\0")
    assert mine_folders() == 0
    said = capsys.readouterr().out
    assert "lonely.txt is left out" in said and "other.txt is left out" in said
    aligned = pd.read_csv("out/aligned.csv")
    pd.testing.assert_frame_equal(aligned.drop(columns="id"), align(documents))
    ids = aligned.groupby("document").id.apply(list)
    assert ids["007"] == ids["copy.txt"]
    for row in pd.read_csv("out/candidates.csv").itertuples():
        a, b = documents[row.document]
        assert row.text_a in a and row.text_b in b


def test_sheets_hold_each_aligned_pair_once_and_come_back_with_its_document(documents, tmp_path):
    assert mine_folders("--sheets", "2") == 0
    fill_in_sheets(tmp_path)
    scored = read_ratings("out/sheets").pairs
    expected = pd.read_csv("out/aligned.csv").query("text_a != text_b").drop_duplicates("id")
    columns = ["id", "document", "text_a", "text_b"]
    assert sorted(scored[columns].to_numpy().tolist()) == sorted(
        expected[columns].to_numpy().tolist()
    )


def test_sheets_can_be_drawn_from_the_candidates(documents):
    assert mine_folders("--sheets", "1", "--size", "30", "--draw-from", "candidates") == 0
    sheet = pd.read_excel("out/sheets/annotator_1.xlsx", engine="calamine")
    assert len(sheet) == sheet.id.isin(pd.read_csv("out/candidates.csv").id).sum() == 30


def test_accents_in_names_match_however_they_are_stored(documents, tmp_path):
    (tmp_path / "a/copy.txt").rename(tmp_path / "a/caf\u00e9.txt")
    (tmp_path / "b/copy.txt").rename(tmp_path / "b/cafe\u0301.txt")
    assert mine_folders() == 0
    assert "caf\u00e9.txt" in set(pd.read_csv("out/aligned.csv").document)


def test_every_bad_file_is_named_and_nothing_is_written(documents, tmp_path, capsys):
    (tmp_path / "a/007").write_bytes(b"")
    (tmp_path / "b/007").write_bytes(b"%PDF-1.7")
    (tmp_path / "b/copy.txt").unlink()
    (tmp_path / "b/copy.txt").symlink_to("gone.txt")
    assert mine_folders() == 1
    said = capsys.readouterr().err
    for cause in ("007: the text is empty", "007: this is a PDF", "copy.txt: No such file"):
        assert cause in said
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("folders", "flags", "message"),
    [
        (("a", "b/007"), [], "is a file; give two files or two folders"),
        (("none", "b"), [], "none does not exist"),
        (("a", "a/../a"), [], "the same folder"),
        (("a", "b/town"), [], "nothing is paired"),
        (("a", "b"), ["--sheets", "1", "--threshold", "1"], "sheets would be empty"),
        (("a", "b"), ["--draw-from", "aligned"], "give --sheets"),
    ],
)
def test_folders_that_cannot_serve(documents, tmp_path, capsys, folders, flags, message):
    assert mine_folders(*flags, folders=folders) == 1
    assert message in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_the_next_command_carries_the_language(pairs, capsys):
    assert mine("--sheets", "2") == 0
    *_, sheets, flag, language = shlex.split(capsys.readouterr().out.splitlines()[-1])
    assert Path(sheets).samefile("out/sheets") and (flag, language) == ("--language", "fr")


def test_examples_with_scores_are_refused(pairs, capsys):
    pairs[30:].assign(score=[0, 5, 2.5] * 6).to_csv("scored.csv", index=False)
    assert mine("--examples", "scored.csv") == 1
    assert "scored.csv: its pairs have scores" in capsys.readouterr().err


def test_whatever_is_written_can_be_read(pairs, tmp_path, capsys):
    endless = "La pluie tombe sur le toit et " * 1200
    for name, texts in (("a.txt", pairs.text_a), ("b.txt", pairs.text_b)):
        (tmp_path / name).write_text("\n".join([*texts[:30], f"{endless}{name}."]), "utf-8")
    assert mine("--sheets", "2", "--size", "1000", "--read-as", "lines") == 0
    assert "characters or more" in capsys.readouterr().out
    fill_in_sheets(tmp_path)
    assert len(read_ratings("out/sheets").pairs) > 100
    assert len(read_pairs("out/aligned.csv")) >= 25
