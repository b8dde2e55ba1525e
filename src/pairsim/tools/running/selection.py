"""Which notebooks a run executes."""

from importlib.util import find_spec
from pathlib import Path

from pairsim.errors import RunError
from pairsim.files import NOTEBOOKS
from pairsim.linguistics.extras import require_extras
from pairsim.tools.running.schedule import short_name


def all_notebooks() -> list[Path]:
    """The numbered notebooks, and then the optional ones."""
    return sorted(NOTEBOOKS.glob("[0-9]*.ipynb")) + sorted(NOTEBOOKS.glob("optional/*.ipynb"))


def is_optional(notebook: Path) -> bool:
    return notebook.parent.name == "optional"


def select(names: list[str]) -> list[Path]:
    """The notebooks meant by numbers, names or paths; by default, all the numbered ones."""
    known = all_notebooks()
    if not names:
        return [path for path in known if not is_optional(path)]
    chosen = set()
    for name in names:
        wanted = Path(name).name.removesuffix(".ipynb").zfill(2)  # so that 3 is 03
        found = [path for path in known if wanted in (path.stem, short_name(path))]
        if not found:
            choices = ", ".join(path.stem for path in known)
            raise RunError(f"there is no notebook {name!r}; choose from {choices}.")
        chosen.update(found)
    return [path for path in known if path in chosen]


def check_requirements(notebooks: list[Path]) -> None:
    """Stop, with the command that installs it, if an optional notebook needs a missing package."""
    names = set(map(short_name, notebooks))
    if "rivals" in names:
        require_extras()
    if "pretrained" in names and not find_spec("sentence_transformers"):
        raise RunError(
            "pretrained_encoders needs the extra pairsim[neural]. "
            'In a clone, with its environment active: pip install -e ".[neural]"'
        )
