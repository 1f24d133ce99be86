"""Chooses a reader for a user's files, and sets its properties."""

import argparse
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from paraview import servermanager, simple

from sluice.command.terminal import Failure, Messages

Proxy = Any

OWN_READERS = {
    ".blocklets": "SluiceBlockletReader",
    ".lodparticles": "SluiceParticleReader",
    ".patches": "SluicePatchReader",
}
IN_PLACE_ENDINGS = {".nc", ".nc4", ".cdf", ".netcdf", ".h5", ".hdf5", ".hdf", ".vtkhdf", ".bov"}
PLOT3D_ENDINGS = {".x", ".xyz", ".q", ".g", ".bin"}
EXPAT_FAULT = (
    "This ParaView cannot read XML files with appended data, which is VTK's bug 19258. Write them "
    'with DataMode="Binary", or use a newer ParaView.'
)


def ending_of(name: str) -> str:
    return Path(urlsplit(name).path if "://" in name else name).suffix.lower()


def apply_settings(proxy: Proxy, settings: dict[str, str]) -> None:
    """Takes those that the proxy has out of `settings`."""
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


def paraview_reader_for(name: str) -> bool:
    factory = servermanager.vtkSMProxyManager.GetProxyManager().GetReaderFactory()
    factory.UpdateAvailableReaders()
    return bool(factory.CanReadFile(name, servermanager.ActiveConnection.Session))


def is_for_in_place(files: list[str]) -> bool:
    endings = {ending_of(file) for file in files}
    if endings & IN_PLACE_ENDINGS or (len(endings) > 1 and endings & PLOT3D_ENDINGS):
        return True
    return endings <= {".x", ".q", ".bin"} or not paraview_reader_for(files[0])


def open_with_paraview(files: list[str]) -> Proxy:
    """Some of its readers leave arrays off until they are asked for."""
    if not paraview_reader_for(files[0]):
        raise Failure(f'ParaView has no reader for "{files[0]}".')
    reader = simple.OpenDataFile(files if len(files) > 1 else files[0])
    reader.UpdatePipelineInformation()
    for name in reader.ListProperties():
        selection = reader.GetProperty(name)
        if "Array" in name and isinstance(selection, servermanager.ArraySelectionProperty):
            selection.SelectAll()
    return reader


def open_files(options: argparse.Namespace, settings: dict[str, str], messages: Messages) -> Proxy:
    files, choice = options.inputs, getattr(options, "reader", "in-place")
    if own := OWN_READERS.get(ending_of(files[0])):
        if len(files) > 1:
            raise Failure(f'"{files[0]}" holds all its steps, and must be the only input.')
        reader = getattr(simple, own)(FileName=files[0])
    elif missing := [file for file in files if not Path(file).exists()]:
        raise Failure(f'There is no file "{missing[0]}".')
    elif choice == "in-place" or (choice is None and is_for_in_place(files)):
        # With FileName last, it opens the files once, and as they are meant to be understood.
        reader = servermanager.sources.SluiceInPlaceReader()
        reader.VectorComponents = options.vector or []
        apply_settings(reader, settings)
        reader.FileName = files
        reader.UpdatePipelineInformation()
        if choice is None and any("not image data" in error for error in messages.errors):
            messages.errors.clear()
            reader = open_with_paraview(files)
    else:
        reader = open_with_paraview(files)
    apply_settings(reader, settings)
    reader.UpdatePipelineInformation()
    check(messages)
    return reader


def check_all_used(settings: dict[str, str]) -> None:
    if settings:
        raise Failure(f"--set: there is no property {next(iter(settings))} for these files.")
