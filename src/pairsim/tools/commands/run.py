"""Run the notebooks, and compare their results with the committed ones."""

import argparse
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, ROOT, output_folder
from pairsim.linguistics.extras import require_extras
from pairsim.tools.running.parameters import listing, parameters_of, typed_parameters
from pairsim.tools.running.schedule import run_in_order, short_name


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a number or a name, such as 03 or rivals (default: all numbered ones)",
    )
    parser.add_argument(
        "--data",
        choices=("auto", "real", "sample"),
        default="auto",
        help="auto (the default) uses the sample for a corpus that cannot be downloaded",
    )
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/)")
    parser.add_argument(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter, such as -p corpus pairs.csv",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="fail if a result differs, or was not compared; auto then means real",
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="run them all, with rivals and any notebook named, and replace the committed outputs",
    )
    usual_help = parser.format_help  # the notebooks are read only if someone asks for help
    parser.format_help = lambda: usual_help() + listing(_known())  # type: ignore[method-assign]


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas and Jupyter.
    from pairsim.tools.running import update
    from pairsim.tools.running.summary import summarise

    notebooks = select(args.notebooks)
    if args.update:
        named = notebooks if args.notebooks else []
        notebooks = update.plan(named, _known(), args)
    _check_requirements(notebooks)
    parameters = _checked_parameters(notebooks, args)
    sources = {path: path.read_bytes() for path in notebooks}
    out = output_folder(args.out)

    written = run_all(parameters, out)
    print(f"The executed notebooks, figures and results are in {out}")
    if args.data != "sample" and any(own.get("show_sentences") for own in parameters.values()):
        print("The notebooks quote the corpora. To share them, run with -p show_sentences False.")
    complaint = summarise(out / "results", written, ROOT / "results")
    if args.check and complaint:
        raise RunError(complaint)
    if args.update:
        update.replace_committed(out, written, sources)
    return 0


def _check_requirements(notebooks: list[Path]) -> None:
    """Stop, with the command that installs it, if an optional notebook lacks something."""
    names = set(map(short_name, notebooks))
    if "rivals" in names:
        require_extras()
    if "pretrained" in names and not find_spec("sentence_transformers"):
        raise RunError(
            "pretrained_encoders needs the extra pairsim[neural]. "
            'In a clone, with its environment active: pip install -e ".[neural]"'
        )


def _checked_parameters(
    notebooks: list[Path], args: argparse.Namespace
) -> dict[Path, dict[str, Any]]:
    """Each notebook's parameters. A wrong name or number stops the run before it starts."""
    from pairsim.reporting.settings import DEFAULT_SETTINGS, changed_among

    data = args.data
    if data == "auto" and (args.check or args.update):
        data = "real"
    # Only what is not committed may quote a corpus, and only what is committed is worth an hour.
    switched_on = "fine_tune" if args.update else "show_sentences"
    parameters = typed_parameters(notebooks, args.parameter)
    for path, own in parameters.items():
        changed = changed_among({name: own[name] for name in own if name in DEFAULT_SETTINGS})
        if args.check and (changed or data == "sample"):
            culprit = f"-p {', '.join(changed)}" if changed else "--data sample"
            raise RunError(
                "--check compares with results of the real corpora and the default settings, so "
                f"it cannot go with {culprit}."
            )
        own["data"] = data
        if switched_on in parameters_of(path):
            own.setdefault(switched_on, True)
    return parameters


def select(names: list[str]) -> list[Path]:
    """The notebooks meant by numbers, names or paths; by default, all the numbered ones."""
    known = _known()
    if not names:
        return [path for path in known if path.parent == NOTEBOOKS]
    chosen = set()
    for name in names:
        wanted = Path(name).name.removesuffix(".ipynb").zfill(2)  # so that 3 is 03
        found = [path for path in known if wanted in (path.stem, short_name(path))]
        if not found:
            choices = ", ".join(path.stem for path in known)
            raise RunError(f"there is no notebook {name!r}; choose from {choices}.")
        chosen.update(found)
    return [path for path in known if path in chosen]


def _known() -> list[Path]:
    return sorted(NOTEBOOKS.glob("[0-9]*.ipynb")) + sorted(NOTEBOOKS.glob("optional/*.ipynb"))


def run_all(parameters: dict[Path, dict[str, Any]], out: Path) -> list[Path]:
    """Run the notebooks into `out`, and return the files written."""
    from pairsim.tools.running.execute import kill_kernels
    from pairsim.tools.running.staging import prepare, run_notebook

    def run(path: Path) -> list[Path]:
        # An optional notebook outlasts the others, so it takes all the cores.
        shared = len(parameters) > 1 and path.parent == NOTEBOOKS
        return run_notebook(path, path.relative_to(ROOT), out, parameters[path], shared)

    prepare(out)
    return run_in_order(list(parameters), run, kill_kernels)
