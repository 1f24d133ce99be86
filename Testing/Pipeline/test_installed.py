"""Installations and the Debian package run the main job by themselves.

With SLUICE_TEST_CLONE set, they come from a clone that is built and then deleted.
"""

import os
import shutil

import pytest
from harness import BUILD, ROOT
from inputs import SWIRL, save_series, spec
from processes import build_example, launcher, leave_mpi, run

JOB = """
from paraview.simple import *
import sluice.vtkSluiceFilters
flow = OpenDataFile("run.blocklets")
flow.UpdatePipeline()
paths = SluicePathlines(flow)
SaveData("paths.lodparticles", paths)
print(paths.GetDataInformation().GetNumberOfCells(), sluice.__file__)
print(open("/proc/self/maps").read())
"""


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A folder with an installation that has since been moved, and a package if this is Debian."""
    folder = tmp_path_factory.mktemp("made")
    packs = shutil.which("dpkg-shlibdeps") and os.environ["SLUICE_PVPYTHON"].startswith("/usr/")
    if "SLUICE_TEST_CLONE" in os.environ:
        run(["git", "clone", ROOT.as_uri(), "clone"], folder)
        run(["./dev", "install", folder / "first"], folder / "clone", timeout=1500)
        if packs:
            shutil.copy(run(["./dev", "package"], folder / "clone").splitlines()[-1], folder)
        shutil.rmtree(folder / "clone")
    else:
        run(["cmake", "--install", BUILD, "--prefix", "first"], folder)
        if packs:
            run(["cpack", "--config", BUILD / "CPackConfig.cmake"], folder)
    (folder / "first").rename(folder / "my prefix")
    return folder


def environment(**paths):
    leave_mpi()
    kept = {k: v for k, v in os.environ.items() if k not in ("PV_PLUGIN_PATH", "PYTHONPATH")}
    return {**kept, **{name: str(path) for name, path in paths.items()}}


def assert_main_job_runs(folder, prefix, **paths):
    save_series(folder, spec(velocity=SWIRL, times=[0, 1]))
    command = prefix / "bin/sluice"
    run([command, "convert", "run.pvd", "run.blocklets"], folder, env=environment())
    said = run([*launcher(), "-c", JOB], folder, quiet=True, env=environment(**paths))
    assert said.startswith(f"48 {prefix}/")
    assert str(ROOT) not in said and str(BUILD) not in said
    run([command, "verify", "paths.lodparticles"], folder, env=environment())


def test_an_installation(made, tmp_path):
    prefix = made / "my prefix"
    files = prefix / "lib/sluice"
    assert_main_job_runs(
        tmp_path, prefix, PV_PLUGIN_PATH=files / "Sluice", PYTHONPATH=files / "python"
    )
    assert not list(prefix.rglob("*.a"))


def test_the_debian_package(made, tmp_path):
    if not (package := next(made.glob("*.deb"), None)):
        pytest.skip("this is not Debian's ParaView")
    needs = run(["dpkg-deb", "--field", package, "Depends"], tmp_path)
    assert all(name in needs for name in ("python3-paraview", "libzfp", "libhwy"))
    run(["dpkg-deb", "--extract", package, "."], tmp_path)
    # These two are where ParaView and Python look by themselves, once the package is installed.
    usr = tmp_path / "usr"
    paths = {"PV_PLUGIN_PATH": usr / "bin/plugins", "PYTHONPATH": usr / "lib/python3/dist-packages"}
    assert_main_job_runs(tmp_path, usr, **paths)


def test_a_program_writes_through_the_library_and_python_traces(made, tmp_path):
    prefix = made / "my prefix"
    build_example("Library", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run([tmp_path / "write_steps"], tmp_path, quiet=True, env=environment())
    script, modules = ROOT / "Examples/Library/trace_steps.py", prefix / "lib/sluice/python"
    said = run([*launcher(), script], tmp_path, quiet=True, env=environment(PYTHONPATH=modules))
    assert said == "The first ends at (3, 3, 3)\n"
