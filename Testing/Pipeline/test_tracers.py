"""The properties and statistics of streamlines and pathlines."""

import json

import fields
import numpy as np
import pytest
import reference
from harness import RANKS, warning
from inputs import SWIRL, scattered, seeds, source, spec, stored
from outputs import assert_holds, pathlines, pieces, result, streamlines
from paraview import simple
from pytest import approx

TIMES = [0, 0.25, 0.375, 1]
UNSTEADY = spec((21, 18, 14), SWIRL, times=TIMES)
CENTRE = [[0.5, 0.5, 0.5]]
UNEVEN = [list(np.linspace(0, 1, n) ** 2) for n in (21, 18, 14)]


@pytest.fixture(
    scope="module", params=[(g, d) for g in ("image", "rectilinear") for d in (1, -1)], ids=str
)
def independently_traced(request):
    geometry, direction = request.param
    field = UNSTEADY if geometry == "image" else {**UNSTEADY, "coordinates": UNEVEN}
    steps = [fields.evaluate(field, "point", "Velocity", t=t) for t in TIMES]
    velocity = reference.sampler(fields.axes(field, field["extent"]), steps, TIMES)
    start = 0 if direction > 0 else 1
    ends = [reference.rk4(velocity, scattered(40), start, direction / n, n) for n in (64, 512)]
    return field, velocity, start, direction, ends


def test_pathlines_agree_with_an_independent_tracer(flow, independently_traced):
    field, velocity, start, direction, (wanted, fine) = independently_traced
    options = {"Direction": "Forward" if direction > 0 else "Backward"}
    data = flow(field)
    traced = pathlines(data, scattered(40), StepSize=1 / 64, **options)
    assert traced.ends["points"] == approx(wanted, abs=1e-12)
    assert (traced.ends["Steps"] == 64).all()
    assert traced.stats["Steps"] == 40 * 64
    curve = traced.curves[3]
    assert curve["IntegrationTime"] == approx(direction * np.arange(65) / 64)
    for at in (0, 20, 64):
        here = velocity(curve["points"][at : at + 1], start + direction * at / 64)
        assert curve["Velocity"][at] == approx(here[0], abs=1e-6)

    for integrator in ("RK2", "RK4", "RK45"):
        automatic = pathlines(data, scattered(40), Integrator=integrator, **options)
        assert automatic.ends["points"] == approx(fine, abs=3e-3 if integrator == "RK2" else 2e-4)


@pytest.mark.parametrize("integrator", ["RK4", "RK45"])
@pytest.mark.ranks
def test_results_are_identical_to_the_bit(tmp_path, integrator):
    field = {
        **UNSTEADY,
        "point": {"Velocity": SWIRL + " + float32(0.1)", "p": "x * y + t"},
        "cell": {"c": "i"},
    }
    options = {"Integrator": integrator, "SampleArrays": ["p", "c"], "RecordEvery": 2}
    wanted = pathlines(source(field), scattered(100), Threads=1, **options)
    assert set(wanted.ends["ReasonForTermination"]) == {1, 8}
    for split in ("pieces", "ghosts", "root", "copies"):
        ordinary = source({**field, "split": split})
        pathlines(ordinary, scattered(100), MemoryBudget=0.05, **options).assert_identical(wanted)
    for size, budget, threads in [(2, 0.01, 3), (8, 0.025, 2), (5, 100, 4), (32, 1, 1)]:
        path = tmp_path / f"{size}.blocklets"
        reader = stored(
            path,
            source(field),
            {"MemoryBudget": budget},
            BlockletSize=[size] * 3,
            Compression="Zstd",
        )
        traced = pathlines(reader, scattered(100), Threads=threads, **options)
        traced.assert_identical(wanted)
        assert 0 < traced.stats["PeakCacheBytes"] <= budget * 2**20


@pytest.mark.parametrize("dtype", ["int16", "uint8", "int64"])
def test_integer_vectors(flow, dtype):
    traced = streamlines(flow(spec(velocity=f"vec(2, 1, 0, dtype={dtype})")), CENTRE)
    assert traced.ends["points"][0] == approx([1, 0.75, 0.5])


def test_both_directions_make_two_particles_of_each_seed(flow):
    traced = streamlines(flow(spec(velocity="vec(2, 0, 0)")), [[0.25, 0.5, 0.5]], Direction="Both")
    assert list(traced.ends["SeedIds"]) == [0, 0]
    assert traced.ends["points"][:, 0] == approx([1, 0])
    assert traced.ends["IntegrationTime"] == approx([0.375, -0.125])
    assert [curve["points"][0, 0] for curve in traced.curves] == [0.25, 0.25]


