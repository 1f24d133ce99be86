"""A plain float64 tracer that shares nothing with Sluice."""

import itertools

import numpy as np


def sampler(axes, steps, times):
    """Multilinear in space and time. `steps` are indexed [k, j, i, component]."""

    def in_space(values, p):
        cells = [
            np.clip(np.searchsorted(a, c, "right") - 1, 0, len(a) - 2)
            for a, c in zip(axes, p.T, strict=True)
        ]
        within = [(c - a[n]) / (a[n + 1] - a[n]) for a, c, n in zip(axes, p.T, cells, strict=True)]
        total = 0.0
        for corner in itertools.product((0, 1), repeat=3):
            weight = np.prod([w if up else 1 - w for w, up in zip(within, corner, strict=True)], 0)
            i, j, k = (n + up for n, up in zip(cells, corner, strict=True))
            total = total + weight[:, None] * values[k, j, i].astype(float)
        return total

    def sample(p, t):
        if len(steps) == 1:
            return in_space(steps[0], p)
        n = int(np.clip(np.searchsorted(times, t) - 1, 0, len(times) - 2))
        later = (t - times[n]) / (times[n + 1] - times[n])
        return (1 - later) * in_space(steps[n], p) + later * in_space(steps[n + 1], p)

    return sample


def rk4(velocity, points, start, step, count):
    p = np.array(points, float)
    for t in start + step * np.arange(count):
        a = velocity(p, t)
        b = velocity(p + a * step / 2, t + step / 2)
        c = velocity(p + b * step / 2, t + step / 2)
        d = velocity(p + c * step, t + step)
        p = p + (a + 2 * b + 2 * c + d) * step / 6
    return p
