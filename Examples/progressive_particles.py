"""Refines a cloud of particles level by level, while their radius shrinks to its true size."""

import sluice
from paraview import simple

CLOUD = """
import numpy as np
random = np.random.default_rng(0)
turn = random.random(200_000) * 4 * np.pi
points = np.column_stack([np.cos(turn), np.sin(turn), turn / 6])
output.Points = points + random.normal(scale=0.08, size=points.shape)
output.PointData.append(turn, "Turn")
"""
RADIUS = 0.004

sluice.save("cloud.lodparticles", simple.ProgrammableSource(Script=CLOUD))
cloud = simple.SluiceParticleReader(FileName="cloud.lodparticles", LevelScale=4)
view = simple.CreateRenderView(ViewSize=[600, 600], OrientationAxesVisibility=0)
display = simple.Show(cloud, view, Representation="Point Gaussian")
simple.ColorBy(display, ("POINTS", "Turn"))
view.CameraPosition, view.CameraFocalPoint, view.CameraViewUp = [6, 0, 4], [0, 0, 1], [0, 0, 1]

for level in range(1, 8):
    cloud.Level = level
    sluice.update(cloud)
    display.GaussianRadius = RADIUS * cloud.FieldData["RadiusScale"].GetRange()[0]
    simple.SaveScreenshot(f"level_{level}.png", view)
    count = cloud.GetDataInformation().GetNumberOfPoints()
    print(f"Level {level}: {count} particles of radius {display.GaussianRadius:.4f}")
