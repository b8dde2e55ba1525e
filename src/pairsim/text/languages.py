"""What depends on the language: token patterns, stop words, negations and stemmers."""

import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

import regex

from pairsim.errors import DataError

# Fitted models record this number. A change to anything in this file that alters a token, a stem
# or a word list needs a new number, with the old behaviour kept under the old one.
CURRENT_RULES = 2
UNDETERMINED = "und"  # ISO 639's code for a language of which nothing is known

_CLITIC = r"'(?:s|re|ve|ll|d|m)\b"
_INITIALS = r"(?:\p{L}\.){2,}"
_JOINT = r"[-&]|(?<=\d)[.,:/](?=\d)"  # keeps well-known, AT&T and 1,498.5 whole
_MARK = r"\.\.\.|--|[^\s\p{C}]"
_ELISION = r"(?:[cdjlmnst]|(?:jus|lors|puis|quoi)?qu)'"
_PATTERNS = {
    # The Penn Treebank's conventions: "doesn't" is does + n't, "firm's" is firm + 's.
    "en": rf"{_INITIALS}|\w+(?=n't\b)|n't\b|{_CLITIC}|\w+(?:(?:{_JOINT}|(?!{_CLITIC})')\w+)*",
    "fr": rf"{_INITIALS}|{_ELISION}|\w+(?:(?:{_JOINT}|')\w+)*",
    "other": rf"{_INITIALS}|\w+(?:(?:{_JOINT})\w+)*",
}
# Rules 1 knew only Han and kana as written without spaces, and not within English or French.
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_PATTERNS_OF_RULES_1 = _PATTERNS | {
    "other": rf"{_INITIALS}|{_IDEOGRAPH}|[\w--{_IDEOGRAPH}]+(?:(?:{_JOINT})\w+)*"
}
# Scripts without spaces between words. Finding their words takes a dictionary, so a token is one
# letter with what is written around it. Tibetan needs no rule: it has a dot between syllables.
_UNSPACED = regex.compile(
    r"""\p{Logical_Order_Exception}?  # a Thai or Lao vowel that comes before its consonant
    [[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\p{Javanese}\p{Balinese}\p{Line_Break=SA}]--\d]
    (?:\p{InSC=Invisible_Stacker}\p{L}|[\p{M}ะาำະາຳ])*  # stacked consonants, tones and vowels""",
    regex.VERBOSE | regex.VERSION1,
)
_FIRST_UNSPACED_LETTER = "ก"  # of Thai; the scripts before it in Unicode all have spaces

STOP_WORDS = {
    "en": """a an the this that these those some any each every all both such other another
        i me my we us our you your he him his she her it its they them their who whom whose which
        what be am is are was were been being have has had having do does did will would shall
        should can could may might must 's 're 've 'll 'd 'm n't not no nor and or but if as than
        so because while when where how then there here also too very of in on at to from by for
        with without about into onto over under between through during before after against up
        down out off""",
    "fr": """le la les l' un une des du de d' au aux ce c' cet cette ces ceci cela ça mon ma mes
        ton ta tes son sa ses notre nos votre vos leur leurs je j' me m' moi tu te t' toi il elle
        on nous vous ils elles se s' lui eux y en qui que qu' quoi dont où et ou mais donc ni car
        si comme quand lorsque lorsqu' ne n' pas à dans par pour sur sous avec sans chez vers
        entre être suis es est sommes êtes sont était étaient été sera seront soit avoir ai as a
        avons avez ont avait avaient eu aussi très""",
}
_NEGATIONS = {
    "en": "not n't no never none nor neither nobody nothing cannot without",
    "fr": "ne n' pas non jamais aucun aucune rien ni sans",
}
_SNOWBALL = {
    "ar": "arabic",
    "da": "danish",
    "de": "german",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "hu": "hungarian",
    "it": "italian",
    "nb": "norwegian",
    "nl": "dutch",
    "nn": "norwegian",
    "no": "norwegian",
    "pt": "portuguese",
    "ro": "romanian",
    "ru": "russian",
    "sv": "swedish",
}
_SHORT_CODES = {
    "ara": "ar",
    "dan": "da",
    "deu": "de",
    "dut": "nl",
    "eng": "en",
    "fin": "fi",
    "fra": "fr",
    "fre": "fr",
    "ger": "de",
    "hun": "hu",
    "ita": "it",
    "nld": "nl",
    "nno": "nn",
    "nob": "nb",
    "nor": "no",
    "por": "pt",
    "ron": "ro",
    "rum": "ro",
    "rus": "ru",
    "spa": "es",
    "swe": "sv",
}


