"""VTK's errors, warnings and progress, as a command shows them."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING, vtkOutputWindow

from sluice.command.urls import without_secrets

BAR_WIDTH = 40
WHERE_IN_VTK = re.compile(r"\A(?:[A-Za-z ]+: In [^\n]*\n)?(?:\w+ \(0x\w+\): )?")


class Failure(Exception):
    """Its text is for the user."""


def text_of(value: str | bytes) -> str:
    """VTK gives bytes for what is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="replace")


def say(text: str) -> None:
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
def progress_bar(algorithm: Any, label: str, is_wanted: bool) -> Iterator[None]:
    def draw(*_: object) -> None:
        done = algorithm.GetProgress()
        bar = "#" * round(done * BAR_WIDTH)
        print(f"\r{label} [{bar:{BAR_WIDTH}}] {done:4.0%}", end="", file=sys.stderr, flush=True)

    if is_wanted:
        algorithm.AddObserver("ProgressEvent", draw)
        draw()
    try:
        yield
    finally:
        if is_wanted:
            print("\r\033[K", end="", file=sys.stderr, flush=True)
