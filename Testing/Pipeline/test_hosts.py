"""Real MPI over TCP, between four hosts that are network namespaces of this machine."""

import os
import pickle

import numpy as np
import pytest
from harness import ROOT
from inputs import SWIRL, spec
from processes import run_script

FIELD = spec((30, 21, 17), SWIRL, cell={"c": "i + j * t"}, times=[0, 0.3, 1], split="pieces")
WHERE = """
import os, socket
Path("{folder}", f"on-{{socket.gethostname()}}").write_text(str(os.listdir("{scratch}")))
"""
SCRIPT = """
from mesh_inputs import CLOSED, mesh, mesh_source
SaveData("run.blocklets", source({field!r}))
results = []
for flow in (
    source({field!r}),
    mesh_source(mesh(velocity=CLOSED, times=[0, 1])),
    SluiceBlockletReader(FileName="run.blocklets", SSDCacheDirectory="{scratch}/tier"),
    SluiceBlockletReader(FileName="run.blocklets", PeerCache=1),
):
    traced = pathlines(flow, scattered(300), Diffusivity=[1e-3] * 3)
    sheet = SluiceStreakSurface(Input=flow, SeedSource=seeds(scattered(3)), MaximumEdgeLength=0.08)
    sheet.ReleaseInterval = 0.2
    exponents = SluiceFTLE(Input=flow, SampleDimensions=[9, 8, 7], Duration=1)
    results += [traced.ends, traced.curves, triangles(pieces(sheet, 1)), image(pieces(exponents))]
ProgrammableSource(Script="from pathlib import Path" + {where!r}).UpdatePipeline()
assert not messages.errors
Path("results").write_bytes(pickle.dumps(results))
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can make namespaces")
def test_eight_ranks_on_four_hosts_give_what_one_process_does(tmp_path):
    found = []
    for ranks in (8, 1):
        folder = tmp_path / str(ranks)
        scratch = folder / "scratch"
        scratch.mkdir(parents=True)
        where = WHERE.format(folder=folder, scratch=scratch)
        hosts = [ROOT / "Testing/Stress/hosts.sh", scratch] if ranks > 1 else []
        script = SCRIPT.format(field=FIELD, scratch=scratch, where=where)
        run_script(folder, script, ranks, prefix=hosts)
        found.append(pickle.loads((folder / "results").read_bytes()))
    np.testing.assert_equal(*found)
    scratches = {path.name: path.read_text() for path in tmp_path.glob("8/on-*")}
    assert scratches == {f"on-host{number}": "['tier']" for number in (1, 2, 3, 4)}
    assert not any((tmp_path / "8/scratch").iterdir())
