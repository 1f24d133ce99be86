"""Streak surfaces and FTLE."""

import json

import flows
import machine
import numpy as np
from context import (
    HERE,
    Context,
    Json,
    Series,
    at_least,
    at_most,
    cold_read_seconds,
    median_run,
    note,
)
from machine import MIB
from numpy.typing import NDArray
from unsteady import BUDGET, POINTS, STEPS


def streaks(context: Context) -> None:
    """A streak surface at the end of the 13 GB series, from a cold cache."""
    series = context.stored(POINTS, STEPS)
    curve = context.streak_curve()
    work: Json = {
        "filter": "SluiceStreakSurface",
        "properties": {"ReleaseInterval": 1 / 256},
        "time": 1,
    }
    raw, run = (
        cold_read_seconds(series),
        context.cold_trace(series, budget=BUDGET, seeds=curve, **work),
    )
    note(f"Raw series {raw:.2f} s; Sluice {run['seconds']:.3f} s, {run['Steps']:.0f} steps")
    size = machine.total_size(machine.store_files(series.store))
    at_most("Share of the store read", 100 * run["OriginBytes"] / size, 1, "%")
    at_least("Streak surface against reading the series", raw / run["seconds"], 10)
    work["properties"] = {"ReleaseInterval": 1 / 256, "StepSize": 1 / 512}
    run = context.cold_trace(series, budget=BUDGET, seeds=curve, **work)
    note(f"With steps of 1/512: {run['seconds']:.3f} s, {run['Steps']:.0f} steps")
    at_least("The same with the pathlines' step", raw / run["seconds"], 10)


def ftle(context: Context) -> None:
    """128^3 seeds through 16 steps of the series, from a cold cache."""
    series = context.stored(POINTS, STEPS)
    step_bytes = machine.total_size(machine.store_files(series.store)) / STEPS
    properties = {"SampleDimensions": [128] * 3, "Duration": 15 / 64, "StepSize": 1 / 512}
    seconds = []
    # A budget is counted in raw steps, which are smaller than stored ones.
    for steps, target in ((3, 1.05), (0.25, 4)):
        budget = steps * POINTS**3 * 12 / MIB
        run = context.cold_trace(
            series, 1, budget=budget, filter="SluiceFTLE", properties=properties
        )
        note(f"{budget:.0f} MiB: {run['seconds']:.1f} s; grew by {run['growth'] / MIB:.0f} MiB")
        at_most(
            f"Reads with a budget of {steps} steps", run["OriginBytes"] / (16 * step_bytes), target
        )
        seconds.append(run["seconds"])
    at_most("Time with the small budget", seconds[1] / seconds[0], 2)


def exact_gyre_ftle(x: NDArray[np.float64], y: NDArray[np.float64]) -> NDArray[np.float64]:
    """The analytic field, traced with RK4 in float64."""
    p, h = np.stack([x, y], axis=-1), 0.025
    for t in h * np.arange(400):
        slope, total = np.zeros_like(p), np.zeros_like(p)
        for reach, weight in ((0, 1), (0.5, 2), (0.5, 2), (1, 1)):
            q = p + reach * h * slope
            slope = flows.double_gyre(q[..., 0], q[..., 1], t + reach * h)
            total += weight * slope
        p = p + total * h / 6
    gradient = np.stack(np.gradient(p, 0.005, axis=(1, 0)), axis=-1)
    return np.asarray(np.log(np.linalg.norm(gradient, 2, axis=(2, 3))) / 10)


def gyre(context: Context) -> None:
    """FTLE of the double gyre from 401 x 201 x 51 samples, beside NumbaCS, on one thread."""
    y, x = np.meshgrid(np.linspace(0, 1, 201), np.linspace(0, 2, 401), indexing="ij")
    files = [context.folder / f"gyre-{step:02}.raw" for step in range(51)]
    for step, file in enumerate(files):
        np.dstack([flows.double_gyre(x, y, step / 5), 0 * x]).astype(np.float32).tofile(file)
    series = Series([0, 400, 0, 200, 0, 0], 0.005, 0.2, files, context.folder / "gyre.blocklets")
    context.write(series)
    exact, found = exact_gyre_ftle(x, y), context.folder / "gyre-found.raw"

    def sluice(**settings: object) -> tuple[float, float]:
        runs = context.sluice(
            "trace",
            store=series.store,
            budget=1024,
            filter="SluiceFTLE",
            properties={"Duration": 10, "Threads": 1, **settings},
            repeats=5,
            save={"port": 0, "array": "FTLE", "path": found},
        )["runs"]
        error = float(np.median(np.abs(np.fromfile(found).reshape(x.shape) - exact)[1:-1, 1:-1]))
        seconds = median_run(runs)["seconds"]
        note(f"Sluice, {settings or 'no settings'}: {seconds:.2f} s, median error {error:.1e}")
        note(
            f"{runs[0]['Steps'] / 1e6:.3g} million steps; the first update"
            f" {runs[0]['seconds']:.2f} s"
        )
        return seconds, error

    seconds, error = sluice()
    cubic_seconds, cubic_error = sluice(Interpolation="Cubic", TimeInterpolation="Cubic")
    # The first is its default.
    tolerances = [(10.0**-n, 10.0 ** -(n + 2)) for n in (6, 5, 4, 3, 2)]
    work = {
        "files": files,
        "exact": context.save_points("gyre-exact.raw", exact),
        "tolerances": tolerances,
    }
    peer = context.run(
        context.tools["numbacs"], HERE / "numbacs_peer.py", json.dumps(work, default=str)
    )["results"]
    for run in peer:
        note("NumbaCS, rtol {rtol:.0e}: {seconds:.2f} s, median error {error:.1e}".format(**run))
    at_most("Median error", error, 1e-3, "")
    at_least("Against NumbaCS", peer[0]["seconds"] / seconds, 5)
    at_most("Median error, Cubic", cubic_error, 1e-5, "")
    at_least("Against NumbaCS, Cubic", peer[0]["seconds"] / cubic_seconds, 3)
    as_good = min(
        (run["seconds"] for run in peer if run["error"] <= error), default=peer[0]["seconds"]
    )
    note(f"Against NumbaCS loosened to our error: {as_good / seconds:.2g}x")
