"""Does one measurement of Sluice in a process of its own. It takes and prints JSON."""

import functools
import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).parent))

import cubes
import flows
import machine
import numpy as np
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkPoints
from vtkmodules.vtkCommonDataModel import vtkImageData, vtkMultiBlockDataSet, vtkPolyData

Json = dict[str, Any]
Proxy = Any

DESCRIBE_TIMES = """
info, keys = self.GetOutputInformation(0), self.GetExecutive()
times = [step * {interval} for step in range(len({files}))]
info.Set(keys.TIME_STEPS(), times, len(times))
info.Set(keys.TIME_RANGE(), [0, times[-1]], 2)
"""
DESCRIBE_SERIES = DESCRIBE_TIMES + "info.Set(keys.WHOLE_EXTENT(), {extent}, 6)"
READ_STEP = """
import numpy
time = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_TIME_STEP()) or 0
velocity = numpy.fromfile({files}[round(time / {interval})], numpy.float32)
output.SetExtent({extent})
output.SetSpacing([{spacing}] * 3)
output.PointData.append(velocity.reshape(-1, 3), "Velocity")
"""
READ_MESH_STEP = """
import cubes, worker
time = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_TIME_STEP()) or 0
self.GetOutputDataObject(0).ShallowCopy(worker.held_mesh(*{mesh}))
cubes.set_velocity(self.GetOutputDataObject(0), {steps}[round(time / {interval})])
"""
READ_SEEDS = """
import numpy
is_first = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_PIECE_NUMBER()) == 0
output.Points = numpy.fromfile({path!r}).reshape(-1, 3)[: None if is_first else 0]
"""


def write(work: Json) -> Json:
    series = simple.ProgrammableSource(
        OutputDataSetType="vtkImageData",
        ScriptRequestInformation=DESCRIBE_SERIES.format(**work),
        Script=READ_STEP.format(**work),
    )
    return {
        "seconds": machine.timed(lambda: simple.SaveData(work["store"], series, **work["writer"]))
    }


held_mesh = functools.cache(cubes.read_mesh)


def mesh_source(work: Json) -> Proxy:
    """Its cells are in memory, and so is its first step."""
    series = simple.ProgrammableSource(
        OutputDataSetType="vtkUnstructuredGrid",
        ScriptRequestInformation=DESCRIBE_TIMES.format(
            interval=work["interval"], files=work["steps"]
        ),
        Script=READ_MESH_STEP.format(**work),
    )
    series.SMProxy.UpdatePipeline(0)
    return series


def write_mesh(work: Json) -> Json:
    writer = simple.SluiceBlockletWriter(Input=mesh_source(work), FileName=work["store"])
    return {"seconds": machine.timed(writer.UpdatePipeline)}


def trace_mesh(work: Json) -> Json:
    """The first update of a tracer on a mesh in memory, which has to cut it into pages."""
    tracer = make_tracer(work, mesh_source(work))
    return {"seconds": machine.timed(lambda: tracer.UpdatePipeline(0)), **statistics_of(tracer)}


def producer_of(data: Any) -> Proxy:
    producer = simple.TrivialProducer()
    producer.GetClientSideObject().SetOutput(data)
    producer.UpdatePipeline()
    return producer


