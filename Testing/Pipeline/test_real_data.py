"""Public data sets, against other tracers. They are skipped without SLUICE_TEST_DATA."""

import numpy as np
import pytest
import reference
from harness import image, pathlines, pieces, real_data, stored, streamlines
from paraview import simple
from vtkmodules.all import vtkStreamTracer  # With the parallel subclass that may replace it.
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOLegacy import vtkStructuredPointsReader
from vtkmodules.vtkParallelCore import vtkDummyController


def stream_tracer_curves(grid, start, length):
    points, cloud = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(start, deep=True))
    cloud.SetPoints(points)
    tracer = vtkStreamTracer()
    if hasattr(tracer, "SetController"):  # In pvbatch it would wait for the other ranks.
        tracer.SetController(vtkDummyController())
    tracer.SetInputData(grid)
    tracer.SetSourceData(cloud)
    tracer.SetIntegratorTypeToRungeKutta4()
    tracer.SetIntegrationStepUnit(vtkStreamTracer.LENGTH_UNIT)
    tracer.SetInitialIntegrationStep(0.01)
    tracer.SetMaximumPropagation(length)
    tracer.SetMaximumNumberOfSteps(10000)
    tracer.SetComputeVorticity(False)
    tracer.Update()
    lines = tracer.GetOutput()
    last = vtk_to_numpy(lines.GetLines().GetOffsetsArray())[1:] - 1
    ids = vtk_to_numpy(lines.GetCellData().GetArray("SeedIds"))
    return dict(zip(ids, vtk_to_numpy(lines.GetPoints().GetData())[last], strict=True))


def test_carotid_agrees_with_stream_tracer_after_ten_cells(path):
    name = real_data("meshes/carotid.vtk")
    legacy = vtkStructuredPointsReader()
    legacy.SetFileName(name)
    legacy.Update()
    grid = legacy.GetOutput()
    speed = np.linalg.norm(vtk_to_numpy(grid.GetPointData().GetVectors()), axis=1)
    vessel = np.random.default_rng(0).choice(np.flatnonzero(speed > 1), 200, replace=False)
    start = np.array([grid.GetPoint(int(at)) for at in vessel])

    theirs = stream_tracer_curves(grid, start, 10)
    flow = stored(path, simple.OpenDataFile(name), {"MemoryBudget": 1})
    ours = streamlines(flow, start, MaximumLength=10, Integrator="RK45", Tolerance=1e-9)
    default = streamlines(flow, start, MaximumLength=10)
    wanted = np.array([theirs.get(at, start[at]) for at in range(len(start))])
    for traced in (ours, default):
        distance = np.linalg.norm(traced.ends["points"] - wanted, axis=1)
        print(
            f"within 0.01 cells: {np.mean(distance < 0.01):.1%}; median {np.median(distance):.2g}"
        )
        assert np.mean(distance < 0.01) >= 0.9
        assert np.mean(traced.ends["ReasonForTermination"] == 4) > 0.5


def test_the_cavity_in_time_agrees_with_an_independent_tracer(path):
    case = simple.OpenFOAMReader(FileName=real_data("meshes/cavity/case.foam"))
    case.CellArrays = ["U"]  # On several ranks, ParaView 5.11's resampling mixes up p and U.
    resampled = simple.ResampleToImage(Input=case, SamplingDimensions=[41, 41, 3])
    flow = stored(path, resampled, Arrays=["U"])
    times = list(flow.TimestepValues)
    assert times == [0.5, 1, 1.5, 2, 2.5]

    steps = [image(pieces(resampled, time))["U"] for time in times]
    bounds = np.reshape(resampled.GetDataInformation().GetBounds(), (3, 2))
    axes = [np.linspace(*ends, count) for ends, count in zip(bounds, (41, 41, 3), strict=True)]
    start = np.column_stack(
        [np.linspace(0.03, 0.07, 20), np.linspace(0.04, 0.08, 20), [0.005] * 20]
    )
    wanted = reference.rk4(reference.sampler(axes, steps, times), start, 0.5, 1 / 1024, 2048)
    assert np.linalg.norm(wanted - start, axis=1).mean() > 0.01

    same_steps = pathlines(flow, start, StepSize=1 / 1024)
    assert same_steps.ends["points"] == pytest.approx(wanted, abs=1e-10)
    assert (same_steps.ends["ReasonForTermination"] == 8).all()
    assert pathlines(flow, start).ends["points"] == pytest.approx(wanted, abs=0.01 * 0.0025)
    pathlines(resampled, start, StepSize=1 / 1024, Vectors=["POINTS", "U"]).assert_identical(
        same_steps
    )
