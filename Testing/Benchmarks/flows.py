"""The benchmarks' flows."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

# For each mode: its wave numbers, the amplitudes of u and v, and the period of its pulsing.
WAVE_NUMBERS = np.array([[1, 1, 1], [2, 1, 3], [3, 4, 2]])
AMPLITUDES = np.array([[1.0, -0.4], [0.5, 0.4], [-0.25, 0.3]])
PERIODS = np.array([1.0, 0.7, 0.45])


def amplitudes_at(time: float) -> NDArray[np.float64]:
    """Indexed [mode, component]."""
    w = -(AMPLITUDES * WAVE_NUMBERS[:, :2]).sum(axis=1) / WAVE_NUMBERS[:, 2]
    gains: NDArray[np.float64] = 1 + np.sin(2 * np.pi * time / PERIODS) / 2
    return np.column_stack([AMPLITUDES, w]) * gains[:, None]


def cells(points: int, time: float = 0.0) -> NDArray[np.float32]:
    """Three pulsing modes on the unit cube, indexed [k, j, i, component].

    The flow is divergence-free and tangent to the walls, so no particle leaves.
    """
    angles = np.pi * WAVE_NUMBERS[:, :, None] * np.linspace(0, 1, points)
    amplitudes = amplitudes_at(time)
    velocity = np.empty((points, points, points, 3), np.float32)
    for component in range(3):
        x, y, z = ((np.sin if a == component else np.cos)(angles[:, a]) for a in range(3))
        planes = (y[:, :, None] * x[:, None, :]).reshape(3, -1)
        velocity[..., component] = ((z.T * amplitudes[:, component]) @ planes).reshape([points] * 3)
    return velocity


def cells_at(
    points: NDArray[np.float32], times: NDArray[np.float64]
) -> Iterator[NDArray[np.float32]]:
    """The same flow at any points, at each of the times."""
    modes = []
    for numbers in WAVE_NUMBERS:
        angles = points * (np.pi * numbers).astype(np.float32)
        cosines = np.cos(angles)
        modes.append(np.sin(angles) * np.roll(cosines, 1, axis=1) * np.roll(cosines, 2, axis=1))
    for time in times:
        first, second, third = amplitudes_at(time).astype(np.float32)
        yield modes[0] * first + modes[1] * second + modes[2] * third


def double_gyre(x: NDArray[np.float64], y: NDArray[np.float64], time: float) -> NDArray[np.float64]:
    """On [0, 2] x [0, 1], with A = 0.1, epsilon = 0.25 and period 10. Components come last."""
    sway = np.sin(2 * np.pi * time / 10) / 4
    across = np.pi * x * (1 + sway * (x - 2))
    u = -np.sin(across) * np.cos(np.pi * y)
    v = np.cos(across) * np.sin(np.pi * y) * (1 + 2 * sway * (x - 1))
    return np.stack([u, v], axis=-1) * (np.pi / 10)
