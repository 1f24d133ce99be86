"""Public files trace in place with no settings, and have the values that other readers give."""

import glob
from pathlib import Path

import netCDF4
import numpy as np
import pytest
from harness import error, real_data
from inputs import stored
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary
from paraview import simple

NAVY = "/usr/share/ferret-vis/data/monthly_navy_winds.cdf"


def files_like(pattern):
    if pattern == NAVY and not Path(NAVY).exists():
        pytest.skip("Debian's ferret-datasets is not installed")
    return [NAVY] if pattern == NAVY else sorted(glob.glob(f"{real_data('')}/{pattern}"))


def trace_as_the_store_does(reader, folder, seeds, duration):
    traced = pathlines(reader, seeds, Duration=duration)
    traced.assert_identical(
        pathlines(stored(folder / "a.blocklets", reader), seeds, Duration=duration)
    )
    return traced.ends


@pytest.mark.parametrize(
    "pattern, names, seed, duration, metres",
    [
        ("unsteady/Arctic20_*", "u v", [-1511, -1257, -10], 600, (1047, 1047)),
        ("unsteady/?as_*", "uas vas", [180, 0.9326, 0], 0.001, None),
        ("unsteady/era5_1995-*", "u10 v10", [-100, 40, 0], 0.01, None),
        ("unsteady/dt_blacksea_*", "ugos vgos", [34.0625, 43.0625, 0], 0.01, None),
        ("sigma/*.nc", "x_wind_ml y_wind_ml", [20.5, 11.5, 50000], 10, None),
        (NAVY, "UWND VWND", [200, 10, 0], 0.01, None),
    ],
)
def test_netcdf(tmp_path, pattern, names, seed, duration, metres):
    files = files_like(pattern)
    reader = in_place(*files[::-1], Resolution="Full")
    shown = image(pieces(reader))
    for at, name in enumerate(names.split()):
        with netCDF4.Dataset(files[at if len(files) == 2 else 0]) as file:
            variable = file[name]
            wanted = (variable[0] if variable.ndim > 2 else variable[:]).filled(np.nan)
        np.testing.assert_equal(shown[name].squeeze(), wanted)
        np.testing.assert_equal(shown["Velocity"][..., at].squeeze(), wanted)

    ends = trace_as_the_store_does(reader, tmp_path, [seed], duration)
    seconds = duration * pieces(reader)[0]["field"]["SluiceSecondsPerTimeUnit"][0]
    degree = 6371e3 * np.pi / 180
    moved = (ends["points"][0] - seed)[:2] * (
        metres or (degree * np.cos(np.radians(seed[1])), degree)
    )
    velocity = pathlines(reader, [seed], Duration=duration).curves[0]["Velocity"][0, :2]
    assert ends["ReasonForTermination"][0] == 7 and seconds in (
        pytest.approx(s) for s in (36, 600, 86.4, 864, 10)
    )
    assert np.linalg.norm(moved - velocity * seconds) < 0.05 * np.linalg.norm(moved)


def test_a_polar_stereographic_sea_has_the_scale_of_its_map():
    seed = np.array([-1511, -1257, -10])
    traced = pathlines(in_place(*files_like("unsteady/Arctic20_*")), [seed], Duration=10)
    true_at = 1 + np.sin(np.pi / 3)
    scale = true_at / 2 * (1 + (np.hypot(*seed[:2]) / 6371 / true_at) ** 2)
    wanted = scale * traced.curves[0]["Velocity"][0] * 10 / 1e3
    assert np.linalg.norm(traced.ends["points"][0] - seed - wanted) < 1e-3 * np.linalg.norm(wanted)


def test_winds_on_utm_are_turned_by_the_convergence_of_the_meridians(tmp_path):
    reader = in_place(*files_like("unsteady/era5_utm32_*"), Resolution="Full")
    at = {name: values[10, 15, 12] for name, values in image(pieces(reader)).items()}
    # The point at 660 km, 5280 km is at 11.131 E, 47.654 N.
    turn = np.arctan(np.tan(np.radians(11.131 - 9)) * np.sin(np.radians(47.654)))
    wanted = complex(at["u"], at["v"]) * np.exp(1j * turn)
    assert complex(*at["Velocity"][:2]) == pytest.approx(wanted, 1e-4)
    trace_as_the_store_does(reader, tmp_path, [[580e3, 5270e3, -50000]], 0.01)


def test_a_rotated_pole_and_hybrid_levels_are_in_the_summary():
    said = summary(in_place(*files_like("sigma/*.nc")))
    assert "rotated pole" in said and 'z is "air_pressure", in Pa' in said


def test_globcurrent_needs_no_setting():
    seed = np.array([25.125, -36.125, 0])
    traced = pathlines(in_place(*files_like("models/globcurrent/*")), [seed], Duration=1e-4)
    metres = (traced.ends["points"][0] - seed) * 111195 * [np.cos(np.radians(seed[1])), 1, 1]
    assert metres == pytest.approx(traced.curves[0]["Velocity"][0] * 8.64, 1e-3)


def test_paths_round_the_peninsula_keep_to_their_streamline():
    reader = in_place(*files_like("models/peninsula/*"))
    curve = pathlines(reader, [[3e3, 2e4, 0]], Duration=8e4, SampleArrays=["P"]).curves[0]
    assert curve["points"][-1, 0] > 8e4 and curve["P"] == pytest.approx(curve["P"][0], 2e-3)


def test_values_without_their_mesh_ask_for_it():
    with error("unstructured", "Add the one that has the mesh"):
        assert_empty(simple.SluicePathlines(Input=in_place(*files_like("models/fesom/[uv]*"))))


def test_land_stops_particles():
    reader = in_place(*files_like("unsteady/dt_blacksea_*"))
    ends = pathlines(reader, [[34, 40.5, 0], [34, 43, 0]], Duration=1).ends
    assert ends["ReasonForTermination"].tolist() == [9, 7]


@pytest.mark.parametrize(
    "grid, solutions, times",
    [
        ("combxyz.bin", "combq.bin", [0]),
        ("postxyz.bin", "postq.bin", [46]),
        ("multi-bin.xyz", "multi-bin.q", None),
        ("multi-bin.xyz", "multi-bin-oflow.q", None),
        ("cylinder/cylinder.sp.x", "cylinder/*.q", [0.1, 0.2, 0.3]),
    ],
)
def test_plot3d(tmp_path, grid, solutions, times):
    grid, solutions = real_data(f"plot3d/{grid}"), files_like(f"plot3d/{solutions}")
    reader = in_place(*solutions, grid, Resolution="Full")
    assert times is None or list(reader.TimestepValues) == times
    theirs = simple.PLOT3DReader(FileName=grid, QFileName=solutions[:1], Functions=[200])
    ours, wanted = (
        pieces(simple.MergeBlocks(Input=simple.GroupDatasets(Input=[r]), MergePoints=0))[0]
        for r in (reader, theirs)
    )
    np.testing.assert_equal(ours["points"], wanted["points"])
    for name in ("Density", "Momentum", "StagnationEnergy", "Velocity"):
        np.testing.assert_allclose(ours["point"][name], wanted["point"][name], 2e-7)
    seeds = ours["points"][:: len(ours["points"]) // 23]
    assert (trace_as_the_store_does(reader, tmp_path, seeds, 0.01)["Steps"] > 0).mean() > 0.6
