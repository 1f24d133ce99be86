"""A view gets the preview, and every other consumer the full field."""

import gc

import numpy as np
import pytest
from harness import RANKS, error, warning
from inputs import seeds, set_properties, source, spec, stored, zones
from outputs import assert_holds, joined, pieces, result, streamlines
from own_files import in_place, write_bov
from paraview import servermanager, simple

# Its one peak lies between the points of the preview.
PEAK = "where((i == 33) & (j == 41) & (k == 27), 1000 + t, 0).astype(float32)"
FIELD = spec((71, 71, 71), "vec(1, 0, 0, dtype=float32)", spacing=[1, 1, 1], times=[0, 1])
FIELD["point"]["f"] = PEAK


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder, field = tmp_path_factory.mktemp("peak"), source(FIELD)
    for name in ("run.blocklets", "run.patches"):
        simple.SaveData(str(folder / name), field)
    values = np.zeros((71, 71, 71), "f4")
    values[27, 41, 33] = 1000
    write_bov(folder / "run.bov", values, VARIABLE="f", BRICK_SIZE="70 70 70")
    return folder


@pytest.fixture
def reader(folder):
    """It has been updated, as in the GUI, before anything is attached."""
    opened = simple.OpenDataFile(str(folder / "run.blocklets"))
    opened.UpdatePipeline()
    return opened


def cells(proxy, time=0):
    """Unlike points, ranks do not share them."""
    proxy.UpdatePipeline(time)
    return proxy.GetDataInformation().GetNumberOfCells()


def integral(proxy, time=0):
    """Only the cells around the peak are integrated, which is much quicker."""
    near = simple.Threshold(Input=proxy, Scalars=["POINTS", "f"], AllScalars=0)
    near.LowerThreshold, near.UpperThreshold = 1, 1e4
    return pieces(simple.IntegrateVariables(Input=near), time)[0]["point"]["f"][0]


@pytest.mark.parametrize("name", ["run.blocklets", "run.patches", "run.bov"])
@pytest.mark.parametrize("updated_first", [False, True])
@pytest.mark.ranks
def test_filters_compute_from_the_full_field(folder, name, updated_first):
    reader = (in_place if name == "run.bov" else simple.OpenDataFile)(str(folder / name))
    if updated_first:
        assert cells(reader) == 35**3
    assert integral(reader) == pytest.approx(1000)
    contour = simple.Contour(Input=reader, ContourBy=["POINTS", "f"], Isosurfaces=[500])
    assert cells(contour) == 8
    cut = simple.Slice(Input=reader)
    cut.SliceType.Origin = [33, 0, 0]
    assert joined([p for p in pieces(cut) if p["count"]], "point")["f"].max() == 1000
    assert cells(reader) == 35**3


def test_filters_follow_time_region_and_resolution(reader):
    passed = simple.PassArrays(Input=reader, PointDataArrays=["f"])
    for time, properties, wanted in (
        (1, {}, 1001),
        (0, {"Resolution": "Preview"}, 0),
        (0, {"Resolution": "Full"}, 1000),
        (1, {"Resolution": "Auto", "Region": [30, 40, 40, 50, 20, 30]}, 1001),
        (0, {"Region": [1, 70, 0, 69, 0, 70]}, 1000),
    ):
        set_properties(reader, properties)
        assert joined(pieces(passed, time), "point")["f"].max() == wanted, properties
    assert_holds(reader, FIELD, 1, extent=[1, 70, 0, 69, 0, 70])


@pytest.mark.ranks
def test_a_filter_gets_any_part_in_the_full_fields_indices(reader):
    box = [30, 70, 41, 45, 20, 30]
    assert_holds(simple.ExtractSubset(Input=reader, VOI=box), FIELD, 1, extent=box)


@pytest.mark.ranks
def test_writers_and_integrals_get_the_full_field(reader, tmp_path):
    path = str(tmp_path / ("copy.vti" if RANKS == 1 else "copy.pvti"))
    simple.SaveData(path, reader, DataMode="Binary")
    copy = simple.OpenDataFile(path)
    assert cells(copy) == 70**3 and copy.PointData["f"].GetRange() == (0, 1000)
    total = servermanager.Fetch(simple.IntegrateVariables(Input=reader))
    assert total.GetPointData().GetArray("f").GetValue(0) == pytest.approx(1000)


@pytest.mark.skipif(RANKS > 1, reason="ParaView fetches only the first rank's piece of any image")
@pytest.mark.ranks
def test_fetch_gets_the_full_field(reader):
    fetched = servermanager.Fetch(reader)
    assert fetched.GetNumberOfCells() == 70**3
    assert fetched.GetPointData().GetArray("f").GetRange() == (0, 1000)


def test_an_extractor_gets_the_full_field(reader, tmp_path):
    extractor = simple.CreateExtractor("VTI", reader)
    extractor.Writer.FileName, extractor.Writer.DataMode = "copy.pvti", "Binary"
    simple.SaveExtracts(ExtractsOutputDirectory=str(tmp_path), FrameWindow=[0, 0])
    simple.Delete(extractor)
    assert cells(simple.OpenDataFile(str(tmp_path / "copy.pvti"))) == 70**3


@pytest.mark.ranks
def test_sluice_behind_a_filter_and_seeds_get_the_full_field(reader, tmp_path):
    doubled = simple.Calculator(Input=reader, Function="2 * f", ResultArrayName="f")
    assert integral(stored(tmp_path / "copy.blocklets", doubled, MemoryBudget=1), 1) == 2002
    traced = streamlines(doubled, [[0, 41, 27]], Vectors=["POINTS", "Velocity"], Duration=33)
    assert traced.ends["points"][0] == pytest.approx([33, 41, 27])
    tracer = simple.SluiceStreamlines(Input=reader, SeedSource=reader, Duration=1e-3, RecordEvery=0)
    tracer.UpdatePipeline()
    assert simple.OutputPort(tracer, 1).GetDataInformation().GetNumberOfPoints() == 71**3


