"""Opens a flow from paths or from a VTK data set, without ParaView."""

import glob
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from vtkmodules.vtkCommonDataModel import vtkDataObject
from vtkmodules.vtkCommonExecutionModel import vtkTrivialProducer

from sluice import formats
from sluice.algorithms import Algorithm
from sluice.formats import IN_PLACE, Format
from sluice.raising import Error
from sluice.running import read_information
from sluice.urls import is_url
from sluice.vtk_readers import open_with_vtk

Name = str | os.PathLike[str]
# A path, a pattern, a list of either, or a VTK data set.
Given: TypeAlias = Name | Sequence[Name] | vtkDataObject


@dataclass
class Source:
    vtk: Any  # An algorithm whose information is up to date.
    reader: Algorithm | None = None  # The same, if it is one of Sluice's.
    format: str = ""


def files_named(names: Sequence[Name]) -> list[str]:
    """A name is a pattern only if no file has it."""
    files = []
    for name in [os.fspath(name) for name in names]:
        is_exact = os.path.lexists(name) or is_url(os.path.expandvars(name))
        matches = [name] if is_exact else sorted(glob.glob(os.path.expanduser(name)))
        if not matches:
            raise Error(f'There is no file "{name}".')
        files += matches
    if not files:
        raise Error("The list of files is empty.")
    return [formats.main_file(file) for file in files]


def open_paged(name: str, files: list[str], settings: dict[str, Any]) -> Source:
    reader = Algorithm(name)
    if name != IN_PLACE and len(files) > 1:
        raise Error(f'"{files[0]}" holds all its steps, and must be the only input.')
    reader.take(settings)
    reader.set("FileName", files if name == IN_PLACE else files[0])
    read_information(reader.vtk)
    return Source(reader.vtk, reader)


def open_source(given: Given, settings: dict[str, Any]) -> Source:
    """Takes the reader's properties out of `settings`."""
    if isinstance(given, vtkDataObject):
        producer = vtkTrivialProducer()
        producer.SetOutput(given)
        producer.UpdateInformation()
        return Source(producer)
    names = [given] if isinstance(given, str | os.PathLike) else given
    if not isinstance(names, Sequence) or not all(
        isinstance(name, str | os.PathLike) for name in names
    ):
        raise Error(
            "Give a path, a pattern, a list of paths or a VTK data set, not a"
            f" {type(given).__name__}."
        )
    files = files_named(names)
    found = formats.format_of(files[0]) if Path(files[0]).exists() else None
    if own := formats.own_format(files[0], found):
        return open_paged(own.reader, files, settings)
    if found is None or found.reader == IN_PLACE:
        untaken = dict(settings)
        try:
            return open_paged(IN_PLACE, files, settings)
        except Error as failure:
            if "not image data" not in str(failure):
                raise
        settings.update(untaken)
        found = Format("VTKHDF")
    reader = open_with_vtk(files, found)
    read_information(reader)
    return Source(reader, format=found.name)
