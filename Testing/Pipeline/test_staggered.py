"""C-grids and B-grids, as ocean and atmosphere models write them."""

import netCDF4
import numpy as np
import pytest
from c_grids import Basin, CGrid, R, lon_lat, metres_apart, on_sphere
from harness import RANKS, error
from inputs import seeds, stored
from model_layouts import (
    LAYOUTS,
    METRES,
    SINCE,
    SPEED,
    mitgcm,
    nemo,
    roms,
    roms_variables,
    wrf_variables,
)
from outputs import assert_empty, joined, pathlines, pieces, streamlines
from own_files import in_place, summary, write_netcdf
from paraview import simple

OUT_OF_TIME, NO_DATA, OUTSIDE = 8, 9, 10
SEA = Basin()
RISING = Basin(rising=1e-4)


@pytest.fixture(scope="module")
def wanted():
    return RISING.grid.positions(RISING.grid.trace(RISING.seeds(), RISING.SECONDS[-1], 1500))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_paths(tmp_path, layout, wanted):
    reader = in_place(*layout(tmp_path, RISING))
    ends = pathlines(reader, RISING.grid.positions(RISING.seeds())).ends
    assert set(ends["ReasonForTermination"]) == {OUT_OF_TIME}
    # The paths are some 100 km long, in cells of 2.5 km.
    assert np.median(metres_apart(ends["points"], wanted)) < 100
    assert np.median(abs(ends["points"] - wanted)[:, 2]) < 0.02


@pytest.mark.parametrize("options", [{}, {"StepSize": 600}, {"Direction": "Backward"}])
def test_the_stream_function_is_kept_and_no_particle_strands(tmp_path, options):
    beside_coasts = [(4.999, 5.5, -3), (7.001, 4.01, -50), (15, 9.999, -99), (0.001, 8, 0)]
    start = np.concatenate([SEA.seeds(200), beside_coasts])
    traced = pathlines(in_place(*roms(tmp_path, SEA)), SEA.grid.positions(start), **options)
    assert set(traced.ends["ReasonForTermination"]) == {OUT_OF_TIME}
    drifts = []
    for curve in traced.curves:
        state = SEA.grid.indices(curve["points"].astype(float))
        drifts.append(np.ptp(SEA.grid.at(SEA.psi, state)) / SEA.psi.max())
        i, j, a, b = SEA.grid.split(state)
        assert (SEA.wet[j, i] | (np.maximum(abs(a - 0.5), abs(b - 0.5)) > 0.499)).all()
    assert np.median(drifts) < (2e-3 if "StepSize" in options else 1e-4)
    assert max(drifts) < (0.1 if "StepSize" in options else 1e-3)


def test_a_seed_on_land_does_not_start(tmp_path):
    start = SEA.grid.positions(np.array([(6, 5, -10.0), (30, 5, -10), (3, 3, -120), (3, 3, 0)]))
    ends = pathlines(in_place(*roms(tmp_path, SEA)), start).ends
    assert list(ends["ReasonForTermination"]) == [NO_DATA, OUTSIDE, OUTSIDE, OUT_OF_TIME]


@pytest.mark.ranks
@pytest.mark.parametrize("layout", [roms, nemo])
def test_a_store_a_filter_and_a_small_budget_give_the_same_bits(tmp_path, path, layout):
    files, start = layout(tmp_path, RISING), RISING.grid.positions(RISING.seeds())
    reader = in_place(*files)
    first = pathlines(reader, start)
    pathlines(in_place(*files, MemoryBudget=1), start, Threads=2).assert_identical(first)
    pathlines(stored(path, reader, BlockletSize=[4, 4, 2]), start).assert_identical(first)
    pathlines(simple.PassArrays(Input=reader, **ALL_OF_VELOCITY[layout]), start).assert_identical(
        first
    )


ALL_OF_VELOCITY = {
    roms: {"CellDataArrays": ["Velocity", "Velocity_staggered"], "PointDataArrays": ["height"]},
    nemo: {"CellDataArrays": ["Velocity", "Velocity_staggered_omega"]},
}


