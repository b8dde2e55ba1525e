"""Sphinx's settings for `pairsim site`."""

project = html_title = "pairsim"
extensions = ["myst_nb", "sphinx-mathjax-offline"]
smartquotes = False

html_theme = "furo"
html_static_path = ["static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_use_index = False
html_theme_options: dict[str, object] = {"top_of_page_buttons": []}

myst_enable_extensions = ["dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 4
mathjax3_config = {"options": {"enableMenu": False}}  # some of its entries load from the network

nb_execution_mode = "off"
nb_render_markdown_format = "myst"
