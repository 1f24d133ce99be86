"""Live tracers, driven one time step after another as a simulation would."""

import json

import numpy as np
import pytest
from harness import RANKS, error, one_warning
from inputs import SWIRL, scattered, seeds, source, spec, zones
from outputs import assert_empty, image, joined, pathlines, pieces, result, statistics, triangles
from paraview import simple

TIMES = [0, 0.25, 0.5, 1, 1.25, 1.5]
SWIRLING = spec(velocity=SWIRL, times=TIMES)
CURVE = [[0.2, 0.1, 0.3], [0.25, 0.3, 0.25], [0.3, 0.4, 0.2]]


def live(kind, data, points=None, times=TIMES, **options):
    """A tracer that has seen `times`."""
    if points is not None:
        options["SeedSource"] = seeds(points)
    tracer = getattr(simple, f"Sluice{kind}")(Input=data, Live=True, **options)
    for time in times:
        tracer.UpdatePipeline(time)
    return tracer


def sorted_rows(values):
    rows = values.reshape(len(values), -1)
    return rows[np.lexsort(rows.T)]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"Integrator": "RK45", "RecordEvery": 3},
        {"RecordEvery": 0, "StartOffset": 0.3},
        {"ReleaseCount": 4, "ReleaseInterval": 0.25, "Duration": 0.6},
        {"MaximumLength": 0.2, "MaximumSteps": 30},
    ],
    ids=str,
)
@pytest.mark.ranks
def test_pathlines_equal_those_traced_afterwards(flow, options):
    data, points = flow(SWIRLING), 1.1 * scattered(40)
    tracer = live("Pathlines", data, points, **options)
    result(tracer, TIMES[-1]).assert_identical(pathlines(data, points, **options))


def test_each_step_shows_the_paths_so_far():
    tracer = live("Pathlines", source(SWIRLING), scattered(10), [0])
    for count in (2, 3, 4):
        so_far = source({**SWIRLING, "times": TIMES[:count]})
        result(tracer, TIMES[count - 1]).assert_identical(pathlines(so_far, scattered(10)))


@pytest.mark.parametrize("shape", ["pieces", "ghosts", "root", "partitions"])
@pytest.mark.ranks
def test_any_split_of_the_field_gives_the_same_paths(shape):
    field = {**SWIRLING, "split": shape}
    if shape == "partitions":
        field = zones(flow={**SWIRLING, "partitions": 4, "own_indices": True})
    tracer = live("Pathlines", source(field), scattered(30))
    result(tracer, TIMES[-1]).assert_identical(pathlines(source(SWIRLING), scattered(30)))


def test_each_step_is_asked_for_once_and_in_order(tmp_path):
    log = tmp_path / "log"
    data = source({**SWIRLING, "split": "pieces", "log": str(log)})
    live("Pathlines", data, scattered(30), sorted(TIMES * 2))
    asked = [json.loads(line) for line in log.read_text().splitlines()]
    for rank in range(RANKS):
        assert [time for who, time, _ in asked if who == rank] == TIMES
    assert RANKS == 1 or all(extent != SWIRLING["extent"] for *_, extent in asked)


@pytest.mark.ranks
def test_particles_stay_with_their_rank():
    tracer = live("Pathlines", source({**SWIRLING, "split": "pieces"}), scattered(60), [0])
    held = [
        [list(part["point"].get("SeedIds", [])) for part in pieces(tracer, time, 1)]
        for time in TIMES
    ]
    assert all(now == held[0] for now in held) and all(held[0])


def test_a_repeated_time_changes_nothing():
    data = source(SWIRLING)
    tracer = live("Pathlines", data, scattered(10), [])
    for time in TIMES:
        first = result(tracer, time)
        data.Script += "\n"
        result(tracer, time).assert_identical(first)
    first.assert_identical(pathlines(data, scattered(10)))


def test_arrivals_equal_those_traced_afterwards(flow):
    data = flow(SWIRLING)
    options = {"DestinationBounds": [0.7, 1, 0, 1, 0, 1], "ReleaseCount": 3, "ReleaseInterval": 0.2}
    found = result(live("SourceDestination", data, scattered(60), **options), TIMES[-1])
    later = simple.SluiceSourceDestination(Input=data, SeedSource=seeds(scattered(60)), **options)
    found.assert_identical(result(later))
    assert 0 < len(found.curves) < 180


