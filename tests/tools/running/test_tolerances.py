"""`--check` notices a change in any committed number, and lets another processor's noise pass."""

import json

import numpy as np
import pandas as pd
import pytest

from pairsim.files import RESULTS
from pairsim.reporting.results import read_result
from pairsim.tools.running.result_checks import Outcome, check_table

RECORDS = [json.loads(path.read_bytes()) for path in sorted(RESULTS.glob("*_provenance.json"))]
STATED = {file: record for record in RECORDS for file in record["tolerances"]}
# Tables that rest on few pairs, or on a network trained anew. They get a larger alteration.
NOISY = {
    "06_by_split": 2,
    "08_calibration": 2,
    "08_calibration_test": 5,
    "10_imbalance": 4,
    "finetuning": 8,
}


def differences(new, old, file="01_table.csv", tolerance=None, unit=None):
    """By the committed declaration of a committed table, or else by the one given."""
    record = STATED.get(file, {"tolerances": {file: tolerance}, "units": {file: unit or {}}})
    outcome = Outcome()
    check_table(outcome, file, new, old, record)
    return outcome.differences


def altered(table, column, direction, times):
    """Each cell moved by what a reader would notice, whatever the tolerances may be.

    That is 1 in a count, a point, 0.05 in a correlation, and 0.2 in a p, or 0.4 in a large one.
    """
    cells = table[column]
    if pd.api.types.is_integer_dtype(cells):
        return cells + direction * times
    if "p" in column.split("_"):
        return cells + direction * np.where(cells < 0.4, 0.2, 0.4)
    largest = table.select_dtypes("float").abs().max(axis="columns")
    in_points = largest.groupby(table["corpus"]).transform("max") > 1
    is_correlation = "r" in column.replace("_", " ").split()
    return cells + direction * times * np.where(in_points & (not is_correlation), 1, 0.05)


def test_every_committed_table_is_checked():
    assert set(STATED) == {path.name for path in RESULTS.glob("*.csv")}


@pytest.mark.parametrize("file", STATED)
def test_an_alteration_of_any_number_is_noticed(file):
    committed = read_result(RESULTS / file)
    assert differences(committed, committed, file) == []
    times = NOISY.get(file.removesuffix(".csv")) or NOISY.get(file.split("_")[0], 1)
    for column in committed.select_dtypes("number"):
        lines = committed.index[committed[column].notna()] + 2
        for direction in (1, -1):
            new = committed.assign(**{column: altered(committed, column, direction, times)})
            found = differences(new, committed, file)
            noticed = {difference.split(" is ")[0] for difference in found}
            assert noticed == {f"{file}, line {line}: {column}" for line in lines}


@pytest.mark.parametrize(
    ("name", "row", "column", "value", "is_noticed"),
    [
        ("08_calibration_test", 0, "p", 0.99, True),
        ("02_solvers", 0, "C", -1, True),
        ("02_solvers", 0, "same_predictions", 1724, True),
        ("08_seen", 3, "score", 0.38, True),
        ("08_ablation", 7, "value", 0.77, True),
        ("07_main_leads", 0, "p", 0.12, True),
        ("01_counts", 0, "pairs", 4090, True),
        ("01_replication", 0, "reproduced", 4077, True),
        ("replication", 0, "reproduced", 4090, True),
        ("10_imbalance", 0, "false_alarms", 0.05, True),
        ("03_main", 1, "score", 73.16, False),  # what SVM-Light itself scores
        ("03_main", 1, "p", 0.95, False),
        ("06_table3", 0, "r", 0.83, False),
        ("08_calibration", 0, "observed", 12.7, False),  # two pairs of a tenth
        ("finetuning_scores", 0, "score", 87, False),
        ("finetuning_behaviour", 1, "right", 6, False),
    ],
)
def test_changes_to_committed_tables(name, row, column, value, is_noticed):
    old = read_result(RESULTS / f"{name}.csv")
    new = old.copy()
    new.loc[row, column] = value
    assert len(differences(new, old, f"{name}.csv")) == is_noticed


UNITS = dict.fromkeys(["accuracy", "gain", "gain_low", "gain_high"], "points")
UNITS |= dict.fromkeys(["r", "r_low", "alpha"], "fraction")
UNITS |= {"holm_p": "p", "lex_weight": "setting", "errors": "count", "wan": "answers"}


@pytest.mark.parametrize(
    ("column", "old", "new", "reason"),
    [
        ("p", 0.04, 0.051, "crosses 0.05"),
        ("p", 0.06, 0.049, "crosses 0.05"),
        ("p", 0.048, 0.052, None),
        ("p", 0.03, 0.04, None),
        ("p", 0.001, 0.02, "standard errors"),
        ("p", 0.0, 0.001, None),
        ("p", 1.0, 1.01, "between 0 and 1"),
        ("holm_p", 0.2, 0.6, "standard errors"),
        ("gain_low", 0.12, -0.06, "crosses zero"),
        ("gain_low", 0.12, 0.0, "crosses zero"),
        ("gain_high", -0.12, 0.06, "crosses zero"),
        ("gain_low", 0.058, -0.058, None),
        ("gain_low", 0.0, 0.12, None),
        ("gain", 0.12, -0.06, None),
        ("r_low", 0.004, -0.004, "crosses zero"),
        ("r_low", 0.001, -0.004, None),
        ("alpha", 0.8, 0.82, "may move by 0.01"),
        ("lex_weight", 8.0, 8.01, "may move"),
        ("unheard_of", 0.5, 0.505, "may move by 0.002"),
        ("unheard_of", 75.1, 75.2, None),
    ],
)
def test_each_quantity_beside_an_accuracy(column, old, new, reason):
    table = pd.DataFrame({"accuracy": [75.1], column: old, "corpus": "msrp"})
    found = differences(table.assign(**{column: new}), table, unit=UNITS)
    assert [reason in text for text in found] == ([True] if reason else [])


def test_counts_are_exact_beside_an_empty_cell_too():
    table = pd.DataFrame({"errors": [1000, None], "corpus": "msrp"})
    assert len(differences(table.assign(errors=[1001, None]), table, unit=UNITS)) == 1


@pytest.mark.parametrize(
    ("columns", "widened"),
    [
        ({"accuracy": 75.1, "r": 0.5, "p": 0.3, "C": 0.5, "other": 0.5}, "accuracy"),
        ({"r": 0.5, "p": 0.3, "C": 0.5}, "r"),
        ({"other": 0.5, "p": 0.3}, "other"),
    ],
)
def test_a_stated_tolerance_holds_for_the_largest_unit_alone(columns, widened):
    old = pd.DataFrame([columns]).assign(pairs=10, corpus="msrp")
    new = old.assign(**{name: old[name] + 0.45 for name in columns}, pairs=11)
    noticed = {text.split()[3] for text in differences(new, old, tolerance=2, unit=UNITS)}
    assert noticed == {*columns, "pairs"} - {widened}


@pytest.mark.parametrize(("flipped", "is_noticed"), [(10, False), (11, True)])
def test_one_answer_in_a_hundred_may_change(flipped, is_noticed):
    old = pd.DataFrame({"id": range(1000), "wan": 0, "corpus": "msrp"})
    new = old.assign(wan=(old["id"] < flipped).astype(int))
    assert bool(differences(new, old, unit=UNITS)) == is_noticed
    assert len(differences(old.assign(id=old["id"].replace(0, -1)), old, unit=UNITS)) == 1
