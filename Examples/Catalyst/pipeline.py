# script-version: 2.0
"""Traces a running simulation, and stores its steps. Both example simulations use it."""

from typing import Any

from paraview import catalyst, simple

flow = simple.TrivialProducer(registrationName="flow")
rake = simple.Line(Point1=[3, 2.2, 0], Point2=[3, 3.8, 0], Resolution=39)
live = {"Input": flow, "Vectors": ["POINTS", "Velocity"], "Live": True}

paths = simple.SluicePathlines(SeedSource=rake, RecordEvery=10, **live)
arrivals = simple.SluiceSourceDestination(
    SeedSource=rake, DestinationBounds=[5, 6, 3, 6, 0, 0], **live
)
dye = simple.SluiceStreakSurface(SeedSource=rake, ReleaseInterval=1 / 32, Duration=12, **live)
ftle = simple.SluiceFTLE(Duration=2, SampleDimensions=[181, 61, 1], **live)

for kind, source, name in [
    ("SluiceBlocklets", flow, "flow.blocklets"),
    ("SluicePatches", ftle, "ftle.patches"),
    ("SluiceParticles", dye, "dye.lodparticles"),
    ("SluiceParticles", paths, "paths.lodparticles"),
    ("SluiceParticles", arrivals, "arrivals.lodparticles"),
]:
    extractor = simple.CreateExtractor(kind, source)
    extractor.Writer.FileName = name
    extractor.Trigger.Frequency = 8 if source in (paths, arrivals) else 1

options = catalyst.Options()
options.ExtractsOutputDirectory = "extracts"


def catalyst_execute(info: Any) -> None:
    """A live tracer must see every step, even those at which nothing of it is written."""
    for tracer in (paths, arrivals, dye, ftle):
        tracer.UpdatePipeline(info.time)
