"""The automatic step follows its error, and passes nothing unseen."""

import numpy as np
import pytest
from grids import SPIRAL, WARP, central, reasons, spiral
from harness import error
from inputs import SWIRL, scattered, source, spec, stored
from mesh_inputs import mesh, mesh_source
from outputs import assert_empty, image, pathlines, pieces, statistics, streamlines
from paraview import simple
from pytest import approx

AS_CURVILINEAR = {"warp": "vec(x, y, z)"}


def in_row(count, x=0.0, spread=0.1):
    """They reach a feature at every phase of their steps."""
    return np.column_stack(
        [x + np.linspace(0, spread, count), np.full(count, 0.3), np.zeros(count)]
    )


def on_grid(kind, field):
    if kind == "mesh":
        return simple.AppendDatasets(Input=source(field))
    if kind == "rectilinear":
        axes = [np.linspace(0, 1, n + 1)[: n + 1].tolist() for n in field["extent"][1::2]]
        return source({**field, "coordinates": axes})
    return source({**field, **AS_CURVILINEAR} if kind == "curvilinear" else field)


@pytest.mark.parametrize("kind", ["image", "rectilinear", "curvilinear", "mesh"])
@pytest.mark.parametrize("strength", [0.1, 1, 20])
def test_no_particle_jumps_a_jet_that_is_one_point_wide(kind, strength):
    grid = on_grid(kind, spec((129, 5, 1), f"vec(1, {strength} * (i == 77), 0)"))
    ends = streamlines(grid, in_row(3000), RecordEvery=0).ends["points"]
    assert ends[:, 0] == approx(1)
    assert 128 * (ends[:, 1] - 0.3) == approx(np.full(3000, strength), abs=0.02 * max(strength, 1))


@pytest.mark.parametrize(
    "options",
    [
        {"Integrator": "RK2"},
        {"Integrator": "RK45"},
        {"Interpolation": "Cubic"},
        {"Walls": "Slide", "Duration": 0.8},
    ],
)
def test_nor_with_other_methods(options):
    grid = source(spec((129, 5, 1), "vec(1, i == 77, 0)"))
    ends = streamlines(grid, in_row(1000), RecordEvery=0, **options).ends["points"]
    assert 128 * (ends[:, 1] - 0.3) == approx(np.ones(1000), abs=0.05)


def test_nor_a_jet_in_one_row_of_cells():
    grid = source(spec((129, 5, 1), cell={"Velocity": "vec(1, i == 77, 0)"}))
    ends = streamlines(grid, in_row(1000), RecordEvery=0).ends["points"]
    assert 128 * (ends[:, 1] - 0.3) == approx(np.ones(1000), abs=0.02)


def test_nor_a_jet_in_a_band_of_far_finer_cells():
    x = np.sort([*np.linspace(0, 1, 33), 0.5 + 1e-4, 0.5 + 2e-4])
    field = spec((35, 2, 1), "vec(1, 100 * (i == 17), 0)", coordinates=[x.tolist(), [0, 1], [0]])
    ends = streamlines(source(field), in_row(500), RecordEvery=0).ends["points"]
    assert ends[:, 1] - 0.3 == approx(np.full(500, 0.01), rel=0.1)


def test_a_shear_layer_is_crossed_in_the_right_time():
    grid = source(spec((129, 5, 1), "vec(where(i <= 64, 1, 0.25), 0, 0)"))
    start = in_row(500)
    times = streamlines(grid, start, RecordEvery=0).ends["IntegrationTime"]
    wanted = 0.5 - start[:, 0] + (np.log(4) / 0.75 + 63 * 4) / 128
    assert times == approx(wanted, abs=0.05 / 128)


def test_no_step_passes_a_wall_that_is_one_cell_thick(flow):
    wall = {"vtkGhostType": "(32 * (i == 77)).astype(uint8)"}
    traced = streamlines(flow(spec((129, 5, 1), "vec(1, 0, 0)", cell=wall)), in_row(200))
    assert set(reasons(traced)) == {9}
    assert traced.ends["points"][:, 0] == approx(77 / 128, abs=1e-4)


@pytest.mark.parametrize("kind", ["image", "curvilinear", "mesh"])
def test_curves_turn_gently_at_every_point(kind):
    grid = on_grid(kind, spec((65, 65, 1), "vec(0.5 - y, x - 0.5, 0)"))
    seeds = [[0.5 + radius, 0.5, 0] for radius in (0.03, 0.1, 0.45)]
    for curve in streamlines(grid, seeds, Duration=7).curves:
        chords = np.diff(curve["points"][:, 0] + 1j * curve["points"][:, 1])
        assert np.degrees(np.abs(np.angle(chords[1:] / chords[:-1]))).max() < 8