@pytest.mark.ranks
def test_every_analysis_works(tmp_path):
    variables = roms_variables(SEA)
    depths = np.multiply.outer([85, 57.5, 32.5, 10], variables["mask_rho"][1] * 0 + 1)
    variables["temp"] = ("ocean_time s_rho eta_rho xi_rho", np.stack([depths] * 3), {})
    reader = in_place(write_netcdf(tmp_path / "his.nc", variables))
    start = SEA.grid.positions(np.array([(10, 3, -30.0), (10, 4, -30)]))
    for curve in streamlines(reader, start, SampleArrays=["temp"], MaximumSteps=200).curves:
        assert len(curve["points"]) == 201 and set(curve["temp"]) == {32.5}
        np.testing.assert_allclose(
            SEA.grid.at(SEA.psi, SEA.grid.indices(curve["points"])).std(), 0, atol=1
        )
    line = simple.Line(Point1=list(start[0]), Point2=list(start[1]))
    surface = pieces(simple.SluiceStreakSurface(Input=reader, SeedSource=line), 86400)
    heights = np.concatenate([part["points"][:, 2] for part in surface if part["count"]])
    assert len(heights) > 200 and abs(heights + 30).max() < 1e-3
    ftle = simple.SluiceFTLE(Input=reader, Duration=86400, SampleDimensions=[30, 30, 1])
    values = np.concatenate([part["point"]["FTLE"] for part in pieces(ftle, 0) if part["count"]])
    assert 0.3 < np.isfinite(values).mean() < 0.7 and 1e-5 < np.nanmedian(values) < 1e-4


@pytest.mark.skipif(RANKS > 1, reason="it indexes the whole grid")
def test_views_have_true_positions_and_velocity_east_and_north(tmp_path):
    (shown,) = pieces(in_place(*roms(tmp_path, SEA)), 0)
    corners = shown["points"].reshape(5, *SEA.grid.x.shape, 3)
    np.testing.assert_allclose(corners[0, ..., 0], SEA.grid.x)
    centre = np.array([[10.5, 3.5, -90]])
    way = np.diff(SEA.grid.positions(centre + [[0], [1]] * SEA.grid.rates(centre, 0)), axis=0)[0]
    east_north = (
        np.radians(way) * R * [np.cos(np.radians(SEA.grid.at(SEA.grid.y, centre)[0])), 1, 0]
    )
    np.testing.assert_allclose(shown["cell"]["Velocity"][3 * 22 + 10], east_north, atol=1e-3)


@pytest.mark.parametrize(("third", "end"), [("omega", -45.0), ("w", -50.0), (None, -50.0)])
def test_a_rising_surface_lifts_only_what_keeps_its_level(tmp_path, third, end):
    variables = roms_variables(SEA)
    variables["zeta"][1][:] = np.reshape([0, 5, 10], (3, 1, 1))
    still = variables.pop("w")
    reader = in_place(
        write_netcdf(tmp_path / "his.nc", variables | ({third: still} if third else {}))
    )
    ends = pathlines(reader, SEA.grid.positions(np.array([(10, 3, -50.0)]))).ends
    assert ends["points"][0, 2] == pytest.approx(end, abs=1e-3)
    assert ("keep their depth" in summary(reader)) == (third is None)


def test_a_grid_that_is_not_given_is_asked_for(tmp_path):
    variables = {
        name: v for name, v in roms_variables(SEA).items() if name[:3] not in ("lon", "lat")
    }
    with error("Nothing says where", "grid file to FileName"):
        assert_empty(in_place(write_netcdf(tmp_path / "his.nc", variables)))


