"""The writer and the reader."""

import hashlib
import json
import shutil

import numpy as np
import pytest
from harness import RANKS, ROOT, warning
from inputs import SWIRL, scattered, source, spec, stored
from outputs import assert_holds, joined, pathlines, pieces, statistics
from paraview import simple
from pytest import approx

pytestmark = pytest.mark.ranks

FULL = {"Resolution": "Full"}
TYPES = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
# Integers run to the ends of their range, past what a double holds.
EVERY_TYPE = {
    **{
        name: f"iinfo({name}).max - ((i + 3 * j + 7 * k + int(t)) % 100).astype({name})"
        for name in TYPES
    },
    "float32": "vec(x + t, -0.0, where(i % 5, z, nan), dtype=float32)",
    "float64": "vec(*[x * n + y / 3 + t for n in range(9)])",
}
GRIDS = {
    "image": {"extent": [3, 21, -7, 2, 0, 8], "origin": [1, 2, 3], "spacing": [0.1, 0.2, 0.3]},
    "flat": {"extent": [0, 18, 4, 4, 0, 16]},
    "line": {"extent": [0, 0, 0, 0, 0, 20]},
    "rectilinear": {
        "extent": [2, 13, 0, 9, 0, 2],
        "coordinates": [[1.1**n for n in range(12)], list(range(0, -10, -1)), [0, 0.1, 5]],
    },
}


def files_of(path):
    folder = path.with_name(path.stem + "_blocklets")
    return {p.name: hashlib.sha1(p.read_bytes()).hexdigest() for p in folder.glob("*.table")}


def size_of(path):
    return sum(p.stat().st_size for p in path.with_name(path.stem + "_blocklets").iterdir())


def extents(log):
    return [json.loads(line)[2] for line in log.read_text().splitlines()]


@pytest.mark.parametrize("compression", ["None", "Zstd", "ZFP"])
@pytest.mark.parametrize("grid", GRIDS)
def test_full_output_equals_the_input(path, grid, compression):
    field = spec(point=EVERY_TYPE, cell=EVERY_TYPE, times=[-1, 0.25, 7], **GRIDS[grid])
    original = source(field)
    reader = stored(path, original, FULL, Compression=compression, BlockletSize=[4, 3, 5])
    assert list(reader.TimestepValues) == field["times"]
    for time in field["times"]:
        assert_holds(reader, field, time)
    for ours, theirs in zip(pieces(reader), pieces(original), strict=True):
        assert (ours["kind"], ours["bounds"]) == (theirs["kind"], theirs["bounds"])


@pytest.mark.parametrize("split", ["pieces", "ghosts", "root", "copies"])
@pytest.mark.parametrize("grid", ["image", "rectilinear"])
def test_input_may_be_spread_over_the_ranks_in_any_way(path, split, grid):
    field = spec(point={"a": "vec(x, y, z)"}, cell={"b": "i + j * k"}, split=split, **GRIDS[grid])
    assert_holds(stored(path, source(field), FULL, BlockletSize=[3, 3, 3]), field)


def test_a_grid_smaller_than_the_rank_count(path):
    field = spec((2, 2, 1), point={"a": "x + y"}, cell={"a": "i + 5"})
    assert_holds(stored(path, source(field)), field)


@pytest.mark.parametrize("grid", ["image", "rectilinear"])
def test_a_large_step_is_streamed_within_the_budget(path, tmp_path, grid):
    geometry = {"coordinates": [[1.01**n for n in range(70)]] * 3} if grid == "rectilinear" else {}
    log = tmp_path / "log"
    field = spec((70, 70, 70), SWIRL, cell={"c": "i"}, times=[0, 1], log=str(log), **geometry)
    # SaveData would have ParaView update the source once, whole, before it makes the writer.
    simple.SluiceBlockletWriter(
        Input=source(field), FileName=str(path), MemoryBudget=2
    ).UpdatePipeline()
    reader = simple.SluiceBlockletReader(FileName=str(path), **FULL)
    largest = max(np.prod(np.diff(np.reshape(box, (3, 2))) + 1) for box in extents(log))
    assert 17**3 <= largest <= 2**21 / 20
    assert_holds(reader, field, 1)


