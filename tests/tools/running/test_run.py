"""`pairsim run`, on a small project of its own."""

import errno
import gc
import json
import os
import subprocess
import sys
import time
import warnings
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from pairsim.errors import RunError
from pairsim.files import write_text
from pairsim.tools.commands.cli import main
from pairsim.tools.folders import scratch_for
from pairsim.tools.running import selection, staging, study, update
from pairsim.tools.running.execute import NotebookError, execute
from pairsim.tools.running.parameters import parameters_of
from pairsim.tools.running.summary import summarise

DEFAULTS = """data = "auto"
out_dir = None
value = 0.5
flag = True
then = "pass"
name = "msrp"
corpus = "msrp"
C = "svmlight"
seed = 0
folds = 10
vectors = None
show_sentences = False
language = None
fine_tune = False  # takes an hour"""
SAVE = """import sys, pathlib, json
folder = pathlib.Path(out_dir, "results")
folder.mkdir(exist_ok=True)
(folder / "01_t.csv").write_text(f"r,corpus\\n{value},{name}\\n")
record = {"corpora": {name: {}}, "tolerances": {"01_t.csv": 0.01}}
(folder / "01_provenance.json").write_text(json.dumps(record))
print(sys.executable, repr(flag))"""


@pytest.fixture
def project(tmp_path, monkeypatch):
    root = tmp_path / "project"
    (root / "notebooks" / "optional").mkdir(parents=True)
    cells = [new_code_cell(source) for source in (DEFAULTS, SAVE, "exec(then)")]
    cells[0].metadata.tags = ["parameters"]
    cells.append(new_code_cell("print('A real sentence.')", metadata={"tags": ["corpus-text"]}))
    metadata = {"language_info": {"name": "python"}}
    for name in ("01_first", "optional/pretrained_encoders"):
        notebook = new_notebook(cells=cells, metadata=metadata)
        nbformat.write(notebook, root / "notebooks" / f"{name}.ipynb")
    monkeypatch.setattr(study, "ROOT", root)
    monkeypatch.setattr(selection, "NOTEBOOKS", root / "notebooks")
    monkeypatch.setattr(staging, "NOTEBOOKS", root / "notebooks")
    monkeypatch.setattr(update, "ROOT", root)
    monkeypatch.setattr(update, "choose_corpus", lambda name, data: "msrp")
    return root


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def visible(folder):
    """What a run left in a folder, but for the two hidden files that it always keeps."""
    return sorted({path.name for path in folder.iterdir()} - {".gitignore", ".pairsim-run"})


def test_update_then_check(project, tmp_path, capsys, monkeypatch):
    kernel = tmp_path / "kernels" / "python3"  # a registered kernel, which must be passed over
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text('{"argv": ["no-such-python"], "display_name": "Other"}')
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    out = ["--out", str(tmp_path / "out")]
    (project / "results").mkdir()
    (project / "results" / "01_stale.csv").touch()
    assert main(["run", "--update", *out]) == 0
    assert visible(project / "results") == ["01_provenance.json", "01_t.csv"]
    committed = nbformat.read(project / "notebooks" / "01_first.ipynb", 4)
    assert [cell.execution_count for cell in committed.cells] == [1, 2, 3, 4]
    assert committed.cells[1].outputs and committed.cells[3].outputs == []
    assert "papermill" not in json.dumps(committed)

    before = contents(project)
    assert main(["run", "1", "--check", "-p", "flag", "false", *out]) == 0
    assert "1 of 1 numbers match" in capsys.readouterr().out
    executed = nbformat.read(tmp_path / "out" / "notebooks" / "01_first.ipynb", 4)
    assert executed.cells[2].outputs[0].text == f"{sys.executable} False\n"
    assert executed.cells[-1].outputs[0].text == "A real sentence.\n"
    assert "flag = False" in executed.cells[1].source and ".running" not in json.dumps(executed)
    assert contents(project) == before


@pytest.fixture
def run_quickly(project, monkeypatch):
    """`pairsim run`, with a function in place of the kernel. It fails if `then` is given."""

    def execute(source, target, parameters, shared):
        cell = new_code_cell(f"executed with {parameters.get('value')}")
        write_text(target, nbformat.writes(new_notebook(cells=[cell])))
        if "then" in parameters:
            raise NotebookError(f"{source.name} failed, as asked")
        exec(SAVE, parameters_of(source) | parameters)

    monkeypatch.setattr(staging, "execute", execute)
    return lambda out, *arguments: main(["run", *arguments, "--out", str(out)])