def tripolar(i, j, columns, rows):
    """North of 60 degrees, rows are arcs between two poles, and the last is the fold."""
    lon, turn = 2 * np.pi * i / columns, np.clip((j - rows + 10) / 10, 0, None)
    side = np.tan(np.pi / 2 - lon / 2 + 1e-13)
    ratio = abs(side) * np.exp(0.5j * np.pi * np.sign(side) * (1 - turn))
    disk = np.tan(np.radians(15)) * (ratio - 1) / (ratio + 1)
    cap = np.degrees(np.angle(disk)), 90 - 2 * np.degrees(np.arctan(abs(disk)))
    below = (np.degrees(lon) + 180) % 360 - 180, -70 + 130 * j / (rows - 10)
    return np.where(turn > 0, cap, below)


@pytest.mark.parametrize("axis", [0, 2])
@pytest.mark.parametrize("halo", [0, 1])
def test_particles_cross_the_seam_the_fold_and_the_pole(tmp_path, axis, halo):
    """The sea turns as a whole. With halos, NEMO repeats a column at each end and a row on top."""
    columns, rows, day = 120, 50, 86400
    i, j = np.meshgrid(np.arange(-1.0 - halo, columns + halo) + 1, np.arange(rows + 1.0 + halo))
    grid = CGrid(*tripolar(i, j, columns, rows), np.zeros((1, 1, 1, 1)), [0], None, None)
    psi = -np.pi / (50 * day) * R * grid.points[..., axis]
    u = -np.diff(psi, axis=0) / np.maximum(grid.sides[0], 1)
    v = np.diff(psi, axis=1) / np.maximum(grid.sides[1], 1)
    variables = {
        "glamf": ("y x", grid.x[1:, 1:], {}),
        "gphif": ("y x", grid.y[1:, 1:], {}),
        "uos": ("y x", u[:, 1:], SPEED),
        "vos": ("y x", v[1:], SPEED),
    }
    start = np.array(
        [(lon, lat, 0) for lon in (80, 90.4, 101) for lat in (-0.125, 48.625, 77)], float
    )
    reader = in_place(write_netcdf(tmp_path / "orca.nc", variables))
    if axis == 2:
        start = start[start[:, 1] < 60]
    ends = streamlines(reader, start, Duration=25 * day * (1 + axis)).ends
    angle = np.pi / 2 * (1 + axis)
    a, b = [(1, 2), None, (0, 1)][axis]
    turned = on_sphere(*start.T[:2])
    moved = (turned[:, a] + 1j * turned[:, b]) * np.exp(1j * angle)
    turned[:, a], turned[:, b] = moved.real, moved.imag
    assert metres_apart(ends["points"], np.stack(lon_lat(turned), -1)).max() < 30e3


def test_a_particle_stays_in_a_nest_that_moves_with_it(tmp_path):
    steps, heights = np.arange(6), np.array([0.0, 500, 1000])
    lon = 0.1 * (np.arange(10) + 4 * steps[:, None, None]) + np.zeros((8, 1))
    lat = 0.1 * (np.arange(8.0)[:, None] - 3.5) + 0 * lon
    speed = np.radians(0.4) * R / 3600
    u, v, w = np.full((6, 2, 8, 11), speed), np.zeros((6, 2, 9, 10)), np.zeros((6, 3, 8, 10))
    variables = wrf_variables(u, v, w, heights, lon, lat, 3600 * steps)
    reader = in_place(write_netcdf(tmp_path / "wrfout_d02", variables))
    ends = pathlines(reader, [(0.45, 0.02, 300), (2.5, 0, 300)]).ends
    assert list(ends["ReasonForTermination"]) == [OUT_OF_TIME, NO_DATA]
    np.testing.assert_allclose(ends["points"][0], (2.45, 0.02, 300), atol=1e-4)


