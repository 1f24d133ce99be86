"""sluice convert."""

import argparse
import hashlib
import math
import os
from pathlib import Path

from paraview import simple
from vtkmodules.vtkCommonCore import VTK_FLOAT

from sluice.command import opening
from sluice.command.terminal import Failure, Messages, progress_bar
from sluice.raising import WRITERS, Proxy, new_writer

# Stands for the z that --bounds leaves out.
UNBOUNDED = [-1e300, 1e300]


def check_output(options: argparse.Namespace) -> None:
    if Path(options.output).suffix not in WRITERS:
        raise Failure(f'"{options.output}" must end in .blocklets, .lodparticles or .patches.')
    appends = options.append or dict(options.set).get("Append", "0") != "0"
    if os.path.lexists(options.output) and not (options.force or options.resume or appends):
        raise Failure(
            f'"{options.output}" exists. Give --force to replace it, or --append to add to it.'
        )


def checkpoint_key(options: argparse.Namespace) -> str:
    """Differs if anything has changed that decides what is written."""
    files = [Path(name) for name in options.inputs if Path(name).exists()]
    stamps = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    choices = [
        getattr(options, name)
        for name in (
            "vector",
            "arrays",
            "tolerance",
            "resample",
            "bounds",
            "reader",
            "append",
            "set",
        )
    ]
    addresses = [os.path.expandvars(name) for name in options.inputs]
    return hashlib.sha256(ascii([stamps or addresses, choices]).encode()).hexdigest()


def with_velocity(source: Proxy, components: list[str], messages: Messages) -> Proxy:
    if len(components) not in (2, 3):
        raise Failure("--vector needs 2 or 3 names.")
    opening.update(source, messages)
    for kind, arrays in (("Point Data", source.PointData), ("Cell Data", source.CellData)):
        if all(name in arrays.keys() for name in components):  # noqa: SIM118
            terms = [f'"{name}"*{axis}Hat' for name, axis in zip(components, "ijk", strict=False)]
            joined = simple.Calculator(Input=source, AttributeType=kind, Function="+".join(terms))
            # By default it would give doubles, and turn the NaN of missing data into 0.
            joined.ResultArrayName, joined.ReplacementValue = "Velocity", math.nan
            if all(arrays[name].GetDataType() == VTK_FLOAT for name in components):
                joined.ResultArrayType = "Float"
            return joined
    offered = ", ".join([*source.PointData.keys(), *source.CellData.keys()]) or "none"
    raise Failure(
        f"--vector: the input lacks one of {', '.join(components)}. Its arrays: {offered}."
    )


def resampled(source: Proxy, options: argparse.Namespace, messages: Messages) -> Proxy:
    image = simple.ResampleToImage(Input=source, SamplingDimensions=options.resample)
    if options.bounds:
        opening.update(source, messages)
        whole = source.GetDataInformation().GetBounds()
        box = [*options.bounds, *whole[len(options.bounds) :]]
        if any(box[at] > whole[at + 1] or box[at + 1] < whole[at] for at in (0, 2, 4)):
            spanned = ",".join(f"{side:g}" for side in whole)
            raise Failure(f"--bounds holds no part of the input, which spans {spanned}.")
        image.UseInputBounds, image.SamplingBounds = False, box
    return image


def source_for(options: argparse.Namespace, settings: dict[str, str], messages: Messages) -> Proxy:
    source, _ = opening.open_files(options, settings, messages)
    if options.bounds and source.GetXMLName() == "SluiceParticleReader":
        source.Bounds = (options.bounds + UNBOUNDED)[:6]  # It then reads only the files it needs.
    if options.vector and source.GetXMLName() != "SluiceInPlaceReader":
        source = with_velocity(source, options.vector, messages)
    return resampled(source, options, messages) if options.resample else source


def convert(options: argparse.Namespace, messages: Messages, shows_progress: bool) -> int:
    settings, ending = dict(options.set), Path(options.output).suffix
    source = source_for(options, settings, messages)
    opening.check(messages)
    writer = new_writer(options.output, source)
    writer.Overwrite, writer.Append, writer.Resume = options.force, options.append, options.resume
    writer.AllowEmpty = False
    if options.bounds and not options.resample:
        writer.Bounds = (options.bounds + UNBOUNDED)[:6]
    writer.CheckpointKey, writer.Arrays = checkpoint_key(options), options.arrays or []
    if options.tolerance is not None:
        if ending == ".lodparticles":
            raise Failure("--tolerance does not apply to particles, which are always exact.")
        setattr(writer, *options.tolerance)
        if ending == ".blocklets":
            writer.Compression = "ZFP"
    opening.apply_settings(writer, settings)
    opening.check_all_used(settings)
    with progress_bar(writer.GetClientSideObject(), "Converting", shows_progress):
        opening.update(writer, messages)
    if ending == ".patches":
        print(writer.GetClientSideObject().GetReport(), end="")
    return 0
