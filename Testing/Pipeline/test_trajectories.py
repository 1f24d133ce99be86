"""CF trajectory files, from SaveData."""

import os

import numpy as np
import pytest
from currents import DEGREES_PER_DAY, attributes_of, read_trajectories, write_currents
from grids import SPIRAL, central
from harness import error
from inputs import scattered, seeds, source, spec, stored
from outputs import pieces, result
from own_files import in_place, write_netcdf
from paraview import simple
from processes import run
from pytest import approx
from test_maps import MAPS

OPEN = """
import sys, xarray
paths = xarray.open_dataset(sys.argv[1])
print(*paths.lon.dims, paths.time.dtype.kind, str(paths.time[0, 1].values).replace(" ", "T")[:19])
"""


def saved(tracer, folder):
    simple.SaveData(str(folder / "paths.nc"), tracer)
    return read_trajectories(folder / "paths.nc")


def at_sea(folder, **options):
    start = seeds([[0, 0, 0], [9.8, 0, 0], [50, 0, 0]], weight=[1.5, 2.5, 3.5])
    flow = in_place(write_currents(folder / "sea.nc", **options))
    return simple.SluicePathlines(
        Input=flow, SeedSource=start, RecordInterval=1 / 24, StartOffset=1
    )


@pytest.mark.ranks
def test_dates_units_fates_and_the_seeds_arrays(tmp_path):
    found = saved(at_sea(tmp_path), tmp_path)
    assert found["trajectory"].tolist() == [0, 1, 2]
    assert found["time"][0].tolist() == (86400 + 3600 * np.arange(49)).tolist()
    assert found["lon"][0] == approx(np.arange(49) / 24 * DEGREES_PER_DAY)
    assert np.isfinite(found["lon"]).sum(1).tolist() == [49, 14, 1]
    assert found["ReasonForTermination"].tolist() == [8, 1, 10]
    assert found["weight"].tolist() == [1.5, 2.5, 3.5]
    path = tmp_path / "paths.nc"
    assert attributes_of(path, "time")["units"] == "seconds since 2020-02-28"
    assert [attributes_of(path, name)["units"] for name in ("lon", "lat", "z")] == [
        "degrees_east",
        "degrees_north",
        "m",
    ]
    assert attributes_of(path, "")["featureType"] == "trajectory"
    assert sorted(os.listdir(tmp_path)) == ["paths.nc", "sea.nc"]


@pytest.mark.parametrize(
    ("calendar", "said"), [("standard", "M 2020-02-29"), ("noleap", "O 2020-03-01")]
)
def test_xarray_opens_it(tmp_path, calendar, said):
    if not (python := os.environ.get("SLUICE_XARRAY_PYTHON")):
        pytest.skip("SLUICE_XARRAY_PYTHON names no Python with xarray")
    saved(at_sea(tmp_path, calendar=calendar), tmp_path)
    assert (
        run([python, "-I", "-c", OPEN, "paths.nc"], tmp_path) == f"trajectory obs {said}T01:00:00\n"
    )


@pytest.mark.ranks
def test_many_rows_hold_the_curves(tmp_path):
    flow = source(spec(velocity=SPIRAL, times=[0, 9], point={"Velocity": SPIRAL, "a/b": "x"}))
    tracer = simple.SluicePathlines(
        Input=flow, SeedSource=seeds(scattered(900)), SampleArrays=["a/b"], StepSize=0.03
    )
    found, traced = saved(tracer, tmp_path), result(tracer)
    assert found["x"].shape == (900, 301)
    for curve in traced.curves:
        row, count = curve["SeedIds"], len(curve["points"])
        assert [found[axis][row, :count].tolist() for axis in "xyz"] == curve["points"].T.tolist()
        assert found["a_b"][row, :count].tolist() == curve["a/b"].tolist()
        assert np.isnan(found["time"][row, count:]).all()
    assert found["Steps"].tolist() == traced.ends["Steps"].tolist()


def test_a_curve_that_wraps_is_one_row(tmp_path):
    flow = source(spec(velocity="vec(1, 0, 0)", times=[0, 3]))
    tracer = simple.SluicePathlines(
        Input=flow, SeedSource=seeds([[0.4, 0.5, 0.5]]), Period=[1, 0, 0], RecordInterval=0.75
    )
    assert saved(tracer, tmp_path)["x"].tolist() == [approx([0.4, 0.15, 0.9, 0.65, 0.4])]


@pytest.mark.parametrize("name", MAPS)
def test_on_any_map_seeds_and_paths_have_longitudes_and_latitudes(tmp_path, name):
    wind, mapping = MAPS[name]
    flow = stored(
        tmp_path / "a.blocklets", in_place(write_netcdf(tmp_path / "a.nc", wind.variables(mapping)))
    )
    start = np.degrees(wind.start)
    tracer = simple.SluicePathlines(
        Input=flow,
        SeedSource=seeds([[*start, 0], [start[0] + 170, -start[1], 0]]),
        SeedCoordinates="LonLat",
    )
    found = saved(tracer, tmp_path)
    assert found["ReasonForTermination"].tolist() == [8, 10]
    assert [found["x"][0, 0], found["y"][0, 0]] == approx(
        wind.project(*wind.start), abs=1e-5 if wind.is_rotated else 1
    )
    miss = [found["lon"][0, -1], found["lat"][0, -1]] - np.degrees(wind.end())
    assert abs((miss + 180) % 360 - 180).max() < 0.02
    streak = simple.SluiceStreakSurface(
        Input=flow, SeedSource=seeds([[*start, 0]]), SeedCoordinates="LonLat", Output="Particles"
    )
    (released,) = (part for part in pieces(streak) if part["count"])
    assert released["points"][0, :2] == approx([found["x"][0, 0], found["y"][0, 0]])


@pytest.mark.ranks
def test_a_failure_leaves_the_old_file(tmp_path):
    tracer = simple.SluiceStreamlines(
        Input=source(spec(velocity=SPIRAL)), SeedSource=seeds(central(4)), Duration=1
    )
    saved(tracer, tmp_path)
    before = (tmp_path / "paths.nc").read_bytes()
    tracer.SeedCoordinates = "LonLat"
    with error("where on the Earth"):
        saved(tracer, tmp_path)
    with error("ParticleId"):
        saved(simple.Sphere(), tmp_path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [before]


@pytest.mark.ranks
def test_several_points_of_a_particle_with_no_line_are_refused(tmp_path):
    simple.SaveData(str(tmp_path / "points.lodparticles"), at_sea(tmp_path))
    points = simple.OpenDataFile(str(tmp_path / "points.lodparticles"))
    with error("several points of one particle"):
        simple.SaveData(str(tmp_path / "paths.nc"), points)
    assert not (tmp_path / "paths.nc").exists()
