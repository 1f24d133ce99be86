"""sluice convert and sluice info, where there is VTK but no ParaView."""

import argparse
import json
import math
from pathlib import Path
from typing import Any

from vtkmodules.vtkFiltersCore import vtkResampleToImage

from sluice.algorithms import Algorithm, check_all_taken
from sluice.command.terminal import Failure
from sluice.command.writing import writer_settings
from sluice.raising import WRITERS
from sluice.running import run, text_of
from sluice.sources import Source, open_source


def open_input(options: argparse.Namespace, settings: dict[str, Any]) -> Source:
    """The source gives Velocity if --vector asks for it."""
    if options.reader == "paraview":
        raise Failure("Leave out --reader paraview: this sluice was built without ParaView.")
    if not options.vector:
        return open_source(options.inputs, settings)
    if len(options.vector) not in (2, 3):
        raise Failure("--vector needs 2 or 3 names.")
    settings["VectorComponents"] = options.vector
    source = open_source(options.inputs, settings)
    if settings.pop("VectorComponents", None) is None:
        return source
    joined = Algorithm("SluiceCalculator")
    terms = [f'"{name}"*{axis}Hat' for name, axis in zip(options.vector, "ijk", strict=False)]
    joined.take(
        {"Function": "+".join(terms), "ResultArrayName": "Velocity", "ReplacementValue": math.nan}
    )
    joined.vtk.SetInputConnection(source.vtk.GetOutputPort())
    joined.vtk.UpdateInformation()
    return Source(joined.vtk, source.reader, source.format)


def convert(options: argparse.Namespace, shows_progress: bool) -> int:
    settings = dict(options.set)
    source = open_input(options, settings)
    writer, last = Algorithm(WRITERS[Path(options.output).suffix]), source.vtk
    if options.resample:
        if options.bounds and len(options.bounds) != 6:
            raise Failure("Give --bounds all six numbers beside --resample.")
        last = vtkResampleToImage()
        last.SetInputConnection(source.vtk.GetOutputPort())
        last.SetSamplingDimensions(options.resample)
        last.SetUseInputBounds(not options.bounds)
        last.SetSamplingBounds(options.bounds or [0] * 6)
    writer.vtk.SetInputConnection(last.GetOutputPort())
    writer.take({"FileName": options.output, **writer_settings(options)})
    writer.take(settings)
    check_all_taken(settings, source.reader, writer)
    run(writer.vtk, "Converting", shows_progress)
    if options.output.endswith(".patches"):
        print(writer.vtk.GetReport(), end="")
    return 0


def info(options: argparse.Namespace) -> int:
    settings = dict(options.set)
    source = open_input(options, settings)
    check_all_taken(settings, source.reader)
    if source.reader is None:
        raise Failure(
            f'"{options.inputs[0]}" is {source.format}. Trace it as it is, or describe it once it'
            " is stored: sluice convert IN OUT.blocklets"
        )
    reader = source.reader.vtk
    # Where the files do not say what ranges they have, the preview of the first step does.
    if "Ranges in " not in text_of(reader.GetSummary()) and source.reader.has("Resolution"):
        source.reader.set("Resolution", "Preview")
        run(reader, "Reading", False)
    summary = text_of(reader.GetSummaryAsJson() if options.json else reader.GetSummary())
    print(json.dumps(json.loads(summary), indent=2) if options.json else summary.rstrip())
    return 0
