"""The bodies of the tests' programmable sources, which run on every rank."""

import gc
import json
import os
import signal

import clouds
import fields
import numpy as np
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkPoints, vtkStringArray
from vtkmodules.vtkCommonDataModel import (
    vtkCompositeDataSet,
    vtkDataObject,
    vtkDataObjectTypes,
    vtkMultiPieceDataSet,
)
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm, vtkExtentTranslator
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline
from vtkmodules.vtkParallelCore import vtkMultiProcessController


def rank():
    return vtkMultiProcessController.GetGlobalController().GetLocalProcessId()


# See conftest.py, which does this for rank 0.
if rank() > 0:
    gc.freeze()


def piece_of(whole, piece, pieces, ghosts=0):
    translator = vtkExtentTranslator()
    translator.SetWholeExtent(whole)
    translator.SetPiece(piece)
    translator.SetNumberOfPieces(pieces)
    translator.SetGhostLevel(ghosts)
    return list(translator.GetExtent()) if translator.PieceToExtent() else None


def add_array(to, name, values):
    tuples = np.ascontiguousarray(values).reshape(-1, *values.shape[3:])
    array = numpy_to_vtk(tuples, deep=True)
    array.SetName(name)
    to.AddArray(array)


def describe_field(source, text):
    """A field's `split` says how ranks share it: any extent, pieces, ghosts, root or copies."""
    field, info = json.loads(text), source.GetOutputInformation(0)
    info.Set(Pipeline.WHOLE_EXTENT(), field["extent"], 6)
    info.Remove(vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST())
    if field["split"] == "extent":
        info.Set(vtkAlgorithm.CAN_PRODUCE_SUB_EXTENT(), 1)
    else:
        info.Set(vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST(), 1)
    advertise_times(source, json.dumps(field["times"]))


def advertise_times(source, text):
    info = source.GetOutputInformation(0)
    if times := json.loads(text):
        info.Set(Pipeline.TIME_STEPS(), times, len(times))
        info.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)


def time_of(info, field):
    times = field["times"] or [0.0]
    wanted = info.Get(Pipeline.UPDATE_TIME_STEP()) or 0.0
    return max((time for time in times if time <= wanted), default=times[0])


def compute_zones(source, text):
    """Ranks take turns at the zones, or at the pieces of one that has a number of `partitions`."""
    zones, info = json.loads(text), source.GetOutputInformation(0)
    piece = info.Get(Pipeline.UPDATE_PIECE_NUMBER())
    pieces = info.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
    output = source.GetOutputDataObject(0)
    output.Initialize()
    output.SetNumberOfBlocks(len(zones))
    for at, (name, field) in enumerate(zones.items()):
        count = field.get("partitions", 1)
        parts = vtkMultiPieceDataSet()
        parts.SetNumberOfPieces(count)
        for part in range(count):
            if (at + part) % pieces == piece:
                parts.SetPiece(part, part_of(field, part, count, time_of(info, field)))
        output.SetBlock(at, parts if count > 1 else parts.GetPiece(0))
        output.GetMetaData(at).Set(vtkCompositeDataSet.NAME(), name)


def part_of(field, part, count, t):
    data = vtkDataObjectTypes.NewDataObject(fields.kind(field))
    extent = piece_of(field["extent"], part, count)
    fill(data, field, extent, t)
    if field.get("own_indices"):
        start_at_zero(data)
    return data


