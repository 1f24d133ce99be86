"""A client and a pvserver of two ranks, on loopback."""

import os
import subprocess
from pathlib import Path

import numpy as np
from inputs import DRIFT, source, spec
from outputs import assert_holds
from paraview import simple
from particles import default_paths, shown
from pictures import coloured_pixels
from processes import XVFB, launcher, mpi, run
from servers import free_port

FIELD = spec(velocity=DRIFT, times=[0, 1, 2])
CLIENT = """
from paraview.simple import *
Connect("127.0.0.1", {port})
flow = OpenDataFile({folder!r} + "/run.blocklets")
flow.UpdatePipeline()
assert "17 x 17 x 17" in flow.GetPropertyValue("Summary")
SaveData({folder!r} + "/copy.patches", flow)
for tracer in (SluiceStreakSurface, SluiceSourceDestination, SluiceFTLE, SluicePathlines):
    traced = tracer(Input=flow)
    traced.UpdatePipeline(1)
    assert traced.GetDataInformation().GetNumberOfCells() > 0
SaveData({folder!r} + "/paths.lodparticles", traced)
large = OpenDataFile({folder!r} + "/large.blocklets")
Show(large)
Render()
contour = Contour(Input=large, ContourBy=["POINTS", "f"], Isosurfaces=[500])
Show(contour)
large.MemoryBudget = 512
Render()
assert contour.GetDataInformation().GetNumberOfCells() == 8
assert large.GetDataInformation().GetNumberOfCells() == 35**3
assert large.PointData["f"].GetRange() == (0, 1000)
assert servermanager.Fetch(large).GetSpacing()[0] < 1.01 / 70
Show(traced)
Render()
SaveScreenshot("paths.png")
"""


def test_the_main_job(tmp_path, path):
    simple.SaveData(str(path), source(FIELD))
    peak = spec((71, 71, 71), point={"f": "where((i == 33) & (j == 41) & (k == 27), 1000.0, 0)"})
    simple.SaveData(str(tmp_path / "large.blocklets"), source(peak))
    port, program = free_port(), Path(os.environ["SLUICE_PVPYTHON"]).with_name("pvserver")
    command = [*mpi(2), program, f"--server-port={port}", "--disable-xdisplay-test"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **pipes) as server:
        try:
            assert any("Accepting connection" in line for line in server.stdout)
            script = CLIENT.format(port=port, folder=str(tmp_path))
            run([*XVFB, *launcher(), "-c", script], tmp_path, quiet=True)
            assert "ERR|" not in server.communicate(timeout=60)[0]
        finally:
            server.terminate()
    assert coloured_pixels(tmp_path / "paths.png") > 1000
    assert_holds(simple.OpenDataFile(str(tmp_path / "copy.patches")), FIELD, 2)
    wanted = default_paths(simple.OpenDataFile(str(path)))
    found = shown(simple.OpenDataFile(str(tmp_path / "paths.lodparticles")))[0]
    np.testing.assert_equal(found["points"], wanted["points"])
