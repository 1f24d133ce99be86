"""Times OceanTracker on one thread, from opening its file. It takes JSON and prints JSON."""

import json
import sys
import tempfile
import time
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any

import netCDF4
import numpy as np
from numba.core import event
from oceantracker import main as tracker
from oceantracker.shared_info import shared_info

Json = dict[str, Any]


def write_as_glorys(work: Json, path: Path) -> None:
    """It reads regular grids only in that product's layout. This is not timed."""
    steps = [netCDF4.Dataset(file) for file in work["files"]]
    u, v = (np.array([s[name][0].filled(np.nan) for s in steps]) for name in work["components"])
    is_wet = ~np.isnan(u).any(0)
    with netCDF4.Dataset(path, "w") as file:
        for name, values in {
            "time": 86400.0 * np.arange(len(steps)),
            "depth": [0.0],
            "latitude": steps[0]["lat"][:],
            "longitude": steps[0]["lon"][:],
        }.items():
            file.createDimension(name, len(values))
            file.createVariable(name, "f8", [name])[:] = values
        file["time"].units = "seconds since 2002-01-01"
        plane = ["latitude", "longitude"]
        file.createVariable("mask", "i1", ["depth", *plane])[:] = is_wet[None]
        file.createVariable("deptho", "f4", plane)[:] = np.where(is_wet, 4000, np.nan)
        # This version's reader sums the four values around a node, and means to average them.
        for name, component in (("uo", u / 4), ("vo", v / 4)):
            file.createVariable(name, "f4", ["time", *plane])[:] = component


def run(work: Json, folder: Path, points: Any) -> float:
    """Numba's compiling is left out of its time."""
    settings = {
        "run_output_dir": str(folder / "output"),
        "time_step": work["step"],
        "max_run_duration": work["duration"],
        "processors": 1,
        "write_tracks": False,
        "use_geographic_coords": True,
        "reader": {"input_dir": str(folder), "file_mask": "currents.nc"},
        "dispersion": {"A_H": work["diffusivity"]},
        "solver": {"RK_order": 4},
        "release_groups": [{"name": "all", "points": points, "pulse_size": 1}],
    }
    compiling: list[float] = []
    start = time.perf_counter()
    with event.install_timer("numba:compiler_lock", compiling.append), redirect_stdout(StringIO()):
        tracker.run(settings)
    return time.perf_counter() - start - sum(compiling)


def main() -> None:
    work = json.loads(sys.argv[1])
    points = np.fromfile(work["seeds"]).reshape(-1, 3)[:, :2]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_as_glorys(work, folder / "currents.nc")
        seconds = run(work, folder, points)
        ends = shared_info.class_roles.particle_properties["x"].data[: len(points), :2]
    np.pad(ends, [(0, 0), (0, 1)]).tofile(work["ends"])
    print(json.dumps({"seconds": seconds}))


if __name__ == "__main__":
    main()
