"""Shrout and Fleiss (1979), "Intraclass Correlations", Table 2: six targets, four judges."""

from pairsim import agreement

TARGETS = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def test_both_intraclass_correlations():
    table = agreement(TARGETS).round(2)
    # The values are the paper's; the bounds are those that R's psych::ICC prints for its table.
    assert table.loc["ICC(2,1)"].tolist() == [0.29, 0.02, 0.76]
    assert table.loc["ICC(2,k)"].tolist() == [0.62, 0.07, 0.93]
