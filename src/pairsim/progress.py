"""Progress bars and parallel loops for work that takes more than a moment."""

import os
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm.auto import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """A bar that appears after two seconds, in a terminal or JupyterLab, and leaves no trace."""
    silent = True if os.environ.get("TQDM_DISABLE") else None  # None: silent unless a terminal
    return tqdm(items, desc=label, total=total, delay=2, leave=False, disable=silent)


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], label: str
) -> list[Result]:
    """`function` of each item, in order, on every core.

    Processes, not threads: liblinear has one random generator a process, so fits in threads
    would not repeat.
    """
    results = Parallel(n_jobs=-1, return_as="generator")(delayed(function)(i) for i in items)
    return list(progress(results, label, total=len(items)))
