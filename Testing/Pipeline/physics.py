"""The unit cube as every kind of grid, and particles with physics to trace in it."""

import numpy as np
from grids import WARP
from inputs import seeds, source, spec
from mesh_inputs import mesh, mesh_source
from outputs import result
from paraview import simple

LEFT, STAGNATED, ARRIVED, OUT_OF_TIME, MASKED, OUTSIDE = 1, 6, 7, 8, 9, 10
STILL = "vec(0, 0, 0)"
CUBES = ["image", "rectilinear", "curvilinear", "layered", "tetrahedra", "mixed"]


def cube(kind, velocity, points=(9, 9, 9), point=None, **options):
    arrays = {"Velocity": velocity, **(point or {})}
    if kind in ("tetrahedra", "mixed"):
        counts = [count - 1 for count in points]
        return mesh_source(mesh(kind, counts=counts, point=arrays, **options))
    if kind == "rectilinear":
        options["coordinates"] = [(np.linspace(0, 1, n) ** 1.3).tolist() for n in points]
    if kind == "curvilinear":
        options["warp"] = WARP
    if kind == "layered":
        arrays["Height"] = "z"
        options["field"] = {"SluiceVerticalCoordinate": "Height"}
    return source(spec(points, point=arrays, **options))


def traced(flow, points, arrays=None, kind="Pathlines", **options):
    options.setdefault("Vectors", ["POINTS", "Velocity"])
    tracer = getattr(simple, f"Sluice{kind}")
    return result(tracer(Input=flow, SeedSource=seeds(points, **(arrays or {})), **options))


def ends(flow, points, arrays=None, **options):
    return traced(flow, points, arrays, RecordEvery=0, **options).ends


def stokes(response_time, **options):
    """The properties of a heavy particle with that response time."""
    particle = {"ParticleDiameter": 1, "ParticleDensity": 18 * response_time}
    fluid = {"FluidDensity": 0, "FluidViscosity": 1}
    return {"Motion": "Inertial", "Drag": "Stokes", **particle, **fluid, **options}


def evenly(count):
    """Scattered across the cube, and evenly up it."""
    points = np.random.default_rng(5).random((count, 3))
    points[:, 2] = (np.arange(count) + 0.5) / count
    return points


def assert_even(values, bins=8):
    """From 0 to 1, within four standard deviations in each bin."""
    counts, each = np.histogram(values, bins, (-1e-6, 1 + 1e-6))[0], len(values) / bins
    assert counts.sum() == len(values)
    assert abs(counts - each).max() < 4 * np.sqrt(each), counts
