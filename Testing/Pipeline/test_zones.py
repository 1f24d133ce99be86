"""Inputs of many zones: abutting, overset and partitioned."""

import numpy as np
import pytest
from grids import SPIRAL, WARP, box, central, reasons, ring, spiral
from harness import error
from inputs import SWIRL, scattered, seeds, source, spec, stored, zones
from outputs import assert_empty, pathlines, pieces, streamlines
from paraview import simple
from pytest import approx


def halves(**options):
    """Three kinds of zone that meet with different points."""
    uneven = [[0.5, 0.6, 0.9, 1], [0.5, 0.3, 0], [0, 0.2, 1]]
    return {
        "image": box([0, 0, 0], [0.5, 1, 1], **options),
        "axes": spec((4, 3, 3), SPIRAL, coordinates=uneven, **options),
        "wing é": spec(
            (6, 7, 8), SPIRAL, warp=f"{WARP} * [0.5, 0.5, 1] + [0.5, 0.5, 0]", **options
        ),
    }


def overset(**options):
    """A ring that turns in a hole in the background."""
    around = ring("0.1 + 0.25 * x", velocity=SPIRAL, points=(7, 33, 4), **options)
    around["warp"] = around["warp"].replace("* y", "* (y + t / 50)") + " + [0.5, 0.5, 0]"
    background = box([0, 0, 0], [1, 1, 1], (21, 21, 5), **options)
    hole = "(hypot(x - 0.5, y - 0.5) < 0.22)"
    background["point"] = {
        "Velocity": f"where({hole}[..., None], 77, {SPIRAL})",
        "IBlank": f"1 - 1 * {hole}",
    }
    return {"background": background, "ring": around}


def blocks(proxy, time=None):
    found = [item for piece in pieces(proxy, time) for item in piece["blocks"].items()]
    assert len(found) == len(dict(found))
    return dict(found)


@pytest.mark.parametrize("step", [0, 0.25])
@pytest.mark.ranks
def test_particles_cross_abutting_zones(flow, step):
    traced = streamlines(flow(zones(**halves())), central(30), Duration=7, StepSize=step)
    assert traced.ends["points"] == approx(spiral(central(30), 7), abs=1e-4)
    assert step == 0 or (traced.ends["Steps"] == 28).all()


def test_a_linear_flow_on_moving_overset_grids(flow):
    start = np.array([[0.5 + r, 0.5, 0.3] for r in (0.05, 0.15, 0.25, 0.3, 0.4)])
    traced = pathlines(flow(zones(**overset(times=[0, 1, 2, 6]))), start)
    assert reasons(traced) == [9, 8, 8, 8, 8]
    assert traced.ends["points"][1:] == approx(spiral(start[1:], 6), abs=1e-5)


def test_a_path_goes_through_an_overset_zone_and_stops_at_its_body(flow):
    grids = overset()
    for field in grids.values():
        field["point"]["Velocity"] = field["point"]["Velocity"].replace(SPIRAL, "vec(1, 0, 0)")
    grid = flow(zones(**grids))
    for step in (0, 0.45):
        traced = streamlines(grid, [[0, 0.65, 0.5], [0, 0.5, 0.5]], StepSize=step)
        assert traced.ends["points"][:, 0] == approx([1, 0.4], abs=1e-6)
        assert reasons(traced) == [1, 9]


def test_the_first_zone_wins_and_a_particle_stays_in_its_zone(flow):
    grid = zones(
        first=box([1, 0, 0], [3, 1, 1], velocity="vec(1, 0, 0)"),
        second=box([0, 0, 0], [2, 1, 1], velocity="vec(2, 0, 0)"),
    )
    traced = streamlines(flow(grid), [[1.5, 0.5, 0.5], [0, 0.5, 0.5]], StepSize=1e-3)
    assert traced.ends["IntegrationTime"] == approx([1.5, 2], abs=2e-3)


def test_a_sliver_between_zones_is_crossed_and_a_gap_is_not(flow):
    for gap, end in ((0.002, 2), (0.05, 1)):
        left = box([0, 0, 0], [1, 1, 1], velocity="vec(1, 0, 0)")
        right = box([1 + gap, 0, 0], [2, 1, 1], velocity="vec(1, 0, 0)")
        start = [[x, 0.5, 0.5] for x in np.linspace(0, 0.025, 50)]
        assert streamlines(flow(zones(a=left, b=right)), start).ends["points"][:, 0] == approx(end)


def test_refined_cells_give_way_to_their_refinement(flow):
    coarse = box([0, 0, 0], [4, 1, 1], (5, 2, 2), "vec(1, 0, 0)")
    coarse["cell"] = {"vtkGhostType": "(8 * (i == 1)).astype(uint8)"}
    fine = box([1, 0, 0], [2, 1, 1], velocity="vec(0.5, 0, 0)")
    traced = streamlines(flow(zones(coarse=coarse, fine=fine)), [[0, 0.5, 0.5]], StepSize=1e-3)
    assert traced.ends["IntegrationTime"] == approx([5], abs=5e-3)


