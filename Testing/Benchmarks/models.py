"""Ocean models' files in place, beside Parcels."""

import json
import os
import zlib
from pathlib import Path
from typing import Any

import machine
import netCDF4
import numpy as np
from context import HERE, REPEATS, Context, Json, at_least, at_most, median_run, note
from hierarchy import slow_url

HOUR, DAY = 3600, 86400
METRES_PER_DEGREE = 111195
PARTICLES = 100_000
ZARR_CHUNK = (5, 60, 60)


def eddies(lon: Any, lat: Any, day: float) -> tuple[Any, Any]:
    """Jets and drifting eddies of some 400 km, at up to 0.6 m/s."""
    x, y = np.radians(45 * (lon + 0.05 * day)), np.radians(45 * lat)[:, None]
    u = 0.4 * np.sin(x) * np.cos(y) + 0.2 * np.sin(y / 5)
    return u.astype("f4"), (-0.4 * np.cos(x) * np.sin(y)).astype("f4")


def axes_of(degrees: float, days: int) -> dict[str, tuple[Any, str]]:
    return {
        "time": (np.arange(days, dtype=float), "days since 2020-01-01"),
        "lat": (np.arange(-90 + degrees / 2, 90, degrees), "degrees_north"),
        "lon": (np.arange(-180 + degrees / 2, 180, degrees), "degrees_east"),
    }


def global_file(context: Context) -> Path:
    path, axes = context.folder / "global.nc", axes_of(0.25, 11)
    with netCDF4.Dataset(path, "w") as file:
        for name, (values, units) in axes.items():
            file.createDimension(name, len(values))
            axis = file.createVariable(name, "f8", [name])
            axis[:], axis.units = values, units
        for name in ("uo", "vo"):
            file.createVariable(name, "f4", list(axes)).units = "m s-1"
        for day in range(11):
            file["uo"][day], file["vo"][day] = eddies(axes["lon"][0], axes["lat"][0], day)
    return path


def scattered(count: int, low: tuple[float, ...], high: tuple[float, ...]) -> Any:
    return np.random.default_rng(0).uniform(low, high, (count, 3))


def model_files(pattern: str) -> list[str]:
    folder = Path(os.environ.get("SLUICE_TEST_DATA", "/nonexistent"), "models")
    files = sorted(map(str, folder.glob(pattern)))
    if not files:
        note(f"Skipped: SLUICE_TEST_DATA has no models/{pattern}")
    return files


def beside_parcels(context: Context, seeds: Any, peer: Json, unit: float = 1) -> float:
    """Says how the ends differ, and returns how much faster Sluice is. `unit` is in seconds."""
    ours, theirs = context.folder / "ends.raw", context.folder / "parcels.raw"
    peer |= {"seeds": str(context.save_points("seeds.raw", seeds)), "ends": str(theirs)}
    limits = {"StepSize": peer["step"] / unit, "Duration": peer["duration"] / unit}
    work: Json = {
        "files": peer["files"],
        "filter": "SluiceStreamlines" if peer.get("is_steady") else "SluicePathlines",
        "properties": {**limits, "RecordEvery": 0, "Threads": 1},
        "budget": 1024,
        "seeds": peer["seeds"],
        "save": {"port": 1, "path": ours},
    }
    runs, peer_runs = [], []
    for _ in range(REPEATS if len(seeds) == PARTICLES else 1):
        machine.drop_from_cache(map(Path, peer["files"]))
        (run,) = context.sluice("trace", **work)["runs"]
        runs.append(run | {"seconds": run["seconds"] + run["opening"]})
        machine.drop_from_cache(map(Path, peer["files"]))
        command = [context.tools["parcels"], HERE / "parcels_peer.py", json.dumps(peer)]
        peer_runs.append(context.run(*command))
    run, peer_run = median_run(runs), median_run(peer_runs)
    ends, peer_ends = (np.fromfile(path).reshape(-1, 3) for path in (ours, theirs))

    def metres(a: Any, b: Any) -> Any:
        if peer.get("is_steady"):
            return np.linalg.norm(a - b, axis=1)
        east = ((a - b)[:, 0] + 180) % 360 - 180
        return METRES_PER_DEGREE * np.hypot(east * np.cos(np.radians(a[:, 1])), (a - b)[:, 1])

    is_kept = np.isfinite(peer_ends[:, 0])
    apart, moved = metres(ends, peer_ends)[is_kept], metres(seeds, peer_ends)[is_kept]
    note(f"Sluice: {run['seconds']:.2f} s, {run['Steps']:.3g} steps")
    note(f"Parcels: {peer_run['seconds']:.2f} s")
    note(
        f"Parcels kept {is_kept.sum()} of {len(seeds)}, which moved by a median of "
        f"{np.median(moved):.0f} m. The ends are {np.median(apart):.3g} m apart, and "
        f"{(apart > 0.05 * moved).mean():.2%} by over 5% of the way"
    )
    return float(peer_run["seconds"] / run["seconds"])


