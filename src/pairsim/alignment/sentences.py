"""From a text to its sentences, whether it is running text or has one sentence a line."""

from collections import Counter
from itertools import chain, pairwise
from typing import TYPE_CHECKING

import numpy as np
import regex

from pairsim.alignment.abbreviations import Abbreviations
from pairsim.errors import DataError
from pairsim.text.languages import is_word

if TYPE_CHECKING:
    from nltk.tokenize.punkt import PunktSentenceTokenizer

_A_SENTENCE_A_LINE = "one sentence a line"
# Where so many sentences are whole lines, the cuts are likelier to be wrong than the lines.
_SHARE_OF_WHOLE_LINES = 0.9

# A stop, with the marks that close behind it. French sets a space before », and German closes
# with marks that open a quotation in other languages.
_CLOSING_MARK = r""" »(?!\w)|["'’”»)\]」』]|[“‘«](?![^\s,;:])"""
_STOP = rf"[\p{{Sentence_Terminal}}…។།]+(?:{_CLOSING_MARK})*"
_ANY_STOP = regex.compile(_STOP)
_FINAL_STOP = regex.compile(f"(?r){_STOP}$")  # matched backwards, from the end of a line
# What belongs to the sentence before it.
_NO_START = regex.compile(r" ?(?:[,;:，、،)\]」』]|[”’»](?!\w))")
_BREAK_BEFORE_NO_START = regex.compile(rf"(?<!\n)\n+(?={_NO_START.pattern})")
# Punkt knows only . ? and !, and only before a space.
_OTHER_STOP = regex.compile(rf"(?![.?!…]|(?<=\d)．\d){_STOP}")
_UNIT_AND_STOP = regex.compile(r"\d ?[ghlms]\.(?= \p{Lu})")  # Punkt takes it for an initial
_ELLIPSIS = regex.compile(r"(?<=\w)(?:\.\.\.|…)(?= \p{Lu})")  # Punkt seldom cuts there
# After a stop, a small letter shows that the sentence goes on, even behind an aside in brackets.
_SMALL_LETTER = regex.compile(r" (?:\([^()]{4,200}\),? )?\p{Ll}")
# Versions of Punkt differ on curly quotation marks, so it sees only straight ones.
_STRAIGHT_QUOTES = str.maketrans("«»“”„‘’", '"""""\'\'')
_BREAK_AFTER_HYPHEN = r"(?<=\w-)\n(?=\w)"
_BREAK_IN_UNSPACED_SCRIPT = r"(?<=\p{ea=W})\n(?=\p{ea=W})(?!\p{Hangul})"
_FALSE_SPACE = regex.compile(f"{_BREAK_AFTER_HYPHEN}|{_BREAK_IN_UNSPACED_SCRIPT}")
_BLANKS = regex.compile(r"[\s\p{Cc}\ufeff\ufffe\uffff]+")
_COLOUR_CODE = regex.compile(r"\x1b(?:\[[0-9;:?]*[A-Za-z]|\(B)")
# Punkt takes quadratic time on a long stretch without a space, and on a long row of marks.
_LONG_STRETCH = regex.compile(r"\S{200,}|\W{200,}")
_CONTEXT = 30  # characters before a stop, in which to find an abbreviation
_LONGEST_ASIDE = 300  # characters after a stop, in which to find a closing bracket


def one_line(text: str) -> str:
    """The text without colour codes, and with one space for each run of blanks or controls."""
    return _BLANKS.sub(" ", _COLOUR_CODE.sub("", text)).strip()


def split_sentences(
    text: str, language: str = "en", read_as: str | None = None
) -> tuple[list[str], str]:
    """The sentences, and what the text was taken to be.

    `read_as` is "lines" for one sentence a line, "running" for running text, or None to guess.
    """
    if read_as not in (None, "lines", "running"):
        raise DataError(f"read_as must be 'lines', 'running' or None, not {read_as!r}.")
    lines = _lines(text)
    if not any(map(is_word, lines)):
        return [], "empty"
    if read_as == "lines":
        return list(filter(is_word, lines)), _A_SENTENCE_A_LINE

    is_wrapped = _is_hard_wrapped(lines)
    paragraphs = list(filter(is_word, _unwrapped(lines) if is_wrapped else lines))
    punkt = _trained_on(paragraphs)
    abbreviations = Abbreviations(language)
    split = [_cut(paragraph, punkt, abbreviations) for paragraph in paragraphs]
    sentences = list(chain.from_iterable(split))
    if is_wrapped:
        return sentences, "hard-wrapped text"
    whole_lines = sum(len(parts) == 1 for parts in split)
    if read_as is None and whole_lines >= _SHARE_OF_WHOLE_LINES * len(sentences):
        return paragraphs, _A_SENTENCE_A_LINE
    return sentences, "running text"


