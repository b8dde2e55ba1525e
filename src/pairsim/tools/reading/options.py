"""What a user can say about a file, and how large a file may be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Real

from pairsim.errors import DataError

Scale = tuple[float, float]  # the lowest score and the highest
FLAGGED_ROLES = ("text_a", "text_b", "label", "score", "id", "annotator")
AS_IS = "If it is right as it is, give --as-is."
LIMITS = {
    "bytes": 250_000_000,
    "bytes when unpacked": 500_000_000,
    "rows": 2_000_000,
    "columns": 16_384,
    "cells": 20_000_000,
    "characters in a cell": 32_767,  # as in Excel
    "levels of nesting": 50,
}


@dataclass(frozen=True)
class Options:
    """A field for each reading flag. A column is given by its name, or its number from 1."""

    sheet: str | None = None
    encoding: str | None = None
    header: int | None = None
    where: Mapping[str, str] | None = None
    text_a: str | int | None = None
    text_b: str | int | None = None
    label: str | int | None = None
    score: str | int | None = None
    id: str | int | Sequence[str | int] | None = None
    annotator: str | int | None = None
    annotators: Sequence[str | int] | None = None
    positive: str | None = None
    average_repeats: bool = False
    order: Sequence[str] | None = None
    row_per_annotator: bool = False
    split: str | int | None = None
    group: str | int | None = None
    compare: Sequence[str | int] | None = None
    missing: Sequence[str | float] | None = None
    scale: Scale | None = None
    nominal: bool = False
    as_is: bool = False

    def __post_init__(self) -> None:
        if sum(map(bool, [self.order, self.scale, self.nominal, self.positive is not None])) > 1:
            raise DataError("Give only one of --order, --positive, --scale and --nominal.")
        scale = self.all_of("scale")
        are_numbers = all(isinstance(end, Real) for end in scale)
        if scale and not (are_numbers and len(scale) == 2 and scale[0] < scale[1]):
            raise DataError("--scale takes the lowest score and then the highest, as in: 0 5.")

    def all_of(self, name: str) -> list:
        """An option as a list, since missing="unknown" means one word and not seven letters."""
        given = getattr(self, name)
        if given is None:
            return []
        return [given] if isinstance(given, str | Real) else list(given)


NO_OPTIONS = Options()


def check_limit(place: object, amount: int, unit: str) -> None:
    if amount > LIMITS[unit]:
        raise DataError(f"{place}: over the limit of {LIMITS[unit]:,} {unit}.")
