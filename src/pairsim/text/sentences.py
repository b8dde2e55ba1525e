"""From a text to its sentences, whether it is running text or has one sentence a line."""

from collections import Counter
from itertools import chain, pairwise

import numpy as np
import regex
from nltk.tokenize.punkt import PunktSentenceTokenizer, PunktTrainer

from pairsim.text.languages import is_word

_STOP = r"""[\p{Sentence_Terminal}…។།]+(?: »(?!\w)|["'’”»)\]」』])*"""
_ANY_STOP, _FINAL_STOP = regex.compile(_STOP), regex.compile(f"{_STOP}$")
# Punkt knows only . ? and !, and only before a space.
_OTHER_STOP = regex.compile(rf"(?![.?!…]|(?<=\d)．\d){_STOP}")
_FALSE_SPACE = regex.compile(r"(?<=\w-)\n(?=\w)|(?<=\p{ea=W})\n(?=\p{ea=W})(?!\p{Hangul})")
_BLANKS = regex.compile(r"[\s\p{Cc}\ufeff\ufffe\uffff]+")
# Too rare in a short text for Punkt to learn that they end no sentence.
_ABBREVIATIONS = "mr mrs ms dr prof st mme mlle m e.g i.e cf vs"


def one_line(text: str) -> str:
    """The text with one space for each run of white space and control characters."""
    return _BLANKS.sub(" ", text).strip()


def split_sentences(text: str) -> tuple[list[str], str]:
    """The sentences, and what the text was taken to be. Punkt is trained on the text itself."""
    lines = [one_line(line) for line in text.splitlines()]
    joined = _unwrapped(lines)
    paragraphs = list(filter(is_word, joined or lines))
    if not paragraphs:
        return [], "empty"
    punkt = _trained_on(paragraphs)
    split = [_cut(text, [end for _, end in punkt.span_tokenize(text)]) for text in paragraphs]
    # Where lines seldom hold a second sentence, Punkt is likelier to be wrong than the lines are.
    extra = [len(parts) - 1 for parts in split]
    ended = sum(bool(_FINAL_STOP.search(line)) for line in paragraphs)  # unlike headings
    if not joined and sum(extra) <= max(ended / 2, len(extra) / 10) and max(extra) < 6:
        return paragraphs, "one sentence a line"
    return list(chain.from_iterable(split)), "hard-wrapped text" if joined else "running text"


def _trained_on(paragraphs: list[str]) -> PunktSentenceTokenizer:
    text = "\n\n".join(paragraphs)
    learnt, seen = PunktTrainer(text).get_params(), Counter(text.lower().split())
    # In a short text, Punkt takes any short word that ends a sentence for an abbreviation.
    last = {paragraph.split()[-1].lower() for paragraph in paragraphs}
    doubtful = {word for word in learnt.abbrev_types if seen[f"{word}."] < 3 or f"{word}." in last}
    learnt.abbrev_types -= {word for word in doubtful if "." not in word}
    learnt.abbrev_types |= set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(learnt)


def _unwrapped(lines: list[str]) -> list[str]:
    """The paragraphs, if most long lines break off in the middle of a sentence; or else none."""
    long = 0.6 * np.percentile([len(line) for line in lines if line] or [0], 90)
    full = [line for line, after in pairwise(lines) if after and len(line) >= long]
    broken = sum(not _FINAL_STOP.search(line) for line in full)
    stops = sum(len(_ANY_STOP.findall(line)) for line in lines)
    if broken <= len(full) / 2 or stops < broken / 8:  # without stops, lines are all that we have
        return []
    text = "".join(
        line + ("\n" if len(line) >= long or after[:1].islower() else "\n\n")
        for line, after in pairwise([*lines, ""])
    )
    return [one_line(_FALSE_SPACE.sub("", paragraph)) for paragraph in text.split("\n\n")]


def _cut(paragraph: str, ends: list[int]) -> list[str]:
    """Cut at Punkt's ends and at other scripts' stops, but after any closing quotation mark."""
    ends = [stop.end() if (stop := _ANY_STOP.match(paragraph, end - 1)) else end for end in ends]
    if not paragraph.islower():  # then no sentence starts with a small letter
        ends = [end for end in ends if not paragraph[end + 1 : end + 2].islower()]
    ends += [stop.end() for stop in _OTHER_STOP.finditer(paragraph)]
    parts = [paragraph[start:end].strip() for start, end in pairwise([0, *sorted(ends)])]
    return list(filter(is_word, parts))
