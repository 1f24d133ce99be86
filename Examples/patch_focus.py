"""Compresses a volume, and renders it coarse but for one corner."""

import sluice
from paraview import simple

volume = simple.Wavelet(WholeExtent=[-64, 64] * 3, XMag=40, YMag=40, ZMag=40)
volume.XFreq = volume.YFreq = volume.ZFreq = 90
sluice.save("ripples.patches", volume, Tolerance=0.1, Codec="Predictive", PatchSize=[32] * 3)
mixed = simple.SluicePatchReader(FileName="ripples.patches", Resolution="Full", Level=0)
mixed.FocusBounds = [0, 64] * 3
sluice.update(mixed)
print("Compression ratio:", mixed.FieldData["CompressionRatio"].GetRange()[0])

view = simple.CreateRenderView(ViewSize=[800, 600], OrientationAxesVisibility=0)
display = simple.Show(mixed, view)
simple.ColorBy(display, ("POINTS", "RTData"))
display.SetRepresentationType("Volume")
simple.GetColorTransferFunction("RTData").ApplyPreset("Viridis (matplotlib)", True)
view.CameraPosition, view.CameraViewUp = [290, 200, 240], [0, 1, 0]
simple.SaveScreenshot("patch_focus.png", view)
