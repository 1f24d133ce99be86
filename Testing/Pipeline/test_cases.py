"""Faults that users of other tracers have met, each with a known answer."""

import math

import numpy as np
import pytest
from harness import error
from inputs import SWIRL, scattered, seeds, source, spec, stored
from outputs import assert_empty, assert_holds, pathlines, pieces, result, streamlines
from paraview import simple
from pytest import approx


def test_a_curve_ends_on_the_boundary_not_a_step_short(flow):
    field = spec((11, 3, 100), "vec(0.1, 0, 1)", origin=[0, -1, 0], spacing=[1, 1, 0.5])
    traced = streamlines(flow(field), [[0, 0, 0]])
    assert traced.ends["points"][0] == approx([4.95, 0, 49.5], abs=1e-9)
    assert traced.ends["ReasonForTermination"] == [1]
    assert traced.curves[0]["points"][-1][2] == 49.5


@pytest.mark.parametrize("points", [2, 4, 11, 64])
def test_duration_is_a_time(flow, points):
    field = spec(
        (points, 2, 2), "vec(x, 0, 0)", origin=[-1, 0, 0], spacing=[2 / (points - 1), 1, 1]
    )
    traced = streamlines(flow(field), [[0.001, 0.5, 0.5]], Duration=5)
    assert traced.ends["points"][0, 0] == approx(0.148413, rel=1e-3)
    assert traced.ends["IntegrationTime"] == [5]
    assert traced.ends["ReasonForTermination"] == [7]


def test_cell_vectors_are_constant_within_each_cell(flow):
    field = spec((4, 2, 2), spacing=[1, 1, 1], cell={"U": "vec(2.0**i, 0, 0)"})
    traced = streamlines(flow(field), [[0.5, 0.5, 0.5]], Vectors=["CELLS", "U"], Duration=1)
    assert traced.ends["points"][0, 0] == approx(2, abs=0.2)
    x, u = traced.curves[0]["points"][:, 0], traced.curves[0]["U"][:, 0]
    assert (u == 2.0 ** np.floor(x)).all()


@pytest.mark.parametrize("normal", [0, 1, 2])
@pytest.mark.parametrize("across", ["0", "7", "nan", None])
def test_a_circle_closes_on_a_flat_grid(flow, normal, across):
    a, b = (axis for axis in range(3) if axis != normal)
    components = {a: "-" + "xyz"[b], b: "xyz"[a], normal: across}
    velocity = ", ".join(components[axis] for axis in range(3) if components[axis])
    points, origin, seed = [33] * 3, [-1.0] * 3, [0.0] * 3
    points[normal], origin[normal], seed[normal], seed[a] = 1, 0.25, 0.25, 0.5
    field = spec(points, f"vec({velocity})", origin=origin, spacing=[1 / 16] * 3)
    traced = streamlines(flow(field), [seed], Duration=2 * math.pi)
    assert traced.ends["points"][0] == approx(seed, abs=1e-5)
    assert traced.curves[0]["points"][:, b].max() == approx(0.5, abs=1e-3)
    assert (traced.curves[0]["points"][:, normal] == 0.25).all()


@pytest.mark.ranks
def test_seeds_on_shared_corners_and_upper_faces_give_one_curve_each(flow):
    traced = streamlines(
        flow(spec(velocity="vec(-1, -0.5, -0.25)")), [[0.5] * 3, [1, 0.7, 0.7], [1] * 3]
    )
    assert [curve["SeedIds"] for curve in traced.curves] == [0, 1, 2]
    assert traced.ends["points"] == approx(
        np.array([[0, 0.25, 0.375], [0, 0.2, 0.45], [0, 0.5, 0.75]])
    )


@pytest.mark.ranks
def test_no_seeds_give_empty_outputs_with_their_arrays(flow):
    traced = pathlines(flow(spec(velocity=SWIRL, times=[0, 1])), [])
    assert traced.curves == []
    assert len(traced.ends["ReasonForTermination"]) == 0
    assert traced.stats["Steps"] == 0


HELIX = "(0.5 - {y}), ({x} - 0.5), 0.1 + 0 * {x}"


