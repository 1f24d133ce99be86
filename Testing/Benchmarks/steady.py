"""Streamlines in a field that is in memory, beside Viskores and VTK."""

import json
import statistics
from dataclasses import replace
from pathlib import Path

import numpy as np
from context import HERE, REPEATS, Context, Json, Series, at_least, at_most, median_run, note
from numpy.typing import NDArray

POINTS, SEEDS, STEPS, STEP_SIZE = 256, 48_000, 500, 0.5 / 255


def trace(
    context: Context, series: Series, curves: bool, threads: int = 1, ranks: int = 1
) -> tuple[Json, Json]:
    """The first update, which loads the pages, and the median of those after it."""
    properties = {
        "StepSize": STEP_SIZE,
        "MaximumSteps": STEPS,
        "RecordEvery": int(curves),
        "Threads": threads,
    }
    runs = context.sluice(
        "trace",
        ranks,
        store=series.store,
        budget=1024,
        filter="SluiceStreamlines",
        properties=properties,
        seeds=context.random_seeds(SEEDS),
        repeats=1 + 5,
        save={"port": 1, "path": context.folder / "sluice-ends.raw"},
    )["runs"]
    assert all(run["Steps"] == SEEDS * STEPS for run in runs)
    return runs[0], median_run(runs[1:])


def report(name: str, seconds: float, steps: int = SEEDS * STEPS) -> float:
    note(f"{name}: {seconds:.3f} s, {steps / seconds / 1e6:.3g} million steps/s")
    return steps / seconds


def viskores(
    context: Context, series: Series, mode: str, work: tuple[Path, int], ends: tuple[Path, Path]
) -> float:
    """`work` has the seeds and their steps, and `ends` the files of our end points and theirs."""
    (seeds, steps), (ours, theirs) = work, ends
    arguments = series.files[0], f"{POINTS} " * 3, seeds, STEP_SIZE, steps, REPEATS, theirs
    seconds = statistics.median(context.run(context.tools["viskores"], mode, *arguments)["seconds"])
    apart = (np.fromfile(theirs) - np.fromfile(ours)).reshape(-1, 3)
    note(f"Viskores ends a median {np.median(np.linalg.norm(apart, axis=1)) * 255:.1g} cells away")
    return report("Viskores 1.2", seconds, len(apart) * steps)


def viskores_on_random_seeds(context: Context, series: Series, mode: str) -> float:
    ends = context.folder / "sluice-ends.raw", context.folder / "viskores-ends.raw"
    return viskores(context, series, mode, (context.random_seeds(SEEDS), STEPS), ends)


def vtk(context: Context, series: Series) -> float:
    speed = np.linalg.norm(np.fromfile(series.files[0], np.float32).reshape(-1, 3), axis=1).mean()
    work = {
        "field": str(series.files[0]),
        "points": [POINTS] * 3,
        "seeds": str(context.random_seeds(SEEDS)),
        "step_length": float(speed) * STEP_SIZE,
        "steps": STEPS,
        "repeats": REPEATS,
    }
    result = context.run(context.tools["vtk"], HERE / "vtk_peer.py", json.dumps(work))
    return report(f"VTK {result['version']}", statistics.median(result["seconds"]), result["steps"])


def ends(context: Context) -> None:
    """48,000 streamlines, end points only."""
    series = context.stored(POINTS, 1)
    first, warm = trace(context, series, curves=False)
    report("Sluice, first update, loading its pages", first["seconds"])
    ours = report("Sluice", warm["seconds"])
    at_least(
        "End points against Viskores", ours / viskores_on_random_seeds(context, series, "ends"), 15
    )


def curves(context: Context) -> None:
    """The same, keeping curves."""
    series = context.stored(POINTS, 1)
    first, warm = trace(context, series, curves=True)
    report("Sluice, first update, loading its pages", first["seconds"])
    ours = report("Sluice", warm["seconds"])
    note(
        f"Output {warm['output'] / 2**20:.0f} MiB; memory grew by {warm['growth'] / 2**20:.0f} MiB"
    )
    at_least(
        "Curves against Viskores", ours / viskores_on_random_seeds(context, series, "curves"), 2
    )
    at_least("Curves against VTK", ours / vtk(context, series), 10)