def test_a_source_is_whole_again_after_it_was_streamed(path):
    field = spec((40, 40, 40), SWIRL)
    original = source(field)
    simple.SaveData(str(path), original, MemoryBudget=0.1)
    assert_holds(original, field)


def test_a_filter_that_needs_neighbours_is_not_streamed(path):
    gradient = simple.Gradient(Input=source(spec((40, 40, 40), point={"a": "sin(9 * x * y)"})))
    gradient.ScalarArray = ["POINTS", "a"]
    small = stored(path, gradient, FULL, MemoryBudget=0.1)
    whole = stored(path.with_name("whole.blocklets"), gradient, FULL)
    np.testing.assert_equal(joined(pieces(small), "point"), joined(pieces(whole), "point"))


def test_zfp_is_smaller_and_each_array_keeps_its_own_tolerance(path):
    arrays = {
        "coarse": "sin(5 * x) * y + z",
        "exact": "sin(5 * x) * y + z",
        "vtkValidPointMask": "x / 3",
    }
    field = spec((33, 33, 33), point=arrays)
    lossless = path.with_name("lossless.blocklets")
    simple.SaveData(str(lossless), source(field), Compression="Zstd", Arrays=["coarse"])
    simple.SaveData(str(path), source(field), Compression="ZFP", Tolerance=1e-3, Arrays=["coarse"])
    assert size_of(path) < size_of(lossless) / 4

    reader = stored(
        path, source(field), Compression="ZFP", Tolerance=1e-3, ArrayTolerances=["exact", "0"]
    )
    assert_holds(reader, field, tolerance=1e-3)
    found, wanted = joined(pieces(reader), "point"), joined(pieces(source(field)), "point")
    assert [np.array_equal(found[name], wanted[name]) for name in arrays] == [False, True, True]


def test_a_tolerance_without_zfp_gets_a_warning(path):
    field = spec(velocity=SWIRL)
    with warning("Compression", "ZFP"):
        assert_holds(stored(path, source(field), Tolerance=0.1), field)


def test_a_name_selects_the_point_and_the_cell_array(path):
    field = spec(point={"a": "x", "b": "y"}, cell={"a": "i", "c": "j"})
    assert_holds(
        stored(path, source(field), Arrays=["a"]),
        {**field, "point": {"a": "x"}, "cell": {"a": "i"}},
    )


def test_steps_may_have_different_arrays(path):
    field = spec(point={"a": "x + t", "late": "y if t > 0 else None"}, times=[0, 1, 2])
    reader = stored(path, source(field))
    assert_holds(reader, field, 0)
    assert_holds(reader, field, 2)


DECORATE = """
import vtkmodules.vtkCommonCore as core
out = self.GetOutputDataObject(0)
out.ShallowCopy(self.GetInputDataObject(0, 0))
def add(to, array, name, count):
    array.SetName(name)
    array.SetNumberOfTuples(count)
    for at in range(count):
        array.SetValue(at, {"Char": "a", "String": "text", "units": "text"}.get(name, 1))
    to.AddArray(array)
for kind in ("Bit", "Char", "IdType", "LongLong", "String"):
    add(out.GetPointData(), getattr(core, f"vtk{kind}Array")(), kind, out.GetNumberOfPoints())
add(out.GetFieldData(), core.vtkStringArray(), "units", 1)
add(out.GetFieldData(), core.vtkIntArray(), "cycle", 2)
out.GetPointData().GetArray("Velocity").SetComponentName(1, "north")
out.GetPointData().SetActiveVectors("Velocity")
"""


def test_array_kinds_roles_and_field_data_come_back(path):
    decorated = simple.ProgrammableFilter(Input=source(spec(velocity=SWIRL)), Script=DECORATE)
    with warning('"String"', "not stored"):
        reader = stored(path, decorated)
    piece = pieces(reader)[0]
    assert (piece["field"]["units"], list(piece["field"]["cycle"])) == (["text"], [1, 1])
    assert set(piece["point"]["Bit"]) == {1}
    data = reader.GetClientSideObject().GetOutputDataObject(0).GetPointData()
    for kind in ("Bit", "Char", "IdType", "LongLong"):
        assert data.GetArray(kind).IsA(f"vtk{kind}Array")
    assert data.GetVectors().GetComponentName(1) == "north"


