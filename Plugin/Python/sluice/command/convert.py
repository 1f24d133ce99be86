"""sluice convert."""

import argparse
import math
from pathlib import Path

from paraview import simple
from vtkmodules.vtkCommonCore import VTK_FLOAT

from sluice.command import opening
from sluice.command.terminal import Failure, Messages, progress_of
from sluice.command.writing import UNBOUNDED, writer_settings
from sluice.raising import Proxy, new_writer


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
    for name, value in writer_settings(options).items():
        setattr(writer, name, value)
    opening.apply_settings(writer, settings)
    opening.check_all_used(settings)
    with progress_of(writer.GetClientSideObject(), "Converting", shows_progress):
        opening.update(writer, messages)
    if ending == ".patches":
        print(writer.GetClientSideObject().GetReport(), end="")
    return 0
