"""What particles do at walls, masks, coasts and a sea's surface, and where they land."""

from pathlib import Path

import foam
import numpy as np
import pytest
from c_grids import Basin
from grids import box, ring
from harness import real_data
from inputs import scattered, source, spec
from mesh_inputs import mesh, mesh_source
from model_layouts import roms
from outputs import pathlines
from own_files import in_place, write_netcdf
from paraview import simple
from physics import (
    ARRIVED,
    CUBES,
    LEFT,
    MASKED,
    STILL,
    assert_even,
    cube,
    ends,
    evenly,
    stokes,
    traced,
)
from pytest import approx
from test_ugrid import schism

FALLING = stokes(1e9, Gravity=[0, 0, -10], Walls="Bounce")


@pytest.mark.parametrize("kind", CUBES)
@pytest.mark.parametrize("restitution", [1, 0.6])
def test_a_bounce_reaches_the_square_of_the_restitution_of_its_height(kind, restitution):
    top, given = np.sqrt(0.16) * (1 + restitution), {"InitialVelocity": [[0.5, 0, 0]]}
    options = {**FALLING, "Restitution": restitution, "Duration": top}
    found = ends(cube(kind, STILL), [[0.2, 0.4, 0.8]], given, **options)
    assert found["points"][0] == approx([0.2 + top / 2, 0.4, 0.8 * restitution**2], abs=1e-4)
    assert found["ParticleVelocity"][0] == approx([0.5, 0, 0], abs=1e-3)


@pytest.mark.parametrize("kind", ["image", "mixed"])
@pytest.mark.parametrize("response", [1e9, 0.05, 1e-4])
def test_bounces_die_away_in_few_steps(kind, response):
    options = {**FALLING, **stokes(response), "Restitution": 0.5, "Duration": 3000}
    found = ends(cube(kind, STILL), [[0.2, 0.4, 0.5]], **options, StepSize=5)
    assert found["points"][0] == approx([0.2, 0.4, 0], abs=1e-5)
    assert found["ReasonForTermination"][0] == ARRIVED and found["Steps"][0] < 900


@pytest.mark.parametrize("kind", CUBES)
def test_a_settled_particle_stops_or_slides_on_and_leaves_with_the_fluid(kind):
    flow, start = cube(kind, "vec(0.1 + z, 0, 0)"), [[0.1, 0.5, 0.2]]
    stopped = ends(flow, start, SettlingVelocity=0.4)
    assert stopped["points"][0] == approx([0.2, 0.5, 0], abs=1e-4)
    slid = ends(flow, start, SettlingVelocity=0.4, Walls="Slide")
    assert slid["points"][0] == approx([1, 0.5, 0], abs=1e-4)
    assert slid["IntegrationTime"][0] == approx(8.5, rel=2e-3)
    assert {stopped["ReasonForTermination"][0], slid["ReasonForTermination"][0]} == {LEFT}


def test_a_particle_slides_down_a_curved_wall_to_its_lowest_point():
    pipe, start = source(ring(velocity=STILL)), [[1.5, 0.5, 0.5], [-1.7, 0, 0.5]]
    options = {"SettlingVelocity": 1, "Gravity": [0, -1, 0], "Walls": "Slide", "Duration": 30}
    assert ends(pipe, start, **options)["points"] == approx(np.tile([0, -2, 0.5], (2, 1)), abs=0.02)


def test_fluid_that_follows_a_faceted_wall_takes_no_particle_through_it():
    start = np.tile([1.5, 0, 0.5], (2000, 1))
    found = ends(source(ring()), start, Diffusivity=[0.1] * 3, Duration=5)
    assert set(found["ReasonForTermination"]) == {ARRIVED}
    assert_even((np.hypot(*found["points"].T[:2]) ** 2 - 0.99) / 3.02, 3)


@pytest.mark.ranks
def test_a_moving_wall_pushes_particles_and_is_no_outlet():
    piston = mesh(velocity="vec(0, 0, 0.25 * (1 - z) / (1 - 0.25 * t))", times=[0, 1, 2])
    for sign in (1, -1):
        piston["warp"] = f"vec(x, y, z + {sign} * 0.25 * t * (1 - z))"
        piston["point"]["Velocity"] = f"vec(0, 0, {sign} * 0.25 * (1 - z) / (1 - {sign} * t / 4))"
        for step in (0, 0.1):
            options = {"SettlingVelocity": 2, "Walls": "Slide", "StepSize": step}
            found = ends(mesh_source(piston), scattered(50), **options)
            assert set(found["ReasonForTermination"]) == {8}
            assert found["points"][:, 2] == approx(sign * 0.5, abs=1e-4)