def _lines(text: str) -> list[str]:
    """The lines. One that starts with a comma or a closing mark goes on from the line before."""
    lines = "\n".join(map(one_line, text.splitlines()))
    return _BREAK_BEFORE_NO_START.sub(" ", lines).split("\n")


def _for_punkt(text: str) -> str:
    """The text at the same length, with straight quotes and long stretches blanked to their end."""
    straight = text.translate(_STRAIGHT_QUOTES)
    return _LONG_STRETCH.sub(lambda found: found[0][-_CONTEXT:].rjust(len(found[0])), straight)


def _trained_on(paragraphs: list[str]) -> "PunktSentenceTokenizer":
    """Punkt, with the abbreviations that it learns from the text itself."""
    from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer  # slow to import

    text = _for_punkt("\n\n".join(paragraphs))
    learnt = PunktTrainer(text).get_params()
    counts = Counter(text.lower().split())
    last_words = {paragraph.split()[-1].lower() for paragraph in paragraphs}
    # In a short text, Punkt takes any short word that ends a sentence for an abbreviation.
    for word in list(learnt.abbrev_types):
        is_doubtful = counts[f"{word}."] < 3 or f"{word}." in last_words
        if is_doubtful and "." not in word:
            learnt.abbrev_types.remove(word)
    return PunktSentenceTokenizer(learnt)


def _full_length(lines: list[str]) -> float:
    """From how many characters a line may have been broken for lack of room."""
    return 0.6 * float(np.percentile([len(line) for line in lines if line], 90))


def _is_hard_wrapped(lines: list[str]) -> bool:
    """Whether most long lines break off in the middle of a sentence."""
    full_length = _full_length(lines)
    full = [(line, after) for line, after in pairwise(lines) if after and len(line) >= full_length]
    continuations = [after for line, after in full if not _FINAL_STOP.match(line)]
    if len(continuations) <= len(full) / 2:
        return False
    stops = sum(len(_ANY_STOP.findall(line)) for line in lines)
    if stops < len(continuations) / 8:
        return False  # without stops, lines are all that we have
    # Headlines and the items of a list lack stops too, but each starts with a capital.
    new_starts = sum(line[0].isupper() and not line.isupper() for line in continuations)
    return new_starts < max(0.9 * len(continuations), 2)


def _unwrapped(lines: list[str]) -> list[str]:
    """The paragraphs of hard-wrapped text. One ends at a blank line, or with a short line."""
    full_length = _full_length(lines)
    pieces = []
    for line, after in pairwise([*lines, ""]):
        goes_on = len(line) >= full_length or after[:1].islower()
        pieces.append(line + ("\n" if goes_on else "\n\n"))
    paragraphs = "".join(pieces).split("\n\n")
    return [one_line(_FALSE_SPACE.sub("", paragraph)) for paragraph in paragraphs]


def _cut(
    paragraph: str, punkt: "PunktSentenceTokenizer", abbreviations: Abbreviations
) -> list[str]:
    """Cut at Punkt's ends and at other scripts' stops, but after any closing quotation mark."""
    has_capitals = not paragraph.islower()
    spans = list(punkt.span_tokenize(_for_punkt(paragraph), realign_boundaries=False))
    ends = {len(paragraph)}
    for _, end in spans:
        before = paragraph[max(end - _CONTEXT, 0) : end]
        after = paragraph[end : end + _LONGEST_ASIDE]
        if abbreviations.continues(before, after, has_capitals):
            continue
        if stop := _ANY_STOP.match(paragraph, end - 1):
            end = stop.end()
        if not (has_capitals and _SMALL_LETTER.match(paragraph, end)):
            ends.add(end)
    for pattern in (_OTHER_STOP, _UNIT_AND_STOP, _ELLIPSIS):
        ends.update(stop.end() for stop in pattern.finditer(paragraph))
    ends = {end for end in ends if not _NO_START.match(paragraph, end)}
    parts = [paragraph[start:end].strip() for start, end in pairwise([0, *sorted(ends)])]
    return list(filter(is_word, parts))
