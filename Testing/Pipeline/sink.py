"""The body of the tests' programmable sink, which runs on every rank."""

import itertools
import json
import pickle
from pathlib import Path

import numpy as np
from on_ranks import rank
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import (
    vtkCompositeDataSet,
    vtkPolyData,
)
from vtkmodules.vtkParallelCore import vtkMultiProcessController


def arrays_of(data):
    arrays = (data.GetAbstractArray(at) for at in range(data.GetNumberOfArrays()))
    return {
        array.GetName(): vtk_to_numpy(array).copy()
        if array.IsNumeric() and not array.IsA("vtkBitArray")
        else [array.GetValue(at) for at in range(array.GetNumberOfValues())]
        for array in arrays
    }


def cell_of(data, number):
    """Its type and its points, and for a polyhedron then those of its faces."""
    cell = data.GetCell(number)
    faces = range(cell.GetNumberOfFaces() if cell.IsA("vtkPolyhedron") else 0)
    ids = []
    for part in itertools.chain([cell], map(cell.GetFace, faces)):
        ids += map(part.GetPointId, range(part.GetNumberOfPoints()))
    return cell.GetCellType(), ids


def describe_blocks(data):
    blocks, walk = {}, data.NewIterator()
    while not walk.IsDoneWithTraversal():
        name = walk.GetCurrentMetaData().Get(vtkCompositeDataSet.NAME())
        blocks[name] = describe(walk.GetCurrentDataObject())
        walk.GoToNextItem()
    return {"blocks": blocks, "count": data.GetNumberOfPoints()}


def describe(data):
    if isinstance(data, vtkCompositeDataSet):
        return describe_blocks(data)
    if data.IsA("vtkTable"):
        return {"count": data.GetNumberOfRows(), "row": arrays_of(data.GetRowData())}
    piece = {
        "kind": data.GetClassName(),
        "count": data.GetNumberOfPoints(),
        "bounds": data.GetBounds(),
        "point": arrays_of(data.GetPointData()),
        "cell": arrays_of(data.GetCellData()),
        "field": arrays_of(data.GetFieldData()),
    }
    if hasattr(data, "GetExtent"):
        piece["extent"] = list(data.GetExtent())
    if data.IsA("vtkPointSet") and data.GetPoints() is not None:
        piece["points"] = vtk_to_numpy(data.GetPoints().GetData()).copy()
    if data.IsA("vtkUnstructuredGrid") or (
        data.IsA("vtkPolyData") and 0 < data.GetNumberOfPolys() < 1000
    ):
        piece["cells"] = [cell_of(data, at) for at in range(data.GetNumberOfCells())]
    if isinstance(data, vtkPolyData):
        for name, cells in (
            ("lines", data.GetLines()),
            ("polys", data.GetPolys()),
            ("verts", data.GetVerts()),
        ):
            ids = vtk_to_numpy(cells.GetConnectivityArray()).copy()
            offsets = vtk_to_numpy(cells.GetOffsetsArray())
            piece[name] = np.split(ids, offsets[1:-1]) if len(offsets) > 1 else []
    return piece


def dump(sink, folder):
    """Writes what each rank holds to a file of its own."""
    piece = describe(sink.GetInputDataObject(0, 0))
    Path(json.loads(folder), f"{rank():03}.pickle").write_bytes(pickle.dumps(piece))
    vtkMultiProcessController.GetGlobalController().Barrier()
