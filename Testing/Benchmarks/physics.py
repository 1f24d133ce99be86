"""Diffusing and inertial particles, beside massless ones, VTK, Parcels and OceanTracker."""

import json
import statistics
from pathlib import Path
from typing import Any

import machine
import numpy as np
from context import HERE, REPEATS, Context, Json, at_least, median_run, note
from models import DAY, HOUR, METRES_PER_DEGREE, PARTICLES, model_files, scattered
from steady import POINTS, SEEDS, STEP_SIZE, STEPS, report

PLAIN = {"StepSize": STEP_SIZE, "MaximumSteps": STEPS, "RecordEvery": 0, "Threads": 1}
# Drops of water in air, whose response time is ten steps.
DROPS = {
    "Motion": "Inertial",
    "ParticleDiameter": 8e-5,
    "ParticleDensity": 1000,
    "FluidDensity": 1.2,
    "FluidViscosity": 1.8e-5,
    "Gravity": [0, 0, -9.8],
}
# A jump's standard deviation is a fifth of a cell.
DIFFUSING = {"Diffusivity": [(0.2 / (POINTS - 1)) ** 2 / 2 / STEP_SIZE] * 3}


def rates(context: Context, seeds: Path, settings: dict[str, Json]) -> list[float]:
    runs = context.sluice(
        "compare",
        store=context.stored(POINTS, 1).store,
        budget=1024,
        filter="SluiceStreamlines",
        settings=[PLAIN | setting for setting in settings.values()],
        seeds=seeds,
        rounds=5,
    )["runs"]
    medians = map(median_run, runs)
    return [
        report(name, run["seconds"], run["Steps"])
        for name, run in zip(settings, medians, strict=True)
    ]


def motions(context: Context) -> None:
    """48,000 diffusing or inertial particles, beside massless ones."""
    settings: dict[str, Json] = {
        "Massless": {},
        "Diffusing": DIFFUSING,
        "Inertial": DROPS,
        "Inertial, with Stokes' drag": DROPS | {"Drag": "Stokes"},
    }
    massless, diffusing, inertial, _ = rates(context, context.random_seeds(SEEDS), settings)
    at_least("Diffusing against massless", diffusing / massless, 0.6)
    at_least("Inertial against massless", inertial / massless, 0.4)


def lagrangian(context: Context) -> None:
    """10,000 inertial particles, beside VTK's Lagrangian tracker."""
    seeds, field = context.random_seeds(10_000), context.stored(POINTS, 1).files[0]
    (ours,) = rates(context, seeds, {"Sluice": DROPS})
    work = {"field": field, "points": [POINTS] * 3, "seeds": seeds, "steps": STEPS, **DROPS}
    work |= {"step_size": STEP_SIZE, "repeats": REPEATS}
    peer = HERE / "lagrangian_peer.py"
    result = context.run(context.tools["vtk"], peer, json.dumps(work, default=str))
    theirs = report(
        f"VTK {result['version']}", statistics.median(result["seconds"]), result["steps"]
    )
    at_least("Against VTK, in steps a second", ours / theirs, 10)


def describe_cloud(name: str, seconds: float, file: Path) -> None:
    ends: Any = np.fromfile(file).reshape(-1, 3)[:, :2]
    ends = ends[np.isfinite(ends[:, 0])]
    east, north = (
        ends.std(0) * METRES_PER_DEGREE / 1000 * [np.cos(np.radians(ends[:, 1].mean())), 1]
    )
    note(
        f"{name}: {seconds:.2f} s. {len(ends)} particles are about {ends.mean(0).round(2)}, "
        f"with deviations of {east:.0f} km to the east and {north:.0f} km to the north"
    )


def dispersal(context: Context) -> None:
    """100,000 diffusing particles in the Agulhas Current, for ten days in hourly steps."""
    if not (files := model_files("globcurrent/*")):
        return
    seeds = context.save_points("seeds.raw", scattered(PARTICLES, (29, -34, 0), (30, -33, 0)))
    ends = {name: context.folder / f"{name}.raw" for name in ("Sluice", "Parcels", "OceanTracker")}
    names = [f"{way}ward_eulerian_current_velocity" for way in ("east", "north")]
    peer: Json = {"model": "regular", "files": files, "components": names, "seeds": str(seeds)}
    peer |= {"step": HOUR, "duration": 10 * DAY, "diffusivity": 100}
    limits = {"StepSize": 1 / 24, "Duration": 10, "RecordEvery": 0, "Threads": 1}
    seconds: dict[str, list[float]] = {name: [] for name in ends}
    for _ in range(REPEATS):
        machine.drop_from_cache(map(Path, files))
        (run,) = context.sluice(
            "trace",
            files=files,
            filter="SluicePathlines",
            properties={**limits, "Diffusivity": [100, 100, 0]},
            budget=1024,
            seeds=seeds,
            save={"port": 1, "path": ends["Sluice"]},
        )["runs"]
        seconds["Sluice"].append(run["seconds"] + run["opening"])
        for name in ("Parcels", "OceanTracker"):
            machine.drop_from_cache(map(Path, files))
            script, work = HERE / f"{name.lower()}_peer.py", peer | {"ends": str(ends[name])}
            result = context.run(context.tools[name.lower()], script, json.dumps(work))
            seconds[name].append(result["seconds"])
    medians = {name: statistics.median(each) for name, each in seconds.items()}
    for name, file in ends.items():
        describe_cloud(name, medians[name], file)
    note(f"Against OceanTracker: {medians['OceanTracker'] / medians['Sluice']:.3g}x")
    at_least("Against Parcels, reading included", medians["Parcels"] / medians["Sluice"], 5)