def test_blanking_is_kept(path):
    field = spec(point={"a": "x"}, cell={"vtkGhostType": "where(i > 12, 32, 0).astype(uint8)"})
    assert_holds(stored(path, source(field), Arrays=["a"]), field)


def test_a_region_reads_only_its_blocklets(path):
    field = spec((65, 65, 65), SWIRL, cell={"c": "i + j"}, extent=[10, 74, 0, 64, -5, 59])
    reader = stored(path, source(field), {"Region": [20, 29, 3, 12, 50, 900], **FULL})
    assert statistics(pieces(reader))["OriginBytes"] < size_of(path) / 20
    assert_holds(reader, field, extent=[20, 29, 3, 12, 50, 59])


@pytest.mark.parametrize(("layer", "cells"), [(3, 3), (16, 15)])
def test_a_region_of_one_layer_has_a_layer_of_cells(path, layer, cells):
    reader = stored(path, source(spec(cell={"k": "k"})), {"Region": [0, 16, 0, 16, layer, layer]})
    assert list(joined(pieces(reader), "cell")["k"]) == [cells] * 256


@pytest.mark.parametrize("grid", ["image", "rectilinear"])
def test_the_preview_is_coarse_cheap_and_in_the_right_place(path, grid):
    geometry = {"coordinates": [[1.01**n for n in range(100)]] * 3} if grid == "rectilinear" else {}
    field = spec(
        point={"xyz": "vec(x, y, z)"}, cell={"c": "i"}, extent=[5, 104, 0, 99, -9, 90], **geometry
    )
    reader = stored(path, source(field), {"Resolution": "Preview"})
    parts = pieces(simple.Calculator(Input=reader, Function="mag(coords - xyz)"))
    assert joined(parts, "point")["Result"].max() < 1e-12
    assert reader.GetDataInformation().GetExtent() == (0, 50) * 3
    assert statistics(pieces(reader))["OriginBytes"] < RANKS * size_of(path) / 8
    bounds = reader.GetDataInformation().GetBounds()

    reader.Region = [20, 40, 0, 30, 0, 10]
    assert_holds(reader, field, extent=[20, 40, 0, 30, 0, 10])
    reader.Region, reader.Resolution = [0, -1] * 3, "Full"
    reader.UpdatePipeline()
    assert reader.GetDataInformation().GetBounds() == approx(bounds)


@pytest.mark.parametrize("kind", ["Slice", "Contour"])
def test_slice_and_contour_give_what_they_give_for_the_source(path, kind):
    original = source(spec((33, 20, 25), point={"a": "x * x + y * y + z * z"}, times=[0, 1]))

    def surface(data):
        if kind == "Contour":
            cut = simple.Contour(Input=data, ContourBy=["POINTS", "a"], Isosurfaces=[0.8])
        else:
            cut = simple.Slice(Input=data)
            cut.SliceType.Origin, cut.SliceType.Normal = [0.5] * 3, [1, 2, 3]
        return np.concatenate([part["points"] for part in pieces(cut, 1) if part["count"]])

    found = surface(stored(path, original, FULL))
    assert len(found) > 500
    np.testing.assert_equal(found, surface(original))


def test_one_time_step_is_the_last_updated_one(path):
    field = spec(point={"a": "x + t"}, times=[0, 1, 2])
    original = source(field)
    original.UpdatePipeline(1.5)
    reader = stored(path, original, WriteAllTimeSteps=0)
    assert list(reader.TimestepValues) == [1]
    assert_holds(reader, field, 1)


@pytest.mark.parametrize("all_steps", [0, 1])
def test_a_writer_on_a_reader_writes_the_full_field(path, all_steps):
    field = spec((70, 70, 70), SWIRL, cell={"c": "i + t"}, times=[0, 1])
    reader = stored(path, source(field), {"Region": [0, 68] * 3})
    reader.UpdatePipeline(1)
    options = {"BlockletSize": [16, 5, 7], "MemoryBudget": 2, "WriteAllTimeSteps": all_steps}
    copy = stored(path.with_name("copy.blocklets"), reader, FULL, **options)
    assert np.size(copy.TimestepValues) == 1 + all_steps
    assert_holds(copy, field, 1)


