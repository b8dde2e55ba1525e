import sys

if not sys.flags.safe_path:
    del sys.path[0]  # the current folder, where a user's script may have the name of a library

from pairsim.tools.commands.cli import main

sys.exit(main())