@pytest.mark.parametrize(
    ("limit", "reason", "x"),
    [
        ({"MaximumSteps": 10}, 5, 0.5 * (1 - np.exp(-0.1))),
        ({"MaximumLength": 0.2}, 4, 0.2),
        ({"Duration": 0.123}, 7, 0.5 * (1 - np.exp(-0.123))),
        ({"TerminalSpeed": 0.5 * np.exp(-1.005)}, 6, 0.5 * (1 - np.exp(-1.01))),
        ({"TerminalSpeed": 0, "Duration": 50}, 7, 0.5),
    ],
)
def test_each_limit_stops_a_streamline(flow, limit, reason, x):
    data = flow(spec(velocity="vec(0.5 - x, 0, 0)"))
    traced = streamlines(data, [[0, 0.5, 0.5]], StepSize=0.01, **limit)
    assert (
        traced.ends["ReasonForTermination"]
        == [reason]
        == [traced.curves[0]["ReasonForTermination"]]
    )
    assert traced.ends["points"][0, 0] == approx(x, abs=1e-9)
    np.testing.assert_equal(traced.curves[0]["points"][-1], traced.ends["points"][0])
    assert len(traced.curves[0]["points"]) == traced.ends["Steps"][0] + 1


def test_a_pathline_waits_for_a_flow_that_starts_later(flow):
    traced = pathlines(flow(spec(velocity="vec(0.2 * (t > 1), 0, 0)", times=[0, 1, 2])), CENTRE)
    assert traced.ends["points"][0, 0] == approx(0.6)


def test_a_seed_on_an_outflow_face_has_an_end_point_but_no_curve(flow):
    traced = streamlines(flow(spec(velocity="vec(1, 0, 0)")), [[1, 0.5, 0.5]])
    assert (traced.ends["ReasonForTermination"], traced.ends["Steps"], traced.curves) == (
        [1],
        [0],
        [],
    )


@pytest.mark.parametrize("every", [0, 7, 16, 1000])
def test_record_every_keeps_each_nth_point_and_both_ends(flow, every):
    data = flow(UNSTEADY)
    whole = pathlines(data, scattered(3), StepSize=1 / 256)
    thinned = pathlines(data, scattered(3), StepSize=1 / 256, RecordEvery=every)
    np.testing.assert_equal(thinned.ends, whole.ends)
    assert len(thinned.curves) == (3 if every else 0)
    for ours, theirs in zip(thinned.curves, whole.curves, strict=False):
        kept = sorted({*range(0, 256, every), 256})
        for name in ("points", "Velocity", "IntegrationTime"):
            np.testing.assert_equal(ours[name], theirs[name][kept])


def test_other_arrays_are_sampled_along_curves_and_at_ends(flow):
    arrays = {
        "Velocity": SWIRL,
        "p": "x + 2 * y + t",
        "v": "vec(z, 20, dtype=float32)",
        "n": "i",
        "no": "x",
    }
    data = flow({**UNSTEADY, "point": arrays, "cell": {"c": "j"}})
    traced = pathlines(
        data, [*scattered(5), [9, 9, 9]], SampleArrays=["p", "v", "n", "c", "Velocity"]
    )
    for part in [*traced.curves, {name: values[:5] for name, values in traced.ends.items()}]:
        x, y, z = part["points"].T
        assert part["p"] == approx(x + 2 * y + part["IntegrationTime"], abs=1e-12)
        assert part["v"][:, 0] == approx(z, abs=1e-6)
        assert (part["v"][:, 1] == 20).all()
        assert part["n"] == approx(20 * x, abs=1e-12)
        assert (part["c"] == np.floor(17 * y)).all()
        assert "no" not in part
    assert np.isnan(traced.ends["p"][5])


@pytest.mark.parametrize(("asked", "used"), [(None, 1), (2, 2), (2.5, 2.5), (-7, 1), (9, 4)])
def test_streamlines_freeze_the_field_at_the_pipelines_time(flow, asked, used):
    data = flow(spec(velocity="vec(t, 0, 0)", times=[1, 2, 4]))
    traced = streamlines(data, [[0, 0.5, 0.5]], asked, Direction="Both")
    assert traced.stats["StartTime"] == used
    assert traced.ends["IntegrationTime"] == approx([1 / used, 0])


