"""Synthetic pairs with nearly the same words, and either the same meaning or another."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import combinations, islice
from random import Random

import pandas as pd
import regex

from pairsim.errors import DataError
from pairsim.pairs import check_count


def _whole(pattern: str) -> regex.Pattern:
    """The pattern as whole words, so not the "can" of "can't"."""
    return regex.compile(rf"(?<![\w'’-])(?:{pattern})(?![\w'’-])")


_AUXILIARY = _whole(
    "(is|are|was|were|has|have|had|does|did|will|would|can|could|should|may|might|must)"
    "(?! not| never| no )"
)
_NAME = _whole(r"(?<=\w,? )\p{Lu}\p{Ll}+( \p{Lu}\p{Ll}+)*")
_NOUN = _whole(r"(?<=\b([Tt]he|[Aa]n?) )\p{Ll}{3,}")
_LONG_WORD = _whole(r"\p{Ll}{5,}")
_CONJUNCTION = _whole("and|or")
_CONJUNCTS = _whole(r"(\w{3,}) (and|or) (\w{3,})")
_ADVERB_AND_NEXT = _whole(r"(\p{Ll}{3,}ly) (\p{Ll}+)")
_CLOSING_PHRASE = regex.compile(r"(.+\w) ((?:in|on|at|after|before|during|since) [^,;]{3,40}?) ?\.")
_PLAIN_WORD = regex.compile(r"(?<= )(?!not |no |never )\p{Ll}+ ")


def _negated(sentence: str, random: Random) -> str:
    """Put "not" after the first auxiliary verb."""
    return _AUXILIARY.sub(r"\1 not", sentence, count=1)


def _swapped(words: regex.Pattern, sentence: str, random: Random) -> str:
    """Exchange two such words, but not across "and", where that would seldom change anything."""
    choices = [
        (first, second)
        for first, second in combinations(islice(words.finditer(sentence), 20), 2)
        if first[0] != second[0] and not _CONJUNCTION.search(sentence, first.end(), second.start())
    ]
    if not choices:
        return sentence
    first, second = random.choice(choices)
    between = sentence[first.end() : second.start()]
    return sentence[: first.start()] + second[0] + between + first[0] + sentence[second.end() :]


def _conjuncts_swapped(sentence: str, random: Random) -> str:
    """Turn "salt and pepper" into "pepper and salt"."""
    return _CONJUNCTS.sub(r"\3 \2 \1", sentence, count=1)


def _moved(sentence: str, random: Random) -> str:
    """Turn "quickly left" into "left quickly", or else bring a closing phrase to the front."""
    if _ADVERB_AND_NEXT.search(sentence):
        return _ADVERB_AND_NEXT.sub(r"\2 \1", sentence, count=1)
    if found := _CLOSING_PHRASE.fullmatch(sentence):
        rest, phrase = found.groups()
        return f"{phrase[0].upper()}{phrase[1:]}, {rest}."
    return sentence


# Each kind's rule and label. A rule that does not apply gives the sentence back.
_KINDS: dict[str, tuple[Callable[[str, Random], str] | None, int]] = {
    "negation": (_negated, 0),
    "swapped names": (partial(_swapped, _NAME), 0),
    "swapped nouns": (partial(_swapped, _NOUN), 0),
    "swapped words": (partial(_swapped, _LONG_WORD), 0),
    "conjuncts": (_conjuncts_swapped, 1),
    "moved": (_moved, 1),
    "noise alone": (None, 1),
}


def contrast_pairs(
    sentences: Iterable[str], per_kind: int = 250, random_state: int | None = 0, noise: int = 5
) -> pd.DataFrame:
    """Make synthetic training pairs with nearly the same words, by editing English sentences.

    A negation or a swap is labelled 0. Exchanged conjuncts, a moved phrase or adverb, and no edit
    are labelled 1. Each edited sentence also gets a few random edits, so that a model cannot
    recognise synthetic pairs by their perfect overlap. Rules give the labels, and some are wrong.

    Parameters
    ----------
    sentences : iterable of str
        Training sentences only: in cross-validation, those of the fold's training part.
    per_kind : int, default=250
        Pairs of each of the seven kinds; fewer if its rule fits too few of the sentences.
    random_state : int or None, default=0
        The seed.
    noise : int, default=5
        The most random edits in a sentence. Each replaces, deletes or inserts a word.

    Returns
    -------
    DataFrame
        The columns `text_a` (a sentence as it was given), `text_b`, `label` and `kind`.

    Examples
    --------
    >>> from pairsim import contrast_pairs, load_corpus
    >>> synthetic = contrast_pairs(load_corpus("sample-en").text_a, per_kind=5)
    >>> synthetic.query("kind == 'negation'").label.tolist()
    [0, 0, 0, 0, 0]
    """
    check_count("per_kind", per_kind, 1)
    check_count("noise", noise, 0)
    is_list = isinstance(sentences, Iterable) and not isinstance(sentences, str | pd.DataFrame)
    texts = list(sentences) if is_list else []
    if not texts or not all(isinstance(text, str) and text.strip() for text in texts):
        raise DataError("sentences must be a list or a column of strings, none of them empty.")
    distinct = sorted(set(texts))
    vocabulary = _PLAIN_WORD.findall("\n".join(distinct))
    random = Random(None if random_state is None else int(random_state))
    rows = []
    for kind, (rule, label) in _KINDS.items():
        of_kind: list[tuple[str, str, int, str]] = []
        for sentence in random.sample(distinct, len(distinct)):
            noisy = _with_noise(sentence, noise, vocabulary, random)
            edited = rule(noisy, random) if rule else noisy
            if rule is None or edited not in (noisy, sentence):
                of_kind.append((sentence, edited, label, kind))
            if len(of_kind) == per_kind:
                break
        rows += of_kind
    return pd.DataFrame(rows, columns=["text_a", "text_b", "label", "kind"])


def _with_noise(sentence: str, most_edits: int, vocabulary: list[str], random: Random) -> str:
    """Replace, drop or add a few words, none of them a name, a number or a negation."""
    for _ in range(random.randint(0, most_edits)):
        if words := list(_PLAIN_WORD.finditer(sentence)):
            word, other = random.choice(words), random.choice(vocabulary)
            edit = random.choice([other, "", other + word[0]])
            sentence = sentence[: word.start()] + edit + sentence[word.end() :]
    return sentence
