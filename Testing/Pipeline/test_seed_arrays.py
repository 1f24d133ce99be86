"""What particles inherit from their seeds: ids, arrays and times of release."""

import numpy as np
import pytest
from harness import error, one_warning
from inputs import seeds, source, spec
from outputs import assert_empty, result
from paraview import simple
from physics import OUT_OF_TIME, traced
from pytest import approx

START = np.column_stack([np.full(7, 0.5), np.linspace(0.9, 0.1, 7), np.full(7, 0.5)])


def eastward(times=(0, 1, 2, 4)):
    return source(spec(velocity="vec(0.1, 0, 0)", times=list(times)))


@pytest.mark.ranks
def test_curves_and_ends_have_ids_and_the_seeds_arrays():
    arrays = {"Tag": 2**60 + np.arange(7), "Pair": START[:, :2], "Steps": np.zeros(7)}
    found = traced(eastward(), START, arrays, ReleaseCount=2, ReleaseInterval=1)
    assert found.ends["ParticleId"].tolist() == list(range(14))
    np.testing.assert_equal(found.ends["SeedPosition"], START.repeat(2, 0))
    np.testing.assert_equal(found.ends["Tag"], arrays["Tag"].repeat(2))
    np.testing.assert_equal(found.ends["Pair"], arrays["Pair"].repeat(2, 0))
    assert found.ends["Steps"].min() > 0
    for number, curve in enumerate(found.curves):
        assert set(curve["ParticleId"]) == {number} and curve["ReleaseTime"] == number % 2
        assert curve["Tag"] == 2**60 + number // 2


def test_an_array_that_only_some_blocks_have_is_nan_in_the_others():
    blocks = simple.GroupDatasets(Input=[seeds(START[:1], Size=[3]), seeds(START[1:2])])
    tracer = simple.SluicePathlines(Input=eastward(), SeedSource=blocks)
    np.testing.assert_equal(np.sort(result(tracer).ends["Size"]), [3, np.nan])


@pytest.mark.ranks
@pytest.mark.parametrize("direction", ["Forward", "Backward"])
def test_each_seed_is_released_at_its_own_time(direction):
    times = np.array([3.5, 0.5, 1, 2.25, 0.75, 3, 2])
    options = {"ReleaseTimeArray": "When", "Direction": direction}
    found = traced(eastward(), START, {"When": times}, **options).ends
    travelled = 4 - times if direction == "Forward" else -times
    assert found["points"][:, 0] == approx(0.5 + 0.1 * travelled)
    np.testing.assert_equal(found["ReleaseTime"], times)


def test_further_releases_follow_each_seeds_own():
    options = {"ReleaseTimeArray": "When", "ReleaseCount": 2, "ReleaseInterval": 0.5, "Duration": 1}
    found = traced(eastward([]), START[:2], {"When": [-7, 30]}, **options).ends
    assert found["ReleaseTime"].tolist() == [-7, -6.5, 30, 30.5]
    assert found["points"][:, 0] == approx(0.6)


@pytest.mark.parametrize("outside", [-1, 5])
def test_a_seed_whose_time_is_outside_the_data_does_not_move(outside):
    with one_warning("ReleaseTimeArray", outside, "do not move"):
        found = traced(eastward(), START[:2], {"When": [outside, 3]}, ReleaseTimeArray="When").ends
    assert found["points"][:, 0] == approx([0.5, 0.6])
    assert set(found["ReasonForTermination"]) == {OUT_OF_TIME}


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"ReleaseTimeArray": "Then"}, ["ReleaseTimeArray", "Then", "When"]),
        ({"ReleaseTimeArray": "When"}, ["ReleaseTimeArray", "seed 1", "nan"]),
        ({"ReleaseTimeArray": "When", "StartOffset": 1}, ["ReleaseTimeArray", "StartOffset"]),
    ],
)
def test_times_that_cannot_be_used(options, words):
    start = seeds(START[:2], When=[1, np.nan])
    with error(*words):
        assert_empty(simple.SluicePathlines(Input=eastward(), SeedSource=start, **options))
