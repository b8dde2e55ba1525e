import shutil

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from pairsim.errors import DataError, RunError
from pairsim.files import ROOT, SAMPLE
from pairsim.reporting.published import CHANGED_SETTINGS, FRENCH, KERNELS
from pairsim.reporting.report import Report
from pairsim.reporting.results import read_provenance
from pairsim.tools.running.result_checks import check_results

COMMITTED = {"name": ["a", "b"], "pairs": [1000, 5], "accuracy": [75.0, None], "r": [0.7, 0.5]}
UNIT = {"*": "points", "r": "fraction"}


def comparison(tmp_path, corpus="msrp", rows=2, **changes):
    Report("01", tmp_path / "old").table(pd.DataFrame(COMMITTED), "t", "msrp", unit=UNIT)
    Report("01", tmp_path / "new").table(pd.DataFrame(COMMITTED | changes)[:rows], "t", corpus)
    return check_results(tmp_path / "new" / "results", ["01"], tmp_path / "old" / "results")


def test_small_shifts_match(tmp_path):
    outcome = comparison(tmp_path, accuracy=[75.29, None], r=[0.709, 0.5])
    assert (outcome.matched, outcome.compared, outcome.differences) == (5, 5, [])


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"accuracy": [75.4, None]}, "01_t.csv, line 2: accuracy is 75.4, committed 75.0"),
        ({"accuracy": [None, None]}, "line 2: accuracy"),
        ({"accuracy": [75.0, 1.0]}, "line 3: accuracy"),
        ({"r": [0.7, 0.52]}, "line 3: r"),
        ({"pairs": [1001, 5]}, "line 2: pairs"),
        ({"r": [0.7, "high"]}, "line 3: r is high"),
        ({"r": [0.7, float("inf")]}, "line 3: r is inf"),
        ({"name": ["a", "c"]}, "line 3: name"),
        ({"rows": 1}, "1 msrp rows, not 2"),
        ({"extra": [1, 2]}, "columns differ"),
    ],
)
def test_each_kind_of_difference_is_named(tmp_path, changes, message):
    (difference,) = comparison(tmp_path, **changes).differences
    assert message in difference


@pytest.mark.parametrize(("corpus", "count"), [("msrp", 1), ("sample-en", 0)])
def test_a_missing_table_is_a_difference_only_on_the_same_corpus(tmp_path, corpus, count):
    old, table = Report("01", tmp_path / "old"), pd.DataFrame(COMMITTED)
    for name in ("kept", "gone"):
        old.table(table, name, "msrp")
    Report("01", tmp_path / "new").table(table, "kept", corpus)
    outcome = check_results(tmp_path / "new" / "results", ["01"], tmp_path / "old" / "results")
    assert outcome.differences == ["01_gone.csv: only among the committed results"] * count


def test_another_corpus_is_not_compared(tmp_path):
    outcome = comparison(tmp_path, corpus="sample-en", r=[0, 0])
    assert (outcome.compared, outcome.differences) == (0, [])


@pytest.mark.parametrize("folder", [ROOT, ROOT / "results", ROOT / "notebooks" / "course"])
def test_a_notebook_cannot_write_over_committed_files(folder):
    with pytest.raises(RunError, match="own files"):
        Report("01", folder)


@pytest.mark.parametrize(
    ("started_in", "is_opened", "folder"),
    [
        ("notebooks", True, "build"),
        ("notebooks/optional", True, "build"),
        (".", False, "build"),  # plain papermill, from the top of the clone
        (".", True, "pairsim-output"),
        ("docs", False, "docs/pairsim-output"),
    ],
)
def test_only_the_projects_notebooks_write_to_build(monkeypatch, started_in, is_opened, folder):
    monkeypatch.chdir(ROOT / started_in)
    monkeypatch.setenv("JPY_SESSION_NAME", "03.ipynb")
    if not is_opened:
        monkeypatch.delenv("JPY_SESSION_NAME")
    assert Report("03").folder == ROOT / folder


def test_a_copy_of_a_notebook_writes_beside_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Report("03").table(pd.DataFrame(COMMITTED), "t", "msrp")
    assert (tmp_path / "pairsim-output" / "results" / "03_t.csv").is_file()


@pytest.mark.parametrize(
    ("settings", "counts"),
    [
        ({"seed": 0, "C": "svmlight", "language": "EN"}, True),
        ({"seed": 1}, False),
        ({"C": 1}, False),
        ({"vectors": None}, True),
        ({"vectors": "words.vec"}, False),
    ],
)
def test_a_changed_run_reproduces_nothing_and_is_not_read_later(tmp_path, settings, counts):
    report, cells = Report("03", tmp_path, **settings), pd.DataFrame({"accuracy": [70.0]})
    rows = report.replication(KERNELS, "Table 1", cells, cells, "msrp")
    report.table(rows, "replication", None)
    assert rows.reproduced.notna().all() == (rows.verdict == "reproduced").all() == counts
    assert (len(Report("09", tmp_path).earlier("03_replication")) == 1) == counts


