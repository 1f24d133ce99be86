"""Unstructured meshes of the unit cube or square, which every rank builds from a description."""

import itertools
import json

import numpy as np
from on_ranks import time_of
from vtkmodules import vtkCommonDataModel as model
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkIdList, vtkPoints
from vtkmodules.vtkCommonExecutionModel import vtkAlgorithm
from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline as Pipeline

CORNERS = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0), (0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)]
HEX_FACES = [(0, 3, 2, 1), (4, 5, 6, 7), (0, 1, 5, 4), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
WEDGES = [(0, 2, 1, 4, 6, 5), (0, 3, 2, 4, 7, 6)]
TETRAHEDRA = [(0, a, b, 6) for a, b in ((1, 2), (2, 3), (3, 7), (7, 4), (4, 5), (5, 1))]
VOLUMES = ["hexahedra", "tetrahedra", "wedges", "pyramids", "polyhedra", "mixed", "hanging"]
SURFACES = ["quadrilaterals", "triangles", "polygons"]


def evaluate(expression, points, t):
    def vec(*parts):
        return np.stack(np.broadcast_arrays(*parts, points[:, 0])[:-1], -1).astype(float)

    names = {**vars(np), **dict(zip("xyz", points.T, strict=True)), "t": t, "vec": vec}
    return eval(expression, names)


class Builder:
    """Cuts each cell of a jittered lattice. New points are named by their place in the lattice."""

    def __init__(self, counts, jitter, seed):
        self.counts, self.ids, self.points, self.cells = counts, {}, [], []
        index = np.stack(np.indices([count + 1 for count in counts]), -1)
        noise = np.random.default_rng(seed).uniform(-jitter, jitter, index.shape)
        if counts[2] == 1:
            noise[:, :, 1] = noise[:, :, 0]
        is_inner = (index > 0) & (index < counts)
        self.lattice = (index + noise * is_inner) / np.maximum(counts, 1)

    def point(self, cell, offset):
        """At an offset of 0 to 1 within the cell, which is trilinear."""
        name = tuple(round(a + b, 9) for a, b in zip(cell, offset, strict=True))
        if name not in self.ids:
            self.ids[name] = len(self.points)
            weights = np.prod(np.where(CORNERS, offset, 1 - np.array(offset)), axis=1)
            corners = np.minimum(np.add(cell, CORNERS), self.counts)
            self.points.append(weights @ self.lattice[tuple(corners.T)])
        return self.ids[name]

    def add(self, kind, cell):
        h = [self.point(cell, corner) for corner in CORNERS[: 8 if self.counts[2] else 4]]
        if kind == "mixed":
            by_column = ["wedges", "cut wedges", None, None][(cell[0] + 3 * cell[1]) % 4]
            kind = by_column or ["hexahedra", "pyramids", "polyhedra"][sum(cell) % 3]
        if kind == "hanging":
            kind = "eighths" if sum(cell) % 3 == 0 else "hexahedra"
        if isinstance(kind, int):
            self.add_higher_order(kind, cell)
        else:
            self.cells += self.pieces(kind, cell, h)

    def pieces(self, kind, cell, h):
        def of(cell_type, lists):
            return [(cell_type, [h[at] for at in places]) for places in lists]

        if kind == "pyramids":
            h.append(self.point(cell, (0.5, 0.5, 0.5)))
            return of(model.VTK_PYRAMID, [(*face[::-1], 8) for face in HEX_FACES])
        if kind == "cut wedges":
            h += [self.point(cell, (0.7, 0.3, 0.5)), self.point(cell, (0.3, 0.7, 0.5))]
            ends, sides = [], []
            for apex, w in enumerate(WEDGES, 8):
                ends += [(*w[:3], apex), (*w[3:], apex)]
                sides += [
                    (w[a], w[b], w[b + 3], w[a + 3], apex) for a, b in ((0, 1), (1, 2), (2, 0))
                ]
            return of(model.VTK_TETRA, ends) + of(model.VTK_PYRAMID, sides)
        if kind == "eighths":
            return [
                (model.VTK_HEXAHEDRON, [self.point(cell, np.add(a, b) / 2) for b in CORNERS])
                for a in CORNERS
            ]
        if kind == "polygons":
            ring = [(0, 0), (0.5, 0), (1, 0), (1, 1), (0.5, 1), (0, 1)]
            return [(model.VTK_POLYGON, [self.point(cell, (*at, 0)) for at in ring])]
        return {
            "hexahedra": lambda: of(model.VTK_HEXAHEDRON, [range(8)]),
            "voxels": lambda: of(model.VTK_VOXEL, [(0, 1, 3, 2, 4, 5, 7, 6)]),
            "polyhedra": lambda: of(model.VTK_POLYHEDRON, [range(8)]),
            "tetrahedra": lambda: of(model.VTK_TETRA, TETRAHEDRA),
            "wedges": lambda: of(model.VTK_WEDGE, WEDGES),
            "collapsed": lambda: of(
                model.VTK_HEXAHEDRON, [(*w[:3], w[2], *w[3:], w[5]) for w in WEDGES]
            ),
            "quadrilaterals": lambda: of(model.VTK_QUAD, [range(4)]),
            "triangles": lambda: of(model.VTK_TRIANGLE, [(0, 1, 2), (0, 2, 3)]),
            "strips": lambda: of(model.VTK_TRIANGLE_STRIP, [(0, 1, 3, 2)]),
        }[kind]()

    def add_higher_order(self, cell_type, cell):
        sample = model.vtkGenericCell()
        sample.SetCellType(cell_type)
        nodes = np.reshape(sample.GetRepresentativeCell().GetParametricCoords(), (-1, 3))
        frames = [(0, 1, 3, 4)]
        if "Tetra" in sample.GetRepresentativeCell().GetClassName():
            frames = TETRAHEDRA
        elif "Wedge" in sample.GetRepresentativeCell().GetClassName():
            frames = [(0, 1, 2, 4), (0, 2, 3, 4)]
        elif "Triangle" in sample.GetRepresentativeCell().GetClassName():
            frames = [(0, 1, 2, 0), (0, 2, 3, 0)]
        for frame in frames:
            origin, *ends = np.array(CORNERS)[list(frame)]
            offsets = origin + nodes @ (ends - origin)
            self.cells.append((cell_type, [self.point(cell, offset) for offset in offsets]))


def whole(mesh, t):
    """The points and the cells, each a type and its points."""
    counts = eval(str(mesh["counts"]), {"t": t})
    builder = Builder(counts, mesh["jitter"], mesh["seed"])
    for cell in itertools.product(*(range(max(count, 1)) for count in counts)):
        builder.add(mesh["kind"], cell)
    points, cells = np.array(builder.points), builder.cells
    if "keep" in mesh:
        kept = evaluate(mesh["keep"], np.array([points[ids].mean(0) for _, ids in cells]), t)
        cells = list(itertools.compress(cells, kept))
    random = np.random.default_rng(mesh["seed"])
    order = random.permutation(len(points))
    place = np.argsort(order)
    cells = [(cells[at][0], place[cells[at][1]]) for at in random.permutation(len(cells))]
    points = evaluate(mesh["warp"], points[order], t) if "warp" in mesh else points[order]
    return points.astype(mesh["dtype"]), cells


def share(mesh, cells, points, piece, pieces):
    """The numbers of the piece's own cells, and of its ghost cells."""
    everything, nothing = np.arange(len(cells)), np.arange(0)
    if pieces == 1 or mesh["split"] == "copies":
        return everything, nothing
    if mesh["split"] == "root":
        return everything if piece == 0 else nothing, nothing
    centres = np.array([points[ids].mean(0, float) for _, ids in cells])
    order = everything if mesh["split"] == "scattered" else np.argsort(centres @ [1, 0.3, 0.1])
    own = np.array_split(order, pieces)[piece]
    if mesh["split"] != "ghosts":
        return own, nothing
    touched = {point for at in own for point in cells[at][1]}
    return own, np.setdiff1d([at for at in everything if touched & set(cells[at][1])], own)


def id_list(words):
    ids = vtkIdList()
    for word in words:
        ids.InsertNextId(word)
    return ids


def add_array(to, name, values):
    array = numpy_to_vtk(np.ascontiguousarray(values), deep=True)
    array.SetName(name)
    to.AddArray(array)


def build(mesh, t=0.0, piece=0, pieces=1):
    points, cells = whole(mesh, t)
    centres = np.array([points[ids].mean(0, float) for _, ids in cells])
    # A mesh that moves keeps its pieces.
    at_rest = (
        whole({**mesh, "warp": "vec(x, y, z)"}, t)[0] if "warp" in mesh and pieces > 1 else points
    )
    own, ghosts = share(mesh, cells, at_rest, piece, pieces)
    mine = np.concatenate([own, ghosts])
    used = np.arange(len(points))
    if len(own) < len(cells):
        used = np.unique([point for at in mine for point in cells[at][1]]).astype(int)
    grid = model.vtkPolyData() if mesh.get("polygonal") else model.vtkUnstructuredGrid()
    grid.Allocate(1)
    grid.SetPoints(vtkPoints())
    grid.GetPoints().SetData(numpy_to_vtk(points[used], deep=True))
    for at in mine:
        kind, ids = cells[at][0], np.searchsorted(used, cells[at][1]).tolist()
        if kind == model.VTK_POLYHEDRON:
            faces = [word for face in HEX_FACES for word in (4, *(ids[at] for at in face))]
            grid.InsertNextCell(kind, id_list([6, *faces]))
        else:
            grid.InsertNextCell(kind, len(ids), ids)
    for name, expression in mesh["point"].items():
        add_array(grid.GetPointData(), name, evaluate(expression, points.astype(float), t)[used])
    for name, expression in mesh["cell"].items():
        values = evaluate(expression, centres, t)[mine]
        values[len(own) :] = 99  # A ghost's values must never be used.
        add_array(grid.GetCellData(), name, values)
    if len(ghosts):
        add_array(grid.GetCellData(), "vtkGhostType", np.uint8(np.arange(len(mine)) >= len(own)))
    exec(mesh.get("then", ""), {"grid": grid, "np": np, "t": t, "id_list": id_list})
    return grid


def describe_mesh(source, text):
    info, times = source.GetOutputInformation(0), json.loads(text)["times"]
    info.Set(vtkAlgorithm.CAN_HANDLE_PIECE_REQUEST(), 1)
    if times:
        info.Set(Pipeline.TIME_STEPS(), times, len(times))
        info.Set(Pipeline.TIME_RANGE(), [times[0], times[-1]], 2)


def compute_mesh(source, text):
    mesh, info = json.loads(text), source.GetOutputInformation(0)
    t = time_of(info, mesh)
    part = info.Get(Pipeline.UPDATE_PIECE_NUMBER()), info.Get(Pipeline.UPDATE_NUMBER_OF_PIECES())
    output = source.GetOutputDataObject(0)
    output.ShallowCopy(build(mesh, t, *part))
    if mesh["times"]:
        output.GetInformation().Set(model.vtkDataObject.DATA_TIME_STEP(), t)
