"""Is run by pvpython or pvbatch, with a plus sign before each argument."""

import sys
from pathlib import Path

sys.path[0] = str(Path(__file__).resolve().parents[2])

from sluice.command.main import main  # noqa: E402

# An exit skips pvbatch's orderly shutdown, and so counts as a failure whatever its code.
if status := main([argument[1:] for argument in sys.argv[1:]]):
    sys.exit(status)
