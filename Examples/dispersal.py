"""Releases diffusing particles into real currents, and maps where they spend their time.

    pvpython dispersal.py FILE...

The files are surface currents in NetCDF or Zarr, such as GlobCurrent's, that cover RELEASE.
"""

import sys
from pathlib import Path

import sluice
from paraview import simple

RELEASE = [31, -31, 0]  # In the Agulhas Current.

currents = simple.SluiceInPlaceReader(FileName=sys.argv[1:])
release = {
    "Input": currents,
    "SeedSource": simple.PointSource(Center=RELEASE, NumberOfPoints=20_000),
    "Diffusivity": [200, 200, 0],
}
residence = simple.SluiceResidence(SampleDimensions=[600, 300, 1], **release)
particles = simple.SluiceParticleTracer(**release)
last = currents.TimestepValues[-1]
sluice.update(residence)
sluice.update(particles, last)
print(f"{particles.GetDataInformation().GetNumberOfPoints()} particles are still in the region")

view = simple.CreateRenderView(ViewSize=[1000, 560], OrientationAxesVisibility=0)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
simple.GetAnimationScene().AnimationTime = view.ViewTime = last
sea = simple.Show(currents, view, Representation="Surface", Position=[0, 0, -0.02])
simple.ColorBy(sea, ("POINTS", "Velocity", "Magnitude"))
speeds = simple.GetColorTransferFunction("Velocity")
speeds.RGBPoints, speeds.NanColor = [0, 0.85, 0.85, 0.85, 2, 0.4, 0.4, 0.4], [0.35, 0.3, 0.2]
visited = simple.Threshold(
    Input=residence, Scalars=["CELLS", "ResidenceTime"], LowerThreshold=0.1, UpperThreshold=1e30
)
display = simple.Show(visited, view, Position=[0, 0, -0.01])
simple.ColorBy(display, ("CELLS", "ResidenceTime"))
colours = simple.GetColorTransferFunction("ResidenceTime")
colours.ApplyPreset("Viridis (matplotlib)", True)
colours.MapControlPointsToLogSpace()
colours.UseLogScale = 1
display.SetScalarBarVisibility(view, True)
simple.Show(particles, view, ColorArrayName=["POINTS", ""], DiffuseColor=[1, 0.2, 0.1], PointSize=1)
simple.Render(view).CameraParallelProjection = 1
south, north = currents.GetDataInformation().GetBounds()[2:4]
view.CameraParallelScale = 0.65 * (north - south)
simple.SaveScreenshot("dispersal.png", view)
print(f"Picture: {Path('dispersal.png').resolve()}")
