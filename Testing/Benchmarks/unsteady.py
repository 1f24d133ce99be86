"""A series of 13 GB: writing it, opening it, and tracing it from disk."""

import dataclasses
import os
import shutil

import machine
import steady
from context import Context, Json, Series, at_least, at_most, cold_read_seconds, note, remove_store
from machine import MIB

POINTS, STEPS, BUDGET = 257, 64, 256


def synced_copy_seconds(context: Context, series: Series) -> float:
    folder = context.folder / "copy"
    folder.mkdir(exist_ok=True)
    machine.drop_from_cache(series.files)

    def copy() -> None:
        for file in series.files:
            with file.open("rb") as source, (folder / file.name).open("wb") as target:
                shutil.copyfileobj(source, target, 4 * MIB)
        os.sync()

    seconds = machine.timed(copy)
    shutil.rmtree(folder)
    return seconds


def write(context: Context) -> None:
    """Writing the series from raw files, beside copying them."""
    series = context.series(POINTS, STEPS)
    remove_store(series.store)
    # The first write to a virtual disk's blocks can be much slower than later ones. A write that is
    # not timed gives both the same footing.
    context.write(series)
    remove_store(series.store)
    copy, ours = synced_copy_seconds(context, series), context.write(series)
    note(f"Synced copy {copy:.1f} s; Sluice {ours:.1f} s")
    at_least("Writing, speed against a synced copy", copy / ours, 0.5)
    size = machine.total_size(machine.store_files(series.store))
    at_most("Size against the raw series", size / machine.total_size(series.files), 1.5)


def opening(context: Context) -> None:
    """Opening the store and showing its preview."""
    series, other = context.stored(POINTS, STEPS), context.stored(steady.POINTS, 1)
    machine.drop_from_cache(machine.store_files(series.store))
    result = context.sluice("open", store=series.store, warm_up=other.store)
    note(f"{result['seconds']:.3f} s")
    at_most("Read on opening", result["bytes"] / MIB, 5, " MiB")


def trace_pathlines(context: Context, series: Series) -> Json:
    seeds, properties = context.random_seeds(200), {"StepSize": 1 / 512}
    run = context.cold_trace(
        series, budget=BUDGET, filter="SluicePathlines", properties=properties, seeds=seeds
    )
    assert run["Steps"] == 200 * 8 * (len(series.files) - 1)
    return run


def pathlines(context: Context) -> None:
    """200 pathlines through all steps, from a cold cache."""
    series = context.stored(POINTS, STEPS)
    raw, run = cold_read_seconds(series), trace_pathlines(context, series)
    note(f"Reading the raw series {raw:.2f} s; Sluice {run['seconds']:.3f} s")
    note(f"{run['WaitSeconds']:.3f} s of that waiting for pages")
    note(f"{run['OriginReads']:.0f} reads, {run['OriginBytes'] / MIB:.0f} MiB")
    at_least("Pathlines against reading the series", raw / run["seconds"], 20)
    at_most("Memory growth", run["growth"] / MIB, BUDGET + run["output"] / MIB + 64, " MiB")


def sweep(context: Context) -> None:
    """Blocklet sizes, on the first 9 steps of the series and on the steady field."""
    few, one = context.series(POINTS, 9), context.series(steady.POINTS, 1)
    note("cells | size | write s | cold pathlines s | MiB read | warm end points s")
    for cells in (4, 6, 8, 12, 16, 24, 32):
        series = dataclasses.replace(few, store=context.folder / "sweep.blocklets")
        seconds = context.write(series, BlockletSize=[cells] * 3)
        size = machine.total_size(machine.store_files(series.store)) / machine.total_size(few.files)
        cold = trace_pathlines(context, series)
        series = dataclasses.replace(one, store=series.store)
        context.write(series, BlockletSize=[cells] * 3)
        warm = steady.trace(context, series, curves=False)[1]
        note(
            f"{cells:5} | {size:.2f} | {seconds:7.1f} | {cold['seconds']:16.3f} | "
            f"{cold['OriginBytes'] / MIB:8.0f} | {warm['seconds']:.3f}"
        )
    remove_store(series.store)