def globe(context: Context) -> None:
    """100,000 particles for ten days in hourly steps, on a global quarter-degree NetCDF file."""
    files, seeds = [str(global_file(context))], scattered(PARTICLES, (-170, -70, 0), (170, 70, 0))
    peer = {"model": "regular", "files": files, "components": ["uo", "vo"], "is_global": True}
    gain = beside_parcels(context, seeds, peer | {"step": HOUR, "duration": 10 * DAY}, DAY)
    at_least("Against Parcels, reading included", gain, 8)

    def steps_a_second(**chart: object) -> float:
        properties = {"StepSize": 1 / 24, "RecordEvery": 0, "Threads": 1, **chart}
        work: Json = {"filter": "SluicePathlines", "properties": properties, "repeats": 6}
        seeds_file = context.save_points("seeds.raw", seeds)
        runs = context.sluice("trace", files=files, budget=1024, seeds=seeds_file, **work)["runs"]
        return float(runs[0]["Steps"] / median_run(runs[1:])["seconds"])

    on_globe = steps_a_second()
    on_plane = steps_a_second(Coordinates="Cartesian", MetersPerLengthUnit=METRES_PER_DEGREE)
    note(f"Warm: {on_globe / 1e6:.1f} million steps a second, and {on_plane / 1e6:.1f} on a plane")
    at_least("The globe against a plane", on_globe / on_plane, 0.5)


def nemo(context: Context) -> None:
    """100,000 particles at the surface of NEMO's North Sea, for five days in hourly steps."""
    if not (files := model_files("nemo/*")):
        return
    with netCDF4.Dataset(files[0]) as u, netCDF4.Dataset(files[-1]) as grid:
        is_wet = np.ma.filled(u["uo"][0, 0], 0) != 0
        is_wet[[0, 1, -2, -1]] = is_wet[:, [0, 1, -2, -1]] = False
        places = np.stack([grid[name][0][is_wet] for name in ("glamt", "gphit")], -1)
    seeds = scattered(PARTICLES, (-0.03, -0.03, -0.5), (0.03, 0.03, -0.5))
    seeds[:, :2] += np.random.default_rng(0).choice(places, PARTICLES)
    peer = {"model": "nemo", "files": files, "step": HOUR, "duration": 5 * DAY}
    at_least("Against Parcels, reading included", beside_parcels(context, seeds, peer), 8)


def agreement(context: Context) -> None:
    """Where 1,000 particles end in CROCO, GlobCurrent and the peninsula, beside Parcels."""
    if files := model_files("CROCO_idealized.nc"):
        note("CROCO")
        peer = {"model": "croco", "files": files, "step": 100, "duration": 2e4, "is_steady": True}
        beside_parcels(context, scattered(1000, (2e4, 2e4, -120), (2e5, 1.8e5, -10)), peer)
    if files := model_files("globcurrent/*"):
        note("GlobCurrent")
        names = [f"{way}ward_eulerian_current_velocity" for way in ("east", "north")]
        peer = {"model": "regular", "files": files, "components": names, "step": 600}
        seeds = scattered(1000, (20, -39, 0), (32, -35.5, 0))
        beside_parcels(context, seeds, peer | {"duration": 5 * DAY}, DAY)
    if files := model_files("peninsula/*[UV].nc"):
        note("The peninsula")
        peer = {"model": "peninsula", "files": files, "step": 120, "is_steady": True}
        seeds = scattered(1000, (3e3, 3e3, 0), (6e3, 44e3, 0))
        beside_parcels(context, seeds, peer | {"duration": 72000})