@pytest.mark.parametrize(
    ("change", "said"),
    [(["value", "0.6"], "r is 0.6, committed 0.5"), (["name", "msrp-tokenised"], "pairsim fetch")],
)
def test_a_check_fails_on_another_number_or_corpus(run_quickly, project, capsys, change, said):
    assert run_quickly(project / "out") == 0
    (project / "out" / "results").rename(project / "results")
    assert run_quickly(project / "out", "--check") == 0
    assert run_quickly(project / "out", "--check", "-p", *change) == 1
    assert said in "".join(capsys.readouterr())


def test_an_edited_notebook_is_kept_and_an_untouched_one_replaced(run_quickly, tmp_path, capsys):
    folder = tmp_path / "out" / "notebooks"
    for value in ("1", "2"):
        assert run_quickly(folder.parent, "-p", "value", value) == 0
    assert visible(folder) == ["01_first.ipynb"]
    for number in (1, 2):
        (folder / "01_first.ipynb").write_text(f"edit {number}")
        assert run_quickly(folder.parent, "-p", "value", "3") == 0
        assert f"kept as {folder / f'01_first.edited-{number}.ipynb'}" in capsys.readouterr().out
    first, second, newest = (path.read_text() for path in sorted(folder.iterdir()))
    assert (first, second) == ("edit 1", "edit 2") and "executed with 3" in newest


def test_a_notebook_that_no_run_recorded_is_kept(run_quickly, tmp_path):
    write_text(tmp_path / "out" / "notebooks" / "01_first.ipynb", "of an earlier release")
    assert run_quickly(tmp_path / "out") == 0
    assert b"of an earlier release" in contents(tmp_path / "out").values()


@pytest.mark.parametrize("kept", [[], ["failed_01_first.edited-1.ipynb"]])
def test_a_failed_notebook_goes_after_a_success_unless_it_was_edited(run_quickly, tmp_path, kept):
    out = tmp_path / "out"
    assert run_quickly(out, "-p", "then", "fail") == 1
    if kept:
        (out / "failed_01_first.ipynb").write_text("my fix")
    assert run_quickly(out) == 0
    assert visible(out) == [*kept, "notebooks", "results"]


@pytest.mark.parametrize(
    "own_files", [[], ["notebooks/mine.ipynb"], [".gitignore", "results/mine.csv"]]
)
def test_git_sees_the_users_files_and_none_of_the_runs(run_quickly, tmp_path, own_files):
    out = tmp_path / "repository" / "out"
    for name in own_files:
        write_text(out / name, "*.log")
    assert run_quickly(out) == 0
    (out / "notebooks" / "01_first.ipynb").write_text("edited")
    assert run_quickly(out) == 0 and run_quickly(out, "-p", "then", "fail") == 1
    subprocess.run(["git", "init", "-q"], cwd=out.parent, check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], cwd=out)
    assert seen.decode().split() == own_files
    assert all((out / name).read_text().split()[0] == "*.log" for name in own_files)


def test_a_killed_runs_folder_is_cleared_and_no_other(run_quickly, tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    live = f".running-{os.getpid()}-x"
    for name in (f".running-{ended.pid}-x", ".running-notes", live):
        write_text(tmp_path / "out" / name / "results" / "01_t.csv", "half")
    assert run_quickly(tmp_path / "out") == 0
    assert visible(tmp_path / "out") == [live, ".running-notes", "notebooks", "results"]


def test_two_runs_share_a_folder_unless_they_have_a_notebook_in_common(
    run_quickly, tmp_path, capsys
):
    out = tmp_path / "out"
    staging.prepare(out)
    with scratch_for("01_first", out):
        assert run_quickly(out) == 1
    errors = capsys.readouterr().err
    assert (
        f"Another run of pairsim is writing to {out} (01_first)" in errors
        and errors.count("\n") == 1
    )
    assert visible(out) == []
    with scratch_for("02_other", out):
        assert run_quickly(out) == 0


def test_the_glossary_is_beside_the_executed_notebooks(run_quickly, project, tmp_path):
    folder = tmp_path / "out" / "notebooks"
    write_text(folder / "glossary.md", "the user's own")
    for text in ("first version", "second version", "second version"):
        write_text(project / "notebooks" / "glossary.md", text)
        assert run_quickly(folder.parent) == 0
        assert (folder / "glossary.md").read_text() == text
    assert visible(folder) == ["01_first.ipynb", "glossary.edited-1.md", "glossary.md"]
    assert (folder / "glossary.edited-1.md").read_text() == "the user's own"


@pytest.mark.parametrize(
    ("then", "message"),
    [("1 / 0", "code cell 3: ZeroDivisionError"), ("import os; os._exit(1)", "code cell 3: the")],
)
def test_a_failure_is_located_and_changes_no_result(project, tmp_path, capsys, then, message):
    if "/" in then:
        add_notebook(project, "02_endless", "import time; time.sleep(3600)")  # it must be ended
    out = tmp_path / "out"
    write_text(out / "results" / "01_t.csv", "earlier")
    assert main(["run", "-p", "then", then, "--out", str(out)]) == 1
    assert f"01_first.ipynb failed in {message}" in capsys.readouterr().err
    assert contents(out / "results") == {out / "results" / "01_t.csv": b"earlier"}
    assert (out / "failed_01_first.ipynb").exists() == ("/" in then)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["-p", "valu", "1"], "unknown parameter 'valu'"),
        (["-p", "flag", "maybe"], "takes a value like True"),
        (["42"], "no notebook '42'"),
        (["--update", "01"], "full run"),
        (["--update", "--data", "sample"], "real corpora"),
        (["pretrained_encoders"], "pairsim[neural]"),
        (["--update", "-p", "C", "1"], "default parameters"),
        (["--check", "-p", "seed", "1"], "cannot go with -p seed"),
        (["--check", "--data", "sample"], "cannot go with --data sample"),
        (["--check", "-p", "vectors", "words.vec"], "cannot go with -p vectors"),
        (["-p", "C", "-1"], "C must be"),
        (["-p", "C", "nan"], "C must be"),
        (["-p", "C", "large"], "C must be"),
        (["-p", "seed", "-1"], "seed must be"),
        (["-p", "folds", "1"], "folds must be"),
        (["-p", "language", "Français"], "ISO code"),
    ],
)
def test_refusals_come_before_any_work(project, tmp_path, capsys, monkeypatch, arguments, message):
    monkeypatch.setattr(selection, "find_spec", lambda name: None)
    assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 1
    errors = capsys.readouterr().err
    assert message in errors and errors.count("\n") == 1
    assert not (tmp_path / "out").exists()