@pytest.mark.ranks
def test_a_store_keeps_names_kinds_and_arrays_of_some_zones(path, tmp_path):
    grids = halves(times=[0, 1])
    grids["axes"]["cell"] = {"Heat": "i + t"}
    grids["wall"] = box([0, 0, 0], [1, 1, 0], (3, 3, 1), times=[0, 1])
    grids["solid"] = box([1, 0, 0], [2, 1, 1], velocity=None, times=[0, 1])
    original = source(zones(**grids))
    copy = stored(tmp_path / "copy.blocklets", stored(path, original))
    wanted, found = blocks(original, 1), blocks(copy, 1)
    assert sorted(found) == sorted(grids)
    for name, block in found.items():
        np.testing.assert_equal({**block, "field": 0}, {**wanted[name], "field": 0})

    start = [[0.7, 0.2, 0], [0.2, 0.2, 0], [1.5, 0.5, 0.5]]
    traced = streamlines(copy, start, Duration=1e-3, SampleArrays=["Heat"])
    assert reasons(traced) == [7, 7, 10]
    np.testing.assert_equal(traced.ends["Heat"], [1, np.nan, np.nan])


def test_large_zones_share_a_preview(path):
    grids = {name: box([x, 0, 0], [x + 1, 1, 1], (60, 60, 60)) for x, name in enumerate("ab")}
    reader = stored(path, source(zones(**grids)), {"Resolution": "Preview"})
    shown = blocks(reader)
    assert sum(block["count"] for block in shown.values()) <= 65**3
    assert shown["b"]["bounds"] == approx([1, 2, 0, 1, 0, 1])
    reader.Region = [0, 3, 0, 3, 0, 3]
    assert [block["count"] for block in blocks(reader).values()] == [64, 64]


@pytest.mark.parametrize("own_indices", [False, True])
@pytest.mark.parametrize("kind", ["image", "rectilinear", "curvilinear"])
@pytest.mark.ranks
def test_partitions_make_up_one_grid(path, kind, own_indices):
    axes = [(np.linspace(0, 1, 17) ** 1.3).tolist()] * 3
    geometry = {"image": {}, "rectilinear": {"coordinates": axes}, "curvilinear": {"warp": WARP}}
    field = spec(velocity=SWIRL, **geometry[kind])
    parts = source(zones(all={**field, "partitions": 5, "own_indices": own_indices}))
    wanted = streamlines(source(field), scattered(20), Duration=1)
    reader = stored(path, parts)
    # Curvilinear pieces have no lattice to be found on, and stay zones.
    is_joined = kind != "curvilinear" or not own_indices
    assert ("blocks" not in pieces(reader)[0]) == is_joined
    for grid in (parts, reader):
        traced = streamlines(grid, scattered(20), Duration=1)
        assert traced.ends["points"] == approx(wanted.ends["points"], abs=0 if is_joined else 1e-12)


def test_results_do_not_depend_on_blocklets_or_budget(tmp_path):
    grids = overset(times=[0, 1, 2])
    for field in grids.values():
        field["point"]["Velocity"] += " + vec(sin(7 * y), 0.3, 0)"
    grid = source(zones(**grids))
    wanted = pathlines(grid, scattered(200), SampleArrays=["IBlank"])
    assert {1, 9} <= set(reasons(wanted))
    for size, budget in (([1, 1, 1], 1), ([3, 4, 2], 0.02)):
        reader = stored(
            tmp_path / f"{size[0]}.blocklets", grid, {"MemoryBudget": budget}, BlockletSize=size
        )
        pathlines(reader, scattered(200), SampleArrays=["IBlank"]).assert_identical(wanted)


@pytest.mark.ranks
def test_zones_that_change_shape_are_refused(path):
    before, after = halves(times=[0]), halves(times=[1])
    after["axes"] = box([0.5, 0, 0], [1, 0.5, 1], times=[1])
    simple.SaveData(str(path), source(zones(**before)))
    with error("changes its grid", 'zone 1 ("axes")'):
        simple.SaveData(str(path), source(zones(**after)), Append=1)
    del after["axes"]
    with error("number of zones from 3 to 2"):
        simple.SaveData(str(path), source(zones(**after)), Append=1)


def test_an_axis_that_turns_back_names_its_zone(flow):
    grids = halves()
    grids["axes"]["coordinates"][0] = [0.5, 0.9, 0.6, 1]
    with error('"axes"', "strictly"):
        assert_empty(
            simple.SluiceStreamlines(Input=flow(zones(**grids)), SeedSource=seeds(central(1)))
        )
