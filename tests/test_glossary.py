"""The glossary's anchors, by which JupyterLab finds a term."""

import re

from pairsim.files import NOTEBOOKS


def test_each_term_has_the_anchor_that_github_and_the_site_give_its_heading():
    glossary = (NOTEBOOKS / "glossary.md").read_text("utf-8")
    terms = re.findall(r"(?m)^## (.+)", glossary)
    assert terms
    for term in terms:
        anchor = re.sub(r"[^\w -]", "", term.lower()).replace(" ", "-")
        assert f'<a id="{anchor}"></a>\n\n## {term}\n' in glossary
