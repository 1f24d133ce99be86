"""Flows on staggered grids, and a tracer for them that shares nothing with Sluice's."""

from dataclasses import dataclass

import numpy as np

R = 6371e3


def on_sphere(lon, lat):
    lon, lat = np.radians(lon), np.radians(lat)
    return np.stack([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)], -1)


def lon_lat(points):
    x, y, z = np.moveaxis(points, -1, 0)
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, np.hypot(x, y)))


def metres_apart(a, b):
    return R * np.linalg.norm(on_sphere(*a.T[:2]) - on_sphere(*b.T[:2]), axis=-1)


def corners_around(centres):
    """Halfway between the centres [j, i], which are first carried on by a row on each side."""
    wide = np.pad(np.asarray(centres, float), 1, "reflect", reflect_type="odd")
    return (wide[1:, 1:] + wide[1:, :-1] + wide[:-1, 1:] + wide[:-1, :-1]) / 4


def blend(around, a, b):
    """Of the values at a cell's four corners."""
    return (1 - b) * ((1 - a) * around[0] + a * around[1]) + b * (
        (1 - a) * around[2] + a * around[3]
    )


@dataclass
class CGrid:
    """x and y are at the corners [j, i], and z at them too, as [t, k, j, i] with k upward.

    u, v and w are on the faces, as [t, k, j, i]. On a B-grid, u and v are at the corners. A
    particle's state is its place in indices along i and j, and its z.
    """

    x: np.ndarray
    y: np.ndarray
    z: np.ndarray
    seconds: np.ndarray
    u: np.ndarray
    v: np.ndarray
    w: np.ndarray | None = None
    is_omega: bool = False
    is_globe: bool = True
    is_b_grid: bool = False

    def __post_init__(self):
        self.x, self.y = np.asarray(self.x, float), np.asarray(self.y, float)
        flat = np.stack([self.x, self.y, 0 * self.x], -1)
        self.points = R * on_sphere(self.x, self.y) if self.is_globe else flat
        self.z = np.broadcast_to(self.z, (len(self.seconds), self.z.shape[1], *self.x.shape))
        self.sides = [np.linalg.norm(np.diff(self.points, axis=a), axis=-1) for a in (0, 1)]

    def split(self, state):
        cell = np.clip(np.floor(state[:, :2]), 0, np.array(self.x.shape[::-1]) - 2).astype(int)
        return *cell.T, *(state[:, :2] - cell).T

    def around(self, values, i, j):
        return np.array([values[j + dj, i + di] for dj in (0, 1) for di in (0, 1)])

    def at(self, values, state):
        i, j, a, b = self.split(state)
        return blend(self.around(values, i, j), a, b)

    def positions(self, state):
        return np.stack([self.at(self.x, state), self.at(self.y, state), state[:, 2]], -1)

    def indices(self, positions):
        """The reverse of `positions`, by Newton's method."""
        state = np.array(positions, float)
        state[:, :2] = np.array(self.x.shape[::-1]) / 2
        for _ in range(30):
            here = self.positions(state)[:, :2]
            slopes = [self.positions(state + 1e-6 * np.eye(3)[a])[:, :2] - here for a in (0, 1)]
            miss = (positions[:, :2] - here)[..., None]
            state[:, :2] += 1e-6 * np.linalg.solve(np.stack(slopes, -1), miss)[..., 0]
        return state

    def rates(self, state, time):
        step = np.clip(np.searchsorted(self.seconds, time) - 1, 0, max(len(self.seconds) - 2, 0))
        later = min(step + 1, len(self.seconds) - 1)
        span = self.seconds[later] - self.seconds[step] or 1.0
        share = (time - self.seconds[step]) / span
        i, j, a, b = self.split(state)
        each = np.arange(len(state))

        def now(values, k, j, i):
            return (1 - share) * values[step, k, j, i] + share * values[later, k, j, i]

        corners = [(j + dj, i + di) for dj in (0, 1) for di in (0, 1)]
        columns = np.array([now(self.z, slice(None), *corner) for corner in corners])
        levels = blend(columns, a[:, None], b[:, None])
        k = np.clip((levels < state[:, 2:]).sum(1) - 1, 0, levels.shape[1] - 2)
        thick = columns[:, each, k + 1] - columns[:, each, k]
        up = (state[:, 2] - levels[each, k]) / blend(thick, a, b)
        far = int(self.is_b_grid)
        u = [now(self.u, k, j + far * dj, i + di) for dj in (0, 1) for di in (0, 1)]
        v = [now(self.v, k, j + dj, i + far * di) for dj in (0, 1) for di in (0, 1)]
        u_areas = [self.sides[0][j, i + at] * (thick[at] + thick[at + 2]) / 2 for at in (0, 1)]
        v_areas = [
            self.sides[1][j + at, i] * (thick[2 * at] + thick[2 * at + 1]) / 2 for at in (0, 1)
        ]
        p = self.around(self.points, i, j)
        along_i = (1 - b[:, None]) * (p[1] - p[0]) + b[:, None] * (p[3] - p[2])
        along_j = (1 - a[:, None]) * (p[2] - p[0]) + a[:, None] * (p[3] - p[1])
        volume = np.linalg.norm(np.cross(along_i, along_j), axis=-1) * blend(thick, a, b)
        di = blend([u[at] * u_areas[at % 2] for at in range(4)], a, b) / volume
        dj = blend([v[at] * v_areas[at // 2] for at in range(4)], a, b) / volume
        dz = 0 * di
        if self.w is not None:
            dz = (1 - up) * now(self.w, k, j, i) + up * now(self.w, k + 1, j, i)
        if self.is_omega:
            h = columns[:, each, k] + up * thick
            dz += di * ((1 - b) * (h[1] - h[0]) + b * (h[3] - h[2]))
            dz += dj * ((1 - a) * (h[2] - h[0]) + a * (h[3] - h[1]))
        return np.stack([di, dj, dz], -1)

    def trace(self, state, seconds, steps):
        """From the first time, by the midpoint rule."""
        h = seconds / steps
        for time in self.seconds[0] + h * np.arange(steps):
            state = state + h * self.rates(state + h / 2 * self.rates(state, time), time + h / 2)
        return state


class Basin:
    """A closed sea with two islands, on a turned and stretched grid. Its flow has no divergence."""

    CELLS = (22, 17)
    LEVELS = np.array([-100.0, -70, -45, -20, 0])
    SECONDS = np.array([0.0, 86400, 172800])

    def __init__(self, rising=0.0):
        nx, ny = self.CELLS
        i, j = np.meshgrid(np.arange(nx + 1.0), np.arange(ny + 1.0))
        self.psi = 6e3 * np.sin(np.pi * i / nx) * np.sin(np.pi * j / ny) * (1 + np.sin(i / 2) / 3)
        self.psi[[0, -1]] = self.psi[:, [0, -1]] = 0
        self.wet = np.ones((ny, nx), bool)
        for rows, columns in ((slice(4, 7), slice(5, 7)), (slice(10, 11), slice(13, 18))):
            self.wet[rows, columns] = False
            shore = self.psi[rows.start : rows.stop + 1, columns.start : columns.stop + 1]
            shore[:] = shore.mean()
        z = self.LEVELS.reshape(1, -1, 1, 1)
        self.grid = grid = CGrid(*self.place(i, j), z, self.SECONDS, None, None)
        strength = np.multiply.outer([1, 1.5, 0.8], [0.6, 0.8, 1, 1.2])[..., None, None]
        grid.u = -strength * np.diff(self.psi, axis=0) / grid.sides[0]
        grid.v = strength * np.diff(self.psi, axis=1) / grid.sides[1]
        grid.w = rising * np.multiply.outer(np.outer([1, 1, 1], [0, 1, 2, 1, 0]), self.wet)

    @staticmethod
    def place(i, j):
        """Longitude and latitude, where the corners have whole indices."""
        a, b = i + 0.01 * i**2, j + 0.008 * j**2
        return 5 + 0.04 * (0.8 * a - 0.6 * b), 60 + 0.02 * (0.6 * a + 0.8 * b)

    def seeds(self, count=40):
        state = np.random.default_rng(3).random((count, 3)) * [*self.CELLS, -100]
        return state[self.wet[state[:, 1].astype(int), state[:, 0].astype(int)]]
