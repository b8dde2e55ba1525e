"""The place from which saved copies of the analysis notebooks import `StudyReport`."""

from pairsim.analysis.study_report import StudyReport

__all__ = ["StudyReport"]
