"""Finds which air from North America reaches East Asia within two months.

The winds are the monthly means of the US Navy's Fleet Numerical Oceanography Center, and the relief
is NOAA's ETOPO. Both are in Debian's ferret-datasets.
"""

from pathlib import Path

import sluice
from paraview import simple

DATA = Path("/usr/share/ferret-vis/data")
HOURS_PER_DAY = 24


def open_map(name: str) -> simple.servermanager.Proxy:
    return simple.NetCDFReader(FileName=[str(DATA / name)], SphericalCoordinates=0)


winds = simple.Calculator(Input=open_map("monthly_navy_winds.cdf"), ResultArrayName="Wind")
winds.Function = "UWND * iHat + VWND * jHat"
sluice.save("winds.blocklets", winds, Arrays=["Wind"])

# The grid's longitudes run from 20 to 377.5, and either convention names a place on it.
source = simple.Plane(Origin=[-125, 25, 0], Point1=[-70, 25, 0], Point2=[-125, 50, 0])
source.XResolution, source.YResolution = 22, 10
paths = simple.SluiceSourceDestination(
    Input=simple.SluiceBlockletReader(FileName="winds.blocklets"),
    SeedSource=source,
    Coordinates="Geographic",
    SecondsPerTimeUnit=3600,
    DestinationBounds=[100, 145, 20, 50, 0, 0],
    Duration=60 * HOURS_PER_DAY,
    ReleaseCount=12,
    ReleaseInterval=30 * HOURS_PER_DAY,
)
days = simple.Calculator(Input=paths, ResultArrayName="Days")
days.Function = f"IntegrationTime / {HOURS_PER_DAY}"

view = simple.CreateRenderView(ViewSize=[1200, 600], OrientationAxesVisibility=0)
relief = simple.Calculator(Input=open_map("etopo60.cdf"), ResultArrayName="Height", Function="ROSE")
coasts = simple.Contour(Input=relief, ContourBy="Height", Isosurfaces=[0])
simple.Show(coasts, view, ColorArrayName=["POINTS", ""], DiffuseColor=[0.75] * 3)
for west, east, south, north in ((235, 290, 25, 50), (100, 145, 20, 50)):
    region = simple.Plane(Origin=[west, south, 1], Point1=[east, south, 1], Point2=[west, north, 1])
    simple.Show(region, view, Representation="Wireframe", LineWidth=2)
display = simple.Show(days, view, LineWidth=2, Ambient=0.5)
simple.ColorBy(display, ("POINTS", "Days"))
simple.GetColorTransferFunction("Days").ApplyPreset("Viridis (matplotlib)", True)
display.SetScalarBarVisibility(view, True)
simple.Render(view)
view.CameraParallelProjection, view.CameraParallelScale = 1, 100
view.CameraPosition, view.CameraFocalPoint = [215, 0, 500], [215, 0, 0]
simple.SaveScreenshot("global_winds.png", view)
print(f"Picture: {Path('global_winds.png').resolve()}")
