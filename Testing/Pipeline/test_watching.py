"""Residence times, connectivity, Poincaré sections, FSLE, and FTLE near an outlet."""

import numpy as np
import pytest
from grids import box
from harness import error, one_warning
from inputs import SWIRL, scattered, seeds, source, spec, stored
from mesh_inputs import SMALL_PAGES
from outputs import assert_empty, image, joined, pieces
from paraview import simple
from physics import CUBES, STILL, cube, ends
from processes import XVFB, run_script
from pytest import approx

INLET = scattered(40) * [0, 1, 1]
TURNING = "vec(0.5 - y, x - 0.5, 0)"


def made(kind, flow, points, **options):
    options.setdefault("Vectors", ["POINTS", "Velocity"])
    return getattr(simple, f"Sluice{kind}")(Input=flow, SeedSource=seeds(points), **options)


def cells(residence, time=None):
    """The cell arrays of all ranks' parts, indexed [k, j, i]."""
    parts = [part for part in pieces(residence, time) if part["count"]]
    size = np.maximum(np.max([part["extent"][5::-2] for part in parts], axis=0), 1)
    whole = {name: np.full(size, np.nan) for name in ("ResidenceTime", "Concentration")}
    for part in parts:
        low, high = part["extent"][4::-2], np.maximum(part["extent"][5::-2], 1)
        for name, values in whole.items():
            values[tuple(map(slice, low, high))] = part["cell"][name].reshape(high - low)
    return whole


@pytest.mark.parametrize("kind", CUBES)
def test_a_plug_flow_stays_its_length_over_its_speed_in_each_cell(kind):
    found = cells(made("Residence", cube(kind, "vec(2, 0, 0)"), INLET, SampleDimensions=[8, 2, 2]))
    assert found["ResidenceTime"] == approx(np.full((1, 1, 7), 40 / 7 / 2), rel=1e-4)
    assert found["Concentration"] == approx(0.5, rel=1e-4)


@pytest.mark.parametrize("period", [[0, 0, 0], [1.125, 0, 0]])
def test_the_cells_add_up_to_the_particles_time(period):
    flow = cube("image", "vec(0.7, 0.1 * sin(9 * x), 0)")
    options = {"Diffusivity": [0.02] * 3, "Duration": 3, "Period": period}
    total = ends(flow, INLET, **options)["IntegrationTime"].sum()
    assert cells(made("Residence", flow, INLET, **options))["ResidenceTime"].sum() == approx(total)


def test_no_time_is_lost_where_two_seams_meet():
    flow = source(spec((129, 129, 1), "vec(1, 0.98, 0)"))
    residence = made("Residence", flow, [[0.5, 0.5, 0]], Period=[1, 1, 0], Duration=3)
    assert cells(residence)["ResidenceTime"].sum() == approx(3)


def test_a_flow_that_speeds_up_within_a_step_leaves_no_bands():
    flow = source(spec((129, 3, 1), "vec(exp(2 * x), 0, 0)"))
    found = cells(made("Residence", flow, [[0, 0.2, 0]], SampleDimensions=[129, 2, 1]))
    wanted = -np.diff(np.exp(-2 * np.linspace(0, 1, 129))) / 2
    assert found["ResidenceTime"].ravel() == approx(wanted, rel=3e-3)


def test_only_time_within_the_bounds_counts_and_a_lone_point_sums_along_its_axis():
    start, flow = [[0, 0.1, 0.2], [0, 0.1, 0.4], [0, 0.1, 0.9]], cube("image", "vec(1, 0, 0)")
    options = {"SampleBounds": [0.25, 0.75, 0, 1, 0, 0.5], "SampleDimensions": [3, 3, 1]}
    found = cells(made("Residence", flow, start, **options))
    assert found["ResidenceTime"] == approx(np.array([[[0.5, 0.5], [0, 0]]]))


def test_a_concentration_on_the_globe_is_for_true_areas():
    flow = source(box([0, 59.5, 0], [1, 60.5, 0], (3, 3, 1), STILL))
    options = {"Coordinates": "Geographic", "SampleDimensions": [2, 2, 1], "Duration": 10}
    found = cells(made("Residence", flow, [[0.5, 60, 0]], **options))
    assert found["Concentration"] == approx(10 / (111194.93**2 / 2))


