"""Probes equal ParaView's, and read only the pages that hold their points."""

import numpy as np
import paged
import pytest
from cuts import FIELDS, leaves, points_of
from harness import error
from inputs import scattered, seeds, spec
from mesh_inputs import mesh
from meshes import VOLUMES, build
from on_ranks import part_of
from outputs import assert_empty, image, joined, pieces, statistics
from paraview import simple
from pytest import approx
from sink import arrays_of
from test_layers import layered
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkMultiBlockDataSet, vtkPolyData
from vtkmodules.vtkFiltersCore import vtkCompositeDataProbeFilter


def probed(flow, points, time=None, **options):
    return joined(
        leaves(simple.SluiceProbe(Input=flow, Source=seeds(points), **options), time), "point"
    )


def paraview_probe(field, points):
    """In this process, as ParaView's parallel probe crashes on a rank that has no cells."""
    places, probe = vtkPolyData(), vtkCompositeDataProbeFilter()
    places.SetPoints(vtkPoints())
    places.GetPoints().SetData(numpy_to_vtk(points))
    blocks = vtkMultiBlockDataSet()
    for at, zone in enumerate(field.get("zones", {0: field}).values()):
        blocks.SetBlock(at, build(zone) if "kind" in zone else part_of(zone, 0, 1, 0))
    probe.SetInputData(places)
    probe.SetSourceData(blocks)
    probe.Update()
    return arrays_of(probe.GetOutput().GetPointData())


def table(probe):
    return joined([part for part in pieces(probe) if part["count"]], "row")


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.ranks
def test_it_equals_paraviews(field_of, kind):
    points = np.vstack([0.02 + 0.96 * scattered(60), [[2, 0, 0], [0.5, -0.3, 0.5]]])
    found = probed(field_of(FIELDS[kind]), points)
    wanted = paraview_probe(FIELDS[kind], points)
    assert found["vtkValidPointMask"].tolist() == [1] * 60 + [0, 0]
    for name in ("f", "U", "c", "W"):
        # ParaView may take a cell that a point is a thousandth outside of.
        differs = ~np.isclose(found[name][:60], wanted[name][:60], rtol=0, atol=1e-6)
        assert differs.reshape(60, -1).any(1).sum() <= 1, name
        assert np.isnan(found[name][60:]).all()


@pytest.mark.parametrize("kind", [*VOLUMES, 24, 25])
def test_a_linear_field_is_exact_up_to_the_sides(field_of, kind):
    points = np.vstack([scattered(80), np.round(scattered(20)), scattered(20) * [1, 0, 1]])
    found = probed(field_of(mesh(kind, counts=[4, 3, 3], point={"f": "x + 2 * y - z"})), points)
    assert found["f"] == approx(points @ [1, 2, -1], abs=2e-4 if kind in (24, 25) else 1e-5)


@pytest.mark.ranks
def test_the_line_is_the_diagonal_by_default(field_of):
    found = leaves(simple.SluiceProbe(Input=field_of(spec(point={"f": "x + y + z"}))))
    arrays = joined(found, "point")
    assert points_of(found)[[0, -1]].tolist() == [[0, 0, 0], [1, 1, 1]]
    assert arrays["f"] == approx(np.linspace(0, 3, 1001))
    assert arrays["arc_length"][-1] == approx(np.sqrt(3))


@pytest.mark.ranks
def test_an_image_stays_an_image(field_of):
    target = simple.Wavelet(WholeExtent=[0, 4, 0, 5, 0, 6])
    flow = field_of(spec(spacing=[0.5] * 3, point={"f": "x + 10 * y"}))
    found = image(pieces(simple.SluiceProbe(Input=flow, Source=target)))
    assert found["f"][3] == approx(np.arange(5) + 10 * np.arange(6)[:, None])


def test_heights_and_missing_values(field_of):
    field = layered("vec(H, 0, 0)", field={"SluiceVerticalCoordinate": "Height"})
    field["point"]["T"] = "where(y > 0.5, 9.96921e36, 3.0)"
    found = probed(field_of(field), [[0.3, 0.5, 70], [0.3, 0.8, 55], [0.5, 0.5, 10]])
    np.testing.assert_allclose(found["Velocity"][:, 0], [70, 55, np.nan], rtol=1e-6)
    np.testing.assert_allclose(found["T"], [3, np.nan, np.nan])


@pytest.mark.parametrize("kind", ["image", "moving mesh"])
@pytest.mark.ranks
def test_over_time(field_of, kind):
    arrays = {"times": [0, 1, 2.5], "point": {"f": "x + 10 * t"}}
    field = spec(**arrays) if kind == "image" else mesh(warp="vec(x * (1 + t), y, z)", **arrays)
    rows = table(simple.SluiceProbe(Input=field_of(field), Source=seeds(scattered(4)), OverTime=1))
    assert sorted(zip(rows["Time"], rows["PointId"], strict=True)) == [
        (t, at) for t in (0, 1, 2.5) for at in range(4)
    ]
    assert rows["Point"] == approx(scattered(4)[rows["PointId"]])
    assert rows["f"] == approx(rows["Point"][:, 0] + 10 * rows["Time"])


def test_a_point_reads_a_page_of_each_step(store):
    probe = simple.SluiceProbe(Input=paged.reader(store), Point1=[0.3, 0.4, 0.45], Resolution=0)
    assert statistics(pieces(probe))["OriginBytes"] < 2 * 12 * 9**3
    probe.OverTime = 1
    assert table(probe)["Time"].tolist() == [0, 1, 2]
    probe.UpdatePipeline()
    read = probe.GetDataInformation().GetFieldDataInformation().GetArrayInformation("OriginBytes")
    assert 0 < read.GetComponentRange(0)[1] < 3 * 12 * 9**3


@pytest.mark.parametrize(
    "options", [{"Resolution": -1}, {"Point1": [np.inf, 0, 0]}, {"Arrays": ["g"]}]
)
@pytest.mark.ranks
def test_bad_settings(field_of, options):
    probe = simple.SluiceProbe(Input=field_of(FIELDS["image"]), **options)
    with error(*options):
        assert_empty(probe)
