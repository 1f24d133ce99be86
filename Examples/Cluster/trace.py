"""Traces a store on all ranks: pvbatch trace.py STORE OUT.lodparticles SEEDS.

Pages are kept in $SLUICE_SCRATCH, which each rank expands on its own node.
"""

import sys

import sluice
from paraview.simple import PointSource, SluiceBlockletReader, SluicePathlines

store, output, count = sys.argv[1:]
flow = SluiceBlockletReader(
    FileName=store, MemoryBudget=2048, SSDCacheDirectory="$SLUICE_SCRATCH", SSDCacheSize=65536
)
sluice.update(flow)
bounds = flow.GetDataInformation().GetBounds()
low, high = bounds[::2], bounds[1::2]
seeds = PointSource(
    Center=[(a + b) / 2 for a, b in zip(low, high, strict=True)],
    Radius=min(b - a for a, b in zip(low, high, strict=True) if b > a) / 4,
    NumberOfPoints=int(count),
)
paths = SluicePathlines(Input=flow, SeedSource=seeds, RecordEvery=10)
sluice.save(output, paths)
for name in ("OriginBytes", "SSDHits"):
    print(f"{name}: {paths.FieldData[name].GetRange()[0]:.0f}")