def test_a_tiny_flat_image_is_drawn(tmp_path):
    script = """
from grids import box
flow = source(box([0, 0, 0], [1e-3, 1e-3, 0], (9, 9, 1), "vec(1, 0, 0)"))
Show(SluiceResidence(Input=flow, SeedSource=seeds([[0, 5e-4, 0]])))
view = GetActiveView()
view.OrientationAxesVisibility = 0
Render()
shot = view.SMProxy.CaptureWindow(1).GetPointData().GetScalars()
assert len(np.unique(np.array(memoryview(shot)), axis=0)) >= 3  # The background, and two times.
"""
    run_script(tmp_path, "import numpy as np" + script, prefix=XVFB)


@pytest.mark.ranks
def test_a_sea_is_summed_over_its_depth_unless_levels_are_asked_for(path):
    sea = box((0, 0, -900), (5, 5, 0), (6, 6, 6), "vec(1, 0, 0)", field={"SluiceSeaSurface": 1.0})
    residence = made("Residence", stored(path, source(sea)), [[0, 2.5, -5], [0, 2.5, -800]])
    found = cells(residence)["ResidenceTime"]
    assert found.shape == (1, 5, 5) and found[0, 2] == approx(2)
    residence.SampleDimensions = [0, 0, 4]
    assert cells(residence)["ResidenceTime"].sum(axis=(1, 2)) == approx([5, 0, 5])


def table(connectivity, time=None):
    rows = joined([part for part in pieces(connectivity, time) if part["count"]], "row")
    columns = [rows[name].tolist() for name in ("From", "To", "Count", "MeanTime")]
    return {(start, end): (count, mean) for start, end, count, mean in zip(*columns, strict=True)}


def slab(low, high):
    return simple.Box(Center=[(low + high) / 2, 0.5, 0.5], XLength=high - low, YLength=2, ZLength=2)


def square(low, high):
    return simple.Plane(
        Origin=[low, -1, 0], Point1=[high, -1, 0], Point2=[low, 2, 0], XResolution=2
    )


@pytest.mark.ranks
@pytest.mark.parametrize(("shape", "points"), [(slab, (9, 9, 9)), (square, (9, 9, 1))])
def test_particles_count_for_each_region_that_they_enter(shape, points):
    regions = simple.GroupDatasets(Input=[shape(0, 0.25), shape(0.5, 0.5001), shape(0.75, 0.875)])
    start = np.array([[0.125, 0.5, 0], [0, 0.25, 0], [0.375, 0.5, 0], [0.8, 0.5, 0]])
    flow = source(spec(points, "vec(0.5, 0, 0)"))
    assert table(made("Connectivity", flow, start, Regions=regions)) == {
        (-1, 1): (1, approx(0.25)),
        (-1, 2): (1, approx(0.75)),
        (0, 1): (2, approx(0.875)),
        (0, 2): (2, approx(1.375)),
    }


@pytest.mark.ranks
def test_a_return_counts_once_and_regions_may_be_spheres_solids_or_closed_lines():
    ball = simple.Sphere(Center=[0.8, 0.5, 0.5], Radius=0.1, ThetaResolution=99, PhiResolution=49)
    solid = source(box([0.1, 0.4, 0], [0.3, 0.5, 1], (3, 3, 3)))
    loop = simple.PolyLineSource(Points=[0.5, 0.7, 0, 0.5, 1, 0, 0.3, 1, 0], Closed=1)
    regions = simple.GroupDatasets(Input=[ball, solid, loop])
    found = made("Connectivity", cube("image", TURNING), [[0.8, 0.5, 0.5]], Regions=regions)
    found.Duration = 30
    assert table(found) == {
        (0, 0): (1, approx(2 * np.pi - 2 * np.arcsin(1 / 6), abs=2e-3)),
        (0, 1): (1, approx(np.pi, abs=1e-4)),
        (0, 2): (1, approx(np.pi / 2, abs=1e-4)),
    }


