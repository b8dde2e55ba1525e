"""The `pairsim` command."""

import argparse
import io
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from pairsim.errors import DataError, RunError

COMMANDS = ("run", "fetch", "extras", "mine", "analyse", "course", "mark", "site")


def _parser() -> argparse.ArgumentParser:
    """Each command is a module with `add_arguments` and `main`, whose docstring is its help."""
    parser = argparse.ArgumentParser(
        prog="pairsim", description="Reproduce two papers on sentence similarity."
    )
    parser.add_argument("--version", action="version", version=f"pairsim {version('pairsim')}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in COMMANDS:
        module = import_module(f"pairsim.tools.commands.{name}")
        summary = str(module.__doc__).splitlines()[0]
        # Abbreviated flags would become promises, which any new flag could break.
        command = commands.add_parser(
            name, help=summary, description=module.__doc__, allow_abbrev=False
        )
        module.add_arguments(command)
        command.set_defaults(command_main=module.main)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command, and return its exit code. A user's mistake gets a line, not a traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)  # for Windows and CI logs
    args = _parser().parse_args(arguments)
    args.words = arguments or sys.argv[1:]  # for a message that gives the command to run instead
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that scratch files get removed
    try:
        return int(args.command_main(args))
    except BrokenPipeError:  # as after `| head`: nobody is reading
        return 1
    except (DataError, RunError, OSError) as error:
        print(f"pairsim: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("pairsim: interrupted; nothing was left half-written.", file=sys.stderr)
        return 130
