"""Times VTK's Stream Tracer on one thread. It takes one JSON argument and prints JSON."""

import json
import sys
import time
from typing import Any

import cubes
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData, vtkStructuredGrid
from vtkmodules.vtkFiltersFlowPaths import vtkStreamTracer


def make_grid(work: dict[str, Any]) -> Any:
    """The unit cube, unless a file has its coordinates."""
    if "mesh" in work:
        return cubes.read_mesh(*work["mesh"])
    grid = vtkStructuredGrid() if "coordinates" in work else vtkImageData()
    grid.SetDimensions(work["points"])
    if "coordinates" in work:
        coordinates = np.fromfile(work["coordinates"], np.float32).reshape(-1, 3)
        grid.SetPoints(vtkPoints())
        grid.GetPoints().SetData(numpy_to_vtk(coordinates, deep=True))
    else:
        grid.SetSpacing([1 / (count - 1) for count in work["points"]])
    return grid


def main() -> None:
    work = json.loads(sys.argv[1])
    vtkSMPTools.SetBackend("Sequential")
    grid = make_grid(work)
    cubes.set_velocity(grid, work["field"])
    points, seeds = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(np.fromfile(work["seeds"]).reshape(-1, 3), deep=True))
    seeds.SetPoints(points)

    seconds = []
    for _ in range(work["repeats"]):
        tracer = vtkStreamTracer()
        tracer.SetInputData(grid)
        tracer.SetSourceData(seeds)
        tracer.SetIntegratorTypeToRungeKutta4()
        if work.get("locator") == "cells":
            tracer.SetInterpolatorTypeToCellLocator()
        # Its steps are lengths, not times. The caller gives the mean length of ours.
        tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
        tracer.SetInitialIntegrationStep(work["step_length"])
        tracer.SetMaximumNumberOfSteps(work["steps"] - 1)  # It takes one more than it is told.
        tracer.SetMaximumPropagation(1e9)
        tracer.SetComputeVorticity(False)
        start = time.perf_counter()
        tracer.Update()
        seconds.append(time.perf_counter() - start)
        steps = tracer.GetOutput().GetNumberOfPoints() - tracer.GetOutput().GetNumberOfCells()
    print(json.dumps({"seconds": seconds, "steps": steps, "version": vtkVersion.GetVTKVersion()}))


if __name__ == "__main__":
    main()
