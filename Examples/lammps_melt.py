"""Stores a LAMMPS run of a block that melts in a vacuum, and shows its fastest atoms.

It needs LAMMPS's Python module (Debian: python3-lammps).
"""

import sluice
from lammps import lammps
from paraview import simple
from vtkmodules.numpy_interface.dataset_adapter import WrapDataObject
from vtkmodules.vtkCommonDataModel import vtkDataObject, vtkPolyData

SETUP = """
units lj
boundary s s s
lattice fcc 1.0
region block block 0 24 0 16 0 12
create_box 1 block
create_atoms 1 box
mass 1 1.0
velocity all create 2.5 1
pair_style lj/cut 2.5
pair_coeff 1 1 1.0 1.0
fix 1 all nve
"""

simulation = lammps(cmdargs=["-screen", "none", "-log", "none"])
simulation.commands_string(SETUP)
source = simple.TrivialProducer()
for frame in range(1, 5):
    simulation.command("run 100")
    count, atoms = simulation.get_natoms(), WrapDataObject(vtkPolyData())
    atoms.Points = simulation.numpy.extract_atom("x")[:count].copy()
    atoms.PointData.append(simulation.numpy.extract_atom("v")[:count].copy(), "Velocity")
    atoms.PointData.append(simulation.numpy.extract_atom("id")[:count].copy(), "Id")
    atoms.GetInformation().Set(vtkDataObject.DATA_TIME_STEP(), frame / 2)
    source.GetClientSideObject().SetOutput(atoms.VTKObject)
    source.SMProxy.MarkModified(source.SMProxy)
    sluice.save("melt.lodparticles", source, Append=frame > 1, TargetFileSize=0.25)

sample = simple.SluiceParticleReader(FileName="melt.lodparticles", ParticleBudget=count // 4)
fastest = simple.SluiceParticleReader(FileName="melt.lodparticles")
fastest.RangeArray, fastest.Range = "Velocity", [3.5, 1e9]
view = simple.CreateRenderView(ViewSize=[1000, 600], OrientationAxesVisibility=0)
simple.GetAnimationScene().UpdateAnimationUsingDataTimeSteps()
simple.GetAnimationScene().AnimationTime = view.ViewTime = 2
for name, reader in (("A quarter", sample), ("The fastest", fastest)):
    sluice.update(reader, 2)
    print(f"{name}: {reader.GetDataInformation().GetNumberOfPoints()} of {count} atoms")
    display = simple.Show(reader, view, Representation="Point Gaussian")
    display.GaussianRadius = 0.35 * reader.FieldData["RadiusScale"].GetRange()[0]
    simple.ColorBy(display, ("POINTS", "Velocity", "Magnitude"))
simple.GetColorTransferFunction("Velocity").ApplyPreset("Viridis (matplotlib)", True)
simple.GetColorTransferFunction("Velocity").RescaleTransferFunction(0, 4)
view.CameraPosition, view.CameraFocalPoint = [60, 45, 80], [19, 12, 9]
simple.SaveScreenshot("lammps_melt.png", view)
