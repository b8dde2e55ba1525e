"""The notebooks' parameters: listing them, and giving each notebook those that it takes."""

import ast
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

from pairsim.errors import RunError

_SET_BY_FLAGS = ("data", "out_dir")  # by --data and --out


def has_tag(cell: dict[str, Any], tag: str) -> bool:
    return tag in cell["metadata"].get("tags", [])


def parameter_cell(path: Path) -> dict[str, Any]:
    """The cell of a notebook that is tagged `parameters`."""
    for cell in json.loads(path.read_bytes())["cells"]:
        if has_tag(cell, "parameters"):
            return cell | {"source": "".join(cell["source"])}
    return {"source": "", "metadata": {"tags": []}}


def parameters_of(path: Path) -> dict[str, Any]:
    """The names and default values in a notebook's `parameters` cell."""
    return {
        ast.unparse(line.targets[0]): ast.literal_eval(line.value)
        for line in ast.parse(parameter_cell(path)["source"]).body
        if isinstance(line, ast.Assign)
    }


def listing(notebooks: list[Path]) -> str:
    """Each notebook's parameters as it states them, with their defaults and comments."""
    text = "\nparameters for -p, with their defaults:\n"
    for path in notebooks:
        text += f"  {path.stem}:\n"
        for line in parameter_cell(path)["source"].splitlines():
            if line and not line.startswith(_SET_BY_FLAGS):
                text += f"    {line}\n"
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
