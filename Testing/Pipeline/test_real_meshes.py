"""Real unstructured meshes, beside VTK's Stream Tracer, and cases that OpenFOAM solves here."""

import foam
import numpy as np
import pytest
from harness import RANKS, real_data
from inputs import scattered, stored
from outputs import image, pathlines, pieces, result, streamlines
from paraview import servermanager, simple
from stream_tracer import stream_tracer_ends
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import VTK_POLYHEDRON

LEFT, LENGTH, STAGNATED = 1, 4, 6


def assert_follows_stream_tracer(flow, given, name, start, length, median, time=None):
    """The median distance between the ends is a share of the length."""
    merged = simple.MergeBlocks(Input=given)
    merged.UpdatePipeline(time)
    theirs = stream_tracer_ends(
        servermanager.Fetch(merged), start, length, length / 2000, (0, name)
    )
    ends = streamlines(flow, start, time, MaximumLength=length, Vectors=["POINTS", name]).ends
    assert (ends["ReasonForTermination"] == LENGTH).mean() > 0.7
    apart = np.linalg.norm(ends["points"] - theirs, axis=1) / length
    assert np.median(apart) < median and np.quantile(apart, 0.9) < 10 * median


def test_the_disk(meshed):
    disk = simple.IOSSReader(FileName=[real_data("meshes/disk_out_ref.ex2")])
    flow = meshed(disk)
    start = scattered(40) * [6, 6, 6] + [-3, -3, 2]
    assert_follows_stream_tracer(flow, disk, "V", start, 6, 2e-3)
    hole = streamlines(flow, [[0, 0, -5], [5.5, 5.5, 5], start[0]], Vectors="V", MaximumSteps=1)
    assert hole.ends["ReasonForTermination"].tolist() == [10, 10, 5]


@pytest.mark.skipif(RANKS > 1, reason="the peer is given only the first rank's piece")
def test_the_flat_flow_round_a_cylinder(meshed):
    cylinder = simple.OpenDataFile(real_data("meshes/cylinder_Re35/cylinder_Re35.case"))
    start = scattered(40) * [1, 6, 0] + [0.1, -3, 0]
    assert_follows_stream_tracer(meshed(cylinder), cylinder, "velocity", start, 10, 1e-3)


def test_the_cavity(meshed):
    cavity = foam.reader(real_data("meshes/cavity/case.foam"))
    flow, start = meshed(cavity), scattered(40) * [0.08, 0.08, 0.01] + [0.01, 0.01, 0]
    assert_follows_stream_tracer(flow, cavity, "U", start, 0.05, 2e-3, time=0.5)
    assert set(pathlines(flow, start).ends["ReasonForTermination"]) == {8}
    ftle = image(pieces(simple.SluiceFTLE(Input=flow, Duration=0.1)))
    assert ftle["FTLE"].shape == (1, 129, 129) and ftle["Valid"].mean() > 0.9


@pytest.fixture(scope="module")
def pitz_daily(tmp_path_factory):
    return foam.solve_pitz_daily(tmp_path_factory.mktemp("foam"))


def from_the_inlet(flow, case, **options):
    """From the centres of its faces."""
    inlet = simple.OpenFOAMReader(FileName=str(case / "case.foam"), MeshRegions=["patch/inlet"])
    lines = simple.SluiceStreamlines(
        Input=flow, SeedSource=simple.CellCenters(Input=inlet), **options
    )
    return result(lines, 80)


def test_pitz_daily_from_its_inlet_to_its_outlet(pitz_daily, tmp_path, sluice):
    assert sluice("convert", pitz_daily / "case.foam", "case.blocklets").stderr == ""
    traced = from_the_inlet(simple.OpenDataFile(str(tmp_path / "case.blocklets")), pitz_daily)
    # The interpolated flow takes the lowest to the floor, in Stream Tracer too.
    assert traced.ends["ReasonForTermination"].tolist() == [STAGNATED] + [LEFT] * 29
    assert traced.ends["points"][1:, 0] == pytest.approx(0.29, abs=1e-6)
    assert (traced.ends["points"][:, 2] == traced.curves[0]["points"][0, 2]).all()


@pytest.mark.ranks
def test_pitz_daily_decomposed_in_four(pitz_daily, tmp_path, path):
    whole = foam.reader(pitz_daily / "case.foam")
    name = str(foam.decompose(pitz_daily, tmp_path, 4) / "case.foam")
    parts = foam.reader(name, CaseType="Decomposed Case")
    start = np.column_stack([np.full(20, -0.02), np.linspace(0.002, 0.024, 20), np.zeros(20)])
    wanted = streamlines(whole, start, 80, Vectors=["CELLS", "U"])
    assert wanted.ends["points"][:, 0] == pytest.approx(0.29, abs=1e-6)
    for flow in (parts, stored(path, parts)):
        found = streamlines(flow, start, 80, Vectors=["CELLS", "U"])
        assert found.ends["points"] == pytest.approx(wanted.ends["points"], abs=1e-7)
        by_points = streamlines(flow, start, 80, Vectors=["POINTS", "U"])
        assert by_points.ends["points"] == pytest.approx(wanted.ends["points"], abs=1e-3)


def test_streamlines_pass_the_air_foil(tmp_path, path):
    case = foam.reader(foam.solve_air_foil(tmp_path) / "case.foam")
    start = np.column_stack([np.full(100, -25), np.linspace(-8, 2, 100), np.full(100, 0.025)])
    ends = streamlines(stored(path, case), start, 80).ends
    # One meets the nose, where Stream Tracer's ends too.
    assert (ends["points"][:, 0] > 200).sum() == 99
    assert sorted(ends["ReasonForTermination"]) == [LEFT] * 99 + [STAGNATED]


def test_no_particle_is_lost_in_a_mesh_of_snappy_hex_mesh(tmp_path, path):
    name = str(foam.solve_ball(tmp_path) / "case.foam")
    case = foam.reader(name)
    flow = stored(path, case)
    cells = servermanager.Fetch(simple.MergeBlocks(Input=flow)).GetCellTypesArray()
    assert (vtk_to_numpy(cells) == VTK_POLYHEDRON).sum() > 100
    start = scattered(500) * [0, 2, 2] + [-3, -1, -1]
    ends = streamlines(flow, start, 30, RecordEvery=0).ends["points"]
    has_left = np.isclose(ends[:, 0], 4, atol=1e-5)
    assert has_left.mean() > 0.97
    assert np.linalg.norm(ends[~has_left] - [0.05, 0.02, 0.03], axis=1) == pytest.approx(
        0.9, abs=0.01
    )
    assert_follows_stream_tracer(flow, case, "U", start[:40] + [0.1, 0, 0], 5, 2e-3, time=30)
