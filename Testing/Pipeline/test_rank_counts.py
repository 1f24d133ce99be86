"""Stores and results do not depend on the number of ranks that made them."""

import pickle

from harness import SWIRL, assert_holds, pathlines, run_script, scattered, source, spec, stored
from paraview import simple

FIELD = spec((30, 21, 17), SWIRL, cell={"c": "i + j * t"}, times=[0, 0.3, 1], split="pieces")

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
    for earlier, ranks in ((1, 7), (7, 2), (2, 3)):
        run_script(tmp_path, SCRIPT.format(field=FIELD, earlier=earlier), ranks)
        for found, right in zip(pickle.loads((tmp_path / "results").read_bytes()), wanted, strict=True):
            found.assert_identical(right)
        assert_holds(simple.OpenDataFile(str(tmp_path / f"{ranks}.blocklets")), FIELD, 0.3)
