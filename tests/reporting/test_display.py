import pandas as pd
import pytest

from pairsim.reporting import display, show, with_interval


@pytest.mark.parametrize(
    ("low", "text"), [(-0.0004, "-0.00"), (0.0004, "+0.00"), (-0.0, "+0.00"), (-1e-16, "+0.00")]
)
def test_a_bound_keeps_its_sign(low, text, monkeypatch):
    assert with_interval(0.02, low, 0.04, 2, sign=True) == f"+0.02 ({text} to +0.04)"
    shown = []
    monkeypatch.setattr(display, "display", lambda data, raw: shown.append(data))
    show(pd.DataFrame({"from": [low]}))
    assert f"<td>{text.lstrip('+')}</td>" in shown[0]["text/html"]
