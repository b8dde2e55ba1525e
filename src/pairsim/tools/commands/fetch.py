"""Download the open corpora into the data folder, and verify their checksums."""

import argparse

from pairsim.errors import RunError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "PAIRSIM_DATA chooses the folder, and PAIRSIM_MIRROR another server."


def main(args: argparse.Namespace) -> int:
    # Imported here, so that `pairsim --help` need not wait for pandas.
    from pairsim.corpora.named import OPEN_CORPORA, editions
    from pairsim.corpora.sources import Unavailable, data_folder, fetch

    lacking = []
    for name in OPEN_CORPORA:
        for edition in editions(name):
            try:
                fetch(edition)
            except Unavailable as error:
                print(error)
            else:
                print(f"{name}: verified" if edition == name else f"{edition} serves for {name}.")
                break
        else:
            lacking.append(name)
    if lacking:
        raise RunError(f"could not get {', '.join(lacking)}, for the reasons above.")
    print(f"The corpora are in {data_folder()}. Each has its own licence, some non-commercial.")
    return 0
