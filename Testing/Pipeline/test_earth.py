"""Shores, the sea's surface, maps, and metadata that must not get lost."""

import numpy as np
import pytest
from grids import box, reasons
from harness import error
from inputs import scattered, seeds, source, spec, stored
from outputs import assert_empty, image, pathlines, pieces, streamlines
from paraview import simple
from pytest import approx

RADIUS = 6371e3
DEGREE = RADIUS * np.pi / 180
LAYERED = {"SluiceVerticalCoordinate": "height"}
KINDS = ["lattice", "mesh", "layered lattice", "layered mesh"]


def grid_of(kind, points, velocity, low=(0, 0, 0), high=None, field=None, **options):
    """The same grid and flow as each kind. By default its points are 1 apart."""
    high = high or np.subtract(points, 1)
    made = box(low, high, points, velocity, field=dict(field or {}), **options)
    if "mesh" in kind:
        made["warp"] = "vec(x, y, z)"
    if "layered" in kind:
        made["point"]["height"] = "z"
        made["field"].update(LAYERED)
    return made


def dry(land, velocity="vec(1, 0, 0)"):
    return f"where(({land})[..., None], nan, {velocity})"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("how", ["missing", "blanked", "cells"])
def test_on_a_face_the_open_cell_wins(flow, kind, how):
    field = grid_of(kind, (12, 12, 3), "vec(1, 0, 0)", high=(11, 1.1, 2))
    vectors = "POINTS"
    if how == "missing":
        field["point"]["Velocity"] = dry("(j < 3) | (j > 8)")
    elif how == "blanked":
        field["point"]["IBlank"] = "((j >= 3) & (j <= 8)).astype(int32)"
    else:
        vectors = "CELLS"
        field["cell"]["Velocity"] = dry("(j < 3) | (j >= 8)")
    start = [[1, 0.3, 1], [1, 0.8, 1], [1, 0.9, 1]]
    traced = streamlines(flow(field), start, Vectors=[vectors, "Velocity"], Duration=5)
    assert reasons(traced) == [7, 7, 9]
    assert traced.ends["points"] == approx(np.add(start, [[5, 0, 0], [5, 0, 0], [0, 0, 0]]))


@pytest.mark.parametrize("kind", KINDS)
def test_a_seed_starts_if_its_nearest_point_is_sea(flow, kind):
    land = "(i * 7 + j * 13 + k * 3) % 5 == 0"
    start = scattered(300) * [8, 8, 3]
    # Between layers, a step may graze a corner of the bed.
    way = [1, 0.4, 0 if "layered" in kind else 0.1]
    field = grid_of(kind, (9, 9, 4), dry(land, f"vec(*{way})"))
    traced = streamlines(flow(field), start)
    is_dry = lambda points: eval(land, dict(zip("ijk", np.rint(points).T, strict=True)))  # noqa: E731
    assert (traced.ends["Steps"] == 0)[is_dry(start)].all()
    # Each goes straight, at full speed, until the first land or the grid's edge.
    for seed, age in zip(start, traced.ends["IntegrationTime"], strict=True):
        path = seed + np.outer(np.arange(0, 9, 1e-3), way)
        assert age == approx(1e-3 * np.argmax(is_dry(path) | (path > [8, 8, 3]).any(1)), abs=4e-3)
    assert traced.ends["points"] == approx(start + np.outer(traced.ends["IntegrationTime"], way))


@pytest.mark.parametrize("kind", KINDS)
def test_by_the_shore_the_wet_corners_give_the_velocity_and_the_samples(flow, kind):
    field = grid_of(kind, (9, 4, 3), dry("j == 3", "vec(1 + x, 0, 0)"), times=[0, 1])
    field["point"]["T"] = "where(j == 3, 0, 20 + x)"
    traced = pathlines(flow(field), [[0, 2.4, 1], [0, 2.5, 1]], SampleArrays=["T"])
    assert traced.ends["points"][:, 0] == approx(np.e - 1, rel=1e-4)
    assert traced.ends["T"] == approx(20 + traced.ends["points"][:, 0])


