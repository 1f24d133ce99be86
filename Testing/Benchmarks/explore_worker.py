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


def read_whole(work: Json) -> Proxy:
    """One read into the array itself, which no reader of ParaView's does faster."""
    points = work["points"]
    image = vtkImageData()
    image.SetDimensions(points, points, points)
    image.SetSpacing([1 / (points - 1)] * 3)
    array = numpy_to_vtk(np.fromfile(work["raw"], np.float32).reshape(points**3, -1))
    array.SetName(work["array"])
    image.GetPointData().AddArray(array)
    return producer_of(image)


def paraview_filter(name: str, flow: Proxy, properties: Json) -> Proxy:
    """It is made and updated without ParaView's scans for the defaults of its panel."""
    kind = {"Slice": "Slice", "Probe": "PlotOverLine", "Contour": "Contour"}[name]
    made = getattr(simple.servermanager.filters, kind)(Input=flow)
    for key, value in properties.items():
        setattr(made.SliceType if name == "Slice" else made, key, value)
    return made


def sluice(work: Json) -> Json:
    start = time.perf_counter()
    flow = simple.SluiceBlockletReader(FileName=work["store"], MemoryBudget=work["budget"])
    query = getattr(simple, "Sluice" + work["filter"])(Input=flow, **work["properties"])
    query.UpdatePipeline()
    return {"seconds": time.perf_counter() - start, **facts_of(query)}


def paraview(work: Json) -> Json:
    start = time.perf_counter()
    query = paraview_filter(work["filter"], read_whole(work), work["properties"])
    query.SMProxy.UpdatePipeline()
    return {"seconds": time.perf_counter() - start, **facts_of(query)}


def facts_of(query: Proxy) -> Json:
    output = query.GetClientSideObject().GetOutputDataObject(0)
    count = output.GetNumberOfRows() if output.IsA("vtkTable") else output.GetNumberOfPoints()
    return {"count": count, "peak": machine.peak_memory(), **statistics_of(query)}


def write(work: Json) -> Json:
    simple.SaveData(work["store"], read_whole(work))
    return {}


def main() -> None:
    request: dict[str, Any] = json.loads(sys.argv[1])
    actions = {"sluice": sluice, "paraview": paraview, "write": write}
    print(json.dumps(actions[request["action"]](request)))


if __name__ == "__main__":
    main()
