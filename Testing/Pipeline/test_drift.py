"""Further flows whose velocities are added."""

import numpy as np
import pytest
from grids import WARP, box
from harness import error, one_warning
from inputs import SWIRL, scattered, seeds, source, spec, stored
from mesh_inputs import SMALL_PAGES, on_helices
from outputs import assert_empty, image, pathlines, pieces, result, streamlines
from paraview import simple
from physics import CUBES, STILL, cube, ends, traced
from pytest import approx


@pytest.mark.parametrize(("first", "second"), list(zip(CUBES, CUBES[1:] + CUBES[:1], strict=True)))
def test_two_flows_on_their_own_grids_add_up(first, second):
    start, at = on_helices()
    drift = cube(second, "vec(1 - 2 * y, 2 * x - 1, 0)", (6, 7, 5))
    options = {"Drift": drift, "DriftFactors": [0.5], "DriftVectors": ["Velocity"], "Duration": 3}
    found = ends(cube(first, "vec(0, 0, 0.1)"), start, **options)
    assert found["points"] == approx(at(3), abs=1e-5)


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
@pytest.mark.parametrize("own_times", [[], [0, 0.9, 2]])
def test_each_drift_has_its_own_times_and_adds_nothing_outside_them(flow, direction, own_times):
    zigzag = flow(spec((3, 3, 3), "vec(0.1 * (t % 0.5 > 0.1), 0, 0)", times=[0.25, 0.5, 0.75, 1]))
    steady = flow(spec((4, 4, 4), "vec(0, 1, 0)"))
    options = {"Drift": [zigzag, steady], "DriftFactors": [2, 0.1], "Direction": direction}
    if direction == "Backward" and not own_times:
        options["Duration"], wanted = 2, [0.5, 0.3, 0.5]
    else:
        sign = 1 if direction == "Forward" else -1
        options["Duration"], wanted = 2, [0.5 + sign * 0.075, 0.5 + sign * 0.2, 0.5]
    found = pathlines(flow(spec(velocity=STILL, times=own_times)), [[0.5] * 3], **options)
    assert found.ends["points"][0] == approx(wanted, abs=1e-12)


def test_outside_a_drift_and_where_it_is_masked_it_adds_nothing():
    masked = "where((y > 0.55)[..., None], nan, vec(0.1, 0, 0))"
    start = [[0.1, 0.2, 0.5], [0.1, 0.9, 0.5], [0.7, 0.2, 0.5]]
    for geometry in ({}, {"warp": "vec(x, y, z)"}):
        drift = source(box([0, 0, 0], [0.5, 1, 1], velocity=masked, **geometry))
        found = ends(cube("image", "vec(0, 0, 0.1)"), start, Drift=drift, Duration=1)
        assert found["points"] - start == approx(np.array([[0.1, 0, 0.1]] + [[0, 0, 0.1]] * 2))


def dated(units):
    return {"SluiceCoordinates": "Geographic", "time_units": units}


def test_a_flat_wind_with_other_dates_and_longitudes_pushes_a_sea():
    days = dated("days since 2020-01-01")
    sea = source(box([-30, -10, -9], [-10, 10, 0], velocity=STILL, times=[1, 3], field=days))
    hours = {"times": [0, 24, 48, 72], "field": dated("hours since 2020-01-02")}
    wind = source(box([0, -90, 10], [350, 90, 10], (36, 19, 1), "vec(t, 0, 0)", **hours))
    found = ends(sea, [[-20, 0, -1]], Drift=wind, DriftFactors=[0.03])
    assert found["points"][0] == approx([-20 + 0.03 * 24 * 172800 / 111194.93, 0, -1])
    hours["field"] = dated("hours since 1990-01-01")
    late = source(box([0, -90, 10], [350, 90, 10], (36, 19, 1), "vec(t, 0, 0)", **hours))
    with one_warning("Drift adds nothing"):
        assert ends(sea, [[-20, 0, -1]], Drift=late)["points"][0] == approx([-20, 0, -1])
    with error("Drift", "longitude"):
        assert_empty(simple.SluicePathlines(Input=cube("image", STILL), Drift=wind))


def test_streamlines_freeze_the_drift_too_and_ftle_feels_it():
    still = source(spec((9, 9, 1), STILL, times=[0, 4]))
    saddle = source(spec((5, 5, 1), "vec(t * (x - 0.5), t * (0.5 - y), 0)", times=[0, 1, 4]))
    frozen = streamlines(still, [[0.6, 0.6, 0]], 2, Drift=saddle, Duration=0.5).ends
    assert frozen["points"][0] == approx([0.5 + 0.1 * np.e, 0.5 + 0.1 / np.e, 0], abs=1e-5)
    ftle = simple.SluiceFTLE(Input=still, Drift=saddle, Duration=2, SampleDimensions=[3, 3, 1])
    ftle.SampleBounds = [0.49, 0.51, 0.49, 0.51, 0, 0]
    assert image(pieces(ftle, 0))["FTLE"] == approx(1, rel=1e-3)


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["image", "curvilinear", "mixed"])
def test_the_bits_depend_on_no_budget_threads_or_pages(tmp_path, kind):
    first = source(spec((9, 9, 9), SWIRL, times=[0, 0.5, 1], warp=WARP))
    second = cube(kind, "vec(0.5 - y, (x - 0.5) * t, 0)", (6, 6, 6), times=[0.2, 0.6, 2])
    options = {"DriftFactors": [0.3], "Walls": "Slide"}
    wanted = traced(first, scattered(80), Drift=second, Threads=1, **options)
    small = {"MemoryBudget": 0.05}
    first, second = (
        stored(tmp_path / f"{name}.blocklets", made, small, **SMALL_PAGES)
        for name, made in (("first", first), ("second", second))
    )
    traced(first, scattered(80), Drift=second, Threads=3, **options).assert_identical(wanted)


@pytest.mark.ranks
def test_a_drift_is_paged_and_may_be_another_array_of_the_input(path):
    both = spec((65, 65, 65), point={"Velocity": "vec(0.1, 0, 0)", "Waves": "vec(0, 0.2, 0)"})
    reader = stored(path, source(both))
    found = traced(reader, [[0.1] * 3], Drift=reader, DriftVectors=["Waves"], Duration=1)
    assert found.ends["points"][0] == approx([0.2, 0.3, 0.1])
    assert 0 < found.stats["OriginBytes"] < 0.03 * 65**3 * 48


def test_live_pathlines_take_a_drift():
    times, start = [0, 0.5, 1], scattered(20)
    first = source(spec(velocity=SWIRL, times=times))
    options = {"Drift": source(spec(velocity="vec(0, 0, t)", times=[0, 0.7, 2])), "Walls": "Slide"}
    live = simple.SluicePathlines(Input=first, SeedSource=seeds(start), Live=True, **options)
    for time in times:
        live.UpdatePipeline(time)
    result(live, 1).assert_identical(pathlines(first, start, **options))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"DriftFactors": [1, 2, 3]}, ["DriftFactors", "3", "2"]),
        ({"DriftFactors": [np.inf]}, ["DriftFactors", "finite"]),
        ({"DriftVectors": ["Velocity", "Wind"]}, ["DriftVectors", "Wind"]),
    ],
)
def test_wrong_settings_are_named(options, words):
    drifts = [cube("image", STILL), cube("image", STILL)]
    with error(*words):
        assert_empty(simple.SluicePathlines(Input=cube("image", SWIRL), Drift=drifts, **options))
