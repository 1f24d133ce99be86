"""Contours equal ParaView's, are closed, and read only the pages whose ranges hold a value."""

import shutil

import numpy as np
import pytest
from cuts import (
    FIELDS,
    area,
    assert_ends_only_at_the_cube,
    assert_same_surface,
    leaves,
    on_one_rank,
    open_edges,
    points_of,
)
from harness import ROOT, error
from inputs import source, spec, stored
from mesh_inputs import mesh
from meshes import VOLUMES
from outputs import assert_empty, joined, pieces, statistics, triangles
from own_files import in_place, write_bov
from paraview import simple
from pytest import approx

RADIUS = "sqrt((x - 0.5) ** 2 + (y - 0.48) ** 2 + (z - 0.51) ** 2)"
NOISE = "sin(1e3 * x + 777 * y * y + 555 * z**3)"


def contour(flow, name, *values, **options):
    return simple.SluiceContour(Input=flow, ContourBy=name, Isosurfaces=list(values), **options)


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.ranks
def test_it_equals_paraviews(field_of, kind):
    found = leaves(contour(field_of(FIELDS[kind]), "f", 0.7, 0.13))
    peer = simple.Contour(Input=on_one_rank(FIELDS[kind]), ContourBy="f", Isosurfaces=[0.13, 0.7])
    assert_same_surface(found, leaves(peer), ["f", "U"], share=0.01)
    if kind != "zones":
        assert_ends_only_at_the_cube(found)


@pytest.mark.parametrize("kind", ["image", "curvilinear", "hexahedra"])
@pytest.mark.ranks
def test_a_cell_array_is_contoured_by_its_means(field_of, kind):
    found = leaves(contour(field_of(FIELDS[kind]), ["CELLS", "c"], 0.4))
    means = simple.CellDatatoPointData(Input=on_one_rank(FIELDS[kind]))
    peer = simple.Contour(Input=means, ContourBy=["POINTS", "c"], Isosurfaces=[0.4])
    assert_same_surface(found, leaves(peer), ["f"], share=0.01)
    assert_ends_only_at_the_cube(found)


@pytest.mark.parametrize("kind", [*(kind for kind in VOLUMES if kind != "hanging"), "image"])
def test_noise_leaves_no_crack(field_of, kind):
    """Many faces then have their points above and below by turns."""
    arrays = {"point": {"f": NOISE}}
    found = leaves(
        contour(
            field_of(spec((9, 9, 9), **arrays) if kind == "image" else mesh(kind, **arrays)),
            "f",
            0.1,
        )
    )
    assert_ends_only_at_the_cube(found)


@pytest.mark.parametrize("kind", ["hexahedra", "tetrahedra", "wedges", "pyramids", "polyhedra"])
def test_triangles_face_downhill(field_of, kind):
    found = leaves(contour(field_of(mesh(kind, point={"f": RADIUS})), "f", 0.4))
    assert len(open_edges(found)) == 0
    assert np.linalg.det(triangles(found)).sum() / 6 == approx(-4 / 3 * np.pi * 0.4**3, rel=0.25)


@pytest.mark.ranks
def test_values_that_points_have_give_no_doubled_triangle(field_of):
    field = spec((13, 13, 13), point={"f": "(abs(i - 6) + abs(j - 6) + abs(k - 6)).astype(int16)"})
    found = leaves(contour(field_of(field), "f", 4, 4))
    assert len(open_edges(found)) == 0
    assert area(found) == approx(4 * np.sqrt(3) / 9)


@pytest.mark.parametrize("kind", ["blocklets", "patches"])
@pytest.mark.ranks
def test_a_lossy_store_gives_a_closed_surface(tmp_path, kind):
    path = str(tmp_path / f"a.{kind}")
    options = {"Compression": "ZFP"} if kind == "blocklets" else {"PatchSize": [8, 8, 8]}
    simple.SaveData(
        path, source(spec((33, 33, 33), point={"f": RADIUS})), Tolerance=0.01, **options
    )
    found = leaves(contour(simple.OpenDataFile(path), "f", 0.3))
    assert len(open_edges(found)) == 0
    assert area(found) == approx(4 * np.pi * 0.09, rel=0.05)


def test_magnitudes_and_components(field_of):
    flow = field_of(spec(point={"U": "vec(x - 0.5, y - 0.5, z - 0.5)"}))
    assert area(leaves(contour(flow, "U", 0.4))) == approx(4 * np.pi * 0.16, rel=0.02)
    assert points_of(leaves(contour(flow, "U", 0.2, Component=1)))[:, 1] == approx(0.7)
    with error("Component", "0 to 2"):
        assert_empty(contour(flow, "U", 0.2, Component=3))


@pytest.mark.parametrize("missing", ["nan", "9.96921e36"])
def test_cells_that_lack_a_value_are_left_out(field_of, missing):
    found = leaves(
        contour(field_of(spec(point={"f": f"where(y > 0.5, {missing}, x)"})), "f", 0.3, 5)
    )
    assert area(found) == approx(0.5)


def test_flat_data_gives_lines(field_of):
    found = leaves(
        contour(field_of(spec((33, 33, 1), point={"f": "hypot(x - 0.5, y - 0.5)"})), "f", 0.3)
    )
    lengths = [
        np.linalg.norm(np.diff(part["points"][ids], axis=0))
        for part in found
        for ids in part["lines"]
    ]
    assert sum(lengths) == approx(0.6 * np.pi, rel=0.01)


@pytest.mark.ranks
def test_a_store_is_read_only_where_its_ranges_say(path):
    flow = stored(path, source(spec((81, 81, 81), point={"f": RADIUS})))
    parts = pieces(contour(flow, "f", 0.08))
    assert statistics(parts)["OriginBytes"] < 0.03 * 8 * 81**3
    assert area(parts) == approx(4 * np.pi * 0.08**2, rel=0.02)


@pytest.mark.parametrize("derived", [False, True])
@pytest.mark.ranks
def test_a_file_in_place_is_scanned_once_within_the_budget(tmp_path, derived):
    z, y, x = np.indices((96, 96, 96), dtype=np.float32) - 48
    write_bov(tmp_path / "ball.bov", np.sqrt(x * x + y * y + z * z), VARIABLE="f")
    flow = in_place(tmp_path / "ball.bov", MemoryBudget=1)
    if derived:
        flow = simple.SluiceCalculator(Input=flow, Function="f + 0", ResultArrayName="g")
    surface = contour(flow, "g" if derived else "f", 5)
    first = statistics(pieces(surface))
    surface.Isosurfaces = [6]
    parts = pieces(surface)
    assert first["PeakCacheBytes"] <= 2**20
    assert statistics(parts)["OriginBytes"] < first["OriginBytes"] / 4
    assert len(open_edges(parts)) == 0 < len(triangles(parts))


def test_a_store_without_ranges_is_scanned(tmp_path):
    folder = shutil.copytree(ROOT / "Testing/Formats/blocklets-2", tmp_path / "old")
    found = leaves(contour(simple.OpenDataFile(str(folder / "peak.blocklets")), "f", 500))
    assert joined(found, "point")["f"] == approx(500)
    assert len(triangles(found)) + sum(len(part["lines"]) for part in found) > 0


@pytest.mark.ranks
def test_an_unknown_array_lists_the_others(field_of):
    flow = field_of(FIELDS["image"])
    with error("ContourBy", '"g"', '"f"', '"U"'):
        assert_empty(contour(flow, ["POINTS", "g"], 0.2))
    with error("Isosurfaces"):
        assert_empty(contour(flow, "f", np.nan))
