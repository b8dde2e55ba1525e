"""Download the open corpora into the data folder, and verify their checksums."""

import argparse


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "PAIRSIM_DATA chooses the folder, and PAIRSIM_MIRROR another server."


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.running.downloads import fetch_all  # slow to import

    fetch_all()
    return 0
