"""Both example simulations run the example script, and its results are right."""

import numpy as np
import pytest
from harness import ROOT, STRESS
from outputs import image, pieces
from paraview import simple
from particles import gathered
from processes import build_example, launcher, mpi, run

FOLDER = ROOT / "Examples/Catalyst"
STEPS, END = 40, 5
RANK_COUNTS = [1, 2, 4] if STRESS else [2]


@pytest.fixture(scope="module")
def solver(tmp_path_factory):
    mpi(1)
    return build_example("Catalyst", tmp_path_factory.mktemp("solver")) / "vortex_street"


def assert_live_equals_stored(extracts):
    def written(name, time):
        return pieces(simple.OpenDataFile(str(extracts / name)), time)

    flow = simple.OpenDataFile(str(extracts / "flow.blocklets"))
    assert list(flow.TimestepValues) == [step / 8 for step in range(STEPS + 1)]
    rake = simple.Line(Point1=[3, 2.2, 0], Point2=[3, 3.8, 0], Resolution=39)
    seeded = {"Input": flow, "SeedSource": rake}
    for name, tracer in {
        "paths": simple.SluicePathlines(RecordEvery=10, **seeded),
        "arrivals": simple.SluiceSourceDestination(DestinationBounds=[5, 6, 3, 6, 0, 0], **seeded),
        "dye": simple.SluiceStreakSurface(ReleaseInterval=1 / 32, Duration=12, **seeded),
    }.items():
        wanted = np.unique(gathered(pieces(tracer, END))["points"], axis=0)
        found = np.unique(gathered(written(f"{name}.lodparticles", END))["points"], axis=0)
        assert len(wanted) > 150
        np.testing.assert_equal(found, wanted)

    ftle = simple.SluiceFTLE(Input=flow, Duration=2, SampleDimensions=[181, 61, 1])
    assert list(simple.OpenDataFile(str(extracts / "ftle.patches")).TimestepValues) == [0, 2]
    for start in (0, 2):
        np.testing.assert_equal(image(written("ftle.patches", start)), image(pieces(ftle, start)))
    return flow


@pytest.mark.parametrize("ranks", RANK_COUNTS)
def test_the_solver(tmp_path, solver, ranks):
    run([*mpi(ranks), solver, FOLDER / "pipeline.py", STEPS, 16], tmp_path, quiet=True)
    assert_live_equals_stored(tmp_path / "extracts")


@pytest.mark.parametrize("ranks", RANK_COUNTS)
def test_the_python_simulation(tmp_path, ranks):
    command = [*launcher(ranks, True), FOLDER / "simulation.py", FOLDER / "pipeline.py", STEPS]
    run(command, tmp_path, quiet=True)
    assert_live_equals_stored(tmp_path / "extracts")


def test_the_solver_sheds_vortices(tmp_path, solver):
    """At a Reynolds number of 150, the Strouhal number is near 0.18, and higher in a channel."""
    script = (FOLDER / "pipeline.py").read_text().split("rake =")[0] + (
        "simple.CreateExtractor('SluiceBlocklets', flow).Writer.FileName = 'flow.blocklets'\n"
        "options = catalyst.Options()\n"
        "options.GlobalTrigger.Frequency = 2"
    )
    (tmp_path / "store.py").write_text(script)
    run([*mpi(1), solver, "store.py", 400, 16], tmp_path, quiet=True)
    flow = simple.OpenDataFile(str(next(tmp_path.rglob("flow.blocklets"))))
    flow.Resolution, flow.Region = "Full", [112, 112, 48, 48, 0, 0]
    times = np.array(flow.TimestepValues)[100:]
    across = np.array([pieces(flow, time)[0]["point"]["Velocity"][0, 1] for time in times])
    rises = times[1:][(across[:-1] < 0) & (across[1:] >= 0)]
    assert across.max() > 0.3 and 0.17 < 1 / np.diff(rises).mean() < 0.24
