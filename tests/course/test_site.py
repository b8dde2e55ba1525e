"""`pairsim site`."""

import re
import shutil
from importlib.util import find_spec
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from pairsim.files import NOTEBOOKS
from pairsim.running import site
from pairsim.running.cli import main

needs_sphinx = pytest.mark.skipif(not find_spec("myst_nb"), reason="needs the site extra")
PIXEL = (
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="
)


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site").resolve()
    assert main(["site", "--out", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def pages(built):
    return {path: parse(path) for path in built.rglob("*.html")}


@needs_sphinx
def test_next_and_previous_lead_through_every_notebook(built, pages):
    patterns = ("0*.ipynb", "optional/*.ipynb", "course/*.ipynb")
    here = built / "index.html"
    for notebook in (path for pattern in patterns for path in sorted(NOTEBOOKS.glob(pattern))):
        there = (here.parent / pages[here].select_one("a.next-page")["href"]).resolve()
        assert there == built / notebook.relative_to(NOTEBOOKS).with_suffix(".html")
        assert (there.parent / pages[there].select_one("a.prev-page")["href"]).resolve() == here
        here = there
    assert "Prediction:" in pages[here].text  # the playground's static example


@needs_sphinx
def test_every_link_leads_somewhere(built, pages):
    broken = []
    for path, page in pages.items():
        for tag in page.select("[href], [src]"):
            address = urlsplit(tag.get("href") or tag["src"])
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            if not address.scheme and not (
                target.is_relative_to(built)
                and target.is_file()
                and (not address.fragment or pages[target].find(id=unquote(address.fragment)))
            ):
                broken.append((path.name, address.geturl()))
    assert broken == []


@needs_sphinx
def test_nothing_is_loaded_from_the_network(built, pages):
    for page in pages.values():
        for tag in page.select("[src], link[href], object[data]"):
            assert not urlsplit(tag.get("src") or tag.get("href") or tag["data"]).netloc
        assert not any("//" in script.text and "http" in script.text for script in page("script"))
        if page.select(".math"):
            assert page.select("script[src*='mathjax/tex-chtml.js']")
    for sheet in built.rglob("*.css"):
        assert not re.search(r"""(url\(|@import)\s*["']?(https?:)?//""", sheet.read_text("utf-8"))
    assert list(built.glob("_static/mathjax/output/chtml/fonts/woff-v2/*.woff"))


@needs_sphinx
def test_no_solution_is_on_the_site(built, pages, leaks):
    assert not [*built.rglob("*.ipynb*"), *built.rglob("*.doctree"), *built.rglob("*.pickle")]
    labs = [page.text for path, page in pages.items() if path.name.startswith("lab")]
    assert len(labs) == 4
    for text in labs:
        assert "Your code here" in text and leaks(text) == []
    assert "solution" not in "".join(labs).lower()


@needs_sphinx
def test_outputs_of_every_kind_are_rendered(tmp_path, monkeypatch):
    prose = "> **Sample.** See [two](02_b.ipynb#A-Part) and [the docs](../docs/api.md).\n\n- $x^2$"
    outputs = [
        new_output("display_data", {"text/markdown": prose}),
        new_output("display_data", {"image/png": PIXEL}, metadata={"image/png": {"alt": "A dot"}}),
        new_output("display_data", {"application/vnd.jupyter.widget-view+json": {"model_id": "m"}}),
    ]
    notebooks = {
        "01_a": [new_markdown_cell("# One\n\n`f[0](x)`"), new_code_cell("pass", outputs=outputs)],
        "02_b": [new_markdown_cell("# Two\n\n## A Part\n\nSo\n$$a = b$$\nholds.")],
    }
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells, metadata=kernel), tmp_path / f"{name}.ipynb")
    monkeypatch.setattr(site, "NOTEBOOKS", tmp_path)
    assert main(["site", "--out", str(tmp_path / "out")]) == 0
    one, two = (parse(tmp_path / "out" / f"{name}.html").article for name in notebooks)
    assert one.select_one("blockquote strong").text == "Sample."
    assert [link["href"] for link in one.select("blockquote a")] == ["02_b.html#a-part"]
    assert "and the docs." in one.text and "f[0](x)" in one.text
    assert one.select("li .math") and two.select("div.math") and "$" not in two.text
    assert one.img["alt"] == "A dot" and "only in JupyterLab" in one.text


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Run the command into `tmp_path`, with given files in place of Sphinx's."""

    def run(files):
        def build(scratch):
            for name, text in files.items():
                (scratch / "html" / name).parent.mkdir(parents=True, exist_ok=True)
                (scratch / "html" / name).write_text(text, encoding="utf-8")
            return scratch / "html"

        monkeypatch.setattr(site, "_build", build)
        return main(["site", "--out", str(tmp_path)])

    monkeypatch.setattr(site, "_gather", lambda source: None)
    monkeypatch.setattr(site, "_EXTRA", ())
    return run


def test_a_rebuild_replaces_and_removes_only_its_own_files(tmp_path, publish):
    assert publish({"index.html": "1", "old.html": "1", "edited.html": "1"}) == 0
    for name in ("edited.html", "CNAME"):
        (tmp_path / name).write_text("mine", encoding="utf-8")
    assert publish({"index.html": "2"}) == 0
    left = {path.name: text for path, text in contents(tmp_path).items() if path.name[0] != "."}
    assert left == {"index.html": b"2", "edited.html": b"mine", "CNAME": b"mine"}


@pytest.mark.parametrize("name", ["index.html", "new.html", "course", ".pairsim-site.json"])
def test_a_users_file_in_the_way_stops_everything(tmp_path, publish, capsys, name):
    publish({"a.html": "1", "index.html": "1"})
    (tmp_path / name).write_text("mine", encoding="utf-8")
    before = contents(tmp_path)
    assert publish(dict.fromkeys(["a.html", "index.html", "new.html", "course/b.html"], "2")) == 1
    assert contents(tmp_path) == before and name in capsys.readouterr().err


@needs_sphinx
def test_a_failed_build_leaves_nothing(tmp_path, monkeypatch, capsys):
    settings = shutil.copytree(site._SETTINGS, tmp_path / "settings")
    (settings / "conf.py").write_text("raise SystemExit(1)", encoding="utf-8")
    monkeypatch.setattr(site, "_SETTINGS", settings)
    assert main(["site", "--out", str(tmp_path / "out")]) == 1
    assert "could not build" in capsys.readouterr().err and contents(tmp_path / "out") == {}


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(site, "find_spec", lambda name: None)
    assert main(["site", "--out", str(tmp_path / "out")]) == 1
    assert 'pip install ".[site]"' in capsys.readouterr().err and not (tmp_path / "out").exists()
