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
import pyvista
import sluice
import xarray
from vtkmodules.vtkFiltersCore import vtkConvertToPolyhedra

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


@pytest.mark.parametrize("kind", ["hexahedra", "tetrahedra", "polyhedra", "alike"])
def test_a_mesh_from_pyvista_or_from_its_file(tmp_path, kind):
    mesh = pyvista.ImageData(dimensions=(9, 9, 9), origin=(-4, -4, -4)).cast_to_unstructured_grid()
    if kind != "hexahedra":
        mesh = mesh.triangulate()
    if kind == "alike":
        mesh.SetCells(int(pyvista.CellType.TETRA), mesh.GetCells())
    if kind == "polyhedra":
        convert = vtkConvertToPolyhedra()
        convert.SetInputData(mesh)
        convert.Update()
        mesh = pyvista.wrap(convert.GetOutput())
    mesh["U"] = np.cross([0, 0, 1], mesh.points)
    mesh.save(tmp_path / "mesh.vtu")
    run(tmp_path, "sluice", "convert", "mesh.vtu", "mesh.blocklets")
    for source in (mesh, tmp_path / "mesh.vtu", tmp_path / "mesh.blocklets"):
        paths = sluice.streamlines(source, [[2, 0, 0.5]], duration=np.pi)
        assert paths.end_points[0] == pytest.approx([-2, 0, 0.5], abs=1e-4)