def test_an_extent_that_starts_elsewhere_moves_the_curves_with_it(flow):
    start = scattered(9) * 0.6 + 0.2
    plain = streamlines(flow(spec(velocity=f"vec({HELIX.format(x='x', y='y')})")), start)
    shift = np.array([100, -80, 1]) / 16
    velocity = HELIX.format(x=f"(x - {shift[0]})", y=f"(y - {shift[1]})")
    moved = flow(spec(velocity=f"vec({velocity})", extent=[100, 116, -80, -64, 1, 17]))
    for ours, theirs in zip(streamlines(moved, start + shift).curves, plain.curves, strict=True):
        assert ours["points"] - shift == approx(theirs["points"], abs=1e-10)


def test_a_turned_image_turns_the_curves_with_it(flow):
    start = scattered(9) * 0.6 + 0.2
    plain = streamlines(flow(spec(velocity=f"vec({HELIX.format(x='x', y='y')})")), start)
    turn, origin = np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))[0], [3, -2, 5]
    velocity = f"vec({HELIX.format(x='i / 16', y='j / 16')}) @ array({turn.T.tolist()})"
    turned = flow(spec(velocity=velocity, origin=origin, direction=turn.tolist()))
    traced = streamlines(turned, start @ turn.T + origin)
    for ours, theirs in zip(traced.curves, plain.curves, strict=True):
        assert ours["points"] == approx(theirs["points"] @ turn.T + origin, abs=1e-10)
        assert ours["Velocity"] == approx(theirs["Velocity"] @ turn.T, abs=1e-10)


def test_uneven_times_are_traced_to_the_end(flow):
    traced = pathlines(flow(spec(velocity="vec(1, 0, 0)", times=[0, 0.1, 0.5])), [[0.1, 0.5, 0.5]])
    assert traced.ends["points"][0, 0] == approx(0.6, abs=1e-12)
    assert traced.ends["ReasonForTermination"] == [8]
    assert 0.1 in traced.curves[0]["IntegrationTime"]


def test_backward_from_between_two_steps(flow):
    field = spec((9, 2, 2), "vec(t, 0, 0)", spacing=[1, 1, 1], times=[0, 1, 2, 3])
    traced = pathlines(
        flow(field), [[6, 0.5, 0.5]], Direction="Backward", StartOffset=0.5, Duration=2
    )
    assert traced.ends["points"][0, 0] == approx(3, abs=1e-12)
    assert traced.ends["IntegrationTime"] == [-2]
    assert traced.ends["ReleaseTime"] == [2.5]
    assert traced.ends["ReasonForTermination"] == [7]
    assert traced.stats["StartTime"] == 2.5


def test_every_seed_has_an_end_point_and_a_reason(flow):
    start = scattered(10)
    start[2], start[5], start[8] = [2, 0.5, 0.5], [math.nan, 0.5, 0.5], start[7]
    traced = streamlines(flow(spec(velocity=SWIRL)), start, Duration=0.5)
    assert list(traced.ends["SeedIds"]) == list(range(10))
    assert list(traced.ends["ReasonForTermination"]) == [7, 7, 10, 7, 7, 10, 7, 7, 7, 7]
    np.testing.assert_equal(traced.ends["points"][[2, 5]], start[[2, 5]])
    np.testing.assert_equal(traced.ends["points"][7], traced.ends["points"][8])
    assert len(traced.curves) == 8


def test_descending_axes(flow):
    down = list(np.linspace(10, 0, 21))
    for geometry in (
        {"coordinates": [[0, 1], down, [0, 1]]},
        {"origin": [0, 10, 0], "spacing": [1, -0.5, 1]},
    ):
        field = spec((2, 21, 2), "vec(0, 0.1 * y, 0)", **geometry)
        traced = streamlines(flow(field), [[0.5, 1, 0.5]], Duration=10)
        assert traced.ends["points"][0, 1] == approx(math.e, rel=1e-6)


