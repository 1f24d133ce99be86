"""Prefetching, and the hints that it keeps."""

import numpy as np
import pytest
import servers
from inputs import scattered, seeds, source, spec
from outputs import image, pieces, result, statistics, triangles
from paged import check, reader, tracer
from paraview import simple


@pytest.fixture
def user_cache(tmp_path, setenv):
    setenv(XDG_CACHE_HOME=str(tmp_path / "user"))
    return tmp_path / "user"


def test_no_depth_or_budget_changes_the_result(store):
    off = check(reader(store, PrefetchDepth=0))
    assert off["PrefetchedPages"] == off["PrefetchedPagesUsed"] == 0
    assert not list(store.parent.rglob("*.hints"))
    for depth, budget in ((1, 100), (8, 100), (1024, 100), (4, 1)):
        stats = check(reader(store, PrefetchDepth=depth, MemoryBudget=budget))
        assert 0 < stats["PrefetchedPagesUsed"] <= stats["PrefetchedPages"]
        assert stats["PeakCacheBytes"] <= budget * 2**20
    check(reader(store, PrefetchDepth=4, MemoryBudget=0.02))


def test_a_slow_origin_is_prefetched_from_by_default_in_every_tracer(store, user_cache):
    def run(make, read, **options):
        parts = pieces(make(Input=reader(server.url(store.name), **options)), 0.7)
        return read(parts), statistics(parts)["PrefetchedPagesUsed"]

    def points(parts):
        return np.sort(np.concatenate([part["points"] for part in parts]), axis=0)

    few = {"SeedSource": seeds(0.05 + 0.2 * scattered(3))}
    plane = {"SampleDimensions": [3, 3, 1], "SampleBounds": [0.2, 0.3, 0.1, 0.2, 0.1, 0.1]}
    with servers.faulty_origin(store.parent, delay=0.003) as server:
        for name, settings, read in (
            ("Streamlines", {"Direction": "Both", "Duration": 1, **few}, points),
            ("Pathlines", {"Direction": "Backward", **few}, points),
            ("StreakSurface", few, triangles),
            ("FTLE", {"Duration": 1, **plane}, image),
        ):

            def make(name=name, settings=settings, **options):
                return getattr(simple, f"Sluice{name}")(**settings, **options)

            (wanted, unused), (found, used) = run(make, read, PrefetchDepth=0), run(make, read)
            np.testing.assert_equal(found, wanted)
            assert unused == 0 < used, name
    assert len(list(user_cache.rglob("*.hints"))) == 1


@pytest.mark.ranks
def test_hints_go_beside_the_data_unless_that_is_read_only(store, user_cache):
    folder = store.with_name("run_blocklets")
    folder.chmod(0o555)
    check(reader(store, PrefetchDepth=2))
    folder.chmod(0o755)
    assert list(user_cache.rglob("*.hints")) and not list(folder.glob("*.hints*"))
    check(reader(store, PrefetchDepth=2))
    hints = folder / "prefetch.hints"
    hints.write_bytes(hints.read_bytes()[:-99] + bytes(99))
    check(reader(store, PrefetchDepth=2))


def test_seeds_that_come_from_the_same_reader_at_another_time(store, user_cache):
    found = []
    with servers.faulty_origin(store.parent, delay=0.003) as server:
        for options in ({}, {"PeerCache": 1, "SSDCacheDirectory": str(user_cache)}):
            flow = reader(server.url(store.name), **options)
            line = simple.SluiceStreamlines(
                Input=flow, SeedSource=seeds(scattered(1)), Duration=0.5
            )
            line.UpdatePipeline(1.5)
            ends = simple.OutputPort(line, 1)
            found.append(result(simple.SluicePathlines(Input=flow, SeedSource=ends, Duration=1)))
    found[0].assert_identical(found[1])


@pytest.mark.ranks
def test_a_page_that_nobody_needs_cannot_fail_the_run(path):
    """The last step has no velocity, and the particles never get there."""
    field = spec((99, 65, 65), "vec(0.1, 0, 0) if t < 4 else None", times=[0, 1, 2, 3, 4])
    field["point"]["p"] = "x"
    simple.SaveData(str(path), source(field))
    options = {"StepSize": 0.01, "MaximumSteps": 299}
    wanted = result(tracer(reader(path, PrefetchDepth=0), **options))
    for peers in (0, 1):
        flow = reader(path, PrefetchDepth=16, PeerCache=peers)
        result(tracer(flow, **options)).assert_identical(wanted)
