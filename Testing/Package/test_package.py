"""The package that pip or conda has installed, with no ParaView and outside the checkout."""

import itertools
import shutil
import subprocess
import sys
from pathlib import Path

import nbclient
import nbformat
import numpy as np
import pytest
import xarray

ROOT = Path(__file__).parents[2]
BESIDE = """
import {}, {}, {}
grid = pyvista.ImageData(dimensions=(9, 9, 9))
grid["U"] = grid.points * [0, 0, 0] + [1, 0, 0]
paths = sluice.streamlines(grid, [[1, 1, 1]], duration=2)
ended = float(paths.to_xarray().x[0, -1])
print(round(ended, 9), pyvista.wrap(paths.to_vtk()).n_lines)
"""


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, text=True, capture_output=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the notebook has run, and left its currents."""
    made = tmp_path_factory.mktemp("job")
    notebook = nbformat.read(ROOT / "Examples/trajectories.ipynb", 4)
    nbclient.execute(notebook, cwd=made)
    return made


def test_the_command_converts_and_traces(folder):
    assert shutil.which("sluice").startswith(sys.prefix)
    (folder / "seeds.csv").write_text("lon,lat,site\n3,33,west\n17,36,east\n")
    assert "Velocity" in run(folder, "sluice", "info", "currents.nc")
    run(folder, "sluice", "convert", "currents.nc", "currents.blocklets")
    assert "whole" in run(folder, "sluice", "verify", "currents.blocklets")
    job = ["--seeds", "seeds.csv", "--start", "2020-03-02", "--duration", "10d", "--every", "6h"]
    for name in ("nc", "blocklets"):
        said = run(folder, "sluice", "trace", f"currents.{name}", *job, "--out", f"of_{name}.nc")
        assert "2 reached the duration" in said
    paths = xarray.load_dataset(folder / "of_nc.nc")
    assert paths.lon.shape == (2, 41)
    assert paths.time[1, -1] == np.datetime64("2020-03-12")
    assert paths.site.values.tolist() == ["west", "east"]
    assert paths.identical(xarray.load_dataset(folder / "of_blocklets.nc"))


@pytest.mark.parametrize(
    "order", list(itertools.permutations(["sluice.tracing", "pyvista", "netCDF4"]))
)
def test_it_works_beside_others_in_any_order(tmp_path, order):
    assert run(tmp_path, sys.executable, "-c", BESIDE.format(*order)) == "3.0 1\n"
