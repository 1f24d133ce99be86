"""Slices equal ParaView's, have no cracks, and read only the pages that they cut."""

import numpy as np
import paged
import pytest
from cuts import (
    ARRAYS,
    FIELDS,
    TURN,
    area,
    assert_ends_only_at_the_cube,
    assert_same_surface,
    leaves,
    on_one_rank,
    points_of,
)
from harness import RANKS, error
from inputs import source, spec, stored
from mesh_inputs import mesh
from meshes import SURFACES, VOLUMES
from outputs import assert_empty, joined, pieces, result, statistics, triangles
from own_files import in_place, write_netcdf
from paraview import simple
from pytest import approx
from test_layers import layered
from test_ugrid import RATE, ugrid

OBLIQUE = {"Origin": [0.47, 0.52, 0.43], "Normal": [1, 0.6, -0.8]}
LINEAR = {"point": {"f": "x + 2 * y - z"}, "cell": {"c": "x + 0 * y"}}


def paraview_slice(field, **plane):
    cut = simple.Slice(Input=on_one_rank(field))
    cut.SliceType.Origin, cut.SliceType.Normal = plane["Origin"], plane["Normal"]
    return leaves(cut)


def weighted(parts, name):
    """The integral of a cell array."""
    sizes = [area([{**part, "polys": [ids]}]) for part in parts for ids in part["polys"]]
    return sizes @ joined(parts, "cell")[name]


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.ranks
def test_it_equals_paraviews(field_of, kind):
    found = leaves(simple.SluiceSlice(Input=field_of(FIELDS[kind]), **OBLIQUE))
    wanted = paraview_slice(FIELDS[kind], **OBLIQUE)
    assert_same_surface(found, wanted, ["f", "U"])
    assert weighted(found, "c") == approx(weighted(wanted, "c"), rel=1e-5)
    if kind != "zones":
        assert_ends_only_at_the_cube(found)


def test_a_turned_image(field_of):
    field = spec((9, 8, 7), direction=TURN, **LINEAR)
    found = leaves(
        simple.SluiceSlice(Input=field_of(field), Origin=[0, 0, 0.3], Normal=[0.1, 0, 1])
    )
    assert area(found) == approx(np.sqrt(1.01))
    assert joined(found, "point")["f"] == approx(points_of(found) @ [1, 2, -1])


@pytest.mark.parametrize("kind", [*VOLUMES, "voxels", "collapsed", 24, 25])
def test_cells_of_every_shape_leave_no_gap(field_of, kind):
    field = mesh(
        kind, counts=[4, 3, 3], jitter=0 if kind in ("voxels", "hanging") else 0.25, **LINEAR
    )
    found = leaves(
        simple.SluiceSlice(Input=field_of(field), Origin=[0.5, 0.5, 0.45], Normal=[0.2, 0.3, 1])
    )
    assert area(found) == approx(np.sqrt(1.13))
    assert joined(found, "point")["f"] == approx(points_of(found) @ [1, 2, -1])
    if kind != "hanging":
        assert_ends_only_at_the_cube(found)


@pytest.mark.parametrize("x", [0, 0.25, 0.5, 1])
@pytest.mark.parametrize("normal", [1, -1])
@pytest.mark.ranks
def test_a_plane_of_the_grid_is_there_once(field_of, x, normal):
    flow = field_of(spec((9, 7, 7), **LINEAR))
    found = leaves(simple.SluiceSlice(Input=flow, Origin=[x, 0, 0], Normal=[normal, 0, 0]))
    assert len(triangles(found)) == 72
    assert area(found) == approx(1)
    assert RANKS > 1 or len(points_of(found)) == 49


@pytest.mark.parametrize("kind", [*SURFACES, "image"])
def test_flat_data_gives_a_line_or_itself(field_of, kind):
    flow = field_of(spec((9, 7, 1), **LINEAR) if kind == "image" else mesh(kind, **LINEAR))
    line = leaves(simple.SluiceSlice(Input=flow, Origin=[0.5, 0.5, 0], Normal=[0.3, 1, 0]))
    lengths = [
        np.linalg.norm(np.diff(part["points"][ids], axis=0))
        for part in line
        for ids in part["lines"]
    ]
    assert sum(lengths) == approx(np.sqrt(1.09))
    assert area(leaves(simple.SluiceSlice(Input=flow, Normal=[0, 0, 1]))) == approx(1)


