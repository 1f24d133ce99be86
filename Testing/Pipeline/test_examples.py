"""The examples run, and do what they say."""

import importlib.util
import json
import os
import re
import shlex
from pathlib import Path

import foam
import numpy as np
import pytest
from harness import BUILD, ROOT, real_data
from inputs import SWIRL, save_series, source, spec
from paraview import simple
from particles import shown
from pictures import coloured_pixels
from processes import XVFB, launcher, run


@pytest.fixture(autouse=True)
def with_the_python_package(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(BUILD / "lib/sluice/python"))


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


def test_droplets_land_on_the_patches(tmp_path):
    case = foam.solve_pitz_daily(tmp_path / "solved", 40)
    said = run([*XVFB, *launcher(), ROOT / "Examples/droplets.py", case / "case.foam"], tmp_path)
    counts = {name: int(count) for name, count in re.findall(r"^(.*): (\d+)$", said, re.M)}
    assert sum(counts.values()) == 88 and counts["outlet"] > 20 and counts["upperWall"] > 0
    assert coloured_pixels(tmp_path / "droplets.png") > 10000


def test_a_release_disperses_on_real_currents(tmp_path):
    files = sorted(Path(real_data("models/globcurrent")).glob("*.nc"))
    said = run([*XVFB, *launcher(), ROOT / "Examples/dispersal.py", *files], tmp_path)
    assert 1000 < int(re.search(r"(\d+) particles are still", said)[1]) <= 20_000
    assert coloured_pixels(tmp_path / "dispersal.png") > 10000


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


@pytest.mark.parametrize("ranks", [1, 3])
def test_store_and_trace(tmp_path, ranks):
    save_series(tmp_path, spec(velocity=SWIRL, times=[0, 1, 2]))
    script = ROOT / "Examples/store_and_trace.py"
    run([*launcher(ranks), script, "run.pvd", "run.blocklets", "paths.pvtp"], tmp_path)
    paths = simple.OpenDataFile(str(tmp_path / "paths.pvtp"))
    paths.UpdatePipeline()
    assert paths.GetDataInformation().GetNumberOfCells() == 50
    assert paths.PointData["IntegrationTime"].GetRange() == (0, 2)


def test_particles_are_refined_while_their_radius_shrinks(tmp_path):
    said = run([*XVFB, *launcher(), ROOT / "Examples/progressive_particles.py"], tmp_path)
    counts, radii = np.array(re.findall(r"(\d+) particles of radius ([\d.]+)", said), float).T
    assert (np.diff(counts) > 0).all() and counts[-1] == 200_000
    assert (np.diff(radii) < 0).all() and radii[-1] == 0.004
    assert all(coloured_pixels(tmp_path / f"level_{level}.png") > 3000 for level in (1, 7))


SRUN = """#!/bin/bash
while [[ $1 == --* ]]; do shift; done
if [[ $1 == pvbatch ]]; then {pvbatch} "${{@:2}}" && find "$SLURM_TMPDIR" -type f; else "$@"; fi
"""


def test_the_slurm_script_with_a_mock_srun(tmp_path):
    simple.SaveData(str(tmp_path / "run.blocklets"), source(spec(velocity=SWIRL, times=[0, 1])))
    scratch, srun = tmp_path / "node local", tmp_path / "srun"
    scratch.mkdir()
    srun.write_text(SRUN.format(pvbatch=shlex.join(launcher(2))))
    srun.chmod(0o755)
    job = {"SLURM_JOB_ID": "7", "SLURM_JOB_NUM_NODES": "1", "SLURM_CPUS_PER_TASK": "1"}
    job.update(SLURM_TMPDIR=str(scratch), PATH=f"{tmp_path}:{os.environ['PATH']}")
    files = tmp_path / "run.blocklets", tmp_path / "paths.lodparticles"
    said = run(
        ["bash", "trace.sbatch", *files, 50], ROOT / "Examples/Cluster", env={**os.environ, **job}
    )
    assert f"{scratch}/sluice-7/" in said and not list(scratch.iterdir())
    assert shown(simple.OpenDataFile(str(files[1])))[0]["IntegrationTime"].max() == 1


def test_the_notebook_runs(tmp_path):
    """./dev compat runs it in Jupyter. Here its cells run in ParaView's Python."""
    pytest.importorskip("xarray")
    cells = json.loads((ROOT / "Examples/trajectories.ipynb").read_text())["cells"]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    (tmp_path / "cells.py").write_text("\n".join([*code, "print(paths)"]))
    assert "30 reached the duration" in run([*launcher(), "cells.py"], tmp_path)
