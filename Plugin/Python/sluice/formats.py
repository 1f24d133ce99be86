"""Tells a file's format from its content, and knows who reads each."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from sluice.raising import Error
from sluice.urls import is_url

IN_PLACE = "SluiceInPlaceReader"
# HDF5 and NetCDF list a file's first objects near its start.
HEAD_BYTES = 1 << 20
TEXT_HEAD_BYTES = 4096


@dataclass(frozen=True)
class Format:
    name: str
    reader: str = ""  # As paraview.simple calls it.
    advice: str = ""  # What to do if there is no such reader.
    particle_reader: str = ""  # For the particles that it has besides its grid.


OWN = {
    b"SLUICEBK": Format("blocklets", "SluiceBlockletReader"),
    b"SLUICELP": Format("lodparticles", "SluiceParticleReader"),
    b"SLUICEPH": Format("patches", "SluicePatchReader"),
}
EXPORT = "Export it from the solver as CGNS or EnSight."
CGNS = Format("CGNS", "CGNSSeriesReader")
ENZO = Format("Enzo", "EnzoReader", particle_reader="ENZOAMRParticlesReader")
FOAM = Format("OpenFOAM", "OpenFOAMReader")
ZARR = Format("Zarr", IN_PLACE)
ZARR_DOCUMENTS = ("zarr.json", ".zmetadata", ".zgroup")
FLUENT = Format("Fluent CFF", "FLUENTCFFCaseReader", EXPORT)

# Formats that are kept inside HDF5 or NetCDF, by names that all their files have.
NESTED = {
    (b"CGNSLibraryVersion",): CGNS,
    (b"num_el_blk", b"num_nodes"): Format("Exodus", "IOSSReader"),
    (b"meshes\0", b"settings\0", b"faces\0"): FLUENT,
    (b"results\0", b"settings\0", b"phase-1\0"): Format("Fluent CFF results", advice=EXPORT),
    (b"refine level", b"bounding box"): Format(
        "FLASH", "FlashReader", particle_reader="FLASHAMRParticlesReader"
    ),
    (b"Grid00000001\0",): Format("Enzo data", advice="Give the .hierarchy file beside it."),
    (b"STREAM_00", b"CELL_CENTER_DATA"): Format("CONVERGE", "CONVERGECFDReader"),
    (b"ENS_MAA", b"INFOS_GENERALES"): Format("MED", advice=EXPORT),
    (b"Step#0",): Format("H5Part", "H5PartReader"),
}
GRIB_ADVICE = (
    "Make NetCDF of it first, with `cdo -f nc4 copy IN OUT.nc` or ecCodes' grib_to_netcdf."
)
SIGNATURES = {
    rb"\A.{4}ADF Database": CGNS,
    rb"\A# vtk DataFile": Format("legacy VTK", "LegacyVTKReader"),
    # A bulletin's heading may come first.
    rb"\A[\x01\r\n -~]{0,80}?GRIB.{3}[\x01\x02]": Format("GRIB", advice=GRIB_ADVICE),
    rb"(?i)\bFORMAT\s+type:\s*ensight": Format("EnSight", "EnSightReader"),
    rb"\A\s*Grid = 1\s": ENZO,
    rb"<Xdmf\b": Format("XDMF", "Xdmf3ReaderS"),
    rb"\A#!(TDV|SZPLT)": Format("binary Tecplot", "VisItTecplotBinaryReader", EXPORT),
    rb"\ANRRD000": Format("NRRD", "NrrdReader"),
    rb"(?im)^\s*data_file\s*:": Format("BOV", IN_PLACE),
    rb"\A(\x1f\x8b\x08|PK\x03\x04|BZh[1-9]1AY|\xfd7zXZ|\x28\xb5\x2f\xfd)": Format(
        "a compressed archive", advice="Unpack it first."
    ),
}
XML_READERS = {
    "ImageData": "XMLImageDataReader",
    "RectilinearGrid": "XMLRectilinearGridReader",
    "StructuredGrid": "XMLStructuredGridReader",
    "UnstructuredGrid": "XMLUnstructuredGridReader",
    "PolyData": "XMLPolyDataReader",
    "PImageData": "XMLPartitionedImageDataReader",
    "PRectilinearGrid": "XMLPartitionedRectilinearGridReader",
    "PStructuredGrid": "XMLPartitionedStructuredGridReader",
    "PUnstructuredGrid": "XMLPartitionedUnstructuredGridReader",
    "PPolyData": "XMLPartitionedPolydataReader",
    "vtkMultiBlockDataSet": "XMLMultiBlockDataReader",
    "vtkPartitionedDataSet": "XMLPartitionedDatasetReader",
    "vtkPartitionedDataSetCollection": "XMLPartitionedDatasetCollectionReader",
    "vtkOverlappingAMR": "XMLUniformGridAMRReader",
    "vtkNonOverlappingAMR": "XMLUniformGridAMRReader",
    "vtkHierarchicalBoxDataSet": "XMLUniformGridAMRReader",
    "Collection": "PVDReader",
}
# In the order in which they are looked for in a folder.
MAIN_FILES = ("*.foam", "system/controlDict", "*.hierarchy", "*.case", "*.pvd")


def main_file(name: str) -> str:
    """The file that ParaView opens, for the folder of a case or for Enzo's file of parameters."""
    path = Path(name)
    if Path(f"{name}.hierarchy").is_file():
        return f"{name}.hierarchy"
    for pattern in MAIN_FILES if path.is_dir() else ():
        found = sorted(path.glob(pattern))
        if len(found) > 1 and pattern != "*.foam":
            raise Error(f'"{name}" holds several data sets. Name one, such as "{found[0]}".')
        if found:
            return str(found[0])
    return name


