"""Patch hierarchies: their codecs, their partial reads and their balance."""

import os
import shutil
from pathlib import Path
from typing import Any

import flows
import machine
import numpy as np
from context import HERE, Context, Json, at_least, at_most, note
from paraview import servermanager, simple
from vtkmodules.util.numpy_support import vtk_to_numpy


def real_volumes(folder: Path) -> dict[str, Any]:
    """ironProt's bytes become floats, since integers would be stored exactly."""
    protein = servermanager.Fetch(simple.OpenDataFile(str(folder / "ironProt.vtk")))
    return {
        "vorticity": np.fromfile(folder / "vorticity.128_128_41", np.float32).reshape(41, 128, 128),
        "chi": np.fromfile(min(folder.glob("chi_*.bov")), np.float32).reshape(50, 50, 50),
        "ironProt": vtk_to_numpy(protein.GetPointData().GetScalars()).reshape(68, 68, 68),
    }


def codecs(context: Context) -> None:
    """Both codecs on real volumes, beside ZFP, SZ3 and SPERR."""
    if "SLUICE_TEST_DATA" not in os.environ:
        note("Skipped: SLUICE_TEST_DATA does not hold the public test data.")
        return
    for name, volume in real_volumes(Path(os.environ["SLUICE_TEST_DATA"], "volumes")).items():
        raw, tolerance = context.folder / "volume.raw", float(np.ptp(volume)) / 1000
        volume.astype(np.float32).tofile(raw)
        work = [raw, *volume.shape[::-1], tolerance]
        runs = context.run(context.tools["compressors"], HERE / "compressor_peers.py", *work)
        runs.update(context.run(context.program("SluiceCodecs"), *work))
        size = 4 * volume.size
        for codec, run in runs.items():
            note(
                f"{name}, {codec}: ratio {size / run['bytes']:.2f}, "
                f"{size / run['seconds'] / 1e6:.0f} MB/s, error {run['error'] / tolerance:.2f}"
                + (
                    f", decoding {size / run['decoding'] / 1e6:.0f} MB/s"
                    if "decoding" in run
                    else ""
                )
            )
        for ours, peer, ratio, speed in (
            ("WaveletZFP", "ZFP", 0.85, 0.25),
            ("Predictive", "SZ3", 0.9, 1.5),
        ):
            at_least(
                f"{ours}, ratio against {peer}", runs[peer]["bytes"] / runs[ours]["bytes"], ratio
            )
            at_least(f"{ours}, speed", runs[peer]["seconds"] / runs[ours]["seconds"], speed)


def write(context: Context, volume: Any, ranks: int, **writer: object) -> tuple[Path, Json]:
    path = context.folder / "patches/volume.patches"
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir()
    volume.astype(np.float32).tofile(context.folder / "volume.raw")
    work = {"raw": context.folder / "volume.raw", "points": volume.shape[::-1], "path": path}
    writer["Tolerance"] = float(np.ptp(volume)) / 1000
    return path, context.sluice("compress", ranks, writer=writer, **work)


def levels(context: Context) -> None:
    """Reading the coarsest level, and one patch, of 512^3 floats."""
    volume = np.ascontiguousarray(flows.cells(512, 0).reshape(512, 512, 512, 3)[..., 0])
    volume += np.random.default_rng(0).standard_normal(volume.shape, np.float32) / 200
    for codec in ("WaveletZFP", "Predictive"):
        path, run = write(context, volume, 1, Codec=codec)
        size = machine.total_size(path.parent.rglob("*.*"))
        note(f"{codec}: ratio {volume.nbytes / size:.1f}, written in {run['seconds']:.2f} s")
        for what, view in (("Level 0", {"Level": 0}), ("One patch", {"Region": [64, 127] * 3})):
            reader = simple.SluicePatchReader(FileName=str(path), Resolution="Full", **view)
            reader.UpdatePipeline()
            at_most(
                f"{what} reads", 100 * reader.FieldData["OriginBytes"].GetRange()[0] / size, 2, "%"
            )
            simple.Delete(reader)
    shutil.rmtree(path.parent)


def uneven(context: Context) -> None:
    """Files of very uneven data on 8 ranks, the plan for simulated ranks, and the ways to write."""
    z, y, x = np.meshgrid(*[np.linspace(0, 1, 256)] * 3, indexing="ij", sparse=True)
    noise = np.random.default_rng(0).standard_normal((256, 256, 256), np.float32)
    path, _ = write(
        context,
        x + noise * np.exp(-8 * (x * x + y * y + z * z)),
        8,
        FileCount=8,
        PatchSize=[16] * 3,
    )
    sizes = np.array([file.stat().st_size for file in path.parent.rglob("*.levels")])
    assert len(sizes) == 8
    at_most(
        "Largest difference of a file from the mean",
        100 * abs(sizes / sizes.mean() - 1).max(),
        10,
        "%",
    )

    plan = context.run(context.program("SluicePlans"), "patches")
    note(
        f"4,096 simulated ranks: {plan['seconds']:.3f} s; {plan['strays']} of 15,625 patches stray"
    )
    note(f"The greedy scheme gives a rank {plan['greedy'][0]} to {plan['greedy'][1]} patches")
    at_least("Fewest patches on a rank", plan["balanced"][0], 3, "")
    at_most("Most patches on a rank", plan["balanced"][1], 4, "")

    start = [context.tools["mpiexec"], "-n", 8, context.program("sluice-iobench")]
    for line in context.output(*start, path, path.parent, "--files", 2).splitlines():
        note(line)
    shutil.rmtree(path.parent)
