"""What the benchmarks share: their tools, their data and their report."""

import json
import os
import shutil
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import flows
import machine
import numpy as np

Json = dict[str, Any]
HERE = Path(__file__).parent
REPEATS = 3


@dataclass
class Series:
    """Raw float32 steps of a flow, and the store made from them."""

    extent: list[int]
    spacing: float
    interval: float
    files: list[Path]
    store: Path


@dataclass
class Context:
    folder: Path
    tools: dict[str, str]

    def program(self, name: str) -> Path:
        return Path(self.tools["build"], "bin", name)

    def output(self, *command: object) -> str:
        # pvpython has started MPI, and its settings would stop a new job from starting.
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("OMPI_", "PMIX_"))}
        environment.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
        environment.update(OMPI_MCA_rmaps_base_oversubscribe="1", no_proxy="127.0.0.1")
        done = subprocess.run(
            [str(part) for part in command], env=environment, text=True, capture_output=True
        )
        if done.returncode != 0 or "ERR|" in done.stderr:
            sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def run(self, *command: object) -> Json:
        result: Json = json.loads(self.output(*command).splitlines()[-1])
        return result

    def sluice(self, action: str, ranks: int = 1, **work: Any) -> Json:
        tools = self.tools
        start = (
            [tools["pvpython"]]
            if ranks == 1
            else [tools["mpiexec"], "-n", str(ranks), tools["pvbatch"]]
        )
        return self.run(
            *start, HERE / "worker.py", json.dumps({"action": action, **work}, default=str)
        )

    def series(self, points: int, steps: int) -> Series:
        """The raw files are kept from one run to the next."""
        files = [self.folder / f"cells-{points}-{step:02}.raw" for step in range(steps)]
        for step, file in enumerate(files):
            if not file.exists() or file.stat().st_size != points**3 * 12:
                flows.cells(points, step / 64).tofile(file)
        return Series(
            [0, points - 1] * 3,
            1 / (points - 1),
            1 / 64,
            files,
            self.folder / f"cells-{points}x{steps}.blocklets",
        )

    def write(self, series: Series, **writer: object) -> float:
        remove_store(series.store)
        machine.drop_from_cache(series.files)
        work: Json = {
            "extent": series.extent,
            "spacing": series.spacing,
            "interval": series.interval,
            "files": series.files,
        }
        return float(self.sluice("write", store=series.store, writer=writer, **work)["seconds"])

    def stored(self, points: int, steps: int) -> Series:
        series = self.series(points, steps)
        if not series.store.exists():
            self.write(series)
        return series

    def cold_trace(self, series: Series, runs_wanted: int = REPEATS, **work: Any) -> Json:
        """The median of several runs, each in a new process with the store out of the cache."""
        runs = []
        for _ in range(runs_wanted):
            machine.drop_from_cache(machine.store_files(series.store))
            runs += self.sluice("trace", 1, store=series.store, **work)["runs"]
        return median_run(runs)

    def save_points(self, name: str, points: Any) -> Path:
        np.asarray(points, float).tofile(self.folder / name)
        return self.folder / name

    def streak_curve(self) -> Path:
        return self.save_points("curve.raw", np.linspace([0.3, 0.3, 0.3], [0.3, 0.5, 0.3], 200))

    def random_seeds(self, count: int) -> Path:
        return self.save_points(f"seeds-{count}.raw", np.random.default_rng(0).random((count, 3)))


def remove_store(manifest: Path) -> None:
    manifest.unlink(missing_ok=True)
    shutil.rmtree(machine.store_folder(manifest), ignore_errors=True)


def median_run(runs: Sequence[Json]) -> Json:
    return sorted(runs, key=lambda run: run["seconds"])[len(runs) // 2]


def cold_read_seconds(series: Series) -> float:
    seconds = []
    for _ in range(REPEATS):
        machine.drop_from_cache(series.files)
        seconds.append(machine.timed(lambda: machine.read_all(series.files)))
    return statistics.median(seconds)


def note(text: str) -> None:
    print(f"       {text}", flush=True)


def at_least(what: str, value: float, target: float, unit: str = "x") -> None:
    verdict = "met   " if value >= target else "MISSED"
    print(f"{verdict} {what}: {value:.3g}{unit} (target: at least {target:.3g}{unit})", flush=True)


def at_most(what: str, value: float, target: float, unit: str = "x") -> None:
    verdict = "met   " if value <= target else "MISSED"
    print(f"{verdict} {what}: {value:.3g}{unit} (target: at most {target:.3g}{unit})", flush=True)
