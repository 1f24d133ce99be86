"""Random walks: their spread, and clouds that stay well mixed."""

import numpy as np
import pytest
from c_grids import Basin, R
from grids import box
from harness import error
from inputs import SWIRL, scattered, seeds, source, spec, stored
from mesh_inputs import CLOSED, SMALL_PAGES
from model_layouts import nemo, roms
from outputs import assert_empty, joined, pieces
from own_files import in_place
from paraview import simple
from physics import ARRIVED, CUBES, LEFT, STILL, assert_even, cube, ends, evenly, stokes, traced
from pytest import approx

COUNT = 4000
MIDDLE = np.full((COUNT, 3), 0.5)
# A variance from this many samples is within this share of the true one, at four deviations.
NOISE = 4 * np.sqrt(2 / COUNT)


@pytest.mark.parametrize("kind", CUBES)
def test_the_variance_is_twice_the_diffusivity_times_the_time(kind):
    diffusivity = np.array([2e-3, 1e-3, 4e-3])
    flow = cube(kind, "vec(0.05, 0, 0)")
    for step in (0, 0.02, 1):
        found = ends(flow, MIDDLE, Diffusivity=list(diffusivity), Duration=1, StepSize=step)
        assert set(found["ReasonForTermination"]) == {ARRIVED}
        assert found["points"].var(0) == approx(2 * diffusivity, rel=NOISE)
        assert found["points"].mean(0) == approx([0.55, 0.5, 0.5], abs=0.006)


def test_one_jump_is_normal_and_its_components_are_independent():
    start = np.full((40000, 3), 0.5)
    moved = ends(cube("image", STILL), start, Diffusivity=[5e-5] * 3, Duration=1)
    normal = (moved["points"] - 0.5) / 0.01
    assert set(moved["Steps"]) == {1}
    assert np.cov(normal.T) == approx(np.eye(3), abs=0.03)
    assert (normal**4).mean(0) == approx(3, abs=0.2)


def test_a_flat_grid_and_a_turned_one_diffuse_along_the_worlds_axes():
    flat = ends(source(spec((9, 9, 1), STILL)), MIDDLE * [1, 1, 0], **SPREAD)
    assert flat["points"].var(0) == approx([4e-3, 1e-3, 0], rel=NOISE)
    turned = spec(velocity=STILL, direction=[[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]])
    found = ends(source(turned), np.tile([-0.1, 0.7, 0.5], (COUNT, 1)), **SPREAD)
    assert found["points"].var(0) == approx([4e-3, 1e-3, 2e-3], rel=NOISE)


SPREAD = {"Diffusivity": [2e-3, 5e-4, 1e-3], "Duration": 1}


def test_on_the_globe_it_is_in_square_metres_a_second():
    days = {"SluiceCoordinates": "Geographic", "time_units": "days"}
    flow = source(box([-20, 40, -100], [20, 80, 0], velocity=STILL, field=days, times=[0, 2]))
    found = ends(flow, np.tile([0, 60, -50], (COUNT, 1)), Diffusivity=[100, 100, 1e-4])
    metres = found["points"] * [np.radians(R) / 2, np.radians(R), 1]
    assert metres.var(0) == approx(2 * 172800 * np.array([100, 100, 1e-4]), rel=NOISE)


def test_a_cloud_spreads_evenly_over_the_whole_globe():
    globe = box([0, -90, 0], [350, 90, 0], (36, 19, 1), STILL)
    options = {"Coordinates": "Geographic", "Diffusivity": [R**2, R**2, 0], "Duration": 4}
    found = ends(source(globe), np.zeros((2000, 3)), StepSize=0.004, **options)
    assert_even(0.5 + np.sin(np.radians(found["points"][:, 1])) / 2, 6)


@pytest.mark.parametrize("kind", CUBES)
def test_a_cloud_under_a_parabolic_diffusivity_stays_well_mixed(kind):
    flow = cube(kind, STILL, (4, 4, 17), point={"K": "vec(0, 0, 4 * z * (1 - z))"})
    found = ends(flow, evenly(COUNT), DiffusivityArray="K", Duration=0.2)
    assert set(found["ReasonForTermination"]) == {ARRIVED}
    assert abs(found["points"] - evenly(COUNT))[:, 2].mean() > 0.25
    assert_even(found["points"][:, 2])


@pytest.mark.parametrize("kind", ["image", "curvilinear"])
@pytest.mark.parametrize("step", [0, 0.002])
def test_a_cloud_stays_well_mixed_where_the_cells_diffusivity_jumps(kind, step):
    flow = cube(kind, STILL, (3, 3, 9), cell={"K": "where(k < 4, 1.0, 0.1)"})
    found = ends(flow, evenly(COUNT), DiffusivityArray=["CELLS", "K"], Duration=1, StepSize=step)
    assert abs(found["points"] - evenly(COUNT))[:, 2].mean() > 0.2
    assert_even(found["points"][:, 2])


def test_a_cloud_drifts_up_a_gradient_even_from_where_the_diffusivity_is_zero():
    flow = cube("image", STILL, point={"K": "vec(0, 0, z / 10)"})
    found = ends(flow, MIDDLE * [1, 1, 0], DiffusivityArray="K", Duration=1)
    assert found["points"][:, 2].mean() == approx(0.1, rel=0.07)


def test_an_array_adds_to_the_constant_and_changes_in_time():
    flow = cube("image", STILL, point={"K": "0 * x + 2e-3 * t"}, times=[0, 1])
    found = ends(flow, MIDDLE, DiffusivityArray="K", Diffusivity=[1e-3, 0, 0], StepSize=0.01)
    assert found["points"].var(0) == approx([4e-3, 2e-3, 2e-3], rel=NOISE)


