"""Times NumbaCS's FTLE on one thread. It takes one JSON argument and prints JSON."""

import json
import sys
import time

import numba
import numpy as np
from numbacs.diagnostics import ftle_grid_2D
from numbacs.flows import get_flow_2D, get_interp_arrays_2D
from numbacs.integration import flowmap_grid_2D


def main() -> None:
    work = json.loads(sys.argv[1])
    numba.set_num_threads(1)
    t, x, y = np.linspace(0, 10, 51), np.linspace(0, 2, 401), np.linspace(0, 1, 201)
    steps = np.array([np.fromfile(file, np.float32).reshape(201, 401, 3) for file in work["files"]])
    u, v = (np.ascontiguousarray(steps[..., c].transpose(0, 2, 1), float) for c in (0, 1))
    # Fitting the splines and compiling are left out of its time.
    splines = get_interp_arrays_2D(t, x, y, u, v)  # The flow holds only their addresses.
    flow = get_flow_2D(*splines, extrap_mode="linear")
    forward = np.array([1.0])

    results = []
    for rtol, atol in [work["tolerances"][-1], *work["tolerances"]]:
        start = time.perf_counter()
        ends = flowmap_grid_2D(flow, 0.0, 10.0, x, y, forward, rtol=rtol, atol=atol)
        exponents = ftle_grid_2D(ends, 10.0, x[1], y[1])
        seconds = time.perf_counter() - start
        # It leaves the border at 0, and raises negative exponents to 0.
        apart = np.abs(exponents.T - np.fromfile(work["exact"]).reshape(201, 401))[1:-1, 1:-1]
        results.append({"rtol": rtol, "seconds": seconds, "error": float(np.median(apart))})
    print(json.dumps({"results": results[1:]}))


if __name__ == "__main__":
    main()
