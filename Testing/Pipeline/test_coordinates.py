"""A NetCDF file's coordinates and components are found as CF says, or asked for by name."""

import numpy as np
import pytest
from harness import error, warning
from inputs import set_properties, stored
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary, write_netcdf
from paraview import simple

DAY = 86400
DEGREES = DAY / (6371e3 * np.pi / 180)  # In a day at 1 m/s, along the equator.
LON, LAT = np.arange(11.0), np.arange(-3.0, 4)
EAST, NORTH = {"units": "degrees_east"}, {"units": "degrees_north"}
TIME = {"time": ("time", [0.0, 24], {"units": "hours since 2020-01-01"})}
GLOBE = {**TIME, "lon": ("lon", LON, EAST), "lat": ("lat", LAT, NORTH)}


def component(value, dimensions="time lat lon", **attributes):
    shape = (2, 3, 7, 11) if len(dimensions.split()) == 4 else (2, 7, 11)
    return dimensions, np.full(shape, float(value)), {"units": "m/s", **attributes}


def wind(dimensions="time lat lon", **attributes):
    return {name: component(name == "u", dimensions, **attributes) for name in "uv"}


def opened(folder, *fields, **properties):
    files = [write_netcdf(folder / f"{at}.nc", field) for at, field in enumerate(fields)]
    return in_place(*files, **properties)


def assert_moves(flow, seed, by):
    moved = pathlines(flow, [seed]).ends["points"][0] - seed
    assert moved == pytest.approx(by, rel=1e-3, abs=1e-9)


def assert_asks_for(reader, *parts):
    """It can be viewed, and says why it cannot be traced."""
    shown = image(pieces(reader))
    assert "u" in shown and "Velocity" not in shown and parts[-1] in summary(reader)
    with error(*parts):
        assert_empty(simple.SluicePathlines(Input=reader))


PLANES = np.meshgrid(LON, LAT)
LINES = {"a": ("m", LON, EAST), "b": ("n", LAT, NORTH)}
CURVES = {"a": ("n m", PLANES[0], EAST), "b": ("n m", PLANES[1], NORTH)}
NUMBERS = {"m": ("m", np.arange(11), {}), "n": ("n", np.arange(7), {})}
AUXILIARY = {
    "lines": [TIME | LINES | wind("time n m", coordinates="a b")],
    "lines beside numbers": [TIME | LINES | NUMBERS | wind("time n m", coordinates="b a")],
    "lines that nothing names": [TIME | LINES | wind("time n m")],
    "planes that nothing names": [TIME | CURVES | wind("time n m")],
    "planes in a grid file": [TIME | wind("time n m", coordinates="a b"), CURVES],
    "a time": [
        {"lon": GLOBE["lon"], "lat": GLOBE["lat"], "when": ("record", *TIME["time"][1:])}
        | wind("record lat lon", coordinates="when")
    ],
    "other spellings": [
        {
            {"u": "eastward_current", "v": "northward_current"}.get(name, name): (
                dimensions,
                values,
                {"Unit": attributes["units"].split("_")[0]},
            )
            for name, (dimensions, values, attributes) in (GLOBE | wind()).items()
        }
    ],
}


@pytest.mark.parametrize("way", AUXILIARY)
def test_coordinates_that_the_files_have_are_used(tmp_path, way):
    assert_moves(opened(tmp_path, *AUXILIARY[way]), [5, 0, 0], [DEGREES, 0, 0])


def bare(dimensions, **values):
    return {name: (dimensions, value, {}) for name, value in values.items()}


@pytest.mark.parametrize(
    "coordinates, remedy, by",
    [
        (
            bare("j i", ALON=PLANES[0], ALAT=PLANES[1]),
            {"CoordinateVariables": ["ALON", "ALAT"]},
            DEGREES,
        ),
        (
            bare("i", p=LON) | bare("j", q=LAT),
            {"CoordinateVariables": ["p", "q"], "Units": ["p", "100 km", "q", "100 km"]},
            0.864,
        ),
        (
            {
                "p": ("j i", PLANES[0] + PLANES[1], {"units": "100 km"}),
                "q": ("j i", PLANES[1], {"units": "100 km"}),
            },
            {"CoordinateVariables": ["p", "q"]},
            0.864,
        ),
        (
            {},
            {"Spacing": [20, 20, 1], "Origin": [0, -60, 0], "Units": ["i", "km", "j", "km"]},
            86.4,
        ),
        (
            bare("i", i=LON) | bare("j", j=LAT),
            {"Units": ["i", "degrees_east", "j", "degrees_north"]},
            DEGREES,
        ),
    ],
)
@pytest.mark.ranks
def test_nothing_is_traced_on_indices(tmp_path, coordinates, remedy, by):
    reader = opened(tmp_path, TIME | coordinates | wind("time j i"))
    assert_asks_for(reader, '"i"', "CoordinateVariables")
    set_properties(reader, remedy)
    assert_moves(reader, [5, 0, 0], [by, 0, 0])


