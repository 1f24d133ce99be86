"""Slices, probes, contours and derived fields of data that is larger than the budget."""

import json
from dataclasses import dataclass
from pathlib import Path

import flows
import machine
import numpy as np
from context import HERE, REPEATS, Context, Json, at_least, at_most, median_run, note

POINTS = 512
BUDGET = 256


@dataclass
class Step:
    """One array of the `cells` flow, as raw floats and as a store."""

    array: str
    raw: Path
    store: Path


def work(context: Context, action: str, **request: object) -> Json:
    text = json.dumps(
        {"action": action, "points": POINTS, "budget": BUDGET, **request}, default=str
    )
    return context.run(context.tools["pvpython"], HERE / "explore_worker.py", text)


def step_of(context: Context, array: str) -> Step:
    stem = context.folder / f"{array.lower()}-{POINTS}"
    step = Step(array, stem.with_suffix(".raw"), stem.with_suffix(".blocklets"))
    if not step.store.exists():
        velocity = flows.cells(POINTS)
        (velocity if array == "Velocity" else np.linalg.norm(velocity, axis=-1)).tofile(step.raw)
        del velocity
        work(context, "write", **vars(step))
    return step


def cold(context: Context, action: str, files: list[Path], **request: object) -> Json:
    runs = []
    for _ in range(REPEATS):
        machine.drop_from_cache(files)
        runs.append(work(context, action, **request))
    return median_run(runs)


def compare(context: Context, step: Step, name: str, **properties: object) -> tuple[float, float]:
    """The percentage of the array that Sluice reads, and how much faster it is."""
    request = {"filter": name, "properties": properties, **vars(step)}
    ours = cold(context, "sluice", machine.store_files(step.store), **request)
    machine.drop_from_cache([step.raw])
    theirs = work(context, "paraview", **request)
    assert ours["count"] == theirs["count"]
    for who, run in (("Sluice", ours), ("ParaView", theirs)):
        peak = run["peak"] / machine.MIB
        note(f"{name}, {who}: {run['seconds']:.3f} s, {run['count']} points, {peak:.0f} MiB")
    return 100 * ours["OriginBytes"] / step.raw.stat().st_size, theirs["seconds"] / ours["seconds"]


def queries(context: Context) -> None:
    """A cold slice, line and contour of a 512³ step, beside ParaView's filters."""
    velocity, speed = step_of(context, "Velocity"), step_of(context, "Speed")
    read, faster = compare(context, velocity, "Slice", Origin=[0.5, 0.5, 0.501], Normal=[1, 2, 3])
    at_most("an oblique slice reads of the array", read, 5, "%")
    at_least("its speed, to ParaView's", faster, 10)
    read, faster = compare(
        context, velocity, "Probe", Point1=[0.02, 0.1, 0], Point2=[0.9, 1, 0.97], Resolution=999
    )
    at_most("a line of 1,000 points reads of the array", read, 1, "%")
    note(f"its speed, to ParaView's: {faster:.3g}x")
    level = float(np.quantile(np.fromfile(speed.raw, np.float32)[::101], 0.99))
    read, faster = compare(
        context, speed, "Contour", ContourBy=["POINTS", "Speed"], Isosurfaces=[level]
    )
    at_most("a contour round the fastest 1% reads of the array", read, 5, "%")
    at_least("its speed, to ParaView's", faster, 10)


def history(context: Context) -> None:
    """One point through all of the 13 GB series, cold."""
    series = context.stored(257, 64)
    properties = {"Point1": [0.3, 0.4, 0.45], "Resolution": 0, "OverTime": 1}
    files = machine.store_files(series.store)
    run = cold(context, "sluice", files, store=series.store, filter="Probe", properties=properties)
    note(f"{run['seconds']:.3f} s and {run['OriginBytes'] / 1e6:.2f} MB for {run['count']} steps")
    at_most("pages a step", run["OriginPages"] / run["count"], 2, "")


def frame(context: Context) -> None:
    """Cold pathlines behind a calculator that subtracts a rotating frame."""
    series = context.stored(257, 64)
    request: Json = {
        "filter": "SluicePathlines",
        "seeds": context.random_seeds(200),
        "budget": BUDGET,
    }
    properties = {"StepSize": 1 / 512}
    plain = context.cold_trace(series, properties=properties, **request)
    # With no turning the paths are the same, and so can be compared. The calculator's work is too.
    for rate in (0, 0.1):
        function = f"Velocity - cross({rate}*kHat, coords - 0.5*iHat - 0.5*jHat)"
        run = context.cold_trace(series, properties=properties, function=function, **request)
        note(f"at a rate of {rate}: {run['seconds']:.2f} s and {run['OriginBytes'] / 1e6:.1f} MB")
        if rate == 0:
            note(f"with none: {plain['seconds']:.2f} s and {plain['OriginBytes'] / 1e6:.1f} MB")
            at_most(
                "bytes read, to those with none", run["OriginBytes"] / plain["OriginBytes"], 1.01
            )
            at_most("time, to that with none", run["seconds"] / plain["seconds"], 2)
