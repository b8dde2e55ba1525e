"""Which full stops belong to an abbreviation, and so end no sentence."""

import regex

from pairsim.text.languages import language_code

# The lists are those of Moses, for some forty languages. These few are missing from them.
_TITLES = {"M", "Mr", "Mrs", "Ms", "Mme", "Mmes", "Mlle", "Dr", "Pr", "Prof", "St", "Ste"}
_REFERENCES = {"approx", "eq", "figs", "ref", "tab", "ap", "co", "corp", "inc", "jr", "ltd"}
_MONTHS = {"janv", "févr", "avr", "juil", "sept", "déc", "okt", "dez"}
_BEFORE_ANYTHING = {"cf", "vs", "e.g", "i.e", "bzw", "vgl"}

_LAST_WORD = regex.compile(r"(?r)\w[\w.-]*(?=\.$)")
# What goes on after an abbreviation such as "fig.", "al." or "av."
_CONTINUATION = regex.compile(
    r"""(?x) \s* (?:
        [(\[]? \p{Lu}? \d                       # a number: 12, (2019), S1
        | [(\[] (?! [^)\]]* [.!?…] [)\]] )      # a bracket, unless it holds a whole sentence
        | J\W{0,3}C\b | Jésus | [CK]h?r\b | C\.  # the rest of a date: av. J.-C., v. Chr., a. C.
    )"""
)


class Abbreviations:
    """A language's abbreviations. Many are also words or units, so what follows them decides."""

    def __init__(self, language: str) -> None:
        own = _listed(language_code(language))
        always = {word for word, only_before_numbers in own.items() if not only_before_numbers}
        # A capital follows a title in mid-sentence. Punkt judges single letters, as initials.
        titles = {word for word in always if not word.islower() and not _is_letter(word)}
        self._titles = titles | _TITLES
        self._lower_case_titles = {title.lower() for title in self._titles}
        self._connectives = {word for word in always if "." in word} | _BEFORE_ANYTHING
        # References are abbreviated much alike in many languages, and the French list has most.
        references = {*own, *_listed("en"), *_listed("fr"), *_REFERENCES, *_MONTHS}
        self._references = {word.lower() for word in references}

    def continues(self, before: str, after: str, has_capitals: bool) -> bool:
        """Whether the sentence goes on into `after`, though `before` ends in a stop."""
        found = _LAST_WORD.search(before)
        if not found:
            return False
        word = found[0]
        if word in self._titles or word.lower() in self._connectives:
            return True
        if not has_capitals and word in self._lower_case_titles:
            return True
        return word.lower() in self._references and bool(_CONTINUATION.match(after))


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _listed(language: str) -> dict[str, bool]:
    """Each abbreviation, and whether it is one only before a number. English is the default."""
    from sacremoses.corpus import NonbreakingPrefixes  # slow to import

    lines = NonbreakingPrefixes().words(language)
    return {line.split()[0]: "#NUMERIC_ONLY#" in line for line in lines}
