"""`pairsim course`."""

import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS
from pairsim.tools.commands.cli import main
from pairsim.tools.publishing.handouts import student_copy


def test_students_get_every_file_but_the_marking_guide(handed_out):
    names = {path.name for path in handed_out.iterdir()}
    in_the_course = {path.name for path in NOTEBOOKS.glob("course/[!.]*")}
    assert names == in_the_course - {"marking_guide.md"} | {"glossary.md", "references.md"}
    assert "Prediction:" in (handed_out / "playground.ipynb").read_text("utf-8")


def test_no_file_that_is_handed_out_holds_a_solution(handed_out, leaks):
    assert leaks((NOTEBOOKS / "course" / "marking_guide.md").read_text("utf-8"))
    for path in handed_out.glob("*.md"):
        assert leaks(path.read_text("utf-8")) == []
    for path in handed_out.glob("lab*.ipynb"):
        solved, copy = (nbformat.read(p, 4) for p in (NOTEBOOKS / "course" / path.name, path))
        nbformat.validate(copy)
        assert leaks("".join(cell.source for cell in solved.cells))
        assert leaks("".join(cell.source for cell in copy.cells)) == []
        assert "solution" not in path.read_text("utf-8").lower()
        for cell in copy.cells:
            compile(cell.source if cell.cell_type == "code" else "", path.name, "exec")


def test_every_link_leads_to_a_file_beside_it_or_a_term_of_the_glossary(handed_out):
    headings = re.findall(r"^#+ (.*)", (handed_out / "glossary.md").read_text("utf-8"), re.M)
    terms = {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
    for path in [*handed_out.glob("*.ipynb"), *handed_out.glob("*.md")]:
        for file, term in re.findall(r"\]\(([\w./]+)#?([\w-]*)\)", path.read_text("utf-8")):
            assert (handed_out / file).is_file(), f"{path.name}: {file}"
            assert not term or term in terms, f"{path.name}: {term}"


def test_a_students_work_is_kept_and_a_missing_file_is_restored(handed_out, tmp_path, capsys):
    folder = shutil.copytree(handed_out, tmp_path / "labs")
    work, lost = sorted(folder.glob("lab*"))[:2]
    work.write_text("my work", encoding="utf-8")
    lost.unlink()
    assert main(["course", "--out", str(folder)]) == 0
    assert work.read_text("utf-8") == "my work" and lost.exists()
    said = capsys.readouterr().out
    assert f"Kept  {work.name}" in said and f"Wrote {lost.name}" in said


def test_the_solved_labs_are_no_place_to_write(capsys):
    assert main(["course", "--out", str(NOTEBOOKS / "course")]) == 1
    assert "pairsim's own files" in capsys.readouterr().err


def test_outputs_metadata_and_attachments_of_a_teachers_run_are_dropped(tmp_path):
    code = "def f():\n    # BEGIN SOLUTION\n    return SECRET\n    # END SOLUTION\nf()"
    output = new_output("stream", text="SECRET")
    cells = [
        new_code_cell(code, metadata={"note": "SECRET"}),
        new_code_cell("f()", outputs=[output], execution_count=2),
        new_code_cell("SECRET", metadata={"tags": ["solution"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["solution"]}),
        new_markdown_cell("SECRET", metadata={"tags": ["Solution"]}),
        new_code_cell("trials.record('SECRET', 'msrp', 0.0, 0.0, 0.0)\ntrials.run('', f())"),
    ]
    cells[3].attachments = {"SECRET.png": {"image/png": ""}}
    notebook = new_notebook(cells=cells, metadata={"widgets": {"state": "SECRET"}})
    nbformat.write(notebook, tmp_path / "lab.ipynb")
    copy = student_copy(tmp_path / "lab.ipynb")
    assert "SECRET" not in copy
    assert "".join(json.loads(copy)["cells"][0]["source"]) == (
        "def f():\n    raise NotImplementedError  # Your code here.\nf()"
    )


@pytest.mark.parametrize(
    "code",
    [
        "# BEGIN SOLUTION\nx = 1",
        "x = 1\n# END SOLUTION",
        "# begin solution\nx = 1\n# end solution",
        "# BEGIN SOLUTION\nx = 1\n# BEGIN SOLUTION\ny = 2\n# END SOLUTION",
    ],
)
def test_a_badly_marked_solution_is_refused(tmp_path, code):
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), tmp_path / "lab.ipynb")
    with pytest.raises(RunError, match="lab.ipynb, cell 1"):
        student_copy(tmp_path / "lab.ipynb")


def test_without_the_site_extra_the_labs_come_alone(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("pairsim.tools.publishing.handouts.find_spec", lambda name: None)
    assert main(["course", "--out", str(tmp_path)]) == 0
    assert len(list(tmp_path.glob("lab*.ipynb"))) == 5 and not (tmp_path / "slides").exists()
    assert ".[site]" in capsys.readouterr().out
