"""Whether the optional parser and WordNet are installed."""

from importlib import metadata

from pairsim.errors import RunError

SPACY = "spacy"
ENGLISH_MODEL = "en_core_web_sm"
SERIES = "3.8."  # of spaCy and of its model: another series gives other parses
WORDNET = "corpora/wordnet/data.noun"
INFORMATION_CONTENT = "corpora/wordnet_ic/ic-bnc.dat"


def is_installed(part: str) -> bool:
    """Whether one of the four parts above is installed, by any installer."""
    if part in (SPACY, ENGLISH_MODEL):
        try:
            return metadata.version(part).startswith(SERIES)
        except metadata.PackageNotFoundError:
            return False

    import nltk.data  # slow to import

    try:
        nltk.data.find(part)
    except LookupError:
        return False
    return True


def require_extras() -> None:
    """Raise a `RunError` that gives the command to install them, if any part is missing."""
    names = {
        SPACY: "spaCy 3.8",
        ENGLISH_MODEL: "spaCy's English model 3.8",
        WORDNET: "WordNet",
        INFORMATION_CONTENT: "WordNet's information content",
    }
    for part, name in names.items():
        if not is_installed(part):
            raise RunError(
                f"The notebook on competing systems needs {name}, which is not installed. "
                "Install all that it needs with `pairsim extras` (in a clone: "
                "`./run_all.sh extras`)."
            )