def test_what_cannot_be_traced_can_be_stored(tmp_path):
    store = stored(tmp_path / "a.blocklets", opened(tmp_path, TIME | wind("time j i")))
    assert (image(pieces(store))["u"] == 1).all()
    assert "CoordinateVariables" in pieces(store)[0]["field"]["SluiceUntraceable"][0]


@pytest.mark.parametrize("names", [["lon"], ["lon", "absent"], ["lon", "lon"], ["lon", "other"]])
def test_coordinate_variables_that_do_not_fit_are_an_error(tmp_path, names):
    with error("CoordinateVariables"):
        field = GLOBE | wind() | bare("elsewhere", other=LAT)
        assert_empty(opened(tmp_path, field, CoordinateVariables=names))


def test_axes_are_not_guessed_from_their_order(tmp_path):
    field = TIME | {"p": ("p", LON, {"units": "100 km"}), "q": ("q", LAT, {"units": "100 km"})}
    field |= {name: ("time p q", v.swapaxes(1, 2), a) for name, (_, v, a) in wind().items()}
    reader = opened(tmp_path, field)
    assert_asks_for(reader, '"p"', "AxisOrder")
    reader.AxisOrder = "txy"
    assert_moves(reader, [5, 0, 0], [0.864, 0, 0])


def test_a_velocity_on_the_globe_needs_units(tmp_path):
    reader = opened(tmp_path, GLOBE | wind(units=""))
    assert_asks_for(reader, '"u"', "no units", "Set Units")
    reader.Units = ["u", "km/s", "v", "km/s"]
    assert image(pieces(reader))["Velocity"][..., 0] == pytest.approx(1000)


def test_a_mesh_is_not_taken_for_a_grid(tmp_path):
    field = {"lon": ("cell", LON, EAST), "lat": ("cell", LON, NORTH)}
    field |= {name: ("time cell", np.ones((2, 11)), {"coordinates": "lon lat"}) for name in "uv"}
    with error('"u"', "unstructured"):
        assert_empty(opened(tmp_path, TIME | field))


@pytest.mark.parametrize(
    "lon, seed, speed, end",
    [
        (np.r_[-180:-99, 120:180], -110, 100, -100),
        (np.r_[-180:-99, 120:181], 170, 20, -190 + 20 * DEGREES),
        (np.r_[0:31, 330:360], -5, 10, -5 + 10 * DEGREES),
        (np.r_[359:329:-1, 30:-1:-1], 355, 10, 355 + 10 * DEGREES),
        (np.r_[170:180, -180:-170], 175, 10, 175 + 10 * DEGREES),
    ],
)
@pytest.mark.ranks
def test_a_region_across_the_seam_of_its_longitudes_is_one_piece(tmp_path, lon, seed, speed, end):
    field = GLOBE | {"lon": ("lon", lon * 1.0, EAST)}
    ones = np.ones((2, 7, len(lon)))
    for name, values in {"u": speed * ones, "v": 0 * ones, "east": lon % 360 * ones}.items():
        field[name] = ("time lat lon", values, {"units": "m/s"})
    reader = opened(tmp_path, field)
    assert pathlines(reader, [[seed, 0, 0]]).ends["points"][0, 0] == pytest.approx(end, abs=5e-3)
    east = image(pieces(reader))["east"][0, 0]
    assert len(east) == len(set(lon % 360)) and set(np.diff(east) % 360) in ({1}, {359})
    probed = pathlines(reader, [[seed, 0, 0]], SampleArrays=["east"])
    assert probed.curves[0]["east"][0] == pytest.approx(seed % 360)


def test_two_regions_are_not_joined_through_the_gap_between_them(tmp_path):
    field = GLOBE | wind() | {"lon": ("lon", np.r_[0:5, 100:106] * 1.0, EAST)}
    assert_asks_for(opened(tmp_path, field), "gap from 4 to 100")


@pytest.mark.parametrize(
    "names, by_scalar",
    [
        (
            [
                "eastward_wind_at_10_m",
                "eastward_wind_at_100_m",
                "northward_wind_at_100_m",
                "northward_wind_at_10_m",
            ],
            False,
        ),
        (["a", "b", "c", "d"], True),
    ],
)
def test_components_are_paired_at_one_height(tmp_path, names, by_scalar):
    field = GLOBE | {f"h{at}": ("", at * 1.0, {"standard_name": "height"}) for at in (10, 100)}
    for name, way, at in zip(
        names, ["east", "east", "north", "north"], [10, 100, 100, 10], strict=True
    ):
        scalar = f"h{at}" if by_scalar else ""
        field[name] = component(at, standard_name=f"{way}ward_wind", coordinates=scalar)
    with warning(names[1], names[2], "VectorComponents"):
        assert (image(pieces(opened(tmp_path, field)))["Velocity"][..., :2] == 10).all()


def on_level(name, level, units="hPa"):
    _, values, attributes = component(name == "u")
    variable = ("time lev lat lon", values[:, None], attributes)
    return GLOBE | {"lev": ("lev", [level], {"units": units}), name: variable}