def test_a_layered_grid_is_cut_at_its_heights(field_of):
    field = layered("vec(H, 0, 0)", field={"SluiceVerticalCoordinate": "Height"})
    found = leaves(simple.SluiceSlice(Input=field_of(field), Origin=[0, 0, 60], Normal=[0, 0, 1]))
    assert area(found) == approx(1)
    assert joined(found, "point")["Velocity"][:, 0] == approx(60)


def test_a_layered_mesh_in_place(tmp_path):
    write_netcdf(tmp_path / "bay.nc", ugrid("node", [[0, 10, 25, 50]]))
    cut = simple.SluiceSlice(
        Input=in_place(tmp_path / "bay.nc"), Origin=[0, 0, -17], Normal=[0, 0, 1]
    )
    found = leaves(cut)
    assert area(found) == approx(1e8, rel=0.02)
    assert points_of(found)[:, 2] == approx(-17)
    assert joined(found, "point")["Velocity"][:, 1] == approx(
        RATE * points_of(found)[:, 0], abs=1e-6
    )


@pytest.mark.ranks
def test_lossy_pages_leave_no_cracks_in_values(tmp_path):
    flow = stored(
        tmp_path / "a.blocklets",
        source(spec((25, 25, 25), **ARRAYS)),
        Compression="ZFP",
        Tolerance=0.01,
    )
    found = leaves(simple.SluiceSlice(Input=flow, **OBLIQUE))
    rows = np.column_stack([points_of(found), joined(found, "point")["f"]])
    assert len(np.unique(rows, axis=0)) == len(np.unique(rows[:, :3], axis=0))


def test_dragging_reads_only_new_pages(store):
    cut = simple.SluiceSlice(Input=paged.reader(store), Origin=[0, 0.51, 0], Normal=[0, 1, 0])
    first = statistics(pieces(cut, 1))["OriginBytes"]
    assert 0 < first < paged.bytes_in(store.parent) / 3 / 7
    cut.Origin = [0, 0.55, 0]
    assert statistics(pieces(cut, 1))["OriginBytes"] == 0
    assert points_of(leaves(cut, 1))[:, 1] == approx(0.55)


def test_a_budget_below_the_slice_gives_the_same(store):
    cuts = [
        simple.SluiceSlice(Input=paged.reader(store, **options), **OBLIQUE)
        for options in ({}, paged.SMALL)
    ]
    np.testing.assert_equal(*(triangles(leaves(cut)) for cut in cuts))
    assert statistics(pieces(cuts[1]))["PeakCacheBytes"] <= 2**20


def test_it_follows_time_and_arrays(field_of):
    cut = simple.SluiceSlice(
        Input=field_of(spec(times=[0, 1], point={"a": "x + t", "b": "y"})), Arrays=["a"]
    )
    for time in (1, 0):
        arrays = joined(leaves(cut, time), "point")
        assert list(arrays) == ["a"]
        assert arrays["a"] == approx(0.5 + time)


@pytest.mark.ranks
def test_it_seeds_a_tracer(store):
    flow = paged.reader(store)
    cut = simple.SluiceSlice(Input=flow, Origin=[0, 0, 0.02], Normal=[1, 1, 8])
    traced = result(simple.SluiceStreamlines(Input=flow, SeedSource=cut, MaximumSteps=2))
    assert len(traced.ends["points"]) == len(np.unique(points_of(leaves(cut)), axis=0)) > 50


@pytest.mark.ranks
def test_it_can_be_aborted(store):
    cut = simple.SluiceSlice(Input=paged.reader(store), **OBLIQUE)
    algorithm = cut.GetClientSideObject()
    observer = algorithm.AddObserver("ProgressEvent", lambda *_: algorithm.SetAbortExecute(1))
    assert_empty(cut)
    algorithm.RemoveObserver(observer)
    cut.Origin = [0.5, 0.5, 0.5]
    assert area(leaves(cut)) > 1


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"Normal": [0, 0, 0]}, ["Normal"]),
        ({"Origin": [np.nan, 0, 0]}, ["Origin"]),
        ({"Arrays": ["g"]}, ["Arrays", '"g"', '"f"']),
    ],
)
@pytest.mark.ranks
def test_bad_settings(field_of, options, words):
    cut = simple.SluiceSlice(Input=field_of(spec((5, 5, 5), **LINEAR)), **options)
    with error(*words):
        assert_empty(cut)


def test_a_plane_that_misses_gives_nothing(field_of):
    assert_empty(simple.SluiceSlice(Input=field_of(spec(**LINEAR)), Origin=[2, 0, 0]))
