"""Gradients equal ParaView's, with no seams between pages or ranks."""

import numpy as np
import paged
import pytest
from cuts import ARRAYS, FIELDS, TURN, leaves, on_one_rank, open_edges, points_of
from harness import error
from inputs import scattered, spec
from mesh_inputs import mesh
from outputs import assert_empty, joined, pieces, statistics, streamlines
from paraview import simple
from pytest import approx
from test_layers import layered
from test_probes import probed

ALL = {"ComputeVorticity": 1, "ComputeQCriterion": 1, "ComputeDivergence": 1}
NAMES = ["Gradient", "Vorticity", "Q Criterion", "Divergence"]
KINDS = {
    **FIELDS,
    "flat": spec((12, 10, 1), **ARRAYS),
    "wedges": mesh("wedges", **ARRAYS),
    "pyramids": mesh("pyramids", **ARRAYS),
    "triangles": mesh("triangles", **ARRAYS),
}


def by_values(proxy, where):
    """The samples in the order of an array that tells them apart, each once."""
    arrays = [part[where] for part in leaves(proxy)]
    real = [part.get("vtkGhostType", np.zeros(len(part["Gradient"]))) == 0 for part in arrays]
    found = {
        name: np.concatenate([part[name][kept] for part, kept in zip(arrays, real, strict=True)])
        for name in ["key", *NAMES]
    }
    order = np.unique(found["key"].round(9), return_index=True)[1]
    return {name: values[order] for name, values in found.items()}


def keyed(field, start=0):
    if "zones" in field:
        return {
            "zones": {
                name: keyed(zone, 1e4 * at)
                for at, (name, zone) in enumerate(field["zones"].items())
            }
        }
    key = {"key": f"{start} + x + 31.7 * y + 997.3 * z"}
    return {**field, "point": field["point"] | key, "cell": field["cell"] | key}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("array", [["POINTS", "U"], ["CELLS", "W"]], ids=["points", "cells"])
@pytest.mark.ranks
def test_it_equals_paraviews(field_of, kind, array):
    field, where = keyed(KINDS[kind]), array[0][:-1].lower()
    found = by_values(simple.SluiceGradient(Input=field_of(field), ScalarArray=array, **ALL), where)
    wanted = by_values(simple.Gradient(Input=on_one_rank(field), ScalarArray=array, **ALL), where)
    for name in NAMES:
        np.testing.assert_allclose(found[name], wanted[name], atol=1e-6, err_msg=name)


@pytest.mark.parametrize("kind", ["image", "curvilinear", "tetrahedra"])
@pytest.mark.ranks
def test_pages_give_what_the_whole_field_does(field_of, kind):
    gradient = simple.SluiceGradient(Input=field_of(FIELDS[kind]), ScalarArray="U", **ALL)
    peer = simple.Gradient(Input=on_one_rank(FIELDS[kind]), ScalarArray="U", **ALL)
    found, wanted = probed(gradient, scattered(50)), probed(peer, scattered(50))
    for name in NAMES:
        assert found[name] == approx(wanted[name], abs=1e-7), name


@pytest.mark.parametrize("kind", ["polyhedra", "mixed", "collapsed", 24])
@pytest.mark.ranks
def test_a_linear_field_is_exact_in_any_cell(field_of, kind):
    flow = field_of(mesh(kind, counts=[4, 3, 3], point={"f": "x + 2 * y - z"}))
    found = joined(leaves(simple.SluiceGradient(Input=flow, ScalarArray="f")), "point")["Gradient"]
    assert found == approx(np.tile([1, 2, -1], (len(found), 1)))


def test_a_turned_image(field_of):
    flow = field_of(spec((7, 6, 5), direction=TURN, point={"f": "x + 2 * y - z"}))
    found = joined(leaves(simple.SluiceGradient(Input=flow, ScalarArray="f")), "point")["Gradient"]
    assert len(found) >= 210  # Ranks share points.
    assert found == approx(np.tile([1, 2, -1], (len(found), 1)))


def test_layers_are_differentiated_in_height(field_of):
    field = layered("vec(2 * H + x, 0, 0)", field={"SluiceVerticalCoordinate": "Height"})
    gradient = simple.SluiceGradient(Input=field_of(field), ScalarArray="Velocity")
    assert probed(gradient, [[0.3, 0.4, 70]])["Gradient"][0, :3] == approx([1, 0, 2])


def test_the_shore_has_one_sided_slopes(field_of):
    flow = field_of(spec(point={"f": "where(x > 0.5, 9.96921e36, 3 * x)"}))
    found = probed(
        simple.SluiceGradient(Input=flow, ScalarArray="f"), [[0.5, 0.5, 0.5], [0.75, 0.5, 0.5]]
    )
    np.testing.assert_allclose(found["Gradient"], [[3, 0, 0], [np.nan] * 3], atol=1e-12)


def test_on_the_globe_a_solid_rotation_has_its_vorticity(field_of):
    globe = {
        "origin": [0, -60, 0],
        "spacing": [1, 1, 1],
        "field": {"SluiceCoordinates": "Geographic"},
    }
    flow = field_of(spec((13, 121, 1), "vec(10 * cos(radians(y)), 0, 0)", **globe))
    found = probed(simple.SluiceGradient(Input=flow, ScalarArray="Velocity", **ALL), [[5, 30, 0]])
    assert found["Vorticity"][0, 2] == approx(10 / 6.371e6, rel=1e-3)


def test_vortex_lines_and_a_second_derivative(field_of):
    flow = field_of(spec(velocity="vec(-y, x, 0)", times=[0, 1]))
    curl = simple.SluiceGradient(Input=flow, ScalarArray="Velocity", ComputeVorticity=1)
    assert streamlines(curl, [[0.5, 0.5, 0.1]], Vectors="Vorticity", Duration=0.3).ends["points"][
        0
    ] == approx([0.5, 0.5, 0.7])
    first = simple.SluiceGradient(
        Input=field_of(spec(point={"f": "x * x + 2 * z * z"})), ScalarArray="f"
    )
    second = simple.SluiceGradient(
        Input=first, ScalarArray="Gradient", ComputeGradient=0, ComputeDivergence=1
    )
    assert probed(second, 0.2 + 0.6 * scattered(20))["Divergence"] == approx(6)


@pytest.mark.ranks
def test_a_surface_of_q_is_closed_within_a_small_budget(store):
    gradient = simple.SluiceGradient(
        Input=paged.reader(store, MemoryBudget=2), ScalarArray="Velocity", ComputeQCriterion=1
    )
    parts = pieces(
        simple.SluiceContour(
            Input=gradient, ContourBy="Q Criterion", Isosurfaces=[1], Arrays=["Q Criterion"]
        )
    )
    ends = open_edges(parts)
    assert len(points_of(parts)) > 1000
    assert (np.minimum(ends, 1 - ends) < 1e-9).all(1).any(1).all()
    assert statistics(parts)["PeakCacheBytes"] <= 2 * 2**20


@pytest.mark.ranks
def test_bad_settings(field_of):
    flow = field_of(FIELDS["image"])
    with error("ScalarArray", '"g"', '"U"'):
        assert_empty(simple.SluiceGradient(Input=flow, ScalarArray=["POINTS", "g"]))
    with error('"f"', "velocity"):
        assert_empty(simple.SluiceGradient(Input=flow, ScalarArray="f", ComputeVorticity=1))
