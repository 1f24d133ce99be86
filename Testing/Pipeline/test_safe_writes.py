"""No write commits what a failed source has left, or deletes what the user did not ask it to."""

import numpy as np
import pytest
from harness import error, messages, one_warning
from inputs import SWIRL, scattered, seeds, source, spec, stored, zones
from outputs import assert_holds, joined, pieces, result
from paraview import simple
from vtkmodules.vtkImagingCore import vtkRTAnalyticSource
from vtkmodules.vtkIOLegacy import vtkDataSetWriter

pytestmark = pytest.mark.ranks

FIELD = spec((9, 9, 9), point={"Velocity": SWIRL, "a": "x + t"}, times=[0, 1, 2])


@pytest.fixture(params=["blocklets", "patches", "lodparticles"])
def good(request, tmp_path):
    """A data set of each format."""
    path = tmp_path / f"run.{request.param}"
    simple.SaveData(str(path), source(FIELD))
    return path


def folder_of(path):
    return path.with_name(path.name.replace(".", "_"))


def contents(path):
    return {file: file.read_bytes() for file in [path, *folder_of(path).iterdir()] if file.exists()}


def times_of(path):
    return list(np.atleast_1d(simple.OpenDataFile(str(path)).TimestepValues))


def assert_refused(path, proxy, *parts, also=(), **options):
    before = contents(path)
    messages.errors.clear()
    with error(*parts, also=also):
        simple.SaveData(str(path), proxy, **options)
    assert contents(path) == before


def test_a_tracer_that_failed_earlier_is_not_written_however_far_upstream(tmp_path):
    path = tmp_path / "p.lodparticles"
    tracer = simple.SluicePathlines(Input=source(FIELD), SeedSource=seeds(scattered(9)))
    moved = simple.Transform(Input=simple.Transform(Input=tracer))
    simple.SaveData(str(path), moved)
    tracer.Vectors = ["POINTS", "Velocty"]
    moved.UpdatePipeline()
    for proxy in (tracer, moved, moved):
        assert_refused(path, proxy, "Input could not be updated", "Velocty")
    tracer.Vectors = ["POINTS", "Velocity"]
    simple.SaveData(str(path), moved)


def test_an_aborted_tracer_is_not_written(tmp_path):
    path = tmp_path / "p.lodparticles"
    simple.SaveData(str(path), seeds(scattered(9)))
    tracer = simple.SluicePathlines(Input=source(FIELD), SeedSource=seeds(scattered(9)))
    algorithm = tracer.GetClientSideObject()
    tag = algorithm.AddObserver("ProgressEvent", lambda *_: algorithm.SetAbortExecute(1))
    tracer.UpdatePipeline()
    algorithm.RemoveObserver(tag)
    assert_refused(path, tracer, "Aborted")


def test_a_missing_or_damaged_data_set_is_not_saved_over_a_good_one(good):
    reader = simple.OpenDataFile(str(good))
    reader.FileName = str(good.with_stem("mistyped"))
    assert_refused(good, reader, "Input", "mistyped")
    for file in folder_of(good).iterdir():
        if file.suffix in (".table", ".levels", ".h5part"):
            file.write_bytes(file.read_bytes()[:-9])
    assert_refused(good, simple.OpenDataFile(str(good)), "truncated")


def test_an_error_on_one_rank_before_the_write_stops_it(good):
    failing = source({**FIELD, "times": [0], "complain_at": 0})
    filtered = simple.Calculator(Input=failing, Function="a * 2")
    filtered.UpdatePipeline(0)
    assert_refused(good, filtered, "Input could not be updated", "Short read", also=["Short read"])


def test_an_error_elsewhere_stops_no_write(good):
    sound = source({**FIELD, "times": [5]})
    sound.UpdatePipelineInformation()
    source({**FIELD, "complain_at": 0}).UpdatePipeline(0)
    messages.errors.clear()
    simple.SaveData(str(good), sound)
    assert times_of(good) == [5]


@pytest.mark.parametrize("binary", [False, True])
def test_a_legacy_file_that_is_cut_short_is_not_written(good, binary):
    file, wavelet, writer = good.with_name("cut.vtk"), vtkRTAnalyticSource(), vtkDataSetWriter()
    writer.SetInputConnection(wavelet.GetOutputPort())
    writer.SetFileName(str(file))
    writer.SetFileType(2 if binary else 1)
    writer.Write()
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 2])
    assert_refused(good, simple.OpenDataFile(str(file)), "Input could not be updated")
    messages.warnings.clear()


