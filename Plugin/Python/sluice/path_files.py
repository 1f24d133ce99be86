"""Writes a tracer's curves in the format that a file's ending names."""

import csv
import os
import uuid
from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkStringArray
from vtkmodules.vtkFiltersCore import vtkAppendPolyData
from vtkmodules.vtkIOLegacy import vtkPolyDataWriter
from vtkmodules.vtkIOXML import vtkXMLPolyDataWriter
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from sluice.algorithms import Algorithm
from sluice.raising import Error
from sluice.running import Progress, run, text_of
from sluice.tracers import Tracer

ENDINGS = (".nc", ".csv", ".vtp", ".vtk", ".lodparticles")
ROWS_AT_ONCE = 1 << 16


def check_ending(path: str) -> None:
    if Path(path).suffix.lower() not in ENDINGS:
        raise Error(f'"{path}" must end in one of {", ".join(ENDINGS)}.')
    if not Path(path).absolute().parent.is_dir():
        raise Error(f'Cannot write "{path}": its folder does not exist.')


def on_first_rank(data: Any) -> Any:
    """Collective. All the ranks' polygonal data, and None on the others."""
    world = vtkMultiProcessController.GetGlobalController()
    if world is None or world.GetNumberOfProcesses() == 1:
        return data
    if world.GetLocalProcessId() > 0:
        world.Send(data, 0, 0)
        return None
    joined = vtkAppendPolyData()
    joined.AddInputData(data)
    for rank in range(1, world.GetNumberOfProcesses()):
        part = data.NewInstance()
        world.Receive(part, rank, 0)
        joined.AddInputData(part)
    joined.Update()
    joined.GetOutput().GetFieldData().ShallowCopy(data.GetFieldData())
    return joined.GetOutput() if joined.GetOutput().GetNumberOfPoints() else data


def arrays_of(attributes: Any) -> dict[str, Any]:
    arrays = map(attributes.GetArray, range(attributes.GetNumberOfArrays()))
    return {text_of(array.GetName()): vtk_to_numpy(array) for array in arrays if array}


def columns_of(curves: Any, ends: Any, texts: dict[str, list[str]]) -> dict[str, Any]:
    """A row for each recorded point, and one for each particle that never moved."""
    lengths = np.diff(vtk_to_numpy(curves.GetLines().GetOffsetsArray()).astype(int))
    along = arrays_of(curves.GetPointData()) | {"": vtk_to_numpy(curves.GetPoints().GetData())}
    along |= {
        name: values.repeat(lengths, 0) for name, values in arrays_of(curves.GetCellData()).items()
    }
    last = arrays_of(ends.GetPointData()) | {"": vtk_to_numpy(ends.GetPoints().GetData())}
    is_still = ~np.isin(last["ParticleId"], along["ParticleId"])
    for name, values in along.items():
        rest = (
            last[name][is_still]
            if name in last
            else np.full((is_still.sum(), *values.shape[1:]), np.nan, values.dtype)
        )
        along[name] = np.concatenate([values, rest])
    order = np.lexsort([abs(along["IntegrationTime"]), along["ParticleId"]])
    keys = np.column_stack([along["ParticleId"], along["IntegrationTime"]])[order]
    order = order[np.diff(keys, axis=0, prepend=np.nan).any(1)]
    along = {name: values[order] for name, values in along.items()}
    stated = curves.GetFieldData().GetAbstractArray("SluiceCoordinates")
    is_globe = stated and stated.GetValue(0) == "Geographic" and "LonLat" not in along
    columns = {
        "ParticleId": along.pop("ParticleId"),
        "time": along["ReleaseTime"] + along["IntegrationTime"],
    }
    columns |= zip(["lon", "lat", "z"] if is_globe else "xyz", along.pop("").T, strict=True)
    columns |= zip(["lon", "lat"], along.pop("LonLat", np.empty((0, 0))).T, strict=False)

    def add(name: str, values: Any) -> None:
        while name in columns:
            name += "_"
        columns[name] = values

    for name, values in sorted(along.items()):
        suffixes = "xyz" if values.shape[1:] <= (3,) else range(values.shape[1])
        if values.ndim == 1:
            add(name, values)
        else:
            for at, part in zip(suffixes, values.T, strict=False):
                add(f"{name}_{at}", part)
    for name, words in texts.items():
        add(name, np.array(words, object)[along["SeedIds"]])
    return columns


def write_csv(path: Path, columns: dict[str, Any]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        for at in range(0, len(columns["time"]), ROWS_AT_ONCE):
            writer.writerows(
                zip(
                    *(values[at : at + ROWS_AT_ONCE].tolist() for values in columns.values()),
                    strict=True,
                )
            )


def write_vtk(path: Path, ending: str, curves: Any, texts: dict[str, list[str]]) -> None:
    labelled = curves.NewInstance()
    labelled.ShallowCopy(curves)
    for name, values in texts.items():
        seeds = arrays_of(curves.GetCellData())["SeedIds"]
        labelled.GetCellData().AddArray(string_array(name, [values[seed] for seed in seeds]))
    writer = vtkXMLPolyDataWriter() if ending == ".vtp" else vtkPolyDataWriter()
    # Debian's ParaView cannot read appended data.
    (writer.SetDataModeToBinary if ending == ".vtp" else writer.SetFileTypeToBinary)()
    writer.SetFileName(os.fsencode(path))
    writer.SetInputData(labelled)
    if not writer.Write() or writer.GetErrorCode():
        raise OSError(0, "VTK's writer has failed")


def string_array(name: str, values: list[str]) -> Any:
    array = vtkStringArray()
    array.SetName(name)
    for value in values:
        array.InsertNextValue(value)
    return array


def save_paths(tracer: Tracer, path: str, progress: Progress = None) -> None:
    """Collective, for a tracer that has run. It replaces an earlier file in one step."""
    check_ending(path)
    ending = Path(path).suffix.lower()
    if ending in (".nc", ".lodparticles"):
        writer = Algorithm("SluiceTrajectoryWriter" if ending == ".nc" else "SluiceParticleWriter")
        writer.set("FileName", path)
        writer.vtk.SetInputConnection(tracer.vtk.GetOutputPort())
        if ending == ".nc":
            for name, values in tracer.seed_texts.items():
                writer.vtk.AddSeedTexts(string_array(name, values))
        else:
            writer.set("WriteAllTimeSteps", False)
        return run(writer.vtk, "Writing", progress)
    curves, ends = (on_first_rank(tracer.vtk.GetOutputDataObject(port)) for port in (0, 1))
    if curves is None:
        return
    target = Path(path).resolve()
    draft = target.with_name(f".sluice-{uuid.uuid4().hex}.pending")
    try:
        if ending == ".csv":
            write_csv(draft, columns_of(curves, ends, tracer.seed_texts))
        else:
            write_vtk(draft, ending, curves, tracer.seed_texts)
        draft.replace(target)
    except OSError as failure:
        raise Error(f'Cannot write "{path}": {failure.strerror}.') from None
    finally:
        draft.unlink(missing_ok=True)
