"""Cubic interpolation, in space and in time."""

import numpy as np
import pytest
from grids import WARP, reasons
from harness import error
from inputs import SWIRL, scattered, source, spec, stored, zones
from mesh_inputs import HELIX, mesh, mesh_source
from outputs import assert_empty, image, pathlines, pieces, streamlines
from paraview import simple
from pytest import approx

CUBIC = {"Interpolation": "Cubic"}
IN_TIME = {"TimeInterpolation": "Cubic"}
POLYNOMIAL = "vec(1 + x**3 * y**2 - z**3 / 2, x * y**3 * z - 0.2, 0.3 * x**2 * z**3 - y**3 / 4)"
UNEVEN = [(np.linspace(0, 1, count) ** 1.5).tolist() for count in (11, 8, 6)]


def velocity_errors(traced, formula):
    """At every point of the curves."""
    errors = []
    for curve in traced.curves:
        x, y, z = curve["points"].T
        names = {"x": x, "y": y, "z": z, "t": curve["ReleaseTime"] + curve["IntegrationTime"]}
        names["vec"] = lambda *parts, x=x: np.column_stack(np.broadcast_arrays(x, *parts)[1:])
        errors.append(np.abs(curve["Velocity"] - eval(formula, vars(np), names)).max(axis=1))
    return np.concatenate(errors)


@pytest.mark.parametrize("where", ["point", "cell"])
@pytest.mark.parametrize(
    "grid",
    [{}, {"coordinates": UNEVEN}, {"coordinates": [axis[::-1] for axis in UNEVEN]}],
    ids=["image", "uneven", "descending"],
)
def test_a_cubic_field_is_exact_up_to_the_walls(flow, grid, where):
    field = spec((11, 8, 6), **grid, **{where: {"Velocity": POLYNOMIAL}})
    traced = streamlines(flow(field), scattered(40), Direction="Both", **CUBIC)
    assert set(reasons(traced)) == {1}
    assert velocity_errors(traced, POLYNOMIAL).max() < 1e-12


@pytest.mark.parametrize(
    ("points", "formula"),
    [
        ((9, 7, 1), "vec(1 + x**3 * y**3, y**2 * x, 0)"),
        ((1, 7, 9), "vec(0, 1 + z**3 * y**3, y**2 * z)"),
        ((3, 2, 4), "vec(1 + x**2 * y * z**3, y * x, z)"),
        ((9, 3, 1), "vec(1 + x**3 * y**2, y * x, 0)"),
    ],
)
def test_an_axis_with_few_points_gets_the_degree_that_it_can(flow, points, formula):
    start = scattered(20) * (np.array(points) > 1)
    traced = streamlines(flow(spec(points, formula)), start, **CUBIC)
    assert velocity_errors(traced, formula).max() < 1e-12


@pytest.mark.parametrize("closed", [False, True])
def test_the_error_falls_as_the_fourth_power_across_a_periodic_seam(closed):
    formula, errors = "vec(1 + sin(2 * pi * x + 1) / 2, 0, 0)", []
    for cells in (16, 32):
        field = spec((cells + closed, 2, 1), formula, spacing=[1 / cells, 1, 1])
        options = {"Period": [1, 0, 0], "Duration": 3, "StepSize": 0.003}
        traced = streamlines(source(field), [[0.1, 0.5, 0]], **options, **CUBIC)
        errors.append(np.quantile(velocity_errors(traced, formula), 0.99))
    assert errors[1] < 2e-5 and errors[0] / errors[1] == approx(16, rel=0.1)


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
@pytest.mark.parametrize("space", ["Auto", "Cubic"])
@pytest.mark.parametrize(("times", "power"), [([0, 0.1, 0.3, 0.45, 0.8, 1], 3), ([0, 0.4, 1], 2)])
def test_a_cubic_in_time_is_exact_from_the_first_step_to_the_last(
    flow, times, power, space, direction
):
    formula = f"vec(0.2 * t**{power} + 0.05 * y, 0.1 * x * (1 - t**2), 0.1 * t)"
    grid = flow(spec((6, 6, 6), formula, times=times))
    start = 0.3 + 0.4 * scattered(5)
    options = {"Interpolation": space, "Direction": direction, "StepSize": 0.02}
    traced = pathlines(grid, start, **options, **IN_TIME)
    assert set(reasons(traced)) == {8}
    assert velocity_errors(traced, formula).max() < 1e-13


def test_streamlines_between_two_time_steps(flow):
    grid = flow(spec((3, 3, 3), "vec(1 + t**3, 0, 0)", times=[0, 1, 2, 3, 4]))
    traced = streamlines(grid, [[0, 0.5, 0.5]], 1.5, **IN_TIME)
    assert traced.ends["IntegrationTime"] == approx([1 / (1 + 1.5**3)])


