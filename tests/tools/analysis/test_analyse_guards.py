"""What the command refuses, and what it leaves alone."""

import pytest

from pairsim import DataError
from pairsim.tools.analysis import run
from pairsim.tools.analysis.inputs import Inputs
from pairsim.tools.commands.cli import main


def rows(header, *tails, count=12):
    body = (f"first {n},second {n},{tails[n % len(tails)]}\n" for n in range(count))
    return f"text_a,text_b,{header}\n" + "".join(body)


LABELS = rows("label", 0, 1)


@pytest.fixture
def refusal(tmp_path, monkeypatch, capsys):
    """The message for a file, after checking that the folder is as it was."""

    def half_run(cells, variables):
        raise DataError("the notebook started")

    def refusal(text, *flags, name="mine.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        assert main(["analyse", name, "--out", ".", *flags]) == 1
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
        (message,) = capsys.readouterr().err.splitlines()
        return message

    monkeypatch.setattr(run, "run_here", half_run)
    monkeypatch.chdir(tmp_path)
    return refusal


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (rows("label", 1), [], "single class"),
        (rows("score", 2.5), [], "no variation"),
        (rows("label", 0, 1, count=6), [], "takes 10 distinct pairs, and the file has 6"),
        (rows("label", 0, 1, 1, 1), [], "takes 5 pairs labelled 0, and the file has 3"),
        (rows("label", 0, "maybe"), [], "mine.csv, line 3"),
        (rows("comment", "x"), [], "no labels or scores"),
        (rows("label,score", "0,1.5", "1,4"), [], "--label or --score"),
        (rows("label,Ana,Bo", "0,0,1", "1,1,1"), [], "--label or --annotators"),
        (LABELS, ["--language", "English"], "ISO code"),
        (LABELS, ["--test", "absent.csv"], "absent.csv: no such file"),
        (LABELS, ["--vectors", "."], "not a regular file"),
        (LABELS, ["--where", "label=2"], "only '0', '1'"),
        (LABELS, ["--where", "label=1", "--where", "label=0"], "twice"),
        (LABELS, ["--out", "mine.csv/report"], "Cannot write"),
        ("Ana,Bo\n1,2\n", ["--predict", "mine.csv"], "need its sentences"),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_bad_input_is_refused_before_the_notebook_starts(refusal, text, flags, message):
    assert message in refusal(text, *flags)


def test_a_failed_notebook_leaves_nothing(refusal):
    assert "mine.csv could not be analysed: the notebook started" in refusal(LABELS)


def test_the_input_is_never_overwritten(refusal):
    assert "is an input" in refusal(LABELS, name="errors.csv")


def test_another_file_is_never_overwritten(refusal, tmp_path):
    (tmp_path / "report.html").write_text("mine", encoding="utf-8")
    assert "not written by pairsim" in refusal(LABELS)


@pytest.mark.parametrize(
    ("text", "options", "kind"),
    [
        (rows("label,annotator", "0,Ana", "1,Bo"), {}, "labels"),
        (rows("label,length", "0,31", "1,52"), {}, "labels"),
        (rows("label,score", "0,1.5", "1,4"), {"score": "score"}, "scores"),
        (rows("label", 0.5, 4), {"score": "label"}, "scores"),
        (rows("mean", 0.5, 4), {}, "scores"),
        (rows("label,A1,A2", "0,0,1", "1,1,1"), {}, "ratings"),
        (rows("label,A1,A2", "0,0,1", "1,1,1"), {"label": "A1"}, "labels"),
    ],
    ids=range(7),
)
def test_the_file_decides_the_analysis(tmp_path, text, options, kind):
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    assert Inputs(None, tmp_path / "mine.csv", options=options).kind == kind


def test_a_second_file_may_have_a_layout_of_its_own(tmp_path):
    first, second = tmp_path / "first.csv", tmp_path / "second.csv"
    first.write_text(LABELS.replace("text_a,text_b,label", "x,y,z"), encoding="utf-8")
    second.write_text("label,sentence2,sentence1\n1,b,a\n", encoding="utf-8")
    options = {"text_a": "x", "text_b": "y", "label": "z"}
    inputs = Inputs(None, first, test=second, predict=first, options=options)
    assert inputs.plan.test.to_numpy().tolist() == [["a", "b", 1, 2]]
    assert len(inputs.unlabelled) == 12
