"""Stores a time series, traces pathlines from a line of seeds, and saves them.

pvpython store_and_trace.py run.pvd run.blocklets paths.pvtp
mpirun -n 3 pvbatch store_and_trace.py run.pvd run.blocklets paths.pvtp
"""

import sys

import sluice
from paraview.simple import OpenDataFile, SluiceBlockletReader, SluicePathlines

series, store, output = sys.argv[1:]

sluice.save(store, OpenDataFile(series))

flow = SluiceBlockletReader(FileName=store, MemoryBudget=256)
sluice.update(flow)
bounds = flow.GetDataInformation().GetBounds()

paths = SluicePathlines(Input=flow)
paths.SeedType.Point1, paths.SeedType.Point2 = bounds[0::2], bounds[1::2]
paths.SeedType.Resolution = 49
sluice.save(output, paths, DataMode="Binary")
print(f"Read {paths.FieldData['OriginBytes'].GetRange()[0]:.0f} bytes.")