def test_streamlines_follow_time_and_pathlines_have_none(flow):
    data = flow(spec(velocity="vec(t, 0, 0)", times=[1, 2, 4]))
    lines = simple.SluiceStreamlines(Input=data, SeedSource=seeds([[0, 0.5, 0.5]]))
    assert [result(lines, t).ends["IntegrationTime"][0] for t in (1, 4, 2)] == approx(
        [1, 0.25, 0.5]
    )
    paths = simple.SluicePathlines(Input=data, SeedSource=seeds(CENTRE))
    assert result(paths, 2).stats == result(paths, 4).stats  # With the same timings: it ran once.
    executive = paths.GetClientSideObject().GetExecutive()
    assert not any(
        executive.GetOutputInformation(port).Has(executive.TIME_STEPS()) for port in (0, 1)
    )


@pytest.mark.parametrize("times", [[], [5]])
def test_input_with_one_step_is_constant_in_time(flow, times):
    data = flow(spec(velocity=SWIRL, times=times))
    paths = pathlines(data, scattered(4), Duration=3)
    paths.assert_identical(streamlines(data, scattered(4), Duration=3))


def test_releases(flow):
    data = flow(spec(velocity="vec(0.1 * t, 0, 0)", times=[0, 1, 3]))
    start = [[0, 0.5, 0.5], [0, 0.2, 0.2]]
    traced = pathlines(data, start, StartOffset=0.5, ReleaseCount=3, ReleaseInterval=1, Duration=1)
    assert list(traced.ends["SeedIds"]) == [0, 0, 0, 1, 1, 1]
    assert list(traced.ends["ReleaseTime"]) == [0.5, 1.5, 2.5] * 2
    assert list(traced.ends["ReasonForTermination"]) == [7, 7, 8] * 2
    assert traced.ends["points"][:, 0] == approx([0.1, 0.2, 0.1375] * 2)
    spread = pathlines(data, [[1, 0.5, 0.5]], ReleaseCount=3, Direction="Backward")
    assert list(spread.ends["ReleaseTime"]) == [3, 2, 1]
    with warning("ReleaseCount", "from 0 to 3"):
        late = pathlines(data, CENTRE, ReleaseCount=3, ReleaseInterval=2)
    assert (late.ends["Steps"][2], late.ends["ReasonForTermination"][2]) == (0, 8)


@pytest.mark.ranks
def test_built_in_seeds_and_default_vectors(flow):
    tracer = simple.SluiceStreamlines(Input=flow(spec((9, 9, 1), "vec(1, 0, 0)")), MaximumSteps=1)
    tracer.SeedType.Point1, tracer.SeedType.Point2 = [0.5, 0, 0], [0.5, 1, 0]
    tracer.SeedType.Resolution = 4
    assert [curve["points"][0, 1] for curve in result(tracer).curves] == [0, 0.25, 0.5, 0.75, 1]
    tracer.SeedType = "Point Cloud"
    tracer.SeedType.Center, tracer.SeedType.Radius = [0.5, 0.5, 0], 0.2
    tracer.SeedType.NumberOfPoints = 30
    assert len(result(tracer).curves) == 30
    tracer.SeedSource = seeds([[0.5, 0.5, 0], [0.5, 0.5, 0.1]])
    assert list(result(tracer).ends["ReasonForTermination"]) == [5, 10]
    tracer.SeedSource = None
    assert len(result(tracer).curves) == 30


@pytest.mark.parametrize("split", ["extent", "ghosts", "copies"])
@pytest.mark.ranks
def test_points_that_pieces_share_are_one_seed(split):
    lattice = source(spec((4, 5, 6), split=split))
    traced = result(
        simple.SluiceStreamlines(Input=source(spec(velocity="vec(0, 0, 0)")), SeedSource=lattice)
    )
    assert list(traced.ends["SeedIds"]) == list(range(120))
    assert len(np.unique(traced.ends["points"], axis=0)) == 120


def test_a_tracer_reads_little_whatever_the_reader_shows(path):
    field = spec((97, 97, 97), SWIRL, times=[0, 0.1, 0.2])
    wanted = pathlines(source(field), scattered(2))
    for shown in ({}, {"Resolution": "Full"}, {"Region": [0, 3] * 3}):
        reader = stored(path, source(field), shown)
        traced = pathlines(reader, scattered(2))
        traced.assert_identical(wanted)
        assert 0 < traced.stats["OriginBytes"] < 0.01 * 97**3 * 12 * 3
        assert traced.stats["OriginReads"] > 0
        assert traced.stats["IntegrationSeconds"] > 0
        assert reader.GetClientSideObject().GetOutputDataObject(0).GetNumberOfPoints() <= 65**3
        # Its pages are still there for the next tracer.
        assert pathlines(reader, scattered(2)).stats["OriginBytes"] == 0


