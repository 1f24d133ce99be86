"""Times ZFP, SZ3 and SPERR from memory to memory: RAW_FLOATS NX NY NZ TOLERANCE. It prints JSON."""

import io
import json
import statistics
import sys
import time
from typing import Any

import h5py
import hdf5plugin
import numpy as np
import zfpy

REPEATS = 15


def with_zfp(volume: Any, tolerance: float) -> tuple[float, int, Any]:
    start = time.perf_counter()
    packed = zfpy.compress_numpy(volume, tolerance=tolerance)
    return time.perf_counter() - start, len(packed), zfpy.decompress_numpy(packed)


def with_filter(volume: Any, method: Any) -> tuple[float, int, Any]:
    """One chunk, in a file in memory. HDF5's own bytes are not counted."""
    with h5py.File(io.BytesIO(), "w", rdcc_nbytes=0) as file:
        stored = file.create_dataset("v", volume.shape, volume.dtype, chunks=volume.shape, **method)
        start = time.perf_counter()
        stored[...] = volume
        return time.perf_counter() - start, stored.id.get_storage_size(), stored[...]


def main() -> None:
    volume = np.fromfile(sys.argv[1], np.float32).reshape([int(n) for n in sys.argv[4:1:-1]])
    tolerance = float(sys.argv[5])
    peers: dict[str, Any] = {
        "ZFP": lambda: with_zfp(volume, tolerance),
        "SZ3": lambda: with_filter(volume, hdf5plugin.SZ3(absolute=tolerance)),
        "SPERR": lambda: with_filter(volume, hdf5plugin.Sperr(absolute=tolerance)),
    }
    results = {}
    for name, peer in peers.items():
        runs = [peer() for _ in range(REPEATS)]
        results[name] = {
            "seconds": statistics.median(run[0] for run in runs),
            "bytes": runs[0][1],
            "error": float(np.abs(runs[0][2].astype(float) - volume).max()),
        }
    print(json.dumps(results))


if __name__ == "__main__":
    main()
