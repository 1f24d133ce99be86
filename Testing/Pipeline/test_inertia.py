"""Particles that settle, or lag behind the fluid."""

import numpy as np
import pytest
from grids import box
from harness import error
from inputs import seeds, source, spec
from outputs import assert_empty, image, pieces
from paraview import simple
from physics import ARRIVED, CUBES, LEFT, STILL, cube, ends, stokes, traced
from pytest import approx

TURNING = "vec(0.5 - y, x - 0.5, 0)"
AIR = {"FluidDensity": 1.2, "FluidViscosity": 1.8e-5, "Gravity": [0, 0, -9.81]}


def drag_factor(reynolds):
    return np.maximum(1 + 0.15 * reynolds**0.687, 0.44 * reynolds / 24)


def tall_air():
    return source(box([0, 0, -3000], [1000, 1000, 0], velocity=STILL))


@pytest.mark.parametrize("kind", CUBES)
def test_each_seed_settles_at_its_own_speed(kind):
    speeds = {"SettlingVelocity": [0.1, -0.2, np.nan, 2]}
    flow, start = cube(kind, "vec(0.1, 0, 0)"), np.full((4, 3), 0.5)
    found = ends(flow, start, speeds, SettlingVelocity=0.3, Duration=1)
    wanted = [[0.6, 0.5, 0.4], [0.6, 0.5, 0.7], [0.6, 0.5, 0.2], [0.525, 0.5, 0]]
    assert found["points"] == approx(np.array(wanted), abs=1e-5)
    assert found["ReasonForTermination"].tolist() == [ARRIVED] * 3 + [LEFT]


def test_settling_follows_gravity_in_a_flat_flow():
    flat, start = source(spec((9, 9, 1), STILL)), [[0.5, 0.5, 0]]
    found = ends(flat, start, SettlingVelocity=0.1, Gravity=[0, -9.81, 0], Duration=1)
    assert found["points"][0] == approx([0.5, 0.4, 0])
    with error("SettlingVelocity", "flat", "Gravity"):
        assert_empty(simple.SluicePathlines(Input=flat, SettlingVelocity=1))


@pytest.mark.ranks
@pytest.mark.parametrize("drag", ["Stokes", "SchillerNaumann"])
@pytest.mark.parametrize("step", [0, 0.5])
def test_drops_reach_their_terminal_velocities(drag, step):
    diameters = np.array([1e-6, 2e-5, 2e-4, 1e-3, 4e-3][: 3 if drag == "Stokes" else 5])
    options = {"Motion": "Inertial", "Drag": drag, "ParticleDensity": 1000, "StepSize": step, **AIR}
    start = np.tile([500, 500, 0], (len(diameters), 1))
    found = ends(tall_air(), start, {"ParticleDiameter": diameters}, Duration=30, **options)
    speeds = -found["ParticleVelocity"][:, 2]
    factors = 1 if drag == "Stokes" else drag_factor(1.2 * speeds * diameters / 1.8e-5)
    assert speeds * factors == approx((1000 - 1.2) * 9.81 * diameters**2 / 18 / 1.8e-5, rel=1e-6)
    assert found["Steps"].max() < 250


def test_a_bubble_rises():
    water = {"FluidDensity": 1000, "FluidViscosity": 1e-3, "Gravity": [0, 0, -10]}
    bubble = {
        "Motion": "Inertial",
        "Drag": "Stokes",
        "ParticleDiameter": 1e-4,
        "ParticleDensity": 1,
    }
    found = ends(tall_air(), [[1, 1, -10]], Duration=10, **bubble, **water)
    assert found["points"][0, 2] == approx(-10 + 10 * 999 * 10 * 1e-8 / 18e-3)


@pytest.mark.parametrize("diameter", [3e-5, 5e-4])
@pytest.mark.parametrize("step", [0, 0.1])
def test_a_sprayed_drop_follows_its_equation(diameter, step):
    position, velocity = np.array([0.0, 500, -1]), np.array([20.0, 0, 3])
    options = {"Motion": "Inertial", "ParticleDiameter": diameter, "ParticleDensity": 1000, **AIR}
    given = {"InitialVelocity": [velocity]}
    found = ends(tall_air(), [position], given, Duration=0.3, StepSize=step, **options)

    def pull(velocity):
        rate = 18 * 1.8e-5 / 1000 / diameter**2
        factor = drag_factor(1.2 * np.linalg.norm(velocity) * diameter / 1.8e-5)
        return -rate * factor * velocity + np.array([0, 0, -9.81 * (1 - 1.2e-3)])

    start, times = position, 0.3 * np.linspace(0, 1, 3000) ** 2
    for dt in np.diff(times):
        halfway = velocity + dt / 2 * pull(velocity)
        position, velocity = position + dt * halfway, velocity + dt * pull(halfway)
    assert np.linalg.norm(found["points"][0] - position) < 3e-3 * np.linalg.norm(position - start)
    assert found["ParticleVelocity"][0] == approx(velocity, abs=0.01 * np.linalg.norm(velocity))


