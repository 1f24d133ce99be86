"""No default depends on units, sizes or ranks."""

import numpy as np
import pytest
from grids import box, reasons, ring
from harness import error, warning
from inputs import scattered, seeds, source, spec, stored
from outputs import assert_empty, image, pathlines, pieces, result, streamlines
from paraview import simple
from pytest import approx

EAST = "vec(1, 0, 0)"
AS_MESH = {"warp": "vec(x, y, z)"}
TURN = "vec(0.5 - y, x - 0.5, 0)"


def ftle(grid, **options):
    return image(pieces(simple.SluiceFTLE(Input=grid, **options)))


def test_no_path_is_cut_short_by_the_size_of_the_grid_or_the_series(flow):
    traced = streamlines(flow(spec((4096, 2, 2), EAST)), [[0, 0.5, 0.5]], RecordEvery=0)
    assert (reasons(traced), traced.ends["points"][0, 0]) == ([1], 1)
    spinning = flow(spec((33, 33, 1), f"{TURN} * 2 * pi", times=[0, 200, 400]))
    traced = pathlines(spinning, [[0.9, 0.5, 0]], RecordEvery=0)
    assert reasons(traced) == [8]
    assert traced.ends["Steps"] > 15_000
    assert traced.ends["points"][0] == approx([0.9, 0.5, 0], abs=5e-3)


@pytest.mark.parametrize("limit", [{"Duration": 300 * np.pi}, {"MaximumLength": 120 * np.pi}])
def test_a_streamline_with_a_limit_reaches_it(flow, limit):
    traced = streamlines(flow(spec((33, 33, 1), TURN)), [[0.9, 0.5, 0]], RecordEvery=0, **limit)
    assert reasons(traced) == [7 if "Duration" in limit else 4]
    assert traced.ends["IntegrationTime"] == approx(300 * np.pi, rel=2e-3)


@pytest.mark.parametrize("limit", [{}, {"MaximumSteps": 10**5}, {"MaximumLength": 9}])
def test_a_particle_that_the_flow_brings_to_rest_has_stagnated(limit):
    grid = source(spec(velocity="vec(0.53 - x, 0.47 - y, 0.41 - z)"))
    traced = streamlines(grid, scattered(20), RecordEvery=0, **limit)
    assert set(reasons(traced)) == {6} and traced.ends["Steps"].max() < 10_000


def test_with_no_limit_an_orbit_ends_after_as_many_turns_on_any_grid():
    for points in (257, 1025):
        grid = source(spec((points, points, 1), TURN))
        traced = streamlines(grid, [[0.9, 0.5, 0]], RecordEvery=0)
        assert reasons(traced) == [5]
        assert traced.ends["IntegrationTime"] / (2 * np.pi) == approx(16, abs=0.6)


@pytest.mark.parametrize("speed", [1e-13, 1, 1e22])
def test_half_a_turn_at_any_speed(flow, speed):
    grid = flow(spec((101, 101, 1), f"({TURN} * {speed}).astype(float32)"))
    traced = streamlines(grid, [[0.9, 0.5, 0]], Duration=np.pi / speed)
    assert reasons(traced) == [7]
    assert traced.ends["points"][0] == approx([0.1, 0.5, 0], abs=1e-5)
    sink = streamlines(flow(spec(velocity=f"{speed} * vec(0.47 - x, 0, 0)")), [[0.1, 0.5, 0.5]])
    assert (reasons(sink), sink.ends["points"][0, 0]) == ([6], approx(0.47))


@pytest.mark.parametrize("fill", [np.inf, 0])
def test_a_declared_fill_makes_no_false_mask(flow, fill):
    field = spec(velocity=f"where((i > 12)[..., None], {fill}, {EAST})")
    traced = streamlines(flow(field), [[0.1, 0.5, 0.5]], FillValues=[fill])
    assert (reasons(traced), traced.ends["points"][0, 0]) == ([9], approx(12.5 / 16, abs=1e-4))


def patched(value, **options):
    patch = "((abs(i - 20) < 4) & (abs(j - 16) < 4))[..., None]"
    return spec((33, 33, 1), f"where({patch}, {value}, vec(1, 0.1, 0)).astype(float32)", **options)


