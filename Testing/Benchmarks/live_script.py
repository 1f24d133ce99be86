# script-version: 2.0
"""The Catalyst script of the live benchmark. It prints each rank's memory and moving particles."""

import json
import os
from pathlib import Path
from typing import Any

import sluice
from paraview import catalyst, simple
from vtkmodules.util.numpy_support import vtk_to_numpy

flow = simple.TrivialProducer(registrationName="flow")
seeds = simple.Plane(
    Origin=[6, 0.5, 0], Point1=[17, 0.5, 0], Point2=[6, 5.5, 0], XResolution=99, YResolution=99
)
# What leaves at the outlet comes back at the inlet, so that the particles keep moving.
paths = simple.SluicePathlines(
    Input=flow,
    SeedSource=seeds,
    Vectors=["POINTS", "Velocity"],
    Period=[18, 0, 0],
    Live=True,
    RecordEvery=0,
    MaximumSteps=0,
    Threads=1,
)
options = catalyst.Options()
method = os.environ["SLUICE_BENCH_METHOD"]


def catalyst_execute(info: Any) -> None:
    if method == "nothing":
        return
    if method == "advance":
        sluice.advance(paths, info.time)
    else:
        paths.UpdatePipeline(info.time)
    if info.timestep % 100 == 0:
        ends = paths.GetClientSideObject().GetOutputDataObject(1).GetPointData()
        moving = int((vtk_to_numpy(ends.GetArray("ReasonForTermination")) == 8).sum())
        resident = int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")
        report = {"step": info.timestep, "moving": moving, "resident": resident}
        os.write(1, json.dumps(report).encode())  # ParaView drops what other ranks print.
