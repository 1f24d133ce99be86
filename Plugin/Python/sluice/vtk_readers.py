"""Plain VTK's readers, set to give all that their files hold."""

import importlib
import os
from collections import defaultdict
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from vtkmodules.vtkCommonExecutionModel import vtkStreamingDemandDrivenPipeline
from vtkmodules.vtkFiltersGeneral import vtkMultiBlockDataGroupFilter

from sluice.formats import FOAM, Format, format_of, is_only_decomposed
from sluice.raising import Error
from sluice.running import read_information
from sluice.series import in_numeric_order
from sluice.vtkSluiceReaders import vtkSluiceFileSeries

Reader = Any

CLASSES = {
    "legacy VTK": "vtkIOLegacy.vtkGenericDataObjectReader",
    "OpenFOAM": "vtkIOParallel.vtkPOpenFOAMReader",
    "Exodus": "vtkIOIOSS.vtkIOSSReader",
    "CGNS": "vtkIOCGNSReader.vtkCGNSReader",
    "EnSight": "vtkIOEnSight.vtkGenericEnSightReader",
    "VTKHDF": "vtkIOHDF.vtkHDFReader",
    "XDMF": "vtkIOXdmf2.vtkXdmfReader",
    "Fluent CFF": "vtkIOFLUENTCFF.vtkFLUENTCFFReader",
    "NRRD": "vtkIOImage.vtkNrrdReader",
    "H5Part": "vtkIOH5part.vtkH5PartReader",
    "VTK XML vtkMultiBlockDataSet": "vtkIOXML.vtkXMLMultiBlockDataReader",
    "VTK XML vtkPartitionedDataSet": "vtkIOXML.vtkXMLPartitionedDataSetReader",
    "VTK XML vtkPartitionedDataSetCollection": "vtkIOXML.vtkXMLPartitionedDataSetCollectionReader",
}
SELECT_ALL = (
    "ReadAllScalarsOn",
    "ReadAllVectorsOn",
    "ReadAllFieldsOn",
    "EnableAllBases",
    "EnableAllPointArrays",
    "EnableAllCellArrays",
)
COLLECTION = "VTK XML Collection"


def times_of(reader: Reader) -> list[float]:
    return list(
        reader.GetOutputInformation(0).Get(vtkStreamingDemandDrivenPipeline.TIME_STEPS()) or []
    )


def class_of(file: str, found: Format) -> Any:
    name = CLASSES.get(found.name, "")
    if not name and found.name.startswith("VTK XML"):
        kind = found.name.split()[-1]
        name = f"vtkIOXML.vtkXML{'UniformGridAMR' if kind.startswith('vtk') else kind}Reader"
    module, _, kind = name.partition(".")
    try:
        return getattr(importlib.import_module(f"vtkmodules.{module}"), kind)
    except (ImportError, AttributeError):
        advice = found.advice or "Convert it with a sluice command that was built with ParaView."
        raise Error(f'{advice} "{file}" is {found.name}, which this VTK cannot read.') from None


def open_one(file: str, found: Format | None) -> Reader:
    if found is None:
        fault = "is in no format that VTK reads" if Path(file).exists() else "does not exist"
        raise Error(f'"{file}" {fault}.')
    reader = class_of(file, found)()
    getattr(reader, "SetCaseFileName" if found.name == "EnSight" else "SetFileName")(
        os.fsencode(file)
    )
    if found == FOAM:
        reader.SetCaseType(0 if is_only_decomposed(Path(file)) else 1)
        reader.SkipZeroTimeOn()
    read_information(reader)
    for name in SELECT_ALL:
        getattr(reader, name, int)()
    return reader


def series_of(steps: dict[float, Reader]) -> Reader:
    series = vtkSluiceFileSeries()
    for time, reader in steps.items():
        series.AddStep(time, reader)
    return series


def open_collection(file: str) -> Reader:
    parts = defaultdict(list)
    try:
        for entry in ElementTree.parse(file).iter("DataSet"):
            name = str(Path(file).parent / entry.attrib["file"])
            parts[float(entry.get("timestep") or 0)].append(open_one(name, format_of(name)))
    except (ElementTree.ParseError, KeyError, ValueError) as failure:
        raise Error(f'"{file}" is no list of data sets: {failure}.') from None
    if not parts:
        raise Error(f'"{file}" lists no data set.')
    if all(len(readers) == 1 for readers in parts.values()):
        return series_of({time: readers[0] for time, readers in parts.items()})
    groups = {time: vtkMultiBlockDataGroupFilter() for time in parts}
    for time, readers in parts.items():
        for reader in readers:
            reader.ReleaseDataFlagOn()
            groups[time].AddInputConnection(reader.GetOutputPort())
    return series_of(groups)


def open_with_vtk(files: list[str], found: Format | None) -> Reader:
    """Files that give no times are at 0, 1, 2 and so on."""
    if found is not None and found.name == COLLECTION:
        if len(files) > 1:
            raise Error(f'"{files[0]}" holds all its steps, and must be the only input.')
        return open_collection(files[0])
    readers = [open_one(file, found) for file in in_numeric_order(files)]
    if len(readers) == 1:
        return readers[0]
    own = [times_of(reader) for reader in readers]
    if any(len(times) > 1 for times in own):
        raise Error(f'Give one file at a time: each of those like "{files[0]}" has several steps.')
    are_timed = all(own) and len({times[0] for times in own}) == len(own)
    return series_of({own[at][0] if are_timed else at: reader for at, reader in enumerate(readers)})
