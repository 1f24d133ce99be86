"""sluice.update and sluice.save raise, wherever a script runs."""

import os
import subprocess
from pathlib import Path

import pytest
from harness import BUILD
from processes import launcher, mpi
from servers import free_port

SCRIPT = '''
import os, sys
import sluice
from paraview import simple
from vtkmodules.vtkParallelCore import vtkMultiProcessController

if sys.argv[1:]:
    simple.Connect("127.0.0.1", int(sys.argv[1]))
LAST_RANK_FAILS = """
from vtkmodules.vtkParallelCore import vtkMultiProcessController
world = vtkMultiProcessController.GetGlobalController()
if world.GetLocalProcessId() == world.GetNumberOfProcesses() - 1:
    raise ValueError("No such value")
"""


def raises(part, call, *arguments, **properties):
    try:
        call(*arguments, **properties)
    except sluice.Error as failure:
        assert part in str(failure), failure
    else:
        raise AssertionError(f"no error with {part}")


def main():
    world = vtkMultiProcessController.GetGlobalController()
    sphere = simple.Sphere()
    sluice.save("good.pvtp", sphere, DataMode="Binary")
    sluice.save("good.lodparticles", sphere)
    sluice.save("copy.pvtp", simple.OpenDataFile("good.lodparticles"), DataMode="Binary")
    copy = simple.OpenDataFile("copy.pvtp")
    sluice.update(copy)
    assert copy.PointData.keys() == ["Normals"]
    before = [os.stat(name).st_mtime_ns for name in ("good.pvtp", "good.lodparticles")]

    tracer = simple.SluiceStreamlines(Input=simple.Wavelet(), Vectors=["POINTS", "Wind"])
    failing = simple.Transform(Input=simple.ProgrammableSource(Script=LAST_RANK_FAILS))
    for proxy, part in ((tracer, "Wind"), (failing, "No such value")):
        proxy.UpdatePipeline()
        raises(part, sluice.update, proxy)
        raises(part, sluice.save, "good.pvtp", proxy)
        raises(part, sluice.save, "good.lodparticles", proxy)
    assert before == [os.stat(name).st_mtime_ns for name in ("good.pvtp", "good.lodparticles")]

    raises("", sluice.save, "good.pvtp/a.csv", sphere)
    raises("Not a directory", sluice.save, "good.pvtp/a.lodparticles", sphere)
    raises("no writer", sluice.save, "a.unknown", sphere)
    raises("no property Tolerance", sluice.save, "a.lodparticles", sphere, Tolerance=1)
    sluice.update(sphere)
    open(f"passed{world.GetLocalProcessId()}", "w").close()
    world.Barrier() if SYMMETRIC else None
    sluice.update(tracer)


main()
'''


@pytest.fixture
def assert_raises(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "lib/sluice/python"))

    def run(command, *arguments, scripts=1):
        (tmp_path / "job.py").write_text(f"SYMMETRIC = {scripts > 1}" + SCRIPT)
        command = [*command, "job.py", *arguments]
        done = subprocess.run(command, cwd=tmp_path, text=True, capture_output=True, timeout=200)
        assert len(list(tmp_path.glob("passed*"))) == scripts, done.stderr[-3000:]
        assert done.returncode != 0

    return run


def test_in_pvpython(assert_raises):
    assert_raises(launcher())


@pytest.mark.parametrize("symmetric", [False, True])
def test_in_pvbatch(assert_raises, symmetric):
    assert_raises(launcher(2, symmetric), scripts=2 if symmetric else 1)


def test_with_a_server(assert_raises, tmp_path):
    port, program = free_port(), Path(os.environ["SLUICE_PVPYTHON"]).with_name("pvserver")
    command = [*mpi(2), program, f"--server-port={port}", "--disable-xdisplay-test"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, cwd=tmp_path, **pipes) as server:
        try:
            assert any("Accepting connection" in line for line in server.stdout)
            assert_raises(launcher(), str(port))
        finally:
            server.terminate()
