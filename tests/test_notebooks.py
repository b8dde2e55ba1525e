"""The committed notebooks read like a paper."""

import nbformat
import pytest

from pairsim.files import NOTEBOOKS

PATHS = [*sorted(NOTEBOOKS.glob("[0-9]*.ipynb")), *NOTEBOOKS.glob("optional/*.ipynb")]


@pytest.fixture(params=PATHS, ids=lambda path: path.stem)
def cells(request):
    return nbformat.read(request.param, as_version=4).cells


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def test_the_answer_is_filled_in_before_the_first_section(cells):
    first = next(n for n, cell in enumerate(cells) if n and cell.source.startswith("## "))
    (place,) = (cell for cell in cells[:first] if "say_later()" in cell.source)
    said = " ".join(output.data.get("text/markdown", "") for output in place.outputs)
    assert any(map(str.isdigit, said)) and "appears here" not in said


def test_tables_have_a_text_form_and_figures_an_alternative_text(cells):
    for output in outputs(cells):
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "data" in output:
            assert not output.data["text/plain"].startswith("<")
            assert "image/png" not in output.data or output.metadata["image/png"]["alt"]


def test_set_up_is_folded_both_in_jupyterlab_and_on_the_site(cells):
    for cell in cells:
        folded = "hide-input" in cell.metadata.get("tags", [])
        assert folded == cell.metadata.get("jupyter", {}).get("source_hidden", False)
        if cell.cell_type == "code" and (
            "report.figure(" in cell.source or "Report(" in cell.source
        ):
            assert folded
