"""A build without the library that SLUICE_TEST_ABSENT names. ./dev compat runs it."""

import os

import numpy as np
from harness import error, warning
from inputs import SWIRL, scattered, source, spec, stored
from outputs import assert_empty, pathlines
from own_files import write_netcdf
from paraview import simple
from servers import free_port

FIELD = spec(velocity=SWIRL, times=[0, 1])


def test_the_main_job_runs(path):
    paged = pathlines(stored(path, source(FIELD)), scattered(10))
    paged.assert_identical(pathlines(source(FIELD), scattered(10)))


def test_what_needs_the_library_says_so(path):
    absent, address = os.environ["SLUICE_TEST_ABSENT"], f"127.0.0.1:{free_port()}"
    if absent == "CURL":
        with error("built without libcurl"):
            assert_empty(simple.SluiceBlockletReader(FileName=f"http://{address}/run.blocklets"))
    elif absent == "HIREDIS":
        reader = stored(path, source(FIELD), {"CacheService": f"redis://{address}"})
        with warning("built without hiredis"):
            assert len(pathlines(reader, scattered(10)).curves) == 10
    else:
        file = write_netcdf(path.with_suffix(".nc"), {"u": ("y x", np.ones((4, 4)), {})})
        with error("built without netCDF"):
            assert_empty(simple.SluiceInPlaceReader(FileName=[str(file)]))
