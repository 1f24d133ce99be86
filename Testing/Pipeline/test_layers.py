"""Layered grids, whose heights are an array."""

import numpy as np
import pytest
from grids import reasons
from harness import error
from inputs import scattered, source, spec, stored
from outputs import assert_empty, image, pathlines, pieces, streamlines
from paraview import simple
from pytest import approx

# Terrain-following levels over a ridge, under a lid at 100 that rises and falls.
GROUND = "(40 * sin(pi * x) ** 2)"
HEIGHT = f"({GROUND} + z**2 * (100 + 5 * sin(t + 3 * y) - {GROUND}))"
GEOMETRIES = {"lattice": {}, "mesh": {"warp": "vec(x, y + sin(pi * y) * x / 9, z)"}}
LAYERED = {"VerticalCoordinate": "Height"}


def layered(velocity, height=HEIGHT, points=(17, 9, 21), **options):
    field = spec(points, velocity.replace("H", height), **options)
    field["point"]["Height"] = height
    return field


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize(
    "height", [HEIGHT, HEIGHT.replace("z", "(1 - z)")], ids=["rising", "falling"]
)
def test_a_flow_that_is_linear_in_height(flow, geometry, height):
    field = layered("vec(H / 400, 0.1, 4)", height, times=[0, 1, 2], **GEOMETRIES[geometry])
    field["point"]["T"] = f"{height} + x"
    start = scattered(20) * [0.5, 0.5, 40] + [0, 0, 42]
    traced = pathlines(flow(field), start, SampleArrays=["T"], **LAYERED)
    moved = np.column_stack([(start[:, 2] * 2 + 8) / 400, [0.2] * 20, [8] * 20])
    assert traced.ends["points"] == approx(start + moved, abs=1e-9)
    for curve in traced.curves:
        assert curve["T"] == approx(curve["points"] @ [1, 0, 1], abs=1e-9)


def test_each_column_is_interpolated_to_the_height_first(flow):
    # Along the sloping levels, the bend at 50 would be smeared over many metres.
    field = layered("vec(0.01 + abs(H - 50) / 100, 0, 0)", "(k + 10 * (i % 2))", (5, 2, 101))
    traced = streamlines(flow(field), [[0, 0.5, 50]], Duration=50, **LAYERED)
    assert traced.ends["points"][0] == approx([0.5, 0.5, 50])


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_the_ground_and_the_lid_bound_the_domain(flow, geometry):
    field = layered("vec(1, 0, 0)", "(40 * x + z * (100 - 40 * x))", **GEOMETRIES[geometry])
    start = [[0, 0.5, 10], [0, 0.5, 100], [0.5, 0.5, 10], [0.5, 0.5, 101], [0.5, 0.5, 100 + 1e-6]]
    traced = streamlines(flow(field), start, **LAYERED)
    assert reasons(traced) == [1, 1, 10, 10, 1]
    assert traced.ends["points"][:, 0] == approx([0.25, 1, 0.5, 0.5, 1], abs=1e-7)


def test_land_columns_and_cell_vectors(flow):
    field = layered("where((i > 12)[..., None], nan, vec(1, 0, 0))", "where(i > 12, nan, -50 * z)")
    field["cell"] = {"U": "vec(1, 0, 0) * (1 + k)[..., None]"}
    grid = flow(field)
    traced = streamlines(
        grid, [[0, 0.5, -20], [0.95, 0.5, -20]], Vectors=["POINTS", "Velocity"], **LAYERED
    )
    assert reasons(traced) == [9, 9]
    assert traced.ends["points"][0, 0] == approx(12.5 / 16, abs=1e-4)
    by_cell = streamlines(grid, [[0, 0.5, -6]], Vectors=["CELLS", "U"], Duration=0.1, **LAYERED)
    assert by_cell.ends["points"][0] == approx([0.3, 0.5, -6])


def test_hybrid_levels_on_the_globe_from_metadata_whatever_the_blocklets(tmp_path):
    pressure = (
        "(2e4 * z * (1 - z) + z**2 * (1e5 + 3e3 * sin(radians(x) + t) * cos(radians(y))) + 100)"
    )
    velocity = "vec(H / 3e3 * cos(radians(y)), 9 * sin(radians(2 * x)), 0.01 * cos(radians(x)))"
    metadata = {
        "SluiceCoordinates": "Geographic",
        "SluiceVerticalCoordinate": "Height",
        "time_units": "days",
    }
    geometry = {"origin": [0, -90, 0], "spacing": [15, 15, 1 / 19], "field": metadata}
    grid = source(layered(velocity, pressure, (24, 13, 20), times=[0, 5, 10], **geometry))
    start = scattered(60) * [360, 170, 9e4] + [0, -85, 5e3]
    wanted = pathlines(grid, start, SampleArrays=["Height"])
    assert reasons(wanted).count(8) > 40
    assert wanted.ends["Height"] == approx(wanted.ends["points"][:, 2])
    for size in ([8, 8, 8], [3, 2, 4]):
        reader = stored(
            tmp_path / f"{size[0]}.blocklets", grid, {"MemoryBudget": 0.2}, BlockletSize=size
        )
        pathlines(reader, start, SampleArrays=["Height"]).assert_identical(wanted)


@pytest.mark.ranks
def test_ftle_spans_the_heights(flow):
    grid = flow(layered("vec(0, 0, 0.1 * (60 - H))", "(10 * x + z * (100 - 10 * x))"))
    ftle = simple.SluiceFTLE(
        Input=grid, SampleDimensions=[3, 3, 11], Direction="Backward", **LAYERED
    )
    found = image(pieces(ftle))
    assert ftle.GetDataInformation().GetBounds()[4:] == (0, 100)
    assert found["FTLE"][4:8] == approx(0.1, abs=1e-6)
    assert not found["Valid"][0].any()


@pytest.mark.parametrize(
    ("height", "name", "cause"),
    [
        ("sin(9 * z)", "Height", "both rises and falls"),
        ("where(k == 3, nan, z)", "Height", "NaN"),
        ("z", "Velocity", "one component"),
        ("z", "Depth", '"Depth"'),
    ],
)
def test_heights_that_cannot_be_used(flow, height, name, cause):
    tracer = simple.SluiceStreamlines(Input=flow(layered("vec(1, 0, 0)", height)))
    tracer.VerticalCoordinate = ["POINTS", name]
    with error("VerticalCoordinate", cause):
        assert_empty(tracer)
