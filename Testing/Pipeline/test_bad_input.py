"""Each fault gets a clear error and empty outputs on every rank, and does no lasting harm."""

import math
import shutil

import pytest
from harness import RANKS, error
from inputs import SWIRL, scattered, seeds, source, spec, stored
from outputs import assert_empty, assert_holds, result
from paraview import simple

FIELD = spec(velocity=SWIRL, times=[0, 1, 2])


def tracer_on(data, **options):
    return simple.SluicePathlines(Input=data, SeedSource=seeds(scattered(200)), **options)


def flip(path, at):
    data = bytearray(path.read_bytes())
    data[at] ^= 2
    path.write_bytes(data)
    return path


def truncate(path):
    path.write_bytes(path.read_bytes()[:-9])
    return path


def remove(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    return path


def write(path, text):
    path.write_text(text)
    return path


def largest(path, pattern):
    return max(path.with_name("run_blocklets").glob(pattern), key=lambda p: p.stat().st_size)


DAMAGE = {
    "missing manifest": (remove, "No such file"),
    "empty manifest": (lambda p: write(p, ""), "truncated"),
    "another kind of file": (lambda p: write(p, "x,y,z\n1,2,3\n" * 9), "is not a Sluice"),
    "truncated manifest": (truncate, "truncated"),
    "corrupt manifest": (lambda p: flip(p, 40), "checksum"),
    "newer manifest": (lambda p: flip(p, 9), "newer Sluice"),
    "missing folder": (lambda p: remove(p.with_name("run_blocklets")), "together"),
    "missing step": (lambda p: remove(largest(p, "*.step")), "No such file"),
    "corrupt step": (lambda p: flip(largest(p, "*.step"), 30), "checksum"),
    "missing table": (lambda p: remove(largest(p, "*.table")), "No such file"),
    "truncated table": (lambda p: truncate(largest(p, "*.table")), "truncated"),
    "corrupt page": (lambda p: flip(largest(p, "*.table"), 500), "checksum"),
    "corrupt index": (lambda p: flip(largest(p, "*.table"), -20), "checksum"),
    "newer table": (lambda p: flip(largest(p, "*.table"), 8), "newer Sluice"),
}


@pytest.mark.parametrize("kind", DAMAGE)
@pytest.mark.ranks
def test_a_damaged_store(path, kind):
    good = stored(path.with_name("good.blocklets"), source(FIELD))
    tracer = tracer_on(good)
    wanted = result(tracer)
    simple.SaveData(str(path), source(FIELD))
    damage, cause = DAMAGE[kind]
    damaged = damage(path)
    with error(damaged, cause):
        good.FileName = str(path)
        assert_empty(tracer)
    good.FileName = str(path.with_name("good.blocklets"))
    result(tracer).assert_identical(wanted)


@pytest.mark.ranks
def test_a_page_that_one_rank_cannot_read_empties_the_reader_on_all(path):
    simple.SaveData(str(path), source(spec((40, 40, 40), SWIRL)))
    table = flip(largest(path, "*.table"), 500)
    with error(table, "checksum"):
        assert_empty(simple.OpenDataFile(str(path)))


@pytest.mark.ranks
def test_a_damaged_store_is_not_copied(path):
    simple.SaveData(str(path), source(FIELD))
    table = flip(largest(path, "*.table"), 500)
    with error(table, "checksum"):
        simple.SaveData(str(path.with_name("copy.blocklets")), simple.OpenDataFile(str(path)))
    assert not list(path.parent.glob("copy*"))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Vectors", ["POINTS", "Wind"], 'no point array "Wind"'),
        ("Vectors", ["CELLS", "Velocity"], 'It has point array "Velocity"'),
        ("Vectors", ["POINTS", "p"], "1 component"),
        ("SampleArrays", ["T"], '"T"'),
        ("SampleArrays", ["Steps"], "Rename"),
        ("StepSize", -1, "negative"),
        ("StepSize", math.nan, "finite"),
        ("Duration", math.inf, "finite"),
        ("MaximumLength", -1, "negative"),
        ("MaximumSteps", -1, "negative"),
        ("RecordEvery", -2, "negative"),
        ("Tolerance", -1, "negative"),
        ("StartOffset", 2.5, "from 0 to 2"),
        ("StartOffset", -0.5, "from 0 to 2"),
        ("ReleaseCount", 0, "from 1 to"),
        ("ReleaseCount", 2**31 - 1, "from 1 to"),
        ("ReleaseInterval", -1, "negative"),
        ("Threads", -1, "from 0 to"),
        ("MemoryBudget", 0, "above 0"),
    ],
)
def test_a_bad_tracer_property(flow, name, value, cause):
    data = flow({**FIELD, "point": {"Velocity": SWIRL, "p": "x", "Steps": "y"}})
    tracer = tracer_on(data, Vectors=["POINTS", "Velocity"], RecordEvery=0)
    wanted, before = result(tracer), tracer.GetPropertyValue(name)
    before = before if isinstance(before, int | float) else list(before)
    setattr(tracer, name, value)
    with error(name, cause):
        assert_empty(tracer)
    setattr(tracer, name, before)
    result(tracer).assert_identical(wanted)


