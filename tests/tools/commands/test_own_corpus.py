"""The papers' notebooks on a user's file."""

import krippendorff
import nbformat
import numpy as np
import pandas as pd
import pytest

from pairsim.tools.commands.cli import main

pytestmark = pytest.mark.usefixtures("quickly")


def test_the_whole_experiment_runs_on_a_file_and_reproduces_nothing(
    tmp_path, english_sample, capsys
):
    pairs = english_sample[["text_a", "text_b", "label"]].head(60)
    file, out = tmp_path / "sample `{x}` [y](z).csv", tmp_path / "out"
    pairs.assign(label=1 - pairs.label).to_csv(file, index=False)
    changes = ["-p", "corpus", str(file), "-p", "language", "fr"]
    changes += ["-p", "C", "0.1", "-p", "folds", "2"]
    assert main(["run", "02", "03", "04", *changes, "--out", str(out)]) == 0
    said = capsys.readouterr().out
    assert "nothing there counts" in said and "SAMPLE" not in said
    for path in (out / "results").glob("*.csv"):
        assert set(pd.read_csv(path).corpus) == {f"file:{file.name}"}
    for number in ("03", "04"):
        assert pd.read_csv(out / "results" / f"{number}_replication.csv").reproduced.isna().all()
        cells = nbformat.read(next(out.glob(f"notebooks/{number}*")), 4).cells
        outputs = [output for cell in cells for output in cell.get("outputs", [])]
        prose = [output.data.get("text/markdown", "") for output in outputs]
        assert "no verdict with changed settings" in prose[0] and "your file" in prose[0]
        assert "[y](z)" not in "".join(prose)


def test_the_second_paper_runs_on_three_annotators_with_a_scale_of_four(tmp_path, english_sample):
    pairs = english_sample[["text_a", "text_b"]].head(60)
    random = np.random.default_rng(0)
    given = random.normal(random.uniform(1, 4, (60, 1)), 0.6, (60, 3)).round().clip(1, 4)
    given[::7, 0] = np.nan
    file, out = tmp_path / "ratings.csv", tmp_path / "out"
    pairs.join(pd.DataFrame(given, columns=["Ana", "Bo", "Cy"])).to_csv(file, index=False)
    flags = ["-p", "corpus", str(file), "--data", "sample", "--out", str(out)]
    assert main(["run", "05", "06", *flags]) == 0
    alpha = pd.read_csv(out / "results" / "05_alpha.csv").interval[0]
    assert alpha == pytest.approx(krippendorff.alpha(given.T), abs=1e-6)
    targets = pd.read_csv(out / "results" / "06_table3.csv").target
    assert targets.tolist() == ["Ana", "Bo", "Cy", "Avg", "Vote"]
