"""Progress bars and parallel loops for work that takes more than a moment."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import BrokenExecutor
from pickle import PicklingError
from typing import Any, TypeVar

from tqdm import tqdm

Item = TypeVar("Item")
Result = TypeVar("Result")


class _LateBar(tqdm):
    """Only counts until its delay is over, and then hands the count to a real bar.

    tqdm's notebook bar builds its widgets at once, whatever its own delay says. A loop of quick
    calls would then send more messages than JupyterLab accepts.
    """

    shown: tqdm | None = None

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        if self.shown is None:
            from tqdm import auto  # in a kernel this imports ipywidgets, which is slow

            self.shown = auto.tqdm(
                desc=self.desc,
                total=self.total,
                initial=self.n,
                position=self.pos,
                leave=False,
                disable=None,  # silent unless in a terminal or a notebook
            )
        self.shown.update(self.n - self.shown.n)

    def close(self) -> None:
        if self.shown is not None:
            self.display()  # a notebook keeps a bar that stops short, in red
            self.shown.close()
        super().close()


def progress(items: Iterable[Any] | None, label: str, total: int | None = None) -> tqdm:
    """A bar that appears after two seconds, in a terminal or JupyterLab, and leaves no trace."""
    silent = bool(os.environ.get("TQDM_DISABLE"))
    return _LateBar(items, label, total, delay=2, mininterval=0.5, gui=True, disable=silent)


def parallel_map(
    function: Callable[[Item], Result], items: Sequence[Item], label: str
) -> list[Result]:
    """`function` of each item, in order, on every core.

    Processes, not threads: liblinear has one random generator a process, so fits in threads
    would not repeat. Work that cannot be sent to another process, such as a notebook's function
    under `functools.cache`, is done in this one.
    """
    from sklearn.utils.parallel import Parallel, delayed  # joblib's, with sklearn's settings

    workers = Parallel(n_jobs=-1, return_as="generator")
    try:
        return list(progress(workers(map(delayed(function), items)), label, total=len(items)))
    except (PicklingError, BrokenExecutor):
        return [function(item) for item in progress(items, label)]
