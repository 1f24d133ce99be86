"""Meshes to test with, and the flows on them."""

import numpy as np
from harness import call_on_ranks
from inputs import scattered
from meshes import SURFACES
from paraview import simple

# It turns about the cube's vertical axis and rises, so it is linear and its paths are helices.
HELIX = "vec(0.5 - y, x - 0.5, 0.1)"
# Divergence-free and tangent to the walls of the unit cube.
CLOSED = (
    "vec((1 + t) * sin(pi * x) * cos(pi * y) * cos(pi * z),"
    " -0.4 * cos(pi * x) * sin(pi * y) * cos(pi * z),"
    " -(0.6 + t) * cos(pi * x) * cos(pi * y) * sin(pi * z))"
)
# Small pages, so that particles cross many.
SMALL_PAGES = {"BlockletSize": [2, 2, 3]}


def mesh(kind="mixed", velocity=None, **options):
    """See meshes.py. `counts` may be an expression of the time, and `warp` one of the position."""
    return {
        "kind": kind,
        "counts": [6, 5, 0 if kind in [*SURFACES, "strips"] else 4],
        "jitter": 0.25,
        "seed": 1,
        "dtype": "float64",
        "times": [],
        "split": "pieces",
        "point": {"Velocity": velocity} if velocity else {},
        "cell": {},
        **options,
    }


def mesh_source(described):
    return simple.ProgrammableSource(
        OutputDataSetType="vtkPolyData" if described.get("polygonal") else "vtkUnstructuredGrid",
        ScriptRequestInformation=call_on_ranks("describe_mesh", described, "meshes"),
        Script=call_on_ranks("compute_mesh", described, "meshes"),
    )


def on_helices(count=30, flat=False):
    """Seeds that stay in the cube for a time of 3, and that of a particle from each at any time."""
    start = (scattered(count) * 0.6 + [0.2, 0.2, 0]) * [1, 1, 0 if flat else 1]

    def at(time):
        turned = (start[:, 0] - 0.5 + 1j * (start[:, 1] - 0.5)) * np.exp(1j * time)
        rise = 0 if flat else 0.1 * time
        return np.column_stack([turned.real + 0.5, turned.imag + 0.5, start[:, 2] + rise])

    return start, at
