"""`pairsim site`."""

import re
from importlib.metadata import version
from importlib.util import find_spec
from types import SimpleNamespace
from urllib.parse import quote, unquote, urlsplit

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

import pairsim
from pairsim.files import NOTEBOOKS, ROOT, write_text
from pairsim.tools.commands.cli import main
from pairsim.tools.publishing import site, site_pages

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
    patterns = ("[0-9]*.ipynb", "optional/*.ipynb", "[gr]*.md", "course/*.ipynb")
    assert pages[built / "index.html"].select_one("a.next-page")["href"] == "get.html"
    here = built / "get.html"
    for notebook in (path for pattern in patterns for path in sorted(NOTEBOOKS.glob(pattern))):
        there = (here.parent / pages[here].select_one("a.next-page")["href"]).resolve()
        assert there == built / notebook.relative_to(NOTEBOOKS).with_suffix(".html")
        assert (there.parent / pages[there].select_one("a.prev-page")["href"]).resolve() == here
        here = there
    assert "Prediction:" in pages[here].text  # the playground's static example


@needs_sphinx
def test_the_front_page_is_the_readme_with_its_limits(built, pages):
    readme = (ROOT / "README.md").read_text("utf-8")
    front = pages[built / "index.html"].article
    limits = re.split("\n## ", readme.split("\n## Limits\n")[1])[0]
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=\])\(.*?\)", "", limits))
    shown = re.sub(r" \((CSV|JSON)\)", "", front.select_one("#limits").text)  # marks on links
    assert "".join(words) in "".join(re.findall(r"[^\W_]+", shown))
    alt, figure = re.search(r"!\[(.*?)\]\((.*?)\)", readme).groups()
    assert front.img["alt"] == alt
    assert (built / front.img["src"]).read_bytes() == (ROOT / figure).read_bytes()
    assert front.select("a[href='09_replication_report.html']")


@needs_sphinx
def test_every_figure_has_alternative_text_and_links_to_its_file(pages):
    figures = [image for page in pages.values() for image in page.select("article img")]
    assert len(figures) > 20
    for image in figures:
        assert len(image["alt"].split()) > 3 and image.parent["href"] == image["src"]


def open_page(browser, path, width):
    page = browser.new_page(viewport={"width": width, "height": 800})
    page.goto(path.as_uri())
    return page


SETTLED = """async () => {
    await window.MathJax?.startup?.promise;
    await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
}"""
TABLES = """tables => tables.map(table => ({
    wide: table.getBoundingClientRect().width > table.parentElement.clientWidth + 2,
    said: getComputedStyle(table.parentElement, '::before').content.includes('Scroll'),
    tall: table.parentElement.scrollHeight > table.parentElement.clientHeight + 2,
    overflow: getComputedStyle(table.parentElement).overflowX,
}))"""


@needs_sphinx
def test_no_page_is_wider_than_the_screen_and_tables_scroll_only_sideways(browser, pages):
    wide = []
    with browser.new_page() as page:
        for path in pages:
            if path.parent.name == "reference" and path.stem != "DissimilaritySVC":
                continue  # they are all made alike
            page.goto(path.as_uri())
            for width in (390, 1280):
                page.set_viewport_size({"width": width, "height": 800})
                page.evaluate(SETTLED)
                assert page.evaluate("document.documentElement.scrollWidth") <= width, path.name
                tables = page.locator("article table").evaluate_all(TABLES)
                assert not any(t["tall"] for t in tables), path.name  # it would catch the wheel
                wide += [t for t in tables if t["wide"]]
                assert all(t["said"] and t["overflow"] == "auto" for t in wide), path.name
    assert wide


@needs_sphinx
def test_folded_code_and_figures_open_at_a_click(browser, built):
    with open_page(browser, built / "03_train_test_evaluation.html", 390) as page:
        folded = page.locator("details.above-input").first
        assert folded.locator("pre").is_hidden()
        folded.locator("summary").click()
        assert folded.locator("pre").is_visible()
        figure = page.locator("article img").first
        before = figure.bounding_box()["width"]
        figure.click()
        enlarged = page.locator("dialog img")
        assert enlarged.bounding_box()["width"] > 1.35 * before
        assert enlarged.evaluate("image => image.src") == figure.evaluate("image => image.src")
        page.get_by_role("button", name="Close").click()
        enlarged.wait_for(state="detached")


@needs_sphinx
def test_row_names_stay_in_view_while_a_table_scrolls(browser, built):
    with open_page(browser, built / "03_train_test_evaluation.html", 390) as page:
        page.evaluate(SETTLED)
        place = page.locator(".scrolls:has(tbody th.row-name)").first
        assert place.evaluate("place => { place.scrollTo(999, 0); return place.scrollLeft }") > 10
        name = place.locator("tbody .row-name").last
        assert abs(name.bounding_box()["x"] - place.bounding_box()["x"]) < 3