def is_hdf5(head: bytes) -> bool:
    """A user's block of 512 bytes, or twice that and so on, may come first."""
    offsets = [0, *(512 << power for power in range(11))]
    return any(head.startswith(b"\x89HDF\r\n\x1a\n", offset) for offset in offsets)


def format_of_content(head: bytes) -> Format | None:
    if own := OWN.get(head[:8]):
        return own
    if is_hdf5(head) or re.match(rb"CDF[\x01\x02\x05]", head):
        nested = (found for names, found in NESTED.items() if all(name in head for name in names))
        return next(nested, Format("NetCDF or HDF5", IN_PLACE))
    start = head[:TEXT_HEAD_BYTES]
    if xml := re.search(rb"<VTKFile[^>]*?\stype\s*=\s*[\"'](\w+)", start):
        kind = xml[1].decode()
        return Format(f"VTK XML {kind}", XML_READERS[kind]) if kind in XML_READERS else None
    matches = (found for pattern, found in SIGNATURES.items() if re.search(pattern, start, re.S))
    return next(matches, None)


def format_of(name: str) -> Format | None:
    """Nothing for a format that has no signature, such as PLOT3D, or that is not known here."""
    path = Path(name)
    # OpenFOAM's file is empty, and only marks the case's folder.
    if path.suffix == ".foam" or path.name == "controlDict":
        return FOAM
    if path.name in ZARR_DOCUMENTS or any((path / name).is_file() for name in ZARR_DOCUMENTS):
        return ZARR
    if not path.is_file():
        return None
    try:
        with path.open("rb") as file:
            return format_of_content(file.read(HEAD_BYTES))
    except OSError as failure:
        raise Error(f'Cannot read "{name}": {failure.strerror}.') from None


def ending_of(name: str) -> str:
    """A name that is just a $VARIABLE stands for the URL in it."""
    if name.startswith("$") and not Path(name).exists():
        name = os.path.expandvars(name)
    return Path(re.split("[?#]", name)[0] if is_url(name) else name).suffix.lower()


def own_format(name: str, found: Format | None) -> Format | None:
    """The ending counts where the content cannot be seen, or is too damaged to tell."""
    for own in OWN.values():
        if found == own or (found is None and ending_of(name) == f".{own.name}"):
            return own
    return None


def is_only_decomposed(file: Path) -> bool:
    """Whether an OpenFOAM case has times in its processors' folders that were not reconstructed."""
    case = file.absolute().parents[1 if file.name == "controlDict" else 0]
    times = case.glob("processor0/[0-9]*")
    return any(not (case / time.name).exists() for time in times)
