"""Runs pytest inside pvpython or pvbatch, with the arguments given."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
# An exit skips pvbatch's orderly shutdown, and so counts as a failure whatever its code.
if status := int(pytest.main(["-q", "--capture=fd", *sys.argv[1:]])):
    sys.exit(status)
