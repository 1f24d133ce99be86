"""Updates a VTK algorithm without the interpreter's lock, with progress and Ctrl-C."""

import ctypes
import math
import signal
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from vtkmodules.util.misc import calldata_type
from vtkmodules.vtkCommonCore import VTK_STRING
from vtkmodules.vtkParallelCore import vtkDummyController, vtkMultiProcessController

from sluice.raising import Error
from sluice.vtkSluiceWriters import vtkSluiceRunner

# True and False choose a bar. None shows one in a terminal or a notebook, for work that lasts.
Progress = Callable[[float], object] | bool | None
Report = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_double)
BAR_WIDTH = 40
QUIET_SECONDS = 1.0


def text_of(value: str | bytes) -> str:
    """VTK gives bytes for what is not UTF-8."""
    return value if isinstance(value, str) else value.decode(errors="replace")


@contextmanager
def progress_bar(label: str, choice: Progress) -> Iterator[Callable[[float], object]]:
    if callable(choice):
        yield choice
        return
    is_watched = "ipykernel" in sys.modules or getattr(sys.stderr, "isatty", bool)()
    start = time.monotonic() + (
        0 if choice else QUIET_SECONDS if choice is None and is_watched else math.inf
    )
    shown = ""

    def draw(done: float) -> None:
        nonlocal shown
        line = f"{label} [{'#' * round(done * BAR_WIDTH):{BAR_WIDTH}}] {done:4.0%}"
        if time.monotonic() >= start and line != shown:
            shown = line
            print(f"\r{line}", end="", file=sys.stderr, flush=True)

    try:
        yield draw
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def interrupts_kept(raised: list[BaseException]) -> Iterator[None]:
    """Puts Ctrl-C in `raised`, as an exception cannot pass through the C++ code that calls back."""
    is_main = threading.current_thread() is threading.main_thread()
    # pvpython's own handler, which Python cannot put back, ends the process as the default does.
    before = signal.getsignal(signal.SIGINT) or signal.SIG_DFL
    if not is_main or before == signal.SIG_IGN:
        yield
        return
    signal.signal(signal.SIGINT, lambda *_: raised.append(KeyboardInterrupt()))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)


def run(algorithm: Any, label: str, progress: Progress = None, at: float | None = None) -> None:
    """Raises Error if it or anything upstream fails, on any rank."""
    runner = vtkSluiceRunner()
    runner.SetAlgorithm(algorithm, math.nan if at is None else at)
    raised: list[BaseException] = []
    with progress_bar(label, progress) as show, interrupts_kept(raised):

        def report(done: float) -> int:
            try:
                show(done)
            except BaseException as failure:
                raised.append(failure)
            return not raised

        ctypes.CDLL(sys.modules["sluice.vtkSluiceWriters"].__file__).sluice_run(
            ctypes.c_void_p(int(runner.__this__.split("_")[1], 16)),
            Report(report),
            ctypes.pythonapi.PyGILState_Ensure,
            ctypes.pythonapi.PyGILState_Release,
        )
    if raised:
        raise raised[0]
    for line in dict.fromkeys(text_of(runner.GetWarnings()).splitlines()):
        warnings.warn(line, stacklevel=4)
    if failure := text_of(runner.GetFailure()):
        raise Error(failure)


def read_information(reader: Any) -> None:
    """Raises Error for what the reader reports."""
    said: dict[str, list[str]] = {"ErrorEvent": [], "WarningEvent": []}
    note = calldata_type(VTK_STRING)(
        lambda _, kind, text: said[kind].append(text_of(text).partition("): ")[2].strip())
    )
    observers = [reader.AddObserver(kind, note) for kind in said]
    reader.UpdateInformation()
    for observer in observers:
        reader.RemoveObserver(observer)
    for text in said["WarningEvent"]:
        warnings.warn(text, stacklevel=4)
    if said["ErrorEvent"]:
        raise Error(said["ErrorEvent"][0])


@contextmanager
def on_this_process() -> Iterator[None]:
    """Makes Sluice work on this process alone: in pvbatch, other ranks do not run the script."""
    world = vtkMultiProcessController.GetGlobalController()
    if world is None or world.GetNumberOfProcesses() == 1:
        yield
        return
    alone = vtkDummyController()
    vtkMultiProcessController.SetGlobalController(alone)
    try:
        yield
    finally:
        vtkMultiProcessController.SetGlobalController(world)