@pytest.mark.parametrize("ending", ["pvd", "pvti", "vtm"])
def test_a_damaged_part_of_a_collection_is_not_written(tmp_path, ending):
    path, file = tmp_path / "p.lodparticles", tmp_path / f"all.{ending}"
    one = {**FIELD, "times": []}
    given = source(zones(a=one, b=one) if ending == "vtm" else one)
    simple.SaveData(str(path), given)
    simple.SaveData(str(file), given, DataMode="Binary", CompressorType="ZLib")
    part = max(tmp_path.rglob("*.vti"))
    text = part.read_text()
    at = text.index("eJ") + 10  # Within the first array's compressed data.
    part.write_text(text[:at] + "A" * 20 + text[at + 20 :])
    reader = simple.OpenDataFile(str(file))
    for _ in range(2):
        assert_refused(path, reader, "Input could not be updated", also=["ZLib", "vtkXML"])
    messages.warnings.clear()


def test_the_data_of_a_renamed_or_lost_manifest_is_kept(good):
    old = good.rename(good.with_stem("old"))
    assert_refused(good, source(FIELD), "does not own", "rename the folder", folder_of(old))
    simple.SaveData(str(good.with_stem("other")), source({**FIELD, "times": [7]}))
    good.with_stem("other").rename(good)
    assert_refused(good, source(FIELD), "does not own", old)
    old.unlink()
    (snapshot,) = folder_of(good).glob("*.snapshot")
    assert_refused(good, source(FIELD), "copy", snapshot)
    good.write_bytes(snapshot.read_bytes())
    simple.SaveData(str(good), source({**FIELD, "times": [3]}), Append=1)
    assert times_of(good) == [0, 1, 2, 3]


def test_a_users_file_named_draft_is_kept(good):
    draft, old = folder_of(good) / "draft", set(folder_of(good).glob("*.step"))
    draft.write_text("Chapter 1")
    for key in ("", "work"):
        simple.SaveData(str(good), source(FIELD), CheckpointKey=key, Resume=bool(key))
    assert draft.read_text() == "Chapter 1" and not any(file.exists() for file in old)


def test_append_replaces_steps_only_when_asked_to(good):
    again = source({**FIELD, "times": [0, 1]})
    assert_refused(good, again, "3 steps", "ReplaceSteps", "TimeOffset", Append=1)
    assert_refused(good, again, "1 step ", Append=1, TimeOffset=2)
    assert_refused(good, again, "TimeOffset", "finite", TimeOffset=np.nan)
    simple.SaveData(str(good), again, Append=1, TimeOffset=3)
    assert times_of(good) == [0, 1, 2, 3, 4]
    simple.SaveData(str(good), again, Append=1, TimeOffset=1.5, ReplaceSteps=1)
    assert times_of(good) == [0, 1, 1.5, 2.5]
    timeless = source({**FIELD, "times": []})
    assert_refused(good, timeless, "ReplaceSteps", "TimeOffset", Append=1)
    simple.SaveData(str(good), timeless, Append=1, TimeOffset=9)
    assert times_of(good) == [0, 1, 1.5, 2.5, 9]


def test_resume_goes_on_only_with_the_same_run(good):
    resume = {"Resume": 1, "Overwrite": 0, "CheckpointKey": "work"}
    longer = {**FIELD, "times": [0, 1, 2, 3]}
    # It has the same initial state.
    other = source({**longer, "point": {**FIELD["point"], "a": "x + 2 * t"}})
    for _ in range(2):
        assert_refused(good, other, "other input", "ReplaceSteps", "TimeOffset", **resume)
    assert_refused(good, source({**FIELD, "times": [1, 2]}), "times", "TimeOffset", **resume)
    before = set(folder_of(good).glob("*.step"))
    simple.SaveData(str(good), source(longer), **resume)
    assert times_of(good) == [0, 1, 2, 3] and before < set(folder_of(good).glob("*.step"))


def test_append_converts_times_to_the_stored_unit_and_origin(good):
    def run(times, units, calendar="noleap"):
        stated = {"time_units": units, "time_calendar": calendar}
        return source({**FIELD, "times": times, "field": stated})

    simple.SaveData(str(good), run([0, 1], "days since 2020-02-27"))
    simple.SaveData(str(good), run([0, 12], "hours since 2020-03-01 00:00"), Append=1)
    assert times_of(good) == [0, 1, 2, 2.5]
    last = pieces(simple.OpenDataFile(str(good)), 2.5)[0]
    assert last["field"]["time_units"] == ["days since 2020-02-27"]
    assert_refused(good, run([9], "days since 2020-02-27", "360_day"), "360_day", Append=1)
    assert_refused(good, run([9], "months since 2020-02-27"), "converted", Append=1)


def test_append_refuses_another_unit_of_length(path):
    def run(time, meters):
        return source({**FIELD, "times": [time], "field": {"SluiceMetersPerLengthUnit": meters}})

    simple.SaveData(str(path), run(0, 1000.0))
    assert_refused(path, run(1, 1.0), "unit of length", Append=1)


