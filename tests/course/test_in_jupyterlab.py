"""The course as a student meets it: JupyterLab in a browser, the real corpora, Run All Cells."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import nbformat
import pytest

from pairsim.corpora.sources import is_present
from pairsim.course.exercises import EXERCISES
from pairsim.files import NOTEBOOKS

pytestmark = pytest.mark.in_jupyterlab
PATIENCE = 300_000  # milliseconds; this guards against a hang, and is no target for speed
CORPORA = {
    "lab1": ("msrp", "MSR Paraphrase Corpus"),
    "lab2": ("msrp", "MSR Paraphrase Corpus"),
    "lab3": ("sts-news-sr", "Serbian news|DEFT 2020"),
    "lab4": ("stsb-fr", "STS Benchmark"),
    "lab5": ("msrp", "MSR Paraphrase Corpus"),
}
PANEL = "window.jupyterapp?.shell.currentWidget"
READY = f"""path => {PANEL}?.context?.path === path
    && {PANEL}.sessionContext.session?.kernel?.status === 'idle'"""
OPEN = "path => jupyterapp.commands.execute('docmanager:open', {path}).then(() => {})"
CLOSE = f"""async () => {{
    const panel = {PANEL};
    await panel.sessionContext.shutdown();
    panel.dispose();
}}"""
ENDED = f"""() => {{
    const cells = {PANEL}.content.model.toJSON().cells.filter(cell => cell.cell_type === 'code');
    const failed = output => output.output_type === 'error' || output.name === 'stderr';
    return cells.at(-1).execution_count || cells.some(cell => cell.outputs.some(failed));
}}"""


@pytest.fixture(scope="module")
def address(browser, handed_out, tmp_path_factory):
    """Start JupyterLab with its usual limits, on the solved labs and the students' copies."""
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex()
    shutil.copytree(NOTEBOOKS / "course", home / "work" / "solved")
    shutil.copytree(handed_out, home / "work" / "blank")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    env = {k: v for k, v in os.environ.items() if k not in ("TQDM_DISABLE", "MPLBACKEND")}
    for name in ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"):
        env[name] = str(home / name)
    if env.get("PAIRSIM_DATA"):
        env["PAIRSIM_DATA"] = str(Path(env["PAIRSIM_DATA"]).resolve())
    options = [
        "--no-browser",
        "--allow-root",
        "--expose-app-in-browser",
        "--ip=127.0.0.1",
        f"--port={port}",
        "--ServerApp.port_retries=0",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=home / "work", env=env | {"JUPYTER_TOKEN": token}) as server:
        try:
            while not list((home / "JUPYTER_RUNTIME_DIR").glob("jpserver-*.json")):
                assert server.poll() is None, "JupyterLab did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}/lab?token={token}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def page(browser, address):
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(address)
        page.wait_for_function("() => window.jupyterapp?.restored.then(() => true)", polling=250)
        yield page


@contextmanager
def run_all(page, path):
    """Open a notebook and run it from the menu; give all the cells' outputs."""
    page.evaluate(OPEN, path)
    try:
        page.wait_for_function(READY, arg=path, polling=250)
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.get_by_role("menu").get_by_text("Run All Cells", exact=True).click()
        page.wait_for_function(ENDED, polling=500)
        page.wait_for_function(READY, arg=path, polling=250)
        yield outputs_of(page.evaluate(f"JSON.stringify({PANEL}.content.model)"))
    finally:
        page.evaluate(CLOSE)


