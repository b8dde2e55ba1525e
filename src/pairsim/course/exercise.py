"""The description of one exercise: its test inputs, their correct results, and its hints."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from pairsim.course.judges import Judge, judge_number

Arguments = tuple[Any, ...]


@dataclass(frozen=True)
class Case:
    """One input, and what the judge compares a result with."""

    arguments: Arguments
    expected: Any


@dataclass(frozen=True)
class Failure:
    """A case that an answer got wrong."""

    case: Case
    kind: str  # "value", "behaviour", "speed", or the name of an exception
    problem: str
    result: Any = None
    printed: str = ""  # what the answer printed on this case


@dataclass(frozen=True)
class Hint:
    """Advice on one mistake. It is given only if it `fits` all of an answer's failures."""

    text: str
    fits: Callable[[Failure], bool]


@dataclass(frozen=True)
class SecondCall:
    """A call on related arguments, which must give the same result as the first."""

    arguments: Callable[..., Arguments]
    problem: str


@dataclass(frozen=True)
class Exercise:
    """The test inputs have the same types as the lab's own, and reach the same sizes."""

    function: str  # the name of the student's function
    worked_example: str  # the general hint: a small call, the steps to its result, and the result
    reference: Callable[..., Any]  # from the arguments to what is expected
    examples: Sequence[Arguments]  # small enough to work out on paper, and tried first
    random_input: Callable[[np.random.Generator, int], Arguments] | None = None  # of a given size
    sizes: Sequence[int] = ()
    judge: Judge = judge_number
    hints: Sequence[Hint] = ()  # the most specific first
    second_call: SecondCall | None = None
    may_change_input: bool = False  # true where the lab never uses the arguments again
    seconds_allowed: Callable[..., float] = lambda *arguments: np.inf  # of CPU time, for one call

    @cached_property
    def cases(self) -> list[Case]:
        """The examples, then seeded random inputs from the smallest up."""
        rng = np.random.default_rng(0)
        drawn = [self.random_input(rng, size) for size in self.sizes] if self.random_input else []
        inputs = [*self.examples, *sorted(drawn, key=size_of)]
        return [Case(arguments, self.reference(*arguments)) for arguments in inputs]


def size_of(value: Any) -> int:
    """The number of words or numbers in a value."""
    if isinstance(value, np.ndarray | pd.DataFrame):
        return value.size
    if isinstance(value, Mapping):
        return len(value)
    if isinstance(value, list | tuple):
        return sum(size_of(item) for item in value)
    return 1
