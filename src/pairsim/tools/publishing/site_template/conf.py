"""Sphinx's settings for `pairsim site`."""

import json
from pathlib import Path
from typing import Any

project = html_title = "pairsim"
extensions = ["myst_nb", "sphinx-mathjax-offline", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]
smartquotes = False

html_theme = "furo"
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["site.css"]
html_js_files = ["site.js"]
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options: dict[str, object] = {"top_of_page_buttons": []}

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
mathjax3_config = {"options": {"enableMenu": False}}  # some of its entries load from the network

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
nb_code_prompt_show, nb_code_prompt_hide = "Show the code", "Hide the code"

default_role = "literal"  # what single backticks mean in a docstring
autodoc_default_options = {"members": True}
autodoc_inherit_docstrings = False
autodoc_typehints = "none"  # the docstrings say the types in words
maximum_signature_line_length = 70
napoleon_use_ivar = True
napoleon_use_rtype = False
strip_signature_backslash = True  # or `rules_` would be read as a link, and lose its underscore
toc_object_entries = False


def link_figures(app: Any, page: Any) -> None:
    """Sphinx links a figure to its full-size file if it has a width."""
    for image in page.findall(lambda node: node.tagname == "image"):
        image["width"] = "100%"


_bodies: dict[str, str] = {}


def keep_for_search(app: Any, name: str, template: str, context: Any, page: Any) -> None:
    """A page that is opened from a folder may not fetch others, so the search page gets a copy."""
    if page is not None:
        _bodies[f"{name}.html"] = context["body"]
    elif name == "search":  # it is written after all the others
        script = Path(app.outdir, "_static", "pages.js")
        script.parent.mkdir(exist_ok=True)
        script.write_text(f"const PAGES = {json.dumps(_bodies)};", encoding="utf-8")


def skip_routing(app: Any, what: str, name: str, *_: Any) -> bool | None:
    """scikit-learn adds methods such as `set_score_request` to every estimator."""
    return True if name.endswith("_request") else None


def setup(app: Any) -> None:
    app.connect("autodoc-skip-member", skip_routing)
    app.connect("doctree-read", link_figures)
    app.connect("html-page-context", keep_for_search)
