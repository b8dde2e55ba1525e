"""Write the students' copies of the labs, the files that they need, and the slide decks."""

import argparse

from pairsim.files import output_folder
from pairsim.tools.publishing.handouts import write_course


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/course)")


def main(args: argparse.Namespace) -> int:
    write_course(output_folder(args.out, "build/course"))
    return 0
