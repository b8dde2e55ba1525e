"""Fleiss (1971), "Measuring Nominal Scale Agreement Among Many Raters", Table 1."""

import numpy as np
import pytest

from pairsim import agreement

DIAGNOSES = ["depression", "personality disorder", "schizophrenia", "neurosis", "other"]
# For each of 30 patients, how many of six psychiatrists gave each diagnosis.
COUNTS = """
00060 03003 01401 00006 03030 20400 00402 20310 20040 00006 10050 11040 03300 10050 02031
00501 30012 51000 02040 10203 00006 01050 02013 20040 10041 05010 40002 02040 10500 00006
"""


@pytest.mark.parametrize("categories", [DIAGNOSES, range(1, 6)])
def test_kappa(categories):
    counts = [[int(digit) for digit in patient] for patient in COUNTS.split()]
    assert np.sum(counts, axis=0).tolist() == [26, 26, 30, 55, 43]
    kappa = agreement([np.repeat(categories, row) for row in counts]).loc["Fleiss' kappa"]
    assert round(kappa.value, 3) == 0.430
    assert kappa.low < kappa.value < kappa.high
