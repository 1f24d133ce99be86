"""The disk cache and this process's own counters, on Linux."""

import os
import time
from collections.abc import Callable, Iterable
from pathlib import Path

MIB = 2**20


def store_folder(manifest: Path) -> Path:
    return manifest.with_name(manifest.stem + "_blocklets")


def store_files(manifest: Path) -> list[Path]:
    return [manifest, *store_folder(manifest).iterdir()]


def total_size(files: Iterable[Path]) -> int:
    return sum(file.stat().st_size for file in files)


def drop_from_cache(files: Iterable[Path]) -> None:
    """It needs no privileges. A virtual machine's host may still have the data cached."""
    os.sync()
    for file in files:
        with file.open("rb") as opened:
            os.posix_fadvise(opened.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def counter(file: str, name: str) -> int:
    lines = Path("/proc/self", file).read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(name + ":"))


def reset_peak_memory() -> int:
    """Returns the bytes that are resident now."""
    Path("/proc/self/clear_refs").write_text("5")
    return counter("status", "VmRSS") * 1024


def peak_memory() -> int:
    return counter("status", "VmHWM") * 1024


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def read_all(files: Iterable[Path]) -> None:
    buffer = bytearray(4 * MIB)
    for file in files:
        with file.open("rb", buffering=0) as opened:
            while opened.readinto(buffer):
                pass


def describe() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    name = next((line.split(":")[1] for line in lines if line.startswith("model name")), "")
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") / 2**30
    return f"{name.strip()}, {len(os.sched_getaffinity(0))} cores, {memory:.0f} GiB"
