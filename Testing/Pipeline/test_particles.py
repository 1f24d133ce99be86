"""What goes into a .lodparticles data set comes out again, and other programs can read it."""

import json
import shutil

import h5py
import numpy as np
import pytest
from clouds import whole
from harness import RANKS, ROOT, real_data, warning
from inputs import SWIRL, source, spec, stored, zones
from outputs import pieces
from paraview import simple
from particles import (
    MIB,
    assert_disjoint,
    assert_holds_cloud,
    assert_same,
    cloud,
    cloud_source,
    data_files,
    file_points,
    gathered,
    saved,
    shown,
)
from servers import nginx

TYPES = [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
EVERY_TYPE = {
    **{
        name: f"rng.integers(iinfo({name}).min, iinfo({name}).max, len(i), {name})"
        for name in TYPES
    },
    "any bits": "rng.integers(0, 2**32, len(i), uint32).view(float32)",
    "stress": "rng.random((len(i), 9))",
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.lodparticles"


@pytest.mark.parametrize("aggregation", [{"TargetFileSize": 0.1}, {"Aggregation": "Uniform"}])
@pytest.mark.parametrize("split", [(0, 1, 1), "scattered", "last"])
@pytest.mark.ranks
def test_every_type_comes_back_to_the_bit_from_disjoint_files(path, split, aggregation):
    described = cloud(points="u.astype(float32)", split=split, arrays=EVERY_TYPE)
    reader = saved(path, described, **aggregation)
    assert_holds_cloud(reader, described)
    assert_disjoint(file_points(path))
    for part in pieces(reader):
        assert np.array(part["verts"]).tolist() == [[at] for at in range(part["count"])]


@pytest.mark.parametrize(
    "points",
    ["u", "u / 2", "u * 0.01 ** (1 / 3)", "u ** 8", "u * [1, 1, 0]", "1e6 + u / 1e4", "u * 1e308"],
)
@pytest.mark.ranks
def test_adaptive_files_are_even_wherever_the_particles_are(path, points):
    described = cloud(100000, points, arrays={})
    assert_holds_cloud(saved(path, described, TargetFileSize=0.25), described)
    counts = [len(one) for one in file_points(path)]
    assert len(counts) == np.ceil(100000 * 32 / MIB / 0.25)
    assert max(counts) < 1.05 * np.mean(counts)


@pytest.mark.parametrize("aggregation", ["Adaptive", "Uniform"])
@pytest.mark.parametrize("count, files", [(0, 0), (1, 1), (3000, 1)])
@pytest.mark.ranks
def test_no_particles_and_all_at_one_point(path, count, files, aggregation):
    described = cloud(count, "u * 0 + 0.25", "scattered")
    size = {"TargetFileSize": 0.01} if aggregation == "Adaptive" else {}
    reader = saved(path, described, Aggregation=aggregation, **size)
    found, facts = shown(reader)
    assert len(found["points"]) == facts["TotalParticles"] == count
    assert (len(data_files(path)), facts["RadiusScale"]) == (files, 1)
    assert len(shown(reader, ParticleBudget=10)[0]["points"]) == min(count, 10)


@pytest.mark.ranks
def test_steps_differ_in_size_and_append_replaces_the_later_ones(path):
    first = cloud("int(300 * t)", "u + t", times=[0, 1, 2, 3])
    reader = saved(path, first)
    assert list(reader.TimestepValues) == [0, 1, 2, 3]
    second = cloud(70, times=[2, 5], arrays={"other": "i * float(t)"})
    simple.SaveData(str(path), cloud_source(second), Append=1, ReplaceSteps=1)
    assert_holds_cloud(reader, first, 3)
    simple.ReloadFiles(reader)
    assert list(reader.TimestepValues) == [0, 1, 2, 5]
    assert len(shown(reader, 0)[0]["points"]) == 0
    for described, time in ((first, 1), (second, 2), (second, 5)):
        assert_holds_cloud(reader, described, time)


def test_only_the_chosen_arrays_of_the_last_updated_time(path):
    described = cloud(times=[0, 1, 2])
    particles = cloud_source(described)
    particles.UpdatePipeline(1)
    simple.SaveData(str(path), particles, WriteAllTimeSteps=0, Arrays=["id"])
    reader = simple.OpenDataFile(str(path))
    assert list(reader.TimestepValues) == [1]
    assert_holds_cloud(reader, {**described, "arrays": {}})


def test_names_are_exact_and_hdf5_gets_usable_ones(tmp_path):
    names = ["a/b", "a|b", "x", "X", "Coords", ".", "v_1", "v", "é \"q\" 'r'", "n" * 300, "n" * 301]
    described = cloud(50, arrays={name: f"i + {at}" for at, name in enumerate(names)})
    described["arrays"]["v"] = "p + 1"
    path = tmp_path / "é %20 'q'.lodparticles"
    assert_holds_cloud(saved(path, described), described)
    with h5py.File(data_files(path)[0]) as opened:
        assert len(opened["Step#0"]) == 3 + 1 + len(names) + 2
    other = simple.H5PartReader(FileName=str(data_files(path)[0]))
    assert_same(
        {"points": gathered(pieces(other))["points"].astype(float)},
        {"points": whole(described)["points"]},
    )


def test_roles_component_names_and_field_data(path):
    then = (
        "from vtkmodules.vtkCommonCore import vtkStringArray\n"
        "data = output.GetPointData(); data.SetActiveVectors('v')\n"
        "data.GetArray('v').SetComponentName(1, 'north')\n"
        "for to, size in ((data, output.GetNumberOfPoints()), (output.GetFieldData(), 1)):\n"
        "    text = vtkStringArray(); text.SetName('note'); to.AddArray(text)\n"
        "    for _ in range(size): text.InsertNextValue('hello')"
    )
    with warning('"note" does not hold numbers'):
        reader = saved(path, cloud(then=then))
    assert shown(reader)[1]["note"] == "hello"
    data = reader.GetClientSideObject().GetOutput().GetPointData()
    assert data.GetVectors().GetComponentName(1) == "north"


def test_h5py_and_paraviews_own_reader_open_the_data_files(path):
    described = cloud(times=[2.5], arrays={"v": "p.astype(float32)", "kind": "i.astype(uint8)"})
    saved(path, described)
    wanted = whole(described, 2.5)
    (file,) = data_files(path)
    with h5py.File(file) as opened:
        step = opened["Step#0"]
        assert set(step) == {"x", "y", "z", "id", "v_0", "v_1", "v_2", "kind"}
        assert step.attrs["TimeValue"] == [2.5]
        order = np.argsort(step["id"][:])
        assert (step["id"][:][order] == wanted["id"]).all()
        assert (step["v_2"][:][order] == wanted["v"][:, 2]).all()
    found = gathered(pieces(simple.H5PartReader(FileName=str(file))))
    assert_same({name: found[name] for name in wanted}, wanted)


@pytest.mark.parametrize("split", ["extent", "ghosts", "copies"])
@pytest.mark.ranks
def test_each_point_of_a_grid_counts_once(path, split):
    simple.SaveData(str(path), source(spec((9, 8, 7), point={"f": "x + 2 * z"}, split=split)))
    found = shown(simple.OpenDataFile(str(path)))[0]
    assert len(np.unique(found["points"], axis=0)) == len(found["f"]) == 9 * 8 * 7
    np.testing.assert_allclose(found["f"], found["points"] @ [1, 0, 2])
    assert set(found) == {"points", "f"}


@pytest.mark.parametrize("warp", [{}, {"warp": "vec(x + y * y, y, z)"}])
def test_a_paged_source_is_streamed_whole_whatever_it_shows(path, warp):
    grid = source(spec((30, 20, 19), SWIRL, times=[0, 1], **warp))
    paged = stored(path.with_suffix(".blocklets"), grid, reader={"Region": [0, 1, 0, 1, 0, 1]})
    found = []
    for given in (grid, paged):
        simple.SaveData(str(path), given, MemoryBudget=0.05)
        found.append(shown(simple.OpenDataFile(str(path)), 1)[0])
    assert len(found[0]["points"]) == 30 * 20 * 19
    assert_same(*found)


@pytest.mark.ranks
def test_the_blocks_of_a_composite_are_joined(path):
    field = zones(a=spec((3, 3, 3), SWIRL), b=spec((4, 2, 1), SWIRL, origin=[5, 0, 0]))
    simple.SaveData(str(path), source(field))
    assert shown(simple.OpenDataFile(str(path)))[0]["Velocity"].shape == (27 + 8, 3)


def test_the_dam_break(path):
    frames = [
        real_data(f"particles/double_dam_break_frame_{n:02}_4732_particles.vtk") for n in (1, 26)
    ]
    original = simple.OpenDataFile(frames)
    simple.SaveData(str(path), original, TargetFileSize=0.02)
    reader = simple.OpenDataFile(str(path))
    for time in (0, 1):
        assert_same(shown(reader, time)[0], gathered(pieces(original, time)))
    counts = [len(one) for one in file_points(path)]
    assert len(counts) > 10 and max(counts) < 1.25 * np.mean(counts)


def test_a_sample_from_a_web_server(path):
    local = saved(path, cloud(50000), TargetFileSize=0.5)
    with nginx(path.parent) as server:
        remote = simple.SluiceParticleReader(FileName=server.url(path.name))
        for query in ({"ParticleBudget": 500}, {"ParticleBudget": 0, "Bounds": [0, 0.3] * 3}):
            assert_same(shown(remote, **query)[0], shown(local, **query)[0])


@pytest.mark.parametrize("version", [1, 2])
def test_each_format_version_opens_whole_and_gives_the_same_sample(tmp_path, version):
    folder = shutil.copytree(ROOT / f"Testing/Formats/lodparticles-{version}", tmp_path / "copy")
    recorded = json.loads((folder / "sample.json").read_text())
    reader = simple.OpenDataFile(str(folder / "sample.lodparticles"))
    for time in recorded["cloud"]["times"]:
        assert_holds_cloud(reader, recorded["cloud"], time)
    assert shown(reader, 0, ParticleBudget=7)[0]["id"].tolist() == recorded["ids_of_seven"]


@pytest.mark.skipif(RANKS > 1, reason="pieces are asked of one process")
def test_pieces_read_one_at_a_time_make_up_the_same_answer(path):
    query = {"Bounds": [0, 0.7] * 3, "ParticleBudget": 300}
    reader = saved(path, cloud(), TargetFileSize=0.05)
    wanted = shown(reader, **query)[0]["id"].tolist()
    algorithm, found = reader.GetClientSideObject(), []
    for piece in range(5):
        algorithm.UpdatePiece(piece, 5, 0)
        ids = algorithm.GetOutput().GetPointData().GetArray("id")
        found += [ids.GetValue(at) for at in range(ids.GetNumberOfValues())]
    assert sorted(found) == wanted
