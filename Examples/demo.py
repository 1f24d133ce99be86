"""Stores a flow, traces it within a small memory budget, and renders the curves.

    pvpython demo.py [FILE]

Without FILE, it makes up an unsteady flow.
"""

import argparse
import sys
from pathlib import Path
from typing import Any

import numpy as np
import sluice
from paraview import servermanager, simple
from vtkmodules.numpy_interface import dataset_adapter
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkPolyData

Proxy = Any
BUDGET_MIB = 16
SEEDS = 40

DESCRIBE_VORTEX = """
info, keys = self.GetOutputInformation(0), self.GetExecutive()
info.Set(keys.WHOLE_EXTENT(), [0, {cells}] * 3, 6)
info.Set(keys.TIME_STEPS(), [step / 2 for step in range(17)], 17)
info.Set(keys.TIME_RANGE(), [0, 8], 2)
"""
# A rising vortex that widens with height, and whose axis sways.
COMPUTE_VORTEX = """
import numpy as np
t = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_TIME_STEP()) or 0
axis = np.linspace(0, 1, {cells} + 1, dtype=np.float32)
z, y, x = np.meshgrid(axis, axis, axis, indexing="ij", sparse=True)
dx, dy = x - 0.5 - 0.12 * z * np.sin(t + 4 * z), y - 0.5 - 0.12 * z * np.cos(t + 3 * z)
spin = 0.06 / (dx**2 + dy**2 + 0.004 + 0.02 * z)
velocity = np.stack([0.16 * dx - spin * dy, 0.16 * dy + spin * dx, 0.09 + 0.01 * spin], axis=-1)
output.SetExtent([0, {cells}] * 3)
output.SetSpacing([1 / {cells}] * 3)
output.PointData.append(velocity.reshape(-1, 3), "Velocity")
"""


def vortex(cells: int) -> Proxy:
    return simple.ProgrammableSource(
        OutputDataSetType="vtkImageData",
        ScriptRequestInformation=DESCRIBE_VORTEX.format(cells=cells),
        Script=COMPUTE_VORTEX.format(cells=cells),
    )


def opened(path: Path) -> Proxy:
    try:
        data = simple.OpenDataFile(str(path))
    except RuntimeError as failure:
        sys.exit(str(failure))
    sluice.update(data)
    info = data.GetDataInformation()
    if info.GetNumberOfPoints() == 0:
        sys.exit(f'ParaView could not read "{path}".')
    return data


def store(data: Proxy, path: Path) -> None:
    print(f"Storing it as {path}", flush=True)
    sluice.save(path, data)


def choose_vectors(flow: Proxy) -> tuple[str, str, np.ndarray]:
    """The first array that looks like a velocity, and places where it is fast."""
    times = np.atleast_1d(flow.TimestepValues or 0)
    info = flow.GetDataInformation()
    if info.IsCompositeDataSet() or info.DataSetTypeIsA("vtkUnstructuredGrid"):
        flow.Resolution = "Auto"  # The preview of a mesh is only its surface.
        flow = simple.MergeBlocks(Input=flow)
    for where in ("POINTS", "CELLS"):
        shown = flow if where == "POINTS" else simple.CellCenters(Input=flow)
        sluice.update(shown, float(times[len(times) // 2]))
        data = servermanager.Fetch(shown)
        arrays = dataset_adapter.WrapDataObject(data).PointData
        for name in arrays.keys():  # noqa: SIM118 (it is not a dict)
            if np.shape(arrays[name])[1:] not in ((3,), (2,)):
                continue
            speed = np.nan_to_num(np.linalg.norm(np.asarray(arrays[name], float), axis=1))
            fast = np.flatnonzero(speed >= speed.max() / 4)
            picked = np.random.default_rng(0).choice(fast, SEEDS)
            return where, name, np.array([data.GetPoint(int(at)) for at in picked])
    sys.exit("The data has no vector array to trace. Make one with Calculator, and save that.")


def points_source(places: np.ndarray) -> Proxy:
    points, cloud = vtkPoints(), vtkPolyData()
    points.SetData(numpy_to_vtk(places, deep=True))
    cloud.SetPoints(points)
    source = simple.TrivialProducer()
    source.GetClientSideObject().SetOutput(cloud)
    return source


def render(flow: Proxy, curves: Proxy, velocity: str, picture: Path) -> None:
    view = simple.CreateRenderView(ViewSize=[1200, 900], OrientationAxesVisibility=0)
    simple.Show(flow, view).Representation = "Outline"
    size = np.linalg.norm(np.diff(np.reshape(flow.GetDataInformation().GetBounds(), (3, 2))))
    display = simple.Show(simple.Tube(Input=curves, Radius=size / 700), view)
    simple.ColorBy(display, ("POINTS", velocity, "Magnitude"))
    simple.GetColorTransferFunction(velocity).ApplyPreset("Plasma (matplotlib)", True)
    display.SetScalarBarVisibility(view, True)
    view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [2, -4, 2], [0, 0, 0], [0, 0, 1]
    view.ResetCamera()
    simple.SaveScreenshot(str(picture), view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="any file that ParaView opens")
    parser.add_argument("--folder", type=Path, default=Path("demo"), help="for the results")
    parser.add_argument("--cells", type=int, default=160, help="along the made-up flow's edge")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)

    path = options.folder / "flow.blocklets"
    if options.file is not None and options.file.suffix == ".blocklets":
        path = options.file
    else:
        store(opened(options.file) if options.file else vortex(options.cells), path)

    flow = simple.SluiceBlockletReader(FileName=str(path), MemoryBudget=BUDGET_MIB)
    flow.Resolution = "Preview"  # That is enough to choose seeds from. Tracers read the full field.
    sluice.update(flow)
    if options.file:
        where, velocity, places = choose_vectors(flow)
    else:
        angles = np.linspace(0, 2 * np.pi, SEEDS // 4, endpoint=False)
        where, velocity = "POINTS", "Velocity"
        places = 0.5 + 0.07 * np.column_stack([np.cos(angles), np.sin(angles), angles * 0 - 7])
    is_unsteady = np.size(flow.TimestepValues) > 1
    tracer = simple.SluicePathlines if is_unsteady else simple.SluiceStreamlines
    curves = tracer(Input=flow, SeedSource=points_source(places), Vectors=[where, velocity])
    curves.MaximumSteps = 10000 if is_unsteady else 2000
    sluice.update(curves)

    steps, read, held = (
        curves.FieldData[name].GetRange()[0] for name in ("Steps", "OriginBytes", "PeakCacheBytes")
    )
    real = path.resolve()
    size = np.sum([f.stat().st_size for f in real.with_name(real.stem + "_blocklets").iterdir()])
    picture = options.folder / "demo.png"
    render(flow, curves, velocity, picture)
    print(
        f"Traced {len(places)} {'pathlines' if is_unsteady else 'streamlines'}, {steps:.0f} steps."
    )
    print(f"Read {read / 2**20:.1f} MiB of {size / 2**20:.1f} MiB ({read / size:.2%}).")
    print(f"Held at most {held / 2**20:.1f} MiB, of a budget of {BUDGET_MIB} MiB.")
    print(f"Picture: {picture}")


if __name__ == "__main__":
    main()