@pytest.mark.parametrize("kind", CUBES)
@pytest.mark.parametrize("response", [1e-9, 1e-3, 0.05, 1, 1e6])
def test_a_vortex_throws_particles_out_at_any_response_time(kind, response):
    found = traced(cube(kind, TURNING), [[0.7, 0.5, 0.5]], Duration=1.5, **stokes(response))
    # In the complex plane, response z'' + z' = i z.
    root = np.sqrt(1 + 4j * response)
    slow, fast = 2j / (1 + root), -(1 + root) / 2 / response
    share = (1j - fast) / (slow - fast)
    (curve,) = found.curves
    parts = [0.2 * share * np.exp(slow * curve["IntegrationTime"])]
    parts.append(0.2 * (1 - share) * np.exp(fast * curve["IntegrationTime"]))
    assert (curve["points"] - 0.5) @ [1, 1j, 0] == approx(sum(parts), abs=2e-5)
    velocity = slow * parts[0] + fast * parts[1]
    assert curve["ParticleVelocity"] @ [1, 1j, 0] == approx(velocity, abs=2e-4)
    assert found.ends["Steps"][0] < 200


@pytest.mark.parametrize("integrator", ["RK2", "RK4", "RK45"])
def test_the_slow_outward_drift_is_right_with_steps_of_many_response_times(integrator):
    options = stokes(1e-3, Duration=20, StepSize=0.05, Integrator=integrator)
    (end,) = ends(cube("image", TURNING), [[0.7, 0.5, 0.5]], **options)["points"]
    growth = np.log(np.linalg.norm(end - 0.5) / 0.2)
    assert growth == approx(20e-3, rel=0.03 if integrator == "RK2" else 1e-3)


@pytest.mark.parametrize("kind", ["image", "tetrahedra"])
def test_a_stagnation_flow_collects_particles_above_a_stokes_number_of_a_quarter(kind):
    flow, start = cube(kind, "vec(x - 0.5, 0, -z)"), [[0.5, 0.5, 0.9]] * 2
    densities = {"ParticleDensity": [18 * 0.24, 18 * 0.28]}
    found = ends(flow, start, densities, Duration=10, StepSize=0.02, **stokes(1))
    assert found["ReasonForTermination"].tolist() == [ARRIVED, LEFT]
    assert found["points"][0, 2] > 0 and found["points"][1, 2] == approx(0, abs=1e-8)


def test_the_units_of_the_data_do_not_change_a_fall():
    options = {"Motion": "Inertial", "ParticleDiameter": 1e-3, "ParticleDensity": 1000, **AIR}
    wanted = ends(tall_air(), [[500, 500, 0]], Duration=60, **options)
    in_km = source(box([0, 0, -3], [1, 1, 0], velocity=STILL))
    units = {"MetersPerLengthUnit": 1000, "SecondsPerTimeUnit": 60}
    found = ends(in_km, [[0.5, 0.5, 0]], Duration=1, **units, **options)
    assert 1000 * found["points"] == approx(wanted["points"], rel=1e-6)
    assert found["ParticleVelocity"] == approx(wanted["ParticleVelocity"], rel=1e-6)


def test_ftle_is_that_of_inertial_particles():
    flow = source(spec((9, 9, 1), TURNING))
    box_of = {"SampleBounds": [0.45, 0.55, 0.45, 0.55, 0, 0], "SampleDimensions": [3, 3, 1]}
    ftle = simple.SluiceFTLE(Input=flow, Duration=20, **box_of, **stokes(0.01))
    assert image(pieces(ftle))["FTLE"] == approx(0.01, rel=0.01)


@pytest.mark.parametrize(
    ("changes", "arrays", "words"),
    [
        ({"ParticleDiameter": -1}, {}, ["ParticleDiameter", "-1"]),
        ({"ParticleDiameter": 0}, {}, ["ParticleDiameter", "array"]),
        ({"ParticleDensity": 0}, {}, ["ParticleDensity", "array"]),
        ({"FluidDensity": -1, "Gravity": [0, 0, -1]}, {}, ["FluidDensity", "set"]),
        ({"FluidDensity": -1, "Drag": "SchillerNaumann"}, {}, ["FluidDensity", "set"]),
        ({"FluidViscosity": 0}, {}, ["FluidViscosity", "set"]),
        ({"Restitution": 1.5}, {}, ["Restitution", "0 to 1"]),
        ({"Direction": "Backward"}, {}, ["Direction", "Inertial"]),
        ({}, {"ParticleDiameter": [1, -2]}, ["seed", "ParticleDiameter", "-2"]),
        ({}, {"InitialVelocity": [1, 2]}, ["InitialVelocity", "3"]),
    ],
)
@pytest.mark.ranks
def test_what_is_missing_is_named(changes, arrays, words):
    start = seeds(np.full((2, 3), 0.5), **arrays)
    tracer = simple.SluicePathlines(
        Input=cube("image", TURNING), SeedSource=start, **{**stokes(1), **changes}
    )
    with error(*words):
        assert_empty(tracer)
