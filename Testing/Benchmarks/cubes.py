"""The unit cube as an unstructured mesh, with its points jittered and everything shuffled."""

from pathlib import Path
from typing import Any

import numpy as np
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk, numpy_to_vtkIdTypeArray
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints

JITTER = 0.2  # Of a cell.
CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
TETRAHEDRA = [(0, a, b, 6) for a, b in ((1, 2), (2, 3), (3, 7), (7, 4), (4, 5), (5, 1))]


def write_mesh(points_file: Path, cells_file: Path, side: int, kind: str) -> None:
    """As float32 points and int32 connectivity. Polyhedra have the shapes of the hexahedra."""
    random = np.random.default_rng(0)
    index = np.indices([side + 1] * 3, np.float32).reshape(3, -1).T
    index += (2 * random.random(index.shape, np.float32) - 1) * JITTER * (index % side > 0)
    order = random.permutation(len(index))
    (index[order] / np.float32(side)).tofile(points_file)
    ids = np.argsort(order).astype(np.int32).reshape([side + 1] * 3)
    cells = np.stack([ids[i : i + side, j : j + side, k : k + side] for i, j, k in CORNERS], -1)
    cells = cells.reshape(-1, 8)
    if kind == "tetrahedra":
        cells = cells[:, TETRAHEDRA].reshape(-1, 4)
    cells[random.permutation(len(cells))].tofile(cells_file)


def read_mesh(points_file: str, cells_file: str, kind: str) -> Any:
    grid = model.vtkUnstructuredGrid()
    grid.SetPoints(vtkPoints())
    points = np.fromfile(points_file, np.float32).reshape(-1, 3)
    grid.GetPoints().SetData(numpy_to_vtk(points, deep=True))
    ids = np.fromfile(cells_file, np.int32).astype(np.int64)
    if kind == "polyhedra":
        grid.Allocate(len(ids) // 8)
        stream = vtkIdList()
        for faces in ids.reshape(-1, 8)[:, FACES].tolist():
            stream.Reset()
            stream.InsertNextId(len(faces))
            for face in faces:
                for word in (len(face), *face):
                    stream.InsertNextId(word)
            grid.InsertNextCell(model.VTK_POLYHEDRON, stream)
        return grid
    size, cell_type = (4, model.VTK_TETRA) if kind == "tetrahedra" else (8, model.VTK_HEXAHEDRON)
    cells = model.vtkCellArray()
    offsets = np.arange(0, len(ids) + 1, size)
    cells.SetData(*(numpy_to_vtkIdTypeArray(array, deep=True) for array in (offsets, ids)))
    grid.SetCells(cell_type, cells)
    return grid


def set_velocity(grid: Any, file: str) -> None:
    velocity = numpy_to_vtk(np.fromfile(file, np.float32).reshape(-1, 3), deep=True)
    velocity.SetName("Velocity")
    grid.GetPointData().SetVectors(velocity)
