"""Find the row of column names in a grid, if it has one."""

import re

from pairsim.errors import DataError
from pairsim.similarity.column_names import is_a_sentence
from pairsim.tools.reading.formats import Rows, n_filled
from pairsim.tools.reading.names import KNOWN, is_named, key_of
from pairsim.tools.reading.options import FLAGGED_ROLES, Options
from pairsim.tools.reading.values import YES_NO, holds_sentences, holds_values, parse_number, value

_MOST_TITLE_ROWS = 30


def find_header(place: str, rows: Rows, options: Options) -> int | None:
    """The position of the row of column names; None if there is none."""
    flags = (*FLAGGED_ROLES, "annotators")
    flagged = [str(name) for flag in flags for name in options.all_of(flag)]
    usual = "|".join([KNOWN, *(key_of(name) for name in flagged if not name.isdecimal())])
    head = [cells for _, cells in rows[:_MOST_TITLE_ROWS]]
    known = [sum(is_named(cell, usual) for cell in set(cells) if cell) for cells in head]
    full = min(3, max(map(n_filled, head)))
    data = [row for row, cells in enumerate(head) if n_filled(cells) >= full and values_in(cells)]

    # Two known names make a header, if no data stands above them.
    best = max(range(data[0] + 1 if data else len(head)), key=known.__getitem__)
    if known[best] > 1:
        return best
    # Otherwise only the row with the most names between the titles and the data can be one.
    start = first_after_titles(rows[:_MOST_TITLE_ROWS])
    end = max(data[0] if data else 0, start + 1)
    top = max(range(start, end), key=lambda row: len(set(head[row]) - {""}))
    line, names = rows[top]
    below = [cells_under(rows[top + 1 :], column) for column in range(len(names))]
    is_header = _stands_as_a_header(names, below, has_known=known[top] > 0)
    if is_header is None:
        raise DataError(
            f"{place}, line {line}: this row could hold scores or column names.",
            advice=f"Give --header {line} if they are names, or --header 0 if not.",
        )
    return top if is_header else None


def _stands_as_a_header(names: list[str], below: list[list[str]], has_known: bool) -> bool | None:
    """Whether a row differs from the columns below it as names do; None if that is in doubt."""
    columns = list(zip(names, below, strict=True))
    over_values = [(name, cells) for name, cells in columns if name and holds_values(cells)]
    words = [name for name, cells in over_values if _is_a_word_over(name, cells)]
    if sum(map(is_a_sentence, names)) > 1:
        # Two sentences make a row of data, unless they stand over scores, as a form's questions do.
        return sum(map(is_a_sentence, words)) > 1
    if not values_in(names):
        over_sentences = any(map(holds_sentences, below)) and " " not in "".join(names)
        over_few_words = [
            name not in cells and len(set(cells)) < len(cells) / 2 for name, cells in columns
        ]
        return bool(words) or has_known or over_sentences or sum(over_few_words) > 1

    ids = [names[0], *below[0]]
    if below[0] and _is_next_id(*ids[:2]) and not holds_values(ids[1:2]):
        return False
    numbers = [parse_number(name) for name, _ in over_values if name not in words]
    count_up = len(numbers) > 1 and numbers in (
        list(range(len(numbers))),
        list(range(1, len(numbers) + 1)),
    )
    starts_with_a_name = value(names[0]) is None and not holds_sentences(names[:1])
    if (has_known and starts_with_a_name) or len(words) > len(numbers) or (words and count_up):
        return True  # such as "item, 1, 2, 3"; "B, N, K"; "No, 1, 2, 3"
    if len(ids) > 3 and all(map(_is_next_id, ids, ids[1:])):
        return False
    may_number_raters = count_up and (len(numbers) > 2 or starts_with_a_name)
    codes = [name for name, cells in columns if _is_a_code_over(name, cells)]
    return None if words or may_number_raters or len(codes) > 1 else False


def _is_a_word_over(name: str, cells: list[str]) -> bool:
    """Whether a cell is text, unlike those below it. "No" is a label only among such labels."""
    if name.casefold() in YES_NO:
        return not any(cell.casefold() in YES_NO for cell in cells)
    return value(name) is None


def _is_next_id(first: str, second: str) -> bool:
    """Whether one id follows another, as p2 follows p1, and 2 follows 1."""
    found = re.fullmatch(r"(\D*)(\d{1,18})\D*\n\1(\d{1,18})\D*", f"{first}\n{second}")
    return found is not None and (bool(found[1]) or int(found[3]) == int(found[2]) + 1)


def _is_a_code_over(name: str, cells: list[str]) -> bool:
    """Whether a number is far above the scores below it, as a rater's code would be."""
    scores = [score for score in map(parse_number, cells) if score is not None]
    return name.isdecimal() and len(scores) > 4 and int(name[:19]) > 2 * max(scores) > 0


def values_in(cells: list[str]) -> list[str]:
    return [cell for cell in cells if cell and value(cell) is not None]


def first_after_titles(rows: Rows) -> int:
    """The position of the first row that is more than one cell of text."""
    for row, (_, cells) in enumerate(rows):
        if n_filled(cells) > 1 or values_in(cells):
            return row
    return 0


def cells_under(rows: Rows, column: int) -> list[str]:
    """One column of these rows, with "" where a row is too short."""
    return [cells[column] if column < len(cells) else "" for _, cells in rows]
