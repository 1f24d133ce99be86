"""What the plugin takes of its process, as the system measures it: memory, addresses and names."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import error, messages
from inputs import SWIRL, scattered, source, spec, stored
from outputs import assert_empty, pathlines, pieces
from own_files import in_place, write_netcdf
from paraview import simple
from processes import leave_mpi, run_script

MEASURE = """
def mebibytes(key):
    return int(open("/proc/self/status").read().split(key + ":")[1].split()[0]) / 1024
"""


def test_address_space_follows_use(tmp_path):
    stored(tmp_path / "small.blocklets", source(spec((9, 9, 9), SWIRL, times=[0, 1])))
    script = """
import resource
points = seeds(scattered(2000))
def trace():
    flow = OpenDataFile("small.blocklets")
    paths = SluicePathlines(Input=flow, SeedSource=points, Threads=32)
    paths.UpdatePipeline()
    assert paths.GetDataInformation().GetNumberOfCells() > 1000
    return mebibytes("VmSize")
limit = int(mebibytes("VmSize") + 2048) << 20
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
sizes = [trace() for _ in range(12)]
print((sizes[-1] - sizes[1]) / 10)
"""
    done = run_script(tmp_path, MEASURE + script)
    assert done.stderr == "" and float(done.stdout) < 64


def limited(rank, mebibytes):
    """A script that leaves a rank so much more address space."""
    limit = f"""{MEASURE}
import resource, vtk
if vtk.vtkMultiProcessController.GetGlobalController().GetLocalProcessId() == {rank}:
    resource.setrlimit(resource.RLIMIT_AS, (int(mebibytes("VmSize") + {mebibytes}) << 20, -1))
"""
    return f"ProgrammableSource(Script={limit!r}).UpdatePipeline()\n"


def test_a_rank_that_runs_out_of_memory_while_seeds_are_dealt_fails_all(tmp_path):
    start = """
flow = source(spec(velocity=SWIRL))
many = Plane(Origin=[0, 0, 0], Point1=[1, 0, 0], Point2=[0, 1, 0], XResolution=1500)
many.YResolution = 999
for proxy in (flow, many):
    proxy.UpdatePipeline()
"""
    script = """
with error("memory"):
    assert_empty(SluiceStreamlines(Input=flow, SeedSource=many, Threads=1, MemoryBudget=1))
"""
    run_script(tmp_path, start + limited(1, 32) + script, ranks=2)


def test_curves_that_outgrow_the_process_are_an_error(tmp_path):
    start = """
flow, points = source(spec(velocity="vec(0.5 - y, x - 0.5, 0)")), seeds(0.3 + scattered(999) / 9)
"""
    script = """
with error("The curves have reached", "RecordEvery"):
    assert_empty(SluiceStreamlines(Input=flow, SeedSource=points, Duration=1e4, Threads=1))
"""
    run_script(tmp_path, start + limited(0, 1024) + script)


POINTS = 160
COMPONENT_MIB = 4 * POINTS**3 / 2**20


@pytest.fixture(scope="module")
def one_chunk(tmp_path_factory):
    """Files in which all of a vector, or of each component, is one compressed chunk."""
    folder = tmp_path_factory.mktemp("chunks")
    shape = (POINTS,) * 3
    storage = {"compression": "gzip", "compression_opts": 1, "shuffle": True}
    with h5py.File(folder / "a.h5", "w") as file:
        values = np.ones((*shape, 3), "f4")
        file.create_dataset("Velocity", data=values, chunks=values.shape, **storage)
    layout = h5py.VirtualLayout(values.shape, "f4")
    layout[:] = h5py.VirtualSource("a.h5", "Velocity", values.shape)
    with h5py.File(folder / "virtual.h5", "w") as file:
        file.create_virtual_dataset("Velocity", layout)
    field = {name: (name, np.arange(POINTS, dtype=float), {}) for name in "xyz"}
    field |= {name: ("time z y x", np.ones((1, *shape), "f4"), {}) for name in "uvw"}
    write_netcdf(folder / "a.nc", field, zlib=True, complevel=1, chunksizes=(1, *shape))
    return folder


@pytest.mark.parametrize("name", ["a.h5", "virtual.h5", "a.nc"])
def test_a_huge_chunk_is_decoded_once_in_the_budget_that_the_error_gives(one_chunk, name):
    with error(name, "compressed chunks", "MemoryBudget"):
        assert_empty(simple.SluiceStreamlines(Input=in_place(one_chunk / name, MemoryBudget=40)))
        budget = int(re.search(r"at least (\d+) MiB", messages.errors[0])[1])
    assert budget < 8 * COMPONENT_MIB
    seeds = np.array(scattered(50)) * (POINTS - 10)
    traced = pathlines(in_place(one_chunk / name, MemoryBudget=budget), seeds, Duration=5)
    np.testing.assert_allclose(traced.ends["points"], seeds + 5)
    assert traced.stats["OriginBytes"] / 2**20 == pytest.approx(3 * COMPONENT_MIB, 0.01)


@pytest.mark.parametrize("name", ["a.h5", "a.nc"])
def test_and_once_for_the_preview_of_all_arrays(one_chunk, name):
    reader = in_place(one_chunk / name, MemoryBudget=8 * COMPONENT_MIB, Resolution="Preview")
    (shown,) = pieces(reader)
    assert (shown["point"]["Velocity"] == 1).all()
    assert shown["field"]["OriginBytes"][0] / 2**20 == pytest.approx(3 * COMPONENT_MIB, 0.01)


def test_and_the_process_grows_by_no_more_than_that_budget(one_chunk):
    script = """
from own_files import in_place
paths = SluiceStreamlines(in_place("a.h5", MemoryBudget=112), SeedSource=seeds([[9, 9, 9]]))
paths.UpdatePipelineInformation()
open("/proc/self/clear_refs", "w").write("5")
before = mebibytes("VmRSS")
paths.UpdatePipeline()
print(mebibytes("VmHWM") - before)
"""
    assert 3 * COMPONENT_MIB < float(run_script(one_chunk, MEASURE + script).stdout) < 112


def run_in_plain_python(folder, script):
    """Debian's pvpython itself puts netCDF and HDF5 in the global scope."""
    python = Path(sys.base_prefix, "bin", "python{}.{}".format(*sys.version_info))
    start = "from paraview.modules.vtkRemotingCore import vtkPVPluginLoader\n"
    leave_mpi()
    command = [python, "-c", start + script]
    return subprocess.run(command, cwd=folder, text=True, capture_output=True, check=True)


def test_our_libraries_stay_out_of_the_global_scope(tmp_path):
    """There they would take the place of those in Python's packages, such as netCDF4 from PyPI."""
    script = """
import ctypes, os
def visible():
    names = "nc_open H5Fopen proj_create ut_parse zfp_compress ZSTD_compress curl_easy_init"
    return {name for name in names.split() if hasattr(ctypes.CDLL(None), name)}
before = visible()
vtkPVPluginLoader().LoadPluginsFromPath(os.environ["PV_PLUGIN_PATH"])
assert "libSluiceCore" in open("/proc/self/maps").read()
print(sorted(visible() - before))
"""
    assert run_in_plain_python(tmp_path, script).stdout == "[]\n"


def test_a_plugin_that_lacks_a_library_says_so(tmp_path):
    shutil.copy(Path(os.environ["PV_PLUGIN_PATH"], "Sluice.so"), tmp_path)
    said = run_in_plain_python(tmp_path, "vtkPVPluginLoader().LoadPlugin('./Sluice.so')").stderr
    assert "Cannot load Sluice" in said and "libSluicePlugin" in said