def test_facts_are_recorded_before_or_after_the_last_table(tmp_path):
    report = Report("01", tmp_path)
    report.record(before=1)
    report.table(pd.DataFrame(COMMITTED), "t", "msrp")
    report.record(after=2)
    assert read_provenance(tmp_path / "results", "01").items() >= {"before": 1, "after": 2}.items()


def test_a_table_that_an_older_run_did_not_write_comes_from_the_committed_ones(tmp_path):
    Report("03", tmp_path).table(pd.DataFrame(COMMITTED), "replication", "msrp")
    report = Report("09", tmp_path)
    assert (len(report.earlier("03_replication")), len(report.earlier("03_grid"))) == (2, 160)


def test_the_tables_of_a_sweep_tell_their_runs_apart(tmp_path):
    for C in (0.1, 10):
        report = Report("03", tmp_path / str(C), C=C, seed=1, folds=10)
        report.table(pd.DataFrame({"accuracy": [70.0], "seed": 7}), "t", "msrp")
    sweep = pd.concat(map(pd.read_csv, sorted(tmp_path.glob("*/results/03_t.csv"))))
    assert list(sweep) == ["accuracy", "seed", "corpus", "C", "parameter_seed"]
    assert sweep.to_numpy().tolist() == [[70, 7, "msrp", 0.1, 1], [70, 7, "msrp", 10, 1]]


@pytest.mark.parametrize("unit", ["percent", ["points"], {"typo": "points"}, {"r": "R"}])
def test_a_unit_that_does_not_fit_is_refused_before_anything_is_saved(tmp_path, unit):
    with pytest.raises(DataError, match="unit"):
        Report("01", tmp_path).table(pd.DataFrame(COMMITTED), "t", "msrp", unit=unit)
    assert not list(tmp_path.glob("results/*"))


def test_a_report_leaves_matplotlib_alone_and_saves_a_figure_without_a_title(tmp_path):
    with plt.rc_context({"figure.dpi": 50, "axes.grid": False}):
        before = dict(plt.rcParams)
        figure, _ = plt.subplots()
        Report("01", tmp_path).figure(figure, "bare")
        assert dict(plt.rcParams) | {"backend": None} == before | {"backend": None}
    assert figure.get_suptitle() == "" and (tmp_path / "figures" / "01_bare.png").exists()


def test_a_file_of_ratings_serves_as_the_corpus(tmp_path, french_sample):
    scores, file = french_sample.scores.iloc[:, :3], tmp_path / "mine.csv"
    scores.to_csv(file, index=False)
    report = Report("05", tmp_path, corpus=file, language="fr")
    ((name, ratings),) = report.load_rated_corpora().items()
    assert (name, report.language_of(name)) == ("file:mine.csv", "fr")
    assert ratings.scores.to_numpy().tolist() == scores.to_numpy().tolist()
    with pytest.raises(DataError, match="sentences"):
        report.load_rated_corpora(sentences=True)
    with pytest.raises(DataError, match="two annotators"):
        Report("05", tmp_path, corpus="sample-en").load_rated_corpora()
    assert not Report("05", tmp_path, corpus="deft2020").changed


@pytest.fixture
def deft(tmp_path, monkeypatch):
    monkeypatch.setenv("PAIRSIM_DATA", str(tmp_path))
    shutil.copytree(SAMPLE / "sample-fr", tmp_path / "deft2020")


def save_table3(folder, **settings):
    report, cells = Report("06", folder, corpus="deft2020", **settings), pd.DataFrame({"r": [0.8]})
    report.table(
        report.replication(FRENCH, "Table 3", cells, cells, "deft2020"), "replication", None
    )


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"vectors": "clear.txt"}, "reproduced"),
        ({"language": "fr"}, "reproduced"),
        ({"vectors": "clear.txt", "seed": 1}, CHANGED_SETTINGS),
    ],
)
def test_a_setting_voids_only_its_own_notebook_and_vectors_are_the_papers_method(
    deft, tmp_path, settings, verdict
):
    save_table3(tmp_path, **settings)
    later = Report("09", tmp_path)
    rows = later.earlier_replication("06")
    assert rows[["corpus", "verdict"]].to_numpy().tolist() == [["deft2020", verdict]]
    assert ("vectors" in rows) == ("vectors" in settings)
    assert set(later.earlier_replication("01").verdict) == {"reproduced"}


@pytest.mark.parametrize(
    ("settings", "names", "shows_paper"),
    [
        ({}, ["wivico-sts", "sts-news-sr"], True),
        ({"vectors": "french.vec"}, ["wivico-sts"], True),
        ({"corpus": "sts-news-sr"}, ["sts-news-sr"], False),
        ({"data": "sample"}, ["sample-fr"], False),
    ],
)
def test_which_rated_corpora_are_analysed(real_corpus, tmp_path, settings, names, shows_paper):
    real_corpus("wivico"), real_corpus("sts-news-sr")
    report = Report("06", tmp_path, **{"corpus": "deft2020"} | settings)
    assert (list(report.load_rated_corpora()), report.shows_paper) == (names, shows_paper)


def test_the_papers_own_corpus_needs_no_stand_in(deft, tmp_path):
    assert list(Report("05", tmp_path, corpus="deft2020").load_rated_corpora()) == ["deft2020"]
