"""Cache tiers, prefetching, peers and work stealing, against an emulated slow origin."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import steady
import unsteady
from context import HERE, REPEATS, Context, Json, at_least, at_most, median_run, note
from machine import MIB

AMPLE = 1024
RECIRCULATING_POINTS = 129
SHORT_STEP = 0.003  # About a fifth of a cell.


@contextmanager
def slow_url(context: Context, store: Path) -> Iterator[str]:
    command = [context.tools["python"], str(HERE / "slow_origin.py"), str(context.folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/{store.name}"
        finally:
            server.terminate()


def scratch(context: Context) -> Path:
    """An empty folder for tiers and hints."""
    folder = context.folder / "scratch"
    shutil.rmtree(folder, ignore_errors=True)
    os.environ["XDG_CACHE_HOME"] = str(folder)
    return folder


def trace(context: Context, work: Json, ranks: int = 1, **reader: Any) -> Json:
    run: Json = context.sluice("trace", ranks, **work, reader=reader)["runs"][0]
    return run


def median_of(run: Callable[[], Json]) -> Json:
    return median_run([run() for _ in range(REPEATS)])


def fresh_trace(context: Context, work: Json, ranks: int = 1, **reader: Any) -> Json:
    """The median of runs that each start with no hints and empty tiers."""

    def run() -> Json:
        scratch(context)
        return trace(context, work, ranks, **reader)

    return median_of(run)


def recirculating(context: Context, url: str) -> tuple[Json, Json]:
    """The work, and how it goes on one rank with ample memory."""
    work = {
        "store": url,
        "budget": AMPLE,
        "filter": "SluiceStreamlines",
        "properties": {"MaximumSteps": 10000, "StepSize": SHORT_STEP},
        "seeds": context.random_seeds(200),
    }
    return work, fresh_trace(context, work)


def camp_row(name: str, run: Json) -> None:
    note(
        f"{name:12} | {run['seconds']:5.2f} | {run['IntegrationSeconds']:5.2f} | "
        f"{run['OriginPages']:6.0f} | {run['OriginSeconds']:5.2f} | "
        f"{run['SSDHits'] + run['DiskHits']:6.0f} | {run['TierReadSeconds']:5.2f} | "
        f"{run['TierWrites']:5.0f} | {run['TierWriteSeconds']:5.2f}"
    )


def camp_prediction(origin: Json, staged: Json, cached: Json) -> float:
    """Equation 2 of Camp et al., with each cost per page taken from another run than `cached`."""
    fetch = origin["OriginSeconds"] / origin["OriginPages"]
    store = staged["TierWriteSeconds"] / staged["TierWrites"]
    local = staged["TierReadSeconds"] / staged["SSDHits"]
    hits = cached["SSDHits"] + cached["DiskHits"]
    return float(
        origin["IntegrationSeconds"] + cached["OriginPages"] * (fetch + store) + hits * local
    )


def tiers(context: Context) -> None:
    """Recirculating streamlines in Camp's five configurations, with a budget of a quarter."""
    with slow_url(context, context.stored(RECIRCULATING_POINTS, 1).store) as url:
        work, ample = recirculating(context, url)
        work["budget"] = ample["OriginBytes"] / MIB / 4
        note(f"Working set {ample['OriginBytes'] / MIB:.1f} MiB. Both tiers are on one disk.")
        ssd = {"SSDCacheDirectory": scratch(context) / "ssd"}
        disk = {"DiskCacheDirectory": scratch(context) / "disk"}
        runs = {"Origin": fresh_trace(context, work)}
        runs["Local disk"] = fresh_trace(context, work, 1, StageAll=1, **disk)
        runs["Local SSD"] = fresh_trace(context, work, 1, StageAll=1, **ssd)
        runs["Cache disk"] = fresh_trace(context, work, 1, **disk)
        runs["Cache SSD"] = fresh_trace(context, work, 1, **ssd)
        runs["Again"] = trace(context, work, 1, **ssd)
    note("             | total | T_int |   N_GF |  T_GF |   N_LF |  T_LF |  N_LS |  T_LS")
    for name, run in runs.items():
        camp_row(name, run)
    origin = runs["Origin"]
    predicted = origin["IntegrationSeconds"] + origin["OriginSeconds"]
    note(f"Camp's model for Origin: {predicted:.2f} s; measured {origin['seconds']:.2f} s")
    for name in ("Cache disk", "Cache SSD", "Again"):
        predicted = camp_prediction(origin, runs["Local SSD"], runs[name])
        note(f"Camp's model for {name}: {predicted:.2f} s; measured {runs[name]['seconds']:.2f} s")
    at_least("A cold tier against none", origin["seconds"] / runs["Cache SSD"]["seconds"], 3)
    at_most("Pages from the origin in a new process", runs["Again"]["OriginPages"], 0, "")


def describe_prefetch(name: str, run: Json) -> None:
    note(
        f"{name}: {run['seconds']:.2f} s, {run['OriginBytes'] / MIB:.0f} MiB, "
        f"{run['PrefetchedPagesUsed']:.0f} of {run['PrefetchedPages']:.0f} prefetched pages used"
    )


