"""Finds which particles from the left gyre reach a box in the right one."""

from paraview.simple import Box, Line, SluiceSourceDestination
from scene import rising_gyres, save_picture

flow = rising_gyres()
source = Line(Point1=[0.05, 0.5, 0.05], Point2=[0.45, 0.5, 0.05], Resolution=30)
paths = SluiceSourceDestination(Input=flow, SeedSource=source, ReleaseCount=8, ReleaseInterval=1)
paths.DestinationBounds = [1.7, 1.9, 0.4, 0.6, 0, 0.5]
box = Box(Center=[1.8, 0.5, 0.25], XLength=0.2, YLength=0.2, ZLength=0.5)
save_picture("source_destination.png", paths, "IntegrationTime", outlined=[flow, box])
