"""Releases a sheet of particles into two swaying gyres, and refines it as it stretches."""

from paraview.simple import Line, SluiceStreakSurface
from scene import rising_gyres, save_picture

flow = rising_gyres()
curve = Line(Point1=[0.9, 0.55, 0.02], Point2=[0.9, 0.55, 0.12], Resolution=4)
sheet = SluiceStreakSurface(Input=flow, SeedSource=curve, MaximumEdgeLength=0.02)
save_picture("streak_surface.png", sheet, "Age", outlined=[flow], time=16)