def test_components_at_two_levels_are_an_error(tmp_path):
    with error("850 hPa", "200 hPa", "VectorComponents"):
        assert_empty(opened(tmp_path, on_level("u", 850.0), on_level("v", 200.0)))
    (tmp_path / "same").mkdir()
    reader = opened(tmp_path / "same", on_level("u", 850.0), on_level("v", 85000.0, "Pa"))
    assert_moves(reader, [5, 0, -850], [DEGREES, 0, 0])


LEVELS = "time lev lat lon"
OMEGA = {"omega": component(-0.1, LEVELS, units="Pa/s")}
W = {"w": component(0.01, LEVELS)}


def levels(values, **attributes):
    return GLOBE | wind(LEVELS) | {"lev": ("lev", np.array(values, float), attributes)}


@pytest.mark.parametrize("positive", [{}, {"positive": "up"}, {"positive": "down"}])
def test_air_that_rises_goes_to_lower_pressure(tmp_path, positive):
    reader = opened(tmp_path, levels([1000, 700, 400], units="hPa", **positive) | W | OMEGA)
    assert_moves(reader, [5, 0, -700], [DEGREES, 0, 86.4])
    assert pieces(reader)[0]["field"]["SluiceZIsPressure"] == [1]


@pytest.mark.parametrize(
    "field, z",
    [
        (levels([1000, 700, 400], units="hPa"), -700),
        (levels([1, 2, 3], standard_name="model_level_number"), 2),
        (levels([300, 320, 340], units="K", axis="Z"), 320),
        (GLOBE | wind(LEVELS), 1),
    ],
)
def test_a_third_component_that_does_not_suit_z_is_not_dropped_unasked(tmp_path, field, z):
    reader = opened(tmp_path, field | W)
    assert_asks_for(reader, '"w"', '"lev"', "VectorComponents")
    reader.VectorComponents = ["u", "v"]
    assert_moves(reader, [5, 0, z], [DEGREES, 0, 0])
    assert pieces(reader)[0]["field"]["SluiceZIsPressure"] == [1]


@pytest.mark.parametrize("numbers", [[1, 2, 3], [2, 3, 4]])
def test_hybrid_coefficients_may_have_a_dimension_of_their_own(tmp_path, numbers):
    a, b = np.array([[5e3, 4e3, 3e3, 0], [0.1, 0.4, 0.7, 1]])[:, : numbers[-1]]
    terms = "ap: hyam b: hybm ps: aps"
    field = levels(numbers, standard_name="hybrid_sigma_pressure", formula_terms=terms) | OMEGA
    field |= bare("nhym", hyam=a, hybm=b) | {"aps": component(1e5, units="Pa")}
    reader = opened(tmp_path, field)
    assert image(pieces(reader))["air_pressure"][:, 0, 0] == pytest.approx((a + b * 1e5)[-3:])
    assert_moves(reader, [5, 0, 60000], [DEGREES, 0, -8640])


HEIGHTS = np.array([20.0, 500, 2000])
HYBRID = {
    "standard_name": "atmosphere_hybrid_height_coordinate",
    "formula_terms": "a: z b: b orog: ground",
}


@pytest.mark.parametrize(
    "auxiliary, lowest",
    [
        ({"z": ("lev", HEIGHTS, {"units": "m"})}, 20),
        (
            {
                "z": ("lev", HEIGHTS, {"units": "m", **HYBRID}),
                "b": ("lev", [1, 0.5, 0], {}),
                "ground": ("lat lon", np.full((7, 11), 100.0), {"units": "m"}),
            },
            120,
        ),
        (
            {
                "z": (
                    LEVELS,
                    np.zeros((2, 3, 7, 11)) + HEIGHTS[:, None, None] / 1e3,
                    {"units": "km"},
                )
            },
            20,
        ),
    ],
)
def test_model_levels_get_their_heights_from_an_auxiliary_coordinate(tmp_path, auxiliary, lowest):
    field = levels([1, 2, 3], axis="Z") | wind(LEVELS, coordinates="z") | W | auxiliary
    reader = opened(tmp_path, field)
    assert min(p["bounds"][4] for p in pieces(reader) if p["count"]) == pytest.approx(lowest)
    assert_moves(reader, [5, 0, 300], [DEGREES, 0, 864])


@pytest.mark.parametrize(
    "values, attributes, moves",
    [
        ([0.494, 1.5, 3], {"positive": "down"}, True),
        ([-25, -85, -170], {"standard_name": "depth", "positive": "down"}, True),
        ([1000, 1100, 1200], {"positive": "down"}, False),
        ([2, 10, 100], {"positive": "up"}, False),
    ],
)
def test_only_a_sea_reaches_from_its_top_level_to_zero(tmp_path, values, attributes, moves):
    reader = opened(tmp_path, levels(values, units="m", **attributes))
    seeds = [[5, 0, 0], [5, 0, np.mean(pieces(reader)[0]["bounds"][4:])]]
    for flow in (reader, simple.PassThrough(Input=reader)):
        moved = pathlines(flow, seeds).ends["points"][:, 0] - 5
        assert moved == pytest.approx([DEGREES * moves, DEGREES], 1e-3)
