"""Periodic axes, the globe, and units."""

import numpy as np
import pytest
from grids import box, reasons
from harness import error
from inputs import seeds, source, spec, stored
from outputs import assert_empty, image, joined, pathlines, pieces, result, streamlines
from paraview import simple
from pytest import approx

DEGREE = 6371e3 * np.pi / 180
GEOGRAPHIC = {"Coordinates": "Geographic"}
AS_MESH = {"warp": "vec(x, y, z)"}
LON, LAT = "radians(x)", "radians(y)"
# A turn about the axis through the equator at 90 degrees east, of one degree in 1000 seconds.
OVER_THE_POLES = f"{DEGREE / 1000} * vec(-sin({LAT}) * sin({LON}), -cos({LON}), 0)"


def globe(velocity, west=0, step=1, **options):
    points = (round(360 / step), round(180 / step) + 1, 1)
    return spec(points, velocity, origin=[west, -90, 0], spacing=[step, step, 1], **options)


def on_sphere(points):
    lon, lat = np.radians(np.asarray(points, float)[:, :2].T)
    return np.column_stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])


def longest_segment(traced):
    return max(np.abs(np.diff(curve["points"], axis=0)).max() for curve in traced.curves)


@pytest.mark.parametrize("geometry", [{}, AS_MESH], ids=["lattice", "mesh"])
def test_a_global_grid_wraps_and_no_line_crosses_the_map(flow, geometry):
    grid = flow(globe(f"vec({DEGREE}, 0, 0)", **geometry))
    traced = streamlines(grid, [[358.5, 0, 0], [-0.5, 60, 0]], Duration=3, **GEOGRAPHIC)
    assert traced.ends["points"] == approx(np.array([[1.5, 0, 0], [5.5, 60, 0]]), abs=1e-9)
    assert longest_segment(traced) < 2
    before, after = traced.curves[:2]
    assert (before["points"][-1, 0], after["points"][0, 0]) == approx((360, 0), abs=1e-9)
    assert before["IntegrationTime"][-1] == after["IntegrationTime"][0] == approx(1.5)
    never = streamlines(grid, [[358.5, 0, 0]], Duration=3, Period=[-1, 0, 0], **GEOGRAPHIC)
    assert (reasons(never), never.ends["points"][0, 0]) == ([1], approx(359))


@pytest.mark.parametrize("geometry", [{}, AS_MESH], ids=["lattice", "mesh"])
def test_a_regional_grid_takes_either_longitude_and_does_not_wrap(flow, geometry):
    grid = flow(box([-125, 50, 0], [-66, 24, 0], (60, 27, 1), "vec(-10, 0, 0)", **geometry))
    traced = streamlines(grid, [[-120, 30, 0], [240, 30, 0], [60, 30, 0]], **GEOGRAPHIC)
    assert reasons(traced) == [1, 1, 10]
    assert traced.ends["points"][:2] == approx(np.array([[-125, 30, 0]] * 2))
    assert traced.ends["IntegrationTime"][:2] == approx(0.5 * DEGREE * np.cos(np.pi / 6))


def test_a_curvilinear_grid_whose_longitudes_jump(flow):
    warp = "vec((170 + 20 * x + 3 * y + 180) % 360 - 180, 10 * y, z)"
    grid = flow(spec((21, 11, 1), f"vec({DEGREE}, 0, 0)", warp=warp))
    traced = streamlines(grid, [[175, 0, 0], [179.9, 0, 0]], Duration=8, **GEOGRAPHIC)
    assert traced.ends["points"][:, 0] == approx([-177, -172.1])


@pytest.mark.parametrize("has_poles", [True, False])
def test_paths_go_over_the_poles(flow, has_poles):
    field = globe(OVER_THE_POLES, west=-180)
    if not has_poles:
        latitudes = np.degrees(np.arcsin(np.polynomial.legendre.leggauss(181)[0]))[::-1]
        field["coordinates"] = [list(range(-180, 180)), latitudes.tolist(), [0]]
        field["origin"] = [0, 0, 0]
    start = np.array([[180, 0, 0], [179.99, 0, 0], [178, 0, 0], [160, 10, 0], [33, 90, 0]])
    traced = streamlines(flow(field), start, Duration=3e5, **GEOGRAPHIC)
    x, y, z = on_sphere(start).T
    turned = (z + 1j * x) * np.exp(1j * np.radians(300))
    wanted = np.column_stack([turned.imag, y, turned.real])
    assert on_sphere(traced.ends["points"]) == approx(wanted, abs=1e-3)
    assert longest_segment(traced) <= 90


def test_lengths_and_destinations_on_the_globe(flow):
    grid = flow(globe("vec(10, 0, 0)", step=2))
    start = [[350, 60, 0]]
    traced = streamlines(grid, start, MaximumLength=1000, MetersPerLengthUnit=1000, **GEOGRAPHIC)
    assert traced.ends["points"][0, 0] == approx(2e6 / DEGREE - 10, abs=1e-3)
    paths = simple.SluiceSourceDestination(Input=grid, SeedSource=seeds(start), **GEOGRAPHIC)
    paths.DestinationBounds = [-170, -160, 50, 70, 0, 0]
    arrived = result(paths)
    assert (reasons(arrived), arrived.ends["points"][0, 0]) == ([11], approx(190))