def write_zarr(store: Path, axes: dict[str, tuple[Any, str]]) -> None:
    """Version 2, with zlib and consolidated metadata."""
    documents: Json = {".zgroup": {"zarr_format": 2}}

    def describe(name: str, names: list[str], chunks: Any, kind: str, units: str) -> None:
        (store / name).mkdir(parents=True, exist_ok=True)
        documents[f"{name}/.zattrs"] = {"_ARRAY_DIMENSIONS": names, "units": units}
        documents[f"{name}/.zarray"] = {
            "zarr_format": 2,
            "shape": [len(axes[axis][0]) for axis in names],
            "chunks": chunks,
            "dtype": kind,
            "order": "C",
            "fill_value": "NaN",
            "filters": None,
            "compressor": {"id": "zlib"},
        }

    for name, (values, units) in axes.items():
        describe(name, [name], [len(values)], "<f8", units)
        (store / name / "0").write_bytes(zlib.compress(values.tobytes()))
    days, rows, columns = ZARR_CHUNK
    for name in ("uo", "vo"):
        describe(name, list(axes), ZARR_CHUNK, "<f4", "m s-1")
    for t, some in enumerate(axes["time"][0].reshape(-1, days)):
        flow = np.array([eddies(axes["lon"][0], axes["lat"][0], day) for day in some])
        for c, j, i in np.ndindex(2, flow.shape[2] // rows, flow.shape[3] // columns):
            chunk = flow[:, c, j * rows : (j + 1) * rows, i * columns : (i + 1) * columns]
            path = store / ("uo", "vo")[c] / f"{t}.{j}.{i}"
            path.write_bytes(zlib.compress(chunk.tobytes(), 1))
    consolidated = {"zarr_consolidated_format": 1, "metadata": documents}
    (store / ".zmetadata").write_text(json.dumps(consolidated))


def zarr(context: Context) -> None:
    """100 particles through a year of a global Zarr store, on the emulated slow origin."""
    store, axes = context.folder / "global.zarr", axes_of(0.5, 365)
    if not (store / ".zmetadata").exists():
        write_zarr(store, axes)
    saved = context.folder / "curves.raw"
    work: Json = {
        "filter": "SluicePathlines",
        "properties": {"StepSize": 1 / 24},
        "budget": 1024,
        "seeds": context.save_points("seeds.raw", scattered(100, (-180, -60, 0), (180, 60, 0))),
    }
    with slow_url(context, store) as url:
        (run,) = context.sluice("trace", files=[url], save={"port": 0, "path": saved}, **work)[
            "runs"
        ]
    lon, lat, _ = np.fromfile(saved).reshape(-1, 3).T
    context.sluice(
        "trace", files=[store], save={"port": 0, "path": saved, "array": "IntegrationTime"}, **work
    )
    place = np.stack([np.fromfile(saved), 2 * (lat + 89.75), 2 * (lon + 179.75)], -1)
    corners = np.floor(place).astype(int)[:, None] + list(np.ndindex(2, 2, 2))
    chunks = np.minimum(corners % (999, 999, 720), (364, 359, 719)) // ZARR_CHUNK
    touched = 2 * len(np.unique(chunks @ (10000, 100, 1)))
    stored = 2 * len(list((store / "uo").iterdir()))
    note(f"{run['seconds']:.1f} s and {run['OriginReads']:.0f} requests")
    note(f"The particles touch {touched} of {stored} chunks")
    at_most("Requests against the chunks touched", run["OriginReads"] / touched, 1.2)
