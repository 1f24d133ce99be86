"""What the tracing functions return."""

import os
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkPolyData

from sluice.path_files import arrays_of, save_paths
from sluice.running import on_this_process
from sluice.tracers import Tracer

if TYPE_CHECKING:
    import xarray

FATES = {
    1: "left the domain",
    3: "could not advance",
    4: "reached the length",
    5: "reached the step limit",
    6: "stagnated",
    7: "reached the duration",
    8: "reached the end of the data",
    9: "met land or missing data",
    10: "started outside the domain",
    11: "reached the destination",
}


def fates_of(reasons: NDArray[np.int32]) -> dict[str, int]:
    codes, counts = np.unique(reasons, return_counts=True)
    return {FATES[int(code)]: int(count) for code, count in zip(codes, counts, strict=True)}


class Paths:
    """Pathlines or streamlines. Arrays have a row for each particle, in the order of the seeds."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer
        ends = tracer.vtk.GetOutputDataObject(1)
        arrays = arrays_of(ends.GetPointData())
        order = np.argsort(arrays["ParticleId"])
        self.end_arrays: dict[str, NDArray[Any]] = {
            name: values[order] for name, values in arrays.items()
        }
        self.end_points: NDArray[np.float64] = vtk_to_numpy(ends.GetPoints().GetData())[order]
        self.reasons: NDArray[np.int32] = self.end_arrays["ReasonForTermination"]

    def __len__(self) -> int:
        return len(self.reasons)

    def __repr__(self) -> str:
        fates = "".join(f", {count} {fate}" for fate, count in self.fates.items())
        return f"<Paths of {len(self)} particles{fates}>"

    @property
    def fates(self) -> dict[str, int]:
        """How many particles ended in each way."""
        return fates_of(self.reasons)

    def to_vtk(self) -> vtkPolyData:
        """The curves. pyvista.wrap takes them."""
        curves = vtkPolyData()
        curves.ShallowCopy(self._tracer.vtk.GetOutputDataObject(0))
        return curves

    def save(self, path: str | os.PathLike[str]) -> None:
        """As .nc, .csv, .vtp, .vtk or .lodparticles."""
        with on_this_process():
            save_paths(self._tracer, os.fspath(path))

    def to_xarray(self) -> "xarray.Dataset":
        """What xarray makes of the .nc file: variables on (trajectory, obs)."""
        import xarray

        with tempfile.TemporaryDirectory() as folder:
            self.save(Path(folder, "paths.nc"))
            return xarray.load_dataset(Path(folder, "paths.nc"))


class Ftle:
    """`values` is indexed [z, y, x], and is NaN where a particle stopped early."""

    def __init__(self, tracer: Tracer) -> None:
        self._image = vtkImageData()
        self._image.ShallowCopy(tracer.vtk.GetOutputDataObject(0))
        shape = self._image.GetDimensions()[::-1]
        self.arrays: dict[str, NDArray[Any]] = {
            name: values.reshape(*shape, *values.shape[1:])
            for name, values in arrays_of(self._image.GetPointData()).items()
        }
        self.values: NDArray[np.floating[Any]] = self.arrays["FTLE"]
        first, spacing = self._image.GetPoint(0), self._image.GetSpacing()
        self.x, self.y, self.z = (
            first[at] + spacing[at] * np.arange(shape[2 - at]) for at in range(3)
        )

    def to_vtk(self) -> vtkImageData:
        return self._image

    def to_xarray(self) -> "xarray.Dataset":
        import xarray

        dimensions = ("z", "y", "x", "component")
        variables = {
            name: (dimensions[: values.ndim], values) for name, values in self.arrays.items()
        }
        return xarray.Dataset(variables, {"x": self.x, "y": self.y, "z": self.z})