@pytest.mark.parametrize("duration", [0, 0.6])
def test_a_streak_surface_equals_that_traced_afterwards(flow, duration):
    data, options = flow(SWIRLING), {"ReleaseInterval": 1 / 16, "Duration": duration}
    sheet = live("StreakSurface", data, CURVE, [0], **options)
    later = simple.SluiceStreakSurface(Input=flow(SWIRLING), SeedSource=seeds(CURVE), **options)
    for time in TIMES[1:]:
        found, wanted = pieces(sheet, time), pieces(later, time)
        np.testing.assert_equal(sorted_rows(triangles(found)), sorted_rows(triangles(wanted)))
    assert 0.5 < joined(found, "point")["Age"].max() <= (duration or TIMES[-1])


@pytest.mark.parametrize("interval", [0, 0.25])
@pytest.mark.ranks
def test_ftle_emits_each_window_when_it_closes(flow, interval):
    times = [0, 0.25, 0.5, 0.75, 1, 1.25, 1.5]
    field, options = {**SWIRLING, "times": times}, {"Duration": 0.5, "SampleDimensions": [9, 9, 9]}
    tracer = live("FTLE", flow(field), None, [], WindowInterval=interval, **options)
    later = simple.SluiceFTLE(Input=flow(field), **options)
    for time in times:
        found, spacing = pieces(tracer, time), interval or 0.5
        closed = max((time - 0.5) // spacing + 1, 0)
        assert statistics(found)["WindowsClosed"] == closed
        if closed == 0:
            assert not any(part["point"] for part in found)
            continue
        assert statistics(found)["StartTime"] == (closed - 1) * spacing
        np.testing.assert_equal(image(found), image(pieces(later, (closed - 1) * spacing)))


def test_time_going_back_starts_again():
    tracer = live("Pathlines", source(SWIRLING), scattered(10), TIMES[:4])
    with one_warning("starts again at time 0.5", "time has gone back"):
        for time in TIMES[2:]:
            tracer.UpdatePipeline(time)
    later = pathlines(source(SWIRLING), scattered(10), StartOffset=0.5)
    result(tracer, TIMES[-1]).assert_identical(later)


def test_a_changed_property_starts_again():
    tracer = live("Pathlines", source(SWIRLING), scattered(10), TIMES[:2])
    tracer.StepSize = 0.01
    with one_warning("starts again at time 0.5", "a property has changed"):
        for time in TIMES[2:]:
            tracer.UpdatePipeline(time)
    later = pathlines(source(SWIRLING), scattered(10), StartOffset=0.5, StepSize=0.01)
    result(tracer, TIMES[-1]).assert_identical(later)


@pytest.mark.ranks
def test_a_step_that_fails_is_reported_and_the_run_goes_on():
    lacking = {**SWIRLING, "point": {"Velocity": f"None if t == 0.5 else {SWIRL}"}}
    tracer = live("Pathlines", source(lacking), scattered(10), TIMES[:2])
    with error("Velocity", "at time 0.5"):
        assert_empty(tracer, 0.5)
    for time in TIMES[3:]:
        tracer.UpdatePipeline(time)
    without = source({**SWIRLING, "times": [time for time in TIMES if time != 0.5]})
    result(tracer, TIMES[-1]).assert_identical(pathlines(without, scattered(10)))


@pytest.mark.parametrize(
    ("kind", "options", "said"),
    [
        ("Pathlines", {"Direction": "Backward"}, "Direction is Backward"),
        ("StreakSurface", {"Direction": "Backward"}, "Direction is Backward"),
        ("StreakSurface", {"MaximumEdgeLength": 0.1}, "MaximumEdgeLength must be 0"),
        ("FTLE", {"Direction": "Backward"}, "Direction is Backward"),
        ("FTLE", {"Duration": 1, "WindowInterval": 1e-9}, "WindowInterval"),
    ],
)
def test_what_live_cannot_do_is_an_error(kind, options, said):
    tracer = live(kind, source(SWIRLING), None if kind == "FTLE" else CURVE, [], **options)
    with error(said):
        assert_empty(tracer, 0)
