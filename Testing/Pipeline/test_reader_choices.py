"""The readers' Arrays and box, and what they say of ranges and previews."""

import json

import numpy as np
import paged
import pytest
from cuts import FIELDS, leaves, points_of, source_of
from harness import RANKS, error
from inputs import source, spec, stored
from outputs import assert_empty, joined, pieces, statistics, streamlines
from own_files import in_place, summary, write_bov
from paraview import simple
from particles import cloud, saved, shown
from pytest import approx

BOX = {"BoxPosition": [0.3, 0.1, 0.5], "BoxLength": [0.2, 0.3, 0.25]}


@pytest.mark.parametrize(
    ("kind", "ending"), [("image", "blocklets"), ("zones", "patches"), ("tetrahedra", "blocklets")]
)
@pytest.mark.ranks
def test_arrays_limits_the_output_but_not_the_tracers(tmp_path, kind, ending):
    path = str(tmp_path / f"a.{ending}")
    simple.SaveData(path, source_of(FIELDS[kind]))
    reader = simple.OpenDataFile(path, Arrays=["f", "W"])
    parts = leaves(reader)
    assert (list(joined(parts, "point")), list(joined(parts, "cell"))) == (["f"], ["W"])
    assert len(streamlines(reader, [[0.5, 0.5, 0.5]], Vectors="U").curves) == 1
    reader.Arrays = ["g"]
    with error("Arrays", '"g"', '"U"'):
        assert_empty(reader)


def test_arrays_left_out_are_not_read(path):
    reader = stored(
        path, source(spec((33, 33, 33), point={"f": "x", "U": "vec(x, y, z)"})), {"Arrays": ["f"]}
    )
    assert statistics(pieces(reader))["OriginBytes"] < 2 * 8 * 33**3


@pytest.mark.ranks
def test_the_box_is_a_region(store):
    reader = paged.reader(store, UseBox="Region", **BOX)
    bounds = np.array([part["bounds"] for part in leaves(reader)])
    low, high = bounds[:, ::2].min(0), bounds[:, 1::2].max(0)
    assert (low <= [0.3, 0.1, 0.5]).all() and (high >= [0.5, 0.4, 0.75]).all()
    assert high - low == approx(BOX["BoxLength"], abs=2 / 64)


@pytest.mark.ranks
def test_the_box_takes_part_of_a_mesh(path):
    reader = stored(
        path, source_of(FIELDS["tetrahedra"]), {"UseBox": "Region", **BOX}, BlockletSize=[2, 2, 2]
    )
    points = points_of(leaves(reader))
    assert (points.min(0) <= [0.3, 0.1, 0.5]).all() and (points.max(0) >= [0.5, 0.4, 0.75]).all()
    assert 0 < sum(len(part["cells"]) for part in leaves(reader)) < 6 * 120 * 0.7


def test_the_box_is_the_focus_of_patches(tmp_path):
    path = str(tmp_path / "a.patches")
    simple.SaveData(
        path, source(spec((65, 65, 65), point={"f": "sin(40 * x)"})), PatchSize=[16] * 3
    )
    coarse = {"Resolution": "Full", "Level": 2}
    boxed = simple.OpenDataFile(path, UseBox="Focus", **BOX, **coarse)
    typed = simple.OpenDataFile(path, FocusBounds=[0.3, 0.5, 0.1, 0.4, 0.5, 0.75], **coarse)
    assert pieces(boxed)[0]["count"] == pieces(typed)[0]["count"] < 65**3 / 2


def test_the_box_bounds_particles(tmp_path):
    reader = saved(tmp_path / "a.lodparticles", cloud())
    points = shown(reader)[0]["points"]
    inside = ((points >= [0.3, 0.1, 0.5]) & (points <= [0.5, 0.4, 0.75])).all(1)
    assert shown(reader, UseBox="Bounds", **BOX)[0]["points"].tolist() == points[inside].tolist()


def test_the_summary_has_ranges_and_tells_of_a_preview(path, sluice):
    reader = stored(
        path,
        source(
            spec((90, 70, 70), point={"f": "where((i == 45) & (j == 1) & (k == 3), 77.5, -2.0)"})
        ),
    )
    assert "-2 to 77.5" in summary(reader)
    assert "preview" in summary(reader)
    reader.Resolution = "Full"
    assert "preview" not in summary(reader)
    assert "-2 to 77.5" in sluice("info", path).stdout
    assert "77.5" in json.dumps(json.loads(sluice("info", "--json", path).stdout)["ranges"])


def test_info_gives_ranges_of_a_file_in_place(tmp_path, sluice):
    write_bov(tmp_path / "a.bov", np.arange(24, dtype=np.float32).reshape(2, 3, 4), VARIABLE="f")
    assert "0 to 23" in sluice("info", "a.bov").stdout
    reader = in_place(tmp_path / "a.bov")
    reader.UpdatePipeline()
    # A rank knows only its own piece's range, which must not pass for the whole's.
    assert "0 to 23" in summary(reader) if RANKS == 1 else "Range" not in summary(reader)
