"""The calculator gives ParaView's values, page by page, to every consumer."""

import numpy as np
import paged
import pytest
from cuts import FIELDS, leaves, points_of, source_of
from grids import SPIRAL, central, reasons, spiral
from harness import error
from inputs import scattered, seeds, source, spec, stored
from mesh_inputs import mesh
from outputs import assert_empty, image, joined, pathlines, pieces, result, streamlines
from own_files import in_place, write_netcdf
from paraview import simple
from pytest import approx

FUNCTIONS = [
    "U - cross(2*kHat, coords)",
    "U / (2 + f)",
    "-f^2 + 2^-U_X - dot(U, cross(U, coords)) / mag(U) * 0.3",
    "norm(U) * sqrt(f) + iHat / coordsX",
    "f*iHat + U_Y*jHat + coordsX*kHat",
    'sqrt(f) + ln(1 + mag("U")) ^ 2',
    "if(f > 0.5, dot(U, norm(U + iHat)), max(U_0, coordsZ))",
    "1e-3 * exp(-f) / abs(U_Z)",
]


def calculated(flow, function, name="Result", **options):
    return simple.SluiceCalculator(Input=flow, Function=function, ResultArrayName=name, **options)


def assert_as_paraviews(flow, function, where="point"):
    """Both run on what the input gives ParaView's filters, so their pieces are the same."""
    peer = simple.Calculator(
        Input=calculated(flow, function, "Ours"),
        Function=function,
        AttributeType=f"{where.title()} Data",
    )
    arrays = joined(leaves(peer), where)
    np.testing.assert_array_equal(arrays["Ours"], arrays["Result"], function)


@pytest.mark.parametrize("kind", [kind for kind in FIELDS if kind != "hexahedra"])
@pytest.mark.ranks
def test_it_equals_paraviews(field_of, kind):
    flow = field_of(FIELDS[kind])
    for function in FUNCTIONS if kind == "image" else FUNCTIONS[:1]:
        assert_as_paraviews(flow, function)
    assert_as_paraviews(flow, "W * c", "cell")


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.ranks
def test_a_chain_feeds_slices_and_contours(field_of, kind):
    chain = calculated(
        calculated(field_of(FIELDS[kind]), "coordsX + f", "a"), "a - f + coordsY", "b"
    )
    surface = leaves(simple.SluiceContour(Input=chain, ContourBy="b", Isosurfaces=[0.83]))
    assert points_of(surface) @ [1, 1, 0] == approx(0.83)
    cut = leaves(simple.SluiceSlice(Input=chain, Origin=[0.4, 0.4, 0.4], Normal=[1, 2, 3]))
    assert joined(cut, "point")["b"] == approx(points_of(cut) @ [1, 1, 0])


@pytest.mark.parametrize("kind", ["image", "mesh"])
@pytest.mark.ranks
def test_velocity_from_three_scalars_is_traced(field_of, kind):
    parts = {
        "times": [0, 2],
        "point": {name: f"{SPIRAL}[..., {at}]" for at, name in enumerate("uvw")},
    }
    flow = calculated(
        field_of(spec(**parts) if kind == "image" else mesh(**parts)), "u*iHat + v*jHat + w*kHat"
    )
    assert pathlines(flow, central(10)).ends["points"] == approx(spiral(central(10), 2), abs=1e-5)


def test_a_rotating_frame_reads_the_same_pages(store):
    plain = result(paged.tracer(paged.reader(store, PrefetchDepth=0)))
    frame = calculated(paged.reader(store, PrefetchDepth=0), "Velocity - cross(0*kHat, coords)")
    turned = result(paged.tracer(frame))
    assert turned.ends["points"] == approx(plain.ends["points"], abs=1e-5)
    assert turned.stats["OriginBytes"] == approx(plain.stats["OriginBytes"], rel=0.01)


def test_any_budget_gives_the_same_paths(store):
    large, small = (
        result(paged.tracer(calculated(paged.reader(store, **options), "Velocity / 2")))
        for options in ({}, paged.SMALL)
    )
    small.assert_identical(large)
    assert small.stats["PeakCacheBytes"] <= 2**20


def test_a_new_function_is_not_served_from_old_pages(field_of):
    flow = calculated(field_of(spec(velocity="vec(0.1, 0, 0)")), "Velocity")
    for factor in (1, 3):
        flow.Function = f"Velocity * {factor}"
        assert streamlines(flow, [[0, 0.5, 0.5]], Duration=1).ends["points"][0, 0] == approx(
            0.1 * factor
        )


