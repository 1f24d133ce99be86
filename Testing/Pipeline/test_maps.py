"""A wind on any map carries particles where it does on the ground."""

import numpy as np
import pytest
from harness import error
from inputs import set_properties, stored
from numpy import arctan2, cos, degrees, log, pi, radians, sin, sqrt, tan
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary, write_netcdf
from paraview import simple

R = 6371e3
WGS84 = (6378137.0, 0.00669437999014)
EAST, NORTH, SECONDS = 8.0, 3.0, 6 * 3600
TIME = ("time", [0.0, 6], {"units": "hours since 2020-01-01"})


# The maps are from Snyder's "Map Projections: A Working Manual", and take radians.
def mercator(lon, lat):
    return R * lon, R * log(tan(pi / 4 + lat / 2))


def polar(lon, lat):
    rho = R * (1 + sin(pi / 3)) * tan(pi / 4 - lat / 2)
    return rho * sin(lon + pi / 4), -rho * cos(lon + pi / 4)


def conic(lon, lat):
    n, t = sin(pi / 4), tan(3 * pi / 8)
    rho = R * cos(pi / 4) / n * (t / tan(pi / 4 + lat / 2)) ** n
    return rho * sin(n * (lon + pi / 2)) + 5e5, R * cos(pi / 4) / n - rho * cos(n * (lon + pi / 2))


def equal_area(lon, lat):
    k = R * sqrt(2 / (1 + sin(pi / 6) * sin(lat) + cos(pi / 6) * cos(lat) * cos(lon)))
    return k * cos(lat) * sin(lon), k * (cos(pi / 6) * sin(lat) - sin(pi / 6) * cos(lat) * cos(lon))


def sinusoidal(lon, lat):
    return R * lon * cos(lat), R * lat


def rotated(lon, lat):
    """In degrees about a pole at 162 W, 39.25 N."""
    tilt, lon = radians(90 - 39.25), lon - radians(18)
    x, y, z = cos(lat) * cos(lon), cos(lat) * sin(lon), sin(lat)
    x, z = cos(tilt) * x + sin(tilt) * z, cos(tilt) * z - sin(tilt) * x
    return degrees(arctan2(y, x)), degrees(np.arcsin(z))


def world_mercator(lon, lat):
    a, e = WGS84[0], sqrt(WGS84[1])
    return a * lon, a * (log(tan(pi / 4 + lat / 2)) - e * np.arctanh(e * sin(lat)))


def radii(lat, figure):
    """Of the parallel and of the meridian."""
    a, e2 = figure
    w = 1 - e2 * sin(lat) ** 2
    return a / sqrt(w) * cos(lat), a * (1 - e2) / w**1.5


def jacobian(project, lon, lat):
    h = 1e-6
    by_lon = np.subtract(project(lon + h, lat), project(lon - h, lat))
    by_lat = np.subtract(project(lon, lat + h), project(lon, lat - h))
    return np.moveaxis(np.array([by_lon, by_lat]), (0, 1), (-1, -2)) / (2 * h)


