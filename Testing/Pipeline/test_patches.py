"""Patch hierarchies keep their bound, and give any region at any level."""

import shutil

import fields
import numpy as np
import pytest
from grids import WARP
from harness import RANKS, ROOT, error, real_data, warning
from inputs import SWIRL, scattered, set_properties, source, spec, stored, zones
from mesh_inputs import mesh, mesh_source
from outputs import assert_empty, assert_holds, image, pathlines, pieces, statistics
from paraview import simple
from servers import nginx

CODECS = ["WaveletZFP", "Predictive"]
WAVES = "sin(9 * x + t) * cos(7 * y) + z * z"
MIXED = {
    "point": {"Velocity": SWIRL, "waves": WAVES, "count": "(i * j - k).astype(int16)"},
    "cell": {"waves": f"({WAVES}).astype(float32)", "id": "(i + j + k + 2**60).astype(uint64)"},
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.patches"


def patched(path, given, reader=None, **options):
    simple.SaveData(str(path), source(given) if isinstance(given, dict) else given, **options)
    return simple.SluicePatchReader(FileName=str(path), **{"Resolution": "Full", **(reader or {})})


def data_files(path):
    return sorted(path.with_name(path.stem + "_patches").glob("*.levels"))


def bytes_read(reader, **properties):
    set_properties(reader, properties)
    return statistics(pieces(reader))["OriginBytes"]


@pytest.mark.parametrize("codec, tolerance", [("WaveletZFP", 0), *((c, 1e-3) for c in CODECS)])
@pytest.mark.parametrize("points", [(33, 20, 19), (1, 40, 17), (3, 2, 5), (1, 1, 1)])
@pytest.mark.ranks
def test_every_sample_is_within_the_tolerance(path, points, codec, tolerance):
    field = spec(points, times=[0, 1], split="ghosts" if points[0] > 3 else "extent", **MIXED)
    reader = patched(path, field, Codec=codec, Tolerance=tolerance, PatchSize=[16, 8, 16])
    assert_holds(reader, field, 1, tolerance=tolerance)


@pytest.mark.parametrize("codec", CODECS)
def test_very_different_magnitudes_and_fill_values(path, codec):
    special = (
        "choose((i + 3 * j + k) % 23, [nan, inf, -inf, 1e20, -9999, -12.5, *[sin(9 * x)] * 17])"
    )
    arrays = {"far": "where((i + j) % 2, 1e8, 1.2345).astype(float32)", "special": special}
    field = spec((20, 19, 9), point=arrays, field={"SluiceFillValues": [-12.5]})
    reader = patched(path, field, Codec=codec, Tolerance=1e-4)
    assert_holds(reader, field, tolerance=1e-4)
    found, wanted = image(pieces(reader))["special"], fields.evaluate(field, "point", "special")
    assert found[~(abs(wanted) <= 1)].tobytes() == wanted[~(abs(wanted) <= 1)].tobytes()


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.parametrize("name", ["vorticity", "chi", "ironProt"])
def test_the_bound_and_the_report_on_real_volumes(path, name, codec):
    file = min(ROOT.joinpath(real_data("volumes")).glob(f"{name}*"))
    if name == "ironProt":
        volume = simple.OpenDataFile(str(file))
    else:
        extent = [0, 127, 0, 127, 0, 40] if name == "vorticity" else [0, 49] * 3
        volume = simple.ImageReader(
            FileNames=[str(file)], DataScalarType="float", DataExtent=extent
        )
        volume.DataByteOrder = "LittleEndian"
    (wanted,) = image(pieces(volume)).values()
    tolerance = float(np.ptp(wanted)) / 1000
    parts = pieces(patched(path, volume, Codec=codec, Tolerance=tolerance))
    (found,), report = image(parts).values(), statistics(parts)
    errors = abs(found.astype(float) - wanted)
    assert errors.max() <= (0 if name == "ironProt" else tolerance)
    assert report["MaximumError"] == pytest.approx(errors.max(), 1e-6)
    with np.errstate(divide="ignore"):
        psnr = 20 * np.log10(np.ptp(wanted) / np.sqrt(np.mean(errors**2)))
    assert report["PSNR"] == pytest.approx(psnr, 1e-4)
    size = sum(file.stat().st_size for file in data_files(path))
    assert 2 < wanted.nbytes / size <= report["CompressionRatio"] < 1.1 * wanted.nbytes / size


def test_an_array_may_have_its_own_tolerance_and_the_writer_reports(path):
    field = spec(point={"a": WAVES, "b": WAVES})
    writer = simple.SluicePatchWriter(Input=source(field), FileName=str(path), Tolerance=0.01)
    writer.ArrayTolerances = ["b", "0"]
    writer.UpdatePipeline()
    writer.UpdatePropertyInformation()
    first, second = writer.GetPropertyValue("Report").splitlines()
    assert first.startswith("a: ratio") and "PSNR" in first and second.endswith("exact")
    found = image(pieces(simple.OpenDataFile(str(path))))
    assert 0 < abs(found["a"] - found["b"]).max() <= 0.01


@pytest.mark.parametrize("codec", CODECS)
def test_coarse_samples_sit_at_their_true_positions(path, codec):
    geometry = {"origin": [5, 6, 7], "direction": [[0, -1, 0], [1, 0, 0], [0, 0, 1]]}
    field = spec(extent=[10, 43, -7, 30, 0, 4], point={"at": "vec(x, y, z)"}, **geometry)
    reader = patched(path, field, Codec=codec, Tolerance=1e-6, PatchSize=[16] * 3)
    for level, size in enumerate([(2, 5, 5), (2, 10, 9), (3, 19, 17), (5, 38, 34)]):
        reader.Level = level
        parts = [part for part in pieces(simple.ImageDatatoPointSet(Input=reader)) if part["count"]]
        for part in parts:
            np.testing.assert_allclose(part["point"]["at"], part["points"], atol=2e-5)
        assert len(np.unique(np.concatenate([p["points"] for p in parts]), axis=0)) == np.prod(size)


def test_a_rectilinear_grid_keeps_its_coordinates_at_every_level(path):
    axes = [np.arange(21) ** 2, np.arange(9)[::-1], [3]]
    field = spec((21, 9, 1), point={"x": "x"}, coordinates=[np.array(a).tolist() for a in axes])
    reader = patched(path, field)
    assert_holds(reader, field)
    reader.Level = 0
    assert image(pieces(reader))["x"][0, 0].tolist() == [0, 64, 256]
    assert reader.GetDataInformation().GetBounds() == (0, 256, 0, 8, 3, 3)


@pytest.mark.ranks
def test_a_region_or_a_higher_level_reads_only_what_it_needs(path):
    field = spec((96, 96, 96), point={"f": "sin(i * j * k)"})
    reader = patched(path, field, Tolerance=1e-3, PatchSize=[16] * 3, FileCount=RANKS)
    size = sum(file.stat().st_size for file in data_files(path))
    assert len(data_files(path)) == RANKS
    costs = [bytes_read(reader, Level=level) for level in range(4)]
    assert costs[0] < 0.02 * size * RANKS and costs[1] < 0.1 * size * RANKS
    assert costs[3] < (0.9 if RANKS == 1 else 1.3) * size
    assert RANKS > 1 or sum(costs) < size + 1000
    assert bytes_read(reader, Level=1) == 0
    region = [16, 31, 35, 40, 80, 80]
    assert bytes_read(reader, Level=-1, Region=region) < 0.006 * size * RANKS
    assert_holds(reader, field, extent=region, tolerance=1e-3)


@pytest.mark.parametrize("levels", [1, 4])
def test_the_preview_is_small_and_only_tracers_see_past_it(path, levels):
    field = spec((131, 70, 66), point={"f": "x + 2 * y", "Velocity": "vec(1, 0, 0, dtype=float32)"})
    reader = patched(path, field, {"Resolution": "Preview"}, Levels=levels)
    shown = image(pieces(reader))["f"]
    assert (shown == fields.evaluate(field, "point", "f")[::2, ::2, ::2]).all()
    assert pathlines(reader, [[0, 0.5, 0.5]]).ends["points"][0, 0] == pytest.approx(1)
    with error("preview", "Resolution to Auto"):
        assert_empty(simple.SluiceStreamlines(Input=simple.Calculator(Input=reader, Function="f")))


@pytest.mark.ranks
def test_a_focus_is_fine_and_the_rest_coarse_with_no_gap(path):
    field = spec((65, 65, 65), point={"f": "sin(40 * x * y + z)"})
    reader = patched(path, field, {"Level": 0, "FocusBounds": [0.3, 0.45] * 3}, PatchSize=[16] * 3)
    size = sum(file.stat().st_size for file in data_files(path))
    reader.UpdatePipeline()
    assert 17**3 < reader.GetDataInformation().GetNumberOfPoints() < 2 * 17**3
    assert reader.FieldData["OriginBytes"].GetRange()[0] < 0.2 * size * RANKS
    cut = simple.Slice(Input=reader)
    cut.SliceType.Origin, cut.SliceType.Normal = [0.4] * 3, [0, 0, 1]
    assert pieces(simple.IntegrateVariables(Input=cut))[0]["cell"]["Area"][0] == pytest.approx(1)
    probe = simple.ProbeLocation(Input=simple.MergeBlocks(Input=reader))
    probe.ProbeType.Center = [23 / 64, 25 / 64, 27 / 64]
    wanted = fields.evaluate(field, "point", "f")[27, 25, 23]
    assert pieces(probe)[0]["point"]["f"][0] == pytest.approx(wanted)


def test_pathlines_equal_those_on_a_store_from_a_path_a_url_and_a_tier(path):
    field, points = spec((40, 35, 20), SWIRL, times=[0, 0.5, 1]), scattered(30)
    wanted = pathlines(stored(path.with_suffix(".blocklets"), source(field)), points)
    reader = patched(path, field, {"MemoryBudget": 0.25, "Level": 0}, PatchSize=[16] * 3)
    found = pathlines(reader, points)
    found.assert_identical(wanted)
    assert found.stats["PeakCacheBytes"] <= 2**18
    with nginx(path.parent) as server:
        for from_origin in (True, False):
            cache = {
                "SSDCacheDirectory": str(path.parent / "ssd"),
                "SSDCacheSize": 32,
                "StageAll": 1,
            }
            found = pathlines(
                simple.SluicePatchReader(FileName=server.url(path.name), **cache), points
            )
            found.assert_identical(wanted)
            assert (found.stats["OriginPages"] > 0) == from_origin


@pytest.mark.ranks
def test_a_streamed_source_gives_the_same_values_in_more_files(path):
    field = spec((49, 33, 34), times=[0, 1], **MIXED)
    options = {"Tolerance": 1e-5, "PatchSize": [16] * 3, "FileCount": 1}
    wanted = image(pieces(patched(path.with_name("whole.patches"), field, **options), 1))
    paged = stored(path.with_suffix(".blocklets"), source(field))
    for given in (field, paged):
        reader = patched(path, given, MemoryBudget=0.05, **options)
        np.testing.assert_equal(image(pieces(reader, 1)), wanted)
        assert len(data_files(path)) > 2
    assert_holds(stored(path.with_name("back.blocklets"), reader), field, 1, tolerance=1e-5)


@pytest.mark.ranks
def test_append_replaces_later_steps_and_keeps_the_layout(path):
    first, second = spec(velocity=SWIRL, times=[0, 1, 2]), spec(times=[1.5], **MIXED)
    patched(path, first, PatchSize=[8] * 3)
    with warning("PatchSize and Levels cannot change"):
        reader = patched(
            path, second, Append=1, ReplaceSteps=1, Levels=2, Codec="Predictive", Tolerance=0.01
        )
    assert list(reader.TimestepValues) == [0, 1, 1.5]
    assert_holds(reader, first, 1)
    assert_holds(reader, second, 1.5, tolerance=0.01)


@pytest.mark.parametrize(
    "options, message",
    [
        ({"PatchSize": [16, 24, 16]}, "PatchSize has 24"),
        ({"PatchSize": [0, 16, 16]}, "PatchSize has 0"),
        ({"Levels": 0}, "Levels is 0"),
        ({"PatchSize": [16, 16, 4]}, "from 1 to 3"),
        ({"Tolerance": -1}, "Tolerance"),
        ({"FileCount": RANKS + 1}, "FileCount"),
    ],
)
def test_a_bad_property_is_named_and_the_old_data_stays(path, options, message):
    field = spec(velocity=SWIRL)
    patched(path, field)
    with error(message):
        assert_holds(patched(path, spec(point={"f": "x"}), **options), field)


@pytest.mark.parametrize("codec", CODECS)
@pytest.mark.ranks
def test_a_curvilinear_grid_keeps_its_points_exactly(path, codec):
    field = spec((33, 20, 19), times=[0, 1], warp=f"{WARP} * (1 + t / 9)", **MIXED)
    reader = patched(path, field, Codec=codec, Tolerance=1e-3, PatchSize=[16, 8, 16])
    for time in (0, 1):
        assert_holds(reader, field, time, tolerance=1e-3)
    reader.Level = 1
    assert sum(piece["count"] for piece in pieces(reader)) < 33 * 20 * 19 / 3


@pytest.mark.ranks
def test_zones_are_kept_and_traced_as_blocklets_are(path):
    half = {"velocity": SWIRL, "spacing": [1 / 32, 1 / 16, 1 / 16], "times": [0, 1]}
    field = zones(a=spec(**half), b=spec(origin=[0.5, 0, 0], warp="vec(x, y, z)", **half))
    reader = patched(path, field, PatchSize=[8, 8, 8])
    assert {name for piece in pieces(reader) for name in piece["blocks"]} >= {"a", "b"}
    blocklets = stored(path.with_suffix(".blocklets"), source(field))
    pathlines(reader, scattered(30)).assert_identical(pathlines(blocklets, scattered(30)))


def test_a_mesh_and_a_level_that_is_not_there(path):
    with error(".blocklets"):
        simple.SaveData(str(path), mesh_source(mesh()))
    assert list(path.parent.iterdir()) == []
    with error("Level is 4", "0 to 3"):
        assert_empty(patched(path, spec(velocity=SWIRL), {"Level": 4}))


@pytest.mark.parametrize("damage", ["index", "chunk", "truncated", "missing"])
@pytest.mark.ranks
def test_a_damaged_file_is_named_and_a_good_copy_works_again(path, damage):
    field = spec(velocity=SWIRL)
    reader = patched(path, field, Tolerance=1e-3, PatchSize=[8] * 3)
    (file,) = data_files(path)
    good = file.read_bytes()
    bad = bytearray(good[:-1] if damage == "truncated" else good)
    bad[40 if damage == "index" else len(bad) // 2] ^= 1
    file.unlink() if damage == "missing" else file.write_bytes(bad)
    with error(file.name):
        assert_empty(reader)
    file.write_bytes(good)
    simple.ReloadFiles(reader)
    assert_holds(reader, field, tolerance=1e-3)


def frozen_field(times):
    point = {**MIXED["point"], "waves": f"where(i == j, nan, {WAVES})"}
    return spec((11, 10, 9), times=times, point=point, cell=MIXED["cell"], field={"note": "kept"})


def test_format_version_1_opens_whole(tmp_path):
    """Its steps are WaveletZFP and Predictive, with a tolerance of 0.01 and patches of 8."""
    folder = shutil.copytree(ROOT / "Testing/Formats/patches-1", tmp_path / "copy")
    reader = simple.OpenDataFile(str(folder / "sample.patches"))
    for time in (0, 1):
        assert_holds(reader, frozen_field([0, 1]), time, tolerance=0.01)
    assert statistics(pieces(reader))["note"] == "kept"
