"""Particle files: 8 million of the 124-byte records of Kumar et al."""

import json
import shutil
import tempfile
from pathlib import Path
from typing import Any

import machine
from context import HERE, REPEATS, Context, Json, at_least, at_most, median_run, note

COUNT, RECORD_BYTES, FILE_MIB = 8_000_000, 124, 56


def on_ranks(context: Context, ranks: int, *prefix: str, **work: Any) -> Json:
    start = [context.tools["mpiexec"], "-n", ranks, *prefix, context.tools["pvbatch"], "--sym"]
    return context.run(*start, HERE / "particle_worker.py", json.dumps(work, default=str))


def write_with(
    context: Context, writers: list[str], ranks: int, filled: float = 1, repeats: int = 1
) -> Json:
    work = {"count": COUNT, "file_size": FILE_MIB, "folder": context.folder / "particles"}
    return on_ranks(
        context, ranks, action="write", writers=writers, filled=filled, repeats=repeats, **work
    )


def files_of(context: Context, writer: str, pattern: str = "*.*") -> list[Path]:
    return list((context.folder / "particles" / writer).rglob(pattern))


def write(context: Context) -> None:
    """Writing particles, beside raw files, parallel HDF5 and .pvtp."""
    for ranks in (2, 4):
        # The first turn touches new blocks of the disk, and is left out.
        runs = write_with(context, ["raw", "hdf5", "pvtp", "sluice"], ranks, repeats=1 + REPEATS)
        seconds = {name: median_run(each[1:])["seconds"] for name, each in runs.items()}
        note(f"{ranks} ranks: " + "; ".join(f"{name} {s:.2f} s" for name, s in seconds.items()))
        at_least("Speed against raw files", seconds["raw"] / seconds["sluice"], 0.3)
        growth = max(run["growth"] for run in runs["sluice"])
        at_most("Extra memory, in a rank's shares", growth * ranks / COUNT / RECORD_BYTES, 2.5)
    size = machine.total_size(files_of(context, "sluice")) / COUNT / RECORD_BYTES
    at_most("Larger than raw files by", 100 * (size - 1), 2, "%")
    shutil.rmtree(context.folder / "particles")


def write_slowly(context: Context) -> None:
    """The same on two ranks, to an emulated disk of 500 MB/s."""
    disk = f"LD_PRELOAD={context.program('libSluiceSlowDisk.so')}", "SLUICE_DISK_RATE=250e6"
    work = {"count": COUNT, "file_size": FILE_MIB, "filled": 1, "repeats": 1 + REPEATS}
    with tempfile.TemporaryDirectory(dir="/dev/shm") as folder:
        runs = on_ranks(
            context,
            2,
            "env",
            *disk,
            action="write",
            writers=["raw", "sluice"],
            folder=folder,
            **work,
        )
    raw, ours = (median_run(each[1:])["seconds"] for each in runs.values())
    note(f"Raw files {raw:.2f} s; Sluice {ours:.2f} s")
    at_least("Speed against raw files", raw / ours, 0.8)


def balance(context: Context) -> None:
    """The sizes of particle files, and the plan alone for simulated ranks."""
    for filled in (1, 0.125, 0.01):
        write_with(context, ["sluice"], 4, filled)
        sizes = [file.stat().st_size for file in files_of(context, "sluice", "*.h5part")]
        what = f"In {filled:.1%} of the domain"
        at_most(
            f"{what}, largest of {len(sizes)} files", max(sizes) * len(sizes) / sum(sizes), 1.25
        )
        plan = context.run(context.program("SluicePlans"), "particles", filled)
        at_most(f"{what}, plan for 262,144 simulated ranks", plan["seconds"], 2, " s")
        at_most(f"{what}, largest of its {plan['files']} files", plan["largest"], 1.25)
    shutil.rmtree(context.folder / "particles")


def read(context: Context) -> None:
    """Reading a sample and a box on one rank, cold, beside VTK reading .pvtp."""
    write_with(context, ["pvtp", "sluice"], 4)
    folder, size = context.folder / "particles", machine.total_size(files_of(context, "sluice"))

    def query(**properties: object) -> Json:
        path = folder / "sluice/all.lodparticles"
        runs = [on_ranks(context, 1, action="read", path=path, query=properties) for _ in range(3)]
        run = median_run(runs)
        note(f"{properties}: {run['count']} particles in {run['seconds']:.3f} s")
        return run

    def read_pvtp() -> Json:
        machine.drop_from_cache(files_of(context, "pvtp"))
        return context.run(context.tools["vtk"], HERE / "pvtp_peer.py", folder / "pvtp/all.pvtp")

    peer = median_run([read_pvtp() for _ in range(REPEATS)])
    assert peer["count"] == query(ParticleBudget=0)["count"] == COUNT
    note(f"VTK reads .pvtp in {peer['seconds']:.2f} s")
    sample = query(ParticleBudget=COUNT // 100)
    at_most("A budget of 1% reads", 100 * sample["bytes"] / size, 2, "%")
    at_least("A budget of 1% against .pvtp", peer["seconds"] / sample["seconds"], 20)
    box = query(Bounds=[0.4, 0.4 + 0.01 ** (1 / 3)] * 3)
    at_most("A box of 1% reads", 100 * box["bytes"] / size, 5, "%")
    shutil.rmtree(folder)
