"""Measures Sluice beside its peers. Run it through ./dev bench, with nothing else running."""

import argparse
import shutil
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent))

import analyses
import curvilinear
import explore
import hierarchy
import in_place
import live
import machine
import models
import particles
import patches
import physics
import scale
import steady
import unsteady
import unstructured
from context import Context

BENCHMARKS = {
    "ends": steady.ends,
    "curves": steady.curves,
    "steps": steady.default_step,
    "lattice": steady.flow_map,
    "warm": steady.pathlines,
    "scaling": steady.scaling,
    "post": curvilinear.post,
    "search": curvilinear.search,
    "meshes": unstructured.curves,
    "largemesh": unstructured.large,
    "write": unsteady.write,
    "open": unsteady.opening,
    "pathlines": unsteady.pathlines,
    "sweep": unsteady.sweep,
    "streaks": analyses.streaks,
    "ftle": analyses.ftle,
    "queries": explore.queries,
    "history": explore.history,
    "frame": explore.frame,
    "own": in_place.own_files,
    "globe": models.globe,
    "nemo": models.nemo,
    "agreement": models.agreement,
    "zarr": models.zarr,
    "motions": physics.motions,
    "lagrangian": physics.lagrangian,
    "dispersal": physics.dispersal,
    "live": live.particles,
    "gyre": analyses.gyre,
    "tiers": hierarchy.tiers,
    "prefetch": hierarchy.prefetch,
    "short": hierarchy.short_run,
    "peers": hierarchy.peers,
    "stealing": hierarchy.stealing,
    "overhead": hierarchy.overhead,
    "dump": particles.write,
    "slowdisk": particles.write_slowly,
    "balance": particles.balance,
    "sample": particles.read,
    "codecs": patches.codecs,
    "levels": patches.levels,
    "uneven": patches.uneven,
    "growth": scale.growth,
    "huge": scale.huge,
    "keys": scale.keys,
    "ranks": scale.ranks,
}
NEED_MUCH_ROOM = {
    "write",
    "open",
    "pathlines",
    "sweep",
    "streaks",
    "ftle",
    "queries",
    "history",
    "frame",
    "own",
    "prefetch",
    "overhead",
    "huge",
}
NEEDED_BYTES = 55e9


def main() -> None:
    listing = "\n".join(f"  {name:10} {run.__doc__}" for name, run in BENCHMARKS.items())
    parser = argparse.ArgumentParser(
        "./dev bench",
        description=f"{__doc__}\n\n{listing}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("names", nargs="*", help="those to run; the default is all")
    parser.add_argument(
        "--folder", type=Path, required=True, help="for 55 GB of data, most of which is kept"
    )
    for tool in (
        "--tools",
        "--vtk-python",
        "--numbacs-python",
        "--parcels-python",
        "--oceantracker-python",
        "--compressors-python",
        "--viskores",
    ):
        parser.add_argument(tool, required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.names) - set(BENCHMARKS):
        parser.error(f"no benchmark is called {', '.join(unknown)}")

    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    room = shutil.disk_usage(folder).free + machine.total_size(folder.rglob("*"))
    if room < NEEDED_BYTES and set(options.names or BENCHMARKS) & NEED_MUCH_ROOM:
        sys.exit(
            f"{folder} needs {NEEDED_BYTES / 1e9:.0f} GB. Choose another with SLUICE_BENCH_DIR."
        )
    tools = dict(line.split("=", 1) for line in Path(options.tools).read_text().splitlines())
    context = Context(
        folder,
        {
            **tools,
            "python": shutil.which("python3") or "python3",
            "build": str(Path(options.tools).parent),
            "compressors": options.compressors_python,
            "vtk": options.vtk_python,
            "parcels": options.parcels_python,
            "oceantracker": options.oceantracker_python,
            "viskores": options.viskores,
            "numbacs": options.numbacs_python,
        },
    )

    print(machine.describe())
    for name in options.names or BENCHMARKS:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        BENCHMARKS[name](context)


if __name__ == "__main__":
    main()
