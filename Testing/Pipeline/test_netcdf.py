"""NetCDF files mean what the CF conventions say, however they were saved."""

import numpy as np
import pytest
from harness import error
from inputs import set_properties, stored
from outputs import assert_empty, image, pathlines, pieces
from own_files import in_place, summary, write_netcdf
from paraview import simple
from processes import run_script

HOURS = "hours since 2000-01-01 00:00:00"
SEEDS = [[11, 41, -30], [12.5, 42, -60]]


def ocean():
    """Values are multiples of 1/1024, which packing keeps exactly."""
    t, z, y, x = np.mgrid[0:4, 0:5, 0:9, 0:11]
    speed = {"units": "m s-1"}
    return {
        "time": ("time", [0.0, 6, 12, 18], {"units": HOURS}),
        "depth": ("depth", [0.0, 20, 50, 90, 150], {"units": "m", "positive": "down"}),
        "lat": ("lat", 40 + np.arange(9) / 2, {"units": "degrees_north"}),
        "lon": ("lon", 10 + np.arange(11) / 2, {"units": "degrees_east"}),
        "u": ("time depth lat lon", (300 + 40 * y + 50 * t - 20 * z) / 1024, speed),
        "v": ("time depth lat lon", (500 - 30 * x) / 1024, speed),
        "w": ("time depth lat lon", (x % 2 * 0 + 1) / 4096, speed),
    }


def changed(change, names="uvw", field=None):
    field = field or ocean()
    return {**field, **{name: change(*field[name]) for name in names}}


def renamed(field, **names):
    return {
        names.get(name, name): (" ".join(names.get(d, d) for d in dims.split()), values, attributes)
        for name, (dims, values, attributes) in field.items()
    }


def steps(chosen, units=HOURS, times=None):
    field = changed(lambda d, v, a: (d, np.asarray(v)[chosen], a), ["u", "v", "w", "time"])
    return {**field, "time": ("time", times or field["time"][1], {"units": units})}


def with_standard_names():
    field = ocean()
    for name, way in zip("uvw", ["eastward", "northward", "upward"], strict=True):
        field[name] = (
            *field[name][:2],
            {"units": "meter second-1", "standard_name": f"{way}_sea_water_velocity"},
        )
    return renamed(field, u="c", v="b", w="a", lon="one", lat="two", depth="three", time="four")


WAYS = {
    "floats": lambda: [changed(lambda d, v, a: (d, np.float32(v), a), ocean())],
    "transposed": lambda: [
        changed(lambda d, v, a: ("lon time lat depth", v.transpose(3, 0, 2, 1), a))
    ],
    "descending": lambda: [
        changed(
            lambda d, v, a: (d, v[::-1], a), ["lat"], changed(lambda d, v, a: (d, v[:, :, ::-1], a))
        )
    ],
    "heights": lambda: [
        changed(lambda d, v, a: (d, -np.array(v), {"units": "m", "positive": "up"}), ["depth"])
    ],
    "downward w": lambda: [changed(lambda d, v, a: (d, -v, {**a, "positive": "down"}), "w")],
    "packed": lambda: [
        changed(
            lambda d, v, a: (
                d,
                np.int16(v * 4096 - 4096),
                {**a, "scale_factor": 1 / 4096, "add_offset": 1.0},
            )
        )
    ],
    "cm/s": lambda: [changed(lambda d, v, a: (d, v * 100, {"units": "CM/S"}))],
    "standard names": lambda: [with_standard_names()],
    "days": lambda: [steps(slice(None), "days since 1999-12-31T00:00:00Z", [1, 1.25, 1.5, 1.75])],
    "components apart": lambda: [
        {k: v for k, v in ocean().items() if k not in others} for others in ("uv", "vw", "uw")
    ],
    "shuffled series": lambda: [
        steps([3], "minutes since 2000-1-1 20:00 +02:00", [0.0]),
        steps([0]),
        steps([2, 1], "seconds since 1999-12-31", [129600.0, 108000.0]),
    ],
}


@pytest.fixture
def wanted(tmp_path):
    traced = pathlines(in_place(write_netcdf(tmp_path / "plain.nc", ocean())), SEEDS).ends["points"]
    assert traced[:, 2] == pytest.approx(np.array([-30, -60]) + 18 * 3600 / 4096)
    assert traced[0, 1] - 41 == pytest.approx(0.42 * 18 * 3600 / 111195, 0.03)
    return traced


@pytest.mark.parametrize("way", WAYS)
def test_one_field_saved_in_many_ways_gives_one_answer(tmp_path, wanted, way):
    files = [write_netcdf(tmp_path / f"{n}.nc", field) for n, field in enumerate(WAYS[way]())]
    np.testing.assert_allclose(pathlines(in_place(*files), SEEDS).ends["points"], wanted, 1e-9)


