"""How time and memory grow with the work."""

import math
import os
from collections.abc import Callable
from dataclasses import replace

import machine
import numpy as np
from context import Context, Json, at_most, median_run, note, remove_store
from machine import MIB

BUDGET = 64


def within_budget(what: str, run: Json, budget: int = BUDGET) -> None:
    at_most(
        f"{what}, memory beyond the output", (run["growth"] - run["output"]) / MIB, budget, " MiB"
    )


def growth(context: Context) -> None:
    """Ten times the seeds, time steps, zones and particles."""
    ends = {"RecordEvery": 0, "Threads": 1, "StepSize": 1 / 512, "MaximumSteps": 0, "Duration": 0.5}

    def trace(store: object, count: int, **properties: float) -> Json:
        work: Json = {"filter": "SluicePathlines", "properties": ends | properties}
        work |= {"store": store, "budget": BUDGET, "seeds": context.random_seeds(count)}
        return median_run([context.sluice("trace", 1, **work)["runs"][0] for _ in range(3)])

    def with_seeds(times: int) -> Json:
        return trace(context.stored(129, 1).store, 10_000 * times)

    def with_steps(times: int) -> Json:
        return trace(context.stored(33, 64 * times + 1).store, 2000, Duration=0)

    def with_zones(times: int) -> Json:
        store = context.folder / "zones.blocklets"
        written = context.sluice("write_zones", store=store, zones=200 * times)
        note(f"Writing {200 * times} zones: {written['seconds']:.2f} s")
        return trace(store, 2000)

    def with_particles(times: int) -> Json:
        return context.sluice(
            "write_and_read_particles",
            path=context.folder / "many.lodparticles",
            count=1_000_000 * times,
        )

    cases: dict[str, Callable[[int], Json]] = {
        "seeds": with_seeds,
        "time steps": with_steps,
        "zones": with_zones,
        "particles": with_particles,
    }
    for name, measure in cases.items():
        small, large = measure(1), measure(10)
        note(f"{small['seconds']:.2f} s, and {large['seconds']:.2f} s with ten times the {name}")
        at_most(f"Time for ten times the {name}", large["seconds"] / small["seconds"], 10)
        within_budget(f"Ten times the {name}", large)


def huge(context: Context) -> None:
    """FTLE through all of a store that is larger than this machine's memory."""
    series = context.series(257, 64)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")
    steps = math.ceil(1.1 * memory / (1.42 * 257**3 * 12))
    files = [series.files[step % 64] for step in range(steps)]
    series = replace(series, files=files, store=context.folder / "huge.blocklets")
    try:
        context.write(series)
        size = machine.total_size(machine.store_files(series.store))
        properties = {
            "Duration": (steps - 1) / 64,
            "SampleDimensions": [64] * 3,
            "StepSize": 1 / 256,
        }
        run = context.cold_trace(series, 1, filter="SluiceFTLE", properties=properties, budget=256)
    finally:
        remove_store(series.store)
    note(f"A store of {size / 2**30:.1f} GiB, with {memory / 2**30:.1f} GiB of memory")
    note(f"{run['seconds']:.0f} s, reading {run['OriginBytes'] / 2**30:.1f} GiB")
    within_budget("FTLE", run, 256)


def keys(context: Context) -> None:
    """Opening synthetic stores: 10^8 keys, and 10,000 steps of 64 simulated ranks."""
    store, warm_up = context.folder / "synthetic.blocklets", context.stored(33, 65).store
    for name, shape in (
        ("10^8 keys", (465, 1, 1, "one")),
        ("640,000 tables", (4, 8, 10_000, "many")),
    ):
        try:
            context.output(context.program("SluiceSynthetic"), store, *shape)
            machine.drop_from_cache(machine.store_files(store))
            opened = context.sluice("open", store=store, warm_up=warm_up, open_files=1024)
            points = np.random.default_rng(0).random((16, 3)) * shape[0] * shape[1] / 2
            work: Json = {"filter": "SluicePathlines", "properties": {"RecordEvery": 0}}
            work |= {"seeds": context.save_points("few.raw", points), "open_files": 1024}
            run = context.sluice("trace", store=store, budget=BUDGET, **work)["runs"][0]
        finally:
            remove_store(store)
        at_most(f"{name}: opening and showing it", opened["seconds"], 1, " s")
        note(f"16 pathlines through it: {run['seconds']:.1f} s, {run['Steps']:.0f} steps")
        within_budget(name, run)


def ranks(context: Context) -> None:
    """The same work for each of 32 to 1,024 simulated ranks, which are threads of one process."""
    counts = (32, 128, 1024)
    for kind in ("pathlines", "streaks", "failure"):
        runs = [context.run(context.program("SluiceRanks"), kind, count) for count in counts]
        for measure in ("messages", "bytes", "memory"):
            note(f"{kind}, most {measure} of a rank: {[run[measure] for run in runs]} on {counts}")
            growth = runs[-1][measure] / runs[0][measure]
            at_most(f"Growth of {measure}", growth, math.log(counts[-1], counts[0]))
