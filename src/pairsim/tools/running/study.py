"""`pairsim run` from start to end: choose the notebooks, run them, and check their results."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

from pairsim.errors import RunError
from pairsim.files import ROOT
from pairsim.reporting.settings import DEFAULT_SETTINGS, changed_among
from pairsim.tools.folders import scratch_for
from pairsim.tools.running.execute import kill_kernels
from pairsim.tools.running.parameters import parameters_of, typed_parameters
from pairsim.tools.running.schedule import run_in_order, tags_of
from pairsim.tools.running.selection import check_requirements, select
from pairsim.tools.running.staging import prepare, run_notebook
from pairsim.tools.running.summary import summarise
from pairsim.tools.running.update import notebooks_to_update, replace_committed

Plan = dict[Path, dict[str, Any]]  # each notebook with its parameters


def run_study(
    names: list[str], given: list[list[str]], data: str, out: Path, *, check: bool, update: bool
) -> None:
    """Run the named notebooks into `out`. `given` has the name and value of each `-p`."""
    notebooks = notebooks_to_update(names, given, data) if update else select(names)
    check_requirements(notebooks)
    plan = _plan(notebooks, given, data, check, update)
    sources = {path: path.read_bytes() for path in notebooks}

    def run(path: Path) -> list[Path]:
        shared = len(plan) > 1 and "slow" not in tags_of(path)
        return run_notebook(path, path.relative_to(ROOT), out, plan[path], shared)

    prepare(out)
    with ExitStack() as reserved:
        for path in notebooks:  # another run may not start one of them, or the results would mix
            reserved.enter_context(scratch_for(path.stem, out))
        written = run_in_order(notebooks, run, kill_kernels)
        print(f"The executed notebooks, figures and results are in {out}")
        if data != "sample" and any(own.get("show_sentences") for own in plan.values()):
            print("The notebooks quote the corpora. To share them, use -p show_sentences False.")
        failure = summarise(out / "results", written, ROOT / "results")
        if check and failure:
            raise RunError(failure)
        if update:
            replace_committed(out, written, sources)


def _plan(
    notebooks: list[Path], given: list[list[str]], data: str, check: bool, update: bool
) -> Plan:
    """Each notebook's parameters. A wrong name or value stops the run before it starts."""
    if data == "auto" and (check or update):
        data = "real"
    # Committed outputs may not quote a corpus, and only they are worth an hour of fine-tuning.
    switched_on = "fine_tune" if update else "show_sentences"
    plan = typed_parameters(notebooks, given)
    for path, own in plan.items():
        changed = changed_among({name: own[name] for name in own if name in DEFAULT_SETTINGS})
        if check and (changed or data == "sample"):
            option = f"-p {', '.join(changed)}" if changed else "--data sample"
            raise RunError(
                "--check compares with results of the real corpora and the default settings, so "
                f"it cannot go with {option}."
            )
        own["data"] = data
        if switched_on in parameters_of(path):
            own.setdefault(switched_on, True)
    return plan
