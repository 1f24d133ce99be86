"""TimePeriod and StartDate."""

import numpy as np
import pytest
from harness import error
from inputs import seeds, source, spec
from outputs import assert_empty, pathlines, pieces
from own_files import in_place, write_netcdf
from paraview import simple

# Each period of 4 moves a particle by 0.04.
PULSE = spec(
    (5, 5, 5), "vec(0.01 * t * (t < 3) + 0.01 * (t == 3) + 0 * x, 0, 0)", times=[0, 1, 2, 3]
)


@pytest.mark.ranks
@pytest.mark.parametrize(
    ("options", "moved"),
    [
        ({}, 0.04),
        ({"Duration": 41}, 0.405),
        ({"Duration": 1, "StartOffset": 11.5}, 0.0025),
        ({"Duration": 20, "Direction": "Backward"}, -0.2),
    ],
)
def test_the_data_repeats(flow, options, moved):
    ends = pathlines(flow(PULSE), [(0.3, 0.5, 0.5)], TimePeriod=4, **options).ends
    assert ends["points"][0, 0] == pytest.approx(0.3 + moved)


def test_a_last_step_that_is_the_first_again_counts_once():
    field = spec((5, 5, 5), "vec(0.02 * (t == 1) + 0 * x, 0, 0)", times=[0, 1, 2])
    ends = pathlines(source(field), [(0.3, 0.5, 0.5)], TimePeriod=2, Duration=10).ends
    assert ends["points"][0, 0] == pytest.approx(0.4)


def test_ftle_and_streaks_go_past_the_last_step():
    strain = source(spec((5, 5, 1), "vec(0.5 - x, 0.5 - y, 0) / 10", times=[0, 1, 2]))
    ftle = simple.SluiceFTLE(Input=strain, TimePeriod=3, Duration=7, SampleDimensions=[4, 4, 1])
    np.testing.assert_allclose(pieces(ftle, 1)[0]["point"]["FTLE"], -0.1, rtol=1e-3)
    line = simple.Line(Point1=[0.1, 0.2, 0.5], Point2=[0.1, 0.3, 0.5])
    streaks = simple.SluiceStreakSurface(
        Input=source(PULSE), SeedSource=line, TimePeriod=4, Duration=8
    )
    assert pieces(streaks, 8)[0]["points"][:, 0].max() == pytest.approx(0.18)


def test_a_period_shorter_than_the_data_is_refused():
    with error("TimePeriod", "3"):
        assert_empty(
            simple.SluicePathlines(Input=source(PULSE), SeedSource=seeds([(0, 0, 0)]), TimePeriod=2)
        )


def dated(folder, calendar):
    axis = np.array([0.0, 1e6])
    speed = np.full((2, 2, 2), 1 / 86400)
    variables = {
        "time": ("time", [0.0, 100], {"units": "days since 2020-01-01", "calendar": calendar}),
        "x": ("x", axis, {"units": "m"}),
        "y": ("y", axis, {"units": "m"}),
        "u": ("time y x", speed, {"units": "m/s"}),
        "v": ("time y x", 0 * speed, {"units": "m/s"}),
    }
    return in_place(write_netcdf(folder / "dated.nc", variables))


@pytest.mark.parametrize(
    ("calendar", "date", "day"),
    [
        ("standard", "2020-03-01T06:00", 60.25),
        ("proleptic_gregorian", "2020-03-01", 60),
        ("julian", "2020-03-01 12:00:00", 60.5),
        ("noleap", "2020-03-01", 59),
        ("all_leap", "2020-03-01", 60),
        ("360_day", "2020-02-30", 59),
    ],
)
def test_a_start_date_is_in_the_files_calendar(tmp_path, calendar, date, day):
    ends = pathlines(dated(tmp_path, calendar), [(0, 5, 0)], StartDate=date).ends
    assert ends["points"][0, 0] == pytest.approx(100 - day)


@pytest.mark.parametrize("date", ["2020-02-29", "1/3/2020", "2021-01-01", "soon"])
def test_a_date_that_the_data_does_not_have_is_refused(tmp_path, date):
    tracer = simple.SluicePathlines(
        Input=dated(tmp_path, "noleap"), SeedSource=seeds([(0, 5, 0)]), StartDate=date
    )
    with error("StartDate", date):
        assert_empty(tracer)


def test_a_date_needs_dated_times():
    with error("StartDate"):
        assert_empty(
            simple.SluicePathlines(
                Input=source(PULSE), SeedSource=seeds([(0, 0, 0)]), StartDate="2020-01-01"
            )
        )