@pytest.mark.parametrize("kind", ["image", "curvilinear", "mesh"])
def test_a_lower_tolerance_takes_more_steps_and_ends_closer(kind):
    grid = {
        "image": lambda: source(spec((17, 17, 17), SPIRAL)),
        "curvilinear": lambda: source(spec((17, 17, 17), SPIRAL, warp=WARP)),
        "mesh": lambda: mesh_source(mesh("mixed", SPIRAL)),
    }[kind]()
    start, errors, steps = central(20), [], []
    for tolerance in (1e-3, 1e-5, 1e-7):
        ends = streamlines(grid, start, Duration=6, Tolerance=tolerance, RecordEvery=0).ends
        errors.append(np.abs(ends["points"] - spiral(start, 6)).max())
        steps.append(ends["Steps"].sum())
    assert errors[0] < 1e-4 and errors[2] < errors[0] / 100
    assert steps[0] < steps[1] < steps[2]


def test_a_smooth_flow_is_crossed_in_steps_of_more_than_a_cell():
    grid = source(spec((97, 97, 97), SWIRL))
    found, exact = (
        streamlines(grid, scattered(200), Duration=2, RecordEvery=every, StepSize=step)
        for every, step in ((1, 0), (0, 1 / 2000))
    )
    apart = 96 * np.linalg.norm(found.ends["points"] - exact.ends["points"], axis=1)
    assert np.median(apart) < 0.003
    way = sum(np.linalg.norm(np.diff(c["points"], axis=0), axis=1).sum() for c in found.curves)
    assert 96 * way > 1.2 * found.ends["Steps"].sum()


@pytest.mark.ranks
def test_rejected_steps_do_not_depend_on_the_pages(tmp_path):
    rough = f"{SWIRL} + float32(0.2) * vec(sin(i * j + k), cos(j * k), 0, dtype=float32)"
    grid = source(spec((33, 33, 33), rough, times=[0, 0.3, 0.6]))
    wanted = pathlines(grid, scattered(100))
    for number, size in enumerate(([1, 2, 3], [32, 32, 32])):
        tight = {"MemoryBudget": 1}
        store = stored(tmp_path / f"{number}.blocklets", grid, tight, BlockletSize=size)
        pathlines(store, scattered(100), Threads=2).assert_identical(wanted)


def flow_map(grid, **options):
    samples = {"SampleBounds": [0, 0.1, 0.3, 0.3, 0, 0], "SampleDimensions": [2001, 1, 1]}
    parts = pieces(simple.SluiceFTLE(Input=grid, **{**samples, **options}))
    return image(parts)["FlowMap"].reshape(-1, 3), statistics(parts)["Steps"]


@pytest.mark.parametrize("strength", [0.2, 5])
def test_a_flow_map_takes_strides_and_none_jumps_a_jet(flow, strength):
    grid = flow(spec((513, 5, 1), f"vec(1, {strength} * (i == 300), 0)"))
    ends, steps = flow_map(grid, Duration=0.8)
    assert 512 * (ends[:, 1] - 0.3) == approx(np.full(2001, strength), rel=0.1)
    assert steps < 2001 * 0.8 * 512 / 3


@pytest.mark.ranks
def test_strides_do_not_depend_on_the_pages(tmp_path):
    spots = "0.3 * ((i * 7 + j * 13) % 401 == 0)"
    velocity = f"vec(1 + t * y / 3, sin(5 * x) / 9 + {spots}, 0)"
    holes = f"where((((i * 5 + j * 11) % 1999) == 0)[..., None], nan, {velocity})"
    grid = source(spec((257, 33, 1), holes, times=[0, 0.3, 0.6]))
    options = {"SampleBounds": [0, 0.2, 0.1, 0.9, 0, 0], "SampleDimensions": [20, 20, 1]}
    wanted = flow_map(grid, Duration=0.6, **options)
    for number, size in enumerate(([3, 2, 1], [8, 8, 8])):
        tight = {"MemoryBudget": 1}
        store = stored(tmp_path / f"{number}.blocklets", grid, tight, BlockletSize=size)
        np.testing.assert_equal(flow_map(store, Duration=0.6, **options), wanted)


def test_a_tolerance_that_no_step_could_meet_is_refused():
    with error("Tolerance is 0", "at least"):
        assert_empty(simple.SluiceStreamlines(Input=source(spec(velocity=SWIRL)), Tolerance=0))
