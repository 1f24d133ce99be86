"""Does one slice, probe or contour in a process of its own. It takes and prints JSON."""

import json
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))

import machine
import numpy as np
from paraview import simple
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from worker import Json, Proxy, producer_of, statistics_of


def read_whole(work: Json) -> Any:
    """One read into the array itself, which no reader of ParaView's does faster."""
    points = work["points"]
    image = vtkImageData()
    image.SetDimensions(points, points, points)
    image.SetSpacing([1 / (points - 1)] * 3)
    array = numpy_to_vtk(np.fromfile(work["raw"], np.float32).reshape(points**3, -1))
    array.SetName(work["array"])
    image.GetPointData().AddArray(array)
    return image


def sluice(work: Json) -> Json:
    start = time.perf_counter()
    flow = simple.SluiceBlockletReader(FileName=work["store"], MemoryBudget=work["budget"])
    query = getattr(simple, "Sluice" + work["filter"])(Input=flow, **work["properties"])
    query.GetClientSideObject().Update()
    return {"seconds": time.perf_counter() - start, **facts_of(query)}


def paraview(work: Json) -> Json:
    """The filter is set up on a tiny image, so ParaView's scan of the real one is not timed."""
    tiny = vtkImageData()
    tiny.SetDimensions(2, 2, 2)
    tiny.GetPointData().SetScalars(numpy_to_vtk(np.zeros(8), deep=True))
    tiny.GetPointData().GetScalars().SetName(work["array"])
    flow, name = producer_of(tiny), work["filter"]
    if name == "Probe":
        # Plot Over Line would first build a locator of all cells, which takes minutes.
        query = simple.ResampleWithDataset(
            SourceDataArrays=flow, DestinationMesh=simple.Line(**work["properties"])
        )
    else:
        query = getattr(simple, name)(Input=flow)
        for key, value in work["properties"].items():
            setattr(query.SliceType if name == "Slice" else query, key, value)
    start = time.perf_counter()
    flow.GetClientSideObject().SetOutput(read_whole(work))
    query.GetClientSideObject().Update()
    return {"seconds": time.perf_counter() - start, **facts_of(query)}


def facts_of(query: Proxy) -> Json:
    output = query.GetClientSideObject().GetOutputDataObject(0)
    count = output.GetNumberOfRows() if output.IsA("vtkTable") else output.GetNumberOfPoints()
    return {"count": count, "peak": machine.peak_memory(), **statistics_of(query)}


def write(work: Json) -> Json:
    simple.SaveData(work["store"], producer_of(read_whole(work)))
    return {}


def main() -> None:
    request: dict[str, Any] = json.loads(sys.argv[1])
    actions = {"sluice": sluice, "paraview": paraview, "write": write}
    print(json.dumps(actions[request["action"]](request)))


if __name__ == "__main__":
    main()
