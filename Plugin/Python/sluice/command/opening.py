"""Chooses a reader for a user's files, and sets its properties."""

import argparse
import os
from pathlib import Path
from typing import Any

import paraview
from paraview import servermanager, simple

from sluice import formats, raising
from sluice.command.terminal import Failure, Messages
from sluice.command.whole_data import select_everything, select_patches
from sluice.formats import IN_PLACE, Format, ending_of, own_format
from sluice.raising import Proxy
from sluice.series import in_numeric_order
from sluice.urls import is_url

IN_PLACE_ENDINGS = {".nc", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5", ".hdf", ".vtkhdf", ".bov"}
PLOT3D_ENDINGS = {".x", ".xyz", ".q", ".g", ".bin"}
EXPAT_FAULT = (
    "This ParaView cannot read XML files with appended data, which is VTK's bug 19258. Write them "
    'with DataMode="Binary", or use a newer ParaView.'
)


def apply_settings(proxy: Proxy, settings: dict[str, str]) -> None:
    """Sets the properties that the proxy has, and takes them out of `settings`."""
    for name in [name for name in settings if name in proxy.ListProperties()]:
        text, stored = settings.pop(name), proxy.GetProperty(name).SMProperty
        is_list = stored.GetRepeatable() or stored.GetNumberOfElements() > 1
        words = [word.strip() for word in text.split(",")] if is_list else [text]
        try:
            values: list[Any] = words
            if stored.IsA("vtkSMDoubleVectorProperty"):
                values = [float(word) for word in words]
            elif stored.IsA("vtkSMIntVectorProperty") and not (
                stored.FindDomain("vtkSMEnumerationDomain") and text.isidentifier()
            ):
                values = [int(word) for word in words]
            setattr(proxy, name, values if is_list else values[0])
        except (ValueError, TypeError, RuntimeError) as failure:
            raise Failure(f"--set {name}={text}: {failure}") from None


def check(messages: Messages) -> None:
    if any("not well-formed (invalid token)" in error for error in messages.errors):
        messages.errors[1:] = [EXPAT_FAULT]
    messages.check()


def update(proxy: Proxy, messages: Messages) -> None:
    """Raises Failure with the errors that this rank has seen, or else with another rank's."""
    try:
        raising.update(proxy)
    except raising.Error as failure:
        messages.errors = messages.errors or [str(failure)]
    check(messages)


def paraview_reader_for(name: str) -> bool:
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    return bool(factory.CanReadFile(name, servermanager.ActiveConnection.Session))


def is_for_in_place(files: list[str]) -> bool:
    """For files whose content does not say what they are."""
    endings = {ending_of(file) for file in files}
    if endings & IN_PLACE_ENDINGS or (len(endings) > 1 and endings & PLOT3D_ENDINGS):
        return True
    return endings <= {".x", ".q", ".bin"} or not paraview_reader_for(files[0])


def open_with_paraview(files: list[str], found: Format | None, for_particles: bool) -> Proxy:
    if found is None or found.reader == IN_PLACE:
        if not paraview_reader_for(files[0]):
            raise Failure(f'ParaView has no reader for "{files[0]}".')
        factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
        prototype = servermanager.ProxyManager().GetPrototypeProxy(
            factory.GetReaderGroup(), factory.GetReaderName()
        )
        name = paraview.make_name_valid(prototype.GetXMLLabel())
    else:
        name = (for_particles and found.particle_reader) or found.reader
        if not hasattr(simple, name):
            cannot = "this ParaView cannot read" if name else "Sluice does not read"
            raise Failure(f'"{files[0]}" is {found.name}, which {cannot}. {found.advice}'.strip())
    empty = getattr(servermanager.sources, name)().SMProxy
    file_property = servermanager.vtkSMCoreUtilities.GetFileNameProperty(empty)
    if len(files) > 1 and not empty.GetProperty(file_property).GetRepeatable():
        raise Failure(f'"{files[0]}" cannot be part of a series. Add each file with --append.')
    reader = getattr(simple, name)(**{file_property: files if len(files) > 1 else files[0]})
    select_everything(reader, files[0])
    return reader


def open_in_place(files: list[str], vector: list[str] | None, settings: dict[str, str]) -> Proxy:
    # With FileName last, it opens the files once, and as they are meant to be understood.
    reader = servermanager.sources.SluiceInPlaceReader()
    reader.VectorComponents = vector or []
    apply_settings(reader, settings)
    reader.FileName = files
    reader.UpdatePipelineInformation()
    return reader


def open_files(
    options: argparse.Namespace, settings: dict[str, str], messages: Messages
) -> tuple[Proxy, str]:
    """Returns the reader and the name of the format."""
    files, choice = [formats.main_file(name) for name in options.inputs], options.reader
    found = formats.format_of(files[0])
    for_particles = getattr(options, "output", "").endswith(".lodparticles")
    if own := own_format(files[0], found):
        if len(files) > 1:
            raise Failure(f'"{files[0]}" holds all its steps, and must be the only input.')
        reader = getattr(simple, own.reader)(FileName=files[0])
    elif remote := [file for file in files if is_url(os.path.expandvars(file))]:
        if ending_of(remote[0]) in IN_PLACE_ENDINGS:
            raise Failure(
                f'"{remote[0]}" is not Zarr or a Sluice data set, so it must be downloaded first.'
            )
        reader = open_in_place(files, options.vector, settings)
    elif missing := [file for file in files if not Path(file).exists()]:
        raise Failure(f'There is no file "{missing[0]}".')
    elif choice == "in-place" or (
        choice is None and (found.reader == IN_PLACE if found else is_for_in_place(files))
    ):
        reader = open_in_place(files, options.vector, settings)
        if choice is None and any("not image data" in error for error in messages.errors):
            messages.errors.clear()
            found = Format("VTKHDF", "VTKHDFReader")
            reader = open_with_paraview(in_numeric_order(files), found, for_particles)
    else:
        reader = open_with_paraview(in_numeric_order(files), found, for_particles)
    if getattr(options, "output", "").endswith(".blocklets") and not options.resample:
        select_patches(reader)
    apply_settings(reader, settings)
    reader.UpdatePipelineInformation()
    check(messages)
    is_named = found is not None and found.reader != IN_PLACE
    return reader, found.name if found and is_named else reader.GetXMLLabel()


def check_all_used(settings: dict[str, str]) -> None:
    if settings:
        raise Failure(f"--set: there is no property {next(iter(settings))} for these files.")
