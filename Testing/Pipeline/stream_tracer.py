"""VTK's own tracer, in this process alone."""

from vtkmodules.all import vtkStreamTracer  # With the parallel subclass that may replace it.
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkParallelCore import vtkDummyController


def stream_tracer_ends(grid, start, length, step, vectors=None):
    """Where each seed ends. `vectors` is an association and a name."""
    points, cloud = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(start, deep=True))
    cloud.SetPoints(points)
    tracer = vtkStreamTracer()
    if hasattr(tracer, "SetController"):  # In pvbatch it would wait for the other ranks.
        tracer.SetController(vtkDummyController())
    tracer.SetInputData(grid)
    tracer.SetSourceData(cloud)
    if vectors:
        tracer.SetInputArrayToProcess(0, 0, 0, *vectors)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(step)
    tracer.SetMaximumPropagation(length)
    tracer.SetMaximumNumberOfSteps(10000)
    tracer.SetComputeVorticity(False)
    tracer.Update()
    lines = tracer.GetOutput()
    cells = lines.GetLines()
    last = vtk_to_numpy(cells.GetConnectivityArray())[vtk_to_numpy(cells.GetOffsetsArray())[1:] - 1]
    ids = vtk_to_numpy(lines.GetCellData().GetArray("SeedIds"))
    ends = start.copy()
    ends[ids] = vtk_to_numpy(lines.GetPoints().GetData())[last]
    return ends
