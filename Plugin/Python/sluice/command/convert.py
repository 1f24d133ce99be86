"""sluice convert."""

import argparse
import hashlib
import os
from pathlib import Path

from paraview import servermanager, simple

from sluice.command import opening
from sluice.command.opening import Proxy
from sluice.command.terminal import Failure, Messages, progress_bar

WRITERS = {
    ".blocklets": "SluiceBlockletWriter",
    ".lodparticles": "SluiceParticleWriter",
    ".patches": "SluicePatchWriter",
}


def check_output(options: argparse.Namespace) -> None:
    if Path(options.output).suffix not in WRITERS:
        raise Failure(f'"{options.output}" must end in .blocklets, .lodparticles or .patches.')
    appends = dict(options.set).get("Append", "0") != "0"
    if os.path.lexists(options.output) and not (options.force or options.resume or appends):
        raise Failure(f'"{options.output}" exists. Give --force to replace it.')


def checkpoint_key(options: argparse.Namespace) -> str:
    """Differs if anything has changed that decides what is written."""
    files = [Path(name) for name in options.inputs if Path(name).exists()]
    stamps = [(file.resolve(), file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    choices = [
        getattr(options, name)
        for name in ("vector", "arrays", "tolerance", "resample", "reader", "set")
    ]
    return hashlib.sha256(ascii([stamps or options.inputs, choices]).encode()).hexdigest()


def with_velocity(source: Proxy, components: list[str]) -> Proxy:
    if len(components) not in (2, 3):
        raise Failure("--vector needs 2 or 3 names.")
    source.UpdatePipeline()
    for kind, arrays in (("Point Data", source.PointData), ("Cell Data", source.CellData)):
        if all(name in arrays.keys() for name in components):  # noqa: SIM118
            terms = [f'"{name}"*{axis}Hat' for name, axis in zip(components, "ijk", strict=False)]
            joined = simple.Calculator(Input=source, AttributeType=kind, Function="+".join(terms))
            joined.ResultArrayName = "Velocity"
            return joined
    offered = ", ".join([*source.PointData.keys(), *source.CellData.keys()]) or "none"
    raise Failure(
        f"--vector: the input lacks one of {', '.join(components)}. Its arrays: {offered}."
    )


def source_for(options: argparse.Namespace, settings: dict[str, str], messages: Messages) -> Proxy:
    source = opening.open_files(options, settings, messages)
    joins = options.vector and source.GetXMLName() != "SluiceInPlaceReader"
    if source.GetXMLName() == "SluiceParticleReader" and "ParticleBudget" not in dict(options.set):
        source.ParticleBudget = 0
    elif source.GetXMLName().startswith("Sluice") and (joins or options.resample):
        source.Resolution = "Full"
    if joins:
        source = with_velocity(source, options.vector)
    if options.resample:
        source = simple.ResampleToImage(Input=source, SamplingDimensions=options.resample)
    return source


def convert(options: argparse.Namespace, messages: Messages, shows_progress: bool) -> int:
    settings, ending = dict(options.set), Path(options.output).suffix
    source = source_for(options, settings, messages)
    opening.check(messages)
    writer = getattr(servermanager.writers, WRITERS[ending])(Input=source, FileName=options.output)
    writer.Overwrite, writer.Resume = options.force, options.resume
    writer.CheckpointKey, writer.Arrays = checkpoint_key(options), options.arrays or []
    if options.tolerance is not None:
        if ending == ".lodparticles":
            raise Failure("--tolerance does not apply to particles, which are always exact.")
        writer.Tolerance = options.tolerance
        if ending == ".blocklets":
            writer.Compression = "ZFP"
    opening.apply_settings(writer, settings)
    opening.check_all_used(settings)
    with progress_bar(writer.GetClientSideObject(), "Converting", shows_progress):
        writer.SMProxy.UpdatePipeline()
    opening.check(messages)
    if writer.GetClientSideObject().GetErrorCode() != 0:
        raise Failure(f'"{options.output}" was not written.')
    if ending == ".patches":
        print(writer.GetClientSideObject().GetReport(), end="")
    return 0
