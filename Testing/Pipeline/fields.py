"""Test fields as formulas, which every rank and the test itself evaluate alike.

A field is a dict. `point` and `cell` map array names to expressions in the indices i, j, k, the
coordinates x, y, z and the time t. An expression may give None, for an array that a step lacks.

With a `warp`, an expression in the same names, it is a curvilinear grid with those points. The
arrays then have them as x, y, z, and the points before the warp as a, b, c. `field` has field data.
"""

import numpy as np


def kind(field):
    if "warp" in field:
        return "vtkStructuredGrid"
    return "vtkRectilinearGrid" if "coordinates" in field else "vtkImageData"


def axes(field, extent):
    """The coordinates along each axis, before any direction matrix."""
    result = []
    for axis in range(3):
        index = np.arange(extent[2 * axis], extent[2 * axis + 1] + 1)
        if "coordinates" in field:
            first = field["extent"][2 * axis]
            result.append(np.asarray(field["coordinates"][axis], float)[index - first])
        else:
            result.append(index * field["spacing"][axis])
    return result


def evaluate(field, where, name, extent=None, t=0.0):
    """One array over an extent, indexed [k, j, i] and then by component. No name is the warp."""
    extent = extent or field["extent"]
    along = axes(field, extent)
    indices = [np.arange(extent[2 * a], extent[2 * a + 1] + 1) for a in range(3)]
    if where == "cell":
        indices = [index[:-1] if len(index) > 1 else index for index in indices]
        along = [(a[:-1] + a[1:]) / 2 if len(a) > 1 else a for a in along]
    k, j, i = np.meshgrid(*indices[::-1], indexing="ij")
    local = np.meshgrid(*along[::-1], indexing="ij")[::-1]
    x, y, z = (
        start + sum(share * axis for share, axis in zip(row, local, strict=True) if share)
        for start, row in zip(field["origin"], field["direction"], strict=True)
    )

    def vec(*components, dtype=float):
        return np.stack([np.broadcast_to(c, i.shape) for c in components], -1).astype(dtype)

    names = {"i": i, "j": j, "k": k, "x": x, "y": y, "z": z, "t": float(t), "vec": vec, "np": np}
    if "warp" in field:
        points = eval(field["warp"], {**vars(np), **names})
        if name is None:
            return points
        names.update(
            zip("abcxyz", (x, y, z, *np.moveaxis(points.astype(float), -1, 0)), strict=True)
        )
    return eval(field[where][name], {**vars(np), **names})
