"""Run the notebooks, and compare their results with the committed ones."""

import argparse
import ast
import shutil
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS, ROOT, output_folder

NEURAL = "sentence_transformers"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a number or a name, such as 03 or pretrained_encoders (default: 01 to 09)",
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
        help="set a notebook parameter, such as -p show_sentences true",
    )
    parser.add_argument(
        "--check", action="store_true", help="fail if a result differs; auto then means real"
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="run 01 to 09, and any optional notebook named, then replace the committed outputs",
    )


def main(args: argparse.Namespace) -> int:
    from pairsim.running import update

    notebooks = select(args.notebooks)
    if args.update:
        notebooks = update.plan(notebooks if args.notebooks else [], select([]), args)
    if any(path.parent.name == "optional" for path in notebooks) and not find_spec(NEURAL):
        raise RunError(
            "pretrained_encoders needs the extra pairsim[neural]. "
            'In a clone, with its environment active: pip install -e ".[neural]"'
        )
    data = "real" if args.data == "auto" and (args.check or args.update) else args.data
    parameters = typed_parameters(notebooks, args.parameter)
    sources = {path: path.read_bytes() for path in notebooks}
    out, written = output_folder(args.out), []
    for number, path in enumerate(notebooks, 1):
        label, start = f"[{number}/{len(notebooks)}] {path.stem}", time.monotonic()
        written += run_notebook(path, out, parameters[path] | {"data": data}, label)
        print(f"{label}: {time.monotonic() - start:.0f} s")
    print(f"The executed notebooks, figures and results are in {out}")
    agrees = summarise(out / "results", written)
    if args.check and not agrees:
        raise RunError("the results differ from the committed ones.")
    if args.update:
        update.replace_committed(out, written, sources)
    return 0


def select(names: list[str]) -> list[Path]:
    """The notebooks meant by numbers, names or paths, in running order; by default 01 to 09."""
    numbered = sorted(NOTEBOOKS.glob("[0-9]*.ipynb"))
    known = numbered + sorted(NOTEBOOKS.glob("optional/*.ipynb"))
    chosen = set()
    for name in names:
        stem = Path(name).name.removesuffix(".ipynb")
        found = [path for path in known if stem.zfill(2) in (path.stem, path.stem.split("_")[0])]
        if not found:
            choices = ", ".join(path.stem for path in known)
            raise RunError(f"there is no notebook {name!r}; choose from {choices}.")
        chosen.update(found)
    return [path for path in known if path in chosen] or numbered


def typed_parameters(notebooks: list[Path], given: list[list[str]]) -> dict[Path, dict[str, Any]]:
    """Each notebook's share of the given parameters, converted to the type of its default."""
    from pairsim.running.execute import parameters_of

    defaults = {path: parameters_of(path) for path in notebooks}
    known = {name for own in defaults.values() for name in own} - {"data", "out_dir"}
    for name, _ in given:
        if name not in known:
            raise RunError(
                f"unknown parameter {name!r}. These notebooks take "
                f"{', '.join(sorted(known)) or 'none'}; --data and --out set data and out_dir."
            )
    return {
        path: {name: _convert(name, text, own[name]) for name, text in given if name in own}
        for path, own in defaults.items()
    }


def _convert(name: str, text: str, default: object) -> object:
    if default is None or isinstance(default, str):
        return text
    try:
        value = ast.literal_eval(text.capitalize() if isinstance(default, bool) else text)
    except (ValueError, SyntaxError):
        value = None
    if type(value) is not type(default) and (type(value), type(default)) != (int, float):
        raise RunError(f"parameter {name} takes a value like {default}, not {text!r}.")
    return value


def run_notebook(path: Path, out: Path, parameters: dict[str, Any], label: str) -> list[Path]:
    """Run in a scratch folder, so that `out` changes only on success; return the files written."""
    from pairsim.running.execute import NotebookError, execute

    out.mkdir(parents=True, exist_ok=True)
    failed = out / f"failed_{path.name}"
    with tempfile.TemporaryDirectory(prefix=".running-", dir=out) as scratch:
        stage = Path(scratch)
        if (out / "results").is_dir():  # the report reads what the others wrote
            shutil.copytree(out / "results", stage / "results")
        copied = {file: file.stat().st_mtime_ns for file in stage.rglob("*")}
        executed = stage / path.relative_to(ROOT)
        try:
            execute(path, executed, parameters | {"out_dir": str(stage)}, label)
        except NotebookError as error:
            if not executed.exists():
                raise
            executed.replace(failed)
            raise RunError(f"{error}\nThe traceback is in {failed}") from error
        written = [
            file.relative_to(stage)
            for file in sorted(stage.rglob("*"))
            if file.is_file() and copied.get(file) != file.stat().st_mtime_ns
        ]
        for file in written:
            (out / file).parent.mkdir(parents=True, exist_ok=True)
            (stage / file).replace(out / file)
    failed.unlink(missing_ok=True)
    return written


def summarise(results: Path, written: list[Path]) -> bool:
    """Say how the run compares with the committed results; true if nothing differs."""
    from pairsim.corpora.named import is_sample
    from pairsim.reporting import results as saved

    prefixes = saved.prefixes_among(written)
    outcome = saved.compare(results, prefixes, ROOT / "results")
    for difference in outcome.differences[:20]:
        print(f"  {difference}")
    if len(outcome.differences) > 20:
        print(f"  and {len(outcome.differences) - 20:,} more differences")
    if outcome.compared:
        print(
            f"{outcome.matched:,} of {outcome.compared:,} numbers match the committed results, "
            f"within {saved.RELATIVE_TOLERANCE:.1%} or their table's tolerance "
            f"({saved.DEFAULT_TOLERANCE} unless its *_provenance.json states another)."
        )
    else:
        print("No results are committed for these corpora, so no number was compared.")
    corpora = saved.corpora_used(results, prefixes)
    if samples := sorted(filter(is_sample, corpora)):
        print(f"SAMPLE DATA stood in for real corpora: {', '.join(samples)}. {saved.GET_REAL_DATA}")
        everywhere = len(samples) == len(corpora)
        print(f"No published number was checked{'' if everywhere else ' where it did'}.")
    return not outcome.differences
