"""Models' own files, with no settings, against tracers that read them by the models' manuals."""

from pathlib import Path

import netCDF4
import numpy as np
import pytest
from c_grids import CGrid, R, lon_lat, metres_apart, on_sphere
from harness import error, real_data, warning
from inputs import stored
from outputs import assert_empty, pathlines, streamlines
from own_files import in_place, summary
from paraview import simple

DAY = 86400


def files_of(pattern):
    return sorted(Path(real_data("models")).glob(pattern))


def read(pattern, name):
    """The files' values in a row, with 0 for what is missing."""
    parts = []
    for path in files_of(pattern):
        with netCDF4.Dataset(path) as file:
            file.set_auto_mask(False)
            parts.append(file[name][...].astype(float))
    values = np.concatenate(parts) if len(parts) > 1 else parts[0]
    return np.where(abs(values) < 1e19, values, 0)


def at_corners(centres, wet=None):
    """Means of the wet centres [..., j, i] around each inner corner."""
    wet = np.ones(centres.shape[-2:]) if wet is None else wet

    def total(values):
        return (
            values[..., 1:, 1:]
            + values[..., 1:, :-1]
            + values[..., :-1, 1:]
            + values[..., :-1, :-1]
        )

    return total(centres * wet) / np.maximum(total(wet), 1e-9)


def s_levels(file, s, wet=None):
    h, zeta, hc = read(file, "h"), read(file, "zeta")[:, None], read(file, "hc")
    s, stretching = (read(file, name)[:, None, None] for name in (s, "Cs_w"))
    return at_corners(zeta + (zeta + h) * (hc * s + h * stretching) / (hc + h), wet)


def nordic():
    file = "Nordic_subset.nc"
    wet = np.round(read(file, "mask_rho"))
    u = read(file, "u")[..., 1:-1, :-1] * (wet[1:-1, 1:] * wet[1:-1, :-1])
    v = read(file, "v")[..., :-1, 1:-1] * (wet[1:, 1:-1] * wet[:-1, 1:-1])
    x, y = (at_corners(read(file, name)) for name in ("lon_rho", "lat_rho"))
    z = s_levels(file, "s_w", wet) + 1e-9 * np.arange(36)[:, None, None]
    return [file], CGrid(x, y, z, read(file, "ocean_time"), u, v), (-5, -1), DAY


def croco():
    file = "CROCO_idealized.nc"
    x, y = (at_corners(read(file, name)) for name in ("x_rho", "y_rho"))
    flow = read(file, "u")[..., 1:-1, :], read(file, "v")[..., 1:-1]
    omega = read(file, "omega")[..., 1:-1, 1:-1]
    grid = CGrid(x, y, s_levels(file, "sc_w"), [0], *flow, omega, is_omega=True, is_globe=False)
    return [file], grid, (-120, -10), 20000


def nemo():
    x, y = (read("nemo/coordinates.nc", name)[0] for name in ("glamf", "gphif"))
    u, v = read("nemo/*U.nc", "uo")[:, :1, 1:], read("nemo/*V.nc", "vo")[:, :1, :, 1:]
    z = np.reshape([-1.0, 0], (1, 2, 1, 1))
    return (
        ["nemo/*"],
        CGrid(x, y, z, read("nemo/*U.nc", "time_counter"), u, v),
        (-0.9, -0.1),
        5 * DAY,
    )


def wrf():
    file = "wrf_d01_allvars_cropped.nc"
    x, y = (at_corners(read(file, name)) for name in ("XLONG", "XLAT"))
    z = at_corners(read(file, "PH") + read(file, "PHB")) / 9.81
    flow = (read(file, name)[..., 1:-1, 1:-1] for name in "UVW")
    return [file], CGrid(x, y, z, 3 * 3600.0 * np.arange(4), *flow), (7000, 12000), 3 * 3600


def pop():
    x, y = (read("pop/*00.nc", name) for name in ("ULON", "ULAT"))
    u, v, w = (
        read("pop/*", name).reshape(2, 20, 60, 60)[:, ::-1] / 100
        for name in ("UVEL", "VVEL", "WVEL")
    )
    # WVEL is at the top of each cell, and the surface is closed.
    w = np.concatenate([0 * w[:, :1], w[:, :-1], 0 * w[:, :1]], axis=1)[..., 1:, 1:]
    z = -read("pop/*00.nc", "w_dep")[::-1].reshape(1, -1, 1, 1)
    return ["pop/*"], CGrid(x, y, z, [0, 30 * DAY], u, v, w, is_b_grid=True), (-200, -5), 30 * DAY