@pytest.mark.parametrize("kind", KINDS)
def test_no_step_goes_between_dry_points_that_touch_diagonally(flow, kind):
    grid = flow(grid_of(kind, (21, 21, 2), dry("i + j == 20", "vec(1, 1, 0)")))
    start = [[1, 1 + offset, 0.5] for offset in np.arange(0, 3, 0.125)]
    for step in (0, 0.9, 7):
        traced = streamlines(grid, start, StepSize=step)
        assert reasons(traced) == [9] * len(start)
        assert traced.ends["points"][:, :2].sum(1).max() <= 20 + 1e-6


@pytest.mark.parametrize("kind", KINDS)
def test_paths_by_a_shore_do_not_depend_on_the_pages(path, kind):
    swirl = "vec(sin(y / 2) + 0.3 * t, cos(x / 3), 0.1 * sin(x + y))"
    field = grid_of(
        kind, (19, 19, 5), dry("(i * 7 + j * 13 + k * 3) % 41 == 0", swirl), times=[0, 9]
    )
    start = scattered(150) * [18, 18, 4]
    wanted = pathlines(source(field), start)
    assert {1, 8, 9} <= set(reasons(wanted))
    reader = stored(path, source(field), {"MemoryBudget": 0.008}, BlockletSize=[2, 3, 2])
    pathlines(reader, start).assert_identical(wanted)


def test_another_zone_takes_over_at_a_shore(flow):
    holed = box([0, 0, 0], [8, 2, 2], (9, 3, 3), dry("i == 4"))
    patch = box([3, 0, 0], [5, 2, 2], (5, 3, 3), "vec(1, 0, 0)")
    traced = streamlines(flow({"zones": {"holed": holed, "patch": patch}}), [[0, 0.7, 0.7]])
    assert (reasons(traced), traced.ends["points"][0, 0]) == ([1], approx(8))


SEA = {"SluiceSeaSurface": 1.0}


@pytest.mark.parametrize("kind", KINDS)
def test_particles_stay_under_the_seas_surface(flow, kind):
    rising = "vec(1 - z / 10, 0, 0.5)"
    field = grid_of(kind, (9, 3, 6), rising, (0, 0, -10.494), (100, 2, -0.494), SEA)
    traced = streamlines(flow(field), [[0, 1, 0], [0, 1, -2.494], [0, 1, 9]], Duration=50)
    assert reasons(traced) == [7, 7, 10]
    assert traced.ends["points"][:2, 0] == approx([52.47, 52.87], rel=1e-3)
    top = -0.494 if "layered" in kind else 0
    assert traced.ends["points"][:2, 2] == approx(top)
    assert max(curve["points"][:, 2].max() for curve in traced.curves) <= top + 1e-12


@pytest.mark.parametrize("kind", KINDS)
def test_a_cut_out_of_deep_water_has_no_surface(flow, kind):
    field = grid_of(kind, (9, 3, 6), "vec(0, 0, 1)", (0, 0, -600), (8, 2, -500), SEA)
    traced = streamlines(flow(field), [[1, 1, -550], [1, 1, 0]])
    assert (reasons(traced), traced.ends["points"][0, 2]) == ([1, 10], approx(-500))


@pytest.mark.parametrize("kind", KINDS[:2])
def test_a_seed_at_the_surface_moves_with_a_lone_level_under_it(flow, kind):
    field = grid_of(kind, (9, 3, 1), "vec(1, 0, 0)", (0, 0, -0.494), (8, 2, -0.494), SEA)
    traced = streamlines(flow(field), [[0, 1, 0]], Duration=5)
    assert traced.ends["points"][0, :2] == approx([5, 1])


def mercator(kind, velocity):
    """From the equator to 70 degrees north, with the table that a reader would make."""
    low, high = (0, 0, 0), (2 * RADIUS, 1.75 * RADIUS, 1)
    scale = np.repeat(np.cosh(np.linspace(0, 1.75, 33)), 33)
    table = [0, high[0], 0, high[1], 33, *np.column_stack([scale, scale, 0 * scale]).ravel()]
    return grid_of(kind, (9, 9, 2), velocity, low, high, {"SluiceMapScale": table})


def northing(latitude):
    return RADIUS * np.arctanh(np.sin(np.radians(latitude)))