@pytest.mark.parametrize(
    "storage",
    [
        {"kind": "NETCDF3_CLASSIC"},
        {"kind": "NETCDF3_64BIT_DATA"},
        {"kind": "NETCDF4_CLASSIC", "zlib": True, "chunksizes": (3, 2, 4, 5)},
    ],
)
def test_and_in_any_storage_whose_truncation_is_noticed(tmp_path, wanted, storage):
    file = write_netcdf(tmp_path / "file.nc", ocean(), **storage)
    assert (pathlines(in_place(file), SEEDS).ends["points"] == wanted).all()
    file.write_bytes(file.read_bytes()[:-8])
    with error("file.nc"):
        assert_empty(in_place(file))


def test_axes_in_kilometres_and_depths_in_metres(tmp_path):
    field = renamed(changed(lambda d, v, a: (d, v * 0 + 0.25, a), "uv"), lon="x", lat="y")
    field = changed(lambda d, v, a: (d, 50 * v, {"units": "km"}), "xy", field)
    reader = in_place(write_netcdf(tmp_path / "km.nc", field))
    for flow in (
        reader,
        simple.PassThrough(Input=reader),
        stored(tmp_path / "km.blocklets", reader),
    ):
        end = pathlines(flow, [[550, 2050, -30]]).ends["points"][0]
        assert end == pytest.approx([566.2, 2066.2, -30 + 18 * 3600 / 4096])


@pytest.mark.parametrize(
    "kind, attributes",
    [
        ("i2", {"_FillValue": np.int16(-7), "scale_factor": np.float32(0.5)}),
        ("f4", {"missing_value": np.float32([-7, 3e30])}),
        ("i2", {"valid_range": np.int16([0, 9]), "scale_factor": 0.5}),
        ("i2", {"valid_range": [-1.0, 2.0], "scale_factor": 0.25}),
        ("f8", {"valid_min": 0.0}),
        ("i1", {"_Unsigned": "true", "_FillValue": np.int8(-7)}),
    ],
)
def test_land_is_masked_however_it_is_marked(tmp_path, kind, attributes):
    def land(dims, values, old):
        stored_values = np.where(np.indices(values.shape)[3] > 4, -7, 2).astype(kind)
        return dims, stored_values, {**old, **attributes}

    field = changed(land, "u", changed(lambda d, v, a: (d, v * 0, a), "vw"))
    reader = in_place(write_netcdf(tmp_path / "land.nc", field))
    u = image(pieces(reader))["u"]
    assert (
        np.isnan(u[..., 5:]).all() and (u[..., :5] == 2 * attributes.get("scale_factor", 1)).all()
    )
    ends = pathlines(reader, [[12, 41, -30]]).ends
    assert ends["ReasonForTermination"][0] == 9 and ends["points"][0, 0] == pytest.approx(
        12.25, abs=1e-3
    )


