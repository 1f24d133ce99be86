"""Public curvilinear, multi-zone and geographic data. They are skipped without SLUICE_TEST_DATA."""

from pathlib import Path

import numpy as np
import pytest
from grids import reasons
from harness import real_data
from inputs import stored
from outputs import pathlines, pieces, streamlines
from paraview import simple
from pytest import approx
from stream_tracer import stream_tracer_ends
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkCompositeDataSet
from vtkmodules.vtkIOCGNSReader import vtkCGNSReader
from vtkmodules.vtkIOLegacy import vtkStructuredGridReader
from vtkmodules.vtkIOParallel import vtkMultiBlockPLOT3DReader


def whole(reader):
    if hasattr(reader, "SetController"):
        reader.SetController(None)
    reader.Update()
    return reader.GetOutput()


def plot3d(grid, solution):
    """As a proxy, and as data in this process."""
    grid, solution = real_data(f"plot3d/{grid}"), real_data(f"plot3d/{solution}")
    reader = vtkMultiBlockPLOT3DReader()
    reader.SetXYZFileName(grid)
    reader.SetQFileName(solution)
    reader.AutoDetectFormatOn()
    reader.AddFunction(200)
    proxy = simple.PLOT3DReader(FileName=grid, QFileName=solution, Functions=[200])
    return proxy, whole(reader), ["POINTS", "Velocity"]


def office():
    reader = vtkStructuredGridReader()
    reader.SetFileName(real_data("meshes/office.binary.vtk"))
    return simple.OpenDataFile(reader.GetFileName()), whole(reader), ["POINTS", "vectors"]


def nozzle():
    reader = vtkCGNSReader()
    reader.SetFileName(real_data("meshes/sqnz_s.adf.cgns"))
    reader.SetController(None)
    reader.UpdateInformation()
    reader.EnableAllCellArrays()
    proxy = simple.CGNSSeriesReader(FileNames=[reader.GetFileName()], CellArrayStatus=["Momentum"])
    return proxy, whole(reader), ["CELLS", "Momentum"]


def leaves(data):
    if not isinstance(data, vtkCompositeDataSet):
        return [data]
    found, walk = [], data.NewIterator()
    while not walk.IsDoneWithTraversal():
        found.append(walk.GetCurrentDataObject())
        walk.GoToNextItem()
    return found


def cell_centres(data, count):
    random, zones = np.random.default_rng(1), leaves(data)
    centres = []
    for at in range(count):
        zone = zones[at % len(zones)]
        cell = zone.GetCell(int(random.integers(zone.GetNumberOfCells())))
        centres.append(vtk_to_numpy(cell.GetPoints().GetData()).mean(axis=0))
    return np.array(centres, float)


CASES = {
    "comb": (lambda: plot3d("combxyz.bin", "combq.bin"), 4),
    "post": (lambda: plot3d("postxyz.bin", "postq.bin"), 2),
    "multi-bin": (lambda: plot3d("multi-bin.xyz", "multi-bin.q"), 2),
    "office": (office, 1),
    "nozzle": (nozzle, 1),
}


@pytest.mark.parametrize("name", CASES)
def test_agreement_with_stream_tracer(path, name):
    make, length = CASES[name]
    proxy, data, vectors = make()
    start = cell_centres(data, 60)
    chosen = (["POINTS", "CELLS"].index(vectors[0]), vectors[1])
    theirs = stream_tracer_ends(data, start, length, length / 1000, chosen)
    options = {
        "Vectors": vectors,
        "MaximumLength": length,
        "Integrator": "RK45",
        "Tolerance": 1e-8,
        "MaximumSteps": 10**5,
        "TerminalSpeed": 1e-12,  # As in Stream Tracer.
    }
    ours = streamlines(proxy, start, **options)
    streamlines(stored(path, proxy, {"MemoryBudget": 0.5}), start, **options).assert_identical(ours)

    apart = np.linalg.norm(ours.ends["points"] - theirs, axis=1) / length
    print(f"{name}: median {np.median(apart):.1g} of the length")
    assert np.median(apart) < 2e-4
    # Stream Tracer's steps are lengths, so it stops up to one short of a boundary. They also take
    # it past the zero vectors of the office's furniture, where a particle comes to rest.
    differs = apart > 1.5e-3
    assert differs.sum() <= (2 if name == "office" else 0)
    assert (ours.ends["ReasonForTermination"][differs] == 6).all()


