"""VTK's errors, warnings and progress, as a command shows them."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from sluice.raising import Error
from sluice.running import progress_bar, text_of
from sluice.urls import without_secrets

WHERE_IN_VTK = re.compile(r"\A(?:[A-Za-z ]+: In [^\n]*\n)?(?:\w+ \(0x\w+\): )?")


class Failure(Error):
    """Its text is for the user."""


def say(text: str) -> None:
    """Where every rank runs the command, the first speaks for all."""
    world = vtkMultiProcessController.GetGlobalController()
    if world is not None and world.GetLocalProcessId() > 0:
        return
    erase = "\r\033[K" if sys.__stderr__ and sys.__stderr__.isatty() else ""
    print(f"{erase}sluice: {without_secrets(text)}", file=sys.stderr, flush=True)


class Messages:
    """Prints warnings as they come, and keeps errors for `check`."""

    def __init__(self) -> None:
        self.errors: list[str] = []
        self.warnings: set[str] = set()
        window = vtkOutputWindow.GetInstance()
        window.SetDisplayModeToNever()
        for event in ("ErrorEvent", "WarningEvent"):
            observer = calldata_type(VTK_STRING)(lambda _, kind, text: self.note(kind, text))
            window.AddObserver(event, observer)

    def note(self, kind: str, given: str | bytes) -> None:
        text = WHERE_IN_VTK.sub("", text_of(given)).strip()
        if kind == "ErrorEvent" and text not in self.errors:
            self.errors.append(text)
        if kind == "WarningEvent" and text not in self.warnings:
            self.warnings.add(text)
            say(f"warning: {text}")

    def check(self) -> None:
        errors, self.errors = self.errors, []
        if errors:
            raise Failure("\n".join(errors[:5]))


@contextmanager
def progress_of(algorithm: Any, label: str, is_wanted: bool) -> Iterator[None]:
    with progress_bar(label, is_wanted) as draw:
        observer = algorithm.AddObserver("ProgressEvent", lambda *_: draw(algorithm.GetProgress()))
        draw(0)
        yield
        algorithm.RemoveObserver(observer)
