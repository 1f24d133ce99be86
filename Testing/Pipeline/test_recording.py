"""RecordInterval and ComputeVorticity, and the seeds that a panel offers."""

import numpy as np
import pytest
from currents import write_currents
from grids import SPIRAL, WARP, central, spiral
from harness import RANKS, error
from inputs import SWIRL, seeds, source, spec
from mesh_inputs import mesh, mesh_source
from outputs import assert_empty, joined, pathlines, pieces, result, streamlines
from own_files import in_place
from paraview import simple
from pytest import approx

FIELDS = {
    "image": lambda **options: source(spec(velocity=SPIRAL, **options)),
    "curvilinear": lambda **options: source(spec(velocity=SPIRAL, warp=WARP, **options)),
    "mesh": lambda **options: mesh_source(mesh(velocity=SPIRAL, **options)),
}


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.parametrize("interval", [0.25, 0.007, 0.31])
@pytest.mark.ranks
def test_points_are_at_exact_ages_on_the_same_path(kind, interval):
    flow, start = FIELDS[kind](times=[0, 0.5, 1, 1.5, 2]), central(7)
    traced = pathlines(flow, start, RecordInterval=interval)
    np.testing.assert_equal(traced.ends, pathlines(flow, start).ends)
    ages = [*interval * np.arange(np.ceil(2 / interval)), 2]
    for seed, curve in zip(start, traced.curves, strict=True):
        assert curve["IntegrationTime"].tolist() == ages
        assert curve["points"] == approx(np.vstack([spiral([seed], age) for age in ages]), abs=2e-5)


def test_backward_with_samples_and_no_other_recording(flow):
    field = spec(point={"Velocity": "vec(0.1, 0, 0)", "f": "3 * x"}, times=[0, 4])
    options = {"Direction": "Backward", "RecordEvery": 0, "SampleArrays": ["f"]}
    (curve,) = pathlines(flow(field), [[0.25, 0.5, 0.5]], RecordInterval=1, **options).curves
    assert curve["IntegrationTime"] == approx([0, -1, -2, -2.5], abs=1e-3)
    assert curve["f"] == approx([0.75, 0.45, 0.15, 0], abs=1e-3)


@pytest.mark.parametrize(
    "options", [{"Diffusivity": [1e-3] * 3}, {"Integrator": "RK45"}, {"SettlingVelocity": 0.05}]
)
def test_any_motion_keeps_its_path(options):
    flow = source(spec(velocity=SWIRL, times=[0, 1]))
    traced = pathlines(flow, central(5), RecordInterval=0.125, **options)
    every = pathlines(flow, central(5), **options)
    np.testing.assert_equal(traced.ends, every.ends)
    for few, all in zip(traced.curves, every.curves, strict=True):
        assert (
            few["IntegrationTime"][:-1].tolist() == (np.arange(len(few["points"]) - 1) / 8).tolist()
        )
        between = np.interp(few["IntegrationTime"], all["IntegrationTime"], all["points"][:, 0])
        assert few["points"][:, 0] == approx(between, abs=3e-3)


def test_a_seam_adds_no_point():
    flow = source(spec(velocity="vec(1, 0, 0)", times=[0, 3]))
    traced = pathlines(flow, [[0.5, 0.5, 0.5]], Period=[1, 0, 0], RecordInterval=0.75)
    ages = np.concatenate([curve["IntegrationTime"] for curve in traced.curves])
    assert {int(each) for curve in traced.curves for each in curve["ParticleId"]} == {0}
    assert np.unique(ages).tolist() == [0, 0.75, 1.5, 2.25, 3]


@pytest.mark.parametrize("interval", [-1, np.nan, 1e-14])
@pytest.mark.ranks
def test_a_bad_interval(interval):
    tracer = simple.SluicePathlines(
        Input=FIELDS["image"](times=[0, 1]), SeedSource=seeds(central(3)), RecordInterval=interval
    )
    with error("RecordInterval"):
        assert_empty(tracer)