def write_zones(work: Json) -> Json:
    """The unit cube in columns, ten along x."""
    zones, rows = vtkMultiBlockDataSet(), work["zones"] // 10
    velocity = numpy_to_vtk(flows.cells(9, 0).reshape(-1, 3), deep=True)
    velocity.SetName("Velocity")
    for number in range(work["zones"]):
        zone = vtkImageData()
        zone.SetDimensions(9, 9, 9)
        zone.SetOrigin(number % 10 / 10, number // 10 / rows, 0)
        zone.SetSpacing(1 / 80, 1 / 8 / rows, 1 / 8)
        zone.GetPointData().SetVectors(velocity)
        zones.SetBlock(number, zone)
    writer = simple.SluiceBlockletWriter(Input=producer_of(zones), FileName=work["store"])
    return {"seconds": machine.timed(writer.UpdatePipeline)}


def write_and_read_particles(work: Json) -> Json:
    """The time is of both, and the memory that of reading."""
    cloud = vtkPolyData()
    cloud.SetPoints(vtkPoints())
    cloud.GetPoints().SetData(numpy_to_vtk(np.random.default_rng(0).random((work["count"], 3))))
    writer = simple.SluiceParticleWriter(Input=producer_of(cloud), FileName=work["path"])
    seconds = machine.timed(writer.UpdatePipeline)
    reader = simple.SluiceParticleReader(FileName=work["path"], ParticleBudget=0)
    resident = machine.reset_peak_memory()
    seconds += machine.timed(reader.SMProxy.UpdatePipeline)
    growth = machine.peak_memory() - resident
    output = 1024 * reader.GetDataInformation().GetMemorySize()
    return {"seconds": seconds, "growth": growth, "output": output}


def compress(work: Json) -> Json:
    """Each rank has its piece in memory. The filter keeps the writer from streaming the reader."""
    extent = [bound for count in work["points"] for bound in (0, count - 1)]
    raw = simple.ImageReader(FileNames=[work["raw"]], DataScalarType="float", DataExtent=extent)
    raw.DataByteOrder = "LittleEndian"
    held = simple.PassThrough(Input=raw)
    held.UpdatePipeline()
    writer = simple.SluicePatchWriter(Input=held, FileName=work["path"], **work["writer"])
    return {"seconds": machine.timed(writer.UpdatePipeline)}


def open_and_show(work: Json) -> Json:
    simple.OpenDataFile(work["warm_up"]).UpdatePipeline()  # Loads code, which is not the store's.
    before = [machine.counter("io", name) for name in ("rchar", "read_bytes")]
    seconds = machine.timed(lambda: simple.OpenDataFile(work["store"]).UpdatePipeline())
    after = [machine.counter("io", name) for name in ("rchar", "read_bytes")]
    return {"seconds": seconds, "bytes": max(after[0] - before[0], after[1] - before[1])}


def make_tracer(work: Json, flow: Proxy) -> Proxy:
    properties = dict(work["properties"])
    if "function" in work:
        flow = simple.SluiceCalculator(Input=flow, Function=work["function"])
    if "seeds" in work:
        properties["SeedSource"] = simple.ProgrammableSource(
            Script=READ_SEEDS.format(path=work["seeds"])
        )
        properties["SeedSource"].UpdatePipeline()
    return getattr(simple, work["filter"])(Input=flow, **properties)


def output_bytes(tracer: Proxy) -> int:
    """On all ranks."""
    ports = range(tracer.SMProxy.GetNumberOfOutputPorts())
    return 1024 * sum(int(tracer.SMProxy.GetDataInformation(p).GetMemorySize()) for p in ports)


def statistics_of(tracer: Proxy) -> Json:
    fields = tracer.GetClientSideObject().GetOutputDataObject(0).GetFieldData()
    arrays = map(fields.GetArray, range(fields.GetNumberOfArrays()))
    return {array.GetName(): array.GetRange()[0] for array in arrays if array}


def trace(work: Json) -> Json:
    """Times the filter's whole update. Repeats share the reader, and so its pages."""
    reader = simple.SluiceInPlaceReader if "files" in work else simple.SluiceBlockletReader
    name = work.get("files") or work["store"]
    start = time.perf_counter()
    flow = reader(FileName=name, MemoryBudget=work["budget"], **work.get("reader", {}))
    opening = time.perf_counter() - start
    runs: list[Json] = []
    for repeat in range(work.get("repeats", 1)):
        tracer = make_tracer(work, flow)
        resident = machine.reset_peak_memory()
        run: Json = {"seconds": machine.timed(lambda t=tracer: t.UpdatePipeline(work.get("time")))}  # type: ignore[misc]
        run["growth"] = machine.peak_memory() - resident
        run["opening"] = opening
        run["information"] = machine.timed(tracer.GetDataInformation)
        run["output"] = runs[0]["output"] if runs else output_bytes(tracer)
        run.update(statistics_of(tracer))
        runs.append(run)
        if repeat == 0 and "save" in work:
            save(work["save"], tracer)
        simple.Delete(tracer)
        del tracer
    simple.Delete(flow)
    return {"runs": runs}


def alternate(work: Json) -> Json:
    """Takes turns between settings of a new reader, so that the machine's moods hit all alike."""
    runs: list[list[Json]] = [[] for _ in work["readers"]]
    for turn in range(work["rounds"]):
        for at in range(len(runs))[:: (-1) ** turn]:
            runs[at] += trace({**work, "reader": work["readers"][at]})["runs"]
    return {"runs": runs}


def compare(work: Json) -> Json:
    """Takes turns between settings of a tracer, on one warm reader."""
    flow = simple.SluiceBlockletReader(FileName=work["store"], MemoryBudget=work["budget"])
    runs: list[list[Json]] = [[] for _ in work["settings"]]
    for _ in range(1 + work["rounds"]):
        for of_setting, properties in zip(runs, work["settings"], strict=True):
            tracer = make_tracer({**work, "properties": properties}, flow)
            of_setting.append({"seconds": machine.timed(tracer.UpdatePipeline)})
            of_setting[-1].update(statistics_of(tracer))
            simple.Delete(tracer)
    return {"runs": [of_setting[1:] for of_setting in runs]}


def save(what: Json, tracer: Proxy) -> None:
    data = servermanager.Fetch(tracer, idx=what["port"])
    array = (
        data.GetPointData().GetArray(what["array"])
        if "array" in what
        else data.GetPoints().GetData()
    )
    np.asarray(vtk_to_numpy(array), float).tofile(what["path"])


def main() -> None:
    request = json.loads(sys.argv[1])
    if "open_files" in request:
        resource.setrlimit(resource.RLIMIT_NOFILE, (request["open_files"],) * 2)
    actions = {
        "write": write,
        "write_mesh": write_mesh,
        "trace_mesh": trace_mesh,
        "write_zones": write_zones,
        "write_and_read_particles": write_and_read_particles,
        "compress": compress,
        "open": open_and_show,
        "trace": trace,
        "alternate": alternate,
        "compare": compare,
    }
    print(json.dumps(actions[request["action"]](request)))


if __name__ == "__main__":
    # Programmable sources replace sum, max and others in this module, but not in an imported copy.
    import worker

    worker.main()
