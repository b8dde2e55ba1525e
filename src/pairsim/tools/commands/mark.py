"""Run students' copies of the labs, and mark each coding exercise as passed, failed or blank.

A hand-in is a program, and runs with your permissions. Run this where it can do no harm.
"""

import argparse
from pathlib import Path

from pairsim.errors import RunError
from pairsim.files import output_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="FOLDER", help="the notebooks, in subfolders too")
    parser.add_argument("--out", metavar="DIR", help="where to write (default: build/marks)")
    parser.add_argument(
        "--ratings",
        metavar="DIR",
        help="the class's rating sheets, for lab 3 (default: FOLDER/ratings)",
    )
    parser.add_argument(
        "--time-limit",
        type=int,
        default=60,
        metavar="SECONDS",
        help="a cell that runs for longer is stopped and skipped (default: 60)",
    )


def main(args: argparse.Namespace) -> int:
    from pairsim.tools.running.hand_ins import mark_folder  # slow to import

    folder = Path(args.folder).expanduser().resolve()
    ratings = Path(args.ratings or folder / "ratings").expanduser().resolve()
    if args.ratings and not ratings.is_dir():
        raise RunError(f"--ratings needs a folder of sheets, and {args.ratings} is not a folder.")
    if args.time_limit < 1:
        raise RunError("--time-limit must be 1 second or more.")
    mark_folder(folder, output_folder(args.out, "build/marks"), ratings, args.time_limit)
    return 0