@pytest.mark.parametrize("fill", [-9.99e8, 1e15, 9.999e20, -1e34, 1e37, 2.0**100])
def test_the_usual_fills_mask_and_stay_exact_under_zfp(path, fill):
    reader = stored(path, source(patched(fill)), Compression="ZFP", Tolerance=1e-3)
    traced = streamlines(reader, [[0.1, 0.45, 0]])
    assert (reasons(traced), traced.ends["points"][0, 0]) == ([9], approx(16.5 / 32, abs=1e-4))
    filled = image(pieces(reader))["Velocity"][0, 13:20, 17:24]
    assert (filled == np.float32(fill)).all()


@pytest.mark.ranks
def test_default_ftle_beside_a_fill_is_valid_where_particles_stay_at_sea(flow):
    grid = flow(patched(-9.99e8))
    grid.UpdatePipeline()
    assert 0.5 <= simple.SluiceFTLE(Input=grid).Duration <= 2
    found = ftle(grid, Duration=0.25)
    assert found["FTLE"][0, :10, :20] == approx(0, abs=1e-6)
    assert not found["Valid"][0, 16, 10:24].any()


@pytest.mark.parametrize("geometry", [{}, AS_MESH], ids=["lattice", "mesh"])
def test_a_particle_that_cannot_advance_ends_soon(flow, geometry):
    grid = flow(patched(-7.77e8, times=[0, 1], **geometry))
    # The flow holds these against the patch, where the steps are a billionth of the usual.
    beside = [[x / 32, 19.9 / 32, 0] for x in (17, 19, 21)] + [[16.000001 / 32, 0.5, 0]]
    for traced in (
        pathlines(grid, beside, Duration=0.01),
        streamlines(grid, beside, Duration=0.01),
    ):
        assert 3 in reasons(traced)
        assert traced.ends["Steps"].max() < 10_000
    assert reasons(pathlines(grid, [[0.1, 0.45, 0]], StepSize=1e-300)) == [3]
    assert ftle(grid, Duration=0.25, SampleDimensions=[5, 5, 1])["Valid"][0, 0, 0] == 1


@pytest.mark.parametrize("name", ["SluiceStreakSurface", "SluiceFTLE"])
def test_an_analysis_leaves_the_scene_its_time_steps(path, name):
    grid = stored(path, source(spec(velocity=EAST, times=[0, 1, 2, 3, 4])))
    analysis = getattr(simple, name)(Input=grid, Duration=2, Direction="Backward")
    if name == "SluiceStreakSurface":
        analysis.StartOffset = 2
    analysis.UpdatePipelineInformation()
    assert len(analysis.TimestepValues) == 3
    assert list(simple.GetTimeKeeper().TimestepValues) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("name", ["SluiceStreakSurface", "SluiceFTLE"])
@pytest.mark.ranks
def test_a_step_too_short_to_get_anywhere_is_an_error(name):
    grid = source(spec(velocity=EAST, times=[0, 1]))
    with error("StepSize", "1e-300"):
        assert_empty(getattr(simple, name)(Input=grid, StepSize=1e-300, Duration=1), 1)


@pytest.mark.ranks
def test_the_widgets_seeds_are_doubles():
    grid = source(spec(velocity="vec(0, 1, 0)", origin=[1e7, 0, 0]))
    tracer = simple.SluiceStreamlines(Input=grid)
    tracer.SeedType.Point1, tracer.SeedType.Point2 = [1e7, 0, 0.5], [1e7 + 1, 0, 0.5]
    tracer.SeedType.Resolution = 4
    assert (result(tracer).ends["points"][:, 0] - 1e7).tolist() == [0, 0.25, 0.5, 0.75, 1]
    tracer.SeedType = "Point Cloud"
    tracer.SeedType.Center, tracer.SeedType.Radius = [1e7 + 0.5, 0.5, 0.5], 0.2
    x = result(tracer).ends["points"][:, 0] - 1e7
    assert len(set(x)) == len(x) and np.abs(x - 0.5).max() <= 0.2