def test_a_b_grid_has_its_velocities_at_the_corners(tmp_path):
    lon, lat = np.meshgrid(np.linspace(-0.1, 0.1, 21), np.linspace(-0.1, 0.1, 15))
    rate, centimetres = 2 * np.pi / 1e5, {"units": "centimeter/s"}
    u, v = (100 * rate * R * np.radians([[angle] * 3] * 2) for angle in (-lat, lon))
    variables = {
        "time": ("time", [0, 25e3], SINCE),
        "z_t": ("z_t", [500.0, 1500, 2500], {"units": "centimeters", "positive": "down"}),
        "ULONG": ("nlat nlon", lon, {"units": "degrees_east"}),
        "ULAT": ("nlat nlon", lat, {"units": "degrees_north"}),
        "UVEL": ("time z_t nlat nlon", u, centimetres),
        "VVEL": ("time z_t nlat nlon", v, centimetres),
    }
    reader = in_place(write_netcdf(tmp_path / "pop.nc", variables))
    ends = pathlines(reader, [(0.07, 0.003, -12)]).ends
    np.testing.assert_allclose(ends["points"][0], (-0.003, 0.07, -12), atol=2e-6)
    assert "B-grid" in summary(reader)


def test_an_array_that_is_no_velocity_is_refused(tmp_path):
    reader = in_place(*roms(tmp_path, SEA))
    tracer = simple.SluicePathlines(Input=reader, SeedSource=seeds([(5, 60.2, -5)]))
    tracer.Vectors = ["CELLS", "Velocity_staggered"]
    with error("Vectors", "6 components"):
        assert_empty(tracer)


def cartesian(layout):
    """A flow of (1 + y / 1000, 0.5, 0.01) m/s through 12 x 8 x 3 cells of 100 x 100 x 10 m."""
    x, y, z, time = 100.0 * np.arange(13), 100.0 * np.arange(9), np.arange(-30.0, 1, 10), [0.0, 600]
    xc, yc, zc = ((a[1:] + a[:-1]) / 2 for a in (x, y, z))
    u = np.broadcast_to(1 + yc[:, None] / 1000, (2, 3, 8, 13))
    v, w = np.full((2, 3, 9, 12), 0.5), np.full((2, 4, 8, 12), 0.01)

    def axes(**named):
        return {name: (name, values, METRES) for name, values in named.items()}

    if layout == "WRF":
        return wrf_variables(u, v, w, z, 0, 0, time), {"DX": 100.0, "DY": 100.0, "MAP_PROJ": 0}
    if layout == "MITgcm":
        variables = axes(X=xc, Y=yc, Xp1=x, Yp1=y, Z=zc[::-1], Zl=z[:0:-1])
        parts = {"U": ("T Z Y Xp1", u), "V": ("T Z Yp1 X", v), "W": ("T Zl Y X", w[:, 1:])}
    elif layout == "MOM6":
        variables = axes(xh=xc, yh=yc, xq=x[1:], yq=y[1:], zl=-zc[::-1], zi=-z[::-1])
        parts = {"u": ("T zl yh xq", u[..., 1:]), "v": ("T zl yq xh", v[..., 1:, :])}
        parts["wo"] = ("T zi yh xh", w)
    else:
        variables = axes(x=xc, y=yc, z=zc, xu=x, yv=y, zw=z)
        parts = {"u": ("T xu y z", u), "v": ("T x yv z", v), "w": ("T x y zw", w)}
        parts = {name: (names, values.swapaxes(1, 3)) for name, (names, values) in parts.items()}
        for name, (_, _, attributes) in variables.items():
            variables[name] = (*variables[name][:2], {**attributes, "axis": name[0].upper()})
    variables |= {name: (*part, SPEED) for name, part in parts.items()}
    return variables | {"T": ("T", time, {"units": "s", "long_name": "model_time"})}, {}


@pytest.mark.parametrize("layout", ["WRF", "MITgcm", "MOM6", "no model's"])
def test_idealized_runs_on_a_plane(tmp_path, layout):
    variables, attributes = cartesian(layout)
    with netCDF4.Dataset(write_netcdf(tmp_path / "run.nc", variables), "a") as file:
        file.setncatts(attributes)
    ends = pathlines(in_place(tmp_path / "run.nc"), [(150, 200, -19)]).ends
    np.testing.assert_allclose(ends["points"][0], (150 + 600 * 1.35, 500, -13), atol=0.1)