@pytest.mark.parametrize(("shown", "time"), [("Preview", None), ("Full", 0)])
def test_a_reader_still_updates_after_its_tracer(path, shown, time):
    reader = stored(path, source(spec((70, 70, 70), SWIRL)), {"Resolution": shown})
    simple.SluiceStreamlines(Input=reader, SeedSource=seeds(CENTRE)).UpdatePipeline()
    reader.UpdatePipeline(time)
    assert reader.PointData.keys() == ["Velocity"]


@pytest.mark.ranks
def test_ordinary_input_is_read_once_and_only_while_particles_move(tmp_path):
    log = tmp_path / "log"
    field = spec(velocity=SWIRL, times=[0, 1, 2, 3, 4, 5], log=str(log), split="pieces")
    traced = pathlines(
        source(field), scattered(20), Direction="Backward", StartOffset=1.5, Duration=1
    )
    rows = [json.loads(line) for line in log.read_text().splitlines()]
    assert [time for rank, time, _ in rows if rank == 0] == [4, 3, 2]
    assert (traced.stats["PeerHits"] > 0) == (RANKS > 1)
    assert traced.stats["OriginBytes"] == 0


@pytest.mark.ranks
def test_a_filter_that_takes_the_input_and_the_paths_gets_the_input_at_its_own_time():
    field = spec(point={"Velocity": SWIRL, "now": "x * 0 + t"}, times=[0, 1, 2])
    data = source(field)
    paths = simple.SluicePathlines(Input=data, SeedSource=seeds(scattered(9)))
    both = simple.GroupDatasets(Input=[data, paths])
    both.UpdatePipeline(1)
    assert both.PointData["now"].GetRange() == (1, 1)
    assert_holds(data, field, 1)


@pytest.mark.ranks
def test_seeds_are_dealt_evenly_and_by_proximity():
    tracer = simple.SluiceStreamlines(Input=source(spec(velocity="vec(0, 0, 0)")))
    along = np.random.default_rng(1).random(300)
    tracer.SeedSource = seeds([[x, 0.1, 0.1] for x in along])
    shares = [piece["points"][:, 0] for piece in pieces(tracer, port=1)]
    assert [len(share) for share in shares] == [300 // RANKS] * RANKS
    assert all(np.ptp(share) < 1 / RANKS + 0.2 for share in shares)


@pytest.mark.ranks
def test_progress_is_reported_and_an_abort_on_one_rank_ends_all(flow):
    tracer = simple.SluicePathlines(Input=flow(UNSTEADY), SeedSource=seeds(scattered(99)))
    tracer.StepSize, tracer.MaximumSteps, tracer.RecordEvery = 1e-11, 0, 0
    algorithm, reports = tracer.GetClientSideObject(), []

    def abort_soon(*_):
        reports.append(algorithm.GetProgress())
        if len(reports) == 5:
            algorithm.SetAbortExecute(1)

    algorithm.AddObserver("ProgressEvent", abort_soon)
    assert [piece["count"] for piece in pieces(tracer, port=1)] == [0] * RANKS
    tracer.StepSize = 0
    assert len(result(tracer).ends["points"]) == 99


def test_the_ranges_and_bounds_of_curves_are_those_of_their_values():
    grid = source(spec(velocity=SWIRL, point={"Velocity": SWIRL, "Odd": "where(x > 0.5, nan, y)"}))
    tracer = simple.SluiceStreamlines(
        Input=grid, SeedSource=seeds(scattered(30)), Duration=2, SampleArrays=["Odd"]
    )
    curves = result(tracer).curves
    points, velocity, odd = (
        np.concatenate([curve[name] for curve in curves]).astype(float)
        for name in ("points", "Velocity", "Odd")
    )
    bounds = tracer.GetDataInformation().GetBounds()
    assert list(bounds) == np.ravel([points.min(0), points.max(0)], "F").tolist()
    for component, values in enumerate([np.linalg.norm(velocity, axis=1), *velocity.T], -1):
        found = tracer.PointData["Velocity"].GetRange(component)
        assert found == approx((values.min(), values.max()), rel=1e-14)
    assert tracer.PointData["Odd"].GetRange() == (np.nanmin(odd), np.nanmax(odd))
