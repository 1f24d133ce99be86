"""Tracing in a few lines of Python, with or without ParaView.

A source is a path, a pattern, a list of paths or a VTK data set. Other keywords are the properties
of the tracer or the reader, in snake_case. Durations may be text such as "6h". A failure raises
sluice.Error.
"""

from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from sluice.algorithms import plain
from sluice.results import Ftle, Paths
from sluice.running import Progress, on_this_process, run
from sluice.sources import Given, open_source
from sluice.tracers import Seeds, Tracer, tracer_on


def new_tracer(name: str, given: Given, properties: dict[str, Any]) -> Tracer:
    chosen = {key: value for key, value in properties.items() if value is not None}
    return tracer_on(name, lambda settings: open_source(given, settings), chosen)


def pathlines(
    source: Given,
    seeds: Seeds,
    *,
    seed_arrays: Mapping[str, ArrayLike] | None = None,
    progress: Progress = None,
    **properties: Any,
) -> Paths:
    """Follows particles through time, from the first time or from `start_date`."""
    with on_this_process():
        tracer = new_tracer("SluicePathlines", source, properties)
        tracer.seed(seeds, seed_arrays or {})
        run(tracer.vtk, "Tracing", progress)
    return Paths(tracer)


def streamlines(
    source: Given,
    seeds: Seeds,
    *,
    time: Any = None,
    seed_arrays: Mapping[str, ArrayLike] | None = None,
    progress: Progress = None,
    **properties: Any,
) -> Paths:
    """Traces the field as it is at `time`, a number or a date. The default is the first."""
    with on_this_process():
        tracer = new_tracer("SluiceStreamlines", source, properties)
        tracer.seed(seeds, seed_arrays or {})
        run(
            tracer.vtk,
            "Tracing",
            progress,
            None if time is None else tracer.clock.time("time", time),
        )
    return Paths(tracer)


def ftle(source: Given, *, time: Any = None, progress: Progress = None, **properties: Any) -> Ftle:
    """The finite-time Lyapunov exponent from `time`, a number or a date, over `duration`."""
    with on_this_process():
        tracer = new_tracer("SluiceFTLE", source, properties)
        if not any(
            plain(key) == "duration" and value is not None for key, value in properties.items()
        ):
            tracer.vtk.SetDuration(tracer.vtk.GetDurationRange()[0])
        run(
            tracer.vtk,
            "Tracing",
            progress,
            None if time is None else tracer.clock.time("time", time),
        )
    return Ftle(tracer)
