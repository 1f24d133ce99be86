"""Ocean models' unstructured meshes, flat or layered, read in place."""

import numpy as np
import pytest
from c_grids import R, lon_lat, metres_apart, on_sphere
from cuts import leaves, points_of
from harness import error
from inputs import stored
from model_layouts import METRES, SINCE, SPEED
from outputs import assert_empty, joined, pathlines, pieces
from own_files import in_place, summary, write_netcdf
from paraview import simple

SECONDS, RATE, RISING = 1e4, np.pi / 2e4, 1e-3
START = np.array([(3000, 100, -30), (-1500, 2000, -12.5), (200, -2500, -45)], float)


def triangles(columns, rows, wraps=False):
    at = np.arange(rows * columns).reshape(rows, columns)
    at = np.hstack([at, at[:, :1]]) if wraps else at
    a, b, c, d = (part.ravel() for part in (at[:-1, :-1], at[:-1, 1:], at[1:, 1:], at[1:, :-1]))
    return np.concatenate([np.stack([a, b, c], -1), np.stack([a, c, d], -1)])


def bay():
    random = np.random.default_rng(2)
    x, y = (part.ravel() for part in np.meshgrid(*[np.linspace(-5e3, 5e3, 25)] * 2))
    x, y = (part + random.uniform(-90, 90, len(part)) for part in (x, y))
    return x, y, random.permutation(triangles(25, 25))


X, Y, FACES = bay()
DEPTH = 60 + X / 500


def turning(on_faces, *levels):
    """u and v, by time, any levels, and node or face."""
    x, y = (part[FACES].mean(1) if on_faces else part for part in (X, Y))
    return (np.broadcast_to(part, (2, *levels, len(x))) for part in (-RATE * y, RATE * x))


def ugrid(location, levels=()):
    u, v = turning(location == "face", *map(len, levels))
    dimensions = f"time {'depth' if levels else ''} {location}"
    mesh = {"cf_role": "mesh_topology", "node_coordinates": "mx my", "face_node_connectivity": "fn"}

    def named(name):
        return {**SPEED, "standard_name": name, "mesh": "mesh", "location": location}

    variables = {
        "mesh": ("", 0, mesh),
        "mx": ("node", X, METRES),
        "my": ("node", Y, METRES),
        "fn": ("face three", FACES, {"cf_role": "face_node_connectivity", "start_index": 0}),
        "time": ("time", [0, SECONDS], SINCE),
        "a": (dimensions, u, named("sea_water_x_velocity")),
        "b": (dimensions, v, named("sea_water_y_velocity")),
    }
    if levels:
        variables["depth"] = ("depth", levels[0], {"units": "m", "positive": "down"})
        variables["c"] = (dimensions, RISING + 0 * u, named("upward_sea_water_velocity"))
    return variables


def fvcom():
    u, v = turning(True, 5)
    sigma = np.repeat(np.linspace(-0.1, -0.9, 5)[:, None], len(X), 1)
    terms = {"standard_name": "ocean_sigma/general_coordinate"}
    return {
        "x": ("node", X, METRES),
        "y": ("node", Y, METRES),
        "lon": ("node", 0 * X, {"units": "degrees_east"}),
        "lat": ("node", 0 * X, {"units": "degrees_north"}),
        "nv": ("three nele", FACES.T[::-1] + 1, {}),
        "time": ("time", [0, SECONDS], SINCE),
        "siglay": (
            "siglay node",
            sigma,
            {**terms, "formula_terms": "sigma: siglay eta: zeta depth: h"},
        ),
        "h": ("node", DEPTH, METRES),
        "zeta": ("time node", np.outer([0, 0.5], 1 + 0 * X), METRES),
        "u": ("time siglay nele", u, {"units": "meters s-1"}),
        "v": ("time siglay nele", v, {"units": "meters s-1"}),
        "ww": ("time siglay nele", RISING + 0 * u, {"units": "meters s-1"}),
    }


def schism():
    """Levels are last and rise from the bed, and the rows of faces have room for four nodes."""
    u, v = (part.swapaxes(1, 2) for part in turning(False, 6))
    z = np.outer(DEPTH, np.linspace(-1, 0, 6)) + 0 * u
    columns = "time nSCHISM_hgrid_node nSCHISM_vgrid_layers"
    faces = np.pad(FACES + 1, [(0, 0), (0, 1)], constant_values=-1)
    return {
        "SCHISM_hgrid_node_x": ("nSCHISM_hgrid_node", X, METRES),
        "SCHISM_hgrid_node_y": ("nSCHISM_hgrid_node", Y, METRES),
        "SCHISM_hgrid_face_nodes": ("nSCHISM_hgrid_face four", faces, {"_FillValue": -1}),
        "time": ("time", [0, SECONDS], SINCE),
        "zCoordinates": (columns, z, {}),
        "horizontalVelX": (columns, u, {}),
        "horizontalVelY": (columns, v, {}),
        "verticalVelocity": (columns, RISING + 0 * u, {}),
        "salinity": (columns, 30 - z / 10, {}),
    }


