"""Lab 5's list of trials, which is stored in the notebook itself."""

from typing import Any

import pandas as pd
from IPython import get_ipython

from pairsim.evaluation import evaluate


class Trials:
    """Every system that was compared with `baselines["Paper"]` on the same folds of `train`."""

    def __init__(
        self, baselines: dict[str, Any], train: pd.DataFrame, folds: Any, corpus: str
    ) -> None:
        self.baselines = baselines
        self.train = train
        self.folds = folds
        self.corpus = corpus
        self.rows: list[tuple[Any, ...]] = []

    def run(self, name: str, system: Any) -> pd.DataFrame:
        """Cross-validate a system, record it as `name`, and return the table of `evaluate`."""
        systems = self.baselines | {"Mine": system}
        scores = evaluate(systems, self.train, self.folds, baseline="Paper")
        gain, low, high = scores[["gain", "gain_low", "gain_high"]].iloc[-1].round(2).tolist()
        self.record(str(name), self.corpus, gain, low, high)
        self._save_in_the_running_cell()
        return scores

    def record(self, name: str, corpus: str, gain: float, low: float, high: float) -> None:
        """Add a trial to the list, unless it is there already."""
        if (row := (name, corpus, gain, low, high)) not in self.rows:
            self.rows.append(row)

    def table(self) -> pd.DataFrame:
        """A row for each trial, with its gain and the 95% confidence interval of the gain."""
        return pd.DataFrame(self.rows, columns=["trial", "corpus", "gain", "gain_low", "gain_high"])

    def _save_in_the_running_cell(self) -> None:
        """Have Jupyter write a call of `record` into the cell, for each trial.

        A notebook's code is the only part of it that survives both a hand-in and a rerun.
        """
        if shell := get_ipython():
            lines = shell.history_manager.input_hist_raw[-1].split("\n")
            records = [f"trials.record{row!r}" for row in self.rows]
            rest = [line for line in lines if line not in records]
            shell.set_next_input("\n".join(records + rest), replace=True)