@needs_sphinx
@pytest.mark.parametrize(
    ("query", "phrase"), [("stop words", r"stop[\W_]+word"), ("tuned kernel", r"tun\w+\W+kernel")]
)
def test_a_search_result_has_the_phrase_and_opens_its_section(browser, built, pages, query, phrase):
    with browser.new_page() as page:
        page.goto((built / "index.html").as_uri())
        page.get_by_placeholder("Search").fill(query)
        page.keyboard.press("Enter")
        page.get_by_text("Sections with").wait_for()
        excerpts = page.locator(".search .context").all_inner_texts()
        links = page.locator(".search a").evaluate_all(
            "all => all.map(a => a.getAttribute('href'))"
        )
        assert len(excerpts) == len(links) > 3
        for excerpt, link in zip(excerpts, links, strict=True):
            file, section = link.split("#")
            for text in (excerpt, pages[built / file].find("section", id=section).text):
                assert re.search(phrase, text, re.I), link
        assert not re.search(r"Show the code|subplots|\\sum", " ".join(excerpts))

        link = next(link for link in links if link[0].isdigit())  # notebooks are the longest pages
        page.locator(f".search a[href='{link}']").click()
        page.wait_for_url(f"**/{link}")
        page.evaluate(SETTLED)
        page.wait_for_function(
            "Math.abs(document.querySelector(':target').getBoundingClientRect().top) < 200"
        )


@needs_sphinx
@pytest.mark.parametrize(
    ("query", "summary", "first"),
    [
        ("lemma dictionary", "all the words", "glossary.html#lemma"),
        ("read_pairs", "“read_pairs”", "reference/read_pairs.html#read-pairs"),
        ("<b>zzz</b>", "“<b>zzz</b>”: 0.", None),
        ("?", "Type a word", None),
    ],
)
def test_a_search_for_separate_words_a_name_or_nothing(browser, built, query, summary, first):
    with browser.new_page() as page:
        page.goto(f"{(built / 'search.html').as_uri()}?q={quote(query)}")
        assert summary in page.locator("#search-summary").inner_text()
        assert page.evaluate("document.querySelector('.search a')?.getAttribute('href')") == first


@needs_sphinx
def test_the_front_page_begins_with_links_to_get_and_cite_the_project(built, pages):
    links = [link["href"] for link in pages[built / "index.html"].article.p("a")]
    assert links == ["get.html#get-it", "get.html#cite-it"]
    citation = pages[built / "get.html"].select_one("#cite-it").text
    record = (ROOT / "CITATION.cff").read_text("utf-8")
    facts = re.findall(r"(?m)\b(?:title|name|family-names|year|start|end): (.+)", record)
    assert len(facts) > 10 and all(fact in citation for fact in facts)
    assert f"version {version('pairsim')}." in citation


@needs_sphinx
def test_a_term_of_the_glossary_has_one_anchor_which_is_its_section(built, pages):
    assert [tag.name for tag in pages[built / "glossary.html"](id="stop-word")] == ["section"]


@needs_sphinx
def test_the_manual_and_every_public_name_have_their_pages(built, pages):
    for page in ROOT.glob("docs/*.md"):
        assert built / "docs" / f"{page.stem}.html" in pages
    assert "./run_all.sh" in pages[built / "get.html"].text
    assert "ADDRESS" not in pages[built / "get.html"].text
    names = pages[built / "reference" / "DissimilaritySVC.html"].select(".field-list strong")
    assert "rules_" in [name.text for name in names]
    for name in pairsim.__all__:
        reference = pages[built / "reference" / f"{name}.html"].article
        assert reference.select(".field-list") and ">>>" in reference.text
        assert pages[built / "docs" / "api.html"].article.select(f"a[href$='/{name}.html']")


@needs_sphinx
def test_a_link_to_a_csv_file_says_so(pages):
    links = [link for page in pages.values() for link in page.select("a[href$='.csv']")]
    assert links and all("csv" in link.text.casefold() for link in links)


@needs_sphinx
def test_every_link_leads_somewhere(built, pages):
    ids = {path: {tag["id"] for tag in page(id=True)} for path, page in pages.items()}
    links = set()
    for path, page in pages.items():
        for tag in [*page(href=True), *page(src=True)]:
            address = urlsplit(unquote(tag.get("href") or tag["src"]))
            if not address.scheme:
                links.add((path.parent, address.path or path.name, address.fragment))
    for folder, file, anchor in links:
        target = (folder / file).resolve()
        assert target.is_relative_to(built) and target.is_file(), (folder, file)
        assert not anchor or anchor in ids[target], (folder, file, anchor)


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
    assert len(labs) == 5
    for text in labs:
        assert "Your code here" in text and leaks(text) == []
    assert "solution" not in "".join(labs).lower()


