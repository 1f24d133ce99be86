"""Writes and reads particles on every rank of `pvbatch --sym`. It takes and prints JSON."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))

import h5py
import machine
import numpy as np
from mpi4py import MPI
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter

Json = dict[str, Any]
Arrays = dict[str, Any]
WORLD = MPI.COMM_WORLD


def make_particles(total: int, filled: float) -> Arrays:
    """Ranks own slabs of the unit cube. The particles fill a cube of that volume in its corner."""
    side = filled ** (1 / 3)
    ends = [min(rank / WORLD.size, side) for rank in (WORLD.rank, WORLD.rank + 1)]
    first, last = (round(total * end / side) for end in ends)
    random, count = np.random.default_rng(WORLD.rank), last - first
    return {
        "points": random.uniform([ends[0], 0, 0], [ends[1], side, side], (count, 3)),
        "stress": random.random((count, 9)),
        "density": random.random(count),
        "volume": random.random(count),
        "id": np.arange(first, last, dtype=float),
        "type": random.random(count, np.float32),
    }


def as_poly_data(arrays: Arrays) -> Any:
    data = vtkPolyData()
    data.SetPoints(vtkPoints())
    data.GetPoints().SetData(numpy_to_vtk(arrays["points"]))
    for name in list(arrays)[1:]:
        array = numpy_to_vtk(arrays[name])
        array.SetName(name)
        data.GetPointData().AddArray(array)
    return data


def sync(path: Path) -> None:
    with path.open("rb") as file:
        os.fsync(file.fileno())


def write_raw(folder: Path, arrays: Arrays) -> None:
    with (folder / f"{WORLD.rank}.raw").open("wb") as file:
        for values in arrays.values():
            file.write(values.data)
        file.flush()
        os.fsync(file.fileno())


def write_hdf5(folder: Path, arrays: Arrays) -> None:
    counts = WORLD.allgather(len(arrays["id"]))
    first = sum(counts[: WORLD.rank])
    with h5py.File(folder / "all.h5", "w", driver="mpio", comm=WORLD) as file:
        for name, values in arrays.items():
            stored = file.create_dataset(name, (sum(counts), *values.shape[1:]), values.dtype)
            stored[first : first + len(values)] = values
    sync(folder / "all.h5")


def write_pvtp(folder: Path, arrays: Arrays) -> None:
    writer = vtkXMLPolyDataWriter()
    writer.SetInputData(as_poly_data(arrays))
    writer.SetFileName(str(folder / f"{WORLD.rank}.vtp"))
    writer.SetCompressorTypeToNone()
    writer.SetHeaderTypeToUInt64()
    writer.EncodeAppendedDataOff()
    writer.Write()
    sync(folder / f"{WORLD.rank}.vtp")
    tags = [
        f'<PDataArray type="Float{8 * values.itemsize}" Name="{name}" '
        f'NumberOfComponents="{np.prod(values.shape[1:], dtype=int)}"/>'
        for name, values in arrays.items()
    ]
    pieces = "".join(f'<Piece Source="{rank}.vtp"/>' for rank in range(WORLD.size))
    if WORLD.rank == 0:
        (folder / "all.pvtp").write_text(
            f'<VTKFile type="PPolyData" version="1.0"><PPolyData><PPoints>{tags[0]}</PPoints>'
            f"<PPointData>{''.join(tags[1:])}</PPointData>{pieces}</PPolyData></VTKFile>"
        )


def make_sluice_writer(folder: Path, arrays: Arrays, file_size: float) -> Callable[..., None]:
    """ParaView finds the range of every array of a new source. That is no part of writing."""
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(as_poly_data(arrays))
    writer = simple.SluiceParticleWriter(Input=source, FileName=str(folder / "all.lodparticles"))
    writer.TargetFileSize = file_size
    return lambda *_: writer.GetClientSideObject().Write()


def write(work: Json) -> Json:
    """The writers take turns, so that the machine's moods hit all alike."""
    arrays = make_particles(work["count"], work["filled"])
    sluice = make_sluice_writer(Path(work["folder"], "sluice"), arrays, work["file_size"])
    writers: Json = {"raw": write_raw, "hdf5": write_hdf5, "pvtp": write_pvtp, "sluice": sluice}
    runs: Json = {name: [] for name in work["writers"]}
    for name in work["writers"] * work["repeats"]:
        folder = Path(work["folder"], name)
        if WORLD.rank == 0:
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir(parents=True)
            os.sync()
        WORLD.Barrier()
        resident, start = machine.reset_peak_memory(), MPI.Wtime()
        writers[name](folder, arrays)
        seconds = WORLD.allreduce(MPI.Wtime() - start, MPI.MAX)
        growth = WORLD.allreduce(machine.peak_memory() - resident, MPI.MAX)
        runs[name].append({"seconds": seconds, "growth": growth})
    return runs


def read(work: Json) -> Json:
    simple.SluiceParticleReader(FileName=work["path"], ParticleBudget=1).UpdatePipeline()
    machine.drop_from_cache(Path(work["path"]).parent.rglob("*.*"))
    start = MPI.Wtime()
    reader = simple.SluiceParticleReader(FileName=work["path"], **work["query"])
    reader.UpdatePipeline()
    return {
        "seconds": MPI.Wtime() - start,
        "count": reader.GetDataInformation().GetNumberOfPoints(),
        "bytes": reader.FieldData["OriginBytes"].GetRange()[0],
    }


if __name__ == "__main__":
    request = json.loads(sys.argv[1])
    answer = {"write": write, "read": read}[request["action"]](request)
    if WORLD.rank == 0:
        print(json.dumps(answer))