@pytest.mark.ranks
def test_a_point_that_pieces_share_is_one_seed():
    grid = source(spec((21, 21, 21), EAST))
    plane = simple.Slice(Input=source(spec((21, 21, 21), EAST)))
    plane.SliceType.Origin = [0.51, 0.5, 0.5]
    ball = simple.Sphere(Center=[0.5, 0, 0], Radius=0.25, ThetaResolution=12, PhiResolution=8)
    listed = simple.ProgrammableSource(
        Script="import vtkmodules.vtkCommonCore as core\npoints = core.vtkPoints()\n"
        "for y in (0.2, 0.4, 0.4): points.InsertNextPoint(0.5, y, 0.5)\n"
        "self.GetOutputDataObject(0).SetPoints(points)"
    )
    for points, count in ((plane, 441), (ball, 12 * 6 + 2), (listed, 3)):
        traced = result(simple.SluiceStreamlines(Input=grid, SeedSource=points, RecordEvery=0))
        assert traced.ends["SeedIds"].tolist() == list(range(count))


@pytest.mark.parametrize("geometry", [{}, AS_MESH], ids=["lattice", "mesh"])
def test_seeds_on_an_inlet_start_though_resampling_shrank_the_bounds(flow, geometry):
    low, high = np.array([10, 1, 1]) * 5e-7, np.array([10, 1, 1]) * (1 - 5e-7)
    grid = flow(box(low, high, (101, 11, 11), EAST, **geometry))
    traced = streamlines(grid, [[0, 0.5, 0.5], [0, 0, 1], [-1e-3, 0.5, 0.5]])
    assert reasons(traced) == [1, 1, 10]
    assert traced.ends["points"][:2, 0] == approx(10, abs=1e-4)


@pytest.mark.ranks
def test_if_no_seed_starts_a_warning_gives_both_bounds(flow):
    grid = flow(box([0, 0, 0], [1, 2, 3], velocity=EAST, times=[0, 1]))
    far = [[5, 6, 7], [8, 6, 9]]
    both = ("no seed starts", "x 5 to 8, y 6 to 6, z 7 to 9", "x 0 to 1, y 0 to 2, z 0 to 3")
    with warning(*both):
        assert reasons(pathlines(grid, far)) == [10, 10]
    with warning(*both):
        assert_empty(simple.SluiceStreakSurface(Input=grid, SeedSource=seeds(far)), 1)


@pytest.mark.parametrize("centre", [(0, 0), (0.3, 0.1)])
def test_particles_go_on_along_the_axis_of_a_cylinder(flow, centre):
    cx, cy = centre
    field = ring("x", points=(9, 25, 21), velocity=f"vec({cx} - x, {cy} - y, 1)")
    field["warp"] = f"{field['warp']} * [1, 1, 40] + [{cx}, {cy}, 0]"
    start = np.array([[0, 0, 0], [1e-8, 3e-9, 0], [0.5, 0.2, 0], [-0.3, -0.6, 0]]) + [cx, cy, 0]
    traced = streamlines(flow(field), start)
    assert reasons(traced) == [1] * 4
    assert traced.ends["points"] == approx(np.array([[cx, cy, 40]] * 4), abs=1e-6)


def test_particles_pass_the_centre_and_the_poles_of_a_spherical_grid(flow):
    polar, around = "pi * y", "2 * pi * z"
    unit = f"vec(sin({polar}) * cos({around}), sin({polar}) * sin({around}), cos({polar}))"
    warp = f"x[..., None] * {unit} + 0.3"
    grid = flow(spec((9, 13, 25), "vec(0.3 - x, 0.3 - y, 0.1)", warp=warp))
    traced = streamlines(grid, [[0.3, 0.3, -0.5], [0.3 + 1e-7, 0.3, -0.5]], Duration=15)
    assert traced.ends["points"] == approx(np.array([[0.3, 0.3, 1]] * 2), abs=1e-5)