def outputs_of(saved):
    return [output for cell in nbformat.reads(saved, 4).cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("lab", sorted(NOTEBOOKS.glob("course/lab*.ipynb")), ids=lambda p: p.stem)
def test_a_solved_lab_runs_to_its_last_cell(page, need, lab):
    corpus, title = CORPORA[lab.name[:4]]
    need(is_present(corpus), f"{corpus} in the data folder")
    with run_all(page, f"solved/{lab.name}") as outputs:
        assert [o.evalue for o in outputs if o.output_type == "error"] == []
        printed = "".join(output.get("text", "") for output in outputs)
        exercises = [exercise for exercise in EXERCISES if exercise[0] == lab.name[3]]
        assert printed == "".join(f"Exercise {exercise} passed.\n" for exercise in exercises)
        assert "text/markdown" in outputs[-1].data  # what the student found
        text = "\n".join(output.get("data", {}).get("text/plain", "") for output in outputs)
        assert re.search(title, text) and not re.search(r"sample|\bnan\b", text, re.I)
        if lab.name[3] == "1":
            assert float(re.search(r"agree on ([\d.]+)%", text)[1]) > 99
        if lab.name[3] == "5":  # as its written answers say
            assert "I was wrong" in text and "the difference is not significant" in text
            assert re.findall(r"Labelled as (not|a) ", text) == ["not", "a", "not"]


def save(page, path, notebook):
    put = "([path, file]) => jupyterapp.serviceManager.contents.save(path, file).then(() => {})"
    page.evaluate(put, [path, {"type": "notebook", "content": notebook}])


def test_lab_5_reaches_its_verdict_with_three_kinds_of_system_and_keeps_their_trials(
    page, handed_out, systems
):
    """Each run has a new kernel, and starts from the notebook as the last run left it."""
    notebook = nbformat.read(handed_out / "lab5_your_own_system.ipynb", 4)
    kinds = ["scaler", "TF-IDF", "search"]
    for count, kind in enumerate(kinds, 1):
        for cell in notebook.cells:
            if cell.cell_type == "code":
                cell.outputs, cell.execution_count = [], None
            if "def my_system" in cell.source:
                cell.source = systems[kind]
            elif "def final_system" in cell.source:
                cell.source = "def final_system(): return my_system()"
            elif cell.cell_type == "code":
                cell.source = cell.source.replace('data = "auto"', 'data = "sample"')  # for speed
                cell.source = re.sub(r'trials\.run\(".*?"', f'trials.run("{kind}"', cell.source)
        save(page, f"blank/{kind}.ipynb", notebook)
        with run_all(page, f"blank/{kind}.ipynb") as outputs:
            assert [o.evalue for o in outputs if o.output_type == "error"] == []
            texts = [output.get("data", {}).get("text/plain", "") for output in outputs]
            assert sum(text.startswith("The most influential words") for text in texts) == 3
            assert "On the test set, the gain was" in texts[-1]
            (trials,) = [text for text in texts if text.startswith("All your trials")]
            assert [row.split()[0] for row in trials.splitlines()[2:]] == kinds[:count]
            notebook = nbformat.reads(page.evaluate(f"JSON.stringify({PANEL}.content.model)"), 4)


def test_a_blank_lab_stops_at_its_first_exercise(page):
    with run_all(page, "blank/lab3_agreement.ipynb") as outputs:
        assert [o.ename for o in outputs if o.output_type == "error"] == ["NotYet"]
        assert "Do exercise 3.1 first" in outputs[-1].traceback[0]


def predictions_in(outputs):
    """The two static examples as text. On a slow machine, a progress bar comes before them."""
    texts = [output.data["text/plain"] for output in outputs]
    first, second = [text for text in texts if text.startswith("Prediction:")]
    return first + second


def test_the_playground_follows_what_is_typed_and_its_static_examples_are_current(page, need):
    need(is_present("msrp"), "msrp in the data folder")
    with run_all(page, "blank/playground.ipynb") as outputs:
        assert [output.output_type for output in outputs if "data" not in output] == []
        page.get_by_label("Sentence B").fill("A zebra will cross the bridge.")
        answer = page.locator(".widget-html-content", has_text="zebra").inner_text()
        assert "Prediction:" in answer and "MSR Paraphrase Corpus" in answer
        page.get_by_label("Sentence B").fill("")
        page.get_by_text("Type a sentence for B").wait_for()
        page.get_by_label("Example").select_option("Roles swapped")
        page.locator(".widget-html-content", has_text="bank").wait_for()
        assert "city sued the bank" in page.get_by_label("Sentence B").input_value()

    committed = outputs_of((NOTEBOOKS / "course" / "playground.ipynb").read_text("utf-8"))
    old, new = predictions_in(committed), predictions_in(outputs)
    number = r"[-+]?\d+(?:\.\d+)?"
    assert re.sub(number, "", old) == re.sub(number, "", new)
    old, new = ([float(n) for n in re.findall(number, text)] for text in (old, new))
    assert old == pytest.approx(new, abs=0.025)


def expect_at_the_top_of_the_glossary(page, term):
    page.wait_for_function(
        """term => {
            const viewer = document.querySelector('.jp-MarkdownViewer');
            const heading = viewer?.querySelector(`h2[data-jupyter-id="${term}"]`);
            if (!heading?.offsetParent) return false;  // it is not shown yet
            const gap = heading.getBoundingClientRect().top - viewer.getBoundingClientRect().top;
            return gap > -1 && gap < 80;
        }""",
        arg=term,
        polling=250,
        timeout=60_000,
    )


def test_a_link_to_the_glossary_opens_at_its_term(page):
    path = "blank/links.ipynb"
    links = "[first](glossary.md#stop-word) [second](glossary.md#pearsons-r)"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(links)])
    save(page, path, notebook)
    show = """path => jupyterapp.commands.execute(
        'docmanager:open', {path, kernelPreference: {shouldStart: false}}).then(() => {})"""
    for text, term in (("first", "Stop-word"), ("second", "Pearson's-r")):
        page.evaluate(show, path)
        page.get_by_role("link", name=text, exact=True).click()
        expect_at_the_top_of_the_glossary(page, term)
    page.locator(".jp-MarkdownViewer a[href='#bias']").first.click()  # from one term to another
    expect_at_the_top_of_the_glossary(page, "Bias")
    page.evaluate("jupyterapp.commands.execute('application:close-all').then(() => {})")
