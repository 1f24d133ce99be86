"""Files in place are at the times that they mean, in units as people write them."""

from pathlib import Path

import h5py
import numpy as np
import pytest
from harness import error, real_data, warning
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary, write_bov, write_netcdf
from paraview import simple

DEGREES_A_DAY = np.degrees(86400 / 6371000)
JULIAN = "days since -4713-01-01 12:00:00"
HOURS = "hours since 2020-01-01"


def winds(path, times, dimension="time", speeds=None, units="m s-1", coordinates=""):
    """`times` has the time variables. There is a step for each of `speeds`, toward the east."""
    if speeds is None:
        speeds = np.ones(max([np.size(values) for _, values, _ in times.values()] or [2]))
    u = np.multiply.outer(np.float32(speeds), np.ones((5, 9), "f4"))
    attributes = {"units": units, "coordinates": coordinates}
    field = {
        **times,
        "lat": ("lat", np.arange(-2.0, 3), {"units": "degrees_north"}),
        "lon": ("lon", np.arange(9.0), {"units": "degrees_east"}),
        "u": (f"{dimension} lat lon", u, attributes),
        "v": (f"{dimension} lat lon", 0 * u, attributes),
    }
    return write_netcdf(path, field)


def time(values, units, **attributes):
    return {"time": ("time", np.float64(values), {"units": units, **attributes})}


def assert_moves_for_a_day(reader):
    end = pathlines(reader, [[1, 0, 0]]).ends["points"][0]
    assert end[0] - 1 == pytest.approx(DEGREES_A_DAY, 1e-3)


ICON = "day as %Y%m%d.%f"
A_DAY_APART = {
    "Julian days": [
        time([2458850], JULIAN),
        time([1], "days since 2020-01-01 12:00:00"),
    ],
    "proleptic Julian days": [
        time([2458850], "days since -4713-11-24T12:00:00Z", calendar="proleptic_gregorian"),
        time([36], HOURS),
    ],
    "modified Julian days": [time([58849], "MJD"), time([24], "HOURS SINCE 2020/01/01_00:00")],
    "dates": [time([20200131], ICON), time([20200201], ICON)],
    "dates over a leap day": [time([20200229.5, 20200301.5], ICON)],
    "dates with no leap day": [time([20200228.25, 20200301.25], ICON, calendar="noleap")],
    "dates and hours": [time([2019123118], "YYYYMMDDHH"), time([18], HOURS)],
    "months of thirty days": [time([0, 1 / 30], "months since 1-1-1", calendar="360_day")],
}


@pytest.mark.parametrize("way", A_DAY_APART)
def test_steps_a_day_apart_however_their_times_are_written(tmp_path, way):
    files = [winds(tmp_path / f"{n}.nc", times) for n, times in enumerate(A_DAY_APART[way])]
    assert_moves_for_a_day(in_place(*files[::-1]))


def forecast(dimension, start, period=None, valid=None):
    """A number is a scalar coordinate, and a list lies along the dimension."""
    named = {
        "time": (start, HOURS, "forecast_reference_time"),
        "step": (period, "minutes", "forecast_period"),
        "valid_time": (valid, HOURS, "time"),
    }
    return {
        name: (dimension * np.ndim(values), np.float64(values), {"units": u, "standard_name": s})
        for name, (values, u, s) in named.items()
        if values is not None
    }


@pytest.mark.parametrize(
    "dimension, files",
    [
        ("time", [{"start": [0, 12], "valid": [0, 24]}]),
        ("time", [{"start": [0, 12], "period": [0, 720]}]),
        ("step", [{"start": 6, "period": [0, 1440]}]),
        ("step", [{"start": 0, "period": [360]}, {"start": 12, "period": [1080]}]),
        ("time", [{"start": [0], "period": 0}, {"start": [0], "period": 1440}]),
    ],
)
@pytest.mark.parametrize("are_named", [True, False])
def test_a_forecast_is_at_the_time_that_it_is_valid(tmp_path, dimension, files, are_named):
    paths = []
    for number, given in enumerate(files):
        times = forecast(dimension, **given)
        named = " ".join(times) if are_named else ""
        paths.append(winds(tmp_path / f"{number}.nc", times, dimension, coordinates=named))
    assert_moves_for_a_day(in_place(*paths))


@pytest.mark.parametrize("times", [{"time": ("time", [0.0, 1], {})}, {}])
def test_times_of_no_unit_are_not_taken_for_seconds(tmp_path, times):
    file = winds(tmp_path / "a.nc", times)
    with error("Units"):
        assert_empty(simple.SluicePathlines(Input=in_place(file, Times=[0, 1])))
    assert_moves_for_a_day(in_place(file, Times=[0, 1], Units=["time", "days"]))


