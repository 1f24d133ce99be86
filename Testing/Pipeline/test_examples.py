"""The examples run, and do what they say."""

import importlib.util
import re
from pathlib import Path

import numpy as np
import pytest
from harness import ROOT, SWIRL, XVFB, launcher, real_data, run, run_script, source, spec
from paraview import simple
from particles import shown
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader


def coloured_pixels(path):
    """A colour bar alone has under 6,000."""
    picture = vtkPNGReader()
    picture.SetFileName(str(path))
    picture.Update()
    pixels = vtk_to_numpy(picture.GetOutput().GetPointData().GetScalars()).astype(int)
    return (np.ptp(pixels[:, :3], axis=1) > 60).sum()


def demo(folder, *arguments):
    """Returns the share of the store that it read."""
    said = run([*XVFB, *launcher(), ROOT / "Examples/demo.py", *arguments], folder)
    assert coloured_pixels(folder / "demo/demo.png") > 10000
    return float(re.search(r"\(([\d.]+)%\)", said)[1]) / 100


@pytest.mark.parametrize(
    "name", ["streak_surface", "ftle", "source_destination", "global_winds", "patch_focus"]
)
def test_an_analysis_makes_its_picture(tmp_path, name):
    if name == "global_winds" and not Path("/usr/share/ferret-vis/data").exists():
        pytest.skip("Debian's ferret-datasets is not installed")
    run([*XVFB, *launcher(), ROOT / f"Examples/{name}.py"], tmp_path)
    assert coloured_pixels(tmp_path / f"{name}.png") > 10000


def test_a_lammps_run_is_stored_and_queried(tmp_path):
    if not importlib.util.find_spec("lammps"):
        pytest.skip("LAMMPS's Python module is not installed")
    said = run([*XVFB, *launcher(), ROOT / "Examples/lammps_melt.py"], tmp_path)
    assert coloured_pixels(tmp_path / "lammps_melt.png") > 10000
    reader = simple.OpenDataFile(str(tmp_path / "melt.lodparticles"))
    assert list(reader.TimestepValues) == [0.5, 1, 1.5, 2]
    atoms = shown(reader, 2)[0]
    count, fastest = len(atoms["Id"]), (np.linalg.norm(atoms["Velocity"], axis=1) >= 3.5).sum()
    assert sorted(atoms["Id"]) == list(range(1, count + 1))
    assert f"A quarter: {count // 4} of" in said and f"The fastest: {fastest} of" in said


def test_the_demo_reads_little_of_its_flow(tmp_path):
    assert 0 < demo(tmp_path, "--cells", "80") < 0.05


@pytest.mark.parametrize("name", ["meshes/carotid.vtk", "meshes/cavity/case.foam"])
def test_the_demo_on_a_users_file(tmp_path, name):
    assert demo(tmp_path, real_data(name)) > 0


def series(folder):
    simple.SaveData(
        str(folder / "run.pvd"),
        source(spec(velocity=SWIRL, times=[0, 1, 2])),
        WriteTimeSteps=1,
        DataMode="Binary",
    )


@pytest.mark.parametrize("ranks", [1, 3])
def test_store_and_trace(tmp_path, ranks):
    series(tmp_path)
    script = ROOT / "Examples/store_and_trace.py"
    run([*launcher(ranks), script, "run.pvd", "run.blocklets", "paths.pvtp"], tmp_path)
    paths = simple.OpenDataFile(str(tmp_path / "paths.pvtp"))
    paths.UpdatePipeline()
    assert paths.GetDataInformation().GetNumberOfCells() == 50
    assert paths.PointData["IntegrationTime"].GetRange() == (0, 2)


def test_the_readme_example(tmp_path):
    series(tmp_path)
    example = re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1]
    run_script(tmp_path, example + "assert paths.GetDataInformation().GetNumberOfCells() > 0")