S, C = np.linspace(-1, 0, 5), -(np.linspace(1, 0, 5) ** 2)
G1 = 10 * S + 90 * C
FORMULAS = {
    "ocean_s_coordinate_g1": ("s: s C: C eta: zeta depth: h depth_c: hc", G1 + 2 * (1 + G1 / 100)),
    "ocean_s_coordinate_g2": (
        "s: s C: C eta: zeta depth: h depth_c: hc",
        2 + 102 * (10 * S + 100 * C) / 110,
    ),
    "ocean_s_coordinate": (
        "s: s eta: zeta depth: h a: hc depth_c: hc",
        2 * (1 + S) + 10 * S + 90 * np.sinh(10 * S) / np.sinh(10),
    ),
    "ocean_sigma_coordinate": ("sigma: s eta: zeta depth: h", 2 + 102 * S),
    "atmosphere_hybrid_sigma_pressure_coordinate": (
        "a: C b: s ps: ps p0: hc",
        -10 * np.linspace(1, 0, 5) ** 2 + 1e5 * S,
    ),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_levels_are_computed_from_formula_terms(tmp_path, name):
    terms, heights = FORMULAS[name]
    is_air = name.startswith("atm")
    field = renamed(ocean(), depth="s") | {
        "s": ("s", S, {"standard_name": name, "formula_terms": terms}),
        "C": ("s", C, {}),
        "hc": ("", 10.0, {}),
        "zeta": ("time lat lon", np.full((4, 9, 11), 2.0), {"units": "m"}),
        "ps": ("time lat lon", np.full((4, 9, 11), 1000.0), {"units": "hPa"}),
        "h": ("lat lon", np.full((9, 11), 0.1), {"units": "km"}),
    }
    field["w"] = (*field["w"][:2], {"units": "Pa s**-1" if is_air else "m/s"})
    reader = in_place(write_netcdf(tmp_path / "levels.nc", field))
    np.testing.assert_allclose(pieces(reader)[0]["points"][:: 9 * 11, 2], heights, atol=1e-9)
    seeds = [[11, 41, -50]]
    traced = pathlines(reader, seeds)
    assert traced.ends["points"][0, 2] == pytest.approx(-50 + 18 * 3600 / 4096)
    traced.assert_identical(pathlines(stored(tmp_path / "levels.blocklets", reader), seeds))


def curvilinear(standard):
    field = renamed(ocean(), lon="i", lat="j")
    lon, lat = np.meshgrid(field.pop("i")[1], field.pop("j")[1])
    field |= {
        "nav_lon": ("j i", lon, {"units": "degrees_east"}),
        "nav_lat": ("j i", lat, {"units": "degrees_north"}),
    }
    for name, way in zip("uv", standard, strict=True):
        field[name] = (
            *field[name][:2],
            {"units": "m/s", "coordinates": "nav_lon nav_lat", "standard_name": way},
        )
    return field


@pytest.mark.parametrize("standard", ["eastward_wind northward_wind", "x_wind y_wind", " "])
def test_on_a_curvilinear_grid_that_is_not_turned_all_components_mean_the_same(
    tmp_path, wanted, standard
):
    file = write_netcdf(tmp_path / "a.nc", curvilinear(standard.split(" ")))
    np.testing.assert_allclose(pathlines(in_place(file), SEEDS).ends["points"], wanted, 1e-6)


@pytest.mark.parametrize(
    "field, parts, remedy",
    [
        (
            changed(lambda d, v, a: (d, v, {"units": "furlongs"}), "v"),
            ['"v"', "furlongs", "Units"],
            {"Units": ["v", "m/s"]},
        ),
        (
            steps(slice(None), "months since 2000-01-01"),
            ['"time"', "months", "Units"],
            {"Units": ["time", "1 hour"]},
        ),
        (
            changed(lambda d, v, a: ("member " + d, [v * 0, v], a)),
            ['"u"', '"member"', "FixedIndices"],
            {"FixedIndices": ["member", "1"]},
        ),
        (
            {
                **ocean(),
                "v": ("time depth lat_v lon", ocean()["v"][1][:, :, 1:], {}),
                "centred": ocean()["v"],
            },
            ['"v"', "not on the grid", "VectorComponents"],
            {"VectorComponents": ["u", "centred", "w"]},
        ),
        (
            steps(slice(None), times=[0.0, 0, 0, 0]),
            ['"u"', "time 0", "Times"],
            {"Times": [0, 6, 12, 18]},
        ),
    ],
)
def test_what_cannot_be_interpreted_names_the_variable_and_the_property(
    tmp_path, wanted, field, parts, remedy
):
    with error(*parts):
        reader = in_place(write_netcdf(tmp_path / "odd.nc", field))
        assert_empty(reader)
    set_properties(reader, remedy)
    np.testing.assert_allclose(pathlines(reader, SEEDS).ends["points"], wanted, 1e-9)


def test_the_summary_says_what_was_understood(tmp_path):
    said = summary(in_place(write_netcdf(tmp_path / "a.nc", ocean())))
    for part in (
        "It is in m/s",
        f"from 0 to 18 {HOURS}",
        'z is minus "depth", in m',
        "Velocity (float64 x 3)",
    ):
        assert part in said


def test_a_file_that_changes_is_not_held_open_and_gives_no_old_pages(tmp_path, wanted):
    file = write_netcdf(tmp_path / "file.nc", ocean())
    reader = in_place(file, SSDCacheDirectory=str(tmp_path / "ssd"), SSDCacheSize=8)
    before = file.read_bytes()
    assert (pathlines(reader, SEEDS).ends["points"] == wanted).all() and file.read_bytes() == before
    write_netcdf(file, changed(lambda d, v, a: (d, v * 0, a)))
    assert pathlines(reader, SEEDS).ends["points"].tolist() == SEEDS
    write_netcdf(file, changed(lambda d, v, a: (d, v * 0 + 1, a)))
    assert (image(pieces(reader, 12))["u"] == 1).all()


def test_the_libraries_print_nothing_on_reading_threads(tmp_path):
    """HDF5 keeps its setting for diagnostics by thread, and netCDF-C turns it off on one only."""
    write_netcdf(tmp_path / "ocean.nc", ocean())
    script = (
        "flow = SluiceInPlaceReader(FileName='ocean.nc')\n"
        "seeds = PointSource(Center=[11, 41, -30])\n"
        "SluicePathlines(Input=flow, SeedSource=seeds).UpdatePipeline()"
    )
    assert run_script(tmp_path, script).stderr == ""
