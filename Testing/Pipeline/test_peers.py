"""What needs several ranks: pooled memory, ranks that only serve, and work stealing."""

import numpy as np
import pytest
from harness import RANKS, error, one_warning
from inputs import scattered, seeds, source
from outputs import assert_empty, image, pieces, result, statistics, triangles
from paged import FIELD, check, reader, tracer
from paraview import simple

pytestmark = pytest.mark.ranks


def test_each_page_is_read_by_one_rank_within_its_budget(store):
    alone = check(reader(store, PrefetchDepth=0))
    flow = reader(store, PeerCache=1, PrefetchDepth=0, MemoryBudget=8)
    pooled = check(flow)
    assert alone["PeerHits"] == 0 < pooled["PeerHits"]
    shared = check(reader(store, PrefetchDepth=0, SSDCacheDirectory=str(store.parent)))
    assert pooled["OriginPages"] == shared["OriginPages"] < alone["OriginPages"]
    assert pooled["PeakCacheBytes"] <= 8 * 2**20
    assert check(flow)["OriginPages"] == 0


@pytest.mark.parametrize("store_ranks", [0, 1, 2])
def test_pages_prefetched_through_peers_and_tiers(store, store_ranks):
    tiers = {"SSDCacheDirectory": str(store.parent), "MemoryBudget": 4}
    stats = check(reader(store, PeerCache=1, StoreRanks=store_ranks, PrefetchDepth=4, **tiers))
    assert stats["PeerHits"] > 0 and stats["PrefetchedPagesUsed"] > 0


def test_store_ranks_trace_nothing_in_any_analysis(store):
    found = []
    for options in ({}, {"PeerCache": 1, "StoreRanks": 1}):
        flow = reader(store, **options)
        sheet = simple.SluiceStreakSurface(Input=flow, SeedSource=seeds(scattered(9)))
        exponents = pieces(simple.SluiceFTLE(Input=flow, SampleDimensions=[9, 9, 9], Duration=1.2))
        found.append([triangles(pieces(sheet, 1.2)), image(exponents)])
    np.testing.assert_equal(*found)
    assert statistics(exponents)["BorrowedParticles"] >= 2 * exponents[-1]["count"]
    for port in (0, 1):
        counts = [piece["count"] for piece in pieces(tracer(flow), port=port)]
        assert [count > 0 for count in counts] == [True] * (RANKS - 1) + [False]


def test_live_ftle_with_store_ranks(store):
    found = []
    for options in ({}, {"PeerCache": 1, "StoreRanks": 1}):
        flow = reader(store, **options)
        times = list(flow.TimestepValues)
        window = {"SampleDimensions": [9, 9, 9], "Duration": times[1] - times[0]}
        exponents = simple.SluiceFTLE(Input=flow, Live=True, **window)
        exponents.UpdatePipeline(times[0])
        found.append(image(pieces(exponents, times[1])))
    assert np.isfinite(found[0]["FTLE"]).any()
    np.testing.assert_equal(*found)


def test_settings_that_cannot_work(store):
    with one_warning("StoreRanks has no effect"):
        check(reader(store, StoreRanks=1))
    flow = reader(store, PeerCache=1, MemoryBudget=0.05)
    with error("MemoryBudget of 0.05 MiB", "at least 0.15 MiB"):
        assert_empty(tracer(flow))
    flow.MemoryBudget = 0.15
    check(flow)


# The seeds that move are one share, and the first to be dealt. The others stop at once.
MOVING = 0.1 + 0.3 * scattered(400)
UNEVEN = np.concatenate([MOVING, np.ones((400 * (RANKS - 1), 3))])
STILL_CORNER = "where(x + y + z > 2.99, nan, 1)[..., None].astype(float32)"


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("Streamlines", {"Direction": "Both", "MaximumSteps": 4000, "Integrator": "RK45"}),
        ("Pathlines", {"ReleaseCount": 2, "StepSize": 1e-4}),
        ("SourceDestination", {"DestinationBounds": [0.8, 0.9, 0, 1, 0, 1], "StepSize": 2e-4}),
    ],
)
def test_idle_ranks_take_waiting_seeds_and_nothing_else_changes(flow, name, options):
    velocity = f"{FIELD['point']['Velocity']} * {STILL_CORNER}"
    field = flow({**FIELD, "point": {"Velocity": velocity, "p": "x * y + t"}, "split": "pieces"})
    settings = {"Input": field, "SampleArrays": ["p"], "RecordEvery": 50, "Threads": 1, **options}
    make = getattr(simple, f"Sluice{name}")
    even, uneven = (result(make(SeedSource=seeds(s), **settings)) for s in (MOVING, UNEVEN))
    assert uneven.stats["BorrowedParticles"] > 0 and len(uneven.curves) > 20
    uneven.ends = {name: values[: len(even.ends[name])] for name, values in uneven.ends.items()}
    uneven.assert_identical(even)


def test_a_failure_while_helping_ends_every_rank(store):
    simple.SaveData(str(store), source({**FIELD, "times": [0]}))
    for table in store.with_name("run_blocklets").glob("*.table"):
        damaged = bytearray(table.read_bytes())
        damaged[len(damaged) // 2] ^= 1
        table.write_bytes(damaged)
    for peers in (0, 1):
        flow = reader(store, PeerCache=peers)
        with error("is damaged"):
            assert_empty(simple.SluiceStreamlines(Input=flow, SeedSource=seeds(UNEVEN)))