class Wind:
    """A steady wind of EAST and NORTH, on a grid around the place where its particle starts."""

    def __init__(self, project, start, figure=(R, 0), points=25, cell=2e4):
        self.project, self.start, self.figure = project, radians(start), figure
        self.is_rotated = project is rotated
        steps = (np.arange(points) - points // 2 + 0.3) * (cell / 1e5 if self.is_rotated else cell)
        self.x, self.y = (at + steps for at in project(*self.start))
        wanted = np.stack(np.meshgrid(self.x, self.y), -1)
        angles = np.zeros_like(wanted) + self.start
        for _ in range(8):
            lon, lat = np.moveaxis(angles, -1, 0)
            miss = wanted - np.stack(project(lon, lat), -1)
            angles += np.linalg.solve(jacobian(project, lon, lat), miss[..., None])[..., 0]
        self.lon, self.lat = np.moveaxis(angles, -1, 0)
        axes = np.linalg.inv(jacobian(project, self.lon, self.lat))
        axes *= np.stack(radii(self.lat, figure), -1)[..., None]
        self.axes = axes / np.linalg.norm(axes, axis=-2, keepdims=True)

    def end(self):
        at = self.start
        for _ in range(100):
            step = np.divide([EAST, NORTH], radii(at[1], self.figure)) * SECONDS / 100
            at = (
                at
                + np.divide([EAST, NORTH], radii(at[1] + step[1] / 2, self.figure)) * SECONDS / 100
            )
        return at

    def variables(self, mapping=None, lon_lat=None, along_grid=False, axes=True):
        """`lon_lat` is the type of the longitudes and latitudes, if the file is to have them."""
        field = {"time": TIME}
        for name, values, angle in (("x", self.x, "longitude"), ("y", self.y, "latitude")):
            attributes = {"standard_name": f"projection_{name}_coordinate", "units": "m"}
            if self.is_rotated:
                attributes = {"standard_name": f"grid_{angle}", "units": "degrees"}
            if axes:
                field[name] = (name, values, attributes)
        shared = {"units": "m/s"}
        if mapping:
            field["crs"], shared["grid_mapping"] = ("", 0, mapping), "crs"
        if lon_lat:
            lon = (degrees(self.lon) + 180) % 360 - 180
            field["lon"] = ("y x", lon.astype(lon_lat), {"units": "degrees_east"})
            field["lat"] = ("y x", degrees(self.lat).astype(lon_lat), {"units": "degrees_north"})
            shared["coordinates"] = "lat lon"
        wind = np.zeros((*self.lon.shape, 2, 1)) + [[EAST], [NORTH]]
        wind = np.linalg.solve(self.axes, wind) if along_grid else wind
        for at, way in enumerate(["x", "y"] if along_grid else ["eastward", "northward"]):
            values = [wind[..., at, 0]] * 2
            field["uv"[at]] = ("time y x", values, {**shared, "standard_name": f"{way}_wind"})
        return field

    def check(self, flow, on_map=True, unit=1.0):
        def place(angles):
            return np.divide(self.project(*angles), unit) if on_map else degrees(angles)

        start, end = place(self.start), place(self.end())
        traced = pathlines(flow, [[*start, 0]])
        miss = traced.ends["points"][0, :2] - end
        if not on_map:
            miss[0] = (miss[0] + 180) % 360 - 180
        assert np.linalg.norm(miss) < 1e-3 * np.linalg.norm(end - start)
        return traced


def named(name, **parameters):
    return {"grid_mapping_name": name, "earth_radius": R, **parameters}


POLAR = named(
    "polar_stereographic",
    straight_vertical_longitude_from_pole=-45.0,
    latitude_of_projection_origin=90.0,
    standard_parallel=60.0,
)
ROTATED = named(
    "rotated_latitude_longitude", grid_north_pole_longitude=-162.0, grid_north_pole_latitude=39.25
)
MERCATOR_WKT = (
    'PROJCS["m",GEOGCS["g",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],'
    'PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433]],PROJECTION["Mercator_1SP"],'
    'PARAMETER["central_meridian",0],PARAMETER["scale_factor",1],UNIT["kilometre",1000]]'
)
MAPS = {
    "mercator": (Wind(mercator, (5, 60), cell=4e4), named("mercator", standard_parallel=0.0)),
    "polar, over the date line": (Wind(polar, (179, 72)), POLAR),
    "conic": (
        Wind(conic, (-60, 55)),
        named(
            "lambert_conformal_conic",
            standard_parallel=45.0,
            longitude_of_central_meridian=-90.0,
            false_easting=5e5,
        ),
    ),
    "equal area": (
        Wind(equal_area, (50, 55)),
        named(
            "lambert_azimuthal_equal_area",
            longitude_of_projection_origin=0.0,
            latitude_of_projection_origin=30.0,
        ),
    ),
    "sinusoidal": (Wind(sinusoidal, (60, 40)), {"proj4_string": f"+proj=sinu +R={R} +units=km"}),
    "rotated": (Wind(rotated, (-25, 60)), ROTATED),
    "code": (Wind(world_mercator, (5, 10), WGS84), {"epsg_code": "EPSG:3395"}),
    "wkt": (Wind(world_mercator, (5, 70), WGS84, cell=6e4), {"crs_wkt": MERCATOR_WKT}),
}
ARCTIC = MAPS["polar, over the date line"][0]


@pytest.mark.parametrize("along_grid", [False, True])
@pytest.mark.parametrize("name", MAPS)
def test_a_grid_mapping_scales_and_turns_in_either_positions(tmp_path, name, along_grid):
    wind, mapping = MAPS[name]
    reader = in_place(write_netcdf(tmp_path / "a.nc", wind.variables(mapping, None, along_grid)))
    speeds = np.linalg.norm(wind.check(reader).curves[0]["Velocity"], axis=1)
    assert speeds == pytest.approx(np.hypot(EAST, NORTH), 1e-3)
    assert ("rotated pole" in summary(reader)) == wind.is_rotated
    reader.Positions = "LonLat"
    wind.check(reader, on_map=False)


@pytest.mark.parametrize("name", ["polar, over the date line", "equal area", "rotated", "code"])
def test_so_do_longitudes_and_latitudes_alone(tmp_path, name):
    wind = MAPS[name][0]
    reader = in_place(write_netcdf(tmp_path / "a.nc", wind.variables(lon_lat="f4")))
    wind.check(reader)
    reader.Positions = "LonLat"
    wind.check(reader, on_map=False)


def test_the_rounding_of_floats_does_not_turn_a_fine_grid(tmp_path):
    wind = Wind(polar, (150, 72), points=60, cell=50)
    reader = in_place(write_netcdf(tmp_path / "a.nc", wind.variables(lon_lat="f4")))
    wanted = np.linalg.solve(wind.axes, np.zeros((60, 60, 2, 1)) + [[EAST], [NORTH]])[..., 0]
    np.testing.assert_allclose(image(pieces(reader))["Velocity"][0, ..., :2], wanted, atol=0.004)


@pytest.mark.parametrize("positions", ["Map", "LonLat"])
@pytest.mark.ranks
def test_the_map_is_kept_in_a_store_and_behind_a_filter(tmp_path, positions):
    wind, mapping = MAPS["wkt"]
    field = wind.variables(mapping)
    field |= {axis: (axis, field[axis][1] / 1e3, {"units": "km"}) for axis in "xy"}
    reader = in_place(write_netcdf(tmp_path / "a.nc", field), Positions=positions)
    traced = wind.check(reader, positions == "Map", 1e3)
    for flow in (stored(tmp_path / "a.blocklets", reader), simple.PassThrough(Input=reader)):
        traced.assert_identical(wind.check(flow, positions == "Map", 1e3))


def test_a_grid_mapping_that_the_longitudes_contradict_is_not_used(tmp_path):
    wrong = {**POLAR, "straight_vertical_longitude_from_pole": 45.0}
    reader = in_place(write_netcdf(tmp_path / "a.nc", ARCTIC.variables(wrong, "f8")))
    ARCTIC.check(reader)
    assert "does not match" in summary(reader)


@pytest.mark.parametrize(
    "mapping",
    [
        {"grid_mapping_name": "home_made"},
        named("polar_stereographic"),
        {"proj4": "+proj=stere +lat_0=nonsense"},
        {"crs_wkt": "Amersfoort"},
    ],
)
def test_a_map_that_is_not_known_can_be_viewed_and_asks_for_its_projection(tmp_path, mapping):
    reader = in_place(write_netcdf(tmp_path / "a.nc", ARCTIC.variables(mapping)))
    assert list(image(pieces(reader))) == ["u", "v"] and "Set Projection" in summary(reader)
    with error('"crs"', "Set Projection"):
        assert_empty(simple.SluicePathlines(Input=reader))
    reader.Projection = f"+proj=stere +lat_0=90 +lat_ts=60 +lon_0=-45 +R={R}"
    ARCTIC.check(reader)


@pytest.mark.parametrize(
    "properties, parts",
    [
        ({"Positions": "LonLat"}, ["Positions", "Projection"]),
        ({"Projection": "EPSG:4326"}, ["Projection", "lengths"]),
        ({"Projection": "EPSG:1"}, ["Projection", "PROJ cannot"]),
    ],
)
def test_a_property_that_cannot_be_followed_is_an_error(tmp_path, properties, parts):
    with error(*parts):
        assert_empty(in_place(write_netcdf(tmp_path / "a.nc", ARCTIC.variables()), **properties))


def unlabelled(field):
    for name in "uv":
        del field[name][2]["standard_name"]
    return field


@pytest.mark.parametrize("directions", ["EastNorth", "GridAxes"])
@pytest.mark.parametrize("axes", [True, False])
def test_components_that_could_point_either_way_ask_which(tmp_path, directions, axes):
    field = unlabelled(ARCTIC.variables(None, "f8", directions == "GridAxes", axes))
    reader = in_place(write_netcdf(tmp_path / "a.nc", field))
    with error('"u"', "ComponentDirections"):
        assert_empty(simple.SluicePathlines(Input=reader))
    set_properties(reader, {"ComponentDirections": directions})
    ARCTIC.check(reader, on_map=axes)


@pytest.mark.parametrize("units, scale", [("radians", 1), ("degrees", 180 / pi), ("", 180 / pi)])
def test_components_along_a_grid_that_has_an_angle_are_turned(tmp_path, units, scale):
    field = unlabelled(ARCTIC.variables(None, "f8", along_grid=True, axes=False))
    angle = arctan2(ARCTIC.axes[..., 1, 0], ARCTIC.axes[..., 0, 0])
    field["angle"] = ("y x", scale * angle, {"units": units})
    ARCTIC.check(in_place(write_netcdf(tmp_path / "a.nc", field)), on_map=False)


def test_east_on_a_plane_is_given_by_its_angle(tmp_path):
    field = ARCTIC.variables() | {"angle": ("y x", np.full((25, 25), 90.0), {})}
    reader = in_place(write_netcdf(tmp_path / "a.nc", field))
    with error('"angle"', "Set Units"):
        assert_empty(simple.SluicePathlines(Input=reader))
    reader.Units = ["angle", "degrees"]
    assert image(pieces(reader))["Velocity"][0, 0, 0] == pytest.approx([NORTH, -EAST, 0])


def test_nominal_axes_give_way_to_true_longitudes_and_latitudes(tmp_path):
    field = ARCTIC.variables(None, "f8", along_grid=True)
    field["x"] = ("x", np.arange(25.0), {"units": "degrees_E", "cartesian_axis": "X"})
    field["y"] = ("y", 60 + np.arange(25.0), {"units": "degrees_N", "cartesian_axis": "Y"})
    ARCTIC.check(in_place(write_netcdf(tmp_path / "a.nc", field)), on_map=False)


@pytest.mark.parametrize("mark, points", [(np.nan, 25), (1e20, 90), (0.0, 90)])
@pytest.mark.ranks
def test_longitudes_and_latitudes_may_be_missing_over_land(tmp_path, mark, points):
    wind = Wind(polar, (179, 72), points=points)
    field = wind.variables(None, "f8", along_grid=True, axes=False)
    j, i = np.indices((points, points)) - points // 2
    land = (i > 1) | (j < -10) | (i + j > 9)
    for name in ("lon", "lat"):
        field[name][1][land] = mark
    reader = in_place(write_netcdf(tmp_path / "a.nc", field))
    traced = wind.check(reader, on_map=False)
    traced.assert_identical(wind.check(stored(tmp_path / "a.blocklets", reader), on_map=False))
    assert (np.isnan(image(pieces(reader))["Velocity"][0, ..., 0]) == land).all()
    shore = (points // 2, points // 2 + 3)
    seed = [degrees(wind.lon[shore]), degrees(wind.lat[shore]), 0]
    at_sea = [*degrees(wind.start), 0]
    assert pathlines(reader, [seed, at_sea]).ends["ReasonForTermination"].tolist() == [9, 8]