@pytest.mark.parametrize("steps", [2, 3, 24])
def test_a_field_that_repeats_is_cubic_across_its_period(flow, steps):
    formula = "vec(0.1 + 0.1 * cos(2 * pi * t), 0, 0)"
    grid = flow(spec((3, 3, 3), formula, times=(np.arange(steps) / steps).tolist()))
    options = {"TimePeriod": 1, "Duration": 3, "StepSize": 0.01}
    traced = pathlines(grid, [[0.1, 0.5, 0.5]], **options, **IN_TIME)
    assert traced.ends["points"][0, 0] == approx(0.4, abs=1e-9)
    assert velocity_errors(traced, formula).max() < {2: 0.02, 3: 0.04, 24: 2e-5}[steps]


SOLID = "(abs(x - 0.6) < 0.11) & (abs(y - 0.5) < 0.2)"
AROUND = "vec(1 + x**3, y**3 / 9, 0)"
MASKS = {
    "NaN": {"point": {"Velocity": f"where(({SOLID})[..., None], nan, {AROUND})"}},
    "blanked": {
        "point": {"Velocity": f"where(({SOLID})[..., None], 1000, {AROUND})"},
        "cell": {
            "vtkGhostType": "32 * ((abs(x - 0.6) < 0.15) & (abs(y - 0.5) < 0.25)).astype('u1')"
        },
    },
}


@pytest.mark.parametrize("mask", MASKS)
def test_beside_a_mask_it_is_linear_and_elsewhere_cubic(flow, mask):
    grid = flow(spec((21, 21, 1), **MASKS[mask]))
    beside, far = [[0.42, 0.5, 0]], [[0.02, 0.03, 0]]
    options = {"StepSize": 0.002}
    linear = streamlines(grid, beside, **options)
    assert reasons(linear) == [9]
    streamlines(grid, beside, **options, **CUBIC).assert_identical(linear)
    assert velocity_errors(streamlines(grid, far, **CUBIC), AROUND).max() < 1e-12


@pytest.mark.ranks
@pytest.mark.parametrize("where", ["point", "cell"])
def test_the_bits_do_not_depend_on_the_pages(tmp_path, where):
    holes = {"vtkGhostType": "32 * ((7 * i + 3 * j + k) % 23 == 0).astype('u1') * (z > 0.7)"}
    holes = {name: f"({flags}).astype('u1')" for name, flags in holes.items()}
    field = spec((14, 11, 13), times=[0, 0.2, 0.5, 0.6, 1], cell=holes)
    field[where] = {**field[where], "Velocity": SWIRL}
    grid, options = source(field), {"Period": [1, 0, 0], **CUBIC, **IN_TIME}
    wanted = pathlines(grid, scattered(60), **options)
    assert {8, 9} <= set(reasons(wanted))
    for number, size in enumerate(([1, 2, 3], [5, 4, 32])):
        tight = {"MemoryBudget": 1}
        store = stored(tmp_path / f"{number}.blocklets", grid, tight, BlockletSize=size)
        pathlines(store, scattered(60), Threads=2, **options).assert_identical(wanted)


def test_ftle_is_far_closer_to_that_of_the_true_flow():
    def exponents(points, steps, **options):
        field = spec((points, points, 1), SWIRL, times=np.linspace(0, 1, steps).tolist())
        samples = {"SampleDimensions": [21, 21, 1], "Duration": 1}
        found = simple.SluiceFTLE(Input=source(field), **samples, **options)
        return image(pieces(found))["FTLE"]

    true = exponents(129, 41, **CUBIC, **IN_TIME)
    linear, cubic = exponents(21, 11), exponents(21, 11, **CUBIC, **IN_TIME)
    assert np.median(abs(cubic - true)) < np.median(abs(linear - true)) / 20


@pytest.mark.parametrize("option", [CUBIC, IN_TIME])
@pytest.mark.parametrize("kind", ["curvilinear", "unstructured", "several zones", "layered"])
def test_other_grids_are_refused(kind, option):
    small, more = spec((4, 4, 4), HELIX), {}
    if kind == "layered":
        small["point"]["depth"], more = "z + x / 9", {"VerticalCoordinate": "depth"}
    grid = {
        "curvilinear": lambda: source({**small, "warp": WARP}),
        "unstructured": lambda: mesh_source(mesh("mixed", HELIX)),
        "several zones": lambda: source(zones(a=small, b={**small, "origin": [5, 0, 0]})),
        "layered": lambda: source(small),
    }[kind]()
    with error(f"Set {next(iter(option))} to", "image or rectilinear", kind):
        assert_empty(simple.SluiceStreamlines(Input=grid, **option, **more))


def test_a_live_run_cannot_be_cubic_in_time():
    grid = source(spec((4, 4, 4), HELIX, times=[0, 1]))
    with error("TimeInterpolation", "Live"):
        assert_empty(simple.SluicePathlines(Input=grid, Live=1, **IN_TIME))