@pytest.mark.parametrize("geometry", [{}, AS_MESH], ids=["lattice", "mesh"])
@pytest.mark.parametrize(("rate", "wanted"), [("1, -1", 1), ("-1, -2", -1)])
def test_ftle_in_a_grid_one_cell_thick_is_that_of_the_flat_flow(flow, geometry, rate, wanted):
    velocity = f"vec(x, y, 0) * [{rate}, 0]"
    grid = flow(box([-1, -1, 0], [1, 1, 0.01], (21, 21, 2), velocity, **geometry))
    plane = {"SampleBounds": [-0.2, 0.2, -0.2, 0.2, 0.005, 0.005], "SampleDimensions": [5, 5, 1]}
    assert ftle(grid, Duration=1, **plane)["FTLE"] == approx(wanted, abs=1e-4)


KILOMETRES = {"SluiceMetersPerLengthUnit": 1000.0, "SluiceVerticalUnit": 1.0}


def test_lengths_have_one_unit_though_z_has_its_own(flow):
    # A shear of 1/s, with x in km and z in m.
    sheared = flow(box([-1, -1, -50], [1, 1, 50], velocity="vec(z, 0, 0)", field=KILOMETRES))
    plane = {"SampleBounds": [-0.1, 0.1, -0.1, 0.1, 0, 0], "SampleDimensions": [3, 3, 1]}
    assert ftle(sheared, Duration=2, **plane)["FTLE"] == approx(np.log(1 + np.sqrt(2)) / 2)
    rising = flow(box([0, 0, 0], [9, 1, 9000], velocity="vec(3, 0, 4)", field=KILOMETRES))
    traced = streamlines(rising, [[0, 0.5, 0]], MaximumLength=5)
    assert traced.ends["points"][0] == approx([3, 0.5, 4000])
    # Seeds 1000 m apart in height, and edges of at most 0.3 km.
    sheet = simple.SluiceStreakSurface(
        Input=rising, SeedSource=seeds([[0, 0.5, 0], [0, 0.5, 1000]]), Duration=10
    )
    sheet.ReleaseInterval, sheet.MaximumEdgeLength = 10, 0.3
    points = np.unique(np.vstack([part["points"] for part in pieces(sheet)]), axis=0)
    assert points[points[:, 0] == 0][:, 2] == approx([0, 250, 500, 750, 1000])


def test_a_pressure_is_no_length(flow):
    hectopascals = {**KILOMETRES, "SluiceVerticalUnit": 100.0, "SluiceZIsPressure": 1.0}
    field = box([-9, -9, -900], [9, 9, -100], velocity="vec(x, -y, 5)", field=hectopascals)
    plane = {"SampleBounds": [-1, 1, -1, 1, -500, -500], "SampleDimensions": [3, 3, 1]}
    assert ftle(flow(field), Duration=1000, **plane)["FTLE"] == approx(1e-3, rel=1e-3)
    field["point"]["Velocity"] = "vec(10, 0, 5)"
    traced = streamlines(flow(field), [[0, 0, -500]], MaximumLength=5)
    assert traced.ends["points"][0] == approx([5, 0, -475])


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["Line", "Point Cloud", "Plane"])
def test_default_seeds_are_in_an_input_that_was_not_updated_first(flow, kind):
    def seeds_of(is_updated):
        grid = flow(box((10, 20, 30), (12, 24, 31), velocity=EAST))
        if is_updated:
            grid.UpdatePipeline()
        return result(simple.SluiceStreamlines(Input=grid, SeedType=kind)).ends["SeedPosition"]

    found, wanted = seeds_of(False), seeds_of(True)
    if kind == "Point Cloud":
        assert len(found) == len(wanted)
        assert 0.3 < np.linalg.norm(found - [11, 22, 30.5], axis=1).max() <= 0.4
    else:
        assert found == approx(wanted)


def test_the_default_line_of_a_sea_that_was_not_updated_is_under_its_surface():
    sea = box((0, 0, -900), (5, 5, 0), velocity=EAST, field={"SluiceSeaSurface": 1.0})
    traced = result(simple.SluiceStreamlines(Input=source(sea)))
    assert set(traced.ends["SeedPosition"][:, 2]) == {-5}
