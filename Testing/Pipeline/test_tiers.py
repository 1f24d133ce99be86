"""The SSD and disk tiers."""

import fcntl
import math
import os
import shutil
import stat

import pytest
import servers
from harness import error, one_warning
from inputs import source, spec
from outputs import assert_empty, assert_holds, pathlines, pieces, result, statistics
from paged import FIELD, PAGES, SMALL, bytes_in, check, reader, right_answer, tracer
from paraview import simple


@pytest.fixture
def cache(tmp_path):
    return str(tmp_path / "a café's cache")


@pytest.mark.parametrize("tier", ["SSD", "Disk"])
@pytest.mark.ranks
def test_a_tier_has_each_page_read_once_and_keeps_it_for_the_next_reader(store, cache, tier):
    options = {f"{tier}CacheDirectory": cache, **SMALL}
    without, cold, warm = (check(reader(store, **o)) for o in (SMALL, options, options))
    assert without["SSDHits"] == without["DiskHits"] == without["TierWrites"] == 0
    assert 0 < cold["OriginPages"] < without["OriginPages"]
    assert cold[f"{tier}Hits"] > 0
    assert warm["OriginReads"] == warm["OriginBytes"] == warm["TierWrites"] == 0
    assert warm[f"{tier}Hits"] == warm["SSDHits"] + warm["DiskHits"] >= cold["OriginPages"]


def test_the_disk_has_what_a_small_ssd_has_evicted_and_both_keep_their_limits(store, tmp_path):
    ssd, disk = tmp_path / "ssd", tmp_path / "disk"
    options = {"SSDCacheDirectory": str(ssd), "DiskCacheDirectory": str(disk), **SMALL}
    check(reader(store, SSDCacheSize=2, DiskCacheSize=20, **options))
    warm = check(reader(store, SSDCacheSize=2, DiskCacheSize=20, **options))
    assert warm["OriginBytes"] == 0 and warm["SSDHits"] > 0 and warm["DiskHits"] > 0
    assert 2**20 < bytes_in(ssd) <= 2 * 2**20

    assert check(reader(store, SSDCacheSize=0.1, DiskCacheSize=40, **options))["OriginBytes"] == 0
    assert check(reader(store, SSDCacheSize=0.02, DiskCacheSize=3, **options))["OriginBytes"] > 0
    assert bytes_in(ssd) <= 0.02 * 2**20 and bytes_in(disk) <= 3 * 2**20


@pytest.mark.parametrize(("ssd_size", "hits"), [(25, "SSDHits"), (0.1, "DiskHits")])
@pytest.mark.ranks
def test_staging_copies_everything_once_into_the_first_tier_it_fits(
    store, tmp_path, ssd_size, hits
):
    tiers = {"SSDCacheDirectory": f"{tmp_path}/ssd", "DiskCacheDirectory": f"{tmp_path}/disk"}
    options = {**tiers, **SMALL, "SSDCacheSize": ssd_size}
    staged = result(tracer(reader(store, StageAll=1, **options), 1)).stats
    assert staged["OriginPages"] == PAGES and staged[hits] > 0
    for stage in (0, 1):
        assert check(reader(store, StageAll=stage, **options))["OriginBytes"] == 0


@pytest.mark.ranks
def test_staging_that_does_not_fit_says_what_would(store, cache):
    options = {"SSDCacheDirectory": cache, "StageAll": 1, **SMALL}
    with one_warning("StageAll", "of 21 MiB"):
        check(reader(store, SSDCacheSize=14, **options))
    flow = reader(store, SSDCacheSize=21, **options)
    result(tracer(flow, 1))
    assert check(flow)["OriginPages"] == 0


def test_small_pages_are_staged_in_the_size_that_is_advised(path, cache):
    simple.SaveData(str(path), source(spec((513, 545, 1), "vec(1, 0, dtype=int8)", times=[0, 1])))
    options = {"SSDCacheDirectory": cache, "StageAll": 1, **SMALL}

    def pages_read(size):
        flow = reader(path, SSDCacheSize=size, **options)
        return pathlines(flow, [[0.5, 0.5, 0]]).stats["OriginPages"]

    with one_warning("StageAll", "of 18 MiB"):
        on_the_path = pages_read(17)
    assert [on_the_path + pages_read(18), pages_read(18)] == [64 * 68 * 2, 0]


def test_what_was_staged_and_lost_is_staged_again(store, cache):
    flow = reader(store, SSDCacheDirectory=cache, StageAll=1, **SMALL)
    check(flow)
    shutil.rmtree(cache)
    assert check(flow)["OriginPages"] + check(flow)["OriginPages"] == PAGES


def test_a_tier_that_a_suspended_process_keeps_locked(store, tmp_path):
    check(reader(store, SSDCacheDirectory=str(tmp_path), SSDCacheSize=1, **SMALL))
    with next(tmp_path.glob("sluice-*/index-1")).open() as index, one_warning("keeps", "locked"):
        fcntl.flock(index, fcntl.LOCK_EX)
        check(reader(store, SSDCacheDirectory=str(tmp_path), **SMALL))


