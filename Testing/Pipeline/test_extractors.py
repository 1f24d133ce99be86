"""The three extractors and live tracers, in Catalyst runs of other processes."""

import numpy as np
import paraview
import pytest
import simulated
from harness import BUILD
from inputs import SWIRL, source, spec
from outputs import assert_holds, pathlines, pieces
from paraview import simple
from particles import gathered
from processes import complaints, launcher

FIELD = spec(velocity=SWIRL, origin=[0.1, -0.3, 0], cell={"Heat": "i + 20 * j + 400 * k + t"})
ALL_THREE = """
probes = ProgrammableFilter(Input=flow, OutputDataSetType="vtkPolyData", Script='''
import numpy as np
output.Points = np.full((1, 3), inputs[0].GetInformation().Get(output.DATA_TIME_STEP()))
''')
extract("SluiceBlocklets", flow, FileName="run.blocklets", Append={append})
extract("SluicePatches", flow, FileName="run.patches", Append={append}, Arrays=["Velocity"])
extract("SluiceParticles", probes, FileName="run.lodparticles", Append={append})
"""


def simulate(folder, times, script, ranks=1, field=FIELD, **options):
    """Returns what the run complained of. It must reach its end whatever happens."""
    run = simulated.start(folder, launcher(ranks, True), field, times, script, **options)
    said, errors = run.communicate(timeout=300)
    assert run.returncode == 0 and "finished" in said, said + errors
    return complaints(errors)


def opened(folder):
    return [
        simple.OpenDataFile(str(folder / f"run.{kind}"))
        for kind in ("blocklets", "patches", "lodparticles")
    ]


def assert_steps(readers, fields):
    """`fields` has the one that is stored at each time."""
    blocklets, patches, particles = readers
    for reader in readers:
        assert np.ravel(reader.TimestepValues).tolist() == list(fields)
    for time, field in fields.items():
        assert_holds(blocklets, field, time)
        assert_holds(patches, {**field, "cell": {}}, time)
        assert (gathered(pieces(particles, time))["points"] == time).all()


def assert_paths_from_the_rake(folder):
    rake = np.linspace([0.25, 0, 0.25], [1, 0.5, 0.75], 5)
    later = pathlines(source({**FIELD, "times": [0, 0.5, 1]}), rake)
    wanted = np.concatenate([curve["points"] for curve in later.curves])
    found = gathered(pieces(simple.OpenDataFile(str(folder / "paths.lodparticles")), 1))
    np.testing.assert_allclose(found["points"], wanted[np.lexsort(wanted.T)], atol=1e-12)


@pytest.mark.parametrize(("ranks", "ghosts"), [(1, 0), (4, 0), (4, 1)])
def test_pieces_on_one_lattice_are_one_grid(tmp_path, ranks, ghosts):
    script = ALL_THREE.format(append=False) + (
        "rake = Line(Point1=[0.25, 0, 0.25], Point2=[1, 0.5, 0.75], Resolution=4)\n"
        "paths = SluicePathlines(Input=flow, SeedSource=rake, Live=True)\n"
        "extract('SluiceParticles', paths, FileName='paths.lodparticles')"
    )
    assert simulate(tmp_path, [0, 0, 0.5, 0.5, 1], script, ranks, ghosts=ghosts) == ""
    readers = opened(tmp_path)
    assert_steps(readers, dict.fromkeys([0, 0.5, 1], FIELD))
    assert pieces(readers[0])[0]["bounds"] == pytest.approx([0.1, 1.1, -0.3, 0.7, 0, 1])
    assert_paths_from_the_rake(tmp_path)


def test_advance_shows_a_tracer_the_steps_that_are_not_written(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "lib/sluice/python"))
    script = (
        "import sluice\n"
        "rake = Line(Point1=[0.25, 0, 0.25], Point2=[1, 0.5, 0.75], Resolution=4)\n"
        "paths = SluicePathlines(Input=flow, SeedSource=rake, Live=True)\n"
        "extract('SluiceParticles', paths, FileName='paths.lodparticles').Trigger.Frequency = 2\n"
        "def catalyst_execute(info): sluice.advance(paths, info.time)"
    )
    assert simulate(tmp_path, [0, 0.5, 1], script, 2) == ""
    assert_paths_from_the_rake(tmp_path)


def test_another_paraview_follows_the_run(tmp_path):
    times, script = [0, 0.5, 1], ALL_THREE.format(append=False)
    with simulated.start(tmp_path, launcher(2, True), FIELD, times, script, pause=True) as run:
        for count in (1, 2, 3):
            assert run.stdout.readline() == "step\n"
            if count == 1:
                readers = opened(tmp_path)
            for reader in readers:
                simple.ReloadFiles(reader)
            assert_steps(readers, dict.fromkeys(times[:count], FIELD))
            print(file=run.stdin, flush=True)
        assert [complaints(text) for text in run.communicate(timeout=60)] == ["finished", ""]


def test_a_restart_is_refused_without_append_and_replaces_later_steps_with_it(tmp_path):
    again = {**FIELD, "point": {"Velocity": f"2 * {SWIRL}"}}
    assert simulate(tmp_path, [0, 1, 2, 3], ALL_THREE.format(append=False)) == ""

    errors = simulate(tmp_path, [1, 1.5], ALL_THREE.format(append=False), 2, again)
    for kind in ("blocklets", "patches", "lodparticles"):
        assert any(f"run.{kind}" in line and "Append" in line for line in errors.splitlines())
    assert_steps(opened(tmp_path), dict.fromkeys([0, 1, 2, 3], FIELD))

    said = simulate(tmp_path, [1, 1.5], ALL_THREE.format(append=True), 2, again)
    assert said.count("The restart replaces 3 steps") == 3 and "ERR" not in said
    assert_steps(opened(tmp_path), {0: FIELD, 1: again, 1.5: again})


@pytest.mark.skipif(paraview.__version__ >= "6", reason="its bridge lets no time go back")
@pytest.mark.parametrize(("append", "kept"), [(False, [0, 1, 2, 3]), (True, [0, 0.5, 3])])
def test_time_that_goes_back_within_a_run(tmp_path, append, kept):
    errors = simulate(tmp_path, [0, 1, 2, 0.5, 3], ALL_THREE.format(append=append))
    assert errors.count("Time has gone back to 0.5") == (0 if append else 3)
    assert_steps(opened(tmp_path), dict.fromkeys(kept, FIELD))


def test_failures_leave_the_simulation_running(tmp_path):
    (tmp_path / "file").touch()
    script = (
        "extract('SluiceBlocklets', flow, FileName='file/run.blocklets')\n"
        "extract('SluiceBlocklets', flow, FileName='run.blocklets', Arrays=['Velocity'])\n"
        "paths = SluicePathlines(Input=flow)\n"
        "def catalyst_execute(info): paths.UpdatePipeline(info.time)"
    )
    lacking = {**FIELD, "point": {"Velocity": f"None if t == 1 else {SWIRL}"}}
    errors = simulate(tmp_path, [0, 1, 2], script, 2, lacking)
    for said in ("file/run", "Turn Live on", 'no numeric array called "Velocity"'):
        assert said in errors
    assert list(simple.OpenDataFile(str(tmp_path / "run.blocklets")).TimestepValues) == [0, 2]
