"""The finite-time Lyapunov exponent."""

import numpy as np
import pytest
import reference
from harness import RANKS, error
from inputs import SWIRL, source, spec, stored
from outputs import assert_empty, image, pathlines, pieces, statistics
from paraview import simple
from pytest import approx

SWIRLING = spec(velocity=SWIRL, times=[0, 0.25, 0.5, 1])


def ftle(data, time=None, **options):
    return image(pieces(simple.SluiceFTLE(Input=data, **options), time))


@pytest.mark.parametrize("direction", ["Forward", "Backward"])
def test_a_saddle_has_exponent_one_wherever_it_is_valid(flow, direction):
    saddle = spec((41, 41, 1), "vec(x, -y, 0)", origin=[-1, -1, 0], spacing=[0.05] * 3)
    found = ftle(flow(saddle), Duration=1, Direction=direction, StepSize=0.02)
    stays = np.abs(np.linspace(-1, 1, 41)) + 0.05 < np.exp(-1)
    valid = np.broadcast_to(stays if direction == "Forward" else stays[:, None], (1, 41, 41))
    assert (found["Valid"] == valid).all()
    assert found["FTLE"][valid] == approx(1, abs=1e-6)
    assert np.isnan(found["FTLE"][~valid]).all()


@pytest.mark.parametrize("z", [0.1, -1.0])
def test_a_plane_in_a_3d_flow_sees_stretching_across_it(flow, z):
    gradient = np.array([[-0.2, 0, 0.9], [0, -0.1, 0.4], [0, 0, -0.3]])
    field = spec(
        (9, 9, 9),
        f"vec(x, y, z) @ array({gradient.T.tolist()})",
        origin=[-2, -2, -1],
        spacing=[0.5, 0.5, 0.25],
    )
    found = ftle(flow(field), SampleBounds=[-0.3, 0.3, -0.3, 0.3, z, z], SampleDimensions=[7, 5, 9])
    exact = np.linalg.matrix_power(np.eye(3) + gradient / 2**26, 2**26)
    assert found["FTLE"].shape == (1, 5, 7)
    assert found["FTLE"] == approx(np.log(np.linalg.norm(exact, 2)), abs=1e-4)


def test_a_turned_image_gives_the_same_exponents(flow):
    velocity = "vec(0.5 - j / 16, 0.2 * (i / 16 - 0.5), 0)"
    turn = np.linalg.qr(np.random.default_rng(3).normal(size=(3, 3)))[0]
    turned = spec((17, 17, 1), f"{velocity} @ array({turn.T.tolist()})", direction=turn.tolist())
    plain, found = (
        ftle(flow(spec((17, 17, 1), velocity)), Duration=0.3),
        ftle(flow(turned), Duration=0.3),
    )
    assert plain["Valid"].mean() > 0.5
    assert found["FTLE"] == approx(plain["FTLE"], abs=1e-6, nan_ok=True)


def test_the_double_gyre_agrees_with_the_analytic_field(path):
    sway = "0.25 * sin(0.2 * pi * t)"
    f = f"pi * ({sway} * x * x + (1 - 2 * {sway}) * x)"
    slope = f"(2 * {sway} * (x - 1) + 1)"
    velocity = (
        f"vec(-0.1 * pi * sin({f}) * cos(pi * y), 0.1 * pi * cos({f}) * sin(pi * y) * {slope}, 0)"
    )
    field = spec((401, 201, 1), velocity, spacing=[0.005] * 3, times=list(np.linspace(0, 10, 51)))
    found = ftle(stored(path, source(field)), Duration=10, SampleDimensions=[81, 41, 1])

    def analytic(p, t):
        names = {
            **vars(np),
            "x": p[:, 0],
            "y": p[:, 1],
            "t": t,
            "vec": lambda u, v, _: np.column_stack([u, v]),
        }
        return eval(velocity, names)

    y, x = np.meshgrid(np.linspace(0, 1, 41), np.linspace(0, 2, 81), indexing="ij")
    ends = reference.rk4(analytic, np.column_stack([x.ravel(), y.ravel()]), 0, 0.025, 400)
    gradient = np.stack(np.gradient(ends.reshape(41, 81, 2), 0.025, axis=(1, 0)), axis=-1)
    wanted = np.log(np.linalg.norm(gradient, 2, axis=(2, 3))) / 10
    assert found["Valid"].all()
    assert np.median(np.abs(found["FTLE"][0] - wanted)) < 1e-3


