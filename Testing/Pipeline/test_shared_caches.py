"""Tiers and hints between processes."""

import os
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
import servers
from paged import PAGES, SMALL, bytes_in, check, reader, right_answer
from processes import limit_file_size, run_script

TRACE = """
from paged import reader, tracer
import os
Path("id").write_text(str(os.getpid()))
traced = result(tracer(reader({name!r}, **{options!r})))
Path("result").write_bytes(pickle.dumps((traced, messages.warnings)))
"""


def trace_elsewhere(folder, name, options, ranks=1, **how):
    """Returns the statistics and the warnings of a process that got the right answer."""
    folder.mkdir(exist_ok=True)
    run_script(folder, TRACE.format(name=str(name), options=options), ranks, **how)
    traced, warnings = pickle.loads((folder / "result").read_bytes())
    traced.assert_identical(right_answer())
    return traced.stats, warnings


def test_jobs_at_once_share_one_tier_and_one_file_of_hints(store, tmp_path):
    options = {"SSDCacheDirectory": "$SCRATCH/c", "MemoryBudget": 2, "PrefetchDepth": 2}
    prefix = ["env", f"SCRATCH={tmp_path}"]
    right_answer()
    with ThreadPoolExecutor() as pool:
        jobs = [
            pool.submit(trace_elsewhere, tmp_path / name, store, options, prefix=prefix)
            for name in "ab"
        ]
    (first, warned), (second, also_warned) = (job.result() for job in jobs)
    assert first["OriginPages"] + second["OriginPages"] <= PAGES and warned == also_warned == []
    assert check(reader(store, SSDCacheDirectory=f"{tmp_path}/c", **SMALL))["OriginBytes"] == 0
    assert (tmp_path / "run_blocklets/prefetch.hints").read_bytes().startswith(b"SLUICEHT")


def test_variables_are_expanded_on_each_rank(store, tmp_path):
    options = {"DiskCacheDirectory": "~/rank-${OMPI_COMM_WORLD_RANK}$$", "StageAll": 1, **SMALL}
    stats, warnings = trace_elsewhere(
        tmp_path, store, options, 2, prefix=["env", f"HOME={tmp_path}"]
    )
    assert stats["OriginPages"] == 2 * PAGES and warnings == []
    assert sorted(folder.name for folder in tmp_path.glob("rank-*")) == ["rank-0$", "rank-1$"]


def test_a_process_killed_while_it_writes_leaves_a_tier_that_works(store, tmp_path):
    options = {"SSDCacheDirectory": str(tmp_path), "SSDCacheSize": 20, **SMALL}
    with (
        servers.faulty_origin(tmp_path, after=300, kill=tmp_path / "id") as server,
        pytest.raises(AssertionError),
    ):
        trace_elsewhere(tmp_path, server.url(store.name), options)
    survivor = check(reader(store, **options))
    options["SSDCacheDirectory"] += "/new"
    assert 0 < survivor["OriginPages"] < check(reader(store, **options))["OriginPages"] - 100


def test_a_disk_that_fills_up(store, tmp_path):
    """A limit on file size stands in for a full disk."""
    options = {"SSDCacheDirectory": f"{tmp_path}/c", "SSDCacheSize": 50, "StageAll": 1, **SMALL}
    stats, warnings = trace_elsewhere(tmp_path, store, options, preexec_fn=limit_file_size)
    assert len(warnings) == 1 and "File too large" in warnings[0]
    assert stats["SSDHits"] > 0 and bytes_in(tmp_path / "c") > 2**23


def test_a_read_only_directory(store, tmp_path):
    (tmp_path / "c").mkdir(mode=0o555)
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]
    options = {"SSDCacheDirectory": f"{tmp_path}/c"}
    _, warnings = trace_elsewhere(tmp_path, store, options, prefix=[] if os.geteuid() else drop)
    assert len(warnings) == 1 and "Permission denied" in warnings[0]
