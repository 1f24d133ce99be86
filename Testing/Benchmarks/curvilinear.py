"""Streamlines on curvilinear grids."""

import json
import os
import statistics
from pathlib import Path
from typing import Any

import flows
import numpy as np
from context import HERE, REPEATS, Context, Json, at_least, at_most, median_run, note, remove_store
from paraview import servermanager, simple
from steady import report
from vtkmodules.util.numpy_support import vtk_to_numpy

SEEDS, STEPS, STEP_SIZE = 10_000, 500, 0.01
POINTS = 256

DESCRIBE = """
self.GetOutputInformation(0).Set(self.GetExecutive().WHOLE_EXTENT(), [0, {points} - 1] * 3, 6)
"""
WARPED = """
import numpy as np
a = np.linspace(0, 1, {points}, dtype=np.float32)
z, y, x = np.meshgrid(a, a, a, indexing="ij")
def bend(along, across):
    return along + 0.08 * np.sin(np.pi * along) * np.sin(2 * np.pi * across)
output.SetExtent([0, {points} - 1] * 3)
output.Points = np.stack([bend(x, y), bend(y, z), bend(z, x)], -1).reshape(-1, 3)
output.PointData.append(np.fromfile({field!r}, np.float32).reshape(-1, 3), "Velocity")
k, j, i = np.indices([{points} - 1] * 3, np.int32) // 8
output.CellData.append(((k * 1000 + j) * 1000 + i).ravel(), "Blocklet")
"""


def trace(context: Context, store: Path, seeds: Path, repeats: int = 1, **work: Any) -> list[Json]:
    runs: list[Json] = context.sluice(
        "trace",
        store=store,
        budget=1024,
        filter="SluiceStreamlines",
        seeds=seeds,
        repeats=repeats,
        **work,
    )["runs"]
    return runs


def store_post(context: Context, data: Path) -> tuple[Path, Any, Any]:
    """Also returns its points and velocities, indexed [k, j, i]."""
    post = simple.PLOT3DReader(
        FileName=str(data / "postxyz.bin"), QFileName=str(data / "postq.bin"), Functions=[200]
    )
    store = context.folder / "post.blocklets"
    simple.SaveData(str(store), post, Arrays=["Velocity"])
    grid = servermanager.Fetch(post).GetBlock(0)
    points, velocity = (
        vtk_to_numpy(array).reshape(38, 76, 38, 3).copy()
        for array in (grid.GetPoints().GetData(), grid.GetPointData().GetArray("Velocity"))
    )
    return store, points, velocity


def seeds_that_stay(context: Context, store: Path, points: Any, properties: Json) -> Any:
    """At the centres of random cells, from which a particle takes all its steps."""
    k, j, i = (np.random.default_rng(0).random((2 * SEEDS, 3)) * [37, 75, 37]).astype(int).T
    centres = (points[k, j, i].astype(float) + points[k + 1, j + 1, i + 1]) / 2
    found = {"port": 1, "array": "IntegrationTime", "path": context.folder / "times.raw"}
    trace(
        context,
        store,
        context.save_points("post-seeds.raw", centres),
        properties=properties,
        save=found,
    )
    return centres[np.isclose(np.fromfile(context.folder / "times.raw"), STEPS * STEP_SIZE, 1e-9)][
        :SEEDS
    ]


def post(context: Context) -> None:
    """10,000 streamlines round the oxygen post, which is among the public test data."""
    data = Path(os.environ.get("SLUICE_TEST_DATA", "/nonexistent"), "plot3d")
    if not data.exists():
        note("Skipped: SLUICE_TEST_DATA does not hold the public test data.")
        return
    store, points, velocity = store_post(context, data)
    files = {
        name: context.folder / f"post-{name}.raw"
        for name in ("points", "velocity", "ours", "theirs")
    }
    points.tofile(files["points"])
    velocity.tofile(files["velocity"])
    properties = {
        "Vectors": "Velocity",
        "StepSize": STEP_SIZE,
        "MaximumSteps": STEPS,
        "Threads": 1,
        "RecordEvery": 0,
    }
    start = seeds_that_stay(context, store, points, properties)
    seeds, steps = context.save_points("post-seeds.raw", start), len(start) * STEPS

    rates = []
    for keep, name in enumerate(("end points", "curves")):
        save = {"port": 1, "path": files["ours"]}
        runs = trace(
            context, store, seeds, 1 + 5, properties={**properties, "RecordEvery": keep}, save=save
        )
        assert all(run["Steps"] == steps for run in runs)
        report(f"Sluice, {name}, first update", runs[0]["seconds"], steps)
        rates.append(report(f"Sluice, {name}", median_run(runs[1:])["seconds"], steps))
    ends = np.fromfile(files["ours"]).reshape(-1, 3)
    travelled = np.linalg.norm(ends - start, axis=1)

    def viskores(count: int) -> float:
        """Once, as it takes a minute."""
        work = files["velocity"], "38 76 38", seeds, STEP_SIZE, count, 1, files["theirs"]
        run = context.run(context.tools["viskores"], "ends", *work, files["points"])
        return float(run["seconds"][0])

    locating = viskores(1)  # It builds its locator in every run.
    seconds = viskores(STEPS) - locating
    apart = np.linalg.norm(np.fromfile(files["theirs"]).reshape(-1, 3) - ends, axis=1) / travelled
    note(f"Viskores ends a median {np.median(apart):.1g} of the way apart")
    note(f"{np.mean(apart < 1e-2):.1%} of its ends are within 1%")
    at_least("End points against Viskores", rates[0] / report("Viskores 1.2", seconds, steps), 2)

    peer = {
        "field": files["velocity"],
        "coordinates": files["points"],
        "points": [38, 76, 38],
        "seeds": seeds,
        "step_length": travelled.mean() / STEPS,
        "steps": STEPS,
        "repeats": REPEATS,
    }
    result = context.run(context.tools["vtk"], HERE / "vtk_peer.py", json.dumps(peer, default=str))
    theirs = report(
        f"VTK {result['version']}", statistics.median(result["seconds"]), result["steps"]
    )
    note(f"VTK took {result['steps'] / steps:.1%} of the steps")
    at_least("Curves against VTK", rates[1] / theirs, 5)


def search(context: Context) -> None:
    """The pages that 200 streamlines read of a warped 256^3 grid."""
    store, field = context.folder / "warped.blocklets", context.folder / "warped-velocity.raw"
    remove_store(store)
    flows.cells(POINTS, 0).tofile(field)
    grid = simple.ProgrammableSource(
        OutputDataSetType="vtkStructuredGrid",
        ScriptRequestInformation=DESCRIBE.format(points=POINTS),
        Script=WARPED.format(points=POINTS, field=str(field)),
    )
    simple.SaveData(str(store), grid)
    simple.Delete(grid)
    seeds, visits = context.random_seeds(200), context.folder / "visits.raw"
    for steps in (500, 10):
        properties = {"MaximumSteps": steps, "Threads": 1}
        pages = trace(context, store, seeds, properties=properties)[0]["OriginPages"]
        save = {"port": 0, "array": "Blocklet", "path": visits}
        trace(
            context,
            store,
            seeds,
            properties={**properties, "SampleArrays": ["Blocklet"]},
            save=save,
        )
        visited = np.unique(np.fromfile(visits)).size
        # Each visited blocklet has a page of velocities. All other pages count as the grid's.
        note(f"{steps} steps: {visited} of {32**3} blocklets visited, {pages:.0f} pages read")
        at_most(f"Grid pages for each visited, {steps} steps", (pages - visited) / visited, 2)
