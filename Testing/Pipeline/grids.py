"""Curvilinear grids and flows on them that have closed forms."""

import numpy as np
from inputs import spec

# It keeps the faces of the unit cube.
WARP = (
    "vec(x + 0.06 * sin(pi * x) * sin(2 * pi * y), y + 0.05 * sin(pi * y) * cos(3 * z),"
    " z + 0.07 * sin(pi * z) * sin(4 * x + y))"
)
# A linear field is interpolated exactly on any cell.
SPIRAL = "vec(0.5 - y, x - 0.5, 0.1 * (0.5 - z))"
CIRCLE = "vec(-y, x, 0)"


def spiral(start, time):
    offset = np.asarray(start, float) - 0.5
    turned = (offset[:, 0] + 1j * offset[:, 1]) * np.exp(1j * time)
    return 0.5 + np.column_stack([turned.real, turned.imag, offset[:, 2] * np.exp(-0.1 * time)])


def central(count, size=0.5):
    """Seeds that the spiral keeps within the unit cube."""
    return 0.5 + size * (np.random.default_rng(3).random((count, 3)) - 0.5)


def ring(radius="1 + x", turns=1, points=(9, 49, 3), velocity=CIRCLE, **options):
    """An O-grid around the z axis, whose second index runs round it."""
    r, angle = f"({radius})", f"2 * pi * {turns} * y"
    return spec(points, velocity, warp=f"vec({r} * cos({angle}), {r} * sin({angle}), z)", **options)


def box(low, high, points=(9, 9, 9), velocity=SPIRAL, **options):
    spacing = np.subtract(high, low) / np.maximum(np.subtract(points, 1), 1)
    spacing = np.where(spacing == 0, 1, spacing).tolist()
    return spec(points, velocity, origin=list(low), spacing=spacing, **options)


def reasons(traced):
    return traced.ends["ReasonForTermination"].tolist()
