import sys

from pairsim.running.cli import main

sys.exit(main())