def start_at_zero(data):
    extent = data.GetExtent()
    if data.IsA("vtkImageData"):
        data.SetOrigin(data.GetPoint(0))
    data.SetExtent([extent[at] - extent[at // 2 * 2] for at in range(6)])


def compute_field(source, text):
    field, info = json.loads(text), source.GetOutputInformation(0)
    t = time_of(info, field)
    piece = info.Get(Pipeline.UPDATE_PIECE_NUMBER())
    pieces = info.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
    own = piece_of(field["extent"], piece, pieces)
    extent = {
        "extent": list(info.Get(Pipeline.UPDATE_EXTENT())),
        "pieces": own,
        "ghosts": own and piece_of(field["extent"], piece, pieces, 1),
        "root": field["extent"] if piece == 0 else None,
        "copies": field["extent"],
    }[field["split"]]
    if "log" in field:
        with open(field["log"], "a") as log:
            log.write(json.dumps([rank(), t, extent]) + "\n")
    if field.get("kill_at") == t:
        os.kill(os.getpid(), signal.SIGKILL)
    is_last = rank() == vtkMultiProcessController.GetGlobalController().GetNumberOfProcesses() - 1
    if field.get("vanish_at") == t and is_last:
        extent = None
    if field.get("complain_at") == t and is_last:
        vtkOutputWindow.GetInstance().DisplayErrorText("Short read.")

    output = source.GetOutputDataObject(0)
    output.Initialize()
    if field["times"]:
        output.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), t)
    if extent and extent[0] <= extent[1]:
        fill(output, field, extent, t)
        if field["split"] == "ghosts":
            spoil_ghosts(output, own)


def fill(output, field, extent, t):
    output.SetExtent(extent)
    for name, value in field.get("field", {}).items():
        array = (
            vtkStringArray() if isinstance(value, str) else numpy_to_vtk(np.ravel(value), deep=True)
        )
        if isinstance(value, str):
            array.InsertNextValue(value)
        array.SetName(name)
        output.GetFieldData().AddArray(array)
    if "warp" in field:
        points = fields.evaluate(field, "point", None, extent, t).reshape(-1, 3)
        output.SetPoints(vtkPoints())
        output.GetPoints().SetData(numpy_to_vtk(points, deep=True))
    elif "coordinates" in field:
        x, y, z = (numpy_to_vtk(a, deep=True) for a in fields.axes(field, extent))
        output.SetXCoordinates(x)
        output.SetYCoordinates(y)
        output.SetZCoordinates(z)
    else:
        output.SetOrigin(np.add(field["origin"], t * field.get("drift", 0)))
        output.SetSpacing(field["spacing"])
        output.SetDirectionMatrix(np.ravel(field["direction"]))
    for where, to in (("point", output.GetPointData()), ("cell", output.GetCellData())):
        for name in field[where]:
            if (values := fields.evaluate(field, where, name, extent, t)) is not None:
                add_array(to, name, values)


def spoil_ghosts(output, own):
    """Marks the ghost layer, and fills it with values that must never be used."""
    output.GenerateGhostArray(own)
    for data in (output.GetPointData(), output.GetCellData()):
        if (marks := data.GetArray("vtkGhostType")) is None:
            continue
        for at in range(data.GetNumberOfArrays()):
            if data.GetArray(at) is not marks:
                vtk_to_numpy(data.GetArray(at))[vtk_to_numpy(marks) != 0] = 99


def list_seeds(source, text):
    """Points in double precision, in order across the ranks."""
    info = source.GetOutputInformation(0)
    everyone, arrays = json.loads(text)

    def own(values):
        parts = np.array_split(values, info.Get(Pipeline.UPDATE_NUMBER_OF_PIECES()))
        return numpy_to_vtk(parts[info.Get(Pipeline.UPDATE_PIECE_NUMBER())], deep=True)

    points, output = vtkPoints(), source.GetOutputDataObject(0)
    points.SetData(own(np.array(everyone, float).reshape(-1, 3)))
    output.SetPoints(points)
    for name, values in arrays.items():
        array = own(np.array(values))
        array.SetName(name)
        output.GetPointData().AddArray(array)


def compute_cloud(source, text):
    cloud, info = json.loads(text), source.GetOutputInformation(0)
    time = info.Get(Pipeline.UPDATE_TIME_STEP()) if cloud["times"] else 0
    if time == cloud.get("kill_at"):
        os.kill(os.getpid(), signal.SIGKILL)
    ranks = info.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
    mine = clouds.share(cloud, time or 0, info.Get(Pipeline.UPDATE_PIECE_NUMBER()), ranks)
    output = source.GetOutputDataObject(0)
    output.SetPoints(vtkPoints())
    output.GetPoints().SetData(numpy_to_vtk(mine.pop("points"), deep=True))
    for name, values in mine.items():
        add_array(output.GetPointData(), name, values[:, None, None])
    exec(cloud.get("then", ""), {"output": output, "rank": rank(), "ranks": ranks, "np": np})


def set_variables(_, text):
    for name, value in json.loads(text).items():
        if value is None:
            del os.environ[name]
        else:
            os.environ[name] = value
