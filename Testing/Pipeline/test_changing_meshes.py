"""Meshes whose points move, and inputs whose cells or zones change."""

import numpy as np
import pytest
from inputs import scattered, seeds, source, spec, stored
from mesh_inputs import CLOSED, HELIX, SMALL_PAGES, mesh, mesh_source, on_helices
from numpy.testing import assert_allclose
from outputs import image, pathlines, pieces, result, triangles
from paged import bytes_in
from paraview import simple

TIMES = [0, 1, 2, 3]
BREATHING = "vec(x + 0.1 * t * x * (1 - x), y + 0.02 * t * sin(pi * y), z * (1 + t / 9))"
REMESHED = "[3 + int(t), 6 - int(t) // 2, 3]"
CHANGES = {
    "moving": mesh(velocity=HELIX, times=TIMES, warp=BREATHING),
    "remeshed": mesh(velocity=HELIX, times=TIMES, counts=REMESHED),
    "image": spec((7, 7, 7), HELIX, times=TIMES, origin=[-0.3] * 3, spacing=[0.25] * 3, drift=0.05),
}


def changing(name):
    if name != "image":
        return mesh_source(CHANGES[name])
    moved = "vec(0.5 - y - 0.05 * t, x + 0.05 * t - 0.5, 0.1)"
    return source({**CHANGES[name], "point": {"Velocity": moved}})


@pytest.mark.ranks
@pytest.mark.parametrize("name", CHANGES)
def test_a_linear_field_stays_exact_both_ways(meshed, name):
    flow, (start, at) = meshed(changing(name)), on_helices()
    assert_allclose(pathlines(flow, start, StepSize=0.01).ends["points"], at(3), atol=1e-9)
    back = pathlines(flow, at(3), StepSize=0.01, Direction="Backward")
    assert_allclose(back.ends["points"], start, atol=1e-9)


def test_two_meshes_are_blended_in_time(meshed):
    arrays = {"Velocity": "vec(t / 10, 0, 0)", "clock": "t + 0 * x"}
    flow = meshed(mesh(point=arrays, times=TIMES, counts=REMESHED))
    start = scattered(10) / 2
    for seed, curve in zip(
        start, pathlines(flow, start, SampleArrays=["clock"]).curves, strict=True
    ):
        assert_allclose(
            curve["points"][:, 0], seed[0] + curve["IntegrationTime"] ** 2 / 20, atol=1e-12
        )
        assert_allclose(curve["clock"], curve["IntegrationTime"], atol=1e-12)


def test_a_wall_that_moves_ends_the_paths_that_it_meets(meshed):
    piston = mesh("tetrahedra", "vec(0, 0, 0)", times=[0, 1], warp="vec(x * (1 - t / 2), y, z)")
    ends = pathlines(meshed(piston), [[0.25, 0.3, 0.4], [0.75, 0.3, 0.4]]).ends
    assert ends["ReasonForTermination"].tolist() == [8, 1]
    assert_allclose(ends["IntegrationTime"], [1, 0.5], atol=1e-4)


def test_an_interface_that_slides(meshed):
    """The two blocks have the same points between them at first, and never again."""
    lower = mesh("hexahedra", "vec(0, 0, 1)", jitter=0, times=[0, 1, 2])
    upper = {**lower, "warp": "vec(x + 0.07 * t, y, z + 1)"}
    flow = meshed(simple.GroupDatasets(Input=[mesh_source(lower), mesh_source(upper)]))
    start = scattered(20) * [0.7, 1, 0.9] + [0.2, 0, 0]
    assert_allclose(
        pathlines(flow, start, Duration=1.05).ends["points"], start + [0, 0, 1.05], atol=1e-9
    )


@pytest.mark.ranks
@pytest.mark.parametrize(
    "change", [{"warp": BREATHING}, {"counts": REMESHED}], ids=["moving", "remeshed"]
)
def test_live_stored_and_in_memory_are_identical(path, change):
    flow, start = mesh_source(mesh(cell={"Velocity": CLOSED}, times=TIMES, **change)), scattered(40)
    wanted = pathlines(flow, start)
    paged = stored(path, flow, {"MemoryBudget": 0.05}, **SMALL_PAGES)
    pathlines(paged, start, Threads=2).assert_identical(wanted)
    for data in (flow, paged):
        live = simple.SluicePathlines(Input=data, SeedSource=seeds(start), Live=True)
        for time in TIMES:
            live.UpdatePipeline(time)
        result(live, TIMES[-1]).assert_identical(wanted)


@pytest.mark.ranks
def test_a_live_image_whose_origin_moves():
    start, at = on_helices()
    live = simple.SluicePathlines(
        Input=changing("image"), SeedSource=seeds(start), Live=True, StepSize=0.01
    )
    for time in TIMES:
        live.UpdatePipeline(time)
    assert_allclose(result(live, 3).ends["points"], at(3), atol=1e-9)


@pytest.mark.parametrize("name", CHANGES)
def test_streaks_and_ftle(meshed, name):
    flow, (start, at) = meshed(changing(name)), on_helices(3)
    sheet = simple.SluiceStreakSurface(Input=flow, SeedSource=seeds(start), ReleaseInterval=0.5)
    for time in (1.5, 3, 2):
        corners = triangles(pieces(sheet, time)).reshape(-1, 3)
        for end in at(time):
            assert np.linalg.norm(corners - end, axis=1).min() < 1e-4
    ftle = simple.SluiceFTLE(Input=flow, Duration=2, SampleDimensions=[3, 3, 3])
    ftle.SampleBounds = [0.3, 0.7] * 3
    assert_allclose(image(pieces(ftle))["FTLE"], 0, atol=1e-4)


def test_only_what_changes_is_stored_again(tmp_path):
    def size(name, **options):
        described = mesh("hexahedra", counts=[12, 12, 12], point={"p": "float32(x + t)"}, **options)
        simple.SaveData(str(tmp_path / f"{name}.blocklets"), mesh_source(described))
        return bytes_in(tmp_path / f"{name}_blocklets")

    once, fixed = size("once"), size("fixed", times=TIMES)
    assert fixed < 1.3 * once < size("moving", times=TIMES, warp=BREATHING) < 2.6 * once
