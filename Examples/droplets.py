"""Sprays drops of water into the air behind a step, and finds where they land.

    pvpython droplets.py CASE.foam

The case is OpenFOAM's pitzDaily, solved as in docs/openfoam.md.
"""

import sys
from collections import Counter
from pathlib import Path

import sluice
from paraview import servermanager, simple

PATCHES = ["patch/upperWall", "patch/lowerWall", "patch/outlet"]
SIZES = """
import numpy as np
output.ShallowCopy(inputs[0].VTKObject)
output.PointData.append(np.resize(np.geomspace(5e-6, 5e-4, 11), 88), "ParticleDiameter")
"""

case = simple.OpenFOAMReader(FileName=sys.argv[1], Createcelltopointfiltereddata=True)
patches = simple.OpenFOAMReader(FileName=sys.argv[1], MeshRegions=PATCHES)
solution = simple.ExtractTimeSteps(Input=case, TimeStepIndices=[len(case.TimestepValues) - 1])
nozzle = simple.Line(Point1=[-0.02, 0.001, 0], Point2=[-0.02, 0.024, 0], Resolution=87)
drops = simple.SluicePathlines(
    Input=solution,
    SeedSource=simple.ProgrammableFilter(Input=nozzle, Script=SIZES),
    Motion="Inertial",
    ParticleDensity=1000,
    FluidDensity=1.2,
    FluidViscosity=1.8e-5,
    Gravity=[0, -9.81, 0],
    Duration=0.5,
    Boundaries=patches,
)
sluice.update(drops)

ends = servermanager.Fetch(drops, idx=1)
names = ends.GetFieldData().GetAbstractArray("BoundaryNames")
landings = ends.GetPointData().GetArray("BoundaryId")
for block, count in Counter(map(landings.GetValue, range(ends.GetNumberOfPoints()))).items():
    print(f"{names.GetValue(block) if block >= 0 else 'In the air'}: {count}")

view = simple.CreateRenderView(ViewSize=[1200, 300], OrientationAxesVisibility=0)
simple.Show(solution, view, Opacity=0.15).ColorArrayName = ["POINTS", ""]
display = simple.Show(drops, view, LineWidth=2)
simple.ColorBy(display, ("CELLS", "ParticleDiameter"))
colours = simple.GetColorTransferFunction("ParticleDiameter")
colours.ApplyPreset("Plasma (matplotlib)", True)
colours.MapControlPointsToLogSpace()
colours.UseLogScale = 1
display.SetScalarBarVisibility(view, True)
simple.GetScalarBar(colours, view).ScalarBarLength = 0.7
simple.Render(view).CameraParallelProjection = 1
view.CameraParallelScale = 0.044
view.CameraPosition, view.CameraFocalPoint = [0.152, 0, 1], [0.152, 0, 0]
simple.SaveScreenshot("droplets.png", view)
print(f"Picture: {Path('droplets.png').resolve()}")