LAND = "where((x > 0.6)[..., None], nan, vec(0.4, 0.2, 0))"
SHORES = {
    "points": lambda: cube("image", LAND),
    "curvilinear": lambda: source(spec((9, 9, 9), LAND, warp="vec(x, y + 0.3 * x * y, z)")),
    "layered": lambda: cube("layered", LAND),
    "cells": lambda: source(spec((17, 9, 9), cell={"Velocity": LAND.replace("0.6", "0.57")})),
    "mesh": lambda: mesh_source(
        mesh("hexahedra", counts=[16, 4, 4], jitter=0, cell={"Velocity": LAND.replace("6", "57")})
    ),
}


@pytest.mark.parametrize("kind", SHORES)
def test_a_shore_stops_slides_and_bounces(kind):
    flow, start = SHORES[kind](), [[0.1625, 0.2, 0.5]]
    vectors = {"Vectors": ["CELLS" if kind in ("cells", "mesh") else "POINTS", "Velocity"]}
    stopped = ends(flow, start, Duration=2, **stokes(1e-6), **vectors)
    assert stopped["ReasonForTermination"][0] == MASKED
    assert stopped["points"][0] == approx([0.5625, 0.4, 0.5], abs=1e-3)
    slid = ends(flow, start, Duration=2, Walls="Slide", **vectors)
    assert slid["points"][0] == approx([0.5625, 0.6, 0.5], abs=1e-4)
    bounced = ends(flow, start, Duration=2, Walls="Bounce", **stokes(1e9), **vectors)
    assert bounced["points"][0] == approx([0.1625, 0.6, 0.5], abs=1e-4)


@pytest.mark.parametrize("kind", ["image", "curvilinear"])
def test_a_cloud_fills_the_water_round_an_island_evenly(kind):
    island = "where(((abs(i - 4) < 2) & (abs(j - 4) < 2))[..., None], nan, vec(0, 0, 0))"
    warp = {"warp": "vec(x, y, z)"} if kind == "curvilinear" else {}
    flow, start = source(spec((9, 9, 1), island, **warp)), np.tile([0.1, 0.1, 0], (4000, 1))
    found = ends(flow, start, Diffusivity=[1, 1, 0], Duration=1)
    assert set(found["ReasonForTermination"]) == {ARRIVED}
    half = abs(found["points"][:, :2] - 0.5).max(1)
    assert_even((4 * half**2 - 0.375**2) / (1 - 0.375**2))


def sea(tmp_path, kind):
    """A reader, its vectors, and a seed 20 m under the surface."""
    if kind == "ROMS":
        basin = Basin()
        start = basin.grid.positions(np.array([[10, 3, -20.0]]))
        return in_place(*roms(tmp_path, basin)), ["CELLS", "Velocity"], start
    if kind == "SCHISM":
        bay = in_place(write_netcdf(tmp_path / "bay.nc", schism()))
        return bay, ["POINTS", "Velocity"], [[1000, 0, -20]]
    levels = box([0, 0, -100], [1000, 1000, -1], velocity=STILL, times=[0, 1e5])
    levels["field"] = {"SluiceSeaSurface": 1}
    return source(levels), ["POINTS", "Velocity"], [[500, 500, -20]]


@pytest.mark.parametrize("kind", ["levels", "ROMS", "SCHISM"])
def test_a_seas_surface_and_bed_hold_particles_in(tmp_path, kind):
    flow, vectors, start = sea(tmp_path, kind)

    def end(count=1, **options):
        found = ends(flow, np.tile(start, (count, 1)), Vectors=vectors, Duration=8000, **options)
        return found["points"], set(found["ReasonForTermination"])

    def share_of_depth(points):
        return -points[:, 2] / (60 + points[:, 0] / 500 if kind == "SCHISM" else 100)

    for options, share, reason in (
        ({"SettlingVelocity": -0.05}, 0, ARRIVED),
        ({"SettlingVelocity": -0.05, "Diffusivity": [1, 1, 0]}, 0, ARRIVED),
        ({"SettlingVelocity": -0.05, "Walls": "Stop"}, 0, LEFT),
        ({"SettlingVelocity": 0.05}, 1, LEFT),
        ({"SettlingVelocity": 0.05, "Walls": "Slide"}, 1, ARRIVED),
    ):
        points, reasons = end(**options)
        assert share_of_depth(points) == approx(share, abs=1e-4) and reasons == {reason}, options
    # It undoes the bay's rising water.
    rising = 1e-3 * (kind == "SCHISM")
    points, reasons = end(1000, Diffusivity=[0, 0, 0.5], SettlingVelocity=rising)
    assert reasons == {ARRIVED}
    assert_even(share_of_depth(points), 5)