def test_regions_must_be_given_and_closed():
    tracer = made("Connectivity", cube("image", TURNING), INLET, Duration=1)
    with error("Regions is not set"):
        assert_empty(tracer)
    tracer.Regions = simple.GroupDatasets(Input=[slab(0, 1), simple.Sphere(EndTheta=180)])
    with error("Regions", "block 1", "encloses nothing"):
        assert_empty(tracer)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_first_entry_after_several_periods(sign):
    flow = source(spec((65, 65, 1), f"vec({sign}, 0.1, 0)"))
    region = simple.Plane(Origin=[0.4, 0.4, 0], Point1=[0.6, 0.4, 0], Point2=[0.4, 0.5, 0])
    options = {"Regions": region, "Period": [1, 1, 0], "Duration": 9}
    found = table(made("Connectivity", flow, [[0.5, 0.05, 0]], **options))
    assert found == {(-1, 0): (1, approx(3.9))}


def test_an_empty_table_says_why():
    tracer = made("Connectivity", cube("image", "vec(1, 0, 0)"), INLET, Regions=slab(-0.1, 0.25))
    with one_warning("no particle entered a region"):
        tracer.UpdatePipeline()
    tracer.Regions = slab(0.5, 0.75)
    assert table(tracer) == {(-1, 0): (40, approx(0.5))}


def crossings(section, time=None):
    parts = pieces(section, time)
    return {**joined(parts, "point"), "points": np.concatenate([p["points"] for p in parts])}


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
def test_a_flow_on_tori_crosses_a_plane_on_circles(direction):
    # It goes round the z axis once in 2 pi, and round the circle of radius 1 at 0.38 of that rate.
    r = "hypot(x, y)"
    tori = f"vec(-y - 0.38 * z * x / {r}, x - 0.38 * z * y / {r}, 0.38 * ({r} - 1))"
    flow = source(box([-1.6, -1.6, -0.6], [1.6, 1.6, 0.6], (64, 64, 5), tori))
    radii = np.array([0.1, 0.4])
    options = {"Origin": [0, 0, 0], "Normal": [0, 1, 0], "Crossings": 60, "Direction": direction}
    found = crossings(made("Poincare", flow, [[1 + a, 0, 0] for a in radii], **options))
    assert found["ParticleId"].tolist() == [0] * 60 + [1] * 60
    assert found["Crossing"].tolist() == list(range(60)) * 2
    times = (1 if direction == "Forward" else -1) * 2 * np.pi * (1 + found["Crossing"])
    assert found["IntegrationTime"] == approx(times, rel=1e-4)
    assert found["points"][:, 1] == approx(0, abs=1e-12)
    wanted = 1 + radii.repeat(60) * np.exp(0.38j * times)
    on_plane = found["points"] @ [1, 0, 1j]
    assert on_plane == approx(wanted, abs=0.02)
    assert abs(on_plane - 1) == approx(radii.repeat(60), abs=2e-3)


def test_a_periodic_plane_repeats_and_a_particle_that_never_crosses_ends():
    flow = source(spec((9, 9, 9), "vec(0.5 - y, x - 0.5, where(abs(x - 0.5) < 0.3, 0.1, 0))"))
    options = {"Origin": [0, 0, 0], "Normal": [0, 0, 1], "Crossings": 5, "Period": [0, 0, 1]}
    found = crossings(made("Poincare", flow, [[0.6, 0.5, 0.5]], StepSize=0.1, **options))
    wanted = 0.1 * np.exp(1j * (5 + 10 * np.arange(5)))
    assert (found["points"] - 0.5) @ [1, 1j, 0] == approx(wanted, abs=2e-5)
    assert found["points"][:, 2] == approx(0, abs=1e-12)
    never = made("Poincare", cube("image", TURNING), [[0.6, 0.5, 0.5]], **options)
    assert_empty(never)


@pytest.mark.parametrize("side", [1, -1])
def test_a_path_that_crosses_and_returns_within_a_step_has_crossed(side):
    # Each circle is beyond the plane for less than a tenth of a radian.
    height, angles = 0.3 * np.cos(0.04), np.linspace(-0.5, 0.5, 7)
    points = np.column_stack([0.5 + 0.3 * np.cos(angles), 0.5 + 0.3 * np.sin(angles), [0.5] * 7])
    options = {"Origin": [0.5, 0.5 + side * height, 0.5], "Normal": [0, 1, 0], "Crossings": 3}
    found = crossings(made("Poincare", cube("image", TURNING), points, **options))
    first = np.pi - side * (np.pi / 2 + 0.04) - angles
    wanted = first[:, None] + 2 * np.pi * np.arange(3)
    assert found["IntegrationTime"] == approx(wanted.ravel(), abs=0.02)


