"""Streak surfaces, streaklines and their particles."""

import json
from collections import Counter

import numpy as np
import pytest
from harness import error, warning
from inputs import SWIRL, seeds, source, spec
from outputs import assert_empty, joined, pieces, statistics, triangles
from paraview import simple
from pytest import approx

# Turns about the z axis by the angle t^2 / 2, and rises.
SPIN = spec(
    (9, 9, 5),
    "vec(-t * y, t * x, 0.25)",
    origin=[-1, -1, 0],
    spacing=[0.25] * 3,
    times=[0, 1, 2, 3],
)
RADIAL = [[0.2, 0, 0.1], [0.5, 0, 0.1], [0.8, 0, 0.1]]
SWIRLING = spec(velocity=SWIRL, times=[0, 0.25, 0.5, 1])
ACROSS = [[0.2, 0.1, 0.3], [0.3, 0.4, 0.2]]


def streaks(data, curve, **options):
    return simple.SluiceStreakSurface(Input=data, SeedSource=seeds(curve), **options)


def point_data(parts):
    return {**joined(parts, "point"), "points": np.concatenate([part["points"] for part in parts])}


def on_spun_sheet(data, now, direction=1):
    released = now - direction * data["Age"]
    angle, radius = (now**2 - released**2) / 2, 0.2 + 0.6 * data["SeedParameter"]
    return radius * np.cos(angle), radius * np.sin(angle), 0.25 * (now - released)


def directed_edges(corners):
    return Counter((tuple(t[n]), tuple(t[(n + 1) % 3])) for t in corners for n in range(3))


def border_length(corners):
    """Also checks that no triangle is doubled or turns the other way."""
    edges = directed_edges(corners)
    assert set(edges.values()) == {1}
    return sum(np.linalg.norm(np.subtract(a, b)) for a, b in edges if (b, a) not in edges)


def longest_edge(corners):
    return np.linalg.norm(corners - np.roll(corners, 1, axis=1), axis=2).max()


@pytest.mark.parametrize("now", [2, 2.6])
@pytest.mark.parametrize("limit", [0, 0.05])
@pytest.mark.ranks
def test_every_particle_lies_on_the_true_surface(flow, now, limit):
    sheet = streaks(flow(SPIN), RADIAL, ReleaseInterval=0.5, MaximumEdgeLength=limit, StepSize=0.01)
    parts = pieces(sheet, now)
    data, corners = point_data(parts), triangles(parts)
    x, y, rise = on_spun_sheet(data, now)
    assert data["points"] == approx(np.column_stack([x, y, 0.1 + rise]), abs=1e-7)
    assert statistics(parts)["StartTime"] == now
    if not limit:
        assert len(corners) == 2 * 2 * int(now / 0.5)
        return
    assert longest_edge(corners) <= limit
    # The border is just the two ends and the two sides, so there is no crack.
    time = np.linspace(0, int(now / 0.5) * 0.5, 2000)
    sides = sum(np.trapz(np.hypot(radius * time, 0.25), time) for radius in (0.2, 0.8))
    assert border_length(corners) == approx(1.2 + sides, rel=2e-3)
    for part in parts:
        for ids in part["polys"][::25]:
            a, b, c = part["points"][ids]
            assert (part["point"]["Normals"][ids] @ np.cross(b - a, c - a) > 0).all()
    assert np.linalg.norm(data["Normals"], axis=1) == approx(1, abs=1e-6)


def test_backward_from_an_offset_with_a_greatest_age(flow):
    start = np.add(RADIAL, [0, 0, 0.8])
    options = {"Direction": "Backward", "StartOffset": 0.5, "Duration": 1, "Output": "Particles"}
    sheet = streaks(flow(SPIN), start, ReleaseInterval=0.25, StepSize=0.01, **options)
    data = point_data(pieces(sheet, 0.5))
    assert list(sheet.TimestepValues) == [0, 1, 2, 2.5]
    assert sorted(data["Age"]) == approx(np.repeat([0, 0.25, 0.5, 0.75, 1], 3))
    x, y, rise = on_spun_sheet(data, 0.5, -1)
    assert data["points"] == approx(np.column_stack([x, y, 0.9 + rise]), abs=1e-7)


@pytest.mark.parametrize("as_segments", [False, True])
@pytest.mark.ranks
def test_a_closed_curve_makes_a_tube_without_a_seam(flow, as_segments):
    ring = simple.PolyLineSource(
        Closed=1, Points=[0.5, 0, 0.1, 0, 0.5, 0.1, -0.5, 0, 0.1, 0, -0.5, 0.1]
    )
    curve = simple.Triangulate(Input=ring) if as_segments else ring
    sheet = simple.SluiceStreakSurface(Input=flow(SPIN), SeedSource=curve, MaximumEdgeLength=0.1)
    sheet.ReleaseInterval = 0.5
    assert border_length(triangles(pieces(sheet, 2))) == approx(2 * 4 * np.sqrt(0.5), rel=1e-4)


def test_streaklines_run_from_their_seeds_and_are_refined(flow):
    options = {"Output": "Streaklines", "MaximumEdgeLength": 0.05, "SampleArrays": ["Velocity"]}
    parts = pieces(streaks(flow(SPIN), RADIAL, ReleaseInterval=1, **options), 2)
    lines = [(part, ids) for part in parts for ids in part["lines"]]
    assert np.array([part["points"][ids[0]] for part, ids in lines]) == approx(np.array(RADIAL))
    for part, ids in lines:
        points = part["points"][ids]
        assert (np.diff(part["point"]["Age"][ids]) > 0).all()
        assert part["point"]["Age"][ids[-1]] == 2
        assert np.linalg.norm(np.diff(points, axis=0), axis=1).max() <= 0.05
        assert part["point"]["Velocity"][ids, 1] == approx(2 * points[:, 0])


