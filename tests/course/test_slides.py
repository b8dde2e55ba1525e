"""The slide decks: where their numbers come from, and how they look on a projector."""

import shutil

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_notebook

from pairsim.course import slide_parts
from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, RESULTS
from pairsim.tools.publishing.slides import deck

DECKS = ["dissimilarity_kernels", "french_corpus"]
PARTS = ["The problem", "The method", "The result", "What we found", "Questions for the class"]
MEASURES = """() => {
    const slide = Reveal.getCurrentSlide();
    const frame = Reveal.getSlidesElement().getBoundingClientRect();
    const isOutside = box => box.right > frame.right + 1 || box.bottom > frame.bottom + 1;
    const parts = [...slide.querySelectorAll('h1, h2, p, li, td, th, small, img')];
    const sizes = parts.map(part => parseFloat(getComputedStyle(part).fontSize));
    return {
        title: slide.querySelector('h1, h2').innerText,
        outside: parts.filter(part => isOutside(part.getBoundingClientRect())).length,
        smallestText: Math.min(...sizes) * Reveal.getScale(),
        images: [...slide.querySelectorAll('img')].map(image => [image.naturalWidth, image.alt]),
    };
}"""


def text_of(html):
    return BeautifulSoup(html, "html.parser").main.get_text(" ")


@pytest.mark.parametrize("name", DECKS)
def test_a_deck_shows_no_code_and_carries_the_licence_of_its_script(handed_out, leaks, name):
    html = (handed_out / "slides" / f"{name}.html").read_text("utf-8")
    text = text_of(html)
    assert not any(word in text.split() for word in ("import", "def", "nan", "##", "|"))
    assert "**" not in text and leaks(text) == []
    assert "Permission is hereby granted" in html


def test_a_deck_takes_its_numbers_from_the_results_as_they_are_now(tmp_path, monkeypatch):
    results = shutil.copytree(RESULTS, tmp_path / "results")
    table = pd.read_csv(results / "05_alpha.csv")
    table.assign(interval=0.123).to_csv(results / "05_alpha.csv", index=False)
    monkeypatch.setattr(slide_parts, "RESULTS", results)
    html = deck(NOTEBOOKS / "course" / "slides" / "french_corpus.ipynb")
    assert "language model 0.12" in " ".join(text_of(html).split())


def test_every_claim_is_shown_with_its_verdict_and_its_note(handed_out):
    shown = set()
    for name in DECKS:
        html = (handed_out / "slides" / f"{name}.html").read_text("utf-8")
        for row in BeautifulSoup(html, "html.parser").select(".verdicts tr"):
            shown.add(row.get_text(" "))
    claims = pd.read_csv(RESULTS / "07_claims.csv")
    assert claims["paper"].nunique() == len(DECKS)
    for row in claims.itertuples():
        assert f"{row.verdict.capitalize()} {row.claim} {row.note}" in shown


def test_each_kernel_has_one_name_and_is_introduced_before_it_is_used(handed_out):
    html = (handed_out / "slides" / "dissimilarity_kernels.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    slides = [slide.text.lower() for slide in page.select(".slides > section")]
    (introduction,) = [n for n, text in enumerate(slides) if "three kernels" in text]
    for name in ("the paper's kernel", "the weighted kernel", "the tuned kernel"):
        uses = [n for n, text in enumerate(slides) if name in text]
        assert uses[0] == introduction and len(uses) > 1
    assert [n for n, text in enumerate(slides) if "disslex" in text] == [introduction]


def test_a_cell_that_fails_is_named(tmp_path):
    cells = [new_code_cell("x = 1"), new_code_cell(""), new_code_cell("x / 0")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "deck.ipynb")
    with pytest.raises(RunError, match="deck.ipynb, cell 3: ZeroDivisionError"):
        deck(tmp_path / "deck.ipynb")


def test_a_slide_can_show_what_a_later_cell_computes(tmp_path):
    sources = [
        "from pairsim.reporting import say_later; tell = say_later()",
        "tell(f'The answer is {6 * 7}.')",
    ]
    nbformat.write(new_notebook(cells=list(map(new_code_cell, sources))), tmp_path / "deck.ipynb")
    assert "The answer is 42." in deck(tmp_path / "deck.ipynb")


@pytest.mark.parametrize("name", DECKS)
def test_every_slide_fits_a_projector_and_needs_no_network(browser, handed_out, name):
    """reveal.js scales one layout to any screen, so the smallest projector is the hardest."""
    address = (handed_out / "slides" / f"{name}.html").as_uri()
    requests, errors, slides = [], [], []
    with browser.new_page(viewport={"width": 1024, "height": 768}, offline=True) as page:
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        page.wait_for_function("Reveal.isReady()")
        for _ in range(page.evaluate("Reveal.getTotalSlides()")):
            slides.append(page.evaluate(MEASURES))
            page.keyboard.press("ArrowRight")
    assert (requests, errors) == ([address], [])
    titles = [slide["title"] for slide in slides]
    assert len(set(titles)) == len(titles) <= 12
    openings = [title.replace(",", ":").partition(":")[0] for title in titles]
    assert [opening for opening in dict.fromkeys(openings) if opening in PARTS] == PARTS
    for slide in slides:
        assert slide["outside"] == 0 and slide["smallestText"] >= 19, slide
    images = [image for slide in slides for image in slide["images"]]
    assert images
    assert all(width > 0 and not alt.startswith("No description") for width, alt in images)
