"""What the examples of the analyses share: a flow to trace, and a way to take a picture."""

from pathlib import Path
from typing import Any

import sluice
from paraview import simple

Proxy = Any

DESCRIBE = """
info, keys = self.GetOutputInformation(0), self.GetExecutive()
info.Set(keys.WHOLE_EXTENT(), [0, 80, 0, 40, 0, 20], 6)
info.Set(keys.TIME_STEPS(), [step / 2 for step in range(41)], 41)
info.Set(keys.TIME_RANGE(), [0, 20], 2)
"""
COMPUTE = """
import numpy as np
t = self.GetOutputInformation(0).Get(self.GetExecutive().UPDATE_TIME_STEP()) or 0
z, y, x = np.mgrid[0:21, 0:41, 0:81] / 40
sway = np.sin(2 * np.pi * t / 10) / 4
across = np.pi * x * (1 + sway * (x - 2))
u = -np.sin(across) * np.cos(np.pi * y)
v = np.cos(across) * np.sin(np.pi * y) * (1 + 2 * sway * (x - 1))
output.SetExtent(0, 80, 0, 40, 0, 20)
output.SetSpacing([1 / 40] * 3)
output.PointData.append(np.stack([u, v, z * 0 + 0.06], -1).reshape(-1, 3) * np.pi / 10, "Velocity")
"""


def rising_gyres() -> Proxy:
    """The double gyre on [0, 2] x [0, 1], drifting up to z = 0.5, from time 0 to 20."""
    source = simple.ProgrammableSource(
        OutputDataSetType="vtkImageData", ScriptRequestInformation=DESCRIBE, Script=COMPUTE
    )
    sluice.save("gyres.blocklets", source)
    return simple.SluiceBlockletReader(FileName="gyres.blocklets")


def save_picture(
    path: str, shown: Proxy, array: str, outlined: list[Proxy], time: float = 0
) -> None:
    """`shown` is coloured by one of its point arrays."""
    view = simple.CreateRenderView(ViewSize=[1000, 600], OrientationAxesVisibility=0)
    simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
    simple.GetAnimationScene().AnimationTime = view.ViewTime = time
    for proxy in outlined:
        simple.Show(proxy, view).Representation = "Outline"
    display = simple.Show(shown, view, Representation="Surface", Ambient=0.3)
    simple.ColorBy(display, ("POINTS", array))
    simple.GetColorTransferFunction(array).ApplyPreset("Viridis (matplotlib)", True)
    display.SetScalarBarVisibility(view, True)
    view.CameraPosition = [1.15, -1.7, 2.9] if outlined else [1.15, 0.5, 3]
    view.CameraFocalPoint, view.CameraViewUp = [1.15, 0.5, 0.15], [0, 1, 0]
    simple.SaveScreenshot(path, view)
    print(f"Picture: {Path(path).resolve()}")