def prefetch(context: Context) -> None:
    """16 pathlines through the 13 GB series: off, predicted, and with hints from 256 others."""
    points = 0.3 + 0.1 * np.random.default_rng(0).random((16 + 256, 3))
    with slow_url(context, context.stored(unsteady.POINTS, unsteady.STEPS).store) as url:
        work = {
            "store": url,
            "budget": unsteady.BUDGET,
            "filter": "SluicePathlines",
            "properties": {},
            "seeds": context.save_points("sixteen.raw", points[:16]),
        }
        teaching = {**work, "seeds": context.save_points("others.raw", points[16:])}

        def taught() -> Json:
            scratch(context)
            trace(context, teaching)
            return trace(context, work)

        hinted = median_of(taught)
        off, first = fresh_trace(context, work, PrefetchDepth=0), fresh_trace(context, work)
    for name, run in (("Off", off), ("No hints", first), ("With hints", hinted)):
        describe_prefetch(name, run)
    at_most("Time with hints", hinted["seconds"] / off["seconds"], 0.5)
    at_most("Time with no hints", first["seconds"] / off["seconds"], 0.75)
    wasted = 1 - first["PrefetchedPagesUsed"] / first["PrefetchedPages"]
    at_most("Wasted with no hints", wasted, 1 / 3, "")


def short_run(context: Context) -> None:
    """16 pathlines through 16 steps of 129 x 129 x 129, with no settings and no prefetching."""
    points = 0.3 + 0.1 * np.random.default_rng(0).random((16, 3))
    with slow_url(context, context.stored(RECIRCULATING_POINTS, 16).store) as url:
        work = {
            "store": url,
            "budget": AMPLE,
            "filter": "SluicePathlines",
            "properties": {},
            "seeds": context.save_points("sixteen.raw", points),
        }
        off, default = fresh_trace(context, work, PrefetchDepth=0), fresh_trace(context, work)
    describe_prefetch("Off", off)
    describe_prefetch("No settings", default)
    at_most("Time with prefetching", default["seconds"] / off["seconds"], 0.35)


def peers(context: Context) -> None:
    """Four ranks with overlapping paths, each with a budget of a third of the working set."""
    with slow_url(context, context.stored(RECIRCULATING_POINTS, 1).store) as url:
        work, ample = recirculating(context, url)
        work["budget"] = ample["OriginBytes"] / MIB / 3
        runs = {
            "neither": fresh_trace(context, work, 4),
            "PeerCache": fresh_trace(context, work, 4, PeerCache=1),
            "a shared SSD": fresh_trace(context, work, 4, SSDCacheDirectory=scratch(context)),
        }
    note(f"One rank, ample memory: {ample['seconds']:.2f} s, {ample['OriginBytes'] / MIB:.1f} MiB")
    for name, run in runs.items():
        note(f"With {name}: {run['seconds']:.2f} s, {run['OriginBytes'] / MIB:.1f} MiB")
    for name in ("PeerCache", "a shared SSD"):
        at_most(f"Origin bytes with {name}", runs[name]["OriginBytes"] / ample["OriginBytes"], 1.1)


def stealing(context: Context) -> None:
    """Two ranks with all long paths dealt to one, against an even deal."""
    # Nothing moves in the corners, which are the two ends of the order in which seeds are dealt.
    long, first, last = np.random.default_rng(0).random((4000, 3)), np.zeros(3), np.ones(3)
    deals = {
        "uneven": [*long, *[last] * len(long)],
        "even": [*long, *[first, last] * (len(long) // 2)],
    }
    with slow_url(context, context.stored(RECIRCULATING_POINTS, 1).store) as url:
        for name, record in (("end points", 0), ("curves", 1)):
            runs: dict[tuple[str, str], list[Json]] = {}
            for _ in range(REPEATS):
                for deal, points in deals.items():
                    scratch(context)
                    cold, *warm = context.sluice(
                        "trace",
                        2,
                        store=url,
                        budget=AMPLE,
                        filter="SluiceStreamlines",
                        properties={
                            "MaximumSteps": 5000,
                            "StepSize": SHORT_STEP,
                            "RecordEvery": record,
                            "Threads": 1,
                        },
                        seeds=context.save_points("dealt.raw", points),
                        repeats=4,
                    )["runs"]
                    runs.setdefault(("cold", deal), []).append(cold)
                    runs.setdefault(("warm", deal), []).extend(warm)
            for state in ("cold", "warm"):
                uneven, even = (median_run(runs[state, deal]) for deal in deals)
                note(
                    f"{uneven['seconds']:.2f} s with {uneven['BorrowedParticles']:.0f} particles "
                    f"borrowed; even {even['seconds']:.2f} s"
                )
                at_most(f"Uneven deal, {name}, {state}", uneven["seconds"] / even["seconds"], 1.2)


def overhead(context: Context) -> None:
    """Default prefetching against none, on local stores in the system's cache."""
    series, field = (
        context.stored(unsteady.POINTS, unsteady.STEPS),
        context.stored(steady.POINTS, 1),
    )
    for name, store, seeds, properties in (
        ("Pathlines", series.store, 200, {"StepSize": 1 / 512}),
        ("Streamlines", field.store, 4800, {"MaximumSteps": 500}),
    ):
        result = context.sluice(
            "alternate",
            store=store,
            budget=unsteady.BUDGET,
            filter=f"Sluice{name}",
            properties=properties,
            seeds=context.random_seeds(seeds),
            readers=[{}, {"PrefetchDepth": 0}],
            rounds=41,
        )
        default, off = (median_run(runs)["seconds"] for runs in result["runs"])
        note(f"{name}: {default:.3f} s by default, {off:.3f} s with none")
        at_most(f"{name}, default against none", default / off, 1.03)
