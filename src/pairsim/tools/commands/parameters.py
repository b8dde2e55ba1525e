"""The notebooks' parameters: listing them, and checking those given before anything runs."""

import ast
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pairsim.errors import RunError

_SET_BY_FLAGS = ("data", "out_dir")  # by --data and --out
_QUICK_TO_READ = 1_000_000  # bytes


def parameter_cells(path: Path) -> list[dict[str, Any]]:
    """A notebook's cells that are tagged `parameters`."""
    cells = json.loads(path.read_bytes())["cells"]
    return [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]


def _parameter_source(path: Path) -> str:
    return "\n".join("".join(cell["source"]) for cell in parameter_cells(path))


def parameters_of(path: Path) -> dict[str, Any]:
    """The names and default values in a notebook's `parameters` cell."""
    return {
        ast.unparse(line.targets[0]): ast.literal_eval(line.value)
        for line in ast.parse(_parameter_source(path)).body
        if isinstance(line, ast.Assign)
    }


def listing(notebooks: list[Path]) -> str:
    """Each notebook's parameters as it states them, with their defaults and comments."""
    text = "\nparameters for -p, with their defaults:\n"
    for path in notebooks:
        lines = _parameter_source(path).splitlines()
        lines = [line for line in lines if line and not line.startswith(_SET_BY_FLAGS)]
        text += f"  {path.stem}:\n" if lines else f"  {path.stem}: none\n"
        text += "".join(f"    {line}\n" for line in lines)
    return text + "run switches show_sentences on, unless you set it or give --update.\n"


def typed_parameters(notebooks: list[Path], given: list[list[str]]) -> dict[Path, dict[str, Any]]:
    """Each notebook's share of the given parameters, converted to the type of its default."""
    defaults = {path: parameters_of(path) for path in notebooks}
    known = {name for own in defaults.values() for name in own} - set(_SET_BY_FLAGS)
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
    if name == "C":  # a number, or the name of a rule
        with suppress(ValueError):
            return float(text)
    if default is None or isinstance(default, str):
        return text
    try:
        value = ast.literal_eval(text.capitalize() if isinstance(default, bool) else text)
    except (ValueError, SyntaxError):
        value = None
    suitable_types = (int, float) if isinstance(default, float) else (type(default),)
    if type(value) not in suitable_types:
        raise RunError(f"parameter {name} takes a value like {default}, not {text!r}.")
    return value


def changed_settings(parameters: dict[Path, dict[str, Any]]) -> dict[str, Any]:
    """The given parameters that change the experiment. A wrong value is an error."""
    from pairsim.reporting.settings import DEFAULT_SETTINGS, changed_among

    given = {name: value for own in parameters.values() for name, value in own.items()}
    return changed_among({name: given[name] for name in given if name in DEFAULT_SETTINGS})


def check_corpus(notebooks: list[Path], changed: dict[str, Any], data: str) -> None:
    """Read the corpus as the notebooks will, so that one that cannot serve stops the run now."""
    from pairsim.corpora.labelled import prepared, read_labelled
    from pairsim.corpora.named import TITLES, choose_corpus, load_corpus

    notebooks = [path for path in notebooks if parameters_of(path).get("corpus") == "msrp"]
    if not notebooks:
        return
    settings = {name: value for path in notebooks for name, value in parameters_of(path).items()}
    settings |= changed
    corpus = settings["corpus"]
    seed = settings.get("seed", 0)
    folds = settings.get("folds", 0)
    if corpus in TITLES:
        corpus = choose_corpus(corpus, data)
        pairs, notes = prepared(load_corpus(corpus), corpus, seed, folds)
    else:
        pairs, notes = read_labelled(Path(corpus).expanduser(), seed, folds)
        if not settings.get("language"):
            notes.append("It is taken to be English; for another language, give -p language CODE.")
    print(f"{corpus}: {len(pairs):,} pairs, {pairs['label'].sum():,} of them labelled 1.")
    for note in notes:
        print(f"  {note}")


def check_vectors(file: str) -> None:
    """Stop the run now if the word vectors are missing or cannot be read.

    A large file takes minutes to parse, so it is only opened, and the notebook reads it.
    """
    from pairsim.embeddings import load_vectors

    path = Path(file).expanduser()
    try:
        with path.open("rb") as opened:
            is_small = len(opened.read(_QUICK_TO_READ)) < _QUICK_TO_READ
    except OSError as error:
        raise RunError(f"-p vectors {file}: {error.strerror}.") from error
    if is_small:
        load_vectors(path, "fr")  # the language changes the words, not whether there are any
