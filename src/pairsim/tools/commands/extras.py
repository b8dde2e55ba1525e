"""Install spaCy, its English model and WordNet, for `pairsim run rivals`.

spaCy comes from PyPI. The model and WordNet come from conda-forge, and are verified by checksum;
conda itself is not needed. WordNet is part of a 500 MB archive, of which 40 MB are kept. All goes
into this Python environment, and what is there already is not fetched again.
"""

import argparse

CONDA_FORGE = "https://conda.anaconda.org/conda-forge"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--channel", default=CONDA_FORGE, metavar="URL", help="a mirror of conda-forge"
    )


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.running.extras import install_extras  # slow to import

    install_extras(args.channel)
    return 0