@pytest.mark.parametrize("dry", ["nan", "1e20"])
def test_masks_and_periods_stay(field_of, dry):
    field = spec(
        velocity=f"where((y > 0.7)[..., None], {dry}, vec(1, 0.1, 0))",
        field={"SluicePeriod": [1.0, 0, 0]},
    )
    flow = field_of(field)
    plain = streamlines(flow, [[0.5, 0.1, 0.5]], Duration=20)
    doubled = streamlines(calculated(flow, "2 * Velocity"), [[0.5, 0.1, 0.5]], Duration=10)
    assert reasons(doubled) == reasons(plain)
    assert doubled.ends["points"] == approx(plain.ends["points"], abs=1e-3)


@pytest.mark.parametrize("kind", ["blocklets", "patches"])
@pytest.mark.ranks
def test_writers_get_the_whole_field(store, kind):
    path = str(store.with_name(f"speed.{kind}"))
    simple.SaveData(path, calculated(paged.reader(store), "mag(Velocity)", "speed"))
    saved = simple.OpenDataFile(path, Resolution="Full")
    arrays = image(pieces(saved, 2))
    assert list(saved.TimestepValues) == [0, 1, 2]
    assert arrays["speed"].shape == (65, 65, 73)
    assert arrays["speed"] == approx(np.linalg.norm(arrays["Velocity"].astype(float), axis=-1))


@pytest.mark.ranks
def test_a_mesh_is_written_with_its_new_array(tmp_path):
    flow = stored(tmp_path / "a.blocklets", source_of(FIELDS["tetrahedra"]))
    arrays = joined(
        leaves(stored(tmp_path / "b.blocklets", calculated(flow, "2 * f", "g"))), "point"
    )
    assert arrays["g"] == approx(2 * arrays["f"])


def test_views_get_a_preview_and_other_filters_everything(store):
    speed = calculated(paged.reader(store), "mag(Velocity)", "speed")
    speed.UpdatePipeline()
    assert speed.GetDataInformation().GetNumberOfPoints() <= 65**3
    assert speed.PointData["speed"].GetRange()[1] > 0.5
    assert image(pieces(speed))["speed"].shape == (65, 65, 73)


def test_scalars_of_a_file_in_place(tmp_path):
    y, x = np.indices((9, 11)) / 10
    variables = {"x": ("x", x[0], {"axis": "X"}), "y": ("y", y[:, 0], {"axis": "Y"})}
    variables |= {"first": ("y x", 0.5 - y, {}), "second one": ("y x", x - 0.5, {})}
    write_netcdf(tmp_path / "a.nc", variables)
    flow = calculated(in_place(tmp_path / "a.nc"), 'first*iHat + "second one"*jHat')
    assert streamlines(flow, [[0.7, 0.5, 0]], Duration=np.pi).ends["points"][0] == approx(
        [0.3, 0.5, 0], abs=1e-4
    )


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("f + * 2", ["character 5", "f + * 2\n      ^"]),
        ("2 * (f + 1", ["character 5", "never closed"]),
        ("f + pressure", ["character 5", '"pressure"', '"f"', '"U"']),
        ("f + sine(f)", ["character 5", '"sine"']),
        ("1 + cross(f, U)", ["character 5", "vector"]),
        ("f + c", ["on points"]),
        ("while (1) {f}", ["character 1"]),
        ("(" * 101 + "f" + ")" * 101, ["100 deep"]),
        ("f+" * 6000 + "f", ["10000"]),
    ],
    ids=lambda value: str(value)[:16],
)
@pytest.mark.ranks
def test_a_bad_function_is_shown(field_of, function, words):
    flow = field_of(spec((3, 3, 3), point=FIELDS["image"]["point"], cell={"c": "x"}))
    with error("Function", *words):
        bad = calculated(flow, function)
        assert_empty(bad)
    bad.Function = "2 * f"
    arrays = joined(leaves(bad), "point")
    assert arrays["Result"] == approx(2 * arrays["f"])


def test_nothing_is_saved_or_traced_behind_a_bad_function(tmp_path):
    flow = stored(tmp_path / "a.blocklets", source(spec(velocity=SPIRAL)))
    with error('"Speed"', also=["Input"]):
        bad = calculated(flow, "2 * Speed")
        simple.SaveData(str(tmp_path / "b.blocklets"), bad)
        assert_empty(simple.SluiceStreamlines(Input=bad, SeedSource=seeds(scattered(3))))
    assert not (tmp_path / "b.blocklets").exists()