@pytest.mark.parametrize(
    "files, parts",
    [
        ([time([20201301], ICON)], ["20201301", "no date"]),
        ([time([0, 1], "model steps")], ['"time"', "model steps", "Units"]),
        ([time([0], HOURS), time([1], HOURS, calendar="noleap")], ["noleap", "Times"]),
        ([time([0], HOURS), time([1], "hours")], ["cannot be compared", "Times"]),
        ([time([0, 6], HOURS), time([0, 0.25], "days since 2020-1-1")], ["both in", "Times"]),
    ],
)
def test_times_that_cannot_be_placed_are_an_error(tmp_path, files, parts):
    with error(*parts):
        assert_empty(in_place(*(winds(tmp_path / f"{n}.nc", t) for n, t in enumerate(files))))


@pytest.mark.parametrize(
    "units, in_si",
    [("m s^{-1}", 1), ("M/S", 1), ("ms-1", 1), ("kn", 1852 / 3600), ("mph", 0.44704)],
)
def test_speeds_as_people_spell_them(tmp_path, units, in_si):
    file = winds(tmp_path / "a.nc", time([0, 24], HOURS), speeds=[1 / in_si] * 2, units=units)
    assert_moves_for_a_day(in_place(file))


@pytest.mark.parametrize("order", [1, -1])
def test_a_restart_has_the_times_that_it_repeats(tmp_path, order):
    files = [
        winds(tmp_path / "run.nc", time([0, 8, 16], HOURS), speeds=[1, 7, 9]),
        winds(tmp_path / "again.nc", time(2458849.5 + np.arange(1, 4) / 3, JULIAN)),
    ]
    assert_moves_for_a_day(in_place(*files[::order]))


def along_x(speed):
    return np.broadcast_to(np.float32([speed, 0, 0]), (3, 3, 3, 3))


def test_a_restart_of_files_with_one_step_each(tmp_path):
    def run(name, speeds):
        return [
            write_bov(tmp_path / f"{name}{t}.bov", along_x(speed), TIME=t)
            for t, speed in speeds.items()
        ]

    first, second = run("a", {0: 0.25, 1: 9, 2: 9}), run("b", {1: 0.25, 2: 0.25, 3: 0.25})
    for files in (first + second, second + first):
        assert pathlines(in_place(*files), [[0, 0, 0]]).ends["points"][0, 0] == pytest.approx(0.75)
    with error("both in"):
        assert_empty(in_place(*first, *run("c", {0: 1, 1: 1, 2: 1})))


def test_numbered_files_are_in_the_order_of_their_numbers(tmp_path):
    for n in range(12):
        write_bov(tmp_path / f"u_{n}.bov", along_x(n), BRICK_SIZE="20 1 1")
    files = sorted(tmp_path.glob("*.bov"))
    with warning("no times"):
        guessed = in_place(*files)
        summary(guessed)
    for reader in (guessed, in_place(*files, Times=range(12))):
        end = pathlines(reader, [[0, 0, 0]], Duration=5).ends["points"][0]
        assert end[0] == pytest.approx(12.5, 1e-3)
    chosen = in_place(*(tmp_path / f"u_{n}.bov" for n in (3, 2)), Times=[0, 1])
    assert image(pieces(chosen, 0))["Velocity"].max() == 3


def test_numbers_in_names_may_have_decimals(tmp_path):
    times = ["10", "0.5", "0.25", "1e-05", "2.0"]
    files = [write_bov(tmp_path / f"t{t}.bov", along_x(float(t))) for t in times]
    with warning("no times"):
        reader = in_place(*files)
        found = [image(pieces(reader, step))["Velocity"].max() for step in range(5)]
    assert found == pytest.approx(sorted(map(float, times)))


def test_plain_hdf5_is_at_the_times_that_it_gives(tmp_path):
    for name, when in (("a", 0.5), ("b", 0.125)):
        with h5py.File(tmp_path / f"{name}.h5", "w") as file:
            file["Velocity"], file.attrs["Time"] = along_x(2), when
    reader = in_place(tmp_path / "a.h5", tmp_path / "b.h5")
    assert pathlines(reader, [[0, 0, 0]]).ends["points"][0, 0] == pytest.approx(0.75)


def test_real_currents_whose_attribute_is_called_unit():
    reader = in_place(*sorted(Path(real_data("models/globcurrent")).glob("*.nc")))
    assert "days since 1900-1-1" in summary(reader)
    end = pathlines(reader, [[25, -35.5, 0]]).ends["points"][0]
    assert np.hypot(end[0] - 25, end[1] + 35.5) > 0.5