def test_a_duration_that_equals_the_data_up_to_rounding_is_reached(flow):
    times = [20000 + step * 5 / 1440 for step in range(13)]
    field = spec((5, 2, 2), "vec(86400, 0, 0)", spacing=[1000, 1, 1], times=times)
    traced = pathlines(flow(field), [[0, 0.5, 0.5]], Duration=1 / 24)
    assert traced.ends["points"][0, 0] == approx(3600, abs=1e-3)
    assert traced.ends["ReasonForTermination"] == [7]


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_zfp_keeps_its_tolerance_among_very_different_magnitudes(path, dtype):
    field = spec(point={"a": f"where((i + j + k) % 2, 1e8, 1.2345).astype({dtype})"})
    reader = stored(path, source(field), Compression="ZFP", Tolerance=1e-4)
    assert_holds(reader, field, tolerance=1e-4)


def test_zfp_restores_special_values_exactly(path):
    odd = "[(i * 7 + j * 3 + k) % 97 == n for n in range(4)], [nan, inf, -inf, 1e20]"
    field = spec(point={"a": f"select({odd}, sin(x + 2 * y) + z).astype(float32)"})
    assert_holds(
        stored(path, source(field), Compression="ZFP", Tolerance=1e-2), field, tolerance=1e-2
    )


def previewed(path):
    field = spec((70, 70, 70), "vec(1, 0, 0, dtype=float32)")
    return stored(path, source(field), {"Resolution": "Preview"})


FILTERS = {
    "Calculator": lambda flow: simple.Calculator(
        Input=flow, Function="-Velocity", ResultArrayName="Velocity"
    ),
    "Transform": lambda flow: simple.Transform(Input=flow),
    "Gradient": lambda flow: simple.Gradient(Input=flow, ScalarArray=["POINTS", "Velocity"]),
    "SecondInput": lambda flow: simple.ResampleWithDataset(
        SourceDataArrays=flow, DestinationMesh=source(spec())
    ),
}


@pytest.mark.parametrize("name", FILTERS)
def test_a_preview_behind_a_filter_is_refused(path, name):
    changed = FILTERS[name](previewed(path))
    with error("preview", path, "Full"):
        assert_empty(simple.SluiceStreamlines(Input=changed, SeedSource=seeds([[0.5] * 3])))
    with error("preview", path, "Full"):
        simple.SaveData(str(path.with_name("copy.blocklets")), changed)
    assert not list(path.parent.glob("copy*"))


@pytest.mark.ranks
def test_behind_a_filter_the_changed_field_is_traced(path):
    reader = previewed(path)
    tracer = simple.SluiceStreamlines(
        Input=FILTERS["Calculator"](reader), SeedSource=seeds([[0.5] * 3])
    )
    with error("preview"):
        assert_empty(tracer)
    reader.Resolution = "Full"
    assert result(tracer).ends["points"][0] == approx([0, 0.5, 0.5])


@pytest.mark.ranks
def test_seeds_may_come_from_a_preview(path):
    reader = previewed(path)
    plane = simple.Slice(Input=reader)
    plane.SliceType.Origin = [0.51, 0.5, 0.5]
    traced = result(simple.SluiceStreamlines(Input=reader, SeedSource=plane, RecordEvery=0))
    distinct = {tuple(point) for piece in pieces(plane) for point in piece["points"]}
    assert len(traced.ends["points"]) == len(distinct) > 1000
    assert traced.ends["IntegrationTime"] == approx(0.49, abs=1e-6)


def test_names_are_only_text(tmp_path):
    velocity, other = "vitesse é/ü \"%s\" 'm/s'", "../..\\$HOME *"
    field = spec(point={velocity: SWIRL, other: "x"}, times=[0, 1])
    path = tmp_path / "día 1, 'a' \"b\" $x %d" / "my.run #2.blocklets"
    reader = stored(path, source(field), Arrays=[velocity, other])
    assert_holds(reader, field)
    named = pathlines(reader, scattered(4), Vectors=["POINTS", velocity], SampleArrays=[other])
    plain = pathlines(source(spec(velocity=SWIRL, times=[0, 1])), scattered(4))
    np.testing.assert_equal(named.ends["points"], plain.ends["points"])
    np.testing.assert_equal(named.curves[0][velocity], plain.curves[0]["Velocity"])
    assert sorted(p.name for p in path.parent.iterdir()) == [
        "my.run #2.blocklets",
        "my.run #2_blocklets",
    ]
