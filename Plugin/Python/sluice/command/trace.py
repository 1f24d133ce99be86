"""sluice trace. With --ranks, every rank runs it."""

import argparse
import os
import warnings
from pathlib import Path

import numpy as np
from vtkmodules.vtkParallelCore import vtkMultiProcessController

from sluice.command.terminal import Failure, say
from sluice.path_files import arrays_of, check_ending, on_first_rank, save_paths
from sluice.results import fates_of
from sluice.running import run
from sluice.sources import files_named
from sluice.tracers import Opener, Tracer, tracer_on


def is_first_rank() -> bool:
    world = vtkMultiProcessController.GetGlobalController()
    return world is None or bool(world.GetLocalProcessId() == 0)


def check_output(options: argparse.Namespace) -> None:
    """It also expands patterns that the shell has not."""
    check_ending(options.out)
    options.inputs = files_named(options.inputs)
    if not os.path.lexists(options.out):
        return
    if Path(options.out).resolve() in [
        Path(name).resolve() for name in (*options.inputs, options.seeds)
    ]:
        raise Failure(f'"{options.out}" is one of the inputs. Give --out another name.')
    if not options.force:
        raise Failure(f'"{options.out}" exists. Give --force to replace it.')


def set_up(options: argparse.Namespace, open_input: Opener) -> Tracer:
    backward = {"Direction": "Backward"} if options.backward else {}
    tracer = tracer_on("SluicePathlines", open_input, dict(options.set) | backward)
    for name, option in (("Duration", "duration"), ("RecordInterval", "every")):
        if (text := getattr(options, option)) is None:
            continue
        span = tracer.clock.duration(f"--{option}", text, tracer.vtk.GetSecondsPerTimeUnit())
        if not span > 0:
            raise Failure(f"--{option} is {text}; it must be above 0.")
        tracer.algorithm.set(name, span)
    if options.start is not None:
        tracer.start_at("--start", options.start)
    tracer.seed(options.seeds, {}, is_first_rank())
    return tracer


def trace(options: argparse.Namespace, open_input: Opener, shows_progress: bool) -> int:
    warnings.showwarning = lambda text, *_, **__: say(f"warning: {text}")
    shows_progress = shows_progress and is_first_rank()
    tracer = set_up(options, open_input)
    run(tracer.vtk, "Tracing", shows_progress)
    save_paths(tracer, options.out, shows_progress)
    if ends := on_first_rank(tracer.vtk.GetOutputDataObject(1)):
        reasons = arrays_of(ends.GetPointData()).get("ReasonForTermination", np.empty(0, int))
        print(
            f"Wrote {len(reasons)} {'particle' if len(reasons) == 1 else 'particles'} to"
            f" {options.out}"
        )
        for fate, count in fates_of(reasons).items():
            print(f"{count:8} {fate}")
    return 0
