"""Curvilinear grids of one zone, fixed and moving."""

import numpy as np
import pytest
from grids import CIRCLE, SPIRAL, WARP, central, reasons, ring, spiral
from harness import error
from inputs import SWIRL, scattered, seeds, source, spec, stored
from outputs import assert_empty, assert_holds, image, joined, pathlines, pieces, streamlines
from paraview import simple
from pytest import approx

MOVING = WARP.replace("0.06", "0.06 * cos(2 * t)").replace("0.07", "0.07 * (1 - t / 2)")


@pytest.mark.parametrize(
    "warp",
    [WARP, f"{WARP}[..., [1, 0, 2]]", f"{WARP}.astype(float32)"],
    ids=["right", "left", "float"],
)
def test_a_linear_flow_on_a_warped_grid(flow, warp):
    field = spec(velocity=SPIRAL, warp=warp, split="ghosts")
    field["point"]["T"] = "x + 2 * y - z"
    traced = streamlines(flow(field), central(20), Duration=4, SampleArrays=["T"])
    assert traced.ends["points"] == approx(spiral(central(20), 4), abs=1e-6)
    for curve in (*traced.curves, traced.ends):
        assert curve["T"] == approx(curve["points"] @ [1, 2, -1], abs=1e-10)


@pytest.mark.parametrize("integrator", ["RK4", "RK45"])
def test_a_linear_flow_on_a_moving_grid(flow, integrator):
    field = spec(velocity=SPIRAL, warp=MOVING, times=[0, 0.7, 1.5, 3])
    field["point"]["T"] = "x + t"
    # Values are blended at the moving points, so they stay those of the linear field.
    traced = pathlines(flow(field), central(20), Integrator=integrator, SampleArrays=["T"])
    assert traced.ends["points"] == approx(spiral(central(20), 3), abs=1e-6)
    assert traced.ends["T"] == approx(traced.ends["points"][:, 0] + 3, abs=1e-9)


def test_a_moving_wall_overtakes_a_particle_at_rest(flow):
    field = spec((5, 5, 5), "vec(0, 0, 0)", warp="vec(x + t * (1 - x) / 2, y, z)", times=[0, 1])
    traced = pathlines(flow(field), [[0.2, 0.5, 0.5], [0.7, 0.5, 0.5]])
    assert reasons(traced) == [1, 8]
    assert traced.ends["IntegrationTime"] == approx([0.4, 1], abs=1e-6)


@pytest.mark.ranks
def test_results_do_not_depend_on_blocklets_budget_or_threads(tmp_path):
    field = spec((21, 19, 18), SWIRL, warp=MOVING, times=[0, 0.5, 1], split="pieces")
    field["point"]["T"] = "sin(9 * x) * y"
    options = {"SampleArrays": ["T"], "Integrator": "RK45"}
    start = np.vstack([scattered(150), [[0, 0, 0], [1, 1, 1], [0.5, 0.5, 0.5], [2, 0, 0]]])
    wanted = pathlines(source(field), start, Threads=1, **options)
    assert reasons(wanted)[-1] == 10
    pathlines(source(field), start, Threads=3, MemoryBudget=0.06, **options).assert_identical(
        wanted
    )
    for size, reader in (
        ([1, 2, 1], {"PrefetchDepth": 4}),
        ([5, 3, 7], {"MemoryBudget": 0.03, "PeerCache": 0}),
        ([32, 32, 32], {"PeerCache": 1, "SSDCacheDirectory": str(tmp_path), "StageAll": 1}),
    ):
        flow = stored(tmp_path / f"{size[0]}.blocklets", source(field), reader, BlockletSize=size)
        pathlines(flow, start, Threads=2, **options).assert_identical(wanted)


def test_a_curve_ends_on_a_curved_boundary(flow):
    field = spec(velocity="vec(0, 0, 1)", warp="vec(x, y, z * (1 + x * y))")
    start = scattered(20) * [1, 1, 0.5]
    traced = streamlines(flow(field), start)
    assert traced.ends["points"][:, 2] == approx(1 + start[:, 0] * start[:, 1], abs=1e-9)
    assert reasons(traced) == [1] * 20


@pytest.mark.parametrize("normal", [0, 1, 2])
def test_a_flat_grid_in_any_plane_with_two_components(flow, normal):
    order = {0: [2, 0, 1], 1: [0, 2, 1], 2: [0, 1, 2]}[normal]
    field = ring(
        points=(9, 49, 1), velocity="vec(-(1 + a) * sin(2 * pi * b), (1 + a) * cos(2 * pi * b))"
    )
    field["warp"] += f"[..., {order}]"
    start = np.array([[1.5, 0, 0], [1.5, 0, 0.01]])[:, order]
    traced = streamlines(flow(field), start, Duration=2.5 * np.pi)
    assert traced.ends["points"][0] == approx(np.array([0, 1.5, 0])[order], abs=2e-5)
    assert reasons(traced) == [7, 10]


