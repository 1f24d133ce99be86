"""Public data sets, against other tracers. They are skipped without SLUICE_TEST_DATA."""

import numpy as np
import paraview
import pytest
import reference
from harness import real_data
from inputs import stored
from outputs import image, pathlines, pieces, streamlines
from paraview import simple
from stream_tracer import stream_tracer_ends
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOLegacy import vtkStructuredPointsReader


def test_carotid_agrees_with_stream_tracer_after_ten_cells(path):
    name = real_data("meshes/carotid.vtk")
    legacy = vtkStructuredPointsReader()
    legacy.SetFileName(name)
    legacy.Update()
    grid = legacy.GetOutput()
    speed = np.linalg.norm(vtk_to_numpy(grid.GetPointData().GetVectors()), axis=1)
    vessel = np.random.default_rng(0).choice(np.flatnonzero(speed > 1), 200, replace=False)
    start = np.array([grid.GetPoint(int(at)) for at in vessel])

    wanted = stream_tracer_ends(grid, start, 10, step=0.01)
    flow = stored(path, simple.OpenDataFile(name), {"MemoryBudget": 1})
    ours = streamlines(flow, start, MaximumLength=10, Integrator="RK45", Tolerance=1e-9)
    default = streamlines(flow, start, MaximumLength=10)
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
    # ParaView 6 resamples the cells' own values, which is a rougher field.
    cells = 0.04 if paraview.__version__ >= "6" else 0.01
    # The paths are some 100 cells long, and each step may be wrong by its tolerance.
    for options, slack in (({}, 4), ({"Tolerance": 1e-6}, 1)):
        found = pathlines(flow, start, **options).ends["points"]
        assert found == pytest.approx(wanted, abs=slack * cells * 0.0025)
    pathlines(resampled, start, StepSize=1 / 1024, Vectors=["POINTS", "U"]).assert_identical(
        same_steps
    )
