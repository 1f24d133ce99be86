"""Stores and results do not depend on the number of ranks that made them."""

import pickle

import numpy as np
from harness import STRESS
from inputs import SWIRL, scattered, source, spec, stored
from outputs import assert_holds, pathlines
from paraview import simple
from processes import run_script

FIELD = spec((30, 21, 17), SWIRL, cell={"c": "i + j * t"}, times=[0, 0.3, 1], split="pieces")
MOST = 16 if STRESS else 5

SCRIPT = """
field = {field!r}
SaveData(f"{{RANKS}}.blocklets", source(field))
earlier = OpenDataFile("{earlier}.blocklets")
assert_holds(earlier, field, 1)
results = [
    pathlines(flow, scattered(count), SampleArrays=["c"])
    for flow in (earlier, source(field))
    for count in (5, 0)
]
assert not messages.errors
Path("results").write_bytes(pickle.dumps(results))
"""


def test_each_count_reads_what_another_wrote_and_traces_the_same_curves(tmp_path):
    flow = stored(tmp_path / "1.blocklets", source(FIELD))
    wanted = [pathlines(flow, scattered(count), SampleArrays=["c"]) for count in (5, 0)] * 2
    for earlier, ranks in ((1, MOST), (MOST, 2), (2, 3)):
        run_script(tmp_path, SCRIPT.format(field=FIELD, earlier=earlier), ranks)
        for found, right in zip(
            pickle.loads((tmp_path / "results").read_bytes()), wanted, strict=True
        ):
            found.assert_identical(right)
        assert_holds(simple.OpenDataFile(str(tmp_path / f"{ranks}.blocklets")), FIELD, 0.3)


ANALYSES = """
results = []
for flow in (OpenDataFile("1.blocklets"), source({field!r})):
    sheet = SluiceStreakSurface(Input=flow, SeedSource=seeds(scattered(3)), MaximumEdgeLength=0.08)
    sheet.ReleaseInterval = 0.2
    sheet.UpdatePipeline(0.3)
    parts = pieces(sheet, 0.8)
    results.append(triangles(parts))
    results.append([part["point"]["Normals"][ids] for part in parts for ids in part["polys"]])
    for counts in ([9, 8, 7], [9, 8, 1], [2, 1, 1]):
        results.append(image(pieces(SluiceFTLE(Input=flow, SampleDimensions=counts))))
    query = SluiceSourceDestination(Input=flow, SeedSource=seeds(scattered(30)), ReleaseCount=2)
    query.DestinationBounds = [0.8, 0.9, 0, 1, 0, 1]
    results.append(vars(result(query)) | {{"stats": None}})
assert not messages.errors
Path("results").write_bytes(pickle.dumps(results))
"""


def test_the_analyses_are_identical_on_any_rank_count_and_either_input(tmp_path):
    simple.SaveData(str(tmp_path / "1.blocklets"), source(FIELD))
    found = []
    for ranks in (1, 2, 16 if STRESS else 5):
        run_script(tmp_path, ANALYSES.format(field=FIELD), ranks)
        results = pickle.loads((tmp_path / "results").read_bytes())
        found += [results[:6], results[6:]]
    assert len(found[0][0]) > 500 and found[0][5]["curves"]
    for other in found[1:]:
        np.testing.assert_equal(other, found[0])
