"""Shows the ridge that parts two swaying gyres, on a plane in the 3D flow."""

from paraview.simple import SluiceFTLE
from scene import rising_gyres, save_picture

exponents = SluiceFTLE(Input=rising_gyres(), Duration=15, StepSize=0.1)
exponents.SampleBounds = [0, 2, 0, 1, 0.1, 0.1]
exponents.SampleDimensions = [401, 201, 1]
save_picture("ftle.png", exponents, "FTLE", outlined=[])