@needs_sphinx
def test_outputs_of_every_kind_are_rendered(tmp_path, monkeypatch):
    prose = "> **Sample.** See [two](02_b.ipynb#A-Part) and [the docs](../docs/gone.md).\n\n- $x^2$"
    prose += "\n\n[Scores](../results/08_scores.csv)"
    alts = ["A dot", 'It\'s "50%": [a](b), *c*, `d`, $5 or $6, <é> # \\n']
    outputs = [
        new_output("display_data", {"text/markdown": prose}),
        *(
            new_output("display_data", {"image/png": PIXEL}, metadata={"image/png": {"alt": alt}})
            for alt in alts
        ),
        new_output("display_data", {"application/vnd.jupyter.widget-view+json": {"model_id": "m"}}),
    ]
    notebooks = {
        "01_a": [new_markdown_cell("# One\n\n`f[0](x)`"), new_code_cell("pass", outputs=outputs)],
        "02_b": [new_markdown_cell("# Two\n\n## A Part\n\nSo\n$$a = b$$\nholds.")],
    }
    quoted = [new_output("display_data", {"text/plain": "A sentence of the corpus"})]
    notebooks["02_b"].append(new_code_cell(outputs=quoted, metadata={"tags": ["corpus-text"]}))
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    (folder := tmp_path / "notebooks").mkdir()
    for name, cells in notebooks.items():
        nbformat.write(new_notebook(cells=cells, metadata=kernel), folder / f"{name}.ipynb")
    write_text(tmp_path / "results" / "08_scores.csv", "r\n0.5\n")
    write_text(tmp_path / "README.md", "# Front\n\n[Changes](CHANGELOG.md)\n\n## Limits")
    write_text(tmp_path / "CHANGELOG.md", "# Changes\n\n[Limits](README.md#limits)")
    write_text(tmp_path / "docs" / "api.md", "# API")
    monkeypatch.setattr(pairsim, "__all__", [])
    monkeypatch.setenv("GITHUB_REPOSITORY", "owner/pairsim")
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.org")
    monkeypatch.setattr(site_pages, "NOTEBOOKS", folder)
    monkeypatch.setattr(site_pages, "ROOT", tmp_path)
    assert main(["site", "--out", str(tmp_path / "out")]) == 0
    one, two = (parse(tmp_path / "out" / f"{name}.html").article for name in notebooks)
    assert "of the corpus" not in two.text
    assert one.select_one("blockquote strong").text == "Sample."
    assert [link["href"] for link in one.select("blockquote a")] == ["02_b.html#a-part"]
    assert "and the docs." in one.text and "f[0](x)" in one.text
    assert one.select("li .math") and two.select("div.math") and "$" not in two.text
    table = tmp_path / "out" / one.select_one("a[download]")["href"]
    assert table.read_text("utf-8") == "r\n0.5\n"
    for name, link in {
        "index": "CHANGELOG.html",
        "CHANGELOG": "index.html#limits",
        "get": "https://example.org/owner/pairsim",
    }.items():
        assert parse(tmp_path / "out" / f"{name}.html").article.find("a", href=link)
    assert [image["alt"] for image in one("img")] == alts and "only in JupyterLab" in one.text


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Run the command into `tmp_path`, with a Sphinx that writes the given files and exits."""

    def run(files, exit_code=0):
        def sphinx(command, cwd):
            for name, text in files.items():
                write_text(cwd / command[-1] / name, text)
            return SimpleNamespace(returncode=exit_code)

        monkeypatch.setattr(site, "subprocess", SimpleNamespace(run=sphinx))
        return main(["site", "--out", str(tmp_path)])

    monkeypatch.setattr(site, "gather", lambda source: None)
    monkeypatch.setattr(site, "find_spec", lambda name: True)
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


def test_a_failed_build_leaves_nothing(tmp_path, publish, capsys):
    assert publish({"index.html": "half"}, exit_code=1) == 1
    assert "could not build" in capsys.readouterr().err and contents(tmp_path) == {}


def test_without_the_extra_the_message_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(site, "find_spec", lambda name: None)
    assert main(["site", "--out", str(tmp_path / "out")]) == 1
    assert 'pip install ".[site]"' in capsys.readouterr().err and not (tmp_path / "out").exists()
