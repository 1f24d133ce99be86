"""An abort on one rank ends the work on all, and the next update works."""

import itertools
from contextlib import contextmanager

import pytest
from harness import RANKS
from inputs import SWIRL, seeds, source, spec
from outputs import assert_empty, pieces
from paraview import simple

pytestmark = pytest.mark.ranks

TIMES = list(range(12))


@contextmanager
def aborted_midway(proxy):
    """On rank 0 alone, at the third report of progress."""
    algorithm, reports = proxy.GetClientSideObject(), itertools.count(1)
    observer = algorithm.AddObserver(
        "ProgressEvent", lambda *_: next(reports) == 3 and algorithm.SetAbortExecute(1)
    )
    yield
    algorithm.RemoveObserver(observer)
    assert next(reports) > 3


@pytest.mark.parametrize(
    ("name", "ending"),
    [("Blocklet", "blocklets"), ("Particle", "lodparticles"), ("Patch", "patches")],
)
def test_a_writer_leaves_the_old_data(tmp_path, name, ending):
    path = str(tmp_path / f"run.{ending}")
    simple.SaveData(path, source(spec(velocity=SWIRL, times=[7, 8])))
    slow = source(spec(velocity=SWIRL, times=TIMES))
    slow.Script += "\nimport time; time.sleep(0.03)"
    writer = getattr(simple, f"Sluice{name}Writer")(Input=slow, FileName=path)
    with aborted_midway(writer):
        writer.UpdatePipeline()
    old = simple.OpenDataFile(path)
    assert list(old.TimestepValues) == [7, 8]
    assert sum(piece["count"] for piece in pieces(old, 8)) >= 17**3
    writer.UpdatePipeline()
    assert list(simple.OpenDataFile(path).TimestepValues) == TIMES


@pytest.mark.parametrize("name", ["FTLE", "StreakSurface"])
def test_an_analysis_gives_nothing(flow, name):
    line = {"SeedSource": seeds([[0.2, y / 20, 0.3] for y in range(1, 4 * RANKS)])}
    analysis = getattr(simple, f"Sluice{name}")(
        Input=flow(spec(velocity=SWIRL, times=[0, 1, 2])),
        StepSize=1e-11,
        MaximumSteps=0,
        **({"Duration": 1} if name == "FTLE" else line),
    )
    with aborted_midway(analysis):
        assert_empty(analysis, 1)
    analysis.StepSize = 0
    assert sum(piece["count"] for piece in pieces(analysis, 1)) > 0