def test_a_single_seed_makes_a_streakline_that_can_be_thinned(flow):
    line = streaks(
        flow(SPIN), RADIAL[:1], Output="Streaklines", ReleaseInterval=0.25, RecordEvery=3
    )
    assert list(point_data(pieces(line, 2))["Age"]) == [0, 0.75, 1.5, 2]


def test_a_flat_and_steady_flow(flow):
    sheet = streaks(flow(spec((9, 9, 1), "vec(0.5, 0)")), [[0.1, 0.2, 0], [0.1, 0.6, 0]])
    with error("Duration must be set"):
        assert_empty(sheet)
    sheet.Duration = 1
    parts = pieces(sheet)
    assert border_length(triangles(parts)) == approx(2 * (0.4 + 0.5))
    assert len(np.unique(point_data(parts)["Normals"], axis=0)) == 1


def test_particles_that_leave_take_their_triangles_with_them(flow):
    data = flow(spec(velocity="vec(1, 0, 0)", times=[0, 2]))
    corners = triangles(
        pieces(streaks(data, [[0.05, 0.2, 0.5], [0.05, 0.6, 0.5]], ReleaseInterval=0.1), 2)
    )
    assert corners[..., 0].max() == approx(0.95)
    assert len(corners) == 18


def test_the_surface_tears_around_an_obstacle_and_where_the_flow_parts(flow):
    # Above y = 0.5 the flow is twice as fast as below, with nothing in between.
    sheared = spec((17, 17, 2), times=[0, 1], cell={"U": "vec(where(y > 0.5, 0.8, 0.4), 0, 0)"})
    curve, options = (
        [[0.05, 0.13, 0.5], [0.05, 0.9, 0.5]],
        {"ReleaseInterval": 0.25, "MaximumEdgeLength": 0.1},
    )
    corners = triangles(pieces(streaks(flow(sheared), curve, **options), 1))
    assert longest_edge(corners) <= 0.1
    area = (
        np.linalg.norm(
            np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
        )
        / 2
    )
    assert area.sum() == approx(0.8 * 0.4 + 0.4 * 0.37, rel=0.02)

    blocked = spec(times=[0, 1], velocity="vec(where((i == 8) & (j == 8), nan, 0.9), 0, 0)")
    corners = triangles(pieces(streaks(flow(blocked), curve, **options), 1))
    behind = corners[corners[..., 0].min(axis=1) > 0.55]
    assert len(behind) > 20
    assert ((behind[..., 1] < 0.47).all(axis=1) | (behind[..., 1] > 0.53).all(axis=1)).all()


@pytest.mark.ranks
def test_the_particle_count_is_capped_with_a_warning(flow):
    sheet = streaks(
        flow(SPIN), RADIAL, MaximumEdgeLength=1e-5, MaximumParticles=1000, ReleaseInterval=0.5
    )
    with warning("MaximumParticles", "1000"):
        corners = triangles(pieces(sheet, 1))
    assert len(np.unique(corners.reshape(-1, 3), axis=0)) == 1000
    assert border_length(corners) < 3


@pytest.mark.parametrize("integrator", ["RK4", "RK45"])
def test_playing_continues_and_gives_what_jumping_gives(flow, integrator):
    data = flow(SWIRLING)
    options = {"ReleaseInterval": 0.07, "MaximumEdgeLength": 0.06, "Integrator": integrator}
    played = streaks(data, ACROSS, **options)
    for now in (0, 0.1, 0.25, 0.4, 0.5, 1, 0.5):
        ours, jumped = pieces(played, now), pieces(streaks(data, ACROSS, **options), now)
        np.testing.assert_equal(triangles(ours), triangles(jumped))
        if now == 1:
            assert 0 < statistics(ours)["Steps"] < statistics(jumped)["Steps"]
    played.StepSize = 0.05
    np.testing.assert_equal(
        triangles(pieces(played, 1)),
        triangles(pieces(streaks(data, ACROSS, StepSize=0.05, **options), 1)),
    )


def test_playing_asks_for_no_earlier_step_again(tmp_path):
    log = tmp_path / "log"
    sheet = streaks(source({**SWIRLING, "log": str(log)}), ACROSS)
    sheet.UpdatePipeline(0.5)
    log.unlink()
    sheet.UpdatePipeline(1)
    assert {json.loads(line)[1] for line in log.read_text().splitlines()} <= {0.5, 1}


@pytest.mark.parametrize(
    ("curve", "options", "parts"),
    [
        ([], {}, ["degenerate"]),
        ([[0.5] * 3] * 3, {}, ["degenerate", "Streaklines"]),
        ([[0.5] * 3, [np.nan] * 3], {}, ["not finite"]),
        (ACROSS, {"ReleaseInterval": 1e-12}, ["ReleaseInterval", "MaximumParticles"]),
        (ACROSS, {"MaximumEdgeLength": -1}, ["MaximumEdgeLength"]),
        (ACROSS, {"MaximumParticles": 0}, ["MaximumParticles"]),
        (ACROSS, {"StartOffset": 3}, ["from 0 to 1"]),
    ],
)
def test_bad_input(curve, options, parts):
    with error(*parts):
        assert_empty(streaks(source(SWIRLING), curve, **options), 1)
