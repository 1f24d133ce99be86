"""Cases that Debian's OpenFOAM meshes and solves."""

import os
import re
import shutil
from pathlib import Path

import pytest
from paraview import simple
from processes import leave_mpi, run

EXAMPLES = Path("/usr/share/doc/openfoam-examples/examples/incompressible/simpleFoam")

# A channel with the patches that pitzDaily's fields name.
CHANNEL = """
vertices ((-3 -2 -2) (4 -2 -2) (4 2 -2) (-3 2 -2) (-3 -2 2) (4 -2 2) (4 2 2) (-3 2 2));
blocks (hex (0 1 2 3 4 5 6 7) (14 8 8) simpleGrading (1 1 1));
boundary (inlet {type patch; faces ((0 4 7 3));} outlet {type patch; faces ((1 2 6 5));}
          upperWall {type wall; faces ((0 1 5 4) (3 7 6 2) (0 3 2 1) (4 5 6 7));});
"""
BALL = """
#includeEtc "caseDicts/mesh/generation/snappyHexMeshDict.cfg"
castellatedMesh on; snap on; addLayers on;
geometry {lowerWall {type searchableSphere; centre (0.05 0.02 0.03); radius 0.9;}}
castellatedMeshControls {
  features (); refinementSurfaces {lowerWall {level (2 2);}} refinementRegions {}
  locationInMesh (-2.1 1.1 1.1); nCellsBetweenLevels 1;
}
snapControls {explicitFeatureSnap off;}
addLayersControls {
  layers {lowerWall {nSurfaceLayers 2;}} relativeSizes true; expansionRatio 1.3;
  finalLayerThickness 0.4; minThickness 0.05;
}
mergeTolerance 1e-6;
"""


def foam(case, *command):
    leave_mpi()
    run(command, case, env={**os.environ, "WM_PROJECT_DIR": "/usr/share/openfoam"})


def write_dictionary(case, name, text):
    header = f"FoamFile {{version 2.0; format ascii; class dictionary; object {name};}}\n"
    (case / "system" / name).write_text(header + text)


def copy_example(name, folder, iterations):
    """It writes its last iteration alone."""
    if not EXAMPLES.exists() or not shutil.which("simpleFoam"):
        pytest.skip("Debian's openfoam and openfoam-examples are not installed")
    case = shutil.copytree(EXAMPLES / name, folder / name)
    control = (case / "system/controlDict").read_text().split("functions")[0]
    control = re.sub(r"(?m)^(endTime|writeInterval) .*", rf"\1 {iterations};", control)
    (case / "system/controlDict").write_text(control)
    (case / "case.foam").touch()
    return case


def solve_pitz_daily(folder, iterations=80):
    case = copy_example("pitzDaily", folder, iterations)
    foam(case, "blockMesh")
    foam(case, "simpleFoam")
    return case


def decompose(case, folder, count):
    """A copy whose last time is only in the processors' folders."""
    copy = shutil.copytree(case, folder / "decomposed")
    method = f"numberOfSubdomains {count}; method simple; coeffs {{n ({count // 2} 2 1);}}"
    write_dictionary(copy, "decomposeParDict", method)
    foam(copy, "decomposePar", "-latestTime")
    for time in copy.glob("[1-9]*"):
        shutil.rmtree(time)
    return copy


def solve_air_foil(folder):
    case = copy_example("airFoil2D", folder, 80)
    foam(case, "simpleFoam")
    return case


def solve_ball(folder):
    """Round a ball, on a mesh of snappyHexMesh with polyhedra and layers."""
    case = copy_example("pitzDaily", folder, 30)
    write_dictionary(case, "blockMeshDict", CHANNEL)
    write_dictionary(case, "snappyHexMeshDict", BALL)
    quality = '#includeEtc "caseDicts/meshQualityDict"\nerrorReduction 0.75; nSmoothScale 4;'
    write_dictionary(case, "meshQualityDict", quality)
    foam(case, "blockMesh")
    foam(case, "snappyHexMesh", "-overwrite")
    foam(case, "simpleFoam")
    return case


def reader(name, **properties):
    """With point data and whole polyhedra. ParaView 5 and 6 each default to only one of them."""
    case = simple.OpenFOAMReader(FileName=str(name), Createcelltopointfiltereddata=1, **properties)
    if "Decomposepolyhedra" in case.ListProperties():
        case.Decomposepolyhedra = 0
    return case