def test_the_reader_shows_its_own_output_through_the_tiers(store, cache):
    for expected in (True, False):
        flow = reader(store, SSDCacheDirectory=cache, Resolution="Full")
        assert (statistics(pieces(flow, 1))["OriginBytes"] > 10000) == expected
        assert_holds(flow, FIELD, 1)


def test_appending_keeps_the_cache_and_rewriting_never_gets_its_pages(store, cache):
    options = {"SSDCacheDirectory": cache, **SMALL}
    check(reader(store, **options))
    simple.SaveData(str(store), source({**FIELD, "times": [3]}), Append=1)
    appended = result(tracer(reader(store, **options), Duration=2))
    assert appended.stats["OriginBytes"] == 0
    assert (appended.ends["points"] == right_answer().ends["points"]).all()

    for append, speed in ((1, 0.01), (0, 0.02)):
        other = spec((73, 65, 65), f"vec({speed}, 0, 0, dtype=float32)", times=[0, 1, 2])
        simple.SaveData(str(store), source(other), Append=append, ReplaceSteps=append)
        result(tracer(reader(store, **options))).assert_identical(result(tracer(source(other))))


def test_files_are_few_and_private_and_those_of_others_are_left_alone(store, tmp_path):
    cache = tmp_path / "cache"
    ours = cache / f"sluice-{os.geteuid()}"
    ours.mkdir(parents=True, mode=0o700)
    others = [cache / "thesis.tex", cache / "pages-1", ours / "notes"]
    for file in others:
        file.write_text("mine")
    for size in (2, 0.5):
        check(reader(store, SSDCacheDirectory=str(cache), SSDCacheSize=size, **SMALL))
    assert [file.read_text() for file in others] == ["mine"] * 3
    made = set(cache.rglob("*")) - {ours, *others}
    assert [stat.S_IMODE(file.stat().st_mode) for file in made] == [0o600] * 2


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_to_another_file_is_not_written_through(store, tmp_path, link):
    ours = tmp_path / f"sluice-{os.geteuid()}"
    ours.mkdir(mode=0o700)
    (tmp_path / "thesis.tex").write_text("mine")
    link(tmp_path / "thesis.tex", ours / "pages-1")
    with one_warning("SSDCacheDirectory", "pages-1"):
        check(reader(store, SSDCacheDirectory=str(tmp_path)))
    assert (tmp_path / "thesis.tex").read_text() == "mine"


@pytest.mark.parametrize(
    ("directory", "cause"),
    [("run.blocklets/cache", "Not a directory"), ("$SLUICE_UNSET/c", "SLUICE_UNSET is not set")],
)
@pytest.mark.ranks
def test_a_tier_that_cannot_be_opened(store, directory, cause):
    flow = reader(store, DiskCacheDirectory=f"{store.parent}/{directory}", **SMALL)
    with one_warning("DiskCacheDirectory", cause):
        check(flow)
        check(flow)


def test_one_folder_for_both_tiers(store, cache):
    with one_warning("DiskCacheDirectory", "same folder"):
        stats = check(
            reader(store, SSDCacheDirectory=cache, DiskCacheDirectory=cache + "/", **SMALL)
        )
    assert stats["SSDHits"] > 0


@pytest.mark.parametrize("name", ["index-1", "pages-1"])
def test_damage_between_runs_is_mended(store, tmp_path, name):
    options = {"SSDCacheDirectory": str(tmp_path), "SSDCacheSize": 20, **SMALL}
    check(reader(store, **options))
    file = next(tmp_path.glob(f"sluice-*/{name}"))
    damaged = bytearray(file.read_bytes())
    damaged[100::499] = bytes(byte ^ 1 for byte in damaged[100::499])
    file.write_bytes(damaged)
    with one_warning("SSDCacheDirectory", name, "damaged"):
        assert check(reader(store, **options))["OriginBytes"] > 0
    assert check(reader(store, **options))["OriginBytes"] == 0


@pytest.mark.parametrize("damage", ["delete", "scribble", "truncate"])
@pytest.mark.ranks
def test_damage_in_the_middle_of_a_run(store, cache, damage):
    with servers.faulty_origin(store.parent, after=200, **{damage: cache}) as server:
        flow = reader(server.url(store.name), SSDCacheDirectory=cache, SSDCacheSize=20, **SMALL)
        with one_warning("SSDCacheDirectory", "deleted" if damage == "delete" else "damaged"):
            check(flow)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"SSDCacheSize": 0}, "SSDCacheSize is 0"),
        ({"SSDCacheSize": math.nan}, "SSDCacheSize is nan"),
        ({"SSDCacheSize": 1e30}, "SSDCacheSize is 1e+30"),
        ({"SSDCacheDirectory": "", "StageAll": 1}, "StageAll needs"),
        ({"PrefetchDepth": -2}, "PrefetchDepth is -2"),
        ({"PrefetchDepth": 10**6}, "PrefetchDepth is 1000000"),
        ({"PeerCache": 1, "StoreRanks": 3}, "StoreRanks is 3"),
        ({"StoreRanks": -1}, "StoreRanks is -1"),
        ({"CacheService": "localhost:6379"}, "CacheService must be"),
    ],
)
def test_bad_settings(store, cache, options, message):
    with error(message):
        assert_empty(tracer(reader(store, **{"SSDCacheDirectory": cache, **options})))
