"""What notebooks show and save: result tables, figures, and the published numbers beside ours."""

from pairsim.corpora.named import TITLES, is_sample, language_of, title_of
from pairsim.reporting.display import as_text, p_text, say, say_later, show, with_interval
from pairsim.reporting.plots import use_style
from pairsim.reporting.report import Report

__all__ = [
    "TITLES",
    "Report",
    "as_text",
    "is_sample",
    "language_of",
    "p_text",
    "say",
    "say_later",
    "show",
    "title_of",
    "use_style",
    "with_interval",
]