def test_a_budget_too_small_for_one_step_says_what_is_enough(flow):
    data = flow(FIELD)
    tracer = tracer_on(data)
    wanted = result(tracer)
    owner = data if data.GetXMLName() == "SluiceBlockletReader" else tracer
    owner.MemoryBudget = 0.01
    with error("MemoryBudget of 0.01 MiB", "at least 0.02 MiB"):
        assert_empty(tracer)
    owner.MemoryBudget = 0.02
    result(tracer).assert_identical(wanted)


@pytest.mark.ranks
def test_an_array_that_a_later_step_lacks(flow):
    data = flow({**FIELD, "point": {"p": "x", "Velocity": f"{SWIRL} if t < 2 else None"}})
    with error('no point array "Velocity" at time 2'):
        assert_empty(tracer_on(data))


def test_no_obvious_velocity(flow):
    with error("Vectors is not set", '"a"', '"b"'):
        assert_empty(tracer_on(flow(spec(point={"a": SWIRL, "b": SWIRL}))))


BAD_SERIES = {
    "repeat": ({"times": [0, 1, 1]}, ["repeat", "step 2"]),
    "go back": ({"times": [0, 2, 1]}, ["go back", "step 2"]),
    "vanishing on one rank": ({"vanish_at": 1}, ["empty" if RANKS == 1 else "Resample To Image"]),
    "complaining on one rank": ({"complain_at": 1}, ["could not be updated for time 1"]),
    "changing type": (
        {"point": {"Velocity": "vec(0, 0, 0, dtype=float32 if t else float)"}},
        ["type"],
    ),
}


@pytest.mark.parametrize("kind", BAD_SERIES)
@pytest.mark.ranks
def test_a_bad_series_is_neither_traced_nor_written(path, kind):
    change, parts = BAD_SERIES[kind]
    with error(*parts, also=["Short read"]):
        assert_empty(tracer_on(source({**FIELD, **change})))
    simple.SaveData(str(path), source(FIELD))
    before = sorted(path.parent.rglob("*"))
    with error(*parts, also=["Short read"]):
        simple.SaveData(str(path), source({**FIELD, **change}))
    assert sorted(path.parent.rglob("*")) == before
    assert_holds(simple.OpenDataFile(str(path)), FIELD, 2)


def test_input_with_no_cells_to_trace_in():
    points = simple.MaskPoints(Input=source(FIELD), GenerateVertices=True)
    with error("only points or lines"):
        assert_empty(tracer_on(points))


@pytest.mark.ranks
def test_a_file_that_cannot_be_read_never_becomes_an_empty_store(path):
    broken = write(path.with_name("broken.vti"), '<VTKFile type="ImageData"><ImageData Whole')
    with error("Input", also=["Error parsing"]):
        simple.SaveData(str(path), simple.XMLImageDataReader(FileName=str(broken)))
    assert list(path.parent.iterdir()) == [broken]


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Arrays", ["Wind"], '"Wind"'),
        ("BlockletSize", [8, 0, 8], "from 1 to 256"),
        ("BlockletSize", [8, 8, 10**6], "from 1 to 256"),
        ("Tolerance", -1, "negative"),
        ("ArrayTolerances", ["Wind", "0.1"], '"Wind"'),
        ("ArrayTolerances", ["Velocity", "0,1"], "not a number"),
        ("ArrayTolerances", ["Velocity", "nan"], "finite"),
        ("MemoryBudget", -5, "above 0"),
    ],
)
def test_a_bad_writer_property(path, name, value, cause):
    with error(name, cause):
        simple.SaveData(str(path), source(FIELD), Compression="ZFP", **{name: value})
    assert list(path.parent.iterdir()) == []


@pytest.mark.ranks
def test_a_place_that_cannot_be_written(path):
    inside_a_file = write(path.with_name("file"), "mine") / "run.blocklets"
    with error(inside_a_file.parent, "Not a directory"):
        simple.SaveData(str(inside_a_file), source(FIELD))


@pytest.mark.ranks
def test_append_refuses_what_does_not_fit_and_keeps_the_store(path):
    simple.SaveData(str(path), source(FIELD))
    with error(path, "9 x 9 x 9"):
        simple.SaveData(str(path), source(spec((9, 9, 9), SWIRL, times=[0])), Append=1)
    with error("Append needs a time"):
        simple.SaveData(str(path), source(spec(velocity=SWIRL)), Append=1)
    assert_holds(simple.OpenDataFile(str(path)), FIELD, 2)


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("Region", [0, 5, 5, 0, 0, 5], "some axes only"),
        ("Region", [20, 30, 0, 5, 0, 5], "[0, 16, 0, 16, 0, 16]"),
        ("MemoryBudget", math.nan, "above 0"),
    ],
)
def test_a_bad_reader_property(path, name, value, cause):
    reader = stored(path, source(FIELD))
    with error(name, cause):
        setattr(reader, name, value)
        assert_empty(reader)
    reader.Region, reader.MemoryBudget = [0, -1] * 3, 10
    assert_holds(reader, FIELD)