@cache
def language_code(language: str, rules: int = CURRENT_RULES) -> str:
    """The bare ISO 639 code: 'fr' for 'FR', 'fr-CA' or 'fra'."""
    match = regex.fullmatch(r"([a-z]{2,3})([-_]\w+)*", str(language).lower())
    if not match:
        raise DataError(f"The language must be an ISO code such as en or fr, not {language!r}.")
    code = match[1]
    if rules == 1 and code in _SHORT_CODES:
        return UNDETERMINED  # those rules did not know that fra is French
    return _SHORT_CODES.get(code, code)


def code_is_read_differently(language: str) -> bool:
    """Whether rules 1 and 2 take the code for different languages."""
    return language_code(language, rules=1) != language_code(language, rules=2)


def check_language(language: str) -> None:
    """Refuse a well-formed code that names no language, such as a country's."""
    code = language_code(language)
    if not (can_stem(code) or _names_a_language(code)):
        raise DataError(
            f"{language!r} is not the code of a known language. Give the language's ISO 639 code, "
            f"not a country's: en for English, ja for Japanese, or {UNDETERMINED} for none in "
            "particular."
        )


@cache
def _names_a_language(code: str) -> bool:
    """Whether Unicode's locale data has the code."""
    from babel.core import Locale, get_global

    if code in Locale("en").languages or code in get_global("language_aliases"):
        return True
    # Thousands of small languages follow. Some, like usa, are far more often meant as a country.
    is_country = code.upper() in get_global("territory_aliases")
    return code in get_global("likely_subtags") and not is_country


@cache
def _pattern(language: str, rules: int) -> regex.Pattern[str]:
    patterns = _PATTERNS_OF_RULES_1 if rules == 1 else _PATTERNS
    words = patterns.get(language_code(language, rules), patterns["other"])
    return regex.compile(f"{words}|{_MARK}", regex.IGNORECASE | regex.VERSION1)


def normalise(text: str) -> str:
    """One spelling for apostrophes, and one for accents."""
    return unicodedata.normalize("NFC", text).replace("’", "'").replace("ʼ", "'")


def tokenise(sentence: str, language: str = "en", rules: int = CURRENT_RULES) -> list[str]:
    """The words and punctuation marks of the normalised sentence."""
    pattern = _pattern(language, rules)
    if sentence.isascii():
        is_one_word = sentence.isalnum()  # as in most calls from `Tokens.of`
        return [sentence] if is_one_word else pattern.findall(sentence)
    text = normalise(sentence)
    if rules > 1 and has_unspaced_script(text):
        text = _UNSPACED.sub(r" \g<0> ", text)
    return pattern.findall(text)


def has_unspaced_script(text: str) -> bool:
    """Whether some letter is of a script, such as Han or Thai, that puts no space between words."""
    if text.isascii() or max(text) < _FIRST_UNSPACED_LETTER:
        return False
    return _UNSPACED.search(text) is not None


def is_word(token: str) -> bool:
    """Whether a token has a letter or a digit; anything else is punctuation."""
    return token.isalnum() or any(map(str.isalnum, token))


@cache
def listed_stop_words(language: str) -> frozenset[str]:
    """Lower-case function words; none for a language without a list."""
    return frozenset(STOP_WORDS.get(language_code(language), "").split())


def negations(language: str) -> frozenset[str]:
    """Lower-case words that negate; none for a language without a list."""
    return frozenset(_NEGATIONS.get(language_code(language), "").split())


def can_stem(language: str) -> bool:
    """Whether NLTK has a stemmer for the language."""
    return language_code(language) in {"en", *_SNOWBALL}


@cache
def stemmer(language: str) -> Callable[[str], str]:
    """A function from word to stem that keeps a capital; the identity if NLTK has no stemmer."""
    if not can_stem(language):
        return str
    from nltk.stem import PorterStemmer, SnowballStemmer  # slow to import

    code = language_code(language)
    if code == "en":
        porter = PorterStemmer(PorterStemmer.ORIGINAL_ALGORITHM)

        def stem(word: str) -> str:
            return porter.stem(word, to_lowercase=False) or word
    else:
        snowball = SnowballStemmer(_SNOWBALL[code])

        def stem(word: str) -> str:
            stemmed = snowball.stem(word) or word
            return stemmed.capitalize() if word[0].isupper() else stemmed

    return lru_cache(maxsize=2**18)(stem)
