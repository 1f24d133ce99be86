"""Bad input and damaged files get a clear error, and lose nothing that was written."""

import numpy as np
import pytest
from harness import RANKS, error, warning
from inputs import SWIRL, set_properties, source, spec, zones
from outputs import assert_empty
from own_files import summary
from paraview import simple
from particles import assert_holds_cloud, cloud, cloud_source, data_files, saved

pytestmark = pytest.mark.ranks

GOOD = cloud(times=[0, 1])
ON_LAST = "if rank == ranks - 1: "
SEVERAL = pytest.mark.skipif(RANKS == 1, reason="it takes several ranks")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.lodparticles"


def assert_refused(path, given, parts, **options):
    saved(path, GOOD)
    before = sorted(path.with_name("run_lodparticles").iterdir())
    with error(*parts):
        simple.SaveData(str(path), given, **options)
    assert sorted(path.with_name("run_lodparticles").iterdir()) == before
    assert_holds_cloud(simple.OpenDataFile(str(path)), GOOD, 1)


@pytest.mark.parametrize("value", ["nan", "inf"])
def test_a_position_that_is_not_finite_at_a_later_step(path, value):
    bad = cloud(points=f"where((i[:, None] == 77) & (t > 2), {value}, u)", times=[2, 3], arrays={})
    assert_refused(path, cloud_source(bad), [f"a point at ({value}", "must be finite"], Append=1)


@pytest.mark.parametrize(
    "then, parts",
    [
        pytest.param(
            "output.GetPointData().RemoveArray('v')",
            ['"v" is on rank 0, but not on rank'],
            marks=SEVERAL,
        ),
        pytest.param(
            "output.GetPointData().GetArray('v').SetNumberOfComponents(1)",
            ['"v" has one type'],
            marks=SEVERAL,
        ),
        ("output.GetPointData().GetArray('v').SetNumberOfTuples(2)", ['"v" has 2 values instead']),
    ],
)
def test_a_rank_with_other_arrays(path, then, parts):
    assert_refused(path, cloud_source(cloud(then=ON_LAST + then)), parts)


def test_blocks_with_other_arrays_can_be_written_without_them(path):
    blocks = source(zones(a=spec(point={"f": "x", "g": "y"}), b=spec(point={"f": "x"})))
    assert_refused(path, blocks, ['"g" is', "but not", "leave it out with Arrays"])
    simple.SaveData(str(path), blocks, Arrays=["f"])
    assert simple.OpenDataFile(str(path)).PointData.keys() == ["f"]


@pytest.mark.parametrize(
    "options, parts",
    [
        ({"TargetFileSize": 0}, ["TargetFileSize is 0"]),
        ({"TargetFileSize": np.nan}, ["TargetFileSize is nan"]),
        ({"Aggregation": "Uniform", "PartitionFactor": [1, 0, 1]}, ["PartitionFactor has 0"]),
        ({"Arrays": ["w"]}, ['no numeric array called "w"', '"v"']),
        ({"Append": 1}, ["Append needs a time"]),
    ],
)
def test_bad_writer_properties(path, options, parts):
    assert_refused(path, cloud_source(cloud()), parts, **options)


def test_too_many_files_and_input_without_points(path):
    assert_refused(
        path,
        simple.Wavelet(WholeExtent=[0, 110] * 3),
        ["the limit is 1048576"],
        TargetFileSize=1e-9,
    )
    assert_refused(path, simple.Histogram(Input=simple.Wavelet()), ["vtkTable", "Table To Points"])


def test_a_property_of_the_other_aggregation_warns(path):
    with warning("PartitionFactor applies only when Aggregation is Uniform"):
        saved(path, GOOD, PartitionFactor=[2, 2, 2])
    with warning("TargetFileSize applies only when Aggregation is Adaptive"):
        saved(path, GOOD, Aggregation="Uniform", TargetFileSize=1)


@pytest.mark.parametrize(
    "properties, part",
    [
        ({"Level": -2}, "Level is -2"),
        ({"LevelSize": 0}, "LevelSize is 0"),
        ({"LevelScale": 0.5}, "LevelScale is 0.5"),
        ({"ParticleBudget": -2}, "ParticleBudget is -2"),
        ({"Bounds": [0, 1, 1, 0, 0, 1]}, "Bounds has its minimum above its maximum in y"),
        ({"Range": [0, 1]}, "Range is set, but RangeArray is not"),
        ({"Range": [0, np.nan], "RangeArray": "v"}, "Range must not be NaN"),
        ({"Range": [0, 1], "RangeArray": "w"}, 'no array called "w"'),
    ],
)
def test_bad_reader_properties(path, properties, part):
    reader = saved(path, GOOD)
    set_properties(reader, properties)
    with error(part):
        assert_empty(reader)
    for name in properties:
        reader.SMProxy.GetProperty(name).ResetToXMLDefaults()
    reader.SMProxy.UpdateVTKObjects()
    assert_holds_cloud(reader, GOOD, 1)


def flip(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.mark.parametrize(
    "damage, part",
    [
        (None, "No such file"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: flip(data, 100), "HDF5 header"),
        (lambda data: flip(data, len(data) // 2), "checksum"),
        (lambda data: flip(data, len(data) - 9), "index"),
    ],
)
def test_a_missing_or_damaged_data_file_until_it_is_restored(path, damage, part):
    reader = saved(path, GOOD, TargetFileSize=0.1)
    file = data_files(path)[-1]
    whole = file.read_bytes()
    file.unlink()
    if damage:
        file.write_bytes(damage(whole))
    with error(file.name, part):
        assert_empty(reader, 1)
    assert_holds_cloud(reader, GOOD, 0)
    file.write_bytes(whole)
    assert_holds_cloud(reader, GOOD, 1)


def test_a_file_of_another_kind_or_without_its_folder(path):
    simple.SaveData(str(path.with_suffix(".blocklets")), source(spec(velocity=SWIRL)))
    with error("is not a Sluice particle data set"):
        assert_empty(simple.SluiceParticleReader(FileName=str(path.with_suffix(".blocklets"))))
    saved(path, GOOD)
    moved = path.rename(path.with_name("moved.lodparticles"))
    with error("there is no folder", "moved_lodparticles"):
        reader = simple.SluiceParticleReader(FileName=str(moved))
        assert_empty(reader)
        assert "there is no folder" in summary(reader)