def test_a_frozen_section_is_that_of_the_current_time():
    flow = source(spec(velocity=f"t * {TURNING}", times=[1, 2]))
    options = {"Origin": [0.5] * 3, "Normal": [0, 1, 0], "Crossings": 2, "Frozen": True}
    section = made("Poincare", flow, [[0.8, 0.5, 0.5]], **options)
    assert crossings(section, 2)["IntegrationTime"] == approx([np.pi, 2 * np.pi], rel=1e-5)
    section.Normal = [0, 0, 0]
    with error("Normal"):
        assert_empty(section, 2)


@pytest.mark.ranks
@pytest.mark.parametrize("kind", ["Residence", "Connectivity", "Poincare"])
def test_the_bits_depend_on_no_budget_threads_or_live_run(path, kind):
    times = [0, 1, 2.5, 4]
    flow, look = source(spec((9, 9, 9), SWIRL, times=times)), LOOKS[kind]
    options = {"Diffusivity": [2e-3] * 3, "ReleaseCount": 2, "ReleaseInterval": 0.5}
    if kind == "Connectivity":
        options["Regions"] = simple.GroupDatasets(Input=[slab(0, 0.3), slab(0.6, 0.8)])
    if kind == "Poincare":
        options.update(Origin=[0.5] * 3, Crossings=2)
    wanted = look(made(kind, flow, scattered(150), Threads=1, **options))
    assert len(wanted) >= 2
    paged = stored(path, flow, {"MemoryBudget": 0.03}, **SMALL_PAGES)
    np.testing.assert_equal(look(made(kind, paged, scattered(150), Threads=3, **options)), wanted)
    live = made(kind, flow, scattered(150), Live=True, **options)
    for time in times:
        live.UpdatePipeline(time)
    np.testing.assert_equal(look(live, 4), wanted)


LOOKS = {"Residence": cells, "Connectivity": table, "Poincare": crossings}
SADDLE = "vec(0.7 * (x - 0.5), 0.7 * (0.5 - y), 0)"


@pytest.mark.ranks
@pytest.mark.parametrize("times", [[], [0, 0.4, 2, 5]])
@pytest.mark.parametrize("direction", ["Forward", "Backward"])
def test_the_fsle_of_a_saddle_is_its_rate(times, direction):
    flow = source(spec((9, 9, 1), SADDLE, times=times))
    fsle = simple.SluiceFSLE(Input=flow, Duration=5, Direction=direction, SeparationFactor=3)
    fsle.SampleDimensions = [21, 21, 1]
    found = image(pieces(fsle))
    assert found["FSLE"][0, 8:13, 8:13] == approx(0.7, rel=1e-4)
    assert found["Valid"][0, 8:13, 8:13].all()
    assert np.isnan(found["FSLE"][0, 0, 0]) and not found["Valid"][0, 0, 0]


def test_fsle_is_over_the_time_that_parting_takes_and_zero_if_it_never_does():
    shear = source(spec((9, 9, 1), "vec(y, 0, 0)"))
    fsle = simple.SluiceFSLE(Input=shear, Duration=100, Period=[1, 0, 0])
    assert image(pieces(fsle))["FSLE"] == approx(np.log(2) / 1.5, rel=1e-3)
    fsle.Duration = 1
    found = image(pieces(fsle))
    assert not found["FSLE"].any() and not found["Valid"].any()
    fsle.SeparationFactor = 1
    with error("SeparationFactor"):
        assert_empty(fsle)


@pytest.mark.ranks
def test_ftle_may_keep_particles_that_leave():
    ftle = simple.SluiceFTLE(Input=source(spec((33, 33, 1), SADDLE)), Duration=3)
    plain = image(pieces(ftle))
    assert plain["Valid"].mean() < 0.1
    ftle.KeepLeavingParticles = True
    kept = image(pieces(ftle))
    assert kept["Valid"][0, :, 2:-2].all() and kept["FTLE"][0, :, 2:-2] == approx(0.7, rel=1e-4)
    assert set(kept["IntegrationTime"][plain["Valid"] == 1]) == {3}
    assert 0.9 < kept["IntegrationTime"][0, 16, 23] / (np.log(2) / 0.7) <= 1
