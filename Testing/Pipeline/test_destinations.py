"""Source-destination queries."""

import numpy as np
import pytest
from harness import error, warning
from inputs import SWIRL, scattered, seeds, source, spec
from outputs import assert_empty, pathlines, result
from paraview import simple
from pytest import approx


def query(data, points, bounds, **options):
    return simple.SluiceSourceDestination(
        Input=data, SeedSource=seeds(points), DestinationBounds=bounds, **options
    )


@pytest.mark.parametrize("thickness", [0, 1e-9, 0.2])
def test_the_entry_is_exact_even_when_a_step_jumps_over_the_box(flow, thickness):
    data = flow(spec(velocity="vec(0.5 - y, x - 0.5, 0)", times=[0, 10]))
    start = [[0.8, 0.5, 0.5], [0.6, 0.5, 0.5], [0.8, 0.5, 0.9], [9, 9, 9]]
    traced = result(
        query(data, start, [0.4 - thickness, 0.4, 0.7, 1, 0, 0.6], StepSize=0.1, Duration=6)
    )
    assert list(traced.ends["ReasonForTermination"]) == [11, 7, 7, 10]
    assert traced.ends["points"][0] == approx([0.4, 0.5 + np.sqrt(0.08), 0.5], abs=1e-6)
    assert traced.ends["IntegrationTime"][0] == approx(np.arccos(-1 / 3), abs=1e-5)
    assert [curve["SeedIds"] for curve in traced.curves] == [0]
    np.testing.assert_equal(traced.curves[0]["points"][-1], traced.ends["points"][0])


@pytest.mark.ranks
def test_only_some_releases_arrive_in_time(flow):
    data = flow(spec(velocity="vec(0.25, 0, 0)", times=[0, 1, 4]))
    start = [[0.1, 0.5, 0.5], [0.75, 0.5, 0.5]]
    traced = result(query(data, start, [0.7, 0.8, 0, 1, 0, 1], ReleaseCount=3, ReleaseInterval=1))
    assert list(traced.ends["ReasonForTermination"]) == [11, 11, 8, 11, 11, 11]
    assert traced.ends["IntegrationTime"] == approx([2.4, 2.4, 2, 0, 0, 0])
    assert len(traced.curves) == 2


def test_the_box_is_in_world_axes_on_a_turned_image(flow):
    turn = [[0.6, -0.8, 0], [0.8, 0.6, 0], [0, 0, 1]]
    data = flow(spec(velocity="vec(0, 0.5, 0)", direction=turn, origin=[5, 0, 0], times=[0, 2]))
    traced = result(query(data, [[5, 0.2, 0.5]], [4.9, 5.1, 0.9, 0.9, 0, 1]))
    assert traced.ends["points"][0] == approx([5, 0.9, 0.5])
    assert traced.ends["ReasonForTermination"] == [11]


def test_it_finds_the_pathlines_that_pass_through_the_box(flow):
    data = flow(spec(point={"Velocity": SWIRL, "p": "x"}, times=[0, 0.5, 1]))
    options = {"StepSize": 1 / 512, "SampleArrays": ["p"]}
    everyone = pathlines(data, scattered(80), **options)
    traced = result(query(data, scattered(80), [0.6, 0.9, 0.1, 0.5, 0.1, 0.6], **options))
    inside = [
        ((c["points"] >= [0.6, 0.1, 0.1]) & (c["points"] <= [0.9, 0.5, 0.6])).all(axis=1)
        for c in everyone.curves
    ]
    assert list(traced.ends["ReasonForTermination"] == 11) == [flags.any() for flags in inside]
    assert len(traced.curves) > 5
    for curve in traced.curves:
        before = inside[curve["SeedIds"]].argmax()
        for name in ("points", "p"):
            np.testing.assert_equal(
                curve[name][:before], everyone.curves[curve["SeedIds"]][name][:before]
            )


def test_unset_and_half_inverted_bounds():
    data = source(spec(velocity=SWIRL, times=[0, 1]))
    with error("DestinationBounds", "in x and z only"):
        assert_empty(query(data, scattered(3), [1, 0, 0, 1, 1, 0]))
    with warning("DestinationBounds is not set"):
        traced = result(simple.SluiceSourceDestination(Input=data, SeedSource=seeds(scattered(3))))
    assert (traced.curves, list(traced.ends["ReasonForTermination"])) == ([], [8] * 3)
