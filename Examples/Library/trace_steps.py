"""Traces run.blocklets with Sluice's VTK classes, and no ParaView proxies."""

from sluice.vtkSluiceFilters import vtkSluicePathlines
from sluice.vtkSluiceReaders import vtkSluiceBlockletReader
from vtkmodules.vtkFiltersSources import vtkLineSource

reader = vtkSluiceBlockletReader()
reader.SetFileName("run.blocklets")
seeds = vtkLineSource()
seeds.SetPoint1(1, 1, 1)
seeds.SetPoint2(9, 1, 1)
paths = vtkSluicePathlines()
paths.SetInputConnection(0, reader.GetOutputPort())
paths.SetInputConnection(1, seeds.GetOutputPort())
paths.Update()
print("The first ends at ({:g}, {:g}, {:g})".format(*paths.GetOutputDataObject(1).GetPoint(0)))