def test_the_preview_of_a_global_grid_has_no_cell_across_the_map(tmp_path):
    lon, lat = tripolar(*np.meshgrid(np.arange(1, 721.0), np.arange(501.0)), 720, 500)
    still = ("y x", np.zeros(lon.shape, "f4"), SPEED)
    variables = {"glamf": ("y x", lon, {}), "gphif": ("y x", lat, {}), "uos": still, "vos": still}
    reader = in_place(write_netcdf(tmp_path / "orca.nc", variables), Resolution="Preview")
    sizes = pieces(simple.IntegrateVariables(Input=simple.ExtractSurface(Input=reader)))[0]
    assert sizes["cell"]["Area"][0] == pytest.approx(360 * 160, rel=0.03)


def test_the_bed_of_flat_levels_is_where_the_mask_says(tmp_path):
    """The lowest layer of the basin's eastern half is rock."""
    (file,) = mitgcm(tmp_path, SEA)
    with netCDF4.Dataset(file, "a") as state:
        state["hFacC"][3, :, 11:] = 0
    start = SEA.grid.positions(np.array([(15, 3, -90.0), (15, 3, -60), (9, 2, -90)]))
    traced = pathlines(in_place(file), start)
    assert list(traced.ends["ReasonForTermination"]) == [NO_DATA, OUT_OF_TIME, OUT_OF_TIME]
    assert SEA.grid.indices(traced.curves[1]["points"])[:, 0].max() <= 11


def test_hybrid_levels_carry_omega_in_pascals(tmp_path):
    variables, _ = cartesian("no model's")
    hybrid = {"standard_name": "atmosphere_hybrid_sigma_pressure_coordinate", "axis": "Z"}
    for name, b in (("z", np.array([0.5, 0.7, 0.9])), ("zw", np.array([0.4, 0.6, 0.8, 1]))):
        terms = {"formula_terms": f"ap: a{name} b: {name} ps: ps", "positive": "down"}
        variables[name] = (name, b, hybrid | terms)
        variables[f"a{name}"] = (name, 1e3 * (1 - b), {"units": "Pa"})
    variables["ps"] = ("T y x", np.full((2, 8, 12), 1e5) - 100 * np.arange(12), {"units": "Pa"})
    variables["w"] = (variables["w"][0], 0 * variables["w"][1] + 2, {"units": "Pa s-1"})
    ends = pathlines(in_place(write_netcdf(tmp_path / "air.nc", variables)), [(150, 200, 6e4)]).ends
    np.testing.assert_allclose(ends["points"][0], (150 + 600 * 1.35, 500, 61200), rtol=2e-3)


def test_cut_outs_of_two_regions_are_no_series(tmp_path):
    sea = Basin()
    variables = roms_variables(sea)
    first = write_netcdf(tmp_path / "a.nc", variables)
    variables["ocean_time"] = ("ocean_time", np.add(sea.SECONDS, 1e7), variables["ocean_time"][2])
    assert len(in_place(first, write_netcdf(tmp_path / "b.nc", variables)).TimestepValues) == 6
    for name in ("lon_rho", "lon_psi"):
        dimensions, values, attributes = variables[name]
        variables[name] = (dimensions, values + 3, attributes)
    with error("one region", "c.nc", "a.nc"):
        assert_empty(in_place(first, write_netcdf(tmp_path / "c.nc", variables)))


def test_a_sea_under_ice_is_not_taken_to_start_from_rest(tmp_path):
    files = nemo(tmp_path, Basin())
    for path, name in zip(files, ("uo", "vo"), strict=False):
        with netCDF4.Dataset(path, "a") as file:
            file[name][:, 0] = 0
    shown = joined(pieces(in_place(*files, Resolution="Full"), 0), "cell")
    assert np.nanmax(np.abs(shown["Velocity"][:, :2])) > 0.01
