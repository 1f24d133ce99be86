"""SluiceParticleTracer: particles at one time after another."""

import numpy as np
import pytest
from inputs import SWIRL, scattered, seeds, source, spec
from outputs import joined, pathlines, pieces, statistics
from paraview import simple
from physics import stokes
from pytest import approx

TIMES = [0, 0.25, 0.5, 1, 1.5]
PHYSICS = {
    "plain": {},
    "physics": stokes(0.1, Diffusivity=[1e-3] * 3, Gravity=[0, 0, -1], ReleaseCount=3),
}


def frame(tracer, time):
    """The particles in order of their ids, their trails by id, and the steps that it took."""
    parts, lines = pieces(tracer, time), pieces(tracer, time, 1)
    shown = {**joined(parts, "point"), "points": np.concatenate([p["points"] for p in parts])}
    order = np.argsort(shown["ParticleId"])
    trails = {
        part["point"]["ParticleId"][ids[0]]: (part["points"][ids], part["point"]["Age"][ids])
        for part in lines
        for ids in part["lines"]
    }
    return (
        {name: values[order] for name, values in shown.items()},
        trails,
        statistics(parts)["Steps"],
    )


def animated(flow, points, **options):
    return simple.SluiceParticleTracer(Input=flow, SeedSource=seeds(points), **options)


@pytest.mark.ranks
@pytest.mark.parametrize("times", [TIMES, []], ids=["unsteady", "steady"])
@pytest.mark.parametrize("kind", PHYSICS)
def test_playing_goes_on_from_the_last_frame_and_gives_what_a_jump_does(flow, times, kind):
    data, start = flow(spec((9, 9, 9), SWIRL, times=times)), scattered(30)
    options = {**PHYSICS[kind], "ReleaseInterval": 0.3}
    played = animated(data, start, TrailLength=0.4, **options)
    for time in (0, 0.1, 0.25, 0.7, 1.2):
        frame(played, time)
    *last, steps = frame(played, 1.3)
    *jumped, all_steps = frame(animated(data, start, TrailLength=0.4, **options), 1.3)
    np.testing.assert_equal(last, jumped)
    assert steps < all_steps / 4
    np.testing.assert_equal(frame(played, 0.7)[0], frame(animated(data, start, **options), 0.7)[0])

    ends = pathlines(data, start, Duration=1.3, **options).ends
    first = last[0]["ReleaseTime"] == 0
    np.testing.assert_equal(last[0]["points"][first], ends["points"][last[0]["ParticleId"][first]])


def test_particles_appear_at_their_release_and_vanish_when_they_stop():
    data = source(spec(velocity="vec(0.5, 0, 0)", times=TIMES))
    start = [[0.1, 0.5, 0.5], [0.9, 0.5, 0.5], [5, 5, 5]]
    tracer = animated(data, start, ReleaseCount=2, ReleaseInterval=0.5, Duration=1)
    tracer.SampleArrays = ["Velocity"]
    for time, ids in ((0, [0, 2]), (0.4, [0]), (0.5, [0, 1, 3]), (1, [0, 1]), (1.1, [1])):
        shown, trails, _ = frame(tracer, time)
        assert shown["ParticleId"].tolist() == ids and not trails
        assert shown["Age"] == approx(time - 0.5 * (shown["ParticleId"] % 2))
        assert shown["Velocity"][:, 0] == approx(0.5)


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
def test_a_trail_is_the_last_part_of_the_path(direction):
    data = source(spec(velocity="vec(0.5 - y, x - 0.5, 0)", times=[0, 1, 4]))
    tracer = animated(data, [[0.8, 0.5, 0.5]], TrailLength=0.5, Direction=direction)
    sign = 1 if direction == "Forward" else -1
    for age in (0.3, 1.7):
        shown, trails, _ = frame(tracer, age if sign > 0 else 4 - age)
        points, ages = trails[0]
        assert ages[[0, -1]] == approx([max(age - 0.5, 0), age]) and len(ages) > 3
        errors = np.abs((points - 0.5) @ [1, 1j, 0] - 0.3 * np.exp(sign * 1j * ages))
        # The trail is cut on a chord, which spans about a tenth of a radian.
        assert errors[0] < 0.3 * 0.1**2 / 8 and errors[1:].max() < 1e-4
        np.testing.assert_equal(points[-1], shown["points"][0])


def test_a_steady_flow_gets_times_to_play():
    tracer = animated(source(spec(velocity=SWIRL)), scattered(3), Duration=2)
    tracer.UpdatePipelineInformation()
    assert list(tracer.TimestepValues) == approx(np.linspace(0, 2, 101))


@pytest.mark.ranks
def test_it_works_live():
    data, options = source(spec(velocity=SWIRL, times=TIMES)), PHYSICS["physics"]
    options = {**options, "ReleaseInterval": 0.3, "TrailLength": 0.6}
    live = animated(data, scattered(20), Live=True, **options)
    for time in TIMES[:-1]:
        live.UpdatePipeline(time)
    np.testing.assert_equal(
        frame(live, 1.5)[:2], frame(animated(data, scattered(20), **options), 1.5)[:2]
    )
