"""Downloading all the open corpora before a run."""

from pairsim.corpora.named import OPEN_CORPORA, editions
from pairsim.corpora.sources import Unavailable, data_folder, fetch
from pairsim.errors import RunError


def fetch_all() -> None:
    """Get every open corpus that can be downloaded. A `RunError` then names the others."""
    missing = []
    for name in OPEN_CORPORA:
        for edition in editions(name):
            try:
                fetch(edition)
            except Unavailable as error:
                print(error)
            else:
                print(f"{name}: verified" if edition == name else f"{name}: using {edition}")
                break
        else:
            missing.append(name)
    if missing:
        raise RunError(f"could not get {', '.join(missing)}, for the reasons above.")
    print(f"The corpora are in {data_folder()}. Each has its own licence, some non-commercial.")
