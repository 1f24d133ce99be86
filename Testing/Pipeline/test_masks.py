"""Masked and missing data."""

import numpy as np
import pytest
from grids import box, reasons
from inputs import SWIRL, scattered, source, spec, stored
from outputs import pathlines, streamlines
from pytest import approx

EAST = "vec(1, 0, 0)"
SHEARED = {"warp": "vec(x + 0 * y, y + 0.01 * x, z)"}
LAND = "(i > 12)"


def filled(value):
    return {
        "point": {
            "Velocity": f"where({LAND}[..., None], {value}, {EAST})",
            "T": f"where({LAND}, {value}, 20)",
        }
    }


def masked(where, name, mask):
    field = filled(-7.0)
    field[where] = {**field.get(where, {}), name: mask}
    return field


COASTS = {
    "NaN": filled("nan"),
    "netCDF fill": filled("float32(9.96921e36)"),
    "1e20": filled("float32(1e20)"),
    "-9999": filled(-9999.0),
    "declared": {**filled(-10.5), "field": {"SluiceFillValues": [-10.5]}},
}
BLANKINGS = {
    "valid points": masked("point", "vtkValidPointMask", f"(~{LAND}).astype(int8)"),
    "IBLANK": masked("point", "IBlank", f"where({LAND}, 0, -1).astype(int32)"),
    "hidden points": masked("point", "vtkGhostType", f"(2 * {LAND}).astype(uint8)"),
    "hidden cells": masked("cell", "vtkGhostType", "(32 * (i >= 12)).astype(uint8)"),
}
COASTS.update(BLANKINGS)


@pytest.mark.parametrize("coast", COASTS)
def test_a_particle_stops_at_land_and_samples_only_sea(flow, coast):
    for geometry in ({}, SHEARED):
        grid = flow(spec(**COASTS[coast], **geometry))
        traced = streamlines(grid, [[0.1, 0.5, 0.5], [0.9, 0.5, 0.5]], SampleArrays=["T"])
        assert reasons(traced) == [9, 9]
        # The shore is halfway to a point with no value. Blanking takes whole cells.
        shore = 12 / 16 if coast in BLANKINGS else 12.5 / 16
        assert traced.ends["points"][:, 0] == approx([shore, 0.9], abs=1e-4)
        np.testing.assert_equal(traced.ends["T"], [20, np.nan])
        assert (traced.curves[0]["T"] == 20).all()
        assert (traced.curves[0]["Velocity"] == [1, 0, 0]).all()


def test_fill_values_can_be_given_and_survive_lossy_compression(path):
    field = spec(**filled("float32(-999)"))
    field["point"]["Velocity"] += " + vec(0, 0, sin(40 * y) / 9) * (i <= 12)[..., None]"
    lossy = stored(path, source(field), Compression="ZFP", Tolerance=0.01)
    assert reasons(streamlines(lossy, [[0.1, 0.5, 0.5]])) == [9]
    declared = streamlines(
        source(spec(**filled(-214748.3647))), [[0.1, 0.5, 0.5]], FillValues=[-214748.4]
    )
    assert declared.ends["points"][0, 0] == approx(12.5 / 16, abs=1e-4)


def test_a_sample_leaves_out_its_own_missing_values(flow):
    field = spec(point={"Velocity": EAST, "T": f"where({LAND}, nan, 20)"})
    curve = streamlines(flow(field), [[0.1, 0.5, 0.5]], SampleArrays=["T"]).curves[0]
    np.testing.assert_equal(curve["T"], np.where(curve["points"][:, 0] < 13 / 16, 20, np.nan))


@pytest.mark.parametrize("geometry", [{}, SHEARED], ids=["lattice", "mesh"])
def test_no_step_goes_over_a_thin_wall_or_between_its_corners(flow, geometry):
    start = np.column_stack([np.zeros(40), np.linspace(0.03, 0.3, 40), np.zeros(40)])
    for wall in ("i == 37", "i + j == 60"):
        field = box([0, 0, 0], [1, 1, 0], (65, 65, 1), **geometry)
        field.update(point={}, cell={"U": f"where(({wall})[..., None], nan, vec(1, 0.5, 0))"})
        grid = flow(field)
        for step in (0, 0.45):
            traced = streamlines(grid, start, Vectors=["CELLS", "U"], StepSize=step)
            assert reasons(traced) == [9] * 40


def test_a_mask_that_appears_later_stops_particles_then(flow):
    field = spec(velocity="vec(0.1, 0, 0)", times=[0, 1, 2, 3])
    field["point"]["vtkGhostType"] = "(2 * (i > 8)).astype(uint8) if t > 1 else None"
    traced = pathlines(flow(field), [[0.05, 0.5, 0.5], [0.7, 0.5, 0.5]])
    assert reasons(traced) == [8, 9]
    assert traced.ends["IntegrationTime"] == approx([3, 1])


@pytest.mark.ranks
def test_masks_are_stored_whatever_arrays_are_chosen_and_results_are_identical(path):
    field = spec((33, 33, 33), SWIRL, split="ghosts")
    field["point"]["vtkValidPointMask"] = "((i * j * k) % 97 != 1).astype(int8)"
    options = {"StepSize": 0.11, "Duration": 2}
    wanted = streamlines(source(field), scattered(100), **options)
    assert {7, 9} <= set(reasons(wanted))
    reader = stored(
        path, source(field), {"MemoryBudget": 0.004}, Arrays=["Velocity"], BlockletSize=[2, 3, 2]
    )
    streamlines(reader, scattered(100), **options).assert_identical(wanted)
