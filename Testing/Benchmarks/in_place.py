"""Users' own files, paged without conversion."""

import sys
from pathlib import Path

import machine
import netCDF4
import numpy as np
from context import (
    REPEATS,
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
from unsteady import BUDGET, POINTS, STEPS

CHUNK = 32


def brick_headers(series: Series) -> list[Path]:
    for step, file in enumerate(series.files):
        file.with_suffix(".bov").write_text(
            f"DATA_FILE: {file.name}\nDATA_SIZE: {POINTS} {POINTS} {POINTS}\nDATA_FORMAT: FLOAT\n"
            f"DATA_COMPONENTS: 3\nVARIABLE: Velocity\nBRICK_SIZE: 1 1 1\n"
            f"TIME: {step * series.interval}\n"
        )
    return [file.with_suffix(".bov") for file in series.files]


def write_netcdf(series: Series, path: Path) -> None:
    with netCDF4.Dataset(path, "w") as file:
        axes = {"t": np.arange(STEPS) * series.interval} | dict.fromkeys(
            "zyx", np.linspace(0, 1, POINTS)
        )
        for name, values in axes.items():
            file.createDimension(name, len(values))
            axis = file.createVariable(name, "f8", [name])
            axis[:], axis.axis, axis.units = values, name.upper(), "s" if name == "t" else "m"
        for name in "uvw":
            file.createVariable(name, "f4", list(axes), chunksizes=[1, *[CHUNK] * 3]).units = "m/s"
        for step, raw in enumerate(series.files):
            velocity = np.fromfile(raw, np.float32).reshape([POINTS] * 3 + [3])
            for component, name in enumerate("uvw"):
                file[name][step] = velocity[..., component]


def own_files(context: Context) -> None:
    """The streak surface of the 13 GB series, cold, from NetCDF-4 and flat files in place."""
    series, netcdf = context.stored(POINTS, STEPS), context.folder / "cells.nc"
    curve = context.streak_curve()
    ends = context.folder / "ends.raw"
    work: Json = {
        "filter": "SluiceStreakSurface",
        "properties": {"ReleaseInterval": 1 / 256, "StepSize": 1 / 512},
        "time": 1,
        "budget": BUDGET,
        "seeds": curve,
        "save": {"port": 0, "path": ends},
    }

    def paged(data: list[Path], **source: object) -> Json:
        runs = []
        for _ in range(REPEATS):
            machine.drop_from_cache(data)
            runs += context.sluice("trace", 1, **source, **work)["runs"]
        return median_run(runs) | {"mean": np.fromfile(ends).reshape(-1, 3).mean(axis=0)}

    def plain(method: str) -> float:
        runs = []
        for _ in range(REPEATS):
            machine.drop_from_cache(series.files)
            runs.append(
                context.run(
                    context.program("SluiceFlat"), method, POINTS, curve, ends, *series.files
                )
            )
        return float(median_run(runs)["seconds"])

    write_netcdf(series, netcdf)
    runs = {
        "The store": paged(machine.store_files(series.store), store=series.store),
        "NetCDF-4": paged([netcdf], files=[netcdf]),
        "Flat files": paged(series.files, files=brick_headers(series)),
    }
    netcdf.unlink()
    mapped, loaded, read = plain("map"), plain("load"), cold_read_seconds(series)
    # The plain tracer leaves out the last release, which has not moved.
    everything = np.concatenate([np.fromfile(ends), np.fromfile(curve)]).reshape(-1, 3)
    note(f"Plain tracer: mapped {mapped:.2f} s, loaded {loaded:.2f} s; only reading {read:.2f} s")
    for name, run in runs.items():
        if not np.allclose(run["mean"], everything.mean(axis=0), atol=1e-6):
            sys.exit(f"{name}: the surface is not the plain tracer's.")
        note(f"{name}: {run['seconds']:.2f} s, {run['OriginBytes'] / MIB:.0f} MiB read")
        note(f"{read / run['seconds']:.2f}x as fast as only reading the steps")
        at_least(f"{name} against loading whole steps", loaded / run["seconds"], 3)
        at_most(
            f"{name}, memory beyond the output",
            (run["growth"] - run["output"]) / MIB,
            BUDGET,
            " MiB",
        )