@pytest.mark.parametrize("options", [{}, {"Integrator": "RK45", "Direction": "Backward"}])
@pytest.mark.ranks
def test_the_flow_map_is_where_pathlines_end_whatever_the_budget(flow, options):
    data = flow(SWIRLING)
    box = {"SampleBounds": [0.25, 0.75] * 3, "SampleDimensions": [5, 3, 2], "Duration": 0.3}
    found = ftle(data, 0.5, **box, **options)
    start = [
        [x, y, z]
        for z in (0.25, 0.75)
        for y in (0.25, 0.5, 0.75)
        for x in np.linspace(0.25, 0.75, 5)
    ]
    ends = pathlines(data, start, StartOffset=0.5, Duration=0.3, **options).ends["points"]
    np.testing.assert_equal(found["FlowMap"].reshape(-1, 3), ends)
    np.testing.assert_equal(
        ftle(source(SWIRLING), 0.5, MemoryBudget=0.02, Threads=3, **box, **options), found
    )


def test_it_animates_over_the_windows_that_fit(flow):
    exponents = simple.SluiceFTLE(Input=flow(SWIRLING), Duration=0.5, SampleDimensions=[12, 12, 12])
    assert list(exponents.TimestepValues) == [0, 0.25, 0.5]
    frames = {time: pieces(exponents, time) for time in (0, 0.4, 9)}
    assert [statistics(parts)["StartTime"] for parts in frames.values()] == [0, 0.4, 0.5]
    assert not np.array_equal(image(frames[0])["FTLE"], image(frames[0.4])["FTLE"])
    assert RANKS == 1 or all(0 < part["count"] < 12**3 for part in frames[0])
    exponents.Direction = "Backward"
    assert statistics(pieces(exponents, 0))["StartTime"] == 0.5
    exponents.UpdatePipelineInformation()
    assert list(exponents.TimestepValues) == [0.5, 1]


@pytest.mark.ranks
def test_it_can_be_contoured_and_stored(flow, path):
    exponents = simple.SluiceFTLE(Input=flow(SWIRLING), Duration=0.5)
    middle = float(np.median(image(pieces(exponents, 0))["FTLE"]))
    ridges = simple.Contour(Input=exponents, ContourBy=["POINTS", "FTLE"], Isosurfaces=[middle])
    assert sum(part["count"] for part in pieces(ridges, 0)) > 100
    np.testing.assert_equal(
        image(pieces(stored(path, exponents), 0.25)), image(pieces(exponents, 0.25))
    )


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Duration", 0, "at most 1"),
        ("Duration", 1.01, "at most 1"),
        ("SampleBounds", [0, 1, 1, 0, 0, 1], "in y only"),
        ("SampleBounds", [0, np.inf, 0, 1, 0, 1], "finite"),
        ("SampleDimensions", [-1, 5, 5], "from 1 to"),
        ("SampleDimensions", [10**6] * 3, "limit"),
        ("SampleDimensions", [9000] * 3, "memory"),
    ],
)
def test_bad_input(flow, name, value, cause):
    exponents = simple.SluiceFTLE(Input=flow(SWIRLING), **{name: value})
    with error(name, cause):
        assert_empty(exponents)
    exponents.Duration, exponents.SampleBounds, exponents.SampleDimensions = 1, [1, 0] * 3, [4] * 3
    assert image(pieces(exponents))["Valid"].all()