def default_step(context: Context) -> None:
    """5,000 streamlines for a time of 2 with no settings, and ParaView's look at their curves."""
    series, ends = context.stored(128, 1), context.folder / "sluice-ends.raw"

    def run(**properties: object) -> tuple[Json, NDArray[np.float64]]:
        runs = context.sluice(
            "trace",
            store=series.store,
            budget=1024,
            filter="SluiceStreamlines",
            properties={"Duration": 2, "Threads": 1, **properties},
            seeds=context.random_seeds(5000),
            repeats=1 + 5,
            save={"port": 1, "path": ends},
        )["runs"]
        return median_run(runs[1:]), np.fromfile(ends).reshape(-1, 3)

    exact = run(StepSize=1 / 2000, RecordEvery=0)[1]
    default, found = run()
    errors = 127 * np.linalg.norm(found - exact, axis=1)
    note(f"{default['seconds']:.3f} s; 99% of the errors are under {np.quantile(errors, 0.99):.2g}")
    at_most("Steps", default["Steps"] / 1e6, 0.62, " million")
    at_most("Median error", float(np.median(errors)), 0.003, " cells")
    dense = run(StepSize=2 / 600)[0]
    note(f"3 million points: {dense['seconds']:.3f} s; information {dense['information']:.3f} s")
    at_most("Data information against the trace", dense["information"] / dense["seconds"], 0.2)


def flow_map(context: Context) -> None:
    """The flow map of a lattice of 64 x 64 x 64 seeds, for 100 steps."""
    series, side, steps = context.stored(POINTS, 1), 64, 100
    ours, theirs = (context.folder / f"{name}-map.raw" for name in ("sluice", "viskores"))
    bounds = [0.01, 0.99]
    properties = {"Duration": steps * STEP_SIZE, "StepSize": STEP_SIZE, "Threads": 1}
    runs = context.sluice(
        "trace",
        store=series.store,
        budget=1024,
        filter="SluiceFTLE",
        properties={"SampleDimensions": [side] * 3, "SampleBounds": bounds * 3, **properties},
        repeats=1 + 5,
        save={"port": 0, "array": "FlowMap", "path": ours},
    )["runs"]
    speed = report("Sluice, with the exponents", median_run(runs[1:])["seconds"], side**3 * steps)
    lattice = np.stack(
        np.meshgrid(*[np.linspace(bounds[0], bounds[1], side)] * 3, indexing="ij")[::-1], -1
    )
    seeds = context.save_points("lattice.raw", lattice)
    peer = viskores(context, series, "ends", (seeds, steps), (ours, theirs))
    at_least("The flow map against Viskores", speed / peer, 10)


def pathlines(context: Context) -> None:
    """The 48,000 seeds as pathlines through three steps that are in memory, end points only."""
    steady = report("Streamlines", trace(context, context.stored(POINTS, 1), False)[1]["seconds"])
    series = replace(context.series(POINTS, 3), interval=STEPS * STEP_SIZE / 2)
    context.write(series)
    runs = context.sluice(
        "trace",
        store=series.store,
        budget=2048,
        filter="SluicePathlines",
        properties={"StepSize": STEP_SIZE, "RecordEvery": 0, "Threads": 1},
        seeds=context.random_seeds(SEEDS),
        repeats=1 + 5,
    )["runs"]
    warm = median_run(runs[1:])
    unsteady = report("Pathlines", warm["seconds"], warm["Steps"])
    at_least("Pathlines against streamlines, in steps a second", unsteady / steady, 0.5)


def scaling(context: Context) -> None:
    """The same on two threads, and on two ranks."""
    series = context.stored(POINTS, 1)
    for keep, name in ((False, "End points"), (True, "Curves")):
        seconds: dict[tuple[int, int], list[float]] = {(1, 1): [], (2, 1): [], (1, 2): []}
        for _ in range(5):  # In turns, so that the machine's moods hit all alike.
            for shape, turns in seconds.items():
                turns.append(trace(context, series, keep, *shape)[1]["seconds"])
        one, threads, ranks = map(statistics.median, seconds.values())
        note(f"{name}: {one:.3f} s; two threads {threads:.3f} s; two ranks {ranks:.3f} s")
        at_least(f"{name}, two threads", one / threads, 1.7)
        at_least(f"{name}, two ranks", one / ranks, 1.7)
