"""Turn the executed notebooks, the labs and the manual into a static site that needs no network."""

import argparse

from pairsim.files import output_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/site)")


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.publishing.site import write_site  # slow to import

    folder = output_folder(args.out, "build/site")
    write_site(folder)
    print(f"Open {folder / 'index.html'}")
    return 0