def test_particles_stay_on_a_curved_surface(flow):
    field = ring("1 + 0 * x", points=(1, 129, 5), velocity="vec(-y + x, x + y, 0.05)")
    traced = streamlines(flow(field), [[1, 0, 0.1]], Duration=10)
    assert np.hypot(*traced.curves[0]["points"][:, :2].T) == approx(1, abs=4e-4)
    assert traced.ends["points"][0] == approx([np.cos(10), np.sin(10), 0.6], abs=0.02)


@pytest.mark.parametrize("turns", [1, 1.1], ids=["abutting", "overlapping"])
@pytest.mark.parametrize("step", [0, 0.3])
def test_paths_cross_the_seam_of_an_o_grid(flow, turns, step):
    traced = streamlines(
        flow(ring(turns=turns)),
        [[1.5, 0, 0.5]],
        Duration=6 * np.pi,
        StepSize=step,
        Direction="Both",
    )
    assert traced.ends["points"] == approx(
        np.array([[1.5, 0, 0.5]] * 2), abs=1e-2 if step else 5e-5
    )
    assert reasons(traced) == [7, 7]


def test_paths_cross_the_wake_cut_of_a_c_grid_and_not_its_body(flow):
    # Parabolic coordinates fold the lowest row onto the positive x axis. The body is open up to 1.
    w = "((4 * x - 2) + 1j * (2 * y + 0.2 * (1 - y) * maximum(1 - (4 * x - 2) ** 2, 0))) ** 2"
    field = spec((65, 17, 2), "vec(0, 1, 0)", warp=f"vec(({w}).real, ({w}).imag, z)")
    traced = streamlines(flow(field), [[2, -1, 0.5], [0.3, -1, 0.5]], Duration=2, StepSize=0.7)
    assert reasons(traced) == [7, 1]
    assert traced.ends["points"][0] == approx([2, 1, 0.5])
    assert -0.2 < traced.ends["points"][1, 1] < -0.1


def test_cells_collapsed_onto_an_axis(flow):
    across = flow(ring("x", velocity="vec(1, 0.5, 0.1)"))
    start = np.array([[-0.6, -0.3, 0.1], [-0.6, -0.3 + 1e-7, 0.1], [-0.6, -0.29, 0.1], [0, 0, 0.1]])
    traced = streamlines(across, start, Duration=0.8)
    assert traced.ends["points"] == approx(start + [0.8, 0.4, 0.08], abs=1e-9)
    along = streamlines(flow(ring("x", velocity="vec(-y, x, 1)")), [[0, 0, 0]])
    assert along.ends["points"][0] == approx([0, 0, 1], abs=1e-9)


def test_a_repeated_layer_of_points_is_crossed(flow):
    field = spec((11, 3, 3), "vec(1, 0, 0)", warp="vec(x - 0.1 * (i > 5), y, z)")
    assert streamlines(flow(field), [[0, 0.5, 0.5]]).ends["points"][0] == approx([0.9, 0.5, 0.5])


def test_cells_a_million_times_longer_than_thick(flow):
    # Along a wall at 30 degrees, far from the origin.
    along, off = "(100 + x)", "1e-8 * (1.5**j - 1)"
    warp = f"vec(0.8 * {along} - 0.6 * {off}, 0.6 * {along} + 0.8 * {off}, z)"
    heights = np.array([0, 2e-9, 1e-7, 1e-3])
    start = np.outer(heights, [-0.6, 0.8, 0]) + [80, 60, 0.5]
    traced = streamlines(
        flow(spec((33, 41, 3), "vec(0.8, 0.6, 0)", warp=warp)), start, Duration=0.9
    )
    assert traced.ends["points"] == approx(start + [0.72, 0.54, 0], abs=1e-11)
    assert traced.ends["Steps"].max() < 200
    rising = streamlines(
        flow(spec((33, 41, 3), "vec(0.79, 0.61, 0)", warp=warp)), start, Duration=0.9
    )
    assert rising.ends["points"] == approx(start + [0.711, 0.549, 0], abs=1e-11)


def test_cell_vectors(flow):
    field = spec((4, 2, 2), warp="vec(3 * x + y / 2, y, z)", cell={"U": "vec(2.0**i, 0, 0)"})
    traced = streamlines(flow(field), [[0.75, 0.5, 0.5]], Vectors=["CELLS", "U"], Duration=1)
    assert traced.ends["points"][0, 0] == approx(2.25, abs=0.2)


