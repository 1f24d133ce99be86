"""Particle files on other numbers of ranks, and in processes that die or run out of disk."""

import os
import pickle

import numpy as np
import pytest
from clouds import whole
from harness import STRESS
from paraview import simple
from particles import (
    assert_disjoint,
    assert_holds_cloud,
    assert_same,
    cloud,
    file_points,
    saved,
    shown,
)
from processes import limit_file_size, run_script

CLOUD = cloud(20000, "u ** 2")
ON_ONE_RANK = cloud(1000, split="last")
QUERIES = [{"ParticleBudget": 777}, {"Bounds": [0, 0.2] * 3}]

ROUND_TRIP = """
from particles import *
saved(Path(f"{{RANKS}}.lodparticles"), {described!r}, TargetFileSize=0.1)
saved(Path(f"lone{{RANKS}}.lodparticles"), {lone!r})
for earlier in {earlier}:
    assert_holds_cloud(OpenDataFile(f"{{earlier}}.lodparticles"), {described!r})
    assert_holds_cloud(OpenDataFile(f"lone{{earlier}}.lodparticles"), {lone!r})
reader = OpenDataFile("1.lodparticles")
Path("results").write_bytes(pickle.dumps([shown(reader, **query)[0] for query in {queries}]))
assert not messages.errors
"""


def test_each_count_reads_what_the_others_wrote_and_picks_the_same_sample(tmp_path):
    results = []
    most = 16 if STRESS else 5
    for ranks, earlier in ((1, []), (4, [1]), (most, [1, 4]), (3, [1, 4, most]), (1, [3, 4, most])):
        script = ROUND_TRIP.format(
            described=CLOUD, lone=ON_ONE_RANK, earlier=earlier, queries=QUERIES
        )
        run_script(tmp_path, script, ranks)
        results.append(pickle.loads((tmp_path / "results").read_bytes()))
    assert [len(found["id"]) for found in results[0]] == [777, 777]
    for other in results[1:]:
        np.testing.assert_equal(other, results[0])


def test_partition_factors_from_a_file_per_process_to_one_file(tmp_path):
    files = {(1, 1, 1): 8, (2, 1, 1): 4, (1, 2, 2): 4, (3, 1, 1): 4, (4, 2, 1): 1, (99, 99, 99): 1}
    described = cloud(split=(4, 2, 1))
    strayed = {**described, "split": "scattered"}
    script = "from particles import *\n"
    for factor in files:
        options = f"Aggregation='Uniform', PartitionFactor={factor}"
        script += f"saved(Path('{factor}.lodparticles'), {described!r}, {options})\n"
    script += f"saved(Path('strayed.lodparticles'), {strayed!r}, Aggregation='Uniform')"
    run_script(tmp_path, script, 8)
    for name, count in {**files, "strayed": 8}.items():
        path = tmp_path / f"{name}.lodparticles"
        assert len(file_points(path)) == count
        assert_disjoint(file_points(path))
        assert_same(shown(simple.OpenDataFile(str(path)))[0], whole(described))
    for points in file_points(tmp_path / "(1, 1, 1).lodparticles"):
        assert len(np.unique((points * [4, 2, 1]).astype(int), axis=0)) == 1


@pytest.mark.parametrize("fault", ["killed", "full disk"])
def test_a_failed_overwrite_leaves_the_old_particles_whole(tmp_path, fault):
    """A limit on file size stands in for a full disk."""
    path = tmp_path / "run.lodparticles"
    saved(path, CLOUD)
    new = cloud("10 + int(t) * 400000", times=[0, 1], kill_at=1 if fault == "killed" else None)
    script = (
        "from particles import *\n"
        "with error('Cannot write', '.h5part', 'File too large'):\n"
        f"    SaveData('run.lodparticles', cloud_source({new!r}))\n"
        "print('reported')"
    )
    done = run_script(tmp_path, script, 3, check=False, preexec_fn=limit_file_size)
    assert ("reported" in done.stdout) == (fault == "full disk"), done.stderr
    assert_holds_cloud(simple.OpenDataFile(str(path)), CLOUD)


HUGE = """
from particles import *
import h5py
described = cloud(70000, split="last", arrays={"wide": "add.outer(i, arange(4096.0))"})
saved(Path("huge.lodparticles"), described, TargetFileSize=4096)
(file,) = data_files(Path("huge.lodparticles"))
assert file.stat().st_size > 2**31 and not messages.errors
with h5py.File(file) as opened:
    step = opened["Step#0"]
    assert (step["wide_4095"][:] == step["id"][:] - (2**53 + 1) + 4095).all()
"""


MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE")


@pytest.mark.skipif(not STRESS or MEMORY < 16e9, reason="it takes 12 GB of memory")
def test_a_message_of_over_2_gib(tmp_path):
    run_script(tmp_path, HUGE, 2)
