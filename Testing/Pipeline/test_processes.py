"""What needs a process of its own: being killed, running out of disk, another locale."""

import pickle
import subprocess

import pytest
from inputs import SWIRL, scattered, source, spec
from outputs import assert_holds, pathlines
from paraview import simple
from processes import limit_file_size, run_script

OLD = spec(velocity=SWIRL, times=[0, 1])
NEW = spec((60, 60, 60), "vec(1, 2, t)", times=[0, 1, 2, 3])


@pytest.mark.parametrize("ranks", [1, 3])
def test_an_interrupted_overwrite_leaves_the_old_store_whole(path, ranks):
    simple.SaveData(str(path), source(OLD))
    folder = path.with_name("run_blocklets")
    before = set(folder.iterdir())
    script = f"SaveData('run.blocklets', source({ {**NEW, 'kill_at': 3}!r}))"
    assert run_script(path.parent, script, ranks, check=False).returncode != 0
    left_over = set(folder.iterdir()) - before
    assert left_over
    assert_holds(simple.OpenDataFile(str(path)), OLD, 1)

    simple.SaveData(str(path), source(NEW))
    assert not left_over & set(folder.iterdir())


@pytest.mark.parametrize("ranks", [1, 3])
def test_a_disk_that_takes_no_more(path, ranks):
    """A limit on file size stands in for a full disk: writes come up short, and then fail."""
    simple.SaveData(str(path), source(OLD))
    before = sorted(path.with_name("run_blocklets").iterdir())
    big = spec((100, 100, 100), "vec(x, y, z)")
    script = (
        "with error('Cannot write', 'run_blocklets', 'File too large'):\n"
        f"    SaveData('run.blocklets', source({big!r}))\n"
        "print('reported')"
    )
    done = run_script(path.parent, script, ranks, check=False, preexec_fn=limit_file_size)
    assert "reported" in done.stdout, done.stderr
    assert sorted(path.with_name("run_blocklets").iterdir()) == before
    assert_holds(simple.OpenDataFile(str(path)), OLD, 1)


def test_a_locale_with_a_decimal_comma(tmp_path):
    made = subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", tmp_path / "de_DE.UTF-8"])
    if made.returncode != 0:
        pytest.skip("localedef cannot make a German locale")
    field = {**OLD, "times": [0.25, 1.5]}
    script = f"""
import locale
flow = source({field!r})
locale.setlocale(locale.LC_ALL, "de_DE.UTF-8")
assert locale.localeconv()["decimal_point"] == ","
lossy = stored(Path("z.blocklets"), flow, Compression="ZFP", ArrayTolerances=["Velocity", "0.001"])
assert_holds(lossy, {field!r}, 1.5, tolerance=0.001)
traced = pathlines(stored(Path("a.blocklets"), flow), scattered(5), StepSize=0.01)
with error("from 0.25 to 1.5"):
    assert_empty(SluicePathlines(Input=flow, StartOffset=9.5))
Path("results").write_bytes(pickle.dumps(traced))
"""
    run_script(tmp_path, script, check=False, prefix=["env", f"LOCPATH={tmp_path}"])
    traced = pickle.loads((tmp_path / "results").read_bytes())
    traced.assert_identical(pathlines(source(field), scattered(5), StepSize=0.01))


def test_a_full_disk_leaves_the_old_trajectories(tmp_path):
    (tmp_path / "paths.nc").write_bytes(b"old")
    script = f"""
paths = SluicePathlines(Input=source({OLD!r}), SeedSource=seeds(scattered(500)), StepSize=5e-4)
with error("paths.nc"):
    SaveData("paths.nc", paths)
"""
    run_script(tmp_path, script, preexec_fn=limit_file_size)
    assert {file.name for file in tmp_path.iterdir()} == {"paths.nc", "script.py"}
    assert (tmp_path / "paths.nc").read_bytes() == b"old"