@pytest.mark.parametrize("kind", FIELDS)
@pytest.mark.ranks
def test_the_vorticity_of_a_spiral(kind):
    traced = pathlines(
        FIELDS[kind](times=[0, 1]), [*central(4), [0.5, 0.5, 0]], ComputeVorticity=1, RecordEvery=3
    )
    for curve in traced.curves:
        assert curve["Vorticity"] == approx(np.tile([0, 0, 2], (len(curve["points"]), 1)), abs=1e-3)
        rate = 2 * curve["Velocity"][:, 2] / np.linalg.norm(curve["Velocity"], axis=1)
        assert curve["AngularVelocity"] == approx(rate, abs=1e-3)


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
@pytest.mark.skipif(RANKS > 1, reason="the peer then loses its rotation")
def test_ribbons_twist_as_stream_tracers_do(direction):
    flow = source(spec(velocity="vec(0.5 - y, x - 0.5, 0.2)"))
    start = [[0.6, 0.5, 0.5]]
    # A ribbon's first normal follows its first chord, so both tracers take short steps.
    (ours,) = streamlines(
        flow, start, ComputeVorticity=1, Direction=direction, MaximumLength=0.5, StepSize=0.02
    ).curves
    peer = simple.StreamTracerWithCustomSource(
        Input=flow,
        SeedSource=seeds(start),
        MaximumStreamlineLength=0.5,
        IntegrationDirection=direction.upper(),
        IntegratorType="Runge-Kutta 4",
        InitialStepLength=0.02,
    )
    theirs = joined(pieces(peer), "point")
    assert ours["Rotation"][-1] == approx(theirs["Rotation"][-1], rel=0.01)
    assert ours["Normals"][-1] == approx(theirs["Normals"][-1], abs=0.02)


def test_by_default_a_few_dozen_lines_are_coloured_by_speed():
    flow = FIELDS["image"]()
    flow.UpdatePipeline()
    tracer = simple.SluiceStreamlines(Input=flow)
    assert len(result(tracer).ends["points"]) == 48
    assert (
        tracer.GetClientSideObject().GetOutputDataObject(0).GetPointData().GetScalars().GetName()
        == "Velocity"
    )


def test_in_a_sea_the_default_seeds_are_under_the_surface(tmp_path):
    sea = in_place(write_currents(tmp_path / "sea.nc"))
    sea.UpdatePipeline()
    assert result(simple.SluicePathlines(Input=sea)).ends["SeedPosition"][:, 2] == approx(-5)


@pytest.mark.ranks
def test_a_plane_of_seeds():
    flow = FIELDS["image"]()
    flow.UpdatePipeline()
    tracer = simple.SluiceStreamlines(Input=flow, SeedType="Plane", MaximumSteps=1)
    tracer.SeedType.Normal, tracer.SeedType.NumberOfPoints = [0, 0.5, 1], 25
    places = result(tracer).ends["SeedPosition"]
    assert len(places) == 25
    assert (places - 0.5) @ [0, 0.5, 1] == approx(0)


@pytest.mark.ranks
def test_a_patch_of_seeds(meshed):
    walls = {
        name: mesh("quadrilaterals", warp=f"vec({x} + 0 * x, x, y)")
        for name, x in (("in", 0), ("out", 1))
    }
    blocks = {"body": mesh("hexahedra", "vec(1, 0, 0)", jitter=0), **walls}
    group = simple.GroupDatasets(Input=[mesh_source(each) for each in blocks.values()])
    group.BlockNames = ["body", "inlet", "outlet"]
    tracer = simple.SluiceStreamlines(Input=meshed(group), SeedType="Patch")
    tracer.SeedType.NumberOfPoints = 12
    ends = result(tracer).ends
    assert ends["SeedPosition"][:, 0].tolist() == [0] * 12
    assert ends["points"][:, 0] == approx(1)
    streaks = simple.SluiceStreakSurface(Input=tracer.Input, SeedType="Patch", Output="Particles")
    streaks.SeedType.NumberOfPoints = 12
    assert np.count_nonzero(joined(pieces(streaks), "point")["Age"] == 0) == 12
    tracer.SeedType.Patch = "wall"
    with error('"inlet", "outlet"', '"wall"'):
        assert_empty(tracer)
