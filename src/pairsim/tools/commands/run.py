"""Run the notebooks, and compare their results with the committed ones."""

import argparse

from pairsim.files import output_folder
from pairsim.tools.running.parameters import listing
from pairsim.tools.running.selection import all_notebooks


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "notebooks",
        nargs="*",
        metavar="NOTEBOOK",
        help="a number or a name, such as 03 or rivals (default: all numbered ones)",
    )
    parser.add_argument(
        "--data",
        choices=("auto", "real", "sample"),
        default="auto",
        help="auto (the default) uses the sample for a corpus that cannot be downloaded",
    )
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/)")
    parser.add_argument(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a notebook parameter, such as -p corpus pairs.csv",
    )
    parser.add_argument(
        "--check",
        action="store_true",
        help="fail if a result differs, or was not compared; auto then means real",
    )
    parser.add_argument(
        "--update",
        action="store_true",
        help="run them all, with rivals and any notebook named, and replace the committed outputs",
    )
    usual_help = parser.format_help  # the notebooks are read only if someone asks for help
    parser.format_help = lambda: usual_help() + listing(all_notebooks())  # type: ignore[method-assign]


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.running.study import run_study  # slow to import

    out = output_folder(args.out)
    run_study(args.notebooks, args.parameter, args.data, out, check=args.check, update=args.update)
    return 0
