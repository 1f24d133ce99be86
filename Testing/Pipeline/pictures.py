"""Measures what was rendered."""

import numpy as np
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOImage import vtkPNGReader


def read_pixels(path):
    picture = vtkPNGReader()
    picture.SetFileName(str(path))
    picture.Update()
    pixels = vtk_to_numpy(picture.GetOutput().GetPointData().GetScalars()).astype(int)
    return pixels.reshape(*picture.GetOutput().GetDimensions()[1::-1], -1)[..., :3]


def coloured_pixels(path):
    """A colour bar alone has under 6,000."""
    return (np.ptp(read_pixels(path), axis=2) > 60).sum()


def changed_pixels(path, before):
    """Leaves out the right quarter, where the colour bar is."""
    changed = (read_pixels(path) != read_pixels(before)).any(axis=2)
    return changed[:, : changed.shape[1] * 3 // 4].sum()
