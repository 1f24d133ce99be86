"""The `cells` flow on unstructured meshes."""

import json
import statistics
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cubes
import flows
import machine
import numpy as np
from context import HERE, Context, Json, at_least, at_most, median_run, note, remove_store
from machine import MIB
from steady import report

SIDE, SEEDS, STEPS = 64, 1000, 500
STEP_SIZE = 0.25 / SIDE
STREAMLINES = {"StepSize": STEP_SIZE, "MaximumSteps": STEPS, "Threads": 1}
LARGE_SIDE, LARGE_STEPS, BUDGET = 216, 16, 256


@dataclass
class Mesh:
    """Raw files, which are kept from one run to the next, and the store made from them."""

    kind: str
    points: Path
    cells: Path
    files: list[Path]
    store: Path

    def work(self) -> Json:
        return {
            "mesh": [self.points, self.cells, self.kind],
            "steps": self.files,
            "interval": 1 / 64,
        }


def mesh_of(context: Context, kind: str, side: int, steps: int = 1) -> Mesh:
    def file(name: str) -> Path:
        return context.folder / f"{kind}-{side}-{name}"

    files = [file(f"{step:02}.raw") for step in range(steps)]
    mesh = Mesh(kind, file("points.raw"), file("cells.raw"), files, file("mesh.blocklets"))
    if not files[-1].exists():
        cubes.write_mesh(mesh.points, mesh.cells, side, kind)
        points = np.fromfile(mesh.points, np.float32).reshape(-1, 3)
        for name, velocity in zip(
            files, flows.cells_at(points, np.arange(steps) / 64), strict=True
        ):
            velocity.tofile(name)
    return mesh


def vtk(context: Context, mesh: Mesh, step_length: float) -> tuple[float, float]:
    """Its first update's seconds and its rate after that, each with the locator that is best."""
    # It takes two minutes for all the seeds in polyhedra. With fewer, its first update is shorter.
    count = SEEDS // 40 if mesh.kind == "polyhedra" else SEEDS
    firsts, rates = [], []
    for locator in ("cells", "points"):
        work = {
            "mesh": mesh.work()["mesh"],
            "field": mesh.files[0],
            "seeds": context.random_seeds(count),
            "step_length": step_length,
            "steps": STEPS,
            "repeats": 4,
            "locator": locator,
        }
        result = context.run(
            context.tools["vtk"], HERE / "vtk_peer.py", json.dumps(work, default=str)
        )
        name = f"VTK {result['version']}, locator of {locator}"
        firsts.append(result["seconds"][0])
        rates.append(report(name, statistics.median(result["seconds"][1:]), result["steps"]))
        share = result["steps"] / count / STEPS
        note(f"It took {share:.1%} of the steps; first update {result['seconds'][0]:.2f} s")
    return min(firsts), max(rates)


def viskores(context: Context, mesh: Mesh, ends: Any) -> float:
    """It builds its locator in every run, so the time of a run of one step is taken off."""
    theirs, seconds = context.folder / "viskores-ends.raw", []
    size = f"{4 if mesh.kind == 'tetrahedra' else 8} 0 0"
    for steps in (1, STEPS):
        work = mesh.files[0], size, context.random_seeds(SEEDS), STEP_SIZE, steps, 3, theirs
        result = context.run(context.tools["viskores"], "curves", *work, mesh.points, mesh.cells)
        seconds.append(statistics.median(result["seconds"]))
    apart = np.linalg.norm(np.fromfile(theirs).reshape(-1, 3) - ends, axis=1) * SIDE
    note(f"Viskores ends a median {np.median(apart):.1g} cells away")
    note(f"Its locator takes {seconds[0]:.2f} s")
    return report("Viskores 1.2", seconds[1] - seconds[0], SEEDS * STEPS)


def curves(context: Context) -> None:
    """1,000 streamlines in 1.6 million tetrahedra, and in 262,000 hexahedra and polyhedra."""
    for kind in ("tetrahedra", "hexahedra", "polyhedra"):
        mesh = mesh_of(context, kind, SIDE)
        context.sluice("write_mesh", store=mesh.store, **mesh.work())
        seeds, ours = context.random_seeds(SEEDS), context.folder / "sluice-ends.raw"
        work: Json = {"filter": "SluiceStreamlines", "properties": STREAMLINES, "seeds": seeds}
        first = context.sluice("trace_mesh", **work, **mesh.work())
        runs = context.sluice(
            "trace",
            store=mesh.store,
            budget=1024,
            repeats=1 + 9,
            save={"port": 1, "path": ours},
            **work,
        )["runs"]
        assert all(run["Steps"] == SEEDS * STEPS for run in [first, *runs])
        rate = report(f"Sluice, {kind}", median_run(runs[1:])["seconds"], SEEDS * STEPS)
        note(f"Its first update in memory takes {first['seconds']:.2f} s")
        speeds = np.linalg.norm(np.fromfile(mesh.files[0], np.float32).reshape(-1, 3), axis=1)
        their_first, their_rate = vtk(context, mesh, float(speeds.mean()) * STEP_SIZE)
        at_least(f"Curves in {kind} against VTK", rate / their_rate, 12)
        at_least("The first update against VTK's", their_first / first["seconds"], 1)
        if kind != "polyhedra":
            theirs = viskores(context, mesh, np.fromfile(ours).reshape(-1, 3))
            at_least(f"Curves in {kind} against Viskores", rate / theirs, 5)


def large(context: Context) -> None:
    """Writing 16 steps of 10 million hexahedra, and 200 cold pathlines through them."""
    mesh = mesh_of(context, "hexahedra", LARGE_SIDE, LARGE_STEPS)
    seconds = []
    for steps in (1, LARGE_STEPS):
        remove_store(mesh.store)
        work = {**mesh.work(), "steps": mesh.files[:steps]}
        seconds.append(context.sluice("write_mesh", store=mesh.store, **work)["seconds"])
    note(f"Writing one step {seconds[0]:.1f} s; all {seconds[1]:.1f} s")
    at_least("The mesh and one step", LARGE_SIDE**3 / seconds[0] / 1e6, 1, " million cells/s")
    size = machine.total_size(machine.store_files(mesh.store))
    raw = machine.total_size([mesh.points, mesh.cells, *mesh.files])
    at_most("Size against the raw files, with 32-bit connectivity", size / raw, 1.6)

    machine.drop_from_cache(machine.store_files(mesh.store))
    (run,) = context.sluice(
        "trace",
        store=mesh.store,
        budget=BUDGET,
        filter="SluicePathlines",
        properties={"StepSize": 0.25 / LARGE_SIDE, "Threads": 1},
        seeds=context.random_seeds(200),
    )["runs"]
    note(f"200 pathlines {run['seconds']:.2f} s, {run['OriginBytes'] / MIB:.0f} MiB read")
    at_most("Share of the store that is read", 100 * run["OriginBytes"] / size, 5, "%")
    at_most("Memory growth", run["growth"] / MIB, BUDGET + run["output"] / MIB + 64, " MiB")
