"""Gwet (2014), "Handbook of Inter-Rater Reliability": 12 units, 4 raters, 7 ratings missing."""

from pairsim import agreement

UNITS = "11.1 2232 3333 3333 2222 1234 4444 1121 2222 .555 ..11 ..3."


def test_ac1_with_missing_ratings():
    table = agreement([[None if c == "." else int(c) for c in unit] for unit in UNITS.split()])
    assert round(table.value["Gwet's AC1"], 3) == 0.775
    assert not {"ICC(2,1)", "ICC(2,k)", "Fleiss' kappa"} & set(table.index)