def test_metadata_is_stored_from_behind_a_filter_that_drops_it(path):
    stated = {"SluiceCoordinates": "Geographic", "time_units": "days since 2020-01-01"}
    winds = source({**FIELD, "field": stated})
    target = source(spec((5, 5, 5)))
    reader = stored(
        path, simple.ResampleWithDataset(SourceDataArrays=winds, DestinationMesh=target)
    )
    found = pieces(reader)[0]["field"]
    assert {name: found[name][0] for name in stated} == stated
    assert "days since 2020-01-01" in reader.GetPropertyValue("Summary")


def test_the_cell_arrays_of_curves_go_to_their_points(tmp_path):
    path = tmp_path / "p.lodparticles"
    tracer = simple.SluicePathlines(Input=source(FIELD), SeedSource=seeds(scattered(7)))
    simple.SaveData(str(path), tracer)
    parts = pieces(simple.OpenDataFile(str(path)))
    found, points = joined(parts, "point"), np.concatenate([part["points"] for part in parts])
    for curve in result(tracer).curves:
        own = found["SeedIds"] == curve["SeedIds"]
        assert sorted(points[own].tolist()) == sorted(curve["points"].tolist())
        assert set(found["ReasonForTermination"][own]) == {curve["ReasonForTermination"]}


def test_a_cell_array_keeps_clear_of_a_point_array_of_its_name(tmp_path):
    path = tmp_path / "p.lodparticles"
    vertices = simple.ConvertToPointCloud(Input=seeds(scattered(5)), CellGenerationMode=2)
    on_points = simple.Calculator(Input=vertices, Function="1", ResultArrayName="a")
    both = simple.Calculator(Input=on_points, Function="2", ResultArrayName="a")
    both.AttributeType = "Cell Data"
    simple.SaveData(str(path), both, Arrays=["a"])
    found = joined(pieces(simple.OpenDataFile(str(path))), "point")
    np.testing.assert_equal(found, {"a": [1] * 5, "a_cell": [2] * 5})


def test_other_cell_arrays_get_a_warning(tmp_path, flow):
    grid = flow({**FIELD, "cell": {"c": "i"}})
    with one_warning('cell array "c"', "Cell Data To Point Data"):
        simple.SaveData(str(tmp_path / "p.lodparticles"), grid)


UNNAMED = """
from vtkmodules.vtkCommonCore import vtkFloatArray
out = self.GetOutputDataObject(0)
out.ShallowCopy(self.GetInputDataObject(0, 0))
array = vtkFloatArray()
array.SetNumberOfTuples(out.GetNumberOfPoints())
array.Fill(3)
out.GetPointData().SetScalars(array)
"""


def test_an_array_without_a_name_is_named_for_its_role(good):
    simple.SaveData(str(good), simple.ProgrammableFilter(Input=source(FIELD), Script=UNNAMED))
    assert set(joined(pieces(simple.OpenDataFile(str(good))), "point")["Scalars"]) == {3}


NOTE_FIELD_DATA = """
given = self.GetInputDataObject(0, 0)
self.GetOutputDataObject(0).ShallowCopy(given)
for at in range(given.GetNumberOfBlocks()):
    if block := given.GetBlock(at):
        values = block.GetFieldData()
        found = [values.GetArray(n).GetValue(0) for n in ("Mach", "Own") if values.HasArray(n)]
        open(f"{folder}/zone{at}", "w").write(repr(found))
"""


def test_each_zone_keeps_its_field_data(path):
    first = {**FIELD, "field": {"Mach": 0.5}}
    second = {**FIELD, "origin": [1, 0, 0], "field": {"Mach": 2.0, "Own": 7.0}}
    reader = stored(path, source(zones(a=first, b=second, c=first)))
    script = f"folder = {str(path.parent)!r}" + NOTE_FIELD_DATA
    simple.ProgrammableFilter(Input=reader, Script=script).UpdatePipeline()
    found = [path.with_name(f"zone{at}").read_text() for at in range(3)]
    assert found == ["[0.5]", "[2.0, 7.0]", "[0.5]"]


GRIDS = {
    "image": {},
    "rectilinear": {"coordinates": [np.linspace(0, 1, 17).tolist()] * 3},
    "curvilinear": {"warp": "vec(x, y, z)"},
}


@pytest.mark.parametrize("budget", [512, 0.05])
@pytest.mark.parametrize("grid", GRIDS)
def test_bounds_keep_the_least_box_of_cells_that_covers_them(path, flow, grid, budget):
    field = spec(point={"a": "x + y * z"}, cell={"c": "i + 20 * j + k"}, **GRIDS[grid])
    box = [0.26, 0.5, -5, 0.3, 0.6, 0.6]
    given = flow(field)
    reader = stored(path, given, Bounds=box, MemoryBudget=budget)
    assert_holds(reader, field, extent=[4, 8, 0, 5, 9, 10])
    assert_refused(path, given, "Bounds", "no part", Bounds=[2, 3] * 3)