def test_update_refuses_the_restricted_corpus(project, monkeypatch, capsys):
    monkeypatch.setattr(update, "choose_corpus", lambda name, data: name)
    assert main(["run", "--update"]) == 1
    assert "would use deft2020" in capsys.readouterr().err


def test_update_keeps_a_notebook_edited_during_the_run(project, tmp_path):
    with pytest.raises(RunError, match="edited during the run"):
        update.replace_committed(tmp_path, [], {project / "notebooks" / "01_first.ipynb": b"old"})


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
def test_an_interrupted_run_leaves_nothing(project, tmp_path):
    started, out = tmp_path / "started", tmp_path / "out"
    then = f"open({str(started)!r}, 'w').close(); import time; time.sleep(60)"
    code = f"""import pathlib, sys
from pairsim.tools.commands import cli
from pairsim.tools.running import selection, staging, study
study.ROOT = pathlib.Path({str(project)!r})
selection.NOTEBOOKS = staging.NOTEBOOKS = study.ROOT / "notebooks"
sys.exit(cli.main(["run", "--out", {str(out)!r}, "-p", "then", {then!r}]))"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE, text=True) as child:
        while not started.exists() and child.poll() is None:
            time.sleep(0.05)
        child.terminate()  # which the command takes as Ctrl-C
        errors = child.communicate()[1]
    assert (child.returncode, errors.count("\n")) == (130, 1), errors
    assert visible(out) == []


def add_notebook(project, name, code, tags=()):
    cells = [new_code_cell('data = "auto"\nout_dir = None'), new_code_cell(code)]
    cells[0].metadata.tags = ["parameters", *tags]
    notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    nbformat.write(notebook, project / "notebooks" / f"{name}.ipynb")


def record(folder, prefix, corpora):
    folder.mkdir(exist_ok=True, parents=True)
    (folder / f"{prefix}_t.csv").write_text("r,corpus\n" + "".join(f"1,{c}\n" for c in corpora))
    facts = {"corpora": dict.fromkeys(corpora), "tolerances": {f"{prefix}_t.csv": 0.01}}
    (folder / f"{prefix}_provenance.json").write_text(json.dumps(facts))
    return Path(f"{prefix}_provenance.json")


@pytest.mark.parametrize(
    ("corpora", "complaint"),
    [
        (["msrp", "sts-news-sr"], None),
        (["msrp", "deft2020"], None),
        (["msrp-tokenised", "sts-news-sr"], "msrp-tokenised were not compared"),
        (["msrp-tokenised", "deft2020"], "msrp-tokenised were not compared"),
        (["msrp"], "differ"),
    ],
)
def test_a_check_of_only_part_fails_but_for_deft(project, tmp_path, capsys, corpora, complaint):
    record(project / "results", "07", ["msrp", "sts-news-sr"])
    written = [record(tmp_path / "new", "07", corpora)]
    found = summarise(tmp_path / "new", written, project / "results")
    assert complaint in found if complaint else found is None
    assert ("for deft2020: 07_t.csv" in capsys.readouterr().out) == ("deft2020" in corpora)


def test_a_check_of_nothing_fails(project, tmp_path):
    assert summarise(tmp_path, [], project / "results") == "no number was compared."


def test_a_notebook_sees_what_it_declares_and_the_run_leaves_nothing_open(project, tmp_path):
    reads = "import os; print(sorted(os.listdir(out_dir + '/results')))"
    add_notebook(project, "00_report", reads, tags=["reads-01"])
    out = tmp_path / "out {v2} {"
    gc.collect()  # so that only this run's leftovers are counted
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", ResourceWarning)
        assert main(["run", "--out", str(out)]) == 0
        gc.collect()  # whatever was left open warns when it is collected
    assert [str(w.message) for w in caught if w.category is ResourceWarning] == []
    executed = nbformat.read(out / "notebooks" / "00_report.ipynb", 4)
    assert executed.cells[-1].outputs[0].text == "['01_provenance.json', '01_t.csv']\n"


@pytest.fixture
def plan_of(project, tmp_path, monkeypatch):
    """The parameters that a command would give to each notebook, with every extra at hand."""
    add_notebook(project, "optional/rivals_and_syntax", "pass")
    monkeypatch.setattr(selection, "require_extras", lambda: None)
    monkeypatch.setattr(selection, "find_spec", lambda name: True)

    def plan(*arguments):
        planned = {}

        def execute(source, target, parameters, shared):
            planned[source] = parameters

        monkeypatch.setattr(staging, "execute", execute)
        assert main(["run", *arguments, "--out", str(tmp_path / "out")]) == 0
        return {path.stem: parameters for path, parameters in sorted(planned.items())}

    return plan


def test_update_takes_in_the_rivals_and_the_encoders_only_by_name(plan_of):
    assert list(plan_of()) == ["01_first"]
    assert list(plan_of("rivals")) == ["rivals_and_syntax"]
    assert list(plan_of("--update")) == ["01_first", "rivals_and_syntax"]
    assert "fine_tune" not in plan_of("pretrained_encoders")["pretrained_encoders"]
    assert plan_of("--update", "pretrained_encoders")["pretrained_encoders"]["fine_tune"] is True


def test_a_new_numbered_notebook_joins_the_run(project, plan_of):
    add_notebook(project, "12_contrast_pairs", "pass")
    assert list(plan_of()) == ["01_first", "12_contrast_pairs"]
    assert list(plan_of("12")) == ["12_contrast_pairs"]


def test_sentences_are_shown_unless_the_user_or_update_says_otherwise(plan_of):
    assert plan_of()["01_first"]["show_sentences"] is True
    assert plan_of("-p", "show_sentences", "false")["01_first"]["show_sentences"] is False
    assert "show_sentences" not in plan_of("--update")["01_first"]
    assert "show_sentences" not in plan_of("rivals")["rivals_and_syntax"]


@pytest.mark.parametrize("arguments", [["rivals"], ["--update"]])
def test_without_its_extras_the_rivals_stop_the_run(project, monkeypatch, capsys, arguments):
    def lacking():
        raise RunError("run `pairsim extras`")

    add_notebook(project, "optional/rivals_and_syntax", "pass")
    monkeypatch.setattr(selection, "require_extras", lacking)
    assert main(["run", *arguments, "--out", str(project / "out")]) == 1
    assert capsys.readouterr().err == "pairsim: run `pairsim extras`\n"
    assert not (project / "out").exists()


def test_help_lists_the_parameters(project, capsys):
    with pytest.raises(SystemExit):
        main(["run", "--help"])
    listed = capsys.readouterr().out.split("01_first:")[1]
    assert "fine_tune = False  # takes an hour" in listed and "out_dir" not in listed


def test_execute_keeps_folds_late_answers_and_braces(tmp_path):
    sources = ("text = ''", "place = display('soon', display_id=True)", "place.update(text)")
    cells = [new_code_cell(source) for source in sources]
    cells[0].metadata.tags = ["parameters"]
    cells[1].metadata = folded = {"tags": ["hide-input"], "jupyter": {"source_hidden": True}}
    notebook = new_notebook(cells=cells, metadata={"language_info": {"name": "python"}})
    nbformat.write(notebook, tmp_path / "{in}.ipynb")
    execute(tmp_path / "{in}.ipynb", tmp_path / "{0}" / "}.ipynb", {"text": '{x} "é"'})
    cell = nbformat.read(tmp_path / "{0}" / "}.ipynb", 4).cells[2]
    assert (cell.metadata, cell.outputs[0].data["text/plain"]) == (folded, repr('{x} "é"'))


def test_a_full_disk_is_reported_with_its_path(project, tmp_path, capsys, monkeypatch):
    def full(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("papermill.execute.write_ipynb", full)
    assert main(["run", "--out", str(tmp_path / "out")]) == 1
    errors = capsys.readouterr().err
    assert "No space left" in errors and "01_first.ipynb" in errors
    assert visible(tmp_path / "out") == []
