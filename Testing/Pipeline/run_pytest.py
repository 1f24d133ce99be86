"""Runs pytest inside pvpython or pvbatch, with the arguments given."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent))
sys.exit(int(pytest.main(["-q", "--capture=fd", *sys.argv[1:]])))
