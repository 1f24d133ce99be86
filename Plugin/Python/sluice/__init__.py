"""Sluice's VTK classes, for scripts that use no ParaView proxies.

They are in vtkSluiceReaders, vtkSluiceFilters and vtkSluiceWriters.
"""

from pathlib import Path
from typing import Any

PLUGIN = Path(__file__).resolve().parents[2] / "Sluice/Sluice.so"


def load_plugin() -> None:
    """Makes the proxies available in paraview.simple, on every rank, if they are not yet."""
    from paraview import simple

    if not hasattr(simple, "SluiceBlockletReader"):
        simple.LoadPlugin(str(PLUGIN), remote=True, ns=vars(simple))


def advance(tracer: Any, time: float) -> None:
    """Brings a live tracer's proxy to `time`. Every rank of a Catalyst script must call it.

    UpdatePipeline does the same, and then scans all the input's arrays for their ranges.
    """
    from vtkmodules.vtkParallelCore import vtkMultiProcessController

    world = vtkMultiProcessController.GetGlobalController()
    tracer.GetClientSideObject().UpdateTimeStep(
        time, world.GetLocalProcessId(), world.GetNumberOfProcesses()
    )
