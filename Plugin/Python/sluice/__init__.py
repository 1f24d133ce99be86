"""Sluice for scripts.

pathlines, streamlines and ftle trace files or VTK data sets, and need no ParaView. update and save
are for ParaView's proxies, and raise on a failure. The VTK classes are in vtkSluiceReaders,
vtkSluiceFilters, vtkSluiceFieldFilters and vtkSluiceWriters.
"""

import importlib
from typing import TYPE_CHECKING, Any

from sluice.plugin import PLUGIN, load_plugin
from sluice.raising import Error, save, update

if TYPE_CHECKING:
    from sluice.results import Ftle, Paths
    from sluice.tracing import ftle, pathlines, streamlines

__all__ = [
    "PLUGIN",
    "Error",
    "Ftle",
    "Paths",
    "advance",
    "ftle",
    "load_plugin",
    "pathlines",
    "save",
    "streamlines",
    "update",
]


def __getattr__(name: str) -> Any:
    """A script that only uses proxies need not load NumPy and the wrapped classes."""
    if name not in __all__:
        raise AttributeError(f"module 'sluice' has no attribute {name!r}")
    return getattr(importlib.import_module("sluice.tracing"), name)


def advance(tracer: Any, time: float) -> None:
    """Brings a live tracer's proxy to `time`. Every rank of a Catalyst script must call it.

    UpdatePipeline does the same, and then scans all the input's arrays for their ranges.
    """
    from vtkmodules.vtkParallelCore import vtkMultiProcessController

    world = vtkMultiProcessController.GetGlobalController()
    tracer.GetClientSideObject().UpdateTimeStep(
        time, world.GetLocalProcessId(), world.GetNumberOfProcesses()
    )
