"""Download the open corpora into the data folder, and verify their checksums."""

import argparse

from pairsim.errors import RunError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "PAIRSIM_DATA chooses the folder, and PAIRSIM_MIRROR another server."


def main(args: argparse.Namespace) -> int:
    from pairsim.corpora.named import OPEN_CORPORA, choose_corpus
    from pairsim.corpora.sources import Unavailable, data_folder

    failures = []
    for name in OPEN_CORPORA:
        try:
            print(f"{choose_corpus(name, 'real')}: verified")
        except Unavailable as error:
            failures.append(str(error))
    if failures:
        raise RunError("\n".join(failures))
    print(f"The corpora are in {data_folder()}. Each has its own licence, some non-commercial.")
    return 0
