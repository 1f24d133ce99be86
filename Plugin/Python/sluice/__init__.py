"""Sluice for scripts: updating and saving that raise on a failure, and its VTK classes.

Those are in vtkSluiceReaders, vtkSluiceFilters, vtkSluiceFieldFilters and vtkSluiceWriters,
and need no ParaView proxies.
"""

from typing import Any

from sluice.plugin import PLUGIN, load_plugin
from sluice.raising import Error, save, update

__all__ = ["PLUGIN", "Error", "advance", "load_plugin", "save", "update"]


def advance(tracer: Any, time: float) -> None:
    """Brings a live tracer's proxy to `time`. Every rank of a Catalyst script must call it.

    UpdatePipeline does the same, and then scans all the input's arrays for their ranges.
    """
    from vtkmodules.vtkParallelCore import vtkMultiProcessController

    world = vtkMultiProcessController.GetGlobalController()
    tracer.GetClientSideObject().UpdateTimeStep(
        time, world.GetLocalProcessId(), world.GetNumberOfProcesses()
    )