def test_a_store_can_be_rewritten_from_itself(path):
    field = spec(velocity=SWIRL, times=[0, 1])
    assert_holds(stored(path, stored(path, source(field)), Compression="Zstd"), field, 1)


def test_append_leaves_earlier_tables_alone_and_readers_their_view(path):
    first = spec(point={"a": "x + t"}, times=[0, 1, 2])
    reader = stored(path, source(first))
    before = files_of(path)
    simple.SaveData(str(path), source({**first, "times": [3]}), Append=1)
    assert before.items() < files_of(path).items()

    restart = spec(point={"a": "y - t"}, times=[1, 1.5])
    simple.SaveData(str(path), source(restart), Append=1, ReplaceSteps=1)
    reader.Resolution = "Full"
    assert list(reader.TimestepValues) == [0, 1, 2]
    assert_holds(reader, first, 2)

    simple.ReloadFiles(reader)
    assert list(reader.TimestepValues) == [0, 1, 1.5]
    assert_holds(reader, first, 0)
    assert_holds(reader, restart, 1)


def test_an_overwrite_removes_the_old_tables(path):
    simple.SaveData(str(path), source(spec(velocity=SWIRL, times=[0, 1])))
    old = files_of(path)
    field = spec((5, 5, 5), point={"a": "x"})
    assert_holds(stored(path, source(field)), field)
    assert not old.keys() & files_of(path).keys()


def test_a_store_can_be_moved_renamed_and_linked_to(path, tmp_path):
    field = spec(velocity=SWIRL)
    simple.SaveData(str(path), source(field))
    (tmp_path / "new").mkdir()
    shutil.move(path, tmp_path / "new/b.blocklets")
    shutil.move(tmp_path / "run_blocklets", tmp_path / "new/b_blocklets")
    (tmp_path / "link.blocklets").symlink_to("new/b.blocklets")
    assert_holds(simple.OpenDataFile(str(tmp_path / "link.blocklets")), field)


def test_a_pvd_series_is_stored_and_traced_like_its_source(path, tmp_path):
    field = spec(velocity=SWIRL, times=[0, 0.3, 1])
    rows = []
    for step, time in enumerate(field["times"]):
        # Each file says that it is at time 0, as files do that were saved one by one.
        frozen = source(spec(velocity=SWIRL.replace("* t", f"* {time}"), times=[0]))
        simple.SaveData(str(tmp_path / f"{step}.pvti"), frozen, DataMode="Binary")
        rows.append(f'<DataSet timestep="{time}" file="{step}.pvti"/>')
    series = tmp_path / "run.pvd"
    series.write_text(
        f'<VTKFile type="Collection"><Collection>{"".join(rows)}</Collection></VTKFile>'
    )
    wanted = pathlines(source(field), scattered(5))
    pathlines(simple.OpenDataFile(str(series)), scattered(5)).assert_identical(wanted)
    pathlines(stored(path, simple.OpenDataFile(str(series))), scattered(5)).assert_identical(wanted)


@pytest.mark.parametrize(
    "version", sorted((ROOT / "Testing/Formats").glob("blocklets-*")), ids=lambda p: p.name
)
def test_every_format_version_opens(version):
    field = json.loads((version / "field.json").read_text())
    reader = simple.OpenDataFile(str(version / "sample.blocklets"))
    assert list(reader.TimestepValues) == field["times"]
    for time in field["times"]:
        assert_holds(reader, field, time, tolerance=field["tolerance"])

    # Tracing reads the zones' trees and metadata too.
    field = json.loads((version / "zones.json").read_text())
    wanted = pathlines(source(field), scattered(20))
    assert np.count_nonzero(wanted.ends["Steps"]) > 10
    reader = simple.OpenDataFile(str(version / "zones.blocklets"))
    pathlines(reader, scattered(20)).assert_identical(wanted)