def test_the_wind_beaches_particles_on_a_staggered_grid_unless_they_slide(tmp_path):
    basin = Basin()
    flow, start = in_place(*roms(tmp_path, basin)), basin.grid.positions(basin.seeds())
    wind = source(box([0, 50, 0], [10, 70, 0], (3, 3, 1), "vec(1, 0, 0)"))
    beached = pathlines(flow, start, Drift=wind).ends
    assert set(beached["ReasonForTermination"]) <= {LEFT, MASKED}
    state = basin.grid.indices(beached["points"])[:, :2]
    assert abs(state - state.round()).min(1).max() < 2e-3
    slid = pathlines(flow, start, Drift=wind, Walls="Slide").ends
    assert set(slid["ReasonForTermination"]) == {8} and slid["Steps"].max() < 5000


def plane(origin, first, second):
    return simple.Plane(Origin=origin, Point1=first, Point2=second, XResolution=3)


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["image", "mixed"])
def test_end_points_name_the_boundary_that_each_landed_on(kind):
    floor, outlet = plane([0, 0, 0], [1, 0, 0], [0, 1, 0]), plane([1, 0, 0], [1, 1, 0], [1, 0, 1])
    patches = simple.GroupDatasets(Input=[outlet, floor])
    speeds = {"SettlingVelocity": [0, 2, -2, 0, 0.98]}
    start = [[0.5, 0.5, 0.5]] * 3 + [[0.1, 0.5, 0], [0.5, 0.5, 0.5]]
    flow = cube(kind, "vec(1, 0, 0)")
    found = traced(flow, start, speeds, Boundaries=patches, Duration=0.7)
    assert found.ends["BoundaryId"].tolist() == [0, 1, -1, -1, 0]
    assert "BoundaryId" not in ends(flow, start, Duration=0.7)


EDDY = "vec(sin(pi * x) * cos(pi * y), -cos(pi * x) * sin(pi * y), 0)"


@pytest.mark.parametrize("kind", ["image", "hexahedra", "tetrahedra", "mixed"])
@pytest.mark.parametrize(("velocity", "reason"), [(EDDY, ARRIVED), ("vec(1, 0.3, 0)", LEFT)])
def test_cell_vectors_do_not_open_a_wall_or_close_an_outlet(kind, velocity, reason):
    arrays = {"point": {}, "cell": {"Velocity": velocity}}
    if kind == "image":
        flow = source(spec((17, 17, 5), **arrays))
    else:
        flow = mesh_source(mesh(kind, counts=[16, 16, 4], **arrays))
    found = ends(
        flow, evenly(300), Vectors=["CELLS", "Velocity"], Diffusivity=[0.01] * 3, Duration=4
    )
    assert set(found["ReasonForTermination"]) == {reason}


@pytest.mark.parametrize("kind", ["triangles", "quadrilaterals"])
def test_cell_vectors_do_not_open_a_winding_coast(kind):
    coast = "0.15 * sin(2 * pi * x)"
    along = "vec(1, 0.3 * pi * cos(2 * pi * x), 0)"
    warp = f"vec(x, 0.3 * y + {coast}, 0)"
    strait = mesh(kind, counts=[40, 10, 0], warp=warp, cell={"Velocity": along})
    start = np.tile([0.1, 0.24, 0], (1000, 1))
    options = {"Vectors": ["CELLS", "Velocity"], "Diffusivity": [0.02, 0.02, 0], "Duration": 9}
    assert ends(mesh_source(strait), start, **options)["points"][:, 0] == approx(1, abs=1e-6)


@pytest.mark.parametrize("association", ["POINTS", "CELLS"])
def test_nothing_diffuses_out_of_a_driven_cavity(association):
    case = foam.reader(real_data("meshes/cavity/case.foam"))
    start = evenly(300) * [0.1, 0.1, 0.01]
    found = ends(case, start, Vectors=[association, "U"], Diffusivity=[1e-3] * 3, Duration=0.4)
    assert set(found["ReasonForTermination"]) == {ARRIVED}


def test_a_global_mesh_has_only_coasts():
    sea = in_place(*sorted(Path(real_data("models/fesom")).glob("*.nc")))
    start = evenly(600) * [360, 120, -100] - [180, 60, 0]
    found = ends(sea, start, Diffusivity=[1e4, 1e4, 0], Duration=3e7, SecondsPerTimeUnit=1)
    reasons = found["ReasonForTermination"]
    assert LEFT not in reasons and (reasons == ARRIVED).sum() > 300