def test_sluice_writers_and_tracers_stay_attached_to_the_pages(reader, tmp_path):
    consumers = [simple.SluiceStreamlines(Input=reader, SeedSource=seeds([[1, 1, 1]]))]
    consumers += [
        simple.CreateWriter(str(tmp_path / n), reader) for n in ("a.blocklets", "a.patches")
    ]
    assert cells(simple.PassArrays(Input=reader)) == 70**3
    for consumer in consumers:
        consumer.UpdatePipelineInformation()
        above = consumer.GetClientSideObject()
        while above.GetNumberOfInputPorts():
            above = above.GetInputAlgorithm()
            assert not above.IsA("vtkSluiceTrueData")


def test_inputs_keep_their_order_and_arrays_are_converted(reader):
    other = seeds([[33, 41, 27]])
    group = simple.GroupDatasets(Input=[other, reader, other])
    group.UpdatePipeline()
    output = group.GetClientSideObject().GetOutputDataObject(0)
    assert [output.GetBlock(at).IsA("vtkPolyData") for at in range(3)] == [1, 0, 1]
    assert group.GetDataInformation().GetNumberOfCells() >= 70**3  # Ranks add ghost cells.
    inside = simple.Threshold(Input=reader, Scalars=["POINTS", "Velocity_X"])
    inside.LowerThreshold, inside.UpperThreshold = 0.5, 1.5
    assert cells(inside) >= 70**3


def test_consumers_may_come_and_go(reader):
    for time in (0, 1, 0):
        unused, used = simple.Slice(Input=reader), simple.PassArrays(Input=reader)
        simple.Delete(unused)
        del unused
        gc.collect()
        assert cells(used, time) == 70**3
        simple.Delete(used)
        del used
        gc.collect()
        assert cells(reader, 1 - time) == 35**3


@pytest.mark.ranks
def test_zones_and_a_focus_are_whole_for_filters(folder, path):
    halves = {name: {**FIELD, "origin": [70 * at, 0, 0]} for at, name in enumerate("ab")}
    assert integral(stored(path, source(zones(**halves)))) == pytest.approx(2000)
    focused = simple.OpenDataFile(str(folder / "run.patches"), FocusBounds=[0, 10] * 3)
    assert cells(focused) < 40**3 and integral(focused) == pytest.approx(1000)


def test_picked_ids_are_not_applied_to_the_full_field_unsaid(reader):
    picked = simple.ExtractSelection(Input=reader)
    picked.Selection = servermanager.sources.IDSelectionSource(IDs=[-1, 5], FieldType="POINT")
    with warning("selection by ids", "Resolution to Full"):
        picked.UpdatePipeline()


def test_a_field_that_cannot_fit_is_an_error_only_for_filters(tmp_path):
    """It is half a terabyte of zeros, in a file with a hole."""
    path = write_bov(
        tmp_path / "huge.bov", np.zeros((1, 1, 1, 3), "f4"), DATA_SIZE="3500 3500 3500"
    )
    with path.with_suffix(".raw").open("r+b") as raw:
        raw.truncate(3500**3 * 12)
    reader, kept = in_place(path), tmp_path / "kept.pvti"
    assert 0 < cells(reader) < 65**3
    kept.write_text("an earlier result")
    with error("huge.bov", "memory", "Region", also=["returned failure"]):
        assert cells(simple.Slice(Input=reader)) == 0
    with error("huge.bov", "memory", "Region", also=["returned failure"]):
        simple.SaveData(str(kept), reader)
    assert kept.read_text() == "an earlier result"
    assert 0 < cells(reader) < 65**3
    traced = result(simple.SluiceStreamlines(Input=reader, SeedSource=seeds([[0.5] * 3])))
    assert traced.ends["points"].tolist() == [[0.5] * 3]


@pytest.mark.parametrize("name", ["run.blocklets", "run.patches"])
@pytest.mark.ranks
def test_a_preview_shows_the_ranges_of_the_full_field(folder, name):
    reader = simple.OpenDataFile(str(folder / name))
    for time in (0, 1):
        assert cells(reader, time) == 35**3
        assert reader.PointData["f"].GetRange() == (0, 1000 + time)
    assert list(simple.Contour(Input=reader, ContourBy=["POINTS", "f"]).Isosurfaces) == [500.5]
    reader.Resolution = "Preview"
    halved = simple.Calculator(Input=reader, Function="f / 2")
    halved.UpdatePipeline(0)
    assert halved.PointData["Result"].GetRange() == (0, 0)


def test_ranges_cover_components_magnitudes_and_cells_but_no_fills(path):
    odd = "(i == {}) & (j == 1) & (k == 1)".format
    velocity = f"vec(where({odd(1)}, -3, 0), where({odd(1)}, 4, 0), where({odd(3)}, nan, 0))"
    point = {"g": f"where({odd(1)}, inf, where({odd(3)}, -7, where({odd(5)}, 2, 0)))"}
    field = spec(
        (71, 71, 71), point={"Velocity": velocity, **point}, field={"SluiceFillValues": [-7.0]}
    )
    field["cell"] = {"c": "where(i + j + k == 0, -9, 1).astype(int16)"}
    reader = stored(path, source(field))
    reader.UpdatePipeline()
    ranges = [reader.PointData["Velocity"].GetRange(component) for component in (0, 1, 2, -1)]
    assert ranges == [(-3, 0), (0, 4), (0, 0), (0, 5)]
    assert reader.PointData["g"].GetRange() == (0, 2) and reader.CellData["c"].GetRange() == (-9, 1)
