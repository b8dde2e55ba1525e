"""The committed notebooks read like a paper, and hide none of their work."""

import ast
import builtins
import re
import symtable
from itertools import pairwise

import nbformat
import pytest

from pairsim.files import NOTEBOOKS

NUMBERED = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
PATHS = [*NUMBERED, *sorted(NOTEBOOKS.glob("optional/*.ipynb"))]
PAGE_WIDTH = 88
LOADING = {"Report", "load", "load_corpus", "load_labelled", "read_pairs", "read_ratings"}
FITTING = {"fit", "fit_transform", "run_grid", "repeated_splits", "parallel_map", "mine", "align"}
ANSWERING = {"predict", "predict_proba", "decision_function", "explain", "cross_val_predict"}
SCORING = {
    *("accuracy", "f1", "pearson", "classification_scores", "roc_auc_score", "cross_val_score"),
    *("alpha", "agreement", "compare", "evaluate"),
    *("bootstrap_interval", "corrected_t_test", "mcnemar", "alpha_interval"),
}


@pytest.fixture(params=PATHS, ids=lambda path: path.stem)
def cells(request):
    return nbformat.read(request.param, as_version=4).cells


def tags(cell):
    return cell.metadata.get("tags", [])


def is_folded(cell):
    return "hide-input" in tags(cell)


def code(cells):
    return [cell for cell in cells if cell.cell_type == "code"]


def outputs(cells):
    return [output for cell in cells for output in cell.get("outputs", [])]


def calls(tree):
    """The names of the functions and methods that some code calls."""
    called = (node.func for node in ast.walk(tree) if isinstance(node, ast.Call))
    return {getattr(function, "attr", getattr(function, "id", None)) for function in called}


def hidden_work(cells):
    """What folded cells call that loads, fits or scores, itself or through the notebook's code."""
    work = LOADING | FITTING | ANSWERING | SCORING
    hidden = set()
    for cell in code(cells):
        tree = ast.parse(cell.source)
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and calls(node) & work:
                work = work | {node.name}
        if is_folded(cell):
            hidden |= calls(tree) & work
    return hidden


def test_the_answer_is_filled_in_before_the_first_section(cells):
    first = next(n for n, cell in enumerate(cells) if n and cell.source.startswith("## "))
    (place,) = (cell for cell in cells[:first] if "say_later()" in cell.source)
    said = " ".join(output.data.get("text/markdown", "") for output in place.outputs)
    assert any(map(str.isdigit, said)) and "appears here" not in said


def test_tables_have_a_caption_and_a_text_form_and_figures_an_alternative_text(cells):
    for output in outputs(cells):
        assert output.output_type != "error" and output.get("name") != "stderr"
        if "data" in output:
            assert not output.data["text/plain"].startswith("<")
            assert "image/png" not in output.data or output.metadata["image/png"]["alt"]
            html = output.data.get("text/html", "")
            assert html.count("<table") == html.count("<caption")


def test_a_cell_is_folded_both_in_jupyterlab_and_on_the_site_and_never_two_in_a_row(cells):
    for cell in cells:
        assert is_folded(cell) == cell.metadata.get("jupyter", {}).get("source_hidden", False)
        assert not (is_folded(cell) and "report.table(" in cell.source)
        assert not (is_folded(cell) and "parameters" in tags(cell))
    assert not any(is_folded(cell) and is_folded(after) for cell, after in pairwise(cells))


def test_no_folded_cell_loads_fits_or_scores(cells):
    assert hidden_work(cells) == set()


def test_work_is_noticed_behind_a_function_of_the_notebook():
    defined = nbformat.v4.new_code_cell("def train(X):\n    return model.fit(X)")
    folded = nbformat.v4.new_code_cell("draw(train(X))", metadata={"tags": ["hide-input"]})
    assert hidden_work([defined, folded]) == {"train"}


def test_open_code_fits_the_page(cells):
    lines = [line for c in code(cells) if not is_folded(c) for line in c.source.splitlines()]
    assert [line for line in lines if len(line) > PAGE_WIDTH] == []


def test_the_open_cells_need_no_name_from_the_folded_ones(cells):
    source = "\n".join(cell.source for cell in code(cells) if not is_folded(cell))
    top = symtable.symtable(source, "open cells", "exec")
    known = {symbol.get_name() for symbol in top.get_symbols() if symbol.is_local()}
    scopes = [top]
    for scope in scopes:
        scopes += scope.get_children()
        needed = {symbol.get_name() for symbol in scope.get_symbols() if symbol.is_global()}
        assert needed <= known | set(dir(builtins))


def test_a_term_is_linked_once_and_no_link_leads_into_a_notebook(cells):
    text = " ".join(cell.source for cell in cells)
    terms = re.findall(r"glossary\.md#([\w-]+)", text)
    assert len(terms) == len(set(terms)) and ".ipynb#" not in text


def test_every_link_to_the_glossary_finds_its_term():
    glossary = (NOTEBOOKS / "glossary.md").read_text(encoding="utf-8")
    terms = re.findall(r"^## (.+)", glossary, re.M)
    assert terms == sorted(terms, key=str.casefold)
    anchors = {term.lower().replace("'", "").replace(" ", "-") for term in terms}
    linked = set(re.findall(r"\]\(#([^)]+)\)", glossary))
    for path in NOTEBOOKS.rglob("*.ipynb"):
        own = re.findall(r"glossary\.md#([\w-]+)", path.read_text(encoding="utf-8"))
        assert own or path not in PATHS
        linked.update(own)
    assert linked <= anchors
