import pandas as pd

from pairsim.reporting.claims import tally_in_words, verdict_in_words
from pairsim.reporting.published import NO_VERDICT


def test_a_verdict_quotes_only_the_evidence_that_it_has():
    row = {"number": 1, "verdict": "supported", "note": "Narrowly."}
    assert verdict_in_words(row) == "> **Claim 1: supported.** Narrowly."
    row |= {"effect": 0.69, "low": 0.6666, "high": 0.7117, "unit": "alpha"}
    assert "Effect (alpha): 0.690 (0.667 to 0.712). Narrowly." in verdict_in_words(row)
    row |= {"effect": 1.22, "low": 0.23, "high": 2.21, "unit": "points", "p": 0.0164}
    assert "Effect (points): 1.2 (0.2 to 2.2), p = 0.016." in verdict_in_words(row)


def test_the_tally_counts_every_claim():
    claims = pd.DataFrame({"verdict": ["inconclusive", "supported", NO_VERDICT, "supported"]})
    expected = "Of 4 claims: 2 supported, 1 inconclusive, 1 with no verdict on the sample."
    assert tally_in_words(claims) == expected
