"""Times VTK's Lagrangian tracker on one thread, keeping no paths. It takes JSON and prints JSON."""

import json
import sys
import time
from typing import Any

import cubes
import numpy as np
from vtk_peer import make_grid
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints, vtkSMPTools, vtkVersion
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData
from vtkmodules.vtkCommonMath import vtkRungeKutta4
from vtkmodules.vtkFiltersCore import vtkProbeFilter
from vtkmodules.vtkFiltersFlowPaths import (
    vtkLagrangianMatidaIntegrationModel,
    vtkLagrangianParticleTracker,
)

FLOW, SEEDS = 0, 1
POINTS, CELLS = vtkDataObject.FIELD_ASSOCIATION_POINTS, vtkDataObject.FIELD_ASSOCIATION_CELLS


def add(to: Any, name: str, values: Any) -> None:
    array = numpy_to_vtk(np.asarray(values, float), deep=True)
    array.SetName(name)
    to.AddArray(array)


def make_tracker(work: dict[str, Any], grid: Any, seeds: Any) -> Any:
    """Its steps are shares of a cell's diagonal. They get the mean length of ours."""
    model = vtkLagrangianMatidaIntegrationModel()
    for index, (port, where, name) in {
        0: (SEEDS, POINTS, "Velocity"),
        3: (FLOW, POINTS, "Velocity"),
        4: (FLOW, CELLS, "FluidDensity"),
        5: (FLOW, CELLS, "FluidViscosity"),
        6: (SEEDS, POINTS, "ParticleDiameter"),
        7: (SEEDS, POINTS, "ParticleDensity"),
    }.items():
        model.SetInputArrayToProcess(index, port, 0, where, name)
    tracker = vtkLagrangianParticleTracker()
    tracker.SetIntegrationModel(model)
    tracker.SetIntegrator(vtkRungeKutta4())
    tracker.SetInputData(grid)
    tracker.SetSourceData(seeds)
    speed = np.linalg.norm(vtk_to_numpy(seeds.GetPointData().GetArray("Velocity")), axis=1).mean()
    factor = speed * work["step_size"] / np.linalg.norm(grid.GetSpacing())
    tracker.SetCellLengthComputationMode(tracker.STEP_CUR_CELL_LENGTH)
    for setter in (tracker.SetStepFactor, tracker.SetStepFactorMin, tracker.SetStepFactorMax):
        setter(factor)
    tracker.SetMaximumNumberOfSteps(work["steps"])
    return tracker


def main() -> None:
    work = json.loads(sys.argv[1])
    vtkSMPTools.SetBackend("Sequential")
    grid, bare = make_grid(work), vtkPolyData()
    cubes.set_velocity(grid, work["field"])
    for name in ("FluidDensity", "FluidViscosity"):
        add(grid.GetCellData(), name, np.full(grid.GetNumberOfCells(), work[name]))
    bare.SetPoints(vtkPoints())
    bare.GetPoints().SetData(numpy_to_vtk(np.fromfile(work["seeds"]).reshape(-1, 3), deep=True))
    probe = vtkProbeFilter()
    probe.SetInputData(bare)
    probe.SetSourceData(grid)
    probe.Update()
    seeds = probe.GetOutput()
    for name in ("ParticleDiameter", "ParticleDensity"):
        add(seeds.GetPointData(), name, np.full(seeds.GetNumberOfPoints(), work[name]))

    # Only its paths tell how many steps it takes, and that run is not timed.
    tracker = make_tracker(work, grid, seeds)
    tracker.Update()
    steps = tracker.GetOutput().GetNumberOfPoints() - tracker.GetOutput().GetNumberOfCells()
    seconds = []
    for _ in range(work["repeats"]):
        tracker = make_tracker(work, grid, seeds)
        tracker.SetGenerateParticlePathsOutput(False)
        start = time.perf_counter()
        tracker.Update()
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": seconds, "steps": steps, "version": vtkVersion.GetVTKVersion()}))


if __name__ == "__main__":
    main()
