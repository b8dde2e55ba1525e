"""What notebooks show and save: result tables, figures, and the published figures beside ours."""

from pairsim.corpora.named import is_sample, language_of, title_of
from pairsim.reporting.display import p_text, say, say_later, show, with_interval
from pairsim.reporting.report import Report

__all__ = [
    "Report",
    "is_sample",
    "language_of",
    "p_text",
    "say",
    "say_later",
    "show",
    "title_of",
    "with_interval",
]