@pytest.mark.parametrize("kind", KINDS)
def test_speeds_and_lengths_on_a_map_are_those_on_the_ground(flow, kind):
    start = [[0, northing(60), 0.5]]
    traced = streamlines(flow(mercator(kind, "vec(1, 0, 0)")), start, Duration=86400)
    assert traced.ends["points"][0, 0] == approx(172800, rel=1e-5)
    assert (traced.curves[0]["Velocity"] == [1, 0, 0]).all()
    south = streamlines(flow(mercator(kind, "vec(0, -1, 0)")), start, MaximumLength=50 * DEGREE)
    assert south.ends["points"][0, 1] == approx(northing(10), rel=1e-3)


def test_ftle_on_a_map_is_in_true_distances(flow):
    y = northing(60)
    plane = {"SampleBounds": [1e6, 1.1e6, y - 1e4, y + 1e4, 0, 0], "SampleDimensions": [3, 3, 1]}
    tracer = simple.SluiceFTLE(Input=flow(mercator("", "vec(0, -1, 0)")), **plane)
    tracer.Duration = 50 * DEGREE
    stretch = np.exp(image(pieces(tracer))["FTLE"][0, 1] * tracer.Duration)
    assert stretch == approx(np.cos(np.radians(10)) / 0.5, rel=1e-3)


@pytest.mark.parametrize(("west", "jump"), [(170, 180), (-10, 0)])
@pytest.mark.ranks
def test_default_ftle_spans_a_regional_grid_whose_longitudes_jump(flow, west, jump):
    warp = f"vec(({west} + 20 * x + {jump}) % 360 - {jump}, 10 * y, z)"
    grid = flow(spec((21, 11, 1), "vec(0, 1, 0)", warp=warp))
    parts = pieces(simple.SluiceFTLE(Input=grid, Coordinates="Geographic", Duration=1000))
    found = image(parts)
    assert found["FlowMap"][0, 0, [0, -1], 0] == approx([west, west + 20])
    assert found["Valid"][0, :-2].all()


WINDS = {"SluiceCoordinates": "Geographic", "time_units": "days since 2000-01-01"}


def winds(**field):
    return box([0, -10, 0], [20, 10, 1], velocity="vec(1, 0, 0)", times=[0, 1], field=field)


def resampled(grid, **field):
    mesh = source(box([1, -9, 0.1], [19, 9, 0.9], velocity=None, field=field))
    return simple.ResampleWithDataset(SourceDataArrays=grid, DestinationMesh=mesh)


DROPPERS = {
    "Resample With Dataset": resampled,
    "onto another's metadata": lambda grid: resampled(grid, SluiceSecondsPerTimeUnit=60.0),
    "Pass Arrays": lambda grid: simple.PassArrays(
        Input=grid, PointDataArrays=["Velocity"], FieldDataArrays=[]
    ),
}


@pytest.mark.parametrize("name", DROPPERS)
@pytest.mark.ranks
def test_the_sources_metadata_holds_behind_a_filter_that_drops_it(flow, path, name):
    behind = DROPPERS[name](flow(winds(**WINDS)))
    for grid in (behind, stored(path, behind)):
        traced = pathlines(grid, [[5, 0, 0.5]], Vectors=["POINTS", "Velocity"])
        assert traced.ends["points"][0, 0] == approx(5 + 86400 / DEGREE)


@pytest.mark.ranks
def test_sources_that_disagree_are_an_error():
    both = simple.ProgrammableFilter(
        Input=[source(winds(**WINDS)), source(winds(SluiceSecondsPerTimeUnit=60.0))],
        Script="output.CopyStructure(inputs[0].VTKObject)\n"
        "output.PointData.append(inputs[1].PointData['Velocity'], 'Velocity')",
    )
    with error("sources whose coordinates or units differ", "SluiceSecondsPerTimeUnit"):
        assert_empty(simple.SluiceStreamlines(Input=both, SeedSource=seeds([[5, 0, 0.5]])))


def test_a_time_of_unknown_unit_on_the_globe_is_an_error(flow):
    grid = flow(winds(SluiceCoordinates="Geographic"))
    with error("SecondsPerTimeUnit"):
        assert_empty(simple.SluicePathlines(Input=grid, SeedSource=seeds([[5, 0, 0.5]])))
    traced = pathlines(grid, [[5, 0, 0.5]], SecondsPerTimeUnit=3600)
    assert traced.ends["points"][0, 0] == approx(5 + 3600 / DEGREE)