def test_ftle_on_the_globe_is_in_true_distances(flow):
    options = {"Duration": 5e4, "SampleDimensions": [73, 37, 1], **GEOGRAPHIC}
    rigid = image(pieces(simple.SluiceFTLE(Input=flow(globe(OVER_THE_POLES)), **options)))
    assert (rigid["Valid"][0, 1:-1] == 1).all()
    assert np.abs(rigid["FTLE"][0, 1:-1] * 5e4).max() < 2e-3
    # Moving north, a parallel shrinks, and nothing stretches; going south from 60 to 10 it grows.
    options.update(SampleBounds=[350, 370, 59, 61, 0, 0], SampleDimensions=[21, 3, 1])
    south = flow(globe(f"vec(0, {-DEGREE / 1000}, 0)"))
    stretch = np.exp(image(pieces(simple.SluiceFTLE(Input=south, **options)))["FTLE"][0, 1] * 5e4)
    assert stretch == approx(np.cos(np.radians(10)) / 0.5, rel=1e-3)


@pytest.mark.parametrize("repeats", [True, False])
@pytest.mark.parametrize("kind", ["image", "descending", "rectilinear", "curvilinear"])
def test_a_periodic_box(flow, kind, repeats):
    n = 18 if repeats else 17
    along = np.arange(n) / 17
    geometry = {
        "image": {"spacing": [1 / 17, 1 / 17, 1]},
        "descending": {"spacing": [-1 / 17, 1 / 17, 1], "origin": [along[-1], 0, 0]},
        "rectilinear": {
            "coordinates": [
                (along + np.sin(2 * np.pi * along) / 40).tolist(),
                along.tolist(),
                [0, 1],
            ]
        },
        "curvilinear": {
            "spacing": [1 / 17, 1 / 17, 1],
            "warp": "vec(x, y + sin(2 * pi * x) / 30, z)",
        },
    }[kind]
    field = spec((n, n, 2), "vec(1, -0.7, 0)", **geometry)
    field["point"]["T"] = "cos(2 * pi * x)"
    start = np.array([[0.3, 0.4, 0.5], [0.98, 0.97, 0.5], [-2.1, 5.3, 0.5]])
    traced = streamlines(flow(field), start, Period=[1, 1, 0], Duration=3.05, SampleArrays=["T"])
    assert traced.ends["points"] == approx((start + [3.05, -2.135, 0]) % 1, abs=1e-9)
    assert longest_segment(traced) < 0.05
    for curve in traced.curves:
        assert curve["T"] == approx(np.cos(2 * np.pi * curve["points"][:, 0]), abs=0.03)


@pytest.mark.ranks
def test_ftle_and_streaks_are_not_wrapped(flow):
    grid = flow(spec((16, 9, 1), "vec(1 + y, 0, 0)", spacing=[1 / 16, 1 / 8, 1], times=[0, 2]))
    ftle = image(pieces(simple.SluiceFTLE(Input=grid, Period=[1, 0, 0], Duration=2)))
    assert ftle["FTLE"] == approx(np.log(1 + np.sqrt(2)) / 2)
    assert ftle["FlowMap"][0, 0, 0] == approx([2, 0, 0])
    curve = seeds([[0.5, 0, 0], [0.5, 1, 0]])
    parts = pieces(simple.SluiceStreakSurface(Input=grid, SeedSource=curve, Period=[1, 0, 0]), 2)
    x, y, _ = np.vstack([part["points"] for part in parts]).T
    assert x == approx(0.5 + (1 + y) * joined(parts, "point")["Age"])


def test_times_in_days_and_axes_in_kilometres(flow):
    times = [20000 + step * 5 / 1440 for step in range(13)]
    grid = flow(box([0, 0, 0], [10, 1, 1], velocity="vec(1, 0, 0)", times=times))
    traced = pathlines(grid, [[0, 0.5, 0.5]], SecondsPerTimeUnit=86400, MetersPerLengthUnit=1000)
    assert (reasons(traced), traced.ends["points"][0, 0]) == ([8], approx(3.6))
    assert (traced.curves[0]["Velocity"][:, 0] == 1).all()


@pytest.mark.ranks
def test_a_store_remembers_its_sources_metadata(path, tmp_path):
    metadata = {"SluiceCoordinates": "Geographic", "time_units": "Hours since 1900-01-01"}
    original = source(globe(f"vec({DEGREE / 3600}, 0, 0)", step=10, field=metadata, times=[0, 20]))
    copy = stored(tmp_path / "copy.blocklets", stored(path, original))
    for grid in (original, copy):
        traced = pathlines(grid, [[345, 0, 0]])
        assert traced.ends["points"][0, 0] == approx(5)
        assert traced.stats["SecondsPerTimeUnit"] == 3600
    assert reasons(pathlines(copy, [[345, 0, 0]], Coordinates="Cartesian")) == [1]


@pytest.mark.parametrize(
    ("field", "options", "parts"),
    [
        (box([0, 0, 0], [500, 500, 1]), GEOGRAPHIC, ["Geographic", "latitude"]),
        (box([0, 0, 0], [1, 1, 1]), {"Period": [0, 3, 0]}, ["Period is 3 in y"]),
        (box([0, 0, 0], [1, 1, 1]), {"SecondsPerTimeUnit": -1}, ["SecondsPerTimeUnit"]),
        (box([0, 0, 0], [1, 1, 1], field={"time_units": "months"}), GEOGRAPHIC, ['"months"']),
        (box([0, 0, 0], [1, 1, 1], field={"SluicePeriod": [1.0]}), {}, ["SluicePeriod"]),
    ],
)
def test_conventions_that_cannot_hold(field, options, parts):
    with error(*parts):
        assert_empty(simple.SluiceStreamlines(Input=source(field), **options))