def test_settling_against_diffusion_gives_an_exponential_profile():
    options = {"Diffusivity": [0, 0, 0.1], "SettlingVelocity": 1, "Duration": 3}
    found = ends(cube("image", STILL, (3, 3, 33)), evenly(COUNT), **options)
    assert found["points"][:, 2].mean() == approx(0.1, rel=0.07)


def test_horizontal_jumps_do_not_climb_a_sloping_bed():
    bed = "(0.5 * x)"
    basin = spec((9, 3, 5), point={"Velocity": STILL, "Height": f"{bed} + z * (1 - {bed})"})
    start = np.tile([0.1, 0.5, 0.2], (500, 1))
    found = ends(source(basin), start, VerticalCoordinate="Height", **ALONG_X)["points"]
    assert found[:, 2] == approx(0.2, abs=1e-4)
    assert_even(found[:, 0] / 0.4, 4)


ALONG_X = {"Diffusivity": [0.1, 0, 0], "Duration": 2}


@pytest.mark.parametrize("layout", [roms, nemo])
def test_a_sea_on_a_staggered_grid_stays_well_mixed_and_loses_nothing(tmp_path, layout):
    sea = Basin()
    start = sea.seeds(3000)
    options = {"Diffusivity": [200, 200, 0.02], "Vectors": ["CELLS", "Velocity"]}
    start[:, 2] = -100 * evenly(len(start))[:, 2]
    found = ends(in_place(*layout(tmp_path, sea)), sea.grid.positions(start), **options)
    assert set(found["ReasonForTermination"]) == {8}
    i, j, *_ = sea.grid.split(sea.grid.indices(found["points"]))
    assert sea.wet[j, i].all()
    assert_even(-found["points"][:, 2] / 100)


def test_stopping_walls_absorb_and_fluid_still_carries_particles_out():
    still = ends(cube("image", STILL), MIDDLE[:200], Diffusivity=[0, 0, 1], Walls="Stop")
    assert set(still["ReasonForTermination"]) == {LEFT}
    assert set(still["points"][:, 2]) == {0, 1}
    for kind in CUBES:
        found = ends(cube(kind, "vec(1, 0, 0)"), MIDDLE[:200] * [0, 1, 1], Diffusivity=[0.05] * 3)
        assert set(found["ReasonForTermination"]) == {LEFT}
        assert found["points"][:, 0] == approx(1, abs=5e-3)


def test_the_seed_and_the_id_choose_the_walk():
    flow, options = cube("image", STILL), {"Diffusivity": [1e-3] * 3, "Duration": 1}
    first = ends(flow, MIDDLE[:50], **options)["points"]
    assert len(np.unique(first[:, 0])) == 50
    np.testing.assert_equal(ends(flow, MIDDLE[:20], **options)["points"], first[:20])
    assert (ends(flow, MIDDLE[:50], RandomSeed=1, **options)["points"] != first).all()


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["image", "curvilinear", "layered", "mixed"])
@pytest.mark.parametrize("where", ["POINTS", "CELLS"])
def test_the_bits_depend_on_no_budget_threads_or_pages(path, kind, where):
    arrays = {"point": {"K": "0.02 * x * (1.2 - z)"}, "cell": {"K": "0.01 + 0.02 * (x > 0.5)"}}
    flow = cube(kind, CLOSED, (7, 7, 7), times=[0, 0.3, 0.6], **arrays)
    options = stokes(0.05, DiffusivityArray=[where, "K"], Gravity=[0, 0, -3], Restitution=0.5)
    options.update(Drag="SchillerNaumann", FluidDensity=0.5)
    first = traced(flow, scattered(100), Threads=1, **options)
    assert (first.ends["ReasonForTermination"] == 8).mean() > 0.9
    paged = stored(path, flow, {"MemoryBudget": 0.1}, **SMALL_PAGES)
    traced(paged, scattered(100), Threads=3, **options).assert_identical(first)


def test_streak_particles_diffuse_but_make_no_surface():
    flow, line = (
        source(spec(velocity=STILL, times=[0, 1])),
        seeds([[0.5, 0.4, 0.5], [0.5, 0.6, 0.5]]),
    )
    streak = simple.SluiceStreakSurface(Input=flow, SeedSource=line, Diffusivity=[1e-3, 0, 0])
    with error("Diffusivity", "Particles"):
        assert_empty(streak, 1)
    streak.Output = "Particles"
    parts = pieces(streak, 1)
    ages, x = joined(parts, "point")["Age"], np.concatenate([p["points"][:, 0] for p in parts])
    assert ((x - 0.5) ** 2).sum() == approx(2e-3 * ages.sum(), rel=0.35)


@pytest.mark.parametrize(
    ("kind", "options", "words"),
    [
        ("Pathlines", {"Diffusivity": [1, -1, 0]}, ["Diffusivity", "-1"]),
        ("Pathlines", {"DiffusivityArray": "Below"}, ["DiffusivityArray", "Below", "negative"]),
        ("Pathlines", {"DiffusivityArray": "Two"}, ["DiffusivityArray", "1 or 3"]),
        ("Pathlines", {"DiffusivityArray": "Absent"}, ["DiffusivityArray", "Absent", "Below"]),
        ("FTLE", {"Diffusivity": [1, 0, 0]}, ["Diffusivity", "FTLE"]),
        ("FSLE", {"DiffusivityArray": "Below"}, ["DiffusivityArray", "FSLE"]),
    ],
)
def test_what_cannot_diffuse_says_why(kind, options, words):
    flow = cube("image", SWIRL, point={"Below": "x - 2", "Two": "vec(x, y)"}, times=[0, 1])
    tracer = getattr(simple, f"Sluice{kind}")(Input=flow, Vectors="Velocity", **options)
    with error(*words):
        assert_empty(tracer)