def test_paths_cross_the_seam_of_the_post(path):
    proxy, data, _ = plot3d("postxyz.bin", "postq.bin")
    grid = leaves(data)[0]
    seam = vtk_to_numpy(grid.GetPoints().GetData()).reshape(38, 76, 38, 3)[2:30:3, 0, 8:30:3]
    on_seam = seam.reshape(-1, 3).astype(float)
    flow = stored(path, proxy)
    options = {"Vectors": ["POINTS", "Velocity"], "StepSize": 1e-4, "MaximumSteps": 0}
    before = streamlines(flow, on_seam, Direction="Backward", Duration=0.05, **options)
    after = streamlines(flow, on_seam, Duration=0.05, **options)
    through = streamlines(flow, before.ends["points"], Duration=0.1, **options)
    assert set(reasons(through)) == {7}
    assert through.ends["points"] == approx(after.ends["points"], abs=1e-5)
    # The seam lies in y = 0.
    assert np.mean(before.ends["points"][:, 1] * through.ends["points"][:, 1] < 0) > 0.9


def test_pathlines_in_the_cylinder_series(path):
    folder = Path(real_data("plot3d/cylinder"))
    series = simple.PLOT3DReader(
        FileName=str(folder / "cylinder.sp.x"),
        QFileName=[str(file) for file in sorted(folder.glob("*.q"))],
        Functions=[200],
    )
    # The grid overlaps itself behind the cylinder, along the positive x axis.
    start = np.array([[x, y, 0.5] for x in (-2, 0.7, 1.5, 3) for y in (-0.6, -0.02, 0, 0.02, 0.6)])
    options = {"Vectors": ["POINTS", "Velocity"]}
    traced = pathlines(series, start, **options)
    assert set(reasons(traced)) == {8}
    pathlines(stored(path, series, BlockletSize=[5, 9, 4]), start, **options).assert_identical(
        traced
    )
    back = pathlines(series, traced.ends["points"], Direction="Backward", **options)
    assert back.ends["points"] == approx(start, abs=1e-4)
    assert np.linalg.norm(traced.ends["points"] - start, axis=1).max() > 0.15


def test_a_resampled_mesh_is_masked_outside_it(path):
    disk = simple.IOSSReader(FileName=[real_data("meshes/disk_out_ref.ex2")])
    resampled = simple.ResampleToImage(Input=disk, SamplingDimensions=[60, 60, 100])
    start = np.array([[0, 0, -5], [5.5, 5.5, 5], *[[r, 0, 6] for r in (1, 2, 3, 4)]], float)
    options = {"Vectors": ["POINTS", "V"], "MaximumLength": 4, "SampleArrays": ["Temp"]}
    traced = streamlines(stored(path, resampled, Arrays=["V", "Temp"]), start, **options)
    # The first is in the hole, and the second beside the disk.
    assert reasons(traced) == [9, 9, 4, 4, 4, 4]
    assert min(curve["Temp"].min() for curve in traced.curves) >= 293
    streamlines(resampled, start, **options).assert_identical(traced)


def test_currents_stop_at_the_shores_of_the_black_sea(path):
    (name,) = Path(real_data("unsteady")).glob("dt_blacksea_*")
    sea = simple.NetCDFReader(
        FileName=[str(name)], SphericalCoordinates=0, ReplaceFillValueWithNan=1
    )
    currents = simple.Calculator(Input=sea, ResultArrayName="U", Function="ugos*iHat + vgos*jHat")
    land = min(piece["point"]["ugos"].min() for piece in pieces(sea) if piece["count"])
    start = np.array([[x, 43.5, 0] for x in np.linspace(27.5, 41.5, 40)])
    options = {"Coordinates": "Geographic", "FillValues": [land], "Duration": 60}
    traced = streamlines(stored(path, currents), start, Vectors=["POINTS", "U"], **options)
    assert set(reasons(traced)) == {7, 9}
    assert traced.stats["SecondsPerTimeUnit"] == 86400
    assert max(np.abs(curve["U"]).max() for curve in traced.curves) < 1