LEVELS = [np.array([2.0, 10, 25, 50])]
FLAT = {"nodes": lambda: ugrid("node"), "faces": lambda: ugrid("face")}
LAYERED = {
    "layered nodes": lambda: ugrid("node", LEVELS),
    "layered faces": lambda: ugrid("face", LEVELS),
    "FVCOM": fvcom,
    "SCHISM": schism,
}


@pytest.mark.ranks
@pytest.mark.parametrize("layout", [*FLAT, *LAYERED])
def test_a_linear_flow_is_exact_in_every_layout(tmp_path, path, layout):
    file = write_netcdf(tmp_path / "bay.nc", (FLAT | LAYERED)[layout]())
    start = START * [1, 1, layout in LAYERED]
    traced = pathlines(in_place(file), start)
    x, y, z = start.T
    wanted = np.stack([-y, x, z + RISING * SECONDS * (layout in LAYERED)], -1)
    np.testing.assert_allclose(traced.ends["points"], wanted, atol=1e-2)
    pathlines(in_place(file, MemoryBudget=1), start).assert_identical(traced)
    pathlines(stored(path, in_place(file)), start).assert_identical(traced)


def test_particles_stay_under_the_surface_and_above_the_bed(tmp_path):
    reader = in_place(write_netcdf(tmp_path / "bay.nc", schism()))
    start = [(1000, 0, -2), (4000, 0, -67.5), (0, 0, -70), (6000, 0, -5)]
    traced = pathlines(reader, start, SampleArrays=["salinity"])
    np.testing.assert_allclose(traced.ends["points"][0], (0, 1000, 0), atol=0.01)
    assert list(traced.ends["ReasonForTermination"][2:]) == [10, 10]
    for curve in traced.curves:
        np.testing.assert_allclose(curve["salinity"], 30 - curve["points"][:, 2] / 10, atol=1e-3)
    sinking = pathlines(reader, [(0, 1000, -55)], Direction="Backward").ends
    x, _, z = sinking["points"][0]
    assert sinking["ReasonForTermination"] == [1] and z == pytest.approx(-60 - x / 500, abs=0.01)


def test_views_show_the_layers_at_their_heights(tmp_path):
    reader = in_place(write_netcdf(tmp_path / "bay.nc", schism()))
    parts = leaves(reader, 0)
    shown, points = joined(parts, "point"), points_of(parts)
    x, y, z = points.T
    assert len(np.unique(points, axis=0)) == 6 * len(X)
    np.testing.assert_allclose(shown["salinity"], 30 - z / 10)
    np.testing.assert_allclose(shown["Velocity"].T, [-RATE * y, RATE * x, RISING + 0 * x])
    volume = pieces(simple.IntegrateVariables(Input=reader), 0)[0]
    assert volume["cell"]["Volume"][0] == pytest.approx(60e8, rel=0.02)
    ftle = simple.SluiceFTLE(Input=reader, SampleDimensions=[9, 9, 3])
    assert np.nanmax(abs(joined(leaves(ftle, 0), "point")["FTLE"])) < 1e-6


def test_a_mesh_on_the_globe_has_no_seam(tmp_path):
    lon, lat = (
        part.ravel() for part in np.meshgrid(np.arange(-180, 180, 4.0), np.arange(-88, 89, 4.0))
    )
    axis = on_sphere(30, 20)
    flow = RATE * R * np.cross(axis, on_sphere(lon, lat))
    variables = ugrid("node") | {
        "mx": ("node", lon, {"units": "degrees_east"}),
        "my": ("node", lat, {"units": "degrees_north"}),
        "fn": ("face three", triangles(90, 45, wraps=True), {}),
    }
    for name, way in (("a", on_sphere(lon + 90, 0 * lat)), ("b", on_sphere(lon, lat + 90))):
        variables[name] = ("time node", [(flow * way).sum(1)] * 2, variables[name][2])
    start = np.array([(170, -10, 0), (-170, 30, 0), (150, -40, 0), (60, 30, 0)], float)
    ends = pathlines(in_place(write_netcdf(tmp_path / "globe.nc", variables)), start).ends
    points = on_sphere(*start.T[:2])
    turned = np.outer(points @ axis, axis) + np.cross(axis, points)
    assert metres_apart(ends["points"], np.stack(lon_lat(turned), -1)).max() < 30e3


def test_a_node_that_does_not_exist_is_named(tmp_path):
    variables = ugrid("node")
    variables["fn"] = ("face three", np.where(FACES == 7, 9999, FACES), variables["fn"][2])
    with error('"fn"', "the node 9999", "625 nodes"):
        assert_empty(in_place(write_netcdf(tmp_path / "bay.nc", variables)))


def test_levels_of_unknown_height_are_asked_for(tmp_path):
    variables = ugrid("node", LEVELS)
    del variables["depth"]
    assert "Nothing says how high" in summary(
        in_place(write_netcdf(tmp_path / "bay.nc", variables))
    )