@pytest.mark.ranks
def test_the_analyses(flow):
    grid = flow(spec(velocity="vec(x - 0.5, 0.5 - y, 0)", warp=MOVING, times=[0, 1]))
    ftle = image(pieces(simple.SluiceFTLE(Input=grid, SampleDimensions=[21, 9, 3])))
    assert 0 < ftle["Valid"].sum() < ftle["Valid"].size
    assert ftle["FTLE"][ftle["Valid"] == 1] == approx(1, abs=1e-5)

    curve = seeds([[0.55, 0.8, -0.5], [0.55, 0.8, 0.25], [0.55, 0.8, 1]])
    sheet = simple.SluiceStreakSurface(Input=grid, SeedSource=curve, MaximumEdgeLength=0.1)
    parts = pieces(sheet, 1)
    points, ages = np.vstack([part["points"] for part in parts]), joined(parts, "point")["Age"]
    assert points[:, 0] == approx(0.5 + 0.05 * np.exp(ages), abs=1e-6)
    assert 0 <= points[:, 2].min() < 0.1

    paths = simple.SluiceSourceDestination(Input=grid, SeedSource=curve)
    paths.DestinationBounds = [0.6, 1, 0, 1, 0, 0.5]
    assert sorted(joined(pieces(paths, port=1), "point")["ReasonForTermination"]) == [8, 10, 11]


def folder_size(path):
    return sum(file.stat().st_size for file in path.parent.glob(f"{path.stem}_blocklets/*.table"))


@pytest.mark.parametrize("split", ["extent", "ghosts"])
def test_points_are_exact_and_stored_once_unless_they_move(tmp_path, split):
    field = spec((20, 18, 9), "vec(x, t, 0, dtype=int8)", times=[0, 1, 2, 3], split=split)
    sizes = []
    for name, warp in (("fixed", WARP), ("moving", MOVING)):
        path, grid = tmp_path / f"{name}.blocklets", {**field, "warp": warp}
        options = {"Compression": "ZFP", "Tolerance": 0.1, "MemoryBudget": 0.05}
        simple.SaveData(str(path), source({**grid, "times": [0, 1, 2]}), **options)
        reader = stored(
            path, source({**grid, "times": [2, 3]}), Append=1, ReplaceSteps=1, **options
        )
        assert_holds(stored(tmp_path / f"copy-{name}.blocklets", reader), grid, 3)
        assert_holds(reader, grid, 1)
        sizes.append(folder_size(path))
    assert sizes[0] < 0.35 * sizes[1]


@pytest.mark.ranks
def test_a_large_grid_has_a_preview_and_few_of_its_pages_are_read(path):
    field = spec((97, 97, 97), SPIRAL, warp=f"{WARP}.astype(float32)")
    flow = stored(path, source(field), {"Resolution": "Preview"})
    shown = [piece for piece in pieces(flow) if piece["count"]]
    assert 0 < sum(piece["count"] for piece in shown) < 97**3 / 3
    for piece in shown:
        assert piece["point"]["Velocity"][:, 1] == approx(piece["points"][:, 0] - 0.5, abs=1e-6)
    traced = streamlines(flow, central(1), Duration=0.01)
    assert traced.ends["points"] == approx(spiral(central(1), 0.01), abs=1e-6)
    assert traced.stats["OriginPages"] <= 10


@pytest.mark.parametrize(
    ("change", "parts"),
    [
        ({"warp": "vec(x, where((i == 3) & (j == 4), nan, y), z)"}, ["point (3, 4, 0)", "NaN"]),
        ({"warp": "vec(x, y, where(t * k > 5, inf, z))", "times": [0, 1]}, ["infinite"]),
    ],
)
def test_points_that_are_not_finite(path, change, parts):
    grid = source(spec((9, 9, 9), CIRCLE, **change))
    with error(*parts):
        assert_empty(simple.SluicePathlines(Input=grid, SeedSource=seeds(central(3))))
    with error(*parts):
        simple.SaveData(str(path), grid)


def test_a_tangled_grid_ends_every_search(flow):
    warp = "vec(x + sin(i * j * 7.7 + k), y + sin(j * k * 3.3 + i), z + sin(i * k * 5.1 + j))"
    traced = streamlines(flow(spec((7, 7, 7), SPIRAL, warp=warp)), scattered(30), MaximumSteps=30)
    assert set(reasons(traced)) <= {1, 3, 5, 10}
