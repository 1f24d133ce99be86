"""Makes ParaView's readers give all that their files hold. By default, many leave some out."""

import re
from pathlib import Path

from sluice.formats import is_only_decomposed
from sluice.raising import Proxy

SELECTS_DATA = re.compile("Array|Field|Variable|^Bases$")
# More levels than an index of 64 bits can refine.
EVERY_LEVEL = 64


def select_everything(reader: Proxy, first_file: str) -> None:
    reader.UpdatePipelineInformation()
    names = reader.ListProperties()
    if "CaseType" in names and is_only_decomposed(Path(first_file)):
        reader.CaseType = "Decomposed Case"
        reader.UpdatePipelineInformation()
    # Only OpenFOAM's point data has the velocity on the walls, and ParaView 6 leaves it out.
    if "Createcelltopointfiltereddata" in names:
        reader.Createcelltopointfiltereddata = True
    for name in filter(SELECTS_DATA.search, names):
        selection = reader.GetProperty(name)
        if selection.SMProperty.FindDomain("vtkSMArraySelectionDomain"):
            selection.SelectAll()
    if "DefaultNumberOfLevels" in names:
        reader.DefaultNumberOfLevels = 0
    if "Level" in names:
        reader.Level = EVERY_LEVEL


def select_patches(reader: Proxy) -> None:
    """An OpenFOAM case's patches and clouds, and its polyhedra as they are."""
    if "MeshRegions" not in reader.ListProperties():
        return
    reader.MeshRegions = [name for name in reader.MeshRegions.Available if "group/" not in name]
    if "Decomposepolyhedra" in reader.ListProperties():
        reader.Decomposepolyhedra = False