@pytest.mark.parametrize("model", [nordic, croco, nemo, wrf, pop])
def test_staggered_models(model, path):
    patterns, grid, heights, seconds = model()
    random = np.random.default_rng(5)
    size = np.array(grid.x.shape[::-1]) - 1
    start = np.column_stack([size * random.random((300, 2)), random.uniform(*heights, 300)])
    end = grid.trace(start, seconds, 400)
    moves = abs(grid.rates(start, grid.seconds[0])[:, :2]).min(1) > 0
    is_kept = (moves | (model is croco)) & ((end[:, :2] > 0.5) & (end[:, :2] < size - 0.5)).all(1)
    start, wanted = grid.positions(start[is_kept]), grid.positions(end[is_kept])
    assert len(start) > 60

    times = {"Times": [0, 30 * DAY]} if model is pop else {}
    reader = in_place(*files_of(patterns[0]), **times)
    options = {"Duration": seconds / 60 if model is wrf else seconds}
    options |= {"SecondsPerTimeUnit": 1} if model is pop else {}
    trace = streamlines if model is croco else pathlines
    ends = trace(reader, start, **options).ends
    apart = metres_apart if grid.is_globe else lambda a, b: np.hypot(*(a - b).T[:2])
    misses = apart(ends["points"], wanted) / apart(start, wanted)
    assert np.median(misses) < 0.005 and np.quantile(misses, 0.9) < 0.05
    assert (
        np.median(abs(ends["points"] - wanted)[:, 2])
        <= 0.02 * np.median(abs(start - wanted)[:, 2]) + 1e-4
    )
    assert (ends["ReasonForTermination"] == 9).mean() == 0
    if model is not nemo:
        np.testing.assert_equal(trace(stored(path, reader), start, **options).ends, ends)


def test_pop_asks_for_its_times():
    with warning("give no times"), error("times have no unit", "SecondsPerTimeUnit"):
        reader = in_place(*files_of("pop/*"))
        assert_empty(simple.SluicePathlines(Input=reader))


def test_globcurrent():
    names = [f"{way}ward_eulerian_current_velocity" for way in ("east", "north")]
    flow = np.stack([read("globcurrent/*", name) for name in names], -1)
    start = np.random.default_rng(5).uniform((20, -38.5), (30, -36), (50, 2))

    def rates(at, day):
        index = np.column_stack([np.full(len(at), day), (at[:, ::-1] - (-40.125, 14.875)) * 4])
        low = np.clip(index, 0, np.array(flow.shape[:3]) - 2).astype(int)
        total = 0
        for corner in np.ndindex(2, 2, 2):
            weights = np.where(corner, index - low, 1 - index + low).prod(1)
            total += weights[:, None] * flow[tuple((low + corner).T)]
        total[:, 0] /= np.cos(np.radians(at[:, 1]))
        return np.degrees(total) * DAY / R

    wanted = start
    for day in np.arange(0, 2, 0.01):
        wanted = wanted + 0.01 * rates(wanted + 0.005 * rates(wanted, day), day + 0.005)
    reader = in_place(*files_of("globcurrent/*"))
    ends = pathlines(reader, np.column_stack([start, 0 * start[:, 0]]), Duration=2).ends
    assert np.median(metres_apart(ends["points"], wanted)) < 100


def test_pressure_is_constant_along_paths_round_the_peninsula():
    start = [(3e3, y, 0) for y in np.linspace(3e3, 44e3, 20)]
    traced = streamlines(in_place(*files_of("peninsula/*")), start, SampleArrays=["P"])
    assert traced.ends["points"][:, 0].min() > 98e3
    pressures = [curve["P"] for curve in traced.curves]
    assert max(map(np.ptp, pressures)) < 2e-3 * np.ptp(np.concatenate(pressures))


@pytest.mark.ranks
def test_fesom(path):
    """Its components are about a pole in Greenland. The peer takes plain means at the nodes."""
    mesh = "fesom/fesom.mesh.diag.nc"
    nodes = on_sphere(read(mesh, "lon"), read(mesh, "lat"))
    faces = read(mesh, "face_nodes").astype(int).T - 1
    corners = nodes[faces]
    centres, inverses = corners.mean(1), np.linalg.inv(corners)
    east = np.cross(on_sphere(-40, 75), centres)
    east /= np.linalg.norm(east, axis=1)[:, None]
    north = np.cross(centres / np.linalg.norm(centres, axis=1)[:, None], east)
    u, v = (read(f"fesom/{name}.*", name)[0, 5, :, None] for name in "uv")
    flow = (u * east + v * north) / R
    start = wanted = centres[np.argsort(-np.hypot(u, v)[:, 0])[:600:6]]
    sums, counts = np.zeros_like(nodes), np.zeros((len(nodes), 1))
    np.add.at(sums, faces, flow[:, None])
    np.add.at(counts, faces, flow.any(1)[:, None, None])
    for _ in range(20):
        weights = np.einsum("pc,fck->pfk", wanted, inverses)
        face = weights.min(2).argmax(1)
        means = (sums / np.maximum(counts, 1))[faces[face]]
        wanted = wanted + 2 * DAY * np.einsum("pk,pkc->pc", weights[range(len(face)), face], means)
    start, wanted = (np.stack(lon_lat(points), -1) for points in (start, wanted))

    reader = in_place(*files_of("fesom/*"))
    assert "keep their depth" in summary(reader)
    seeds = np.column_stack([start, np.full(len(start), -abs(read(mesh, "nz1")[5]))])
    ends = streamlines(reader, seeds, Duration=40 * DAY, SecondsPerTimeUnit=1).ends
    assert np.median(metres_apart(ends["points"], wanted) / metres_apart(start, wanted)) < 0.1
    at_seam = streamlines(reader, [(179, -50, -10), (-179, -50, -10)], Duration=3600).ends
    np.testing.assert_allclose(at_seam["points"][:, 0], (179, -179), atol=0.1)
    again = streamlines(stored(path, reader), seeds, Duration=40 * DAY, SecondsPerTimeUnit=1)
    np.testing.assert_equal(again.ends, ends)
