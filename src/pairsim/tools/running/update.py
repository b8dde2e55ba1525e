"""`pairsim run --update`: the only code that writes to committed files."""

import shutil
from contextlib import ExitStack
from pathlib import Path

from pairsim.corpora.named import OPEN_CORPORA, choose_corpus
from pairsim.errors import RunError
from pairsim.files import IN_CHECKOUT, ROOT, replacing
from pairsim.reporting.results import prefixes_among
from pairsim.tools.running.execute import save, without_injected_parameters
from pairsim.tools.running.parameters import has_tag
from pairsim.tools.running.selection import all_notebooks, is_optional, select

_ONLY_IF_NAMED = {"pretrained_encoders"}  # it needs PyTorch, and an hour
_COMMITTED_FOLDERS = ("figures", "notebooks", "results")


def notebooks_to_update(names: list[str], given: list[list[str]], data: str) -> list[Path]:
    """The notebooks to run, after making sure that their outputs may be committed."""
    if not IN_CHECKOUT:
        raise RunError("--update needs a checkout, not an installed package.")
    named = select(names) if names else []
    if data == "sample" or given or not all(map(is_optional, named)):
        raise RunError("--update needs a full run on the real corpora, with default parameters.")
    for name in (*OPEN_CORPORA, "deft2020"):
        chosen = choose_corpus(name, "real")
        if chosen not in OPEN_CORPORA:
            raise RunError(
                f"--update commits results of {', '.join(OPEN_CORPORA)} only, but this run would "
                f"use {chosen}. Point PAIRSIM_DATA at a folder with just those."
            )
    return [path for path in all_notebooks() if path in named or path.stem not in _ONLY_IF_NAMED]


def replace_committed(out: Path, written: list[Path], sources: dict[Path, bytes]) -> None:
    """Copy a run's files over the committed ones, and delete those that it no longer writes."""
    for path, content in sources.items():
        if path.read_bytes() != content:
            raise RunError(f"{path.name} was edited during the run, so nothing was updated.")
    written = [file for file in written if file.parts[0] in _COMMITTED_FOLDERS]
    with ExitStack() as all_copied:  # no file is replaced until every copy is ready
        for file in written:
            scratch = all_copied.enter_context(replacing(ROOT / file))
            shutil.copyfile(out / file, scratch)
            if file.suffix == ".ipynb":
                _make_fit_to_commit(scratch)
    for prefix in prefixes_among(written):
        for old in (*ROOT.glob(f"figures/{prefix}_*.png"), *ROOT.glob(f"results/{prefix}_*.csv")):
            if old.relative_to(ROOT) not in written:
                old.unlink()
    print(f"Updated {len(written)} committed files.")


def _make_fit_to_commit(path: Path) -> None:
    """Drop local paths, and the outputs tagged `corpus-text`, which are not ours to publish."""
    notebook = without_injected_parameters(path)
    for cell in notebook.cells:
        if cell.cell_type == "code" and has_tag(cell, "corpus-text"):
            cell.outputs = []
    save(notebook, path)
