"""Where the pipeline tests run, and the messages they expect. All works on any number of ranks."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest
from paraview import servermanager
from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow

# Looking up the docstrings of all proxies is a third of a launch.
servermanager.ProxyNamespace.getDocumentation = lambda *_: ""
from paraview import simple  # noqa: E402

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("PV_PLUGIN_PATH", "/lib/sluice/Sluice")).parents[2]
RANKS = simple.servermanager.ActiveConnection.GetNumberOfDataPartitions()
# ./dev stress tries more, and on more ranks.
STRESS = bool(os.environ.get("SLUICE_STRESS"))


class Messages:
    """The errors and warnings that rank 0 has shown."""

    def __init__(self):
        self.errors, self.warnings = [], []
        for event, to in (("ErrorEvent", self.errors), ("WarningEvent", self.warnings)):
            note = calldata_type(VTK_STRING)(lambda _, __, text, to=to: to.append(text))
            vtkOutputWindow.GetInstance().AddObserver(event, note)


messages = Messages()


def call_on_ranks(function, argument, module="on_ranks"):
    return (
        f"import sys; sys.path.insert(0, {str(HERE)!r}); import {module}; sys.path.pop(0)\n"
        f"{module}.{function}(self, {json.dumps(argument)!r})"
    )


@contextmanager
def expect(shown, parts, also):
    """Expects a message with all of `parts` among `messages.errors` or `messages.warnings`.

    Any other message fails the test, unless it has one of the texts in `also`.
    """
    assert not shown
    yield
    found, shown[:] = list(shown), []
    others = [text for text in found if not all(str(part) in text for part in parts)]
    assert len(others) < len(found), found
    assert [text for text in others if not any(part in text for part in also)] == []


def error(*parts, also=()):
    return expect(messages.errors, parts, also)


def warning(*parts, also=()):
    return expect(messages.warnings, parts, also)


@contextmanager
def one_warning(*parts):
    with warning(*parts):
        yield
        assert len(messages.warnings) == 1, messages.warnings


def real_data(name):
    path = Path(os.environ.get("SLUICE_TEST_DATA", "/nonexistent"), name)
    if not path.exists():
        pytest.skip("SLUICE_TEST_DATA does not hold the public test data")
    return str(path)
