"""Point vortices that run a Catalyst script: pvbatch --sym simulation.py SCRIPT STEPS."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray
from paraview.catalyst import bridge
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPartitionedDataSet
from vtkmodules.vtkParallelCore import vtkMultiProcessController

Places = NDArray[np.complex128]  # x + iy
COLUMNS, ROWS, SPACING, TIME_STEP = 145, 49, 1 / 8, 0.125
STRENGTHS = 2.0 * (-1) ** np.arange(8)


def velocity(at: Places, vortices: Places) -> Places:
    """A free stream, and vortices with smooth cores."""
    away = at[..., None] - vortices
    swirl = 1j * STRENGTHS * away / (2 * np.pi * (np.abs(away) ** 2 + 0.1))
    return np.asarray(1 + swirl.sum(axis=-1))


def own_piece(vortices: Places) -> Any:
    """This rank's columns, of which the last is the next rank's first."""
    world = vtkMultiProcessController.GetGlobalController()
    first, last = (
        (COLUMNS - 1) * (world.GetLocalProcessId() + end) // world.GetNumberOfProcesses()
        for end in (0, 1)
    )
    y, x = np.mgrid[0:ROWS, first : last + 1] * SPACING
    flow = velocity(x + 1j * y, vortices).ravel()
    array = numpy_to_vtk(np.column_stack([flow.real, flow.imag, 0 * flow.real]), deep=True)
    array.SetName("Velocity")
    image = vtkImageData()
    image.SetDimensions(last - first + 1, ROWS, 1)
    image.SetOrigin(first * SPACING, 0, 0)
    image.SetSpacing(SPACING, SPACING, 1)
    image.GetPointData().SetVectors(array)
    pieces = vtkPartitionedDataSet()
    pieces.SetPartition(0, image)
    return pieces


def main(script: str, steps: int) -> None:
    bridge.initialize()
    bridge.add_pipeline(script, 2)
    vortices = 2 * np.arange(8) - 2 + 1j * (3 - STRENGTHS / 4)
    for step in range(steps + 1):
        bridge.coprocess(step * TIME_STEP, step, own_piece(vortices), name="flow")
        halfway = vortices + TIME_STEP / 2 * velocity(vortices, vortices)
        vortices = vortices + TIME_STEP * velocity(halfway, halfway)
    bridge.finalize()


main(sys.argv[1], int(sys.argv[2]))
