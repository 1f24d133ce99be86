"""A store that is too large to be shown whole, and tracing that comes back to its pages."""

import shutil
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from inputs import SWIRL, scattered, seeds, source, spec
from outputs import result
from paraview import simple

FIELD = spec((73, 65, 65), SWIRL, times=[0, 1, 2])
PAGES = 9 * 8 * 8 * 3
SMALL = {"MemoryBudget": 1, "PrefetchDepth": 0}


@cache
def original():
    folder = TemporaryDirectory()
    field = source(FIELD)
    simple.SaveData(f"{folder.name}/run.blocklets", field)
    simple.Delete(field)
    return folder


def copy_store(folder):
    shutil.copytree(original().name, folder, dirs_exist_ok=True)
    return Path(folder, "run.blocklets")


def reader(name, **options):
    return simple.SluiceBlockletReader(FileName=str(name), **options)


def tracer(flow, count=40, **options):
    return simple.SluicePathlines(
        Input=flow, SeedSource=seeds(scattered(count)), **{"RecordEvery": 10, **options}
    )


@cache
def right_answer():
    return result(tracer(reader(f"{original().name}/run.blocklets", PrefetchDepth=0)))


def check(flow):
    """Traces, checks the result, and returns the statistics."""
    traced = result(tracer(flow))
    traced.assert_identical(right_answer())
    return traced.stats


def bytes_in(folder):
    return sum(file.stat().st_size for file in Path(folder).rglob("*") if file.is_file())
